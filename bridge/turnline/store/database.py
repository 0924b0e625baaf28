"""The SQLite file: opening it safely, migrating it, and committing to it durably."""

import os
import sqlite3
import time
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import gevent
from gevent.event import AsyncResult

from ..engine.errors import Refusal
from ..engine.text import t

FILE = "turnline.sqlite3"
APPLICATION_ID = 0x54524E4C
SLOW_COMMIT = 0.0015
"""When commits take more seconds than this, they go in batches on a thread, so that other tables run on."""

MIGRATIONS = [
    """
    CREATE TABLE encounters (
        id TEXT PRIMARY KEY, table_name TEXT NOT NULL, record BLOB NOT NULL, identities BLOB NOT NULL);
    CREATE INDEX encounters_by_table ON encounters (table_name);
    CREATE TABLE entries (
        encounter TEXT NOT NULL, rev INTEGER NOT NULL, user TEXT NOT NULL, command_id TEXT,
        undone_by INTEGER, entry BLOB NOT NULL, state BLOB, PRIMARY KEY (encounter, rev));
    CREATE UNIQUE INDEX entries_by_command ON entries (encounter, user, command_id)
        WHERE command_id IS NOT NULL;
    CREATE TABLE keys (
        id TEXT PRIMARY KEY, digest TEXT NOT NULL UNIQUE, table_name TEXT NOT NULL, user TEXT NOT NULL,
        role TEXT NOT NULL, created REAL NOT NULL);
    CREATE TABLE library (
        table_name TEXT NOT NULL, kind TEXT NOT NULL, name TEXT NOT NULL, entry BLOB NOT NULL,
        PRIMARY KEY (table_name, kind, name));
    """,
    # The members of the saved parties become characters. Of namesakes, the one saved last is taken.
    """
    CREATE TABLE characters (id TEXT PRIMARY KEY, table_name TEXT NOT NULL, record BLOB NOT NULL);
    CREATE INDEX characters_by_table ON characters (table_name);
    CREATE TABLE portraits (
        id TEXT NOT NULL, table_name TEXT NOT NULL, image BLOB NOT NULL, PRIMARY KEY (id, table_name));
    WITH members AS (
        SELECT table_name, member.value AS one, max(library.rowid * 10000 + member.key) AS place
        FROM library, json_each(
            iif(json_valid(CAST(entry AS TEXT)), CAST(entry AS TEXT), '{}'), '$.combatants') AS member
        WHERE kind = 'party' GROUP BY table_name, lower(json_extract(member.value, '$.name'))),
    measured AS (
        SELECT *, json_extract(one, '$.stats.health') AS health,
            coalesce(json_extract(one, '$.stats.max_health'), json_extract(one, '$.stats.health')) AS most
        FROM members)
    INSERT INTO characters SELECT lower(hex(randomblob(6))), table_name, json_patch(one, json_object(
        'stats', json_object('health', NULL, 'max_health', most), 'wounds', max(most - health, 0)))
    FROM measured ORDER BY place;
    """,
    # Saved parties become templates, and a sheet's stats a creature. `campaign/upgrade.py` does the rest.
    """
    CREATE TABLE tables (table_name TEXT PRIMARY KEY, title TEXT NOT NULL, game TEXT NOT NULL);
    INSERT INTO tables SELECT table_name, '', coalesce(json_extract(CAST(record AS TEXT), '$.ruleset'), '')
    FROM (SELECT *, max(rowid) FROM encounters WHERE json_valid(CAST(record AS TEXT)) GROUP BY table_name);
    CREATE TABLE unconverted AS SELECT DISTINCT table_name FROM characters;
    UPDATE OR IGNORE library SET kind = 'template' WHERE kind = 'party' AND json_valid(CAST(entry AS TEXT));
    UPDATE library SET kind = 'template', name = substr(name, 1, 100) || ' (party ' || rowid || ')'
    WHERE kind = 'party' AND json_valid(CAST(entry AS TEXT));
    UPDATE library SET entry = json_object('name', '', 'stats', json(CAST(entry AS TEXT)))
    WHERE kind = 'sheet' AND json_valid(CAST(entry AS TEXT));
    """,
]
"""Each format has one script, and they are applied in turn. A released script is never edited."""

Statement = tuple[str, Sequence[Any]]
_BUSY_SECONDS = 5
_BEGIN, _COMMIT = ("BEGIN IMMEDIATE", ()), ("COMMIT", ())


def unavailable(message: str) -> Refusal:
    return Refusal(message, code="unavailable")


class Database:
    def __init__(self, folder: Path | None) -> None:
        self.is_new = False
        self._waiting: list[tuple[Sequence[Statement], AsyncResult[None]]] = []
        self._committing = False
        self._commit_time = 0.0
        self._open: list[sqlite3.Connection] = []
        if folder is None:
            self._writer = self._reader = self._connect(":memory:")
            self._migrate(None)
            return
        try:
            self._open_folder(folder)
        except BaseException as error:
            self.close()
            if isinstance(error, OSError | sqlite3.Error):
                raise unavailable(
                    t(
                        "Turnline cannot open its data in {folder}: {cause}",
                        folder=folder,
                        cause=cause_of(error),
                    )
                ) from error
            raise

    def _connect(self, path: Path | str, timeout: float = _BUSY_SECONDS) -> sqlite3.Connection:
        connection = sqlite3.connect(path, timeout, isolation_level=None, check_same_thread=False)
        self._open.append(connection)
        return connection

    def _open_folder(self, folder: Path) -> None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            # SQLite's own lock works on every system, and a killed bridge cannot leave it behind.
            self._connect(folder / "bridge.lock", timeout=0).execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            raise unavailable(
                t("Another Turnline is already running on the data in {folder}.", folder=folder)
            ) from None
        # SQLite would open a read-only file, and leave read-only -wal and -shm files beside it.
        (folder / FILE).open("ab").close()
        self._writer = self._connect(folder / FILE)
        self._migrate(folder)
        for pragma in ("journal_mode = WAL", "synchronous = FULL", "fullfsync = ON", "secure_delete = ON"):
            self._writer.execute(f"PRAGMA {pragma}")
        if not self._writer.execute("PRAGMA auto_vacuum").fetchone()[0]:
            # It takes one rewrite for a file to shrink as rows go. Without room for that, play goes on.
            with suppress(sqlite3.Error):
                self._writer.executescript("PRAGMA auto_vacuum = FULL; VACUUM")
                self.empty_log()
        # A store that cannot be read or written should say so now, and not in the middle of a fight.
        self._writer.execute("SELECT count(*) FROM encounters UNION SELECT count(*) FROM keys").fetchall()
        self._commit([(f"PRAGMA user_version = {len(MIGRATIONS)}", ())])
        self._reader = self._connect(folder / FILE)

    def _migrate(self, folder: Path | None) -> None:
        ask = self._writer.execute
        version = ask("PRAGMA user_version").fetchone()[0]
        self.is_new = ask("SELECT count(*) FROM sqlite_master").fetchone()[0] == 0
        if not self.is_new and ask("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
            raise unavailable(
                t("{file} in {folder} is not Turnline's. It was left as it is.", file=FILE, folder=folder)
            )
        if version > len(MIGRATIONS):
            raise unavailable(
                t(
                    "The data in {folder} is from a newer Turnline. Upgrade; it was left as it is.",
                    folder=folder,
                )
            )
        if folder and 0 < version < len(MIGRATIONS):
            backup(folder, folder / "backups" / f"format-{version}-{time.time_ns()}.sqlite3")
        for number, script in enumerate(MIGRATIONS[version:], version + 1):
            marks = f"PRAGMA user_version = {number}; PRAGMA application_id = {APPLICATION_ID};"
            self._writer.executescript(f"BEGIN; {script} {marks} COMMIT;")

    def read(self, sql: str, *values: Any) -> list[Any]:
        # The writer has the latest pages at hand, and is free unless its thread is committing.
        connection = self._reader if self._committing else self._writer
        try:
            return connection.execute(sql, values).fetchall()
        except sqlite3.Error as error:
            raise unavailable(t("Turnline cannot read its data: {cause}", cause=cause_of(error))) from error

    def write(self, *statements: Statement) -> None:
        """Commits all the statements or none. Writes that arrive during a slow commit share the next."""
        try:
            if self._committing or self._commit_time > SLOW_COMMIT:
                done: AsyncResult[None] = AsyncResult()
                self._waiting.append((statements, done))
                if not self._committing:
                    self._committing = True
                    gevent.spawn(self._commit_waiting)
                done.get()
            else:
                self._commit(statements)
        except sqlite3.Error as error:
            raise unavailable(
                t("That could not be saved, so it was not done: {cause}", cause=cause_of(error))
            ) from error

    def _commit_waiting(self) -> None:
        while batch := self._waiting:
            self._waiting = []
            errors = gevent.get_hub().threadpool.apply(self._commit_batch, ([some for some, _ in batch],))
            for (_, done), error in zip(batch, errors, strict=True):
                if error:
                    done.set_exception(error)
                else:
                    done.set(None)
        self._committing = False

    def _commit_batch(self, writes: list[Sequence[Statement]]) -> list[Exception | None]:
        """Commits the writes together, or else one by one, so that none fails for another's fault."""
        error = self._try_commit([statement for some in writes for statement in some])
        return [self._try_commit(some) if error and len(writes) > 1 else error for some in writes]

    def _try_commit(self, statements: Sequence[Statement]) -> Exception | None:
        try:
            self._commit(statements)
        except Exception as error:
            return error
        return None

    def _commit(self, statements: Sequence[Statement]) -> None:
        began = time.perf_counter()
        try:
            # One statement is a transaction by itself.
            for sql, values in statements if len(statements) == 1 else (_BEGIN, *statements, _COMMIT):
                self._writer.execute(sql, values)
        finally:
            if self._writer.in_transaction:
                self._writer.execute("ROLLBACK")
        # The time is capped and averaged, so that a checkpoint now and then does not count as a slow disk.
        self._commit_time += (min(time.perf_counter() - began, 4 * SLOW_COMMIT) - self._commit_time) / 8

    def empty_log(self) -> None:
        """Moves the write-ahead log into the file, so that what was deleted is in neither."""
        self._wait_for_commits()
        # A backup that is being made holds on to the log. Waiting for it would stop every table.
        self._writer.execute("PRAGMA busy_timeout = 0")
        with suppress(sqlite3.Error):
            self._writer.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
        self._writer.execute(f"PRAGMA busy_timeout = {_BUSY_SECONDS * 1000}")

    def _wait_for_commits(self) -> None:
        while self._committing:
            gevent.sleep(0.01)

    def close(self) -> None:
        self._wait_for_commits()
        while self._open:
            self._open.pop().close()


def backup(folder: Path, to: Path) -> None:
    """A consistent copy of the store, also while a bridge is writing to it. It never overwrites a file."""
    if not (folder / FILE).is_file():
        raise unavailable(t("There is no Turnline data in {folder}.", folder=folder))
    if to.exists():
        raise unavailable(t("{to} exists already. Choose another name.", to=to))
    # The copy has another name until it is whole, so that one cut short is never taken for a backup.
    partial = to.with_name(f"{to.name}.{time.time_ns()}.partial")
    try:
        to.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(folder / FILE)) as source:
            source.execute("VACUUM INTO ?", (str(partial),))
        with partial.open("ab") as copy:
            os.fsync(copy.fileno())
        partial.rename(to)
    except (OSError, sqlite3.Error) as error:
        with suppress(OSError):
            partial.unlink()
        raise unavailable(
            t("The backup could not be written to {to}: {cause}", to=to, cause=cause_of(error))
        ) from error


def cause_of(error: BaseException) -> str:
    damaged = t("the file is damaged. It was left as it is. Restore a backup.")
    causes = {
        sqlite3.SQLITE_FULL: t("the disk is full. Free some space and try again."),
        sqlite3.SQLITE_READONLY: t("the data folder is read-only."),
        sqlite3.SQLITE_CANTOPEN: t("the folder cannot be written to."),
        sqlite3.SQLITE_IOERR: t("the disk reported an error. It may be full."),
        sqlite3.SQLITE_BUSY: t("another program is writing to the file."),
        sqlite3.SQLITE_CORRUPT: damaged,
        sqlite3.SQLITE_NOTADB: damaged,
    }
    if isinstance(error, PermissionError):
        return t("{filename} cannot be written to.", filename=error.filename)
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return causes.get(code) or f"{getattr(error, 'strerror', None) or error}."
