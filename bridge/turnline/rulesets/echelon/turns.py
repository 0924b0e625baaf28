"""Taking turns: Action Slots, the chosen Turn, "me next", and passing the turn on."""

from collections.abc import Container, Iterator

from turnline import Move, Refusal, t, who

from . import totals
from .state import (
    AFTERWARDS,
    FAST,
    LAST_TURN,
    TURN,
    Activation,
    GameScene,
    Tie,
    own_turn,
    put_before,
    put_by_spd,
    queue,
    tie,
    turn_name,
)


def begin(scene: GameScene, turn: Activation) -> None:
    """A turn that was set aside comes back without starting twice."""
    scene.game.active.append(turn)
    if turn.begun:
        scene.resume_turn(turn.actor)
    else:
        turn.begun = True
        scene.begin_turn(turn.actor)


def set_aside(scene: GameScene, turn: Activation) -> None:
    scene.game.active.remove(turn)
    scene.game.waiting.append(turn)
    scene.suspend_turn(turn.actor)


def cancel(scene: GameScene, waiting: list[Activation]) -> None:
    """Takes away turns that are still to come. One that had begun and was set aside ends."""
    keys = {turn.key for turn in waiting}
    scene.game.waiting = [turn for turn in scene.game.waiting if turn.key not in keys]
    for turn in waiting:
        if turn.begun:
            scene.end_turn(turn.actor)


def finish(scene: GameScene, turn: Activation) -> None:
    """Unused slots are lost (RE9)."""
    scene.game.active.remove(turn)
    scene.game.done.append(turn)
    scene.end_turn(turn.actor)


def pass_on(scene: GameScene) -> bool:
    """Starts the next turn of a Combat Sequence. An empty Turn goes by without a stop (E8)."""
    game = scene.game
    if game.active or (game.now == AFTERWARDS and not game.waiting):
        return False
    turn = next(iter(queue(scene)), None)
    at = turn.at if turn else AFTERWARDS
    if game.now == 0 < at and game.pending and scene.option("early_turn_zero"):
        totals.land(scene, game.pending, early=True)
        return True
    while game.now < at:
        game.now += 1
        scene.signal(TURN, str(game.now))
    if turn:
        game.waiting.remove(turn)
        begin(scene, turn)
    return True


def hand_on(scene: GameScene, mob: Container[str]) -> Iterator[str]:
    game = scene.game
    for turn in queue(scene):
        if game.active or turn.at != game.now or turn.actor not in mob:
            return
        game.waiting.remove(turn)
        begin(scene, turn)
        yield turn.actor


def follow_corrections(scene: GameScene) -> bool:
    """Reseats those who have yet to act when the GM corrects their SPD. Effects do not count (RE5)."""
    game, changed = scene.game, False
    for turn in list(game.waiting):
        base = scene[turn.actor].stats.get("spd")
        if turn.base is None or base is None or base == turn.base or turn.used:
            continue
        turn.spd, turn.base, changed = turn.spd + int(base) - turn.base, int(base), True
        if turn.basis != "extra":
            put_by_spd(game, turn)
        elif turn.spd < FAST:
            cancel(scene, [turn])
    return changed


def current(scene: GameScene, id: str) -> Activation:
    for turn in scene.game.active:
        if turn.actor == id:
            return turn
    raise out_of_turn(scene, Move("", id))


def out_of_turn(scene: GameScene, move: Move) -> Refusal:
    game, name = scene.game, who(move.by)
    if game.stage == "declare":
        return Refusal(t("The next Combat Sequence has not begun."), "E16")
    if game.stage == "turns":
        return Refusal(t("It is not {name}’s turn.", name=name), "E8")
    if own_turn(game.done, move.by):
        return Refusal(t("{name} has acted in this Narrative Sequence.", name=name), "E2")
    return Refusal(t("The PCs act first."), "E2")


def act(scene: GameScene, move: Move) -> None:
    """Spends an Action Slot, on something that lands on a target or on anything else (E6)."""
    id, turn = move.by, current(scene, move.by)
    turn.used += 1
    if move.action == "act":
        if move.get("text"):
            scene.say(t("{name} acts: {text}", name=who(id), text=move["text"]))
        else:
            scene.say(t("{name} acts.", name=who(id)))
    else:
        totals.hold(scene, totals.entry_from(scene, move, move.action))
    if move.action == "damage" and scene.peek(id, "onlooker"):
        scene[id].stats["onlooker"] = False
        scene.say(t("{name} has attacked, so will be a Combatant in the next Combat Sequence.", name=who(id)))
    ends_itself = scene.game.stage == "narrative" or scene.option("automatic")
    if ends_itself and turn.used >= turn.slots and turn in scene.game.active:
        finish(scene, turn)


def end_turn(scene: GameScene, move: Move) -> None:
    scene.say(t("{name}’s turn ends.", name=who(move.by)))
    finish(scene, current(scene, move.by))
    scene.label = t("the end of {name}’s turn", name=who(move.by))


def choosers(scene: GameScene) -> list[Activation]:
    """The turns that SPD 7+ may still move."""
    game = scene.game
    turns = (*game.active, *game.waiting) if game.now < LAST_TURN else ()
    return [turn for turn in turns if turn.basis == "chosen" and not turn.used]


def choose_turn(scene: GameScene, move: Move) -> None:
    game, id, at = scene.game, move.by, move["turn"]
    if game.stage == "turns":
        turn = next(turn for turn in choosers(scene) if turn.actor == id)
        if at > game.now:
            if turn in game.active:
                set_aside(scene, turn)
            turn.at, turn.ahead, turn.claimed = at, 0, False
        elif at != turn.at:
            raise Refusal(t("Turn {at} has begun already.", at=at), "RE3")
    game.chosen[id] = at
    scene.say(t("{name} chooses {when}.", name=who(id), when=turn_name(at)))
    scene.label = t("{name}’s choice of Turn", name=who(id))


def claimants(scene: GameScene) -> dict[str, list[Activation]]:
    """The waiting PCs who may settle their own order (E10), each with their first tie as it stands."""
    ties: dict[Tie, list[Activation]] = {}
    for turn in (*scene.game.active, *queue(scene)):
        if scene[turn.actor].side == "pc" and not (turn.used or scene.is_hidden(turn.actor)):
            ties.setdefault(tie(scene, turn), []).append(turn)
    shared = (tied for tied in reversed(ties.values()) if len(tied) > 1)
    return {turn.actor: tied for tied in shared for turn in tied if turn not in scene.game.active}


def claim(scene: GameScene, move: Move) -> None:
    """The first claim stands until the claimant acts. It displaces only a PC who has not acted (RE4)."""
    game, id = scene.game, move.by
    tied = claimants(scene).get(id)
    if tied is None:
        raise Refusal(t("{name} is not tied with another PC who has yet to act.", name=who(id)), "E10")
    for turn in tied:
        turn.claimed = turn.actor == id
    put_before(game, id, tied[0].actor)
    if tied[0] in game.active:
        set_aside(scene, tied[0])
    scene.say(t("{name} goes next among the tied PCs.", name=who(id)))
    scene.label = t("{name}’s claim", name=who(id))
