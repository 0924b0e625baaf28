"""What a round-based game stores.

Only the standing `places` and the `turns` that have begun are stored. The turns that are still to come follow
from those (see `queue.py`), so a changed score or speed never leaves a stale one behind.
"""

from typing import Any, Literal

from msgspec import Struct

from ...engine.model import Side
from ...engine.scene import Scene
from .choices import Order


class Place(Struct, omit_defaults=True):
    """A position in the order. It outlasts its actor's fall, so that a slot stays and the revived return."""

    key: str
    actor: str
    rank: list[int]
    """The higher goes first: whether it is spared going last, its score, a fraction, then tie-breaks."""
    value: int = 0
    """The score, or the card's number."""
    why: str = ""
    basis: list[int] = []
    """What the stats came to when it was ranked, so that a change can be noticed."""
    given: bool = False
    """Whether the score was typed in or came from a tabletop, so that no bonus is known to be in it."""
    moved: bool = False
    """Whether its actor has waited, so that the score no longer says where it stands."""
    paid: int = 0
    """What interrupts have taken off the score this round."""
    event: str = ""
    """The stat that gives it, if it is no turn but something like a lair's action."""
    only: tuple[int, int] | None = None
    """The one round and part that it is for, if a held turn is due to go on there."""
    born: int = 0
    """Of those that tie, the one that was made first goes first, however its score is corrected."""
    joined: list[int] | None = None
    """For a latecomer's place, until its first round is over: the rank that the round had reached."""
    dice: int = 0
    """How many dice its stats gave for its score."""

    @property
    def is_regular(self) -> bool:
        """Whether it is for an ordinary turn, and not for an event or a held turn."""
        return not (self.event or self.only)


class Turn(Struct, omit_defaults=True):
    actor: str
    state: Literal["up", "aside", "held", "following", "granted", "done"]
    """A turn that is interrupted is "aside". A held one that is to go on after this one is "following"."""
    place: str = ""
    part: int = 1
    reacts: bool = False
    """Whether it is a readied action, which starts and ends no effect."""


class Opening(Struct, omit_defaults=True):
    """What the start of the turn that is up did: see `opening.py`."""

    ids: list[str]
    before: dict[str, Any]
    turns: int
    is_first: bool
    suspended: list[str]
    passed: list[str] = []
    """The places that were marked as gone on the way to it."""
    after: dict[str, Any] | None = None


class Rounds(Struct, omit_defaults=True):
    order: Order
    round: int = 1
    part: int = 1
    """The pass or segment."""
    places: list[Place] = []
    turns: list[Turn] = []
    arriving: list[str] = []
    """Those who have yet to be given a place."""
    gone: dict[str, int] = {}
    """For each place that has had its turn this round, or was passed by, the part in which that was."""
    count: list[int] | None = None
    """The rank that this part has reached."""
    went: list[str] = []
    """Who has used up each of this round's turns."""
    first: Side | None = None
    due: Side | None = None
    """The side that picks next, where sides take turns."""
    named: str = ""
    mates: list[str] = []
    """The rest of the group whose turns are following one another."""
    opening_roll: int = 0
    surprised: list[str] = []
    forfeits: dict[str, str] = {}
    """Those who lose their next turn, and why."""
    readied: list[str] = []
    drawn: list[int] = []
    """The cards that are out of the deck. The rest have no order, so there is no next card to learn."""
    typed: dict[str, list[int]] = {}
    """The real cards that have been typed in for a deal. An empty list leaves it to Turnline."""
    from_tabletop: dict[str, float] = {}
    """Each token's initiative as it was last taken."""
    reminders: list[str] = []
    last: str = ""
    """Whose turn ended last."""
    summons: list[str] = []
    """Those who follow their summoner, and have no place."""
    barred: dict[str, int] = {}
    """For each whose speed has changed, the first segment of this round in which they may act."""
    opening: Opening | None = None

    @property
    def up(self) -> Turn | None:
        return next((turn for turn in reversed(self.turns) if turn.state == "up"), None)

    def turn_of(self, id: str, *states: str) -> Turn | None:
        return next((turn for turn in self.turns if turn.actor == id and turn.state in states), None)

    def place(self, key: str) -> Place | None:
        return next((place for place in self.places if place.key == key), None)

    def places_of(self, id: str) -> list[Place]:
        return [place for place in self.places if place.actor == id and place.is_regular]

    def has_gone(self, place: Place) -> bool:
        return self.gone.get(place.key, 0) >= self.part


GameScene = Scene[Rounds]
