"""Values that were changed by hand on a tabletop, and what a tabletop made of our writes.

Each is kept with someone's identity, outside undo, whether or not its combatant is on the track.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from msgspec.structs import replace

from ..conditions import condition_of, name_of
from ..errors import Refusal
from ..fields import Scalar
from ..model import PRONE, Combatant, Effect, Token
from ..scene import TEMP, Needed, Scene
from ..scene.places import SHIFT
from ..text import phrase, t
from ..zero import TALLIES

DEFEATED, HEALTH = "defeated", "stats.health"
ANSWER = "answer."
"""With a field, a dot and a rev, it names what came of the write that the step of that rev asked for."""
_STAT, _CONDITION, _TALLY, _SPENT = "stats.", "condition.", "tally.", "spent."

Edits = Iterator[tuple[str, Any]]


def find(scene: Scene[Any], one: Combatant | None, old: Token, new: Token) -> Edits:
    """What has changed on a token, but for its position. `one` is None if it is off the track.

    A change to the very value that we are asking for counts as our write, even if it is not marked so.
    """
    step = _answered_ask(one, old, new)
    if step:
        yield f"{ANSWER}health.{step}", [new.stats["health"], new.temp]
    ours = {*new.written, *(("health", TEMP) if step else ())}
    changed = {name: value for name, value in new.stats.items() if value != old.stats.get(name)}
    for name, value in usable(scene, changed).items():
        if name not in ours and not (one and name == "health" and one.counters.get(name) == value):
            yield _STAT + name, value
    on_track: dict[str, int] = {}
    if one:
        on_track[PRONE] = bool(scene.effects(one.id, PRONE))
        on_track[DEFEATED] = is_defeated(scene, one.id)
        on_track[TEMP] = one.counters.get(TEMP, 0)
    for name in PRONE, DEFEATED, TEMP:
        value = getattr(new, name)
        if value not in (None, getattr(old, name), on_track.get(name)) and name not in ours:
            yield name, value
    yield from _conditions(scene, one, old, new)
    for name, count in new.tally.items():
        if name in TALLIES and count != old.tally.get(name):
            yield _TALLY + name, count
    for name, count in new.spent.items():
        if "spent" not in ours and count not in (old.spent.get(name), one and one.spent.get(name, 0)):
            yield _SPENT + name, count


def _answered_ask(one: Combatant | None, old: Token, new: Token) -> int:
    """The rev of the last ask that this report answers, or else 0."""
    if type(new.stats.get("health")) is not int:
        return 0
    if "health" in new.answered:
        return new.answered["health"]
    had, has = ((token.stats.get("health"), token.temp or 0) for token in (old, new))
    if not one or not one.asks or had != (one.asks[0].health, one.asks[0].temp) or has == had:
        return 0
    foreseen = (one.counters.get("health"), one.counters.get(TEMP, 0))
    return one.asks[-1].rev if "health" in new.written or has == foreseen else 0


def _conditions(scene: Scene[Any], one: Combatant | None, old: Token, new: Token) -> Edits:
    if new.conditions is None or (new.conditions, new.values, new.concealed) == _shown(old):
        return
    present = statuses(scene, one.id) if one else None
    for condition in sorted({*(old.conditions or ()), *new.conditions}):
        had, has = status_on(old, condition), status_on(new, condition)
        if bool(had) != bool(has):
            is_ours = "conditions" in new.written or (
                present is not None and bool(has) == (condition in present)
            )
        else:
            value = new.values.get(condition)
            is_asked = value != old.values.get(condition) and value == value_of(
                (present or {}).get(condition, [])
            )
            is_ours = had == has or "values" in new.written or is_asked
        if not is_ours:
            yield _CONDITION + condition, has


def _shown(token: Token) -> tuple[object, ...]:
    return token.conditions, token.values, token.concealed


def status_on(token: Token, condition: str) -> str | list[Any]:
    """A condition's name or, where there is more to say, its name, its value and whether it is concealed."""
    label = (token.conditions or {}).get(condition, "")
    value, concealed = token.values.get(condition, 0), condition in token.concealed
    return [label, value, concealed] if label and (value or concealed) else label


def statuses(scene: Scene[Any], id: str) -> dict[str, list[Effect]]:
    """The effects that a token shows as statuses, by condition. The GM's own secrets are left out."""
    found: dict[str, list[Effect]] = {}
    for effect in scene.state.effects:
        if effect.target == id:
            condition = condition_of(effect)
            if condition not in ("", PRONE) and (not effect.secret or effect.id == f"{id}:{condition}"):
                found.setdefault(condition, []).append(effect)
    return found


def value_of(effects: list[Effect]) -> int:
    return max((effect.value for effect in effects), default=0)


def is_defeated(scene: Scene[Any], id: str) -> bool:
    """Someone who is down and keeps their turns is not."""
    return scene[id].out or (scene[id].falling and scene.at_zero(id).down == "out")


def usable(scene: Scene[Any], stats: Mapping[str, Scalar]) -> dict[str, Scalar]:
    """A sheet may hold anything. What the game cannot use counts as missing, and is asked for."""
    found = {}
    for name, value in stats.items():
        try:
            is_health = name == "health" and type(value) is int
            found[name] = value if is_health else scene.rules.read_stat(name, value)
        except Refusal:
            continue
    return found


def copy_sheet(scene: Scene[Any], id: str, token: Token) -> None:
    """Gives someone who arrives the health, statuses and counts that their token has, exactly."""
    for name, value in find(scene, None, Token(token.id, token.name), replace(token, defeated=False)):
        if name == HEALTH or not name.startswith(_STAT):
            apply(scene, id, name, value)


def apply(scene: Scene[Any], id: str, name: str, value: Any) -> bool:
    """Makes the state agree with an edit. Returns whether that changed anything."""
    one, (kind, _, key) = scene[id], name.partition(".")
    if name == SHIFT:
        if one.shift == tuple(value):
            return False
        one.shift, one.landed = (value[0], value[1]), None
        return True
    if name == DEFEATED:
        return _set_defeated(scene, id, value)
    if name == PRONE:
        return _set_prone(scene, id, value)
    if name == TEMP:
        return _set_count(one.counters, TEMP, value)
    if name.startswith(ANSWER):
        field, _, rev = key.partition(".")
        return (_take_health if field == "health" else _take_position)(scene, one, int(rev), value)
    if name.startswith(_CONDITION):
        return _set_condition(scene, id, key, value)
    if name.startswith(_STAT):
        return _set_health(scene, id, value) if key == "health" else _set_stat(scene, id, key, value)
    return _set_count(one.spent if kind == "spent" else one.counters, key, value)


def _set_count(counts: dict[str, int], name: str, value: int) -> bool:
    had = counts.get(name, 0)
    if value:
        counts[name] = value
    else:
        counts.pop(name, None)
    return had != value


def _set_stat(scene: Scene[Any], id: str, stat: str, value: Scalar) -> bool:
    one, old = scene[id], dict(scene[id].stats)
    if old.get(stat) == value or not usable(scene, {stat: value}):
        return False
    one.set_stat(stat, value)
    if one.seated:
        scene.rules.stats_changed(scene, id, old)
    return True


def _set_health(scene: Scene[Any], id: str, value: int) -> bool:
    one, token = scene[id], scene.cast[id].token
    had, one.asks = one.counters.get("health"), ()
    if token and "max_health" in token.stats:
        one.counters["health"] = value
    else:
        one.set_stat("health", value)
    return had != value


def _take_health(scene: Scene[Any], one: Combatant, rev: int, value: list[Any]) -> bool:
    """A state whose asks were answered together with later ones keeps its forecast."""
    is_its_answer = any(ask.rev == rev for ask in one.asks)
    one.asks = tuple(ask for ask in one.asks if ask.rev > rev)
    if not is_its_answer:
        return False
    health, temp = value[0], value[1] or 0
    if one.asks:
        one.asks = (replace(one.asks[0], health=health, temp=temp), *one.asks[1:])
        return False
    before, one.counters["health"] = one.counters.get("health"), health
    if value[1] is not None:
        _set_count(one.counters, TEMP, temp)
    if before != health:
        follow_health(scene, one.id, before)
    return False


def _take_position(scene: Scene[Any], one: Combatant, rev: int, short: list[float]) -> bool:
    """A wall has stopped a push this far short."""
    if (landed := one.landed) and landed.rev == rev and landed.pushed_from:
        one.shift = (round(one.shift[0] + short[0], 3), round(one.shift[1] + short[1], 3))
        one.landed = replace(landed, position=landed.position.moved(*short), pushed_from=None)
    return False


def _set_defeated(scene: Scene[Any], id: str, defeated: bool) -> bool:
    if defeated == is_defeated(scene, id):
        return False
    with without_asking(scene[id]):
        if defeated:
            scene.drop(id)
        else:
            scene.rules.revive(scene, id)
            if scene.at_zero(id).down != "out":
                scene.follow_health(id, None)
    return True


def _set_prone(scene: Scene[Any], id: str, prone: bool) -> bool:
    lying = scene.effects(id, PRONE)
    if bool(lying) == prone:
        return False
    scene.remove_effects(lying)
    if prone:
        scene.state.effects.append(Effect(f"{id}:{PRONE}", phrase("Prone"), id, kind=PRONE))
    return True


def _set_condition(scene: Scene[Any], id: str, condition: str, status: str | list[Any]) -> bool:
    """Without a status, the condition is taken away."""
    present = statuses(scene, id).get(condition, [])
    if condition == PRONE or not (present or status):
        return False
    if not status:
        scene.remove_effects(present)
        return True
    parts: list[Any] = [status, 0, False] if isinstance(status, str) else status
    label, value, concealed = parts
    own = Effect(f"{id}:{condition}", label, id, condition=condition)
    if not present:
        scene.state.effects.append(own)
    before = [replace(effect) for effect in present]
    for effect in present or [own]:
        if effect.id == own.id:
            effect.secret = concealed
        if value:
            effect.set_value(value)
    return before != (present or [own])


def follow_health(scene: Scene[Any], id: str, before: int | None) -> None:
    """Drops or revives someone whose health was edited. A sheet that keeps none gives 0 of 0."""
    if scene[id].stats.get("max_health") != 0:
        with without_asking(scene[id]):
            scene.follow_health(id, before)


@contextmanager
def without_asking(one: Combatant) -> Iterator[None]:
    """An edit cannot wait for a roll. Whoever would need one to come back joins again as a newcomer."""
    try:
        yield
    except Needed:
        one.out = one.falling = one.seated = False


def word_for(scene: Scene[Any], name: str) -> str:
    """What an edit changed, as a user would call it."""
    words = {SHIFT: t("position"), PRONE: t("Prone"), DEFEATED: t("defeat"), TEMP: t("temporary health")}
    if name.startswith(_CONDITION):
        return t("{condition} status", condition=name_of(name.removeprefix(_CONDITION)))
    if name.startswith((_TALLY, _SPENT)):
        return t("count of {counter}", counter=scene.rules.label_of(name.partition(".")[2]))
    return words.get(name) or scene.rules.label_of(name.removeprefix(_STAT))
