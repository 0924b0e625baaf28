import json

import pytest

from driver import creature, trio_table
from turnline.testing import Table, combatant


@pytest.fixture
def table():
    """A lurker, hidden, shares slot 1 with Bo and goes first."""
    return trio_table(creature("lurker", focus=5, hidden=True, health=9), rolls={"lurker": [2]})


def test_a_hidden_turn_looks_like_a_pause(table):
    paused = trio_table()
    paused.do("spend", "ana", slots=4)
    paused.do("pause")
    table.do("spend", "ana", slots=4)
    seen, plain = table.view(""), paused.view("")
    assert (table.active(seen), seen["waiting"]) == ([], "Waiting for the GM.")
    for part in ("waiting", "turns", "next", "combatants"):
        assert seen[part] == plain[part]
    assert table.queue(seen) == paused.queue(plain)


@pytest.mark.parametrize(
    "command",
    [
        lambda id: ("spend", id, {"slots": 1}),
        lambda id: ("attack.strike", "ana", {"target": id}),
        lambda id: ("spend", "ana", {"slots": 1, "rolls": {id: [1]}}),
        lambda id: ("prefer", None, {"targets": [id]}),
        lambda id: ("remove", None, {"target": id}),
    ],
)
def test_a_hidden_id_fails_exactly_like_an_unknown_one(table, command):
    def refusal(id):
        action, actor, args = command(id)
        return table.refusal(action, actor, by="ann", **args).as_dict()

    assert refusal("lurker") == refusal("nobody")


def test_a_hidden_arrival_changes_nothing_that_a_player_sees(table):
    before = table.view("ann")
    table.do("add", combatant=creature("imp", hidden=True), rolls={"imp": [1]})
    assert table.view("ann") | {"rev": 0} == before | {"rev": 0}


def test_a_reveal_exposes_no_earlier_line_and_no_earlier_view(table):
    then = table.do("move_marker", target="lurker", at=5)["rev"]
    table.do("reveal", target="lurker")
    assert [line for line in table.journal("ann") if "Lurker" in line] == ["Lurker is revealed."]
    ann = table.service.access.caller("key").acting_as("ann").viewer
    assert "lurker" not in repr(table.encounter.past(then, ann)).lower()


def test_hiding_someone_takes_their_old_lines_away_until_they_are_back(table):
    table.do("hide", target="wolf")
    assert "wolf" not in json.dumps([table.view("ann"), table.journal("ann")]).lower()
    table.do("reveal", target="wolf")
    assert any(line.startswith("Wolf rolls") for line in table.journal("ann"))


def test_someone_removed_while_hidden_stays_a_secret(table):
    table.do("remove", target="lurker")
    table.do("undo")
    table.do("redo")
    assert "lurker" not in json.dumps([table.view("ann"), table.journal("ann")]).lower()


def test_an_alias_stands_for_the_name_everywhere_until_it_is_lifted(table):
    table.do("edit", target="wolf", name="Ghoul 1", alias="Pilgrim", portrait="art/ghoul.png")
    assert "ghoul" not in json.dumps([table.view("ann"), table.journal("ann")]).lower()
    assert table.combatant("wolf", table.view("ann"))["group"] == "Pilgrim"
    table.do("reveal", target="wolf")
    assert table.combatant("wolf", table.view("ann"))["name"] == "Ghoul 1"


def test_an_npcs_numbers_and_notes_are_the_gms_unless_the_table_opens_the_numbers(table):
    table.do("set_stats", stats={"wolf": {"health": 731}})
    table.do("edit", target="wolf", notes="Rabid")
    assert not {"731", "Rabid"} & set(
        json.dumps(table.view("ann")).replace('"', " ").replace("}", " ").split()
    )
    assert "stats" not in table.combatant("wolf", table.view("ann"))
    table.do("set_options", open_numbers=True)
    assert table.counters("health", table.view("ann")) == {"ana": None, "bo": None, "wolf": 731}


def test_the_npcs_rolls_can_be_kept_secret():
    table = trio_table(secret_rolls=True)
    assert [line.split()[0] for line in table.journal("ann") if " rolls " in line] == ["Ana", "Bo"]
    assert "1 hit" not in json.dumps(table.view("ann"))


def test_an_owner_sees_and_plays_their_own_hidden_combatant(table):
    table.do("edit", target="lurker", owners=["cy"])
    table.do("spend", "ana", slots=4)
    assert "lurker" not in json.dumps(table.view("ann")).lower()
    assert table.active(table.view("cy")) == ["lurker"]
    assert table.active(table.do("spend", "lurker", slots=6, by="cy")) == ["bo"]


def test_a_players_forecast_plays_as_if_there_were_no_ambush(table):
    ahead = table.forecast("spend", "ana", slots=4, by="ann")
    assert (table.active(ahead), ahead["waiting"]) == (["bo"], "Waiting for Bo.")
    assert ahead["outlook"] == trio_table().forecast("spend", "ana", slots=4, by="ann")["outlook"]
    assert table.active(table.forecast("spend", "ana", slots=4)) == ["lurker"]


def test_a_forecast_rolls_nothing_and_stores_nothing(table):
    before, table.faces = table.view(), [6] * 20
    ahead = table.forecast("attack.strike", "ana", target="wolf", by="ann")
    assert (ahead["uncertain"], ahead["rev"], len(table.faces)) == (True, before["rev"], 20)
    assert table.view() == before


def test_hiding_someone_before_the_start_leaves_no_gap_in_the_numbers():
    table = Table("fluid", *(combatant(f"imp{n}", name=f"Imp {n}") for n in (1, 2, 3)))

    def names():
        return [one["name"] for one in table.view()["combatants"]]

    table.do("hide", target="imp2")
    assert names() == ["Imp 1", "Imp 3", "Imp 2"]
    table.do("hide", target="imp1")
    assert names() == ["Imp 2", "Imp 3", "Imp"]


def test_an_id_that_would_give_an_alias_away_is_refused():
    ghoul = {"id": "ghoul-1", "name": "Ghoul", "alias": "Pilgrim"}
    assert Table("fluid").refusal("add", combatant=ghoul).field == ("combatant", "id")
