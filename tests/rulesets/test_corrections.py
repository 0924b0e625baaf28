"""A corrected score, card or drag gives exactly what the right value would have given at first."""

import random

import pytest

from bridge.campaigns import Campaign
from rulesets.round_play import cards, left, may_go, npc, offered, pc, play, scores, started, totals
from turnline.orders.rounds import deck
from turnline.testing import Table, combatant

IDS = "abcd"
TYPED = {"initiative": "initiative", "call-of-cthulhu": "dex", "genesys": "successes", "hero": "dex"}
DECKS = {"savage-worlds": "playing", "dragonbane": "ten"}
SCORED = [*TYPED, *DECKS, "dnd-5e", "pathfinder-2e", "shadowrun-5e", "old-school"]
"""The other four games have no score to correct: someone picks who goes."""


def values_for(game, chance):
    if game in DECKS:
        return chance.sample(range(1, 11), 6)
    # A tie that is rolled off would need the same dice on both sides.
    rolls_off = game in ("hero", "shadowrun-5e", "old-school")
    return chance.sample(range(1, 30), 6) if rolls_off else chance.choices([4, 12, 12, 19, 23], k=6)


def begin(game, values, seed):
    """Everyone has a poison or a ward, and some have a lair, counters, or no turn for surprise."""
    chance = random.Random(seed)

    def one(id):
        stats = {"health": 30, "spd": 3, "legendary": 2, "lair": id == "b" and seed % 2 == 0}
        stats |= {TYPED[game]: values[id]} if game in TYPED else {}
        return (pc if id in "ac" else npc)(id, **stats)

    table = Table(game, *map(one, IDS), options={"place": "combatant"} if game == "old-school" else None)
    for id in IDS:
        table.do("add_effect", target=id, label="Poison", amount="2")
        table.do("add_effect", target=id, label="Ward", until="turn_start", of=chance.choice(IDS))
    surprised = (
        {"targets": [chance.choice(IDS)]} if game in ("dnd-5e", "savage-worlds") and seed % 3 == 0 else {}
    )
    rolls = {} if game in TYPED else totals(**{id: values[id] for id in IDS})
    table.do("start_surprised" if surprised else "start", rolls=rolls, **surprised)
    return table


def card_of(table, id):
    """A slot's card names nobody, so it is found by its place."""
    place = table.encounter.snapshot.state.game.places_of(id)[0]
    return next(card["key"] for card in table.cards() if card["key"].partition(":")[0] == place.key)


def correct(table, id, value):
    game, key = table.view()["ruleset"], card_of(table, id)
    if game in DECKS:
        table.do("set_card", card=key, face=deck.name(DECKS[game], value))
    else:
        table.do("set_score", card=key, score=value)


def story(table, turns):
    """All that the table sees, turn by turn."""
    told = []
    for _ in range(turns):
        view = table.view()
        people = [(one["health"], one.get("pools"), table.effects(one["id"])) for one in view["combatants"]]
        told.append((table.queue(), people, view.get("notices"), play(table, 1)))
    return told


def length(game):
    """Where scores are drawn afresh, only the first round can be the same."""
    return 3 if game in (*DECKS, "old-school", "shadowrun-5e") else 9


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("game", SCORED)
def test_scores_that_are_corrected_in_the_first_turn_give_what_they_would_have_at_first(game, seed):
    chance = random.Random(seed)
    values = values_for(game, chance)
    right, wrong_ones = dict(zip(IDS, values, strict=False)), chance.sample(IDS, 2)
    table = begin(game, right | dict(zip(wrong_ones, values[4:], strict=True)), seed)
    for id in wrong_ones:
        correct(table, id, right[id])
    assert story(table, length(game)) == story(begin(game, right, seed), length(game))


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("game", SCORED)
def test_a_latecomers_corrected_score_gives_what_it_would_have_at_first(game, seed):
    chance = random.Random(seed)
    values, gone = values_for(game, chance), chance.randint(0, 1)

    def join(value):
        table = begin(game, dict(zip(IDS, values, strict=False)), seed)
        play(table, gone)
        stats = {"health": 9, "spd": 3} | ({TYPED[game]: value} if game in TYPED else {})
        table.do("add", combatant=pc("e", **stats), rolls={} if game in TYPED else totals(e=value))
        return table

    table = join(values[5])
    correct(table, "e", values[4])
    assert story(table, length(game) - gone) == story(join(values[4]), length(game) - gone)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("game", [game for game in SCORED if game != "genesys"])
def test_a_card_that_is_dragged_to_the_front_in_the_first_turn_opens_the_round(game, seed):
    first_to_last = [2, 4, 6, 8] if game == "dragonbane" else [9, 8, 7, 6]
    table = begin(game, dict(zip(IDS, first_to_last, strict=True)), seed)
    places = table.encounter.snapshot.state.game.places_of
    table.do("reorder", card=places("c")[0].key, before=places("a")[0].key)
    at_first = begin(game, dict(zip("cabd", first_to_last, strict=True)), seed)
    assert story(table, length(game)) == story(at_first, length(game))


def test_what_was_done_in_the_mistaken_turn_stands():
    table = begin("dnd-5e", {"a": 5, "b": 19, "c": 4, "d": 3}, seed=1)
    table.do("adjust_health", targets=["c"], amount=-7)
    table.do("spend_counter", targets=["b"], counter="legendary")
    correct(table, "a", 22)
    assert (table.active(), table.counters("health"), left(table, "b", "legendary")) == (
        ["a"],
        {"a": 28, "b": 30, "c": 23, "d": 30},
        1,
    )
    play(table, 1)
    assert left(table, "b", "legendary") == 2


def test_totals_are_called_without_a_bonus_by_the_players_at_the_start_and_by_the_gm_later():
    table = Table("dnd-5e", pc("a"), pc("b", initiative=2), npc("o", initiative=0))
    table.faces = [11]
    table.do("start_called")
    table.answer("a", "typed", value=27, by="a-player")
    table.answer("b", "typed", value=0, by="b-player")
    table.do("add", combatant=pc("c", total=8))
    assert (scores(table), "missing" in table.view()) == (
        [("a", "27"), ("o", "11"), ("c", "8"), ("b", "0")],
        False,
    )


def test_a_total_typed_for_a_missing_bonus_lets_the_start_go_on_and_is_not_kept():
    table = Campaign()
    table.prepare(
        pc("a"), npc("g1", name="Goblin 1", total=9), npc("g2", name="Goblin 2", initiative=1), game="dnd-5e"
    )
    assert table.do("start")["missing"] == {"a": ["initiative"]}
    table.do("set_stats", stats={"a": {"total": 14}})
    assert (scores(table), "stats" in table.party()[0]) == ([("a", "14"), ("g1", "9"), ("g2", "9")], False)


def test_one_goblins_score_is_its_groups():
    goblins = [npc(f"g{n}", name=f"Goblin {n}", initiative=0) for n in (1, 2)]
    table = started("dnd-5e", pc("a", initiative=0), *goblins, rolls=totals(a=10, g1=3))
    correct(table, "g2", 15)
    assert scores(table) == [("g1", "15"), ("g2", "15"), ("a", "10")]


def test_no_two_hold_one_card():
    table = started("savage-worlds", pc("a"), pc("b"), faces=cards("KS", "2C"))
    correct(table, "b", cards("KS")[0])
    assert scores(table) == [("b", "K♠"), ("a", "2♣")]
    table = started("savage-worlds", pc("a"), pc("b"), options={"real_cards": True})
    table.answer("a", "typed", card="KS")
    prompt = table.view()["prompts"][0]["id"]
    assert (
        "A has K♠ already" in table.refusal("answer", "b", prompt=prompt, choice="typed", card="KS").message
    )


@pytest.mark.parametrize(
    "fate", [{"action": "remove"}, {"action": "hide"}, {"action": "edit", "side": "npc"}]
)
def test_nobody_loses_a_turn_when_whoever_took_their_slot_goes(fate):
    table = started("genesys", pc("a", successes=5), npc("o", successes=3), pc("b", successes=1))
    table.do("take_turn", "b")
    table.do("end_turn", "b")
    table.do(**fate, target="b")
    assert (play(table, 2), table.view()["round"]) == ("oa", 2)


def hero():
    return started("hero", pc("a", spd=4, dex=20), npc("o", spd=12, dex=10))


def segments(table, id, turns):
    found = []
    for _ in range(turns):
        found += [at for who, at in table.queue()[:1] if who == id]
        play(table, 1)
    return found


def test_in_hero_an_effect_of_one_turn_lasts_twelve_segments():
    table = hero()
    table.do("add_effect", target="o", label="Flash", until="rounds", rounds=1)
    while table.effects("o"):
        play(table, 1)
    assert (table.queue()[0], table.view()["round"]) == (("a", 12), 2)


def test_in_hero_a_new_speed_gives_no_phase_until_both_would_have_had_one():
    table = hero()
    assert segments(table, "a", 5) == [12, 3]
    table.do("set_stats", stats={"a": {"spd": 6}})
    assert segments(table, "a", 10) == [6, 8, 10]


def test_in_hero_a_hold_for_a_score_alone_is_for_this_segment():
    table = hero()
    table.do("hold", "a", score=5)
    assert table.queue()[:2] == [("o", 12), ("a", 12)]


def test_in_shadowrun_new_dice_are_rolled_at_once_and_a_score_is_set_as_shown():
    table = started(
        "shadowrun-5e", pc("a", reaction=5, intuition=5), npc("o", reaction=6, intuition=6), faces=[5, 1]
    )
    table.faces = [3, 4]
    table.do("set_stats", stats={"a": {"initiative_dice": 3}})
    assert scores(table)[0] == ("a", "22")
    play(table, 2)
    correct(table, "o", 7)
    assert scores(table)[:2] == [("a", "12"), ("o", "7")]


def test_in_draw_steel_the_gms_choice_is_the_gms_and_a_solo_never_goes_twice():
    table = started("draw-steel", pc("a"), npc("s", turns=2), faces=[5])
    assert table.refusal("take_turn", "a", by="a-player").code == "refused"
    assert play(table, 5) == "sas" + "as"
    table = started("draw-steel", pc("a"), pc("b"), npc("s"), faces=[5])
    table.do("yield_opening")
    assert may_go(table) == "ab"


def test_the_note_of_a_lost_turn_is_on_that_turn():
    table = started(
        "dnd-5e", pc("a", initiative=0), npc("o", initiative=0), rolls=totals(a=9, o=5), targets=["o"]
    )
    assert [(card["at"], card.get("notes")) for card in table.cards() if card["combatant"] == "o"] == [
        (1, ["loses this turn: surprised"]),
        (2, None),
    ]


def test_a_dragonbane_pc_parries_once_a_round():
    table = started("dragonbane", npc("o"), pc("a"), npc("x"), faces=[1, 2, 3])
    table.do("interrupt", "a", kind="defend")
    play(table, 1)
    assert not [one for one in offered(table, "interrupt") if one["actor"] == "a"]


def test_an_exalted_botch_starts_on_tick_6():
    table = Table("exalted-2e", *(combatant(id, wits=1, awareness=0) for id in "abc"))
    table.faces = [7, 2, 1]
    table.do("start")
    assert table.queue() == [("a", 0), ("b", 1), ("c", 6)]


def test_a_house_order_keeps_a_bonus_and_asks_for_a_typed_number_each_round_if_told_to():
    table = Campaign()
    table.prepare(pc("a", initiative=3), game="initiative", options={"score": "roll_plus"})
    assert table.next().pc()["stats"]["initiative"] == 3
    table = started("initiative", pc("a", initiative=9), npc("o", initiative=5), options={"again": "round"})
    play(table, 2)
    table.do("set_stats", stats={"a": {"initiative": 1}, "o": {"initiative": 2}})
    assert table.active() == ["o"]
