"""What the party page does: list, add, change, rest and delete characters, and give them to their players."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import msgspec
from msgspec.structs import replace

from ...engine import limits
from ...engine.creature import CONDITION, Character, facts_of, only
from ...engine.errors import Refusal, invalid
from ...engine.model import GM, Command
from ...engine.text import t
from ...engine.zero import DEAD
from ..access import Caller, not_found
from ..pacing import give_way
from ..service import Service
from . import groups
from .editing import typed_changes
from .party import Draft


def listing(service: Service, caller: Caller) -> list[dict[str, Any]]:
    caller.require_gm()
    listed = []
    for one in service.party.characters(caller.table).values():
        fight = next((id for id in one.open_fights[-1:] if service.store.encounters.table_of(id)), None)
        conditions = {key: replace(effect, label=effect.name) for key, effect in one.conditions.items()}
        shown = msgspec.to_builtins(replace(one, fights=(), released=False, conditions=conditions))
        listed.append(shown | {"health": one.health, "fight": fight})
    return listed


def create(service: Service, caller: Caller, given: Mapping[str, Any]) -> str:
    caller.require_gm()
    if "name" not in given:
        raise invalid(t("A value is needed."), "name")
    with service.party.changing(caller.table) as draft:
        if draft.is_full:
            raise Refusal(
                t("A table keeps at most {most} characters.", most=limits.CHARACTERS), code="too_large"
            )
        draft.check_name(given["name"])
        return _edit(service, draft, caller.table, draft.add(Character(given["name"])), given).id


def change(service: Service, caller: Caller, id: str, given: Mapping[str, Any]) -> None:
    table = _table_of(service, caller, id)
    with service.party.changing(table) as draft:
        _edit(service, draft, table, _find(draft, id), given)


def _edit(service: Service, draft: Draft, table: str, one: Character, given: Mapping[str, Any]) -> Character:
    rules = service.catalog.find(given["game"]) if "game" in given else groups.rules_of(service, table)
    changed = typed_changes(one, given, rules)
    changed |= {name: given[name] for name in ("game", "benched") if name in given}
    if "owners" in given:
        changed["owners"] = draft.as_linked(given["owners"])
    return draft.change(one.id, changed)


def delete(service: Service, caller: Caller, id: str) -> None:
    """Encounters that have the character keep them, as a PC like any other."""
    with service.party.changing(_table_of(service, caller, id)) as draft:
        draft.characters.pop(id, None)


def rest(service: Service, caller: Caller, ids: list[str] | None = None) -> None:
    """Restores these characters, or else all that are neither benched nor dead."""
    caller.require_gm()
    with service.party.changing(caller.table) as draft:
        active = [id for id, one in draft.characters.items() if not (one.benched or one.counters.get(DEAD))]
        for id in active if ids is None else ids:
            rested = draft.change(id, dict.fromkeys(only(facts_of(_find(draft, id)), CONDITION)))
            # Even a rest that mends nothing comes after the last fight, whose undo must not reach past it.
            draft.put(replace(rested, fights=rested.open_fights, released=False))


def _table_of(service: Service, caller: Caller, id: str) -> str:
    caller.require_gm()
    table = service.store.characters.table_of(id)
    if table is None or not caller.reaches(table):
        raise not_found("character")
    return table


def _find(draft: Draft, id: str) -> Character:
    if id not in draft.characters:
        raise not_found("character")
    return draft.characters[id]


def give_to_player(service: Service, caller: Caller, name: str, user: str) -> None:
    """Lets a user play the PCs of that name whom nobody plays, as a character and in every unfinished fight.

    Letter case counts for nothing, in the name or in an owner who is already listed.
    """
    caller.require_gm()

    def owners(called: str, listed: Sequence[str]) -> list[str]:
        if not listed and called.casefold() == name.casefold():
            return [user]
        return list(dict.fromkeys(user if one.casefold() == user.casefold() else one for one in listed))

    with service.party.changing(caller.table) as draft:
        for one in list(draft.characters.values()):
            draft.put(replace(one, owners=owners(one.name, one.owners)))
    for record in service.store.encounters.records(caller.table):
        if record.status == "ended":
            continue
        # One damaged or unplayable encounter must not keep the link from the others.
        with suppress(Refusal):
            encounter = service.encounter(caller, record.id)
            for id, pc in list(encounter.snapshot.state.combatants.items()):
                was = encounter.snapshot.cast[id]
                new = owners(was.name, was.owners)
                if pc.side == "pc" and not was.token and new != list(was.owners):
                    encounter.command(Command("edit", args={"target": id, "owners": new}), GM)
        give_way()
