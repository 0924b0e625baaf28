"""A timeline as it is stored. No marker of anyone present is behind `now`, and a turn's marker is on it."""

from typing import TypeVar

from msgspec import Struct

from ...engine.text import t


class Marker(Struct, omit_defaults=True):
    """Where someone acts next. Moving it forgets `pin` and `tie`, which hold for one slot only."""

    at: int
    arrival: int
    why: str = ""
    pin: int | None = None
    """Its place in an order that the GM has set for the slot. Below 0, it rolled its way ahead unseen."""
    tie: list[int] = []
    """How it fared in each round of a roll-off; lower goes first, and no roll counts as 0."""


class Turn(Struct, omit_defaults=True):
    actor: str
    spent: int = 0
    owed: int = 0
    """The price of reactions, which is added to the marker's move but is no part of the turn's budget."""
    touched: bool = False
    waits_for: list[str] = []
    """It is interrupted until the turns of these have ended."""
    back: int | None = None
    """An extra turn costs no time: the marker returns here."""
    early: bool = False
    """It began while the last action of the turn before could still be reacted to."""


class Timeline(Struct, omit_defaults=True):
    unit: str
    """The game's word for one step of the line."""
    ties: list[str]
    """The stats that order a shared slot, higher first."""
    step: int = 1
    """-1 where the count runs down."""
    now: int = 0
    markers: dict[str, Marker] = {}
    """Those who are out keep theirs, in case they return."""
    turns: list[Turn] = []
    arriving: list[str] = []
    """Those who have yet to roll for a place."""
    arrivals: int = 0
    results: list[int] = []
    """The distinct opening results, best first. Empty until the opening roll."""

    def name_of(self, at: int) -> str:
        return f"{t(self.unit)} {at}"

    def title_of(self, at: int) -> str:
        return f"{t(self.unit.capitalize())} {at}"

    def turn_of(self, id: str) -> Turn | None:
        return next((turn for turn in self.turns if turn.actor == id), None)

    @property
    def active(self) -> list[Turn]:
        return [turn for turn in self.turns if not turn.waits_for]


T = TypeVar("T", bound=Timeline)
