"""Actions that outlast a turn, and the check that keeps one going under attack (T13 to T15, RT11, RT12)."""

from collections.abc import Iterator

from turnline import Action, Field, Move, Offer, Refusal, because, invalid, offer, phrase, plural, t, who
from turnline.orders.parts import gm_actions
from turnline.orders.timeline import Turn, order

from . import checks
from .action_table import time_text
from .state import TURN, Attempt, GameScene, LongAction, count_action, npc_secret

_ENDLESS = 10**9


def name(long: LongAction) -> str:
    return str(long.attempt.args.get("note") or long.attempt.kind.label)


def _title(scene: GameScene, long: LongAction) -> str:
    if long.attempt.action == "other" and not long.attempt.args.get("note"):
        return t("a long action")
    return npc_secret(scene, long.attempt.actor, name(long), t("a long action"))


def _progress(scene: GameScene, long: LongAction) -> str:
    return npc_secret(
        scene,
        long.attempt.actor,
        ": " + t("{paid} of {time} paid", paid=long.paid, time=time_text(scene, long.total)),
    )


def under_way(scene: GameScene) -> list[LongAction]:
    return [creature.long for creature in scene.game.creatures.values() if creature.long]


def start(scene: GameScene, turn: Turn, attempt: Attempt, slots: int, spare: int) -> None:
    lose(scene, turn.actor, willingly=True)
    long = scene.game.creatures[turn.actor].long = LongAction(attempt, slots, 0, 0, spare=spare)
    _pay(scene, turn, long)
    _tell(scene, long, phrase("{name} starts {title}{progress}."))


def _tell(scene: GameScene, long: LongAction, message: str) -> None:
    id = long.attempt.actor
    text = t(message, name=who(id), title=_title(scene, long), progress=_progress(scene, long))
    scene.outcome(text, involved=[id])


def is_due(scene: GameScene, turn: Turn) -> bool:
    """Whether this turn has to open with Continue or Abandon."""
    long = scene.game.creatures[turn.actor].long
    return long is not None and long.paid < long.total and turn.spent < TURN


def carry_on(scene: GameScene, turn: Turn) -> None:
    long = scene.game.creatures[turn.actor].long
    assert long is not None
    count_action(scene.game)
    _pay(scene, turn, long)
    _tell(scene, long, phrase("{name} continues {title}{progress}."))
    if long.paid == long.total and scene.option("long_resolves") == "payment":
        resolve(scene, long)


def _pay(scene: GameScene, turn: Turn, long: LongAction) -> None:
    part = min(TURN - turn.spent, long.total - long.paid)
    turn.spent, turn.touched = turn.spent + part, True
    long.paid, long.paid_until = long.paid + part, scene.game.now + turn.spent


def paid_up(scene: GameScene) -> list[LongAction]:
    """Those that are paid for, and wait for the clock."""
    return [long for long in under_way(scene) if long.paid >= long.total]


def resolve(scene: GameScene, long: LongAction) -> None:
    scene.game.creatures[long.attempt.actor].long = None
    scene.game.stack.append(long.attempt)


def leave_out_plans(scene: GameScene, id: str) -> None:
    """Players know neither what an NPC is busy with nor for how long, so in their forecasts it goes on."""
    if (long := scene.game.creatures[id].long) and scene[id].side == "npc":
        long.total, long.paid, long.waived = _ENDLESS, 0, False


def resolves_at(scene: GameScene, long: LongAction) -> int:
    """If nothing else moves its owner's marker."""
    if long.paid >= long.total:
        return long.paid_until
    id, unpaid = long.attempt.actor, long.total - long.paid
    turn = scene.game.turn_of(id)
    resumes = scene.game.now if turn and is_due(scene, turn) else order.landing(scene.game, id)
    return resumes + (unpaid if scene.option("long_resolves") == "clock" else (unpaid - 1) // TURN * TURN)


def lose(scene: GameScene, id: str, *, willingly: bool = False) -> None:
    """Neither its time nor its resources come back."""
    creature = scene.game.creatures[id]
    if long := creature.long:
        creature.long = None
        title, time = _title(scene, long), time_text(scene, long.paid)
        if willingly:
            exact = t(
                "{name} gives up {title}, and the {time} paid for it.", name=who(id), title=title, time=time
            )
            plain = t("{name} gives up {title}.", name=who(id), title=title)
        else:
            exact = t(
                "{name} loses {title}, and the {time} paid for it.", name=who(id), title=title, time=time
            )
            plain = t("{name} loses {title}.", name=who(id), title=title)
        scene.say(npc_secret(scene, id, exact, plain), "event")


def hold(scene: GameScene, id: str, hits: int, attack: str = "") -> None:
    """Someone has been attacked with so many hits. `attack` says by whom, for the prompt for real dice."""
    long = scene.game.creatures[id].long
    if long is None or not hits:
        return
    if long.waived:
        long.waived = False
        scene.say(t("{name} keeps going: the GM waived the check.", name=who(id)))
        return
    check = checks.Check(id, checks.HOLD, checks.HOLD_POOL, phrase("{pool} to keep going"))
    if checks.roll(scene, check, about=attack)[0] >= hits:
        scene.say(t("{name} keeps going.", name=who(id)))
    else:
        lose(scene, id)


def continue_(scene: GameScene, move: Move) -> None:
    turn = scene.game.turn_of(move.by)
    if turn is None or scene.game.stack:
        raise Refusal(t("Wait until the reactions are settled."))
    carry_on(scene, turn)


def abandon(scene: GameScene, move: Move) -> None:
    lose(scene, move.by, willingly=True)


# The GM's overrides


def _chosen(scene: GameScene, move: Move) -> LongAction:
    creature = scene.game.creatures.get(move["target"])
    if creature is None or creature.long is None:
        raise Refusal(t("{name} has no long action.", name=who(move["target"])))
    return creature.long


def adjust_long(scene: GameScene, move: Move) -> None:
    long = _chosen(scene, move)
    long.total, long.paid = move.get("total", long.total), move.get("paid", long.paid)
    if "total" in move.args:
        long.spare = 0
    if long.paid > long.total:
        raise invalid(t("It takes only {amount} in all.", amount=plural(long.total, "slot")), "paid")
    scene.say(
        t(
            "The GM adjusts {name}’s long action{progress}.",
            name=who(long.attempt.actor),
            progress=_progress(scene, long),
        ),
        "override",
    )


def finish_long(scene: GameScene, move: Move) -> None:
    long = _chosen(scene, move)
    scene.say(
        t("The GM has {name} finish {title} now.", name=who(long.attempt.actor), title=_title(scene, long)),
        "override",
    )
    resolve(scene, long)


def break_long(scene: GameScene, move: Move) -> None:
    id = _chosen(scene, move).attempt.actor
    scene.say(t("The GM breaks {name}’s long action.", name=who(id)), "override")
    lose(scene, id)


def force_check(scene: GameScene, move: Move) -> None:
    long = _chosen(scene, move)
    long.waived = False
    scene.say(
        t(
            "The GM has {name} check against {amount}.",
            name=who(long.attempt.actor),
            amount=plural(move["hits"], "hit"),
        ),
        "override",
    )
    hold(scene, long.attempt.actor, move["hits"])


def waive_check(scene: GameScene, move: Move) -> None:
    long = _chosen(scene, move)
    long.waived = True
    scene.say(t("The GM waives {name}’s next check to keep going.", name=who(long.attempt.actor)), "override")


_PAID = Field.number("paid", t("Slots paid"), optional=True)
_TOTAL = Field.number("total", t("Slots in all"), 1, optional=True)
_OVERRIDES = (
    ("adjust_long", t("Adjust it"), (_PAID, _TOTAL)),
    ("finish_long", t("Finish it now"), ()),
    ("break_long", t("Break it"), ()),
    ("force_check", t("Force a check"), (Field.number("hits", t("Hits to match"), 1, 200),)),
    ("waive_check", t("Waive its next check"), ()),
)


def offers(scene: GameScene) -> Iterator[Offer]:
    busy = [long.attempt.actor for long in under_way(scene)]
    if not busy:
        return
    due = {turn.actor for turn in scene.game.active if is_due(scene, turn)}
    for id in busy:
        place = "main" if id in due else "card"
        yield offer(
            "abandon", t("Abandon the long action"), actor=id, place=place, help=t("Nothing comes back.")
        )
    whose = Field.target(among=busy, why=t("They have no long action."))
    for action, label, fields in _OVERRIDES:
        yield offer(action, label, whose, *fields, place="card", group=t("Long action"))


_NONE = because("{actor} has no long action to pay for now.", "T13")
ACTIONS = {
    "continue": Action(continue_, closed=_NONE),
    "abandon": Action(abandon, closed=_NONE),
} | gm_actions(
    adjust_long,
    finish_long,
    break_long,
    force_check,
    waive_check,
    closed=because("Nobody has a long action."),
)
