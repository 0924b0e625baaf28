"""The base of a timeline's ruleset. By default the earliest marker acts, and moves on by what it spends."""

from collections.abc import Iterable
from functools import cached_property

from ...engine.action import Action, because
from ...engine.fields import Field
from ...engine.model import Move
from ...engine.offers import Offer, offer
from ...engine.ruleset import Ruleset
from ...engine.scene import Scene
from ...engine.text import t, who
from ...engine.track import Layout, Outlook, Track
from ..parts import NEXT_BUTTON
from . import order, track
from .overrides import TimelineOverrides
from .state import T
from .turns import Turns

NOT_UP = because("It is not {actor}’s turn.")


class TimelineRules(Turns[T], Ruleset[T]):
    """A game gives `state` (`Timeline`, or a struct that extends it) and `start`, and overrides the rest."""

    layout: Layout = "scale"

    def __init__(self) -> None:
        """The game's own `actions`, if its class has any, join those of every timeline."""
        ending = dict.fromkeys(("spend", "end_turn"), Action(self.spend, closed=NOT_UP))
        self.actions = {**ending, **self.overrides.actions, **getattr(self, "actions", {})}

    @cached_property
    def overrides(self) -> TimelineOverrides[T]:
        return TimelineOverrides(self)

    def place_arrivals(self, scene: Scene[T]) -> None:
        """Gives a marker to each who is `arriving`. Unless a game rolls for it, all start on the present."""
        for id in scene.game.arriving:
            order.put_marker(scene, id, scene.game.now, t("Starts here"))

    def reach(self, scene: Scene[T], at: int) -> None:
        """Moves the present to the next marker. A game passes time and counts its periods here."""
        scene.game.now = at

    def advance(self, scene: Scene[T]) -> bool:
        game = scene.game
        if game.arriving:
            self.place_arrivals(scene)
            game.arriving = []
        elif game.turns or (at := order.next_slot(scene)) is None:
            return False
        else:
            self.reach(scene, at)
            self.begin(scene, order.queue(scene, at)[0])
        return True

    def spend(self, scene: Scene[T], move: Move) -> None:
        """Adds the move's `slots` to the turn, and ends it."""
        turn = scene.game.turn_of(move.by)
        assert turn is not None
        turn.spent += move.get("slots", 0)
        self.end(scene, turn)

    def join(self, scene: Scene[T], id: str) -> None:
        game = scene.game
        if marker := game.markers.get(id):
            at = order.later(game, marker.at, game.now + game.step)
            order.put_marker(scene, id, at, t("Back in the fight"))
            scene.say(t("{name} returns in {when}.", name=who(id), when=game.name_of(at)))
        elif (summoner := scene[id].summoner) in game.markers and not scene[summoner].out:
            order.put_marker(scene, id, order.later(game, game.now, game.markers[summoner].at), t("Summoned"))
        else:
            game.arriving.append(id)

    def leave(self, scene: Scene[T], id: str) -> None:
        game = scene.game
        if id in game.arriving:
            game.arriving.remove(id)
        if turn := game.turn_of(id):
            self.close(scene, turn, order.landing(game, id), "")

    def forget(self, scene: Scene[T], id: str) -> None:
        scene.game.markers.pop(id, None)

    def offers(self, scene: Scene[T]) -> Iterable[Offer]:
        price = Field.number("slots", t(f"{scene.game.unit.capitalize()}s"), quick=(1, 2, 3, 4, 5, 6))
        for turn in scene.game.active:
            yield offer("spend", t("Spend and end"), price, actor=turn.actor, repeats=True)
            yield offer("end_turn", t("End turn"), actor=turn.actor, **NEXT_BUTTON)
        yield from self.overrides.offers(scene)

    def track(self, scene: Scene[T]) -> Track:
        lanes = track.lanes(scene, _by_arrival, ties_are_open=False)
        waiting = "" if lanes else t("Nobody is on the timeline.")
        return Track(lanes, self.moment(scene), waiting=waiting, unit=t(scene.game.unit.capitalize()))

    def outlook(self, scene: Scene[T], actor: str | None) -> Outlook | None:
        if actor is None or scene[actor].out or not scene[actor].seated:
            return None
        if actor in scene.game.arriving:
            return Outlook(t("{name} rolls for a new place.", name=who(actor)), actor)
        text, at = track.forecast(scene, actor, ties_are_open=False)
        return Outlook(text, actor, at)

    def moment(self, scene: Scene[T]) -> str:
        return scene.game.title_of(scene.game.now)


def _by_arrival(one: str, other: str, ahead: bool) -> str:
    return t("was here first") if ahead else t("came later")
