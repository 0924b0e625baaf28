"""What all round-based games share: house orders, files, plug-ins, overrides, tabletops and secrets."""

import random
import re
from typing import get_args

import pytest

from driver import ROOT
from rulesets.round_play import cards, npc, offered, pc, play, scores, started, totals
from turnline import Refusal, RoundRules
from turnline.catalog import from_manifest
from turnline.orders.rounds import Order, choices
from turnline.schemas import Document
from turnline.service.campaign import library
from turnline.service.copies import next_fight
from turnline.testing import Table, check_conformance

PAGE = (ROOT / "docs" / "rules" / "rounds.md").read_text("utf-8")
HOUSE = {"place": "side", "score": "roll", "dice": "d6", "again": "round", "lowest_first": True}
HEAD = 'id = "ours"\nfamily = "rounds"\ntitle = "Ours"\n'


def listed(**options):
    return started(
        "initiative", pc("a", initiative=9), npc("b", initiative=6), pc("c", initiative=3), **options
    )


def test_a_house_order_needs_only_options_and_is_kept_for_the_tables_next_fight():
    table = Table("initiative")
    service, gm = table.service, table.service.access.caller("key")
    library.save(service, gm, "options", "initiative", {"options": HOUSE})
    table.id = service.create(gm, Document("initiative"))
    table.do("add_many", combatants=[pc("a"), npc("x"), pc("b")])
    table.faces = [5, 2, 1, 4]
    table.do("start")
    assert play(table, 6) == "xab" + "abx"


def test_the_next_fight_asks_for_a_new_number_and_a_characters_bonus_is_kept_apart():
    table = started("dnd-5e", pc("a", initiative=2, health=9))
    gm = table.service.access.caller("key")

    def go_on(game):
        table.do("end")
        table.id = next_fight(table.service, gm, table.id)
        return table.do("set_game", ruleset=game)

    go_on("initiative")
    table.do("set_stats", stats={"a": {"initiative": 17}})
    table.do("start")
    assert go_on("initiative")["missing"] == {"a": ["initiative"]}
    (character,) = table.service.party.characters("main").values()
    assert character.stats["initiative"] == 2


def test_the_same_choices_work_in_a_file():
    order = "\n".join(
        f"{key} = {str(value).lower() if value is True else repr(value)}" for key, value in HOUSE.items()
    )
    table = started(from_manifest(f"{HEAD}[order]\n{order}"), pc("a"), npc("x"), pc("b"), faces=[5, 2, 1, 4])
    assert play(table, 6) == "xab" + "abx"


def test_a_change_of_order_in_mid_fight_holds_from_the_next_round():
    table = listed()
    view = table.do("set_options", lowest_first=True)
    assert view["notices"] == ["The new order of play holds from the next round on."]
    assert play(table, 6) == "abc" + "cba"


def test_an_order_can_store_exactly_the_answers_that_are_offered():
    for field in choices.CHOICES:
        assert get_args(Order.__annotations__[field.name]) == tuple(one.value for one in field.choices)


def test_choices_that_cannot_go_together_are_refused_in_plain_words():
    refusal = listed().refusal("set_options", place="slot")
    assert refusal.message == "next: With slots, the side whose place it is has to pick."


@pytest.mark.parametrize(
    ("rest", "problem"),
    [
        ('[order]\nscore = "luck"', "order.score: Must be one of: stat, roll_plus"),
        ("[order]\nspeed = 3", "order.speed: Unknown here."),
        ('[order]\nscore = "stat"', "order.score: No stat is part of the score."),
        ('[order]\nscore = "roll"\nturns = "chart"', "order.turns: No stat says how many."),
        ('[order]\nscore = "card"\nturns = "passes"', "order.turns: Only a number or a roll can run out."),
        ('[counters]\nki = { label = "Ki", max = "level" }', "counters.ki.max: There is no [stats.level]."),
        ('[systems.x]\nluck = "system.luck"', "systems.x.luck: There is no [stats.luck]."),
        ('reaction = "parry"\n[order]\nscore = "roll"', "reaction: There is no [counters.parry]."),
    ],
)
def test_a_wrong_file_is_refused_by_its_key(rest, problem):
    with pytest.raises(Refusal, match=re.escape(problem)):
        from_manifest(HEAD + rest)


def test_the_manuals_file_plays():
    (text,) = re.findall(r"```toml\n(.*?)```", PAGE, re.DOTALL)
    table = started(
        from_manifest(text), pc("a", agility=2), npc("b", agility=0, heavy=True), faces=[1, 1, 6, 6]
    )
    assert scores(table) == [("a", "4"), ("b", "12")]


def test_the_manuals_plugin_overrides_one_hook_in_a_dozen_lines():
    (code,) = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
    made = {}
    exec(code, made)
    (rules,) = (one() for one in made.values() if getattr(one, "__bases__", ()) == (RoundRules,))
    table = started(rules, pc("a", speed=8, health=10), npc("b", speed=6), npc("c", speed=4))
    table.do("adjust_health", targets=["a"], amount=-6)
    table.restart()
    assert play(table, 6) == "abc" + "bac"
    assert len(code.strip().splitlines()) <= 12


def test_the_manual_has_every_choice():
    words = {word for code in re.findall(r"`([^`]+)`", PAGE) for word in re.findall(r"\w+", code)}
    names = {
        name for field in choices.CHOICES for name in (field.name, *(one.value for one in field.choices))
    }
    assert names - words == set()


@pytest.mark.parametrize("seed", range(6))
def test_any_choices_that_go_together_conform(seed):
    chance, options = random.Random(seed), None
    while options is None:
        flags = {one.name: chance.random() < 0.4 for one in choices.CHOICES if one.kind == "flag"}
        options = flags | {
            one.name: chance.choice(one.choices).value for one in choices.CHOICES if one.choices
        }
        try:
            choices.check(Order(**options))
        except Refusal:
            options = None
    assert check_conformance("initiative", options=options, seeds=[seed], steps=50).total() > 10


def test_a_round_in_which_nobody_has_a_turn_waits_for_the_gm():
    table = started("savage-worlds", pc("a"))
    assert table.do("hold", "a")["round"] == 2
    assert table.do("next_round")["round"] == 3
    table.do("step_in", "a")
    assert (play(table, 1), table.view()["round"]) == ("a", 4)


# The GM's overrides


def test_acting_now_uses_the_turn_and_the_interrupted_one_goes_on():
    table = listed()
    table.do("act_now", target="c")
    assert play(table, 6) == "cab" + "abc"


def test_a_granted_turn_comes_next_and_is_extra():
    table = listed()
    table.do("grant", target="c")
    table.do("skip")
    assert play(table, 6) == "cbc" + "abc"


def test_a_card_that_is_dragged_stays_there():
    table = listed()
    _, b, c = (card["key"] for card in table.cards())
    table.do("reorder", card=c, before=b)
    assert play(table, 6) == "acb" + "acb"


def test_a_score_that_is_put_right_in_the_first_turn_decides_who_opens():
    table = listed()
    table.do("set_score", card=table.cards()[2]["key"], score=12)
    assert play(table, 6) == "cab" + "cab"


def test_the_revived_have_their_old_place():
    table = listed()
    table.do("drop", target="a")
    table.do("revive", target="a")
    assert play(table, 5) == "bc" + "abc"


# Tabletops


def tokens(**rolled):
    return [{"id": id, "name": id.upper(), "initiative": total} for id, total in rolled.items()]


def by_name(table):
    return [(card["label"], card["score"]) for card in table.cards()]


def test_the_initiative_that_a_tabletop_rolled_is_used_with_no_stat_asked_for():
    table = Table("dnd-5e")
    table.sync(tokens(a=12.1, b=12.14, c=3))
    table.do("start")
    assert by_name(table) == [("B", "12"), ("A", "12"), ("C", "3")]
    table.sync(tokens(a=12.1, b=None, c=19))
    assert by_name(table) == [("C", "19"), ("B", "12"), ("A", "12")]


# Secrets


def test_an_npcs_stat_is_no_score_for_players_and_its_roll_is_unless_rolls_are_secret():
    assert scores(listed(), "a-player") == [("a", "9"), ("b", None), ("c", "3")]
    for secret, seen in ((False, "15"), (True, None)):
        cast = pc("a", initiative=0), npc("b", initiative=7)
        table = started("dnd-5e", *cast, options={"secret_rolls": secret}, rolls=totals(a=4, b=15))
        assert scores(table, "a-player") == [("b", seen), ("a", "4")]
        assert "+7" not in str(table.view("a-player"))
        assert (
            "15" in str([table.cards(table.view("a-player"))[0]["why"], table.journal("a-player")])
        ) != secret


def seen_by_a(table):
    view = table.view("a-player")
    labels = [[card["label"] for card in lane["cards"]] for lane in view["lanes"]]
    return labels, sorted(one["label"] for one in view["offers"]), table.journal("a-player")


@pytest.mark.parametrize(
    ("game", "stats", "faces"),
    [
        ("dnd-5e", {"initiative": 0, "lair": True, "legendary": 2}, [19, 5, 1]),
        ("genesys", {"successes": 1}, []),
        ("hero", {"spd": 2, "dex": 10}, [6, 3, 1]),
        ("savage-worlds", {}, cards("KS", "9D", "2C")),
        ("lancer", {}, []),
    ],
)
def test_a_hidden_combatant_changes_nothing_that_a_player_sees(game, stats, faces):
    cast = pc("a", **stats | {"dex": 20}), npc("x", **stats | {"dex": 15})
    alone, stalked = (
        started(game, *cast, *more, faces=faces) for more in ([], [npc("h", hidden=True, **stats)])
    )
    assert seen_by_a(stalked) == seen_by_a(alone)


def test_a_hidden_joker_is_not_given_away_by_the_shuffle():
    table = started("savage-worlds", pc("a"), npc("h", hidden=True), faces=cards("KS", "RJ"))
    play(table, 2)
    assert ["shuffled" in " ".join(table.journal(by)) for by in (None, "a-player")] == [True, False]


def test_the_last_who_is_seen_names_the_next_rounds_opener_as_if_nobody_were_hidden():
    table = started("popcorn", pc("a"), pc("b"), npc("h", hidden=True))
    table.do("take_turn", "a")
    table.do("end_turn", "a", next="b")
    assert [one["label"] for one in offered(table, "end_turn", "b-player")] == [
        "Then A",
        "Then B",
        "End turn",
    ]
    table.do("end_turn", "b", next="b", by="b-player")
    assert play(table, 2) == "hb"


def test_a_hidden_turn_leaves_no_gap_where_the_sides_alternate():
    table = started("lancer", pc("a"), pc("b"), npc("h", hidden=True), npc("x"), npc("y"))
    assert play(table, 5) == "ahxby"
