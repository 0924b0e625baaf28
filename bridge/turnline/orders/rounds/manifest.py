"""Reads a round-based game's manifest. Every refusal names the key that it is about."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, get_args

from marshmallow import fields

from ...engine.errors import inside, invalid
from ...engine.fields import Field
from ...engine.model import Counter
from ...engine.ruleset import Preset
from ...engine.text import t, with_messages
from ...engine.validation import Flag, OneOf, Text, load, read_values, several, whole
from .. import manifest as shared
from ..manifest import Section, StatSection, table, word
from . import choices, zero
from .choices import Order

SEGMENTS = 12
_EVEN_CHART = tuple(
    tuple(math.ceil(SEGMENTS * turn / turns) for turn in range(1, turns + 1))
    for turns in range(1, SEGMENTS + 1)
)

Gives = Literal[
    "dice",
    "turns",
    "better",
    "worse",
    "redraw",
    "last",
    "event",
    "lives",
    "floor",
    "survival",
    "heroic",
    "concentration",
]


@dataclass(frozen=True)
class Stat:
    """A stat, and what it does to the order."""

    field: Field
    adds: int = 0
    tie: int = 0
    gives: Gives | None = None
    amount: int = 1
    fleeting: bool = False


@dataclass(frozen=True)
class Interrupt:
    label: str
    cost: int = 0
    """What it takes off the score. Without a cost, it takes the next turn."""


@dataclass(frozen=True)
class Words:
    round: str = t("Round")
    wait: str = t("Wait")
    waiting: str = t("Waiting")
    joker: str = ""
    round_ends: str = ""


@dataclass(frozen=True)
class Manifest:
    id: str
    title: str
    order: Order
    stats: tuple[Stat, ...]
    counters: tuple[Counter, ...]
    interrupts: dict[str, Interrupt]
    summary: str = ""
    group: str = ""
    options: tuple[str, ...] = ()
    presets: tuple[Preset, ...] = ()
    reaction: str = ""
    chart: tuple[list[int] | tuple[int, ...], ...] = _EVEN_CHART
    first_segment: int = 1
    words: Words = Words()
    zero: dict[str, Any] = field(default_factory=dict)
    surprise_bars: tuple[str, ...] = ()
    between_turns: str = ""
    counting_down: tuple[str, ...] = ()
    save_difficulty: int = 10
    systems: dict[str, dict[str, str]] = field(default_factory=dict)
    system_rules: dict[str, dict[str, Any]] = field(default_factory=dict)

    @cached_property
    def adding(self) -> list[Stat]:
        return [stat for stat in self.stats if stat.adds]

    @cached_property
    def breaking_ties(self) -> list[Stat]:
        return sorted((stat for stat in self.stats if stat.tie), key=lambda stat: stat.tie)

    @cached_property
    def givers(self) -> dict[str, str]:
        """The name of a stat for each thing that one gives."""
        return {stat.gives: stat.field.name for stat in self.stats if stat.gives}

    def giving(self, what: Gives) -> list[Stat]:
        return [stat for stat in self.stats if stat.gives == what]


class _Stat(StatSection):
    kind = OneOf("number", "flag", load_default="number")
    optional = Flag()
    fleeting = Flag()
    adds = whole(-1000, 1000)
    tie = whole(1, 10)
    gives = OneOf(*get_args(Gives))
    amount = whole(-1000, 1000)


class _Interrupt(Section):
    shape = Interrupt
    label = Text(40, required=True)
    cost = whole(1, 1000)


class _Words(Section):
    shape = Words
    round = Text(20)
    wait = Text(20)
    waiting = Text(20)
    joker = Text(40)
    round_ends = Text()


class _Manifest(shared.GameSchema):
    family = OneOf("rounds")
    order = fields.Dict(load_default=dict)
    options = fields.List(OneOf("all", *(one.name for one in (*choices.CHOICES, *zero.OPTIONS))))
    zero = fields.Dict(load_default=dict)
    reaction = word()
    surprise_bars = several(word(), 12)
    between_turns = word()
    counting_down = several(word(), 30)
    save_difficulty = whole(0, 1000)
    chart = several(fields.List(whole(1, SEGMENTS)), most=30, least=1)
    first_segment = whole(1, SEGMENTS)
    words = fields.Nested(_Words)
    stats = table(_Stat, 20)
    interrupts = table(_Interrupt, 10)


def read(source: str) -> Manifest:
    data = load(_Manifest(), shared.parse_manifest(source))
    with inside("order"):
        data["order"] = Order(**read_values(choices.fields_for(Order()).values(), data["order"]))
    choices.check(data["order"], "order")
    with inside("zero"):
        data["zero"] = with_messages(read_values(zero.KEYS, data["zero"]))
    data["stats"] = tuple(_stat(name, entry) for name, entry in data["stats"].items())
    manifest = Manifest(**shared.common_keys(data, [stat.field for stat in data["stats"]]))
    _check(manifest)
    return manifest


def _stat(name: str, entry: dict[str, Any]) -> Stat:
    does = {key: entry.pop(key) for key in ("adds", "tie", "gives", "amount", "fleeting") if key in entry}
    if entry["kind"] == "flag":
        entry |= {"default": False, "min": None, "max": None}
    entry.setdefault("optional", "default" not in entry and not does.get("adds"))
    return Stat(Field(name, **entry), **does)


def _check(manifest: Manifest) -> None:
    """What no single key shows to be wrong."""
    order = manifest.order
    if manifest.reaction and all(counter.name != manifest.reaction for counter in manifest.counters):
        raise invalid(t("There is no [counters.{reaction}].", reaction=manifest.reaction), "reaction")
    for name in (*manifest.surprise_bars, manifest.between_turns, manifest.givers.get("lives")):
        if name and all(counter.name != name for counter in manifest.counters):
            raise invalid(t("There is no [counters.{name}].", name=name), "counters")
    if order.score in ("stat", "roll_plus") and not manifest.adding:
        raise invalid(t("No stat is part of the score. Give one “adds = 1”."), "order", "score")
    if order.turns in ("places", "repeats", "chart") and not manifest.giving("turns"):
        raise invalid(t('No stat says how many. Give one “gives = "turns"”.'), "order", "turns")
