"""Draws a timeline: its lanes, why each card stands where it does, and where someone would land."""

from collections.abc import Callable
from functools import lru_cache
from itertools import groupby
from typing import Generic

from ...engine.scene import Scene
from ...engine.text import listing, names, numbers, plural, secret, t, who
from ...engine.track import Card, Lane
from . import order
from .state import T, Timeline

NAMED = 6
"""A forecast names at most so many of those who come first."""

TieReason = Callable[[str, str, bool], str]
"""Words the order of two whose stats are equal; the flag says whether the first of them is ahead."""


def lane(game: Timeline, at: int) -> Lane:
    return Lane(at, game.title_of(at), [], at == game.now)


def lanes(scene: Scene[T], tie_reason: TieReason, *, ties_are_open: bool) -> list[Lane]:
    """With `ties_are_open`, those whom only their arrival separates are shown as tied."""
    game = scene.game
    slots: dict[int, list[str]] = {game.now: []} if game.turns else {}
    for id in order.waiting(scene):
        slots.setdefault(game.markers[id].at, []).append(id)
    drawn = []
    for at in sorted(slots, reverse=game.step < 0):
        drawn.append(one := lane(game, at))
        one.cards = _turn_cards(scene) if at == game.now else []
        if len(one.cards) + len(slots[at]) == 1:
            one.cards += [_card(scene, id) for id in slots[at]]
        else:
            _Slot(scene, one.cards, slots[at], tie_reason).explain(ties_are_open)
    if game.arriving:
        rolling = [Card(id, id, who(id), "waiting", why=t("Has yet to roll")) for id in game.arriving]
        drawn.append(Lane(None, t("Rolling"), rolling))
    return drawn


def _card(scene: Scene[T], id: str) -> Card:
    notes = (t("Last turn"),) if scene[id].falling else ()
    return Card(id, id, who(id), "waiting", notes, scene.game.markers[id].why)


def _turn_cards(scene: Scene[T]) -> list[Card]:
    game, cards = scene.game, []
    for turn in (*game.active, *(turn for turn in reversed(game.turns) if turn.waits_for)):
        cards.append(card := _card(scene, turn.actor))
        if not turn.waits_for:
            card.state = "active"
        else:
            # A hidden creature's interruption has to look like a pause.
            note = t("Suspended")
            card.notes += (secret(note) if all(map(scene.is_hidden, turn.waits_for)) else note,)
    return cards


class _Slot(Generic[T]):
    """A slot that several share. It adds those who wait to `cards`, in order."""

    def __init__(self, scene: Scene[T], cards: list[Card], waiting: list[str], tie_reason: TieReason) -> None:
        self.scene, self.cards, self.tie_reason = scene, cards, tie_reason
        self.busy = {card.key for card in cards}
        self.standing = {id: order.standing(scene, id) for id in (*self.busy, *waiting)}
        cards += [_card(scene, id) for id in sorted(waiting, key=self.standing.__getitem__)]

    def explain(self, ties_are_open: bool) -> None:
        """A card that players see is compared only with others that they see."""
        seen = [card for card in self.cards if not self.scene.is_hidden(card.key)]
        self._compare_neighbours(seen, skip=set())
        if len(seen) < len(self.cards):
            self._compare_neighbours(self.cards, skip={card.key for card in seen})
        waiting = [card for card in seen if card.key not in self.busy] if ties_are_open else []
        for _, run in groupby(waiting, lambda card: self.standing[card.key].but_for_arrival):
            if len(tied := list(run)) > 1:
                for card in tied:
                    card.notes += (t("Tied"),)

    def _compare_neighbours(self, cards: list[Card], skip: set[str]) -> None:
        if len(cards) < 2:
            return
        for index, card in enumerate(cards):
            ahead = index + 1 < len(cards)
            other = cards[index + 1 if ahead else index - 1]
            if card.key not in skip and (reason := self._reason(card.key, other.key, ahead)):
                card.why += f"; {reason}"

    def _reason(self, one: str, other: str, ahead: bool) -> str:
        first, second = (one, other) if ahead else (other, one)
        game = self.scene.game
        if second in self.busy:
            return ""
        if first in self.busy and self.standing[first] > self.standing[second]:
            return t("a turn in progress is never displaced")
        if (pin := game.markers[first].pin) is not None:
            return t("in the order that the GM set") if pin >= 0 else t("by the opening roll")
        stats = zip(game.ties, self.standing[one].stats, self.standing[other].stats, strict=True)
        for stat, own, theirs in stats:
            if own != theirs:
                exact, plain = _comparison(self.scene.rules.stat_fields[stat].label, -own, -theirs, ahead)
                return numbers(one, numbers(other, exact, plain), plain)
        return self.tie_reason(one, other, ahead)


@lru_cache(maxsize=256)
def _comparison(label: str, own: int, theirs: int, ahead: bool) -> tuple[str, str]:
    """With the numbers, and without them."""
    values = {"label": label, "own": own, "theirs": theirs}
    if ahead:
        return t("{label} {own} beats {theirs}", **values), t("higher {label}", label=label)
    return t("{label} {own} loses to {theirs}", **values), t("lower {label}", label=label)


def forecast(scene: Scene[T], id: str, *, ties_are_open: bool) -> tuple[str, int]:
    """Such as "Ana acts again in slot 18, after Bo and Cy.", and that slot."""
    game = scene.game
    turn = game.turn_of(id)
    if turn and not (turn.touched or turn.owed or turn.waits_for):
        return t("{name} is up in {when}.", name=who(id), when=game.name_of(game.now)), game.now
    at = order.landing(game, id)
    own = order.standing(scene, id)
    if turn:
        own = order.Standing(game.step * at, float("inf"), own.stats, order.UNROLLED, game.arrivals + 1)
    before = [other.actor for other in game.turns if other is not turn]
    tied = []
    for other in order.queue(scene):
        theirs = order.standing(scene, other)
        if other != id and ties_are_open and theirs.but_for_arrival == own.but_for_arrival:
            tied.append(other)
        elif theirs < own:
            before.append(other)
    return _acts_again(scene, id, game.name_of(at), before, tied), at


def _acts_again(scene: Scene[T], id: str, when: str, before: list[str], tied: list[str]) -> str:
    earlier = _first_names(scene, before) if _seen(scene, before) else ""
    level = _first_names(scene, tied) if _seen(scene, tied) else ""
    if earlier and level:
        return t(
            "{name} acts again in {when}, after {earlier}, tied with {level}.",
            name=who(id),
            when=when,
            earlier=earlier,
            level=level,
        )
    if earlier:
        return t("{name} acts again in {when}, after {earlier}.", name=who(id), when=when, earlier=earlier)
    if level:
        return t(
            "{name} acts again in {when}, before anyone else, tied with {level}.",
            name=who(id),
            when=when,
            level=level,
        )
    return t("{name} acts again in {when}, before anyone else.", name=who(id), when=when)


def _seen(scene: Scene[T], ids: list[str]) -> list[str]:
    return [id for id in ids if not scene.is_hidden(id)]


def _first_names(scene: Scene[T], ids: list[str]) -> str:
    seen = _seen(scene, ids)
    if len(seen) <= NAMED:
        return names(ids)
    return listing([*map(who, seen[:NAMED]), plural(len(seen) - NAMED, "other")])
