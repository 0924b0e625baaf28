"""Between a combatant and a character: what a fight says of someone, and how their facts get into a fight."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import msgspec
from msgspec.structs import replace

from . import limits
from .actions import roster, timing
from .character import IDENTITY, Character, Gear, facts_of, only, part_of, with_changes
from .conditions import condition_of
from .errors import Refusal
from .model import Counter, Effect, Facts, Identity, Repeat, Until
from .scene import CLOCK, ROUND, TEMP, Scene

_HEALTH = ("wounds", "stats.max_health")
_OWN_TURN = ""
"""Stands for the character in an effect's end, since their id differs from fight to fight."""


def facts_in_fight(scene: Scene[Any], id: str) -> Facts:
    """Someone's facts as this fight has them now."""
    one, identity, rules = scene[id], scene.cast[id], scene.rules
    gear = rules.carried_gear(scene, id)
    left_out = {*(item.stat for item in gear), *rules.fleeting_stats}
    stats = {name: value for name, value in one.stats.items() if name not in left_out}
    wounds = 0
    if (health := one.counters.get("health")) is not None:
        stats.setdefault("max_health", health)
        wounds = max(int(stats["max_health"]) - health, 0)
    pools = (*rules.named_counters, *one.own_counters)
    never_refilled = {pool.name for pool in pools if pool.refill == "never"}
    return facts_of(
        Character(
            **{name: getattr(identity, name) for name in IDENTITY},
            stats=stats,
            gear={item.label.casefold(): replace(item, stat="") for item in gear},
            pools={counter.name: counter for counter in one.own_counters},
            wounds=wounds,
            conditions={
                effect.id: _carried_effect(scene, effect, None)
                for effect in scene.state.effects
                if effect.target == id and effect.lasting and effect.label.isprintable()
            },
            counters={k: v for k, v in one.counters.items() if k in (TEMP, *rules.lasting_counters)},
            spent={name: amount for name, amount in one.spent.items() if amount and name in never_refilled},
        )
    )


def _carried_effect(scene: Scene[Any], effect: Effect, target: str | None) -> Effect:
    """An effect for a character or, with a `target`, for this fight. Each has a clock and ids of its own."""
    seconds = scene.state.seconds if target else -scene.state.seconds

    def moved(until: Until) -> Until:
        count = until.count + seconds if until.on == CLOCK else until.count
        whose = None if until.of is None else (target or _OWN_TURN)
        return replace(until, of=whose, count=count)

    until, repeat = effect.until, effect.repeat
    if repeat and repeat.next.on in (ROUND, CLOCK):
        # A character keeps only the number of periods, since each game counts them in its own way.
        if target:
            repeat = replace(timing.repeating(scene, repeat.every), times=repeat.times)
        else:
            repeat = Repeat(Until(ROUND), timing.periods_of(scene, repeat), times=repeat.times)
    elif repeat:
        repeat = replace(repeat, next=moved(repeat.next))
    return replace(effect, target=target, source=None, until=until and moved(until), repeat=repeat)


def held_by_tabletop(identity: Identity, facts: Mapping[str, Any]) -> set[str]:
    """Those facts that someone's token and sheet hold, and a character must therefore leave alone."""
    if (token := identity.token) is None:
        return set()
    held = {"name", "owners", "portrait", *(f"stats.{name}" for name in token.stats)}
    if "health" in token.stats:
        held = (held - {"stats.health"}) | set(_HEALTH)
    if token.temp is not None:
        held.add(f"counters.{TEMP}")
    if token.conditions is not None:
        effects = {key: msgspec.convert(one, Effect) for key, one in only(facts, ("conditions",)).items()}
        held |= {key for key, effect in effects.items() if condition_of(effect)}
    return held


def give(scene: Scene[Any], id: str, changed: Mapping[str, Any]) -> None:
    """Makes a combatant agree with these facts, as far as the game has a use for them."""
    wanted = with_changes(with_changes(Character(""), facts_in_fight(scene, id)), changed)
    if any(part_of(key) in IDENTITY for key in changed):
        roster.change_identity(scene, id, **{name: getattr(wanted, name) for name in IDENTITY})
    for key, value in changed.items():
        part, _, name = key.partition(".")
        if part in _GIVERS:
            # What another game wrote may not suit this one. It stays with the character all the same.
            with suppress(Refusal):
                _GIVERS[part](scene, id, name, value)
    if not changed.keys().isdisjoint(_HEALTH):
        _give_health(scene, id, wanted)


def _give_health(scene: Scene[Any], id: str, wanted: Character) -> None:
    one, before = scene[id], scene[id].counters.get("health")
    roster.set_stat(one, "health", wanted.health)
    one.max_follows = False
    if wanted.stats.get("max_health"):
        scene.follow_health(id, before)


def _give_stat(scene: Scene[Any], id: str, name: str, value: Any) -> None:
    if name in scene.rules.fleeting_stats:
        return
    if value is None or name in scene[id].stats or len(scene[id].stats) < limits.STATS:
        roster.set_stat(scene[id], name, None if value is None else scene.rules.read_stat(name, value))


def _give_gear(scene: Scene[Any], id: str, name: str, value: Any) -> None:
    scene.rules.give_gear(scene, id, name, value and msgspec.convert(value, Gear))


def _give_pool(scene: Scene[Any], id: str, name: str, value: Any) -> None:
    pools = [one for one in scene[id].own_counters if one.name != name]
    if value:
        pools.append(msgspec.convert(value, Counter))
    scene[id].own_counters = tuple(pools)


def _give_condition(scene: Scene[Any], id: str, name: str, value: Any) -> None:
    scene.remove_effects(one for one in scene.state.effects if one.id == name)
    if value and len(scene.state.effects) < limits.EFFECTS:
        scene.state.effects.append(_carried_effect(scene, msgspec.convert(value, Effect), id))


def _give_counter(scene: Scene[Any], id: str, name: str, value: Any) -> None:
    if name in (TEMP, *scene.rules.lasting_counters):
        _put(scene[id].counters, name, value)


def _give_spent(scene: Scene[Any], id: str, name: str, value: Any) -> None:
    _put(scene[id].spent, name, value)


def _put(numbers: dict[str, int], name: str, value: int | None) -> None:
    numbers.pop(name, None)
    if value is not None:
        numbers[name] = value


_GIVERS = {
    "stats": _give_stat,
    "gear": _give_gear,
    "pools": _give_pool,
    "conditions": _give_condition,
    "counters": _give_counter,
    "spent": _give_spent,
}
