"""Answering prompts: by hand, by standing order, or all at once with their defaults."""

from collections.abc import Iterator
from functools import cache, reduce
from typing import Any

from .. import saves
from ..action import Action, because
from ..dice import Dice, Roll, checked
from ..errors import invalid
from ..fields import Choice, Field
from ..model import Answer, Move, Prompt
from ..offers import SETUP_GROUP, Offer, offer
from ..scene import Needed, Scene
from ..scene.questions import ways_to_roll
from ..text import t, who

ROLL, STATS = "roll", "stats"
"""The engine's own kinds of prompt. While play is held they are the only ones that can be answered."""

ORDERS = (("ask", t("Ask me")), ("always", t("Always")), ("never", t("Never")))
DICE = (
    ("digital", t("Rolled by Turnline")),
    ("real", t("Real dice, typed in")),
    ("tabletop", t("The tabletop’s")),
)


def open_prompts(scene: Scene[Any]) -> list[Prompt]:
    if scene.state.status == "ended":
        return []
    if scene.state.held:
        return [prompt for prompt in scene.state.prompts if prompt.kind in (ROLL, STATS)]
    return [prompt for prompt in scene.state.prompts if prompt.kind not in (ROLL, STATS)]


def ask_for(scene: Scene[Any], need: Needed) -> None:
    for id, dice, what in need.rolls:
        text = t("{name} rolls {what} ({dice})", name=who(id), what=what, dice=dice)
        if need.about:
            text = f"{need.about}. {text}"
        scene.ask(ROLL, id, text, ways_to_roll(dice), "roll", what=what).dice = dice
    if need.stats:
        scene.ask(STATS, None, t("Some stats are needed before play can go on."), (), "")


def answer(scene: Scene[Any], move: Move) -> None:
    prompt = next(prompt for prompt in scene.state.prompts if prompt.id == move["prompt"])
    scene.withdraw([prompt])
    if prompt.kind in saves.KINDS and prompt.actor:
        if prompt.dice and move["choice"] != "roll":
            scene.cup.given.setdefault(prompt.actor, []).insert(
                0, _rolled(scene, prompt.actor, prompt.dice, "", move)
            )
        saves.settle(scene, prompt, move)
    elif prompt.dice and prompt.actor and scene.state.held:
        roll = _rolled(scene, prompt.actor, prompt.dice, str(prompt.data["what"]), move)
        scene.state.held.rolls.setdefault(prompt.actor, []).append(roll)
        scene.label = t("{name}’s roll", name=who(prompt.actor))
        scene.binding = True
    else:
        chosen = next(one for one in prompt.answers if one.choice == move["choice"])
        if move.get("remember") and _remember_field(scene, prompt, chosen):
            _remember(scene, prompt, move)
        scene.rules.answer(scene, prompt, move)


def _remember(scene: Scene[Any], prompt: Prompt, move: Move) -> None:
    """Makes an answer a standing order. "Never" comes with the default answer, and rules out the others."""
    always = move["remember"] == "always"
    meant = (one for one in prompt.answers if one.order and (one.choice == move["choice"] or not always))
    _set_orders(scene, move.by, {one.order: move["remember"] for one in meant})


def _remember_field(scene: Scene[Any], prompt: Prompt, one: Answer) -> tuple[Field, ...]:
    """The choice that makes this answer a standing order, if one can give it."""
    labels = {order.value: order.label for order in scene.rules.orders}
    named = [*dict.fromkeys(labels[other.order] for other in prompt.answers if other.order in labels)]
    if one.order in labels and one is next(other for other in prompt.answers if other.order == one.order):
        choice = ("always", t("Always {label}", label=labels[one.order]))
    elif named and not one.order and one.choice == prompt.default:
        any_of_them = reduce(lambda one, other: t("{one} or {other}", one=one, other=other), named)
        choice = ("never", t("Never {label}", label=any_of_them))
    else:
        return ()
    if prompt.actor is None or any(field.required or field.name == "remember" for field in one.fields):
        return ()
    return (Field.choice("remember", t("From now on"), [choice], optional=True, folded=True),)


def _rolled(scene: Scene[Any], id: str, dice: Dice, what: str, move: Move) -> Roll:
    by_gm = scene.sender.role == "gm"
    if move["choice"] == "typed":
        return checked(Roll(move["value"], "typed", what, by_gm=by_gm), dice, "value")
    if move["choice"] == "faces":
        faces = tuple(move["faces"])
        if len(faces) != dice.count or not all(1 <= face <= dice.sides for face in faces):
            raise invalid(
                t("Give {count} numbers from 1 to {sides}.", count=dice.count, sides=dice.sides), "faces"
            )
        return Roll(dice.score(faces), "tabletop" if move["tabletop"] else "typed", what, faces, by_gm)
    roll = scene.cup.draw(id, dice, what, digital=True)
    if roll is None:
        raise Needed(rolls=[(id, dice, what)])
    return roll


def _answer_with(scene: Scene[Any], prompt: Prompt, choice: str) -> None:
    chosen = next(one for one in prompt.answers if one.choice == choice)
    defaults = {field.name: field.default for field in chosen.fields if field.default is not None}
    answer(scene, Move("answer", prompt.actor, {"prompt": prompt.id, "choice": choice, **defaults}))


def take_defaults(scene: Scene[Any], _: Move) -> None:
    for prompt in open_prompts(scene):
        # One answer may make another prompt needless.
        if prompt.answers and prompt in scene.state.prompts:
            _answer_with(scene, prompt, prompt.default)
    scene.label = t("the default answers")


def cancel_prompt(scene: Scene[Any], move: Move) -> None:
    """Calls off the action that waits for a roll or a stat. Any other prompt gets its default."""
    prompt = next(prompt for prompt in scene.state.prompts if prompt.id == move["prompt"])
    if scene.state.held and scene.state.held.move:
        scene.withdraw(open_prompts(scene))
        scene.state.held = None
    else:
        _answer_with(scene, prompt, prompt.default)


def _allowed(scene: Scene[Any], prompt: Prompt) -> list[Answer]:
    orders = scene.cast[prompt.actor].orders if prompt.actor else {}
    return [one for one in prompt.answers if orders.get(one.order) != "never" or one.choice == prompt.default]


def follow_orders(scene: Scene[Any]) -> bool:
    """Answers one prompt for someone who is away or has said in advance what they do."""
    for prompt in open_prompts(scene):
        if prompt.actor is None:
            continue
        identity, allowed = scene.cast[prompt.actor], _allowed(scene, prompt)
        always = [
            one.choice
            for one in allowed
            if identity.orders.get(one.order) == "always" and not any(field.required for field in one.fields)
        ]
        others_ruled_out = len(allowed) == 1 and len(prompt.answers) > 1
        # An open save would tell players that someone unseen is there, or is keeping up something secret.
        is_telling = prompt.kind in saves.KINDS and saves.is_unseen(scene, prompt)
        if identity.away or is_telling or ((always or others_ruled_out) and prompt.id not in scene.waiting):
            label = scene.label
            _answer_with(scene, prompt, always[0] if always else prompt.default)
            scene.label = label
            return True
    return False


def prefer(scene: Scene[Any], move: Move) -> None:
    settings = {name: move[name] for name in ("away", "dice") if name in move.args}
    orders = {order.value: move[order.value] for order in scene.rules.orders if order.value in move.args}
    for id in move["targets"]:
        _set_orders(scene, id, orders, **settings)


def _set_orders(scene: Scene[Any], id: str, orders: dict[str, str], **settings: Any) -> None:
    kept = {name: order for name, order in (scene.cast[id].orders | orders).items() if order != "ask"}
    scene.change_identity(id, orders=kept, **settings)


@cache
def _preferences(orders: tuple[Choice, ...]) -> Offer:
    return offer(
        "prefer",
        t("Dice, standing orders, away"),
        Field("targets", "targets", t("For"), min=1),
        Field.choice("dice", t("Dice"), DICE, optional=True, current="dice"),
        Field("away", "flag", t("Away"), optional=True, current="away", help=t("Prompts answer themselves.")),
        *(
            Field.choice(one.value, one.label, ORDERS, optional=True, current=f"orders.{one.value}")
            for one in orders
        ),
        place="card",
        group=SETUP_GROUP,
    )


def _unlisted_answer(dice: Dice) -> str:
    """The way to enter a roll that gets no button. A pool of one die is entered by its face."""
    return "typed" if dice.count == 1 and dice.hit_on else "faces"


def offers(scene: Scene[Any]) -> Iterator[Offer]:
    prompts = open_prompts(scene)
    for prompt in prompts:
        for one in _allowed(scene, prompt):
            args: dict[str, Any] = {"prompt": prompt.id, "choice": one.choice}
            place: Any = "none" if prompt.dice and one.choice == _unlisted_answer(prompt.dice) else "prompt"
            fields = one.fields + _remember_field(scene, prompt, one)
            yield Offer(
                "answer", prompt.actor, one.label, args, fields, place, detail=one.detail, order=one.order
            )
    if any(prompt.answers for prompt in prompts):
        label = t("Roll the rest") if prompts[0].kind == ROLL else t("Take the defaults")
        yield offer("take_defaults", label, hotkey="d", gesture="next")
    calls_off = scene.state.held is not None and scene.state.held.move is not None
    for index, prompt in enumerate(prompts):
        if prompt.answers or calls_off:
            shown = "main" if calls_off and index == 0 else "none"
            yield offer("cancel_prompt", t("Call it off"), args={"prompt": prompt.id}, place=shown)
    yield _preferences(tuple(scene.rules.orders))


_NO_PROMPT = because("That prompt is not open.")

ACTIONS = {
    "answer": Action(answer, answers="nothing", closed=_NO_PROMPT),
    "take_defaults": Action(take_defaults, "gm", "latest", because("No open prompt has a default answer.")),
    "cancel_prompt": Action(cancel_prompt, "gm", "nothing", _NO_PROMPT),
    "prefer": Action(prefer, "owner", "nothing"),
}
