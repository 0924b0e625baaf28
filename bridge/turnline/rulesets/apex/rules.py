"""This is the Apex ruleset, which hands most of the engine's calls to the modules beside it."""

from collections.abc import Iterable, Mapping

from turnline import ROUND, Lane, Move, Offer, Ruleset, Scalar, Until, manifest_fields, manifest_presets, t

from . import listed, turns
from .offers import ACTIONS, canon_moment, instigation, list_offers
from .state import MANIFEST, ApexState, GameScene
from .track import build_outlook, build_track, cycle_name, heading

COUNTER_LABELS = {"slots": t("Slots")}


class Apex(Ruleset[ApexState]):
    id = "apex"
    title = "Apex"
    counter_labels = COUNTER_LABELS
    summary = t("Phases go by Reaction Time, and slots spent on triggers are missing from your next one.")
    state = ApexState
    stats = manifest_fields(MANIFEST["stats"])
    options = manifest_fields(MANIFEST["options"])
    presets = manifest_presets(MANIFEST)
    actions = ACTIONS

    advance = staticmethod(turns.advance)
    hand_on = staticmethod(turns.hand_on)
    join_all = staticmethod(turns.join_all)
    track = staticmethod(build_track)
    outlook = staticmethod(build_outlook)
    moment = staticmethod(heading)

    def offers(self, scene: GameScene) -> Iterable[Offer]:
        return list_offers(scene, self)

    def openings(self, scene: GameScene) -> Iterable[Offer]:
        return [instigation(scene, "start"), canon_moment(scene, "main")]

    def start(self, scene: GameScene, move: Move) -> ApexState:
        scene.state.game = ApexState("canon")
        opening = turns.instigate if move.action == "start" else turns.canon_moment
        opening(scene, move)
        return scene.game

    def join(self, scene: GameScene, id: str) -> None:
        turns.join_all(scene, [id])

    def leave(self, scene: GameScene, id: str) -> None:
        """Their place stays, and they get no refill (RP9, RP10)."""
        game = scene.game
        own = {spot.key for spot in game.order if spot.holder == id}
        game.done += [key for key in game.active if key in own]
        game.active = [key for key in game.active if key not in own]
        game.late = [other for other in game.late if other != id]

    def forget(self, scene: GameScene, id: str) -> None:
        game = scene.game
        for spot in game.order:
            spot.gone = spot.gone or spot.holder == id
        game.bonds.pop(id, None)
        if any(taken.actor == id for taken in game.actions):
            game.actions = []

    def stats_changed(self, scene: GameScene, id: str, before: Mapping[str, Scalar]) -> None:
        if any(spot.holder == id and not spot.gone for spot in scene.game.order):
            listed.follow_stats(scene, id, before)

    def after(self, scene: GameScene, periods: int) -> Until:
        """The nth return to the place where it began (RP2); before any phase, the nth cycle's end."""
        game = scene.state.game
        spot = game.active[0] if game and game.stage == "cycle" and game.active else None
        return Until(ROUND, spot, periods)

    def next_turn_time(self, scene: GameScene, id: str) -> Until | None:
        own = (spot.key for spot in scene.game.order if spot.holder == id and not spot.gone)
        return Until(ROUND, next(own, None))

    def lane_for(self, scene: GameScene, until: Until) -> Lane | None:
        game = scene.game
        if until.on != ROUND or game.stage != "cycle":
            return None
        if until.of is None:
            number = max(game.cycle, 1) + until.count
        else:
            number = game.cycle + until.count - (until.of not in game.passed)
        return Lane(number, cycle_name(number), [])
