"""The blanks in which the GM says what an effect or an event does, and the words that describe it."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from .. import limits
from ..dice import Dice
from ..errors import invalid
from ..fields import Field
from ..impacts import in_this_game
from ..model import Impact
from ..ruleset import Ruleset
from ..scene import Scene
from ..text import t

NO_CHECK = "none"
_PASSING = (
    ("avoids", t("Avoids it")),
    ("halves", t("Halves it")),
    ("ends", t("Avoids it, and ends the effect")),
    ("outlasts", t("Ends the effect, after the damage")),
)


@lru_cache(maxsize=128)
def impact_fields(rules: Ruleset[Any]) -> tuple[Field, ...]:
    checks = ((NO_CHECK, t("No check")), *((one.value, one.label) for one in rules.checks))
    rare: dict[str, Any] = {"optional": True, "folded": True}
    return (
        Field(
            "amount", "text", t("Damage"), max=20, optional=True, help=t("A number or dice, such as 2 or d6.")
        ),
        Field("heals", "flag", t("It heals that much instead"), **rare),
        Field.choice("check", t("Check"), checks, help=rules.check_help, **rare),
        Field.number("difficulty", t("Difficulty"), 0, 1000, **rare),
        Field.choice("passing", t("Passing the check"), _PASSING, **rare),
    )


def read_impact(args: Mapping[str, Any]) -> Impact | None:
    """The impact that these arguments describe, if they describe one."""
    amount, check = _read_amount(args.get("amount", "")), args.get("check", NO_CHECK)
    impact = Impact(amount, args.get("heals", False), tuple(args.get("targets", ())))
    if check == NO_CHECK:
        return impact if amount else None
    if "difficulty" not in args:
        raise invalid(t("A check needs a difficulty."), "difficulty")
    return replace(impact, check=check, difficulty=args["difficulty"], passing=args.get("passing", "avoids"))


def _read_amount(text: str) -> int | Dice:
    try:
        amount = Dice.parse(text) if "d" in text.lower() else int(text or 0)
    except ValueError:
        amount = -1
    if isinstance(amount, int) and not 0 <= amount <= limits.NUMBER:
        raise invalid(t("Write a number or dice, such as 2, d6 or 2d4+1."), "amount")
    return amount


def impact_values(scene: Scene[Any], impact: Impact | None) -> dict[str, Any]:
    """The arguments that would describe this impact."""
    if impact is None:
        return {}
    values: dict[str, Any] = {"amount": str(impact.amount), "heals": impact.heals}
    if in_this_game(scene, impact).check:
        values |= {"check": impact.check, "difficulty": impact.difficulty, "passing": impact.passing}
    if targets := [id for id in impact.targets if id in scene]:
        values["targets"] = targets
    return values


def impact_words(scene: Scene[Any], impact: Impact | None) -> list[str]:
    """Such as "d6 damage" and "check: Might against 12"."""
    if impact is None:
        return []
    if impact.heals:
        amount = t("{amount} healing", amount=impact.amount)
    else:
        amount = t("{amount} damage", amount=impact.amount)
    words = [amount] if impact.amount else []
    if in_this_game(scene, impact).check:
        label = next(one.label for one in scene.rules.checks if one.value == impact.check)
        words.append(t("check: {label} against {difficulty}", label=label, difficulty=impact.difficulty))
    return words
