"""What is typed on the party page or in the library, as changes to a creature's facts."""

import secrets
from collections.abc import Mapping
from typing import Any

import msgspec

from ...engine import limits
from ...engine.conditions import condition_named
from ...engine.creature import IDENTITY, Creature, Facts, with_changes
from ...engine.errors import Refusal, inside, invalid
from ...engine.model import Counter
from ...engine.ruleset import Ruleset
from ...engine.text import t
from ...engine.validation import read_values
from ...engine.zero import TALLIES

_MOST = {"gear": limits.GEAR, "pools": limits.COUNTERS} | dict.fromkeys(
    ("stats", "orders", "conditions", "counters", "spent"), limits.STATS
)


def typed_changes(creature: Creature, given: Mapping[str, Any], rules: Ruleset[Any]) -> Facts:
    changed = {name: given[name] for name in IDENTITY if name in given}
    orders = changed.pop("orders", {})
    changed |= {f"orders.{name}": None if order == "ask" else order for name, order in orders.items()}
    for part in ("gear", "pools", "conditions", "counters", "spent"):
        changed |= {f"{part}.{name}": value for name, value in given.get(part, {}).items()}
    if label := given.get("condition"):
        id = secrets.token_hex(5)
        changed[f"conditions.{id}"] = {
            "id": id,
            "label": label,
            "lasting": True,
            "condition": condition_named(label),
        }
    if pool := given.get("pool"):
        name = pool["label"].casefold()
        changed |= {f"pools.{name}": msgspec.to_builtins(Counter(name, **pool)), f"spent.{name}": None}
    if "item" in given:
        with inside("item"):
            changed |= _item(given["item"], rules)
    with inside("stats"):
        changed |= _stats(creature, given.get("stats", {}), rules)
    after = with_changes(creature, changed)
    for part, most in _MOST.items():
        if len(getattr(after, part)) > max(most, len(getattr(creature, part))):
            raise Refusal(t("A creature has at most {most}.", most=most), code="too_large", field=[part])
    return changed


def _item(typed: Mapping[str, Any], rules: Ruleset[Any]) -> Facts:
    for form in rules.gear_forms:
        if all(typed.get(name) == value for name, value in form.args.items()):
            filled = {name: value for name, value in typed.items() if name not in form.args}
            item = rules.make_gear(form.args | read_values(form.fields, filled))
            return {f"gear.{item.label.casefold()}": msgspec.to_builtins(item)}
    raise invalid(t("{title} has no such kind of weapon or spell.", title=rules.title), "type")


def _stats(creature: Creature, typed: Mapping[str, Any], rules: Ruleset[Any]) -> Facts:
    """Health is typed like a stat and kept as wounds. A maximum is raised to fit it."""
    stats = {name: None if value is None else rules.read_stat(name, value) for name, value in typed.items()}
    health = stats.pop("health", None)
    changed: Facts = {f"stats.{name}": value for name, value in stats.items()}
    if health is not None:
        most = max(int(stats.get("max_health", creature.stats.get("max_health")) or 0), int(health))
        changed |= {"stats.max_health": most, "wounds": most - int(health)}
        if int(health) > 0:
            changed |= {f"counters.{name}": None for name in TALLIES}
    elif "health" in typed or ("max_health" in stats and stats["max_health"] is None):
        changed["wounds"] = None
    elif "max_health" in stats and (creature.health or 0) >= 0:
        changed["wounds"] = min(creature.wounds, int(stats["max_health"] or 0))
    return changed
