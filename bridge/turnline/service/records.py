"""Between the store and the engine: a stored state becomes a snapshot, and a snapshot its record."""

import dataclasses
import time
from typing import Any

import msgspec
from msgspec.structs import replace

from ..catalog import Catalog, pin
from ..engine.errors import Refusal
from ..engine.model import Cast
from ..engine.ruleset import Ruleset
from ..engine.snapshot import Snapshot, read_state
from ..store import Store
from ..store.encounters import Record, damaged
from .uninstalled import Uninstalled


class _Heading(msgspec.Struct):
    ruleset: str
    version: int


def read_snapshot(stored: bytes, cast: Cast, rev: int, record: Record, catalog: Catalog) -> Snapshot:
    try:
        heading = msgspec.json.decode(stored, type=_Heading)
        rules = catalog.restore(heading.ruleset, record.manifests.get(heading.ruleset, ""))
        rules = rules or Uninstalled(heading.ruleset, heading.version)
        return Snapshot(rules, read_state(rules, stored), cast, rev, catalog)
    except Refusal:
        raise
    except Exception as error:
        raise damaged(error) from error


def table_defaults(store: Store, table: str, rules: Ruleset[Any]) -> dict[str, Any]:
    saved = store.library.get(table, "options", rules.id).get("options", {})
    return {name: value for name, value in saved.items() if name in rules.option_fields}


def with_defaults(store: Store, record: Record, snapshot: Snapshot) -> Snapshot:
    """An encounter whose game has just changed, with the options that a new one of that game would get."""
    rules, state = snapshot.rules, snapshot.state
    # Pages and tabletops make their encounters with a party and a preset, and plain documents with neither.
    preset = rules.presets[0].options if record.party and rules.presets else {}
    options = (table_defaults(store, record.table, rules) or preset) | state.options
    return dataclasses.replace(snapshot, state=replace(state, options=options))


def summarised(record: Record, snapshot: Snapshot) -> Record:
    """The record, brought up to date with a new state."""
    state, rules = snapshot.state, snapshot.rules
    begins = record.status == "setup" != state.status
    reopens = (record.status, state.status) == ("ended", "running")
    pinned = {} if isinstance(rules, Uninstalled) else {rules.id: pin(rules)}
    return replace(
        record,
        ruleset=state.ruleset,
        status=state.status,
        combatants=len(state.combatants),
        started=time.time() if begins else record.started,
        shown=time.time() if reopens else record.shown,
        manifests=record.manifests | pinned,
    )
