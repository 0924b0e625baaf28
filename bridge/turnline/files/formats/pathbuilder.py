"""Reads a character that Pathbuilder 2e has exported as JSON. It holds the parts of each number."""

from typing import Any

from ...engine.errors import invalid
from ...engine.ruleset import Ruleset
from ...engine.text import t
from ..tables import Table
from .stat_blocks import as_cell, table_of


def read(data: Any, rules: Ruleset[Any] | None) -> dict[str, Table] | None:
    build = data.get("build") if isinstance(data, dict) else None
    if not isinstance(build, dict) or "proficiencies" not in build:
        return None
    try:
        level, parts, training = build["level"], build["attributes"], build["proficiencies"]["perception"]
        con, wis = ((build["abilities"][name] - 10) // 2 for name in ("con", "wis"))
        each_level = parts["classhp"] + parts["bonushpPerLevel"] + con
        health = parts["ancestryhp"] + parts["bonushp"] + level * each_level
        bonuses = sum((build.get("mods") or {}).get("Perception", {}).values())
        perception = wis + bonuses + (training + level if training else 0)
        armour = (build.get("acTotal") or {}).get("acTotal")
    except (LookupError, TypeError, AttributeError):
        raise invalid(
            t("This export from Pathbuilder lacks a part of its hit points or Perception.")
        ) from None
    record = {"Name": build.get("name"), "Side": "pc", "HP": health, "Perception": perception, "AC": armour}
    record |= {"Class": build.get("class"), "Level": level}
    return {"": table_of([{title: as_cell(value) for title, value in record.items()}])}
