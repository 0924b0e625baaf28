"""Falling, dying and getting up, by a game's `Zero`. `saves.py` settles the rolls that this asks for."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from .. import limits
from ..conditions import condition_of
from ..dice import Dice
from ..model import Effect, Gist
from ..text import numbers, phrase, plural, t, tn, who
from ..zero import DEAD, DYING, FAILURES, STABLE, SUCCESSES, TALLIES, Zero
from .questions import DEATH, ask_for_roll, ask_for_verdict

if TYPE_CHECKING:
    from . import Scene

WOUNDED, DOOMED, MAJOR_WOUND = "wounded", "doomed", "major wound"
_DEADLY = 4
"""Where recovery checks are made, this much dying kills."""


class Blow(NamedTuple):
    before: int
    """Their health before it."""
    damage: int
    excess: int
    """How far below 0 it would take them."""
    critical: bool


def rule_for(scene: Scene[Any], id: str) -> Zero:
    """The game's rule. A sheet with rules of its own kills, rolls and counts lives by itself."""
    rule = scene.rules.at_zero(scene, id)
    if not scene.has_own_rules(id):
        return rule
    if rule.lives:
        return Zero(down_at=-limits.NUMBER, floor=-limits.NUMBER)
    return Zero(rule.down_at, rule.down, rule.floor)


def follow_health(scene: Scene[Any], id: str, before: int | None, *, critical: bool = False) -> None:
    """Makes someone fall, die or get up, as their health now says. `before` is what it was."""
    one, rule = scene[id], scene.at_zero(id)
    health, is_down = one.counters.get("health"), one.out or one.falling
    if health is None:
        return
    if health > rule.down_at:
        if before is not None and before <= rule.down_at and is_down:
            _get_up(scene, id)
    elif one.counters.get(DEAD) or (rule.floor_kills and health <= rule.floor):
        die(scene, id)
    elif not is_down and rule.down == "out":
        scene.drop(id)
    elif not is_down:
        _fall(scene, id, critical)


def _fall(scene: Scene[Any], id: str, critical: bool) -> None:
    one, rule = scene[id], scene.at_zero(id)
    one.falling = True
    if rule.down == "acts":
        scene.say(t("{name} is dying, and fights on.", name=who(id)), "fall")
    else:
        scene.say(t("{name} is down.", name=who(id)), "fall")
    if one.seated and scene.state.status == "running":
        scene.rules.fell(scene, id)
    # A character who comes from another fight has a tally already.
    if rule.death_roll == "recovery" and one.counters.keys().isdisjoint(TALLIES):
        worsen(scene, id, 1 + critical)


def _get_up(scene: Scene[Any], id: str) -> None:
    scene.say(t("{name} is back on their feet.", name=who(id)), gist=Gist(involved=(id,)))
    scene.revive(id)


def recover(scene: Scene[Any], id: str) -> None:
    """Ends the danger, and forgets the tally."""
    counters = scene[id].counters
    if counters.get(DYING) and not counters.get(DEAD):
        _wound(scene, id)
    for name in TALLIES:
        counters.pop(name, None)
    scene.withdraw(prompt for prompt in scene.prompts(DEATH) if prompt.actor == id)


def stabilise(scene: Scene[Any], id: str) -> None:
    recover(scene, id)
    scene[id].counters[STABLE] = 1
    scene.say(t("{name} is stable.", name=who(id)), "fall")


def die(scene: Scene[Any], id: str) -> None:
    if not scene[id].counters.get(DEAD) or not scene[id].out:
        scene[id].counters[DEAD] = 1
        scene.take_out(id, "dies")


def take_blow(scene: Scene[Any], id: str, blow: Blow) -> None:
    one, rule = scene[id], scene.at_zero(id)
    most, was_down = int(scene.peek(id, "max_health") or 0), one.falling and blow.before <= rule.down_at
    if rule.major_wound and 2 * blow.damage >= most and not _effect(scene, id, MAJOR_WOUND):
        scene.add_effect(phrase("Major wound"), id, condition=MAJOR_WOUND, icon="🩸", lasting=True)
        scene.say(t("{name} has a major wound.", name=who(id)), "fall")
    is_massive = {
        "none": False,
        "excess": blow.excess >= most,
        "maximum": blow.damage >= most,
        "over": blow.damage > most,
        "double": blow.damage >= 2 * most,
    }[rule.massive]
    if (most and is_massive) or (was_down and rule.on_damage == "kills"):
        die(scene, id)
    elif was_down and rule.on_damage == "fails":
        one.counters.pop(STABLE, None)
        worsen(scene, id, 1 + (blow.critical and rule.best != "double"))
    else:
        follow_health(scene, id, blow.before, critical=blow.critical)


def worsen(scene: Scene[Any], id: str, steps: int) -> None:
    """Adds failures, or steps of dying."""
    counters, rule = scene[id].counters, scene.at_zero(id)
    if rule.death_roll == "recovery":
        counters[DYING] = (counters.get(DYING) or _value(scene, id, WOUNDED)) + steps
        is_fatal = counters[DYING] >= _DEADLY - _value(scene, id, DOOMED)
    elif rule.death_roll == "tally":
        counters[FAILURES] = counters.get(FAILURES, 0) + steps
        is_fatal = counters[FAILURES] >= rule.failures
    else:
        return
    if is_fatal:
        die(scene, id)


def _effect(scene: Scene[Any], id: str, condition: str) -> Effect | None:
    return next((e for e in scene.state.effects if e.target == id and condition_of(e) == condition), None)


def _value(scene: Scene[Any], id: str, condition: str) -> int:
    effect = _effect(scene, id, condition)
    return max(effect.value, 1) if effect else 0


def _wound(scene: Scene[Any], id: str) -> None:
    value = _value(scene, id, WOUNDED) + 1
    effect = _effect(scene, id, WOUNDED) or scene.add_effect(
        phrase("Wounded"), id, condition=WOUNDED, lasting=True
    )
    effect.set_value(value)


def lives_left(scene: Scene[Any], id: str) -> int:
    name = scene.at_zero(id).lives
    return max(int(scene.peek(id, name) or 0) - scene[id].spent.get(name, 0), 0) if name else 0


def lose_lives(scene: Scene[Any], id: str, count: int) -> None:
    if count:
        name = scene.at_zero(id).lives
        scene[id].spent[name] = scene[id].spent.get(name, 0) + count
        label, left = scene.rules.stat_fields[name].label, lives_left(scene, id)
        exact = t(
            "{name} loses {count} {label} ({left} left).", name=who(id), count=count, label=label, left=left
        )
        scene.say(
            numbers(id, exact, t("{name} loses {count} {label}.", name=who(id), count=count, label=label)),
            "fall",
        )


def is_dying(scene: Scene[Any], id: str) -> bool:
    one = scene[id]
    if not one.falling or one.counters.get(STABLE):
        return False
    rule = scene.at_zero(id)
    return rule.down != "out" and (not rule.major_wound or _effect(scene, id, MAJOR_WOUND) is not None)


def roll_if_due(scene: Scene[Any], id: str, moment: str) -> None:
    """`moment` is "turn" as their turn starts, and "round" as a round ends."""
    if not is_dying(scene, id) or not scene[id].seated:
        return
    rule = scene.at_zero(id)
    if rule.due != moment or rule.death_roll == "none":
        return
    if rule.death_roll == "remind":
        scene.say(f"{who(id)}: {rule.label}", "event")
    elif rule.under and scene.peek(id, rule.under) is None:
        ask_for_verdict(scene, id, t("{name} makes {label}. How did it go?", name=who(id), label=rule.label))
    else:
        ask_for_roll(
            scene, DEATH, id, t("{name} makes {label}", name=who(id), label=rule.label), Dice(1, rule.sides)
        )


def standing(scene: Scene[Any], id: str) -> str:
    """How someone who is down stands, for their card."""
    counters = scene[id].counters
    if not scene[id].falling:
        return t("dead") if counters.get(DEAD) else ""
    rule = scene.at_zero(id)
    if counters.get(STABLE):
        return t("stable")
    is_kept = rule.death_roll in ("tally", "recovery") or SUCCESSES in counters or FAILURES in counters
    if not is_dying(scene, id) or not (is_kept or rule.down == "acts"):
        return ""
    if counters.get(DYING):
        return t("dying {value}", value=counters[DYING])
    good, bad = counters.get(SUCCESSES, 0), counters.get(FAILURES, 0)
    words = [t("dying")]
    if good:
        words.append(tn("{count} success", "{count} successes", good))
    if bad:
        words.append(plural(bad, "failure"))
    return ", ".join(words)
