"""Between a combatant and a creature: what a fight says of someone, and how their facts get into a fight."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import msgspec
from msgspec.structs import replace

from . import limits
from .actions import timing
from .conditions import condition_of
from .creature import IDENTITY, Facts, Gear, Recruit, as_typed, facts_of, only, part_of, with_changes
from .errors import Refusal, inside
from .model import Counter, Effect, Identity, Repeat, Until
from .scene import CLOCK, ROUND, TEMP, Scene
from .validation import printable
from .zero import TALLIES

_PASSING = (TEMP, *TALLIES)
"""The counters of every game that a character keeps until a rest."""
_HEALTH = {"wounds", "stats.max_health"}
TABLETOPS_OWN = {"owners", "portrait", "hidden"}
"""A tabletop's users, image paths and invisible tokens mean nothing outside it."""


def creature_of(scene: Scene[Any], id: str) -> Recruit:
    """Someone as this fight has them now."""
    one, identity, rules = scene[id], scene.cast[id], scene.rules
    gear = rules.carried_gear(scene, id)
    left_out = {*(item.stat for item in gear), *rules.fleeting(scene)}
    stats = {name: value for name, value in one.stats.items() if name not in left_out}
    wounds = 0
    if (health := one.counters.get("health")) is not None:
        stats.setdefault("max_health", health)
        wounds = max(int(stats["max_health"]) - health, 0)
    never_refilled = {
        pool.name for pool in (*rules.named_counters, *one.own_counters) if pool.refill == "never"
    }
    about: dict[str, Any] = {name: getattr(identity, name) for name in IDENTITY}
    about["owners"] = list(identity.owners)
    return Recruit(
        **about,
        id=id,
        side=one.side,
        stats=stats,
        gear={item.label.casefold(): replace(item, stat="") for item in gear},
        pools={counter.name: counter for counter in one.own_counters},
        wounds=wounds,
        conditions={key: _effect_to_keep(scene, key, effect) for key, effect in _lasting(scene, id).items()},
        counters={
            name: n for name, n in one.counters.items() if name in (*_PASSING, *rules.lasting_counters)
        },
        spent={name: amount for name, amount in one.spent.items() if amount and name in never_refilled},
    )


def facts_in_fight(scene: Scene[Any], id: str) -> Facts:
    return facts_of(creature_of(scene, id))


def describe(scene: Scene[Any], id: str) -> Recruit:
    """Someone as a document or a template gives them: whole, at full health, and with nothing spent."""
    now = creature_of(scene, id)
    fleeting = {name: value for name, value in scene[id].stats.items() if name in scene.rules.fleeting(scene)}
    endless = {key: effect for key, effect in now.conditions.items() if effect.until is None}
    counters = {name: value for name, value in now.counters.items() if name not in _PASSING}
    fresh = replace(
        now, stats=now.stats | fleeting, wounds=0, conditions=endless, counters=counters, spent={}
    )
    return as_typed(replace(fresh, wave=scene[id].wave, summoner=scene[id].summoner))


def _lasting(scene: Scene[Any], id: str) -> dict[str, Effect]:
    """Their effects that outlast the fight, by a key that stays the same from fight to fight."""
    theirs = (
        effect
        for effect in scene.state.effects
        if effect.target == id and effect.lasting and not effect.tied_to
    )
    # A label with marks names others in this fight, and means nothing outside it.
    return {one.id.removeprefix(f"{id}/"): one for one in theirs if one.label == printable(one.label)}


def _effect_to_keep(scene: Scene[Any], key: str, effect: Effect) -> Effect:
    """A creature keeps only how much is left, since each fight has a clock and ids of its own."""
    until, repeat = effect.until, effect.repeat
    if until and until.on == CLOCK:
        until = Until(CLOCK, count=until.count - scene.state.seconds)
    elif until:
        until = Until(ROUND, count=until.count)
    if repeat and repeat.next.on in (ROUND, CLOCK):
        repeat = Repeat(Until(ROUND), timing.periods_of(scene, repeat), repeat.times)
    elif repeat:
        repeat = Repeat(Until(repeat.next.on), repeat.every, repeat.times)
    return replace(effect, id=key, target=None, source=None, until=until, repeat=repeat)


def _effect_to_play(scene: Scene[Any], id: str, key: str, effect: Effect) -> Effect:
    until, repeat = effect.until, effect.repeat
    if until and until.on == CLOCK:
        until = Until(CLOCK, count=until.count + scene.state.seconds)
    elif until:
        until = scene.rules.after(scene, until.count)
    if repeat and repeat.next.on == ROUND:
        repeat = replace(timing.repeating(scene, repeat.every), times=repeat.times)
    elif repeat:
        repeat = replace(repeat, next=Until(repeat.next.on, id))
    return replace(effect, id=f"{id}/{key}", target=id, until=until, repeat=repeat, lasting=True)


def held_by_tabletop(identity: Identity, facts: Mapping[str, Any]) -> set[str]:
    """Those of these facts, and any others, that someone's token and sheet hold."""
    if (token := identity.token) is None:
        return set()
    held = {"name", *TABLETOPS_OWN, *(f"stats.{name}" for name in token.stats)}
    if token.alias:
        held.add("alias")
    if "health" in token.stats:
        held = (held - {"stats.health"}) | _HEALTH
    if token.temp is not None:
        held.add(f"counters.{TEMP}")
    if token.conditions is not None:
        effects = {key: one for key, one in only(facts, ("conditions",)).items() if one}
        held |= {key for key, effect in effects.items() if condition_of(msgspec.convert(effect, Effect))}
    return held


def equip(scene: Scene[Any], id: str, recruit: Recruit) -> None:
    """Gives a newcomer all that their entry has besides an identity and stats."""
    if recruit.gear or recruit.pools or recruit.conditions or recruit.counters or recruit.spent:
        for key, value in facts_of(recruit).items():
            part, _, name = key.partition(".")
            if part in _GIVERS and part != "stats":
                with inside(part, name):
                    _GIVERS[part](scene, id, name, value)


def give(scene: Scene[Any], id: str, changed: Mapping[str, Any]) -> None:
    """Makes a combatant agree with these facts, as far as the game has a use for them."""
    one, stats = scene[id], dict(scene[id].stats)
    wanted = with_changes(creature_of(scene, id), changed)
    if any(part_of(key) in IDENTITY for key in changed):
        identity = {name: getattr(wanted, name) for name in IDENTITY}
        scene.change_identity(id, **identity | {"owners": tuple(wanted.owners)})
    for key, value in changed.items():
        part, _, name = key.partition(".")
        if part in _GIVERS:
            # What another game wrote may not suit this one. It stays with the creature all the same.
            with suppress(Refusal):
                _GIVERS[part](scene, id, name, value)
    if one.seated and one.stats != stats:
        scene.rules.stats_changed(scene, id, stats)
    if not _HEALTH.isdisjoint(changed):
        before = one.counters.get("health")
        one.set_stat("health", wanted.health)
        one.max_follows = False
        if wanted.stats.get("max_health"):
            one.counters["health"] = scene.health_after(id, 0) or 0
            scene.follow_health(id, before)


def _give_stat(scene: Scene[Any], id: str, name: str, value: Any) -> None:
    one, rules = scene[id], scene.rules
    if name in rules.fleeting(scene):
        return
    if value is None:
        if not (one.seated and name in rules.needs(scene, id)):
            one.set_stat(name, None)
    elif name in one.stats or len(one.stats) < limits.STATS:
        one.set_stat(name, rules.read_stat(name, value))


def _give_gear(scene: Scene[Any], id: str, name: str, value: Any) -> None:
    scene.rules.give_gear(scene, id, name, value and msgspec.convert(value, Gear))


def _give_pool(scene: Scene[Any], id: str, name: str, value: Any) -> None:
    pools = {one.name: one for one in scene[id].own_counters}
    _put(pools, name, value and msgspec.convert(value, Counter))
    scene[id].own_counters = tuple(pools.values())


def _give_condition(scene: Scene[Any], id: str, key: str, value: Any) -> None:
    if had := _lasting(scene, id).get(key):
        scene.remove_effects([had])
    if value:
        scene.keep_effect(_effect_to_play(scene, id, key, msgspec.convert(value, Effect)))


def _give_counter(scene: Scene[Any], id: str, name: str, value: Any) -> None:
    if name in (*_PASSING, *scene.rules.lasting_counters):
        _put(scene[id].counters, name, value)


def _give_spent(scene: Scene[Any], id: str, name: str, value: Any) -> None:
    _put(scene[id].spent, name, value)


def _put(entries: dict[str, Any], name: str, value: Any) -> None:
    if value is None:
        entries.pop(name, None)
    else:
        entries[name] = value


_GIVERS = {
    "stats": _give_stat,
    "gear": _give_gear,
    "pools": _give_pool,
    "conditions": _give_condition,
    "counters": _give_counter,
    "spent": _give_spent,
}
