"""The `backups` folder: the daily copies, and the ones that the owner asks for."""

import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import gevent
from gevent.lock import Semaphore
from msgspec import Struct

from ..engine.errors import Refusal
from . import Store
from .database import backup

FOLDER = "backups"
DAILY_KEPT, LATEST_KEPT = 7, 6
REFRESH_SECONDS = 300
"""A copy is made this often, if anything has changed."""
_KINDS = {
    "daily": "daily",
    "before": "restore",
    "format": "upgrade",
    "deleting": "deletion",
    "fight": "deletion",
}
_copying = Semaphore()
"""Copies run on a thread while play goes on, and one at a time, so that two never take the same name."""
Result = TypeVar("Result")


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
        on_thread(backup, folder, path)
    return path


def on_thread(work: Callable[..., Result], *args: Any) -> Result:
    """Play goes on meanwhile. A refusal is handed back, because gevent would print it from the thread."""

    def attempt() -> Result | Refusal:
        try:
            return work(*args)
        except Refusal as refusal:
            return refusal

    result: Result | Refusal = gevent.get_hub().threadpool.apply(attempt)
    if isinstance(result, Refusal):
        raise result
    return result


def mark(store: Store) -> object:
    """A value that differs once the store has been written to."""
    return store, store.database.read("SELECT total_changes()")


def make_daily(folder: Path) -> None:
    """Keeps the last few copies, and the latest of each of the last few days on which something changed."""
    copies = _in_order(make(folder, "daily"))
    by_day = {tuple(path.name.split("-")[1:4]): path for path in copies}
    _delete(set(copies[:-LATEST_KEPT]) - set(list(by_day.values())[-DAILY_KEPT:]))


def make_before_deleting_a_fight(folder: Path) -> None:
    """On a full disk, the deletion may be what makes room, so it goes ahead."""
    with suppress(Refusal):
        _delete(_in_order(make(folder, "fight"))[:-LATEST_KEPT])


def _in_order(newest: Path) -> list[Path]:
    """All the copies of its kind, ending with it even if the clock has been set back."""
    copies = newest.parent.glob(f"{newest.name.partition('-')[0]}-*.sqlite3")
    return sorted(copies, key=lambda path: (path == newest, path.stem))


def _delete(paths: Iterable[Path]) -> None:
    for path in paths:
        # On Windows a virus scanner may be holding it. The next copy tries again.
        with suppress(OSError):
            path.unlink()
