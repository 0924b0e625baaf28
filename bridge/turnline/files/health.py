"""Reads health as stat blocks and sheets give it: 9, 9/12, 45 (6d10+12), or dice alone."""

import re
from random import Random
from typing import Any, NamedTuple

from ..engine.dice import NOTATION, Dice
from ..engine.text import t
from .cell_values import is_blank, whole_number
from .previews import quoted

_ROLLED = re.compile(rf"(?:(\d{{1,7}}) ?(?:hp ?)?(?=[(\[]))?[(\[]?({NOTATION})[)\]]?")
_OUT_OF = re.compile(r"(-?\d{1,7}) ?(?:/|of|out of) ?(\d{1,7})(?: ?hp)?")
_DATE = re.compile(
    r"\d{1,4}([-/.])\d\d?\1\d{2,4}( .*)?|\d\d?[-. ]+(jan|feb|ma|apr|ju|aug|sep|o[ck]t|nov|de).*"
)


class Health(NamedTuple):
    current: int | None = None
    maximum: int | None = None
    dice: Dice | None = None

    @property
    def has_average(self) -> bool:
        """Whether there are dice, and a number that can stand for them."""
        return self.dice is not None and self.current is not None and self.maximum in (None, self.current)

    def stats(self, random: Random, roll: bool) -> dict[str, int]:
        """The stats of one copy."""
        if self.dice and (self.current is None or (roll and self.has_average)):
            faces = [random.randint(1, self.dice.sides) for _ in range(self.dice.count)]
            return {"health": max(1, self.dice.score(faces))}
        given = {"health": self.current, "max_health": self.maximum}
        return {name: value for name, value in given.items() if value is not None}


def read_health(text: str) -> Health:
    """Raises ValueError with the cause."""
    plain = " ".join(text.casefold().replace("−", "-").replace("–", "-").lstrip("'").split())
    if is_blank(plain):
        return Health()
    # German writes 2W6 for 2d6.
    if found := _ROLLED.fullmatch(plain.replace("w", "d")):
        return Health(int(found[1]) if found[1] else None, dice=Dice.parse(found[2]))
    if found := _OUT_OF.fullmatch(plain):
        return Health(int(found[1]), int(found[2]))
    if _DATE.fullmatch(plain):
        advice = t("A spreadsheet makes one of 9/12, unless the column is formatted as text.")
        raise ValueError(t("{text} is a date. {advice}", text=quoted(text), advice=advice))
    return Health(whole_number(text))


def pop_health(values: dict[str, Any]) -> Health:
    """Takes health, maximum health and their dice out of a row's values, and returns them as one."""
    health, limit, rolled = (values.pop(name, Health()) for name in ("health", "max_health", "health_dice"))
    # A plain number is read as `current`, even in the column for the maximum.
    maximum = _first_given(limit.maximum, limit.current, health.maximum)
    dice = health.dice or limit.dice or rolled.dice
    return Health(_first_given(health.current, limit.current), maximum, dice)


def _first_given(*numbers: int | None) -> int | None:
    return next((number for number in numbers if number is not None), None)
