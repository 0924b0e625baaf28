"""What all reactions share: the window in which they are gathered, and their price (RT15, RT16)."""

from collections.abc import Iterable

from turnline import Answer, Prompt, t
from turnline.orders.timeline import order

from . import action_table
from .action_table import time_text
from .state import Attempt, GameScene, on_timeline

REACTION = "reaction"
PASS = "pass"
IDS = {
    "dodge": "dodge.dodge",
    "dive": "dodge.dive",
    "defend": "dodge.defend",
    "sacrifice": "defend.sacrifice",
}
"""The defensive reactions, from the word that answers a prompt to the action's id."""


def can_react(scene: GameScene, id: str) -> bool:
    return on_timeline(scene, id) and not scene[id].falling


def may_know(scene: GameScene, id: str, about: str) -> bool:
    """Asking a player about someone hidden would give them away, and nobody reacts to an enemy who Hides."""
    if scene[about].unseen and scene[about].side != scene[id].side:
        return False
    return scene[id].side == "npc" or not scene.is_hidden(about)


def ask(
    scene: GameScene,
    attempt: Attempt,
    actor: str | None,
    text: str,
    answers: Iterable[Answer],
    default: str = PASS,
) -> None:
    prompt = scene.ask(REACTION, actor, text, answers, default, deed=attempt.key)
    prompt.involved = tuple(dict.fromkeys(filter(None, (attempt.actor, attempt.target, actor))))


def prompts(scene: GameScene, attempt: Attempt) -> list[Prompt]:
    return [prompt for prompt in scene.prompts(REACTION) if prompt.data["deed"] == attempt.key]


def always(scene: GameScene, id: str, *orders: str) -> bool:
    """Whether a standing order would answer for someone at once, so that asking them stops nobody."""
    return any(scene.cast[id].orders.get(order) == "always" for order in orders)


def stop_asking(scene: GameScene, attempt: Attempt, id: str | None) -> None:
    scene.withdraw(prompt for prompt in prompts(scene, attempt) if prompt.actor == id)


def first(scene: GameScene, ids: Iterable[str]) -> str | None:
    """Of rival volunteers, by Focus and Dexterity, and then by the roster: never by who clicked first."""
    able = {id for id in ids if can_react(scene, id)}
    return min(filter(able.__contains__, scene.present), key=lambda id: order.rank(scene, id), default=None)


def price(scene: GameScene, id: str, word: str) -> int:
    if scene.option("free_defence"):
        return 0
    return action_table.reaction_slots(scene, id, IDS[word])


def detail(scene: GameScene, id: str, slots: int) -> str:
    if slots and scene.game.turn_of(id):
        return t("{time} more after this turn", time=time_text(scene, slots))
    return shift(scene, id, slots)


def shift(scene: GameScene, id: str, slots: int) -> str:
    at = scene.game.markers[id].at
    return t("next turn {at} → {number}", at=at, number=at + slots) if slots else t("free")


def answer_for(scene: GameScene, id: str, word: str, more: str = "") -> Answer:
    cost = detail(scene, id, price(scene, id, word))
    return Answer(
        word, action_table.REACTIONS[IDS[word]].label, f"{cost}, {more}" if more else cost, order=word
    )


def pay(scene: GameScene, id: str, slots: int) -> str:
    """Takes a reaction's price, and words it for the journal."""
    creature = scene.game.creatures[id]
    creature.reacted = max(slots, 0)
    order.charge(scene, id, slots)
    if creature.delay:
        creature.delay.owed = max(creature.delay.owed + slots, 0)
    return f" ({time_text(scene, slots)})" if slots else ""
