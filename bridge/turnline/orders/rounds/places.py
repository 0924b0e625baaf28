"""Keeps the list of places in order: ranking them, moving them and passing them by."""

from collections.abc import Iterable

from ...engine.scene import ROUND
from .hooks import hooks
from .state import GameScene, Place

SCORE, FRACTION = 1, 2
"""Where these stand in a rank."""


def basis(scene: GameScene, id: str) -> list[int]:
    """All that someone's stats say of their rank: their bonus, whether they go last, and tie-breaks."""
    rules = hooks(scene)
    ties = [int(scene.peek(id, stat.field.name) or 0) for stat in rules.spec.breaking_ties]
    return [rules.bonus(scene, id), rules.amount(scene, id, "last"), *ties]


def signed(scene: GameScene, value: int) -> int:
    order = scene.game.order
    return -value if order.lowest_first and order.score != "declared" else value


def rank(scene: GameScene, place: Place, fraction: int = 0) -> None:
    """Works out a place's rank afresh. It does not move it."""
    game, side = scene.game, scene[place.actor].side
    order = game.order
    place.basis = basis(scene, place.actor)
    _, last, *ties = place.basis
    if order.place == "side":
        ties = []
    favoured = game.first if order.has_opener and order.place == "side" else order.ties
    score = signed(scene, place.value - place.paid)
    place.rank = [int(not last), score, fraction, *ties, int(side == favoured)]


def insert(scene: GameScene, new: Iterable[Place], *, late: bool = False) -> None:
    """Puts places behind all of their rank or above. A `late` one waits if its count has gone by."""
    game = scene.game
    for place in new:
        at = len(game.places)
        while at and game.places[at - 1].rank < place.rank:
            at -= 1
        game.places.insert(at, place)
        if late and game.count is not None:
            place.joined = game.count
            if place.rank > game.count:
                game.gone[place.key] = game.part


def resort(scene: GameScene, place: Place) -> None:
    """Moves a place to where its rank now puts it. If it has not gone, it is still owed its turn."""
    scene.game.places.remove(place)
    insert(scene, [place])


def correct(scene: GameScene, place: Place) -> None:
    """Puts a place where its rank would have put it at first. A latecomer waits if it would have then."""
    game = scene.game
    resort(scene, place)
    at = game.places.index(place)
    while at and _yields_to(game.places[at - 1], place):
        game.places[at - 1 : at + 1] = place, game.places[at - 1]
        at -= 1
    if place.joined is not None and all(turn.place != place.key for turn in game.turns):
        game.gone.pop(place.key, None)
        if place.rank > place.joined:
            game.gone[place.key] = game.part


def _yields_to(other: Place, place: Place) -> bool:
    return other.rank == place.rank and other.born > place.born and not other.moved


def leave_effects_behind(scene: GameScene, place: Place) -> None:
    """Before a place moves or goes: the effects that count from it count from the one that follows it now."""
    game = scene.game
    heir = next(iter(game.places[game.places.index(place) + 1 :]), None)
    comes_this_round = heir is None or not game.has_gone(heir)
    for until in scene.ends():
        if (until.on, until.of) == (ROUND, place.key):
            until.of = heir.key if heir else None
            until.count += game.has_gone(place) and comes_this_round


def move_before(scene: GameScene, place: Place, other: Place | None) -> None:
    """Moves a place in front of another, or last. It takes its neighbour's rank, so the list stays sorted."""
    places = scene.game.places
    if place is not other:
        place.rank = list((other or places[-1]).rank)
        places.remove(place)
        places.insert(places.index(other) if other else len(places), place)


def mark_gone(scene: GameScene, used: Iterable[Place]) -> None:
    """Marks places as gone for this part of the round, which ends the effects that were counted from them."""
    game = scene.game
    for place in used:
        if not game.has_gone(place):
            game.gone[place.key] = game.part
            if game.opening and game.opening.after is None:
                game.opening.passed.append(place.key)
            scene.signal(ROUND, place.key)


def reach(scene: GameScene, place: Place) -> None:
    """The order has come to this place, past any in front of it whose actors are out or on hold."""
    game = scene.game
    if game.order.picks:
        mark_gone(scene, [place])
    else:
        mark_gone(scene, game.places[: game.places.index(place) + 1])
        game.count = place.rank


def remove_held(scene: GameScene, id: str) -> None:
    """Removes the place that someone's held turn was due to go on at."""
    remove(scene, [place for place in scene.game.places if place.only and place.actor == id])


def remove(scene: GameScene, old: Iterable[Place]) -> None:
    keys = {place.key for place in old}
    scene.game.places = [place for place in scene.game.places if place.key not in keys]
    for until in scene.ends():
        # With the place gone, the end of the round is the nearest thing to count.
        if until.on == ROUND and until.of in keys:
            until.of = None
