"""A creature is whole as a template, a copy, a character and a tabletop's actor."""

import base64
import json

import msgspec
import pytest

from bridge.campaigns import ANA, BY_NAME, Campaign
from driver import creature
from turnline import Refusal
from turnline.service.campaign import library

CLAW = {"type": "weapon", "label": "Claw", "damage": 2}


def make_a_troll(table, id):
    table.do("add_gear", targets=[id], args=CLAW)
    table.do("add_counter", target=id, label="Rage", max=3)
    table.do("add_effect", target=id, label="Regenerates", amount="d4", heals=True)
    table.do("edit", target=id, notes="Fears fire")


def is_a_troll(table, one):
    (effect,) = one["effects"]
    assert (list(one["gear"]), table.actions()["Claw"]["damage"], one["notes"]) == (["Claw"], 2, "Fears fire")
    assert [(pool["label"], pool["value"]) for pool in one["pools"]] == [("Rage", 3)]
    assert (effect["label"], effect["does"]) == ("Regenerates", "d4 healing, as each turn starts")
    assert one["health"]["value"] == 20


def described(table):
    return msgspec.to_builtins(table.service.document(table.gm, table.id).combatants)


@pytest.fixture
def table():
    table = Campaign()
    table.prepare(creature("troll", health=20))
    return table


def test_a_template_and_a_duplicate_are_whole_and_fresh_and_a_round_trip_changes_nothing(table):
    make_a_troll(table, "troll")
    table.do("start")
    table.hurt(5)
    table.do("spend_counter", targets=["troll"], counter="rage")
    entries = described(table)
    is_a_troll(table, table.do("duplicate", target="troll")["combatants"][1])

    library.save(table.service, table.gm, "template", "Troll", {"combatants": entries})
    (saved,) = library.entries(table.service, table.gm, "template")["Troll"]["combatants"]
    table.prepare(saved)
    assert described(table) == entries
    for one in table.do("add", combatant=saved, count=2)["combatants"]:
        is_a_troll(table, one)


@pytest.mark.parametrize("started", [False, True])
def test_a_new_token_of_an_actor_is_whole_but_has_none_of_anothers_troubles(started):
    table = Campaign()
    token = {"id": "t1", "name": "Troll", "sheet": "Actor.T", "stats": creature("t", health=20)["stats"]}
    table.prepare()
    id = table.sync([token])["combatants"][0]["id"]
    if started:
        table.do("start")
    make_a_troll(table, id)
    if not started:
        table.do("start")
    table.do("add_effect", target=id, label="Hexed")
    table.prepare()
    is_a_troll(table, table.sync([token | {"id": "t2"}])["combatants"][0])


def test_a_player_adds_and_removes_her_own_weapon_and_nobody_elses():
    table = Campaign()
    table.prepare(ANA, creature("bo", "pc", "bob"), creature("orc", hidden=True))
    table.do("add_gear", targets=["orc"], args=CLAW | {"damage": 7})
    table.do("start", rolls={"ana": [2], "bo": [1], "orc": [0]})
    view = table.do("add_gear", by="ann", targets=["ana"], args=CLAW)
    assert table.character()["gear"]["claw"]["data"]["damage"] == 2
    # A second id made from the name would tell her that someone unseen has a claw.
    assert "claw_2" not in json.dumps(view)
    assert table.refusal("add_gear", by="ann", targets=["bo"], args=CLAW).code == "forbidden"
    table.do("remove_gear", by="ann", targets=["ana"], label="claw")
    assert ("gear" in table.character(), table.actions()["Claw"]["damage"]) == (False, 7)


def test_a_monsters_weapon_or_an_open_one_does_not_replace_a_pcs_of_that_name():
    table = Campaign()
    table.prepare(ANA, creature("orc"))
    table.do("add_action", label="Sword", damage=1, targets=["ana"])
    table.do("add_action", label="Sword", damage=5, targets=["orc"])
    table.do("add_action", label="Sword", damage=9)
    table.do("add_action", label="Torch")
    assert {name: one["data"]["damage"] for name, one in table.character()["gear"].items()} == {"sword": 1}


def test_a_spell_that_is_added_on_the_party_page_rolls_magic_and_reaches_her_fight():
    table = Campaign()
    table.prepare(ANA)
    table.do("start")
    table.edit(item={"type": "spell", "label": "Bolt", "damage": 2})
    bolt = table.actions()["Bolt"]
    assert (bolt["check"], bolt["effect"], bolt["cost"]) == (["focus", "magic"], "attack", 6)


def test_a_weapon_that_the_game_cannot_read_is_refused_with_its_place(table):
    broken = {"name": "X", "gear": {"axe": {"label": "Axe", "data": {"label": "Axe"}}}}
    assert table.refusal("add", combatant=broken).field == ("combatant", "gear", "axe", "data")


def test_a_template_is_edited_and_renamed_outside_any_fight(table):
    def change(template, **given):
        library.change_template(table.service, table.gm, template, given)

    for name in ("Ogre", "Imp"):
        library.save(table.service, table.gm, "template", name, {"combatants": [creature("x", health=9)]})
    change("Ogre", name="Troll", stats={"max_health": 20}, item=CLAW, pool={"label": "Rage", "max": 3})
    with pytest.raises(Refusal, match="called Troll already"):
        change("Imp", name="Troll")
    templates = library.entries(table.service, table.gm, "template")
    assert list(templates) == ["Imp", "Troll"]
    table.prepare(*templates["Troll"]["combatants"])
    troll = table.pc()
    assert (troll["name"], troll["health"]["value"], list(troll["gear"])) == ("Troll", 20, ["Claw"])


def test_a_character_keeps_her_weapon_through_a_game_that_has_none():
    table = Campaign()
    table.prepare(ANA)
    table.edit(item=CLAW)
    table.prepare(BY_NAME, game="fluid")
    table.play(1)
    assert list(table.character()["gear"]) == ["claw"]


BITE = "Melee attack: +4 to hit. Hit: 7 piercing damage."
STAT_BLOCKS = {
    "the SRD's": {
        "name": "Wolf",
        "hit_points": 11,
        "armor_class": 13,
        "actions": [{"name": "Bite", "desc": BITE}],
    },
    "5etools": {
        "name": "Wolf",
        "hp": {"average": 11},
        "ac": [{"ac": 13, "from": ["natural armor"]}, 15],
        "action": [
            {"name": "Bite", "entries": ["Melee attack: {@hit 4} to hit. {@h}7 {@damage piercing|x} damage."]}
        ],
    },
    "Improved Initiative": {
        "Name": "Wolf",
        "HP": {"Value": 11},
        "AC": {"Value": 13, "Notes": "(natural armor)"},
        "InitiativeModifier": 0,
        "Actions": [{"Name": "Bite", "Content": BITE}],
    },
    "Foundry": {
        "name": "Wolf",
        "type": "npc",
        "system": {"attributes": {"hp": {"value": 11, "max": 11}, "ac": {"flat": 13}}},
        "items": [{"name": "Bite", "system": {"description": {"value": f"<p><em>{BITE}</em></p>"}}}],
    },
}


@pytest.mark.parametrize("source", STAT_BLOCKS)
def test_an_imported_stat_block_keeps_its_armour_class_and_its_actions(bridge, source):
    file = base64.b64encode(json.dumps([STAT_BLOCKS[source]]).encode()).decode()
    seen = bridge.ask("POST", "/api/previews", {"file": file, "name": "wolf.json", "ruleset": "dnd-5e"})
    (wolf,) = seen["document"]["combatants"]
    assert (wolf["stats"]["ac"], wolf["notes"].splitlines()[-1]) == (13, f"Bite. {BITE}")


def test_an_armour_class_with_a_remark_gives_the_number_and_a_note(bridge):
    file = base64.b64encode(
        b"Name,AC,HP\nWolf,13 (natural armor),11\nMage,12 or 15 with a spell,40\n"
    ).decode()
    seen = bridge.ask("POST", "/api/previews", {"file": file, "ruleset": "dnd-5e"})["document"]["combatants"]
    assert [one["stats"]["ac"] for one in seen] == [13, 12]
    assert "15 with a spell" in seen[1]["notes"]
