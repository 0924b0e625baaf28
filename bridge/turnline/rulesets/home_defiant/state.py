"""What Home Defiant stores beyond the timeline: Delays, long actions, and the actions under way."""

from typing import Literal

from msgspec import Struct, field

from turnline import Scalar, Scene, phrase, secret
from turnline.orders.timeline import Timeline

TURN = 6
"""The slots that one turn holds (T11)."""

Scale = Literal["encounter", "danger", "standard", "down"]


class ListedAction(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """One entry of the list of actions. The manifest explains the fields."""

    label: str
    cost: int
    group: str = phrase("Custom")
    effect: str = "note"
    target: bool = False
    range: int | None = None
    check: tuple[str, ...] = ()
    against: tuple[str, ...] = ()
    damage: int = 0
    """Added to an attack that gets through."""
    heal: int = 0
    """Restored to each target, with the net hits of a check. An attack that gets through heals its user."""
    status: str = ""
    """Given to each target on whom it works."""
    severity: int = 1
    targets: int = 1
    """The most that it can have."""
    potential: int = 0
    users: Literal["all", "pc", "npc", "chosen"] = "all"
    """Whoever has a cost of their own for it may use it too."""
    help: str = ""

    @property
    def is_aid(self) -> bool:
        """Whether it heals or gives a Status with nobody resisting, so that its user may be a target too."""
        return bool(self.heal or self.status) and self.effect != "attack" and not self.against


class Attempt(Struct, omit_defaults=True):
    """An action that has been declared. It carries its `kind`, which the GM may edit in the meantime."""

    key: str
    action: str
    kind: ListedAction
    actor: str
    target: str | None = None
    args: dict[str, Scalar] = {}
    path: list[tuple[float, float]] = []
    stage: str = "begin"
    """The next thing to do, once its prompts are answered."""
    reactions: dict[str, str] = {}
    """What each creature has chosen to do about it; at most one thing each (RT16)."""
    hits: int | None = None
    net: int = 0
    reaction: bool = False
    sacrificed: bool = False
    consent: bool = False
    """The target lets a volunteer Defend them."""
    watched: bool = False
    """The GM was asked whether it fires a Delay that goes first."""
    aims: list[str] = []
    """All the targets that were declared. Each meets the same roll."""
    rest: list[str] = []
    """Those of them who are still to come."""
    dodged: int = 0
    """The hits that a Dodge or a Dive has cancelled."""
    title: str = ""
    told: list[str] = []
    afflicted: list[str] = []
    amounts: dict[str, int] = {}
    """Its outcome so far: a title, sentences, who got its Status, and each target's change in health."""

    @property
    def aim(self) -> str:
        """The target of an action that always has one."""
        assert self.target is not None
        return self.target


class LongAction(Struct, omit_defaults=True):
    attempt: Attempt = field(name="deed")
    total: int
    paid: int
    paid_until: int
    """The slot at which the time paid so far runs out."""
    waived: bool = False
    """The GM waives its next check."""
    spare: int = 0
    """The seconds of its last slot that it does not need, so that a change of scale adds no time."""


class Delay(Struct, omit_defaults=True):
    event: str
    owed: int = 0
    fired: bool = False
    behind: list[str] = []
    """Delayers who go first on the same event."""


class Creature(Struct, omit_defaults=True):
    opening: int | None = None
    call: str = ""
    """In the roll-off that is under way."""
    movement: int = 0
    sidestep: bool = False
    """Whether it has yet to take the one space that its Disengage paid for."""
    retained: int = 0
    long: LongAction | None = None
    delay: Delay | None = None
    triggered: bool = False
    """Its turn in progress came from a Delay."""
    fired_on: int | None = None
    """What `actions_played` was when its Delay last fired."""
    interrupted: Attempt | None = None
    """Declared, and waiting for a delayer who goes first."""
    reacted: int = 0
    """The price of its last reaction, in case the GM cancels it."""
    beside: str | None = None
    """Whom it keeps next to, where there is no map."""
    engaged: list[str] = []
    """Whom it is in melee with, where there is no map. Each of them lists it too."""
    spare: int = 0
    """The seconds left in the last slot that this turn has paid for, outside Encounter Time."""


class DefiantState(Timeline, omit_defaults=True):
    scale: Scale = "encounter"
    creatures: dict[str, Creature] = field(default_factory=dict)
    stack: list[Attempt] = field(default_factory=list, name="deeds")
    """A stack: the newest resolves first (RT16)."""
    exposed: str | None = None
    """Who may still be Exploited by a volunteer, until the next action."""
    left_behind: list[str] = field(default_factory=list)
    """Those who were engaged with them when they were Exposed."""
    exploited: list[str] = field(default_factory=list)
    """Those who have had their one Exploit of the latest action (RT16)."""
    actions_played: int = field(default=0, name="beat")
    """How many actions and turns have been played."""

    @property
    def together(self) -> bool:
        """Outside Encounter Time, those who share a slot act at once (T8)."""
        return self.scale != "encounter"


GameScene = Scene[DefiantState]


def on_timeline(scene: GameScene, id: str | None) -> bool:
    return id is not None and id in scene and id in scene.game.markers and not scene[id].out


def is_charged(scene: GameScene, id: str) -> bool:
    """A table that has given someone no Speed counts their time by itself, so their token moves freely."""
    is_playing = scene.state.status == "running" and on_timeline(scene, id)
    return is_playing and scene.peek(id, "speed") is not None


def can_be_target(scene: GameScene, kind: ListedAction, id: str) -> bool:
    """Healing also reaches those who are out."""
    return on_timeline(scene, id) or bool(kind.is_aid and kind.heal and id in scene and scene[id].seated)


def count_action(game: DefiantState) -> None:
    """Someone acts on their turn, which closes whatever the last action left open."""
    game.actions_played += 1
    game.exposed, game.exploited = None, []


def scale_of(scene: GameScene) -> Scale:
    scale: Scale = scene.option("scale") if scene.state.game is None else scene.game.scale
    return scale


def slot_seconds(scene: GameScene) -> int:
    return int(scene.option(f"{scale_of(scene)}_seconds"))


def slots_for(scene: GameScene, seconds: int) -> int:
    return -(-seconds // slot_seconds(scene))


def npc_secret(scene: GameScene, id: str, text: str, otherwise: str = "") -> str:
    """An NPC's plans are the GM's to tell."""
    return secret(text, otherwise, of=id) if scene[id].side == "npc" else text
