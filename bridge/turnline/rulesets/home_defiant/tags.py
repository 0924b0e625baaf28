"""Counters and tags for the terms that the game leaves to other chapters: Poise, Potential, Status (RT22)."""

from collections.abc import Iterator

from turnline import (
    PRONE,
    Action,
    Effect,
    Field,
    Move,
    Offer,
    Refusal,
    because,
    condition_named,
    english,
    numbers,
    offer,
    phrase,
    secret,
    t,
    who,
)
from turnline.orders.parts import gm_actions

from .state import GameScene, on_timeline

STATUS, WEAKPOINT, GRAB, CONCEALED, SPELL = "status", "weakpoint", "grab", "concealed", "spell"
"""Kinds of effect."""
POISE, POTENTIAL, SPELLCASTING = "poise", "potential", "spellcasting"
"""Counters."""
COUNTER_LABELS = {POISE: t("Poise"), SPELLCASTING: t("Spellcasting")}
_STEM = 4
"""The fewest letters by which a Status names a condition."""


def soak(scene: GameScene, id: str, damage: int) -> tuple[int, str]:
    """Poise takes damage before health does."""
    counters = scene[id].counters
    soaked = min(damage, counters.get(POISE, 0))
    if not soaked:
        return 0, ""
    counters[POISE] -= soaked
    return soaked, t("Poise soaks {soaked}", soaked=soaked)


def lacks_potential(scene: GameScene, id: str, points: int) -> bool:
    """Potential that was never entered is left to the sheets."""
    return scene[id].counters.get(POTENTIAL, points) < points


def spend_potential(scene: GameScene, id: str, points: int) -> None:
    if points:
        if POTENTIAL in scene[id].counters:
            scene[id].counters[POTENTIAL] = max(scene[id].counters[POTENTIAL] - points, 0)
        scene.say(numbers(id, t("{name} uses {points} Potential.", name=who(id), points=points)))


def knock_prone(scene: GameScene, id: str) -> None:
    if not scene.effects(id, PRONE):
        scene.add_effect(phrase("Prone"), id, kind=PRONE)


def with_weakpoint(scene: GameScene, type: str) -> set[str | None]:
    """Those on whom the players know of one."""
    known = (effect for effect in scene.state.effects if effect.kind == WEAKPOINT and not effect.secret)
    return {effect.target for effect in known if effect.data["type"] == type}


def note_weakpoint(scene: GameScene, id: str, type: str, name: str, *, secret: bool = False) -> None:
    label = t("Mental Weakpoint") if type == "mental" else t("Physical Weakpoint")
    if name:
        label += f": {name}"
    if all(english(effect.label) != english(label) for effect in scene.effects(id, WEAKPOINT)):
        scene.add_effect(label, id, kind=WEAKPOINT, icon="🎯", data={"type": type}, secret=secret)


def status_of(scene: GameScene, id: str, name: str) -> Effect:
    """Their Status of that name, added if they lack it. "Poison" counts as the condition "poisoned"."""
    word = name.casefold()
    for one in scene.effects(id, STATUS):
        if str(one.data["name"]).casefold() == word:
            return one
    condition = condition_named(name, or_begun=len(name) >= _STEM)
    icon = "" if condition else "⚠️"
    return scene.add_effect(
        name, id, kind=STATUS, data={"name": name}, lasting=True, condition=condition, icon=icon
    )


def set_severity(scene: GameScene, status: Effect, severity: int) -> None:
    status.data["severity"] = severity
    status.label = f"{status.data['name']} {severity}"
    if severity <= 0:
        scene.remove_effects([status])


def grab(scene: GameScene, id: str, target: str) -> None:
    if not any(effect.source == id for effect in scene.effects(target, GRAB)):
        scene.add_effect(t("Grabbed"), target, kind=GRAB, condition="grappled", source=id)


def grabs(scene: GameScene) -> list[Effect]:
    return [effect for effect in scene.state.effects if effect.kind == GRAB]


def held_by(scene: GameScene, id: str) -> list[str]:
    return [effect.target for effect in grabs(scene) if effect.source == id and effect.target]


def release(scene: GameScene, move: Move) -> None:
    for effect in grabs(scene):
        if effect.source == move.by:
            scene.expire(effect)


def let_go(scene: GameScene, id: str) -> None:
    """Someone is out, and can hold nobody."""
    release(scene, Move("release", id))


def add_status(scene: GameScene, move: Move) -> None:
    id = move["target"]
    status = status_of(scene, id, move["label"])
    set_severity(scene, status, move["severity"])
    scene.say(t("The GM gives {name} {label}.", name=who(id), label=status.label), "override")


def add_weakpoint(scene: GameScene, move: Move) -> None:
    note_weakpoint(scene, move["target"], move["type"], move.get("label", ""))
    if move["type"] == "mental":
        scene.say(t("The GM records a mental Weakpoint on {name}.", name=who(move["target"])), "override")
    else:
        scene.say(t("The GM records a physical Weakpoint on {name}.", name=who(move["target"])), "override")


def set_points(scene: GameScene, move: Move) -> None:
    id = move["target"]
    for counter in (POISE, POTENTIAL, SPELLCASTING):
        if counter in move.args:
            scene[id].counters[counter] = move[counter]
            line = t(
                "The GM sets {name}’s {counter} to {value}.",
                name=who(id),
                counter=scene.rules.label_of(counter),
                value=move[counter],
            )
            scene.say(secret(line, of=id), "override")


def keep_beside(scene: GameScene, move: Move) -> None:
    other = move.get("target")
    for id in move["targets"]:
        if id == other or not on_timeline(scene, id) or (other and not on_timeline(scene, other)):
            raise Refusal(t("Pick two different creatures on the timeline."))
        scene.game.creatures[id].beside = other
        if other:
            scene.say(t("{name} keeps beside {other}.", name=who(id), other=who(other)))
        else:
            scene.say(t("{name} keeps beside nobody.", name=who(id)))


_GROUP = t("Points and tags")
_ANYONE = Field.target()
_NAME = Field("label", "text", t("Name"), max=100)
_ALWAYS = (
    offer(
        "keep_beside",
        t("Keep beside someone"),
        Field("targets", "targets", t("Who"), min=1),
        Field("target", "target", t("Beside"), optional=True),
        place="card",
        group=_GROUP,
        help=t("Without a map, those beside each other are asked to protect and to Exploit."),
    ),
    offer(
        "add_status",
        t("Give a Status"),
        _ANYONE,
        _NAME,
        Field.number("severity", t("Severity"), 1, 100, default=1),
        place="card",
    ),
    offer(
        "add_weakpoint",
        t("Record a Weakpoint"),
        _ANYONE,
        Field.choice(
            "type", t("Type"), (("mental", t("Mental")), ("physical", t("Physical"))), default="mental"
        ),
        Field("label", "text", t("Name"), max=100, optional=True),
        place="card",
        group=_GROUP,
    ),
    offer(
        "set_points",
        t("Set Poise or Potential"),
        _ANYONE,
        Field.number(POISE, t("Poise"), optional=True, current="counters.poise"),
        Field.number(POTENTIAL, t("Potential"), optional=True, current="counters.potential"),
        Field.number(
            SPELLCASTING, t("Spellcasting Potential"), optional=True, current="counters.spellcasting"
        ),
        place="card",
        group=_GROUP,
    ),
)


def offers(scene: GameScene) -> Iterator[Offer]:
    yield from _ALWAYS
    for id in dict.fromkeys(effect.source for effect in grabs(scene)):
        yield offer("release", t("Let go"), actor=id, place="main" if id in scene.state.acting else "card")


ACTIONS = gm_actions(add_status, add_weakpoint, set_points) | {
    "release": Action(release, answers="nothing", closed=because("{actor} is holding nobody.", "A23")),
    "keep_beside": Action(keep_beside, "owner", "nothing"),
}
