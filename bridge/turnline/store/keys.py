"""Keys. Only their digests are kept, so neither a store nor a backup holds a usable one."""

from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from ..engine.errors import Refusal
from ..engine.model import Role
from . import revoked
from .database import Database


class Key(Struct, frozen=True):
    id: str
    table: str
    user: str
    role: Role
    created: float


class Keys:
    def __init__(self, database: Database, folder: Path | None) -> None:
        self._database, self._folder = database, folder
        if folder:
            # Without room for the file, play goes on.
            with suppress(Refusal):
                revoked.begin(folder, {digest for (digest,) in database.read("SELECT digest FROM keys")})

    def _note_revoked(self, id: str) -> None:
        if self._folder and (rows := self._database.read("SELECT digest FROM keys WHERE id = ?", id)):
            revoked.add(self._folder, rows[0])

    def _select(self, column: str, value: str) -> list[Key]:
        sql = f"SELECT id, table_name, user, role, created FROM keys WHERE {column} = ? ORDER BY created"
        return [Key(*row) for row in self._database.read(sql, value)]

    def with_digest(self, digest: str) -> Key | None:
        return next(iter(self._select("digest", digest)), None)

    def with_id(self, id: str) -> Key | None:
        return next(iter(self._select("id", id)), None)

    def at(self, table: str) -> list[Key]:
        return self._select("table_name", table)

    def put(self, key: Key, digest: str) -> None:
        self._note_revoked(key.id)
        values = (key.id, digest, key.table, key.user, key.role, key.created)
        self._database.write(("INSERT OR REPLACE INTO keys VALUES (?, ?, ?, ?, ?, ?)", values))

    def delete(self, id: str) -> None:
        self._note_revoked(id)
        self._database.write(("DELETE FROM keys WHERE id = ?", (id,)))
