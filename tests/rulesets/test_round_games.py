"""Each round-based game's own rules, beyond its worked examples."""

import pytest

from rulesets.round_play import cards, left, may_go, npc, offered, pc, play, scores, started, totals
from turnline.bundled import samples
from turnline.catalog import Catalog
from turnline.orders.rounds import RoundRules
from turnline.testing import Table, check_conformance

GAMES = [id for id, rules in Catalog().items() if isinstance(rules, RoundRules)]


@pytest.mark.parametrize("game", GAMES)
def test_every_game_conforms(game):
    assert check_conformance(game, seeds=[2], steps=50)["end_turn"]


@pytest.mark.parametrize("game", GAMES)
def test_every_sample_plays_three_rounds_with_no_question_asked(game):
    (sample,) = (one for one in samples() if one["ruleset"] == game)
    table, went = started(game, *sample["combatants"]), set()
    while table.view()["round"] < 4:
        went.add(play(table, 1))
    assert went == {one["id"] for one in sample["combatants"]}


def mob(name, count, **stats):
    return [npc(str(number), name=f"{name} {number}", **stats) for number in range(1, count + 1)]


# D&D


def dnd(**start):
    cast = pc("a", initiative=3, health=10), npc("d", initiative=0, legendary=3), pc("b", initiative=1)
    return started("dnd-5e", *cast, rolls=totals(a=18, d=12, b=7), **start)


def test_like_monsters_share_one_roll_and_end_their_turns_together():
    table = started("dnd-5e", pc("a", initiative=0), *mob("Kobold", 3, initiative=2), faces=[5, 9, 20])
    assert (scores(table), table.faces) == ([("1", "11"), ("2", "11"), ("3", "11"), ("a", "5")], [20])
    view = table.do("end_turn", "1", repeat=True)
    assert table.queue(view) == [("a", 1), ("1", 2), ("2", 2), ("3", 2)]


def test_the_surprised_lose_their_first_turn_and_cannot_react_until_then():
    table = dnd(targets=["d"])
    assert (left(table, "d", "reaction"), table.view()["next"]["actor"]) == (0, "b")
    assert play(table, 5) == "ab" + "adb"
    assert left(table, "d", "reaction") == 1


def test_by_the_2024_rules_the_surprised_take_the_worse_of_two_rolls():
    cast = pc("a", initiative=1), pc("b", initiative=1, advantage=True)
    table = started("dnd-5e", *cast, options={"surprise": "worse"}, faces=[19, 6, 3, 11], targets=["a"])
    assert scores(table) == [("b", "12"), ("a", "4")]


def test_a_readied_action_spends_the_reaction_and_moves_nobody():
    table = dnd()
    table.do("hold", "a", by="a-player")
    table.do("add_effect", target="a", label="Dodging", until="turn_start")
    table.do("step_in", "a", by="a-player")
    assert (table.active(), left(table, "a", "reaction"), table.effects("a")) == (["a"], 0, ["Dodging"])
    assert play(table, 4) == "a" + "dba"
    assert (left(table, "a", "reaction"), table.effects("a")) == (1, [])


def test_a_readied_action_needs_a_reaction_and_lapses_at_the_next_turn():
    table = dnd()
    table.do("hold", "a")
    table.do("spend_counter", targets=["a"], counter="reaction")
    assert table.refusal("step_in", "a").message == "A has no Reaction left."
    play(table, 3)
    assert "not waiting" in table.refusal("step_in", "a").message


def test_legendary_actions_refill_as_the_monsters_turn_starts():
    table = dnd()
    table.do("spend_counter", targets=["d"], counter="legendary", amount=2)
    assert [left(table, "d", "legendary"), left(table, "a", "legendary")] == [1, None]
    play(table, 1)
    assert left(table, "d", "legendary") == 3


def test_a_dying_pc_keeps_their_turns_until_they_are_taken_out():
    table = dnd()
    table.do("adjust_health", targets=["a"], amount=-10)
    assert play(table, 4) == "adba"
    table.do("drop", target="a")
    assert play(table, 4) == "dbdb"


def test_an_effect_of_one_round_ends_at_the_place_where_it_began():
    table = dnd()
    play(table, 2)
    table.do("add_effect", target="d", label="Slowed", until="rounds", rounds=1)
    play(table, 2)
    assert (table.active(), table.effects("d"), table.view()["seconds"]) == (["d"], ["Slowed"], 6)
    play(table, 1)
    assert table.effects("d") == []


@pytest.mark.parametrize(("total", "order"), [(15, "db" + "azdb"), (9, "dzb" + "adz")])
def test_a_latecomer_acts_when_their_count_next_comes(total, order):
    table = dnd()
    play(table, 1)
    table.do("add", combatant=npc("z", initiative=0), rolls=totals(z=total))
    assert play(table, 6) == order


# Pathfinder and Call of Cthulhu


def pathfinder():
    cast = pc("a", perception=1), pc("b", perception=1), npc("c", perception=1)
    return started("pathfinder-2e", *cast, rolls=totals(a=20, b=9, c=9))


def test_in_pathfinder_enemies_win_ties():
    assert play(pathfinder(), 3) == "acb"


def test_a_delay_of_a_whole_round_loses_the_turn_and_keeps_the_place():
    table = pathfinder()
    table.do("add_effect", target="a", label="Quickened", until="turn_end")
    play(table, 3)
    table.do("hold", "a")
    assert (table.effects("a"), left(table, "a", "reaction")) == ([], 0)
    assert play(table, 6) == "cb" + "acb" + "a"


def test_stepping_in_after_a_turn_takes_the_place_behind_it():
    table = pathfinder()
    table.do("hold", "a")
    table.do("step_in", "a", after=True)
    assert (play(table, 6), left(table, "a", "reaction")) == ("cab" + "cab", 1)


def test_a_readied_firearm_adds_fifty_at_once_and_combat_skill_breaks_a_tie():
    cast = pc("a", dex=60, combat_skill=25), pc("b", dex=60, combat_skill=70), pc("c", dex=40)
    table = started("call-of-cthulhu", *cast)
    table.do("set_stats", stats={"c": {"firearm": True}})
    assert scores(table) == [("b", "60"), ("c", "90"), ("a", "60")]
    assert play(table, 6) == "bca" + "cba"


# Sides and phases


def test_the_sides_roll_afresh_each_round_and_a_latecomer_joins_theirs():
    table = started("old-school", pc("a"), npc("x"), pc("b"), faces=[5, 2, 1, 6])
    table.do("add", combatant=npc("y"))
    assert (play(table, 8), table.view()["seconds"]) == ("abxy" + "xyab", 20)


def test_fast_turns_of_both_sides_come_before_slow_ones():
    table = started("demon-lord", pc("a"), pc("b"), npc("x", turns=2), npc("y"))
    assert may_go(table) == "ab"
    table.do("hold", "a", by="a-player")
    assert play(table, 2) == "bx"
    table.do("rest_go_slow")
    assert scores(table)[0] == ("a", "Slow")
    assert (play(table, 3), table.view()["round"], may_go(table)) == ("axy", 2, "ab")


# Cards


@pytest.mark.parametrize(
    ("edges", "drawn", "kept"),
    [
        ({"level_headed": True}, "4H QS", "Q♠"),
        ({"improved_level_headed": True, "level_headed": True}, "4H KD QS", "K♦"),
        ({"quick": True}, "5S 2D 6C", "6♣"),
        ({"quick": True, "level_headed": True}, "3S 4S 9H", "9♥"),
        ({"hesitant": True}, "AS 3D", "3♦"),
        ({"hesitant": True}, "RJ 3D", "Red Joker"),
    ],
)
def test_the_edges_choose_a_card(edges, drawn, kept):
    table = started("savage-worlds", pc("a", **edges), faces=cards(*drawn.split(), "7C"))
    assert (scores(table), table.faces) == ([("a", kept)], cards("7C"))


def test_suits_break_ties_and_a_joker_goes_first():
    table = started("savage-worlds", *map(pc, "abcde"), faces=cards("9C", "9D", "9H", "9S", "BJ"))
    assert table.cards()[0]["notes"] == ["+2 to Trait and damage rolls"]
    assert play(table, 5) == "edcba"


@pytest.mark.parametrize(("first", "then"), [("KS", "2♣"), ("RJ", "Q♥")])
def test_a_card_comes_again_only_after_a_joker(first, then):
    table = started("savage-worlds", pc("a"), pc("b"), faces=cards(first, "QH", "3C", "QH", "2C"))
    play(table, 2)
    assert dict(scores(table)) == {"a": "3♣", "b": then}


def test_undo_puts_the_cards_back():
    table = started("savage-worlds", pc("a"), faces=cards("KS", "8D", "8D"))
    play(table, 1)
    table.do("undo")
    play(table, 1)
    assert scores(table) == [("a", "8♦")]


def test_no_player_learns_the_next_deal_by_a_forecast_or_by_taking_back():
    table = started("savage-worlds", pc("a"), faces=cards("KS", "8D"))
    assert table.forecast("end_turn", "a", by="a-player")["uncertain"]
    assert table.faces == cards("8D")
    table.do("end_turn", "a", by="a-player")
    assert table.refusal("undo", by="a-player").code in ("refused", "forbidden")


def test_real_cards_are_typed_in_and_leave_the_deck():
    table = Table("savage-worlds", pc("a"), npc("x"))
    table.do("prefer", targets=["a"], dice="real")
    table.do("start")
    (prompt,) = table.view("a-player")["prompts"]
    refusal = table.refusal("answer", "a", prompt=prompt["id"], choice="typed", card="11H")
    assert refusal.message.startswith("card: “11H” is no card.")
    table.faces = cards("10D", "JC")
    table.answer("a", "typed", card="10d", by="a-player")
    assert scores(table) == [("x", "J♣"), ("a", "10♦")]
    table.do("set_card", card=table.cards()[1]["key"], face="red joker")
    assert play(table, 2) == "ax"


def test_a_monster_draws_a_card_for_each_point_of_ferocity_and_cannot_wait():
    table = started("dragonbane", npc("t", ferocity=2), pc("a"), faces=[1, 1, 9, 4])
    assert scores(table) == [("t", "1"), ("a", "4"), ("t", "9")]
    assert offered(table, "hold") == []


def test_waiting_swaps_cards_with_someone_who_has_neither_acted_nor_waited():
    table = started("dragonbane", *map(pc, "abc"), faces=[2, 5, 8])
    table.do("hold", "a", target="c", by="a-player")
    assert scores(table) == [("c", "2"), ("b", "5"), ("a", "8")]
    assert "waited already" in table.refusal("hold", "c", target="a").message
    assert play(table, 3) == "cba"


def test_more_combatants_than_cards_all_get_one():
    table = started("dragonbane", *map(pc, "abcdefghijkl"))
    assert {score for _, score in scores(table)} == {str(card) for card in range(1, 11)}
    assert sorted(play(table, 12)) == list("abcdefghijkl")


# Someone picks


def test_in_lancer_the_side_that_did_not_act_last_opens():
    table = started("lancer", pc("a"), pc("b"), npc("x"))
    assert play(table, 6) == "axb" + "xab"


def test_a_player_claims_the_turn_and_all_see_who_has_yet_to_go():
    table = started("lancer", pc("a"), pc("b"), npc("x"), npc("y"))
    assert [one["actor"] for one in offered(table, "take_turn", "b-player")] == ["b"]
    assert (table.view("")["waiting"], table.view("")["next"]) == ("The PCs choose who goes next.", None)
    table.do("take_turn", "b", by="b-player")
    assert table.refusal("take_turn", "a", by="a-player").message == "A cannot take the turn now."
    table.do("hand_over", target="y")
    states = [(card["combatant"], card["state"]) for card in table.cards(table.view("a-player"))]
    assert states == [("b", "done"), ("y", "active"), ("a", "waiting"), ("x", "waiting")]


@pytest.mark.parametrize(("roll", "chooser"), [(6, "players choose"), (5, "GM chooses")])
def test_in_draw_steel_a_d10_says_who_chooses_the_side_that_opens_every_round(roll, chooser):
    table = started("draw-steel", pc("a"), npc("x"), faces=[roll])
    assert chooser in table.view("a-player")["waiting"]
    table.do("take_turn", "x")
    assert play(table, 4) == "xaxa"


def test_a_side_that_is_wholly_surprised_goes_second():
    assert started("draw-steel", pc("a"), npc("x"), targets=["a"]).active() == ["x"]


def test_a_group_goes_in_a_row_and_a_solo_never_does():
    table = started("draw-steel", pc("a"), npc("s", turns=2), *mob("Raider", 2), first="pc")
    assert play(table, 2) == "as"
    assert play(table, 3) == "12s"


def genesys():
    cast = (
        pc("a", successes=3, advantages=0),
        npc("x", successes=2, advantages=2),
        pc("b", successes=2, advantages=2),
        npc("y", successes=2, advantages=3),
    )
    return started("genesys", *cast)


def test_slots_go_by_successes_then_advantages_then_pcs_and_anyone_of_the_side_fills_them():
    table = genesys()
    labels = [card["label"] for card in table.view()["lanes"][0]["cards"]]
    assert labels == ["PC slot", "NPC slot", "PC slot", "NPC slot"]
    table.do("take_turn", "b", by="b-player")
    assert play(table, 8) == "bxay" + "axby"


def test_a_slot_outlasts_whoever_rolled_it():
    table = genesys()
    table.do("drop", target="a")
    assert play(table, 4) == "bxy" + "b"


# Several turns


def test_a_hero_cannot_abort_in_a_segment_in_which_they_have_acted():
    table = started("hero", pc("a", spd=4, dex=30), pc("b", spd=6, dex=20))
    play(table, 1)
    assert "too soon" in table.refusal("interrupt", "a", kind="abort").message
    play(table, 1)
    assert table.journal().count("Segment 12 is over, and everyone takes a Recovery.") == 1


def test_a_held_action_that_is_used_in_the_segment_of_the_next_phase_replaces_it():
    table = started("hero", pc("a", spd=2, dex=30), pc("b", spd=2, dex=20))
    play(table, 1)
    table.do("hold", "b")
    table.do("step_in", "b")
    assert play(table, 4) == "ba" + "ab"


def test_tied_heroes_roll_off_in_each_segment():
    table = started("hero", pc("a", spd=2, dex=20), pc("b", spd=2, dex=20), faces=[6, 1, 2, 5, 3, 4])
    assert play(table, 6) == "ab" + "ba" + "ab"


def shadowrun(**start):
    cast = pc("a", reaction=9, intuition=4, initiative_dice=3), npc("b", reaction=4, intuition=3, edge=1)
    return started("shadowrun-5e", *cast, rolls=totals(a=23, b=13), **start)


def test_each_pass_costs_ten_and_a_latecomer_pays_for_those_that_are_over():
    table = shadowrun()
    assert scores(table) == [("a", "23"), ("b", "13"), ("a", "13"), ("b", "3"), ("a", "3")]
    play(table, 2)
    table.do("add", combatant=npc("c", reaction=5, intuition=5), rolls=totals(c=15))
    assert (play(table, 4), table.view()["round"], table.view()["seconds"]) == ("acba", 2, 3)


def test_interrupts_and_wounds_come_off_the_score_at_once():
    table = shadowrun()
    table.do("interrupt", "b", kind="defend")
    table.do("set_stats", stats={"a": {"wound_penalty": 3}})
    assert scores(table) == [("a", "20"), ("b", "8"), ("a", "10")]
    assert table.refusal("interrupt", "b", kind="full_defense").message == "It costs 10, and B has 8 left."


def test_surprise_costs_ten_and_edge_wins_the_tie():
    assert scores(shadowrun(targets=["a"]))[:2] == [("b", "13"), ("a", "13")]
