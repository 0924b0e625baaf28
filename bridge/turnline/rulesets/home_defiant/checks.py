"""Checks: the pool that two attributes make, with Help and Knowledge Sharing (RT2, A1, A2)."""

from collections.abc import Sequence
from typing import NamedTuple

from turnline import Choice, Dice, t

from . import outcomes
from .action_table import ACTIONS, STRIKE
from .state import Attempt, GameScene

HELP, SHARE = "help", "share"
"""Kinds of effect."""
DEFENCE, HOLD, OPENING = "defence", "hold", "opening"
"""The checks that are not actions."""
OPENING_POOL, HOLD_POOL = ("focus", "martial"), ("might", "survival")
_POOLS = (HOLD_POOL, *(pool for kind in ACTIONS.values() for pool in (kind.against, kind.check) if pool))
CALLED = tuple(
    Choice("+".join(pool), " + ".join(t(name.capitalize()) for name in pool))
    for pool in {frozenset(pool): pool for pool in _POOLS}.values()
)
"""What an effect or an event can call for: each pair of attributes that the game rolls."""


class Check(NamedTuple):
    roller: str
    id: str
    attributes: Sequence[str]
    what: str = ""


def of_actor(attempt: Attempt) -> Check:
    """To those who Help, a weapon's attack is a Strike, and any other custom action is Other."""
    id = attempt.action
    if "." not in id:
        is_strike = attempt.kind.effect == "attack" and attempt.kind.check == STRIKE.check
        id = "attack.strike" if is_strike else "other"
    return Check(attempt.actor, id, attempt.kind.check)


def defence(scene: GameScene, attempt: Attempt) -> tuple[str, ...]:
    """The target's free roll, if there is one (RT3, RT4)."""
    against = attempt.kind.against
    is_strike = attempt.kind.effect == "attack" and against == STRIKE.against
    return () if is_strike and scene.option("strike_defence") == "dodge" else against


def stats_for(scene: GameScene, attempt: Attempt) -> dict[str, tuple[str, ...]]:
    """The attributes that an action's first rolls take, by creature."""
    wanted = {attempt.actor: attempt.kind.check}
    if attempt.target:
        wanted[attempt.target] = wanted.get(attempt.target, ()) + defence(scene, attempt)
    return wanted


def dice(scene: GameScene, count: int) -> Dice:
    return Dice.pool(count, scene.option("die_sides"), scene.option("hit_on"))


def named(scene: GameScene, attributes: Sequence[str]) -> str:
    return " + ".join(scene.rules.stat_fields[name].label for name in attributes)


def roll(scene: GameScene, *checks: Check, about: str = "") -> list[int]:
    """Rolls them together, so that all missing stats and all real dice are asked for at once."""
    scene.need({check.roller: check.attributes for check in checks})
    return scene.roll_all([_pool(scene, check) for check in checks], about=about)


def contest(scene: GameScene, attempt: Attempt, against: Sequence[str], what: str) -> None:
    """Works out the net hits. For a further target or after a Sacrifice, the actor's hits stand."""
    wanted = [] if attempt.hits is not None else [of_actor(attempt)]
    about = ""
    if against and attempt.target:
        about = outcomes.headline(scene, attempt)
        wanted.append(Check(attempt.target, DEFENCE, against, what))
    rolled = roll(scene, *wanted, about=about)
    if attempt.hits is None:
        attempt.hits = rolled.pop(0)
    attempt.net = max(attempt.hits - sum(rolled), 0)


def called(scene: GameScene, ids: Sequence[str], name: str, difficulty: int) -> list[str]:
    """Those who reach the difficulty in hits, and at least one (RT27)."""
    rolled = roll(scene, *(Check(id, "other", name.split("+")) for id in ids))
    return [id for id, hits in zip(ids, rolled, strict=True) if hits >= max(difficulty, 1)]


def size(scene: GameScene, check: Check) -> int:
    return _pool(scene, check)[1].count


def _pool(scene: GameScene, check: Check) -> tuple[str, Dice, str]:
    values = [scene.stat(check.roller, name) for name in check.attributes]
    what = named(scene, check.attributes)
    if check.what:
        what = t(check.what, pool=what)
    for lent in scene.effects(check.roller, SHARE):
        if lent.data["check"] == check.id and lent.data["attribute"] in check.attributes:
            index = check.attributes.index(str(lent.data["attribute"]))
            # They may use the helper's attribute, so they never do when their own is better.
            values[index] = max(values[index], int(lent.data["value"]))
    if any(effect.data["check"] == check.id for effect in scene.effects(check.roller, HELP)):
        values.append(scene.option("advantage"))
        what = t("{what}, with advantage", what=what)
    return check.roller, dice(scene, sum(values)), what
