"""Secrets under ordinary play: taking a move back, pauses, forecasts, hiding, and moves through history."""

import json

import pytest

from driver import creature, offered, trio_table
from turnline.catalog import Catalog
from turnline.orders.ticks import Ticks
from turnline.testing import Table, combatant


def lurking_table():
    """A lurker, hidden, shares slot 1 with Bo and goes first."""
    return trio_table(creature("lurker", focus=5, hidden=True), rolls={"lurker": [2]})


@pytest.mark.parametrize(("slots", "binding"), [(1, True), (40, False)])
def test_a_move_binds_if_a_secret_event_showed_and_not_if_it_is_still_to_come(table, slots, binding):
    table.do("schedule", label="The floor gives way", rounds=slots, secret=True)
    assert bool(offered(table.do("spend", "ana", slots=6, by="ann"), "undo")) != binding


def test_a_move_that_brings_up_a_hidden_turn_binds():
    table = lurking_table()
    table.do("spend", "ana", slots=6, by="ann")
    table.do("spend", "lurker", slots=6)
    table.do("undo")
    assert table.refusal("undo", by="ann").code == "forbidden"


def test_a_wounded_npc_does_not_make_a_move_binding():
    table = trio_table(creature("imp", hidden=True, wave="Later"), show_wounds=True)
    table.do("set_stats", stats={"wolf": {"health": 3, "max_health": 10}})
    assert table.combatant("wolf", table.forecast("spend", "ana", slots=2, by="ann"))["wounds"] == "bloodied"
    assert offered(table.do("spend", "ana", slots=2, by="ann"), "undo")


def test_a_player_has_the_same_offers_and_refusals_in_their_paused_turn_as_in_a_hidden_one(table):
    hidden = lurking_table()
    hidden.do("spend", "ana", slots=6)
    table.do("pause")
    for part in "offers", "blocked", "waiting":
        assert hidden.view("ann")[part] == table.view("ann")[part]
    refusals = [one.refusal("spend", "ana", slots=1, by="ann").as_dict() for one in (hidden, table)]
    assert refusals[0] == refusals[1]


def test_a_players_forecast_does_not_finish_an_npcs_long_action():
    table = trio_table()
    table.do("act_now", target="wolf")
    table.do("other", "wolf", slots=7, long=True, note="Summons a demon")
    table.do("adjust_long", target="wolf", paid=6, total=6)
    for id in "bo", "wolf":
        table.do("move_marker", target=id, at=30)
    assert "demon" in json.dumps(table.forecast("spend", "ana", slots=6)["journal"][-2:])
    ahead = table.forecast("spend", "ana", slots=6, by="ann")
    assert [line["text"] for line in ahead["journal"] if line["rev"] > ahead["rev"]] == [
        "Ana spends 6 slots: next in slot 6."
    ]


def test_players_read_that_an_npc_hides_and_keep_what_they_saw(table):
    table.do("act_now", target="wolf")
    seen = table.journal("ann")
    table.do("conceal.hide", "wolf")
    table.do("end_turn", "wolf")
    now = table.journal("ann")
    assert now[: len(seen)] == seen
    assert [line for line in now[len(seen) :] if "Wolf" in line] == ["Wolf hides."]
    assert "wolf" not in [one["id"] for one in table.view("ann")["combatants"]]


def test_an_effect_does_not_say_that_it_waits_for_a_hidden_turn():
    table = lurking_table()
    table.do("add_effect", target="ana", label="Chilled", until="turn_start", of="lurker")
    assert table.journal("ann")[-1] == "Ana: Chilled."
    assert "until" not in table.combatant("ana", table.view("ann"))["effects"][0]
    assert table.journal()[-1] == "Ana: Chilled, until Lurker’s next turn starts."


@pytest.mark.parametrize("travel", ["reroll", "rewind", "undo"])
def test_going_back_over_a_hidden_step_says_nothing(table, travel):
    before, rev = table.journal("ann"), table.view()["rev"]
    table.do("add", combatant=creature("imp", hidden=True))
    table.do(travel, **{"to": rev} if travel == "rewind" else {})
    assert table.journal("ann") == before


def test_an_alias_covers_an_apex_units_members_and_bonds():
    unit = combatant("rats", alias="Shadow", awareness=1, agility=1, members=6, bonds="Rat king")
    table = Table("apex", unit)
    assert table.cards(table.do("start", instigator="rats"))[0]["notes"][1:] == ["unit of 6", "Rat king"]
    assert table.cards(table.view(""))[0]["notes"] == ["Instigator"]


@pytest.mark.parametrize("secret", [{"alias": "Pilgrim"}, {"hidden": True}])
def test_the_undo_key_takes_back_a_reveal(secret):
    table = trio_table(creature("ghoul", **secret), rolls={"ghoul": [0]})
    table.do("reveal", target="ghoul")
    table.restart()
    (back,) = [one for one in table.view()["offers"] if one.get("hotkey") == "z"]
    view = table.do(back["action"], **back["args"])
    assert table.combatant("ghoul").items() >= secret.items()
    assert "Ghoul" not in json.dumps(table.view("ann"))
    assert [one["action"] for one in view["offers"] if one.get("hotkey") == "z"] == ["undo"]


def test_a_rewind_into_a_game_that_is_gone_is_refused_and_play_goes_on():
    gone = Ticks(Catalog()["ticks"].manifest.replace('id = "ticks"', 'id = "gone"'))
    gone.manifest = ""
    table = Table(gone, combatant("ana", start=0))
    table.do("set_game", ruleset="ticks")
    table.do("start")
    table.catalog = Catalog()
    table.restart()
    assert "“gone”, which is not installed" in table.refusal("rewind", to=0).message
    assert table.active(table.do("end_turn", "ana")) == ["ana"]
