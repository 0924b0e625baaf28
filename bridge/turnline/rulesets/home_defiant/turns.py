"""What starts and stops with a turn, and with being taken out (A31, RT10, RT13)."""

from turnline import Refusal, because, t, who
from turnline.orders.parts import WAIT
from turnline.orders.timeline import Turn, order

from . import long_actions, reaction_windows, rolloff, tags
from .state import GameScene

NOT_UP = because("It is not {actor}’s turn.", "T12")


def open_turn(scene: GameScene, id: str) -> Turn:
    """Someone's turn, in which they are free to act. Not even a GM can force an action into a reaction."""
    turn = scene.game.turn_of(id)
    if turn is None or scene.game.stack:
        raise Refusal(WAIT)
    return turn


def begin(scene: GameScene, id: str, *, interrupts: bool = False) -> Turn:
    creature = scene.game.creatures[id]
    if creature.delay:
        scene.say(t("{name}’s Delay lapses.", name=who(id)))
    creature.delay, creature.call, creature.reacted = None, "", 0
    rolloff.call_off(scene)
    return order.begin(scene, id, interrupts=interrupts)


def close(scene: GameScene, turn: Turn, at: int, why: str) -> None:
    id = turn.actor
    creature, counters = scene.game.creatures[id], scene[id].counters
    if tags.SPELLCASTING in counters:
        counters[tags.SPELLCASTING] = min(counters[tags.SPELLCASTING], creature.retained)
    creature.movement = creature.retained = creature.spare = 0
    creature.triggered, creature.interrupted, creature.sidestep = False, None, False
    order.close(scene, turn, at, why)
    if scene[id].falling:
        scene.take_out(id)


def drop(scene: GameScene, id: str) -> None:
    marker = scene.game.markers.get(id)
    if marker is None or marker.at != scene.game.now or not scene.option("last_turn"):
        scene.take_out(id)
        return
    scene[id].falling = True
    scene.say(t("{name} goes down, but still has this slot’s turn.", name=who(id)))
    stop_plans(scene, id)
    scene.withdraw(prompt for prompt in scene.prompts(reaction_windows.REACTION) if prompt.actor == id)


def stop_plans(scene: GameScene, id: str) -> None:
    long_actions.lose(scene, id)
    scene.game.creatures[id].delay = None
