"""The GM's overrides: who acts when, and what is pending."""

from turnline import Move, Overrides, Refusal, Until, because, t, who

from . import stages, totals, turns
from .state import (
    AFTERWARDS,
    SLOTS,
    TURN,
    Activation,
    EchelonState,
    GameScene,
    Pending,
    own_turn,
    put_before,
    put_next,
    put_on_turn,
    queue,
    tie,
    turn_name,
)

NO_SEQUENCE = because("No Combat Sequence is under way.", "E16")


def _unacted(scene: GameScene, id: str) -> Activation:
    """Their normal actions, set aside if they are up, provided that they have used none."""
    turn = own_turn([*scene.game.active, *scene.game.waiting], id)
    if turn is None or turn.used:
        raise Refusal(t("{name} has acted in this sequence, and nobody acts twice.", name=who(id)), "RE5")
    if turn in scene.game.active:
        turns.set_aside(scene, turn)
    return turn


class SequenceOverrides(Overrides[EchelonState]):
    closed = staticmethod(NO_SEQUENCE)

    def end_turn(self, scene: GameScene, id: str) -> None:
        turns.finish(scene, turns.current(scene, id))

    def interrupt(self, scene: GameScene, id: str, move: Move) -> None:
        """It is their coming turn, or a new one if they have none."""
        game = scene.game
        turn = next((turn for turn in queue(scene) if turn.actor == id), None) or _another(scene, id, SLOTS)
        if game.stage == "turns":
            for interrupted in list(game.active):
                turns.set_aside(scene, interrupted)
                put_next(game, interrupted)
            put_next(game, turn)
        else:
            game.waiting.remove(turn)
            turns.begin(scene, turn)

    def add_action(self, scene: GameScene, id: str) -> None:
        if turn := next((turn for turn in (*scene.game.active, *queue(scene)) if turn.actor == id), None):
            turn.slots += 1
        else:
            _another(scene, id, 1)

    def move_before(self, scene: GameScene, key: str, before: str | None, move: Move) -> str:
        """Changes the order within a tie, for this sequence and those to come (RE4)."""
        game, waiting = scene.game, queue(scene)
        moved = next((turn for turn in waiting if turn.key == key), None)
        if moved is None:
            raise Refusal(t("Only a turn that is still to come can be moved."), "RE4")
        tied = [turn for turn in waiting if tie(scene, turn) == tie(scene, moved) and turn is not moved]
        ahead = [turn.key for turn in waiting[: waiting.index(moved)]]
        # Whoever is up keeps the turn, so a drop in front of them lands right behind.
        to_front = any(turn.key == before for turn in game.active)
        follower = next((turn for turn in tied if to_front or turn.key == before), None)
        if not tied or (follower is None and before in ahead):
            raise Refusal(
                t("Only ties can be reordered: SPD comes first, then PCs. Use “Act now” instead."), "E9"
            )
        other = (follower or tied[-1]).actor
        put_before(game, moved.actor, other)
        if follower is None:
            put_before(game, other, moved.actor)
        if follower:
            return t("The GM puts {name} before {other}.", name=who(moved.actor), other=who(other))
        return t("The GM puts {name} after {other}.", name=who(moved.actor), other=who(other))


ORDER = SequenceOverrides()


def _another(scene: GameScene, id: str, slots: int) -> Activation:
    game = scene.game
    turn = Activation(scene.new_key(), id, AFTERWARDS, slots if game.stage == "turns" else 1, "gm")
    if game.stage == "turns":
        put_next(game, turn)
    game.waiting.append(turn)
    return turn


def set_status(scene: GameScene, move: Move) -> None:
    """Unlike a declaration, it counts from this sequence on."""
    game, id, fighting = scene.game, ORDER.check_present(scene, move["target"]), move["combatant"]
    turn = _unacted(scene, id)
    scene[id].stats["onlooker"] = not fighting
    if fighting:
        stages.make_combatant(scene, turn)
    else:
        turn.basis, turn.slots, turn.spd, turn.base = "onlooker", 1, 0, None
        put_on_turn(game, turn, AFTERWARDS)
        turns.cancel(scene, [one for one in game.waiting if (one.actor, one.basis) == (id, "extra")])
    if fighting:
        line = t("The GM makes {name} a Combatant.", name=who(id))
    else:
        line = t("The GM makes {name} a Non-Combatant.", name=who(id))
    scene.say(line, "override")


def move_turn(scene: GameScene, move: Move) -> None:
    turn = _unacted(scene, ORDER.check_present(scene, move["target"]))
    turn.basis = "gm"
    put_on_turn(scene.game, turn, move["at"])
    scene.say(t("The GM moves {name} to {when}.", name=who(turn.actor), when=turn_name(turn.at)), "override")


def add_environment(scene: GameScene, move: Move) -> None:
    at = move["turn"]
    until = Until(TURN, str(at), text=t("on {when}", when=turn_name(at)))
    event = scene.add_effect(move["label"], None, until, secret=move["secret"])
    scene.say(
        event.told(t("The GM puts {label} on {when}.", label=event.label, when=turn_name(at))), "override"
    )


def _entry(scene: GameScene, move: Move) -> Pending:
    return next(entry for entry in scene.game.pending if entry.key == move["entry"])


def add_pending(scene: GameScene, move: Move) -> None:
    totals.hold(scene, totals.entry_from(scene, move, move["kind"]))


def edit_pending(scene: GameScene, move: Move) -> None:
    entry = _entry(scene, move)
    entry.target = totals.checked_target(scene, move.get("target", entry.target))
    entry.label = move.get("label") or entry.label
    entry.amount, entry.sequences = move.get("amount", entry.amount), move.get("sequences", entry.sequences)
    scene.say(
        t(
            "The GM changes a pending entry: {entry}, for {name}.",
            entry=totals.describe(entry),
            name=who(entry.target),
        ),
        "override",
    )


def delete_pending(scene: GameScene, move: Move) -> None:
    entry = _entry(scene, move)
    scene.game.pending.remove(entry)
    scene.say(
        t("The GM deletes {entry}, for {name}.", entry=totals.describe(entry), name=who(entry.target)),
        "override",
    )


def apply_pending(scene: GameScene, move: Move) -> None:
    entry = _entry(scene, move)
    scene.say(
        t(
            "The GM applies at once {entry}, for {name}.",
            entry=totals.describe(entry),
            name=who(entry.target),
        ),
        "override",
    )
    totals.land(scene, [entry], early=True)
