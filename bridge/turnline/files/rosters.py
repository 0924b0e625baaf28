"""Reads a roster's table: a row for each combatant, and a column for each field or stat."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import pairwise
from typing import Any

from ..catalog import Catalog
from ..engine import limits
from ..engine.dice import NOTATION, Dice
from ..engine.errors import Refusal, invalid
from ..engine.fields import Field
from ..engine.ruleset import Ruleset
from ..engine.text import t
from ..engine.validation import read_value
from . import headings
from .cell_values import fits, is_blank, parse_value
from .columns import ASK, NOTES, OTHER_GAME, SKIP, Column, Columns
from .draft import Candidate, Draft
from .formats import prose
from .health import pop_health, read_health
from .matching import index_fields, index_titles, match_key
from .previews import Doubt, quoted
from .tables import Row, Table
from .vocabulary import COMBATANT_FIELDS, COUNT, HIDDEN, HIDING_WORDS, says_hidden

_SUMS = ("total", "totals", "subtotal", "grandtotal", "sum", "average")
_NAME_WITH_COUNT = re.compile(r"\d+ ?[x×] .+|.+ \(?[x×] ?\d+\)?", re.IGNORECASE)
_WITH_REMARK = re.compile(r"(\d{1,3})(?:,? | ?\().*", re.DOTALL)
_REMARK = 60
_HEALTH = ("health", "max_health", "health_dice")
_DANGER = re.compile(r"challenge|cr:|level", re.IGNORECASE)
_GAME_MASTERS = ("gm", "dm", "gamemaster", "dungeonmaster", "npc")
_FIELD_NAMES = {field.name for field in COMBATANT_FIELDS}
_NOTE_TITLES = index_fields(field for field in COMBATANT_FIELDS if field.name == NOTES)


def guess_game(table: Table, catalog: Catalog) -> Ruleset[Any]:
    """The one game whose stats explain the most columns."""
    titles = [match_key(title) for title in table.header.cells]
    indexes = {id: index_titles(rules.stat_fields.values()) for id, rules in catalog.items()}
    explained = {id: sum(title in known for title in titles) for id, known in indexes.items()}
    best = [id for id, count in explained.items() if count == max(explained.values())]
    if len(best) != 1:
        raise invalid(
            t("The columns do not tell which game this is. Name one: {items}.", items=", ".join(catalog)),
            "ruleset",
        )
    return catalog[best[0]]


def read(columns: Columns, rules: Ruleset[Any]) -> Draft:
    table, doubts, names = columns.table, list(columns.doubts), columns.taken.get("name")
    candidates = []
    from_heading = headings.of_table(table.above, names.title if names else "", doubts)
    # In a plain list of names, a row with a single cell is nothing special.
    mostly_full = sum(len(row.filled) > 1 for row in table.rows) >= len(table.rows) / 2
    for row in table.rows:
        one = _candidate(row, columns.all, table.is_typed)
        is_alone = table.is_typed and len(row.filled) == 1
        under = headings.after(row.filled[0], from_heading, may_be_name=not mostly_full) if is_alone else None
        if under is not None:
            from_heading = under
            one.why_left_out = headings.meaning_of(quoted(row.filled[0]), under)
        elif not one.name:
            one.why_left_out = t("This row has no name, so it is left out.")
        elif table.is_typed and match_key(one.name) in _SUMS:
            one.why_left_out = t("{text} looks like a sum, so it is left out.", text=quoted(one.name))
        else:
            one.fields = from_heading | one.fields
            if is_alone and mostly_full:
                one.warn(
                    t("{text} has only a name. If it is a heading, leave it out.", text=quoted(one.name))
                )
            if _NAME_WITH_COUNT.fullmatch(one.name):
                one.warn(
                    t("{text} is one combatant. For several, add a Count column.", text=quoted(one.name))
                )
        has_player = any(match_key(owner) not in _GAME_MASTERS for owner in one.fields.get("owners", ()))
        if has_player and "side" not in columns.taken:
            one.fields.setdefault("side", "pc")
        candidates.append(one)
    if names and all(one.why_left_out for one in candidates):
        nobody = t("There is nobody under this header. Add a row for each combatant.")
        doubts.append(Doubt(f"{table.header.place}: {nobody}", blocks=True))
    if table.layout == "columns":
        doubts.append(Doubt(t("The titles run down the side, so each column is taken as a combatant.")))
    doubts += _lost_merges(columns)
    return Draft(rules, {}, candidates, partial(_doubt_for, candidates, columns), doubts)


def _lost_merges(columns: Columns) -> Iterator[Doubt]:
    """Text keeps a merged cell for its first row only."""
    for at in (at for at, column in enumerate(columns.all) if column.meaning == "hidden"):
        for row, below in pairwise(columns.table.rows):
            hides = fits(HIDDEN, row.cells[at]) and parse_value(HIDDEN, row.cells[at])
            if row.is_text and hides and not below.cells[at]:
                text = t(
                    "This one is in plain sight. If its Hidden was merged with the cell above, fill it in."
                )
                yield Doubt(f"{below.place}: {text}")
                return


def _candidate(row: Row, columns: list[Column], is_typed: bool) -> Candidate:
    one = Candidate(row.place, {})
    values: dict[str, Any] = {}
    notes: list[str] = []
    hint = t("The spreadsheet hides this row.") if row.is_hidden else ""
    if row.doubt:
        one.warn(row.doubt)
    for cell, column in zip(row.cells, columns, strict=True):
        is_unknown = cell == "#N/A" and column.meaning not in ("hidden", "visible")
        if not cell or is_unknown or column.meaning in (ASK, SKIP):
            continue
        if column.meaning == OTHER_GAME and column.field:
            # A value that the other game would refuse goes to the notes instead.
            with suppress(ValueError, Refusal):
                value = read_value(column.field, parse_value(column.field, cell))
                values.setdefault(column.field.name, value)
                continue
        if column.meaning in (NOTES, OTHER_GAME):
            _add_note(column, cell, notes)
            # A stat block's long texts speak of hiding and invisibility all the time.
            is_remark = is_typed and (len(cell) < _REMARK or match_key(column.title) in _NOTE_TITLES)
            if match_key(cell) in HIDING_WORDS or (is_remark and says_hidden(cell)):
                hint = t("{text} says {other}.", text=quoted(column.title), other=quoted(cell))
        elif column.field:
            if _has_remark(column.field, cell):
                _add_note(column, cell, notes)
                cell = _WITH_REMARK.sub(r"\1", cell)
            try:
                _add_value(one, column.field, cell, values)
            except ValueError as error:
                text = t(
                    "{place}, column {text}: {error}", place=row.place, text=quoted(column.title), error=error
                )
                one.doubts.append(Doubt(text, blocks=True, column=column.title))
    one.health = pop_health(values)
    one.count = values.pop("count", 1)
    if temp := values.pop("temp", 0):
        one.fields["counters"] = {"temp": temp}
    one.fields |= {name: value for name, value in values.items() if name in _FIELD_NAMES}
    one.fields["stats"] = {name: value for name, value in values.items() if name not in _FIELD_NAMES}
    if hint and not one.fields.get("hidden"):
        one.hide(hint)
    one.keep_secrets()
    notes.sort(key=lambda note: note.startswith("\n"))
    one.fields["notes"] = "\n".join(notes)[: limits.NOTE]
    if len("\n".join(notes)) > limits.NOTE:
        one.warn(t("The notes are cut off at {most} characters.", most=limits.NOTE))
    # A GM picks monsters by how dangerous they are, so that comes first.
    short = sorted(
        (note for note in notes if len(note) < 60 and "\n" not in note[:1]),
        key=lambda note: not _DANGER.match(note),
    )
    one.detail = " · ".join(short)[:200]
    return one


def _has_remark(field: Field, cell: str) -> bool:
    """An armour class is often "15 (natural armour)". The number is the stat, and the notes keep the rest."""
    is_plain_stat = field.kind == "number" and field.optional and field.name not in (*_FIELD_NAMES, *_HEALTH)
    return is_plain_stat and bool(_WITH_REMARK.fullmatch(cell)) and not fits(field, cell)


def _add_note(column: Column, cell: str, notes: list[str]) -> None:
    if match_key(column.title) in _NOTE_TITLES:
        notes.insert(0, cell)
    elif column.title == prose.TITLE:
        notes.append(f"\n{cell}")
    else:
        notes.append(f"{column.title}: {cell}")


def _add_value(one: Candidate, field: Field, cell: str, values: dict[str, Any]) -> None:
    """Raises ValueError with the cause."""
    if field.name in _HEALTH:
        values[field.name] = read_health(cell)
    elif field.name == "side" and not fits(field, cell):
        one.warn(t("The side {text} is neither PC nor NPC, and is taken as NPC.", text=quoted(cell)))
        values["side"] = "npc"
    elif field.name in ("hidden", "visible") and cell in ("?", "#N/A"):
        raise ValueError(t("{text} is neither yes nor no.", text=quoted(cell)))
    elif field is COUNT and re.fullmatch(NOTATION, cell):
        dice = Dice.parse(cell)
        values["count"] = max(dice.score([(dice.sides + 1) // 2] * dice.count), 1)
        one.warn(t("The count {text} is taken as {count}.", text=quoted(cell), count=values["count"]))
    elif (value := parse_value(field, cell)) is None or (field.kind == "image" and is_blank(cell)):
        return
    elif field.name in ("hidden", "visible"):
        # Of several such columns, any one is enough to hide.
        hides = value if field.name == "hidden" else not value
        values["hidden"] = values.get("hidden") or hides
    elif field.name in ("is_pc", "is_npc"):
        is_pc = value if field.name == "is_pc" else not value
        values.setdefault("side", "pc" if is_pc else "npc")
    elif field is COUNT and not 1 <= value <= limits.COMBATANTS:
        raise ValueError(t("Must be from 1 to {most}.", most=limits.COMBATANTS))
    else:
        values[field.name] = value


def _doubt_for(candidates: list[Candidate], columns: Columns, refusal: Refusal) -> Doubt:
    match refusal.field:
        case ("combatants", int(index), "stats", str(name), *_) | ("combatants", int(index), str(name), *_):
            title = columns.taken[name].title if name in columns.taken else name
            text = t(
                "{place}, column {text}: {other}",
                place=candidates[index].place,
                text=quoted(title),
                other=refusal.text,
            )
            return Doubt(text, blocks=True, column=title, entry=index)
    return Doubt.of(refusal)
