"""What a game does at and below 0 health, as data. `scene/dying.py` plays it."""

from typing import Literal

from msgspec import Struct

from .text import t

DEAD, STABLE, DYING, SUCCESSES, FAILURES = "dead", "stable", "dying", "successes", "failures"
TALLIES = {
    DEAD: t("Dead"),
    STABLE: t("Stable"),
    DYING: t("Dying"),
    SUCCESSES: t("Successes"),
    FAILURES: t("Failures"),
}
"""The counters of someone who is down. A character keeps them."""


class Zero(Struct, frozen=True, omit_defaults=True):
    """One creature's rule. By default health stops at 0, and they are out."""

    down_at: int = 0
    """They are down at this health or less."""
    down: Literal["out", "turns", "acts"] = "out"
    """With "turns" they keep their place and can do nothing, and with "acts" they fight on."""
    floor: int = 0
    floor_kills: bool = False
    lives: str = ""
    """A named counter. Running out of health costs one and refills it, until the last is lost."""
    massive: Literal["none", "excess", "maximum", "over", "double"] = "none"
    """What kills outright: the maximum left over at 0, or a blow of the maximum, of more, or of double."""
    on_damage: Literal["nothing", "fails", "kills"] = "nothing"
    """What damage does to someone who is down already."""
    major_wound: bool = False
    """Whether a blow of half the maximum is a major wound, without which nobody is dying."""
    death_roll: Literal["none", "remind", "tally", "recovery"] = "none"
    due: Literal["turn", "round"] = "turn"
    label: str = t("a death save")
    """What the roll is called, or the whole reminder."""
    sides: int = 20
    under: str = ""
    """The stat that a tally's roll must not exceed. Without it, the roll has to reach 10."""
    successes: int = 3
    """So many end the danger, unless it is 0."""
    failures: int = 3
    best: Literal["plain", "double", "wakes"] = "wakes"
    """What the die's best face does. Unless this is "plain", its worst counts as two failures."""
    recovers: int = 0
    """The sides of the die of health that comes with the last success. Without one, they are stable."""


class Concentration(Struct, frozen=True):
    """Damage calls for a d20 plus `stat`, against 10 or half the damage, but no more than `most`."""

    stat: str
    most: int
