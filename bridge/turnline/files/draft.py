"""What a file says and what it is read for, before the GM's picks are applied and the result is checked."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, NamedTuple

from ..catalog import Catalog, pin
from ..engine.creature import Character, Recruit
from ..engine.errors import Refusal
from ..engine.model import Cast
from ..engine.naming import id_gives_away
from ..engine.ruleset import Ruleset
from ..engine.snapshot import Snapshot
from ..engine.text import t
from .health import Health
from .previews import Doubt, quoted
from .vocabulary import HIDDEN_MARK


class Joined(NamedTuple):
    """An encounter that a file's combatants are to join, as it can be sent to another process."""

    pin: str
    state: bytes
    cast: Cast
    pc_names: list[str]

    @classmethod
    def of(cls, snapshot: Snapshot) -> "Joined":
        party = [id for id, one in snapshot.state.combatants.items() if one.side == "pc"]
        return cls(
            pin(snapshot.rules), snapshot.stored, snapshot.cast, [snapshot.cast[id].name for id in party]
        )


@dataclass
class Context:
    """What is known besides the file."""

    catalog: Catalog
    ruleset: str | None = None
    """The game, for a file that does not name its own."""
    remembered: Mapping[str, Any] = field(default_factory=dict)
    """The table's earlier choices of `columns` and `code_page`."""
    party: Sequence[Recruit] = ()
    """Those with whom a new encounter begins."""
    into: Joined | None = None
    characters: Sequence[Character] | None = None
    """The table's characters, if the file's PCs are to join them."""


@dataclass
class Candidate:
    """One row or entry, which gives `count` combatants if it is picked."""

    place: str
    fields: Any
    """The combatant as a document gives it. It is not checked yet, so it may not even be a dict."""
    count: int = 1
    health: Health | None = None
    detail: str = ""
    doubts: list[Doubt] = field(default_factory=list)
    """These are shown only if it is picked."""
    why_left_out: str = ""
    """With a reason here, it is not picked unless the GM asks for it."""

    @property
    def name(self) -> str:
        return str(self.fields.get("name", "")) if isinstance(self.fields, dict) else ""

    @property
    def is_secret(self) -> bool:
        return isinstance(self.fields, dict) and any(map(self.fields.get, ("hidden", "alias", "wave")))

    def warn(self, text: str) -> None:
        self.doubts.append(Doubt(f"{self.place}: {text}"))

    def hide(self, reason: str) -> None:
        self.fields["hidden"] = True
        self.warn(f"{reason} " + t("So this one is hidden from the players."))

    def keep_secrets(self) -> None:
        """Acts on a name that says it is hidden, and on an id that would give an alias away."""
        if id_gives_away(self.fields):
            id = quoted(str(self.fields.pop("id")))
            self.warn(t("The id {text} would give the alias away, so it is left out.", text=id))
        if (name := HIDDEN_MARK.sub("", self.name).strip()) and name != self.name:
            self.hide(t("The name is {text}.", text=quoted(self.name)))
            self.fields["name"] = name

    def make_copy(self, number: int, random: Random, roll: bool) -> Any:
        """One combatant as a document gives it. Its name gets the number, unless that is 0."""
        fields = self.fields
        if self.health is not None:
            fields = fields | {"stats": self.health.stats(random, roll) | fields["stats"]}
        return fields | {"name": f"{self.name} {number}"} if number and self.name else fields


@dataclass
class Draft:
    rules: Ruleset[Any]
    document: dict[str, Any]
    """The encounter document without its combatants."""
    candidates: list[Candidate]
    doubt_for: Callable[[Refusal], Doubt]
    """Finds a refusal's place in the file. In the refusal's `field`, a combatant's index is a candidate's."""
    doubts: list[Doubt] = field(default_factory=list)
