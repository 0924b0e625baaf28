"""Each table's characters."""

import msgspec

from ..engine.creature import Character
from .database import Database, Statement


class Characters:
    def __init__(self, database: Database) -> None:
        self._database = database

    def at(self, table: str) -> dict[str, Character]:
        """A table's characters, oldest first. A damaged one is still listed, so that it can be deleted."""
        sql = "SELECT id, record FROM characters WHERE table_name = ? ORDER BY rowid"
        return {id: _read(id, stored) for id, stored in self._database.read(sql, table)}

    def table_of(self, id: str) -> str | None:
        rows = self._database.read("SELECT table_name FROM characters WHERE id = ?", id)
        return rows[0][0] if rows else None

    def putting(self, table: str, character: Character) -> Statement:
        sql = (
            "INSERT INTO characters VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE SET record = excluded.record"
        )
        return sql, (character.id, table, msgspec.json.encode(character))

    def deleting(self, id: str) -> Statement:
        return "DELETE FROM characters WHERE id = ?", (id,)


def _read(id: str, stored: bytes) -> Character:
    try:
        return msgspec.structs.replace(msgspec.json.decode(stored, type=Character), id=id)
    except (msgspec.DecodeError, TypeError, UnicodeError):
        return Character("(unreadable)", id=id, benched=True)
