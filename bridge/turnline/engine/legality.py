"""Decides whether a command may be played: the sender's rights, then its timing, then the offers."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from .action import Action
from .actions import WAIT, find_action
from .actions.prompts import open_prompts
from .errors import Refusal, forbidden, invalid
from .fields import Field
from .model import Command, Move
from .offers import Offer
from .scene import Scene
from .snapshot import Snapshot
from .text import t, who
from .validation import printable, read_values
from .views.visibility import Visibility


@dataclass
class Since:
    """What has happened since the view that a command answers."""

    steps: int = 0
    acted: set[str] = field(default_factory=set)
    ended: set[str] = field(default_factory=set)
    """The combatants whose turn has ended, was set aside or was undone."""


def stale() -> Refusal:
    return Refusal(t("The table has moved on since you saw it, so nothing was done."), code="stale")


def is_stalled(snapshot: Snapshot, visibility: Visibility) -> bool:
    """Whether a player has to wait: in a pause, and in a hidden creature's turn, which has to look like one.

    A question to a PC has given that turn away already, and may need their reactions.
    """
    state = snapshot.state
    if visibility.gm:
        return False
    if state.paused:
        return True
    if visibility.hidden.isdisjoint(state.acting):
        return False
    up = {card.combatant for card in snapshot.queue if card.state == "active"}
    asked = (one.actor for one in open_prompts(snapshot.scene) if one.actor and visibility.sees(one.actor))
    in_play = any(state.combatants[id].side == "pc" or id in visibility.mine for id in asked)
    return bool(up) and up <= visibility.hidden and not in_play


def check_command(
    snapshot: Snapshot, command: Command, visibility: Visibility, since: Since
) -> tuple[Offer, Move]:
    scene = snapshot.scene
    action = find_action(scene, command.action)
    if action is None:
        raise invalid(
            t("{title} has no action “{action}”.", title=snapshot.rules.title, action=command.action),
            "action",
        )
    _check_rights(action, command, visibility, since)
    _check_timing(snapshot, action, command, since)
    if action.by == "actor" and is_stalled(snapshot, visibility):
        raise Refusal(WAIT)
    offer = _find_offer(scene, snapshot.offers_of([command.actor]), action, command)
    args: dict[str, Any] = offer.args | read_values(offer.fields, _without(command.args, offer.args))
    for one in offer.fields:
        if one.name in args:
            _check_seen(snapshot, one, args[one.name], visibility)
            if not command.force:
                _check_allowed(offer, one, args[one.name])
    if action.by == "owner":
        whose = offer.fields[0]
        if not all(map(visibility.owns, _picked(whose, args[whose.name]))):
            raise forbidden(t("You can do that only for your own combatants."), whose.name)
    return offer, Move(command.action, command.actor, args, command.force)


def _check_rights(action: Action, command: Command, visibility: Visibility, since: Since) -> None:
    if visibility.viewer.role == "screen":
        raise forbidden(t("A shared screen can only watch."))
    if not visibility.gm and (action.by == "gm" or command.force or command.repeat):
        raise forbidden(t("Only the GM can do that."))
    if command.actor is None:
        # A prompt to the GM has no actor.
        if action.by == "actor" and not (visibility.gm and command.action == "answer"):
            raise invalid(t("“{action}” needs one.", action=command.action), "actor")
    elif action.by != "actor":
        raise invalid(t("“{action}” takes none.", action=command.action), "actor")
    elif not visibility.sees(command.actor):
        was_just_removed = visibility.owns(command.actor) and command.actor in since.ended
        raise stale() if was_just_removed else _unknown("actor")
    elif not visibility.owns(command.actor):
        raise forbidden(t("{name} is not yours to play.", name=who(command.actor)))
    target = command.args.get("target")
    if isinstance(target, str) and not visibility.sees(target):
        raise _unknown("target")
    if visibility.gm:
        return
    for roller in command.rolls:
        if not visibility.sees(roller):
            raise _unknown("rolls")
        if not visibility.owns(roller):
            raise forbidden(t("You can give only your own combatants’ rolls."), "rolls")


def _check_timing(snapshot: Snapshot, action: Action, command: Command, since: Since) -> None:
    if not since.steps:
        return
    state, actor = snapshot.state, command.actor
    if action.answers == "latest" or actor in since.acted:
        raise stale()
    # Someone who is not up answers another's turn; someone who is up is not held to the turns of others.
    up = actor in state.acting
    if action.answers != "nothing" and (actor in since.ended or (since.ended and not up)):
        raise stale()
    if action.answers == "action" and any(up or id in state.acting for id in since.acted):
        raise stale()
    if "prompt" in command.args and all(prompt.id != command.args["prompt"] for prompt in state.prompts):
        raise stale()


def _find_offer(scene: Scene[Any], offers: Iterable[Offer], action: Action, command: Command) -> Offer:
    """The offer that a command takes up. Raises the reason if there is none, or if it is closed."""
    same = [one for one in offers if one.action == command.action]
    fitting = [one for one in same if all(command.args.get(k) == v for k, v in one.args.items())]
    if not fitting:
        raise _why_not(scene, same, action, command)
    offer = next((one for one in fitting if not one.why), fitting[0])
    if offer.why and not (command.force and offer.why_code != "waiting"):
        raise Refusal(offer.why, offer.rule or None)
    return offer


def _why_not(scene: Scene[Any], same: list[Offer], action: Action, command: Command) -> Refusal:
    fixed_args = same[0].args if same else {}
    for name in fixed_args:
        if command.args.get(name) is None:
            return invalid(t("A value is needed."), name)
    if choices := [one.args["choice"] for one in same if _same_prompt(one, command)]:
        return invalid(t("Must be one of: {items}.", items=", ".join(map(str, choices))), "choice")
    if scene.state.status != "running" and command.action in scene.rules.actions:
        return Refusal(
            t("The encounter has ended.") if scene.state.game else t("The encounter has not started.")
        )
    return action.closed(scene, Move(command.action, command.actor, _harmless(command.args)))


def _same_prompt(offer: Offer, command: Command) -> bool:
    return "choice" in offer.args and offer.args.get("prompt") == command.args.get("prompt")


def _harmless(args: dict[str, Any]) -> dict[str, Any]:
    """Makes unchecked arguments harmless, since a ruleset may look at them to word a refusal."""
    simple = {name: value for name, value in args.items() if isinstance(value, str | int)}
    return {name: printable(value) if isinstance(value, str) else value for name, value in simple.items()}


def _without(args: dict[str, Any], fixed: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in args.items() if name not in fixed}


def _unknown(field: str) -> Refusal:
    return invalid(t("There is no such combatant."), field)


def _picked(field: Field, value: Any) -> list[str]:
    if field.kind in ("targets", "cards"):
        return list(value)
    return [value] if field.kind in ("target", "card") else []


def _check_seen(snapshot: Snapshot, field: Field, value: Any, visibility: Visibility) -> None:
    picked = _picked(field, value)
    if len(set(picked)) < len(picked):
        raise invalid(t("Each may be given only once."), field.name)
    if field.kind.startswith("card"):
        seen = {
            card.key for lane in snapshot.track.lanes for card in lane.cards if visibility.sees_card(card)
        }
        if not seen.issuperset(picked):
            raise invalid(t("There is no such card."), field.name)
    elif not all(visibility.sees(id) for id in picked):
        raise _unknown(field.name)


def _check_allowed(offer: Offer, field: Field, value: Any) -> None:
    too_many = field.kind == "number" and field.max is not None and value > field.max
    not_among = field.among is not None and not set(field.among).issuperset(_picked(field, value))
    if too_many or not_among:
        raise Refusal(field.why or t("That one cannot be chosen."), offer.rule or None, field=[field.name])
