"""Encounters and their histories.

Each accepted command appends one entry. An entry that changes the state holds the whole new state, so
nothing is ever rebuilt by replaying: a later rule fix cannot alter a saved fight. Undo and redo append
entries that point at an earlier state.
"""

import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Literal, TypeVar

import msgspec
from msgspec import Struct

from ..engine.errors import Refusal
from ..engine.model import Cast, Command, Line, Position, Status
from ..engine.text import t
from .database import Database, Statement, unavailable

T = TypeVar("T")
_WRITTEN_AT_ONCE = 100
_SWEPT_AT_ONCE = 100


class Record(Struct, frozen=True, omit_defaults=True):
    """An encounter's label. `ruleset`, `status` and `combatants` repeat its state, for listing."""

    id: str
    table: str
    name: str
    ruleset: str
    status: Status = "setup"
    combatants: int = 0
    source: str = ""
    archived: bool = False
    started: float = 0
    manifests: dict[str, str] = {}
    shown: float = 0
    """When it was last shown to the players by choice, or reopened."""
    rehearsal: bool = False
    imported: bool = False
    party: bool = False
    """Whether a PC who is added to it joins the table's party."""
    picture: str = ""
    """Its board's, which is thereby known to be in use."""

    @property
    def shown_since(self) -> float:
        """When players were last led to it. It is 0 if they never were, or must not be now."""
        started = self.started if self.status != "setup" else 0
        return 0 if self.archived or self.rehearsal else max(started, self.shown)


class Cursor(Struct, frozen=True, array_like=True):
    head: int
    """The step whose state is the current one."""
    redo: int | None = None
    """The undo that a redo would reverse."""


class Entry(Struct, omit_defaults=True):
    """A "step" has a state, and can be undone. A "note" changed only what is outside undo."""

    rev: int
    kind: Literal["step", "note", "undo", "redo"]
    time: float
    cursor: Cursor
    was: Cursor | None = None
    user: str = ""
    label: str = ""
    lines: list[Line] = []
    acted: list[str] = []
    ended: list[str] = []
    fair: bool = False
    """Whether this is a player's own move that rolled and revealed nothing, which they may take back."""
    digest: str = ""
    """The command's digest distinguishes a resend from another command with the same id."""
    rolled: Command | None = None
    """A command that rolled dice is kept for a reroll, with `base`, the step that it was played on."""
    base: int = 0
    undone: bool = False
    prepared: Cast | None = None
    """On the step that starts the fight: who everyone was until then, which play may change for good."""
    mover: str = ""
    destination: Position | None = None
    """On a Move along a path: who made it, and where the path leads."""


class Encounters:
    def __init__(self, database: Database) -> None:
        self._database = database

    def record(self, id: str) -> Record | None:
        rows = self._database.read("SELECT record FROM encounters WHERE id = ?", id)
        return _decode(rows[0][0], Record) if rows else None

    def records(self, table: str) -> list[Record]:
        """A table's records. A damaged one is still listed, so that it can be seen and deleted."""
        rows = self._database.read("SELECT id, record FROM encounters WHERE table_name = ?", table)
        return [_record_or_stand_in(id, table, stored) for id, stored in rows]

    def table_of(self, id: str) -> str | None:
        rows = self._database.read("SELECT table_name FROM encounters WHERE id = ?", id)
        return rows[0][0] if rows else None

    def cast(self, id: str) -> Cast:
        return _decode(self.stored_cast(id), Cast)

    def stored_cast(self, id: str) -> bytes:
        ((stored,),) = self._database.read("SELECT identities FROM encounters WHERE id = ?", id)
        return _inflate(stored)

    def recasting(self, id: str, cast: Cast) -> Statement:
        return "UPDATE encounters SET identities = ? WHERE id = ?", (_deflate(msgspec.json.encode(cast)), id)

    def state(self, id: str, step: int) -> bytes:
        rows = self._database.read("SELECT state FROM entries WHERE encounter = ? AND rev = ?", id, step)
        return _inflate(rows[0][0] if rows else None)

    def entry(self, id: str, rev: int) -> Entry | None:
        return next(iter(self._entries("rev = ?", id, rev)), None)

    def entry_of_command(self, id: str, user: str, command_id: str) -> Entry | None:
        return next(iter(self._entries("user = ? AND command_id = ?", id, user, command_id)), None)

    def before(self, id: str, rev: int, most: int) -> list[Entry]:
        """The latest entries before `rev`, oldest first."""
        return self._entries("rev < ? ORDER BY rev DESC LIMIT ?", id, rev, most)[::-1]

    def after(self, id: str, rev: int, most: int) -> list[Entry]:
        return self._entries("rev > ? ORDER BY rev LIMIT ?", id, rev, most)

    def _entries(self, where: str, *values: object) -> list[Entry]:
        sql = f"SELECT entry, undone_by FROM entries WHERE encounter = ? AND {where}"
        entries = []
        for stored, undone_by in self._database.read(sql, *values):
            entries.append(_decode(stored, Entry))
            entries[-1].undone = undone_by is not None
        return entries

    def undone_by(self, id: str) -> dict[int, int]:
        sql = "SELECT rev, undone_by FROM entries WHERE encounter = ? AND undone_by IS NOT NULL"
        return dict(self._database.read(sql, id))

    def create(
        self,
        record: Record,
        cast: Cast,
        history: Iterable[tuple[Entry, bytes | None, int | None]],
        also: Iterable[Statement] = (),
        pause: Callable[[], None] = lambda: None,
    ) -> None:
        """`history` is each entry, its state, and the undo that undid it. A long one is written in pieces."""
        values = (record.id, record.table, msgspec.json.encode(record), _deflate(msgspec.json.encode(cast)))
        inserts = (_insert(record.id, entry, state, None, undone_by) for entry, state, undone_by in history)
        # Until its first entry is there, neither a reader nor a sweep knows of the encounter.
        first = next(inserts)
        try:
            while piece := list(islice(inserts, _WRITTEN_AT_ONCE)):
                self._database.write(*piece)
                pause()
            self._database.write(("INSERT INTO encounters VALUES (?, ?, ?, ?)", values), first, *also)
        except Refusal:
            with suppress(Refusal):
                self._database.write(("DELETE FROM entries WHERE encounter = ?", (record.id,)))
            raise

    def append(
        self,
        id: str,
        entry: Entry,
        state: bytes | None,
        command_id: str | None,
        record: Record | None,
        cast: Cast | None,
        also: Iterable[Statement] = (),
    ) -> None:
        """Commits one command's entry, with the record and the cast if they have changed."""
        statements = [_insert(id, entry, state, command_id, None), *also]
        if entry.kind == "undo":
            sql = "UPDATE entries SET undone_by = ? WHERE encounter = ? AND rev > ?"
            steps = "AND undone_by IS NULL AND state IS NOT NULL"
            statements.append((f"{sql} {steps}", (entry.rev, id, entry.cursor.head)))
        if entry.kind == "redo" and entry.was:
            sql = "UPDATE entries SET undone_by = NULL WHERE encounter = ? AND rev > ? AND undone_by = ?"
            statements.append((sql, (id, entry.was.head, entry.was.redo)))
        if record:
            statements.append(_relabel(record))
        if cast is not None:
            statements.append(self.recasting(id, cast))
        self._database.write(*statements)

    def relabel(self, record: Record) -> None:
        self._database.write(_relabel(record))

    def delete(self, id: str) -> None:
        """The encounter is gone at once. Its history is left for `sweep`."""
        self._database.write(("DELETE FROM encounters WHERE id = ?", (id,)))

    def sweep(self) -> Iterator[None]:
        """Erases the histories of deleted encounters, and yields after each piece."""
        # The first entry goes last, so a sweep that was cut short is finished by the next.
        orphans = "SELECT encounter FROM entries WHERE rev = 0 EXCEPT SELECT id FROM encounters"
        for (id,) in self._database.read(orphans):
            while (last := self._last_rev(id)) is not None:
                sql = "DELETE FROM entries WHERE encounter = ? AND rev > ?"
                self._database.write((sql, (id, last - _SWEPT_AT_ONCE)))
                yield
        self._database.empty_log()

    def _last_rev(self, id: str) -> int | None:
        last: int | None = self._database.read("SELECT max(rev) FROM entries WHERE encounter = ?", id)[0][0]
        return last


def _insert(id: str, entry: Entry, state: bytes | None, command_id: str | None, by: int | None) -> Statement:
    values = (
        id,
        entry.rev,
        entry.user,
        command_id,
        by,
        msgspec.json.encode(entry),
        state and _deflate(state),
    )
    return "INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?)", values


def _relabel(record: Record) -> Statement:
    return "UPDATE encounters SET record = ? WHERE id = ?", (msgspec.json.encode(record), record.id)


def _record_or_stand_in(id: str, table: str, stored: bytes) -> Record:
    try:
        return msgspec.json.decode(stored, type=Record)
    except (msgspec.DecodeError, TypeError, UnicodeError):
        return Record(id, table, "(unreadable)", "")


def _deflate(plain: bytes) -> bytes:
    # For a few kilobytes, clearing zlib's default tables would take longer than the packing.
    packer = zlib.compressobj(1, wbits=12, memLevel=4)
    return packer.compress(plain) + packer.flush()


def _inflate(stored: bytes | None) -> bytes:
    try:
        return zlib.decompress(stored or b"")
    except (zlib.error, TypeError) as error:
        raise damaged(error) from error


def _decode(stored: bytes, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(stored, type=kind)
    except (msgspec.DecodeError, TypeError, UnicodeError) as error:
        raise damaged(error) from error


def damaged(error: Exception) -> Exception:
    problem = unavailable(
        t("This encounter's saved data is damaged. It was left as it is; others still open.")
    )
    problem.add_note(repr(error))
    return problem
