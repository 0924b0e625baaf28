"""Named counters, such as a reaction or legendary actions: the game's own, and those that the GM adds."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from .. import limits
from ..action import Action, because
from ..errors import Refusal, invalid
from ..fields import Field
from ..language import english
from ..model import Counter, Move
from ..offers import SETUP_GROUP, Offer, offer
from ..scene import ROUND, Scene
from ..text import numbers, secret, t, who
from ..views.model import PoolView


def pools(scene: Scene[Any], id: str) -> tuple[PoolView, ...]:
    """What someone has left of each counter. One whose size comes to nothing is not theirs.

    A character may bring a counter from another game. If this game gives them one of that name, that counts.
    """
    one = scene[id]
    found: dict[str, PoolView] = {}
    for counter in (*scene.rules.named_counters, *one.own_counters):
        size = scene.peek(id, counter.max) if isinstance(counter.max, str) else counter.max
        if isinstance(size, int) and size > 0:
            left = max(size - one.spent.get(counter.name, 0), 0)
            found.setdefault(
                counter.name, PoolView(counter.name, counter.label, left, int(size), counter.grows)
            )
    return tuple(found.values())


def spend(scene: Scene[Any], id: str, name: str, amount: int = 1) -> PoolView:
    """Spends so many, or gives them back if `amount` is negative. Returns the counter as it was."""
    pool = next((one for one in pools(scene, id) if one.name == name), None)
    if pool is None:
        raise invalid(t("{name} has no such counter.", name=who(id)), "counter")
    if amount > pool.value:
        raise Refusal(
            t(
                "{name} has {value} of {max} left: {label}.",
                name=who(id),
                value=pool.value,
                max=pool.max,
                label=pool.label,
            )
        )
    spent = pool.max - pool.value + amount
    scene[id].spent[name] = spent if pool.grows else max(spent, 0)
    return pool


def spend_counter(scene: Scene[Any], move: Move) -> None:
    amount = move["amount"]
    for id in move["targets"]:
        pool = spend(scene, id, move["counter"], amount)
        left = pool.max - scene[id].spent[pool.name]
        state = t("{label} ({left} of {max} left)", label=pool.label, left=left, max=pool.max)
        if amount >= 0:
            line = t("{name} spends {amount}: {state}.", name=who(id), amount=amount, state=state)
        else:
            line = t("{name} gets back {amount}: {state}.", name=who(id), amount=-amount, state=state)
        scene.say(numbers(id, line))
        scene.label = numbers(
            id, t("{name}’s {label}", name=who(id), label=pool.label), t("a change of a counter")
        )


def add_counter(scene: Scene[Any], move: Move) -> None:
    """A counter of the same name is replaced, so this also changes one."""
    id, label = move["target"], move["label"]
    name = label.casefold()
    if any(name in (one.name, english(one.label).casefold()) for one in scene.rules.named_counters):
        raise invalid(t("The game has a counter of that name already."), "label")
    kept = tuple(one for one in scene[id].own_counters if one.name != name)
    if len(kept) >= limits.COUNTERS:
        raise Refusal(t("A combatant has at most {most} counters.", most=limits.COUNTERS), code="too_large")
    scene[id].own_counters = (*kept, Counter(name, label, move["max"], move["refill"]))
    scene[id].spent.pop(name, None)
    scene.say(
        secret(
            t("The GM gives {name} a counter: {label}, {max}.", name=who(id), label=label, max=move["max"]),
            of=id,
        ),
        "override",
    )
    scene.label = t("the counter for {name}", name=who(id))


def remove_counter(scene: Scene[Any], move: Move) -> None:
    id, name = move["target"], move["counter"]
    label = next(one.label for one in scene[id].own_counters if one.name == name)
    scene[id].own_counters = tuple(one for one in scene[id].own_counters if one.name != name)
    scene[id].spent.pop(name, None)
    scene.say(
        secret(t("The GM takes away {name}’s counter: {label}.", name=who(id), label=label), of=id),
        "override",
    )
    scene.label = t("removing {name}’s counter", name=who(id))


# It is always on offer and lists no names, or it would tell players that someone hidden has a counter.
_SPEND = offer(
    "spend_counter",
    t("Spend a counter"),
    Field("targets", "targets", t("For"), min=1),
    Field("counter", "text", t("Counter"), max=limits.NAME),
    Field.number("amount", t("Amount"), -1000, 1000, default=1),
    place="none",
)


@cache
def _add_offer(period: str) -> Offer:
    refills = {
        "turn": t("As their turn starts"),
        "round": t("Each {period}", period=t(period)),
        "never": t("Never"),
    }
    if not period:
        del refills["round"]
    return offer(
        "add_counter",
        t("Add a counter"),
        Field.target(),
        Field("label", "text", t("Name"), max=40, help=t("Such as Spell slots, Arrows or Luck.")),
        Field.number("max", t("How many"), 1, 1000, default=1),
        Field.choice("refill", t("Refills"), refills.items(), default="never"),
        place="card",
        group=SETUP_GROUP,
    )


def offers(scene: Scene[Any]) -> Iterator[Offer]:
    yield _SPEND
    # A game that counts its periods on the clock has no rounds to refill on.
    yield _add_offer(scene.rules.period if scene.rules.after(scene, 1).on == ROUND else "")
    for id, one in scene.state.combatants.items():
        for counter in one.own_counters:
            args: dict[str, Any] = {"target": id, "counter": counter.name}
            yield offer(
                "remove_counter",
                t("Remove the counter {label}", label=counter.label),
                args=args,
                place="card",
                group=SETUP_GROUP,
            )


ACTIONS = {
    "spend_counter": Action(spend_counter, "owner", "nothing"),
    "add_counter": Action(add_counter, "gm", "nothing"),
    "remove_counter": Action(remove_counter, "gm", "nothing", because("They have no such counter.")),
}
