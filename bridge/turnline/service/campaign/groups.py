"""The tables of one bridge, which the pages call groups. A table's name never changes, but its title may."""

import itertools
from collections.abc import Mapping
from typing import Any

from ...engine.errors import invalid
from ...engine.ruleset import Ruleset
from ...engine.text import t
from ...schemas import MAIN_TABLE
from ...store.tables import Group
from ..access import Caller, not_found
from ..service import Service


def listing(service: Service) -> list[Group]:
    """The main table is always there, and any other comes to be when something is kept at it."""
    names = sorted({MAIN_TABLE, *service.store.tables.names()})
    return [describe(service, name) for name in names]


def describe(service: Service, table: str) -> Group:
    group = service.store.tables.get(table)
    games = (group.game, *(one.game for one in service.party.characters(table).values()))
    return Group(table, group.title or table, next(filter(None, games), ""))


def rules_of(service: Service, table: str) -> Ruleset[Any]:
    """The game that a table plays."""
    games = (describe(service, table).game, *service.catalog)
    return next(service.catalog[game] for game in games if game in service.catalog)


def create(service: Service, given: Mapping[str, str]) -> str:
    title, taken = given["name"], {group.table for group in listing(service)}
    # A table that has been given another title keeps its name, so that its links go on working.
    names = itertools.chain([title], (f"{title[:100]} {number}" for number in itertools.count(2)))
    table = next(name for name in names if name not in taken)
    _store(service, Group(table), given)
    return table


def change(service: Service, table: str, given: Mapping[str, str]) -> None:
    _store(service, find(service, table), given)


def _store(service: Service, group: Group, given: Mapping[str, str]) -> None:
    title = given.get("name", group.title)
    for other in listing(service) if "name" in given else ():
        if other.table != group.table and other.title.casefold() == title.casefold():
            raise invalid(t("There is a group called {title} already.", title=other.title), "name")
    game = service.catalog.find(given["game"]).id if "game" in given else group.game
    service.store.database.write(service.store.tables.putting(Group(group.table, title, game)))


def find(service: Service, table: str) -> Group:
    for group in listing(service):
        if group.table == table:
            return group
    raise not_found("group")


def delete(service: Service, owner: Caller, table: str) -> None:
    """Erases all that a table has. Its keys go first, so that nobody adds to it meanwhile."""
    store = service.store
    for key in store.keys.at(table):
        service.access.revoke(owner, key.id)
    for record in store.encounters.records(table):
        service.delete(owner, record.id)
    with service.party.changing(table, *store.tables.emptying(table)) as draft:
        draft.characters.clear()
    store.database.empty_log()
