"""The one ruleset behind every round-based game. What differs between them is in the manifest."""

from collections.abc import Container, Iterable, Iterator, Mapping
from typing import Any

from ...engine.action import Action, because
from ...engine.fields import Field
from ...engine.model import Move, Prompt, Until
from ...engine.offers import Offer, offer
from ...engine.ruleset import Ruleset
from ...engine.scene import ROUND
from ...engine.text import who
from ...engine.track import Lane, Track
from ..manifest import check_presets
from ..parts import NEXT_BUTTON, gm_actions
from . import acting, choices, dealing, offers, places, scoring, track, turns
from .choices import NUMBERED, Order
from .hooks import Hooks
from .manifest import read
from .overrides import RoundOverrides, set_card, set_score
from .state import GameScene, Rounds

_FIRST = Field.choice(
    "first", "The side that opens", (("pc", "The PCs"), ("npc", "The NPCs")), optional=True, folded=True
)
_SURPRISED = Field("targets", "targets", "Who is surprised", min=1)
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
        self.fleeting_stats = tuple(stat.field.name for stat in spec.stats if stat.fleeting)
        self.takes_initiative = spec.order.score in NUMBERED
        fields = choices.fields_for(spec.order)
        names = fields if "all" in spec.options else spec.options
        self.options = tuple(fields[name] for name in names)
        self.overrides = RoundOverrides()
        self.actions = {
            "take_turn": Action(acting.take_turn, closed=because("{actor} cannot take the turn now.")),
            "end_turn": Action(acting.end_turn, closed=_NOT_UP),
            "hold": Action(acting.hold, closed=because("{actor} cannot wait now.")),
            "step_in": Action(acting.step_in, closed=because("{actor} is not waiting to step in.")),
            "interrupt": Action(acting.interrupt, closed=because("{actor} has no such interrupt.")),
            "hand_over": Action(acting.end_turn, "gm", "latest", because("They cannot go next.")),
            "rest_go_slow": Action(acting.rest_go_slow, "gm", "latest"),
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
        token, game = scene.cast[id].token, scene.state.game
        is_given = (token and token.initiative is not None) or (game and id in game.from_tabletop)
        return scoring.needs(scene, self.order(scene), is_given=bool(is_given))

    def openings(self, scene: GameScene) -> Iterator[Offer]:
        order = self.order(scene)
        fields = [_FIRST] if order.has_opener else []
        yield offer("start", "Start", *fields, **NEXT_BUTTON)
        if order.surprise != "none":
            yield offer("start_surprised", "Start with surprise", _SURPRISED)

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
            scene.say(f"{who(id)} is surprised.")
            if order.surprise == "turn":
                game.forfeits[id] = "surprised"
                acting.block_reaction(scene, id)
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
        game, here = scene.game, acting.current_place(scene)
        if game.order.fall_moves and here and here.actor != id and not game.order.picks:
            for place in game.places_of(id):
                places.move_before(scene, place, here)
                places.mark_gone(scene, [place])
                place.moved, place.why = True, "Fell here"
        if game.order.dying and scene[id].side == "pc" and scene[id].counters.get("health") == 0:
            scene[id].falling = True
            scene.say(f"{who(id)} is down.", "fall")
        else:
            scene.take_out(id)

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

    def forget(self, scene: GameScene, id: str) -> None:
        game = scene.game
        places.remove(scene, [place for place in game.places if place.actor == id])
        game.turns = [turn for turn in game.turns if turn.actor != id]
        game.from_tabletop.pop(id, None)

    def offers(self, scene: GameScene) -> Iterator[Offer]:
        yield from offers.offers(scene)
        yield from self.overrides.offers(scene)

    def track(self, scene: GameScene) -> Track:
        drawn = track.draw(scene)
        if self.order(scene) != scene.game.order:
            drawn.notices.append("The new order of play holds from the next round on.")
        return drawn

    def moment(self, scene: GameScene) -> str:
        return track.moment(scene, scene.game, scene.game.part)

    def after(self, scene: GameScene, periods: int) -> Until:
        """In an order that is kept, whole rounds are counted from the place that is up."""
        game = scene.state.game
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
