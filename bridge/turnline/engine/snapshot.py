"""An encounter at one rev, with what follows from it worked out at most once. It is never changed."""

from collections.abc import Container, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from operator import attrgetter
from typing import Any

import msgspec

from . import actions
from .dice import Cup
from .errors import Refusal
from .model import Cast, State, Viewer
from .naming import family
from .offers import Offer
from .ruleset import Ruleset
from .scene import Scene
from .text import t
from .track import Card, Track
from .views.visibility import Knowledge


@dataclass(frozen=True)
class Snapshot:
    rules: Ruleset[Any]
    state: State[Any]
    cast: Cast
    rev: int
    catalog: Mapping[str, Ruleset[Any]]
    """The games that it could be changed to."""

    @classmethod
    def of(cls, scene: Scene[Any], rev: int, cast: Cast | None = None) -> "Snapshot":
        """The scene as it stands. It must not be played on afterwards."""
        return cls(scene.rules, scene.state, scene.cast if cast is None else cast, rev, scene.catalog)

    @cached_property
    def stored(self) -> bytes:
        return msgspec.json.encode(self.state)

    @cached_property
    def scene(self) -> Scene[Any]:
        """A scene over this very state, which must only be read."""
        return Scene(self.rules, self.state, self.cast, self.catalog)

    @cached_property
    def known(self) -> Knowledge:
        sides = {id: one.side for id, one in self.state.combatants.items()}
        return Knowledge(self.cast, sides, self.rules.common_option(self.state, "open_numbers"))

    @cached_property
    def characters(self) -> dict[str, str]:
        """The id of the character of each combatant who is one."""
        return {id: character for id in self.state.combatants if (character := self.cast[id].character)}

    def working_copy(self, cup: Cup, sender: Viewer) -> Scene[Any]:
        state = self.rules.decoder.decode(self.stored)
        return Scene(self.rules, state, self.cast, self.catalog, cup, sender, self.rev + 1)

    @cached_property
    def offers(self) -> list[Offer]:
        return actions.offers(self.scene)

    @cached_property
    def offer_runs(self) -> list[tuple[str | None, list[Offer]]]:
        """The offers in order, grouped into runs that have the same actor. There are few such runs."""
        return [(actor, list(run)) for actor, run in groupby(self.offers, attrgetter("actor"))]

    def offers_of(self, actors: Container[str | None]) -> list[Offer]:
        found = []
        for actor, run in self.offer_runs:
            if actor in actors:
                found += run
        return found

    @cached_property
    def shared_offers(self) -> list[tuple[Offer, str]]:
        """The offers without an actor that players get too, each with its action's `by`."""
        known = actions.actions_of(self.rules)
        shared: list[tuple[Offer, str]] = []
        for one in self.offers_of([None]):
            action = known.get(one.action)
            if action and action.by in ("owner", "anyone"):
                shared.append((one, action.by))
        return shared

    @cached_property
    def track(self) -> Track:
        track = Track([]) if self.state.game is None else self.rules.track(self.scene)
        actions.timing.draw_events(self.scene, track)
        return track

    @cached_property
    def queue(self) -> list[Card]:
        """The cards of those who are acting or still to act, in order."""
        cards = (card for lane in self.track.lanes for card in lane.cards)
        return [card for card in cards if card.combatant and card.state != "done"]

    @cached_property
    def run(self) -> list[str]:
        """Whoever is up, if that is a monster, and those like it who follow directly."""
        if not self.queue or self.queue[0].state != "active":
            return []
        ids = [card.combatant for card in self.queue if card.combatant]
        kind = family(self.cast[ids[0]].name)
        run: dict[str, None] = {}
        for id in ids:
            if id in run or self.state.combatants[id].side != "npc" or family(self.cast[id].name) != kind:
                break
            run[id] = None
        return list(run)


def read_state(rules: Ruleset[Any], stored: bytes) -> State[Any]:
    """A stored state, upgraded step by step to the shape that its ruleset has today."""
    plain = msgspec.json.decode(stored)
    if plain["version"] > rules.version:
        raise Refusal(
            t("This encounter was saved by a newer version of {title}.", title=rules.title),
            code="unavailable",
        )
    while plain["version"] < rules.version:
        if plain.get("game") is not None:
            plain["game"] = rules.upgrade(plain["game"], plain["version"])
        # A state omits the options that were left at their defaults.
        plain["options"] = {**rules.former_defaults.get(plain["version"], {}), **plain.get("options", {})}
        plain["version"] += 1
    return rules.decoder.decode(msgspec.json.encode(plain))
