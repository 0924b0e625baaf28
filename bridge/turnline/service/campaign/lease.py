"""Which encounter may write to a character, and how each follows the other.

1. An encounter follows a character while it is being prepared, and while it is the last of their `fights`.
   In any other it holds a plain copy.
2. Whatever a step changes of a character whom the encounter follows is written in the same commit. A move
   through history is taken one step at a time, so undo, redo and rewind need no rules of their own.
3. Any other difference was made elsewhere. It is laid over the encounter as an edit, outside undo.
4. The start, or joining later, takes a character. Undoing that gives them back to the fight before. The end
   or a removal releases them, after which the first change from elsewhere cuts the tie.
"""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from ...engine.carrying import TABLETOPS_OWN, facts_in_fight, give, held_by_tabletop
from ...engine.creature import BUILD, CONDITION, Character, Facts, changes, facts_of, only, without
from ...engine.identity import record_changes
from ...engine.model import GM, Cast, Edit, Identity, Line
from ...engine.naming import tell_apart
from ...engine.scene import Scene
from ...engine.snapshot import Snapshot
from ...engine.tabletop.overlay import CHARACTER
from ...engine.text import secret, t, who
from ...store.encounters import Record
from .party import Characters, Draft, named


def holds(fight: str, character: Character) -> bool:
    return character.fights[-1:] == (fight,)


def unlinked(cast: Cast) -> Cast:
    """A cast that has nothing more to do with the table's characters."""
    return {id: _unlinked(one) for id, one in cast.items()}


def _unlinked(one: Identity) -> Identity:
    return replace(one, character="", former=tuple(map(_unlinked, one.former)))


# From the characters to an encounter


def bring_in(scene: Scene[Any], id: str, character: Character) -> None:
    """Makes a combatant what their character is, but for what a tabletop holds."""
    here, there = facts_in_fight(scene, id), facts_of(character)
    news = without(changes(here, there), held_by_tabletop(scene.cast[id], there | here))
    if news:
        give(scene, id, news)
    if "name" in news or "alias" in news:
        tell_apart(scene, [id], arriving=False)


def pinned(identity: Identity, character: Character, rev: int) -> Identity:
    """With this edit, no undo of a step before `rev` changes the character."""
    whole = Edit(rev, only(facts_of(character), BUILD + CONDITION))
    others = {name: edit for name, edit in identity.edits.items() if not name.startswith(CHARACTER)}
    return replace(identity, edits=others | {CHARACTER: whole})


def caught_up(snapshot: Snapshot, fight: str, characters: Characters) -> Cast:
    """The cast with an edit for each change from elsewhere, or the same object if there is none."""
    scene = snapshot.working_copy(snapshot.scene.cup, GM)
    cast, rev = dict(snapshot.cast), snapshot.rev + 1
    for id, character in _followed(snapshot, fight, characters):
        # Trying it out leaves aside whatever this game has no use for.
        before = facts_in_fight(scene, id)
        bring_in(scene, id, character)
        news = only(changes(before, facts_in_fight(scene, id)), BUILD + CONDITION)
        edits = {f"{CHARACTER}.{key}": Edit(rev, value) for key, value in news.items()}
        cast[id] = replace(scene.cast[id], edits=scene.cast[id].edits | edits)
    if cast == snapshot.cast:
        return snapshot.cast
    return record_changes(scene.cast | {id: cast[id] for id in snapshot.characters}, snapshot.state, rev)


def news_of(before: Snapshot, after: Snapshot) -> list[Line]:
    """What the journal says of catching up."""
    changed = (
        id for id in before.characters if facts_in_fight(before.scene, id) != facts_in_fight(after.scene, id)
    )
    return [
        Line(secret(t("{name}’s character was changed outside this fight.", name=who(id)), of=id), "override")
        for id in changed
    ]


def _followed(snapshot: Snapshot, fight: str, characters: Characters) -> Iterator[tuple[str, Character]]:
    status = snapshot.state.status
    for id, link in snapshot.characters.items():
        character = characters.get(link)
        if character and (status == "setup" or (status == "running" and holds(fight, character))):
            yield id, character


# From an encounter to the characters


def write_step(
    draft: Draft, record: Record, before: Snapshot, after: Snapshot, kind: str, is_fresh: bool
) -> None:
    """Takes, writes and releases as one step does. `kind` is its entry's."""
    for id, link in dict.fromkeys([*before.characters.items(), *after.characters.items()]):
        if link not in draft.characters:
            continue
        was_here, is_here = before.characters.get(id) == link, after.characters.get(id) == link
        follows = before.state.status == "setup" or holds(record.id, draft.characters[link])
        # Another game may have no use for some facts, which is no reason to take them from the character.
        if was_here and is_here and follows and _same_facts(before, after):
            _write(draft, record, id, before, after, is_fresh)
        was_in = was_here and before.state.status != "setup"
        is_in = is_here and after.state.status != "setup"
        character = draft.characters[link]
        if is_in and not was_in and kind != "undo":
            character = take(draft, record, after.scene, id)
        elif was_in and not is_in and kind == "undo":
            character = _let_go(record.id, character)
        in_play = is_in and after.state.status == "running"
        if holds(record.id, character):
            draft.put(replace(character, released=not in_play))
        else:
            draft.put(character if in_play else _let_go(record.id, character))


def _same_facts(one: Snapshot, other: Snapshot) -> bool:
    rules = one.rules
    return rules.id == other.rules.id and rules.fleeting(one.scene) == other.rules.fleeting(other.scene)


def _write(draft: Draft, record: Record, id: str, before: Snapshot, after: Snapshot, is_fresh: bool) -> None:
    identity = after.cast[id]
    was, character = facts_in_fight(before.scene, id), draft.characters[identity.character]
    changed = changes(was, facts_in_fight(after.scene, id))
    if identity.token:
        changed = without(changed, TABLETOPS_OWN)
    if not is_fresh:
        # Only a new command may replace a value that the character got elsewhere.
        stored = facts_of(character)
        changed = {key: value for key, value in changed.items() if stored.get(key) == was.get(key)}
    if "name" in changed and not _is_own_name(draft, after, id, character):
        del changed["name"]
    if changed:
        draft.change(character.id, changed, record.id)


def _is_own_name(draft: Draft, snapshot: Snapshot, id: str, character: Character) -> bool:
    """A number that only tells someone from a namesake is not theirs. Nor can a token be refused its name."""
    cast = snapshot.cast
    if cast[id].token and named(draft.characters, cast[id].name) not in (None, character):
        return False
    return all(cast[other].name != character.name for other in snapshot.state.combatants)


def take(draft: Draft, record: Record, scene: Scene[Any], id: str) -> Character:
    """Makes a fight that has started the holder of someone's character."""
    character = copy_sheet(draft, record, scene, id)
    fights = (*(one for one in character.open_fights if one != record.id), record.id)
    ended = scene.state.status == "ended"
    return draft.put(
        replace(character, fights=fights, released=ended, game=scene.rules.id, played=record.started)
    )


def _let_go(fight: str, character: Character) -> Character:
    if fight not in character.fights:
        return character
    fights = tuple(one for one in character.fights if one != fight)
    return replace(character, fights=fights, released=character.released and not holds(fight, character))


def copy_sheet(draft: Draft, record: Record, scene: Scene[Any], id: str) -> Character:
    """What a token's sheet holds wins, and is written to its character."""
    identity = scene.cast[id]
    character = draft.characters[identity.character]
    if identity.token is None:
        return draft.put(replace(character, on_sheet=()))
    here: Facts = facts_in_fight(scene, id)
    held = held_by_tabletop(identity, facts_of(character) | here) - TABLETOPS_OWN
    copied = held if named(draft.characters, identity.name) in (None, character) else held - {"name"}
    character = draft.change(character.id, {key: here.get(key) for key in copied}, record.id)
    return draft.put(replace(character, sheet=identity.token.sheet, on_sheet=tuple(sorted(held))))
