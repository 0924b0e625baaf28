"""How a combatant comes to be a character. A name is looked up once, and never writes to a character."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from ...engine import limits
from ...engine.carrying import TABLETOPS_OWN, creature_of
from ...engine.creature import (
    BUILD,
    CONDITION,
    IDENTITY,
    Character,
    Facts,
    Recruit,
    facts_of,
    only,
    with_changes,
    without,
)
from ...engine.errors import Refusal, forbidden, invalid
from ...engine.fields import Field
from ...engine.model import Command, Namesakes, Viewer
from ...engine.namesakes import Namesake, compare, refusal_for
from ...engine.offers import SETUP_GROUP, Offer, offer
from ...engine.scene import Scene
from ...engine.snapshot import Snapshot
from ...engine.text import names, t, who
from ...engine.validation import read_values
from ...engine.views.build import Standing
from ...store.encounters import Record
from . import lease
from .party import Characters, Draft, named

KEEP = "keep_character"
"""The command that makes PCs characters, or takes a character back from another fight."""


class Joining:
    """One commit's newcomers to the party. `scene` is the state that is about to be stored, at `rev`."""

    def __init__(self, draft: Draft, record: Record, scene: Scene[Any], rev: int, choices: Namesakes) -> None:
        self._draft, self._record, self._scene, self._rev = draft, record, scene, rev
        self._choices = {name.casefold(): choice for name, choice in choices.items()}
        self._open: list[Namesake] = []

    def admit(self, arrivals: Mapping[str, Recruit]) -> None:
        """Finds or makes the character of each newcomer who should have one, and brings it in."""
        scene, draft = self._scene, self._draft
        joins = self._record.party and not self._record.rehearsal
        for number, (id, recruit) in enumerate(arrivals.items()):
            stays_apart = recruit.side != "pc" or recruit.guest or recruit.summoner
            if recruit.character:
                self._fill_gaps(recruit, number)
            elif joins and not stays_apart and not scene.cast[id].character:
                self._link(id, replace(recruit, name=scene.cast[id].name))
            if (link := scene.cast[id].character) in draft.characters:
                if scene.cast[id].token:
                    lease.copy_sheet(draft, self._record, scene, id)
                lease.bring_in(scene, id, draft.characters[link])
        if self._record.rehearsal:
            scene.cast = lease.unlinked(scene.cast)
        self._ask()

    def _fill_gaps(self, recruit: Recruit, number: int) -> None:
        character = self._draft.characters.get(recruit.character)
        if character is None:
            raise invalid(
                t("There is no character “{character}” at this table.", character=recruit.character),
                "combatants",
                number,
                "character",
            )
        if not self._record.rehearsal:
            given = only(facts_of(recruit), IDENTITY + BUILD)
            self._draft.change(character.id, without(given, set(facts_of(character))), self._record.id)

    def keep(self, ids: Iterable[str]) -> None:
        """Makes characters of PCs who are here already, as they are now, or takes theirs back."""
        scene, draft = self._scene, self._draft
        for id in ids:
            known = set(draft.characters)
            if scene.cast[id].character not in known:
                scene.change_identity(id, character="")
                self._link(id, creature_of(scene, id), asked=True)
            if not (link := scene.cast[id].character):
                continue
            is_as_here = link not in known or self._choices.get(scene.cast[id].name.casefold()) == "update"
            if scene.state.status == "running" or (scene.state.status == "ended" and is_as_here):
                lease.take(draft, self._record, scene, id)
            elif scene.state.status == "setup" and scene.cast[id].token:
                lease.copy_sheet(draft, self._record, scene, id)
            if link in known and scene.state.status != "ended":
                pinned = lease.pinned(scene.cast[id], draft.characters[link], self._rev)
                scene.cast = scene.cast | {id: pinned}
        self._ask()

    def _link(self, id: str, recruit: Recruit, *, asked: bool = False) -> None:
        scene, draft, token = self._scene, self._draft, self._scene.cast[id].token
        given = without(facts_of(recruit), TABLETOPS_OWN if token else set())
        sheet = token.sheet if token else ""
        found = next((one for one in draft.characters.values() if sheet and one.sheet == sheet), None)
        namesake = None if found else named(draft.characters, recruit.name)
        found = found or namesake
        if found is None and asked and draft.is_full:
            raise Refusal(
                t("A table keeps at most {most} characters.", most=limits.CHARACTERS), code="too_large"
            )
        if found is None and not draft.is_full:
            found = draft.add(with_changes(Character("", game=scene.rules.id), given))
        if found is None or any(scene.cast[other].character == found.id for other in scene.state.combatants):
            return
        if namesake and (difference := compare(namesake, given, scene.rules, token)):
            # A tabletop's list of tokens cannot be refused, so the GM chooses on the card instead.
            choice = self._choices.get(recruit.name.casefold(), "guest" if token and not asked else None)
            if choice is None:
                self._open.append(difference)
            if choice in (None, "guest"):
                return
            if choice == "update":
                self._update(namesake, given, whole=asked)
        scene.change_identity(id, character=found.id)

    def _update(self, character: Character, given: Facts, *, whole: bool) -> None:
        """A PC who has been played is taken as they are. A typed one changes only what was typed."""
        cleared = dict.fromkeys(only(facts_of(character), CONDITION)) if whole else {}
        self._draft.change(character.id, without(cleared | given, {"name"}), self._record.id)

    def _ask(self) -> None:
        if self._open:
            raise refusal_for(self._open)


def outsiders(snapshot: Snapshot, characters: Characters) -> list[str]:
    """The PCs who are no character."""
    everyone = snapshot.state.combatants.items()
    return [
        id
        for id, one in everyone
        if one.side == "pc" and not one.summoner and snapshot.cast[id].character not in characters
    ]


def to_keep(
    command: Command, sender: Viewer, snapshot: Snapshot, record: Record, characters: Characters
) -> list[str]:
    """Whom a `KEEP` command is about: its target, or else every PC who is no character."""
    if sender.role != "gm":
        raise forbidden(t("Only the GM can do that."))
    if record.rehearsal:
        raise Refusal(t("A rehearsal changes nothing, so its PCs cannot be kept."))
    target = read_values([Field.target(optional=True)], command.args).get("target")
    if target is None:
        return outsiders(snapshot, characters)
    if target not in (*outsiders(snapshot, characters), *standing(snapshot, record, characters).apart):
        raise invalid(t("That is no PC who is apart from the party."), "target")
    return [target]


@lru_cache(maxsize=256)
def _offers_to_keep(guests: tuple[str, ...]) -> tuple[Offer, Offer]:
    return (
        offer(KEEP, t("Add the PCs to the party"), place="menu"),
        offer(KEEP, t("Add to the party"), Field.target(among=guests), place="card", group=SETUP_GROUP),
    )


def standing(snapshot: Snapshot, record: Record, characters: Characters) -> Standing:
    """What the GM is told of the copies and the guests in an encounter, and is offered for them."""
    told = Standing({}, [], [])
    if record.rehearsal:
        return told
    guests = outsiders(snapshot, characters)
    for id in guests if record.party else ():
        told.apart[id] = "guest"
        if snapshot.cast[id].token and named(characters, snapshot.cast[id].name):
            told.notices.append(
                t("{name} plays as a guest, as the party has another character of that name.", name=who(id))
            )
    if guests:
        told.offers.extend(_offers_to_keep(tuple(guests)))
    for id, link in snapshot.characters.items() if snapshot.state.status == "running" else ():
        if link in characters and not lease.holds(record.id, characters[link]):
            told.apart[id] = "copy"
            told.offers.append(offer(KEEP, t("Bring the character back"), args={"target": id}, place="card"))
    if copies := [id for id, kind in told.apart.items() if kind == "copy"]:
        told.notices.append(
            t(
                "The party has moved on, so nothing here changes the character of {names}.",
                names=names(copies),
            )
        )
    return told
