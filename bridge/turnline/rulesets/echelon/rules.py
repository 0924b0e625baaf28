"""This is the Echelon ruleset, which hands most of the engine's calls to the modules beside it."""

from collections.abc import Iterable

from turnline import (
    Field,
    Lane,
    Move,
    Offer,
    Ruleset,
    Until,
    manifest_fields,
    manifest_presets,
    offer,
    phrase,
    t,
)

from . import stages, totals, turns
from .offers import ACTIONS, list_offers, pending_question
from .state import (
    AFTERWARDS,
    MANIFEST,
    TURN,
    Activation,
    EchelonState,
    GameScene,
    is_combatant,
    own_turn,
    turn_name,
)
from .track import build_outlook, build_track


class Echelon(Ruleset[EchelonState]):
    id = "echelon"
    title = "Echelon"
    summary = t("Turns go by SPD, and all damage lands together when the sequence ends.")
    state = EchelonState
    period = phrase("sequence")
    stats = manifest_fields(MANIFEST["stats"])
    fleeting_stats = ("onlooker",)
    options = manifest_fields(MANIFEST["options"])
    presets = manifest_presets(MANIFEST)
    actions = ACTIONS

    takes_effect = staticmethod(totals.takes_effect)
    inflict = staticmethod(totals.inflict)
    hand_on = staticmethod(turns.hand_on)
    fights = staticmethod(is_combatant)
    offers = staticmethod(list_offers)
    track = staticmethod(build_track)
    outlook = staticmethod(build_outlook)

    def openings(self, scene: GameScene) -> Iterable[Offer]:
        return [*super().openings(scene), offer("start_narrative", t("Start in narrative play"))]

    def needs(self, scene: GameScene, id: str) -> Iterable[str]:
        """An arrival has a place without SPD, and is asked for it when a Combat Sequence is arranged."""
        return ["spd"] if scene.state.game is None and is_combatant(scene, id) else []

    def start(self, scene: GameScene, move: Move) -> EchelonState:
        if move.action == "start_narrative":
            return EchelonState("narrative", precedence=scene.present)
        return EchelonState("turns", number=1, precedence=scene.present)

    def advance(self, scene: GameScene) -> bool:
        if stages.arrange(scene):
            return True
        if scene.game.stage == "narrative":
            return stages.open_checklist(scene)
        steps = (turns.follow_corrections, turns.pass_on, stages.total_unasked)
        return scene.game.stage == "turns" and any(step(scene) for step in steps)

    def join(self, scene: GameScene, id: str) -> None:
        """An arrival is a Non-Combatant until the next sequence (RE9), and nobody acts twice."""
        game = scene.game
        if id not in game.precedence:
            game.precedence.append(id)
        if not game.opened or own_turn(game.done, id):
            return
        if game.stage == "turns":
            game.waiting.append(Activation(scene.new_key(), id, AFTERWARDS, 1, "arrival"))
        elif game.stage == "narrative":
            game.waiting.append(stages.narrative_turn(scene, id))

    def leave(self, scene: GameScene, id: str) -> None:
        game = scene.game
        game.waiting = [turn for turn in game.waiting if turn.actor != id]
        for turn in [turn for turn in game.active if turn.actor == id]:
            turns.finish(scene, turn)

    def forget(self, scene: GameScene, id: str) -> None:
        game = scene.game
        game.done = [turn for turn in game.done if turn.actor != id]
        game.precedence = [other for other in game.precedence if other != id]
        game.pending = [entry for entry in game.pending if entry.target != id]
        game.chosen.pop(id, None)

    def ending(self, scene: GameScene) -> Iterable[Field]:
        return [pending_question(scene)]

    def finish(self, scene: GameScene, move: Move) -> None:
        stages.end_encounter(scene, move)

    def moment(self, scene: GameScene) -> str:
        game = scene.game
        if game.stage == "narrative":
            return t("Narrative play")
        is_before_the_next = game.stage == "declare" and not game.recapping
        return t("Combat Sequence {number}", number=game.number + 1 if is_before_the_next else game.number)

    def lane_for(self, scene: GameScene, until: Until) -> Lane | None:
        at = int(until.of or 0) if until.on == TURN else -1
        return Lane(at, turn_name(at), []) if scene.game.stage == "turns" and at > scene.game.now else None
