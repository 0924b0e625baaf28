"""The options that a table has saved for a game, and how they bear on its encounters."""

import dataclasses
from typing import Any

from msgspec.structs import replace

from ..engine.presets import starting_options
from ..engine.ruleset import Ruleset
from ..engine.snapshot import Snapshot
from ..store import Store
from ..store.encounters import Record


def saved_options(store: Store, table: str, game: str) -> dict[str, Any]:
    options: dict[str, Any] = store.library.get(table, "options", game).get("options", {})
    return options


def suggested_preset(store: Store, table: str, rules: Ruleset[Any]) -> str:
    """The preset that pages and tabletops name: the game's first, unless the table has saved options."""
    if not rules.presets or store.library.get(table, "options", rules.id):
        return ""
    return rules.presets[0].id


def after_change_of_game(store: Store, record: Record, snapshot: Snapshot) -> Snapshot:
    """Gives an encounter the options that it would have had if it had been made for its new game."""
    rules, state = snapshot.rules, snapshot.state
    # `party` marks the encounters that pages and tabletops make. A script gets no preset unasked.
    preset = suggested_preset(store, record.table, rules) if record.party else ""
    options = starting_options(rules, saved_options(store, record.table, rules.id), preset, state.options)
    return dataclasses.replace(snapshot, state=replace(state, options=options))
