"""Reads a tick game's manifest. Every refusal names the key that it is about."""

from dataclasses import dataclass, field

from marshmallow import fields, validate

from ...engine.dice import Dice
from ...engine.errors import invalid
from ...engine.fields import Field
from ...engine.model import Counter
from ...engine.ruleset import Preset
from ...engine.validation import load
from ..manifest import (
    LARGEST,
    DiceText,
    GameSchema,
    NumberOrStat,
    Section,
    StatSection,
    check_is_stat,
    common_keys,
    flag,
    one_of,
    parse_manifest,
    short_list,
    table,
    text,
    whole,
    word,
)


@dataclass(frozen=True)
class TimelineSettings:
    unit: str = "tick"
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
    most: int = LARGEST
    late: str = "same"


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


class _TimelineSettings(Section):
    shape = TimelineSettings
    unit = text(20)
    counts = one_of("up", "down")
    cap = whole(1, 1000)
    seconds = fields.Float(validate=validate.Range(0, LARGEST, error="Must be from {min} to {max}."))
    ties = short_list(word())
    quick = short_list(whole(1))
    reactions = flag()


class _Pool(Section):
    sides = whole(2, 1000, required=True)
    hit_on = whole(1, 1000, required=True)
    double_on = whole(1, 1000)


class _Opening(Section):
    shape = Opening
    place = one_of("value", "rank", "difference", required=True)
    stats = short_list(word())
    dice = DiceText()
    subtract = flag()
    pool = fields.Nested(_Pool)
    most = whole()
    late = one_of("same", "from_now")


class _SequenceSettings(Section):
    shape = SequenceSettings
    last = whole(-LARGEST, required=True)
    seconds = whole()


class _ListedAction(Section):
    shape = ListedAction
    label = text(required=True)
    cost = NumberOrStat()
    reaction = flag()
    attack = flag()


class _Manifest(GameSchema):
    family = one_of("timeline")
    timeline = fields.Nested(_TimelineSettings)
    opening = fields.Nested(_Opening, required=True)
    sequence = fields.Nested(_SequenceSettings)
    stats = table(StatSection, 20)
    actions = table(_ListedAction, 100)


def read(source: str) -> Manifest:
    data = load(_Manifest(), parse_manifest(source))
    ordering = {*data["opening"].stats, *data.get("timeline", TimelineSettings()).ties}
    data["stats"] = tuple(
        Field(name, "number", optional=name not in ordering, **stat) for name, stat in data["stats"].items()
    )
    manifest = Manifest(**common_keys(data, data["stats"]))
    _check(manifest)
    return manifest


def _check(manifest: Manifest) -> None:
    """What no single key shows to be wrong."""
    timeline, opening, pool = manifest.timeline, manifest.opening, manifest.opening.pool
    for key, names in (("opening.stats", opening.stats), ("timeline.ties", timeline.ties)):
        for name in names:
            check_is_stat(name, manifest.stats, *key.split("."))
    for id, action in manifest.actions.items():
        check_is_stat(action.cost, manifest.stats, "actions", id, "cost")
        if (
            timeline.cap
            and not action.reaction
            and isinstance(action.cost, int)
            and action.cost > timeline.cap
        ):
            raise invalid(f"It can never fit in a turn of {timeline.cap}.", "actions", id, "cost")
    for wrong, key, problem in (
        (not (opening.stats or opening.dice), "opening.stats", "Give stats, dice or both."),
        (pool and (opening.dice or not opening.stats), "opening.pool", "A pool takes stats, and no dice."),
        (pool and pool["hit_on"] > pool["sides"], "opening.pool.hit_on", "It is more than the die can show."),
        (opening.subtract and not opening.dice, "opening.subtract", "There are no dice to subtract."),
        (
            timeline.counts == "down" and opening.place != "value",
            "opening.place",
            "Counting down needs “value”.",
        ),
    ):
        if wrong:
            raise invalid(problem, *key.split("."))
