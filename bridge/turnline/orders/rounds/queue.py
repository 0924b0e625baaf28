"""Works out which turns are still to come, and who may take the next. Nothing here changes a scene.

Each function takes the `game` apart from the scene, so that it can also look into the next round.
"""

from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from ...engine.model import Side
from ...engine.naming import family
from .hooks import MOST_TURNS, hooks
from .manifest import SEGMENTS
from .state import GameScene, Place, Rounds

Spot = tuple[int, Place]
"""A turn or an event that is to come: its part of the round, and its place."""

FAST, SLOW = 1, 0
"""The scores of the two declarations."""


def other(side: Side) -> Side:
    return "npc" if side == "pc" else "pc"


def next_round(game: Rounds) -> Rounds:
    """The game as the next round would find it, before any roll or deal. It shares the same places."""
    order = game.order
    first, due = game.first, game.due
    if first and not order.opens_again:
        first = other(first)
    if not order.has_opener:
        due = None
    elif order.opens_again or order.next != "alternate":
        due = first
    held = [turn for turn in game.turns if turn.state == "held"]
    cleared = replace(
        game, part=1, turns=held, gone={}, count=None, went=[], mates=[], barred={}, opening=None
    )
    return replace(cleared, round=game.round + 1, first=first, due=due)


def score_in(game: Rounds, place: Place, part: int) -> int:
    """A score as interrupts and finished passes leave it."""
    return place.value - place.paid - (game.order.step * (part - 1) if game.order.turns == "passes" else 0)


def waiting(scene: GameScene, game: Rounds) -> Iterator[Spot]:
    """The rest of the round, in order."""
    if game.order.place == "slot":
        yield from _slots(scene, game)
        return
    holders = {turn.actor for turn in game.turns if turn.state == "held" and game.order.wait == "hold"}
    for part in range(game.part, _last_part(scene, game) + 1):
        for place in game.places:
            is_open = game.gone.get(place.key, 0) < part and not scene[place.actor].out
            if is_open and (place.event or place.actor not in holders) and _acts(scene, game, place, part):
                yield part, place


def _last_part(scene: GameScene, game: Rounds) -> int:
    order = game.order
    if order.turns == "chart":
        return SEGMENTS
    if order.turns == "passes":
        return min(max((place.value for place in game.places), default=0) // order.step + 1, MOST_TURNS)
    if order.turns == "repeats":
        return min(max((hooks(scene).turns_of(scene, id) for id in scene.present), default=1), MOST_TURNS)
    return 1


def _acts(scene: GameScene, game: Rounds, place: Place, part: int) -> bool:
    turns = game.order.turns
    if place.only:
        return place.only == (game.round, part)
    if place.event:
        return part == (SEGMENTS if turns == "chart" else 1)
    if turns == "chart":
        chart, speed = hooks(scene).spec.chart, hooks(scene).turns_of(scene, place.actor)
        is_free = speed > 0 and part >= game.barred.get(place.actor, 0)
        return is_free and part in chart[min(speed, len(chart)) - 1]
    if turns == "repeats":
        return part <= hooks(scene).turns_of(scene, place.actor)
    return turns not in ("passes", "countdown") or score_in(game, place, part) > 0


def turns_left(scene: GameScene, game: Rounds) -> Counter[str]:
    """How many slots each combatant has yet to fill this round."""
    own = Counter(place.actor for place in game.places if not place.event)
    return Counter({id: own[id] for id in scene.present}) - Counter(game.went)


def _slot_sharers(scene: GameScene, id: str) -> tuple[str, str]:
    """Who shares slots. The hidden keep to their own, or players would see a slot go to nobody."""
    return scene[id].side, id if scene.is_hidden(id) else ""


def _slots(scene: GameScene, game: Rounds) -> Iterator[Spot]:
    """A slot that nobody is left to fill is passed over."""
    fillers = Counter(_slot_sharers(scene, id) for id in turns_left(scene, game).elements())
    for place in game.places:
        if game.has_gone(place):
            continue
        sharers = _slot_sharers(scene, place.actor)
        if place.event:
            if not scene[place.actor].out:
                yield 1, place
        elif fillers[sharers] > 0:
            fillers[sharers] -= 1
            yield 1, place
    # Someone who took their slot may have left, or changed sides, with a slot of their own unused.
    for place in game.places:
        if not place.event and fillers[sharers := _slot_sharers(scene, place.actor)] > 0:
            fillers[sharers] -= 1
            yield 1, place


def group_key(scene: GameScene, id: str) -> tuple[object, ...]:
    """What those who go together have in common. Under another alias, a monster is not one of them."""
    identity = scene.cast[id]
    if scene.game.order.groups and scene[id].side == "npc":
        return family(identity.name), family(identity.alias)
    return (id,)


def choices(scene: GameScene, game: Rounds) -> dict[str, Place]:
    """Who may take the next turn, each with the place that they would use."""
    order = game.order
    places = [place for _, place in waiting(scene, game) if not place.event]
    if not places:
        return {}
    if order.apart and order.place != "slot":
        places = [place for place in places if place.actor != game.last] or places
    head = places[0]
    side = scene[head.actor].side
    if order.place == "slot":
        sharers = _slot_sharers(scene, head.actor)
        found = {id: head for id in turns_left(scene, game) if _slot_sharers(scene, id) == sharers}
    elif mates := [place for place in places if place.actor in game.mates]:
        return {mates[0].actor: mates[0]}
    else:
        if order.next == "order":
            places = [head]
        elif order.next == "pick":
            places = [one for one in places if one.rank == head.rank and scene[one.actor].side == side]
        elif order.next == "alternate" and (due := game.due or (None if order.has_opener else side)):
            places = [one for one in places if scene[one.actor].side == due] or places
        found = {}
        for place in places:
            found.setdefault(place.actor, place)
    if order.apart and len(found) > 1:
        found.pop(game.last, None)
    return found


def coming(scene: GameScene) -> dict[str, Place]:
    """Who may go once the present turn has ended, if that can be known before anything is rolled."""
    game = scene.game
    if found := choices(scene, game):
        return found
    known = game.order.kept or game.order.score == "none"
    return choices(scene, next_round(game)) if known else {}


def is_a_choice(scene: GameScene, found: dict[str, Place]) -> bool:
    """Whether there is anything to decide. A group goes one after another, and a fast turn may be slow."""
    order = scene.game.order
    if order.picks and order.score == "declared" and not scene.game.mates:
        return any(place.value == FAST for place in found.values()) or len(found) > 1
    if order.place == "slot":
        return len(found) > 1
    return len({group_key(scene, id) for id in found}) > 1


def nameable(scene: GameScene) -> list[str]:
    """Who can be named to go next. If only hidden ones are left, players are shown the next round's."""
    found = list(coming(scene))
    if all(scene.is_hidden(id) for id in found):
        return list(dict.fromkeys((*found, *choices(scene, next_round(scene.game)))))
    return found
