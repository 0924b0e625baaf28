"""A table's characters: reading them, and changing them one writer at a time."""

import secrets
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from gevent.lock import Semaphore
from msgspec.structs import replace

from ...engine import limits
from ...engine.creature import BUILD, CONDITION, Character, with_changes
from ...engine.errors import invalid
from ...engine.text import t
from ...store import Store
from ...store.database import Statement

Characters = Mapping[str, Character]


def named(characters: Characters, name: str) -> Character | None:
    return next((one for one in characters.values() if one.name.casefold() == name.casefold()), None)


class Draft:
    """A table's characters while they are being changed. Whoever changes them commits `statements`."""

    def __init__(self, store: Store, table: str, stored: Characters) -> None:
        self._store, self._table, self._stored = store, table, stored
        self.characters = dict(stored)

    @property
    def is_full(self) -> bool:
        return len(self.characters) >= limits.CHARACTERS

    def add(self, character: Character) -> Character:
        """Adds a character. A player's link that has their name, or their owner's, plays them."""
        player = self._players().get(character.name.casefold())
        owners = self.as_linked(character.owners) or ([player] if player else [])
        return self.put(replace(character, id=secrets.token_hex(6), owners=owners))

    def put(self, character: Character) -> Character:
        self.characters[character.id] = character
        return character

    def change(self, id: str, changed: Mapping[str, Any], fight: str = "") -> Character:
        """Changes some facts. `fight` is the encounter in which that happened, if it did in one."""
        old = self.characters[id]
        new = with_changes(old, changed)
        if new.name != old.name:
            self.check_name(new.name, id)
        if old.fights[-1:] != (fight,) and any(getattr(new, p) != getattr(old, p) for p in BUILD + CONDITION):
            new = replace(new, fights=old.open_fights, released=False)
        return self.put(new)

    def check_name(self, name: str, id: str = "") -> None:
        if (twin := named(self.characters, name)) and twin.id != id:
            raise invalid(t("The party has a character called {label} already.", label=twin.name), "name")

    def as_linked(self, owners: Iterable[str]) -> list[str]:
        """The owners, each spelt as on their link if that differs only in letter case."""
        players = self._players()
        return [name if name in players.values() else players.get(name.casefold(), name) for name in owners]

    def _players(self) -> dict[str, str]:
        keys = self._store.keys.at(self._table)
        return {key.user.casefold(): key.user for key in keys if key.role == "player"}

    @property
    def statements(self) -> list[Statement]:
        kept = self._store.characters
        changed = (one for id, one in self.characters.items() if one != self._stored.get(id))
        gone = (kept.deleting(id) for id in self._stored if id not in self.characters)
        return [*(kept.putting(self._table, one) for one in changed), *gone]


class Party:
    def __init__(self, store: Store, changed: Callable[[str], None]) -> None:
        """`changed` is called with a table's name once a change to its characters is on disk."""
        self._store, self._changed = store, changed
        self._locks: defaultdict[str, Semaphore] = defaultdict(Semaphore)
        self._read: dict[str, Characters] = {}

    def characters(self, table: str) -> Characters:
        """It gives the same object until they change, which tells an encounter when to look again."""
        if table not in self._read:
            self._read[table] = self._store.characters.at(table)
        return self._read[table]

    @contextmanager
    def drafting(self, table: str) -> Iterator[Draft]:
        """For a caller who commits the draft with something else. An encounter's lock comes first."""
        with self._locks[table]:
            stored = self.characters(table)
            draft = Draft(self._store, table, stored)
            yield draft
            if has_changed := draft.characters != stored:
                self._read[table] = draft.characters
        if has_changed:
            self._changed(table)

    @contextmanager
    def changing(self, table: str, *also: Statement) -> Iterator[Draft]:
        with self.drafting(table) as draft:
            yield draft
            if statements := [*draft.statements, *also]:
                self._store.database.write(*statements)
