"""The house order and the plug-in of docs/rules/rounds.md, as release 2.0.0 printed them."""

from pathlib import Path

from turnline_gritty import Gritty

from turnline.catalog import Catalog
from turnline.testing import Table, combatant


def test_the_house_order_plays(tmp_path):
    (tmp_path / "skirmish.toml").write_bytes((Path(__file__).parent / "examples/skirmish.toml").read_bytes())
    cast = combatant("ana", agility=1), combatant("orc", agility=2), combatant("ogre", agility=3, heavy=True)
    table = Table("skirmish", *cast, catalog=Catalog(tmp_path))
    table.do("start", rolls={"ana": [9], "orc": [5], "ogre": [14]})
    assert [id for id, _ in table.queue()][:3] == ["ana", "orc", "ogre"]
    assert [(one["label"], one["max"]) for one in table.combatant("ana")["pools"]] == [("Parry", 1)]


def test_the_plug_in_slows_the_wounded():
    table = Table(Gritty(), combatant("ana", speed=2, health=4), combatant("orc", speed=0, health=9))
    table.do("start")
    assert [(card["combatant"], card["score"]) for card in table.cards()][:2] == [("orc", "0"), ("ana", "-1")]
