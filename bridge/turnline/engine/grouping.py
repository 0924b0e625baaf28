"""Sorts a step's lines into actions, and picks those that tell an outcome where the game wrote none."""

from typing import Any

from msgspec.structs import replace

from .model import Gist, Move, State, Underway
from .offers import Offer
from .scene import Scene

_ANSWERS = ("answer", "take_defaults", "cancel_prompt")
_ORDER_ONLY = ("end_turn", "spend", "take_turn", "hold", "step_in")


def is_notable(scene: Scene[Any], offer: Offer) -> bool:
    """Whether someone does something in the story. Moving the order on has no outcome, nor has planning."""
    action = scene.rules.actions.get(offer.action)
    moves_on = offer.primary or offer.repeats or offer.gesture or offer.action in _ORDER_ONLY
    return bool(offer.actor and action and action.answers != "nothing" and not moves_on)


def action_of(scene: Scene[Any], before: State[Any], offer: Offer, move: Move, rev: int) -> Underway:
    """The action that a command begins at `rev`, or the earlier one that it carries on."""
    gives_missing_stats = before.held is not None and move.action == "set_stats"
    if move.action in _ANSWERS or offer.order or gives_missing_stats:
        return before.underway or Underway(rev)
    return Underway(rev, is_notable(scene, offer))


def mark_gist(scene: Scene[Any], since: int, actor: str | None) -> None:
    """Lets the plain lines that a notable action has just written stand as its outcome."""
    if any(line.kind == "outcome" for line in scene.lines[since:]):
        return
    for number, line in enumerate(scene.lines[since:], since):
        if line.kind == "play" and line.gist is None:
            scene.lines[number] = replace(line, gist=Gist(involved=(actor,) if actor else ()))
        if line.closes:
            return


def tie_lines(scene: Scene[Any], before: State[Any], action: Underway, rev: int) -> None:
    """Ties the step's first lines to their action, and notes which action is left waiting, if any."""
    lines, state = scene.lines, scene.state
    end = next((number for number, line in enumerate(lines, 1) if line.closes), None)
    if action.rev != rev:
        lines[:end] = [replace(line, began=action.rev) for line in lines[:end]]
    if lines and lines[-1].closes:
        lines[-1] = replace(lines[-1], closes=False)
    asked = {prompt.id for prompt in before.prompts}
    if not state.prompts:
        state.underway = None
    elif action.rev != rev or any(prompt.id not in asked for prompt in state.prompts):
        state.underway = action if end is None else Underway(rev)
