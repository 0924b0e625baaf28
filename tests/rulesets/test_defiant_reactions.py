"""Home Defiant's reactions: who is asked, in what order they resolve, and what they cost."""

import pytest

from rulesets.defiant_fight import Fight, duel, npc, pc


def skirmish(*, mapped=True, **options):
    """The Orc is up, next to Ana. Bo and Cy stand beside her, and Di far away."""
    spots = {"orc": (0, 0), "ana": (1, 0), "bo": (2, 0), "cy": (1, 1), "di": (9, 9)} if mapped else {}
    pcs = [(pc(id, focus, at=spots.get(id), health=10), 1) for id, focus in FOCUS.items()]
    return Fight((npc("orc", at=spots.get("orc"), health=10), 2), *pcs, **options)


FOCUS = {"ana": 1, "bo": 3, "cy": 4, "di": 5}
HIT = {"orc": [3], "ana": [1]}


def test_the_target_is_shown_what_each_answer_costs():
    fight = duel()
    fight.strike("ana", "orc", 3, 1)
    details = [(one["label"], one.get("detail")) for one in fight.offers("answer", "orc")]
    assert details == [("Dodge", "next turn 1 → 2"), ("Dive", "next turn 1 → 2, Prone"), ("Take it", None)]
    assert fight.forecast("dodge.dodge", "orc")["outlook"]["at"] == 2


def test_nobody_is_asked_to_dodge_what_missed():
    fight = duel()
    fight.strike("ana", "orc", 1, 1)
    assert fight.asked() == []


def test_a_dodge_cancels_hits_and_moves_the_marker_but_leaves_the_next_turn_whole():
    fight = duel()
    fight.strike("ana", "orc", 4, 1)
    fight.answer("orc", "dodge", rolls={"orc": [2]})
    assert (fight.health("orc"), fight.at("orc")) == (9, 2)
    fight.spend("ana", 3)
    fight.spend("orc", 6)
    assert fight.at("orc") == 8


def test_defensive_reactions_can_be_free():
    fight = duel(free_defence=True)
    fight.strike("ana", "orc", 4, 1)
    fight.answer("orc", "dodge")
    assert fight.at("orc") == 1


def test_the_turn_waits_while_a_reaction_is_open():
    fight = duel()
    fight.strike("ana", "orc", 3, 1)
    fight.refusal("end_turn", "ana")
    fight.refusal("end_turn", "ana", force=True)
    assert fight.view("ana")["waiting"] == "Waiting for the GM."


def test_a_late_dodge_is_one_undo_and_keeps_the_attack_roll_through_a_restart():
    fight = duel()
    fight.strike("ana", "orc", 4, 1)
    fight.answer("orc", "pass")
    fight.do("undo")
    fight.restart()
    fight.answer("orc", "dodge", rolls={"orc": [1]})
    assert fight.health("orc") == 8


@pytest.mark.parametrize(("reach", "health"), [(1, 9), (2, 7)])
def test_a_dive_cancels_half_of_dexterity_only_out_of_range(reach, health):
    fight = duel(ana={"at": (0, 0)}, orc={"at": (1, 0), "dexterity": 5})
    fight.do("add_action", label="Spear", range=reach)
    fight.do("custom", "ana", kind="spear", target="orc", rolls={"ana": [3], "orc": [0]})
    fight.answer("orc", "dive")
    fight.answer("orc", "e")
    assert (fight.health("orc"), fight.position("orc"), fight.effects("orc")) == (health, (2, 0), ["Prone"])
    assert (fight.at("orc"), fight.asked()) == (2, [])


def test_without_a_map_a_dive_clears_a_strike():
    fight = duel()
    fight.strike("ana", "orc", 3, 0)
    fight.answer("orc", "dive")
    assert fight.health("orc") == 8


def test_on_a_map_only_adjacent_allies_are_asked_to_step_in_once_each():
    fight = skirmish()
    fight.do("attack.strike", "orc", target="ana")
    assert (fight.asked(), fight.choices("bo")) == (["bo", "cy"], ["sacrifice", "defend", "pass"])
    assert fight.asked("di") == []


def test_rival_protectors_go_by_focus_and_the_other_pays_nothing():
    fight = skirmish()
    fight.do("attack.strike", "orc", target="ana")
    fight.answer("bo", "sacrifice")
    fight.answer("cy", "sacrifice", rolls={"orc": [3], "cy": [1]})
    assert [fight.health(id) for id in ("ana", "bo", "cy")] == [10, 10, 8]
    assert (fight.at("bo"), fight.at("cy"), fight.asked()) == (1, 3, [])


def offer_to_defend(**options):
    fight = skirmish(**options)
    fight.do("attack.strike", "orc", target="ana")
    fight.answer("cy", "pass")
    fight.answer("bo", "defend", rolls=HIT)
    return fight


def test_defend_swaps_places_and_takes_what_a_dodge_leaves():
    fight = offer_to_defend()
    fight.answer("ana", "dodge_consent", rolls={"ana": [1]})
    assert (fight.health("ana"), fight.health("bo"), fight.at("ana"), fight.at("bo")) == (10, 9, 2, 3)
    assert (fight.position("ana"), fight.position("bo"), fight.asked()) == ((2, 0), (1, 0), [])


def test_defend_needs_consent_which_is_not_the_default():
    fight = offer_to_defend()
    fight.do("take_defaults")
    assert (fight.health("ana"), fight.health("bo"), fight.at("bo")) == (8, 10, 1)


def test_whoever_is_defended_still_checks_for_their_long_action():
    fight = Fight((pc("ana", at=(1, 0)), 3), (npc("orc", at=(0, 0)), 2), (pc("bo", at=(2, 0)), 1))
    fight.do("other", "ana", slots=9, long=True)
    fight.do("attack.strike", "orc", target="ana")
    fight.answer("bo", "defend", rolls=HIT)
    fight.answer("ana", "consent", rolls={"ana": [2]})
    assert fight.said("Ana loses a long action")


def test_without_a_map_only_the_target_is_asked_and_others_can_volunteer():
    fight = skirmish(mapped=False)
    fight.do("attack.strike", "orc", target="ana", rolls=HIT)
    assert fight.asked() == ["ana"]
    fight.do("dodge.defend", "di", by="di")
    fight.answer("ana", "consent")
    assert (fight.health("ana"), fight.health("di")) == (10, 8)


def test_a_volunteered_sacrifice_keeps_the_attack_roll_and_makes_its_own_defence():
    fight = skirmish(mapped=False)
    fight.do("attack.strike", "orc", target="ana", rolls=HIT)
    fight.do("defend.sacrifice", "di", by="di")
    fight.answer("ana", "pass", rolls={"di": [0]})
    assert (fight.health("ana"), fight.health("di"), fight.at("di")) == (10, 7, 3)


def test_keeping_beside_someone_stands_in_for_a_map():
    fight = skirmish(mapped=False)
    fight.do("keep_beside", targets=["bo"], target="ana", by="bo")
    fight.do("keep_beside", targets=["cy"], target="orc", by="cy")
    fight.do("move.run", "orc")
    assert fight.asked() == ["cy"]
    fight.do("take_defaults")
    fight.do("attack.strike", "orc", target="ana")
    assert fight.asked() == ["bo"]


@pytest.mark.parametrize(
    ("settings", "slot"),
    [({"dodge": "always"}, 2), ({"dodge": "never", "dive": "never"}, 1), ({"away": True}, 1)],
)
def test_standing_orders_and_being_away_answer_at_once(settings, slot):
    fight = duel()
    fight.do("prefer", targets=["orc"], **settings)
    fight.strike("ana", "orc", 3, 1)
    assert (fight.asked(), fight.at("orc")) == ([], slot)


def test_a_move_is_one_trigger_for_the_enemies_in_reach_and_they_go_by_focus():
    fight = skirmish()
    fight.do("move.run", "orc")
    assert fight.asked() == ["ana", "cy"]
    fight.answer("ana", "exploit")
    fight.answer("cy", "exploit", rolls={"cy": [1], "orc": [0]})
    assert (fight.at("cy"), fight.at("ana"), fight.asked()) == (4, 1, ["orc"])
    fight.answer("orc", "dodge", rolls={"orc": [1, 0], "ana": [0]})
    assert (fight.at("ana"), fight.offers("exploit", "ana")) == (4, [])
    fight.spend("orc", 3)
    assert fight.at("orc") == 7


def test_reach_is_judged_along_the_path_that_the_token_took():
    fight = Fight((npc("orc", at=(6, 0), speed=6), 2), (pc("ana", at=(3, 1)), 1), (pc("bo", 3, at=(3, 3)), 1))
    fight.do("move.run", "orc", distance=6, path=[[0, 0], [6, 0]])
    assert fight.asked() == ["ana"]


@pytest.mark.parametrize(("action", "asked"), [("move.prone", ["ana", "cy"]), ("maneuver.disengage", [])])
def test_going_prone_exposes_and_disengaging_does_not(action, asked):
    fight = skirmish()
    fight.do(action, "orc")
    assert fight.asked() == asked


def test_without_a_map_an_exploit_can_be_volunteered_until_the_next_action():
    fight = skirmish(mapped=False)
    fight.do("move.run", "orc")
    assert fight.asked() == []
    fight.do("exploit", "bo", by="bo", rolls={"bo": [0]})
    assert fight.refusal("exploit", "bo").rule == "A14"
    fight.do("defend.brace", "orc")
    assert fight.refusal("exploit", "cy").rule == "A14"


def test_an_exploit_takes_five_seconds_at_most():
    fight = skirmish(mapped=False, costs={"maneuver.trip": 5, "attack.strike": 6})
    fight.do("move.run", "orc")
    fight.refusal("exploit", "bo", kind="attack.strike")
    fight.do("exploit", "bo", kind="maneuver.trip")
    assert fight.at("bo") == 6


def test_a_tripped_mover_stops_and_the_move_stays_paid():
    fight = duel()
    fight.do("move.run", "ana", distance=1)
    fight.do("exploit", "orc", kind="maneuver.trip", rolls={"orc": [1], "ana": [0]})
    assert (fight.effects("ana"), fight.notes("ana")) == (["Prone"], ["3 of 6 spent", "Exposed"])


def test_dropping_prone_as_a_reaction_costs_one_and_exposes():
    fight = skirmish()
    fight.do("move.drop", "ana", by="ana")
    assert (fight.effects("ana"), fight.at("ana"), fight.asked()) == (["Prone"], 2, ["orc"])


def test_reactions_nest_newest_first_and_one_exploit_each_ends_the_chain():
    fight = duel(ana={"at": (0, 0)}, orc={"at": (1, 0)})
    fight.do("move.run", "ana")
    fight.answer("orc", "exploit", rolls={"orc": [2], "ana": [0]})
    fight.do("move.drop", "ana")
    assert (fight.asked(), fight.health("ana"), fight.notes("ana")[:2]) == ([], 8, ["3 of 6 spent", "Owes 1"])


def test_no_window_opens_when_reactions_are_off():
    fight = skirmish(reactions=False)
    fight.do("move.run", "orc")
    assert (fight.asked(), fight.offers("exploit", "ana")) == ([], [])
    fight.do("attack.strike", "orc", target="ana", rolls=HIT)
    assert fight.health("ana") == 8


@pytest.mark.parametrize("gone", ["ana", "orc"])
def test_a_window_closes_when_either_party_is_removed(gone):
    fight = skirmish()
    fight.do("attack.strike", "orc", target="ana")
    fight.do("remove", target=gone)
    assert (fight.asked(), len(fight.active())) == ([], 1)


def test_the_gm_marks_someone_as_exposed():
    fight = skirmish()
    fight.do("expose", target="ana")
    assert fight.asked() == ["orc"]


def test_the_gm_grants_a_reaction_and_cancels_its_cost():
    fight = duel()
    fight.do(
        "grant_reaction", target="orc", kind="attack.strike", against="ana", rolls={"orc": [2], "ana": [0]}
    )
    assert (fight.at("orc"), fight.asked()) == (4, ["ana"])
    fight.do("cancel_reaction", target="orc")
    assert (fight.at("orc"), fight.asked(), fight.health("ana")) == (1, [], 10)


def test_an_exploit_of_a_turns_last_move_puts_the_next_turn_back():
    fight = Fight((pc("ana", 3), 3), (npc("orc"), 2), (pc("bo"), 1))
    fight.do("move.run", "ana", distance=10)
    assert (fight.active(), fight.offers("exploit", "orc")[0]["detail"]) == (["orc"], "next turn 1 → 4")
    fight.do("exploit", "orc", rolls={"orc": [0]})
    assert (fight.active(), fight.queue()) == (["bo"], [("bo", 2), ("orc", 4), ("ana", 6)])


def test_a_turn_that_is_put_back_ends_no_sustained_spell():
    fight = duel()
    fight.spend("ana", 2)
    fight.do("invoke.sustain", "orc", note="Fog")
    fight.do("end_turn", "orc")
    fight.do("move.run", "ana", distance=10)
    fight.do("exploit", "orc", rolls={"orc": [0]})
    assert (fight.queue(), fight.effects("orc")) == ([("orc", 6), ("ana", 8)], ["Sustaining Fog"])
    fight.spend("orc", 1)
    assert fight.effects("orc") == []


def test_an_exploit_of_someone_exposed_during_ones_own_turn_is_paid_after_it():
    fight = duel()
    fight.do("move.run", "ana", distance=10)
    fight.do("move.drop", "ana")
    fight.do("exploit", "orc", rolls={"orc": [0]})
    fight.spend("orc", 6)
    assert fight.at("orc") == 10
