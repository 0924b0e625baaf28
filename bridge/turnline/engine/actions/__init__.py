"""The actions that every game has, and the one list of offers that they make with the game's own."""

from functools import lru_cache
from itertools import chain
from types import ModuleType
from typing import Any

from msgspec.structs import replace

from ..action import Action
from ..offers import Offer
from ..ruleset import Ruleset
from ..scene import Scene
from ..text import t
from . import board, counters, flow, gear, health, prompts, roster, summons, timing, tokens

WAIT = t("Play is waiting for someone else first.")
"""This is said for a pause and for a roll alike, so that it gives away neither."""

ACTIONS = {
    name: action
    for module in (prompts, flow, roster, timing, counters, health, gear, summons, tokens, board)
    for name, action in module.ACTIONS.items()
}

ALWAYS_THE_ENGINES = ("answer", "set_stats")
"""Held play goes on by these, so they are the only actions that a game's own cannot replace."""


@lru_cache(maxsize=128)
def actions_of(rules: Ruleset[Any]) -> dict[str, Action]:
    """Every action in a game. Its own take the place of the engine's that have the same name."""
    return {**ACTIONS, **rules.actions} | {name: ACTIONS[name] for name in ALWAYS_THE_ENGINES}


def find_action(scene: Scene[Any], name: str) -> Action | None:
    action = actions_of(scene.rules).get(name)
    # A way to begin may share its name with something that the game does later.
    if action is None or scene.state.game is None:
        opens = any(opening.action == name for opening in scene.rules.openings(scene))
        return ACTIONS["start"] if opens else action
    return action


def offers(scene: Scene[Any]) -> list[Offer]:
    rules, state = scene.rules, scene.state
    can_start = state.status == "setup" and state.held is None
    return [
        *_engine_offers(scene, prompts),
        *_game_offers(scene),
        *rules.preparations(scene),
        *(rules.openings(scene) if can_start else ()),
        *_engine_offers(scene, flow, health, timing, roster, counters, gear, summons, tokens, board),
    ]


def _engine_offers(scene: Scene[Any], *modules: ModuleType) -> list[Offer]:
    own = scene.rules.actions
    listed = chain.from_iterable(module.offers(scene) for module in modules)
    return [one for one in listed if one.action not in own or one.action in ALWAYS_THE_ENGINES]


def _game_offers(scene: Scene[Any]) -> list[Offer]:
    if scene.state.status != "running":
        return []
    own = list(scene.rules.offers(scene))
    if scene.state.held is None:
        return own
    return [one if scene.rules.actions[one.action].answers == "nothing" else waiting(one) for one in own]


def waiting(offer: Offer) -> Offer:
    return replace(offer, why=WAIT, why_code="waiting", rule="")
