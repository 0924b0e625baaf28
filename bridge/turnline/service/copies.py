"""New encounters that are made from an old one: its duplicate, a rehearsal of it, and the next fight."""

import dataclasses

from msgspec.structs import replace

from ..engine import step
from ..engine.actions import roster
from ..engine.identity import holder_at, record_changes
from ..engine.model import Cast, Identity, Recruit
from ..engine.snapshot import Snapshot
from ..store.encounters import Record
from . import characters
from .access import Caller
from .encounter import Encounter
from .pacing import give_way
from .service import Service, new_id
from .taking import linked
from .uninstalled import Uninstalled


def duplicate(service: Service, caller: Caller, id: str, *, rehearsal: bool = False) -> str:
    """The fight as it was prepared, with its own rules and options."""
    encounter = service.encounter_for_gm(caller, id)
    with encounter.lock:
        if type(encounter.snapshot.rules) is Uninstalled:
            raise encounter.snapshot.rules.refusal()
        then, cast = _as_prepared(encounter)
    state = replace(then.state, held=None, prompts=[], removed=[])
    now = encounter.snapshot.cast
    cast = {id: _without_past(cast[id], now[id].character) for id in state.combatants}
    old = encounter.record
    name = f"{old.name[:100]} ({'rehearsal' if rehearsal else 'copy'})"
    record = Record(
        new_id(), old.table, name, "", manifests=old.manifests, party=old.party, rehearsal=rehearsal
    )
    first = dataclasses.replace(then, state=state, cast=record_changes(cast, state, 0), rev=0)
    return service.begin(record, first)


def _as_prepared(encounter: Encounter) -> tuple[Snapshot, Cast]:
    """The last state before the start that was not undone, and who everyone was then."""
    prepared = encounter.snapshot
    if prepared.state.status == "setup":
        return prepared, prepared.cast
    steps = (one for one in encounter.entries() if one.kind == "step" and not one.undone)
    for entry in steps:
        then = encounter.snapshot_at(entry.rev)
        if then.state.status != "setup":
            break
        prepared = then
        give_way()
    recalled = {id: _identity_at(one, entry.rev - 1) for id, one in prepared.cast.items()}
    return prepared, recalled | (entry.prepared or {})


def _identity_at(identity: Identity, rev: int) -> Identity:
    """Format 1 did not keep the cast as it was at the start, but it did keep who was hidden."""
    hidden = any(start <= rev and (end is None or rev < end) for start, end in identity.hidden_spans)
    return replace(holder_at(identity, rev), hidden=hidden)


def _without_past(one: Identity, character: str) -> Identity:
    """Someone without their past, and without the token that they had in the other fight."""
    about = (one.name, one.alias, one.portrait, one.notes, one.owners, one.hidden)
    position = None if one.token else one.position
    return Identity(*about, position=position, dice=one.dice, orders=one.orders, character=character)


def keep_party(service: Service, caller: Caller, id: str, *, rest: bool = False) -> Encounter:
    """Makes an encounter's PCs the table's characters, if they are not yet, and may let them rest."""
    encounter = service.encounter_for_gm(caller, id)
    encounter.keep_party()
    if rest:
        known = service.party.characters(encounter.record.table)
        resting = [one for one in linked(encounter.snapshot).values() if one in known]
        characters.rest(service, caller.at(encounter.record.table), resting)
    return encounter


def next_fight(service: Service, caller: Caller, id: str, *, name: str = "", rest: bool = False) -> str:
    """A new encounter with the same game and options, and with the PCs, who become characters if need be."""
    encounter = keep_party(service, caller, id, rest=rest)
    last, table = encounter.snapshot, encounter.record.table
    links, known = linked(last), service.party.characters(table)
    party = [
        Recruit(known[links[id]].name, id, "pc", alias=last.cast[id].alias, character=links[id])
        if links.get(id) in known
        else roster.describe(one, last.cast[id])
        for id, one in last.state.combatants.items()
        if one.side == "pc"
    ]
    rules = service.catalog.get(last.rules.id, last.rules)
    options = {option: value for option, value in last.state.options.items() if option in rules.option_fields}
    first = step.create(rules, options, party, service.catalog, service.chance)
    return service.begin(Record(new_id(), table, name or "Next fight", rules.id, party=True), first)
