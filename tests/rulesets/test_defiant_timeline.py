"""Home Defiant's order of play: places, ties, coming and going, the GM's overrides, reasons and forecasts."""

import json

import pytest

from rulesets.defiant_fight import Fight, duel, npc, pc
from turnline.testing import Table, combatant


def trio(**options):
    return Fight((pc("ana", 4), 3), (pc("bo", 3), 2), (npc("wolf", 2), 1), **options)


def test_the_opening_roll_is_focus_plus_martial_in_d6_that_hit_on_four():
    fight = Fight((pc("ana", 3, martial=1), None), start=None)
    fight.faces = [3, 4, 6, 1]
    fight.do("start")
    assert fight.said("Ana rolls Focus + Martial: 2 hits (4d6: 3 4 6 1).")


def test_a_table_can_change_its_dice():
    fight = Fight((pc("ana", 1, martial=1), None), start=None, die_sides=10, hit_on=8)
    fight.faces = [7, 8]
    fight.do("start")
    assert fight.said("1 hit (2d10: 7 8)")
    assert "hit_on" in fight.refusal("set_options", hit_on=11).message


def test_an_empty_pool_scores_nothing_and_still_gets_a_slot():
    fight = Fight((pc("ana"), 1), (npc("slime", 0, martial=0), None))
    assert fight.queue() == [("ana", 0), ("slime", 1)]


def test_places_count_distinct_results_and_ties_go_by_focus_then_dexterity():
    fight = Fight((npc("a", 2, 5), 4), (npc("b", 3, 1), 4), (npc("c", 3, 2), 4), (npc("d"), 1))
    assert fight.queue() == [("c", 0), ("b", 0), ("a", 0), ("d", 1)]
    assert fight.active() == ["c"]


def test_a_marker_moves_by_what_was_spent_and_the_clock_jumps_to_the_earliest():
    fight = trio()
    fight.spend("ana", 6)
    fight.spend("bo", 4)
    view = fight.spend("wolf", 6)
    assert (fight.queue(), view["seconds"]) == ([("bo", 5), ("ana", 6), ("wolf", 8)], 5)


def test_spending_nothing_moves_a_marker_by_one():
    fight = trio()
    fight.do("end_turn", "ana")
    assert fight.queue()[0] == ("ana", 1)


def test_a_turn_holds_six_slots_unless_the_gm_forces_more():
    fight = trio()
    fight.do("other", "ana", slots=4)
    assert fight.refusal("spend", "ana", slots=3).rule == "T11"
    assert fight.refusal("spend", "bo", slots=1).message == "It is not Bo’s turn."
    fight.do("attack.strike", "ana", target="wolf", force=True, rolls={"ana": [0]})
    assert fight.at("ana") == 7


def test_a_table_with_only_the_ordering_stats_sees_only_spend_and_end():
    bare = {"dexterity": 2, "martial": 2}
    table = Table(
        "home-defiant", combatant("ana", "pc", "ana", focus=3, **bare), combatant("orc", focus=2, **bare)
    )
    table.do("start", rolls={"ana": [2], "orc": [1]})
    assert [one["action"] for one in table.view("ana")["offers"] if "place" not in one] == [
        "spend",
        "end_turn",
    ]
    assert table.active(table.do("spend", "ana", slots=3)) == ["orc"]


def test_missing_stats_are_asked_for_when_a_rule_needs_them():
    fight = duel(orc={"survival": None})
    assert fight.strike("ana", "orc", 1, 1)["missing"] == {"orc": ["survival"]}
    fight.do("set_stats", stats={"orc": {"survival": 3}})
    assert (fight.pool("orc"), fight.said("Orc takes no damage.")) == ("5d6", True)


@pytest.mark.parametrize(("call", "die", "first"), [("hit", 1, "ana"), ("hit", 0, "orc"), ("miss", 0, "ana")])
def test_the_pc_calls_a_roll_off_between_two(call, die, first):
    fight = Fight((npc("orc"), 1), (pc("ana"), 1))
    assert (fight.asked(), fight.active()) == (["ana"], [])
    assert fight.active(fight.answer("ana", call, rolls={"ana": [die]})) == [first]


def test_a_roll_off_waits_for_its_slot_and_is_forgotten_afterwards():
    fight = Fight((npc("wolf", 3), 2), (npc("orc"), 1), (pc("ana"), 1))
    assert fight.asked() == []
    fight.spend("wolf", 6)
    fight.answer("ana", "hit", rolls={"ana": [1]})
    fight.spend("ana", 2)
    fight.spend("orc", 2)
    assert fight.asked() == ["ana"]


def test_tied_pcs_call_at_the_same_time():
    fight = Fight((pc("a"), 1), (pc("b"), 1), (pc("c"), 1))
    seen = fight.view()["rev"]
    fight.answer("c", "hit", by="c", rev=seen)
    fight.answer("a", "miss", by="a", rev=seen)
    fight.answer("b", "hit", rolls={"a": [1], "b": [0], "c": [1]}, rev=seen)
    fight.answer("a", "hit", rolls={"a": [0]})
    assert [id for id, _ in fight.queue()] == ["c", "b", "a"]


def test_roll_offs_can_call_themselves():
    fight = Fight((npc("orc"), 1), (pc("ana"), 1), start=None, auto_call=True)
    assert fight.active(fight.do("start", rolls={"orc": [1], "ana": [1, 0]})) == ["orc"]


def test_a_roll_off_is_called_off_when_the_rival_goes():
    fight = Fight((npc("orc"), 1), (pc("ana"), 1))
    fight.do("remove", target="orc")
    assert (fight.asked(), fight.active()) == ([], ["ana"])


def test_a_newcomer_has_no_seniority_but_goes_last_in_a_rolled_tie():
    fight = Fight((npc("wolf", 4), 3), (npc("orc"), 3), (pc("ana"), 3), (npc("imp"), 2), (npc("elf", 5), 1))
    fight.answer("ana", "hit", rolls={"ana": [0]})
    fight.do("move_marker", target="imp", at=0)
    fight.do("move_marker", target="elf", at=0)
    assert [id for id, _ in fight.queue()] == ["wolf", "elf", "orc", "ana", "imp"]
    assert fight.card("imp")["why"] == "Moved by the GM; came after the roll-off"


def test_someone_dropped_in_their_slot_takes_that_turn_without_reactions_or_delay():
    fight = Fight((pc("ana", 3), 1), (npc("orc", health=1), 1))
    fight.strike("ana", "orc", 2, 0)
    fight.answer("orc", "pass")
    assert fight.notes("orc") == ["Last turn"]
    fight.strike("ana", "orc", 2, 0)
    assert (fight.asked(), fight.active()) == ([], ["orc"])
    assert fight.refusal("delay", "orc", event="x").rule == "RT10"
    fight.do("end_turn", "orc")
    assert fight.queue() == [("ana", 6)]


@pytest.mark.parametrize(("hits", "options"), [(0, {}), (1, {"last_turn": False})])
def test_otherwise_the_dropped_leave_at_once(hits, options):
    fight = Fight((pc("ana", 3), 1), (npc("orc"), hits), **options)
    assert fight.queue(fight.do("drop", target="orc")) == [("ana", 0)]


@pytest.mark.parametrize(("hits", "slot"), [(9, 10), (2, 11), (0, 13)])
def test_a_latecomer_joins_after_now_and_leaves_the_turn_alone(hits, slot):
    fight = trio()
    for id in ("bo", "wolf", "ana"):
        fight.do("move_marker", target=id, at=9)
    fight.do("other", "ana", slots=2)
    fight.do("add", combatant=npc("imp", 9), rolls={"imp": [hits]})
    assert fight.queue() == [("ana", 9), ("bo", 9), ("wolf", 9), ("imp", slot)]
    assert fight.notes("ana") == ["2 of 6 spent"]


def test_a_latecomer_waits_six_slots_at_most():
    fight = Fight(*((npc(f"n{hits}"), hits) for hits in range(1, 9)))
    fight.do("add", combatant=npc("imp", 1), rolls={"imp": [0]})
    assert fight.at("imp") == 6


@pytest.mark.parametrize(("wait", "slot"), [(1, 2), (4, 6)])
def test_the_revived_return_at_their_marker_or_the_next_slot(wait, slot):
    fight = trio()
    fight.do("drop", target="wolf")
    fight.spend("ana", 6 if wait == 1 else 5)
    if wait > 1:
        fight.spend("bo", 6)
    fight.do("revive", target="wolf")
    assert fight.at("wolf") == slot


def test_removing_or_moving_others_never_changes_whose_turn_it_is():
    fight = trio()
    fight.spend("ana", 5)
    fight.do("other", "bo", slots=2)
    fight.do("move_marker", target="ana", at=1)
    assert fight.queue() == [("bo", 1), ("ana", 1), ("wolf", 2)]
    fight.do("remove", target="ana")
    assert (fight.active(), fight.notes("bo")) == (["bo"], ["2 of 6 spent"])
    assert fight.queue(fight.do("remove", target="bo")) == [("wolf", 2)]


def test_an_empty_timeline_waits_for_someone_to_be_added():
    assert "Nobody" in Fight(start=None).refusal("start").message
    fight = Fight((pc("ana"), 1))
    assert fight.do("remove", target="ana")["waiting"] == "Nobody is on the timeline."
    fight.refusal("skip")
    assert fight.active(fight.do("add", combatant=npc("orc"))) == ["orc"]


@pytest.mark.parametrize(("action", "actor"), [("end_turn", "ana"), ("skip", None)])
def test_two_gms_ending_one_turn_end_it_once(action, actor):
    fight = trio()
    seen = fight.view()["rev"]
    fight.do(action, actor, rev=seen)
    assert fight.refusal(action, actor, rev=seen).code == "stale"


def test_a_run_of_like_monsters_spends_in_one_command():
    fight = Fight(*((npc(f"g{n}", n, name=f"Goblin {n}"), 2) for n in (3, 2, 1)), (pc("ana"), 1))
    fight.do("spend", "g3", slots=4, repeat=True)
    assert fight.queue() == [("ana", 1), ("g3", 4), ("g2", 4), ("g1", 4)]


def test_the_gm_reorders_a_slot_for_that_slot_only():
    fight = Fight((pc("ana", 4), 2), (pc("bo", 3), 1), (npc("wolf", 2), 1))
    fight.do("reorder", card="wolf", before="bo")
    fight.spend("ana", 6)
    fight.spend("wolf", 2)
    fight.spend("bo", 2)
    assert fight.queue() == [("bo", 3), ("wolf", 3), ("ana", 6)]
    assert "same slot" in fight.refusal("reorder", card="ana", before="wolf").message


def test_a_marker_cannot_be_moved_into_the_past():
    fight = trio()
    fight.spend("ana", 4)
    assert fight.refusal("move_marker", target="wolf", at=0).message.startswith("at:")


def test_an_ambush_moves_a_whole_side_even_the_one_who_is_up():
    fight = trio()
    assert fight.queue(fight.do("move_side", side="pc", slots=3)) == [("wolf", 2), ("ana", 3), ("bo", 4)]


def test_a_skipped_turn_spends_six():
    fight = trio()
    fight.do("skip")
    assert fight.at("ana") == 6


def test_acting_now_suspends_the_turn_in_progress():
    fight = trio()
    fight.do("other", "ana", slots=2)
    assert fight.active(fight.do("act_now", target="wolf")) == ["wolf"]
    fight.spend("wolf", 3)
    assert (fight.queue(), fight.notes("ana")) == ([("ana", 0), ("bo", 1), ("wolf", 3)], ["2 of 6 spent"])


def test_an_extra_turn_costs_no_time():
    fight = trio()
    fight.do("grant", target="wolf")
    assert fight.queue(fight.spend("wolf", 6)) == [("ana", 0), ("bo", 1), ("wolf", 2)]


def test_an_effect_ends_on_its_own_combatants_turn_and_no_other():
    fight = trio()
    fight.do("add_effect", target="wolf", label="Dazed", until="turn_start", of="wolf")
    fight.spend("ana", 6)
    assert fight.effects("wolf") == ["Dazed"]
    fight.spend("bo", 6)
    assert fight.effects("wolf") == []


@pytest.mark.parametrize(("source", "turns"), [("ana", ["ana", "bo", "wolf", "ana"]), ("bo", ["ana", "bo"])])
def test_an_effect_lasts_through_its_sources_next_turn(source, turns):
    fight = trio()
    fight.do("add_effect", target="wolf", label="Marked", until="turn_end", of=source)
    for id in turns:
        assert fight.effects("wolf") == ["Marked"]
        fight.spend(id, 6)
    assert fight.effects("wolf") == []


def test_an_event_stands_in_its_slot_and_happens_when_the_clock_gets_there():
    fight = duel()
    fight.do("schedule", label="Roof falls", rounds=4)
    assert fight.queue() == [("ana", 0), ("orc", 1), (None, 4)]
    fight.spend("ana", 6)
    assert "Roof falls" not in fight.journal()
    fight.spend("orc", 6)
    assert "Roof falls" in fight.journal()


def test_a_card_says_why_it_stands_there_without_an_npcs_numbers():
    fight = Fight((pc("ana", 3), 4), (npc("orc", 2), 4))
    assert fight.card("ana")["why"] == "4 hits; Focus 3 beats 2"
    assert fight.card("ana", "ana")["why"] == "4 hits; higher Focus"


def test_a_forecast_says_where_i_land_who_is_before_me_and_who_is_tied():
    fight = Fight((pc("ana", 3), 3), (pc("bo"), 2), (npc("wolf", 3), 1))
    outlook = fight.forecast("other", "ana", slots=2, by="ana")["outlook"]
    assert outlook == {
        "text": "Ana acts again in slot 2, after Bo, tied with Wolf.",
        "combatant": "ana",
        "at": 2,
    }


def test_a_forecast_of_a_strike_shows_its_time_and_rolls_nothing():
    ahead = duel().forecast("attack.strike", "ana", target="orc", by="ana")
    assert (ahead["outlook"]["at"], ahead["uncertain"]) == (3, True)


def test_a_hidden_creature_is_in_nothing_that_a_player_gets():
    fight = Fight((pc("ana"), 2), (npc("zqlurker", hidden=True), 2), start=None)
    fight.do("start", rolls={"ana": [2], "zqlurker": [2, 1]})
    assert (fight.asked(), fight.active()) == ([], ["zqlurker"])
    seen = [fight.view("ana")]
    assert (fight.active(seen[0]), fight.card("ana", "ana")["why"]) == ([], "2 hits")
    fight.do("move.run", "zqlurker")
    seen.append(fight.view("ana"))
    fight.strike("zqlurker", "ana", 3, 1)
    seen.append(fight.view("ana"))
    assert seen[-1]["prompts"][0]["text"] == "Something attacks Ana: 2 damage at stake."
    seen.append(fight.forecast("dodge.dodge", "ana", by="ana"))
    fight.answer("ana", "pass")
    told = json.dumps(
        [*seen, fight.journal("ana"), fight.forecast("spend", "ana", slots=6, by="ana")]
    ).lower()
    assert "zqlurker" not in told
    assert "roll-off" not in told


def test_an_alias_holds_in_tie_prompts_too():
    ghouls = [(npc(f"n{n}", name="Ghoul", alias="Pilgrim"), 1) for n in (1, 2)]
    view = Fight((pc("ana"), 1), *ghouls).view("ana")
    assert view["prompts"][0]["text"] == "Ana is tied with Pilgrim 1 and Pilgrim 2. Call the roll-off."
    assert "Ghoul" not in json.dumps(view)


GAP = ((pc("ana"), 3), (npc("lurker", 1, hidden=True), 2), (pc("bo"), 1))


def test_a_hidden_creature_keeps_its_place_but_takes_no_rank():
    fight = Fight(*GAP, (npc("rat", 1, hidden=True), 0), (npc("bat", 1, hidden=True), 4))
    assert fight.queue() == [("bat", 0), ("ana", 0), ("lurker", 1), ("bo", 1), ("rat", 2)]


def test_the_players_clock_stays_at_the_last_visible_slot_while_someone_hidden_is_up():
    fight = Fight(*GAP)
    fight.do("move_marker", target="bo", at=5)
    fight.do("spend", "ana", slots=6)
    assert (fight.view()["seconds"], fight.view("")["seconds"]) == (1, 0)
    fight.do("spend", "lurker", slots=6)
    assert fight.view("")["seconds"] == 5
