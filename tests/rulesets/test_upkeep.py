"""What tables forget: concentration, legendary actions, values, saves, summons and effects' time."""

import pytest

from bridge.campaigns import Campaign
from driver import creature
from rulesets.round_play import left, npc, offered, pc, play, started, totals
from turnline.testing import Table, combatant


def listed(game="dnd-5e", options=None, dragon=None, **start):
    """Ana, the dragon and Bo, in that order."""
    stats = {"initiative": 0, "perception": 0, "health": 99}
    cast = pc("a", **stats, con_save=3), npc("d", **stats, **dragon or {}), pc("b", **stats)
    return started(game, *cast, options=options, rolls=totals(a=19, d=12, b=5), **start)


def effect_id(table, id):
    return table.combatant(id)["effects"][0]["id"]


@pytest.mark.parametrize(
    ("damage", "options", "needed"), [(23, {}, 11), (70, {}, 35), (70, {"hardest_save": 30}, 30), (3, {}, 10)]
)
def test_damage_calls_for_one_save_even_through_temporary_points(damage, options, needed):
    table = listed(options=options)
    table.do("adjust_health", targets=["a"], amount=5, temp=True)
    table.do("add_effect", target="a", condition="concentrating")
    (prompt,) = table.do("adjust_health", targets=["a"], amount=-damage)["prompts"]
    assert prompt["text"] == f"A needs {needed} to keep concentrating (d20+3)"
    assert table.counters("health")["a"] == 99 - max(damage - 5, 0)


@pytest.mark.parametrize("how", ["a failed save", "a fall", "a stun", "another spell"])
def test_what_was_kept_up_ends_with_the_concentration(how):
    table = listed()
    for id in "ab":
        table.do("add_effect", target=id, label="Bless", kept_by="a")
    table.do(
        "add",
        combatant=npc("w", health=4) | {"summoner": "a", "tied_to": table.combatant("a")["effects"][1]["id"]},
    )
    assert table.effects("a") == ["Bless", "Concentrating on Bless"]
    if how == "a failed save":
        table.do("adjust_health", targets=["a"], amount=-1)
        table.answer("a", "typed", value=9)
    elif how == "a fall":
        table.do("adjust_health", targets=["a"], amount=-99)
    elif how == "a stun":
        table.do("add_effect", target="a", condition="stunned")
    else:
        table.do("add_effect", target="d", label="Bane", kept_by="a")
    assert (table.effects("b"), "Concentrating on Bless" in table.effects("a")) == ([], False)
    assert ([one["id"] for one in table.view()["combatants"]], table.view()["prompts"]) == (list("adb"), [])


def test_a_hidden_casters_save_is_rolled_without_a_sign_to_the_players():
    table = listed()
    table.do("hide", target="d")
    table.do("add_effect", target="d", condition="concentrating")
    before = table.view("")
    table.faces = [2]
    table.do("adjust_health", targets=["d"], amount=-4)
    assert (table.effects("d"), table.view("") | {"rev": 0}) == ([], before | {"rev": 0})


def test_the_gm_is_reminded_of_legendary_actions_around_each_others_turn():
    table, told = listed(dragon={"legendary": 3}), []
    for _ in range(4):
        told.append(table.view().get("notices"))
        assert "notices" not in table.view("a-player")
        play(table, 1)
    before = ["D may spend Legendary (3 left) as A’s turn ends."]
    assert told == [before, None, None, before]


def test_the_surprised_have_no_lair_and_no_legendary_or_triggered_action():
    table = listed(dragon={"legendary": 3, "lair": True}, targets=["d"])
    assert (left(table, "d", "legendary"), table.view().get("notices")) == (0, None)
    play(table, 2)
    assert (left(table, "d", "legendary"), table.view()["notices"][0]) == (3, "D: Lair actions.")
    table = started("draw-steel", pc("a"), npc("o"), targets=["o"])
    assert (left(table, "a", "triggered"), left(table, "o", "triggered")) == (1, 0)


@pytest.mark.parametrize("given", [{"label": "Frightened 2"}, {"condition": "frightened", "value": 2}])
def test_frightened_falls_as_each_of_her_turns_ends(given):
    table, seen = listed("pathfinder-2e"), []
    table.do("add_effect", target="d", **given)
    for _ in range(5):
        play(table, 1)
        seen += table.effects("d") or ["none"]
    assert seen == ["Frightened 2", "Frightened 1", "Frightened 1", "Frightened 1", "none"]


def test_persistent_damage_lands_and_then_ends_on_15():
    table = listed("pathfinder-2e")
    table.do("add_effect", target="a", label="Fire", amount="4", until="save")
    table.faces = [14, 15]
    play(table, 1)
    assert (table.counters("health")["a"], table.effects("a")) == (95, ["Fire"])
    play(table, 3)
    assert (table.counters("health")["a"], table.effects("a")) == (91, [])


def test_a_delay_takes_the_damage_at_once_and_only_once():
    table = listed("pathfinder-2e")
    table.do("add_effect", target="a", label="Fire", amount="4", repeats="turn_end")
    table.do("hold", "a")
    assert table.counters("health")["a"] == 95
    table.do("step_in", "a")
    table.do("end_turn", "a")
    assert table.counters("health")["a"] == 95


def test_two_who_step_in_after_a_turn_keep_that_order():
    table = listed("pathfinder-2e")
    for id in "ad":
        table.do("hold", id)
    for id in "da":
        table.do("step_in", id, after=True)
    assert play(table, 6) == "bda" + "bda"


@pytest.mark.parametrize("until", [{"until": "rounds", "rounds": 1}, {"until": "turn_start", "of": "d"}])
@pytest.mark.parametrize("fate", ["drop", "remove"])
def test_an_effect_runs_its_round_although_its_caster_is_gone(until, fate):
    table = listed("pathfinder-2e")
    play(table, 1)
    table.do("add_effect", target="a", label="Hex", **until)
    play(table, 1)
    table.do(fate, target="d")
    play(table, 1)
    assert table.effects("a") == ["Hex"]
    play(table, 1)
    assert table.effects("a") == []


def test_an_effect_runs_its_round_although_its_caster_is_dragged():
    table = listed()
    play(table, 1)
    table.do("add_effect", target="a", label="Hex", until="rounds", rounds=1)
    play(table, 2)
    table.do("reorder", card=next(card["key"] for card in table.cards() if card["combatant"] == "d"))
    assert (table.effects("a"), play(table, 1), table.effects("a")) == (["Hex"], "a", [])


@pytest.mark.parametrize(
    "game",
    [
        "dnd-5e",
        "pathfinder-2e",
        "initiative",
        "savage-worlds",
        "lancer",
        "popcorn",
        "genesys",
        "old-school",
        "hero",
    ],
)
def test_a_summon_follows_its_summoner_in_every_kind_of_order(game):
    stats = {"initiative": 1, "perception": 1, "successes": 1, "spd": 2, "dex": 5}
    table = Table(
        game, pc("a", **stats), npc("o", **stats), {"id": "w", "name": "W", "summoner": "a"}, pc("b", **stats)
    )
    table.do("start")
    assert table.combatant("w", table.view("a-player"))["mine"]
    went = play(table, 12)
    assert went.count("aw") == went.count("w") >= 2
    table.do("drop", target="a")
    assert play(table, 9).count("w") >= 2


@pytest.mark.parametrize("game", ["home-defiant", "echelon", "apex", "ticks"])
def test_in_the_other_games_a_summon_needs_no_stats_and_comes_in_behind_its_summoner(game):
    def one(id, speed):
        stats = {"spd": speed, "awareness": speed, "agility": 1, "slots": 1, "start": 9 - speed}
        return creature(id, "pc", **stats)

    table = Table(game, one("a", 5), one("b", 4), one("c", 1))
    rolls = {"rolls": totals(a=3, b=2, c=0)} if game == "home-defiant" else {}
    table.do("start", **rolls, **{"instigator": "a"} if game == "apex" else {})
    if game == "apex":
        table.do("skip_initialization")
    view = table.do("add", combatant={"id": "w", "name": "W", "summoner": "b"})
    if game == "echelon":
        play(table, 4)
        table.do("apply_totals")
        view = table.do("next_sequence")
    assert ("missing" in view, "".join(id for id, _ in table.queue()[:4])) == (False, "abwc")


def test_a_summon_never_joins_the_party():
    table = Campaign()
    table.prepare(pc("a", initiative=1), game="dnd-5e")
    table.do("start")
    table.do("add", combatant={"name": "Wolf", "side": "pc", "summoner": "a"})
    table.do("end")
    assert (len(table.next().view()["combatants"]), len(table.party())) == (1, 1)


def test_a_poison_waits_for_echelons_totals_once_a_sequence():
    table = Table("echelon", combatant("a", "pc", spd=7, health=9), combatant("b", spd=1))
    table.do("add_effect", target="a", label="Poison", amount="2")
    table.do("start")
    assert (play(table, 3), table.counters("health")["a"]) == ("aab", 9)
    assert table.counters("health", table.do("apply_totals"))["a"] == 7


def test_in_apex_a_spend_takes_its_target_and_its_damage_in_one_command():
    cast = (
        combatant(id, awareness=speed, agility=1, slots=2, health=9) for id, speed in (("a", 3), ("b", 1))
    )
    table = Table("apex", *cast, options={"initialization": False})
    table.do("start", instigator="a")
    asked = [field["name"] for field in offered(table, "damage")[0]["fields"] if not field.get("folded")]
    table.do("damage", "a", target="b", damage=4)
    assert (asked, table.counters("health")["b"], table.counters("slots")["a"]) == (
        ["target", "damage"],
        5,
        1,
    )


def test_bennies_can_pass_their_starting_number():
    table = started("savage-worlds", pc("a", bennies=3))
    table.do("spend_counter", targets=["a"], counter="bennies", amount=-1)
    assert left(table, "a", "bennies") == 4


def test_what_really_changed_is_told_but_not_of_an_npc_to_the_players():
    table = listed()
    table.do("adjust_health", targets=["d"], amount=-4)
    table.do("adjust_health", targets=["d"], amount=9)
    outcomes = [table.view(by)["outcome"] for by in (None, "")]
    assert [(one["text"], one["amount"]) for one in outcomes] == [
        ("D heals 4 (99 health).", 4),
        ("D heals 9.", 9),
    ]


def test_an_undone_always_waits_to_be_asked_again():
    table = Table("home-defiant", creature("ana", "pc", "ann", health=9), creature("orc"))
    table.do("start", rolls=totals(orc=3, ana=1))
    table.do("attack.strike", "orc", target="ana", rolls=totals(orc=3, ana=0))
    table.answer("ana", "dodge", remember="always")
    asked = table.do("undo")["prompts"]
    assert table.do("add_counter", target="orc", label="Rage")["prompts"] == asked != []


def test_a_hazard_is_filed_under_its_own_slot_and_a_check_says_what_it_is_for():
    table = Table("home-defiant", creature("ana", "pc", health=30))
    table.do("start")
    table.do("schedule", label="Rocks", rounds=2, every=2, amount="1", targets=["ana"])
    view = table.do("spend", "ana", slots=5)
    assert [line["at"] for line in view["journal"] if line["kind"] == "event"] == ["Slot 2", "Slot 4"]
    table.do("prefer", targets=["ana"], dice="real")
    table.do("add_effect", target="ana", label="Venom", amount="1", check="might+survival", difficulty=1)
    assert table.do("spend", "ana", slots=1)["prompts"][0]["text"].startswith("Venom. Ana rolls")
