"""Keeps who someone is through leaving, returning, a reused id and every move through history.

These always hold:

1. An identity is never thrown away. Whoever returns has the alias and the notes that they left with, and is
   hidden if they were.
2. Someone else who is given the same id is a new `holder` of it. The earlier ones are kept in `former`, and
   each is back in the cast when a step of their time is.
3. `hidden_spans` belongs to the id, whoever holds it, because the journal names combatants by id.
"""

from typing import Any

from msgspec.structs import replace

from .creature import Recruit
from .model import Cast, Combatant, Identity, State


def is_hidden(identity: Identity, combatant: Combatant | None) -> bool:
    """Whether players are to be kept from seeing someone now."""
    if identity.hidden:
        return True
    if combatant is None:
        return out_of_sight(identity)
    return bool(combatant.wave) or (combatant.unseen and combatant.side == "npc")


def out_of_sight(identity: Identity) -> bool:
    """Whether players could not see someone after the last step."""
    return bool(identity.hidden_spans) and identity.hidden_spans[-1][1] is None


def identity_of(recruit: Recruit, earlier: Identity | None) -> Identity:
    """Who a recruit is. `earlier` is whoever last had their id."""
    facts = (recruit.name, recruit.alias, recruit.portrait, recruit.notes, tuple(recruit.owners))
    new = Identity(
        *facts, recruit.hidden, position=recruit.position, dice=recruit.dice, orders=recruit.orders
    )
    new = replace(new, character=recruit.character)
    if earlier is None:
        return new
    if earlier.name != recruit.name and earlier.token is None:
        return _pass_id_on(earlier, replace(new, holder=len(earlier.former) + 1))
    parts = ("alias", "portrait", "notes", "owners", "position", "orders")
    given = {name: getattr(new, name) for name in parts if getattr(new, name)}
    hidden = recruit.hidden or earlier.hidden or (out_of_sight(earlier) and not recruit.wave)
    return replace(earlier, name=new.name, hidden=hidden, character=new.character, **given)


def _pass_id_on(earlier: Identity, later: Identity) -> Identity:
    former = (*earlier.former, replace(earlier, former=(), hidden_spans=()))
    return replace(later, former=former, hidden_spans=earlier.hidden_spans, since=None)


def holder_at(identity: Identity, rev: int) -> Identity:
    """Whoever had this identity's id at a rev, as they were last described."""
    latest_first = (identity, *reversed(identity.former))
    holder = next((one.holder for one in latest_first if one.since is not None and one.since <= rev), 0)
    found = next((one for one in latest_first if one.holder == holder), identity)
    return found if found is identity else replace(found, hidden_spans=identity.hidden_spans)


def cast_for(cast: Cast, state: State[Any], step: int) -> Cast:
    """The cast that goes with the state of an earlier step: each id is back with whoever had it then."""
    back = {}
    for id, now in cast.items():
        if now.former and id in state.combatants:
            then = holder_at(now, step)
            if then is not now:
                back[id] = _pass_id_on(now, then)
    return cast | back if back else cast


def record_changes(cast: Cast, state: State[Any], rev: int) -> Cast:
    """Notes who has taken over an id at `rev`, and who has gone out of sight or come into it."""
    changed = {}
    for id, identity in cast.items():
        if identity.since is None:
            identity = changed[id] = replace(identity, since=rev)
        hidden = is_hidden(identity, state.combatants.get(id))
        if hidden != out_of_sight(identity):
            spans = identity.hidden_spans
            spans = (*spans, (rev, None)) if hidden else (*spans[:-1], (spans[-1][0], rev))
            changed[id] = replace(identity, hidden_spans=spans)
    return cast | changed if changed else cast
