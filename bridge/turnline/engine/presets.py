"""The one rule for the options that an encounter starts with."""

from collections.abc import Mapping
from typing import Any

from .errors import invalid
from .ruleset import Preset, Ruleset
from .text import t


def starting_options(
    rules: Ruleset[Any], table: Mapping[str, Any], preset: str, own: Mapping[str, Any]
) -> dict[str, Any]:
    """Overlays the table's options with the named preset's, and those with the encounter's own.

    An option that is left out has the game's default. So is one that the preset puts back to its default.
    """
    # A game may have lost an option since the table saved it.
    options = {name: value for name, value in table.items() if name in rules.option_fields}
    if preset:
        for name, value in find_preset(rules, preset).options.items():
            options[name] = value
            if name in rules.option_fields and value == rules.option_fields[name].default:
                del options[name]
    options.update(own)
    return options


def find_preset(rules: Ruleset[Any], id: str) -> Preset:
    for preset in rules.presets:
        if preset.id == id:
            return preset
    if not rules.presets:
        raise invalid(t("{title} has no presets, so leave out “{id}”.", title=rules.title, id=id), "preset")
    ids = ", ".join(preset.id for preset in rules.presets)
    raise invalid(
        t("{title} has no preset “{id}”. There are: {ids}.", title=rules.title, id=id, ids=ids), "preset"
    )
