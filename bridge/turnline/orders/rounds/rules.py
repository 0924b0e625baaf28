"""The one ruleset behind every round-based game. What differs between them is in the manifest."""

from collections.abc import Container, Iterable, Iterator, Mapping
from typing import Any

from ...engine import limits
from ...engine.action import Action, because
from ...engine.fields import Field, Scalar
from ...engine.model import Move, Prompt, Until
from ...engine.offers import Offer, offer
from ...engine.ruleset import Ruleset
from ...engine.scene import ROUND
from ...engine.text import t, who
from ...engine.track import Lane, Track
from ...engine.zero import Concentration, Zero
from ..manifest import check_presets
from ..parts import NEXT_BUTTON, gm_actions
from . import acting, choices, dealing, offers, places, scoring, summons, track, turns, zero
from .choices import NUMBERED, ROLLED, Order
from .hooks import Hooks
from .manifest import read
from .overrides import RoundOverrides, set_card, set_score
from .state import GameScene, Rounds

_FIRST = Field.choice(
    "first",
    t("The side that opens"),
    (("pc", t("The PCs")), ("npc", t("The NPCs"))),
    optional=True,
    folded=True,
)
_SURPRISED = Field("targets", "targets", t("Who is surprised"), min=1)
_CALLED = Field.flag("called", t("The players call their totals"), folded=True)
_HARDEST_SAVE = Field.number(
    "hardest_save", t("The hardest concentration save"), 10, default=limits.NUMBER, folded=True
)
_NOT_UP = because("It is not {actor}’s turn.")


class RoundRules(Hooks, Ruleset[Rounds]):
    """A plug-in puts its manifest's text in `definition`, and overrides any of the `Hooks`."""

    state = Rounds
    definition = ""

    def __init__(self, manifest: str = "") -> None:
        """Raises a `Refusal` that names the key, if the manifest is wrong."""
        self.manifest, self.spec = manifest, read(manifest or self.definition)
        spec = self.spec
        self.id, self.title, self.summary, self.game_group = spec.id, spec.title, spec.summary, spec.group
        self.stats = tuple(stat.field for stat in spec.stats)
        self.named_counters, self.sheet_paths, self.presets = spec.counters, spec.systems, spec.presets
        self.system_rules = spec.system_rules
        self.fleeting_stats = tuple(stat.field.name for stat in spec.stats if stat.fleeting)
        self.takes_initiative = spec.order.score in NUMBERED
        fields = choices.fields_for(spec.order) | zero.fields_for(spec.zero)
        names = fields if "all" in spec.options else spec.options
        self.options = tuple(fields[name] for name in names)
        if "concentration" in spec.givers:
            self.options += (_HARDEST_SAVE,)
        has_total = any(one.name == scoring.TOTAL for one in self.stats)
        if (spec.order.score in ROLLED or "score" in names) and not has_total:
            self.stats += (scoring.total_field(spec),)
            self.fleeting_stats += (scoring.TOTAL,)
        self.goes_below_zero = "floor" in names or spec.zero["floor"] != "zero" or spec.zero["down_at"] < 0
        self.counts_criticals = spec.zero["on_damage"] == "fails" and spec.zero["best"] != "double"
        self.counting_down, self.save_difficulty = tuple(spec.counting_down), spec.save_difficulty
        self.overrides = RoundOverrides()
        self.actions = {
            "take_turn": Action(acting.take_turn, closed=because("{actor} cannot take the turn now.")),
            "end_turn": Action(acting.end_turn, closed=_NOT_UP),
            "hold": Action(acting.hold, closed=because("{actor} cannot wait now.")),
            "step_in": Action(acting.step_in, closed=because("{actor} is not waiting to step in.")),
            "interrupt": Action(acting.interrupt, closed=because("{actor} has no such interrupt.")),
            "hand_over": Action(acting.end_turn, "gm", "latest", because("They cannot go next.")),
            "rest_go_slow": Action(acting.rest_go_slow, "gm", "latest"),
            "yield_opening": Action(acting.yield_opening, "gm", "latest"),
            "next_round": Action(self._next_round, "gm", "latest", because("The round is not over.")),
            **gm_actions(set_score, set_card),
            **self.overrides.actions,
            **getattr(self, "actions", {}),
        }
        check_presets(self)

    def order(self, scene: GameScene) -> Order:
        """The order as the options have it now. A round that has begun goes on by `scene.game.order`."""
        return choices.with_options(self.spec.order, scene.state.options)

    def check_options(self, options: Mapping[str, Any]) -> None:
        choices.check(choices.with_options(self.spec.order, options))

    def needs(self, scene: GameScene, id: str) -> Iterable[str]:
        if scene[id].summoner:
            return ()
        token, game, order = scene.cast[id].token, scene.state.game, self.order(scene)
        is_given = (token and token.initiative is not None) or (game and id in game.from_tabletop)
        is_rolled = game and order.score in ROLLED and game.places_of(id)
        return scoring.needs(scene, order, id, is_given=bool(is_given or is_rolled))

    def fleeting(self, scene: GameScene) -> tuple[str, ...]:
        """Where a house order adds a roll to the typed number, that number is a bonus, and lasts."""
        if self.order(scene).score != "roll_plus" or self.spec.order.score != "stat":
            return self.fleeting_stats
        bonuses = {stat.field.name for stat in self.spec.adding}
        return tuple(name for name in self.fleeting_stats if name not in bonuses)

    def at_zero(self, scene: GameScene, id: str) -> Zero:
        options = scene.state.options
        chosen = self.spec.zero | {one.name: options[one.name] for one in zero.OPTIONS if one.name in options}
        return zero.rule_for(scene, id, chosen, self.spec.givers, options.get("dying", self.spec.order.dying))

    def concentration(self, scene: GameScene, id: str) -> Concentration | None:
        stat = self.spec.givers.get("concentration")
        return Concentration(stat, scene.option(_HARDEST_SAVE.name)) if stat else None

    def openings(self, scene: GameScene) -> Iterator[Offer]:
        order = self.order(scene)
        fields = [_FIRST] if order.has_opener else []
        yield offer("start", t("Start"), *fields, **NEXT_BUTTON)
        if order.score in ROLLED:
            help = t("The players roll their own dice, and they or you type in the totals.")
            yield offer("start_called", t("Start with called totals"), help=help)
        if order.surprise != "none":
            fields = [_SURPRISED, _CALLED] if order.score in ROLLED else [_SURPRISED]
            yield offer("start_surprised", t("Start with surprise"), *fields)

    def start(self, scene: GameScene, move: Move) -> Rounds:
        order = self.order(scene)
        surprised = [id for id in move.get("targets", ()) if id in scene.present]
        game = Rounds(order, arriving=scene.present, surprised=surprised)
        game.part = self.spec.first_segment if order.turns == "chart" else 1
        if order.has_opener:
            alert = {scene[id].side for id in scene.present if id not in surprised}
            ahead = alert.pop() if surprised and order.surprise == "second" and len(alert) == 1 else None
            game.first = game.due = move.get("first") or ahead or order.opening_side
        for id in surprised:
            scene.say(t("{name} is surprised.", name=who(id)))
            if order.surprise == "turn":
                game.forfeits[id] = turns.SURPRISED
                acting.block_reaction(scene, id)
            if order.surprise in ("turn", "second"):
                acting.bar(scene, id, self.spec.surprise_bars)
        return game

    def advance(self, scene: GameScene) -> bool:
        return turns.advance(scene, self.order(scene))

    def hand_on(self, scene: GameScene, mob: Container[str]) -> Iterator[str]:
        return turns.hand_on(scene, mob)

    def _next_round(self, scene: GameScene, _: Move) -> None:
        turns.begin_round(scene, self.order(scene))

    def answer(self, scene: GameScene, prompt: Prompt, move: Move) -> None:
        dealing.answer(scene, prompt, move)

    def join(self, scene: GameScene, id: str) -> None:
        if not scene.game.places_of(id) and id not in scene.game.arriving:
            scene.game.arriving.append(id)

    def drop(self, scene: GameScene, id: str) -> None:
        self.fell(scene, id)
        scene.take_out(id)

    def fell(self, scene: GameScene, id: str) -> None:
        game, here = scene.game, acting.current_place(scene)
        if scene.at_zero(id).down != "acts":
            game.readied = [one for one in game.readied if one != id]
        if game.order.fall_moves and here and here.actor != id and not game.order.picks:
            for place in game.places_of(id):
                places.leave_effects_behind(scene, place)
                places.move_before(scene, place, here)
                places.mark_gone(scene, [place])
                place.moved, place.why = True, t("Fell here")

    def stats_changed(self, scene: GameScene, id: str, before: Mapping[str, Scalar]) -> None:
        if scene.game.order.turns == "chart":
            turns.change_speed(scene, id, before)

    def next_turn_time(self, scene: GameScene, id: str) -> Until | None:
        game = scene.game
        own = game.places_of(id)
        if own and game.order.kept and not (game.order.picks or game.order.in_parts):
            return Until(ROUND, own[0].key)
        return Until(ROUND, count=1 if id not in game.went else 2)

    def leave(self, scene: GameScene, id: str) -> None:
        game = scene.game
        for turn in [turn for turn in game.turns if turn.actor == id and turn.state != "done"]:
            if turn.state == "granted":
                game.turns.remove(turn)
            else:
                turns.close(scene, turn)
        places.remove_held(scene, id)
        for ids in (game.arriving, game.readied, game.mates):
            ids[:] = [one for one in ids if one != id]
        game.forfeits.pop(id, None)
        summons.set_free(scene, id)

    def forget(self, scene: GameScene, id: str) -> None:
        game = scene.game
        own = [place for place in game.places if place.actor == id]
        for place in own:
            places.leave_effects_behind(scene, place)
        places.remove(scene, own)
        game.summons = [one for one in game.summons if one != id]
        game.last = "" if game.last == id else game.last
        game.turns = [turn for turn in game.turns if turn.actor != id]
        game.from_tabletop.pop(id, None)

    def offers(self, scene: GameScene) -> Iterator[Offer]:
        yield from offers.offers(scene)
        yield from self.overrides.offers(scene)

    def track(self, scene: GameScene) -> Track:
        drawn = track.draw(scene)
        if self.order(scene) != scene.game.order:
            drawn.notices.append(t("The new order of play holds from the next round on."))
        return drawn

    def moment(self, scene: GameScene) -> str:
        return track.moment(scene, scene.game, scene.game.part)

    def after(self, scene: GameScene, periods: int) -> Until:
        """In an order that is kept, whole rounds are counted from the place that is up."""
        game = scene.state.game
        if game is not None and game.order.turns == "chart":
            return Until(ROUND, turns.segment_signal(game.part), periods)
        counted = game is not None and game.order.kept and not (game.order.picks or game.order.in_parts)
        here = acting.current_place(scene) if counted else None
        return Until(ROUND, here.key if here else None, periods)

    def lane_for(self, scene: GameScene, until: Until) -> Lane | None:
        game = scene.game
        if until.on != ROUND or game.order.in_parts:
            return None
        place = game.place(until.of or "")
        at = game.round + until.count
        if place and not game.has_gone(place):
            at -= 1
        return Lane(at, f"{self.spec.words.round} {at}", [])
