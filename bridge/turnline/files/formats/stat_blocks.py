"""Turns lists of stat blocks into tables, so that they are read as any roster is."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ...engine.dice import NOTATION
from ...engine.errors import invalid
from ...engine.ruleset import Ruleset
from ...engine.text import t
from ...engine.validation import printable
from ..cell_values import tidy, whole_number
from ..columns import NOTES, SKIP
from ..matching import index_fields, match_key
from ..previews import COLUMNS
from ..tables import Row, Table, within_row_limit
from ..vocabulary import COMBATANT_FIELDS
from . import prose

Record = dict[str, str]
"""One stat block's cells, by title."""

_NAME_TITLES = index_fields(field for field in COMBATANT_FIELDS if field.name == "name")
_HEALTH_TITLES = ("hp", "hitpoints", "health")
_BOOKKEEPING = ("id", "index", "slug", "url", "path", "version", "lastupdatems", "updatedat")
_LONGEST_CELL = 300
_ABILITIES = (("dex", "dexterity"), ("con", "constitution"), ("wis", "wisdom"), ("cha", "charisma"))
_SCORES = ("str", "dex", "con", "int", "wis", "cha")
_FROM_DEXTERITY = "Initiative from Dex"
DOUBT = "\0"
"""Under this title a record has what the GM should be told of it."""


def read(data: Any) -> dict[str, Table]:
    return {
        printable(name): table_of(record_of(block) for block in blocks if isinstance(block, dict))
        for name, blocks in _lists_of_blocks(data).items()
    }


def record_of(block: Mapping[str, Any]) -> Record:
    # A database's dump wraps each stat block in its own bookkeeping.
    if not _is_named(block):
        block = next(filter(_is_named, block.values()), block)
    numbers = {name: value for name, value in block.items() if not prose.is_prose(value)}
    if isinstance(scores := numbers.get("stats"), list) and len(scores) == len(_SCORES):
        numbers |= dict(zip(_SCORES, numbers.pop("stats"), strict=True))
    return dict(cells_of(numbers)) | {prose.TITLE: prose.prose_of(block)}


def _lists_of_blocks(data: Any) -> dict[str, list[Any]]:
    """The data is a list, one stat block, or an object that holds lists or stat blocks."""
    if isinstance(data, list):
        return {"": data}
    if not isinstance(data, dict):
        return {"": []}
    if _is_named(data) and any(match_key(name) in _HEALTH_TITLES for name in data):
        return {"": [data]}
    lists = {name: one for name, one in data.items() if isinstance(one, list) and any(map(_is_named, one))}
    if lists:
        return lists
    if data and all(isinstance(block, dict) for block in data.values()):
        return {"": [block if _is_named(block) else {"name": name} | block for name, block in data.items()]}
    return {"": [data]}


def _is_named(block: Any) -> bool:
    return isinstance(block, dict) and any(match_key(name) in _NAME_TITLES for name in block)


def cells_of(block: Mapping[str, Any], group: str = "") -> Iterator[tuple[str, str]]:
    for name, value in block.items():
        # Abilities are known by their own names, whereas a save or a skill needs its group's.
        is_plain = match_key(group) in ("", "abilities", "abilityscores", "attributes")
        title = name.removeprefix("ability_score_") if is_plain else f"{group} {name}"
        title = title[:1].upper() + title[1:].replace("_", " ")
        if match_key(name) in _HEALTH_TITLES and isinstance(value, dict):
            yield title, health_cell(value)
        elif (text := as_cell(value)) or not isinstance(value, dict):
            yield title, text
        elif not group:
            yield from cells_of(value, name)


def as_cell(value: Any) -> str:
    """A value in a line of text. An object gives its main value, if it has one."""
    if isinstance(value, list):
        return ", ".join(filter(None, map(as_cell, value)))
    if isinstance(value, dict):
        parts = {match_key(name): inner for name, inner in value.items()}
        number_keys = ("value", "average", "ac", "walk", "cr", "type", "modifier")
        label = as_cell(parts.get("name") or parts.get("proficiency"))
        number = next((as_cell(parts[name]) for name in number_keys if name in parts), "")
        return f"{label} {number}".strip()
    return "" if value is None else tidy(str(value)).strip()


def health_cell(health: Mapping[str, Any]) -> str:
    parts = {match_key(name): as_cell(value) for name, value in health.items()}
    current = parts.get("value") or parts.get("current") or parts.get("average") or ""
    maximum = parts.get("max") or parts.get("maximum") or current
    if current and maximum not in (current, "0"):
        return f"{current}/{maximum}"
    dice = re.fullmatch(rf"\(?({NOTATION})\)?", parts.get("formula") or parts.get("notes") or "")
    number = current or maximum
    return f"{number} ({dice[1]})".strip() if dice else number


def table_of(records: Iterable[Record], hints: Mapping[str, str] = {}) -> Table:
    kept = [one for one in records if any(one.values())]
    filled = (title for one in kept for title, text in one.items() if text and title != DOUBT)
    titles = list(dict.fromkeys(filled))[:COLUMNS]
    if not titles:
        raise invalid(t("There is nobody in this file."))
    rows = within_row_limit(
        Row(t("Entry {n}", n=n), [one.get(title, "") for title in titles], one.get(DOUBT, ""))
        for n, one in enumerate(kept, 1)
    )
    # A list with health is more likely the monsters than a list of their actions or spells.
    has_health = any(match_key(title) in _HEALTH_TITLES for title in titles)
    table = Table(Row(t("The list"), titles), rows, known_titles=1 + has_health)
    for index, title in enumerate(table.header.cells):
        cells = [row.cells[index] for row in rows]
        is_prose = match_key(title) != NOTES and title != prose.TITLE and max(map(len, cells)) > _LONGEST_CELL
        # A path to a picture leads nowhere outside the program that it came from.
        is_path = match_key(title) in ("image", "img") and not any(one.startswith("http") for one in cells)
        if is_prose or is_path or match_key(title) in _BOOKKEEPING:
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
    titles, stat = [match_key(title) for title in table.header.cells], rules.stat_fields.get("initiative")
    if not stat or index_fields([stat]).keys() & titles or stat.name in table.hints.values():
        return
    if all(set(spellings) & set(titles) for spellings in _ABILITIES):
        dexterity = next(n for n, title in enumerate(titles) if title in ("dex", "dexterity"))
        table.header.cells.append(_FROM_DEXTERITY)
        table.hints[_FROM_DEXTERITY] = stat.name
        for row in table.rows:
            row.cells.append(as_cell(modifier(row.cells[dexterity])))
