"""Damage and healing in a scene, and the falls and returns that follow from them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..model import Gist
from ..text import numbers, who

if TYPE_CHECKING:
    from . import Scene

TEMP = "temp"
"""The counter of temporary points, which are lost before health is."""


def hurt(scene: Scene[Any], id: str, amount: int) -> int:
    """Deals damage through the game's `soak`, says so, and drops someone who has no health left.

    Returns how much got past the soak.
    """
    soaked, how = scene.rules.soak(scene, id, amount)
    through = max(amount - soaked, 0)
    temp = min(scene[id].counters.get(TEMP, 0), through)
    left = scene.health_after(id, -through) if through else None
    facts = [how] if how else []
    if temp:
        facts.append(f"{temp} from temporary points")
    if left is not None:
        facts.append(f"{left} health left")
    detail = numbers(id, f" ({', '.join(facts)})") if facts else ""
    text = f"{who(id)} takes {amount} damage{detail}."
    scene.say(text, gist=Gist(amount=-amount, involved=(id,)))
    if through:
        scene.change_health(id, -through)
    return through


def heal(scene: Scene[Any], id: str, amount: int) -> None:
    """Heals up to the maximum, says so, and revives someone who had no health left."""
    after = scene.health_after(id, amount)
    detail = "" if after is None else numbers(id, f" ({after} health)")
    scene.say(f"{who(id)} heals {amount}{detail}.", gist=Gist(amount=amount, involved=(id,)))
    scene.change_health(id, amount)


def health_after(scene: Scene[Any], id: str, change: int) -> int | None:
    """Their health after a change, kept between 0 and their maximum. None if it is not tracked."""
    health, most = scene[id].counters.get("health"), scene.peek(id, "max_health")
    if health is None:
        return None
    if change < 0:
        change = min(change + scene[id].counters.get(TEMP, 0), 0)
    return max(0, min(health + change, health if most is None else int(most)))


def change_health(scene: Scene[Any], id: str, change: int) -> None:
    """Changes health with no soak and no line, for a game that totals damage and words it by itself."""
    counters = scene[id].counters
    before, after = counters.get("health"), scene.health_after(id, change)
    if change < 0:
        temp_left = counters.pop(TEMP, 0) + change
        if temp_left > 0:
            counters[TEMP] = temp_left
    if after is not None:
        counters["health"] = after
        scene.follow_health(id, before)


def follow_health(scene: Scene[Any], id: str, before: int | None) -> None:
    """Drops someone whose health is now 0, and revives someone whose health was 0 `before`."""
    health, down = scene[id].counters.get("health"), scene[id].out or scene[id].falling
    if health == 0 and not down:
        scene.drop(id)
    elif health and before == 0 and down:
        scene.say(f"{who(id)} is back on their feet.", gist=Gist(involved=(id,)))
        scene.revive(id)
