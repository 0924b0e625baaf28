"""The Home Defiant sample, played to its end from a GM's page and two phones, on its board and without."""

import sys
from collections import Counter

import pytest
from playwright.sync_api import expect

from driver import ROOT, Bridge, Fight

WEAPONS = {"ana": "Greatsword", "bo": "Longbow"}
MOST_STEPS = 80


@pytest.fixture
def sample(tmp_path, request):
    """Its dice are seeded, so that every run is the same fight."""
    bridge = Bridge(tmp_path, command=[sys.executable, ROOT / "tests/secrecy/seeded_bridge.py"]).start()
    document = bridge.ask("GET", "/api/samples")["samples"][0]
    fight = Fight(
        bridge,
        document["ruleset"],
        *document["combatants"],
        options=document["options"],
        preset=document["preset"],
    )
    fight.do("set_board", **document["board"])
    if not request.param:
        fight.do("remove_board")
    yield fight
    bridge.kill()


class Evening:
    """Looks at the GM's view to decide, and does everything by clicks."""

    def __init__(self, fight, gm, phones):
        self.fight, self.gm, self.phones, self.done = fight, gm, phones, Counter()

    def look(self):
        self.view = self.fight.view()
        self.standing = {one["id"]: one for one in self.view["combatants"] if not one["out"]}
        for device in (self.gm, *self.phones.values()):
            expect(device.panel).to_have_attribute("data-rev", str(self.view["rev"]))

    def side(self, side):
        """Those who are on their feet, the weakest first."""
        up = (one for one in self.standing.values() if one["side"] == side and one["counters"]["health"])
        return sorted(up, key=lambda one: one["counters"]["health"])

    def step(self):
        if self.view["prompts"]:
            self.answer(self.view["prompts"][0])
        elif self.standing[actor := self.view["turns"][0]["actor"]].get("hidden"):
            self.reveal(actor)
        else:
            self.act(actor)

    def reveal(self, id):
        for phone in self.phones.values():
            phone.lacks(self.standing[id]["name"])
        self.gm.open_card(id)
        self.gm.press("reveal")
        self.done["reveal"] += 1

    def answer(self, prompt):
        id = prompt["actor"]
        device = self.phones.get(id, self.gm)
        assert self.standing[id]["side"] == "pc"
        expect(device.page.get_by_role("heading", name="damage at stake")).to_be_in_viewport(ratio=1)
        if id == "cy" and not self.done["sacrifice"]:
            self.phones["ana"].press("defend.sacrifice")
            self.done["sacrifice"] += 1
        elif id == "bo":
            device.page.get_by_role("button", name="Always").click()
            with device.step():
                device.button("Always Dodge").click()
            self.done["always"] += 1
        else:
            device.press(
                "answer", choice="dodge" if device.offer("answer", choice="dodge").count() else "pass"
            )

    def act(self, id):
        device, is_pc = self.phones.get(id, self.gm), self.standing[id]["side"] == "pc"
        foes = [one["id"] for one in self.side("npc" if is_pc else "pc") if not one.get("hidden")]
        if not foes:
            device.press("end_turn")
        elif id == "cy" and not self.done["spell"]:
            self.cast(foes)
        else:
            self.done["attack"] += 1
            # The foes go for Cy until Ana has stepped in, and then for Bo.
            target = foes[0] if is_pc else "bo" if self.done["sacrifice"] else "cy"
            with device.clicks(2), device.step():
                device.bar.get_by_role("button", name=WEAPONS.get(id, "Strike")).click()
                device.card(target).click()

    def cast(self, foes):
        self.gm.bar.get_by_role("button", name="Embers").click()
        for id in foes[:3]:
            self.gm.card(id).click()
        with self.gm.step():
            self.gm.bar.get_by_role("button", name="Embers").click()
        self.done["spell"] += 1

    def check_outcome(self):
        """A fresh outcome can be read on each phone without scrolling."""
        told = self.view.get("outcome")
        if told and told["rev"] == self.view["rev"]:
            self.done["outcome"] += 1
            for phone in self.phones.values():
                expect(phone.page.get_by_text(told["title"]).first).to_be_in_viewport(ratio=1)


class EveningOnTheBoard(Evening):
    """Walks up to the nearest foe by dragging, and attacks with a click on its token."""

    def answer(self, prompt):
        device = self.phones.get(prompt["actor"], self.gm)
        with device.step():
            device.offer("answer").first.click()

    def act(self, id):
        device, here = self.phones.get(id, self.gm), self.standing[id]["position"]
        foes = [
            one
            for one in self.side("npc" if self.standing[id]["side"] == "pc" else "pc")
            if not one.get("hidden")
        ]
        if not foes:
            device.press("end_turn")
            return
        foe = min(foes, key=lambda one: apart(here, one["position"]))
        if apart(here, foe["position"]) <= (20 if id == "bo" else 1):
            device.token(foe["id"]).click()
            with device.step():
                device.bar.get_by_role("button", name=f"{WEAPONS.get(id, 'Strike')} {foe['name']}").click()
            return
        taken = [one["position"] for one in self.standing.values()]
        near = [{"x": here["x"] + x, "y": here["y"] + y} for x in range(-3, 4) for y in range(-2, 3)]
        free = [one for one in near if one not in taken and 0 <= one["x"] < 18 and 0 <= one["y"] < 9]
        to = min(free, key=lambda one: (apart(one, foe["position"]), apart(one, here)))
        device.drag(id, to["x"] - here["x"], to["y"] - here["y"], touch=device is not self.gm)
        self.done["touch" if device is not self.gm else "mouse"] += 1

    def look(self):
        super().look()
        for id, one in self.standing.items():
            for device in (self.gm, *([] if one.get("hidden") else self.phones.values())):
                device.sees_at(id, int(one["position"]["x"]), int(one["position"]["y"]))


def apart(one, other):
    return max(abs(one[axis] - other[axis]) for axis in "xy")


@pytest.mark.parametrize("sample", [True], indirect=True)
def test_the_sample_is_played_to_its_end_on_the_board_with_drags(sample, gm_at, player_at):
    gm, phones = gm_at(sample), {"ana": player_at(sample, "Player 1"), "bo": player_at(sample, "Player 2")}
    evening = EveningOnTheBoard(sample, gm, phones)
    gm.press("start")
    for _ in range(2 * MOST_STEPS):
        evening.look()
        if len({one["side"] for one in evening.standing.values()}) == 1:
            break
        evening.step()
    gm.press("end")
    assert len({one["side"] for one in evening.standing.values()}) == 1
    assert min(evening.done[kind] for kind in ("touch", "mouse", "reveal")) >= 1


@pytest.mark.parametrize("sample", [False], indirect=True)
def test_the_sample_is_played_to_its_end(sample, gm_at, player_at):
    gm, phones = gm_at(sample), {"ana": player_at(sample, "Player 1"), "bo": player_at(sample, "Player 2")}
    evening = Evening(sample, gm, phones)
    gm.press("start")

    for _ in range(MOST_STEPS):
        evening.look()
        evening.check_outcome()
        if len({one["side"] for one in evening.standing.values()}) == 1:
            break
        evening.step()

    gm.press("end")
    for device in (gm, *phones.values()):
        expect(device.bar).to_contain_text("The encounter has ended")
    assert [evening.done[once] for once in ("reveal", "sacrifice", "always", "spell")] == [1, 1, 1, 1]
    assert evening.done["outcome"] == evening.done["attack"] + evening.done["spell"]
