"""Actions on tokens: placing one, a drag that was not paid for, and settling a difference with the track."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from ..action import Action, because
from ..errors import Refusal, forbidden
from ..fields import Field
from ..model import Move, Token
from ..offers import Offer, offer
from ..scene import TEMP, Scene
from ..tabletop import changes
from ..tabletop.writes import STRAYED, differences, writes_to
from ..text import secret, t, who
from ..views.model import Write


def place(scene: Scene[Any], move: Move) -> None:
    id, where = move["target"], move["position"]
    if scene.sender.role != "gm":
        here = scene.position(id)
        if here is None or scene.cast[id].token:
            raise forbidden(t("{name} is not on the board.", name=who(id)), "target")
        if scene.rules.charges_movement(scene, id):
            raise Refusal(t("Moving costs {name} time, so it takes a Move on their turn.", name=who(id)))
        where = here.at(where.x, where.y)
    if not scene.has_room_for(id, where):
        raise Refusal(t("That is off the board."))
    scene.put(id, where)


def stray(scene: Scene[Any], move: Move) -> None:
    """A player's tab owns up to a drag that was no Move. Several count from the start of the first."""
    id, start = move["target"], move["position"]
    if (token := scene.cast[id].token) and (here := token.position) and not scene.cast[id].strayed:
        scene.change_identity(id, strayed=here.at(start.x, start.y))


def send_back(scene: Scene[Any], move: Move) -> None:
    id = move["target"]
    if (start := scene.cast[id].strayed) is None:
        raise Refusal(t("{name} stands where the track has them.", name=who(id)))
    scene.put(id, start)


def settle(scene: Scene[Any], move: Move) -> None:
    id, field, keeps_track = move["target"], move["field"], move["keep"] == "track"
    if all(one.field != field for one in differences(scene, id)):
        raise Refusal(t("{name}’s card and token agree on that.", name=who(id)))
    token = scene.cast[id].token
    assert token is not None
    if field == STRAYED and keeps_track:
        send_back(scene, move)
    elif field == STRAYED:
        scene.change_identity(id, strayed=None)
    elif keeps_track:
        scene.change_identity(id, retries=scene.cast[id].retries + 1)
    else:
        _keep_token(scene, id, token, next(one for one in writes_to(scene, id) if one.field == field))


def _keep_token(scene: Scene[Any], id: str, token: Token, write: Write) -> None:
    """It is as if the write had been carried out, and then been reversed by hand."""
    one, was = scene[id], replace(scene[id], counters=dict(scene[id].counters))
    written: dict[str, Any] = {write.field: write.new}
    if write.field == "health":
        one.asks = ()
        written = {"stats": token.stats | {"health": one.counters["health"]}, TEMP: one.counters.get(TEMP, 0)}
    if write.field == "conditions" and isinstance(write.new, tuple):
        written = {"conditions": {name: (token.conditions or {}).get(name, name) for name in write.new}}
    if write.name:
        written = {write.field: getattr(token, write.field) | {write.name: write.new}}
    old = replace(token, **written)
    changes.take_in(scene, id, old, token)
    changes.follow(scene, was, old, token)
    scene.say(secret(t("The GM keeps what {name}’s token holds.", name=who(id))), "override")
    scene.label = t("keeping {name}’s token", name=who(id))


_WHO, _WHERE = Field.target(), Field("position", "position", t("Position"))
_PLACE = offer("place", t("Place"), _WHO, _WHERE, place="none")
_DRAGS = (
    offer("stray", t("Report a drag"), _WHO, _WHERE, place="none"),
    offer("send_back", t("Send it back"), _WHO, place="none"),
)
_KEEP = Field.choice("keep", t("Keep"), (("track", t("The track’s")), ("token", t("The token’s"))))
_SETTLE = offer(
    "settle", t("Settle a difference"), _WHO, Field("field", "text", t("What")), _KEEP, place="none"
)


def offers(scene: Scene[Any]) -> Iterator[Offer]:
    yield _PLACE
    on_tabletop = [id for id in scene.state.combatants if scene.cast[id].token]
    if on_tabletop:
        yield _SETTLE
    in_sight = (id for id in on_tabletop if scene.cast[id].owners and not scene.is_hidden(id))
    if any(scene.rules.charges_movement(scene, id) for id in in_sight):
        yield from _DRAGS


_FREE = because("Moving costs nobody anything now.")
ACTIONS = {
    "place": Action(place, "owner", "nothing"),
    "stray": Action(stray, "owner", "nothing", _FREE),
    "send_back": Action(send_back, "owner", "nothing", _FREE),
    "settle": Action(settle, "gm", "nothing", because("Nobody has a token.")),
}
