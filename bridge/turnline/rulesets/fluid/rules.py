"""This is the Fluid ruleset, which hands most of the engine's calls to the modules beside it."""

from turnline import ROUND, Lane, Move, Ruleset, Until, manifest_fields, manifest_presets, t, who

from . import declaring, disputes
from .offers import ACTIONS, list_offers
from .state import MANIFEST, FluidState, GameScene, discard
from .track import build_outlook, build_track


class Fluid(Ruleset[FluidState]):
    id = "fluid"
    title = t("Fluid order (Flex RPG)")
    summary = t("Everyone declares, the GM orders the list, and dice settle only the disputes.")
    state = FluidState
    layout = "list"
    stats = manifest_fields(MANIFEST["stats"])
    options = manifest_fields(MANIFEST["options"])
    presets = manifest_presets(MANIFEST)
    actions = ACTIONS

    answer = staticmethod(disputes.pick)
    offers = staticmethod(list_offers)
    track = staticmethod(build_track)
    outlook = staticmethod(build_outlook)

    def start(self, scene: GameScene, move: Move) -> FluidState:
        return FluidState()

    def advance(self, scene: GameScene) -> bool:
        return disputes.roll(scene) or declaring.follow_handed_turn(scene) or declaring.let_fall(scene)

    def join(self, scene: GameScene, id: str) -> None:
        """Newcomers simply declare (RF8)."""

    def drop(self, scene: GameScene, id: str) -> None:
        if any(one.actor == id for one in scene.game.listed):
            scene[id].falling = True
            scene.say(t("{name} drops; what they declared stands until the GM resolves it.", name=who(id)))
        else:
            scene.take_out(id)

    def leave(self, scene: GameScene, id: str) -> None:
        discard(scene.game, {one.key for one in scene.game.listed if one.actor == id})
        # The GM is asked afresh, among those who are left.
        scene.withdraw(scene.prompts(disputes.PICK))

    def forget(self, scene: GameScene, id: str) -> None:
        discard(scene.game, {one.key for one in scene.game.resolved if one.actor == id})

    def moment(self, scene: GameScene) -> str:
        return t("Round {number}", number=scene.game.number)

    def lane_for(self, scene: GameScene, until: Until) -> Lane | None:
        number = scene.game.number + until.count
        return Lane(number, t("Round {number}", number=number), []) if until.on == ROUND else None
