"""Every game of release 1.0.0 keeps its actions and their arguments. Never edit the data in games/.

An action's arguments show only while it is on offer. So each file in games/ holds moments of random play,
saved by that release, which between them offered all that the file lists under "offers".
"""

import json
from collections import defaultdict
from pathlib import Path

import pytest

from turnline.testing import Table, combatant

GAMES = {path.stem: json.loads(path.read_bytes()) for path in Path(__file__).with_name("games").iterdir()}
ENTRY = {"rev": 0, "kind": "step", "time": 0, "cursor": [0]}
GONE = {"start_unseen", "close_gap"}
"""Each has its upgrade step in the changelog."""


def offers_at(bridge, moment, manifests):
    history = [{"entry": ENTRY, "state": moment["state"], "undone_by": None}]
    export = {"turnline": "export", "format": 1, "name": "Released", "manifests": manifests}
    made = bridge.ask("POST", "/api/imports?table=v1", export | {"cast": moment["cast"], "history": history})
    view = bridge.ask("GET", f"/api/encounters/{made['id']}")
    return view["offers"] + view["blocked"]


@pytest.mark.parametrize("game", sorted(GAMES))
def test_a_game_keeps_its_stats_options_and_actions(game):
    rules = Table(game).catalog[game]
    today = {"stats": rules.stat_fields, "options": rules.option_fields, "actions": rules.actions}
    for kind, names in today.items():
        assert set(GAMES[game][kind].split()) - set(names) - GONE == set(), kind


@pytest.mark.parametrize("game", sorted(GAMES))
def test_its_actions_take_the_same_arguments_and_need_no_new_ones(bridge, game):
    released = {
        action: set(names.split()) for action, names in GAMES[game]["offers"].items() if action not in GONE
    }
    taken = defaultdict(set)
    for moment in GAMES[game]["moments"]:
        for offer in offers_at(bridge, moment, GAMES[game]["manifests"]):
            fields = offer["fields"]
            needed = {one["name"] for one in fields if one.get("default") is None and not one.get("optional")}
            if needed <= released.get(offer["action"], set()):
                taken[offer["action"]].update(offer["args"], (one["name"] for one in fields))
    assert released.keys() - taken.keys() == set()
    assert {(action, name) for action, names in released.items() for name in names - taken[action]} == set()


def test_the_moves_through_history_keep_their_names():
    table = Table("home-defiant", combatant("ana", focus=3, dexterity=2, martial=2))
    assert table.do("start")["status"] == "running"
    assert table.do("undo")["status"] == "setup"
    assert table.do("redo")["status"] == "running"
    assert table.do("reroll")["status"] == "running"
    assert table.do("rewind", to=0)["status"] == "setup"
