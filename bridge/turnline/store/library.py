"""What a table keeps between encounters: templates, default options, and a tabletop's actors."""

from typing import Any

import msgspec

from .database import Database, Statement


class Library:
    def __init__(self, database: Database) -> None:
        self._database = database

    def entries(self, table: str, kind: str) -> dict[str, Any]:
        sql = "SELECT name, entry FROM library WHERE table_name = ? AND kind = ? ORDER BY name"
        return {name: msgspec.json.decode(entry) for name, entry in self._database.read(sql, table, kind)}

    def get(self, table: str, kind: str, name: str) -> dict[str, Any]:
        sql = "SELECT entry FROM library WHERE table_name = ? AND kind = ? AND name = ?"
        rows = self._database.read(sql, table, kind, name)
        return msgspec.json.decode(rows[0][0]) if rows else {}

    def putting(self, table: str, kind: str, name: str, entry: Any) -> Statement:
        """The statement that saves an entry, for a caller who commits it together with something else."""
        sql = "INSERT OR REPLACE INTO library VALUES (?, ?, ?, ?)"
        return sql, (table, kind, name, msgspec.json.encode(entry))

    def put(self, table: str, kind: str, name: str, entry: Any) -> None:
        self._database.write(self.putting(table, kind, name, entry))

    def deleting(self, table: str, kind: str, name: str) -> Statement:
        return "DELETE FROM library WHERE table_name = ? AND kind = ? AND name = ?", (table, kind, name)

    def delete(self, table: str, kind: str, name: str) -> None:
        self._database.write(self.deleting(table, kind, name))
