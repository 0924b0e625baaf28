"""A creature's own weapons and spells. In a fight, each is a custom action that it has its own cost for."""

from collections.abc import Mapping
from typing import Any

import msgspec
from msgspec.structs import replace

from turnline import Field, Gear, Move, Refusal, offer, t

from . import action_table, costs
from .state import GameScene, ListedAction


def _owned(scene: GameScene, id: str) -> dict[str, ListedAction]:
    stats = scene[id].stats
    if not scene.state.options.get("custom_actions") or action_table.OWN not in "".join(stats):
        return {}
    key = action_table.cost_key(scene, id)
    priced = action_table.priced(key)
    return {action: priced[action] for action in action_table.own(key) if action_table.OWN + action in stats}


def _gear(kind: ListedAction, stat: str = "") -> Gear:
    data = msgspec.json.decode(msgspec.json.encode(replace(kind, users="chosen")))
    return Gear(kind.label, f"{kind.cost} s", data, stat)


def carried(scene: GameScene, id: str) -> list[Gear]:
    return [_gear(kind, action_table.OWN + action) for action, kind in _owned(scene, id).items()]


def make(args: Mapping[str, Any]) -> Gear:
    # What deals damage is an attack, so the form need not ask.
    attack = bool(args.get("damage") or args.get("attack"))
    item = _gear(costs.read_action(Move("add_gear", args={**args, "attack": attack})))
    action_table.read_custom("new", item.data)
    return item


def give(scene: GameScene, id: str, name: str, item: Gear | None) -> None:
    """Someone else's action of the same name stays as it is, and this one gets an id of its own."""
    kind = action_table.read_custom("new", item.data, "data") if item else None
    for action, had in _owned(scene, id).items():
        if had.label.casefold() == name:
            _take_away(scene, id, action, had)
    if kind is None:
        return
    listed = action_table.custom(action_table.cost_key(scene))
    alike = (key for key, one in listed.items() if replace(one, cost=kind.cost, users=kind.users) == kind)
    # An id that is made from the name would tell a player that someone hidden has one of that name.
    action = (
        scene.new_key() if scene.sender.role == "player" else next(alike, costs.new_id(scene, kind.label))
    )
    if action not in listed and len(listed) >= action_table.MOST_CUSTOM:
        raise Refusal(
            t("An encounter has at most {most} custom actions.", most=action_table.MOST_CUSTOM),
            code="too_large",
        )
    scene.state.options.setdefault("custom_actions", {}).setdefault(action, _gear(kind).data)
    scene[id].stats[action_table.OWN + action] = kind.cost


def _take_away(scene: GameScene, id: str, action: str, kind: ListedAction) -> None:
    """An action that was open to a whole side stays with the others on it."""
    stat, everyone = action_table.OWN + action, scene.state.combatants.values()
    if kind.users == scene[id].side:
        usual = action_table.everything(scene)[action].cost
        scene.state.options["custom_actions"][action]["users"] = "chosen"
        for one in everyone:
            if one.side == kind.users:
                one.stats.setdefault(stat, usual)
    scene[id].stats.pop(stat, None)
    if kind.users in ("chosen", scene[id].side) and not any(stat in one.stats for one in everyone):
        costs.erase(scene, action)


def _fields(asked: str, folded: str, **defaults: int | str) -> list[Field]:
    """Fields of the GM's whole form, by their names."""
    fields = [replace(costs.FIELDS[name], folded=False) for name in asked.split()]
    fields += [replace(costs.FIELDS[name], folded=True) for name in folded.split()]
    return [
        replace(one, default=defaults[one.name], help="") if one.name in defaults else one for one in fields
    ]


_DEFENCE = "against_first against_second"
_WEAPON = _fields(
    "label damage range first second",
    f"seconds status severity heal most_targets potential {_DEFENCE}",
    range=action_table.STRIKE.range or 1,
    first=action_table.STRIKE.check[0],
    second=action_table.STRIKE.check[1],
)
# The rules leave a spell's check to another chapter, so Focus + Magic is our ruling.
_SPELL = _fields(
    "label attack damage heal range first second",
    f"seconds status severity most_targets potential {_DEFENCE}",
    seconds=action_table.ACTIONS["invoke.cast"].cost,
    first="focus",
    second="magic",
)
FORMS = (
    offer("add_gear", t("Add a weapon"), *_WEAPON, args={"type": "weapon"}),
    offer("add_gear", t("Add a spell"), *_SPELL, args={"type": "spell"}),
)
