"""Being Exposed, and the Exploits that follow (A14, A31, RT16).

Enemies who are known to be in reach are asked, and play waits for them. Any other enemy may volunteer until
the next action, and play does not wait.
"""

from turnline import Answer, Field, Refusal, t, who
from turnline.orders.timeline import Turn, order

from . import action_table, engagement, long_actions, moving, reach, reaction_windows, tags
from .reaction_windows import PASS
from .state import Attempt, GameScene, ListedAction

EXPLOIT, ANOTHER_WAY = "exploit", "exploit_with"
LIMIT = 6
"""An Exploit's action takes fewer seconds than this."""


def usable_actions(scene: GameScene, id: str) -> dict[str, ListedAction]:
    """The actions that someone could use on an enemy as an Exploit."""
    key = action_table.cost_key(scene, id)
    usable = action_table.usable(key)
    first = action_table.own(key) if scene.option("own_exploit") else ()
    return {
        action: kind
        for action, kind in ({action: usable[action] for action in first} | dict(usable)).items()
        if (kind.against or kind.effect in ("attack", "cast") or action == "other")
        and kind.cost < LIMIT
        and not kind.is_aid
        and not tags.lacks_potential(scene, id, kind.potential)
    }


def field(ways: dict[str, ListedAction], *, folded: bool = False) -> Field:
    choices = ((action, f"{kind.label} ({kind.cost} s)") for action, kind in ways.items())
    return Field.choice("kind", t("With"), choices, default=next(iter(ways)), folded=folded)


def _early_turn(scene: GameScene, id: str) -> Turn | None:
    """Their turn, if it has begun only because play did not wait for them to volunteer."""
    turn = scene.game.turn_of(id)
    return turn if turn and turn.early and not (turn.touched or turn.waits_for) else None


def price(scene: GameScene, id: str, action: str) -> str:
    slots = action_table.reaction_slots(scene, id, action)
    cost = (reaction_windows.shift if _early_turn(scene, id) else reaction_windows.detail)(scene, id, slots)
    return t("{cost}, and the long action is lost", cost=cost) if scene.game.creatures[id].long else cost


def enemies(scene: GameScene, exposed: str) -> list[str]:
    """Those who could still Exploit someone."""
    side, done = scene[exposed].side, set(scene.game.exploited)
    others = (id for id in scene.present if scene[id].side != side and id not in done)
    return [
        id
        for id in others
        if reaction_windows.can_react(scene, id) and reaction_windows.may_know(scene, id, exposed)
    ]


def expose(scene: GameScene, attempt: Attempt) -> str | None:
    if not scene.option("reactions"):
        return _depart(scene, attempt)
    scene.game.exposed, scene.game.left_behind = attempt.actor, engagement.foes(scene, attempt.actor)
    for turn in scene.game.turns:
        turn.early = False
    spaces = moving.exposed_in(scene, attempt)
    for id in enemies(scene, attempt.actor):
        distance = reach.nearest(scene, id, spaces)
        if distance is None and (reach.within(scene, id, attempt.actor, 1) or _waits_for(scene, id)):
            distance = 1
        if distance is not None:
            _ask(scene, attempt, id, distance)
    return "exploits"


def _waits_for(scene: GameScene, id: str) -> bool:
    """Whether someone is asked because they were engaged. Otherwise they may still volunteer."""
    wanted = scene.option("ask_engaged") or reaction_windows.always(scene, id, EXPLOIT)
    return wanted and id in scene.game.left_behind


def _depart(scene: GameScene, attempt: Attempt) -> str | None:
    """A run leaves the melee, unless an Exploit has stopped it."""
    if attempt.kind.effect == "run" and not attempt.args.get("stopped"):
        engagement.leave(scene, attempt.actor, tags.held_by(scene, attempt.actor))
    return None


def _ask(scene: GameScene, attempt: Attempt, id: str, distance: float) -> None:
    ways = usable_actions(scene, id)
    ready = [action for action, kind in ways.items() if kind.range is not None and distance <= kind.range]
    if not ready:
        return
    if id in scene.game.left_behind:
        # Having been asked, they need no button afterwards.
        scene.game.left_behind.remove(id)
    ways = {ready[0]: ways[ready[0]]} | ways
    cost = price(scene, id, ready[0])
    usual = (field(ways, folded=True),)
    answers = (
        Answer(EXPLOIT, t("Exploit: {label}", label=ways[ready[0]].label), cost, usual, EXPLOIT),
        Answer(ANOTHER_WAY, t("Exploit another way"), fields=(field(ways),), order=EXPLOIT),
        Answer(PASS, t("Let them go")),
    )
    reaction_windows.ask(
        scene,
        attempt,
        id,
        t("{name} is Exposed to {other}.", name=who(attempt.actor), other=who(id)),
        answers,
    )


def choose(scene: GameScene, attempt: Attempt, id: str, action: str) -> None:
    reaction_windows.stop_asking(scene, attempt, id)
    attempt.reactions[id] = action


def exploits(scene: GameScene, attempt: Attempt) -> str | None:
    """Starts the next of the Exploits that were gathered, and comes back here once it is resolved."""
    left = set(enemies(scene, attempt.actor))
    chosen = [
        id for id, action in attempt.reactions.items() if id in left and action in usable_actions(scene, id)
    ]
    if (id := reaction_windows.first(scene, chosen)) is None:
        return _depart(scene, attempt)
    start(scene, id, attempt.reactions[id], attempt.actor)
    return "exploits"


def start(scene: GameScene, id: str, action: str, target: str) -> None:
    kind = usable_actions(scene, id).get(action)
    if kind is None:
        raise Refusal(t("An Exploit takes less than {most} seconds.", most=LIMIT), "A14")
    scene.game.exploited.append(id)
    slots = action_table.reaction_slots(scene, id, action)
    if slots and (turn := _early_turn(scene, id)):
        order.put_back(scene, turn)
    paid = reaction_windows.pay(scene, id, slots)
    said = t("{name} Exploits {other}{paid}.", name=who(id), other=who(target), paid=paid)
    scene.say(said)
    long_actions.lose(scene, id, willingly=True)
    tags.spend_potential(scene, id, kind.potential)
    scene.game.stack.append(Attempt(scene.new_key(), action, kind, id, target, reaction=True, told=[said]))
