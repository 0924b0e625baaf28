"""From the table's characters into an encounter. `handing.py` is the way back.

An encounter that is being prepared follows its characters. They are laid over its state whenever that is
read, so the start takes them as they are, and undo cannot bring back stale wounds. `State.taken` says what
each was given, and so tells the GM's own changes from the character's. A running fight follows only who they
are, and one that has ended follows nothing.
"""

from collections.abc import Collection, Mapping
from typing import Any

from msgspec.structs import replace

from ..engine.carrying import facts_in_fight, give, held_by_tabletop
from ..engine.character import BUILD, CONDITION, IDENTITY, Character, changes, facts_of, merged, only
from ..engine.model import GM, Cast, Identity
from ..engine.scene import Scene
from ..engine.snapshot import Snapshot
from .uninstalled import Uninstalled


def linked(snapshot: Snapshot) -> dict[str, str]:
    """The character of each combatant who has one."""
    cast = snapshot.cast
    return {id: character for id in snapshot.state.combatants if (character := cast[id].character)}


def unlinked(cast: Cast) -> Cast:
    """A cast that has nothing more to do with the table's characters."""
    return {id: _unlinked(one) for id, one in cast.items()}


def _unlinked(one: Identity) -> Identity:
    return replace(one, character="", taken={}, former=tuple(map(_unlinked, one.former)))


def take(snapshot: Snapshot, characters: Mapping[str, Character]) -> Snapshot:
    """The snapshot in step with its characters. It is the same object if it was in step already."""
    if snapshot.state.status == "ended" or type(snapshot.rules) is Uninstalled:
        return snapshot
    scene = snapshot.working_copy(snapshot.scene.cup, GM)
    take_into(scene, linked(snapshot), characters)
    if scene.cast is snapshot.cast and scene.state == snapshot.state:
        return snapshot
    return Snapshot.of(scene, snapshot.rev)


def take_into(
    scene: Scene[Any],
    links: Mapping[str, str],
    characters: Mapping[str, Character],
    late: Collection[str] = (),
) -> None:
    """Those who are `late` have just joined a running fight, and are taken whole."""
    preparing = scene.state.status == "setup"
    for id, character in links.items():
        if character not in characters:
            continue
        before = facts_in_fight(scene, id)
        taken = scene.state.taken.get(id, before)
        known = merged(taken, only(changes(taken, before), IDENTITY + BUILD))
        facts = facts_of(characters[character])
        news = changes(known, facts)
        news = news if preparing or id in late else only(news, IDENTITY)
        held = held_by_tabletop(scene.cast[id], known | facts)
        if news := {key: value for key, value in news.items() if key not in held}:
            give(scene, id, news)
        if preparing:
            after = facts_in_fight(scene, id)
            taken = merged(taken, {key: after.get(key) for key in news | changes(before, after)})
            scene.state.taken[id] = only(taken, BUILD + CONDITION)
