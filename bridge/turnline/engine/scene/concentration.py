"""Keeping a spell up: its effect, the saves that damage calls for, and what hangs on it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..conditions import INCAPACITATING, condition_of
from ..dice import Dice
from ..model import Effect
from ..text import secret, t, who
from ..zero import Concentration
from .questions import CONCENTRATION, ask_for_roll

if TYPE_CHECKING:
    from . import Scene

CONCENTRATING = "concentrating"
_LEAST = 10


def rule_for(scene: Scene[Any], id: str) -> Concentration | None:
    """A sheet with rules of its own calls for its own saves."""
    return None if scene.has_own_rules(id) else scene.rules.concentration(scene, id)


def effects_of(scene: Scene[Any], id: str) -> list[Effect]:
    return [e for e in scene.state.effects if e.target == id and condition_of(e) == CONCENTRATING]


def shake(scene: Scene[Any], id: str, damage: int) -> None:
    rule = rule_for(scene, id)
    if rule and scene.state.status == "running" and not is_incapacitated(scene, id) and effects_of(scene, id):
        difficulty = min(max(_LEAST, damage // 2), rule.most)
        dice = Dice(1, 20, int(scene.peek(id, rule.stat) or 0), called=scene.peek(id, rule.stat) is None)
        text = t("{name} needs {difficulty} to keep concentrating", name=who(id), difficulty=difficulty)
        ask_for_roll(scene, CONCENTRATION, id, text, dice, difficulty=difficulty)


def is_incapacitated(scene: Scene[Any], id: str) -> bool:
    if scene[id].out or (scene[id].falling and scene.at_zero(id).down != "acts"):
        return True
    return any(e.target == id and condition_of(e) in INCAPACITATING for e in scene.state.effects)


def lose(scene: Scene[Any], id: str) -> None:
    for effect in effects_of(scene, id):
        scene.expire(effect)


def let_go(scene: Scene[Any]) -> bool:
    """Ends one thing that can no longer be kept up, and says whether there was any."""
    state = scene.state
    keepers = {e.target for e in state.effects if e.target and condition_of(e) == CONCENTRATING}
    scene.withdraw(prompt for prompt in scene.prompts(CONCENTRATION) if prompt.actor not in keepers)
    for id in sorted(keepers):
        if rule_for(scene, id) and is_incapacitated(scene, id):
            lose(scene, id)
            return True
    present = {effect.id for effect in state.effects} | {""}
    for effect in state.effects:
        if effect.tied_to not in present:
            scene.expire(effect)
            return True
    for id, one in state.combatants.items():
        if one.tied_to not in present:
            line = t("{name} leaves, as what kept them here has ended.", name=who(id))
            scene.say(secret(line) if scene.is_hidden(id) else line, "event")
            scene.dismiss(id)
            state.removed.append(id)
            return True
    return False
