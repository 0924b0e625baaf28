"""One commit's dealings with the characters: who joins the party, and what is written."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, pairwise

from ...engine.creature import Recruit
from ...engine.dice import Chance, Cup
from ...engine.model import GM, Namesakes
from ...engine.snapshot import Snapshot
from ...engine.step import conclude
from ...store.encounters import Entry, Record
from . import lease
from .joining import Joining
from .party import Draft, named


@dataclass
class Change:
    """What is about to be committed."""

    after: Snapshot
    arrivals: Mapping[str, Recruit] = field(default_factory=dict)
    namesakes: Namesakes = field(default_factory=dict)
    kept: Sequence[str] = ()
    """Those whom the GM has asked to make characters, or to take back."""
    passed: Iterable[Snapshot] = ()
    """The states on the way, in a move through history."""
    is_fresh: bool = True
    """Whether it is a new command, rather than a move through history or a catching up."""


def is_due(record: Record, before: Snapshot, change: Change) -> bool:
    return bool(record.party or change.kept or before.characters or change.after.characters)


def settle(
    draft: Draft, record: Record, entry: Entry, before: Snapshot, change: Change, chance: Chance
) -> Snapshot:
    """Changes the draft, and gives the snapshot to commit with it."""
    after = change.after
    if change.arrivals:
        scene = after.working_copy(Cup(chance, {}), GM)
        Joining(draft, record, scene, entry.rev, change.namesakes).admit(change.arrivals)
        # With their character's stats, they may now have what it takes to join the order.
        seated = conclude(Snapshot.of(after.scene, after.rev - 1), scene, [])
        entry.lines, entry.ended = entry.lines + seated.lines, entry.ended + seated.ended
        after = seated.snapshot
    for earlier, later in pairwise(chain([before], change.passed, [after])):
        lease.write_step(draft, record, earlier, later, entry.kind, change.is_fresh)
    if kept := change.kept or (entry.kind == "step" and _turned_pc(draft, record, before, after)):
        scene = after.working_copy(Cup(chance, {}), GM)
        Joining(draft, record, scene, entry.rev, change.namesakes).keep(kept)
        after = Snapshot.of(scene, after.rev)
    return after


def _turned_pc(draft: Draft, record: Record, before: Snapshot, after: Snapshot) -> list[str]:
    """Whoever was added as an NPC by mistake joins the party, unless that could be taken for another."""
    if record.rehearsal or not record.party or draft.is_full:
        return []
    npcs = (id for id, one in before.state.combatants.items() if one.side == "npc")
    turned = (
        id
        for id in npcs
        if id in after.scene and after.scene[id].side == "pc" and not after.scene[id].summoner
    )
    return [
        id for id in turned if not (after.cast[id].character or named(draft.characters, after.cast[id].name))
    ]
