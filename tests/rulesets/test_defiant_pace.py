"""What keeps a Home Defiant fight moving: NPCs who decide, standing orders, engagement and shared slots."""

import pytest

from bench.pace import measure
from rulesets.defiant_fight import QUICK, Fight, duel, npc, pc


def ambush(at=(None, None, None), **options):
    """The Orc is up, and Ana and Bo wait in slots 1 and 2."""
    orc, ana, bo = at
    cast = npc("orc", at=orc, health=9), pc("ana", at=ana, health=9), pc("bo", at=bo, health=9)
    return Fight(*zip(cast, (3, 2, 1), strict=True), **options)


def test_a_quick_melee_is_short_and_asks_little():
    pace = measure(QUICK, fights=5)
    assert (pace.turns <= 25, pace.prompts_an_attack <= 0.6, pace.npc_prompts) == (True, True, 0)


def test_an_npc_dodges_for_itself_and_pays_for_it():
    fight = duel(**QUICK)
    fight.strike("ana", "orc", 3, 1)
    assert (fight.asked(), fight.health("orc"), fight.at("orc")) == ([], 8, 2)
    assert "Ana’s Strike" in fight.offers("undo")[0]["label"]


def test_an_npc_keeps_to_its_standing_orders():
    fight = duel(**QUICK)
    fight.do("prefer", targets=["orc"], dodge="never")
    fight.strike("ana", "orc", 3)
    assert (fight.asked(), fight.health("orc"), fight.at("orc")) == ([], 7, 1)


def test_an_npc_whom_a_player_runs_is_asked():
    fight = duel(orc={"owner": "bo"}, **QUICK)
    fight.strike("ana", "orc", 3)
    assert fight.asked("bo") == ["orc"]


@pytest.mark.parametrize(("options", "order", "asked"), [(QUICK, "never", ["orc"]), ({}, "always", [])])
def test_one_npc_can_differ_from_the_tables_option(options, order, asked):
    fight = duel(**options | {"strike_defence": "dodge"})
    fight.do("prefer", targets=["orc"], decide=order)
    fight.strike("ana", "orc", 3)
    assert fight.asked() == asked


def test_a_neighbour_has_buttons_that_stop_nobody():
    fight = ambush([(0, 0), (1, 0), (1, 1)], **QUICK)
    fight.strike("orc", "ana", 3)
    assert fight.asked() == ["ana"]
    assert [
        fight.offers(one, "bo", "bo")[0].get("place", "main") for one in ("defend.sacrifice", "dodge.defend")
    ] == ["main"] * 2
    fight.do("defend.sacrifice", "bo", by="bo")
    fight.answer("ana", "pass", by="ana")
    assert (fight.health("ana"), fight.health("bo"), fight.at("bo")) == (9, 6, 4)


def test_a_standing_order_to_sacrifice_works_though_nobody_is_asked():
    fight = ambush([(0, 0), (1, 0), (1, 1)], **QUICK)
    fight.do("prefer", targets=["bo"], sacrifice="always")
    fight.strike("orc", "ana", 3)
    assert (fight.asked(), fight.health("bo")) == ([], 6)


def test_a_prompt_gives_the_damage_at_stake():
    fight = ambush(**QUICK)
    fight.do("add_action", label="Axe", damage=2)
    fight.do("set_points", target="ana", poise=1)
    fight.do("custom", "orc", kind="axe", target="ana", rolls={"orc": [2]})
    assert "Orc" in (text := fight.view("ana")["prompts"][0]["text"])
    assert "4 damage (Poise soaks 1)" in text
    fight.answer("ana", "pass")
    assert fight.health("ana") == 6


def remembered(fight, actor):
    fields = (
        (one["args"]["choice"], field) for one in fight.offers("answer", actor) for field in one["fields"]
    )
    return {choice: field["choices"][0]["label"] for choice, field in fields if field["name"] == "remember"}


@pytest.mark.parametrize(
    ("choice", "remember", "orders", "health"),
    [("dodge", "always", {"dodge": "always"}, 7), ("pass", "never", {"dodge": "never", "dive": "never"}, 5)],
)
def test_an_answer_becomes_a_standing_order_on_the_spot(choice, remember, orders, health):
    fight = ambush(**QUICK)
    fight.strike("orc", "ana", 2)
    labels = {"dodge": "Always Dodge", "dive": "Always Dive", "pass": "Never Dodge or Dive"}
    assert remembered(fight, "ana") == labels
    dodged = [1] * (choice == "dodge")
    fight.answer("ana", choice, remember=remember, by="ana", rolls={"ana": dodged})
    fight.strike("orc", "ana", 2, *dodged)
    assert (fight.asked(), fight.combatant("ana")["orders"], fight.health("ana")) == ([], orders, health)


@pytest.mark.parametrize(("face", "first"), [(1, "orc"), (5, "ana")])
def test_a_roll_off_with_a_real_die_asks_for_its_face(face, first):
    fight = Fight((pc("ana"), 1), (npc("orc"), 1))
    fight.do("prefer", targets=["ana"], dice="real")
    fight.answer("ana", "hit")
    shown = [one["args"]["choice"] for one in fight.offers("answer", "ana") if one["place"] == "prompt"]
    assert shown == ["roll", "faces"]
    assert fight.active(fight.answer("ana", "faces", faces=[face], by="ana")) == [first]


# Engagement


def engaged(**options):
    """Ana has struck the Orc and missed, and has 3 slots left."""
    fight = duel(**{"strike_defence": "dodge"} | options)
    fight.strike("ana", "orc", 0)
    return fight


def test_a_close_attack_engages_both_and_puts_disengage_on_the_bar():
    fight = engaged(**QUICK)
    assert (fight.engaged("ana", ""), fight.engaged("orc", "")) == ("Orc", "Ana")
    assert fight.offers("maneuver.disengage", "ana")[0].get("place", "main") == "main"
    fight.do("maneuver.disengage", "ana")
    assert (fight.engaged("ana"), fight.engaged("orc"), fight.said("Exploits")) == ("", "", False)


def test_a_bow_and_a_map_engage_nobody():
    fight = duel()
    fight.do("add_action", label="Bow", range=20)
    fight.do("custom", "ana", kind="bow", target="orc", rolls={"ana": [0]})
    mapped = duel({"at": (0, 0)}, {"at": (1, 0)})
    mapped.strike("ana", "orc", 0)
    assert (fight.engaged("ana"), mapped.engaged("ana")) == ("", "")


def test_leaving_a_melee_is_exploited_and_ends_it():
    fight = engaged(**QUICK)
    fight.do("move.run", "ana", rolls={"orc": [2]})
    fight.answer("ana", "pass")
    assert (fight.health("ana"), fight.at("orc"), fight.engaged("ana")) == (8, 4, "")


def test_a_mover_who_is_tripped_stays_engaged():
    fight = engaged(ask_engaged=True)
    fight.do("move.run", "ana")
    fight.answer("orc", "exploit_with", kind="maneuver.trip", rolls={"orc": [3], "ana": [0]})
    assert fight.engaged("ana") == "Orc"


def test_without_the_option_the_gm_gets_a_button_and_play_goes_on():
    fight = engaged(ask_engaged=False)
    fight.do("move.run", "ana")
    assert (fight.asked(), fight.offers("exploit", "orc")[0].get("place", "main")) == ([], "main")
    stranger = duel()
    stranger.do("move.run", "ana")
    assert stranger.offers("exploit", "orc")[0]["place"] == "card"


def test_always_exploit_works_without_a_map():
    fight = engaged()
    fight.do("prefer", targets=["orc"], exploit="always")
    fight.do("move.run", "ana", rolls={"orc": [0]})
    assert fight.said("Orc Exploits Ana")


def test_an_engagement_ends_with_a_fall_and_names_nobody_hidden():
    fight = engaged()
    fight.do("hide", target="orc")
    assert fight.engaged("ana", "ana") == ""
    fight.do("reveal", target="orc")
    fight.do("drop", target="orc")
    assert fight.engaged("ana") == ""


def test_a_holder_carries_whom_they_hold():
    fight = duel({"at": (0, 0)}, {"at": (1, 0)}, reactions=False)
    fight.do("maneuver.grab", "ana", target="orc", rolls={"ana": [2], "orc": [0]})
    fight.do("move.run", "ana", distance=3, path=[[0, 0], [0, 3]])
    assert fight.position("orc") == (1, 3)


# Longer slots


def danger():
    return Fight((pc("ana", health=9), None), (npc("orc", health=9), None), scale="danger")


@pytest.mark.parametrize(("distance", "slots"), [(60, 1), (100, 1), (101, 2), (None, 1)])
def test_a_move_covers_the_length_of_a_slot(distance, slots):
    """At Speed 5, a minute holds 20 Moves of 3 s."""
    fight = danger()
    fight.do("move.run", "ana", distance=distance)
    assert fight.card("ana")["meter"]["value"] == slots
    assert fight.said(f"Ana moves {distance or 'up to 100'} m")


def test_small_actions_share_a_slot_until_it_is_full():
    fight = danger()
    fight.do("move.run", "ana", distance=90)
    fight.do("invoke.cast", "ana")
    assert fight.card("ana")["meter"]["value"] == 1
    fight.do("interact.draw", "ana")
    assert fight.notes("ana")[:2] == ["2 of 6 spent", "0:59 left in the slot"]
    fight.do("end_turn", "ana")
    assert fight.at("ana") == 2


def test_a_dodge_does_not_take_a_minute():
    fight = danger()
    fight.do("end_turn", "orc")
    fight.strike("ana", "orc", 3, 0)
    fight.answer("orc", "dodge")
    assert fight.at("orc") == 1


@pytest.mark.parametrize("scale", ["danger", "standard", "down"])
def test_a_change_of_scale_and_back_adds_no_time_to_a_long_action(scale):
    fight = duel()
    fight.do("invoke.cast", "ana", note="Ritual", slots=14, long=True)
    fight.do("set_scale", scale=scale)
    fight.do("set_scale", scale="encounter", rolls={"ana": [1], "orc": [2]})
    assert fight.notes("ana") == ["Ritual 0/13"]


def test_only_the_gm_is_shown_the_cost_of_one_use():
    fields = duel().offers("attack.strike", "ana", "ana")[0]["fields"]
    assert [one["name"] for one in fields if one.get("gm")] == ["slots"]
