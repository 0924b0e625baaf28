"""Spending Action Slots: in one's own phase, on a trigger, and through a bond."""

from collections.abc import Iterator

from turnline import Move, Refusal, numbers, plural, t, who
from turnline.orders.parts import deal_blow

from . import turns
from .state import ApexState, GameScene, TakenAction, slots

MOST_ACTIONS = 200


def not_now(scene: GameScene, move: Move) -> Refusal:
    game, name = scene.game, who(move.by)
    if move.action == "initialize" and move.by in game.initialized:
        return Refusal(t("{name} has taken their one Initialization Action.", name=name), "P7")
    if move.action == "initialize":
        return Refusal(t("It is not {name}’s turn for an Initialization Action.", name=name), "P8")
    if game.stage != "cycle" and move.action != "end_turn":
        return Refusal(t("Nobody has Action Slots until Initialization ends."), "P9")
    if "bond" in move.args and move["bond"] not in game.bonds.get(move.by, {}):
        return Refusal(t("{name} has no bond of that name.", name=name), "RP8")
    if scene[move.by].out:
        return Refusal(t("{name} is out.", name=name), "RP10")
    return Refusal(t("It is not {name}’s Active Phase.", name=name), "P12")


def initialize(scene: GameScene, move: Move) -> None:
    game, id = scene.game, move.by
    game.initialized.append(id)
    game.late = [other for other in game.late if other != id]
    scene.say(t("{name} takes an Initialization Action", name=who(id)) + _noted(move.get("text", "")))


def _noted(text: str) -> str:
    return f": {text}" if text else "."


def _pay(scene: GameScene, move: Move) -> str:
    """Takes the price from the pool or from the bond, and words it. Not even `force` overspends (RP5)."""
    id = move.by
    if "bond" in move.args:
        if not scene.game.bonds[id][move["bond"]]:
            raise Refusal(t("{bond} has spent its slot.", bond=move["bond"]), "RP8")
        scene.game.bonds[id][move["bond"]] = False
        return ""
    if move["slots"] > slots(scene, id):
        raise Refusal(
            t("{name} holds only {amount}.", name=who(id), amount=plural(slots(scene, id), "slot")), "RP5"
        )
    scene[id].counters["slots"] = slots(scene, id) - move["slots"]
    return plural(move["slots"], "slot")


def act(scene: GameScene, move: Move) -> None:
    taken = TakenAction(scene.new_key(), move.by, move.get("text", ""), move.get("bond", ""))
    price = _pay(scene, move)
    scene.game.actions = [taken]
    plain = t("{performer} acts", performer=taken.performer)
    exact = t("{performer} acts for {price}", performer=taken.performer, price=price)
    scene.say((numbers(move.by, exact, plain) if price else plain) + _noted(taken.text))
    deal_blow(scene, move)
    scene.label = t("{performer}’s action", performer=taken.performer)


def provoking(scene: GameScene, id: str) -> TakenAction | None:
    """The latest visible answer to something that they did, or else the latest action."""
    actions = scene.game.actions
    own = {taken.key for taken in actions if taken.actor == id}
    answers = (taken for taken in reversed(actions) if taken.answers in own and taken.actor != id)
    action = next((taken for taken in actions if not taken.triggered), None)
    return next((taken for taken in answers if not scene.is_hidden(taken.actor)), action)


def react(scene: GameScene, move: Move) -> None:
    """What provoked it stays paid, and each participant answers a trigger once (RP7)."""
    game, id = scene.game, move.by
    named = next((taken for taken in game.actions if taken.key == move.get("to")), None)
    cause = named or provoking(scene, id)
    taken = TakenAction(
        scene.new_key(), id, move.get("trigger", ""), move.get("bond", ""), True, after=move["after"]
    )
    taken.answers = cause.key if cause else ""
    same = (
        one for one in game.actions if (one.actor, one.bond, one.answers) == (id, taken.bond, taken.answers)
    )
    if any(one.triggered and (cause or one.text == taken.text) for one in same) and not move.forced:
        raise Refusal(t("{performer} has answered that trigger already.", performer=taken.performer), "RP7")
    if len(game.actions) >= MOST_ACTIONS:
        raise Refusal(t("One action sets off at most {most} others.", most=MOST_ACTIONS), code="too_large")
    price = _pay(scene, move)
    game.actions.append(taken)
    plain = t("{performer} takes a triggered action", performer=taken.performer)
    exact = t("{performer} takes a triggered action for {price}", performer=taken.performer, price=price)
    scene.say((numbers(id, exact, plain) if price else plain) + _noted(taken.text))
    deal_blow(scene, move)
    scene.label = t("{performer}’s triggered action", performer=taken.performer)


def resolution(game: ApexState) -> list[TakenAction]:
    """Answers come before what they answer unless marked "after", and rivals go by Reaction Time (RP7)."""
    speed = {spot.holder: spot.rank for spot in game.order}
    answers: dict[str, list[TakenAction]] = {}
    for taken in sorted(game.actions, key=lambda taken: speed[taken.actor], reverse=True):
        answers.setdefault(taken.answers, []).append(taken)

    def around(key: str, *, after: bool) -> Iterator[TakenAction]:
        for taken in answers.get(key, ()):
            if taken.after == after:
                yield from (*around(taken.key, after=False), taken, *around(taken.key, after=True))

    return [*around("", after=False), *around("", after=True)]


def end_turn(scene: GameScene, move: Move) -> None:
    id = move.by
    if scene.game.stage == "cycle" and slots(scene, id):
        scene.say(
            numbers(id, t("{name} discards {amount}.", name=who(id), amount=plural(slots(scene, id), "slot")))
        )
    elif scene.game.stage == "initialization" and id not in scene.game.initialized:
        scene.say(t("{name} takes no Initialization Action.", name=who(id)))
    turns.end_phase(scene)
    scene.label = t("the end of {name}’s phase", name=who(id))
