"""The ruleset itself: what happens next when nobody has to decide, and where each question is sent."""

from collections.abc import Container, Iterable, Iterator, Mapping
from typing import Any

from turnline import (
    CLOCK,
    Action,
    Choice,
    Lane,
    Move,
    Offer,
    Prompt,
    Until,
    manifest_fields,
    manifest_presets,
    phrase,
    t,
    who,
)
from turnline.orders.timeline import TimelineRules, order
from turnline.orders.timeline import track as timeline_track

from . import (
    acting,
    action_stack,
    action_table,
    costs,
    delays,
    engagement,
    gear,
    instincts,
    long_actions,
    opening,
    reactions,
    rolloff,
    scales,
    tags,
    turns,
)
from .checks import CALLED, called
from .offers import turn_offers
from .state import (
    TURN,
    Creature,
    DefiantState,
    GameScene,
    count_action,
    is_charged,
    scale_of,
    slot_seconds,
    slots_for,
)
from .track import build_outlook, build_track

_FORMER_DEFAULTS = {1: {"ask_engaged": False, "own_exploit": False}}


class HomeDefiant(TimelineRules[DefiantState]):
    id = "home-defiant"
    title = "Home Defiant"
    summary = t("A timeline: every action costs time, and a short turn comes round sooner.")
    state = DefiantState
    version = 2
    former_defaults = _FORMER_DEFAULTS
    period = phrase("slot")
    skip_cost = TURN
    stats = manifest_fields(action_table.MANIFEST["stats"])
    options = manifest_fields(action_table.MANIFEST["options"])
    presets = manifest_presets(action_table.MANIFEST)
    checks = CALLED
    check_help = t("They pass with as many hits as the difficulty.")
    orders = (
        Choice("dodge", t("Dodge")),
        Choice("dive", t("Dive")),
        Choice("sacrifice", t("Sacrifice for a neighbour")),
        Choice("defend", t("Defend a neighbour")),
        Choice("consent", t("Be Defended")),
        Choice("exploit", t("Exploit foes in reach or engaged")),
        Choice("footing", t("Resist with the higher attribute")),
        Choice("call", t("Leave the call to chance")),
        Choice(instincts.ORDER, t("As an NPC, answer for itself (“Ask me” follows the table’s option)")),
    )

    check = staticmethod(called)
    drop = staticmethod(turns.drop)
    charges_movement = staticmethod(is_charged)
    carried_gear = staticmethod(gear.carried)
    give_gear = staticmethod(gear.give)
    make_gear = staticmethod(gear.make)
    gear_forms = gear.FORMS
    lasting_counters = (tags.POTENTIAL,)
    counter_labels = tags.COUNTER_LABELS
    soak = staticmethod(tags.soak)
    begin = staticmethod(turns.begin)
    close = staticmethod(turns.close)
    leave_out_plans = staticmethod(long_actions.leave_out_plans)
    track = staticmethod(build_track)
    outlook = staticmethod(build_outlook)

    def __init__(self) -> None:
        self.actions = {
            **dict.fromkeys((*action_table.ACTIONS, "custom"), Action(acting.take, closed=turns.NOT_UP)),
            **dict.fromkeys(("spend", "end_turn"), Action(self.spend, closed=turns.NOT_UP)),
        }
        for part in (reactions, long_actions, delays, scales, tags, costs):
            self.actions |= part.ACTIONS
        super().__init__()

    # Setting up

    def check_options(self, options: Mapping[str, Any]) -> None:
        action_table.check_options(options)

    def preparations(self, scene: GameScene) -> Iterable[Offer]:
        return costs.offers(action_table.cost_key(scene))

    def needs(self, scene: GameScene, id: str) -> Iterable[str]:
        return super().needs(scene, id) if scale_of(scene) == "encounter" else ()

    def start(self, scene: GameScene, move: Move) -> DefiantState:
        scale = scale_of(scene)
        return DefiantState(
            "slot",
            scales.ties(scale),
            arriving=scene.present,
            scale=scale,
            creatures={id: Creature() for id in scene.present},
        )

    # Coming and going

    def join(self, scene: GameScene, id: str) -> None:
        scene.game.creatures.setdefault(id, Creature())
        super().join(scene, id)

    def leave(self, scene: GameScene, id: str) -> None:
        turns.stop_plans(scene, id)
        tags.let_go(scene, id)
        engagement.leave(scene, id)
        super().leave(scene, id)

    def forget(self, scene: GameScene, id: str) -> None:
        super().forget(scene, id)
        del scene.game.creatures[id]

    # Turns

    def spend(self, scene: GameScene, move: Move) -> None:
        turn = turns.open_turn(scene, move.by)
        count_action(scene.game)
        turn.spent += move.get("slots", 0)
        if move.get("slots") and turn.spent > TURN:
            scene.say(t("The GM lets {name} go past {turn} slots.", name=who(move.by), turn=TURN), "override")
        scene.label = t("{name}’s turn", name=who(move.by))
        self.end(scene, turn)

    def advance(self, scene: GameScene) -> bool:
        if opening.add_markers(scene) or rolloff.queue_latecomers(scene):
            return True
        if scene.game.stack:
            return action_stack.advance(scene)
        return delays.fire(scene) or self._run_turns(scene) or _open_turns(scene)

    def hand_on(self, scene: GameScene, mob: Container[str]) -> Iterator[str]:
        game = scene.game
        due = any(long.paid_until <= game.now for long in long_actions.paid_up(scene))
        fired = any(delay.fired for delay in delays.delaying(scene).values())
        if game.together or game.stack or due or fired or rolloff.ties(scene, order.queue(scene, game.now)):
            return
        for id in order.next_of_mob(scene, mob):
            if game.creatures[id].long:
                return
            turns.begin(scene, id)
            yield id

    def _run_turns(self, scene: GameScene) -> bool:
        game = scene.game
        for turn in game.active:
            creature = game.creatures[turn.actor]
            if creature.interrupted:
                game.stack.append(creature.interrupted)
                creature.interrupted = None
            elif long_actions.is_due(scene, turn) and scene.is_away(turn.actor):
                long_actions.carry_on(scene, turn)
            # With someone delaying, the GM needs the chance to fire that Delay on the turn's last action.
            # A turn that stayed open for someone hidden would give them away.
            elif turn.spent >= TURN and all(map(scene.is_hidden, delays.delaying(scene))):
                self.end(scene, turn)
            else:
                continue
            return True
        return False

    def answer(self, scene: GameScene, prompt: Prompt, move: Move) -> None:
        (rolloff if prompt.kind == rolloff.CALL else action_stack).answer(scene, prompt, move)

    # What people see

    def offers(self, scene: GameScene) -> list[Offer]:
        return [
            *turn_offers(scene),
            *long_actions.offers(scene),
            *delays.offers(scene),
            *reactions.offers(scene),
            *self.overrides.offers(scene),
            *tags.offers(scene),
            *scales.offers(scene),
        ]

    def after(self, scene: GameScene, periods: int) -> Until:
        return Until(CLOCK, count=scene.state.seconds + periods * slot_seconds(scene))

    def next_turn_time(self, scene: GameScene, id: str) -> Until | None:
        game = scene.game
        slots = order.landing(game, id) - game.now if id in game.markers else 0
        return self.after(scene, slots) if slots > 0 else None

    def lane_for(self, scene: GameScene, until: Until) -> Lane | None:
        if until.on != CLOCK:
            return None
        return timeline_track.lane(
            scene.game, scene.game.now + slots_for(scene, until.count - scene.state.seconds)
        )


def _open_turns(scene: GameScene) -> bool:
    """Moves the clock to the earliest marker, settles its ties, and starts whoever is up."""
    game = scene.game
    if game.turns and not game.together:
        return False
    paid_up = long_actions.paid_up(scene)
    if due := next((long for long in paid_up if long.paid_until <= game.now), None):
        long_actions.resolve(scene, due)
        return True
    at = order.next_slot(scene)
    if at is None or (at > game.now and game.turns):
        return False
    if at > game.now:
        at = min([at, *(long.paid_until for long in paid_up)])
        slots, game.now = at - game.now, at
        rolloff.call_off(scene)
        scene.pass_time(slots * slot_seconds(scene))
    elif game.together:
        for id in order.queue(scene, at):
            turns.begin(scene, id)
    elif not rolloff.settle(scene, slot := order.queue(scene, at)):
        if scene.prompts(rolloff.CALL):
            return False
        turns.begin(scene, slot[0]).early = game.exposed is not None
    return True
