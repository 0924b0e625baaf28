"""An Echelon sequence as the table sees it: Turns, reasons, pending totals and the recap."""

from collections.abc import Iterator
from itertools import groupby

from turnline import Board, Card, Lane, Meter, Outlook, Section, Track, numbers, secret, t, who
from turnline.orders.parts import CardState

from . import totals
from .state import AFTERWARDS, Activation, GameScene, Pending, is_combatant, queue, turn_name

_BASES = {
    "extra": t("SPD 7 or more gives an extra action on Turn 0."),
    "chosen": t("SPD 7 or more chooses its Turn."),
    "onlooker": t("Non-Combatants act last, PCs first."),
    "arrival": t("A new arrival is a Non-Combatant until the next sequence."),
    "gm": t("The GM put this turn here."),
    "narrative": t("PCs act in any order, and then the world answers."),
}


def build_track(scene: GameScene) -> Track:
    game = scene.game
    boards = [_recap(scene)] if game.recapping else [_pending(scene)]
    if game.stage == "narrative":
        return Track(_checklist(scene), t("Narrative Sequence"), None, boards)
    if game.stage == "declare":
        if game.recapping:
            heading = t("Recap of Combat Sequence {number}", number=game.number)
        else:
            heading = t("Combat starts")
        waiting = t("Join or stay out; the GM begins the next sequence.")
        number = game.number if game.recapping else game.number + 1
        return Track(_declared(scene), heading, number, boards, waiting=waiting)
    lanes = [
        Lane(None if at == AFTERWARDS else at, turn_name(at), [card for _, card in cards], at == game.now)
        for at, cards in groupby(_cards(scene), lambda pair: pair[0].at)
    ]
    waiting = t("Waiting for the GM to apply the totals.")
    return Track(
        lanes, t("Combat Sequence {number}", number=game.number), game.number, boards, waiting=waiting
    )


def _cards(scene: GameScene) -> Iterator[tuple[Activation, Card]]:
    game, pending = scene.game, totals.by_target(scene.game.pending)
    groups: dict[CardState, list[Activation]] = {
        "done": game.done,
        "active": game.active,
        "waiting": queue(scene),
    }
    before = None
    for state, turns in groups.items():
        for turn in turns:
            id, left = turn.actor, max(turn.slots - turn.used, 0)
            is_extra = turn.basis == "extra"
            notes = (t("extra action"),) if is_extra else tuple(_notes(scene, id, pending.get(id, [])))
            meter = None if state == "done" else Meter(left, turn.slots)
            yield turn, Card(turn.key, id, who(id), state, notes, _why(scene, turn, before), meter)
            # A reason that compared them with someone hidden would give that one away.
            before = before if scene.is_hidden(id) else turn


def _notes(scene: GameScene, id: str, entries: list[Pending]) -> Iterator[str]:
    for kind, sign in (("damage", "−"), ("heal", "+")):
        if amount := totals.total(entries, kind):
            yield t("{label} pending", label=f"{sign}{amount}")
    yield from (
        t("{label} pending", label=entry.label)
        for entry in entries
        if entry.kind == "condition" and entry.label
    )
    if entries and totals.health_after(scene, id, entries) == 0:
        yield secret(t("lethal"))


def _why(scene: GameScene, turn: Activation, before: Activation | None) -> str:
    if turn.ahead:
        return t("The GM made this turn the next in line.")
    why = _BASES.get(turn.basis) or numbers(
        turn.actor, t("SPD {spd} acts on Turn {at}.", spd=turn.spd, at=turn.at), t("Placed by SPD.")
    )
    if turn.claimed:
        return f"{why} " + t("Claimed “me next”.")
    if before is None or before.ahead or before.at != turn.at or turn.at == AFTERWARDS:
        return why
    if before.spd != turn.spd:
        reason = t("Higher SPD goes first.")
    elif scene[before.actor].side != scene[turn.actor].side:
        reason = t("At equal SPD, PCs go first.")
    elif scene[turn.actor].side == "pc":
        reason = t("Tied PCs keep their order unless one claims “me next”.")
    else:
        reason = t("Tied NPCs go in the GM’s order.")
    return f"{why} {reason}"


def _checklist(scene: GameScene) -> list[Lane]:
    lanes = {"pc": Lane(None, t("PCs"), []), "npc": Lane(None, t("The world"), [])}
    for turn, card in _cards(scene):
        lane = lanes[scene[turn.actor].side]
        lane.cards.append(card)
        lane.now = lane.now or card.state == "active"
    return list(lanes.values())


def _declared(scene: GameScene) -> list[Lane]:
    """Nobody has a turn yet, so no card is waiting."""
    lanes = {True: Lane(None, t("Combatants"), []), False: Lane(None, t("Non-Combatants"), [])}
    for id in scene.present:
        why = t("As last declared; it can change until the next sequence begins.")
        lanes[is_combatant(scene, id)].cards.append(Card(f"declared:{id}", id, who(id), "done", why=why))
    return list(lanes.values())


def _pending(scene: GameScene) -> Board:
    sections = [
        Section(
            who(id),
            [
                *map(totals.describe, entries),
                t("In all: {summary}", summary=totals.summary(scene, id, entries)),
            ],
        )
        for id, entries in totals.by_target(scene.game.pending).items()
    ]
    return Board(t("Pending until the sequence ends"), sections)


def _recap(scene: GameScene) -> Board:
    game = scene.game
    sections = [Section(who(id) if id else t("The story"), lines) for id, lines in game.recap.items()]
    return Board(t("Recap of Combat Sequence {number}", number=game.number), sections)


def build_outlook(scene: GameScene, actor: str | None) -> Outlook | None:
    """The actor's coming turn, and the totals if the sequence ended there."""
    game = scene.game
    if game.stage != "turns":
        wording = [f"{who(id)} – {lines[-1]}." for id, lines in game.recap.items() if id]
        return Outlook(" ".join(wording[:6])) if wording and game.recapping and actor is None else None
    parts, at = [], None
    turn = next((turn for turn in queue(scene) if turn.actor == actor), None)
    if turn:
        at = None if turn.at == AFTERWARDS else turn.at
        name = who(turn.actor)
        if at is None:
            parts.append(t("{name} acts with the Non-Combatants.", name=name))
        else:
            parts.append(t("{name} acts on Turn {at}.", name=name, at=at))
    # The latest target first, since that is the one that the command was about.
    targets = totals.by_target(reversed(game.pending)).items()
    sums = [f"{who(id)}: {totals.summary(scene, id, own)}." for id, own in targets if not scene.is_hidden(id)]
    if sums:
        parts += [t("If the sequence ended now –"), *sums[:6]]
    return Outlook(" ".join(parts), actor if turn else None, at) if parts else None
