"""These small parts are the same in every game, whatever its order."""

from collections.abc import Callable
from typing import Any, Literal

from ..engine.action import Action
from ..engine.actions import WAIT
from ..engine.actions.impact_forms import impact_fields, read_impact
from ..engine.errors import Refusal, invalid
from ..engine.fields import Field
from ..engine.model import Move
from ..engine.scene import Scene
from ..engine.text import t

__all__ = [
    "BLOW",
    "NEXT_BUTTON",
    "WAIT",
    "CardState",
    "deal_blow",
    "gm_actions",
    "impact_fields",
    "read_impact",
]

CardState = Literal["done", "active", "waiting"]

NEXT_BUTTON: dict[str, Any] = {"primary": True, "hotkey": "e", "gesture": "next"}
"""These keywords make an offer the one that moves play on, with the same key in every game."""

BLOW = (
    Field.target(t("Target"), optional=True, folded=True),
    Field.number("damage", t("Damage"), optional=True, folded=True),
)
"""With these fields an action carries the damage that the table rolled, where we do not run attacks."""


def deal_blow(scene: Scene[Any], move: Move, target: str | None = None) -> None:
    """Deals the damage of `BLOW`, if any was given. `target` is whom the action was aimed at before."""
    if move.get("damage"):
        if (target := move.get("target", target)) not in scene.state.combatants:
            raise invalid(t("Pick whom the damage is for."), "target")
        scene.hurt(target, move["damage"])


def gm_actions(
    *handlers: Callable[[Scene[Any], Move], None], closed: Callable[[Scene[Any], Move], Refusal] | None = None
) -> dict[str, Action]:
    """Makes each handler an action that the GM may send at any moment, under the handler's own name."""
    return {
        run.__name__: Action(run, "gm", "nothing", closed) if closed else Action(run, "gm", "nothing")
        for run in handlers
    }
