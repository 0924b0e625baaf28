"""Reads actors that were saved with Foundry's Export Data, of whatever game system."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from ...engine.errors import invalid
from ...engine.fields import Field
from ...engine.language import english
from ...engine.ruleset import Ruleset
from ...engine.text import t
from ..cell_values import fits
from ..matching import index_fields, match_key
from ..tables import Table
from . import prose
from .stat_blocks import DOUBT, Record, as_cell, health_cell, modifier, table_of

_HEALTH_PATHS = ("attributes.hp", "attribs.hp", "hp", "hitPoints", "stamina", "health")
_NUMBER_KEYS = ("value", "total", "current", "mod", "score", "rank", "base")
_PATHS_FOR_NOTES = {"AC": "attributes.ac", "Challenge": "details.cr", "Level": "details.level"}
_PC_TYPES = ("character", "pc", "player", "hero", "pilot", "mech")


def read(data: Any, rules: Ruleset[Any] | None) -> dict[str, Table] | None:
    """The table of the file's actors, if it is Foundry's. Only that game's stats are taken from a sheet."""
    documents = data if isinstance(data, list) else [data]
    if not documents or not all(map(_is_foundrys, documents)):
        return None
    if not rules:
        raise invalid(t("This is an actor from Foundry. Name the game to read it for."))
    actors = [one for one in documents if "items" in one]
    if not actors:
        raise invalid(t("This is from Foundry, but it is no actor. Use Export Data on an actor."))
    hints = {english(field.label): field.name for field in rules.stats}
    return {"": table_of((_record(actor, rules) for actor in actors), hints)}


def _is_foundrys(one: Any) -> bool:
    return isinstance(one, dict) and {"name", "type"} <= one.keys() and isinstance(_sheet(one), dict)


def _sheet(actor: Mapping[str, Any]) -> Any:
    # Before version 10 it was called "data".
    return actor.get("system", actor.get("data"))


def _record(actor: dict[str, Any], rules: Ruleset[Any]) -> Record:
    sheet, image = dict(_paths(_sheet(actor))), as_cell(actor.get("img"))
    system = as_cell(dict(_paths(actor.get("_stats"))).get("systemId"))
    systems = [rules.sheet_paths[system]] if system in rules.sheet_paths else rules.sheet_paths.values()
    game_paths = {stat: path.removeprefix("system.") for paths in systems for stat, path in paths.items()}
    record = {
        "Name": as_cell(actor["name"]),
        "Side": "pc" if match_key(as_cell(actor["type"])) in _PC_TYPES else "npc",
        "HP": _health(sheet, game_paths),
        "Portrait": image if image.startswith(("http://", "https://")) else "",
    }
    if record["HP"] and "attributes.hp.max" in sheet and sheet["attributes.hp.max"] is None:
        record[DOUBT] = t("Foundry exports no maximum for this one, so the present health is taken for it.")
    record |= {
        english(field.label): _stat(field, sheet, game_paths.get(field.name, "")) for field in rules.stats
    }
    for title, path in _PATHS_FOR_NOTES.items():
        record[title] = as_cell(sheet.get(path)) or as_cell(sheet.get(f"{path}.flat"))
    if "ac" in rules.stat_fields:
        record[english(rules.stat_fields["ac"].label)] = record.pop("AC")
    lacks_total = "attributes.init" in sheet and "attributes.init.total" not in sheet
    if lacks_total and "initiative" in rules.stat_fields:
        record |= _d20_initiative(sheet, english(rules.stat_fields["initiative"].label))
    return record | {prose.TITLE: _abilities(actor["items"]) if record["Side"] == "npc" else ""}


def _abilities(items: Any) -> str:
    """A monster's traits and actions are its items. A PC's would be their whole pack and spell book."""
    listed = [one for one in items if isinstance(one, dict)] if isinstance(items, list) else []
    texts = [
        {"name": one.get("name"), "text": dict(_paths(_sheet(one))).get("description")} for one in listed
    ]
    return prose.prose_of({prose.TITLE: texts})


def _paths(value: Any, outer: str = "") -> Iterator[tuple[str, Any]]:
    """Every value at any depth, with its dotted path."""
    if isinstance(value, dict):
        for name, inner in value.items():
            yield outer + name, inner
            yield from _paths(inner, f"{outer}{name}.")


def _health(sheet: Mapping[str, Any], game_paths: Mapping[str, str]) -> str:
    damage, maximum = (sheet.get(game_paths.get(name, "")) for name in ("damage", "max_health"))
    if isinstance(damage, int):
        # This sheet counts wounds upwards. Without its maximum, which may be derived, health is unknown.
        return f"{max(maximum - damage, 0)}/{maximum}" if isinstance(maximum, int) and maximum else ""
    paths = (game_paths.get("health", "").removesuffix(".value"), *_HEALTH_PATHS)
    found = next((sheet[path] for path in paths if path in sheet), None)
    return health_cell(found) if isinstance(found, dict) else as_cell(found)


def _stat(field: Field, sheet: Mapping[str, Any], game_path: str) -> str:
    """The value at the path that the game states, or else at the shortest that is named like the stat."""
    known = index_fields([field])
    alike = sorted((path for path in sheet if match_key(path.rpartition(".")[2]) in known), key=len)
    paths = [game_path]
    for path in alike:
        paths += [path, *(f"{path}.{name}" for name in _NUMBER_KEYS)]
    for path in paths:
        value = sheet.get(path)
        # A tick box that stands for a number, such as a second turn, gives its most or its least.
        if path == game_path and isinstance(value, bool) and field.kind == "number":
            value = field.max if value else field.min
        if isinstance(value, int | str) and as_cell(value) and fits(field, as_cell(value)):
            return as_cell(value)
    return ""


def _d20_initiative(sheet: Mapping[str, Any], title: str) -> Record:
    """Foundry works the bonus out as it loads a sheet, so an export has only its parts."""
    ability = as_cell(sheet.get("attributes.init.ability")) or "dex"
    base = modifier(as_cell(sheet.get(f"abilities.{ability}.value")))
    extra = as_cell(sheet.get("attributes.init.bonus")) or "0"
    if base is not None and re.fullmatch(r"[+-]?[0-9]{1,3}", extra):
        return {title: str(base + int(extra))}
    # A formula cannot be worked out here, so the bonus is asked for rather than given too low.
    return {title: "", "Initiative formula": f"{ability} + {extra}"}
