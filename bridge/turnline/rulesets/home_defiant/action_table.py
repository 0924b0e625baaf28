"""The list of actions, and what each costs: our default, the table's, or one creature's own (RT1, A33)."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from turnline import invalid, plural, read_manifest, t, with_messages

from .state import GameScene, ListedAction, slot_seconds, slots_for

MANIFEST = read_manifest("home-defiant")
ACTIONS, REACTIONS = (
    {id: msgspec.convert(with_messages(entry), ListedAction) for id, entry in MANIFEST[part].items()}
    for part in ("actions", "reactions")
)
STRIKE = ACTIONS["attack.strike"]
ATTRIBUTES = (
    "focus",
    "dexterity",
    "martial",
    "might",
    "survival",
    "presence",
    "society",
    "intrigue",
    "magic",
)

OWN = "cost."
"""Starts the name of a stat that is a creature's own cost. For a custom action, it makes that their own."""
CUSTOM_EFFECTS = ("attack", "cast", "note")
CUSTOM_ID = re.compile(r"\w{1,32}")
MOST_CUSTOM, LARGEST, LONGEST_LABEL = 100, 1_000_000, 120
MOST_TARGETS, MOST_SEVERITY, LONGEST_STATUS = 50, 100, 100


class CostKey(NamedTuple):
    """All that decides someone's actions and their costs. Lists are worked out once for each."""

    options: bytes
    side: str = ""
    own: tuple[tuple[str, int], ...] = ()


def cost_key(scene: GameScene, actor: str | None = None) -> CostKey:
    options = scene.state.options
    table = msgspec.json.encode((options.get("custom_actions", {}), options.get("costs", {})))
    if actor is None:
        return CostKey(table)
    stats = scene[actor].stats.items()
    costs = [(name[len(OWN) :], cost) for name, cost in stats if name.startswith(OWN) and type(cost) is int]
    return CostKey(table, scene[actor].side, tuple(costs))


@lru_cache(maxsize=256)
def priced(key: CostKey) -> Mapping[str, ListedAction]:
    """Every action and reaction, each with the cost that applies."""
    custom, costs = msgspec.json.decode(key.options, type=tuple[dict[str, ListedAction], dict[str, int]])
    costs |= key.own
    listed = ACTIONS | REACTIONS | custom
    return {id: replace(kind, cost=max(costs.get(id, kind.cost), 0)) for id, kind in listed.items()}


@lru_cache(maxsize=256)
def usable(key: CostKey) -> Mapping[str, ListedAction]:
    """What someone may do on their turn."""
    actions = ((id, kind) for id, kind in priced(key).items() if id not in REACTIONS)
    return {id: kind for id, kind in actions if kind.users in ("all", key.side) or id in dict(key.own)}


@lru_cache(maxsize=256)
def own(key: CostKey) -> tuple[str, ...]:
    """Someone's own weapons and spells: those given to them, and then those given to their side."""
    limited = [id for id, kind in usable(key).items() if id not in ACTIONS]
    given = [id for id in limited if id in dict(key.own) and priced(key)[id].users != key.side]
    return (*given, *(id for id in limited if id not in given and priced(key)[id].users == key.side))


def custom(key: CostKey) -> dict[str, ListedAction]:
    return {id: kind for id, kind in priced(key).items() if id not in ACTIONS and id not in REACTIONS}


def everything(scene: GameScene, actor: str | None = None) -> Mapping[str, ListedAction]:
    return priced(cost_key(scene, actor))


def slots(scene: GameScene, actor: str, id: str) -> int:
    return slots_for(scene, everything(scene, actor)[id].cost)


def reaction_slots(scene: GameScene, actor: str, id: str) -> int:
    """Outside Encounter Time, a reaction that is shorter than a slot fits into the one under way (RT21)."""
    if scene.game.together and everything(scene, actor)[id].cost < slot_seconds(scene):
        return 0
    return slots(scene, actor, id)


def time_text(scene: GameScene, count: int) -> str:
    return in_words(count, slot_seconds(scene))


def in_words(count: int, seconds_a_slot: int) -> str:
    """So many slots, in seconds where those are the same thing."""
    return f"{count} s" if seconds_a_slot == 1 else plural(count, "slot")


def check_options(options: Mapping[str, Any]) -> None:
    chosen = {
        name: options.get(name, MANIFEST["options"][name]["default"]) for name in ("hit_on", "die_sides")
    }
    if chosen["hit_on"] > chosen["die_sides"]:
        raise invalid(
            t("A d{die_sides} never shows {hit_on}.", die_sides=chosen["die_sides"], hit_on=chosen["hit_on"]),
            "options",
            "hit_on",
        )
    added = _read(options.get("custom_actions", {}), dict[str, Any], "options", "custom_actions")
    if len(added) > MOST_CUSTOM:
        raise invalid(t("A table has at most {most}.", most=MOST_CUSTOM), "options", "custom_actions")
    for id, entry in added.items():
        read_custom(id, entry, "options", "custom_actions", id[:40])
    for id, cost in _read(options.get("costs", {}), dict[str, Any], "options", "costs").items():
        if id not in ACTIONS | REACTIONS | added:
            raise invalid(t("There is no such action."), "options", "costs", id[:40])
        if type(cost) is not int or not 0 <= cost <= LARGEST:
            raise invalid(
                t("Must be a whole number of seconds from 0 to {most}.", most=LARGEST), "options", "costs", id
            )


def _read(value: Any, shape: Any, *field: str) -> Any:
    try:
        return msgspec.convert(value, shape)
    except msgspec.ValidationError as error:
        raise invalid(f"{error}.", *field) from None


def read_custom(id: str, entry: Any, *field: str) -> ListedAction:
    kind: ListedAction = _read(entry, ListedAction, *field)
    numbers = (kind.cost, kind.range or 0, kind.damage, kind.heal, kind.potential)
    for fine, problem in (
        (
            CUSTOM_ID.fullmatch(id) and id not in ACTIONS,
            t("Its id must be a new word of up to 32 characters"),
        ),
        (
            0 < len(kind.label.strip()) <= LONGEST_LABEL,
            t("Its label must be 1 to {most} characters", most=LONGEST_LABEL),
        ),
        (
            all(0 <= number <= LARGEST for number in numbers),
            t("Its numbers must be from 0 to {most}", most=LARGEST),
        ),
        (
            kind.effect in CUSTOM_EFFECTS,
            t("Its effect must be one of: {items}", items=", ".join(CUSTOM_EFFECTS)),
        ),
        (len(kind.check) in (0, 2) and len(kind.against) in (0, 2), t("A check has two attributes")),
        (
            set(kind.check + kind.against) <= set(ATTRIBUTES),
            t("The attributes are: {items}", items=", ".join(ATTRIBUTES)),
        ),
        (kind.check or not kind.against, t("It needs a check of its own to be rolled against")),
        (kind.effect != "attack" or (kind.target and kind.check), t("An attack needs a target and a check")),
        (kind.target or not (kind.heal or kind.status), t("To heal or to give a Status, it needs a target")),
        (kind.target or kind.targets == 1, t("To have several targets, it needs `target`")),
        (1 <= kind.targets <= MOST_TARGETS, t("It can have 1 to {most} targets", most=MOST_TARGETS)),
        (1 <= kind.severity <= MOST_SEVERITY, t("Its Severity must be from 1 to {most}", most=MOST_SEVERITY)),
        (
            len(kind.status) <= LONGEST_STATUS,
            t("Its Status is at most {most} characters", most=LONGEST_STATUS),
        ),
    ):
        if not fine:
            raise invalid(f"{problem}.", *field)
    return kind
