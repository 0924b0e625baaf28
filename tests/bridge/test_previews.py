"""What a GM is shown of a roster: its columns' meanings, its doubts, and who will be created."""

import base64
import json

import msgspec
import pytest

from driver import Fight, trio_fight
from turnline import Recruit
from turnline.catalog import Catalog
from turnline.engine.language import ENGLISH
from turnline.files import reading
from turnline.files.draft import Context
from turnline.files.previews import Choices

CATALOG = Catalog()


def preview(content, game="echelon", party=(), **choices):
    data = content if isinstance(content, bytes) else content.encode()
    return ENGLISH.say_all(
        reading.build_preview(data, "", Context(CATALOG, game, party=party), Choices(**choices))
    )


def got(seen, *columns):
    everyone = msgspec.to_builtins(reading.require_document(seen).combatants)
    return [tuple(({"side": "npc"} | one | one.get("stats", {})).get(c) for c in columns) for one in everyone]


def told(seen):
    return "\n".join(doubt.text for doubt in seen.doubts)


@pytest.mark.parametrize(
    ("text", "health"),
    [
        ("Name,HP\nBo,45 (6d10 + 12)", (45, None)),
        ("Name,HP\nBo,9/12", (9, 12)),
        ("Name,HP\nBo,0 of 12", (0, 12)),
        ("Name,Current HP,Max HP\nBo,4,12", (4, 12)),
        ("Name,HP,Current HP\nBo,12,4", (4, 12)),
        ("Name,HP (current),HP (max)\nBo,4,12", (4, 12)),
        ("Name,Current HP,Max HP\nBo,,12", (12, 12)),
        ("Name,HP\nBo,3d1+2", (5, None)),
        ('{"combatants": [{"name": "Bo", "stats": {"hp": "9/12"}}]}', (9, 12)),
        ('[{"Name": "Bo", "HP": {"current": 9, "max": 12}}]', (9, 12)),
    ],
)
def test_health_is_read_however_it_is_written(text, health):
    assert got(preview(text), "health", "max_health") == [health]


def test_dice_are_rolled_for_each_copy_and_stay_while_other_choices_change():
    text = "Name,Qty,HP\nRat,60,2d6+2\nOgre,60,45 (6d10+12)"
    first = got(preview(text, seed=1), "health")
    assert len(set(first[:60])) > 5
    assert all(4 <= health <= 14 for (health,) in first[:60])
    assert set(first[60:]) == {(45,)}
    rolled = got(preview(text, seed=1, roll=True), "health")
    assert rolled[:60] == first[:60]
    assert len(set(rolled[60:])) > 5
    assert got(preview(text, seed=1, roll=True, picks=[1]), "health") == rolled[60:]


WIKI = "| Name | HP |\n|-|-|\n| [[Orcs|Grak]] | 1 |\n| **Bo** | 2 |\n| [Cy](c.md) | 3 |"
ORDINARY = {
    "Monster,No.\nHound,2": ("name", ["Hound 1", "Hound 2"]),
    "#,Name\n1,Imp\n2,Orc": ("name", ["Imp", "Orc"]),
    "Name,Count\nHound,2\nHound,1": ("name", ["Hound 1", "Hound 2", "Hound 3"]),
    "Name\nImp\nImp": ("name", ["Imp 1", "Imp 2"]),
    WIKI: ("name", ["Grak", "Bo", "Cy"]),
    "Name,Bo,Cy\nSide,pc,npc\nSPD,5,3": ("spd", [5, 3]),
    ",Bo,Cy\nSPD,5,3\nHP,9,8": ("name", ["Bo", "Cy"]),
    "Name,SPD\nHeroes,\nBo,5\nEnemies,\nOrc,4\nTotal,9": ("side", ["pc", "npc"]),
    "Name,SPD\nOrc,5\nWave 2,\nImp,4": ("wave", [None, "Wave 2"]),
    'Name,Player\nBo,"Bob, Cy"': ("owners", [["Bob", "Cy"]]),
    "Name,Player\nBo,Ann\nOrc,GM\nImp,": ("side", ["pc", "npc", "npc"]),
    "Name,Team\nBo,Party\nOrc,Enemy": ("side", ["pc", "npc"]),
    "Name,PC?\nBo,yes\nOrc,no": ("side", ["pc", "npc"]),
    "Name,Speed\nBo,30ft": ("spd", [30]),
    "Name,Invisible\nImp,yes\nOrc,": ("hidden", [True, None]),
    "Name,Hidden from players\nImp,x": ("hidden", [True]),
    "Name,Visibility\nImp,Hidden\nOrc,Visible": ("hidden", [True, None]),
    "Name,Hidden,Visible\nImp,yes,yes\nOrc,no,no": ("hidden", [True, True]),
    "Name,Status\nImp,invisible\nOrc,asleep": ("hidden", [True, None]),
    "Name,Stealth\nImp,+6\nOrc,1": ("notes", ["Stealth: +6", "Stealth: 1"]),
}


@pytest.mark.parametrize("text", ORDINARY)
def test_an_ordinary_roster_comes_in(text):
    column, values = ORDINARY[text]
    assert got(preview(text), column) == [(value,) for value in values]


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("Name,SPD\nBo,1\nTotal,1", "Line 3: “Total” looks like a sum"),
        ("Name,SPD\nBo,1\n,2", "Line 3: This row has no name"),
        ("Name,Side\nBo,ally", "Line 2: The side “ally” is neither"),
        ("Name,Helth\nBo,3", "If it means Health"),
        ("Name,SPD\nBo,30 ft.", "Only the first number of “30 ft.”"),
        ("Name,SPD\nBo,1\nThe cellar,", "“The cellar” has only a name"),
        ('{"combatants": [\n{"name": "Bo", "class": "Rogue"}]}', "Line 2: combatants[0].class: Unknown"),
    ],
)
def test_a_guess_is_never_silent(text, warning):
    seen = preview(text)
    assert seen.document.combatants[0].name == "Bo"
    assert warning in told(seen)


@pytest.mark.parametrize("title", ["Hiden", "Unhidden", "In ambush", "Players can see", "Geheim"])
def test_a_column_that_might_hide_someone_waits_for_the_gm_whatever_was_remembered(title):
    text = f"Name,{title}\nImp,yes".encode()
    seen = reading.build_preview(text, "", Context(CATALOG, "apex", {"columns": {title: "skip"}}), Choices())
    assert (seen.document, seen.doubts[0].column, seen.columns[1].meaning) == (None, title, "")
    assert got(preview(text, columns={title: "hidden"}), "hidden") == [(True,)]
    assert got(preview(text, columns={title: "visible"}), "hidden") == [(None,)]


def test_a_choice_beats_a_title_and_a_faulty_row_can_be_left_out():
    text = "Name,SPD,Pace\nBo,1,7\nCy,2,fast"
    assert "Line 3, column “Pace”" in told(preview(text, columns={"Pace": "spd"}))
    assert got(preview(text, columns={"Pace": "spd"}, picks=[0]), "spd", "notes") == [(7, "SPD: 1")]
    bare = preview("Bo,4\nCy,5", layout="bare", columns={"Column 2": "spd"})
    assert got(bare, "name", "spd") == [("Bo", 4), ("Cy", 5)]


@pytest.mark.parametrize(("name", "page"), [("Paweł", "cp1250"), ("Иван", "cp1251"), ("ゴブリン", "cp932")])
def test_a_file_that_is_not_in_unicode_is_doubted_until_its_alphabet_is_chosen(name, page):
    text = f"Name,SPD,HP\n{name},3,5"
    assert "not in Unicode" in told(preview(text.encode(page)))
    for data in (text.encode(page), text.encode()):
        seen = preview(data, code_page=page)
        assert (got(seen, "name"), seen.doubts) == ([(name,)], [])


def test_a_party_member_in_the_file_is_there_once_but_a_hidden_double_is_kept():
    party = [Recruit("Ana", side="pc", stats={"health": 3})]
    seen = preview("Name,SPD,HP,Hidden\nANA,5,9,\nOrc,2,4,\nAna,1,1,yes", party=party)
    assert got(seen, "side", "spd", "health") == [("pc", 5, 3), ("npc", 2, 4), ("npc", 1, 1)]


def block(name, dex, **more):
    abilities = {"Str": 10, "Dex": dex, "Con": 10, "Int": 10, "Wis": 10, "Cha": 10}
    return {"Name": name, "HP": {"Value": 22, "Notes": "(4d8+4)"}, "Abilities": abilities} | more


@pytest.mark.parametrize(("prefix", "stored"), [("", lambda one: one), ("ImprovedInitiative.", json.dumps)])
def test_improved_initiative_gives_characters_creatures_and_encounters(prefix, stored):
    newt, mirel = block("Newt", 15, InitiativeModifier=1, Player=""), block("M", 9, Player="player")
    entries = {
        "Creatures": ["n"],
        "Creatures.n": newt,
        "PersistentCharacters.m": {"Name": "Mirel", "CurrentHP": 9, "StatBlock": mirel},
        "SavedEncounters.f": {"Name": "Fen", "Combatants": [{"StatBlock": newt, "Hidden": True}]},
        "Spells.s": {"Name": "Spark"},
    }
    text = json.dumps({prefix + name: stored(one) for name, one in entries.items()})
    sheets = preview(text, "dnd-5e").sheets
    columns = ("name", "side", "hidden", "initiative", "health", "max_health")
    assert {sheet: got(preview(text, "dnd-5e", sheet=sheet), *columns) for sheet in sheets} == {
        "Characters": [("Mirel", "pc", None, -1, 9, 22)],
        "Creatures": [("Newt", "npc", None, 3, 22, None)],
        "Encounter: Fen": [("Newt", "npc", True, 3, 22, None)],
    }


def d20(bonus):
    return {"abilities": {"dex": {"value": 16}}, "attributes": {"hp": {"value": 7, "max": 11}, "init": bonus}}


WOUNDED = {"health": 7, "max_health": 11}


@pytest.mark.parametrize(
    ("game", "sheet", "stats"),
    [
        ("dnd-5e", d20({"bonus": "2"}), {"initiative": 5} | WOUNDED),
        ("dnd-5e", d20({"bonus": "@prof"}), WOUNDED),
        ("pathfinder-2e", {"perception": {"mod": 6}}, {"perception": 6}),
        ("demon-lord", {"characteristics": {"health": {"value": 4, "max": 11}}}, WOUNDED),
        ("home-defiant", {"attributes": {"focus": {"value": 4}}}, {"focus": 4}),
    ],
)
def test_a_foundry_actor_gives_the_stats_of_the_game(game, sheet, stats):
    actor = {"name": "Mirel", "type": "character", "img": "worlds/a.png", "system": sheet, "items": []}
    (one,) = preview(json.dumps(actor), game).document.combatants
    assert (one.name, one.side, one.portrait, one.stats) == ("Mirel", "pc", "", stats)


@pytest.mark.parametrize(
    "monster",
    [
        {"hit_points": 22, "dexterity": 14, "constitution": 9, "wisdom": 9, "charisma": 9, "index": "newt"},
        {"Hit Points": "22 (4d8 + 4)", "DEX": "14", "CON": "9", "WIS": "9", "CHA": "9", "Traits": "x" * 400},
        {"hp": {"average": 22, "formula": "4d8 + 4"}, "dex": 14, "con": 9, "wis": 9, "cha": 9},
    ],
)
def test_a_monster_list_is_picked_from(monster):
    text = json.dumps({"count": 1200, "results": [{"name": f"Newt {n}x"} | monster for n in range(1200)]})
    assert preview(text, "dnd-5e", browse=True).document.combatants == []
    seen = preview(text, "dnd-5e", picks=[1100])
    assert (got(seen, "name", "initiative", "health"), seen.doubts) == ([("Newt 1100x", 2, 22)], [])


def test_a_stat_block_s_bonus_is_a_number_and_its_list_of_actions_is_not():
    block = {"name": "Wyrm", "hp": 9, "DEX_mod": "(-1)", "legendary_actions": [{"name": "Lash (2 uses)"}]}
    seen = preview(json.dumps(block), "dnd-5e")
    assert got(seen, "initiative", "legendary", "notes") == [(-1, None, "Legendary actions: Lash (2 uses)")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("combatants:\n  - name: Bo\n   hp: 3", "Line 3: This is not valid YAML"),
        ('id = "duel"\ntitle = "Duel"', "This is a game’s rules"),
        ("Name,HP\nBo,12-Sep", "“12-Sep” is a date"),
        ('{"name": "Axe", "type": "weapon", "system": {}}', "it is no actor"),
    ],
)
def test_what_cannot_be_read_is_named(text, cause):
    assert cause in told(preview(text))


def test_an_import_says_what_it_was_given_instead_of_an_export(bridge):
    fight = trio_fight(bridge)
    for format in ("md", "html", "json"):
        recap = bridge.call("GET", f"{fight.path}/recap?format={format}").content
        for route in ("/api/imports", "/api/files?ruleset=apex"):
            assert "This is a recap" in bridge.call("POST", route, raw=recap).json()["error"]["message"]
    assert bridge.call("POST", "/api/imports", raw=b"Name\nOrc").json()["error"]["field"] == ["turnline"]
    export = bridge.call("GET", f"{fight.path}/export").content.decode()
    assert bridge.call("POST", "/api/imports?table=wide", raw=export.encode("utf-16")).status_code == 201


def test_choices_are_remembered_for_one_table_and_the_latest_wins(bridge):
    def meanings(table, **columns):
        file = base64.b64encode(b"Name,Pace,Gait\nBo,4,5").decode()
        asked = {"file": file, "ruleset": "echelon", "choices": {"columns": columns}, "remember": True}
        seen = bridge.ask("POST", f"/api/previews?table={table}", asked)
        return [one["meaning"] for one in seen["columns"]]

    meanings("pacers", Pace="spd")
    assert (meanings("pacers"), meanings("others")) == (["name", "spd", "notes"], ["name", "notes", "notes"])
    meanings("pacers", Gait="spd")
    assert meanings("pacers") == ["name", "notes", "spd"]


def test_a_corrected_game_reaches_an_encounter_until_it_starts(own_bridge, tmp_path):
    def write(title):
        text = f'id = "duel"\ntitle = "{title}"\n[opening]\nplace = "rank"\ndice = "2d6"\n'
        (next(tmp_path.rglob("rulesets")) / "duel.toml").write_text(text, "utf-8")

    write("Dule")
    fight = Fight(own_bridge, "duel", {"name": "Bo"})
    write("Duel\u00a0at dawn")
    assert fight.view()["game"].split() == ["Duel", "at", "dawn"]
    fight.do("start")
    write("Too late")
    own_bridge.restart()
    assert fight.view()["game"].split() == ["Duel", "at", "dawn"]
