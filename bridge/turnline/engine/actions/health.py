"""The GM's damage, healing and temporary points, which work alike in every game."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from .. import limits
from ..action import Action, because
from ..errors import invalid
from ..fields import Field
from ..model import Gist, Move
from ..offers import Offer, offer
from ..scene import TEMP, Scene, dying
from ..text import names, numbers, plural, t, who


def adjust_health(scene: Scene[Any], move: Move) -> None:
    targets, amount = move["targets"], move["amount"]
    if not amount:
        raise invalid(t("Give a negative number for damage, or a positive one for healing."), "amount")
    before = {id: scene[id].counters.get("health", 0) for id in targets}
    for id in targets:
        if move["temp"]:
            _adjust_temp(scene, id, amount)
        elif amount < 0:
            scene.hurt(id, -amount, critical=move.get("critical", False))
        else:
            scene.heal(id, amount)
    if move["temp"]:
        scene.label = t("the temporary points for {names}", names=names(targets))
    elif amount < 0:
        scene.label = t("the damage to {names}", names=names(targets))
    else:
        scene.label = t("the healing of {names}", names=names(targets))
    if len(targets) > 1 and not move["temp"]:
        _sum_up(scene, before, amount)
    scene.close_action()


def _sum_up(scene: Scene[Any], before: dict[str, int], amount: int) -> None:
    targets = list(before)
    if amount < 0:
        title = t("{amount} damage to {names}", amount=-amount, names=names(targets))
    else:
        title = t("{amount} healing for {names}", amount=amount, names=names(targets))
    detail = []
    for id, had in before.items():
        if (left := scene[id].counters.get("health")) is not None and not scene[id].out:
            if left == had:
                change = t("{name} stays at {left} health.", name=who(id), left=left)
            else:
                change = t("{name} goes from {had} to {left} health.", name=who(id), had=had, left=left)
            detail.append(numbers(id, change))
    scene.say(title, "outcome", Gist(tuple(detail), amount, tuple(targets), several=True))


def _adjust_temp(scene: Scene[Any], id: str, amount: int) -> None:
    counters = scene[id].counters
    had = counters.pop(TEMP, 0)
    points = max(had, amount) if amount > 0 else max(had + amount, 0)
    if points:
        counters[TEMP] = points
    scene.say(
        numbers(id, t("{name} has {amount}.", name=who(id), amount=plural(points, "temporary point"))),
        gist=Gist(involved=(id,)),
    )


_ADJUST = offer(
    "adjust_health",
    t("Damage or heal"),
    Field("targets", "targets", t("Who"), min=1),
    Field.number("amount", t("Amount"), -limits.NUMBER, help=t("-3 is damage, and 2 is healing.")),
    Field.flag(
        "temp", t("As temporary points"), help=t("They are lost before health is, and the higher stay.")
    ),
    place="card",
    gesture="health",
)


_WITH_CRITICALS = replace(
    _ADJUST, fields=(*_ADJUST.fields, Field.flag("critical", t("A critical hit"), folded=True))
)


def stabilise(scene: Scene[Any], move: Move) -> None:
    dying.stabilise(scene, move["target"])


def offers(scene: Scene[Any]) -> Iterator[Offer]:
    yield _WITH_CRITICALS if scene.rules.counts_criticals else _ADJUST
    falling = (id for id, one in scene.state.combatants.items() if one.falling)
    in_danger = [id for id in falling if dying.is_dying(scene, id) and scene.at_zero(id).death_roll != "none"]
    if in_danger:
        yield offer(
            "stabilise",
            t("Stabilise"),
            Field.target(among=in_danger, why=t("They are not dying.")),
            place="card",
        )


ACTIONS = {
    "adjust_health": Action(adjust_health, "gm", "nothing"),
    "stabilise": Action(stabilise, "gm", "nothing", because("Nobody is dying.")),
}
