"""An engagement as the table sees it: this cycle and the next, slots, bonds, and what resolves first."""

from collections.abc import Iterator

from msgspec.structs import replace

from turnline import Board, Card, Lane, Meter, Outlook, Section, Track, numbers, plural, secret, t, who
from turnline.orders.parts import CardState

from .spending import resolution
from .state import GameScene, Spot, cycle_order, is_held, most_slots, slots


def cycle_name(number: int) -> str:
    return t("Cycle {number}", number=number) if number else t("Lead-in")


def heading(scene: GameScene) -> str:
    game = scene.game
    if game.stage == "canon":
        return t("Before the fight")
    return t("Initialization") if game.stage == "initialization" else cycle_name(game.cycle)


def build_track(scene: GameScene) -> Track:
    game = scene.game
    if game.stage == "canon":
        return Track([], heading(scene), 0, waiting=t("Waiting for someone to instigate."))
    cards = _cards(scene)
    passed = set(game.passed)
    coming = [spot.key for spot in cycle_order(game) if spot.key not in passed]
    marker = game.spot(game.marker)
    # An empty marker takes no phase, so it is not among those that are done.
    empty = game.stage == "cycle" and game.cycle and not is_held(scene, marker) and marker.key in passed
    groups: dict[CardState, list[str]] = {
        "done": list(dict.fromkeys([marker.key, *game.done])) if empty else game.done,
        "active": game.active[-1:],
        "waiting": [*reversed(game.active[:-1]), *coming],
    }
    lanes = [Lane(game.cycle, heading(scene), list(_lane(scene, cards, groups, game.cycle)), now=True)]
    if game.stage == "cycle":
        # The slots held now say nothing of a phase that comes after the next refill.
        cards |= {key: replace(cards[key], meter=None) for key in (*game.active, *coming) if key in cards}
        following = _lane(scene, cards, {"waiting": [spot.key for spot in cycle_order(game)]}, game.cycle + 1)
        lanes.append(Lane(game.cycle + 1, cycle_name(game.cycle + 1), list(following)))
    return Track(lanes, heading(scene), game.cycle, _boards(scene), waiting=t("Nobody can act."))


def _lane(
    scene: GameScene, cards: dict[str, Card], groups: dict[CardState, list[str]], cycle: int
) -> Iterator[Card]:
    for state, keys in groups.items():
        for key in keys:
            card = cards.get(key)
            if card and (state == "done" or card.combatant is None or not scene[card.combatant].out):
                yield replace(
                    card, key=f"{key}.{cycle}", state=state, meter=None if state == "done" else card.meter
                )


def _cards(scene: GameScene) -> dict[str, Card]:
    game, cards, before = scene.game, {}, None
    for spot in game.order:
        id = spot.holder
        if spot.key == game.marker and not is_held(scene, spot):
            if game.stage == "cycle":
                why = t("The Instigator is gone, but their place still opens each cycle.")
                cards[spot.key] = Card(
                    "", None, t("{name}’s place", name=who(id)), "waiting", (t("Instigator"),), why
                )
        elif not spot.gone:
            held = slots(scene, id)
            meter = Meter(held, max(held, most_slots(scene, id)), private=True)
            notes, why = tuple(_notes(scene, spot)), _why(spot, before)
            cards[spot.key] = Card(
                "", id, who(id), "waiting", notes, why, meter if game.stage == "cycle" else None
            )
            before = spot
    return cards


def _notes(scene: GameScene, spot: Spot) -> Iterator[str]:
    game, id = scene.game, spot.holder
    if spot.key == game.marker:
        if game.intent and game.cycle <= 1:
            yield t("Instigator: {intent}", intent=game.intent)
        else:
            yield t("Instigator")
    notes = [t("unit of {members}", members=members)] if (members := scene.peek(id, "members")) else []
    for bond, ready in game.bonds.get(id, {}).items():
        exact = t("{bond}: ready", bond=bond) if ready else t("{bond}: spent", bond=bond)
        notes.append(numbers(id, exact, bond) if game.stage == "cycle" else bond)
    # They would tell what is behind an alias.
    yield from (secret(note, of=id) for note in notes) if scene.cast[id].alias else notes


def _why(spot: Spot, before: Spot | None) -> str:
    if spot.moved:
        return t("The GM moved them here.")
    why = t(
        "Reaction Time {reaction_time}: Awareness {awareness} × Agility {agility}.",
        reaction_time=spot.reaction_time,
        awareness=spot.awareness,
        agility=spot.agility,
    )
    if before and not before.moved and before.reaction_time == spot.reaction_time:
        reason = t("the roster decides")
        if before.pc != spot.pc:
            reason = t("PCs go first")
        elif before.agility != spot.agility:
            reason = t(
                "Agility {agility} beats {other_agility}", agility=before.agility, other_agility=spot.agility
            )
        why += numbers(
            before.holder, " " + t("Tied with {name}: {reason}.", name=who(before.holder), reason=reason)
        )
    return numbers(spot.holder, why, t("Placed by Reaction Time."))


def _boards(scene: GameScene) -> list[Board]:
    if not any(taken.triggered and not scene.is_hidden(taken.actor) for taken in scene.game.actions):
        return []
    lines = [f"{taken.performer}: {taken.description}" for taken in resolution(scene.game)]
    return [Board(t("Triggered actions"), [Section(t("Resolve in this order"), lines)])]


def build_outlook(scene: GameScene, actor: str | None) -> Outlook | None:
    """What is left of the phase in progress, or what the next one would open with (RP6)."""
    game = scene.game
    if game.stage != "cycle" or actor is None:
        return None
    cards = ((lane, card) for lane in build_track(scene).lanes for card in lane.cards)
    lane = next((lane for lane, card in cards if card.combatant == actor and card.state != "done"), None)
    if lane is None:
        return None
    held, most = slots(scene, actor), most_slots(scene, actor)
    if actor == game.up:
        text = t(
            "{name} has {amount} left in this phase, and {most} when it ends.",
            name=who(actor),
            amount=plural(held, "slot"),
            most=most,
        )
        return Outlook(numbers(actor, text))
    if held:
        text = t(
            "{name}’s next phase ({label}) opens with {held} of {amount}.",
            name=who(actor),
            label=lane.label,
            held=held,
            amount=plural(most, "slot"),
        )
    else:
        text = t("{name}’s next phase ({label}) is lost: no slots.", name=who(actor), label=lane.label)
    return Outlook(numbers(actor, text), actor, lane.at)
