"""What a reader makes of a file, before the GM's picks are applied and the result is checked."""

from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random
from typing import Any

from ..engine.errors import Refusal
from ..engine.ruleset import Ruleset
from .health import Health
from .previews import Doubt


@dataclass
class Candidate:
    """One row or entry, which gives `count` combatants if it is picked."""

    place: str
    facts: Any
    count: int = 1
    health: Health | None = None
    detail: str = ""
    doubts: list[Doubt] = field(default_factory=list)
    """They matter only if it is picked."""
    left_out: str = ""
    """Why it is not picked unless the GM asks for it."""

    @property
    def name(self) -> str:
        return str(self.facts.get("name", "")) if isinstance(self.facts, dict) else ""

    @property
    def hides(self) -> bool:
        """Whether it is hidden, disguised or waiting, as a player character's double would be."""
        return isinstance(self.facts, dict) and any(map(self.facts.get, ("hidden", "alias", "wave")))

    def copy(self, number: int, chance: Random, roll: bool) -> Any:
        """One combatant as a document gives it. Its name gets the number, unless that is 0."""
        facts = self.facts
        if self.health is not None:
            facts = facts | {"stats": self.health.stats(chance, roll) | facts["stats"]}
        return facts | {"name": f"{self.name} {number}"} if number and self.name else facts


@dataclass
class Draft:
    rules: Ruleset[Any]
    heading: dict[str, Any]
    """The encounter document, but for its combatants."""
    candidates: list[Candidate]
    locate: Callable[[Refusal], Doubt]
    """Says where in the file a refusal's `field` stands. Its combatants are counted as the candidates are."""
    doubts: list[Doubt] = field(default_factory=list)
