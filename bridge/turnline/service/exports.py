"""An encounter with its whole history as one JSON file, to carry to another bridge. It holds no key."""

from typing import Any, Literal

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

from ..engine import limits
from ..engine.errors import Refusal, invalid
from ..engine.model import GM, SCREEN, Cast, Identity
from ..engine.text import t
from ..engine.validation import CombatantSchema, load
from ..engine.views.build import Context, build_view
from ..schemas import LABEL, LARGEST_REV
from ..store.encounters import Entry, Record
from . import portraits
from .access import Caller
from .campaign.lease import unlinked
from .pacing import give_way
from .records import read_snapshot, summarised
from .service import Service, new_id

FORMAT = 3
LARGEST = 64 * 1024 * 1024
"""Exports and imports share this limit in bytes, so that every export can be brought in again."""
_COMBATANT = CombatantSchema()
_NO_STATE = Raw(b"null")


class _Heading(Struct):
    turnline: Literal["export"]
    format: int


class _Row(Struct):
    entry: Entry
    state: Raw
    undone_by: int | None


class _Export(_Heading):
    name: str
    manifests: dict[str, str]
    cast: Cast
    history: list[_Row]
    portraits: dict[str, bytes] = {}


def export(service: Service, caller: Caller, id: str) -> bytes:
    encounter, store = service.encounter_for_gm(caller, id), service.store.encounters
    history, boards, size = [], [], 0
    with encounter.lock:
        undone_by = store.undone_by(id)
        for entry in encounter.entries():
            state = Raw(store.state(id, entry.rev)) if entry.kind == "step" else _NO_STATE
            history.append(_Row(replace(entry, undone=False), state, undone_by.get(entry.rev)))
            size += len(state)
            boards += [state] if b"portraits/" in bytes(state) else []
            _check_size(size)
            give_way()
        record, cast = encounter.record, encounter.snapshot.cast
    images = portraits.used_by(service.store, record.table, [*_casts(cast, history), *boards])
    whole = _Export("export", FORMAT, record.name, record.manifests, cast, history, images)
    written = msgspec.json.encode(whole)
    _check_size(len(written))
    return written


def _casts(cast: Cast, history: list[_Row]) -> list[Cast]:
    return [cast, *(row.entry.prepared for row in history if row.entry.prepared)]


def _check_size(size: int) -> None:
    if size > LARGEST:
        problem = t(
            "An export holds at most {most} bytes, and this history is longer. `turnline backup` saves it"
            " whole.",
            most=LARGEST,
        )
        raise Refusal(problem, code="too_large")


def import_export(service: Service, caller: Caller, raw: bytes) -> str:
    """Stores the whole export or nothing. It gets a new id, so the same file can be brought in twice."""
    caller.require_gm()
    try:
        if msgspec.json.decode(raw, type=_Heading).format > FORMAT:
            raise invalid(t("This export is from a newer Turnline. Upgrade to open it."), "format")
        found = msgspec.json.decode(raw, type=_Export)
        _check_labels(found)
        _check_history(found.history)
        record = Record(new_id(), caller.table, found.name, "", manifests=found.manifests, imported=True)
        record = _checked_record(found, record, service)
    except (msgspec.DecodeError, RecursionError, ValueError) as error:
        raise invalid(t("This is not a whole Turnline export: {error}.", error=error)) from None
    rows = [(r.entry, bytes(r.state) if r.entry.kind == "step" else None, r.undone_by) for r in found.history]
    # An imported fight is a story from elsewhere, and must not change this table's characters.
    images = portraits.statements_to_add(service.store, caller.table, found.portraits)
    return service.adopt(record, unlinked(found.cast), rows, images)


def _check_labels(found: _Export) -> None:
    """A file meets the same limits as whatever is typed in."""
    load(LABEL, {"name": found.name})
    if len(found.cast) > 2 * limits.COMBATANTS:
        raise Refusal(
            t("An encounter holds at most {most} combatants.", most=limits.COMBATANTS), code="too_large"
        )
    for cast in _casts(found.cast, found.history):
        for id, identity in cast.items():
            for one in (identity, *identity.former):
                load(_COMBATANT, {"id": id} | _typed_fields(one))
        _check_numbers(msgspec.to_builtins(cast))
        give_way()
    if any(id not in found.cast for row in found.history for id in (*row.entry.acted, *row.entry.ended)):
        raise ValueError("someone in its history has no name")


def _typed_fields(one: Identity) -> dict[str, Any]:
    return {name: getattr(one, name) for name in ("name", "alias", "portrait", "notes", "owners")}


def _check_numbers(value: Any) -> None:
    if isinstance(value, dict | list | tuple):
        for inner in value.values() if isinstance(value, dict) else value:
            _check_numbers(inner)
    elif isinstance(value, int | float) and abs(value) > LARGEST_REV:
        raise ValueError("a number in it is too large")


def _check_history(history: list[_Row]) -> None:
    """Each entry points only backwards, and at the right kind, so that no walk through them goes astray."""
    if not history or [row.entry.rev for row in history] != list(range(len(history))):
        raise ValueError("its history has gaps")
    steps: set[int] = set()
    undos = {None, *(row.entry.rev for row in history if row.entry.kind == "undo")}
    before = None
    for row in history:
        entry, cursor = row.entry, row.entry.cursor
        has_base = entry.rolled is None or entry.base in steps
        is_step, is_head = entry.kind == "step", cursor.head == entry.rev
        if is_step:
            steps.add(entry.rev)
        follows = entry.was == before and is_step == is_head
        targets_exist = cursor.head in steps and cursor.redo in undos and row.undone_by in undos
        if not (has_base and follows and targets_exist):
            raise ValueError(f"entry {entry.rev} of its history points at steps that are not there")
        if (cursor.redo or 0) > entry.rev or not 0 <= entry.time < LARGEST_REV:
            raise ValueError(f"entry {entry.rev} of its history is out of its time")
        before = cursor


def _checked_record(found: _Export, record: Record, service: Service) -> Record:
    """Gives the record of the current state. Every state is drawn first, since undo can reach any."""
    head = found.history[-1].entry.cursor.head
    steps = [row for row in found.history if row.entry.kind == "step"]
    for row in steps:
        _check_numbers(msgspec.json.decode(row.state))
        try:
            snapshot = read_snapshot(bytes(row.state), found.cast, 0, record, service.catalog)
            everyone = snapshot.state.combatants
            named = {*everyone, *snapshot.state.acting, *snapshot.state.removed} <= found.cast.keys()
            if not named or any(id != one.id for id, one in everyone.items()):
                raise LookupError("someone in it has no name")
            context = Context(record.id, record.name, [row.entry])
            for viewer in (GM, SCREEN):
                msgspec.json.encode(build_view(snapshot, viewer, context))
        except Exception as error:
            # A ruleset may fail in any way on a state that it never wrote.
            cause = error.__cause__ or error
            raise ValueError(f"step {row.entry.rev} of its history cannot be read ({cause})") from error
        if row.entry.rev == head:
            record = summarised(record, snapshot)
        give_way()
    return replace(record, started=0)
