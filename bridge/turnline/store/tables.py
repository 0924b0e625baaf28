"""What is kept of each table itself."""

from msgspec import Struct

from .database import Database, Statement

HOLDERS = ("tables", "encounters", "keys", "characters", "library", "portraits")


class Group(Struct):
    table: str
    title: str = ""
    game: str = ""
    """The game that it last played, or that the owner chose for it."""


class Tables:
    def __init__(self, database: Database) -> None:
        self._database = database

    def names(self) -> list[str]:
        sql = " UNION ".join(f"SELECT table_name FROM {holder}" for holder in HOLDERS)
        return [name for (name,) in self._database.read(sql)]

    def get(self, table: str) -> Group:
        rows = self._database.read("SELECT table_name, title, game FROM tables WHERE table_name = ?", table)
        return Group(*rows[0]) if rows else Group(table)

    def putting(self, group: Group) -> Statement:
        return "INSERT OR REPLACE INTO tables VALUES (?, ?, ?)", (group.table, group.title, group.game)

    def emptying(self, table: str) -> list[Statement]:
        return [(f"DELETE FROM {holder} WHERE table_name = ?", (table,)) for holder in HOLDERS]
