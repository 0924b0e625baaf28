"""A forecast is the real step on a copy, with no dice. There is no second version of any rule."""

from dataclasses import dataclass, replace
from typing import Any

from .dice import Chance
from .legality import Since, check_command
from .model import Command, Line, Viewer
from .scene import TEMP, Scene
from .snapshot import Snapshot
from .step import StepResult, open_scene, play, worded_for
from .track import Outlook
from .views.subjects import health_of, wounds_of
from .views.visibility import Visibility, named_in

_VAST = 10**9


@dataclass
class Forecast:
    snapshot: Snapshot
    lines: list[Line]
    outlook: Outlook | None
    uncertain: bool


def forecast(snapshot: Snapshot, command: Command, viewer: Viewer, chance: Chance) -> Forecast:
    stepped = foresee(snapshot, command, Visibility(viewer, snapshot.known), chance)
    if stepped is None:
        return Forecast(snapshot, [], None, True)
    after, subject = stepped.snapshot, command.actor or command.args.get("target")
    known = subject if isinstance(subject, str) and subject in after.scene else None
    outlook = after.rules.outlook(after.scene, known) if after.state.status == "running" else None
    return Forecast(after, stepped.lines, outlook, after.state.held is not None)


def foresee(
    snapshot: Snapshot, command: Command, visibility: Visibility, chance: Chance
) -> StepResult | None:
    """Plays a command on what a viewer knows. It gives None if nothing can be said."""
    with worded_for(visibility):
        offer, move = check_command(snapshot, command, visibility, Since())
        scene = open_scene(snapshot, command, visibility, Chance(None, chance.key, chance.rest))
        _leave_out_secrets(scene, visibility)
        if _is_uncertain(scene, command):
            return None
        stepped = play(snapshot, scene, offer, move)
    if visibility.hidden:
        # Only a real command reveals anyone.
        still_hidden = {id: snapshot.cast[id] for id in visibility.hidden}
        stepped.snapshot = replace(stepped.snapshot, cast=stepped.snapshot.cast | still_hidden)
    return stepped


def has_secrets_in_play(snapshot: Snapshot, visibility: Visibility) -> bool:
    """Whether a forecast for this viewer leaves out anything but health."""
    state = snapshot.state
    if visibility.hidden or any(effect.secret for effect in state.effects):
        return True
    scene = snapshot.working_copy(snapshot.scene.cup, visibility.viewer)
    _leave_out_plans(scene, visibility)
    return scene.state != state


def _is_uncertain(scene: Scene[Any], command: Command) -> bool:
    """Whether the outcome depends on a roll that is owed, or on a prompt that was left out as a secret."""
    gone = "prompt" in command.args and all(one.id != command.args["prompt"] for one in scene.state.prompts)
    return gone or scene.state.held is not None


def _leave_out_secrets(scene: Scene[Any], visibility: Visibility) -> None:
    """Removes what the viewer does not know, or a hover could find an ambush or a lethal blow."""
    if visibility.gm:
        return
    _leave_out_events(scene, visibility)
    for id in scene.state.combatants:
        if not visibility.knows_numbers(id):
            _blur_health(scene, id)
    _leave_out_plans(scene, visibility)
    asked = {id for prompt in scene.state.prompts for id in named_in(prompt.text)}
    for id in list(scene.state.combatants):
        if id in visibility.hidden and id not in scene.state.acting and id not in asked:
            scene.dismiss(id)
    scene.lines.clear()


def _leave_out_plans(scene: Scene[Any], visibility: Visibility) -> None:
    leave_out = scene.rules.leave_out_plans
    for id, one in scene.state.combatants.items():
        if one.seated and id not in visibility.mine:
            leave_out(scene, id)


def _leave_out_events(scene: Scene[Any], visibility: Visibility) -> None:
    scene.remove_effects(effect for effect in scene.state.effects if effect.secret)
    for effect in scene.state.effects:
        # It would end as the one whose turn it waits for is left out.
        if effect.until and effect.until.of in visibility.hidden:
            effect.until = None


def _blur_health(scene: Scene[Any], id: str) -> None:
    """Keeps only the wounds that players are shown, with a health so vast that no blow changes them."""
    one = scene[id]
    shows_wounds = scene.rules.common_option(scene.state, "show_wounds")
    wounds = wounds_of(health_of(scene, id)) if shows_wounds else None
    for name in "health", TEMP:
        one.counters.pop(name, None)
    one.stats.pop("max_health", None)
    if wounds:
        one.counters["health"] = 3 * _VAST if wounds == "hurt" else _VAST
        one.stats["max_health"] = 4 * _VAST
