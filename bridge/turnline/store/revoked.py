"""The digests of revoked keys, in a file beside the store, so that no backup can bring one back."""

import os
import sqlite3
from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path

from ..engine.text import t
from .database import unavailable

FILE = "revoked.txt"


def read(folder: Path) -> set[str]:
    with suppress(FileNotFoundError):
        return set((folder / FILE).read_text("ascii", "ignore").split())
    return set()


def add(folder: Path, digests: Iterable[str]) -> None:
    try:
        with (folder / FILE).open("a", encoding="ascii") as file:
            file.writelines(f"\n{digest}" for digest in digests)
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        raise unavailable(
            t("That could not be saved, so it was not done: {cause}.", cause=error.strerror)
        ) from error


def begin(folder: Path, working: set[str]) -> None:
    """Makes the file if there is none. A key that only a backup has was revoked since."""
    if (folder / FILE).exists():
        return
    found: set[str] = set()
    for path in folder.glob("backups/*.sqlite3"):
        with suppress(sqlite3.Error), closing(sqlite3.connect(path)) as backup:
            found |= {digest for (digest,) in backup.execute("SELECT digest FROM keys")}
    add(folder, found - working)
