"""The GM's overrides on a timeline: the four that every order has, and moving a marker or a whole side."""

from collections.abc import Iterator
from functools import cache

from msgspec.structs import replace

from ...engine import limits
from ...engine.action import Action
from ...engine.errors import Refusal, invalid
from ...engine.fields import Field
from ...engine.model import Move
from ...engine.offers import TURN_GROUP, Offer, offer
from ...engine.scene import Scene
from ...engine.text import phrase, plural, t, who
from ..overrides import Overrides
from ..parts import gm_actions
from . import order
from .state import T
from .turns import Turns


class TimelineOverrides(Overrides[T]):
    grant_line = phrase("The GM gives {name} an extra turn, which costs no time.")
    skip_answers = "turn"

    def __init__(self, turns: Turns[T]) -> None:
        self.turns = turns

    @property
    def actions(self) -> dict[str, Action]:
        return super().actions | gm_actions(self.move_marker, self.move_side)

    def offers(self, scene: Scene[T]) -> Iterator[Offer]:
        game = scene.game
        if active := game.active:
            away = any(scene.is_away(turn.actor) for turn in active)
            cost = t("spends {amount}", amount=plural(self.turns.skip_cost, game.unit))
            which = Field.target(among=[turn.actor for turn in active], optional=True, folded=True)
            yield offer("skip", t("Skip the turn"), which, place="main" if away else "menu", detail=cost)
        yield from _standing_offers(game.unit)

    def check_present(self, scene: Scene[T], id: str) -> str:
        return order.check_on_timeline(scene, id)

    def check_waiting(self, scene: Scene[T], id: str) -> str:
        if scene.game.turn_of(self.check_present(scene, id)):
            raise Refusal(t("{name} is in the middle of a turn.", name=who(id)))
        return id

    def skipped(self, scene: Scene[T], move: Move) -> list[str]:
        ids = [turn.actor for turn in scene.game.active if move.get("target") in (None, turn.actor)]
        if not ids:
            raise Refusal(t("It is not {name}’s turn.", name=who(move["target"])))
        return ids[:1]

    def end_turn(self, scene: Scene[T], id: str) -> None:
        turn = scene.game.turn_of(id)
        assert turn is not None
        turn.spent = max(turn.spent, self.turns.skip_cost)
        self.turns.end(scene, turn)

    def interrupt(self, scene: Scene[T], id: str, move: Move) -> None:
        self.turns.begin(scene, id, interrupts=True)

    def add_action(self, scene: Scene[T], id: str) -> None:
        back = scene.game.markers[self.check_waiting(scene, id)].at
        self.turns.begin(scene, id, interrupts=True).back = back

    def move_before(self, scene: Scene[T], key: str, before: str | None, move: Move) -> str:
        game, id = scene.game, self.check_waiting(scene, key)
        at = game.markers[id].at
        if before is not None and game.markers[self.check_present(scene, before)].at != at:
            unit = t(game.unit)
            raise Refusal(t("Pick someone else in the same {unit}, or move the marker first.", unit=unit))
        others = [other for other in order.queue(scene, at) if other != id]
        if before is None:
            index = len(others)
            line = t("The GM puts {name} last in {when}.", name=who(id), when=game.name_of(at))
        elif before in others:
            index = others.index(before)
            line = t(
                "The GM puts {name} before {other} in {when}.",
                name=who(id),
                other=who(before),
                when=game.name_of(at),
            )
        else:
            index, line = 0, t("The GM puts {name} next in {when}.", name=who(id), when=game.name_of(at))
        order.pin(game, [*others[:index], id, *others[index:]])
        return line

    def move_marker(self, scene: Scene[T], move: Move) -> None:
        game, id, at = scene.game, self.check_present(scene, move["target"]), move["at"]
        if order.later(game, at, game.now) != at:
            raise invalid(t("That is in the past: it is {when} now.", when=game.name_of(game.now)), "at")
        if at == game.markers[id].at:
            raise Refusal(t("{name} is in {when} already.", name=who(id), when=game.name_of(at)))
        scene.say(t("The GM moves {name} to {when}.", name=who(id), when=game.name_of(at)), "override")
        scene.label = t("moving {name}", name=who(id))
        self._move(scene, id, at)

    def move_side(self, scene: Scene[T], move: Move) -> None:
        """This serves an ambush. A turn in which something has been done stays where it is."""
        game, slots = scene.game, move["slots"]
        side = t("the PCs") if move["side"] == "pc" else t("the NPCs")
        scene.say(
            t("The GM moves {side} {amount} later.", side=side, amount=plural(slots, game.unit)), "override"
        )
        scene.label = t("moving {side}", side=side)
        for id in [turn.actor for turn in game.turns if not turn.touched] + order.queue(scene):
            if scene[id].side == move["side"]:
                self._move(scene, id, game.markers[id].at + game.step * slots)

    def _move(self, scene: Scene[T], id: str, at: int) -> None:
        if turn := scene.game.turn_of(id):
            self.turns.close(scene, turn, at, t("Moved by the GM"))
        else:
            order.put_marker(scene, id, at, t("Moved by the GM"))


@cache
def _standing_offers(unit: str) -> tuple[Offer, ...]:
    at = Field.number("at", t("To {unit}", unit=t(unit)), -limits.NUMBER, limits.NUMBER)
    side = Field.choice("side", t("Side"), (("pc", t("The PCs")), ("npc", t("The NPCs"))))
    slots = Field.number("slots", t("{units} later", units=t(f"{unit.capitalize()}s")), 1, 1000)
    return (
        offer(
            "move_marker",
            t("Move the marker"),
            Field.target(),
            at,
            place="card",
            group=TURN_GROUP,
            gesture="drag_to_lane",
        ),
        replace(
            Overrides.reorder_offer, label=t("Reorder the {unit}", unit=t(unit)), gesture="drag_within_lane"
        ),
        replace(Overrides.act_now_offer, help=t("Suspends the turn in progress.")),
        replace(
            Overrides.grant_offer, label=t("Give an extra turn"), help=t("At once, and it costs no time.")
        ),
        offer("move_side", t("Move a side later"), side, slots, place="menu", help=t("For an ambush.")),
    )
