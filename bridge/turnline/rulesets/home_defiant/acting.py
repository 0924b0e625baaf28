"""Taking an action on one's turn: checking it, pricing it, and paying for it (T11, T13, RT6)."""

from msgspec.structs import replace

from turnline import PRONE, Move, Refusal, Scalar, invalid, t, who

from . import action_table, checks, forms, long_actions, moving, pricing, tags, turns
from .action_table import time_text
from .state import TURN, Attempt, GameScene, can_be_target, count_action


def take(scene: GameScene, move: Move) -> None:
    turn = turns.open_turn(scene, move.by)
    attempt = declare(scene, move, move.get("kind", move.action))
    if attempt.kind.effect == "run":
        moving.set_out(scene, move, attempt)
    (slots, spare), left = pricing.price(scene, move, attempt), max(TURN - turn.spent, 0)
    split = slots > left and (move["long"] or not move.forced)
    if split and not left:
        raise Refusal(
            t("{name} has spent all {turn} slots of this turn.", name=who(move.by), turn=TURN), "T11"
        )
    if split and not move["long"]:
        needed, rest = time_text(scene, slots), time_text(scene, left)
        takes = t(
            "{label} takes {needed}, with {rest} left.", label=attempt.kind.label, needed=needed, rest=rest
        )
        question = t("Start it as a long action? An attack can break it.")
        raise Refusal(f"{takes} {question}", "T13", confirm={"long": True})
    if not split:
        # Asked for now, before anything is paid, so that the GM can still call the action off.
        scene.need(checks.stats_for(scene, attempt))
    _use_potential(scene, move, attempt)
    count_action(scene.game)
    if slots > left and not split:
        scene.say(t("The GM lets {name} go past {turn} slots.", name=who(move.by), turn=TURN), "override")
    if split:
        long_actions.start(scene, turn, attempt, slots, spare)
    else:
        scene.game.creatures[move.by].spare = spare
        turn.spent, turn.touched = turn.spent + slots, True
        scene.game.stack.append(attempt)


def declare(scene: GameScene, move: Move, action: str) -> Attempt:
    id, kind, target = move.by, action_table.everything(scene, move.by)[action], move.get("target")
    if action == "move.stand" and target == id:
        target = None
    aims: list[str] = move.get("targets") or ([target] if target else [])
    for one in aims:
        if not can_be_target(scene, kind, one) or (one == id and kind.target and not kind.is_aid):
            raise Refusal(t("Pick someone else who is on the timeline."))
    args: dict[str, Scalar] = {
        name: value
        for name, value in move.args.items()
        if name not in ("target", "targets", "path", "kind", "slots", "long")
    }
    if action == "other":
        kind = replace(kind, check=forms.pair(move, "first", "second"))
        if move.get("attack"):
            if target in (None, id):
                raise invalid(t("An attack needs someone else as its target."), "target")
            kind = replace(
                kind,
                effect="attack",
                check=kind.check or action_table.STRIKE.check,
                against=action_table.STRIKE.against,
            )
    if action == "move.stand" and not move.forced and not scene.effects(target or id, PRONE):
        raise Refusal(t("{name} is not Prone.", name=who(target or id)), "A26")
    if kind.effect == "share":
        args["attribute"] = _attribute_to_lend(scene, move)
    first, path = aims[0] if aims else None, move.get("path", [])
    return Attempt(scene.new_key(), action, kind, id, first, args, path, "declared", aims=aims, rest=aims[1:])


def _attribute_to_lend(scene: GameScene, move: Move) -> str:
    """Unless the helper names one, the attribute in which they are furthest ahead."""
    check, named = move["check"], move.get("attribute")
    listed = (action_table.ACTIONS | action_table.REACTIONS).get(check)
    pool = listed.check if listed else ()
    if check == checks.HOLD:
        pool = checks.HOLD_POOL
    if named is None and pool:
        scene.need({move.by: pool, move["target"]: pool})
        return max(pool, key=lambda name: scene.stat(move.by, name) - scene.stat(move["target"], name))
    if named is None or (pool and named not in pool):
        choices = checks.named(scene, pool)
        raise invalid(
            t("Name one that the check uses: {choices}.", choices=choices)
            if pool
            else t("Name one that the check uses."),
            "attribute",
        )
    return str(named)


def _use_potential(scene: GameScene, move: Move, attempt: Attempt) -> None:
    points = attempt.kind.potential + move.get("potential", 0) + move.get("double", False)
    if tags.lacks_potential(scene, attempt.actor, points) and not move.forced:
        raise Refusal(
            t("{name} has less than {points} Potential.", name=who(attempt.actor), points=points), "RT22"
        )
    tags.spend_potential(scene, attempt.actor, points)
