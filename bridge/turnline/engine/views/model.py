"""What one viewer is sent. manifests/protocol/ and the panel's types are generated from these."""

from typing import Any, Literal

from msgspec import Struct

from ..dice import Dice
from ..fields import Field, Scalar
from ..model import Grid, LineKind, Position, Side, Status, Viewer
from ..offers import Offer
from ..track import Board, Lane, Layout, Outlook


class EffectView(Struct, omit_defaults=True):
    id: str
    label: str
    until: str = ""
    condition: str = ""
    """The id of a condition that games share."""
    icon: str = ""
    """One emoji."""
    lasting: bool = False
    """Whether it outlasts the fight."""
    does: str = ""
    """What it does when it repeats, in words."""


class HealthView(Struct):
    value: int
    max: int
    temp: int


class PoolView(Struct, omit_defaults=True):
    """A named counter, with `value` left of `max`. `spend_counter` takes its `name`."""

    name: str
    label: str
    value: int
    max: int
    grows: bool = False
    """Whether they can come to have more than `max`."""


class Difference(Struct, frozen=True):
    """Something on which a card and its token part. `settle` takes its `field`."""

    field: str
    text: str
    keep_track: str
    keep_token: str
    """These two are the labels of the ways to settle it."""


class CombatantView(Struct, omit_defaults=True):
    """From `stats` on, only the GM and the owners get a field; from `owners` on, only the GM."""

    id: str
    name: str
    side: Side
    mine: bool
    out: bool
    counters: dict[str, int]
    portrait: str = ""
    token: str = ""
    position: Position | None = None
    """Its centre, in grid spaces."""
    group: str = ""
    """What like monsters have in common: their name without its number."""
    falling: bool = False
    standing: str = ""
    """How someone who is down stands, such as "dying, 2 failures", "stable" or "dead"."""
    away: bool = False
    effects: tuple[EffectView, ...] = ()
    health: HealthView | None = None
    """It is there if their health is tracked and the viewer may know their numbers."""
    wounds: Literal["", "hurt", "bloodied"] = ""
    """They are bloodied at half health or less. The option `show_wounds` tells players this of NPCs."""
    pools: tuple[PoolView, ...] = ()
    """Their named counters, for whoever may know their numbers."""
    stats: dict[str, Scalar] | None = None
    hidden: bool = False
    unseen: bool = False
    dice: Literal["digital", "real", "tabletop"] = "digital"
    orders: dict[str, str] | None = None
    gear: dict[str, str] | None = None
    """Their own weapons and spells, as labels with their details."""
    owners: tuple[str, ...] = ()
    alias: str = ""
    notes: str = ""
    wave: str = ""
    character: str = ""
    """The id of their character."""
    summoner: str = ""
    """Whose summon it is."""
    token_gone: bool = False
    """Whether their token has been deleted."""
    read_only: bool = False
    """Whether their health can be changed only on their sheet."""
    differences: tuple[Difference, ...] = ()


class PromptView(Struct, omit_defaults=True):
    """Its answers are the offers with this `prompt`. A roll has `dice`; kind "stats" points at `missing`."""

    id: str
    actor: str | None
    text: str
    kind: str
    dice: Dice | None = None
    range: list[int] | None = None
    """The lowest and the highest result that `dice` can give."""
    involved: tuple[str, ...] = ()
    """Those whom it is about."""


class LineView(Struct, omit_defaults=True):
    rev: int
    text: str
    key: str
    kind: LineKind
    """A line of kind `outcome` sums its action up."""
    at: str = ""
    undone: bool = False
    action: str = ""
    """The lines of one action have the same key, even across steps."""
    title: str = ""
    """Only a line that tells what an action did has this and the fields below."""
    detail: str = ""
    amount: int | None = None
    involved: tuple[str, ...] = ()
    minor: bool = False
    """Whether it is too slight to retell, as in a tabletop's chat."""


class OutcomeView(Struct, omit_defaults=True):
    """What the last finished action did. `text` is the title and the detail together."""

    rev: int
    action: str
    text: str
    title: str
    detail: str = ""
    amount: int | None = None
    """It is negative for damage, and positive for healing."""
    dice: tuple[str, ...] = ()
    """The lines of its rolls."""
    involved: tuple[str, ...] = ()


class TurnView(Struct, omit_defaults=True):
    """`key` stays the same from "you are next" to the end of that turn, so that an alert can come once."""

    actor: str
    key: str
    run: int = 0
    """How many like monsters a command with `repeat` would play, this one included."""


class Write(Struct, omit_defaults=True):
    """A result for the tabletop to apply, only if the token still holds `old`."""

    token: str
    field: Literal[
        "health", "defeated", "prone", "position", "conditions", "temp", "hidden", "values", "spent"
    ]
    old: bool | int | Position | tuple[str, ...]
    new: bool | int | Position | tuple[str, ...]
    step: int = 0
    """If it is set, the sheet's rules or the map's walls decide what comes of it. It goes in `answered`."""
    temp: int | None = None
    """With a `step`, the temporary points that the token must still hold too."""
    name: str = ""
    """For `values` and `spent`, the condition or the counter."""
    retries: int = 0
    """It goes up when the GM wants a write that failed to be tried again."""


class View(Struct, omit_defaults=True):
    """From `notices` on, only the GM gets a field."""

    rev: int
    id: str
    name: str
    ruleset: str
    status: Status
    round: int | None
    seconds: int
    combatants: list[CombatantView]
    lanes: list[Lane]
    prompts: list[PromptView]
    offers: list[Offer]
    journal: list[LineView]
    viewer: Viewer
    game: str
    heading: str
    layout: Layout
    blocked: list[Offer]
    """Offers that are closed now, each with its `why`."""
    waiting: str
    awaited: list[str]
    """The combatants that `waiting` is about."""
    turns: list[TurnView]
    next: TurnView | None
    boards: list[Board]
    unit: str = ""
    """On a scale, the word in front of a lane's number, such as "Slot"."""
    timer: int = 0
    """Seconds after which a panel nudges whoever is up; 0 for never."""
    outcome: OutcomeView | None = None
    """Its detail includes what the step then set off. Ending a turn has none, and it goes with its lines."""
    board: Grid | None = None
    mover: str = ""
    """If the last step was a Move along a path by someone of the viewer's, this is who."""
    outlook: Outlook | None = None
    uncertain: bool = False
    past: bool = False
    labels: dict[str, str] = {}
    """What each stat and counter is called, where that is not just its name with a capital."""
    notices: tuple[str, ...] = ()
    paused: bool = False
    step: int = 0
    """The rev of the step that this state comes from. It goes down on an undo."""
    stats: tuple[Field, ...] = ()
    """The game's stats; those that are not `optional` and have no `default` decide the order."""
    missing: dict[str, list[str]] | None = None
    options: dict[str, Any] | None = None
    writes: tuple[Write, ...] = ()
    apart: dict[str, Literal["copy", "guest"]] | None = None
    """The PCs of whom nothing here reaches a character, in an encounter whose other PCs are the party."""
