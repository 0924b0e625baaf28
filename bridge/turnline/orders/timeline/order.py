"""Who comes when, and the few ways in which a marker or a turn may change."""

from collections.abc import Container, Iterator, Mapping
from math import inf
from typing import NamedTuple

from ...engine.errors import Refusal
from ...engine.scene import Scene
from ...engine.text import plural, secret, t, who
from .state import Marker, T, Timeline, Turn

UNROLLED = [0]


class Standing(NamedTuple):
    """Sorts markers into acting order: the lower goes first."""

    slot: int
    pin: float
    stats: tuple[int, ...]
    roll_off: list[int]
    arrival: int

    @property
    def but_for_arrival(self) -> tuple[object, ...]:
        """Those for whom this is equal are tied."""
        return self[:-1]


def rank(scene: Scene[T], id: str) -> tuple[int, ...]:
    """Sorts those in one slot. Nobody has a marker before they have these stats."""
    return tuple([-int(scene.peek(id, stat) or 0) for stat in scene.game.ties])


def standing(scene: Scene[T], id: str) -> Standing:
    game = scene.game
    marker = game.markers[id]
    pin = inf if marker.pin is None else marker.pin
    return Standing(game.step * marker.at, pin, rank(scene, id), marker.tie or UNROLLED, marker.arrival)


def waiting(scene: Scene[T]) -> list[str]:
    """Those who have a marker and are not in the middle of a turn, in roster order."""
    markers, busy = scene.game.markers, {turn.actor for turn in scene.game.turns}
    return [id for id in scene.present if id in markers and id not in busy]


def queue(scene: Scene[T], at: int | None = None) -> list[str]:
    """Those who wait, in acting order; with `at`, in that slot only."""
    markers = scene.game.markers
    ids = [id for id in waiting(scene) if at is None or markers[id].at == at]
    return sorted(ids, key=lambda id: standing(scene, id)) if len(ids) > 1 else ids


def next_slot(scene: Scene[T]) -> int | None:
    game = scene.game
    slots = [game.markers[id].at for id in waiting(scene)]
    return earlier(game, *slots) if slots else None


def next_of_mob(scene: Scene[T], mob: Container[str]) -> Iterator[str]:
    """Those of a mob who come next in the present slot, each once the turn before is over."""
    for id in queue(scene, scene.game.now):
        if scene.game.turns or scene.game.arriving or id not in mob:
            return
        yield id


def earlier(game: Timeline, *slots: int) -> int:
    return min(slots) if game.step > 0 else max(slots)


def later(game: Timeline, *slots: int) -> int:
    return max(slots) if game.step > 0 else min(slots)


def put_marker(scene: Scene[T], id: str, at: int, why: str) -> None:
    game = scene.game
    game.arrivals += 1
    game.markers[id] = Marker(at, game.arrivals, why)


def opening_results(scene: Scene[T], results: Mapping[str, int]) -> list[int]:
    """The distinct results, best first. A hidden creature takes no rank, since that would leave a gap."""
    seen = {result for id, result in results.items() if not scene.is_hidden(id)}
    return sorted(seen or set(results.values()), reverse=True)


def put_unranked_ahead(scene: Scene[T], results: Mapping[str, int]) -> None:
    """Whoever took no rank goes first in their slot, if they rolled better than the others in it."""
    game, ranked = scene.game, set(scene.game.results)
    best: dict[int, int] = {}
    for id, result in results.items():
        if result in ranked:
            best[game.markers[id].at] = max(result, best.get(game.markers[id].at, result))
    unranked = sorted(set(results.values()) - ranked)
    for id, result in results.items():
        if result not in ranked and result > best.get(game.markers[id].at, result - 1):
            game.markers[id].pin = -1 - unranked.index(result)


def check_on_timeline(scene: Scene[T], id: str) -> str:
    if id not in scene:
        raise Refusal(t("Only a combatant has a marker."))
    if id not in scene.game.markers or scene[id].out:
        raise Refusal(t("{name} is not on the timeline.", name=who(id)))
    return id


def pin(game: Timeline, ids: list[str]) -> None:
    for index, id in enumerate(ids):
        game.markers[id].pin = index


def landing(game: Timeline, id: str) -> int:
    """Where someone's marker would be if their turn ended now. Spending nothing still moves it by one."""
    turn = game.turn_of(id)
    if turn is None:
        return game.markers[id].at
    if turn.back is not None:
        return turn.back + game.step * turn.owed
    return game.now + game.step * (max(turn.spent, 1) + turn.owed)


def charge(scene: Scene[T], id: str, slots: int) -> None:
    """Takes the price of a reaction: at once, or with the move at the end of a turn in progress."""
    game = scene.game
    if turn := game.turn_of(id):
        turn.owed = max(turn.owed + slots, 0)
    elif slots:
        was = game.markers[id].at
        if slots > 0:
            why = t("{amount} later for a reaction", amount=plural(slots, game.unit))
        else:
            why = t("A reaction was cancelled")
        put_marker(scene, id, later(game, game.now, was + game.step * slots), why)


def begin(scene: Scene[T], id: str, *, interrupts: bool = False) -> Turn:
    game = scene.game
    if interrupts:
        for other in game.turns:
            other.waits_for.append(id)
    if game.markers[id].at != game.now:
        put_marker(scene, id, game.now, t("Acts out of order"))
    game.turns.append(turn := Turn(id))
    if id in scene.state.suspended:
        scene.resume_turn(id)
    else:
        scene.begin_turn(id)
    return turn


def put_back(scene: Scene[T], turn: Turn) -> None:
    """Takes back a turn in which nothing has been done. It has not ended, so no effect ends with it."""
    scene.game.turns.remove(turn)
    scene.suspend_turn(turn.actor)
    charge(scene, turn.actor, turn.owed)


def close(scene: Scene[T], turn: Turn, at: int, why: str) -> None:
    """Ends a turn with its marker on `at`, and wakes the turns that it had interrupted."""
    game, id = scene.game, turn.actor
    game.turns.remove(turn)
    put_marker(scene, id, at, why)
    scene.end_turn(id)
    for other in game.turns:
        if id in other.waits_for:
            other.waits_for.remove(id)
            if not other.waits_for:
                text = t("{name} carries on.", name=who(other.actor))
                scene.say(secret(text) if scene.is_hidden(id) else text)
