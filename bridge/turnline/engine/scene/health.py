"""Damage and healing in a scene. `dying.py` has what follows when health runs out."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..model import Ask, Gist
from ..text import numbers, t, who
from ..zero import DEAD
from . import concentration, dying

if TYPE_CHECKING:
    from . import Scene

TEMP = "temp"
"""The counter of temporary points, which are lost before health is."""


def hurt(scene: Scene[Any], id: str, amount: int, *, critical: bool = False) -> int:
    """Deals damage through the game's `soak`, says so, and drops someone who has no health left.

    Returns how much got past the soak.
    """
    soaked, how = scene.rules.soak(scene, id, amount)
    through = max(amount - soaked, 0)
    temp = min(scene[id].counters.get(TEMP, 0), through)
    left = scene.health_after(id, -through) if through else None
    facts = [how] if how else []
    if temp:
        facts.append(t("{temp} from temporary points", temp=temp))
    if left is not None and not scene.has_own_rules(id):
        facts.append(t("{left} health left", left=left))
    detail = numbers(id, f" ({', '.join(facts)})") if facts else ""
    text = t("{name} takes {amount} damage{detail}.", name=who(id), amount=amount, detail=detail)
    scene.say(text, gist=_gist(id, -through, -amount))
    if through:
        scene.change_health(id, -through, critical=critical)
    return through


def heal(scene: Scene[Any], id: str, amount: int) -> None:
    """Heals up to the maximum, says so, and revives someone who had no health left."""
    if scene[id].counters.get(DEAD):
        scene.say(t("{name} is dead, so only Revive can help.", name=who(id)), gist=Gist(involved=(id,)))
        return
    after = scene.health_after(id, amount)
    healed = amount if after is None else after - scene[id].counters["health"]
    detail = ""
    if after is not None and not scene.has_own_rules(id):
        health = t("{amount} health", amount=after)
        detail = numbers(id, f" ({health})")
    # What was really healed would give an NPC's numbers away.
    told = str(amount) if healed == amount else numbers(id, str(healed), str(amount))
    scene.say(
        t("{name} heals {told}{detail}.", name=who(id), told=told, detail=detail),
        gist=_gist(id, healed, amount),
    )
    scene.change_health(id, amount)


def _gist(id: str, real: int, dealt: int) -> Gist:
    return Gist(amount=dealt, involved=(id,), real=None if real == dealt else real)


def health_after(scene: Scene[Any], id: str, change: int) -> int | None:
    """Their health after a change, between the game's floor and their maximum. None if it is not tracked."""
    if "health" not in scene[id].counters:
        return None
    floor = scene.at_zero(id).floor
    # A sheet may hold less than the floor, and a change starts from what it holds.
    if change:
        floor = min(floor, scene[id].counters["health"])
    return max(_with_lives(scene, id, change)[0], floor)


def _with_lives(scene: Scene[Any], id: str, change: int) -> tuple[int, int]:
    """Their health after a change, with no floor, and how many lives that costs."""
    health, most = scene[id].counters["health"], scene.peek(id, "max_health")
    most = health if most is None else int(most)
    ceiling = max(most, health) if change else most
    if change < 0:
        change = min(change + scene[id].counters.get(TEMP, 0), 0)
    after = min(health + change, ceiling)
    lives = dying.lives_left(scene, id) if change < 0 and after <= 0 < most else 0
    lost = min(-after // most + 1, lives) if lives else 0
    return after + most * min(lost, max(lives - 1, 0)), lost


def change_health(scene: Scene[Any], id: str, change: int, *, critical: bool = False) -> None:
    """Changes health with no soak and no line, for a game that totals damage and words it by itself."""
    counters = scene[id].counters
    before, after = counters.get("health"), scene.health_after(id, change)
    unfloored, lives = (0, 0) if before is None else _with_lives(scene, id, change)
    temp = counters.get(TEMP, 0)
    if change < 0:
        counters.pop(TEMP, 0)
        if temp + change > 0:
            counters[TEMP] = temp + change
    if before is not None and after is not None:
        counters["health"] = after
        if scene.has_own_rules(id):
            _ask(scene, id, after - before if change > 0 and _trims_healing(scene) else change, before, temp)
        dying.lose_lives(scene, id, lives)
        if change < -temp:
            dying.take_blow(scene, id, dying.Blow(before, -change - temp, -unfloored, critical))
        else:
            scene.follow_health(id, before)
    if change < 0:
        concentration.shake(scene, id, -change)


def _trims_healing(scene: Scene[Any]) -> bool:
    return any(system.get("trims_healing") for system in scene.rules.system_rules.values())


def _ask(scene: Scene[Any], id: str, change: int, health: int, temp: int) -> None:
    if change:
        scene[id].asks += (Ask(scene.rev, change, health, temp),)
