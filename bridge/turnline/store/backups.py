"""The `backups` folder: the daily copies, the ones that the owner asks for, and putting one back."""

import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path

import gevent
from gevent.lock import Semaphore
from msgspec import Struct

from ..engine.errors import Refusal, invalid
from . import Store
from .database import APPLICATION_ID, FILE, MIGRATIONS, backup, unavailable

FOLDER = "backups"
DAILY_KEPT = 7
REFRESH_SECONDS = 300
"""The day's backup is brought up to date this often, if anything has changed."""
_KINDS = {"daily": "daily", "before": "restore", "format": "upgrade", "deleting": "deletion"}
_copying = Semaphore()
"""Copies run on a thread while play goes on, and one at a time, so that two never take the same name."""


class Backup(Struct):
    name: str
    kind: str
    """Why it was made: daily, before a restore, an upgrade or a deletion, or manual."""
    time: float
    size: int


def listing(folder: Path) -> list[Backup]:
    """The newest comes first."""
    found = [
        Backup(path.name, _KINDS.get(path.name.partition("-")[0], "manual"), stat.st_mtime, stat.st_size)
        for path in (folder / FOLDER).glob("*.sqlite3")
        if path.is_file() and (stat := path.stat())
    ]
    return sorted(found, key=lambda one: one.time, reverse=True)


def free_name(folder: Path, prefix: str = "turnline") -> Path:
    stamp = time.strftime(f"{prefix}-%Y-%m-%d-%H%M%S")
    path, number = folder / f"{stamp}.sqlite3", 1
    while path.exists():
        number += 1
        path = folder / f"{stamp}-{number}.sqlite3"
    return path


def make(folder: Path, prefix: str = "turnline") -> Path:
    with _copying:
        path = free_name(folder / FOLDER, prefix)
        if refusal := gevent.get_hub().threadpool.apply(_copy, (folder, path)):
            raise refusal
    return path


def _copy(folder: Path, to: Path) -> Refusal | None:
    """Returns a refusal instead of raising it, because gevent would print it from the thread."""
    try:
        backup(folder, to)
    except Refusal as refusal:
        return refusal
    return None


def mark(store: Store) -> object:
    """A value that differs once the store has been written to."""
    return store, store.database.read("SELECT total_changes()")


def make_daily(folder: Path) -> None:
    """Keeps the latest copy of each of the last few days on which something changed."""
    newest = make(folder, "daily")
    copies = sorted(newest.parent.glob("daily-*.sqlite3"), key=lambda path: (path == newest, path.stem))
    by_day = {tuple(path.name.split("-")[1:4]): path for path in copies}
    for path in set(copies) - set(list(by_day.values())[-DAILY_KEPT:]):
        # On Windows a virus scanner may be holding it. The next copy tries again.
        with suppress(OSError):
            path.unlink()


def checked(folder: Path, name: str) -> Path:
    """The backup of that name, if this Turnline could open it."""
    if name not in {one.name for one in listing(folder)}:
        raise Refusal("There is no such backup.", code="not_found")
    path = folder / FOLDER / name
    try:
        with closing(sqlite3.connect(path)) as copy:
            owner, version, health = (
                copy.execute(f"PRAGMA {question}").fetchone()[0]
                for question in ("application_id", "user_version", "quick_check")
            )
    except sqlite3.Error as error:
        raise invalid(f"{name} cannot be read ({error}). Nothing was changed.") from None
    if owner != APPLICATION_ID or health != "ok":
        raise invalid(f"{name} is damaged, or is not a backup of Turnline's. Nothing was changed.")
    if version > len(MIGRATIONS):
        raise invalid(f"{name} is from a newer Turnline. Nothing was changed.")
    return path


def restore(folder: Path, path: Path) -> None:
    """Replaces a closed store in one transaction, after copying it so that this can be taken back."""
    backup(folder, free_name(folder / FOLDER, "before-restore"))
    try:
        with closing(sqlite3.connect(path)) as source, closing(sqlite3.connect(folder / FILE)) as store:
            source.backup(store)
    except sqlite3.Error as error:
        raise unavailable(f"{path.name} could not be restored ({error}). Nothing was changed.") from error
