"""The ruleset that a manifest makes: turns, listed actions, reactions, and sequences that run out."""

from collections.abc import Container, Iterator
from functools import cached_property

from ...engine import limits
from ...engine.action import Action, because
from ...engine.fields import Field
from ...engine.model import Move, Until
from ...engine.offers import Offer, offer
from ...engine.scene import ROUND
from ...engine.text import phrase, plural, t, who
from ...engine.track import Lane, Meter, Outlook, Track
from ..manifest import check_presets
from ..parts import BLOW, NEXT_BUTTON, deal_blow
from ..timeline import NOT_UP, TimelineRules, Turn, order
from ..timeline import track as timeline_track
from . import opening
from .manifest import ListedAction, read
from .state import GameScene, TicksState

IN_THE_BAR = 6
"""Further actions are folded away."""
_LONGEST_REPEATED = 10_000


def _unused_turn(game: TicksState, id: str) -> Turn | None:
    """A turn that has only just come up. A reaction then answers the action before it, and delays it."""
    turn = game.turn_of(id)
    return turn if turn and len(game.turns) == 1 and not turn.touched and turn.back is None else None


def _cost(scene: GameScene, id: str, action: ListedAction | None) -> int | None:
    """What an action costs someone, if that is known. A stat that holds it may be missing."""
    cost = action.cost if action else None
    held = scene.peek(id, cost) if isinstance(cost, str) else cost
    return max(held, 0) if isinstance(held, int) else None


class Ticks(TimelineRules[TicksState]):
    state = TicksState

    def __init__(self, text: str) -> None:
        """Raises a `Refusal` that names the key, if the manifest is wrong."""
        self.manifest, self.spec = text, read(text)
        self.id, self.title, self.summary = self.spec.id, self.spec.title, self.spec.summary
        self.timeline, self.stats, self.presets = self.spec.timeline, self.spec.stats, self.spec.presets
        self.named_counters, self.sheet_paths = self.spec.counters, self.spec.systems
        self.system_rules = self.spec.system_rules
        self.game_group = self.spec.group
        self.period = phrase("sequence") if self.spec.sequence else self.timeline.unit
        # A ruler only runs upwards.
        self.layout = "scale" if self.timeline.counts == "up" else "lanes"
        self.skip_cost = self.timeline.cap or 1
        self.actions = {
            "act": Action(self.act, closed=NOT_UP),
            "react": Action(self.react, closed=because("{actor} has no such reaction.")),
        }
        super().__init__()
        check_presets(self)

    def start(self, scene: GameScene, move: Move) -> TicksState:
        step = 1 if self.timeline.counts == "up" else -1
        return TicksState(self.timeline.unit, list(self.timeline.ties), step, arriving=scene.present)

    def when(self, scene: GameScene, at: int) -> str:
        game = scene.game
        if self._runs_out(game, at):
            return t("sequence {number}", number=game.sequence + 1)
        return super().when(scene, at)

    def place_arrivals(self, scene: GameScene) -> None:
        opening.add_markers(scene, self.spec)

    def advance(self, scene: GameScene) -> bool:
        game = scene.game
        at = None if game.arriving or game.turns or not game.played else order.next_slot(scene)
        if at is None or not self._runs_out(game, at):
            return super().advance(scene)
        self._next_sequence(scene)
        return True

    def hand_on(self, scene: GameScene, mob: Container[str]) -> Iterator[str]:
        for id in order.next_of_mob(scene, mob):
            self.begin(scene, id)
            yield id

    def _runs_out(self, game: TicksState, at: int) -> bool:
        return self.spec.sequence is not None and game.step * at > game.step * self.spec.sequence.last

    def _next_sequence(self, scene: GameScene) -> None:
        assert self.spec.sequence is not None
        game = scene.game
        game.sequence, game.played = game.sequence + 1, False
        game.markers, game.results, game.arriving = {}, [], scene.present
        scene.say(t("Sequence {sequence} begins.", sequence=game.sequence))
        scene.pass_time(self.spec.sequence.seconds)
        scene.signal(ROUND)

    def reach(self, scene: GameScene, at: int) -> None:
        game = scene.game
        ticks, before = abs(at - game.now), self._seconds(game)
        game.now, game.elapsed, game.played = at, game.elapsed + ticks, True
        scene.pass_time(self._seconds(game) - before)
        if not self.spec.sequence:
            # One signal at least refills the counters, and more matter only to effects.
            counts = [until.count for until in scene.ends() if until.on == ROUND]
            repeats = any(one.repeat for one in scene.state.effects)
            for _ in range(min(ticks, _LONGEST_REPEATED if repeats else max(counts, default=1))):
                scene.signal(ROUND)

    def _seconds(self, game: TicksState) -> int:
        return int(round(max(game.elapsed, 0) * self.timeline.seconds, 6))

    def act(self, scene: GameScene, move: Move) -> None:
        """Without a cap, a turn is one action that costs anything."""
        turn = scene.game.turn_of(move.by)
        assert turn is not None
        turn.spent, turn.touched = turn.spent + move.get("slots", 0), True
        scene.say(t("{name} acts: {label}.", name=who(move.by), label=self.spec.actions[move["kind"]].label))
        deal_blow(scene, move)
        if turn in scene.game.turns and turn.spent >= (self.timeline.cap or 1):
            self.end(scene, turn)

    def react(self, scene: GameScene, move: Move) -> None:
        game, id = scene.game, move.by
        if move["slots"] and (turn := _unused_turn(game, id)):
            order.put_back(scene, turn)
        order.charge(scene, id, move["slots"])
        how = f" ({self.spec.actions[move['kind']].label})" if "kind" in move.args else ""
        price, at = plural(move["slots"], game.unit), order.landing(game, id)
        scene.say(
            t(
                "{name} reacts{how} for {price}: next in {when}.",
                name=who(id),
                how=how,
                price=price,
                when=self.when(scene, at),
            )
        )

    def offers(self, scene: GameScene) -> Iterator[Offer]:
        game = scene.game
        for turn in game.active:
            yield from self._turn_offers(scene, turn)
        for id in scene.present:
            if self._reactions and id in game.markers:
                yield from self._reaction_offers(scene, id)
        yield from self.overrides.offers(scene)

    def _reaction_offers(self, scene: GameScene, id: str) -> Iterator[Offer]:
        is_free = id not in scene.state.acting or _unused_turn(scene.game, id)
        for kind, action in self._reactions:
            cost = _cost(scene, id, action)
            yield offer(
                "react",
                action.label if action else t("React"),
                self._price(action, cost),
                actor=id,
                args={"kind": kind} if action else {},
                place="main" if action and is_free and scene[id].side == "pc" else "card",
                detail=self._detail(cost),
            )

    def _price(self, action: ListedAction | None, cost: int | None = None, left: int | None = None) -> Field:
        """A cost that is known can be changed for one use; any other is asked for."""
        label = t(f"{self.timeline.unit.capitalize()}s")
        why = "" if left is None else t("This turn has {left} left.", left=left)
        most = limits.NUMBER if left is None else left
        if cost is None:
            return Field.number("slots", label, 0, most, why=why, quick=() if action else self.timeline.quick)
        return Field.number("slots", label, 0, most, why=why, default=cost, folded=True)

    def _detail(self, cost: int | None) -> str:
        return "" if cost is None else plural(cost, self.timeline.unit)

    @cached_property
    def _reactions(self) -> list[tuple[str, ListedAction | None]]:
        listed = [(kind, action) for kind, action in self.spec.actions.items() if action.reaction]
        return [*listed, ("", None)] if self.timeline.reactions else [*listed]

    def _turn_offers(self, scene: GameScene, turn: Turn) -> Iterator[Offer]:
        id, cap = turn.actor, self.timeline.cap
        left = max(cap - turn.spent, 0) if cap else None
        listed = [(kind, action) for kind, action in self.spec.actions.items() if not action.reaction]
        for index, (kind, action) in enumerate(listed):
            cost = _cost(scene, id, action)
            price = self._price(action, cost, left)
            yield offer(
                "act",
                action.label,
                price,
                *(BLOW if action.cost is None or action.attack else ()),
                actor=id,
                args={"kind": kind},
                place="main" if index < IN_THE_BAR else "more",
                detail=self._detail(cost),
                why=price.why if left is not None and (cost or 0) > left else "",
            )
        yield offer("spend", t("Spend and end"), self._price(None, left=left), actor=id, repeats=True)
        label = t("End turn") if self.timeline.cap else t("Wait a {unit}", unit=t(self.timeline.unit))
        yield offer("end_turn", label, actor=id, repeats=True, **NEXT_BUTTON)

    def track(self, scene: GameScene) -> Track:
        game, drawn = scene.game, super().track(scene)
        lanes, next_sequence = [], Lane(None, t("Next sequence"), [])
        for lane in drawn.lanes:
            if lane.now and (cap := self.timeline.cap):
                for card in lane.cards:
                    if turn := game.turn_of(card.key):
                        card.meter = Meter(min(turn.spent, cap), cap)
            if lane.at is not None and not lane.now and self._runs_out(game, lane.at):
                next_sequence.cards += lane.cards
            else:
                lanes.append(lane)
        drawn.lanes = [*lanes, next_sequence] if next_sequence.cards else lanes
        drawn.round = game.sequence if self.spec.sequence else None
        return drawn

    def moment(self, scene: GameScene) -> str:
        if self.spec.sequence:
            return t("Sequence {sequence}", sequence=scene.game.sequence)
        return super().moment(scene)

    def outlook(self, scene: GameScene, actor: str | None) -> Outlook | None:
        game, outlook = scene.game, super().outlook(scene, actor)
        at = outlook.at if outlook else None
        if actor and at is not None and at != game.now and self._runs_out(game, at):
            return Outlook(t("{name} acts again in the next sequence.", name=who(actor)), actor)
        return outlook

    def next_turn_time(self, scene: GameScene, id: str) -> Until | None:
        game = scene.game
        ticks = game.step * (order.landing(game, id) - game.now) if id in game.markers else 0
        return self.after(scene, 1 if self.spec.sequence else ticks) if ticks > 0 else None

    def lane_for(self, scene: GameScene, until: Until) -> Lane | None:
        if until.on != ROUND or self.spec.sequence or scene.game.step < 0:
            return None
        return timeline_track.lane(scene.game, scene.game.now + until.count)
