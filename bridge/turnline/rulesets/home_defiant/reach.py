"""Distances on the map. Without one, nobody is out of range, and few are known to be near."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import ceil

from turnline import Position

from .state import GameScene

Point = tuple[float, float]
MOST_STEPS = 200
"""Along one leg of a path."""
_OVERLAP = 0.9
"""Neighbours are 1 apart, so two who are this close stand on one another."""


def within(scene: GameScene, one: str, other: str, spaces: int) -> bool:
    """Whether the two are known to be that close."""
    if (distance := scene.distance(one, other)) is not None:
        return distance <= spaces
    creatures = scene.game.creatures
    return creatures[one].beside == other or creatures[other].beside == one


def beyond(scene: GameScene, one: str, other: str, spaces: int | None) -> bool:
    """Whether the two are known to be further apart."""
    distance = scene.distance(one, other)
    return spaces is not None and distance is not None and distance > spaces


def spaces_left(scene: GameScene, id: str, path: Sequence[Point]) -> list[Position]:
    """Where a mover was Exposed: each space that they left, or where they stand if there is no path."""
    now = scene.position(id)
    if now is None:
        return []
    return [Position(x, y, now.size, now.map) for x, y in _steps(path)] or [now]


def _steps(path: Sequence[Point]) -> Iterator[Point]:
    for (x, y), (to_x, to_y) in pairwise(path):
        count = min(ceil(max(abs(to_x - x), abs(to_y - y))), MOST_STEPS)
        for step in range(count):
            yield x + (to_x - x) * step / count, y + (to_y - y) * step / count


def nearest(scene: GameScene, id: str, spaces: Sequence[Position]) -> float | None:
    own = scene.position(id)
    distances = (own.distance(space) for space in spaces) if own else ()
    return min((distance for distance in distances if distance is not None), default=None)


def length(path: Sequence[Point]) -> int:
    """The spaces along a path, on which a diagonal counts as one."""
    legs = (max(abs(to_x - x), abs(to_y - y)) for (x, y), (to_x, to_y) in pairwise(path))
    return round(sum(legs))


def is_free(scene: GameScene, id: str, space: Position) -> bool:
    """Someone hidden takes up no space, or what stops short of them would give them away."""
    others = (other for other in scene.present if other != id and not scene.is_hidden(other))
    distances = (space.distance(there) for other in others if (there := scene.position(other)))
    return scene.has_room_for(id, space) and all(one is None or one > _OVERLAP for one in distances)


def push_away(scene: GameScene, id: str, source: str, spaces: int) -> int:
    """Pushes along whichever of the grid's eight directions points most nearly away, and says how far."""
    own, other = scene.position(id), scene.position(source)
    if not (own and other and own.map == other.map):
        return spaces
    x, y = away(own, other)
    far = 0
    while far < min(spaces, MOST_STEPS) and is_free(scene, id, own.moved(x * (far + 1), y * (far + 1))):
        far += 1
    if far:
        scene.push(id, x * far, y * far)
    return far


def away(own: Position, other: Position) -> tuple[int, int]:
    dx, dy = own.x - other.x, own.y - other.y
    longer = max(abs(dx), abs(dy))
    return (round(dx / longer), round(dy / longer)) if longer else (1, 0)


def carry(scene: GameScene, id: str, path: Sequence[Point]) -> None:
    """Moves someone as the path leads whoever holds them, or else to the last free space on that way."""
    if own := scene.position(id):
        spaces = (own.moved(x - path[0][0], y - path[0][1]) for x, y in reversed([*_steps(path), path[-1]]))
        if space := next((one for one in spaces if is_free(scene, id, one)), None):
            scene.carry(id, space.x, space.y)


def swap(scene: GameScene, one: str, other: str) -> None:
    here, there = scene.position(one), scene.position(other)
    if here and there and here.map == there.map:
        scene.carry(one, there.x, there.y)
        scene.carry(other, here.x, here.y)
