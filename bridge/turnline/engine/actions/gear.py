"""A creature's own weapons and spells, in a game that has any. Its player may add them too."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from .. import limits
from ..action import Action, because
from ..errors import Refusal, invalid
from ..fields import Field
from ..model import Move
from ..offers import SETUP_GROUP, Offer, offer
from ..ruleset import Ruleset
from ..scene import Scene
from ..text import secret, t, who

_BEARERS = Field("targets", "targets", t("For"), min=1)


def _labels(scene: Scene[Any], id: str) -> set[str]:
    return {item.label.casefold() for item in scene.rules.carried_gear(scene, id)}


def add_gear(scene: Scene[Any], move: Move) -> None:
    """One of theirs that has the same name is replaced."""
    item = scene.rules.make_gear(move.args)
    name = item.label.casefold()
    for id in move["targets"]:
        if len(_labels(scene, id) | {name}) > limits.GEAR:
            raise Refusal(
                t("A creature has at most {most} weapons and spells.", most=limits.GEAR), code="too_large"
            )
        scene.rules.give_gear(scene, id, name, item)
        scene.say(secret(t("{name} now has {label}.", name=who(id), label=item.label), of=id), "override")
    scene.label = t("adding {label}", label=item.label)


def remove_gear(scene: Scene[Any], move: Move) -> None:
    label = move["label"]
    for id in move["targets"]:
        if label.casefold() not in _labels(scene, id):
            raise invalid(t("{name} has nothing of that name.", name=who(id)), "label")
        scene.rules.give_gear(scene, id, label.casefold(), None)
        scene.say(secret(t("{name} no longer has {label}.", name=who(id), label=label), of=id), "override")
    scene.label = t("removing {label}", label=label)


@lru_cache(maxsize=128)
def _offers(rules: Ruleset[Any]) -> tuple[Offer, ...]:
    if not rules.gear_forms:
        return ()
    adding = (
        replace(form, fields=(_BEARERS, *form.fields), place="card", group=SETUP_GROUP)
        for form in rules.gear_forms
    )
    # It lists no names, or it would tell players what someone hidden carries.
    named = Field("label", "text", t("Name"), max=limits.NAME)
    return (*adding, offer("remove_gear", t("Remove a weapon or a spell"), _BEARERS, named, place="none"))


def offers(scene: Scene[Any]) -> Iterator[Offer]:
    yield from _offers(scene.rules)


_NO_GEAR = because("This game leaves weapons and spells to the sheets.")
ACTIONS = {run.__name__: Action(run, "owner", "nothing", _NO_GEAR) for run in (add_gear, remove_gear)}
