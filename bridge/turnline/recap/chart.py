"""Lays out the chart of a fight: a row for each combatant, with their turns as dots on their health."""

from dataclasses import dataclass, field
from itertools import pairwise

from .model import Member, Recap, Standing

WIDTH, LEFT, RIGHT, TOP, ROW = 900, 150, 850, 30, 40
ROWS = 40
_HEALTH_HEIGHT = 28
_LETTER_WIDTH = 7
_LONGEST_LABEL = 20
_DOT_SPACING = 3


@dataclass
class _Column:
    """The chapters from one sample of the state to the next."""

    at: str
    turns: list[str]
    after: dict[str, Standing]


@dataclass
class Row:
    member: Member
    label: str
    base: int
    """The y coordinate at which health is zero."""
    present: str = ""
    """A path along the time in which they were seen standing."""
    areas: list[str] = field(default_factory=list)
    edges: list[str] = field(default_factory=list)
    """Paths under and along their health."""
    dots: list[int] = field(default_factory=list)
    falls: list[int] = field(default_factory=list)


@dataclass
class Chart:
    height: int
    rows: list[Row]
    ticks: list[tuple[int, str]]
    left_out: int


def lay_out(recap: Recap) -> Chart | None:
    columns = _columns(recap)
    if not any(column.turns for column in columns):
        return None
    # A column's width follows its number of turns, and not its length on the clock.
    total = sum(len(column.turns) + 1 for column in columns)
    edges = [float(LEFT)]
    for column in columns:
        edges.append(edges[-1] + (RIGHT - LEFT) * (len(column.turns) + 1) / total)
    members = [one for one in recap.combatants if one.status != "waiting"]
    members.sort(key=lambda member: member.side != "pc")
    rows = {one.id: Row(one, _short(one.name), TOP + ROW * n - 6) for n, one in enumerate(members[:ROWS], 1)}
    for id, row in rows.items():
        standings = [recap.opening.get(id), *(column.after.get(id) for column in columns)]
        _draw_standing(row, list(zip(map(round, edges), standings, strict=True)))
    for column, (left, right) in zip(columns, pairwise(edges), strict=True):
        for number, id in enumerate(column.turns, 1):
            x = round(left + (right - left) * number / (len(column.turns) + 1))
            if id in rows and (not rows[id].dots or x - rows[id].dots[-1] >= _DOT_SPACING):
                rows[id].dots.append(x)
    return Chart(TOP + ROW * len(rows) + 6, list(rows.values()), _ticks(columns, edges), len(members[ROWS:]))


def _columns(recap: Recap) -> list[_Column]:
    columns, at, turns = [], "", list[str]()
    for chapter in recap.chapters:
        at = at or chapter.at
        turns += chapter.turns
        if chapter.after is not None and (at or chapter is recap.chapters[-1]):
            columns.append(_Column(at, turns, chapter.after))
            at, turns = "", []
    return columns


def _draw_standing(row: Row, points: list[tuple[int, Standing | None]]) -> None:
    most = max((one.health or 0 for _, one in points if one), default=0) or 1
    curve: list[tuple[int, float]] = []
    for (left, before), (right, after) in pairwise(points):
        was_out = before is not None and before.out
        stayed_out = was_out and after is not None and after.out
        if after and not stayed_out:
            row.present += f"M{left} {row.base}H{right}"
        if after and after.out and not was_out:
            row.falls.append(right)
        if after and after.health is not None and not stayed_out:
            first = after.health if before is None or before.health is None else before.health
            for x, health in ((left, first), (right, after.health)):
                curve.append((x, row.base - _HEALTH_HEIGHT * max(health, 0) / most))
        else:
            _finish_curve(row, curve)
    _finish_curve(row, curve)


def _finish_curve(row: Row, curve: list[tuple[int, float]]) -> None:
    if curve:
        edge = "M" + "L".join(f"{x} {y:.1f}" for x, y in dict.fromkeys(curve))
        row.edges.append(edge)
        row.areas.append(f"{edge}V{row.base}H{curve[0][0]}Z")
        curve.clear()


def _ticks(columns: list[_Column], edges: list[float]) -> list[tuple[int, str]]:
    """The marks along the time axis, leaving out those whose labels would overlap."""
    ticks, free_from = [], 0.0
    for column, x in zip(columns, edges, strict=False):
        label = _short(column.at)
        if x >= free_from and x + _LETTER_WIDTH * len(label) <= WIDTH:
            ticks.append((round(x), label))
            free_from = x + _LETTER_WIDTH * len(label) + 16
    return ticks


def _short(text: str) -> str:
    return text if len(text) <= _LONGEST_LABEL else text[: _LONGEST_LABEL - 1] + "…"
