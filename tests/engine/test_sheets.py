"""A sheet is the truth where its system has rules, and Turnline never harms a character by itself."""

import pytest

from turnline.catalog import Catalog
from turnline.testing import Table
from turnline.testing.random_play import Improviser

CATALOG = Catalog()


def token(name, health, game="dnd-5e", **more):
    stats = Improviser(CATALOG[game], 0).stats(complete=True, health=False) | {
        "health": health,
        "max_health": 30,
    }
    plain = {"id": name, "name": name.title(), "stats": stats, "defeated": False, "temp": 0}
    return plain | ({"side": "pc", "owners": ["ann"]} if name == "ana" else {}) | more


def writes(table):
    return [(one["field"], one["old"], one["new"]) for one in table.view().get("writes", [])]


def card(table, name):
    return next(one for one in table.view()["combatants"] if one["token"] == name)


def begun(*tokens, game="dnd-5e"):
    table = Table(game)
    table.sync(tokens)
    table.do("start", **({"instigator": card(table, "orc")["id"]} if game == "apex" else {}))
    return table


@pytest.mark.parametrize("game", list(CATALOG))
@pytest.mark.parametrize("health", [35, 0, -7])
def test_joining_starting_and_ending_change_no_health_and_no_condition(game, health):
    tokens = [
        token(name, points, game, own_rules=True, conditions={"poisoned": "Poisoned"}, prone=True)
        for name, points in (("ana", health), ("orc", 35))
    ]
    table = begun(*tokens, game=game)
    assert (writes(table), card(table, "ana")["health"]["value"]) == ([], health)
    table.do("end")
    assert writes(table) == []


@pytest.mark.parametrize("game", list(CATALOG))
@pytest.mark.parametrize("own_rules", [True, False])
def test_no_pc_is_marked_dead_for_health_alone(game, own_rules):
    table = begun(token("ana", 5, game, own_rules=own_rules), token("orc", 9, game), game=game)
    table.do("adjust_health", targets=[card(table, "ana")["id"]], amount=-500)
    table.do("end")
    assert "defeated" not in [field for field, *_ in writes(table)]


def test_the_system_is_asked_for_the_raw_change_and_what_it_made_of_it_stands():
    ana, orc = token("ana", 5, own_rules=True, temp=2), token("orc", 9)
    table = begun(ana, orc)
    (write,) = table.do("adjust_health", targets=[card(table, "ana")["id"]], amount=-12)["writes"]
    assert (write["field"], write["old"], write["new"]) == ("health", 5, -7)

    halved = token("ana", 1, own_rules=True)
    table.sync([halved | {"written": ["health"], "answered": {"health": write["step"]}}, orc])
    assert (writes(table), card(table, "ana")["health"]) == ([], {"value": 1, "max": 30, "temp": 0})
    table.do("undo")
    assert writes(table) == [("health", 1, 5), ("temp", 0, 2)]


def test_an_undo_says_that_a_later_hand_edit_stands():
    ana = token("ana", 9)
    table = begun(ana, token("orc", 9))
    table.do("adjust_health", targets=[card(table, "orc")["id"]], amount=-2)
    table.sync([ana, token("orc", 7, written=["health"])])
    table.sync([ana, token("orc", 4)])
    view = table.do("undo")
    assert writes(table) == []
    assert "Orc’s health stays as it was set by hand on the tabletop." in [
        one["text"] for one in view["journal"]
    ]


def test_legendary_actions_are_one_count_with_the_sheet():
    ana, orc = token("ana", 9), token("orc", 9, spent={"legendary": 0})
    orc["stats"]["legendary"] = 3
    table = begun(ana, orc)
    table.do("spend_counter", targets=[card(table, "orc")["id"]], counter="legendary")
    assert writes(table) == [("spent", 0, 1)]
    table.sync([ana, orc | {"spent": {"legendary": 3}}])
    pools = {one["name"]: one["value"] for one in card(table, "orc")["pools"]}
    assert (writes(table), pools["legendary"]) == ([], 0)


def test_a_condition_that_the_system_conceals_is_in_no_view_of_a_players():
    orc = token("orc", 9, conditions={"bloodied": "Bloodied", "poisoned": "Poisoned"}, concealed=["bloodied"])
    table = begun(token("ana", 9), orc)
    id = card(table, "orc")["id"]
    assert (table.effects(id), table.effects(id, table.view("ann"))) == (
        ["Bloodied", "Poisoned"],
        ["Poisoned"],
    )
    assert "Bloodied" not in str(table.view("ann"))
