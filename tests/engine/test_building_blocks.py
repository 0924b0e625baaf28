"""What a game builds on: turns that are set aside, damage and healing, and the timeline family."""

from typing import ClassVar

import pytest

from turnline import Action, Field, Timeline, TimelineRules, offer
from turnline.orders.timeline import order
from turnline.testing import Table, check_conformance, combatant

AMOUNT = (Field.target(), Field.number("amount", "Amount"))


def hold(scene, move):
    order.put_back(scene, scene.game.turn_of(move.by))
    order.charge(scene, move.by, 1)


class Duel(TimelineRules[Timeline]):
    id = title = "duel"
    state = Timeline
    actions: ClassVar = {
        "hold": Action(hold),
        "hit": Action(lambda scene, move: scene.hurt(move["target"], move["amount"]), "gm"),
        "mend": Action(lambda scene, move: scene.heal(move["target"], move["amount"]), "gm"),
    }

    def start(self, scene, move):
        return Timeline("beat", [], arriving=scene.present)

    def soak(self, scene, id, damage):
        armour = min(damage, scene.peek(id, "armour") or 0)
        return armour, f"armour takes {armour}" if armour else ""

    def offers(self, scene):
        yield from super().offers(scene)
        yield from (offer("hold", "Hold", actor=turn.actor) for turn in scene.game.active)
        yield from (offer("hit", "Hit", *AMOUNT), offer("mend", "Mend", *AMOUNT))


@pytest.fixture
def duel():
    table = Table(Duel(), combatant("ana", "pc", "ann", health=9), combatant("orc", health=5, armour=2))
    table.do("start")
    return table


def test_a_timeline_needs_only_a_start(duel):
    assert duel.queue(duel.do("spend", "ana", slots=3)) == [("orc", 0), ("ana", 3)]
    assert check_conformance(Duel(), seeds=[1], steps=80)["hold"]


def test_a_turn_that_is_set_aside_is_still_one_turn(duel):
    duel.do("add_effect", target="ana", label="Guard", until="turn_start")
    duel.do("add_effect", target="ana", label="Rage", until="turn_end")
    duel.do("hold", "ana")
    duel.do("spend", "orc", slots=2)
    assert (duel.active(), duel.effects("ana")) == (["ana"], ["Guard", "Rage"])
    assert duel.effects("ana", duel.do("spend", "ana", slots=2)) == ["Guard", "Rage"]
    assert duel.effects("ana", duel.do("spend", "orc", slots=6)) == ["Rage"]
    assert duel.effects("ana", duel.do("spend", "ana", slots=6)) == []


def test_to_an_effect_added_in_the_meantime_the_resumed_turn_is_the_next(duel):
    duel.do("hold", "ana")
    duel.do("add_effect", target="ana", label="Guard", until="turn_start")
    duel.do("add_effect", target="ana", label="Rage", until="turn_end")
    assert duel.effects("ana", duel.do("spend", "orc", slots=2)) == ["Rage"]
    assert duel.effects("ana", duel.do("end_turn", "ana")) == []


def test_a_held_turn_that_lapses_is_not_the_next_turn_of_an_effect_added_in_the_meantime():
    class Lapsing(Duel):
        actions: ClassVar = Duel.actions | {"lapse": Action(lambda scene, _: scene.end_turn("ana"), "gm")}

        def offers(self, scene):
            yield from (*super().offers(scene), offer("lapse", "Lapse"))

    duel = Table(Lapsing(), combatant("ana", "pc"), combatant("orc"))
    duel.do("start")
    duel.do("hold", "ana")
    duel.do("add_effect", target="ana", label="Guard", until="turn_start")
    duel.do("add_effect", target="ana", label="Rage", until="turn_end")
    assert duel.effects("ana", duel.do("lapse")) == ["Guard", "Rage"]


def test_damage_is_soaked_and_stops_at_zero_where_it_drops(duel):
    assert duel.counters("health", duel.do("hit", target="orc", amount=3))["orc"] == 4
    assert duel.journal()[-1] == "Orc takes 3 damage (armour takes 2, 4 health left)."
    assert duel.journal("ann")[-1] == "Orc takes 3 damage."
    orc = duel.combatant("orc", duel.do("hit", target="orc", amount=20))
    assert (orc["counters"]["health"], orc["out"]) == (0, True)


def test_healing_stops_at_the_maximum_and_revives(duel):
    duel.do("hit", target="orc", amount=20)
    orc = duel.combatant("orc", duel.do("mend", target="orc", amount=20))
    assert (orc["counters"]["health"], orc["out"]) == (5, False)


def says(words):
    return Action(lambda scene, move: scene.say(words), "gm")


class Namesake(Duel):
    """It uses names that the engine has too."""

    options = (
        Field.flag("show_wounds", "Wounds show", True),
        Field.choice("timer", "Timer", [("sand", "An hourglass")], default="sand"),
    )
    actions: ClassVar = Duel.actions | {
        "start": says("The engine starts."),
        "hide": says("They duck."),
        "adjust_health": says("A healer calls."),
    }

    def offers(self, scene):
        yield from super().offers(scene)
        yield from (offer(name, f"Our {name}") for name in ("start", "hide", "adjust_health"))


@pytest.fixture
def namesake():
    table = Table(Namesake(), combatant("ana", "pc", "ann", health=9), combatant("orc", health=5))
    assert [one["label"] for one in table.view()["offers"] if one["action"] == "start"] == ["Start"]
    assert table.do("start")["status"] == "running"
    return table


@pytest.mark.parametrize(
    ("action", "line"),
    [("start", "The engine starts."), ("hide", "They duck."), ("adjust_health", "A healer calls.")],
)
def test_a_games_own_action_takes_the_place_of_the_engines(namesake, action, line):
    offers = [one for one in namesake.do(action)["offers"] if one["action"] == action]
    assert [(one["label"], one.get("gesture")) for one in offers] == [(f"Our {action}", None)]
    assert namesake.journal()[-1] == line


def test_a_games_own_option_is_read_by_the_engine_only_if_it_is_of_the_same_kind(namesake):
    view = namesake.do("hit", target="orc", amount=1)
    form = next(one for one in view["offers"] if one["action"] == "set_options")
    assert [field["label"] for field in form["fields"] if field["name"] == "timer"] == ["Timer"]
    assert not view.get("timer")
    assert namesake.combatant("orc", namesake.view("ann"))["wounds"] == "hurt"
