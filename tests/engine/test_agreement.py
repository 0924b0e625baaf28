"""Whatever is done on the map and on the track, each token agrees with its card or is flagged, and nothing is
written to a token that no command asked for."""

import os
from contextlib import suppress

import pytest

from turnline import Refusal
from turnline.catalog import Catalog
from turnline.testing import Table
from turnline.testing.random_play import Improviser, leads_on

CATALOG = Catalog()
SEEDS = range(int(os.environ.get("TURNLINE_SEEDS", 2)))
STEPS = 60
WALL = 5
"""A push stops in this column."""
FALL = ("defeated", "prone", "conditions", "values")
"""These may follow from a change of health."""
ANYTHING = None


def held(token, field):
    if field == "conditions":
        return sorted(token[field])
    return token["stats"]["health"] if field == "health" else token[field]


class Evening:
    """A tabletop and its GM. Each deed gives the writes that it may cause, as (token, field)."""

    def __init__(self, game, seed):
        self.improviser = Improviser(CATALOG[game], seed)
        self.random, self.table = self.improviser.random, Table(game, seed=seed)
        self.tokens = {name: self.make_token(name, at) for at, name in enumerate(("ana", "orc", "bo", "rat"))}
        self.deleted, self.allowed, self.online, self.log = {}, set(), True, []
        self.written = set()
        self.report()
        self.play_on()

    def make_token(self, name, column):
        """Bo's sheet has rules of its own, which halve damage. The rat's token is locked."""
        stats = self.improviser.stats(complete=True, health=False) | {"health": 9, "max_health": 9}
        side = {"side": "pc", "owners": ["ann"]} if name in ("ana", "bo") else {}
        plain = {"hidden": False, "defeated": False, "prone": False, "conditions": {}, "temp": 0}
        place = {"position": {"x": column + 1, "y": 1}, "own_rules": name == "bo"}
        return {"id": name, "name": name.title(), "stats": stats} | side | plain | place

    def card(self, token):
        return next((one for one in self.table.view()["combatants"] if one.get("token") == token["id"]), None)

    def send(self, action, actor=None, **args):
        with suppress(Refusal):
            self.table.do(action, actor, args=args)

    # The tabletop's side

    def report(self, marks=None):
        if self.online:
            self.table.report(token | (marks or {}).get(id, {}) for id, token in self.tokens.items())

    def carry_out(self):
        """Applies writes as a host does, until only those are left that it cannot apply."""
        for _ in range(5):
            writes, marks = self.table.view().get("writes", []), {}
            for write in writes:
                token, field = self.tokens[write["token"]], write["field"]
                is_asked = self.allowed is ANYTHING or (token["id"], field) in self.allowed
                assert is_asked or field in token.get("refused", ()), f"Nothing asked for {write}."
                assert held(token, field) == write["old"]
                mark = marks.setdefault(token["id"], {"written": [], "answered": {}})
                if token["id"] != "rat":
                    self.apply(token, write)
                    self.written.add(field)
                    mark["written"].append(field)
                    mark["answered"] |= {field: write["step"]} if write.get("step") else {}
            refused = sorted({write["field"] for write in writes if write["token"] == "rat"})
            rat = self.tokens.get("rat", {})
            if not marks.keys() - {"rat"} and refused == rat.get("refused", []):
                return
            rat["refused"] = refused
            self.report(marks)
        raise AssertionError("The writes do not come to an end.")

    def apply(self, token, write):
        field, old, new = write["field"], write["old"], write["new"]
        if field == "health" and write.get("step"):
            token["stats"]["health"] = min(old + (new - old) // 2, 9)
        elif field == "health":
            token["stats"]["health"] = new
        elif field == "position" and write.get("step") and old["x"] <= WALL < new["x"]:
            token[field] = new | {"x": WALL}
        else:
            token[field] = {name: name for name in new} if field == "conditions" else new

    def drag(self, token):
        offers, card = self.table.view()["offers"], self.card(token)
        start, end = token["position"], {"x": self.random.randint(0, WALL), "y": self.random.randint(0, 2)}
        token["position"] = end
        if self.improviser.chance(0.5):
            self.report()
        mine = [
            one for one in offers if one.get("gesture") == "move" and one["actor"] == (card or {}).get("id")
        ]
        if mine and self.online:
            self.send(mine[0]["action"], card["id"], path=[[start["x"], start["y"]], [end["x"], end["y"]]])
            self.report()
            return ANYTHING
        return set()

    def edit(self, token):
        field = self.random.choice(("health", "health", "hidden", "prone", "temp", "conditions", "defeated"))
        if field == "health":
            token["stats"]["health"] = self.random.choice((0, 1, 4, 9, 12))
        elif field == "conditions":
            token[field] = {} if token[field] else {"poisoned": "Poisoned"}
        else:
            token[field] = self.random.randint(0, 3) if field == "temp" else not token[field]
        # Whoever falls may end a turn, and with it someone else's last stand.
        follows = [(id, "defeated") for id in ("orc", "rat")] + [(token["id"], one) for one in FALL]
        return set(follows) - {(token["id"], field)} if field in ("health", "defeated") else set()

    def delete_or_restore(self, token):
        """Play runs on if someone is deleted in their turn."""
        if self.deleted:
            self.tokens |= [self.deleted.popitem()]
            return set()
        self.deleted[token["id"]] = self.tokens.pop(token["id"])
        return ANYTHING if (self.card(token) or {}).get("id") in self.table.active() else set()

    def lose_or_regain_the_bridge(self, _token):
        self.online = not self.online
        self.table.restart()
        return set()

    # The track's side

    def hurt_or_heal(self, token):
        if card := self.card(token):
            self.send("adjust_health", targets=[card["id"]], amount=self.random.choice((-2, -5, -11, 4)))
        return {(token["id"], field) for field in ("health", "temp", *FALL)} | {
            ("orc", "defeated"),
            ("rat", "defeated"),
        }

    def hide_or_reveal(self, token):
        if card := self.card(token):
            self.send("reveal" if card.get("hidden") else "hide", target=card["id"])
        return {(token["id"], "hidden")}

    def settle(self, token):
        for difference in (self.card(token) or {}).get("differences", [])[:1]:
            keep = self.random.choice(("track", "token"))
            self.send("settle", target=self.card(token)["id"], field=difference["field"], keep=keep)
        return {(token["id"], field) for field in FALL} | {("orc", "defeated")}

    def play_on(self, _token=None):
        view = self.table.view()
        usable = [one for one in view["offers"] if not one.get("why")]
        shoves = [one for one in usable if one["action"] == "maneuver.shove"]
        for offer in self.random.sample(wanted := [*filter(leads_on, usable), *shoves], min(len(wanted), 1)):
            command = self.improviser.command(offer, view, plain=True)
            self.send(command["action"], command["actor"], **command["args"])
        return ANYTHING

    def undo_or_redo(self, _token):
        self.send(self.random.choice(("undo", "undo", "redo")))
        return ANYTHING

    def step(self):
        deeds = [self.drag, self.edit, self.hurt_or_heal, self.play_on, self.undo_or_redo] * 3
        deeds += [self.delete_or_restore, self.hide_or_reveal, self.settle, self.lose_or_regain_the_bridge]
        deeds += [] if self.online else [self.lose_or_regain_the_bridge] * 6
        deed, token = self.random.choice(deeds), self.random.choice(list(self.tokens.values()))
        self.log.append(f"{deed.__name__} {token['id']}")
        allowed = deed(token)
        self.allowed = ANYTHING if ANYTHING in (allowed, self.allowed) else allowed | self.allowed
        if self.online:
            self.report()
            self.carry_out()
            self.check()
            self.allowed = set()

    def check(self):
        for card in self.table.view()["combatants"]:
            token = self.tokens.get(card["token"])
            assert bool(card.get("token_gone")) == (token is None)
            if token is None:
                continue
            shown = {effect.get("condition") for effect in card.get("effects", [])} - {None}
            is_down = card["out"] or card.get("falling", False)
            facts = {
                "health": card["health"]["value"],
                "temp": card["health"]["temp"],
                "hidden": card.get("hidden", False),
                "position": card["position"],
                "prone": "prone" in shown,
                "conditions": sorted(shown - {"prone"}),
                "defeated": is_down if token["defeated"] else card["out"] and card["side"] == "npc",
            }
            apart = {field for field, fact in facts.items() if fact != held(token, field)}
            flagged = {one["field"] for one in card.get("differences", [])}
            assert apart <= flagged, (card, token)
            assert token["id"] == "rat" or not flagged


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("game", list(CATALOG))
def test_each_token_agrees_with_its_card_or_is_flagged_and_no_write_is_unasked(game, seed):
    evening = Evening(game, seed)
    evening.allowed = ANYTHING
    for _ in range(STEPS):
        try:
            evening.step()
        except AssertionError as failure:
            raise AssertionError(f"After {evening.log[-6:]}: {failure}") from failure
    assert evening.written, "An evening without a write proves nothing."
