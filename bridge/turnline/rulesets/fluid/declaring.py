"""Declarations from their making to their resolution, and the end of the round."""

from collections import Counter

from turnline import ROUND, Gist, Move, Refusal, listing, plural, someone, t, who
from turnline.orders.parts import deal_blow

from .state import OUTCOMES, UNNAMED, Declaration, FluidState, GameScene, discard, order

MOST_DECLARATIONS = 4000

LOCKED = t("This declaration is locked, and only the GM can unlock it.")


def unresolved(scene: GameScene, key: str) -> Declaration:
    for one in scene.game.listed:
        if one.key == key:
            return one
    raise Refusal(t("Only an action that is still unresolved can be chosen."), "RF3")


def actions_taken(game: FluidState) -> Counter[str]:
    return Counter(one.actor for one in (*game.resolved, *game.listed))


def enter(scene: GameScene, declaration: Declaration) -> Declaration:
    game = scene.game
    if len(game.listed) + len(game.resolved) >= MOST_DECLARATIONS:
        raise Refusal(t("A round holds at most {most} actions.", most=MOST_DECLARATIONS), code="too_large")
    declaration.locked = scene.binding = scene.option("lock_on_declaration")
    game.listed.append(declaration)
    return declaration


def declare(scene: GameScene, move: Move) -> None:
    text, aim, movement = move.get("text") or UNNAMED, move.get("target"), move.get("movement", 0)
    one = enter(scene, Declaration(scene.new_key(), move.by, text, aim, movement, move["secret"]))
    scene.say(t("{name} declares: {label}", name=who(move.by), label=one.label))
    scene.label = one.title


def _changeable(scene: GameScene, key: str) -> Declaration:
    """Not even `force` gets past a lock: unlocking is an override of its own (RF1)."""
    one = unresolved(scene, key)
    if one.locked:
        raise Refusal(LOCKED, "F8")
    return one


def amend(scene: GameScene, move: Move) -> None:
    one = _changeable(scene, move["card"])
    one.text = move["text"]
    scene.say(t("{name} declares instead: {label}", name=who(one.actor), label=one.label))
    scene.label = t("the change to {title}", title=one.title)


def retract(scene: GameScene, move: Move) -> None:
    one = _changeable(scene, move["card"])
    discard(scene.game, {one.key})
    scene.say(t("{title} is retracted.", title=one.title))
    scene.label = t("retracting {title}", title=one.title)


def resolve(scene: GameScene, move: Move) -> None:
    """The first block happens. A loser's action is spent like any other (F9, RF6)."""
    game = scene.game
    block = order(game)[0]
    actors = dict.fromkeys(one.actor for one in block)
    for id in actors:
        if id not in scene.state.acting:
            scene.begin_turn(id)
    for one in block:
        one.outcome, one.secret = move.get("outcome", one.outcome), False
        game.listed.remove(one)
        game.resolved.append(one)
        manner = OUTCOMES[one.outcome]
        if one.outcome == "normal":
            line = t("{title} resolves.", title=one.title)
        else:
            line = t("{title} resolves, {manner}.", title=one.title, manner=manner)
        scene.say(line, gist=_gist(one))
    deal_blow(scene, move, next((one.target for one in block if one.target), None))
    for id in actors:
        scene.end_turn(id)
    scene.label = t("resolving {items}", items=listing([one.title for one in block]))


def _gist(one: Declaration) -> Gist | None:
    """A declaration that says nothing is only a place in the order, and has no outcome."""
    if one.target:
        return Gist(
            (t("It is aimed at {name}.", name=someone(one.target)),), involved=(one.actor, one.target)
        )
    return Gist(involved=(one.actor,)) if (one.text, one.outcome) != (UNNAMED, "normal") else None


def end_round(scene: GameScene, move: Move) -> None:
    game = scene.game
    carried = [one for block in order(game) for one in block]
    for one in carried:
        if move["unresolved"] == "carry":
            scene.say(t("{title} is carried over.", title=one.title))
        else:
            scene.say(t("{title} is discarded.", title=one.title))
    scene.say(t("Round {number} ends.", number=game.number), "recap")
    scene.label = t("the end of round {number}", number=game.number)
    scene.state.game = FluidState(game.number + 1, carried if move["unresolved"] == "carry" else [])
    scene.pass_time(scene.option("round_seconds"))
    scene.signal(ROUND)


def follow_handed_turn(scene: GameScene) -> bool:
    """Those who are up are the team of the handed declaration, for as long as it is the first."""
    game, acting = scene.game, list(scene.state.acting)
    first = next(iter(order(game)), []) if game.handed else []
    if all(one.key != game.handed for one in first):
        game.handed, first = "", []
    up = dict.fromkeys(one.actor for one in first)
    for id in acting:
        if id not in up:
            scene.end_turn(id)
    for id in up:
        if id not in acting:
            scene.begin_turn(id)
    return acting != scene.state.acting


def let_fall(scene: GameScene) -> bool:
    """Someone who has dropped leaves once the GM has dealt with all that they declared (RF6)."""
    falling = [id for id, one in scene.state.combatants.items() if one.falling]
    owed = {one.actor for one in scene.game.listed} if falling else set()
    gone = [id for id in falling if id not in owed]
    for id in gone:
        scene.take_out(id)
    return bool(gone)


def limit_reason(scene: GameScene, id: str, taken: int) -> str:
    limit = scene.option("action_limit")
    if limit and taken >= limit + scene.game.granted.get(id, 0):
        return t("This table allows {amount} a round.", amount=plural(limit, "action"))
    return ""
