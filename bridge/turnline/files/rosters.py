"""Reads a roster's table: a row for each combatant, and a column for each field or stat."""

import re
from contextlib import suppress
from functools import partial
from typing import Any

from ..catalog import Catalog
from ..engine import limits
from ..engine.errors import Refusal, invalid
from ..engine.fields import Field
from ..engine.ruleset import Ruleset
from ..engine.validation import read_value
from . import names
from .columns import NOTES, OTHER, OWN, SKIP, Columns, Reading, likely_titles
from .draft import Candidate, Draft
from .health import combine, read_health
from .names import COUNT, key, quoted
from .previews import Doubt
from .tables import Row, Table
from .values import fits, is_blank, understand

_SUMS = ("total", "totals", "subtotal", "grandtotal", "sum", "average")
_SIDE_HEADINGS = {key(word): side for word, side in names.SIDES.items() if word.endswith(("s", "party"))}
_WAVE_HEADING = re.compile(r"wave \d+|\w+ wave|reinforcements")
_DECORATED = re.compile(r".*:|[-=—]{2,}.*")
_SEVERAL = re.compile(r"\d+ ?[x×] .+|.+ \(?[x×] ?\d+\)?", re.IGNORECASE)
_DANGER = re.compile(r"challenge|cr:|level", re.IGNORECASE)
_GAME_MASTERS = ("gm", "dm", "gamemaster", "dungeonmaster", "npc")
_FACTS = {field.name for field in OWN}
_NOTE_TITLES = names.index(field for field in OWN if field.name == NOTES)


def every_stat(catalog: Catalog) -> list[Field]:
    return [field for rules in catalog.values() for field in rules.stat_fields.values()]


def every_title(catalog: Catalog) -> dict[str, Field]:
    """The titles that mark a row as a header, in whatever game."""
    return names.index(likely_titles()) | names.index(OWN, every_stat(catalog))


def only_game(table: Table, catalog: Catalog) -> Ruleset[Any]:
    """The one game whose stats explain the most columns."""
    titles = [key(title) for title in table.header.cells]
    indexes = {id: names.index(rules.stat_fields.values()) for id, rules in catalog.items()}
    explained = {id: sum(title in known for title in titles) for id, known in indexes.items()}
    best = [id for id, count in explained.items() if count == max(explained.values())]
    if len(best) != 1:
        raise invalid(
            f"The columns do not tell which game this is. Name one: {', '.join(catalog)}.", "ruleset"
        )
    return catalog[best[0]]


def read(columns: Columns, rules: Ruleset[Any]) -> Draft:
    table, doubts = columns.table, list(columns.doubts)
    candidates: list[Candidate] = []
    section: dict[str, Any] = {}
    typed = bool(table.layout)
    mostly_full = sum(len(_filled(row)) > 1 for row in table.rows) * 2 >= len(table.rows)
    for row in table.rows:
        one = _candidate(row, columns.all)
        alone = typed and mostly_full and len(_filled(row)) == 1
        if alone and (heading := _heading(_filled(row)[0])) is not None:
            section = heading
            one.left_out = f"{quoted(_filled(row)[0])} is taken as a heading{_effect(heading)}."
        elif not one.name:
            one.left_out = "This row has no name, so it is left out."
        elif typed and key(one.name) in _SUMS:
            one.left_out = f"{quoted(one.name)} looks like a sum, so it is left out."
        else:
            one.facts = section | one.facts
            if alone:
                _warn(one, f"{quoted(one.name)} has only a name. If it is a heading, leave it out.")
            if _SEVERAL.fullmatch(one.name):
                _warn(one, f"{quoted(one.name)} is one combatant. For several, add a Count column.")
        if "side" not in columns.taken and {*map(key, one.facts.get("owners", ()))} - {*_GAME_MASTERS}:
            one.facts.setdefault("side", "pc")
        candidates.append(one)
    if not any(not one.left_out for one in candidates) and "name" in columns.taken:
        nobody = "There is nobody under this header. Add a row for each combatant."
        doubts.append(Doubt(f"{table.header.place}: {nobody}", True))
    if table.layout == "columns":
        doubts.append(Doubt("The titles run down the side, so each column is taken as a combatant."))
    return Draft(rules, {}, candidates, partial(_locate, candidates, columns), doubts)


def _filled(row: Row) -> list[str]:
    return [cell for cell in row.cells if cell]


def _warn(one: Candidate, text: str) -> None:
    one.doubts.append(Doubt(f"{one.place}: {text}"))


def _heading(text: str) -> dict[str, Any] | None:
    """What a heading says of the rows under it, or None if the text is more likely a name."""
    words = names.words(text).removeprefix("the ")
    if side := _SIDE_HEADINGS.get(key(words)):
        return {"side": side}
    if _WAVE_HEADING.fullmatch(words):
        return {"wave": words.capitalize()}
    first, _, rest = words.partition(" ")
    if first in (*names.HIDING, "ambush") and (not rest or key(rest) in _SIDE_HEADINGS):
        return {"hidden": True}
    return {} if _DECORATED.fullmatch(text) else None


def _effect(heading: dict[str, Any]) -> str:
    if "side" in heading:
        return f", and those under it as {heading['side'].upper()}s"
    if "wave" in heading:
        return ", and those under it wait in a wave"
    return ", and those under it are hidden" if heading else ""


def _candidate(row: Row, columns: list[Reading]) -> Candidate:
    one, values, notes = Candidate(row.place, {}), dict[str, Any](), list[str]()
    for cell, column in zip(row.cells, columns, strict=True):
        if not cell or column.meaning in ("", SKIP):
            continue
        if column.meaning == OTHER and column.field and fits(column.field, cell):
            with suppress(Refusal):
                values.setdefault(column.field.name, read_value(column.field, understand(column.field, cell)))
                continue
        if column.meaning in (NOTES, OTHER):
            _note(one, column, cell, notes)
        elif column.field:
            try:
                _take(one, column.field, cell, values)
            except ValueError as error:
                said = f"{row.place}, column {quoted(column.title)}: {error}"
                one.doubts.append(Doubt(said, True, column.title))
    one.health, one.count = combine(values), values.pop("count", 1)
    one.facts |= {name: values.pop(name) for name in list(values) if name in _FACTS}
    one.facts |= {"stats": values, "notes": "\n".join(notes)[: limits.NOTE]}
    if len("\n".join(notes)) > limits.NOTE:
        _warn(one, f"The notes are cut off at {limits.NOTE} characters.")
    # A GM picks monsters by how dangerous they are, so that comes first.
    short = sorted((note for note in notes if len(note) < 60), key=lambda note: not _DANGER.match(note))
    one.detail = " · ".join(short)[:200]
    return one


def _note(one: Candidate, column: Reading, cell: str, notes: list[str]) -> None:
    if key(column.title) in _NOTE_TITLES:
        notes.insert(0, cell)
    else:
        notes.append(f"{column.title}: {cell}")
    if key(cell) in names.HIDING:
        one.facts["hidden"] = True
        _warn(one, f"{quoted(column.title)} says {quoted(cell)}, so this one is hidden from the players.")


def _take(one: Candidate, field: Field, cell: str, values: dict[str, Any]) -> None:
    """Raises ValueError with the cause."""
    if field.name in ("health", "max_health", "health_dice"):
        values[field.name] = read_health(cell)
    elif field.name == "side" and not fits(field, cell):
        _warn(one, f"The side {quoted(cell)} is neither PC nor NPC, and is taken as NPC.")
        values["side"] = "npc"
    elif field.name in ("hidden", "visible") and cell in ("?", "#N/A"):
        raise ValueError(f"{quoted(cell)} is neither yes nor no.")
    elif (value := understand(field, cell)) is None or (field.kind == "image" and is_blank(cell)):
        return
    elif field.name in ("hidden", "visible"):
        # Of several such columns, any one is enough to hide.
        values["hidden"] = (
            values.get("hidden") or one.facts.get("hidden") or value == (field.name == "hidden")
        )
    elif field.name in ("is_pc", "is_npc"):
        values.setdefault("side", "pc" if value == (field.name == "is_pc") else "npc")
    elif field is COUNT and not 1 <= value <= limits.COMBATANTS:
        raise ValueError(f"Must be from 1 to {limits.COMBATANTS}.")
    else:
        values[field.name] = value


def _locate(candidates: list[Candidate], columns: Columns, refusal: Refusal) -> Doubt:
    match refusal.field:
        case ("combatants", int(at), "stats", str(name), *_) | ("combatants", int(at), str(name), *_):
            title = columns.taken[name].title if name in columns.taken else name
            return Doubt(f"{candidates[at].place}, column {quoted(title)}: {refusal.reason}", True, title, at)
    return Doubt(refusal.message, True, code=refusal.code)
