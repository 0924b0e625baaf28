"""A manifest's `[zero]`: what happens at and below 0 health. A house order has the main keys as options."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from ...engine import limits
from ...engine.fields import Field
from ...engine.text import t
from ...engine.zero import Zero
from .state import GameScene

_SHARES = {"zero": 0.0, "half": 0.5, "maximum": 1.0}


def _choice(name: str, label: str, **choices: str) -> Field:
    return Field.choice(name, label, choices.items(), default=next(iter(choices)), folded=True)


OPTIONS = (
    Field.flag("fights_on", t("PCs at 0 health fight on"), folded=True),
    Field.number("down_at", t("PCs are down at this health"), -1000, 0, default=0, folded=True),
    _choice(
        "floor",
        t("Health stops at"),
        zero="0",
        half=t("Minus half the maximum"),
        maximum=t("Minus the maximum"),
        none=t("Nothing"),
    ),
    Field.flag("floor_kills", t("Reaching that floor kills"), folded=True),
    _choice(
        "massive",
        t("Damage that kills outright"),
        none=t("None"),
        excess=t("The maximum, left over after reaching 0"),
        maximum=t("One blow of the maximum"),
        over=t("One blow of more than the maximum"),
        double=t("One blow of twice the maximum"),
    ),
    _choice(
        "death_roll",
        t("The dying roll"),
        none=t("Nothing that Turnline keeps"),
        tally=t("Death saves, with a tally of successes and failures"),
        recovery=t("Recovery checks, against a dying value"),
        remind=t("Something else: only remind us"),
    ),
    _choice(
        "on_damage",
        t("Damage to the dying"),
        nothing=t("Does no more"),
        fails=t("Counts against them"),
        kills=t("Kills"),
    ),
)
_IN_A_FILE = (
    Field.flag("npcs", "`down_at` and `floor` hold for NPCs too"),
    Field.flag("major_wound", ""),
    _choice("due", "", turn="", round=""),
    Field("label", "text", "", default=Zero().label),
    Field.number("sides", "", 2, limits.SIDES, default=20),
    Field.number("successes", "", 0, 100, default=3),
    Field.number("failures", "", 1, 100, default=3),
    _choice("best", "", wakes="", double="", plain=""),
    Field.number("recovers", "", 0, limits.SIDES, default=0),
)
KEYS = (*OPTIONS, *_IN_A_FILE)


def fields_for(chosen: Mapping[str, Any]) -> dict[str, Field]:
    """The options, with a game's own answers as their defaults."""
    return {field.name: replace(field, default=chosen[field.name]) for field in OPTIONS}


def rule_for(
    scene: GameScene, id: str, chosen: Mapping[str, Any], stats: Mapping[str, str], dying: bool
) -> Zero:
    """`stats` names the stat, if any, that gives "lives", "floor", "survival" and "heroic"."""
    one = scene[id]
    is_heroic = one.side == "pc" or bool("heroic" in stats and scene.peek(id, stats["heroic"]))
    if one.summoner or not (is_heroic or chosen["npcs"]):
        return Zero(lives="" if one.summoner else stats.get("lives", ""))
    floor, kills = _floor(scene, id, chosen, stats)
    rule = Zero(chosen["down_at"], "out", min(floor, chosen["down_at"]), kills, stats.get("lives", ""))
    if not is_heroic:
        return replace(rule, floor_kills=False)
    names = ("massive", "on_damage", "major_wound", "death_roll", "due", "label", "sides")
    more = {name: chosen[name] for name in (*names, "successes", "failures", "best", "recovers")}
    down = "acts" if chosen["fights_on"] else "turns"
    keeps_turns = dying or (chosen["fights_on"] and "dying" not in scene.state.options)
    return replace(rule, down=down if keeps_turns else "out", under=stats.get("survival", ""), **more)


def _floor(
    scene: GameScene, id: str, chosen: Mapping[str, Any], stats: Mapping[str, str]
) -> tuple[int, bool]:
    """The lowest health, and whether it kills."""
    if "floor" in stats and (overflow := scene.peek(id, stats["floor"])) is not None:
        return -int(overflow) - 1, chosen["floor_kills"]
    if chosen["floor"] == "none":
        return -limits.NUMBER, False
    return -int(_SHARES[chosen["floor"]] * int(scene.peek(id, "max_health") or 0)), chosen["floor_kills"]
