"""Delay: waiting for an event, and cutting into the turn in which it happens (A10, RT13, RT14)."""

from collections.abc import Iterator

from turnline import Action, Answer, Field, Move, Offer, Refusal, because, offer, t, who
from turnline.orders.timeline import Turn, order

from . import long_actions, reaction_windows, turns
from .state import TURN, Attempt, Delay, GameScene, count_action, npc_secret


def delaying(scene: GameScene) -> dict[str, Delay]:
    return {id: creature.delay for id, creature in scene.game.creatures.items() if creature.delay}


def why_not(scene: GameScene, turn: Turn) -> tuple[str, str]:
    if scene[turn.actor].falling:
        return t("A last turn cannot be put off."), "RT10"
    if turn.back is not None:
        return t("An extra turn cannot be put off."), "RT13"
    return (t("Delay is open only before anything else in a turn."), "RT13") if turn.touched else ("", "")


def delay(scene: GameScene, move: Move) -> None:
    game, id = scene.game, move.by
    turn = turns.open_turn(scene, id)
    if scene[id].falling:
        raise Refusal(*why_not(scene, turn))
    if not game.creatures[id].triggered:
        count_action(game)
    long_actions.lose(scene, id, willingly=True)
    scene.say(
        npc_secret(
            scene,
            id,
            t("{name} delays until: {event}.", name=who(id), event=move["event"]),
            t("{name} delays.", name=who(id)),
        )
    )
    turns.close(scene, turn, game.now + TURN + turn.owed, t("Delayed in slot {at}", at=game.now))
    game.creatures[id].delay = Delay(move["event"], turn.owed)


def trigger(scene: GameScene, move: Move) -> None:
    """Marks a Delay to fire. It queues behind those who outrank it and were fired by the same event."""
    game, id = scene.game, move["target"]
    fresh = (turn.actor for turn in game.turns if game.creatures[turn.actor].triggered and not turn.touched)
    waiting = delaying(scene)[id]
    waiting.behind = [other for other in fresh if order.rank(scene, other) <= order.rank(scene, id)]
    waiting.fired, game.creatures[id].fired_on = True, game.actions_played
    scene.label = t("firing {name}’s Delay", name=who(id))


def _ready(scene: GameScene) -> str | None:
    fired = ((id, one) for id, one in delaying(scene).items() if one.fired)
    free = [id for id, one in fired if not any(map(scene.game.turn_of, one.behind))]
    return reaction_windows.first(scene, free) if free else None


def fire(scene: GameScene) -> bool:
    if (id := _ready(scene)) is None:
        return False
    creature, others = scene.game.creatures[id], delaying(scene)
    owed, creature.delay = others.pop(id).owed, None
    for other in others.values():
        if other.fired:
            other.behind.append(id)
    scene.say(t("{name}’s Delay fires.", name=who(id)))
    turns.begin(scene, id, interrupts=True).owed = owed
    creature.triggered, scene.game.markers[id].why = True, t("Its Delay fired")
    return True


def watch(scene: GameScene, attempt: Attempt) -> str:
    """Where delayers go first, the GM gets the chance to fire one before an action resolves."""
    if scene.option("delay_first") and any(not one.fired for one in delaying(scene).values()):
        text = t(
            "{name} is about to act ({label}). Fire a Delay, or go on.",
            name=who(attempt.actor),
            label=attempt.kind.label,
        )
        reaction_windows.ask(scene, attempt, None, text, [Answer(reaction_windows.PASS, t("Go on"))])
        attempt.watched = True
    return "begin"


def cut_in(scene: GameScene, attempt: Attempt) -> bool:
    """Sets a declared action aside for a delayer who goes first."""
    is_declared = attempt.watched and attempt.stage == "begin"
    if not (is_declared and scene.game.turn_of(attempt.actor) and _ready(scene)):
        return False
    scene.game.creatures[attempt.actor].interrupted = attempt
    return True


def cancel_delay(scene: GameScene, move: Move) -> None:
    scene.game.creatures[move["target"]].delay = None
    scene.say(t("The GM cancels {name}’s Delay.", name=who(move["target"])), "override")
    scene.label = t("cancelling {name}’s Delay", name=who(move["target"]))


EVENT = Field("event", "text", t("Until what happens"), max=120)


def offers(scene: GameScene) -> Iterator[Offer]:
    for id, one in delaying(scene).items():
        if not one.fired:
            again = scene.game.creatures[id].fired_on == scene.game.actions_played
            why = t("Nothing has happened since it last fired.") if again else ""
            label = t("Fire {name}’s Delay", name=who(id))
            yield offer("trigger", label, args={"target": id}, detail=one.event, why=why, rule="RT14")
        yield offer("cancel_delay", t("Cancel the Delay"), args={"target": id}, place="card")


_NOT_DELAYING = because("They are not delaying.", "RT13")
ACTIONS = {
    "delay": Action(delay, closed=turns.NOT_UP),
    "trigger": Action(trigger, "gm", "nothing", _NOT_DELAYING),
    "cancel_delay": Action(cancel_delay, "gm", "nothing", _NOT_DELAYING),
}
