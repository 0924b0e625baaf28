"""The offers of a turn: a few in the action bar, and the rest folded away by family.

Most turns offer the same, so the list is built once for nobody, and only the actor is filled in.
"""

from functools import lru_cache

from msgspec.structs import replace

from turnline import PRONE, Field, Offer, assigned, decimal, offer, t
from turnline.orders.parts import NEXT_BUTTON, WAIT
from turnline.orders.timeline import Turn

from . import action_table, delays, engagement, forms, long_actions, moving, tags
from .action_table import time_text
from .state import TURN, GameScene, ListedAction, can_be_target, is_charged, slot_seconds

MAIN = {"attack.strike": "s", "move.run": "m", "defend.brace": "b", "assist.help": "h"}
"""The actions in the bar, with their keys."""
OWN_KEYS = "qwrf"
"""The keys of a creature's own weapons and spells, of which the bar holds so many."""
MOST_FOR_WARNINGS = 60
"""Past so many creatures, warnings about targets come only in the journal."""
MOST_WITH_ALL_ACTIONS = 12
"""Of NPCs who act together, only the first so many are offered every action; all can spend time."""

Closed = tuple[str, str]
"""Why an offer is closed, and by which rule."""
_OPEN, _BUSY = ("", ""), (WAIT, "")
_UNPAID = (t("First Continue or Abandon the long action."), "RT11")
_SPENT = (t("This turn’s {turn} slots are spent.", turn=TURN), "T11")
_TARGET = Field.target(t("Target"))


def turn_offers(scene: GameScene) -> list[Offer]:
    listed = []
    for index, turn in enumerate(scene.game.active):
        id, due, busy = turn.actor, long_actions.is_due(scene, turn), bool(scene.game.stack)
        closed = _UNPAID if due else _OPEN
        if busy:
            closed = _BUSY
        if index < MOST_WITH_ALL_ACTIONS or scene[id].side == "pc":
            listed += _actions(scene, turn, closed, due)
        if due:
            listed.append(_continue(scene, turn, WAIT if busy else ""))
        delay = _BUSY if busy else delays.why_not(scene, turn)
        listed += assigned(_endings(max(TURN - turn.spent, 0), closed, delay, due), id)
    return listed


def _continue(scene: GameScene, turn: Turn, why: str) -> Offer:
    long = scene.game.creatures[turn.actor].long
    assert long is not None
    label = t("Continue: {name}", name=long_actions.name(long))
    cost = time_text(scene, min(long.total - long.paid, TURN - turn.spent))
    return offer("continue", label, actor=turn.actor, detail=cost, why=why, **NEXT_BUTTON)


@lru_cache(maxsize=64)
def _endings(left: int, closed: Closed, delay: Closed, due: bool) -> tuple[Offer, ...]:
    limit = t("A turn holds {turn} slots, and this one has {left} left.", turn=TURN, left=left)
    slots = Field.number("slots", t("Slots"), 0, left, quick=tuple(range(1, TURN + 1)), why=limit)
    (why, rule), place = closed, "none" if due else "main"
    help = t("Wait for an event, and take your turn the moment it happens.")
    return (
        offer(
            "delay",
            t("Delay"),
            delays.EVENT,
            place="more",
            group=t("Delay"),
            help=help,
            why=delay[0],
            rule=delay[1],
        ),
        offer("spend", t("Spend and end"), slots, place=place, repeats=True, why=why, rule=rule or "T11"),
        offer(
            "end_turn",
            t("End turn"),
            place=place,
            repeats=True,
            why=why,
            rule=rule,
            **({} if due else NEXT_BUTTON),
        ),
    )


def _actions(scene: GameScene, turn: Turn, closed: Closed, due: bool) -> list[Offer]:
    id, cost_key = turn.actor, action_table.cost_key(scene, turn.actor)
    # A table that has entered only the ordering stats never meets the list of actions.
    main = () if due or "might" not in scene[id].stats else tuple(MAIN)
    if main and scene.effects(id, PRONE):
        main += ("move.stand",)
    if main and engagement.foes(scene, id):
        main += ("maneuver.disengage",)
    if not due:
        main += action_table.own(cost_key)[: len(OWN_KEYS)]
    listed = _listed(cost_key, slot_seconds(scene), scene.game.together, main, closed, turn.spent >= TURN)
    extra = _warned_targets(scene, id, cost_key) | _patients(scene, cost_key) | _statuses(scene, id)
    changed = {kind: _with(field, listed[kind]) for kind, field in extra.items() if kind in listed}
    if is_charged(scene, id) and "move.run" in listed:
        bands = moving.reach_of(scene, turn) if scene.state.board else None
        changed["move.run"] = replace(listed["move.run"], gesture="move", reach=bands)
    return assigned((listed | changed).values(), id)


def _with(field: Field, one: Offer) -> Offer:
    return replace(one, fields=(field, *[other for other in one.fields if other.name != field.name]))


@lru_cache(maxsize=256)
def _listed(
    cost_key: action_table.CostKey,
    seconds: int,
    shared: bool,
    main: tuple[str, ...],
    closed: Closed,
    spent: bool,
) -> dict[str, Offer]:
    listed, own, usable = {}, action_table.own(cost_key), action_table.usable(cost_key)
    keys = MAIN | dict(zip(own, OWN_KEYS, strict=False))
    for action in dict.fromkeys((*own, *usable)):
        kind = usable[action]
        slots, built_in = -(-kind.cost // seconds), action in action_table.ACTIONS
        small = shared and kind.cost < seconds and action not in ("move.run", "other")
        may_be_free = not slots or small or action in ("move.run", *forms.SELF_PRICED)
        why, rule = _SPENT if spent and closed == _OPEN and not may_be_free else closed
        listed[action] = offer(
            action if built_in else "custom",
            kind.label,
            *([_target(kind)] if kind.target else []),
            *forms.fields_of(action, None if small else slots),
            args={} if built_in else {"kind": action},
            place="main" if action in main else "more",
            group=t(kind.group),
            detail=f"{kind.cost} s" if small else action_table.in_words(slots, seconds),
            help=kind.help or _describe(kind),
            hotkey=keys.get(action, ""),
            own=action in own,
            why=why,
            rule=rule,
        )
    return listed


def _target(kind: ListedAction) -> Field:
    if kind.targets == 1:
        return _TARGET
    return Field(
        "targets", "targets", t("Up to {targets} targets", targets=kind.targets), min=1, max=kind.targets
    )


def _describe(kind: ListedAction) -> str:
    """Says what one of the table's own actions does."""
    facts = (
        (kind.damage and kind.effect == "attack", t("It deals {damage} extra damage.", damage=kind.damage)),
        (kind.heal, t("It heals {heal}.", heal=kind.heal)),
        (kind.status, t("It gives {status} {severity}.", status=kind.status, severity=kind.severity)),
        (kind.range, t("It reaches {range} m.", range=kind.range)),
        (kind.potential, t("It uses {potential} Potential.", potential=kind.potential)),
    )
    return " ".join(text for has, text in facts if has)


def _patients(scene: GameScene, cost_key: action_table.CostKey) -> dict[str, Field]:
    """Aid names whom it can reach, since a panel would otherwise leave out its user and the fallen."""
    return {
        action: replace(
            _target(kind), among=tuple(id for id in scene.state.combatants if can_be_target(scene, kind, id))
        )
        for action, kind in action_table.usable(cost_key).items()
        if kind.is_aid
    }


def _statuses(scene: GameScene, id: str) -> dict[str, Field]:
    statuses = scene.effects(id, tags.STATUS)
    if not statuses:
        return {}
    choices = ((status.id, status.label) for status in statuses)
    which = Field.choice("status", t("Status"), choices, default=statuses[0].id, folded=len(statuses) == 1)
    return {"defend.resist": which}


def _warned_targets(scene: GameScene, actor: str, cost_key: action_table.CostKey) -> dict[str, Field]:
    """The target fields that warn of range or of a missing Weakpoint. Neither ever refuses (RT22)."""
    if len(scene.state.combatants) > MOST_FOR_WARNINGS:
        return {}
    others = [id for id in scene.present if id != actor]
    known = tags.with_weakpoint(scene, "mental")
    warned = {"attack.provoke": {id: t("No mental Weakpoint") for id in others if id not in known}}
    if scene.position(actor):
        distances = {id: scene.distance(actor, id) or 0 for id in others}
        for action, kind in action_table.usable(cost_key).items():
            if kind.target and kind.range is not None:
                far = ((id, spaces) for id, spaces in distances.items() if spaces > kind.range)
                warned[action] = {
                    id: t("Out of range: {spaces} m away", spaces=decimal(spaces)) for id, spaces in far
                }
    usable = action_table.usable(cost_key)
    return {
        action: replace(_target(usable[action]), warnings=warnings)
        for action, warnings in warned.items()
        if warnings
    }
