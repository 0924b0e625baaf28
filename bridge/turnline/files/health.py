"""Reads health as stat blocks and sheets give it: 9, 9/12, 45 (6d10+12), or dice alone."""

import re
from random import Random
from typing import Any, NamedTuple

from ..engine.dice import NOTATION, Dice
from .names import quoted
from .values import is_blank, whole_number

_ROLLED = re.compile(rf"(?:(\d{{1,7}}) ?(?:hp ?)?(?=[(\[]))?[(\[]?({NOTATION})[)\]]?")
_PART = re.compile(r"(\d{1,7}) ?(?:/|of|out of) ?(\d{1,7})(?: ?hp)?")
_DATE = re.compile(
    r"\d{1,4}([-/.])\d\d?\1\d{2,4}( .*)?|\d\d?[-. ]+(jan|feb|ma|apr|ju|aug|sep|o[ck]t|nov|de).*"
)


class Health(NamedTuple):
    now: int | None = None
    most: int | None = None
    dice: Dice | None = None

    @property
    def has_average(self) -> bool:
        """Whether there are dice, and a number that can stand for them."""
        return self.dice is not None and self.now is not None and self.most in (None, self.now)

    def stats(self, chance: Random, roll: bool) -> dict[str, int]:
        """The stats of one copy."""
        if self.dice and (self.now is None or (roll and self.has_average)):
            faces = [chance.randint(1, self.dice.sides) for _ in range(self.dice.count)]
            return {"health": max(1, self.dice.score(faces))}
        given = {"health": self.now, "max_health": self.most}
        return {name: value for name, value in given.items() if value is not None}


def read_health(text: str) -> Health:
    """Raises ValueError with the cause."""
    plain = " ".join(text.casefold().replace("−", "-").replace("–", "-").lstrip("'").split())
    if is_blank(plain):
        return Health()
    # German writes 2W6 for 2d6.
    if found := _ROLLED.fullmatch(plain.replace("w", "d")):
        return Health(int(found[1]) if found[1] else None, dice=Dice.parse(found[2]))
    if found := _PART.fullmatch(plain):
        return Health(int(found[1]), int(found[2]))
    if _DATE.fullmatch(plain):
        advice = "A spreadsheet makes one of 9/12, unless the column is formatted as text"
        raise ValueError(f"{quoted(text)} is a date. {advice}.")
    return Health(whole_number(text))


def combine(parts: dict[str, Any]) -> Health:
    """Takes health, maximum health and their dice out of a row's values, as one."""
    now, most, rolled = (parts.pop(name, Health()) for name in ("health", "max_health", "health_dice"))
    maximum = next((one for one in (most.most, most.now, now.most) if one is not None), None)
    current = next((one for one in (now.now, most.now) if one is not None), None)
    return Health(current, maximum, now.dice or most.dice or rolled.dice)
