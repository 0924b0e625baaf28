"""A scene's turns: whose have begun or are set aside, and the signals that effects count them by."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..model import Until
from . import dying

if TYPE_CHECKING:
    from . import Scene

TURN_START, TURN_END = "turn_start", "turn_end"


def begin_turn(scene: Scene[Any], id: str) -> None:
    """Begins a turn, which `end_turn` must end: effects, alerts and late clicks depend on the pair."""
    scene.close_action()
    scene[id].turns += 1
    scene[id].refill("turn", scene.rules.named_counters)
    if id not in scene.state.acting:
        scene.state.acting.append(id)
    scene.signal(TURN_START, id)
    dying.roll_if_due(scene, id, "turn")


def end_turn(scene: Scene[Any], id: str) -> None:
    """Ends the turn that they are taking or, failing that, one that was set aside."""
    if id not in scene.state.acting and id in scene.state.suspended:
        # A turn that lapses was never taken, so it is not the next turn of an effect added meanwhile.
        for until in scene.ends():
            if until.meanwhile and until.of == id:
                until.count += 1
        scene.resume_turn(id)
    if id in scene.state.acting:
        scene.state.acting.remove(id)
        scene.ended.append(id)
        scene.signal(TURN_END, id)


def suspend_turn(scene: Scene[Any], id: str) -> None:
    """Sets a turn aside, as for Hold. It has not ended, so no effect ends with it."""
    scene.state.acting.remove(id)
    scene.state.suspended.append(id)
    scene.ended.append(id)
    # Resuming signals a start, which must count only for effects that are added in the meantime.
    for until in scene.ends():
        if (until.on, until.of) == (TURN_START, id):
            until.count += 1


def resume_turn(scene: Scene[Any], id: str) -> None:
    """Goes on with a turn that was set aside. It is still the same turn."""
    scene.state.acting.append(id)
    # A turn that format 1 stored as set aside is not listed, and no effect is waiting for its signal.
    if id in scene.state.suspended:
        scene.state.suspended.remove(id)
        for until in scene.ends():
            if until.of == id:
                until.meanwhile = False
        scene.signal(TURN_START, id)


def end_reaction(scene: Scene[Any], id: str) -> None:
    """Ends a spell of acting that was no turn of theirs, so that no effect ends with it."""
    if id in scene.state.suspended:
        scene.resume_turn(id)
    scene.state.acting.remove(id)
    scene.ended.append(id)
    for until in scene.ends():
        # An effect that was added meanwhile has counted it as a turn.
        if (until.on, until.of) == (TURN_END, id):
            until.count = 1


def in_turn(scene: Scene[Any], id: str) -> bool:
    """Whether a turn of theirs has begun and not ended, even if it is set aside."""
    return id in scene.state.acting or id in scene.state.suspended


def until_turn_starts(scene: Scene[Any], id: str) -> Until:
    return Until(TURN_START, id, meanwhile=_is_set_aside(scene, id))


def until_turn_ends(scene: Scene[Any], id: str) -> Until:
    """The end of their next turn, which is never the one that they are taking now."""
    return Until(TURN_END, id, 2 if id in scene.state.acting else 1, meanwhile=_is_set_aside(scene, id))


def _is_set_aside(scene: Scene[Any], id: str) -> bool:
    return id in scene.state.suspended and id not in scene.state.acting
