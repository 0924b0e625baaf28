"""A Sequence as it is stored, and the order of the turns in it.

In combat at most one turn is active, and `now` only grows, so the lanes are always in acting order.
In narrative play all the PCs are active together, and then all the rest.
"""

from typing import Literal, TypeAlias

from msgspec import Struct

from turnline import Scene, read_manifest, t

MANIFEST = read_manifest("echelon")
FAST, SLOTS = MANIFEST["fast_spd"], MANIFEST["combatant_slots"]
LAST_TURN, AFTERWARDS = 7, 8
"""Non-Combatants act on no numbered Turn; `AFTERWARDS` sorts them behind the last."""
TURN = "turn"
"""The signal that a numbered Turn begins."""

Stage = Literal["narrative", "declare", "turns"]
"""Before the turns of a Combat Sequence, all declare; that is also when the last one's recap is read."""


class Activation(Struct, omit_defaults=True):
    """One character's go. `spd` is what seated them, and `base` the stat behind it without effects."""

    key: str
    actor: str
    at: int
    slots: int
    basis: Literal["spd", "extra", "chosen", "onlooker", "arrival", "gm", "narrative"]
    spd: int = 0
    base: int | None = None
    used: int = 0
    ahead: int = 0
    """Above 0, it is next in line whatever its SPD; the highest goes first."""
    begun: bool = False
    claimed: bool = False


class Pending(Struct, omit_defaults=True):
    """Something done to `target` that waits for the totals (E14)."""

    key: str
    kind: Literal["damage", "heal", "condition"]
    source: str | None
    target: str
    amount: int = 0
    label: str = ""
    sequences: int | None = None
    changes: dict[str, int] = {}


class EchelonState(Struct, omit_defaults=True):
    stage: Stage
    number: int = 0
    opened: bool = False
    now: int = -1
    done: list[Activation] = []
    active: list[Activation] = []
    waiting: list[Activation] = []
    precedence: list[str] = []
    """Who goes first among those who are otherwise tied (RE4)."""
    chosen: dict[str, int] = {}
    pending: list[Pending] = []
    recap: dict[str, list[str]] = {}
    """What has landed in this Combat Sequence, by target, and its narration; "" is nobody in particular."""
    struck: list[str] = []
    """The effects that have acted in this Combat Sequence."""
    recapping: bool = False
    timed: bool = False
    """Whether this sequence's seconds have passed already, because the encounter was ended in it."""


GameScene: TypeAlias = Scene[EchelonState]
Tie = tuple[int, int, int, bool]


def turn_name(at: int) -> str:
    return t("Non-Combatants") if at == AFTERWARDS else t("Turn {at}", at=at)


def is_combatant(scene: GameScene, id: str) -> bool:
    """What they have declared for the Combat Sequence to come."""
    return not scene.peek(id, "onlooker")


def tie(scene: GameScene, turn: Activation) -> Tie:
    """All that orders turns before `precedence` does: the Turn, then SPD, then PCs first (E7, E9, RE3)."""
    return turn.at, -turn.ahead, -turn.spd, scene[turn.actor].side == "npc"


def queue(scene: GameScene) -> list[Activation]:
    rank = {id: number for number, id in enumerate(scene.game.precedence)}
    return sorted(scene.game.waiting, key=lambda turn: (tie(scene, turn), rank[turn.actor]))


def put_before(game: EchelonState, id: str, other: str) -> None:
    if id != other:
        game.precedence.remove(id)
        game.precedence.insert(game.precedence.index(other), id)


def own_turn(turns: list[Activation], id: str) -> Activation | None:
    """Someone's normal actions, as opposed to the extra one on Turn 0."""
    return next((turn for turn in turns if turn.actor == id and turn.basis != "extra"), None)


def put_on_turn(game: EchelonState, turn: Activation, at: int) -> None:
    """Moves a waiting turn to a Turn, or next in line if that one has gone (RE5)."""
    turn.at, turn.ahead = at, 0
    if at < game.now:
        put_next(game, turn)


def put_next(game: EchelonState, turn: Activation) -> None:
    turn.at, turn.ahead = max(game.now, 0), 1 + max((one.ahead for one in game.waiting), default=0)


def put_by_spd(game: EchelonState, turn: Activation) -> None:
    fast = turn.spd >= FAST
    turn.basis = "chosen" if fast else "spd"
    put_on_turn(game, turn, game.chosen.get(turn.actor, 1) if fast else min(FAST - turn.spd, LAST_TURN))
