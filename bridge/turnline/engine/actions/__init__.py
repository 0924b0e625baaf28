"""The actions that every game has, and the one list of offers that they make with the game's own."""

from typing import Any

from msgspec.structs import replace

from ..action import Action, shared
from ..offers import Offer
from ..scene import Scene
from . import counters, flow, health, prompts, roster, timing

WAIT = "Play is waiting for someone else first."
"""This is said for a pause and for a roll alike, so that it gives away neither."""

ACTIONS = prompts.ACTIONS | flow.ACTIONS | roster.ACTIONS | timing.ACTIONS | counters.ACTIONS | health.ACTIONS
SHARED = shared(ACTIONS)


RESERVED = {
    *("start", "end", "reopen", "pause", "resume", "set_game", "set_options"),
    *("answer", "take_defaults", "cancel_prompt", "prefer", "undo", "redo", "rewind", "reroll"),
    *("add", "add_many", "duplicate", "remove", "drop", "revive", "hide", "reveal", "edit", "place"),
    *("set_stats", "set_counter", "release_wave"),
    *("add_effect", "edit_effect", "remove_effect", "schedule", "set_clock"),
}
"""The names that the engine had at its first release, which no game may use. The list never grows: where the
engine gains an action that a plug-in has already, the plug-in's keeps the name."""
_ADDED_LATER = ACTIONS.keys() - RESERVED


def find_action(scene: Scene[Any], name: str) -> Action | None:
    action = ACTIONS.get(name) if name in RESERVED else scene.rules.actions.get(name, ACTIONS.get(name))
    # A way to begin may share its name with something that the game does later.
    if action is None or scene.state.game is None:
        opens = any(opening.action == name for opening in scene.rules.openings(scene))
        return flow.ACTIONS["start"] if opens else action
    return action


def offers(scene: Scene[Any]) -> list[Offer]:
    rules = scene.rules
    common = [one for part in (flow, health, timing, roster, counters) for one in part.offers(scene)]
    if taken := _ADDED_LATER.intersection(rules.actions):
        common = [one for one in common if one.action not in taken]
    return [*prompts.offers(scene), *_game_offers(scene), *rules.preparations(scene), *common]


def _game_offers(scene: Scene[Any]) -> list[Offer]:
    if scene.state.status != "running":
        return []
    own = list(scene.rules.offers(scene))
    if scene.state.held is None:
        return own
    return [one if scene.rules.actions[one.action].answers == "nothing" else waiting(one) for one in own]


def waiting(offer: Offer) -> Offer:
    return replace(offer, why=WAIT, why_code="waiting", rule="")
