"""Who is in a scene: going unseen, being taken out, coming back and being removed."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from ..text import last_seen, t, who
from . import dying
from .turns import TURN_END, TURN_START

if TYPE_CHECKING:
    from . import Scene


def go_unseen(scene: Scene[Any], id: str) -> str:
    """Hides someone by a rule. It gives their name for the line that says so to players."""
    was_hidden = scene.is_hidden(id)
    scene[id].unseen = True
    if was_hidden:
        return who(id)
    scene.lines[:] = [replace(line, text=last_seen(id, line.text)) for line in scene.lines]
    return last_seen(id, who(id))


def drop(scene: Scene[Any], id: str) -> None:
    """Takes someone out by the game's rules, which may owe a last turn. A second drop cuts it short."""
    if scene[id].seated and not scene[id].falling and scene.state.status == "running":
        scene.rules.drop(scene, id)
    else:
        scene.take_out(id)


def take_out(scene: Scene[Any], id: str, words: str = "is out") -> None:
    """Takes someone off the track at once. `drop` lets the game give them a last turn first."""
    if not scene[id].out:
        scene[id].out, scene[id].falling = True, False
        scene.say(t(f"{{name}} {words}.", name=who(id)), "fall")
        _leave(scene, id)


def revive(scene: Scene[Any], id: str) -> None:
    """Brings someone back by the game's rules, with the least health that keeps them up."""
    one, rule = scene[id], scene.at_zero(id)
    if one.counters.get("health", 1) <= rule.down_at and scene.peek(id, "max_health") != 0:
        one.counters["health"] = rule.down_at + 1
    if one.spent.get(rule.lives) and not dying.lives_left(scene, id):
        one.spent[rule.lives] -= 1
    dying.recover(scene, id)
    scene.rules.revive(scene, id)


def bring_back(scene: Scene[Any], id: str) -> None:
    scene[id].out = scene[id].falling = False
    if scene[id].seated:
        scene.rules.join(scene, id)


def dismiss(scene: Scene[Any], id: str) -> None:
    """Removes someone from the encounter altogether."""
    if not scene[id].out:
        scene[id].out = True
        _leave(scene, id)
    scene.remove_effects(e for e in scene.state.effects if e.target == id)
    if scene[id].seated:
        scene.rules.forget(scene, id)
    for summon in scene.state.combatants.values():
        if summon.summoner == id:
            stats = {name: scene.peek(id, name) for name in scene.rules.order_stats}
            borrowed = {name: value for name, value in stats.items() if value is not None}
            summon.stats = borrowed | summon.stats
            summon.summoner = ""
    del scene.state.combatants[id]


def _leave(scene: Scene[Any], id: str) -> None:
    scene.withdraw(prompt for prompt in scene.state.prompts if prompt.actor == id)
    stand_in = scene.rules.next_turn_time(scene, id) if scene[id].seated else None
    if scene[id].seated:
        scene.rules.leave(scene, id)
    while scene.in_turn(id):
        scene.end_turn(id)
    for effect in list(scene.state.effects):
        # No turn of theirs will come to end it, so it ends when that turn would have come.
        if effect.until and effect.until.on in (TURN_START, TURN_END) and effect.until.of == id:
            if stand_in and effect.target != id and not effect.kind:
                effect.until = replace(stand_in)
            else:
                scene.expire(effect)
