"""Reads Improved Initiative's exports: its creatures, its characters and its saved encounters."""

import re
from contextlib import suppress
from typing import Any

from ...engine.errors import Refusal, invalid
from ...engine.ruleset import Ruleset
from ...engine.text import t
from ...engine.validation import printable
from ..tables import Table
from . import prose, structured
from .stat_blocks import DOUBT, Record, as_cell, cells_of, health_cell, modifier, table_of

_STORAGE_KEY = re.compile(r"(?:ImprovedInitiative\.)?(Creatures|\w+Characters|\w*SavedEncounters)\..+")
_COPIED_FIELDS = ("Type", "Challenge", "AC", "Speed", "Abilities", "Senses", "ImageURL")


def read(data: Any, rules: Ruleset[Any] | None) -> dict[str, Table] | None:
    """A table for the characters, one for the creatures and one for each encounter."""
    entries = _entries(data)
    if not entries:
        return None
    lists: dict[str, list[Record]] = {"Characters": [], "Creatures": []}
    for kind, entry in entries:
        if not isinstance(entry, dict):
            continue
        if kind.endswith("Encounters"):
            name = f"Encounter: {printable(as_cell(entry.get('Name')))[:100] or 'unsaved'}"
            if name in lists:
                name = f"{name} ({len(lists)})"
            lists[name] = [_record(one) for one in _as_list(entry.get("Combatants")) if isinstance(one, dict)]
        else:
            side = {"Side": "pc"} if kind == "PlayerCharacters" else {}
            lists["Creatures" if kind == "Creatures" else "Characters"].append(_record(entry) | side)
    if not any(lists.values()):
        raise invalid(t("This export from Improved Initiative holds no creatures, characters or encounters."))
    return {name: table_of(records) for name, records in lists.items() if records}


def _entries(data: Any) -> list[tuple[str, Any]]:
    """Each thing in the file, with the kind that it is stored under. Another program's file has none."""
    if isinstance(data, dict):
        if any(_has_key(one, "StatBlock") for one in _as_list(data.get("Combatants"))):
            return [("SavedEncounters", data)]
        if keys := list(filter(None, map(_STORAGE_KEY.fullmatch, data))):
            return [(key[1], _unquoted(data[key[0]])) for key in keys]
    if any(_is_stat_block(one) for one in _as_list(data)):
        return [("Creatures", one) for one in _as_list(data)]
    return []


def _is_stat_block(one: Any) -> bool:
    return _has_key(one, "HP") and ("InitiativeModifier" in one or one.get("Player") == "player")


def _has_key(value: Any, name: str) -> bool:
    return isinstance(value, dict) and name in value


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _unquoted(value: Any) -> Any:
    """Older exports hold each entry as JSON within a string."""
    with suppress(Refusal):
        return structured.parse(value, structured.parse_json) if isinstance(value, str) else value
    return None


def _record(entry: dict[str, Any]) -> Record:
    """An entry is a stat block, or a character or combatant that has one."""
    block = entry["StatBlock"] if isinstance(entry.get("StatBlock"), dict) else entry
    health = block["HP"] if isinstance(block.get("HP"), dict) else {"Value": block.get("HP")}
    if entry.get("CurrentHP") is not None:
        health = health | {"Value": entry["CurrentHP"], "Max": entry.get("MaxHP", health.get("Value"))}
    record = {
        # Its alias takes the name's place for everyone, and ours does so for the players.
        "Name": as_cell(entry.get("Name") or block.get("Name")),
        "Alias": as_cell(entry.get("Alias")),
        "Side": "pc" if block.get("Player") == "player" else "npc",
        "Hidden": as_cell(entry.get("Hidden")),
        "HP": health_cell(health),
        "Notes": as_cell(entry.get("CurrentNotes") or entry.get("Notes")),
    }
    record["Temporary HP"] = as_cell(entry.get("TemporaryHP") or None)
    special = as_cell(block.get("InitiativeSpecialRoll") or None)
    if special == "advantage" or (not special and block.get("InitiativeAdvantage")):
        record["Advantage"] = "yes"
    elif special:
        record[DOUBT] = t("Its initiative has “{special}”, which is left to you.", special=special)
    record.update(cells_of({name: block[name] for name in _COPIED_FIELDS if name in block}))
    # Its own modifier comes on top of the one for Dexterity.
    extra = block.get("InitiativeModifier")
    bonus = (modifier(record.get("Dex", "")) or 0) + (extra if isinstance(extra, int) else 0)
    return record | {"Initiative": str(bonus), prose.TITLE: prose.prose_of(block)}
