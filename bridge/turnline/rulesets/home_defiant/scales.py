"""The four scales of time, changing between them, and the one-off roll for order (T1, T8, T9, RT21)."""

from functools import cache

from turnline import Field, Move, Offer, Refusal, clock, names, offer, secret, t
from turnline.orders.parts import gm_actions
from turnline.orders.timeline import order

from . import action_table, long_actions, opening, rolloff, turns
from .state import GameScene, LongAction, Scale, slot_seconds, slots_for

TITLES = {id: t(title) for id, title in action_table.MANIFEST["options"]["scale"]["choices"].items()}
TIES = ["focus", "dexterity"]
_UNITS = {60: t("1 minute"), 3600: t("1 hour"), 86400: t("1 day")}


def ties(scale: Scale) -> list[str]:
    return list(TIES) if scale == "encounter" else []


def heading(scene: GameScene) -> str:
    seconds, title = slot_seconds(scene), TITLES[scene.game.scale]
    time = _UNITS.get(seconds) or clock(seconds)
    return title if seconds == 1 else t("{title}, {time} a slot", title=title, time=time)


def _mid_turn(scene: GameScene) -> bool:
    return bool(scene.game.stack) or any(turn.touched for turn in scene.game.turns)


_BETWEEN_TURNS = t("The scale changes only between turns.")


def set_scale(scene: GameScene, move: Move) -> None:
    game = scene.game
    if game.stack:
        raise Refusal(_BETWEEN_TURNS, "RT21")
    if move["scale"] == game.scale:
        raise Refusal(t("It is {title} already.", title=TITLES[game.scale]))
    for turn in reversed(list(game.turns)):
        turns.close(scene, turn, game.now, "")
    left = [(long, _seconds_left(scene, long)) for long in long_actions.under_way(scene)]
    rolloff.call_off(scene)
    game.scale, game.ties, game.now = move["scale"], ties(move["scale"]), 0
    scene.need({id: scene.rules.needs(scene, id) for id in scene.present})
    game.markers, game.results, game.arriving, game.arrivals = {}, [], scene.present, 0
    game.actions_played, game.exposed = 0, None
    for long, seconds in left:
        long.total, long.paid, long.paid_until = max(slots_for(scene, seconds), 1), 0, 0
        long.spare = long.total * slot_seconds(scene) - max(seconds, 1)
    for creature in game.creatures.values():
        creature.delay, creature.fired_on, creature.call, creature.reacted = None, None, "", 0
    scene.say(t("Play moves to {title}.", title=TITLES[game.scale]), "event")
    for effect in list(scene.state.effects):
        if effect.until and effect.until.of is not None:
            scene.expire(effect)
    scene.label = t("the change to {title}", title=TITLES[game.scale])


def _seconds_left(scene: GameScene, long: LongAction) -> int:
    slots = long.total - long.paid + max(long.paid_until - scene.game.now, 0)
    return slots * slot_seconds(scene) - long.spare


def roll_order(scene: GameScene, move: Move) -> None:
    """Orders those named among themselves, in the slot that they share. It is forgotten as they move on."""
    game, ids = scene.game, move["targets"]
    for id in ids:
        order.check_on_timeline(scene, id)
    at = game.markers[ids[0]].at
    acting = [turn for id in ids if (turn := game.turn_of(id))]
    if any(game.markers[id].at != at for id in ids):
        raise Refusal(t("Only those who share a slot need to roll for their order."), "T9")
    if any(turn.waits_for or not game.together for turn in acting):
        raise Refusal(t("A turn in progress is never displaced."), "RT9")
    scene.need(dict.fromkeys(ids, (*TIES, "martial")))
    hits = dict(zip(ids, opening.roll_order(scene, ids), strict=True))
    score = {id: (-hits[id], *(-scene.stat(id, stat) for stat in TIES)) for id in ids}
    ranked = sorted(ids, key=score.__getitem__)
    for turn in acting:
        turn.waits_for = [other.actor for other in acting if score[other.actor] < score[turn.actor]]
    if not acting:
        taking = iter(ranked)
        order.pin(game, [next(taking) if id in score else id for id in order.queue(scene, at)])
    text = t("The roll puts {names} in that order.", names=names(ranked))
    scene.say(text if sum(not scene.is_hidden(id) for id in ids) > 1 else secret(text))
    scene.label = t("the roll for order")


_ROLL = offer(
    "roll_order",
    t("Roll for order"),
    Field("targets", "targets", t("Who"), min=2),
    place="menu",
    help=t("Focus + Martial, once, among some who share a slot."),
)


@cache
def _change(scale: Scale, why: str) -> Offer:
    field = Field.choice("scale", t("Scale"), TITLES.items(), default=scale)
    return offer("set_scale", t("Change the scale"), field, place="menu", why=why, rule="RT21")


def offers(scene: GameScene) -> tuple[Offer, ...]:
    return _change(scene.game.scale, _BETWEEN_TURNS if _mid_turn(scene) else ""), _ROLL


ACTIONS = gm_actions(set_scale, roll_order)
