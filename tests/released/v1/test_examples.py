"""The files and messages in examples/ are as the manuals of 1.0.0 and 2.0.0 printed them."""

import json
from pathlib import Path

from driver import Fight, creature
from turnline.catalog import Catalog
from turnline.testing import Table, combatant

EXAMPLES = Path(__file__).with_name("examples")


def example(name):
    return json.loads((EXAMPLES / name).read_bytes())


def test_the_protocols_document_and_commands_play(bridge):
    made = bridge.ask("POST", "/api/encounters", example("document.json"))
    fight = Fight.existing(bridge, "main", made["id"])
    fight.do("add", combatant=creature("wolf"))
    bridge.ask("POST", f"{fight.path}/commands", example("start.json") | {"rolls": {"ana": [3], "wolf": [0]}})
    view = bridge.ask("POST", f"{fight.path}/commands", example("spend.json"))
    assert fight.queue(view) == [("wolf", 1), ("ana", 4)]


def test_a_socket_says_hello_and_sends_a_command(bridge):
    fight = Fight(bridge, "fluid", combatant("ana"))
    link = fight.socket()
    assert link.receive("view")["view"]["status"] == "setup"
    assert link.ask(type="command", id="c1", action="start")["type"] == "ack"
    assert link.receive("view")["view"]["status"] == "running"
    link.close()


def test_the_custom_costs_and_the_bow_are_on_offer():
    options = example("bow.json") | {"reactions": False}
    cast = creature("ana", "pc"), creature("wolf"), creature("rat")
    table = Table("home-defiant", *cast, options=options)
    table.do("start", rolls={"ana": [3], "wolf": [1], "rat": [0]})
    (bow,) = (one for one in table.view()["offers"] if (one["label"], one["actor"]) == ("Bow", "ana"))
    table.do(bow["action"], "ana", args=bow["args"], target="wolf")
    table.do("end_turn", "ana")
    assert dict(table.queue())["ana"] == 4


def test_the_tick_game_plays(tmp_path):
    (tmp_path / "duel.toml").write_bytes((EXAMPLES / "duel.toml").read_bytes())
    table = Table("duel", combatant("ana", nerve=2), combatant("orc", nerve=1), catalog=Catalog(tmp_path))
    table.do("start", rolls={"ana": [11], "orc": [5]})
    (lunge,) = (one for one in table.view()["offers"] if one["label"] == "Lunge")
    table.do(lunge["action"], "ana", args=lunge["args"])
    table.do("end_turn", "ana")
    assert dict(table.queue())["ana"] == 3
