"""Finds a Markdown note's tables and fenced files, and Obsidian's encounters and stat blocks in it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from ...engine.text import t
from ...engine.validation import printable
from ..cell_values import without_links, without_markup
from ..tables import Row, Table
from ..vocabulary import says_hidden
from . import stat_blocks, structured
from .stat_blocks import Record, as_cell

_MARKDOWN = MarkdownIt("commonmark").enable("table").disable("code")
_DASHES = re.compile(r" *\|? *:?-+:? *(?:\| *:?-+:? *)+\|? *")
_IN_ORDER = ("Hp", "Ac", "Initiative", "XP")
"""An encounter gives a creature's numbers in this order, after its name."""
_TITLES = {
    "creature": "Name",
    "name": "Name",
    "hp": "Hp",
    "ac": "Ac",
    "mod": "Initiative",
    "hidden": "Hidden",
}


@dataclass
class Note:
    sheets: dict[str, list[Row]] = field(default_factory=dict)
    """Its tables, each named after the heading above it."""
    encounters: dict[str, list[Record]] = field(default_factory=dict)
    blocks: list[Record] = field(default_factory=list)
    fenced: str = ""
    """The first other fence, as text that was copied from a chat has. Its lines keep their numbers."""

    def tables(self) -> dict[str, Table]:
        """A stat block fills in the creatures of its name."""
        known = {block.get("Name", "").casefold(): block for block in self.blocks}
        lists = {
            name: [known.get(one["Name"].casefold(), {}) | one for one in records]
            for name, records in self.encounters.items()
        }
        lists["Stat blocks"] = self.blocks
        return {name: stat_blocks.table_of(records) for name, records in lists.items() if records}


def read(text: str) -> Note:
    note, heading = Note(), ""
    if "```" not in text and "|" not in text:
        return note
    # A wiki's link may have a bar of its own, and a statblock's link is no YAML list.
    lines = [without_links(line) if "|" in line else line for line in text.split("\n")]
    tokens = _MARKDOWN.parse("\n".join(map(_widened, lines, ["", *lines])))
    for at, token in enumerate(tokens):
        if token.type == "heading_open":
            heading = printable(tokens[at + 1].content)[:100]
        elif token.type == "table_open":
            note.sheets[_free(heading or "Table", note)] = list(_rows(tokens, at))
        elif token.type == "fence" and token.map:
            _read_fence(note, token.info.strip(), "\n" * (token.map[0] + 1) + token.content, heading)
    return note


def _widened(line: str, above: str) -> str:
    """Markdown sees no table where someone has added a title and forgotten its dashes."""
    titles, dashes = (len(re.split(r"(?<!\\)\|", one.strip().strip("|"))) for one in (above, line))
    return "|---" * titles + "|" if titles > dashes and _DASHES.fullmatch(line) else line


def _free(name: str, note: Note) -> str:
    taken = note.sheets.keys() | note.encounters.keys()
    return f"{name} ({len(taken) + 1})" if name in taken else name


def _rows(tokens: list[Token], start: int) -> Iterator[Row]:
    for at in range(start, len(tokens)):
        token = tokens[at]
        if token.type == "tr_open" and token.map:
            row = Row(t("Line {number}", number=token.map[0] + 1), [], is_text=True)
        elif token.type == "inline":
            row.cells.append(without_markup(token.content.strip()))
        elif token.type == "tr_close" and row.filled:
            yield row
        elif token.type == "table_close":
            return


def _read_fence(note: Note, kind: str, text: str, heading: str) -> None:
    if kind not in ("statblock", "encounter", "encounter-table"):
        note.fenced = note.fenced or text
        return
    parsed = structured.parse(text, structured.parse_yaml)
    for data in parsed if isinstance(parsed, list) else [parsed]:
        if isinstance(data, dict) and kind == "statblock":
            named = {"name": data.pop("monster", None) or data.pop("creature", "")} | data
            block = stat_blocks.record_of(named)
            bonus = block.pop("Modifier", "") or as_cell(stat_blocks.modifier(block.get("Dex", "")))
            note.blocks.append({"Initiative": bonus} | block)
        elif isinstance(data, dict):
            name = _free(printable(as_cell(data.get("name")))[:100] or heading or "Encounter", note)
            creatures = data.get("creatures") or []
            listed = creatures if isinstance(creatures, list) else [creatures]
            note.encounters[name] = [_creature(one) for one in listed if one]


def _creature(entry: Any) -> Record:
    """It may be "Wolf, 11, 13, 2, hidden", a list of the same or a mapping, each under a count or not."""
    record: Record = {}
    if isinstance(entry, dict) and next(iter(entry))[:1].isdigit():
        record["Count"], entry = next(iter(entry.items()))
    if isinstance(entry, dict):
        given = {title: as_cell(entry[name]) for name, title in _TITLES.items() if name in entry}
        return record | {"Name": ""} | given
    name, *rest = entry if isinstance(entry, list) and entry else as_cell(entry).split(",")
    # A pair is a kind of creature and the name that this one goes by.
    record["Name"] = without_links(as_cell(name[-1] if isinstance(name, list) and name else name))
    parts = [as_cell(part) for part in rest]
    numbers = [part for part in parts if not part.isalpha()]
    record |= {title: part for title, part in zip(_IN_ORDER, numbers, strict=False) if part}
    return record | ({"Hidden": "yes"} if any(map(says_hidden, parts)) else {})
