"""The board of an encounter that has no tabletop. It only says where everyone stands."""

from collections.abc import Iterator
from itertools import product
from typing import Any

from msgspec.structs import replace

from .. import limits
from ..action import Action, because
from ..fields import Field
from ..model import Grid, Move, Position
from ..offers import SETUP_GROUP, Offer, offer
from ..scene import Scene
from ..text import secret, t

_USUAL = Grid(20, 10)


def set_board(scene: Scene[Any], move: Move) -> None:
    """Whatever is left out stays as it is."""
    scene.state.board = replace(scene.state.board or _USUAL, put_away=False, **move.args)
    scene.say(secret(t("The GM sets up the board.")), "override")
    scene.label = t("setting up the board")


def remove_board(scene: Scene[Any], _: Move) -> None:
    """It is only put away, so that everyone stands where they stood if it comes back."""
    scene.state.board = replace(scene.state.board or _USUAL, put_away=True)
    scene.say(secret(t("The GM puts the board away.")), "override")
    scene.label = t("putting the board away")


def give_places(scene: Scene[Any]) -> None:
    """Puts whoever is not on the board on a free space near their side, or beside their summoner."""
    board = scene.state.board_in_use
    if board is None:
        return
    spots = {id: scene.position(id) for id in scene.state.combatants}
    off = [id for id, spot in spots.items() if not (spot and board.holds(spot)) and not scene.cast[id].token]
    if not off:
        return
    # Those in sight are placed first, and as if the hidden were not there.
    taken = {(spot.x, spot.y) for id, spot in spots.items() if spot and not scene.is_hidden(id)}
    unseen = {(spot.x, spot.y) for id, spot in spots.items() if spot and scene.is_hidden(id)}
    nearest: dict[tuple[float, float], Iterator[tuple[int, int]]] = {}
    for id in sorted(off, key=scene.is_hidden):
        near = spots[id] or spots.get(scene[id].summoner)
        column = board.columns * (0.25 if scene[id].side == "pc" else 0.7)
        home = (near.x, near.y) if near else (column, (board.rows - 1) / 2)
        if home not in nearest:
            nearest[home] = _spaces_around(board, *home)
        is_hidden = scene.is_hidden(id)
        free = (one for one in nearest[home] if one not in taken and not (is_hidden and one in unseen))
        space = next(free, (0, 0))
        taken.add(space)
        scene.put(id, Position(*space))


def _spaces_around(board: Grid, x: float, y: float) -> Iterator[tuple[int, int]]:
    spaces = product(range(board.columns), range(board.rows))
    return iter(sorted(spaces, key=lambda space: (1.5 * (space[0] - x)) ** 2 + (space[1] - y) ** 2))


_SIZE = (
    Field.number("columns", t("Spaces across"), 2, limits.BOARD, optional=True),
    Field.number("rows", t("Spaces down"), 2, limits.BOARD, optional=True),
    Field("picture", "image", t("Picture"), optional=True),
)
_SET = offer("set_board", t("Set up the board"), *_SIZE, place="none", group=SETUP_GROUP)
_REMOVE = offer("remove_board", t("Put the board away"), place="none", group=SETUP_GROUP)


def offers(scene: Scene[Any]) -> Iterator[Offer]:
    if not any(scene.cast[id].token for id in scene.state.combatants):
        yield _SET
    if scene.state.board_in_use:
        yield _REMOVE


ACTIONS = {
    "set_board": Action(set_board, "gm", "nothing", because("This encounter’s tokens are on a tabletop.")),
    "remove_board": Action(remove_board, "gm", "nothing", because("This encounter has no board.")),
}
