"""Deals cards, and asks for those that come from a real deck.

A card is picked at random only as it is dealt. So undo puts cards back, and nobody can learn what is next.
"""

from ...engine.dice import Dice
from ...engine.errors import invalid
from ...engine.fields import Field
from ...engine.model import Answer, Move, Prompt
from ...engine.scene import EVERYONE
from ...engine.text import listing, secret, t, tn, who
from . import deck
from .hooks import hooks
from .state import GameScene

CARD = "card"
"""The kind of prompt that asks for a real card."""
_MOST_REDRAWS = 20


def card_field(scene: GameScene, name: str = "card") -> Field:
    return Field(name, "text", t("Card"), max=60, help=deck.HINTS[scene.game.order.deck])


def ask_for_real_cards(scene: GameScene, wanted: dict[str, int]) -> bool:
    """Asks those who draw from a real deck for so many cards each. Says whether any are still awaited."""
    game, asked = scene.game, {prompt.actor for prompt in scene.prompts(CARD)}
    everyone = game.order.real_cards or EVERYONE in scene.real_dice
    for id, count in wanted.items():
        real = everyone or scene.cast[id].dice == "real" or id in scene.real_dice
        if real and count and id not in asked and id not in game.typed and id not in scene.cup.given:
            answers = (
                Answer("typed", t("Enter"), fields=(card_field(scene),)),
                Answer("deal", t("Deal for me")),
            )
            question = tn(
                "Which card does {name} keep?", "Which {count} cards does {name} keep?", count, name=who(id)
            )
            scene.ask(CARD, id, f"{question} {deck.HINTS[game.order.deck]}", answers, "deal")
    return bool(scene.prompts(CARD))


def answer(scene: GameScene, prompt: Prompt, move: Move) -> None:
    game, id = scene.game, prompt.actor or ""
    game.typed[id] = deck.parse(game.order.deck, move["card"], "card") if move["choice"] == "typed" else []
    held = {one.value: one.actor for one in game.places if one.is_regular}
    held |= {card: other for other, cards in game.typed.items() for card in cards if other != id}
    for card in game.typed[id] if len(set(game.drawn)) < deck.SIZES[game.order.deck] else ():
        # A refusal must not tell a player what someone has whose card they cannot see.
        if (holder := held.get(card)) and holder in scene and _is_open(scene, holder):
            raise invalid(
                t("{name} has {other} already.", name=who(holder), other=deck.name(game.order.deck, card)),
                "card",
            )
    game.drawn += game.typed[id]
    scene.binding = True
    scene.label = t("{name}’s card", name=who(id))


def _is_open(scene: GameScene, id: str) -> bool:
    return scene.sender.role == "gm" or not (scene.is_hidden(id) or scene.result(id, "") != "")


def deal(scene: GameScene, id: str, advantage: int) -> tuple[int, str]:
    """Deals one card, and says how. With `advantage` it is the best of several, or below 0 the worst."""
    game = scene.game
    kind, typed = game.order.deck, game.typed.get(id)
    card, is_real = (typed.pop(0), True) if typed else _draw(scene, id)
    seen = [card]
    if not is_real:
        seen += [_draw(scene, id)[0] for _ in range(min(abs(advantage), _MOST_REDRAWS))]
        best, worst = (min, max) if game.order.lowest_first else (max, min)
        card = best(seen) if advantage >= 0 else worst(seen)
        card = max(filter(deck.is_joker, seen), default=card)  # A Joker is always kept.
        too_low = hooks(scene).amount(scene, id, "redraw")
        while deck.face(kind, card) <= too_low and len(seen) < _MOST_REDRAWS:
            card = _draw(scene, id)[0]
            seen.append(card)
    kept = deck.name(kind, card)
    if len(seen) > 1:
        drawn = listing([deck.name(kind, one) for one in seen])
        line = t("{name} draws {drawn}, and keeps {kept}.", name=who(id), drawn=drawn, kept=kept)
        why = t("Kept {kept} of {drawn}", kept=kept, drawn=drawn)
    else:
        if is_real:
            line = t("{name} draws {kept} (typed in).", name=who(id), kept=kept)
        else:
            line = t("{name} draws {kept}.", name=who(id), kept=kept)
        why = t("Drew {kept}", kept=kept)
    scene.say(scene.result(id, line), "roll")
    return card, why


def _draw(scene: GameScene, id: str) -> tuple[int, bool]:
    """Takes a card out of the deck, and says whether it was given in the command's `rolls`.

    It tries among all the cards, because a die as large as what is left would count the hidden ones' cards.
    A given card is taken at its word, because a refusal would tell who holds it.
    """
    game = scene.game
    size = deck.SIZES[game.order.deck]
    if len(set(game.drawn)) >= size:
        on_the_table = {place.value for place in game.places if not place.event}
        game.drawn = sorted(on_the_table) if len(on_the_table) < size else []
        scene.say(secret(t("The deck has run out, and is shuffled.")))
    while True:
        (card,) = scene.roll_all([(id, Dice(1, size), t("a card"))], ask=False, quiet=True)
        is_real = scene.cup.drawn[-1][1].how != "digital"
        if is_real or card not in game.drawn:
            game.drawn.append(min(max(card, 1), size))
            return game.drawn[-1], is_real


def collect(scene: GameScene) -> None:
    """Between rounds, a deck with Jokers is shuffled only once one has been dealt, and any other always."""
    game = scene.game
    if game.order.deck != "playing" or game.order.score != "card":
        game.drawn = []
    elif any(map(deck.is_joker, game.drawn)):
        game.drawn = []
        holders = [place.actor for place in game.places if not place.event and deck.is_joker(place.value)]
        line = t("A Joker was dealt, so the deck is shuffled.")
        # Players learn of it only if they saw the Joker.
        seen = [id for id in holders if not scene.is_hidden(id) and scene.result(id, line) == line]
        scene.say(line if seen else secret(line))
