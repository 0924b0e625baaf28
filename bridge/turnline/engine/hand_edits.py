"""Changes from outside a fight: by hand on a tabletop, or to a character. No undo ever reverses one.

An edit is kept with someone's identity, outside undo, whether or not its combatant is on the track. It is
laid over every state from before it, so undo, redo, rewind and reroll all find it in place.
"""

import hashlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from typing import Any

from .actions import roster
from .carrying import facts_in_fight, give, held_by_tabletop
from .conditions import condition_of
from .creature import BUILD, CONDITION, changes, only, without
from .dice import Chance, Cup
from .errors import Refusal
from .fields import Scalar
from .model import GM, PRONE, Combatant, Effect, Line, Token
from .scene import TEMP, Needed, Scene
from .snapshot import Snapshot
from .step import conclude
from .text import secret, who

SHIFT, DEFEATED, HEALTH, _STAT = "shift", "defeated", "stats.health", "stats."
CONDITIONS, _CONDITION = "conditions", "condition."
CHARACTER = "character"
"""This edit holds a character's whole build and condition. With a dot and a key, it holds one fact."""


def find(scene: Scene[Any], one: Combatant | None, old: Token, new: Token) -> Iterator[tuple[str, Any]]:
    """What has changed on a token, other than by our own writing. `one` is None if it is off the track.

    A change to the very value that we are asking for counts as our write, even if it is not marked so.
    """
    changed = {k: v for k, v in new.stats.items() if v != old.stats.get(k) and k not in new.written}
    for name, value in usable(scene, changed).items():
        asked_for = one and name == "health" and one.counters.get(name) == value
        # Health that changes below 0 still reads as 0, and is no write of ours.
        if not asked_for or usable(scene, old.stats).get(name) == value:
            yield _STAT + name, value
    on_track: dict[str, int] = {}
    if one:
        on_track[PRONE] = bool(scene.effects(one.id, PRONE))
        on_track[DEFEATED] = one.out or one.falling
        on_track[TEMP] = one.counters.get(TEMP, 0)
    for name in PRONE, DEFEATED, TEMP:
        value = getattr(new, name)
        if value not in (None, getattr(old, name), on_track.get(name)) and name not in new.written:
            yield name, value
    if new.conditions not in (None, old.conditions) and CONDITIONS not in new.written:
        had, has = old.conditions or {}, new.conditions or {}
        for condition in sorted(had.keys() ^ has.keys()):
            if not one or (condition in has) != (condition in statuses(scene, one.id)):
                yield _CONDITION + condition, has.get(condition, "")
    if new.position != old.position and "position" not in new.written:
        yield SHIFT, list(one.shift if one else (0.0, 0.0))


def statuses(scene: Scene[Any], id: str) -> dict[str, list[Effect]]:
    """The effects that a token shows as statuses, by condition. Players see those, so none is secret."""
    found: dict[str, list[Effect]] = {}
    for effect in scene.state.effects:
        if effect.target == id and not effect.secret:
            condition = condition_of(effect)
            if condition not in ("", PRONE):
                found.setdefault(condition, []).append(effect)
    return found


def copy_statuses(scene: Scene[Any], id: str, token: Token) -> None:
    """Gives someone who arrives the statuses and temporary points that their token has."""
    apply(scene, id, PRONE, bool(token.prone))
    for condition, label in (token.conditions or {}).items():
        apply(scene, id, _CONDITION + condition, label)
    if token.temp is not None:
        apply(scene, id, TEMP, token.temp)


def usable(scene: Scene[Any], stats: Mapping[str, Scalar]) -> dict[str, Scalar]:
    """A sheet may hold anything. What the game cannot use counts as missing, and is asked for."""
    found = {}
    for name, value in stats.items():
        try:
            below_zero = name == "health" and isinstance(value, int) and value < 0
            found[name] = scene.rules.read_stat(name, 0 if below_zero else value)
        except Refusal:
            continue
    return found


def apply(scene: Scene[Any], id: str, name: str, value: Any) -> bool:
    """Makes the state agree with an edit. Returns whether that changed anything."""
    one = scene[id]
    if name == SHIFT:
        before, one.shift = one.shift, (value[0], value[1])
        return before != one.shift
    if name == DEFEATED:
        if value == (one.out or one.falling):
            return False
        with _without_asking(one):
            if value:
                scene.drop(id)
            else:
                scene.rules.revive(scene, id)
        return True
    if name == PRONE:
        lying = scene.effects(id, PRONE)
        if bool(lying) == value:
            return False
        scene.remove_effects(lying)
        if value:
            scene.state.effects.append(Effect(f"{id}:{PRONE}", "Prone", id, kind=PRONE))
        return True
    if name == TEMP:
        had = one.counters.pop(TEMP, 0)
        if value:
            one.counters[TEMP] = value
        return bool(had != value)
    if name.startswith(_CONDITION):
        return _set_condition(scene, id, name.removeprefix(_CONDITION), value)
    stat = name.removeprefix(_STAT)
    if roster.stats_of(one).get(stat) == value or not usable(scene, {stat: value}):
        return False
    old = dict(one.stats)
    one.set_stat(stat, value)
    if one.seated and one.stats != old:
        scene.rules.stats_changed(scene, id, old)
    return True


def _set_condition(scene: Scene[Any], id: str, condition: str, label: str) -> bool:
    """Without a label, the condition is taken away."""
    present = statuses(scene, id).get(condition, [])
    if bool(present) == bool(label) or condition == PRONE:
        return False
    scene.remove_effects(present)
    if label:
        scene.state.effects.append(Effect(f"{id}:{condition}", label, id, condition=condition))
    return True


def follow_health(scene: Scene[Any], was: Combatant) -> None:
    """Drops or revives someone whose health was edited. `was` is how they stood before."""
    with _without_asking(scene[was.id]):
        scene.follow_health(was.id, was.counters.get("health"))


@contextmanager
def _without_asking(one: Combatant) -> Iterator[None]:
    """An edit cannot wait for a roll. Whoever would need one to come back joins again as a newcomer."""
    try:
        yield
    except Needed:
        one.out = one.falling = one.seated = False


def word_for(name: str) -> str:
    """What an edit changed, as a user would call it."""
    words = {SHIFT: "position", PRONE: "Prone", DEFEATED: "defeat", TEMP: "temporary health"}
    if name.startswith(_CONDITION):
        return f"{name.removeprefix(_CONDITION)} status"
    return words.get(name) or name.removeprefix(_STAT).replace("_", " ")


def lay_over(snapshot: Snapshot, step: int) -> tuple[Snapshot, list[Line]]:
    """The state of an earlier step with all later edits laid over it, and the lines that say so.

    Play then runs on, since an edit may be what it was waiting for. The result is not stored, so it has to be
    the same each time: no die is rolled, and a roll that is due is asked for.
    """
    edits = [
        (id, name, edit)
        for id, identity in snapshot.cast.items()
        for name, edit in identity.edits.items()
        if edit.rev > step and id in snapshot.state.combatants
    ]
    if not edits:
        return snapshot, []
    scene = snapshot.working_copy(Cup(Chance(None, _keys(snapshot.stored).__next__), {}), GM)
    for id in dict.fromkeys(id for id, name, _ in edits if name.startswith(CHARACTER)):
        _lay_character_over(scene, id, step)
    # Defeat comes last, because it stands whatever the health.
    for id, name, edit in sorted(edits, key=lambda edit: edit[1] == DEFEATED):
        if not name.startswith(CHARACTER) and apply(scene, id, name, edit.value):
            kept = f"{who(id)}’s {word_for(name)} stays as it was set by hand on the tabletop."
            scene.say(secret(kept, of=id), "undo")
            if name == HEALTH:
                follow_health(scene, snapshot.state.combatants[id])
    if scene.state == snapshot.state:
        return snapshot, []
    conclude(replace(snapshot, rev=step), scene, [])
    return Snapshot.of(scene, snapshot.rev, snapshot.cast), scene.lines


def _lay_character_over(scene: Scene[Any], id: str, step: int) -> None:
    identity, before = scene.cast[id], facts_in_fight(scene, id)
    wanted = only(before, BUILD + CONDITION)
    for name, edit in sorted(identity.edits.items(), key=lambda pair: pair[1].rev):
        if edit.rev > step and name == CHARACTER:
            wanted = dict(edit.value)
        elif edit.rev > step and name.startswith(CHARACTER):
            wanted[name.partition(".")[2]] = edit.value
    changed = changes(only(before, BUILD + CONDITION), wanted)
    with _without_asking(scene[id]):
        give(scene, id, without(changed, held_by_tabletop(identity, changed | before)))
    if scene.state.status != "setup" and facts_in_fight(scene, id) != before:
        scene.say(
            secret(f"What was changed of {who(id)}’s character outside this fight stands.", of=id), "undo"
        )


def _keys(seed: bytes) -> Iterator[str]:
    for number in count():
        yield hashlib.blake2s(b"%d %s" % (number, seed), digest_size=5).hexdigest()
