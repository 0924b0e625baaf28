"""From one Sequence to the next: declaring, arranging, totals, the recap, narrative play (E16, E17)."""

from turnline import ROUND, Gist, Move, Refusal, t, who

from . import totals, turns
from .state import (
    AFTERWARDS,
    FAST,
    MANIFEST,
    SLOTS,
    Activation,
    EchelonState,
    GameScene,
    Stage,
    is_combatant,
    put_by_spd,
)

MOST_NARRATION = 200


def _enter(scene: GameScene, stage: Stage) -> None:
    """Ends the turns in progress. `arrange` then deals out those of the new stage."""
    game = scene.game
    for turn in list(game.active):
        turns.finish(scene, turn)
    turns.cancel(scene, game.waiting)
    game.stage, game.opened, game.now, game.done = stage, False, -1, []
    game.timed, game.struck = False, []


def arrange(scene: GameScene) -> bool:
    game = scene.game
    if game.opened:
        return False
    game.opened = True
    if game.stage == "narrative":
        scene.say(t("A Narrative Sequence begins."))
        game.waiting = [narrative_turn(scene, id) for id in scene.present]
    elif game.stage == "turns":
        fighting = dict.fromkeys((id for id in scene.present if is_combatant(scene, id)), ("spd",))
        scene.need(fighting)
        scene.say(t("Combat Sequence {number} begins.", number=game.number))
        for id in scene.present:
            _add_turns(scene, id, fighting=id in fighting)
    return True


def _add_turns(scene: GameScene, id: str, *, fighting: bool) -> None:
    turn = Activation(scene.new_key(), id, AFTERWARDS, 1, "onlooker")
    scene.game.waiting.append(turn)
    if fighting:
        make_combatant(scene, turn)
        if turn.spd >= FAST:
            scene.game.waiting.append(Activation(scene.new_key(), id, 0, 1, "extra", turn.spd, turn.base))


def make_combatant(scene: GameScene, turn: Activation) -> None:
    """Makes a waiting turn a Combatant's."""
    turn.spd, turn.slots = scene.stat(turn.actor, "spd"), SLOTS
    turn.base = int(scene[turn.actor].stats.get("spd", turn.spd))
    put_by_spd(scene.game, turn)


def narrative_turn(scene: GameScene, id: str) -> Activation:
    return Activation(scene.new_key(), id, AFTERWARDS, 1, "narrative")


def open_checklist(scene: GameScene) -> bool:
    """The PCs act in any order, and then whichever of the others the GM cares to use (E2, RE10)."""
    game = scene.game
    pcs_first = any(scene[turn.actor].side == "pc" for turn in (*game.active, *game.waiting))
    due = {turn.key: turn for turn in game.waiting if not pcs_first or scene[turn.actor].side == "pc"}
    game.waiting = [turn for turn in game.waiting if turn.key not in due]
    for turn in due.values():
        turns.begin(scene, turn)
    return bool(due)


def declare(scene: GameScene, move: Move) -> None:
    id, fighting = move.by, move["combatant"]
    scene[id].stats["onlooker"] = not fighting
    if fighting:
        scene.say(t("{name} will be a Combatant in the next Combat Sequence.", name=who(id)))
    else:
        scene.say(t("{name} will be a Non-Combatant in the next Combat Sequence.", name=who(id)))
    scene.label = t("{name}’s declaration", name=who(id))


def _close(scene: GameScene) -> None:
    """Old conditions run out before the new ones land, so that those cover the sequences to come (RE8)."""
    game = scene.game
    scene.close_action()
    scene.say(
        t("Combat Sequence {number} ends.", number=game.number), "recap", Gist() if game.pending else None
    )
    scene.signal(ROUND)
    totals.land(scene, game.pending)
    _pass_seconds(scene)
    game.recapping = True


def _pass_seconds(scene: GameScene) -> None:
    if not scene.game.timed:
        scene.game.timed = True
        scene.pass_time(MANIFEST["sequence_seconds"])


def total_unasked(scene: GameScene) -> bool:
    """With the option `automatic`, the totals land as soon as the last turn has ended."""
    game = scene.game
    if game.active or game.waiting or not game.done or not scene.option("automatic"):
        return False
    _close(scene)
    _enter(scene, "declare")
    return True


def apply_totals(scene: GameScene, _: Move) -> None:
    _close(scene)
    _enter(scene, "declare")
    scene.label = t("the totals")


def next_sequence(scene: GameScene, _: Move) -> None:
    game = scene.game
    if game.stage == "narrative":
        _enter(scene, "narrative")
        scene.signal(ROUND)
    else:
        _enter(scene, "turns")
        game.number += 1
    game.recap, game.recapping = {}, False
    scene.label = t("the new sequence")


def start_combat(scene: GameScene, _: Move) -> None:
    _enter(scene, "declare")
    scene.game.recapping = False
    scene.say(t("Combat starts. Who is a Combatant?"))
    scene.label = t("the start of combat")


def settle_pending(scene: GameScene, move: Move) -> None:
    if scene.game.pending and move["pending"] == "discard":
        scene.game.pending = []
        scene.say(t("The GM discards what was pending."), "override")


def _counts(game: EchelonState) -> bool:
    """A Combat Sequence that is cut short takes its time if anything has been done in it (RE10)."""
    return game.stage == "turns" and bool(game.done or game.pending or any(one.used for one in game.active))


def end_encounter(scene: GameScene, move: Move) -> None:
    """The sequence stays as it stands, in case the encounter is reopened."""
    counts = _counts(scene.game)
    settle_pending(scene, move)
    totals.land(scene, scene.game.pending, early=True)
    if counts:
        _pass_seconds(scene)


def end_combat(scene: GameScene, move: Move) -> None:
    counts = _counts(scene.game)
    settle_pending(scene, move)
    if counts:
        _close(scene)
    _enter(scene, "narrative")
    scene.say(t("The conflict is over."))
    scene.label = t("the end of combat")


def narrate(scene: GameScene, move: Move) -> None:
    sender, about = scene.sender, move.get("target", "")
    lines = scene.game.recap.setdefault(about, [])
    if len(lines) >= MOST_NARRATION:
        raise Refusal(t("That part of the recap is full."), code="too_large")
    narrator = t("The GM") if sender.role == "gm" else sender.user
    said = t("{narrator}: “{text}”", narrator=narrator, text=move["text"])
    lines.append(said)
    if about:
        scene.say(
            t("{narrator}, on {name}: “{text}”", narrator=narrator, name=who(about), text=move["text"]),
            "recap",
        )
    else:
        scene.say(said, "recap")
    scene.label = t("the narration")
