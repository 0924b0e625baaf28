"""What each released format stored opens whole, and plays on. make.py says where each fight stopped."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from driver import PIXEL, Bridge, Fight, offered
from turnline.store import Store

HERE = Path(__file__).parent
SAVES = [path.relative_to(HERE).with_suffix("") for path in sorted(HERE.glob("format-*/*.sqlite3"))]


def counters(fight, name):
    return {one["id"]: one["counters"].get(name) for one in fight.view()["combatants"]}


def answer(fight, actor, choice, **more):
    (prompt,) = fight.view()["prompts"]
    return fight.do("answer", actor, prompt=prompt["id"], choice=choice, **more)


def exploit_options(fight):
    """Both were off by default in formats 1 and 2, and are on from format 3."""
    game = next(one for one in fight.bridge.ask("GET", "/api/games")["games"] if one["id"] == "home-defiant")
    options = {one["name"]: one.get("default") for one in game["options"]} | fight.view()["options"]
    return options["ask_engaged"], options["own_exploit"]


def home_defiant(fight):
    assert "lurker" not in json.dumps(fight.view(fight.invite("ann")["key"])).lower()
    assert fight.view()["combatants"][3]["notes"] == "Waits in the loft"
    answer(fight, "ana", "dodge", rolls={"ana": [1]})
    assert counters(fight, "health")["ana"] == 8
    fight.do("end_turn", "ana")
    assert fight.queue() == [("lurker", 2), ("ana", 5), ("wolf", 5), ("bo", 6)]


def echelon(fight):
    fight.do("redo")
    fight.do("end_turn", "kai")
    fight.do("end_turn", "orc")
    assert counters(fight, "health")["orc"] == 6
    assert fight.do("apply_totals")["seconds"] == 6
    assert counters(fight, "health")["orc"] == 1


def apex(fight):
    assert (fight.active(), counters(fight, "slots")) == (["brute"], {"rook": 1, "brute": 3})
    assert fight.view()["combatants"][1]["effects"][0]["label"] == "Enraged"
    view = fight.do("end_turn", "brute")
    assert (fight.active(), view["round"], view["seconds"]) == (["rook"], 2, 5)
    assert "effects" not in view["combatants"][1]


def fluid(fight):
    view = answer(fight, "mara", "typed", value=6)
    assert [card["label"] for card in view["lanes"][0]["cards"]] == ["backs away", "grabs"]


def ticks(fight):
    fight.do("spend", "b", slots=5)
    assert fight.queue() == [("c", 9), ("a", 9), ("b", 9)]


def dnd_5e(fight):
    ana = fight.view()["combatants"][0]
    assert (ana["health"]["temp"], [pool["value"] for pool in ana["pools"]]) == (2, [0])
    fight.do("end_turn", "ana")
    assert (fight.active(), counters(fight, "health")["dragon"]) == (["dragon"], 27)


def campaign(fight):
    bridge, (ana, spy) = fight.bridge, fight.view()["combatants"]
    assert (bridge.call("GET", f"/{ana['portrait']}").content, spy.get("alias")) == (PIXEL, None)
    copy = bridge.ask("POST", f"{fight.path}/duplicate")["id"]
    assert Fight.existing(bridge, fight.table, copy).view()["combatants"][1]["alias"] == "Pilgrim"
    carries_on(Fight.existing(bridge, fight.table, bridge.ask("POST", f"{fight.path}/next")["id"]))


def carries_on(fight):
    view = fight.view()
    (ana,) = view["combatants"]
    assert (ana["health"]["value"], ana["effects"][0]["label"], ana["orders"]) == (
        3,
        "Poison 2",
        {"dodge": "always"},
    )
    assert ("cost.greatsword" in ana["stats"], view["options"]["custom_actions"]["greatsword"]["damage"]) == (
        True,
        2,
    )


def board(fight):
    view = fight.view(fight.invite("ann")["key"])
    assert "lurker" not in json.dumps(view).lower()
    assert (view["board"]["columns"], view["board"]["rows"]) == (10, 6)
    assert fight.bridge.call("GET", f"/{view['board']['picture']}").content == PIXEL
    assert [one["position"]["x"] for one in fight.view()["combatants"]] == [3, 9]
    assert [one["position"]["x"] for one in fight.do("undo")["combatants"]] == [0, 9]


def dying(fight):
    assert fight.view()["combatants"][0]["standing"] == "dying, 1 failure"
    fight.do("adjust_health", targets=["mage"], amount=-1)
    view = answer(fight, "mage", "typed", value=9)
    assert [one["id"] for one in view["combatants"]] == ["ana", "mage"]
    view = fight.do("adjust_health", targets=["ana"], amount=-1, critical=True)
    assert view["combatants"][0]["standing"] == "dead"


PLAYS = (home_defiant, echelon, apex, fluid, ticks, dnd_5e, campaign, board, dying)
GAMES = {play.__name__.replace("_", "-"): play for play in PLAYS}


def listed(bridge, table):
    return {one["name"]: one for one in bridge.ask("GET", f"/api/encounters?table={table}")["encounters"]}


def play_on(save, bridge, table):
    fight = Fight.existing(bridge, table, listed(bridge, table)["Trial"]["id"])
    on = save.parent.name not in ("format-1", "format-2")
    if save.name == "home-defiant":
        assert exploit_options(fight) == (on, on)
    GAMES[save.name](fight)
    while offered(fight.view(), "undo"):
        fight.do("undo")
    assert fight.view()["status"] == "setup"
    if save.name == "home-defiant":
        assert exploit_options(fight) == (on, on)


@pytest.mark.parametrize("save", SAVES, ids=Path.as_posix)
def test_a_saved_store_opens_and_plays_on(tmp_path, save):
    bridge = Bridge(tmp_path)
    bridge.data.mkdir()
    shutil.copy(HERE / f"{save}.sqlite3", bridge.data / "turnline.sqlite3")
    try:
        bridge.start()
        assert [key["user"] for key in bridge.ask("GET", "/api/keys?table=saved")["keys"]] == ["ann"]
        assert list(bridge.ask("GET", "/api/library/template?table=saved")["entries"]) == ["Heroes"]
        assert [one["name"] for one in bridge.ask("GET", "/api/characters?table=saved")["characters"]] == [
            "Ana"
        ]
        encounters = listed(bridge, "saved")
        assert [name for name, one in encounters.items() if one["shown"]] == ["Trial"]
        if save.name == "campaign":
            assert encounters["Trial (rehearsal)"]["rehearsal"]
            carries_on(Fight.existing(bridge, "saved", encounters["Next"]["id"]))
        play_on(save, bridge, "saved")
    finally:
        bridge.kill()


@pytest.mark.parametrize("save", SAVES, ids=Path.as_posix)
def test_a_saved_export_opens_and_plays_on(bridge, save):
    table = "-".join(save.parts)
    bridge.ask("POST", f"/api/imports?table={table}", raw=(HERE / f"{save}.json").read_bytes())
    play_on(save, bridge, table)


def test_an_option_that_an_old_save_had_set_is_not_given_its_former_default(bridge):
    saved = json.loads((HERE / "format-2" / "home-defiant.json").read_bytes())
    for state in filter(None, (row.get("state") for row in saved["history"])):
        state["options"] = state.get("options", {}) | {"own_exploit": True}
    id = bridge.ask("POST", "/api/imports?table=set", raw=json.dumps(saved).encode())["id"]
    assert exploit_options(Fight.existing(bridge, "set", id)) == (False, True)


def test_a_format_1_fight_is_duplicated_with_whoever_was_hidden_at_its_start(bridge):
    saved = (HERE / "format-1" / "home-defiant.json").read_bytes()
    fight = Fight.existing(bridge, "old", bridge.ask("POST", "/api/imports?table=old", raw=saved)["id"])
    fight.do("reveal", target="lurker")
    fight.do("hide", target="wolf")
    copy = Fight.existing(bridge, "old", bridge.ask("POST", f"{fight.path}/duplicate")["id"])
    assert [one["id"] for one in copy.view()["combatants"] if one.get("hidden")] == ["lurker"]


def test_the_members_of_format_1s_saved_parties_become_characters_and_the_parties_templates(tmp_path):
    zoe = {"name": "Zoë", "side": "pc", "owners": ["zed"], "portrait": "z.png", "notes": "Owes 5 gold"}
    entries = [
        ("saved", "party", "Later", [zoe | {"stats": {"health": 4, "max_health": 9, "quick": True}}]),
        ("saved", "party", "Wolf", [{"name": "ana"}]),
        ("saved", "party", "Latest", [{"name": "ANA", "id": "a", "stats": {"health": 7, "focus": 3}}]),
        ("saved", "template", "Wolf", [{"name": "Wolf"}]),
        ("other", "party", "Theirs", [{"name": "Ana"}]),
    ]
    rows = [(*row[:3], json.dumps({"combatants": row[3]}, ensure_ascii=False).encode()) for row in entries]
    old = shutil.copy(HERE / "format-1" / "ticks.sqlite3", tmp_path / "turnline.sqlite3")
    with closing(sqlite3.connect(old)) as file, file:
        file.executemany(
            "INSERT INTO library VALUES (?, ?, ?, ?)", [*rows, ("torn", "party", "Torn", b"{\xff")]
        )

    with closing(Store(tmp_path)) as store:
        first, second = store.characters.at("saved").values()
        assert (first.name, first.owners, first.portrait, first.notes) == (
            "Zoë",
            ["zed"],
            "z.png",
            "Owes 5 gold",
        )
        assert (first.health, first.stats) == (4, {"max_health": 9, "quick": True})
        assert (second.name, second.health, second.stats) == ("ANA", 7, {"focus": 3, "max_health": 7})
        assert [(one.name, one.health) for one in store.characters.at("other").values()] == [("Ana", None)]
        for table, _, name, members in entries:
            templates = store.library.entries(table, "template")
            assert {"combatants": members} in [one for key, one in templates.items() if key.startswith(name)]
        assert store.library.get("saved", "template", "Wolf") == {"combatants": [{"name": "Wolf"}]}
    assert len(list((tmp_path / "backups").glob("format-1-*"))) == 1
