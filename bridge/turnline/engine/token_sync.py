"""Keeps tokens and the track in step, in both directions.

From the tabletop come changes, found by comparing each token with what was last said about it. To the
tabletop go the differences between the state and the token. `hand_edits.py` keeps undo off what was changed
by hand, and `identity.py` keeps who a token is while it is away.
"""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from . import hand_edits
from .actions import roster
from .carrying import held_by_tabletop
from .creature import Creature, Recruit, as_typed, facts_of, with_changes, without
from .dice import Chance, Cup
from .hand_edits import DEFEATED, HEALTH, SHIFT
from .identity import out_of_sight
from .model import GM, PRONE, Combatant, Edit, Identity, Move, Token
from .naming import tell_apart
from .scene import TEMP, Scene
from .snapshot import Snapshot
from .step import StepResult, conclude
from .text import secret, who
from .views.model import Write

Sheets = Mapping[str, Creature]
"""What is remembered of the actor behind each character sheet."""

_IDENTITY = ("name", "alias", "portrait", "owners", "hidden")


def sync(snapshot: Snapshot, tokens: list[Token], sheets: Sheets, chance: Chance) -> StepResult:
    """Takes in first what is outside undo, and then what is a step of play: comings, goings and falls."""
    listed, rev = {token.id: token for token in tokens}, snapshot.rev + 1
    changes = {}
    for id, identity in snapshot.cast.items():
        if old := identity.token:
            new = listed.pop(old.id, None) or replace(old, gone=True)
            if new != old and replace(new, written=()) != old:
                changes[id] = old, new
    scene = snapshot.working_copy(Cup(chance, {}), GM)
    if changes:
        scene.cast = scene.cast | {
            id: _updated_identity(scene, id, *pair, rev) for id, pair in changes.items()
        }
        renamed = [id for id, (old, new) in changes.items() if (old.name, old.alias) != (new.name, new.alias)]
        if renamed:
            tell_apart(scene, renamed, arriving=False)
    base = Snapshot.of(scene, snapshot.rev)

    lines, scene = scene.lines, base.working_copy(scene.cup, GM)
    scene.lines = lines
    back = {id: new for id, (old, new) in changes.items() if old.gone and id not in scene}
    arriving = back | {scene.new_key(): token for token in listed.values()}
    if arriving:
        chance.rest()
        _enlist(scene, arriving, sheets, snapshot, rev)
    for id, (old, new) in changes.items():
        if id in scene and id not in back:
            _follow(scene, snapshot.state.combatants[id], old, new, rev)
            chance.rest()
    scene.label = scene.label or "a change on the map"
    return conclude(base, scene, [])


def _updated_identity(scene: Scene[Any], id: str, old: Token, new: Token, rev: int) -> Identity:
    """Who the token is now, where it stands, and the edits made by hand, which also reach the state."""
    identity, one = scene.cast[id], scene.state.combatants.get(id)
    changes = {name: getattr(new, name) for name in _IDENTITY if getattr(new, name) != getattr(old, name)}
    edits = dict(hand_edits.find(scene, one, old, new))
    if SHIFT in edits:
        dx, dy = edits[SHIFT]
        changes["position"] = new.position and new.position.moved(-dx, -dy)
    for name, value in edits.items():
        if one and name != DEFEATED and hand_edits.apply(scene, id, name, value):
            text = f"{who(id)}’s {hand_edits.word_for(name)} was changed on the tabletop."
            scene.say(secret(text, of=id), "override")
    kept = identity.edits | {name: Edit(rev, value) for name, value in edits.items()}
    return replace(identity, token=replace(new, written=()), edits=kept, **changes)


def _enlist(scene: Scene[Any], tokens: dict[str, Token], sheets: Sheets, before: Snapshot, rev: int) -> None:
    """Puts new and returning tokens on the track, under these ids."""
    recruits, cast = [], {}
    for id, token in tokens.items():
        recruits.append(_recruit(scene, id, token, sheets.get(token.sheet)))
        if id in before.cast:
            cast[id] = _returning(before.cast[id], scene.cast[id], token, rev)
    roster.enlist_all(scene, recruits)
    for id, token in tokens.items():
        cast.setdefault(id, replace(scene.cast[id], token=replace(token, written=())))
        scene[id].out = token.defeated
        hand_edits.copy_statuses(scene, id, token)
    scene.cast = scene.cast | cast
    roster.announce(scene, list(tokens))


def _recruit(scene: Scene[Any], id: str, token: Token, remembered: Creature | None) -> Recruit:
    """A token's own values, and what is remembered of its actor where the sheet holds nothing."""
    recruit = Recruit(token.name, token.alias, token.hidden, list(token.owners), token.portrait)
    if remembered:
        facts = facts_of(remembered)
        held = held_by_tabletop(Identity("", token=token), facts)
        if "health" not in token.stats:
            held.discard("stats.max_health")
        recruit = as_typed(with_changes(recruit, without(facts, held)))
    stats = hand_edits.usable(scene, recruit.stats) | hand_edits.usable(scene, token.stats)
    return replace(recruit, id=id, side=token.side, position=token.position, stats=stats)


def _returning(left: Identity, now: Identity, token: Token, rev: int) -> Identity:
    """A wave, a rule's hiding and forced movement were in the state, and are gone with it."""
    if out_of_sight(left) and not left.hidden:
        now = replace(now, hidden=True)
    if token.position != now.position:
        now = replace(now, position=token.position, edits=now.edits | {SHIFT: Edit(rev, [0.0, 0.0])})
    return now


def _follow(scene: Scene[Any], was: Combatant, old: Token, new: Token, rev: int) -> None:
    id, one = was.id, scene[was.id]
    if new.gone:
        roster.remove(scene, Move("", args={"target": id}))
        return
    if new.side != old.side:
        one.side = new.side
    edits = scene.cast[id].edits
    fresh = {name: edit.value for name, edit in edits.items() if edit.rev == rev}
    if HEALTH in fresh and one.counters.get("health") != was.counters.get("health") and DEFEATED not in fresh:
        hand_edits.follow_health(scene, was)
    if DEFEATED in fresh:
        changed = hand_edits.apply(scene, id, DEFEATED, new.defeated)
        if changed and not new.defeated:
            scene.say(f"The GM revives {who(id)}.", "override")
    down = one.out or one.falling
    if down != (was.out or was.falling):
        scene.change_identity(id, edits=edits | {DEFEATED: Edit(rev, down)})
        scene.label = f"{'dropping' if down else 'reviving'} {who(id)}"


def writes(snapshot: Snapshot) -> tuple[Write, ...]:
    """Where the track and a token differ, the token is the one that is behind."""
    scene, found = snapshot.scene, []
    for id, one in snapshot.state.combatants.items():
        token = snapshot.cast[id].token
        if token is None or token.gone:
            continue
        health, tracked = token.stats.get("health"), one.counters.get("health")
        if type(health) is int and tracked not in (None, max(health, 0)):
            found.append(Write(token.id, "health", health, one.counters["health"]))
        if token.defeated != (one.out or one.falling):
            found.append(Write(token.id, "defeated", token.defeated, not token.defeated))
        if token.prone is not None and token.prone != bool(scene.effects(id, PRONE)):
            found.append(Write(token.id, "prone", token.prone, not token.prone))
        if token.temp is not None and token.temp != one.counters.get(TEMP, 0):
            found.append(Write(token.id, "temp", token.temp, one.counters.get(TEMP, 0)))
        if token.conditions is not None:
            has, wanted = sorted(token.conditions), sorted(hand_edits.statuses(scene, id))
            if has != wanted:
                found.append(Write(token.id, "conditions", tuple(has), tuple(wanted)))
        position = scene.position(id)
        if token.position and position and position != token.position.moved(0, 0):
            found.append(Write(token.id, "position", token.position, position))
    return tuple(found)
