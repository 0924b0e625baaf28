"""Workbooks. Those in workbooks/ were saved by LibreOffice Calc from marsh.fods."""

import io
import zipfile
from pathlib import Path

import msgspec
import pytest

from turnline.catalog import Catalog
from turnline.engine.language import ENGLISH
from turnline.files import reading
from turnline.files.draft import Context
from turnline.files.previews import Choices

SAVED = Path(__file__).with_name("workbooks")
CONTEXT = Context(Catalog(), "echelon")
OGRE = {"hidden": True, "stats": {"spd": 3, "health": 45}}
MARSH = [
    {"name": "Paweł", "side": "pc", "owners": ["Ann"], "notes": "Two\nlines"}
    | {"stats": {"spd": 5, "health": 9, "max_health": 12}},
    {"name": '"Lucky" 李', "stats": {"spd": 3, "health": 8}},
    {"name": "Ogre 1"} | OGRE,
    {"name": "Ogre 2"} | OGRE,
    {"name": "Stalker", "hidden": True, "stats": {"spd": 7, "health": 6}},
]


def preview(data, **choices):
    return ENGLISH.say_all(reading.build_preview(data, "", CONTEXT, Choices(**choices)))


def edited(name, part, old, new):
    copy = io.BytesIO()
    with zipfile.ZipFile(SAVED / name) as book, zipfile.ZipFile(copy, "w", zipfile.ZIP_DEFLATED) as out:
        assert old in book.read(part)
        for one in book.namelist():
            out.writestr(one, book.read(one).replace(old, new, 1) if one == part else book.read(one))
    return copy.getvalue()


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_a_workbook_gives_its_roster_with_formulas_and_merged_cells(kind):
    data = (SAVED / f"marsh.{kind}").read_bytes()
    seen = preview(data)
    assert msgspec.to_builtins(seen.document.combatants) == MARSH
    assert seen.sheets == ["Read me", "Marsh", "Cellar"]
    assert seen.doubts[-1].text == "Only “Marsh” is read. The file also has “Cellar”."
    assert "with no saved result, in 1 cell" in seen.doubts[0].text
    assert [one.name for one in preview(data, sheet="Cellar").document.combatants] == ["Rat"]
    assert "cannot be opened" in preview(data[: len(data) // 2]).doubts[0].text


def test_the_same_cells_come_in_as_libreoffice_puts_them_on_the_clipboard():
    pasted = (
        "The marsh\t\t\t\t\t\t\n\t\t\t\t\t\t\nName\tPlayer\tQty\tSPD\tHP\tHidden\tNotes\n"
        'Paweł\tAnn\t\t5\t9/12\t\tTwo lines\n"Lucky" 李\t\t\t3\t8\t\t\nOgre\t\t2\t3\t45 (6d10+12)\tyes\t\n'
    )
    everyone = msgspec.to_builtins(preview(pasted.encode()).document.combatants)
    assert everyone == [MARSH[0] | {"notes": "Two lines"}, *MARSH[1:4]]


FAR_CELL = b'<row r="1048576"><c r="XFD1048576"><v>1</v></c></row></sheetData>'
REPEATED = (
    b'<table:table-row table:number-rows-repeated="1000000"><table:table-cell office:value-type="float"'
    b' office:value="1" table:number-columns-repeated="1000"/></table:table-row></table:table>'
)


@pytest.mark.parametrize(
    ("name", "part", "old", "new", "limit"),
    [
        ("marsh.xlsx", "xl/sharedStrings.xml", b"Stalker", b"a" * 17 * 2**20, "16 MB"),
        ("marsh.xlsx", "xl/worksheets/sheet2.xml", b"</sheetData>", FAR_CELL, "1,000,000 cells"),
        ("marsh.ods", "content.xml", b"</table:table>", REPEATED, "1,000,000 cells"),
    ],
    ids=["unpacked size", "a far cell", "repeated cells"],
)
def test_a_small_file_that_would_fill_the_memory_is_refused(name, part, old, new, limit):
    (doubt,) = preview(edited(name, part, old, new)).doubts
    assert (doubt.code, limit in doubt.text) == ("too_large", True)
