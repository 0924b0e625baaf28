"""Rosters and encounter files, as people really save them."""

import csv
import io
import json
import re

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from driver import ROOT
from turnline import Refusal
from turnline.bundled import samples
from turnline.catalog import Catalog
from turnline.files import reading
from turnline.files.draft import Context
from turnline.files.previews import Choices
from turnline.testing import Table

CATALOG = Catalog()
ROSTER = "name,side,owners,hidden,focus,health\nZoë,pc,ann|bob,no,3,1200\nOrc chief,npc,,yes,4,\n"
MEANT = [
    {"name": "Zoë", "side": "pc", "owners": ["ann", "bob"], "stats": {"focus": 3, "health": 1200}},
    {"name": "Orc chief", "hidden": True, "stats": {"focus": 4}},
]
JSON = json.dumps({"ruleset": "home-defiant", "combatants": MEANT}, indent=1, ensure_ascii=False)
TOML = """\
ruleset = "home-defiant"
[[combatants]]
name = "Zoë"
side = "pc"
owners = ["ann", "bob"]
stats = { focus = 3, health = 1200 }
[[combatants]]
name = "Orc chief"
hidden = true
stats.focus = 4
"""


def read(content, name="", ruleset="home-defiant"):
    data = content.encode() if isinstance(content, str) else content
    preview = reading.build_preview(data, name, Context(CATALOG, ruleset), Choices())
    return msgspec.to_builtins(reading.require_document(preview))


def fault(content, **more):
    with pytest.raises(Refusal) as refused:
        read(content, **more)
    assert refused.value.code == "invalid"
    return refused.value.message


@pytest.mark.parametrize("text", [ROSTER, JSON, TOML], ids=["csv", "json", "toml"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"], ids=["lf", "crlf", "cr"])
def test_encodings_and_line_ends_make_no_difference(text, encoding, line_end):
    assert read(text.replace("\n", line_end).encode(encoding))["combatants"] == MEANT


SAVED = {
    "semicolons": ROSTER.replace(",", ";"),
    "pasted cells": ROSTER.replace(",", "\t"),
    "Excel's separator line": "sep=;\n" + ROSTER.replace(",", ";"),
    "stray spaces": ROSTER.replace(",", " ,\u00a0 "),
    "quotes and spaces": ROSTER.replace("Orc chief", ' "Orc  chief" '),
    "a title that could be a header": "Character,,,\nas of Friday\n\n" + ROSTER,
    "empty rows and columns": "".join(f",{line},,\n,,,\n\n" for line in ROSTER.splitlines()),
    "a repeated header and a remark": ROSTER + "# the rest\n" + ROSTER.splitlines()[0].upper(),
    "numbered rows": ",name,side,owners,hidden,focus,hp\n0,Zoë,pc,ann|bob,,3,1200\n1,Orc chief,,,x,4",
    "other words": "Character;Visible;PC/NPC;Player;FOC;Hit Points\nZoë;WAHR;Party;ann | bob;3,0;1 200\n"
    "Orc chief;0;Monster;-;+4.00;n/a",
    "a Mac's accents": ROSTER.replace("ë", "e\u0308"),
    "copied from a chat": f"```csv\n{ROSTER}```\n",
    "JSON with comments and last commas": "// ours\n" + JSON.replace('"focus": 4', '"focus": 4, /* a\nb */'),
    "JSON typed freely": '{"Game": "Home Defiant", "Combatants": [{"Name": " Zoë", "Side": "PC",'
    '"alias": null, "owner": "ann|bob", "Focus": "3", "stats": {"HP": 1200.0}},'
    '{"name": "Orc chief", "hidden": "yes", "foc": 4}]}',
    "a bare JSON list": json.dumps(MEANT),
    "TOML copied from a chat": f"```toml\n# ours\n{TOML}```",
}


@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
def test_a_file_as_people_save_it_reads_like_a_clean_one(text):
    assert read(text, "pasted.csv") == {"ruleset": "home-defiant", "combatants": MEANT}


def test_a_markdown_table_is_a_roster():
    table = "| Name | Focus |\n| --- | ---: |\n| Orc | 4 |\n"
    assert read(table)["combatants"] == [{"name": "Orc", "stats": {"focus": 4}}]


def test_a_pasted_nickname_keeps_its_quotes():
    assert read('Name\tFocus\n"Lucky" Jack\t2')["combatants"][0]["name"] == '"Lucky" Jack'


def test_a_count_makes_numbered_copies():
    names = [one["name"] for one in read("Name,Qty\nWolf,3\nOgre,1\nImp,")["combatants"]]
    assert names == ["Wolf 1", "Wolf 2", "Wolf 3", "Ogre", "Imp"]


def test_no_column_is_lost():
    (one,) = read('Name,Notes,Class,Awareness\nBo,"Two\nlines",Rogue,5')["combatants"]
    assert one == {"name": "Bo", "notes": "Two\nlines\nClass: Rogue", "stats": {"awareness": 5}}


def test_text_that_looks_like_markup_or_a_number_stays_as_typed():
    names = ["007", "<b>x</b>", "a // b, }", "None"]
    assert [one["name"] for one in read(json.dumps([{"name": n} for n in names]))["combatants"]] == names
    assert [one["name"] for one in read("\n".join(["Name", *names]))["combatants"]] == names


def test_dice_and_flags_are_read_by_the_game_s_kind_of_stat():
    assert read("Name,Agility die\nBo,D10", ruleset="fluid")["combatants"][0]["stats"] == {
        "agility_die": "d10"
    }
    assert read("Name,Onlooker\nBo,Yes", ruleset="echelon")["combatants"][0]["stats"] == {"onlooker": True}


def test_the_game_comes_from_the_file_then_the_caller_then_the_columns():
    assert read(TOML, ruleset="apex")["ruleset"] == "home-defiant"
    assert read(ROSTER, ruleset="apex")["ruleset"] == "apex"
    assert read("Name,Focus,Martial\nBo,1,2", ruleset=None)["ruleset"] == "home-defiant"
    assert "do not tell which game" in fault("Name,Dex\nBo,1", ruleset=None)
    assert "do not tell which game" in fault("Name,HP\nBo,3", ruleset=None)


FAULTS = {
    "Title\n\nName;Focus\nBo;4,5": "Line 4, column “Focus”: “4,5” is not a whole number.",
    "Name;HP\nBo;1.200": "Line 2, column “HP”: “1.200” could be thousands or a fraction.",
    "Name,Foc\nBo,1\nCy,101": "Line 3, column “Foc”: Must be from 0 to 100.",
    "Name,Hidden\nBo,maybe": "Line 2, column “Hidden”: “maybe” is neither yes nor no.",
    "Name,Hiden\nBo,yes": "Line 1, column “Hiden”: It may be meant to hide someone",
    "Name,HP,Health\nBo,1,2": "Line 1: The columns “HP” and “Health” are both Health.",
    "Name,Focus\nBo,4,0": "Line 2: “0” is in column 3, which has no title.",
    'Name,Focus\nBo,1\n"Cy,2\nDi,3': 'Line 3: A quote (") does not end',
    "Name,Id\nBo,b\nCy,b": "Line 3, column “Id”: There is already a combatant",
    "Name,Count\nBo,0": "Line 2, column “Count”: Must be from 1",
    "Name,Portrait\nBo,javascript:x": "Line 2, column “Portrait”: Must be an http",
    "Name\nB\x01o" + "\nCy" * 50: "Line 2, column “Name”: Contains a control character.",
    "\nBo,pc,3": "Line 2: There is no column called Name.",
    "Name,Focus\n": "Line 1: There is nobody",
    " \n": "The file is empty.",
    b"PK\x03\x04\x14\0": "This file cannot be opened as a workbook.",
    '{"combatants": [\n{"name": "Bo"}\n{"name": "Cy"}]}': "Line 3: This is not valid JSON.",
    '{\n"name": “Ambush”}': 'Line 2: This is not valid JSON. Unexpected "“". Use straight quotes',
    '[{"name": "Bo", "stats": {"focus": 1}},\n{"name": "Cy",\n"stats": {"focus": 4.5}}]': (
        "Line 3: combatants[1].stats.focus: Must be a whole number."
    ),
    '[{"name": "Bo"},\n{"side": "pc"}]': "Line 2: combatants[1].name: Missing",
    '[{"name": "Bo", "stats": {},\n"hiden": true}]': "Line 2: combatants[0].hiden: Unknown field.",
    '[{"name": "Bo", "hidden": true,\n"hidden": false}]': "Line 2: combatants[0].hidden: Given twice.",
    '{"ruleset": "chess"}': "Line 1: ruleset: There is no game “chess”.",
    '{"turnline": "export"}': "This is an export",
    'name = "A"\na' + ".a" * 50_000 + " = 1": "The file may be nested at most",
    "Name" + ",a" * 600: "Line 1: A roster has at most 500 columns.",
    '{"a":' * 5000: "The file may be nested",
    'name = "A"\n[options]\nhit_on = 0': "Line 3: options.hit_on: Must be from 1",
    'name = "A"\nname = "B"': "Line 2: This is not valid TOML.",
    TOML.replace("focus = 4", "focus = -1"): "Line 10: combatants[1].stats.focus: Must be from 0",
}


@pytest.mark.parametrize(("content", "told"), FAULTS.items(), ids=[told[:60] for told in FAULTS.values()])
def test_a_wrong_or_ambiguous_file_gets_its_line_and_cause(content, told):
    assert fault(content).startswith(told)


def test_a_crowd_is_refused_at_the_row_that_passes_the_limit():
    with pytest.raises(Refusal, match="Line 3: An encounter holds at most 1000") as refused:
        read("Name,Count\nRat,1000\nKing,1")
    assert refused.value.code == "too_large"


@pytest.mark.parametrize("sample", samples(), ids=lambda sample: sample["ruleset"])
def test_every_sample_reads_as_written(sample):
    got = read(json.dumps(sample))
    assert [(c["name"], c.get("stats", {})) for c in got["combatants"]] == [
        (c["name"], c.get("stats", {})) for c in sample["combatants"]
    ]


def test_the_manuals_json_and_toml_are_the_same_encounter():
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs/files.md").read_text("utf-8"), re.DOTALL))
    assert (
        read(blocks["toml"], ruleset=None) == json.loads(blocks["json"]) == read(blocks["json"], ruleset=None)
    )


def test_the_bridge_reads_a_paste_and_stores_nothing(bridge):
    answer = bridge.ask("POST", "/api/files?ruleset=home-defiant&table=pasting", raw=ROSTER.encode("utf-16"))
    assert answer["combatants"] == MEANT
    assert bridge.ask("GET", "/api/encounters?table=pasting") == {"encounters": []}


SPLINTERS = [*"\"',;|\t\n\r{}[]=:#.\\-\0\x01ë\ufeff", "null", "1e999", "9" * 5000, "\\ud800", "name", "stats"]
CUTS = st.lists(
    st.tuples(st.integers(0, 400), st.integers(0, 6), st.sampled_from(["", *SPLINTERS])), max_size=4
)
KEYS = st.sampled_from(
    ["name", "id", "side", "owners", "hidden", "stats", "focus", "position", "x", "hit_on", ""]
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=6,
)


def test_half_a_surrogate_pair_cannot_break_the_preview_s_answer():
    data = b'[{"name": "\\ud800", "size": "\\ud800"}]'
    seen = reading.build_preview(data, "", Context(CATALOG, "apex"), Choices())
    assert b"control character" in msgspec.json.encode(seen)


def plays_or_is_refused(data, name=""):
    try:
        document = read(data, name)
    except Refusal as refusal:
        code, message = refusal.code, refusal.message
    else:
        combatants = document.get("combatants", [])
        table = Table(document["ruleset"], *combatants, options=document.get("options"))
        assert [one["name"] for one in table.view()["combatants"]] == [one["name"] for one in combatants]
        return
    assert code == "invalid"
    assert len(message.encode()) < 1000


@settings(max_examples=600)
@given(st.sampled_from([ROSTER, JSON, TOML]), CUTS)
def test_a_damaged_file_is_refused_or_playable(text, cuts):
    for at, length, splinter in cuts:
        at %= len(text)
        text = text[:at] + splinter + text[at + length :]
    plays_or_is_refused(text)


@settings(max_examples=300)
@given(st.sampled_from(["ruleset", "name", "options", "combatants"]), VALUES, st.dictionaries(KEYS, VALUES))
def test_a_document_of_any_shape_is_refused_or_playable(field, value, more):
    plays_or_is_refused(json.dumps({field: value}))
    plays_or_is_refused(json.dumps([{"name": "Bo"} | more]))


@given(st.binary(max_size=60), st.sampled_from(["", "a.csv", "a.json", "a.toml"]))
def test_any_bytes_are_refused_or_playable(data, name):
    plays_or_is_refused(data, name)


NAMES = st.text("abZë李\"',;|\t <", min_size=1, max_size=8).map(lambda name: " ".join(f"x{name}x".split()))


@settings(max_examples=300)
@given(
    st.lists(
        st.tuples(NAMES, st.integers(0, 100)), min_size=1, max_size=4, unique_by=lambda row: row[0].casefold()
    ),
    st.sampled_from(",;\t"),
)
def test_whatever_a_spreadsheet_writes_comes_back_the_same(rows, separator):
    saved = io.StringIO()
    csv.writer(saved, delimiter=separator).writerows([("Name", "Focus"), *rows])
    assert [(one["name"], one["stats"]["focus"]) for one in read(saved.getvalue())["combatants"]] == rows
