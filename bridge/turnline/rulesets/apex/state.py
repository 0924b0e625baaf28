"""An engagement as it is stored: the places in order, the marker that turns the cycle, and the slots.

There is no cursor into the order. A cycle is the set of places passed, and the next phase is the first
place after the marker that is not in it: so moving or removing someone cannot change who is up.
"""

from typing import Literal, TypeAlias

from msgspec import Struct, field

from turnline import Refusal, Scene, read_manifest, t, who

MANIFEST = read_manifest("apex")
ROUND_SECONDS = MANIFEST["round_seconds"]
RECYCLE = "recycle"
"""The kind of effect that is carried out as Dormancy begins."""


class Spot(Struct, omit_defaults=True):
    """A place in the order. One whose holder is `gone` stays while it is the marker or times an effect."""

    key: str
    holder: str
    awareness: int
    agility: int
    pc: bool
    moved: bool = False
    gone: bool = False

    @property
    def reaction_time(self) -> int:
        return self.awareness * self.agility

    @property
    def rank(self) -> tuple[int, bool, int]:
        """Higher goes first (P4, RP4)."""
        return self.reaction_time, self.pc, self.agility


class TakenAction(Struct, omit_defaults=True):
    """The latest action, or a triggered one that `answers` another deed."""

    key: str
    actor: str
    text: str = ""
    bond: str = ""
    triggered: bool = False
    answers: str = ""
    after: bool = False

    @property
    def description(self) -> str:
        return self.text or (t("a triggered action") if self.triggered else t("an action"))

    @property
    def performer(self) -> str:
        return t("{name}’s {bond}", name=who(self.actor), bond=self.bond) if self.bond else who(self.actor)


class ApexState(Struct, omit_defaults=True):
    stage: Literal["canon", "initialization", "cycle"]
    order: list[Spot] = []
    marker: str = ""
    """The Instigator's place."""
    intent: str = ""
    from_top: bool = False
    cycle: int = 0
    passed: list[str] = []
    done: list[str] = []
    active: list[str] = []
    """The last is up; any before it were interrupted by the GM."""
    initialized: list[str] = []
    late: list[str] = []
    """Those whom the GM allows a late Initialization Action."""
    bonds: dict[str, dict[str, bool]] = {}
    """By owner and name, whether the bond holds its slot."""
    actions: list[TakenAction] = field(default_factory=list, name="deeds")

    def spot(self, key: str) -> Spot:
        return next(spot for spot in self.order if spot.key == key)

    @property
    def up(self) -> str | None:
        return self.spot(self.active[-1]).holder if self.active else None


GameScene: TypeAlias = Scene[ApexState]


def spot_of(scene: GameScene, id: str) -> Spot:
    for spot in scene.game.order:
        if spot.holder == id and not spot.gone:
            return spot
    raise Refusal(t("{name} has no place in the order.", name=who(id)))


def is_held(scene: GameScene, spot: Spot) -> bool:
    return not (spot.gone or scene[spot.holder].out)


def cycle_order(game: ApexState) -> list[Spot]:
    """The order as a cycle runs through it (P10). Initialization goes from the top (P8)."""
    if game.from_top or game.stage != "cycle":
        return game.order
    start = game.order.index(game.spot(game.marker))
    return game.order[start:] + game.order[:start]


def slots(scene: GameScene, id: str) -> int:
    return scene[id].counters.get("slots", 0)


def most_slots(scene: GameScene, id: str) -> int:
    own = scene.peek(id, "slots")
    return int(scene.option("default_slots") if own is None else own)


def refill(scene: GameScene, id: str) -> None:
    """To the maximum, never beyond (RP6), and the bonds too (P16)."""
    scene[id].counters["slots"] = most_slots(scene, id)
    if id in scene.game.bonds:
        scene.game.bonds[id] = dict.fromkeys(scene.game.bonds[id], True)
