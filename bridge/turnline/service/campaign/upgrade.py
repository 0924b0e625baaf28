"""Finishes the migration to format 3, which needs the games' rules and so cannot be done in SQL.

In format 2, a fight kept its changes until its end. `taken` held each character as the fight had taken
them: in the state while it was prepared, and in their identity from the start on.
"""

from contextlib import suppress
from typing import Any

import msgspec
from msgspec.structs import replace

from ...catalog import Catalog
from ...engine.carrying import facts_in_fight
from ...engine.creature import BUILD, CONDITION, Character, changes, only, with_changes
from ...engine.errors import Refusal
from ...engine.model import Cast
from ...engine.snapshot import Snapshot
from ...engine.tabletop.overlay import lay_over
from ...store import Store
from ...store.database import Statement
from ...store.encounters import Record
from ..history import History
from ..journal import entries
from ..records import read_snapshot
from . import lease
from .party import Draft


class _Taken(msgspec.Struct):
    taken: dict[str, Any] = {}


def finish(store: Store, catalog: Catalog) -> None:
    """Each table is converted in one commit, so an upgrade that is cut short goes on at the next start."""
    for (table,) in store.database.read("SELECT table_name FROM unconverted"):
        draft = Draft(store, table, store.characters.at(table))
        converted: list[Statement] = [("DELETE FROM unconverted WHERE table_name = ?", (table,))]
        for record in sorted(store.encounters.records(table), key=lambda record: record.started):
            # A damaged encounter is left as it is.
            with suppress(Refusal):
                if record.status != "ended" and (cast := _convert(store, catalog, draft, record)):
                    converted.append(store.encounters.recasting(record.id, cast))
        store.database.write(*converted, *draft.statements)


def _convert(store: Store, catalog: Catalog, draft: Draft, record: Record) -> Cast | None:
    history, cast = History(store.encounters, record.id), dict(store.encounters.cast(record.id))
    if not any(one.character for one in cast.values()):
        return None
    stored = store.encounters.state(record.id, history.head.rev)
    now = lay_over(read_snapshot(stored, dict(cast), history.last.rev, record, catalog), history.head.rev)[0]
    links = {id: draft.characters[link] for id, link in now.characters.items() if link in draft.characters}
    if record.status == "setup":
        taken = msgspec.json.decode(stored, type=_Taken).taken
        for id, character in links.items():
            cast[id] = lease.pinned(cast[id], character, now.rev + 1)
            # Wounds or conditions that were prepared for this fight alone must not reach the character.
            if id in taken and only(changes(taken[id], facts_in_fight(now.scene, id)), CONDITION):
                cast[id] = replace(now.cast[id], character="")
        return cast
    began = next(
        (one.rev for one in entries(store.encounters, record.id) if one.prepared and not one.undone), 0
    )
    identities = msgspec.json.decode(store.encounters.stored_cast(record.id), type=dict[str, _Taken])
    for id, character in links.items():
        taken = identities[id].taken
        cast[id] = lease.pinned(cast[id], with_changes(Character(""), taken), began)
        if record.started >= character.played:
            _hand_back(draft, record, now, id, taken)
    return cast


def _hand_back(draft: Draft, record: Record, now: Snapshot, id: str, taken: dict[str, Any]) -> None:
    changed = only(changes(taken, facts_in_fight(now.scene, id)), BUILD + CONDITION)
    draft.change(now.cast[id].character, changed)
    lease.take(draft, record, now.scene, id)
