"""Damage, healing and conditions: held while a Combat Sequence runs, then totalled by target."""

from collections.abc import Iterable

from turnline import (
    ROUND,
    Effect,
    Gist,
    Move,
    Refusal,
    Until,
    condition_named,
    invalid,
    listing,
    numbers,
    plural,
    someone,
    t,
    who,
)

from .state import GameScene, Pending

MOST_PENDING = 5000
STATS = {"spd": t("SPD"), "max_health": t("maximum health")}


def checked_target(scene: GameScene, id: str) -> str:
    if not scene[id].seated:
        raise Refusal(t("{name} has not entered the scene yet.", name=who(id)))
    return id


def entry_from(scene: GameScene, move: Move, kind: str) -> Pending:
    target = checked_target(scene, move["target"])
    entry = Pending(scene.new_key(), "condition", move.actor, target, label=move.get("label", ""))
    if kind == "condition":
        entry.sequences = move.get("sequences")
        entry.changes = {move["stat"]: move["change"]} if move.get("change") else {}
        if not (entry.label or entry.changes):
            raise invalid(t("Name the condition, or give a change to a stat."), "label")
    elif "amount" not in move.args:
        raise invalid(t("A value is needed."), "amount")
    else:
        entry.kind, entry.amount = "heal" if kind == "heal" else "damage", move["amount"]
    return entry


def _condition(entry: Pending) -> str:
    changes = ", ".join(f"{STATS[stat]} {change:+}" for stat, change in entry.changes.items())
    return f"{entry.label} ({changes})" if entry.label and changes else entry.label or changes


def describe(entry: Pending) -> str:
    """Such as "4 damage from Kai"."""
    if entry.kind == "condition":
        what = _condition(entry)
        if entry.sequences:
            what = t("{what} for {amount}", what=what, amount=plural(entry.sequences, "sequence"))
    else:
        if entry.kind == "damage":
            what = t("{amount} damage", amount=entry.amount)
        else:
            what = t("{amount} healing", amount=entry.amount)
        what += f" ({entry.label})" if entry.label else ""
    return t("{what} from {name}", what=what, name=someone(entry.source)) if entry.source else what


def hold(scene: GameScene, entry: Pending) -> None:
    """Outside a Combat Sequence nothing waits (RE10)."""
    game = scene.game
    if len(game.pending) >= MOST_PENDING:
        raise Refusal(
            t("A sequence holds at most {most} pending entries.", most=MOST_PENDING), code="too_large"
        )
    game.pending.append(entry)
    if game.stage == "turns":
        scene.say(
            t("Pending for {name}: {entry}.", name=who(entry.target), entry=describe(entry)),
            gist=_gist(entry.target, [entry], minor=True),
        )
    else:
        land(scene, [entry])


def takes_effect(scene: GameScene, effect: Effect) -> bool:
    """What acts on someone's turn acts once a sequence, however many turns they have in it."""
    game = scene.game
    if game.stage != "turns" or effect.target is None:
        return True
    is_new = effect.id not in game.struck
    game.struck.append(effect.id)
    return is_new


def inflict(scene: GameScene, effect: Effect, id: str, change: int) -> None:
    label = "" if effect.secret else effect.name
    hold(scene, Pending(scene.new_key(), "damage" if change < 0 else "heal", None, id, abs(change), label))


def _gist(id: str, entries: list[Pending], *, minor: bool = False) -> Gist:
    sources = (entry.source for entry in entries if entry.source)
    return Gist(
        amount=total(entries, "heal") - total(entries, "damage") or None, involved=(*sources, id), minor=minor
    )


def by_target(entries: Iterable[Pending]) -> dict[str, list[Pending]]:
    grouped: dict[str, list[Pending]] = {}
    for entry in entries:
        grouped.setdefault(entry.target, []).append(entry)
    return grouped


def total(entries: list[Pending], kind: str) -> int:
    return sum(entry.amount for entry in entries if entry.kind == kind)


def net_change(scene: GameScene, id: str, entries: list[Pending]) -> int | None:
    """Entries are netted and then clamped once, so their order is of no account (RE7). None if untouched."""
    damage, healing = total(entries, "damage"), total(entries, "heal")
    if "health" not in scene[id].counters or not (damage or healing):
        return None
    is_lethal = damage and scene.health_after(id, -damage) == 0
    return -damage if is_lethal and scene.option("damage_first") else healing - damage


def health_after(scene: GameScene, id: str, entries: list[Pending]) -> int | None:
    net = net_change(scene, id, entries)
    return None if net is None else scene.health_after(id, net)


def summary(scene: GameScene, id: str, entries: list[Pending], source: str | None = None) -> str:
    """Such as "7 damage and Slowed; health 6 → 0", or with a `source` "7 damage from Kai; health 6 → 0"."""
    parts = [t("{amount} damage", amount=amount)] if (amount := total(entries, "damage")) else []
    parts += [t("{amount} healing", amount=amount)] if (amount := total(entries, "heal")) else []
    parts += [_condition(entry) for entry in entries if entry.kind == "condition"]
    after = health_after(scene, id, entries)
    what = listing(parts) or t("no change")
    if source:
        what = t("{what} from {name}", what=what, name=someone(source))
    if after is None:
        return what
    before = scene[id].counters["health"]
    return numbers(id, t("{what}; health {before} → {after}", what=what, before=before, after=after), what)


def land(scene: GameScene, entries: list[Pending], *, early: bool = False) -> None:
    """Applies entries together. One that lands `early` still lasts its full count of later sequences."""
    game, keys = scene.game, {entry.key for entry in entries}
    game.pending = [entry for entry in game.pending if entry.key not in keys]
    in_combat, changes = game.stage == "turns", {}
    for id, own in by_target(entries).items():
        wording = summary(scene, id, own, None if in_combat else own[0].source)
        scene.say(f"{who(id)}: {wording}.", "recap" if in_combat else "play", _gist(id, own))
        if in_combat:
            game.recap.setdefault(id, []).extend(
                [*map(describe, own), t("In all: {wording}", wording=wording)]
            )
        if (net := net_change(scene, id, own)) is not None:
            changes[id] = net
    for id, net in changes.items():
        scene.change_health(id, net)
    for entry in entries:
        if entry.kind == "condition":
            until = Until(ROUND, count=entry.sequences + early) if entry.sequences else None
            known = condition_named(entry.label)
            scene.add_effect(_condition(entry), entry.target, until, changes=entry.changes, condition=known)
