"""A summon belongs to its summoner's player, follows them in the order, and may leave with an effect."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from ..action import Action
from ..errors import invalid
from ..fields import Field
from ..model import Move
from ..offers import SETUP_GROUP, Offer, offer
from ..scene import Scene
from ..text import secret, t, who


def bind(scene: Scene[Any], id: str, summoner: str, tied_to: str) -> None:
    one = scene[id]
    if summoner and summoner not in scene:
        raise invalid(t("There is no such combatant."), "summoner")
    if tied_to and all(effect.id != tied_to for effect in scene.state.effects):
        raise invalid(t("There is no such effect."), "tied_to")
    above = summoner
    while above:
        if above == id:
            raise invalid(t("Nobody can be summoned by their own summon."), "summoner")
        above = scene[above].summoner
    one.summoner, one.tied_to = summoner, tied_to
    if summoner:
        one.side = scene[summoner].side
        owners = tuple(dict.fromkeys((*scene.cast[summoner].owners, *scene.cast[id].owners)))
        scene.change_identity(id, owners=owners, character="")


def set_summoner(scene: Scene[Any], move: Move) -> None:
    id, summoner = move["target"], move.get("summoner", "")
    bind(scene, id, summoner, move.get("tied_to", ""))
    if summoner:
        scene.say(
            secret(t("The GM makes {name} {other}’s summon.", name=who(id), other=who(summoner))), "override"
        )
    else:
        scene.say(secret(t("The GM makes {name} nobody’s summon.", name=who(id))), "override")


def offers(scene: Scene[Any]) -> Iterator[Offer]:
    yield _offer(tuple((e.id, f"{who(e.target)}: {e.name}") for e in scene.state.effects if e.target))


@lru_cache(maxsize=64)
def _offer(effects: tuple[tuple[str, str], ...]) -> Offer:
    summoner = Field("summoner", "target", t("Summoned by"), optional=True, current="summoner")
    tie = [Field.choice("tied_to", t("Leaves with"), effects, optional=True)] if effects else []
    return offer(
        "set_summoner", t("Make it a summon"), Field.target(), summoner, *tie, place="card", group=SETUP_GROUP
    )


ACTIONS = {"set_summoner": Action(set_summoner, "gm", "nothing")}
