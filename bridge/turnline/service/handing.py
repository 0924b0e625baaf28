"""From an encounter back to the table's characters, in the same commit as the step that causes it.

At any moment an encounter has handed over some facts, each of which was one value and is now another:

    being prepared   the changes to stats and gear that were made in it
    running          nothing
    ended            all that differs from what it took at the start, which `Identity.taken` keeps

A commit takes back what the old state had handed over, and hands over what the new one does. So undo, redo,
rewind and Reopen need no code of their own. A fact that has changed elsewhere in the meantime is left alone,
unless the GM has just set it, or the latest fight has just ended with it.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace as changed_snapshot
from typing import Any

from msgspec.structs import replace

from ..engine.actions.roster import change_identity
from ..engine.carrying import facts_in_fight, held_by_tabletop
from ..engine.character import (
    BUILD,
    CONDITION,
    IDENTITY,
    Character,
    changes,
    facts_of,
    merged,
    only,
    with_changes,
)
from ..engine.dice import Chance, Cup
from ..engine.errors import invalid
from ..engine.model import GM, Facts
from ..engine.scene import Scene
from ..engine.snapshot import Snapshot
from ..engine.step import conclude
from ..store.database import Statement
from ..store.encounters import Entry, Record
from .party import Draft, Party
from .taking import linked, take_into, unlinked

_TABLETOPS_OWN = ("owners", "portrait")
"""A tabletop's users and image paths mean nothing outside it."""


@contextmanager
def exchange(
    party: Party,
    record: Record,
    entry: Entry,
    states: tuple[Snapshot | None, Snapshot],
    chance: Chance,
    *,
    at_once: bool = False,
) -> Iterator[tuple[Snapshot, list[Statement]]]:
    """Gives the snapshot to commit in place of the second state, and the statements to commit with it."""
    before, after = states
    if not (before is None or at_once or _is_due(record, before, after)):
        yield after, []
    elif record.rehearsal:
        settled = _Handover(party.draft(record.table), record, before, after, chance).settle(entry, False)
        yield changed_snapshot(settled, cast=unlinked(settled.cast)), []
    else:
        with party.drafting(record.table) as draft:
            yield _Handover(draft, record, before, after, chance).settle(entry, at_once), draft.statements


def _is_due(record: Record, before: Snapshot, after: Snapshot) -> bool:
    """Whether a commit may concern the characters. Most steps of a running fight do not."""
    then, now = before.state, after.state
    if now.taken:
        # It is being prepared or has just started, perhaps for the second time by a reroll.
        return True
    for id, one in now.combatants.items():
        identity = after.cast[id]
        if identity.character or (record.party and one.side == "pc"):
            quiet = then.status == now.status == "running" and id in then.combatants
            if not quiet or identity is not before.cast[id] or one.side != then.combatants[id].side:
                return True
    return False


class _Handover:
    """One commit's dealings with the characters. `before` is None for an encounter that is being made."""

    def __init__(
        self, draft: Draft, record: Record, before: Snapshot | None, after: Snapshot, chance: Chance
    ) -> None:
        self._draft, self._record, self._before, self._after = draft, record, before, after
        self._scene: Scene[Any] = after.working_copy(Cup(chance, {}), GM)
        present = before.state.combatants if before else {}
        self._new = [id for id in after.state.combatants if id not in present]

    def settle(self, entry: Entry, at_once: bool) -> Snapshot:
        """Brings both into step, and gives the snapshot to commit. `at_once` does not wait for the end."""
        scene, after, fresh = self._scene, self._after, entry.kind == "step"
        preparing = after.state.status == "setup"
        late = self._new if fresh and not preparing else []
        for id, character in linked(after).items():
            if character in self._draft.characters:
                self._hand_over(id, fresh, at_once)
            elif fresh and id in self._new and self._before and id not in self._before.cast:
                raise invalid(f"There is no character “{character}” at this table.", "character")
        for id, one in after.state.combatants.items() if self._record.party else ():
            known = after.cast[id].character
            if one.side == "pc" and not (known in self._draft.characters if at_once else known):
                self._link(id, joining=preparing or id in late)
        links = {id: character for id in after.state.combatants if (character := scene.cast[id].character)}
        if not preparing:
            self._close_preparation()
        if after.state.status != "ended":
            take_into(scene, links, self._draft.characters, late)
        if not (joined := [id for id in late if id in links]):
            return Snapshot.of(scene, after.rev)
        for id in joined:
            change_identity(scene, id, taken=facts_in_fight(scene, id))
        # With their character's stats, they may now have what it takes to join the order.
        seated = conclude(Snapshot.of(after.scene, after.rev - 1), scene, [])
        entry.lines, entry.ended = entry.lines + seated.lines, entry.ended + seated.ended
        return seated.snapshot

    def _close_preparation(self) -> None:
        scene = self._scene
        for id in scene.state.taken.keys() & scene.state.combatants.keys():
            taken = scene.state.taken[id]
            changed = changes(taken, facts_in_fight(scene, id))
            change_identity(scene, id, taken=merged(taken, only(changed, BUILD)))
        scene.state.taken = {}

    def _link(self, id: str, *, joining: bool) -> None:
        """Finds or makes a PC's character. Whoever is `joining` only fills its gaps."""
        scene, draft = self._scene, self._draft
        identity, facts = scene.cast[id], self._facts(id)
        sheet = identity.token.sheet if identity.token else ""
        found = next((one for one in draft.characters.values() if sheet and one.sheet == sheet), None)
        if found is None and (named := draft.named(identity.name)) and not (sheet and named.sheet):
            found = named
        if found and any(scene.cast[other].character == found.id for other in scene.state.combatants):
            return
        if found is None and draft.is_full:
            return
        if found is None:
            found = draft.add(with_changes(Character("", game=scene.rules.id), facts))
        elif joining:
            found = with_changes(found, only(facts, IDENTITY + BUILD) | facts_of(found))
        elif self._is_latest(found):
            found = with_changes(found, dict.fromkeys(only(facts_of(found), CONDITION)) | facts)
        draft.put(self._with_sheet(id, self._played(found)))
        change_identity(scene, id, character=found.id, taken={} if joining else facts_in_fight(scene, id))

    def _hand_over(self, id: str, fresh: bool, at_once: bool) -> None:
        scene, before, after = self._scene, self._before, self._after
        character = self._draft.characters[scene.cast[id].character]
        stored, facts = facts_of(character), self._facts(id)
        if before is None or id in self._new:
            changed = only(facts, IDENTITY + BUILD) | stored if fresh and id not in after.state.taken else {}
        else:
            changed = only(changes(self._facts(id, before.scene), facts), IDENTITY)
            insists = fresh and (id in after.state.taken or self._is_latest(character))
            for key, (was, now, given) in _moves(before, after, id).items():
                if stored.get(key) == was or (insists and given):
                    changed[key] = now
        if at_once and after.state.status == "running":
            changed |= only(changes(scene.cast[id].taken, facts), BUILD + CONDITION)
            change_identity(scene, id, taken=facts_in_fight(scene, id))
        character = self._with_sheet(id, with_changes(character, changed))
        character = self._played(character) if fresh else character
        starts = fresh and after.state.status == "running" and id in after.state.taken
        self._draft.put(
            replace(character, game=scene.rules.id) if starts or not character.game else character
        )

    def _played(self, character: Character) -> Character:
        ended = self._after.state.status == "ended"
        return replace(character, played=max(character.played, self._record.started)) if ended else character

    def _with_sheet(self, id: str, character: Character) -> Character:
        """The character with a copy of what its sheet holds, for the party page to show."""
        identity, facts = self._scene.cast[id], self._facts(id)
        if identity.token is None or not self._is_latest(character):
            return character
        held = held_by_tabletop(identity, facts_of(character) | facts) - set(_TABLETOPS_OWN)
        copied = with_changes(character, {key: facts.get(key) for key in held})
        return replace(copied, sheet=identity.token.sheet, on_sheet=tuple(sorted(held)))

    def _facts(self, id: str, scene: Scene[Any] | None = None) -> Facts:
        scene = scene or self._scene
        left_out = _TABLETOPS_OWN if scene.cast[id].token else ()
        return merged(facts_in_fight(scene, id), dict.fromkeys(left_out))

    def _is_latest(self, character: Character) -> bool:
        return self._after.state.status == "setup" or self._record.started >= character.played


def _handed(snapshot: Snapshot, id: str) -> dict[str, tuple[Any, Any]]:
    """What a state has handed over of someone: each fact as it was taken, and as it is."""
    taken = snapshot.state.taken.get(id)
    parts = BUILD + CONDITION if taken is None else BUILD
    if taken is None:
        if snapshot.state.status != "ended":
            return {}
        taken = snapshot.cast[id].taken
    changed = only(changes(taken, facts_in_fight(snapshot.scene, id)), parts)
    return {key: (taken.get(key), now) for key, now in changed.items()}


def _moves(before: Snapshot, after: Snapshot, id: str) -> dict[str, tuple[Any, Any, bool]]:
    """Each fact that changes, from what to what, and whether it is handed over and not taken back."""
    if before.state.ruleset != after.state.ruleset:
        return {}
    # What was handed over in preparation stays when the start is redone.
    skips_start = before.state.status == "setup" != after.state.status and id not in after.state.taken
    old, new = {} if skips_start else _handed(before, id), _handed(after, id)
    moves = {key: (now, was, False) for key, (was, now) in old.items()}
    moves |= {key: (old[key][1] if key in old else was, now, True) for key, (was, now) in new.items()}
    return {key: move for key, move in moves.items() if move[0] != move[1]}
