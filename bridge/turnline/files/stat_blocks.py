"""Turns lists of stat blocks in JSON into tables, so that they are read as any roster is."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ..engine.dice import NOTATION
from ..engine.errors import invalid
from ..engine.ruleset import Ruleset
from ..engine.validation import printable
from . import names
from .columns import NOTES, SKIP
from .names import key
from .previews import COLUMNS
from .tables import Row, Table, bounded
from .values import tidy, whole_number

Record = dict[str, str]
"""One stat block's cells, by title."""

_NAMES = names.index(field for field in names.FACTS if field.name == "name")
_HEALTH = ("hp", "hitpoints", "health")
_BOOKKEEPING = ("id", "index", "slug", "url", "path", "version", "lastupdatems", "updatedat")
_LONGEST_CELL = 300
_ABILITIES = (("dex", "dexterity"), ("con", "constitution"), ("wis", "wisdom"), ("cha", "charisma"))
_FROM_DEXTERITY = "Initiative from Dex"


def find(data: Any) -> dict[str, Table]:
    """The tables of a list, of one stat block, or of an object that holds lists or stat blocks."""
    if isinstance(data, list):
        found = {"": data}
    elif _is_named(data) and any(key(name) in _HEALTH for name in data):
        found = {"": [data]}
    elif lists := {
        name: one for name, one in data.items() if isinstance(one, list) and any(map(_is_named, one))
    }:
        found = lists
    elif data and all(isinstance(one, dict) for one in data.values()):
        found = {"": [one if _is_named(one) else {"name": name} | one for name, one in data.items()]}
    else:
        found = {"": [data]}
    return {
        printable(name): table_of(record(one) for one in blocks if isinstance(one, dict))
        for name, blocks in found.items()
    }


def _is_named(block: Any) -> bool:
    return isinstance(block, dict) and any(key(name) in _NAMES for name in block)


def record(block: Mapping[str, Any]) -> Record:
    return dict(_cells(block))


def _cells(block: Mapping[str, Any], outer: str = "") -> Iterator[tuple[str, str]]:
    for name, value in block.items():
        # Abilities are known by their own names, whereas a save or a skill needs its group's.
        title = name if key(outer) in ("", "abilities", "abilityscores", "attributes") else f"{outer} {name}"
        title = title[:1].upper() + title[1:].replace("_", " ")
        if key(name) in _HEALTH and isinstance(value, dict):
            yield title, health_cell(value)
        elif (text := cell(value)) or not isinstance(value, dict):
            yield title, text
        elif not outer:
            yield from _cells(value, name)


def cell(value: Any) -> str:
    """A value in a line of text. An object gives its main value, if it has one."""
    if isinstance(value, list):
        return ", ".join(filter(None, map(cell, value)))
    if isinstance(value, dict):
        parts = {key(name): inner for name, inner in value.items()}
        main = ("value", "average", "ac", "walk", "cr", "type")
        called = cell(parts.get("name") or parts.get("proficiency"))
        number = next((cell(parts[name]) for name in (*main, "modifier") if name in parts), "")
        return f"{called} {number}".strip()
    return "" if value is None else tidy(str(value)).strip()


def health_cell(health: Mapping[str, Any]) -> str:
    parts = {key(name): cell(value) for name, value in health.items()}
    now = parts.get("value") or parts.get("current") or parts.get("average") or ""
    most = parts.get("max") or parts.get("maximum") or now
    if now and most not in (now, "0"):
        return f"{now}/{most}"
    dice = re.fullmatch(rf"\(?({NOTATION})\)?", parts.get("formula") or parts.get("notes") or "")
    return f"{now or most} ({dice[1]})".strip() if dice else now or most


def table_of(records: Iterable[Record], hints: Mapping[str, str] = {}) -> Table:
    kept = [one for one in records if any(one.values())]
    titles = list(dict.fromkeys(title for one in kept for title, text in one.items() if text))[:COLUMNS]
    if not titles:
        raise invalid("There is nobody in this file.")
    rows = bounded(
        Row(f"Entry {n}", [one.get(title, "") for title in titles]) for n, one in enumerate(kept, 1)
    )
    table = Table(Row("The list", titles), rows)
    for at, title in enumerate(table.header.cells):
        cells = [row.cells[at] for row in rows]
        is_prose = key(title) != NOTES and max(map(len, cells)) > _LONGEST_CELL
        # A path to a picture leads nowhere outside the program that it came from.
        is_path = key(title) in ("image", "img") and not any(one.startswith("http") for one in cells)
        if is_prose or is_path or key(title) in _BOOKKEEPING:
            table.hints[title] = SKIP
    table.hints |= hints
    return table


def modifier(score: str) -> int | None:
    """The bonus that an ability score gives in the d20 games."""
    try:
        return (whole_number(score) - 10) // 2
    except ValueError:
        return None


def add_initiative(table: Table, rules: Ruleset[Any]) -> None:
    """Adds a column for the bonus that a d20 stat block leaves unsaid."""
    titles, stat = [key(title) for title in table.header.cells], rules.stat_fields.get("initiative")
    if not stat or names.index([stat]).keys() & titles or stat.name in table.hints.values():
        return
    if all(set(spellings) & set(titles) for spellings in _ABILITIES):
        at = next(n for n, title in enumerate(titles) if title in _ABILITIES[0])
        table.header.cells.append(_FROM_DEXTERITY)
        table.hints[_FROM_DEXTERITY] = stat.name
        for row in table.rows:
            row.cells.append(cell(modifier(row.cells[at])))
