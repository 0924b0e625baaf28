"""Takes in the change to one token, which is found by comparing it with what was last said about it."""

from typing import Any

from msgspec.structs import replace

from ..model import Combatant, Edit, Token
from ..scene import Scene
from ..text import secret, t, who
from . import edits
from .edits import ANSWER, DEFEATED, HEALTH

_IDENTITY = ("name", "alias", "portrait", "owners")


def lasting(token: Token) -> Token:
    """A token without what it says of one report only."""
    return replace(token, written=(), answered={}, combatant="")


def take_in(scene: Scene[Any], id: str, old: Token, new: Token) -> None:
    """The part that is outside undo: who the token is, where it stands, and the edits made by hand."""
    one = scene.state.combatants.get(id)
    found = dict(edits.find(scene, one, old, new))
    facts = {name: getattr(new, name) for name in _IDENTITY if getattr(new, name) != getattr(old, name)}
    if "hidden" not in new.written and new.hidden not in (old.hidden, one and scene.is_hidden(id)):
        facts |= {"hidden": new.hidden, "fogged": False, "noticed": None}
    scene.change_identity(id, token=lasting(new), **facts)
    if short := _stopped_short(one, old, new):
        found |= short
    elif new.position != old.position and "position" not in new.written:
        _move(scene, id, one, new)
    for name, value in found.items():
        if one and name != DEFEATED and edits.apply(scene, id, name, value):
            text = t(
                "{name}’s {what} was changed on the tabletop.", name=who(id), what=edits.word_for(scene, name)
            )
            scene.say(secret(text, of=id), "override")
    if found:
        kept = scene.cast[id].edits | {name: Edit(scene.rev, value) for name, value in found.items()}
        scene.change_identity(id, edits=kept)


def _stopped_short(one: Combatant | None, old: Token, new: Token) -> dict[str, list[float]]:
    landed = one.landed if one else None
    if not (landed and landed.pushed_from and new.position) or landed.position.is_at(new.position):
        return {}
    has_moved = "position" in new.written and new.position != old.position
    was_pushed = has_moved and landed.pushed_from.is_at(old.position)
    if not was_pushed and new.answered.get("position") != landed.rev:
        return {}
    short = [round(new.position.x - landed.position.x, 3), round(new.position.y - landed.position.y, 3)]
    return {f"{ANSWER}position.{landed.rev}": short}


def _move(scene: Scene[Any], id: str, one: Combatant | None, new: Token) -> None:
    """A drag that was not paid for stays flagged, though its report may come after the flag."""
    wanted, strayed = scene.position(id) if one else None, scene.cast[id].strayed
    if wanted and wanted.is_at(new.position) and new.position and wanted.size == new.position.size:
        return
    scene.put(id, new.position)
    if strayed and new.position and strayed.map == new.position.map and not strayed.is_at(new.position):
        scene.change_identity(id, strayed=strayed)


def follow(scene: Scene[Any], was: Combatant, old: Token, new: Token) -> None:
    """The part that is a step of play: a fall, a return, a change of side, or coming out of hiding."""
    id, one = was.id, scene[was.id]
    if new.side != old.side:
        one.side = new.side
    if old.hidden and not new.hidden and "hidden" not in new.written and not scene.cast[id].hidden:
        one.wave, one.unseen = "", one.unseen and one.side == "pc"
    kept, was_defeated = scene.cast[id].edits, edits.is_defeated(scene, id)
    fresh = {name for name, edit in kept.items() if edit.rev == scene.rev}
    if HEALTH in fresh and one.counters.get("health") != was.counters.get("health") and DEFEATED not in fresh:
        edits.follow_health(scene, id, was.counters.get("health"))
    if DEFEATED in fresh and edits.apply(scene, id, DEFEATED, new.defeated) and not new.defeated:
        scene.say(t("The GM revives {name}.", name=who(id)), "override")
    if (defeated := edits.is_defeated(scene, id)) != was_defeated:
        scene.change_identity(id, edits=kept | {DEFEATED: Edit(scene.rev, defeated)})
    if (down := one.out or one.falling) != (was.out or was.falling):
        scene.label = t("dropping {name}", name=who(id)) if down else t("reviving {name}", name=who(id))
