"""Whatever a careless GM does, a character holds what her last real step gave her.

The model shares no code with the product. It keeps each fight's undo as a plain stack of copies, and a change
from outside is written into every copy on that stack.
"""

import copy
import random
from contextlib import suppress
from dataclasses import dataclass, field

import pytest

from bridge.campaigns import Campaign
from turnline import Refusal
from turnline.service import exports
from turnline.service.campaign import characters

FULL = 1000
ORC = {"id": "orc", "name": "Orc", "stats": {"initiative": 0}}


class Unfit(Exception):
    """The deed that was drawn cannot be done now."""


def whole():
    return {"health": FULL, "initiative": 1, "Cursed": False}


@dataclass
class Moment:
    status: str = "setup"
    pcs: dict = field(default_factory=dict)


@dataclass(eq=False)
class Fight:
    id: str
    is_real: bool
    past: list = field(default_factory=lambda: [Moment()])
    undone: list = field(default_factory=list)

    @property
    def now(self):
        return self.past[-1]


@dataclass
class Person:
    id: str
    name: str
    facts: dict = field(default_factory=whole)
    fights: list = field(default_factory=list)
    """The fights that have taken her, of which the last is her holder."""


class Model:
    def __init__(self, seed):
        self.chance, self.table, self.fights, self.people = random.Random(seed), Campaign(), [], {}
        self.seen = set()
        for name in ("Ana", "Bo"):
            given = {"name": name, "stats": {"health": FULL, "initiative": 1}}
            self.people[name] = Person(characters.create(self.table.service, self.table.gm, given), name)
        self.prepare()

    # The rules

    def holds(self, fight, key):
        return self.people[key].fights[-1:] == [fight]

    def is_playing(self, key):
        holder = self.people[key].fights[-1:]
        return bool(holder) and holder[0].now.status == "running" and key in holder[0].now.pcs

    def follows(self, fight, key):
        return fight.is_real and (fight.now.status == "setup" or self.holds(fight, key))

    def write(self, key, changed, source=None):
        person = self.people[key]
        if person.facts | changed != person.facts and not (self.is_playing(key) or self.holds(source, key)):
            person.fights = []
        person.facts |= changed

    def spread(self):
        """Each fight that follows her takes in what differs, in every moment that undo or redo can reach."""
        for fight in self.fights:
            for key, facts in fight.now.pcs.items():
                if self.follows(fight, key) and fight.now.status != "ended":
                    news = {
                        name: value for name, value in self.people[key].facts.items() if facts[name] != value
                    }
                    self.lay_over(fight, key, news)

    def lay_over(self, fight, key, news):
        for moment in fight.past + fight.undone:
            if key in moment.pcs:
                moment.pcs[key] |= news

    def take(self, fight, key, was_playing):
        person = self.people[key]
        person.fights = [*(one for one in person.fights if one is not fight and was_playing), fight]

    def move(self, fight, kind, after=None):
        before, playing = fight.now, {key: self.is_playing(key) for key in self.people}
        followed = [key for key in before.pcs if self.follows(fight, key)]
        if kind == "undo":
            fight.undone.append(fight.past.pop())
        else:
            fight.past.append(after or fight.undone.pop())
        if kind == "step":
            fight.undone = []
        for key, person in self.people.items() if fight.is_real else ():
            was_in = key in before.pcs and before.status != "setup"
            is_in = key in fight.now.pcs and fight.now.status != "setup"
            if key in followed and key in fight.now.pcs:
                old, new = before.pcs[key], fight.now.pcs[key]
                self.write(key, {name: new[name] for name in new if new[name] != old[name]}, fight)
            if is_in and not was_in and kind != "undo":
                self.take(fight, key, playing[key])
            gives_back = was_in and not is_in and kind == "undo"
            stops = not self.holds(fight, key) and not (is_in and fight.now.status == "running")
            if fight in person.fights and (gives_back or stops):
                person.fights.remove(fight)

    def step(self, fight, change, action, **args):
        self.table.open(fight.id).do(action, **args)
        after = copy.deepcopy(fight.now)
        change(after)
        self.move(fight, "step", after)

    # What a GM does

    def recruit(self, key):
        return {"id": key, "name": self.people[key].name, "side": "pc"}

    def pick(self, *statuses):
        fight = self.chance.choice(self.fights[-3:])
        if statuses and fight.now.status not in statuses:
            raise Unfit
        return fight

    def pick_pc(self):
        fight = self.pick()
        if not fight.now.pcs:
            raise Unfit
        return fight, self.chance.choice(list(fight.now.pcs))

    def prepare(self):
        keys = self.chance.sample(list(self.people), self.chance.randint(1, 2))
        fight = Fight(self.table.prepare(*map(self.recruit, keys), ORC, game="dnd-5e"), is_real=True)
        fight.now.pcs = {key: dict(self.people[key].facts) for key in keys}
        self.fights.append(fight)

    def go_on(self):
        fight = self.pick()
        action, status = {
            "setup": ("start", "running"),
            "running": ("end", "ended"),
            "ended": ("reopen", "running"),
        }[fight.now.status]
        self.step(fight, lambda after: setattr(after, "status", status), action)

    def start(self):
        self.step(self.pick("setup"), lambda after: setattr(after, "status", "running"), "start")

    def hurt(self):
        (fight, key), amount = self.pick_pc(), self.chance.randint(1, 9)
        health = {"health": fight.now.pcs[key]["health"] - amount}
        self.step(
            fight, lambda after: after.pcs[key].update(health), "adjust_health", targets=[key], amount=-amount
        )

    def curse(self):
        fight, key = self.pick_pc()
        if fight.now.pcs[key]["Cursed"] or key in self.seen:
            raise Unfit
        # Each is cursed only once, so that the model need not tell two curses apart.
        self.seen.add(key)
        self.step(
            fight, lambda after: after.pcs[key].update(Cursed=True), "add_effect", target=key, label="Cursed"
        )

    def remove(self):
        fight, key = self.pick_pc()
        self.step(fight, lambda after: after.pcs.pop(key), "remove", target=key)

    def join(self):
        fight, key = self.pick("setup", "running"), self.chance.choice(list(self.people))
        if not fight.is_real or any(key in moment.pcs for moment in fight.past + fight.undone):
            raise Unfit
        if (fight.id, key) in self.seen:
            raise Unfit
        self.seen.add((fight.id, key))
        facts = {key: dict(self.people[key].facts)}
        self.step(fight, lambda after: after.pcs.update(facts), "add", combatant=self.recruit(key))

    def undo(self):
        fight = self.pick()
        if len(fight.past) < 2:
            raise Unfit
        self.table.open(fight.id).do("undo")
        self.move(fight, "undo")

    def redo(self):
        fight = self.pick()
        if not fight.undone:
            raise Unfit
        self.table.open(fight.id).do("redo")
        self.move(fight, "redo")

    def take_back(self):
        fight, key = self.pick_pc()
        if fight.now.status != "running" or not fight.is_real or self.holds(fight, key):
            raise Unfit
        self.table.open(fight.id).do("keep_character", target=key)
        self.take(fight, key, self.is_playing(key))
        self.lay_over(fight, key, self.people[key].facts)

    def rest(self):
        characters.rest(self.table.service, self.table.gm)
        for key, person in self.people.items():
            self.write(key, {"health": FULL, "Cursed": False})
            person.fights = person.fights if self.is_playing(key) else []

    def edit(self):
        key, bonus = self.chance.choice(list(self.people)), self.chance.randint(2, 9)
        characters.change(
            self.table.service, self.table.gm, self.people[key].id, {"stats": {"initiative": bonus}}
        )
        self.write(key, {"initiative": bonus})

    def rename(self):
        fight, key = self.pick_pc()
        name = self.chance.choice(["Ana", "Bo", "Cy", "Di"])
        if any(one.name == name for one in self.people.values()):
            # It is refused, or only numbered, or given to a copy.
            with suppress(Refusal):
                characters.change(self.table.service, self.table.gm, self.people[key].id, {"name": name})
        elif self.follows(fight, key) and fight.now.status != "ended":
            self.table.open(fight.id).do("edit", target=key, name=name)
            self.people[key].name = name

    def namesake(self):
        twin = self.recruit(self.chance.choice(list(self.people))) | {"stats": {"health": 7, "initiative": 0}}
        with pytest.raises(Refusal, match="already"):
            self.table.prepare(twin, game="dnd-5e")
        if self.chance.random() < 0.5:
            self.table.prepare(twin, game="dnd-5e", namesakes={twin["name"]: "guest"})
        else:
            self.table.prepare(twin | {"side": "npc"}, game="dnd-5e")
            self.table.do("edit", target=twin["id"], side="pc")
        self.table.play(3)

    def bring_in(self):
        fight, service, gm = self.pick(), self.table.service, self.table.gm
        imported = copy.copy(fight)
        imported.past, imported.undone = copy.deepcopy(fight.past), copy.deepcopy(fight.undone)
        imported.id, imported.is_real = (
            exports.import_export(service, gm, exports.export(service, gm, fight.id)),
            False,
        )
        self.fights.append(imported)

    def restart(self):
        self.table.restart()

    # The check

    def check(self):
        self.spread()
        listed = {one["id"]: one for one in self.table.party()}
        assert listed.keys() == {one.id for one in self.people.values()}
        for key, person in self.people.items():
            one = listed[person.id]
            held = {
                "health": one["health"],
                "initiative": one["stats"]["initiative"],
                "Cursed": "conditions" in one,
            }
            assert (one["name"], held) == (person.name, person.facts)
            assert one["fight"] == (person.fights[-1].id if self.is_playing(key) else None)
        for fight in self.fights[-3:]:
            view = self.table.open(fight.id).view()
            shown = {one["id"]: one["health"]["value"] for one in view["combatants"] if one["side"] == "pc"}
            assert shown == {key: facts["health"] for key, facts in fight.now.pcs.items()}
            copies = {
                key
                for key in shown
                if fight.is_real and view["status"] == "running" and not self.holds(fight, key)
            }
            assert set(view.get("apart", ())) == copies


WEIGHTS = {
    "prepare": 3,
    "start": 6,
    "go_on": 5,
    "hurt": 12,
    "curse": 2,
    "remove": 2,
    "join": 3,
    "undo": 9,
    "redo": 4,
}
WEIGHTS |= {"take_back": 4, "rest": 2, "edit": 2, "rename": 2, "namesake": 1, "bring_in": 1, "restart": 3}


@pytest.mark.parametrize("seed", range(12))
def test_a_character_holds_what_her_last_real_step_gave_her(seed):
    model, done = Model(seed), []
    while len(done) < 120:
        (deed,) = model.chance.choices(list(WEIGHTS), list(WEIGHTS.values()))
        try:
            getattr(model, deed)()
        except Unfit:
            continue
        done.append(deed)
        try:
            model.check()
        except AssertionError as wrong:
            raise AssertionError(f"after {done[-12:]}") from wrong
