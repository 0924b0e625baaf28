"""A game that needs no code is a TOML manifest, which names the family that reads the rest of it."""

import re
import tomllib
from collections.abc import Iterable, Sequence
from typing import Any

from marshmallow import Schema, ValidationError, fields, post_load, pre_load

from ..engine import limits
from ..engine.actions.flow import read_options
from ..engine.dice import Dice
from ..engine.errors import inside, invalid
from ..engine.fields import Field
from ..engine.model import Counter
from ..engine.ruleset import Preset, Ruleset
from ..engine.text import t, with_messages
from ..engine.validation import Flag, OneOf, Text, at_most, several, whole

_WORD = re.compile(r"[a-z][a-z0-9_-]{0,39}")
_RESERVED = ("health", "max_health")

DEFAULT_FAMILY = "timeline"
"""Manifests from before there was a choice of family name none."""


def parse_manifest(source: str) -> dict[str, Any]:
    try:
        return {"family": DEFAULT_FAMILY} | tomllib.loads(source)
    except tomllib.TOMLDecodeError as error:
        raise invalid(t("It is not TOML: {error}.", error=error)) from None
    except RecursionError:
        raise invalid(t("It is nested too deeply.")) from None


def word(**more: Any) -> fields.String:
    def check(value: str) -> None:
        if not _WORD.fullmatch(value):
            raise ValidationError(
                t("Must be up to 40 small letters, digits, - or _, starting with a letter.")
            )

    return fields.String(validate=check, **more)


def table(schema: type[Schema], most: int) -> fields.Dict:
    few = at_most(most, t("At most {most}.", most=most))
    return fields.Dict(word(), fields.Nested(schema), validate=few, load_default=dict)


class DiceText(fields.String):
    def _deserialize(self, value: Any, attr: Any, data: Any, **kwargs: Any) -> Any:
        try:
            return Dice.parse(super()._deserialize(value, attr, data, **kwargs))
        except ValueError as error:
            raise ValidationError(str(error)) from None


class Section(Schema):
    """Loads as `shape`, with tuples for lists."""

    shape: Any = dict

    @pre_load
    def read_numbers_as_flags(self, data: Any, **_: Any) -> Any:
        """A flag may be written 1 or 0, as it may be in the manifests that stored fights hold."""
        if not isinstance(data, dict):
            return data
        flags = [key for key in data if isinstance(self.fields.get(key), Flag)]
        return data | {key: bool(data[key]) for key in flags if data[key] in (0, 1)}

    @post_load
    def build(self, data: dict[str, Any], **_: Any) -> Any:
        values = {key: tuple(one) if isinstance(one, list) else one for key, one in data.items()}
        return self.shape(**with_messages(values))


class StatSection(Section):
    label = Text(40, required=True)
    default = whole(-limits.NUMBER)
    min = whole(-limits.NUMBER, load_default=-1000)
    max = whole(-limits.NUMBER, load_default=1000)
    aka = several(Text(40), 10)
    help = Text(500)


class _PresetSection(Section):
    shape = Preset
    id = word(required=True)
    title = Text(60, required=True)
    summary = Text(500, load_default="")
    options = fields.Dict(word(), load_default=dict)


def check_presets(rules: Ruleset[Any]) -> None:
    """Refuses a preset whose options the game would refuse."""
    for number, preset in enumerate(rules.presets):
        with inside("presets", number):
            read_options(rules, preset.options)


class NumberOrStat(fields.Field[int | str]):
    """A whole number, or the name of the stat that holds it."""

    def _deserialize(self, value: Any, attr: Any, data: Any, **kwargs: Any) -> int | str:
        return word().deserialize(value) if isinstance(value, str) else whole().deserialize(value)


class _CounterSection(Section):
    label = Text(40, required=True)
    max = NumberOrStat()
    refill = OneOf("turn", "round", "never")
    grows = Flag()


class _Call(Schema):
    """A method of a system's actor. Among its arguments, "$amount" and "$token" are filled in."""

    method = Text(60, required=True)
    args = several(fields.Raw(), 10)


class _SystemRules(Schema):
    """docs/foundry.md describes each key."""

    attribute = Text(200)
    damage = fields.Nested(_Call)
    trims_healing = Flag()
    temp_first = Text(200)
    knocks_out = Flag()
    restores = several(Text(200), 10)
    restore_options = fields.Dict(Text(60))
    live_paths = fields.Dict(word(), Text(200))
    tally = fields.Dict(OneOf("successes", "failures"), Text(200))
    spent = fields.Dict(word(), Text(200))
    values = fields.Dict(word(), Text(200))
    readings = fields.Dict(Text(40), Text(200))
    private = several(Text(60), 20)
    secret_setting = Text(120)
    condition_items = fields.Dict(OneOf("list", "raise", "lower"), Text(200))
    rolls_initiative = fields.Dict(Text(60))
    wears_initiative = Flag()


class GameSchema(Schema):
    """The keys that a manifest of any family has. `common_keys` finishes reading them."""

    id = word(required=True)
    title = Text(required=True)
    summary = Text(500)
    group = Text(40)
    counters = table(_CounterSection, limits.COUNTERS)
    systems = fields.Dict(Text(60), fields.Dict(word(), Text(200)))
    system_rules = fields.Dict(Text(60), fields.Nested(_SystemRules))
    presets = several(fields.Nested(_PresetSection), 10)


def common_keys(data: dict[str, Any], stats: Sequence[Field]) -> dict[str, Any]:
    """Checks the keys of `GameSchema` against the game's stats, and gives all the data but its family."""
    for stat in stats:
        _check_stat(stat)
    counters = tuple(Counter(name, **entry) for name, entry in data["counters"].items())
    for counter in counters:
        check_is_stat(counter.max, stats, "counters", counter.name, "max")
    known = {stat.name for stat in stats} | {*_RESERVED, "damage", "temp"}
    for system, paths in data.get("systems", {}).items():
        for name in sorted(paths.keys() - known):
            raise invalid(t("There is no [stats.{name}].", name=name), "systems", system, name)
    read = {"counters": counters, "presets": tuple(data.get("presets", ()))}
    return with_messages({key: value for key, value in data.items() if key != "family"}) | read


def check_is_stat(name: int | str | None, stats: Iterable[Field], *key: str) -> None:
    """Refuses a name that is not one of the game's stats. A number passes."""
    if isinstance(name, str) and all(stat.name != name for stat in stats):
        raise invalid(t("There is no [stats.{name}].", name=name), *key)


def _check_stat(stat: Field) -> None:
    """Refuses a stat that every game has already, or whose default is outside its own limits."""
    if stat.name in _RESERVED:
        raise invalid(t("Every game has that stat already."), "stats", stat.name)
    if stat.min is None or stat.max is None:
        return
    default = stat.min if stat.default is None else int(stat.default)
    if not stat.min <= default <= stat.max:
        raise invalid(t("Its min, default and max must be in that order."), "stats", stat.name)
