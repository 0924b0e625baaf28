"""Where everyone stands, on a tabletop's map or on the board.

A position has two parts. Where someone was put by hand is in their identity, outside undo. How far play has
moved them since is their `shift`, in the state. A placing by hand also freezes the shift of all earlier
steps, so that no undo moves a token that someone has moved since.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from ..model import Edit, Landing, Position

if TYPE_CHECKING:
    from . import Scene

SHIFT = "shift"
"""The name of the edit that freezes a shift."""


def position(scene: Scene[Any], id: str) -> Position | None:
    anchor, board = scene.cast[id].position, scene.state.board
    if board and board.put_away and not scene.cast[id].token:
        return None
    return anchor and anchor.moved(*scene[id].shift)


def distance(scene: Scene[Any], one: str, other: str) -> float | None:
    """Grid spaces between two, of which neighbours have 1. It is None unless both are on one map."""
    here, there = scene.position(one), scene.position(other)
    return here.distance(there) if here and there else None


def push(scene: Scene[Any], id: str, dx: float, dy: float) -> None:
    """Moves someone by force, as far as a tabletop's walls allow. Undo moves them back."""
    _shift(scene, id, dx, dy, scene.position(id))


def carry(scene: Scene[Any], id: str, x: float, y: float) -> None:
    """Brings someone to a spot, whatever lies between. Undo moves them back."""
    if here := scene.position(id):
        _shift(scene, id, x - here.x, y - here.y, None)


def _shift(scene: Scene[Any], id: str, dx: float, dy: float, pushed_from: Position | None) -> None:
    one = scene[id]
    one.shift = (round(one.shift[0] + dx, 3), round(one.shift[1] + dy, 3))
    if there := scene.position(id):
        one.landed = Landing(scene.rev, there, pushed_from, scene.cast[id].edits.get(SHIFT))


def set_out(scene: Scene[Any], id: str, path: Sequence[tuple[float, float]]) -> None:
    """Someone's own move begins. Their token may have been dragged ahead of the command."""
    if here := scene.position(id):
        start, end = here.at(*path[0]), here.at(*path[-1])
        if not here.is_at(start) or scene.cast[id].strayed:
            put(scene, id, start)
        scene.mover = id, end


def put(scene: Scene[Any], id: str, where: Position | None) -> None:
    """Places someone by hand. Putting them back where play left them is as if they had not been moved."""
    one = scene.state.combatants.get(id)
    dx, dy = one.shift if one else (0.0, 0.0)
    edit: Edit | None = Edit(scene.rev, [dx, dy])
    if one and one.landed and one.landed.position.is_at(where):
        edit = one.landed.edit
    edits = {name: kept for name, kept in scene.cast[id].edits.items() if name != SHIFT}
    if edit:
        edits[SHIFT] = edit
    scene.change_identity(id, position=where and where.moved(-dx, -dy), edits=edits, strayed=None)
