"""Checks what people send against fields, with marshmallow. Every refusal names its field."""

import re
import sys
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from marshmallow import Schema, ValidationError, fields, post_load, validate
from msgspec.structs import replace

from . import limits
from .creature import Gear, Recruit
from .dice import Dice
from .errors import Refusal, invalid
from .fields import Field, Kind, Scalar
from .model import Counter, Effect, Impact, Position, Repeat, Until
from .text import phrase, t

_CONTROL = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]")
_CONTROL_BUT_LINES = re.compile(r"[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff]")
_SCHEME = re.compile(r"([^/?#]*):")


_LIBRARYS_MESSAGES = (
    phrase("Missing data for required field."),
    phrase("Field may not be null."),
    phrase("Invalid input type."),
    phrase("Not a valid string."),
    phrase("Not a valid number."),
    phrase("Not a valid list."),
    phrase("Not a valid mapping type."),
    phrase("Unknown field."),
)


def unformatted(text: str) -> str:
    """Marshmallow formats a validator's error, which would spoil the placeholders of a message."""
    return text.replace("{", "{{").replace("}", "}}")


def within(low: int, high: int) -> validate.Range:
    return validate.Range(
        low, high, error=unformatted(t("Must be from {low} to {high}.", low=low, high=high))
    )


def at_most(most: int, problem: str) -> validate.Length:
    return validate.Length(max=most, error=unformatted(problem))


def printable(text: str) -> str:
    return _CONTROL.sub(" ", text)


class Text(fields.String):
    """Trimmed text without control characters, which the engine keeps for its own marks."""

    def __init__(self, longest: int = limits.NAME, *, empty: bool = False, lines: bool = False, **more: Any):
        super().__init__(**more)
        self.longest, self.empty, self.lines = longest, empty, lines

    def _deserialize(self, value: Any, attr: Any, data: Any, **kwargs: Any) -> str:
        text = str(super()._deserialize(value, attr, data, **kwargs)).replace("\r\n", "\n").strip()
        if len(text) > self.longest:
            raise ValidationError(t("Longer than {longest} characters.", longest=self.longest))
        if (_CONTROL_BUT_LINES if self.lines else _CONTROL).search(text):
            raise ValidationError(t("Contains a control character."))
        if not text and not self.empty:
            raise ValidationError(t("Must not be empty."))
        return text


class OneOf(fields.String):
    def __init__(self, *choices: str, **more: Any) -> None:
        problem = unformatted(t("Must be one of: {items}.", items=", ".join(choices)))
        super().__init__(validate=validate.OneOf(choices, error=problem), **more)

    def _deserialize(self, value: Any, attr: Any, data: Any, **kwargs: Any) -> str:
        # msgspec knows a default by identity, and a view should not read differently after a restart.
        return sys.intern(str(super()._deserialize(value, attr, data, **kwargs)))


class Flag(fields.Field[bool]):
    def _deserialize(self, value: Any, attr: Any, data: Any, **kwargs: Any) -> bool:
        if not isinstance(value, bool):
            raise ValidationError(t("Must be true or false."))
        return value


class StatValue(fields.Field[Scalar]):
    """Any game's stat: a roster keeps them all, so that it can change games."""

    def _deserialize(self, value: Any, attr: Any, data: Any, **kwargs: Any) -> Scalar:
        if isinstance(value, bool):
            return value
        if isinstance(value, str):
            return str(_STAT_TEXT.deserialize(value))
        return int(_STAT_NUMBER.deserialize(value))


def whole(low: int = 0, high: int = limits.NUMBER, **more: Any) -> fields.Integer:
    problem: dict[str, Any] = {"invalid": t("Must be a whole number.")}
    return fields.Integer(strict=True, validate=within(low, high), error_messages=problem, **more)


_STAT_TEXT, _STAT_NUMBER = Text(), whole(-limits.NUMBER)


class _Several(fields.List[Any]):
    """A list that is counted first and read only up to its first fault, so that a refusal is quick."""

    def _deserialize(self, value: Any, attr: Any, data: Any, **kwargs: Any) -> list[Any]:
        if not isinstance(value, list | tuple):
            raise self.make_error("invalid")
        self._validate(value)
        read = []
        for number, entry in enumerate(value):
            try:
                read.append(self.inner.deserialize(entry, **kwargs))
            except ValidationError as error:
                raise ValidationError({number: error.messages}) from None
        return read


def several(inner: fields.Field[Any], most: int = limits.LIST, least: int = 0, **more: Any) -> Any:
    count = validate.Length(
        least, most, error=unformatted(t("Must have {least} to {most} entries.", least=least, most=most))
    )
    return _Several(inner, validate=count, **more)


def coordinate(**more: Any) -> fields.Float:
    return fields.Float(validate=within(-limits.NUMBER, limits.NUMBER), **more)


def stat_values(**more: Any) -> fields.Dict:
    few = at_most(limits.STATS, t("At most {most} stats.", most=limits.STATS))
    return fields.Dict(Text(40), StatValue(allow_none=True), validate=few, **more)


def is_image_address(address: str) -> bool:
    """Allows only http, https or a path, because a browser could run an address of another scheme."""
    scheme = _SCHEME.match(address)
    return scheme is None or scheme[1].lower() in ("http", "https")


def image(**more: Any) -> Text:
    def check(address: str) -> None:
        if not is_image_address(address):
            raise ValidationError(t("Must be an http or https address, or a path."))

    return Text(limits.ADDRESS, empty=True, validate=check, **more)


def _check_dice(expression: str) -> None:
    try:
        Dice.parse(expression)
    except ValueError as error:
        raise ValidationError(str(error)) from None


class PositionSchema(Schema):
    x = coordinate(required=True)
    y = coordinate(required=True)
    size = fields.Float(validate=validate.Range(0.01, 1000))
    map = Text(empty=True)

    @post_load
    def build(self, data: dict[str, Any], **_: Any) -> Position:
        return Position(**data)


def named(inner: fields.Field[Any], most: int = limits.STATS) -> fields.Dict:
    return fields.Dict(Text(2 * limits.NAME), inner, validate=at_most(most, t("At most {most}.", most=most)))


class _Record(fields.Nested):
    """An object of these fields, which is read into a struct."""

    def __init__(self, struct: type[Any], required: bool = False, **members: fields.Field[Any]) -> None:
        super().__init__(Schema.from_dict(dict(members)), required=required)
        self.struct = struct

    def _deserialize(self, value: Any, attr: Any, data: Any, *_: Any, **kwargs: Any) -> Any:
        return self.struct(**super()._deserialize(value, attr, data, **kwargs))


class _Amount(fields.Field[int | Dice]):
    def _deserialize(self, value: Any, attr: Any, data: Any, **kwargs: Any) -> Any:
        return (_DICE if isinstance(value, dict) else whole()).deserialize(value)


def _until(*signals: str, required: bool = False) -> _Record:
    return _Record(Until, required, on=OneOf(*signals, required=True), count=whole(1, limits.SECONDS))


_DICE = _Record(
    Dice,
    count=whole(1, limits.DICE, required=True),
    sides=whole(1, limits.SIDES, required=True),
    plus=whole(-limits.NUMBER),
)
_GEAR = _Record(
    Gear,
    label=Text(required=True),
    detail=Text(empty=True),
    data=fields.Dict(validate=lambda data: _check_data(data)),
)
_POOL = _Record(
    Counter,
    name=Text(required=True),
    label=Text(required=True),
    max=whole(1, 1000),
    refill=OneOf("turn", "round", "never"),
    grows=Flag(),
)
_EFFECT = _Record(
    Effect,
    id=Text(empty=True, load_default=""),
    label=Text(limits.TEXT, required=True),
    until=_until("round", "clock"),
    kind=Text(empty=True),
    changes=named(whole(-limits.NUMBER)),
    data=named(StatValue()),
    secret=Flag(),
    condition=Text(empty=True),
    icon=Text(8, empty=True),
    lasting=Flag(),
    value=whole(),
    counts_down=Flag(),
    repeat=_Record(
        Repeat, next=_until("turn_start", "turn_end", "round", required=True), every=whole(1), times=whole(1)
    ),
    impact=_Record(
        Impact,
        amount=_Amount(),
        heals=Flag(),
        check=Text(empty=True),
        difficulty=whole(-limits.NUMBER),
        passing=OneOf("avoids", "halves", "ends", "outlasts"),
    ),
)


class CombatantSchema(Schema):
    id = Text(64)
    name = Text(required=True)
    side = OneOf("pc", "npc")
    owners = several(Text())
    hidden = Flag()
    alias = Text(empty=True)
    portrait = image()
    notes = Text(limits.NOTE, empty=True, lines=True)
    wave = Text(empty=True)
    position = fields.Nested(PositionSchema, allow_none=True)
    stats = stat_values()
    character = Text(64, empty=True)
    summoner = Text(64, empty=True)
    tied_to = Text(limits.TEXT, empty=True)
    guest = Flag()
    dice = OneOf("digital", "real", "tabletop")
    orders = named(OneOf("always", "never"))
    gear = named(_GEAR, limits.GEAR)
    pools = named(_POOL, limits.COUNTERS)
    conditions = named(_EFFECT)
    counters = named(whole())
    spent = named(whole(-limits.NUMBER))

    @post_load
    def build(self, data: dict[str, Any], **_: Any) -> Recruit:
        stats = {name: value for name, value in data.pop("stats", {}).items() if value is not None}
        # The keys follow from the entries, so that a file cannot make the two disagree.
        data["gear"] = {one.label.casefold(): one for one in data.get("gear", {}).values()}
        data["pools"] = {one.name: one for one in data.get("pools", {}).values()}
        effects = data.get("conditions", {}).items()
        data["conditions"] = {key: replace(one, id=key, lasting=True) for key, one in effects}
        return Recruit(stats=stats, **data)


@lru_cache(maxsize=512)
def _reader(kind: Kind, low: int | None, high: int | None, choices: tuple[str, ...], empty: bool) -> Any:
    readers = {
        "number": lambda: whole(
            -limits.NUMBER if low is None else low, limits.NUMBER if high is None else high
        ),
        "numbers": lambda: several(whole(), limits.DICE),
        "text": lambda: Text(high or limits.TEXT, empty=empty),
        "note": lambda: Text(limits.NOTE, empty=empty, lines=True),
        "image": image,
        "names": lambda: several(Text()),
        "flag": Flag,
        "choice": lambda: OneOf(*choices),
        "dice": lambda: Text(20, validate=_check_dice),
        "target": Text,
        "targets": lambda: several(Text(), high or limits.COMBATANTS, low or 0),
        "card": Text,
        "cards": lambda: several(Text(), high or limits.LIST, low or 0),
        "path": lambda: several(fields.Tuple((coordinate(), coordinate())), limits.COMBATANTS),
        "position": lambda: fields.Nested(PositionSchema),
        "combatant": lambda: fields.Nested(CombatantSchema),
        "combatants": lambda: several(fields.Nested(CombatantSchema), limits.COMBATANTS, 1),
        "stats": lambda: fields.Dict(Text(), stat_values()),
        "data": lambda: fields.Raw(validate=_check_data),
    }
    return readers[kind]()  # type: ignore[no-untyped-call]


def _check_data(value: Any) -> None:
    """A ruleset's own structured option. Its shape is the ruleset's to check; its text is checked here."""
    if isinstance(value, dict):
        _check_data([*value, *value.values()])
    elif isinstance(value, list):
        for item in value:
            _check_data(item)
    elif isinstance(value, str):
        Text(limits.NOTE, empty=True).deserialize(value)


def read_value(field: Field, value: Any) -> Any:
    # A maximum with a reason belongs to the rules, which refuse in their own words.
    high = None if field.why and field.kind == "number" else field.max
    empty = field.optional or field.default == ""
    try:
        return _reader(
            field.kind, field.min, high, tuple(one.value for one in field.choices), empty
        ).deserialize(value)
    except ValidationError as error:
        raise _first_fault(error.messages, field.name) from None


def read_values(wanted: Iterable[Field], given: Mapping[str, Any]) -> dict[str, Any]:
    """The given values, checked, with defaults filled in. An optional field left out stays out."""
    known = {field.name: field for field in wanted}
    for name in given:
        if name not in known:
            problem = t("Unknown here. It takes none.")
            if known:
                problem = t("Unknown here. It takes {items}.", items=", ".join(known))
            raise invalid(problem, printable(name)[:40])
    values = {}
    for name, field in known.items():
        if given.get(name) is not None:
            values[name] = read_value(field, given[name])
        elif field.default is not None:
            values[name] = field.default
        elif field.required:
            raise invalid(t("A value is needed."), name)
    return values


def load(schema: Schema, data: Any) -> Any:
    try:
        return schema.load(data)
    except ValidationError as error:
        raise _first_fault(error.messages) from None


def _first_fault(messages: Any, *field: str | int) -> Refusal:
    """The first of marshmallow's nested messages, with the path that leads to it."""
    while isinstance(messages, dict):
        key, messages = next(iter(messages.items()))
        if isinstance(key, int):
            field += (key,)
        elif key != "_schema" and not (field and key in ("key", "value")):
            field += (printable(key)[:40],)
    problem = messages[0] if isinstance(messages, list) else messages
    if problem in _LIBRARYS_MESSAGES:
        problem = t(problem)
    if not field:
        problem = t("Expected a JSON object. {problem}", problem=problem)
    return invalid(problem, *field)
