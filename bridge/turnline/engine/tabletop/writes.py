"""What each token lacks of what the track holds, and what to tell the GM where a write has failed."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from ..conditions import name_of
from ..model import PRONE, Combatant, Token
from ..scene import TEMP, Scene
from ..text import listing, t
from ..views.model import Difference, Write
from ..zero import DEAD, DYING, FAILURES
from .edits import statuses, value_of

STRAYED = "strayed"


def writes(scene: Scene[Any]) -> tuple[Write, ...]:
    """Where the track and a token differ, the token is the one that is behind."""
    return tuple(write for id in scene.state.combatants for write in writes_to(scene, id))


def writes_to(scene: Scene[Any], id: str) -> list[Write]:
    token, retries = scene.cast[id].token, scene.cast[id].retries
    if token is None or token.gone:
        return []
    found = [*_health(scene[id], token), *_statuses(scene, id, token), *_place(scene, id, token)]
    return [replace(write, retries=retries) for write in found] if retries else found


def _health(one: Combatant, token: Token) -> Iterator[Write]:
    held, health, temp = token.stats.get("health"), one.counters.get("health"), one.counters.get(TEMP, 0)
    if one.asks and type(held) is int:
        # An undo may have to reach the sheet first, since a change counts from what was there.
        health, temp = one.asks[0].health, one.asks[0].temp
        change = sum(ask.change for ask in one.asks)
        if held == health and token.temp in (None, temp):
            if change:
                yield Write(token.id, "health", held, held + change, one.asks[-1].rev, token.temp)
            return
    if type(held) is int and health is not None and health != held:
        yield Write(token.id, "health", held, health)
    if token.temp is not None and token.temp != temp:
        yield Write(token.id, "temp", token.temp, temp)


def _statuses(scene: Scene[Any], id: str, token: Token) -> Iterator[Write]:
    one = scene[id]
    if token.defeated and not (one.out or one.falling):
        yield Write(token.id, "defeated", True, False)
    if not token.defeated and _is_marked(one):
        yield Write(token.id, "defeated", False, True)
    if token.prone is not None and token.prone != bool(scene.effects(id, PRONE)):
        yield Write(token.id, "prone", token.prone, not token.prone)
    if token.conditions is not None:
        effects = statuses(scene, id)
        has, wanted = sorted(token.conditions), sorted(effects.keys() - token.cannot_show)
        if has != wanted:
            yield Write(token.id, "conditions", tuple(has), tuple(wanted))
        for name, held in token.values.items():
            if (value := value_of(effects.get(name, []))) not in (0, held):
                yield Write(token.id, "values", held, value, name=name)
    for name, held in token.spent.items():
        if (spent := max(one.spent.get(name, 0), 0)) != held:
            yield Write(token.id, "spent", held, spent, name=name)


def _is_marked(one: Combatant) -> bool:
    """A tabletop's defeat mostly means death, so a PC is marked only when her death rolls have killed her."""
    has_failed = DEAD in one.counters and (FAILURES in one.counters or DYING in one.counters)
    return one.out and (one.side == "npc" or has_failed)


def _place(scene: Scene[Any], id: str, token: Token) -> Iterator[Write]:
    if token.hidden != scene.is_hidden(id):
        yield Write(token.id, "hidden", token.hidden, not token.hidden)
    position, landed = scene.position(id), scene[id].landed
    if token.position and position and not position.is_at(token.position):
        step = 0
        if landed and token.position.is_at(landed.pushed_from) and position.is_at(landed.position):
            step = landed.rev
        yield Write(token.id, "position", token.position, position, step)


def differences(scene: Scene[Any], id: str) -> tuple[Difference, ...]:
    """What the GM has to settle about someone."""
    identity = scene.cast[id]
    found = []
    if identity.strayed:
        found.append(
            Difference(
                STRAYED, t("The token was moved without a Move."), t("Send it back"), t("Let it stand")
            )
        )
    if (token := identity.token) and token.refused:
        failed = (write for write in writes_to(scene, id) if write.field in token.refused)
        found += [
            Difference(one.field, _in_words(scene, id, one), t("Try again"), t("Keep the token’s"))
            for one in failed
        ]
    return tuple(found)


def _in_words(scene: Scene[Any], id: str, write: Write) -> str:
    if write.field == "health":
        health = scene[id].counters["health"]
        return t("Health is {health} here, and {old} on the sheet.", health=health, old=write.old)
    if write.field == "temp":
        return t("Temporary points are {new} here, and {old} on the sheet.", new=write.new, old=write.old)
    if isinstance(write.old, tuple) and isinstance(write.new, tuple):
        differing = [name_of(condition) for condition in sorted({*write.old} ^ {*write.new})]
        return t("The token’s conditions differ: {items}.", items=listing(differing))
    if write.name:
        label = name_of(write.name) if write.field == "values" else scene.rules.label_of(write.name)
        return t("The sheet has another number for {label}.", label=label)
    return {
        ("position", True): t("The token could not be moved to where the track has it."),
        ("hidden", True): t("The token is still in the players’ sight."),
        ("hidden", False): t("The token is still hidden on the map."),
        ("defeated", True): t("The token could not be marked as defeated."),
        ("defeated", False): t("The token is still marked as defeated."),
        ("prone", True): t("The token could not be made Prone."),
        ("prone", False): t("The token is still Prone."),
    }[write.field, bool(write.new)]
