"""The GM's damage, healing and temporary points, which work alike in every game."""

from collections.abc import Iterator
from typing import Any

from .. import limits
from ..action import Action
from ..errors import invalid
from ..fields import Field
from ..model import Gist, Move
from ..offers import Offer, offer
from ..scene import TEMP, Scene
from ..text import names, numbers, plural, who


def adjust_health(scene: Scene[Any], move: Move) -> None:
    targets, amount = move["targets"], move["amount"]
    if not amount:
        raise invalid("Give a negative number for damage, or a positive one for healing.", "amount")
    for id in targets:
        if move["temp"]:
            _adjust_temp(scene, id, amount)
        elif amount < 0:
            scene.hurt(id, -amount)
        else:
            scene.heal(id, amount)
    if move["temp"]:
        scene.label = f"the temporary points for {names(targets)}"
    elif amount < 0:
        scene.label = f"the damage to {names(targets)}"
    else:
        scene.label = f"the healing of {names(targets)}"
    if len(targets) > 1 and not move["temp"]:
        _sum_up(scene, targets, amount)
    scene.close_action()


def _sum_up(scene: Scene[Any], targets: list[str], amount: int) -> None:
    title = f"{names(targets)} take {-amount} damage" if amount < 0 else f"{names(targets)} heal {amount}"
    standing = ((id, left) for id in targets if (left := scene[id].counters.get("health")))
    detail = tuple(numbers(id, f"{who(id)} has {left} health.") for id, left in standing)
    scene.say(title, "outcome", Gist(detail, amount, tuple(targets), several=True))


def _adjust_temp(scene: Scene[Any], id: str, amount: int) -> None:
    counters = scene[id].counters
    points = min(max(counters.pop(TEMP, 0) + amount, 0), limits.NUMBER)
    if points:
        counters[TEMP] = points
    scene.say(numbers(id, f"{who(id)} has {plural(points, 'temporary point')}."), gist=Gist(involved=(id,)))


_ADJUST = offer(
    "adjust_health",
    "Damage or heal",
    Field("targets", "targets", "Who", min=1),
    Field.number("amount", "Amount", -limits.NUMBER, help="-3 is damage, and 2 is healing."),
    Field.flag("temp", "As temporary points", help="They are lost before health is."),
    place="card",
    gesture="health",
)


def offers(_: Scene[Any]) -> Iterator[Offer]:
    yield _ADJUST


ACTIONS = {"adjust_health": Action(adjust_health, "gm", "nothing")}
