"""What is worked out about each combatant once, before any viewer's part of it is chosen."""

from typing import Any, Literal

from msgspec import Struct

from ..actions import counters, timing
from ..conditions import condition_of, icon_of
from ..model import Combatant, Position
from ..scene import TEMP, Scene, dying
from ..snapshot import Snapshot
from ..tabletop.writes import differences
from .model import Difference, EffectView, HealthView, PoolView


class Subject(Struct):
    """All that a combatant's view is made from, besides their identity. Its text still carries marks."""

    combatant: Combatant
    effects: tuple[EffectView, ...]
    pools: tuple[PoolView, ...]
    health: HealthView | None
    shows_wounds: bool
    gear: tuple[tuple[str, str], ...]
    standing: str
    position: Position | None
    token_gone: bool
    read_only: bool
    differences: tuple[Difference, ...]


def subjects_of(snapshot: Snapshot) -> list[Subject]:
    scene = snapshot.scene
    effects: dict[str | None, tuple[EffectView, ...]] = {}
    for one in snapshot.state.effects:
        marked = EffectView(one.id, one.told(one.name), timing.describe(scene, one), lasting=one.lasting)
        marked.condition, marked.icon, marked.does = condition_of(one), icon_of(one), timing.does(scene, one)
        effects[one.target] = (*effects.get(one.target, ()), marked)
    wounds = scene.rules.common_option(snapshot.state, "show_wounds")
    return [
        Subject(
            one,
            effects.get(id, ()),
            counters.pools(scene, id),
            health_of(scene, id),
            wounds,
            _gear(scene, id),
            dying.standing(scene, id),
            scene.position(id),
            *_of_token(scene, id),
        )
        for id, one in snapshot.state.combatants.items()
    ]


def _of_token(scene: Scene[Any], id: str) -> tuple[bool, bool, tuple[Difference, ...]]:
    token = scene.cast[id].token
    return (token.gone, token.read_only, differences(scene, id)) if token else (False, False, ())


def _gear(scene: Scene[Any], id: str) -> tuple[tuple[str, str], ...]:
    return tuple([(item.label, item.detail) for item in scene.rules.carried_gear(scene, id)])


def wounds_of(health: HealthView | None) -> Literal["hurt", "bloodied"] | None:
    if health is None or health.value >= health.max:
        return None
    return "bloodied" if 2 * health.value <= health.max else "hurt"


def health_of(scene: Scene[Any], id: str) -> HealthView | None:
    points = scene[id].counters
    if "health" not in points:
        return None
    most = scene.peek(id, "max_health") or points["health"]
    return HealthView(points["health"], int(most), points.get(TEMP, 0))
