"""Takes in a tabletop's whole list of tokens: who has come, who has gone and who has changed."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from ..actions import roster
from ..carrying import held_by_tabletop
from ..creature import Creature, Recruit, as_typed, facts_of, with_changes, without
from ..dice import Chance, Cup
from ..identity import out_of_sight
from ..model import GM, Edit, Identity, Move, Token
from ..naming import tell_apart
from ..scene import Scene
from ..scene.places import SHIFT
from ..snapshot import Snapshot
from ..step import StepResult, conclude
from ..text import t
from . import changes, edits

Sheets = Mapping[str, Creature]
"""What is remembered of the actor behind each character sheet."""


def sync(snapshot: Snapshot, tokens: list[Token], sheets: Sheets, chance: Chance) -> StepResult:
    """Takes in first what is outside undo, and then what is a step of play: comings, goings and falls."""
    changed, unknown = _compare(snapshot, tokens)
    scene = snapshot.working_copy(Cup(chance, {}), GM)
    for id, (old, new) in changed.items():
        changes.take_in(scene, id, old, new)
    renamed = [id for id, (old, new) in changed.items() if (old.name, old.alias) != (new.name, new.alias)]
    if renamed:
        scene.cast = dict(scene.cast)
        tell_apart(scene, renamed, arriving=False)
    base = Snapshot.of(scene, snapshot.rev)

    lines, scene = scene.lines, base.working_copy(scene.cup, GM)
    scene.lines = lines
    back = {id: new for id, (old, new) in changed.items() if old.gone and id not in scene}
    arriving = back | {scene.new_key(): token for token in unknown}
    if arriving:
        chance.rest()
        _enlist(scene, arriving, sheets, snapshot)
    for id, (old, new) in changed.items():
        if id in scene and id not in back:
            if new.gone:
                roster.remove(scene, Move("", args={"target": id}))
            else:
                changes.follow(scene, snapshot.state.combatants[id], old, new)
            chance.rest()
    scene.label = scene.label or t("a change on the map")
    return conclude(base, scene, [])


def _compare(snapshot: Snapshot, tokens: list[Token]) -> tuple[dict[str, tuple[Token, Token]], list[Token]]:
    """Each changed token as it was and as it is, by its combatant, and the tokens that are nobody's yet."""
    listed, changed = {token.id: token for token in tokens}, {}
    for id, identity in snapshot.cast.items():
        if old := identity.token:
            new = listed.pop(old.id, None) or replace(old, gone=True)
            if new != old and (new.answered or changes.lasting(new) != old):
                changed[id] = old, new
    for token in list(listed.values()):
        id = token.combatant
        if id in snapshot.state.combatants:
            identity = snapshot.cast[id]
            now = changed[id][1] if id in changed else identity.token
            if now is None or now.gone:
                changed[id] = _blank(snapshot, id, token), listed.pop(token.id)
    return changed, list(listed.values())


def _blank(snapshot: Snapshot, id: str, token: Token) -> Token:
    """What a card's new token is compared with. The card stays who it is, and the sheet's values win."""
    return Token(token.id, token.name, "", token.alias, side=snapshot.state.combatants[id].side)


def _enlist(scene: Scene[Any], tokens: dict[str, Token], sheets: Sheets, before: Snapshot) -> None:
    """Puts new and returning tokens on the track, under these ids."""
    recruits, cast = [], {}
    for id, token in tokens.items():
        recruits.append(_recruit(scene, id, token, sheets.get(token.sheet)))
        if id in before.cast:
            cast[id] = _returning(before.cast[id], scene.cast[id], token, scene.rev)
    roster.enlist_all(scene, recruits)
    for id, token in tokens.items():
        cast.setdefault(id, _arriving(scene.cast[id], token))
    scene.cast = scene.cast | cast
    roster.announce(scene, list(tokens))
    for id, token in tokens.items():
        _copy_sheet(scene, id, token)


def _arriving(identity: Identity, token: Token) -> Identity:
    """A foe who joins where no PC can see is hidden, so that the track gives away no more than the map."""
    is_fogged = token.in_sight is False and token.side == "npc" and not identity.hidden
    return replace(
        identity, token=changes.lasting(token), hidden=identity.hidden or is_fogged, fogged=is_fogged
    )


def _copy_sheet(scene: Scene[Any], id: str, token: Token) -> None:
    """An NPC who is not marked as defeated joins standing, so that joining marks nobody."""
    edits.copy_sheet(scene, id, changes.lasting(token))
    one, arrival = scene[id], scene.arrivals[id]
    if type(health := token.stats.get("health")) is int:
        scene.arrivals[id] = replace(arrival, stats=arrival.stats | {"health": health})
        if not token.defeated and (one.side == "pc" or scene.at_zero(id).down != "out"):
            edits.follow_health(scene, id, None)
    if token.defeated:
        one.out, one.falling = True, False


def _recruit(scene: Scene[Any], id: str, token: Token, remembered: Creature | None) -> Recruit:
    """A token's own values but its health, and what is remembered of its actor to fill the gaps."""
    recruit = Recruit(token.name, token.alias, token.hidden, list(token.owners), token.portrait)
    if remembered:
        facts = facts_of(remembered)
        held = held_by_tabletop(Identity("", token=token), facts)
        if "health" not in token.stats:
            held.discard("stats.max_health")
        recruit = as_typed(with_changes(recruit, without(facts, held)))
    own = edits.usable(scene, token.stats)
    stats = edits.usable(scene, recruit.stats) | own
    if "health" in own:
        del stats["health"]
    return replace(recruit, id=id, side=token.side, position=token.position, stats=stats)


def _returning(left: Identity, now: Identity, token: Token, rev: int) -> Identity:
    """A wave, a rule's hiding and forced movement were in the state, and are gone with it."""
    if out_of_sight(left) and not left.hidden:
        now = replace(now, hidden=True)
    if token.position != now.position:
        now = replace(now, position=token.position, edits=now.edits | {SHIFT: Edit(rev, [0.0, 0.0])})
    return now
