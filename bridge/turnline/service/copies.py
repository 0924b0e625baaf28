"""New encounters that are made from an old one: its duplicate, a rehearsal of it, and the next fight."""

import dataclasses

from msgspec.structs import replace

from ..engine import step
from ..engine.carrying import creature_of, describe
from ..engine.creature import Recruit, as_typed
from ..engine.identity import holder_at, record_changes
from ..engine.model import GM, Cast, Command, Identity, Namesakes
from ..engine.snapshot import Snapshot
from ..engine.text import t
from ..store.encounters import Record
from .access import Caller
from .campaign import characters
from .campaign.joining import KEEP
from .encounter import Encounter
from .pacing import give_way
from .service import Service, new_id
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
    stem = old.name[:100]
    name = t("{name} (rehearsal)", name=stem) if rehearsal else t("{name} (copy)", name=stem)
    name = caller.say(name)
    record = Record(
        new_id(), old.table, name, "", manifests=old.manifests, party=old.party, rehearsal=rehearsal
    )
    first = dataclasses.replace(then, state=state, cast=record_changes(cast, state, 0), rev=0)
    known = service.party.characters(old.table)
    party = {id: Recruit("", character=link) for id, link in first.characters.items() if link in known}
    return service.begin(record, first, party, {})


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


def keep_party(
    service: Service, caller: Caller, id: str, *, namesakes: Namesakes | None = None, rest: bool = False
) -> None:
    """Makes an encounter's PCs the table's characters, if they are not yet, and may let them rest."""
    encounter = service.encounter_for_gm(caller, id)
    encounter.command(Command(KEEP, namesakes=namesakes or {}), GM)
    if rest:
        known = service.party.characters(encounter.record.table)
        resting = [one for one in encounter.snapshot.characters.values() if one in known]
        characters.rest(service, caller.at(encounter.record.table), resting)


def next_fight(
    service: Service,
    caller: Caller,
    id: str,
    *,
    namesakes: Namesakes | None = None,
    name: str = "",
    rest: bool = False,
) -> str:
    """A new encounter with the same game and options, and with the PCs, who become characters if need be."""
    keep_party(service, caller, id, namesakes=namesakes, rest=rest)
    encounter = service.encounter_for_gm(caller, id)
    last, table = encounter.snapshot, encounter.record.table
    known, party = service.party.characters(table), []
    for id, one in last.state.combatants.items():
        if one.side == "pc" and (character := known.get(last.cast[id].character)):
            party.append(Recruit(character.name, id=id, side="pc", character=character.id))
        elif one.side == "pc" and not one.summoner:
            guest = describe(last.scene, id) if rest else as_typed(creature_of(last.scene, id))
            party.append(replace(guest, guest=True, wave=""))
    rules = service.catalog.get(last.rules.id, last.rules)
    options = {option: value for option, value in last.state.options.items() if option in rules.option_fields}
    created = step.create(rules, options, party, service.catalog, service.chance)
    record = Record(new_id(), table, name or caller.say(t("Next fight")), rules.id, party=True)
    return service.begin(record, created.snapshot, created.arrivals, {})
