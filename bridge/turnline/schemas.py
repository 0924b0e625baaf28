"""The shapes of all that people and browsers send in. A command's `args` are checked against its offer."""

from functools import lru_cache
from typing import Any

import msgspec
from marshmallow import Schema, ValidationError, fields, post_load, pre_load, validate

from .engine import limits
from .engine.creature import Recruit
from .engine.errors import FieldPath, Refusal, invalid
from .engine.model import Command, Grid, Namesakes, Token
from .engine.naming import id_gives_away
from .engine.text import t
from .engine.validation import (
    CombatantSchema,
    Flag,
    OneOf,
    PositionSchema,
    Text,
    coordinate,
    image,
    is_image_address,
    load,
    named,
    printable,
    several,
    stat_values,
    whole,
)

PROTOCOL = 1
DEPTH = 16
MAIN_TABLE = "main"
LARGEST_REV = 2**53


def parse(raw: bytes | str, depth: int = DEPTH) -> Any:
    """JSON, without the NaN, lone surrogates and bottomless nesting that would break a later broadcast."""
    try:
        data = msgspec.json.decode(raw)
    except RecursionError:
        raise _too_deep(depth) from None
    except (msgspec.DecodeError, UnicodeError) as error:
        raise invalid(t("The message is not valid JSON ({error}).", error=error)) from None
    if isinstance(raw, str) and raw.count("{") + raw.count("[") <= depth:
        return data
    level = [data]
    for _ in range(depth + 1):
        level = [
            inner
            for outer in level
            if isinstance(outer, list | dict)
            for inner in (outer.values() if isinstance(outer, dict) else outer)
        ]
        if not level:
            return data
    raise _too_deep(depth)


def _too_deep(depth: int) -> Refusal:
    return Refusal(t("JSON may be nested at most {depth} deep.", depth=depth), code="too_large")


def namesakes() -> fields.Dict:
    return named(OneOf("keep", "update", "guest"), limits.COMBATANTS)


class _Message(Schema):
    type = fields.String()
    id = Text(allow_none=True)


class CommandSchema(_Message):
    action = Text(required=True)
    actor = Text(allow_none=True)
    args = fields.Dict(allow_none=True)
    rolls = fields.Dict(Text(), several(whole(-limits.NUMBER)), allow_none=True)
    rev = whole(0, LARGEST_REV, allow_none=True)
    real_dice = Flag()
    repeat = Flag()
    force = Flag()
    namesakes = namesakes()
    as_user = Text(data_key="as", empty=True, allow_none=True)
    encounter = Text(allow_none=True)


class Document(msgspec.Struct, omit_defaults=True):
    """An encounter as people write one."""

    ruleset: str
    name: str = ""
    table: str = ""
    source: str = ""
    options: dict[str, Any] = {}
    combatants: list[Recruit] = []
    party: bool = False
    preset: str = ""
    namesakes: Namesakes = {}
    board: Grid | None = None


class BoardSchema(Schema):
    columns = whole(2, limits.BOARD, required=True)
    rows = whole(2, limits.BOARD, required=True)
    picture = image()
    put_away = Flag()

    @post_load
    def build(self, data: dict[str, Any], **_: Any) -> Grid:
        return Grid(**data)


class DocumentSchema(Schema):
    ruleset = Text(required=True)
    name = Text(empty=True)
    table = Text()
    source = Text(limits.TEXT, empty=True)
    preset = Text(empty=True)
    options = fields.Dict()
    combatants = several(fields.Nested(CombatantSchema), limits.COMBATANTS)
    party = Flag()
    namesakes = namesakes()
    board = fields.Nested(BoardSchema, allow_none=True)

    @pre_load
    def count(self, data: Any, **_: Any) -> Any:
        _refuse_crowd(data, "combatants")
        return data

    @post_load
    def build(self, data: dict[str, Any], **_: Any) -> Document:
        return Document(**data)


def _refuse_crowd(data: Any, name: str) -> None:
    """Counts the entries before any is checked, so that the refusal is quick."""
    if isinstance(data, dict) and isinstance(data.get(name), list) and len(data[name]) > limits.COMBATANTS:
        raise Refusal(
            t("An encounter holds at most {most}.", most=limits.COMBATANTS), code="too_large", field=[name]
        )


class LabelSchema(Schema):
    name = Text()
    archived = Flag()
    source = Text(limits.TEXT, empty=True)


class KeySchema(Schema):
    table = Text()
    user = Text(required=True)
    role = OneOf("gm", "player", "screen", required=True)


class RosterSchema(Schema):
    combatants = several(fields.Nested(CombatantSchema), limits.COMBATANTS, 1, required=True)


def _removals() -> fields.Dict:
    return named(fields.Raw(allow_none=True, validate=validate.Equal(None, error=t("Must be null."))))


class EditSchema(Schema):
    """Changes to a creature outside a fight."""

    name = Text()
    alias = Text(empty=True)
    hidden = Flag()
    owners = several(Text())
    portrait = image()
    notes = Text(limits.NOTE, empty=True, lines=True)
    dice = OneOf("digital", "real", "tabletop")
    stats = stat_values()
    orders = named(OneOf("ask", "always", "never"))
    counters = named(whole(allow_none=True))
    spent = named(whole(allow_none=True))
    condition = Text()
    conditions = _removals()
    item = fields.Dict(Text())
    gear = _removals()
    pool = fields.Nested(
        {"label": Text(40, required=True), "max": whole(1, 1000), "refill": OneOf("turn", "round", "never")}
    )
    pools = _removals()


class OptionsSchema(Schema):
    options = fields.Dict(required=True)


class QuerySchema(Schema):
    """What may follow the question mark of a route."""

    as_user = Text(data_key="as", empty=True)
    table = Text()
    name = Text(limits.TEXT, empty=True)
    ruleset = Text(empty=True)
    format = OneOf("md", "html", "json")
    before = fields.Integer(validate=validate.Range(0, LARGEST_REV))
    after = fields.Integer(validate=validate.Range(-1, LARGEST_REV))


def _check_protocol(version: int) -> None:
    if version != PROTOCOL:
        raise ValidationError(
            t(
                "This bridge speaks protocol {protocol}, not {version}. Update the older side.",
                protocol=PROTOCOL,
                version=version,
            )
        )


class HelloSchema(Schema):
    type = OneOf("hello", required=True)
    protocol = fields.Integer(strict=True, required=True, validate=_check_protocol)
    key = fields.String(allow_none=True)
    encounter = Text(allow_none=True)
    table = Text(allow_none=True)
    as_user = Text(data_key="as", empty=True, allow_none=True)
    lang = Text(empty=True)
    beat = Flag()
    compact = Flag()


class WatchSchema(_Message):
    encounters = several(Text(), 32, required=True)
    users = several(Text(empty=True, allow_none=True), 64, required=True)
    langs = named(Text(empty=True), 64)


_MOST_CONDITIONS = 32


class TokenSchema(Schema):
    id = Text(limits.TEXT, required=True)
    name = Text(required=True)
    sheet = Text(limits.TEXT, empty=True)
    alias = Text(empty=True)
    portrait = Text(limits.ADDRESS, empty=True)
    side = OneOf("pc", "npc")
    owners = several(Text())
    hidden = Flag()
    defeated = Flag()
    prone = Flag()
    conditions = fields.Dict(Text(), Text())
    temp = fields.Integer(strict=True)
    initiative = coordinate()
    position = fields.Nested(PositionSchema)
    stats = stat_values()
    written = several(Text())
    own_rules = Flag()
    read_only = Flag()
    values = named(whole(), _MOST_CONDITIONS)
    concealed = several(Text())
    cannot_show = several(Text())
    tally = named(whole())
    spent = named(whole())
    in_sight = Flag()
    refused = several(Text())
    answered = named(whole(1, LARGEST_REV))
    combatant = Text(empty=True)

    @pre_load
    def tidy(self, data: Any, **_: Any) -> Any:
        """A tabletop allows names, portraits and numbers that we do not. One odd token must not stop all."""
        if not isinstance(data, dict):
            return data
        data = {name: value for name, value in data.items() if value is not None}
        for name, blank in (("name", "Unnamed"), ("alias", "")):
            if isinstance(data.get(name), str):
                data[name] = printable(data[name]).strip()[: limits.NAME] or blank
        portrait = data.get("portrait")
        if isinstance(portrait, str) and not _is_portrait(portrait):
            del data["portrait"]
        if isinstance(data.get("stats"), dict):
            data["stats"] = {name: value for name, value in data["stats"].items() if _is_stat(value)}
        if isinstance(data.get("conditions"), dict):
            labelled = (
                (id, printable(str(name)).strip()[: limits.NAME]) for id, name in data["conditions"].items()
            )
            usable = [
                (id, name or id) for id, name in labelled if id and id == printable(id).strip()[: limits.NAME]
            ]
            data["conditions"] = dict(usable[:_MOST_CONDITIONS])
        if type(data.get("temp")) is int and not (data["temp"] >= 0 and _is_stat(data["temp"])):
            del data["temp"]
        return data

    @post_load
    def build(self, data: dict[str, Any], **_: Any) -> Token:
        return msgspec.convert(data, Token)


def _is_portrait(address: str) -> bool:
    return len(address) <= limits.ADDRESS and address.isprintable() and is_image_address(address.strip())


def _is_stat(value: Any) -> bool:
    if isinstance(value, str):
        return 0 < len(value.strip()) <= limits.NAME and value.isprintable()
    return isinstance(value, int) and abs(value) <= limits.NUMBER


class TokensSchema(_Message):
    encounter = Text(required=True)
    tokens = several(fields.Nested(TokenSchema), limits.COMBATANTS, required=True)

    @pre_load
    def count(self, data: Any, **_: Any) -> Any:
        _refuse_crowd(data, "tokens")
        return data


COMMAND, DOCUMENT, LABEL, KEY = CommandSchema(), DocumentSchema(), LabelSchema(), KeySchema()
ROSTER, OPTIONS, QUERY = RosterSchema(), OptionsSchema(), QuerySchema(unknown="exclude")
HELLO, LEASE, WATCH, TOKENS = HelloSchema(), _Message(), WatchSchema(), TokensSchema()


def refuse_telling_ids(given: Any) -> None:
    """Checks the combatants of a document, or of a command's arguments, as they were sent."""
    if not isinstance(given, dict):
        return
    listed = given.get("combatants")
    found: list[tuple[FieldPath, Any]] = [(("combatant",), given.get("combatant"))]
    found += [(("combatants", at), one) for at, one in enumerate(listed if isinstance(listed, list) else ())]
    for path, one in found:
        if id_gives_away(one):
            raise invalid(
                t("Players are sent ids, and this one would give the alias away. Choose another, or none."),
                *path,
                "id",
            )


_COMMAND_KEYS = {field.data_key or name: name for name, field in COMMAND.fields.items()}


@lru_cache(maxsize=64)
def _command_with(keys: frozenset[str]) -> Schema:
    """A command has few of its fields, and marshmallow spends time on each that is absent."""
    return CommandSchema(only=[name for key, name in _COMMAND_KEYS.items() if key in keys or key == "action"])


def read_command(data: Any) -> tuple[Command, str | None, str | None]:
    """The command, the user that it is sent `as`, and the encounter that it names."""
    schema = _command_with(frozenset(_COMMAND_KEYS.keys() & data)) if isinstance(data, dict) else COMMAND
    given = {name: value for name, value in load(schema, data).items() if value is not None}
    given.pop("type", None)
    refuse_telling_ids(given.get("args"))
    user, encounter = given.pop("as_user", None), given.pop("encounter", None)
    return Command(**given), user, encounter
