"""Everything that the bridge keeps, in one SQLite file. A write has reached the disk when it returns."""

from pathlib import Path

from .characters import Characters
from .database import Database
from .encounters import Encounters
from .keys import Keys
from .library import Library
from .portraits import Portraits
from .tables import Tables


class Store:
    def __init__(self, folder: Path | None) -> None:
        """Without a folder, the store lives in memory, which tests use."""
        self.database = Database(folder)
        self.encounters = Encounters(self.database)
        self.keys = Keys(self.database, folder)
        self.library = Library(self.database)
        self.characters = Characters(self.database)
        self.portraits = Portraits(self.database)
        self.tables = Tables(self.database)

    def close(self) -> None:
        self.database.close()
