"""All tables' encounters: finding, creating and deleting them, and notifying watchers of each change."""

import logging
import secrets
import time
from collections import OrderedDict
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import msgspec
from msgspec.structs import replace

from ..catalog import Catalog
from ..engine import step
from ..engine.carrying import describe
from ..engine.creature import Recruit
from ..engine.dice import Chance, Cup
from ..engine.errors import Refusal
from ..engine.identity import record_changes
from ..engine.model import GM, Cast, Namesakes
from ..engine.presets import starting_options
from ..engine.snapshot import Snapshot
from ..engine.text import t
from ..schemas import LARGEST_REV, Document
from ..store import Store
from ..store.database import Statement
from ..store.encounters import Cursor, Entry, Record
from .access import Access, Caller, not_found
from .campaign import upgrade
from .campaign.joining import Joining
from .campaign.party import Party
from .encounter import Encounter
from .options import saved_options
from .pacing import give_way, pacer
from .records import summarised

log = logging.getLogger("turnline")

SYSTEM_CHANCE = Chance(lambda sides: secrets.randbelow(sides) + 1, lambda: secrets.token_hex(5))
LIVE_ENCOUNTERS = 400
"""This many encounters stay in memory. The rest are read again when they are next wanted."""

Watcher = Callable[[str], None]
"""A watcher is called with the id of each encounter that changes at its table. It must not block."""


class Service:
    def __init__(
        self, store: Store, catalog: Catalog, owner_key: str, chance: Chance = SYSTEM_CHANCE
    ) -> None:
        self.store, self.catalog, self.chance = store, catalog, chance
        upgrade.finish(store, catalog)
        self.access = Access(store, owner_key)
        self.party = Party(store, self._follow_party)
        self._live: OrderedDict[str, Encounter] = OrderedDict()
        self._watchers: dict[str, list[Watcher]] = {}
        self._current: dict[str, Record | None] = {}

    def encounter(self, caller: Caller, id: str) -> Encounter:
        """Another table's encounter, or one that a player may not see yet, is as absent as an unknown one."""
        encounter = self._live.get(id)
        if encounter is None:
            table = self.store.encounters.table_of(id)
            record = self.store.encounters.record(id) if table and caller.reaches(table) else None
            if record is None:
                raise not_found()
            encounter = self._live[id] = Encounter(
                record, self.store, self.catalog, self.chance, self.party, self._notify
            )
            self._make_room()
        if not caller.reaches(encounter.record.table):
            raise not_found()
        encounter.check_visible(caller.viewer)
        self._live.move_to_end(id)
        if not encounter.lock.locked():
            encounter.follow_manifest()
            encounter.follow_party()
        return encounter

    def encounter_for_gm(self, caller: Caller, id: str) -> Encounter:
        """It is looked up first, so that a player learns nothing of an encounter that they may not see."""
        encounter = self.encounter(caller, id)
        caller.require_gm()
        return encounter

    def _make_room(self) -> None:
        for id in list(self._live)[:-LIVE_ENCOUNTERS]:
            if not self._live[id].lock.locked():
                del self._live[id]

    def current(self, table: str) -> str | None:
        """The encounter last started or shown at a table, which links and sockets follow."""
        if table not in self._current:
            shown = [record for record in self.store.encounters.records(table) if record.shown_since]
            self._current[table] = max(shown, key=lambda record: record.shown_since, default=None)
        record = self._current[table]
        return record.id if record else None

    def show(self, caller: Caller, id: str) -> None:
        encounter = self.encounter_for_gm(caller, id)
        if encounter.record.rehearsal:
            raise Refusal(t("A rehearsal is never shown to the players."))
        encounter.relabel(shown=time.time(), archived=False)

    def listing(self, caller: Caller) -> list[dict[str, Any]]:
        caller.require_gm()
        listed: list[dict[str, Any]] = [
            {
                "id": record.id,
                "name": record.name,
                "ruleset": record.ruleset,
                "game": rules.title if (rules := self.catalog.get(record.ruleset)) else record.ruleset,
                "status": record.status,
                "source": record.source,
                "archived": record.archived,
                "combatants": record.combatants,
                "updated": self._updated(record.id),
                "shown": record.id == self.current(caller.table),
                "rehearsal": record.rehearsal,
                "imported": record.imported,
            }
            for record in self.store.encounters.records(caller.table)
        ]
        return sorted(listed, key=lambda one: one["updated"])[::-1]

    def _updated(self, id: str) -> float:
        try:
            return max((entry.time for entry in self.store.encounters.before(id, LARGEST_REV, 1)), default=0)
        except Refusal:
            return 0

    def create(self, caller: Caller, document: Document) -> str:
        caller.require_gm()
        table = caller.at(document.table).table
        rules = self.catalog.find(document.ruleset)
        saved = saved_options(self.store, table, rules.id)
        options = starting_options(rules, saved, document.preset, document.options)
        created = step.create(rules, options, document.combatants, self.catalog, self.chance, document.board)
        name = document.name or caller.say(t("Encounter"))
        record = Record(new_id(), table, name, "", source=document.source, party=document.party)
        return self.begin(record, created.snapshot, created.arrivals, document.namesakes)

    def begin(
        self, record: Record, first: Snapshot, arrivals: Mapping[str, Recruit], namesakes: Namesakes
    ) -> str:
        """Stores a new encounter, whose history begins with this snapshot."""
        record, entry = summarised(record, first), Entry(0, "step", round(time.time(), 1), Cursor(0))
        scene = first.working_copy(Cup(self.chance, {}), GM)
        with self.party.drafting(record.table) as draft:
            Joining(draft, record, scene, 0, namesakes).admit(arrivals)
            cast = record_changes(scene.cast, scene.state, 0)
            also = draft.statements
            if record.party:
                group = replace(self.store.tables.get(record.table), game=record.ruleset)
                also.append(self.store.tables.putting(group))
            self.store.encounters.create(
                record, cast, [(entry, msgspec.json.encode(scene.state), None)], also
            )
        self._notify(record)
        return record.id

    def adopt(
        self,
        record: Record,
        cast: Cast,
        history: list[tuple[Entry, bytes | None, int | None]],
        also: Iterable[Statement],
    ) -> str:
        self.store.encounters.create(record, cast, history, also, give_way)
        self._notify(record)
        return record.id

    def document(self, caller: Caller, id: str) -> Document:
        """An encounter's set-up: its roster as it is now, at full health, and its options."""
        encounter = self.encounter_for_gm(caller, id)
        state = encounter.snapshot.state
        combatants = [describe(encounter.snapshot.scene, id) for id in state.combatants]
        return Document(
            state.ruleset,
            encounter.record.name,
            options=state.options,
            combatants=combatants,
            board=state.board,
        )

    def delete(self, caller: Caller, id: str, first: Callable[[], None] = lambda: None) -> None:
        """Calls `first`, and deletes an encounter without opening it, so a damaged one can go too."""
        table = self.store.encounters.table_of(id)
        if table is None or not caller.reaches(table):
            raise not_found()
        if not caller.is_gm:
            self.encounter_for_gm(caller, id)
        first()
        if live := self._live.get(id):
            with live.lock:
                self.store.encounters.delete(id)
                live.deleted = True
        else:
            self.store.encounters.delete(id)
        self._live.pop(id, None)
        self._notify(Record(id, table, "", "", archived=True))
        for _ in self.store.encounters.sweep():
            give_way()

    def watch(self, table: str, watcher: Watcher) -> None:
        self._watchers.setdefault(table, []).append(watcher)

    def unwatch(self, table: str, watcher: Watcher) -> None:
        self._watchers[table].remove(watcher)
        if not self._watchers[table]:
            del self._watchers[table]

    def _follow_party(self, table: str) -> None:
        """Tells the watchers of the encounters that follow these characters. A busy one does that itself."""
        for one in list(self._live.values()):
            follows = one.record.status != "ended" and one.snapshot.characters
            if one.record.table == table and follows and not one.lock.locked():
                self._notify(one.record)

    def _notify(self, record: Record) -> None:
        if self._current.get(record.table) != record:
            self._current.pop(record.table, None)
        pause = pacer()
        for watcher in list(self._watchers.get(record.table, ())):
            pause()
            try:
                watcher(record.id)
            except Exception:
                # The command is on disk by now, and its sender must hear so.
                log.exception("A view could not be sent.")


def new_id() -> str:
    return secrets.token_hex(6)
