"""Reads a tick game's manifest. Every refusal names the key that it is about."""

from dataclasses import dataclass, field
from typing import Any

from marshmallow import fields

from ...engine import limits
from ...engine.dice import Dice
from ...engine.errors import invalid
from ...engine.fields import Field
from ...engine.model import Counter
from ...engine.ruleset import Preset
from ...engine.text import phrase, t
from ...engine.validation import Flag, OneOf, Text, load, several, whole, within
from .. import manifest as shared
from ..manifest import DiceText, NumberOrStat, Section, StatSection, check_is_stat, table, word


@dataclass(frozen=True)
class TimelineSettings:
    unit: str = phrase("tick")
    counts: str = "up"
    cap: int | None = None
    seconds: float = 0
    ties: tuple[str, ...] = ()
    quick: tuple[int, ...] = (1, 2, 3, 4, 5, 6)
    reactions: bool = True


@dataclass(frozen=True)
class Opening:
    place: str
    stats: tuple[str, ...] = ()
    dice: Dice | None = None
    subtract: bool = False
    pool: dict[str, int] | None = None
    most: int = limits.NUMBER
    late: str = "same"
    botch: bool = False


@dataclass(frozen=True)
class SequenceSettings:
    last: int
    seconds: int = 0


@dataclass(frozen=True)
class ListedAction:
    label: str
    cost: int | str | None = None
    """A number, or the stat that holds it."""
    reaction: bool = False
    attack: bool = False


@dataclass(frozen=True)
class Manifest:
    id: str
    title: str
    opening: Opening
    stats: tuple[Field, ...]
    actions: dict[str, ListedAction]
    summary: str = ""
    timeline: TimelineSettings = TimelineSettings()
    sequence: SequenceSettings | None = None
    presets: tuple[Preset, ...] = ()
    group: str = ""
    counters: tuple[Counter, ...] = ()
    systems: dict[str, dict[str, str]] = field(default_factory=dict)
    system_rules: dict[str, dict[str, Any]] = field(default_factory=dict)


class _TimelineSettings(Section):
    shape = TimelineSettings
    unit = Text(20)
    counts = OneOf("up", "down")
    cap = whole(1, 1000)
    seconds = fields.Float(validate=within(0, limits.NUMBER))
    ties = several(word(), 10)
    quick = several(whole(1), 10)
    reactions = Flag()


class _Pool(Section):
    sides = whole(2, 1000, required=True)
    hit_on = whole(1, 1000, required=True)
    double_on = whole(1, 1000)


class _Opening(Section):
    shape = Opening
    place = OneOf("value", "rank", "difference", required=True)
    stats = several(word(), 10)
    dice = DiceText()
    subtract = Flag()
    pool = fields.Nested(_Pool)
    most = whole()
    botch = Flag()
    late = OneOf("same", "from_now")


class _SequenceSettings(Section):
    shape = SequenceSettings
    last = whole(-limits.NUMBER, required=True)
    seconds = whole()


class _ListedAction(Section):
    shape = ListedAction
    label = Text(required=True)
    cost = NumberOrStat()
    reaction = Flag()
    attack = Flag()


class _Manifest(shared.GameSchema):
    family = OneOf("timeline")
    timeline = fields.Nested(_TimelineSettings)
    opening = fields.Nested(_Opening, required=True)
    sequence = fields.Nested(_SequenceSettings)
    stats = table(StatSection, 20)
    actions = table(_ListedAction, 100)


def read(source: str) -> Manifest:
    data = load(_Manifest(), shared.parse_manifest(source))
    ordering = {*data["opening"].stats, *data.get("timeline", TimelineSettings()).ties}
    data["stats"] = tuple(
        Field(name, "number", optional=name not in ordering, **stat) for name, stat in data["stats"].items()
    )
    manifest = Manifest(**shared.common_keys(data, data["stats"]))
    _check(manifest)
    return manifest


def _check(manifest: Manifest) -> None:
    """What no single key shows to be wrong."""
    timeline, opening, pool = manifest.timeline, manifest.opening, manifest.opening.pool
    for name in opening.stats:
        check_is_stat(name, manifest.stats, "opening", "stats")
    for name in timeline.ties:
        check_is_stat(name, manifest.stats, "timeline", "ties")
    for id, action in manifest.actions.items():
        check_is_stat(action.cost, manifest.stats, "actions", id, "cost")
        fixed_cost = action.cost if isinstance(action.cost, int) else 0
        if timeline.cap and not action.reaction and fixed_cost > timeline.cap:
            raise invalid(t("It can never fit in a turn of {cap}.", cap=timeline.cap), "actions", id, "cost")
    if not (opening.stats or opening.dice):
        raise invalid(t("Give stats, dice or both."), "opening", "stats")
    if pool and (opening.dice or not opening.stats):
        raise invalid(t("A pool takes stats, and no dice."), "opening", "pool")
    if pool and pool["hit_on"] > pool["sides"]:
        raise invalid(t("It is more than the die can show."), "opening", "pool", "hit_on")
    if opening.subtract and not opening.dice:
        raise invalid(t("There are no dice to subtract."), "opening", "subtract")
    if timeline.counts == "down" and opening.place != "value":
        raise invalid(t("Counting down needs “value”."), "opening", "place")
