"""Draws a round. An order that is kept runs on into the next round; any other shows who has gone."""

from collections.abc import Iterator
from typing import NamedTuple

from ...engine.actions import counters
from ...engine.scene import dying
from ...engine.scene.concentration import is_incapacitated
from ...engine.text import numbers, secret, t, who
from ...engine.track import Card, Lane, Track
from ..parts import CardState
from . import deck, queue, scoring, summons, turns
from .choices import NUMBERED
from .hooks import hooks
from .state import GameScene, Place, Rounds, Turn

_SLOTS = {"pc": t("PC slot"), "npc": t("NPC slot")}
_CHOOSING = {
    ("pc", False): t("The PCs choose who goes next."),
    ("npc", False): t("The NPCs choose who goes next."),
    ("pc", True): t("The PCs choose who takes a fast turn."),
    ("npc", True): t("The NPCs choose who takes a fast turn."),
}
_TIES = {
    "listed": t("Whoever was added first wins a tie."),
    "pc": t("PCs win ties."),
    "npc": t("NPCs win ties."),
    "roll": t("Ties are rolled off."),
}
_NOTES = {"aside": t("interrupted"), "following": t("steps in next"), "granted": t("extra turn")}
_CARD_STATES: dict[str, CardState] = {"up": "active", "done": "done"}


class _Coming(NamedTuple):
    """A turn or an event that is to come, with the game as it will stand in that round."""

    game: Rounds
    part: int
    place: Place
    is_lost: bool = False

    @property
    def when(self) -> tuple[int, int]:
        return self.game.round, self.part


def moment(scene: GameScene, game: Rounds, part: int) -> str:
    """Such as "Round 2", or "Round 2, pass 3"."""
    round = f"{hooks(scene).spec.words.round} {game.round}"
    if not game.order.in_parts:
        return round
    if game.order.turns == "chart":
        return t("{round}, segment {part}", round=round, part=part)
    return t("{round}, pass {part}", round=round, part=part)


def draw(scene: GameScene) -> Track:
    game = scene.game
    return Track(
        [lane for lane in _Drawing(scene).lanes() if lane.cards],
        moment(scene, game, game.part),
        game.round,
        notices=[*game.reminders, *_between_turns(scene), *_reminders_of_the_down(scene)],
        waiting=_waiting_for(scene),
        open_order=game.order.picks and not (game.mates or turns.lined_up(scene)),
    )


def _between_turns(scene: GameScene) -> Iterator[str]:
    """Reminds the GM of what can be spent as another's turn ends, such as legendary actions."""
    game, name = scene.game, hooks(scene).spec.between_turns
    up = game.up.actor if game.up else ""
    for id in scene.present if name and scene.state.status == "running" else ():
        pool = next((one for one in counters.pools(scene, id) if one.name == name and one.value), None)
        if pool is None or id == up or is_incapacitated(scene, id):
            continue
        points = t("{label} ({value} left)", label=pool.label, value=pool.value)
        if up and id in queue.coming(scene):
            yield t(
                "{name} may spend {points} as {other}’s turn ends.",
                name=who(id),
                points=points,
                other=who(up),
            )
        elif game.last not in ("", id):
            yield t(
                "{name}’s turn has ended, so {other} may spend {points}.",
                name=who(game.last),
                other=who(id),
                points=points,
            )


def _reminders_of_the_down(scene: GameScene) -> Iterator[str]:
    for id, one in scene.state.combatants.items():
        if one.falling and dying.is_dying(scene, id):
            rule = scene.at_zero(id)
            if rule.death_roll == "remind" and (rule.due == "round" or id in scene.state.acting):
                yield f"{who(id)}: {rule.label}"


def _waiting_for(scene: GameScene) -> str:
    game = scene.game
    found = queue.choices(scene, game) if game.order.picks and not game.up else {}
    sides = {scene[id].side for id in found if not scene.is_hidden(id)}
    if game.order.has_opener and game.first is None and game.opening_roll:
        if game.opening_roll >= turns.PLAYERS_CHOOSE_FROM:
            return t(
                "The d10 shows {result}, so the players choose who takes the first turn.",
                result=game.opening_roll,
            )
        return t(
            "The d10 shows {result}, so the GM chooses who takes the first turn.", result=game.opening_roll
        )
    if len(sides) > 1:
        return t("Choose who goes next.")
    if not sides:
        return ""
    fast = game.order.score == "declared" and next(iter(found.values())).value == queue.FAST
    text = _CHOOSING[min(sides), fast]
    # The NPCs' choice has to read the same as a hidden one's turn.
    return text if sides == {"pc"} else secret(text)


class _Drawing:
    def __init__(self, scene: GameScene) -> None:
        self.scene, self.game, self.order = scene, scene.game, scene.game.order
        self.words = hooks(scene).spec.words
        self.places = {place.key: place for place in self.game.places}
        self.keys: dict[str, int] = {}
        self.shown_losing: set[str] = set()
        self.shows_next_round = self.order.kept and not self.order.picks

    def lanes(self) -> list[Lane]:
        scene, game = self.scene, self.game
        now = self._lane(game, game.part)
        now.now = True
        # Cards that are still to play take their keys first, so that a key follows the card that matters.
        now.cards = [self._turn(turn) for turn in filter(None, (game.up, *turns.lined_up(scene)))]
        held = [self._turn(turn) for turn in game.turns if turn.state == "held"]
        lanes = [now]
        lane_is_for = (game.round, game.part)
        for turn in self._ahead():
            if turn.when != lane_is_for:
                lanes.append(self._lane(turn.game, turn.part))
                lane_is_for = turn.when
            lanes[-1].cards.append(self._coming(*turn))
        if self.order.place == "slot":
            left = queue.turns_left(scene, game)
            lanes.append(Lane(None, t("Yet to go"), [self._card(id, None, "waiting") for id in left]))
        self._add_summons(lanes)
        drawn = [*held, *(card for lane in lanes for card in lane.cards)]
        to_play = {card.combatant for card in drawn if card.state != "done"}
        held += [self._card(id, None, "waiting") for id in scene.state.suspended if id not in to_play]
        now.cards[:0] = self._done({card.combatant for card in (*drawn, *held)})
        return [*lanes, Lane(None, self.words.waiting, held)]

    def _add_summons(self, lanes: list[Lane]) -> None:
        """Each summon's card stands behind its summoner's next."""
        if not self.game.summons:
            return
        shown = {card.combatant for lane in lanes for card in lane.cards}
        for lane in lanes:
            at = 0
            while at < len(lane.cards):
                card, at = lane.cards[at], at + 1
                own = (
                    summons.of(self.scene, card.combatant) if card.combatant and card.state != "done" else []
                )
                lane.cards[at:at] = [self._card(id, None, "waiting") for id in own if id not in shown]
                shown.update(own)

    def _lane(self, game: Rounds, part: int) -> Lane:
        if not self.order.in_parts:
            return Lane(game.round, moment(self.scene, game, part), [])
        if self.order.turns == "chart":
            return Lane(part, t("Segment {part}", part=part), [])
        return Lane(part, t("Pass {part}", part=part), [])

    def _ahead(self) -> list[_Coming]:
        """The turns to come, in order. A kept order goes on until every place has been shown."""
        scene, game = self.scene, self.game
        rounds = [game, queue.next_round(game)] if self.shows_next_round else [game]
        ahead = [_Coming(one, part, place) for one in rounds for part, place in queue.waiting(scene, one)]
        if self.order.place != "slot":
            ahead = self._with_lost_turns(ahead)
            if self.order.picks:
                # The rest of the group that is going comes first, and then those who may be picked.
                due = queue.choices(scene, game)
                ahead.sort(key=lambda one: due.get(one.place.actor) is not one.place)
                ahead.sort(key=lambda one: one.place.actor not in game.mates)
        if not self.shows_next_round:
            return ahead
        return self._whole_segments(ahead) if self.order.turns == "chart" else self._once_each(ahead)

    def _with_lost_turns(self, ahead: list[_Coming]) -> list[_Coming]:
        losing, kept = set(self.game.forfeits), []
        for one in ahead:
            if one.place.actor in losing and one.place.is_regular:
                losing.remove(one.place.actor)
                one = one._replace(is_lost=True)
            kept.append(one)
        return kept

    def _once_each(self, ahead: list[_Coming]) -> list[_Coming]:
        """Leaves out the next round's turns of those who have a card already."""
        this_round = [one for one in ahead if one.game is self.game]
        if self.order.in_parts:
            return this_round
        shown = {turn.place for turn in self.game.turns if turn.state != "done"}
        shown |= {one.place.key for one in this_round if not one.is_lost}
        return this_round + [one for one in ahead if one.game is not self.game and one.place.key not in shown]

    def _whole_segments(self, ahead: list[_Coming]) -> list[_Coming]:
        """Shows segments until each place has had a card."""
        game = self.game
        # How far it reaches must not depend on anyone hidden, and no segment may come twice.
        ahead = [one for one in ahead if one.game is game or one.part < game.part]
        firsts = {one.place.key: one.when for one in reversed(ahead) if not one.is_lost}
        needed = [when for key, when in firsts.items() if not self.scene.is_hidden(self.places[key].actor)]
        last = max(needed, default=(game.round, game.part))
        return [one for one in ahead if one.when <= last or one.when == firsts.get(one.place.key)]

    def _done(self, drawn: set[str | None]) -> list[Card]:
        """Who has gone in this part of the round, and anyone else who has no card."""
        scene, game = self.scene, self.game
        over = [turn for turn in game.turns if turn.state == "done" and turn.part == game.part]
        cards = [self._turn(turn) for turn in over if not (self.shows_next_round or scene[turn.actor].out)]
        drawn |= {*game.arriving, *(card.combatant for card in cards)}
        own = {place.actor: place for place in reversed(game.places) if not place.event}
        return [self._card(id, own.get(id), "done") for id in scene.present if id not in drawn] + cards

    def _turn(self, turn: Turn) -> Card:
        card = self._card(turn.actor, self.places.get(turn.place), _CARD_STATES.get(turn.state, "waiting"))
        note = t("readied action") if turn.reacts and turn.state == "up" else _NOTES.get(turn.state)
        card.notes = (note, *card.notes) if note and turn.actor not in self.game.summons else card.notes
        return card

    def _coming(self, round: Rounds, part: int, place: Place, is_lost: bool) -> Card:
        if is_lost:
            card = Card(self._key(f"{place.key}:lost"), place.actor, who(place.actor), "done")
            card.notes = (t("loses this turn: {why}", why=t(self.game.forfeits[place.actor])),)
            card.score, card.why = self._score(place, round, part), self._why(place)
            self.shown_losing.add(place.actor)
            return card
        if place.event:
            label = turns.event_label(self.scene, place)
            return Card(self._key(place.key), None, label, "waiting", why=place.why, score=str(place.value))
        card = self._card(place.actor, place, "waiting", round, part)
        if self.order.place == "slot":
            label = _SLOTS[self.scene[place.actor].side]
            card.combatant, card.notes = None, ()
            card.label = secret(label, of=place.actor) if self.scene.is_hidden(place.actor) else label
        return card

    def _key(self, start: str) -> str:
        """A place's first card has its key. Keys of its other cards begin with it."""
        count = self.keys[start] = self.keys.get(start, 0) + 1
        return start if count == 1 else f"{start}:{count}"

    def _card(
        self, id: str, place: Place | None, state: CardState, round: Rounds | None = None, part: int = 0
    ) -> Card:
        game = self.game
        card = Card(self._key(place.key if place else f"of {id}"), id, who(id), state)
        if summoner := self.scene[id].summoner:
            card.notes += (t("{name}’s summon", name=who(summoner)),)
        if id in game.readied:
            card.notes += (t("readied"),)
        if (lost := game.forfeits.get(id)) and id not in self.shown_losing and state != "waiting":
            card.notes += (t("loses the next turn: {why}", why=t(lost)),)
        if place:
            card.score = self._score(place, round or game, part or game.part)
            card.why = self._why(place)
            if self.order.score == "card" and deck.is_joker(place.value) and self.words.joker:
                card.notes += (self.scene.result(place.actor, self.words.joker),)
            if place.only:
                card.notes += (t("held turn"),)
        return card

    def _score(self, place: Place, round: Rounds, part: int) -> str:
        order = self.order
        if order.score == "declared":
            return t("Fast") if place.value == queue.FAST else t("Slow")
        if order.score == "card":
            return self.scene.result(place.actor, deck.name(order.deck, place.value))
        if order.score == "none" or (place.moved and order.wait == "delay"):
            return ""
        text = str(queue.score_in(round, place, part))
        is_stat = order.score == "stat" and not place.given
        return numbers(place.actor, text) if is_stat else self.scene.result(place.actor, text)

    def _why(self, place: Place) -> str:
        scene, order, id = self.scene, self.order, place.actor
        if order.score in ("none", "declared"):
            return place.why or (t("They go when they are picked.") if order.picks else "")
        first = t("The lowest goes first.") if order.lowest_first else t("The highest goes first.")
        parts = [scene.result(id, f"{place.why}. ") if place.why else "", scoring.stats_behind(scene, id)]
        parts.append(first if place.rank[0] else t("They go last, whatever their score."))
        return "".join(parts) + (f" {_TIES[order.ties]}" if order.score in NUMBERED else "")
