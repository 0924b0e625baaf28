"""How a rule says that it has to wait for real dice or a missing stat."""

from collections.abc import Iterable

from ..dice import Dice


class Needed(Exception):
    """A unit of play cannot go on without these."""

    def __init__(
        self,
        rolls: Iterable[tuple[str, Dice, str]] = (),
        stats: dict[str, list[str]] | None = None,
        about: str = "",
    ) -> None:
        self.rolls = list(rolls)
        self.about = about
        self.stats = stats or {}
