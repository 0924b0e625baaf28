"""Home Defiant's long actions, Delays and scales of time."""

import json

import pytest

from rulesets.defiant_fight import Fight, duel, npc, pc
from turnline.testing import Table, combatant


def ritual(slots=14, **options):
    """Ana has paid 6, and the Orc is up in slot 1."""
    fight = duel(ana={"potential": 3}, **options)
    fight.do("invoke.cast", "ana", note="Ritual", slots=slots, potential=2, long=True)
    return fight


def test_an_action_that_does_not_fit_asks_to_be_confirmed():
    fight = duel(reactions=False)
    fight.do("other", "ana", slots=4)
    refusal = fight.refusal("attack.strike", "ana", target="orc")
    assert (refusal.rule, refusal.confirm) == ("T13", {"long": True})
    fight.do("attack.strike", "ana", target="orc", long=True)
    assert (fight.health("orc"), fight.card("ana")["meter"]["value"], fight.at("ana")) == (10, 2, 6)
    fight.spend("orc", 6)
    fight.do("continue", "ana", rolls={"ana": [2], "orc": [0]})
    assert (fight.health("orc"), fight.notes("ana")) == (8, ["1 of 6 spent"])


def test_a_turn_with_a_long_action_opens_with_continue_or_abandon():
    fight = ritual()
    fight.spend("orc", 6)
    assert fight.refusal("spend", "ana", slots=1).rule == "RT11"
    fight.do("abandon", "ana")
    assert fight.counters("potential")["ana"] == 1
    fight.spend("ana", 2)
    assert fight.at("ana") == 8


def test_a_forecast_says_when_a_ritual_ends():
    ahead = duel().forecast("invoke.cast", "ana", note="Ritual", slots=14, long=True, by="ana")
    assert ahead["outlook"]["text"] == "Ana acts again in slot 6, after Orc. Ritual resolves in slot 12."


def test_players_learn_neither_the_name_nor_the_length_of_an_npcs_long_action():
    fight = duel()
    fight.spend("ana", 6)
    fight.do("invoke.cast", "orc", note="Doom", slots=977, long=True)
    assert fight.notes("orc", "ana") == ["Busy"]
    assert "meter" not in fight.card("orc", "ana")
    assert fight.journal("ana")[-2] == "Orc starts a long action."
    assert "Doom" not in json.dumps(fight.view("ana"))


def test_someone_who_is_away_continues_without_a_click():
    fight = ritual()
    fight.do("prefer", targets=["ana"], away=True)
    fight.spend("orc", 6)
    assert fight.notes("ana") == ["Ritual 12/14"]


def test_a_long_action_whose_target_is_gone_comes_to_nothing():
    fight = duel()
    fight.do("attack.strike", "ana", target="orc", slots=7, long=True)
    fight.do("remove", target="orc")
    fight.do("continue", "ana")
    assert fight.said("Ana’s target is gone")


@pytest.mark.parametrize(
    ("options", "rolls", "kept"),
    [({}, [3, 3], True), ({}, [3, 2], False), ({"hold_against": "net"}, [2, 1], True)],
)
def test_an_attack_forces_a_check_against_its_raw_hits(options, rolls, kept):
    fight = ritual(reactions=False, **options)
    fight.strike("orc", "ana", 3, *rolls)
    assert fight.said("Ana rolls Might + Survival")
    assert (fight.notes("ana"), fight.at("ana")) == (["Ritual 6/14"] * kept, 6)
    assert fight.counters("potential")["ana"] == 1


def test_no_hits_and_maneuvers_force_no_check():
    fight = ritual()
    fight.strike("orc", "ana", 0, 0)
    fight.do("maneuver.trip", "orc", target="ana", rolls={"orc": [3], "ana": [0]})
    assert not fight.said("to keep going")


def test_an_exploit_ends_a_long_action_and_a_dodge_adds_no_progress():
    fight = ritual()
    fight.strike("orc", "ana", 1, 0)
    fight.answer("ana", "dodge", rolls={"ana": [1, 1]})
    assert (fight.notes("ana"), fight.at("ana")) == (["Ritual 6/14"], 7)
    fight.do("move.run", "orc", slots=2)
    assert fight.offers("exploit", "ana")[0]["detail"] == "next turn 7 → 10, and the long action is lost"
    fight.do("exploit", "ana", rolls={"ana": [0]})
    assert fight.said("Ana gives up Ritual")


def test_being_taken_out_or_delaying_ends_a_long_action():
    fight = ritual()
    fight.do("drop", target="ana")
    assert fight.said("Ana loses Ritual")
    fight.do("undo")
    fight.spend("orc", 6)
    fight.do("delay", "ana", event="dawn")
    assert fight.notes("ana") == ["Delay: dawn"]


def test_a_table_can_have_long_actions_wait_for_the_clock():
    fight = ritual(9, long_resolves="clock")
    fight.spend("orc", 6)
    fight.do("continue", "ana")
    fight.spend("ana", 3)
    assert (fight.active(), fight.said("casts")) == (["orc"], False)
    lines = fight.spend("orc", 6)["journal"]
    assert [line["at"] for line in lines if "casts" in line["text"]] == ["Slot 9"]


def test_the_gm_adjusts_finishes_and_breaks_a_long_action():
    fight = ritual()
    fight.do("adjust_long", target="ana", paid=9, total=10)
    assert fight.notes("ana") == ["Ritual 9/10"]
    fight.do("finish_long", target="ana")
    assert (fight.said("Ana casts a spell: Ritual."), fight.active()) == (True, ["orc"])
    fight.do("undo")
    fight.do("break_long", target="ana")
    assert (fight.notes("ana"), fight.said("casts")) == ([], False)


def test_the_gm_waives_one_check_and_forces_another():
    fight = ritual(reactions=False)
    fight.do("waive_check", target="ana")
    fight.strike("orc", "ana", 4, 4)
    assert fight.notes("ana") == ["Ritual 6/14"]
    fight.do("force_check", target="ana", hits=2, rolls={"ana": [1]})
    assert fight.notes("ana") == []


def watch(**options):
    """Ana and Bo are delaying, and the Orc is up in slot 2."""
    fight = Fight((pc("ana", 3), 3), (pc("bo", 4, health=10), 2), (npc("orc", health=10), 1), **options)
    fight.do("delay", "ana", event="it moves")
    fight.do("delay", "bo", event="it moves")
    return fight


def test_delay_needs_an_untouched_turn():
    fight = duel()
    fight.do("interact.draw", "ana", slots=0)
    assert fight.refusal("delay", "ana", event="too late").rule == "RT13"


def test_a_delay_lapses_six_slots_later():
    fight = watch()
    fight.spend("orc", 6)
    assert (fight.queue()[0], fight.notes("ana")) == (("ana", 6), [])
    fight.refusal("trigger", target="ana")


def test_a_suspended_turn_keeps_its_budget_and_movement_and_does_not_start_again():
    fight = watch()
    fight.do("move.run", "orc", distance=2)
    fight.do("add_effect", target="orc", label="Haste", until="turn_start")
    fight.do("trigger", target="ana")
    fight.restart()
    fight.spend("ana", 4)
    assert (fight.active(), fight.notes("orc"), fight.at("ana")) == (["orc"], ["3 of 6 spent", "3 m left"], 6)
    assert fight.effects("orc") == ["Haste"]


@pytest.mark.parametrize("fired", [("ana", "bo"), ("bo", "ana")])
def test_delayers_on_one_event_go_by_focus_whoever_is_fired_first(fired):
    fight = watch()
    for id in fired:
        fight.do("trigger", target=id)
    for id in ("bo", "ana", "orc"):
        assert fight.active() == [id]
        fight.spend(id, 5)


def test_a_full_turn_stays_open_while_anyone_is_delaying():
    fight = watch()
    fight.do("other", "orc", slots=6)
    fight.do("cancel_delay", target="ana")
    assert fight.active() == ["orc"]
    fight.do("cancel_delay", target="bo")
    assert fight.at("orc") == 8


def test_one_event_fires_a_delay_once():
    fight = watch()
    fight.do("trigger", target="ana")
    fight.do("delay", "ana", event="it moves")
    assert fight.refusal("trigger", target="ana").rule == "RT14"
    fight.do("interact.draw", "orc")
    assert fight.active(fight.do("trigger", target="ana")) == ["ana"]


def test_the_triggering_action_finishes_before_the_delayer_acts():
    fight = watch()
    fight.strike("orc", "bo", 2, 0)
    assert fight.active(fight.do("trigger", target="ana")) == ["orc"]
    fight.answer("bo", "pass")
    assert (fight.health("bo"), fight.active()) == (8, ["ana"])


def test_a_table_can_have_the_delayer_go_before_the_triggering_action():
    fight = watch(delay_first=True, reactions=False)
    fight.do("attack.strike", "orc", target="bo")
    assert fight.asked() == [None]
    fight.do("trigger", target="ana")
    assert (fight.health("bo"), fight.active()) == (10, ["ana"])
    fight.do("spend", "ana", slots=3, rolls={"orc": [2], "bo": [0]})
    assert (fight.health("bo"), fight.active()) == (8, ["orc"])


def test_an_interrupted_actor_who_is_dropped_still_finishes_the_turn():
    fight = watch()
    fight.do("trigger", target="ana")
    fight.do("drop", target="orc")
    assert fight.active(fight.spend("ana", 3)) == ["orc"]


def test_an_npcs_delay_event_is_secret():
    fight = duel()
    fight.spend("ana", 6)
    fight.do("delay", "orc", event="the bell rings")
    assert fight.notes("orc", "ana") == ["Delaying"]
    assert "bell" not in json.dumps(fight.view("ana"))


@pytest.mark.parametrize(("scale", "seconds"), [("danger", 120), ("standard", 7200), ("down", 172800)])
def test_at_the_longer_scales_all_act_together_with_no_roll_and_no_stats(scale, seconds):
    table = Table("home-defiant", combatant("ana", "pc"), combatant("bo", "pc"), options={"scale": scale})
    assert table.active(table.do("start")) == ["ana", "bo"]
    table.do("spend", "bo", slots=2)
    view = table.do("spend", "ana", slots=3)
    assert (table.queue(), view["seconds"]) == ([("bo", 2), ("ana", 3)], seconds)


def test_a_table_can_set_the_length_of_a_slot_and_costs_round_up_to_it():
    fight = Fight((pc("ana"), None), scale="danger", danger_seconds=2)
    fight.do("move.run", "ana")
    assert fight.do("end_turn", "ana")["seconds"] == 4


def test_a_one_off_roll_orders_those_concerned_and_is_then_forgotten():
    fight = Fight((pc("ana"), None), (pc("bo"), None), (pc("cy"), None), scale="danger")
    assert fight.active(fight.do("roll_order", targets=["ana", "bo"], rolls={"ana": [1], "bo": [2]})) == [
        "bo",
        "cy",
    ]
    for id in ("bo", "ana", "cy"):
        fight.spend(id, 1)
    assert sorted(fight.active()) == ["ana", "bo", "cy"]


def test_a_one_off_roll_reorders_a_slot_in_encounter_time():
    fight = Fight((npc("orc"), 2), (pc("ana", 4), 1), (pc("bo", 3), 1))
    fight.do("roll_order", targets=["ana", "bo"], rolls={"ana": [1], "bo": [2]})
    assert fight.queue() == [("orc", 0), ("bo", 1), ("ana", 1)]


def test_the_scale_changes_only_between_turns():
    fight = duel()
    fight.do("interact.draw", "ana")
    assert fight.refusal("set_scale", scale="danger").rule == "RT21"


def test_a_change_of_scale_carries_the_clock_and_ends_delays_and_turn_effects():
    fight = watch()
    fight.do("add_effect", target="orc", label="Dazed", until="turn_start", of="bo")
    view = fight.do("set_scale", scale="danger")
    assert (view["seconds"], view["heading"]) == (2, "Danger Time, 1 minute a slot")
    assert (fight.active(), fight.notes("ana"), fight.effects("orc")) == (["ana", "bo", "orc"], [], [])
    for id in ("ana", "bo", "orc"):
        fight.spend(id, 1)
    view = fight.do("set_scale", scale="encounter", rolls={"ana": [0], "bo": [1], "orc": [2]})
    assert (view["seconds"], fight.queue()) == (62, [("orc", 0), ("bo", 1), ("ana", 2)])


def test_a_long_action_keeps_its_unpaid_and_unelapsed_time_across_scales():
    fight = Fight((pc("ana", 3), None), (npc("orc"), None), scale="danger")
    fight.do("other", "ana", slots=8, long=True)
    fight.spend("orc", 5)
    fight.do("set_scale", scale="encounter", rolls={"ana": [0], "orc": [1]})
    assert fight.notes("ana") == ["Other 0/180"]
    fight.do("set_scale", scale="standard")
    assert fight.notes("ana") == ["Other 0/1"]


def test_a_hidden_delayers_interruption_looks_like_a_pause():
    fight = Fight((npc("imp", hidden=True), 2), (pc("ana"), 1))
    fight.do("delay", "imp", event="she comes near")
    fight.do("pause")
    paused = fight.view("ana")
    fight.do("resume")
    fight.do("trigger", target="imp")
    interrupted = fight.view("ana")
    fight.spend("imp", 2)
    assert [interrupted[part] for part in ("lanes", "waiting")] == [paused["lanes"], paused["waiting"]]
    assert fight.journal("ana") == [line["text"] for line in paused["journal"]]


def test_real_dice_are_asked_for_at_each_step_of_an_attack():
    fight = ritual()
    fight.do("prefer", targets=["ana"], dice="real")
    fight.do("attack.strike", "orc", target="ana", rolls={"orc": [3]})
    fight.answer("ana", "typed", value=1, by="ana")
    fight.answer("ana", "dodge", by="ana")
    fight.answer("ana", "typed", value=1, by="ana")
    assert (fight.health("ana"), fight.notes("ana")) == (9, ["Ritual 6/14"])
    fight.answer("ana", "typed", value=2, by="ana")
    assert fight.notes("ana") == []


def test_a_hidden_delayer_keeps_no_full_turn_open():
    fight = Fight((npc("lurker", hidden=True), 2), (pc("ana"), 1))
    fight.do("delay", "lurker", event="Ana turns her back")
    view = fight.do("other", "ana", slots=6, by="ana")
    assert fight.queue(view) == [("ana", 6)]
    assert "lurker" not in str(view).lower()
