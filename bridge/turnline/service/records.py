"""Between the store and the engine: a stored state becomes a snapshot, and a snapshot its record."""

import time

import msgspec
from msgspec.structs import replace

from ..catalog import Catalog, pin
from ..engine.errors import Refusal
from ..engine.model import Cast
from ..engine.snapshot import Snapshot, read_state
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


def summarised(record: Record, snapshot: Snapshot) -> Record:
    """The record, brought up to date with a new state."""
    state, rules = snapshot.state, snapshot.rules
    begins = record.status == "setup" and state.status != "setup"
    reopens = record.status == "ended" and state.status == "running"
    pinned = {} if isinstance(rules, Uninstalled) else {rules.id: pin(rules)}
    return replace(
        record,
        ruleset=state.ruleset,
        status=state.status,
        combatants=len(state.combatants),
        started=time.time() if begins else record.started,
        shown=time.time() if reopens else record.shown,
        picture=state.board.picture if state.board else "",
        manifests=record.manifests | pinned,
    )
