"""A table's library: its templates and its saved options."""

from collections.abc import Mapping
from typing import Any

import msgspec

from ...engine.actions import flow
from ...engine.creature import Recruit, as_typed, with_changes, with_wounds
from ...engine.errors import invalid
from ...engine.text import t
from ...engine.validation import load
from ...schemas import OPTIONS, ROSTER
from ..access import Caller, not_found
from ..service import Service
from . import groups
from .editing import typed_changes

TEMPLATE = "template"
_KINDS = {TEMPLATE: ROSTER, "options": OPTIONS}


def _check_access(caller: Caller, kind: str) -> None:
    caller.require_gm()
    if kind not in _KINDS:
        raise not_found("kind")


def entries(service: Service, caller: Caller, kind: str) -> dict[str, Any]:
    _check_access(caller, kind)
    return service.store.library.entries(caller.table, kind)


def save(service: Service, caller: Caller, kind: str, name: str, entry: Any) -> None:
    _check_access(caller, kind)
    checked = load(_KINDS[kind], entry)
    if kind == "options":
        checked = {"options": flow.read_options(service.catalog.find(name), checked["options"])}
    service.store.library.put(caller.table, kind, name, checked)


def delete(service: Service, caller: Caller, kind: str, name: str) -> None:
    _check_access(caller, kind)
    service.store.library.delete(caller.table, kind, name)


def change_template(service: Service, caller: Caller, name: str, given: Mapping[str, Any]) -> None:
    """Edits one `member` of a template. A template of one is renamed with its creature."""
    caller.require_gm()
    library, table, index = service.store.library, caller.table, given.get("member", 0)
    # The party's lock also keeps two quick edits of one template from losing each other.
    with service.party.drafting(table):
        members = msgspec.convert(library.get(table, TEMPLATE, name).get("combatants", []), list[Recruit])
        if index >= len(members):
            raise not_found("template")
        one = with_wounds(members[index])
        members[index] = as_typed(
            with_changes(one, typed_changes(one, given, groups.rules_of(service, table)))
        )
        new_name = given.get("name", name) if len(members) == 1 else name
        if new_name != name and library.get(table, TEMPLATE, new_name):
            raise invalid(
                t("The library has a template called {new_name} already.", new_name=new_name), "name"
            )
        saving = library.putting(table, TEMPLATE, new_name, {"combatants": members})
        service.store.database.write(library.deleting(table, TEMPLATE, name), saving)
