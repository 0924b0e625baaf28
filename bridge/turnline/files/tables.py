"""Finds the table on each sheet, with its header and the way it runs, and chooses the one to read."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import islice, zip_longest
from typing import NamedTuple

from ..engine import limits
from ..engine.errors import Refusal, invalid
from ..engine.fields import Field
from ..engine.text import t
from ..engine.validation import printable
from .matching import match_key
from .previews import COLUMNS, ROWS, Doubt, Preview, quoted

KnownTitles = Mapping[str, Field]
"""Fields by the match keys of their titles. A field without a label is only a possible meaning."""
HEADER_ROWS = 50
"""The header is looked for in this many rows."""
_COMMENT = re.compile(r"#(\s|#|$)|//")
_DIVIDER = re.compile(r"[-=_:+ ]*")
_UNTITLED = re.compile(r"Column \d+")


class Row(NamedTuple):
    place: str
    """Where it stands, such as "Line 3"."""
    cells: list[str]
    doubt: str = ""
    is_hidden: bool = False
    """Whether the spreadsheet keeps the row out of sight."""
    is_text: bool = False
    """Whether it is a line of text, which cannot tell of merged cells."""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


@dataclass
class Table:
    """Every column has a title of its own, and every row has a cell for each."""

    header: Row
    rows: list[Row]
    layout: str = ""
    """One of `previews.LAYOUTS`, or empty for a table that was made of stat blocks."""
    known_titles: int = 0
    hints: dict[str, str] = field(default_factory=dict)
    """The meanings that the file's format gives to its columns, by title."""
    above: list[str] = field(default_factory=list)
    """The titles that stand over it: its sheet's, and those above its header."""

    def __post_init__(self) -> None:
        width = max(_width(row) for row in (self.header, *self.rows))
        titles, uses = [], Counter[str]()
        for number, cell in enumerate(_padded(self.header, width).cells, 1):
            title = " ".join(printable(cell).split())[:100].strip() or f"Column {number}"
            uses[title] += 1
            titles.append(title if uses[title] == 1 else f"{title} ({uses[title]})")
        self.header = Row(self.header.place, titles)
        self.rows = [_padded(row, width) for row in self.rows]

    @property
    def is_typed(self) -> bool:
        """Whether a person laid it out, so that it may have headings, sums and slips."""
        return bool(self.layout)

    @property
    def looks_like_roster(self) -> bool:
        return bool(self.rows) and self.known_titles >= 2


def is_untitled(title: str) -> bool:
    return _UNTITLED.fullmatch(title) is not None


def within_row_limit(rows: Iterable[Row]) -> list[Row]:
    kept = list(islice(rows, ROWS + 2))
    if len(kept) > ROWS + 1:
        most = t(
            "A list has at most {most} rows, and an encounter at most {combatants} combatants.",
            most=ROWS,
            combatants=limits.COMBATANTS,
        )
        raise Refusal(f"{kept[-1].place}: {most}", code="too_large")
    return kept


def header_score(row: Row, known: KnownTitles) -> float:
    """How much a row is like a header. A title for the names counts most, and a doubtful title least."""
    sure = _sure_meanings(row, known)
    score = 0.4 * len(_meanings(row, known)) + 0.6 * len(sure)
    if "name" in sure:
        score += 0.5
    if len(row.filled) > 1:
        score += 0.25
    return score


def find_table(all_rows: Iterable[Row], known: KnownTitles, layout: str) -> Table:
    """Without a `layout`, the table runs the way in which more of its titles are known."""
    rows = within_row_limit(all_rows)
    if not rows:
        raise invalid(t("The file is empty."))
    if layout == "bare":
        return Table(Row(rows[0].place, []), _content(rows), layout)
    header = max(rows[:HEADER_ROWS], key=lambda row: header_score(row, known))
    known_across = len(_meanings(header, known))
    if layout != "rows":
        first_column, *columns = _transposed(rows, header, known)
        known_down = len(_meanings(first_column, known))
        mostly_known = known_down > 2 or known_down > len(first_column.cells) / 2
        if layout == "columns" or (columns and mostly_known and known_down > max(known_across, 1)):
            return Table(first_column, within_row_limit(columns), "columns", known_down)
    # A long list may repeat its header.
    titles = list(map(match_key, header.filled))
    below = _content(rows[rows.index(header) + 1 :])
    body = [row for row in below if list(map(match_key, row.filled)) != titles]
    above = [row.filled[0] for row in rows[: rows.index(header)] if len(row.filled) == 1]
    return Table(header, body, "rows", known_across, above=above)


def _transposed(rows: list[Row], header: Row, known: KnownTitles) -> list[Row]:
    """The columns as rows."""
    start = rows.index(header)
    if "name" not in _sure_meanings(header, known):
        # The names may stand above the first known title, beside an empty corner.
        start = next((n for n in range(start) if len(rows[n].filled) > 1), start)
    lines = [row.cells[:COLUMNS] for row in _content(rows[start:]) or [header]]
    columns = enumerate(zip_longest(*lines, fillvalue=""), 1)
    as_rows = [Row(t("Column {number}", number=n), list(cells)) for n, cells in columns if any(cells)]
    return as_rows or [header]


def _meanings(row: Row, known: KnownTitles) -> set[str]:
    return {field.name for field in _known_fields(row, known)}


def _sure_meanings(row: Row, known: KnownTitles) -> set[str]:
    return {field.name for field in _known_fields(row, known) if field.label}


def _known_fields(row: Row, known: KnownTitles) -> list[Field]:
    return [known[key] for key in map(match_key, filter(None, row.cells[:COLUMNS])) if key in known]


def _width(row: Row) -> int:
    width = max((number for number, cell in enumerate(row.cells, 1) if cell), default=0)
    if width > COLUMNS:
        raise invalid(t("{place}: A roster has at most {most} columns.", place=row.place, most=COLUMNS))
    return width


def _padded(row: Row, width: int) -> Row:
    return row._replace(cells=row.cells[:width] + [""] * (width - len(row.cells)))


def _content(rows: list[Row]) -> list[Row]:
    """The rows that are neither comments nor dividing lines."""
    uncommented = (row for row in rows if not _COMMENT.match(row.cells[0]))
    return [row for row in uncommented if not _DIVIDER.fullmatch("".join(row.cells))]


def find_tables(
    sheets: Mapping[str, Iterable[Row]], known: KnownTitles, preview: Preview
) -> dict[str, Table]:
    """A sheet that cannot be read is passed over, unless it was chosen or there is no other."""
    tables = {}
    last_fault = invalid(t("The file is empty."))
    for name, rows in sheets.items():
        try:
            tables[name] = find_table(rows, known, preview.choices.layout)
        except Refusal as refusal:
            if name == preview.choices.sheet:
                raise
            last_fault = refusal
            text = t("The sheet {text} cannot be read.", text=quoted(name))
            preview.doubts.append(Doubt(f"{text} {refusal.whole_text}"))
    if not tables:
        preview.doubts.clear()
        raise last_fault
    return tables


def choose_table(tables: dict[str, Table], preview: Preview) -> Table:
    """Takes the GM's choice, or the first table that looks like a roster, or the one most like it."""
    choices = preview.choices
    preview.sheets = list(tables) if len(tables) > 1 else []
    if not choices.sheet:
        rosters = [name for name, table in tables.items() if table.looks_like_roster]
        choices.sheet = rosters[0] if rosters else max(tables, key=lambda name: tables[name].known_titles)
        if others := ", ".join(map(quoted, rosters[1:11])):
            text = t(
                "Only {text} is read. The file also has {others}.", text=quoted(choices.sheet), others=others
            )
            preview.doubts.append(Doubt(text))
    elif choices.sheet not in tables:
        raise invalid(
            t(
                "There is no sheet {text}. There are: {items}.",
                text=quoted(choices.sheet),
                items=", ".join(tables),
            )
        )
    choices.layout = tables[choices.sheet].layout
    tables[choices.sheet].above.insert(0, choices.sheet)
    return tables[choices.sheet]
