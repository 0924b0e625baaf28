"""What an encounter is made of. These structs are stored as JSON, so their field names are the saved format.

`State` is what play changes, and undo restores it whole. `Identity` is who someone is, and undo never
touches it: so undo cannot reveal anyone, and never fights a tabletop.
"""

from collections.abc import Iterable
from typing import Any, Generic, Literal, TypeVar

from msgspec import Struct, field

from .dice import Dice, Roll
from .fields import Field, Scalar
from .text import secret, t

Game = TypeVar("Game")
Side = Literal["pc", "npc"]
Status = Literal["setup", "running", "ended"]
Role = Literal["gm", "player", "screen"]
Namesakes = dict[str, Literal["keep", "update", "guest"]]
"""The GM's choice for each PC, by name, who differs from the table's character of that name."""

PRONE = "prone"
"""This is the one kind of effect that tabletops know too."""


class Viewer(Struct, frozen=True, cache_hash=True, omit_defaults=True):
    user: str
    role: Role
    lang: str = "en"


GM = Viewer("", "gm")
SCREEN = Viewer("", "screen")


class Position(Struct, frozen=True, omit_defaults=True):
    """The centre and the width of a token, in grid spaces."""

    x: float
    y: float
    size: float = 1.0
    map: str = ""

    def distance(self, other: "Position") -> float | None:
        """Spaces from edge to edge, so that neighbours are 1 apart, diagonals too. None across maps."""
        if self.map != other.map:
            return None
        apart = max(abs(self.x - other.x), abs(self.y - other.y))
        return round(max(apart - (self.size + other.size) / 2 + 1, 0), 2)

    def is_at(self, other: "Position | None") -> bool:
        """Whether the two are one spot, but for a tabletop's rounding to pixels."""
        if other is None or self.map != other.map:
            return False
        return max(abs(self.x - other.x), abs(self.y - other.y)) < 0.02

    def at(self, x: float, y: float) -> "Position":
        return Position(x, y, self.size, self.map)

    def moved(self, dx: float, dy: float) -> "Position":
        return Position(round(self.x + dx, 3), round(self.y + dy, 3), self.size, self.map)


class Token(Struct, frozen=True, omit_defaults=True):
    """What a tabletop last said about one of its tokens."""

    id: str
    name: str
    sheet: str = ""
    alias: str = ""
    portrait: str = ""
    side: Side = "npc"
    owners: tuple[str, ...] = ()
    hidden: bool = False
    defeated: bool = False
    prone: bool | None = None
    position: Position | None = None
    stats: dict[str, Scalar] = {}
    written: tuple[str, ...] = ()
    gone: bool = False
    conditions: dict[str, str] | None = None
    """The name of each status but Prone and defeat, by its id. None if the tabletop shows no statuses."""
    temp: int | None = None
    initiative: float | None = None
    """What the tabletop's own system rolled. A fraction only breaks ties."""
    own_rules: bool = False
    """Whether its sheet's system has rules for health, and so decides what comes of damage and healing."""
    read_only: bool = False
    """Whether its health can be changed only on the sheet itself."""
    values: dict[str, int] = {}
    """The value of each of its `conditions` that has one."""
    concealed: tuple[str, ...] = ()
    """Those of its `conditions` that the tabletop keeps from the players."""
    cannot_show: tuple[str, ...] = ()
    """The conditions that it was asked to show, and has no status for."""
    tally: dict[str, int] = {}
    """The successes and failures of its sheet's own death saves."""
    spent: dict[str, int] = {}
    """How much is gone of each named counter that its sheet keeps."""
    in_sight: bool | None = None
    """Whether a PC could see the spot where it stands, if the tabletop can tell."""
    refused: tuple[str, ...] = ()
    """The fields whose write the tabletop could not carry out."""
    answered: dict[str, int] = {}
    """The `step` of each write that has just been carried out, by its field."""
    combatant: str = ""
    """It is to become the token of this combatant, who has none."""


class Edit(Struct, frozen=True):
    """A change from outside the fight. It outlasts the undoing of steps before `rev`."""

    rev: int
    value: Any


class Identity(Struct, frozen=True, omit_defaults=True):
    name: str
    alias: str = ""
    portrait: str = ""
    notes: str = ""
    owners: tuple[str, ...] = ()
    hidden: bool = False
    hidden_spans: tuple[tuple[int, int | None], ...] = field(default=(), name="veiled")
    """The spans of revs in which players could not see them; the last is open if they cannot now."""
    position: Position | None = None
    """Where they would stand if play had never moved them: see `Combatant.shift`."""
    away: bool = False
    dice: Literal["digital", "real", "tabletop"] = "digital"
    orders: dict[str, str] = {}
    token: Token | None = None
    edits: dict[str, Edit] = {}
    lifted: str = ""
    """The alias that the GM last lifted, which can be put back."""
    holder: int = 0
    """Tells apart those who have had this id: see `identity.py`."""
    since: int | None = 0
    """The rev at which they last took over the id. It is None until that step has its rev."""
    former: tuple["Identity", ...] = ()
    character: str = ""
    fogged: bool = False
    """Whether they are hidden only because they joined where no PC could see them."""
    noticed: int | None = None
    """The number of their turn in which they last acted on someone while hidden."""
    strayed: Position | None = None
    """Where they stood before their player moved the token without a Move."""
    retries: int = 0
    """How often the GM has had their token's writes tried again."""


Cast = dict[str, Identity]


class Counter(Struct, frozen=True):
    """Something that is spent and refilled. `max` is a number, or the name of the stat that holds it."""

    name: str
    label: str
    max: int | str = 1
    refill: Literal["turn", "round", "never"] = "never"
    grows: bool = False
    """Whether they can come to have more than `max`."""


class Landing(Struct, frozen=True, omit_defaults=True):
    """Where play last put someone, in the step of this `rev`."""

    rev: int
    position: Position
    pushed_from: Position | None = None
    """It is set if they were pushed in a straight line, which a tabletop's walls may cut short."""
    edit: Edit | None = None
    """The placing by hand that was the latest then."""


class Ask(Struct, frozen=True):
    """A change that the step of this `rev` asks of a sheet with rules of its own, and what it held before."""

    rev: int
    change: int
    health: int
    temp: int


class Combatant(Struct, omit_defaults=True):
    id: str
    side: Side = "npc"
    stats: dict[str, Scalar] = {}
    counters: dict[str, int] = {}
    seated: bool = False
    """Whether they have joined the order. A newcomer waits for their stats, or for their wave."""
    out: bool = False
    falling: bool = False
    """Whether they have been taken out but are owed a last turn."""
    unseen: bool = False
    """Whether a rule hides them. Players lose sight of such an NPC, while a PC stays on the track."""
    wave: str = ""
    turns: int = 0
    shift: tuple[float, float] = (0.0, 0.0)
    """How far play has moved them in all, in spaces."""
    landed: Landing | None = None
    asks: tuple[Ask, ...] = ()
    """What their sheet has yet to answer. Until then, their health is the game's forecast."""
    own_counters: tuple[Counter, ...] = ()
    """The counters that the GM gave them, besides the game's."""
    spent: dict[str, int] = {}
    """How much of each named counter is gone."""
    max_follows: bool = False
    """Whether their maximum health was only inferred, so that correcting their health corrects it too."""
    summoner: str = ""
    tied_to: str = ""
    """The id of the effect that they leave with."""

    def set_stat(self, name: str, value: Scalar | None) -> None:
        """Health is entered like a stat and kept as a counter, under a maximum that starts out the same."""
        if value is None:
            (self.counters if name == "health" else self.stats).pop(name, None)
        elif name == "health":
            self.counters[name] = int(value)
            self.stats["max_health"] = max(int(value), int(self.stats.get("max_health", 0)))
        else:
            self.stats[name] = value

    def refill(self, when: str, of_the_game: Iterable[Counter]) -> None:
        if not self.spent:
            return
        for counter in (*of_the_game, *self.own_counters):
            if counter.refill == when:
                self.spent.pop(counter.name, None)


class Until(Struct, omit_defaults=True):
    """An exact end: the `count`th signal `on` about `of`, or (on "clock") the time `count` in seconds.

    The engine signals "turn_start" and "turn_end"; a ruleset signals "round" and any marks of its own,
    which it describes in `text`.
    """

    on: str
    of: str | None = None
    count: int = 1
    text: str = ""
    meanwhile: bool = False
    """Whether it was set during the present wait of a turn that is suspended."""


class Repeat(Struct, omit_defaults=True):
    """Makes an effect act, or an event happen, at `next` and then after each `every` signals or seconds."""

    next: Until
    every: int = 1
    times: int | None = None
    """How often it is still to come, if that is limited."""


class Impact(Struct, frozen=True, omit_defaults=True):
    """What an effect does each time that it repeats, or an event when it happens."""

    amount: int | Dice = 0
    heals: bool = False
    targets: tuple[str, ...] = ()
    """Whom an event strikes. An effect acts on its own target."""
    check: str = ""
    """One of the ruleset's `checks`, which each of them makes first."""
    difficulty: int = 0
    passing: Literal["avoids", "halves", "ends", "outlasts"] = "avoids"
    """With "outlasts", the damage comes in any case, and a pass then ends the effect."""


class Effect(Struct, omit_defaults=True):
    """Something that lasts on `target`. Without a target it is an event, which happens when it ends."""

    id: str
    label: str
    target: str | None = None
    until: Until | None = None
    kind: str = ""
    source: str | None = None
    changes: dict[str, int] = {}
    """These amounts are added to the target's stats while the effect lasts."""
    data: dict[str, Scalar] = {}
    secret: bool = False
    """Whether it is kept from the players. A secret event is announced when it happens."""
    condition: str = ""
    """One of `CONDITIONS`. Without it, an effect whose kind or label names a condition counts as that."""
    icon: str = ""
    """One symbol for its card, in place of its condition's."""
    lasting: bool = False
    """Whether it outlasts the fight, and goes with its creature into the next."""
    repeat: Repeat | None = None
    impact: Impact | None = None
    value: int = 0
    """The number that its label ends with, as in "Frightened 2"."""
    counts_down: bool = False
    """Whether each repeat takes 1 off its value."""
    tied_to: str = ""
    """The id of the effect that it ends with, such as its caster's concentration."""

    @property
    def name(self) -> str:
        """The label, which is translated where it only names the effect's condition."""
        stem = self.label.removesuffix(f" {self.value}")
        is_standard = stem == (self.condition or self.kind).capitalize()
        return t(stem) + self.label[len(stem) :] if is_standard else self.label

    def set_value(self, value: int) -> None:
        name = self.label.removesuffix(f" {self.value}")
        self.label, self.value = f"{name} {value}" if value else name, value

    def told(self, text: str) -> str:
        """Marks text about this effect, so that only those who may know of the effect read it."""
        return secret(text) if self.secret else text


class Answer(Struct, frozen=True, omit_defaults=True):
    """One way to answer a prompt. `order` names the standing order that takes it or rules it out."""

    choice: str
    label: str
    detail: str = ""
    fields: tuple[Field, ...] = ()
    order: str = ""


class Prompt(Struct, omit_defaults=True):
    """A question that is open now, to a combatant or (without `actor`) to the GM."""

    id: str
    kind: str
    actor: str | None
    text: str
    answers: list[Answer]
    default: str
    data: dict[str, Scalar] = {}
    dice: Dice | None = None
    involved: tuple[str, ...] = ()
    """Those whom it is about, for a panel to point out."""


class Move(Struct, omit_defaults=True):
    """A command that has matched an offer, with its arguments checked."""

    action: str
    actor: str | None = None
    args: dict[str, Any] = {}
    forced: bool = False

    def __getitem__(self, name: str) -> Any:
        return self.args[name]

    def get(self, name: str, default: Any = None) -> Any:
        return self.args.get(name, default)

    @property
    def by(self) -> str:
        """The actor of an action that always has one."""
        assert self.actor is not None
        return self.actor


class Held(Struct, omit_defaults=True):
    """Play that waits for real dice or missing stats. It is run again, with the rolls made so far."""

    move: Move | None = None
    rolls: dict[str, list[Roll]] = {}
    stats: dict[str, list[str]] = {}
    real_dice: list[str] = []
    """Whose rolls the command asked to type in; "" stands for everyone."""


class Underway(Struct, omit_defaults=True):
    """An action that began at `rev` and waits for answers. If it is `notable`, it will have an outcome."""

    rev: int
    notable: bool = False


class Grid(Struct, frozen=True):
    """An encounter's own board. The centres of its spaces are whole numbers, from 0."""

    columns: int
    rows: int
    picture: str = ""
    put_away: bool = False

    def holds(self, spot: Position) -> bool:
        return 0 <= spot.x <= self.columns - 1 and 0 <= spot.y <= self.rows - 1


class Clock(Struct, frozen=True):
    heading: str
    round: int | None
    seconds: int


class State(Struct, Generic[Game], omit_defaults=True):
    ruleset: str
    version: int
    """The version of `game`'s shape, by its ruleset's count."""
    status: Status = "setup"
    options: dict[str, Any] = {}
    combatants: dict[str, Combatant] = {}
    seconds: int = 0
    paused: bool = False
    acting: list[str] = []
    suspended: list[str] = []
    """Those whose turn has begun and is set aside, to be resumed."""
    effects: list[Effect] = []
    prompts: list[Prompt] = []
    held: Held | None = None
    game: Game | None = None
    due: list[Effect] = []
    """Effects and events whose time has come, and whose impact is played before anything else."""
    underway: Underway | None = None
    removed: list[str] = []
    """Those who were removed, whose numbers are not given out again."""
    board: Grid | None = None
    last_seen: Clock | None = None
    """While only the hidden are up, the clock as it stood before, which is what players go on seeing."""

    @property
    def board_in_use(self) -> Grid | None:
        return None if self.board is None or self.board.put_away else self.board


LineKind = Literal["play", "roll", "override", "event", "fall", "recap", "undo", "outcome"]


class Gist(Struct, frozen=True, omit_defaults=True):
    """Marks a line as telling what an action did. `amount` is negative for damage."""

    detail: tuple[str, ...] = ()
    amount: int | None = None
    involved: tuple[str, ...] = ()
    several: bool = False
    """Whether the line is only for those who see two or more of the involved."""
    real: int | None = None
    """What takes the place of `amount` for those who know the numbers of the one who is involved."""
    minor: bool = False
    """Whether it is too slight to retell, as a Move is."""


class Line(Struct, frozen=True, omit_defaults=True):
    """One line of the journal. `at` is the ruleset's word for when: a slot, a round, a cycle."""

    text: str
    kind: LineKind = "play"
    at: str = ""
    gist: Gist | None = None
    began: int = 0
    """The rev at which its action began, if that was in an earlier step."""
    closes: bool = False
    """Whether the next line belongs to another action."""
    way_back: Move | None = None
    """What takes back a reveal, since undo leaves that alone."""


class Command(Struct, omit_defaults=True):
    """What someone asks for. docs/protocol.md describes each field."""

    action: str
    actor: str | None = None
    args: dict[str, Any] = {}
    rolls: dict[str, list[int]] = {}
    real_dice: bool = False
    repeat: bool = False
    force: bool = False
    id: str | None = None
    rev: int | None = None
    namesakes: Namesakes = {}
