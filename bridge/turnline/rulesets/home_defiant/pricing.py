"""The slots that an action takes of a turn (RT1, A31). In a long slot, small actions share one (RT21)."""

from math import ceil
from typing import NamedTuple

from turnline import Move, Refusal, t, who

from . import action_table, forms
from .action_table import time_text
from .state import Attempt, GameScene, slot_seconds, slots_for


class Price(NamedTuple):
    slots: int
    spare: int = 0
    """The seconds that it leaves of its last slot."""


def price(scene: GameScene, move: Move, attempt: Attempt) -> Price:
    listed = action_table.slots(scene, attempt.actor, attempt.action)
    moves = _moves(scene, attempt) if attempt.kind.effect == "run" else 1
    usual = _shared(scene, attempt, moves) if scene.game.together else Price(listed * moves)
    slots: int | None = move.get("slots")
    if slots is None:
        return usual
    if slots not in (usual.slots, listed * moves) and attempt.action not in forms.SELF_PRICED:
        if scene.sender.role != "gm":
            raise Refusal(t("Only the GM can change a cost."), code="forbidden", field=["slots"])
        scene.say(
            t(
                "The GM makes {name}’s action cost {time}.",
                name=who(attempt.actor),
                time=time_text(scene, slots),
            ),
            "override",
        )
    return Price(slots, scene.game.creatures[attempt.actor].spare)


def _shared(scene: GameScene, attempt: Attempt, moves: int) -> Price:
    seconds, spare = attempt.kind.cost * moves, scene.game.creatures[attempt.actor].spare
    if attempt.kind.effect == "run" and "distance" not in attempt.args and seconds:
        seconds = max(seconds, slot_seconds(scene))
        if speed := scene.peek(attempt.actor, "speed"):
            attempt.args["up_to"] = int(speed) * (seconds // attempt.kind.cost)
    slots = slots_for(scene, max(seconds - spare, 0))
    return Price(slots, spare + slots * slot_seconds(scene) - seconds)


def _moves(scene: GameScene, attempt: Attempt) -> int:
    """The Moves that a run needs on top of the Movement left (A31). With no distance, one whole Move."""
    attempt.args["left"] = 0
    if "distance" not in attempt.args:
        return 1
    needed = int(attempt.args["distance"]) + int(attempt.args["terrain"]) - int(attempt.args.get("free", 0))
    short = needed - scene.game.creatures[attempt.actor].movement
    speed = scene.stat(attempt.actor, "speed")
    if short > 0 and speed <= 0:
        raise Refusal(t("{name} has no Speed to move with.", name=who(attempt.actor)), "A31")
    moves = ceil(short / speed) if short > 0 else 0
    attempt.args["left"] = moves * speed - short
    return moves
