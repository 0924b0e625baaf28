"""Kinds of dice, and the cup that supplies one command's rolls: typed in, kept from before, or digital."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Literal

from msgspec import Struct

from . import limits
from .errors import invalid
from .language import english
from .text import plural, t

NOTATION = r"(?P<count>\d{0,4}) ?d(?P<sides>\d{1,5})(?P<plus> ?[+-] ?\d{1,6})?"
"""The pattern of dice such as "2d6 + 1", in lower case. Readers of files build on it."""


class Dice(Struct, frozen=True, omit_defaults=True):
    """`count` dice. With `hit_on` they are a pool that counts hits; without, they are added up."""

    count: int
    sides: int
    plus: int = 0
    hit_on: int | None = None
    double_on: int | None = None
    """In a pool, a face of at least this counts twice."""
    called: bool = False
    """Whether a typed total may be any number, since it can have bonuses in it that we do not know."""

    @classmethod
    def parse(cls, expression: str) -> "Dice":
        """Read "d10", "2d6" or "d8+1". Raises ValueError with the cause."""
        found = re.fullmatch(NOTATION, expression.replace(" ", "").lower(), re.ASCII)
        if not found:
            raise ValueError(t("Write dice such as d10, 2d6 or d8+1."))
        count, sides = int(found["count"] or 1), int(found["sides"])
        if not (1 <= count <= limits.DICE and 1 <= sides <= limits.SIDES):
            raise ValueError(
                t("Use 1 to {most} dice of 1 to {sides} sides.", most=limits.DICE, sides=limits.SIDES)
            )
        return cls(count, sides, int(found["plus"] or 0))

    @classmethod
    def pool(cls, count: int, sides: int, hit_on: int, double_on: int | None = None) -> "Dice":
        return cls(min(max(count, 0), limits.DICE), sides, 0, hit_on, double_on)

    def __str__(self) -> str:
        count = "" if self.count == 1 and self.hit_on is None else self.count
        return f"{count}d{self.sides}" + (f"{self.plus:+}" if self.plus else "")

    @property
    def possible(self) -> range:
        if self.called:
            return range(-1000, 1001)
        if self.hit_on is not None:
            return range(self.count * (2 if self.double_on else 1) + 1)
        return range(self.count + self.plus, self.count * self.sides + self.plus + 1)

    def score(self, faces: Sequence[int]) -> int:
        if self.hit_on is None:
            return sum(faces) + self.plus
        twice = sum(face >= self.double_on for face in faces) if self.double_on else 0
        return sum(face >= self.hit_on for face in faces) + twice

    def show(self, value: int) -> str:
        return str(value) if self.hit_on is None else plural(value, "hit")

    def odds(self) -> dict[int, int]:
        """In how many ways each result can come up."""
        ways = Counter({self.plus: 1})
        faces = Counter(self.score([face]) - self.plus for face in range(1, self.sides + 1))
        for _ in range(self.count):
            before, ways = ways, Counter()
            for total, count in before.items():
                for gain, often in faces.items():
                    ways[total + gain] += count * often
        return dict(ways)


class Roll(Struct, omit_defaults=True):
    """One result. `what` is empty until it is known which roll a typed value is for."""

    value: int
    how: Literal["digital", "typed", "tabletop"]
    what: str = ""
    faces: tuple[int, ...] = ()
    by_gm: bool = False


class Chance(Struct, frozen=True):
    """All that the engine takes from outside. A forecast has no `face`."""

    face: Callable[[int], int] | None
    """Rolls one die of so many sides."""
    key: Callable[[], str]
    """Makes an id that tells nothing, not even how many came before."""
    rest: Callable[[], None] = lambda: None
    """It is called between the units of a step, so that a long one need not keep other tables waiting."""


class Cup:
    """Hands out each roller's results in order, and remembers them so that a unit of play can be retried."""

    def __init__(self, chance: Chance, given: Mapping[str, Sequence[Roll]]) -> None:
        self.chance = chance
        self.given = {roller: list(rolls) for roller, rolls in given.items() if rolls}
        self.kept: dict[str, list[Roll]] = {}
        self.drawn: list[tuple[str, Roll]] = []

    def draw(self, roller: str, dice: Dice, what: str, *, digital: bool) -> Roll | None:
        """The roller's next result, or None if it has to come from real dice."""
        roll = self._kept(roller, dice, what) or self._given(roller, dice)
        if roll is None and digital and self.chance.face:
            faces = tuple(self.chance.face(dice.sides) for _ in range(dice.count))
            roll = Roll(dice.score(faces), "digital", faces=faces)
        if roll is not None:
            roll.what = what
            self.drawn.append((roller, roll))
        return roll

    def has(self, roller: str) -> bool:
        """Whether a result of theirs is waiting to be used."""
        return bool(self.given.get(roller) or self.kept.get(roller))

    def put_back(self, since: int) -> dict[str, list[Roll]]:
        """Everything drawn after that point or not drawn yet, to be used when play resumes."""
        rolls: dict[str, list[Roll]] = {}
        for roller, roll in self.drawn[since:]:
            rolls.setdefault(roller, []).append(roll)
        for source in (self.kept, self.given):
            for roller, rest in source.items():
                rolls.setdefault(roller, []).extend(rest)
            source.clear()
        return {roller: rest for roller, rest in rolls.items() if rest}

    def _kept(self, roller: str, dice: Dice, what: str) -> Roll | None:
        kept = self.kept.get(roller, [])
        while kept:
            roll = kept.pop(0)
            # An override made during the wait may have changed what is rolled.
            if english(roll.what) == english(what) or (not roll.what and _allowed(roll, dice)):
                return roll
        return None

    def _given(self, roller: str, dice: Dice) -> Roll | None:
        if not self.given.get(roller):
            return None
        return checked(self.given[roller].pop(0), dice, "rolls")


def checked(roll: Roll, dice: Dice, field: str) -> Roll:
    if not _allowed(roll, dice):
        low, high = dice.possible[0], dice.possible[-1]
        raise invalid(
            t(
                "{dice} gives {low} to {result}, not {value}.",
                dice=dice,
                low=low,
                result=dice.show(high),
                value=roll.value,
            ),
            field,
        )
    return roll


def _allowed(roll: Roll, dice: Dice) -> bool:
    """A GM's word is taken even when the dice could not give it, short of negative hits."""
    return roll.value in dice.possible or (roll.by_gm and (roll.value >= 0 or dice.hit_on is None))
