"""Finds the table among a sheet's rows: its header under any title, and which way it runs."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import islice, zip_longest
from typing import NamedTuple

from ..engine import limits
from ..engine.errors import Refusal, invalid
from ..engine.fields import Field
from ..engine.validation import printable
from .names import key
from .previews import COLUMNS, ROWS

TITLE_ROWS = 50
"""The header is looked for in this many rows."""
_REMARK = re.compile(r"#(\s|#|$)|//")
_RULE = re.compile(r"[-=_:+ ]*")
_UNTITLED = re.compile(r"Column \d+")


class Row(NamedTuple):
    place: str
    """Where it stands, such as "Line 3"."""
    cells: list[str]


@dataclass
class Table:
    """Every column has a title of its own, and every row has a cell for each."""

    header: Row
    rows: list[Row]
    layout: str = ""
    """It is empty for another program's file, which has neither headings nor sums among its rows."""
    fit: int = 0
    """So many of its titles are known."""
    hints: dict[str, str] = field(default_factory=dict)
    """The meanings that the file's format settles, by title."""

    def __post_init__(self) -> None:
        width = max(_width(row) for row in (self.header, *self.rows))
        titles, seen = [], Counter[str]()
        for number, cell in enumerate(_padded(self.header, width).cells, 1):
            title = " ".join(printable(cell).split())[:100].strip() or f"Column {number}"
            seen[title] += 1
            titles.append(title if seen[title] == 1 else f"{title} ({seen[title]})")
        self.header = Row(self.header.place, titles)
        self.rows = [_padded(row, width) for row in self.rows]

    @property
    def is_likely(self) -> bool:
        """Whether it has rows, and two known columns or a format that vouches for it."""
        return bool(self.rows) and (not self.layout or self.fit > 1)


def is_untitled(title: str) -> bool:
    return _UNTITLED.fullmatch(title) is not None


def bounded(rows: Iterable[Row]) -> list[Row]:
    kept = list(islice(rows, ROWS + 2))
    if len(kept) > ROWS + 1:
        most = f"A list has at most {ROWS} rows, and an encounter at most {limits.COMBATANTS} combatants."
        raise Refusal(f"{kept[-1].place}: {most}", code="too_large")
    return kept


def header_fit(row: Row, known: Mapping[str, Field]) -> float:
    """How much a row is like a header. The name counts most, and a title that is only likely counts least."""
    fields, sure = _fields(row.cells, known), _fields(row.cells, known, sure=True)
    return (
        0.4 * len(fields) + 0.6 * len(sure) + 0.5 * ("name" in sure) + 0.25 * (sum(map(bool, row.cells)) > 1)
    )


def find_table(all_rows: Iterable[Row], known: Mapping[str, Field], layout: str) -> Table:
    """Without a `layout`, the table runs the way in which more of its titles are known."""
    rows = bounded(all_rows)
    if not rows:
        raise invalid("The file is empty.")
    if layout == "bare":
        return Table(Row(rows[0].place, []), [row for row in rows if not _is_filler(row)], layout)
    header = max(rows[:TITLE_ROWS], key=lambda row: header_fit(row, known))
    if layout != "rows":
        turned = _turned(rows, header, known)
        down, across = _fields(turned[0].cells, known), _fields(header.cells, known)
        mostly_known = len(down) > 2 or 2 * len(down) > len(turned[0].cells)
        if layout or (len(turned) > 1 and len(down) > max(len(across), 1) and mostly_known):
            return Table(turned[0], bounded(turned[1:]), "columns", len(down))
    below, titles = rows[rows.index(header) + 1 :], _keys(header)
    body = [row for row in below if not _is_filler(row) and _keys(row) != titles]
    return Table(header, body, "rows", len(_fields(header.cells, known)))


def _turned(rows: list[Row], header: Row, known: Mapping[str, Field]) -> list[Row]:
    """The columns as rows. The names may stand above the first known title, beside an empty corner."""
    start = rows.index(header)
    if "name" not in _fields(header.cells, known, sure=True):
        start = next(n for n, row in enumerate(rows) if n == start or sum(map(bool, row.cells)) > 1)
    lines = [row.cells[:COLUMNS] for row in rows[start:] if not _is_filler(row)] or [header.cells[:COLUMNS]]
    columns = enumerate(zip_longest(*lines, fillvalue=""), 1)
    return [Row(f"Column {number}", list(cells)) for number, cells in columns if any(cells)] or [header]


def _fields(cells: list[str], known: Mapping[str, Field], sure: bool = False) -> set[str]:
    """A field without a label stands for titles that are only likely."""
    found = (known.get(key(cell)) for cell in cells[:COLUMNS] if cell)
    return {one.name for one in found if one and (one.label or not sure)}


def _width(row: Row) -> int:
    width = max((number for number, cell in enumerate(row.cells, 1) if cell), default=0)
    if width > COLUMNS:
        raise invalid(f"{row.place}: A roster has at most {COLUMNS} columns.")
    return width


def _padded(row: Row, width: int) -> Row:
    return Row(row.place, row.cells[:width] + [""] * (width - len(row.cells)))


def _keys(row: Row) -> list[str]:
    return [key(cell) for cell in row.cells if cell]


def _is_filler(row: Row) -> bool:
    return bool(_REMARK.match(row.cells[0]) or _RULE.fullmatch("".join(row.cells)))
