"""Puts a backup back, for one group or for all. The store is touched only once all that can fail is done."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from msgspec import Struct

from ..engine.errors import Refusal, invalid
from ..engine.text import t
from . import backups, revoked
from .database import APPLICATION_ID, FILE, MIGRATIONS, Database, cause_of, unavailable
from .tables import HOLDERS

_STAGE = "restoring"
_PARTS = {
    "fights": """SELECT table_name, id, json_extract(CAST(record AS TEXT), '$.name'),
        (SELECT max(rev) FROM entries WHERE encounter = id)
        FROM encounters WHERE json_valid(CAST(record AS TEXT))""",
    "characters": """SELECT table_name, id, json_extract(CAST(record AS TEXT), '$.name'), record
        FROM characters WHERE json_valid(CAST(record AS TEXT))""",
    "templates": "SELECT table_name, name, name, entry FROM library WHERE kind = 'template'",
}
"""Each gives a thing's table, its key, its name, and something that changes with it."""


class Change(Struct):
    """What a restore would do to one group, by the names of its fights, characters and templates."""

    table: str
    title: str
    lost: list[str] = []
    set_back: list[str] = []
    regained: list[str] = []


class Plan(Struct):
    groups: list[Change]
    damaged: bool
    """Whether the store is damaged, so that it can only be replaced whole."""


def checked(folder: Path, name: str) -> Path:
    """The backup of that name, if this Turnline could open it."""
    if name not in {one.name for one in backups.listing(folder)}:
        raise Refusal(t("There is no such backup."), code="not_found")
    path = folder / backups.FOLDER / name
    try:
        with closing(sqlite3.connect(path)) as copy:
            owner, version, health = (
                copy.execute(f"PRAGMA {question}").fetchone()[0]
                for question in ("application_id", "user_version", "quick_check")
            )
    except sqlite3.Error as error:
        raise invalid(
            t("{name} cannot be read ({error}). Nothing was changed.", name=name, error=error)
        ) from None
    if owner != APPLICATION_ID or health != "ok":
        raise invalid(
            t("{name} is damaged, or is not a backup of Turnline's. Nothing was changed.", name=name)
        )
    if version > len(MIGRATIONS):
        raise invalid(t("{name} is from a newer Turnline. Nothing was changed.", name=name))
    return path


def latest_sound(folder: Path) -> backups.Backup | None:
    for one in backups.listing(folder):
        with suppress(Refusal):
            checked(folder, one.name)
            return one
    return None


def is_damaged(folder: Path) -> bool:
    try:
        with closing(sqlite3.connect(folder / FILE)) as store:
            return bool(store.execute("PRAGMA quick_check").fetchone()[0] != "ok")
    except sqlite3.Error as error:
        return error.sqlite_errorcode & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def _rows(path: Path, sql: str) -> Iterator[Any]:
    """As many as can be read: a store may be damaged, and an old format lacks some tables."""
    with suppress(sqlite3.Error), closing(sqlite3.connect(path)) as database:
        yield from database.execute(sql)


def plan(folder: Path, name: str) -> Plan:
    paths = checked(folder, name), folder / FILE
    titles = {
        table: title for path in paths for table, title in _rows(path, "SELECT table_name, title FROM tables")
    }
    groups: dict[str, Change] = {}
    for sql in _PARTS.values():
        then, now = ({(table, key): rest for table, key, *rest in _rows(path, sql)} for path in paths)
        for table, key in then | now:
            old, new = then.get((table, key)), now.get((table, key))
            change = groups.setdefault(table, Change(table, titles.get(table) or table))
            if new and not old:
                change.lost.append(str(new[0]))
            elif old and not new:
                change.regained.append(str(old[0]))
            elif new and old != new:
                change.set_back.append(str(new[0]))
    return Plan(list(groups.values()), is_damaged(folder))


@contextmanager
def staged(folder: Path, name: str) -> Iterator[Path]:
    """Gives a copy of the backup in today's format, without the keys that have been revoked."""
    stage = folder / _STAGE
    shutil.rmtree(stage, ignore_errors=True)
    try:
        backups.on_thread(_stage, folder, name)
        yield stage / FILE
    finally:
        shutil.rmtree(stage, ignore_errors=True)


def _stage(folder: Path, name: str) -> None:
    path, stage = checked(folder, name), folder / _STAGE
    try:
        stage.mkdir(mode=0o700)
        shutil.copyfile(path, stage / FILE)
        Database(stage).close()
    except (OSError, Refusal) as error:
        raise unavailable(
            t(
                "There is no room to restore {name}, so nothing was changed: {cause}",
                name=name,
                cause=cause_of(error),
            )
        ) from error


def _carry_keys(folder: Path, copy: Path) -> None:
    """Links work as they do now, and those that only the backup knows work again unless they were revoked."""
    with closing(sqlite3.connect(copy)) as into, into:
        into.executemany("DELETE FROM keys WHERE digest = ?", ((digest,) for digest in revoked.read(folder)))
        into.executemany(
            "INSERT OR REPLACE INTO keys VALUES (?, ?, ?, ?, ?, ?)",
            list(_rows(folder / FILE, "SELECT * FROM keys")),
        )


def replace_store(folder: Path, copy: Path) -> None:
    """The closed store becomes a backup by a change of name, which needs no room and reads nothing."""
    aside = backups.free_name(folder / backups.FOLDER, "before-restore")
    try:
        _carry_keys(folder, copy)
        with copy.open("ab") as file:
            os.fsync(file.fileno())
        for ending in ("", "-wal", "-shm"):
            with suppress(FileNotFoundError):
                (folder / f"{FILE}{ending}").rename(f"{aside}{ending}")
        copy.rename(folder / FILE)
        with suppress(OSError):
            os.utime(aside)
    except (OSError, sqlite3.Error) as error:
        if aside.exists() and not (folder / FILE).exists():
            aside.rename(folder / FILE)
        raise unavailable(
            t("The backup could not be restored, so nothing was changed: {cause}", cause=cause_of(error))
        ) from error


def replace_group(folder: Path, copy: Path, table: str) -> None:
    """Changes a closed store in one transaction."""
    its_fights = "SELECT id FROM {}.encounters WHERE table_name = :table"
    script = [
        f"DELETE FROM entries WHERE encounter IN ({its_fights.format(side)})" for side in ("main", "old")
    ]
    script.append(
        f"INSERT INTO entries SELECT * FROM old.entries WHERE encounter IN ({its_fights.format('old')})"
    )
    for holder in (*HOLDERS, "unconverted"):
        script.append(f"DELETE FROM {holder} WHERE table_name = :table")
        script.append(
            f"INSERT INTO {holder} SELECT * FROM old.{holder} WHERE table_name = :table ORDER BY rowid"
        )
    try:
        _carry_keys(folder, copy)
        with closing(sqlite3.connect(folder / FILE)) as store, store:
            store.execute("PRAGMA secure_delete = ON")
            store.execute("ATTACH ? AS old", (str(copy),))
            for sql in script:
                store.execute(sql, {"table": table})
    except sqlite3.Error as error:
        raise unavailable(
            t("The group could not be restored, so nothing was changed: {cause}", cause=cause_of(error))
        ) from error
