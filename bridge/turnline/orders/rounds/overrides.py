"""What the GM's overrides do to a round, and the GM's corrections of a score or a card."""

from collections.abc import Iterator

from msgspec.structs import replace

from ...engine.errors import Refusal
from ...engine.fields import Field
from ...engine.model import Move
from ...engine.offers import TURN_GROUP, Offer, offer
from ...engine.text import phrase, t, who
from ..overrides import Overrides
from . import dealing, deck, opening, places, queue, scoring, turns
from .choices import NUMBERED
from .state import GameScene, Place, Rounds, Turn


class RoundOverrides(Overrides[Rounds]):
    grant_offer = replace(Overrides.grant_offer, label=t("Grant an extra turn"))
    grant_line = phrase("The GM grants {name} an extra turn.")

    def end_turn(self, scene: GameScene, id: str) -> None:
        if turn := scene.game.turn_of(id, "up"):
            turns.close(scene, turn)

    def interrupt(self, scene: GameScene, id: str, move: Move) -> None:
        """It is the turn that they have begun, or else their next in this part of the round, or an extra."""
        game = scene.game
        begun = game.turn_of(id, "aside", "held", "following") or game.turn_of(id, "granted")
        turns.interrupt(scene)
        if begun:
            turns.make_current(scene, begun)
            return
        if game.order.place == "slot":
            own = game.places_of(id) if queue.turns_left(scene, game)[id] else []
        else:
            due = (place for part, place in queue.waiting(scene, game) if part == game.part)
            own = [place for place in due if place.actor == id and place.is_regular]
        places.mark_gone(scene, own[:1])
        turns.begin_new_turn(scene, id, own[0] if own else None)

    def add_action(self, scene: GameScene, id: str) -> None:
        scene.game.turns.append(Turn(id, "granted", part=scene.game.part))

    def move_before(self, scene: GameScene, key: str, before: str | None, move: Move) -> str:
        game = scene.game
        place = _place_of(scene, key)
        other = _place_of(scene, before) if before else None
        passed = other is not None and game.has_gone(other) and not (game.up and game.up.place == other.key)
        with opening.correcting(scene, [place], own_turn_too=False) as is_open:
            if not is_open or game.round > 1:
                places.leave_effects_behind(scene, place)
            places.move_before(scene, place, other)
            place.why = t("Moved by the GM")
            if passed and not (is_open or scene.in_turn(place.actor)):
                places.mark_gone(scene, [place])
        return t("The GM moves {name} in the order.", name=who(place.actor))

    def offers(self, scene: GameScene) -> Iterator[Offer]:
        order = scene.game.order
        if scene.game.up:
            yield self.skip_offer
        yield from (self.act_now_offer, self.grant_offer)
        if not order.picks:
            yield self.reorder_offer
        card = Field("card", "card", t("Who"))
        if order.score in NUMBERED:
            score = Field.number("score", t("Score"), -1000, 1000)
            yield offer("set_score", t("Set the score"), card, score, place="card", group=TURN_GROUP)
        if order.score == "card":
            face = dealing.card_field(scene, "face")
            yield offer("set_card", t("Type in a card"), card, face, place="card", group=TURN_GROUP)


def _place_of(scene: GameScene, key: str) -> Place:
    """A card's key begins with that of its place, if it has one."""
    place = scene.game.place(key.partition(":")[0])
    if place is None or place.only:
        raise Refusal(t("That card has no place in the order."))
    return place


def _correct(scene: GameScene, key: str, value: int, shown: str) -> None:
    place = _place_of(scene, key)
    if place.event:
        raise Refusal(t("That card has no score of its own. Drag it to move it."))
    id = place.actor
    scene.say(scene.result(id, t("The GM gives {name} {shown}.", name=who(id), shown=shown)), "override")
    scene.label = t("the change of {name}’s place", name=who(id))
    scoring.set_score(scene, place, scoring.Score(value, t("Typed in by the GM")))


def set_score(scene: GameScene, move: Move) -> None:
    """The number is the one that the card should show, whatever passes and interrupts have taken off."""
    game, place = scene.game, _place_of(scene, move["card"])
    taken_off = place.value - queue.score_in(game, place, game.part)
    _correct(scene, move["card"], move["score"] + taken_off, t("a score of {score}", score=move["score"]))


def set_card(scene: GameScene, move: Move) -> None:
    game = scene.game
    card = deck.parse(game.order.deck, move["face"], "face")[0]
    old = _place_of(scene, move["card"]).value
    holder = next((one for one in game.places if one.is_regular and one.value == card != old), None)
    _correct(scene, move["card"], card, deck.name(game.order.deck, card))
    if holder:
        # A deck has each card once, so whoever held it takes the other's.
        line = t("{name} gets {other}.", name=who(holder.actor), other=deck.name(game.order.deck, old))
        scene.say(scene.result(holder.actor, line))
        scoring.set_score(scene, holder, scoring.Score(old, t("Swapped by the GM")))
    if old in game.drawn and all(place.value != old for place in game.places):
        game.drawn.remove(old)
    game.drawn.append(card)
