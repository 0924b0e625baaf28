"""A scene's effects and events, and the signals and the clock that end or repeat them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from .. import limits
from ..errors import Refusal
from ..model import Effect, Repeat, Until
from ..text import t, who
from . import dying

if TYPE_CHECKING:
    from . import Scene

ROUND, CLOCK = "round", "clock"
_MOST_CAUGHT_UP = 20
"""However far time jumps, one effect repeats at most so often for it."""


def add_effect(
    scene: Scene[Any], label: str, target: str | None, until: Until | None = None, **more: Any
) -> Effect:
    return keep_effect(scene, Effect(scene.new_key(), label, target, until, **more))


def keep_effect(scene: Scene[Any], effect: Effect) -> Effect:
    if len(scene.state.effects) >= limits.EFFECTS:
        raise Refusal(t("An encounter holds at most {most} effects.", most=limits.EFFECTS), code="too_large")
    scene.state.effects.append(effect)
    _fit_maximum(scene, [effect])
    return effect


def effects_on(scene: Scene[Any], target: str, kind: str) -> list[Effect]:
    return [e for e in scene.state.effects if e.target == target and e.kind == kind]


def remove_effects(scene: Scene[Any], effects: Iterable[Effect]) -> None:
    """Takes effects away without a line in the journal."""
    gone = {effect.id: effect for effect in effects}
    scene.state.effects = [effect for effect in scene.state.effects if effect.id not in gone]
    _fit_maximum(scene, gone.values())


def _fit_maximum(scene: Scene[Any], effects: Iterable[Effect]) -> None:
    for effect in effects:
        if effect.target in scene.state.combatants and "max_health" in effect.changes:
            scene.change_health(effect.target, 0)


def expire(scene: Scene[Any], effect: Effect) -> None:
    """Ends an effect, or makes an event happen, and says so."""
    scene.remove_effects([effect])
    if effect.target is None and effect.impact:
        scene.set_off(effect)
    elif effect.target is None:
        scene.say(effect.name, "event")
    else:
        scene.say(effect.told(t("{label} ends for {name}.", label=effect.name, name=who(effect.target))))


def ends(scene: Scene[Any]) -> list[Until]:
    """Every moment that an effect or an event waits for, to end or to repeat."""
    moments = []
    for effect in scene.state.effects:
        if effect.until:
            moments.append(effect.until)
        if effect.repeat:
            moments.append(effect.repeat.next)
    return moments


def pass_time(scene: Scene[Any], seconds: int) -> None:
    """Moves the clock on. It is never set outright, because the GM may have corrected it."""
    scene.state.seconds += seconds
    for effect in list(scene.state.effects):
        if (repeat := effect.repeat) and repeat.next.on == CLOCK:
            _catch_up(scene, effect, repeat)
    timed = [(e.until.count, e) for e in scene.state.effects if e.until and e.until.on == CLOCK]
    for due, effect in sorted(timed, key=lambda pair: pair[0]):
        if due <= scene.state.seconds:
            with _at_time(scene, due):
                scene.expire(effect)


def _catch_up(scene: Scene[Any], effect: Effect, repeat: Repeat) -> None:
    last = scene.state.seconds
    if effect.until and effect.until.on == CLOCK:
        last = min(last, effect.until.count)
    missed = range(repeat.next.count, last + 1, repeat.every)
    repeat.next.count += len(missed) * repeat.every
    for time in missed[: repeat.times][:_MOST_CAUGHT_UP]:
        with _at_time(scene, time):
            _repeat(scene, effect, repeat)


@contextmanager
def _at_time(scene: Scene[Any], time: int) -> Iterator[None]:
    """What falls due inside is marked with its own time, which the clock may have jumped past."""
    due, written = len(scene.state.due), len(scene.lines)
    yield
    for effect in scene.state.due[due:]:
        effect.until = Until(CLOCK, count=time)
    file_under(scene, written, Until(CLOCK, count=time))


def file_under(scene: Scene[Any], first: int, time: Until | None) -> None:
    """Files the lines from `first` on under the lane of a time that has passed, if the game has one."""
    is_past = time and time.count < scene.state.seconds and scene.state.game is not None
    if time and is_past and (lane := scene.rules.lane_for(scene, time)):
        scene.lines[first:] = [replace(line, at=lane.label) for line in scene.lines[first:]]


def signal(scene: Scene[Any], on: str, of: str | None = None) -> None:
    """Counts one occurrence towards every end that waits for it."""
    if on == ROUND and of is None:
        for one in scene.state.combatants.values():
            one.refill(ROUND, scene.rules.named_counters)
            dying.roll_if_due(scene, one.id, ROUND)
    for effect in list(scene.state.effects):
        if (repeat := effect.repeat) and (repeat.next.on, repeat.next.of) == (on, of):
            repeat.next.count -= 1
            if repeat.next.count <= 0:
                repeat.next.count = repeat.every
                _repeat(scene, effect, repeat)
                if repeat.times == 0:
                    continue
        if (until := effect.until) and (until.on, until.of) == (on, of):
            until.count -= 1
            if until.count <= 0:
                scene.expire(effect)


def _repeat(scene: Scene[Any], effect: Effect, repeat: Repeat) -> None:
    if effect.impact or not effect.counts_down:
        scene.set_off(effect)
    if effect.counts_down and effect.value > 1:
        effect.set_value(effect.value - 1)
    elif effect.counts_down:
        scene.expire(effect)
    if repeat.times:
        repeat.times -= 1
        if not repeat.times:
            scene.remove_effects([effect])


def bring_forward(scene: Scene[Any], id: str, on: str) -> None:
    """What would repeat or end at someone's next signal `on` does so now instead."""
    for effect in list(scene.state.effects):
        if (repeat := effect.repeat) and (repeat.next.on, repeat.next.of, repeat.next.count) == (on, id, 1):
            repeat.next.count += repeat.every
            _repeat(scene, effect, repeat)
        is_due = (until := effect.until) and (until.on, until.of, until.count) == (on, id, 1)
        if is_due and effect in scene.state.effects:
            scene.expire(effect)


def set_off(scene: Scene[Any], effect: Effect) -> None:
    """Has an effect's impact played next. It may need dice, so it is a unit of its own."""
    if sum(one.id == effect.id for one in scene.state.due) < _MOST_CAUGHT_UP:
        scene.state.due.append(replace(effect, until=None, repeat=None))
