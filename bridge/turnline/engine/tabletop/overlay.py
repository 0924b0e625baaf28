"""Lays changes from outside a fight over its earlier states, so that no undo reverses one.

They come from a tabletop, or from a character. Undo, redo, rewind and reroll all find them in place.
"""

import hashlib
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from typing import Any

from ..carrying import facts_in_fight, give, held_by_tabletop
from ..creature import BUILD, CONDITION, changes, only, without
from ..dice import Chance, Cup
from ..model import GM, Gist, Line
from ..scene import Scene
from ..snapshot import Snapshot
from ..step import conclude
from ..text import secret, t, who
from .edits import ANSWER, DEFEATED, HEALTH, apply, follow_health, without_asking, word_for

CHARACTER = "character"
"""This edit holds a character's whole build and condition. With a dot and a key, it holds one fact."""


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
    scene.rev = step
    for id in dict.fromkeys(id for id, name, _ in edits if name.startswith(CHARACTER)):
        _lay_character_over(scene, id, step)
    # What came of the step's own writes is first. Defeat is last, because it stands whatever the health.
    edits.sort(key=lambda edit: (not edit[1].startswith(ANSWER), edit[1] == DEFEATED))
    for id, name, edit in edits:
        health = scene[id].counters.get("health")
        if not name.startswith(CHARACTER) and apply(scene, id, name, edit.value):
            kept = t(
                "{name}’s {what} stays as it was set by hand on the tabletop.",
                name=who(id),
                what=word_for(scene, name),
            )
            scene.say(secret(kept, of=id), "undo", Gist(involved=(id,), minor=True))
            if name == HEALTH:
                follow_health(scene, id, health)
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
    with without_asking(scene[id]):
        give(scene, id, without(changed, held_by_tabletop(identity, changed | before)))
    if scene.state.status != "setup" and facts_in_fight(scene, id) != before:
        scene.say(
            secret(
                t("What was changed of {name}’s character outside this fight stands.", name=who(id)), of=id
            ),
            "undo",
        )


def _keys(seed: bytes) -> Iterator[str]:
    for number in count():
        yield hashlib.blake2s(b"%d %s" % (number, seed), digest_size=5).hexdigest()
