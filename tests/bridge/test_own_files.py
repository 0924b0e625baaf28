"""GMs' own files come in, hide whom they mean to, and cannot hurt the table."""

import base64
import io
import json
import threading
import time
import zipfile

import pytest

from bridge.test_previews import got, preview, told
from driver import trio_fight, until
from turnline import Refusal
from turnline.files import child

NOTE = """# The ford

Reeds, and a | in passing.

## Foes

| Monster | Qty | HP |
|:--|--|--:|
| [[Wolves#Marsh|Marsh Wolf]] | 2 | **11** |

They flee when hurt.

## In the reeds (hidden)

| Name | HP |
|---|---|
| Eel | 3 |
"""
OBSIDIAN = """```encounter
name: Mill
creatures:
 - 2: [[Rat]]
 - Hag
 - 1: Eel, 3, 12, 4, hidden
 - [[Rat, Big Tom], 9]
 - 1d4: {creature: Bat, hp: 1}
```

```statblock
name: Hag
hp: 82
stats: [18, 14, 16, 13, 14, 14]
```
"""
BUILD = {
    "name": "Vale",
    "level": 3,
    "abilities": {"con": 14, "wis": 8},
    "attributes": {"ancestryhp": 8, "classhp": 10, "bonushp": 1, "bonushpPerLevel": 1},
    "proficiencies": {"perception": 2},
}
FOUNDRY = {"name": "Vale", "items": []}


def dnd(text, *columns, **choices):
    return got(preview(text, "dnd-5e", **choices), *columns)


def test_the_first_table_of_a_note_is_taken_and_a_heading_can_hide_another():
    seen = preview(NOTE, "dnd-5e")
    assert got(seen, "name", "health", "hidden") == [("Marsh Wolf 1", 11, None), ("Marsh Wolf 2", 11, None)]
    assert "The file also has “In the reeds (hidden)”" in told(seen)
    assert dnd(NOTE, "name", "hidden", sheet="In the reeds (hidden)") == [("Eel", True)]


@pytest.mark.parametrize("rule", ["|---|---|", "--- | :-:"])
def test_a_column_that_was_added_to_a_notes_table_without_its_dashes_is_read(rule):
    text = f"# Ford\n\n| Name | HP | Hidden |\n{rule}\n| Imp | 9 | no |\n| Eel | 4 | yes |\n\nThey flee."
    assert dnd(text, "name", "health", "hidden") == [("Imp", 9, None), ("Eel", 4, True)]


def test_an_obsidian_encounter_takes_its_numbers_from_its_lines_and_from_the_notes_stat_blocks():
    assert dnd(OBSIDIAN, "name", "health", "initiative", "hidden") == [
        ("Rat 1", None, None, None),
        ("Rat 2", None, None, None),
        ("Hag", 82, 2, None),
        ("Eel", 3, 4, True),
        ("Big Tom", 9, None, None),
        ("Bat 1", 1, None, None),
        ("Bat 2", 1, None, None),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "name: Hag\nhp: 82\nactions:\n  - name: Claws",
        "- name: Hag\n  hp: 82",
        "combatants:\n  - name: Hag\n    hp: 82",
        "```yaml\nname: Hag\nhp: 82\n```",
        "// mine\n[{name: 'Hag', hp: 82,},]",
        '{"action": [{"name": "Shove"}], "monster": [{"name": "Hag", "hp": {"average": 82}}]}',
        '[{"model": "creature", "pk": "hag", "fields": {"name": "Hag", "hit_points": 82}}]',
        "name,hp_average,hp_formula,traitTags_Ambusher\nHag,82,11d8 + 33,1",
        "Name,Hit Points,Legendary Actions\nHag,82,<p>She has three of them.</p>",
        "nom;pv\nHag;82",
        "Figur;LeP\nHag;82",
        "Nombre;PG\nHag;82",
        "Players,Health\nHag,82",
    ],
)
def test_each_format_gives_the_same_hag(text):
    assert dnd(text, "name", "health", "hidden") == [("Hag", 82, None)]


def test_pathbuilders_parts_add_up():
    seen = preview(json.dumps({"build": BUILD}), "pathfinder-2e")
    assert got(seen, "side", "health", "perception") == [("pc", 8 + 1 + 3 * (10 + 1 + 2), 2 + 3 - 1)]


@pytest.mark.parametrize(
    ("rows", "wanted"),
    [
        ("Ambush,\nArchers:,\nImp,3", (True, None)),
        ("Wave 2,\nEnemies,\nImp,3", (None, "Wave 2")),
        ("Hidden,\nWave 2,\nImp,3", (True, "Wave 2")),
        ("Archers (hidden),\nImp,3", (True, None)),
        ("Ambush,\nVisible,\nImp,3", (None, None)),
        ("Ambush,\nHeroes,\nImp,3", (None, None)),
        ("Imp (hidden),3", (True, None)),
        ("Imp,3,starts invisible by the door", (True, None)),
        ("Imp,3,can see invisible things", (None, None)),
    ],
)
def test_side_wave_and_hiding_are_kept_apart_and_whatever_might_hide_someone_does(rows, wanted):
    assert dnd(f"Name,HP,Notes\nGuard,9\nCook,2\n{rows}", "name", "hidden", "wave")[-1] == ("Imp", *wanted)


def test_those_in_sight_are_numbered_without_a_gap():
    rows = dnd("Name,HP,Count,Hidden\nImp,9,1,\nImp,9,2,yes\nImp,9,1,", "name", "hidden")
    assert rows == [("Imp 1", None), ("Imp 3", True), ("Imp 4", True), ("Imp 2", None)]


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("Name,Toughness\nImp,9", "No column is taken as Health"),
        ("Number,Name,HP\n1,A,3\n2,B,3\n3,C,3\n5,D,3", "It seems to number the rows"),
        ("Count,Name,HP\n1,A,3\n2,B,3\n3,C,3", "It may number the rows"),
        ("Beastie,HP\nImp,9", "the names are taken from this one"),
        ("Name\tHP\tHidden\nImp\t9\tyes\nBat\t1\t", "If its Hidden was merged"),
        ("Id,Name,Alias,HP\nghoul,Ghoul,Pilgrim,9", "would give the alias away"),
        ("Name,HP\nВолк,9\nМедведь,9".encode("cp1251"), "is read as Cyrillic"),
    ],
)
def test_what_is_guessed_or_missing_is_said_and_does_not_block(text, doubt):
    seen = preview(text, "dnd-5e")
    assert seen.document
    assert doubt in told(seen)


def test_foundrys_and_improved_initiatives_oddities_come_in():
    wounded = FOUNDRY | {"type": "character", "system": {"attributes": {"hp": {"value": 5, "max": None}}}}
    assert "exports no maximum" in told(preview(json.dumps(wounded), "dnd-5e"))
    mech = FOUNDRY | {"type": "mech", "system": {"hp": {"value": 5, "max": 9}}}
    assert got(preview(json.dumps(mech), "lancer"), "side") == [("pc",)]
    hero = FOUNDRY | {"type": "hero", "system": {"stamina": {"value": -3, "max": 24}}}
    assert got(preview(json.dumps(hero), "draw-steel"), "health", "max_health") == [(-3, 24)]
    block = {"Name": "Elf", "HP": {"Value": 9}, "InitiativeSpecialRoll": "advantage"}
    saved = json.dumps({"Combatants": [{"StatBlock": block, "TemporaryHP": 4}]})
    assert dnd(saved, "advantage", "counters") == [(True, {"temp": 4})]


def workbook(rows, strings=""):
    parts = {
        "xl/workbook.xml": '<workbook xmlns:r="r"><sheets><sheet name="A" r:id="x"/></sheets></workbook>',
        "xl/_rels/workbook.xml.rels": (
            '<Relationships><Relationship Id="x" Type="http://schemas.openxmlformats.org/officeDocument/2006/'
            'relationships/worksheet" Target="worksheets/s.xml"/></Relationships>'
        ),
        "xl/worksheets/s.xml": f"<worksheet><sheetData>{rows}</sheetData></worksheet>",
        "xl/sharedStrings.xml": f"<sst><si><t>{strings}</t></si></sst>",
        "_rels/.rels": (
            '<Relationships><Relationship Id="w" Type="http://schemas.openxmlformats.org/officeDocument/2006/'
            'relationships/officeDocument" Target="xl/workbook.xml"/></Relationships>'
        ),
    }
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as packed:
        for name, content in parts.items():
            packed.writestr(name, content)
    return file.getvalue()


def row(*texts, more="", flags=""):
    cells = "".join(f'<c t="inlineStr"><is><t>{text}</t></is></c>' for text in texts)
    return f"<row{flags}>{cells}{more}</row>"


def test_a_hidden_row_hides_and_a_formula_for_hidden_with_no_saved_result_asks():
    header = row("Name", "HP", "Hidden")
    folded = workbook(header + row("Imp", 3) + row("Bat", 1, flags=' hidden="1"'))
    assert dnd(folded, "hidden") == [(None,), (True,)]
    unsaved = preview(workbook(header + row("Imp", 3, more='<c t="b"><f>TRUE()</f><v/></c>')), "dnd-5e")
    assert (unsaved.document, unsaved.doubts[0].column) == (None, "Hidden")


def ask(bridge, data, **more):
    body = {"file": base64.b64encode(data).decode(), "ruleset": "dnd-5e"} | more
    return bridge.ask("POST", "/api/previews?table=files", body)


def test_a_small_workbook_that_would_fill_the_memory_is_refused_and_the_next_file_is_read(bridge):
    bomb = workbook(("<row>" + '<c t="s"><v>0</v></c>' * 36 + "</row>") * 1000, "x" * 32_000)
    assert len(bomb) < 40_000
    assert ask(bridge, bomb)["doubts"][0]["code"] == "too_large"
    assert ask(bridge, b"Name,HP\nImp,3")["document"]


def test_other_tables_play_on_while_a_file_is_read_and_the_reading_can_be_cancelled(bridge):
    fight, answers = trio_fight(bridge), []
    levels = "".join(f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(12))
    endless = f"a0: &a0 x\n{levels}".encode()
    reading = threading.Thread(target=lambda: answers.append(ask(bridge, endless, name="a.yaml")))
    reading.start()
    assert fight.do("spend", "ana", slots=2)["rev"] == 2
    until(lambda: bridge.call("DELETE", "/api/previews?table=files").ok and answers)
    assert answers[0]["doubts"][0]["text"] == "Reading the file was cancelled."


def test_a_reading_that_takes_too_long_is_refused(monkeypatch):
    monkeypatch.setattr(child, "SECONDS", 0.01)
    with pytest.raises(Refusal, match="takes over"):
        child.run(time.sleep, 60)


def test_choices_are_used_for_later_files_only_once_they_are_remembered(bridge):
    text, choices = b"Name,Pep\nImp,3", {"columns": {"Pep": "health"}}

    def health():
        return ask(bridge, text, recall=True)["document"]["combatants"][0].get("stats", {}).get("health")

    ask(bridge, text, choices=choices, recall=True)
    assert health() is None
    ask(bridge, text, choices=choices, remember=True)
    assert health() == 3
