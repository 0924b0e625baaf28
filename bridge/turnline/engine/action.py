"""An action: what it does, who may do it, and what makes a late command for it stale."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from .errors import Refusal
from .model import Move
from .scene import Scene
from .text import t, who

Explain = Callable[[Scene[Any], Move], Refusal]


def because(message: str, rule: str | None = None) -> Explain:
    """A fixed reason why an action is not on offer. "{actor}" stands for the actor's name."""
    if "{actor}" in message:
        return lambda _, move: Refusal(t(message, actor=who(move.actor or "")), rule)
    return lambda _, __: Refusal(t(message), rule)


_NOT_NOW = because("That cannot be done now.")


@dataclass(frozen=True)
class Action:
    """What an action does, who may ever do it, and what makes a late command stale.

    `by`: "actor" takes an actor, whom the sender must own; "owner" takes `targets` or a `target` as its
    first field, likewise.

    `answers`: "turn" is stale once the actor has acted or the turn has ended; "action" also once whoever
    is up has done more; "latest" means the next or the last of something, and is stale after any step;
    "nothing" only once its actor, if any, has acted.
    Only actions that answer nothing stay open while play waits for real dice.
    """

    run: Callable[[Scene[Any], Move], None]
    by: Literal["actor", "gm", "owner", "anyone"] = "actor"
    answers: Literal["turn", "action", "latest", "nothing"] = "turn"
    closed: Explain = _NOT_NOW
