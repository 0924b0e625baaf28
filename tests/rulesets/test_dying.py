"""At and below 0 health. The numbers are those of each game's rules."""

import pytest

from bridge.campaigns import Campaign
from rulesets.round_play import left, npc, offered, pc, play, started, totals
from turnline.service.campaign import characters

STATS = {"initiative": 0, "perception": 0, "dex": 50, "successes": 1, "spd": 2, "reaction": 3, "intuition": 3}


def fight(game, most, health=None, options=None, **stats):
    """The orc is up, and Ana is next."""
    ana = pc("a", **STATS | {"max_health": most, "health": most if health is None else health} | stats)
    cast = (
        npc("o", **STATS | {"dex": 90, "successes": 3, "health": 99}),
        ana,
        pc("b", **STATS | {"dex": 10, "health": 9}),
    )
    how = {"first": "npc"} if game in ("draw-steel", "lancer") else {}
    if game in ("dnd-5e", "pathfinder-2e", "shadowrun-5e"):
        how = {"rolls": totals(o=9, a=8, b=7)}
    return started(game, *cast, options=options, faces=[1, 2, 3] if game == "dragonbane" else (), **how)


def hurt(table, amount, id="a", **more):
    table.do("adjust_health", targets=[id], amount=-amount, **more)
    return how(table, id)


def how(table, id="a"):
    one = table.combatant(id)
    return one["health"]["value"], one.get("standing") or (
        "out" if one["out"] else "down" if one.get("falling") else "up"
    )


def next_save(table, value):
    while not table.view()["prompts"]:
        play(table, 1)
    table.answer("a", "typed", value=value, by="a-player")
    return how(table)


@pytest.mark.parametrize(("damage", "standing"), [(27, "dead"), (26, "dying")])
def test_in_dnd_the_maximum_left_over_kills(damage, standing):
    assert hurt(fight("dnd-5e", 20, 7), damage) == (0, standing)


def test_in_dnd_saves_of_12_and_1_leave_her_one_blow_from_death_which_no_healing_mends():
    table = fight("dnd-5e", 20)
    hurt(table, 20)
    assert next_save(table, 12) == (0, "dying, 1 success")
    assert not offered(table, "hold")
    assert next_save(table, 1) == (0, "dying, 1 success, 2 failures")
    assert hurt(table, 1) == hurt(table, -5) == (0, "dead")
    table.do("revive", target="a")
    assert how(table) == (1, "up")


def test_in_dnd_three_successes_are_stable_until_a_critical_hit_costs_two_and_a_20_wakes():
    table = fight("dnd-5e", 20)
    hurt(table, 20)
    assert [next_save(table, 10) for _ in range(3)][-1] == (0, "stable")
    play(table, 6)
    assert table.view()["prompts"] == []
    assert hurt(table, 1, critical=True) == (0, "dying, 2 failures")
    assert next_save(table, 20) == (1, "up")
    assert hurt(table, 1) == (0, "dying")


def test_a_death_save_is_her_players_alone_and_goes_when_she_is_healed():
    table = fight("dnd-5e", 20)
    hurt(table, 20)
    play(table, 1)
    assert [len(table.view(by)["prompts"]) for by in ("a-player", "b-player", "")] == [1, 0, 0]
    assert (hurt(table, -3), table.view()["prompts"]) == ((3, "up"), [])


def test_real_dice_are_asked_for_a_death_save_as_for_any_roll():
    table = fight("dnd-5e", 20)
    table.do("prefer", targets=["a"], dice="real")
    hurt(table, 20)
    play(table, 1)
    table.do("take_defaults")
    table.answer("a", "typed", value=3)
    assert how(table) == (0, "dying, 1 failure")


def test_with_the_whole_party_down_the_end_is_offered():
    table = fight("dnd-5e", 20)
    hurt(table, 20)
    assert offered(table, "end")[0]["place"] == "menu"
    hurt(table, 9, "b")
    assert offered(table, "end")[0]["detail"] == "The party is down"


@pytest.mark.parametrize(("game", "standing"), [("dnd-5e", "dying, 1 failure"), ("pathfinder-2e", "dying 2")])
def test_a_dying_pc_is_still_dying_in_the_next_fight(game, standing):
    table = Campaign()
    table.prepare(pc("a", **STATS, health=20), game=game)
    table.do("start")
    hurt(table, 20)
    hurt(table, 1)
    table.do("end")
    table.next().do("start")
    assert (how(table), table.active(), len(table.view()["prompts"])) == ((0, standing), ["a"], 1)
    characters.rest(table.service, table.gm)
    assert (how(table), table.effects("a"), table.view()["prompts"]) == ((20, "up"), [], [])


def test_the_dead_stay_dead_through_the_partys_rest_and_into_the_next_fight():
    table = Campaign()
    table.prepare(pc("a", **STATS, health=20), game="dnd-5e")
    table.play(40)
    characters.rest(table.service, table.gm)
    assert how(table.next()) == (0, "dead")


def test_in_pathfinder_wounded_1_felled_critically_is_dying_3_and_ends_wounded_2():
    table = fight("pathfinder-2e", 20)
    table.do("add_effect", target="a", label="Wounded 1")
    assert hurt(table, 20, critical=True) == (0, "dying 3")
    assert next_save(table, 13) == (0, "dying 2")
    assert (hurt(table, -4), table.effects("a")) == ((4, "up"), ["Wounded 2"])


@pytest.mark.parametrize(
    ("face", "standing"), [(1, "dead"), (2, "dead"), (3, "dying 3"), (12, "dying 1"), (20, "stable")]
)
def test_a_recovery_check_at_dying_2_has_four_degrees(face, standing):
    table = fight("pathfinder-2e", 20)
    hurt(table, 20, critical=True)
    assert next_save(table, face) == (0, standing)


def test_in_pathfinder_doom_brings_death_nearer_and_twice_the_maximum_kills():
    table = fight("pathfinder-2e", 20)
    table.do("add_effect", target="a", condition="doomed", value=2)
    assert (hurt(table, 20), hurt(table, 1)) == ((0, "dying 1"), (0, "dead"))
    assert hurt(table, 18, "b") == (0, "dead")


def test_a_hero_of_draw_steel_fights_on_to_minus_half():
    table = fight("draw-steel", 30, 5)
    table.do("adjust_health", targets=["a"], amount=3, temp=True)
    assert [hurt(table, amount) for amount in (12, -3)] == [(-4, "dying"), (-1, "dying")]
    play(table, 1)
    assert "a" in [one["actor"] for one in offered(table, "take_turn")]
    assert [hurt(table, amount) for amount in (13, 1)] == [(-14, "dying"), (-15, "dead")]


def test_a_mech_loses_structure_and_carries_the_excess():
    table = fight("lancer", 10, 7, structure=4)
    assert (hurt(table, 12), left(table, "a", "structure")) == ((5, "up"), 3)
    assert (hurt(table, 15), left(table, "a", "structure")) == ((10, "up"), 1)
    assert (hurt(table, 10), hurt(table, 9, "b")) == ((0, "out"), (0, "out"))


def test_in_genesys_wounds_have_to_pass_the_threshold():
    table = fight("genesys", 12)
    assert [hurt(table, amount) for amount in (12, 5, -2, 99)] == [
        (0, "up"),
        (-5, "out"),
        (-3, "out"),
        (-12, "out"),
    ]
    assert hurt(table, 99, "o") == (0, "up")


@pytest.mark.parametrize(("hits", "standing"), [((6, 7), "dying"), ((4, 4, 4), "down"), ((13,), "dead")])
def test_in_cthulhu_only_a_major_wound_makes_her_dying(hits, standing):
    table = fight("call-of-cthulhu", 12)
    assert [hurt(table, hit) for hit in hits][-1] == (0, standing)


def test_in_cthulhu_the_dying_roll_under_con_as_each_round_ends():
    table = fight("call-of-cthulhu", 12, con=60)
    hurt(table, 12)
    assert (next_save(table, 60), table.view()["round"], next_save(table, 61)) == (
        (0, "dying"),
        2,
        (0, "dead"),
    )


def test_in_dragonbane_a_dragon_counts_twice_and_three_successes_give_health():
    table = fight("dragonbane", 10, con=12)
    hurt(table, 10)
    assert (next_save(table, 1), next_save(table, 13)) == (
        (0, "dying, 2 successes"),
        (0, "dying, 2 successes, 1 failure"),
    )
    health, standing = next_save(table, 12)
    assert (1 <= health <= 6, standing) == (True, "up")


def test_without_the_stat_the_table_says_how_the_roll_went():
    table = fight("dragonbane", 10)
    hurt(table, 10)
    play(table, 1)
    table.answer("a", "failure")
    assert how(table) == (0, "dying, 1 failure")


def test_games_whose_roll_we_leave_to_the_table_only_remind():
    table = fight("hero", 20)
    assert (hurt(table, 45), hurt(table, -6)) == ((-25, "down"), (-19, "down"))
    play(table, 1)
    assert (table.view()["prompts"], "Knocked out" in table.view()["notices"][0]) == ([], True)


def test_in_demon_lord_any_further_damage_kills_and_in_shadowrun_overflow_beyond_body():
    table = fight("demon-lord", 12, 5)
    assert (hurt(table, 5), hurt(table, 1)) == ((0, "down"), (0, "dead"))
    table = fight("shadowrun-5e", 10, body=3)
    assert (hurt(table, 13), hurt(table, 1)) == ((-3, "out"), (-4, "dead"))


def test_a_house_order_has_all_of_it_as_options():
    table = fight("initiative", 10, options={"dying": True, "floor": "maximum", "floor_kills": True}, lives=2)
    assert [hurt(table, amount) for amount in (12, 11, 7)] == [(8, "up"), (-3, "down"), (-10, "dead")]


def test_a_table_that_keeps_no_health_is_asked_nothing():
    table = started("dnd-5e", pc("a", initiative=9), npc("o", initiative=0), rolls=totals(a=20, o=1))
    assert (play(table, 4), table.view()["prompts"], table.view().get("notices")) == ("aoao", [], None)
