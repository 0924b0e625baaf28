"""The prompts for a roll that the engine itself asks of someone. They hold nobody else up."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..dice import Dice
from ..fields import Field, Scalar
from ..model import Answer
from ..text import t

if TYPE_CHECKING:
    from . import Scene

DEATH, CONCENTRATION = "death_roll", "concentration"
_FACES = (
    Field("faces", "numbers", t("Faces")),
    Field.flag("tabletop", t("Rolled on the tabletop"), folded=True),
)


def ways_to_roll(dice: Dice) -> tuple[Answer, ...]:
    total = Field.number("value", t("Result") if dice.hit_on is None else t("Hits"), min(dice.possible[0], 0))
    return (
        Answer("roll", t("Roll")),
        Answer("typed", t("Enter"), fields=(total,)),
        Answer("faces", t("Enter the dice"), fields=_FACES),
    )


def ask_for_roll(scene: Scene[Any], kind: str, id: str, text: str, dice: Dice, **data: Scalar) -> None:
    scene.ask(kind, id, f"{text} ({dice})", ways_to_roll(dice), "roll", **data).dice = dice


def ask_for_verdict(scene: Scene[Any], id: str, text: str) -> None:
    """Without the stat to roll against, only the table can say."""
    answers = (
        Answer("success", t("Success")),
        Answer("failure", t("Failure")),
        Answer("skip", t("Leave it")),
    )
    scene.ask(DEATH, id, text, answers, "skip")
