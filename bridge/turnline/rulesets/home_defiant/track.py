"""What Home Defiant adds to the picture of the timeline: budgets, ties, Delays and long actions."""

from functools import partial

from turnline import Card, Meter, Outlook, Track, clock, names, numbers, someone, t
from turnline.orders.timeline import Turn
from turnline.orders.timeline import track as timeline_track

from . import engagement, long_actions, rolloff, scales, tags
from .state import TURN, Attempt, GameScene, npc_secret, on_timeline


def build_track(scene: GameScene) -> Track:
    game = scene.game
    lanes = timeline_track.lanes(scene, partial(_tie_reason, scene), ties_are_open=not game.together)
    holding = {effect.source: effect.target for effect in tags.grabs(scene)}
    turns = {turn.actor: turn for turn in game.turns}
    for lane in lanes:
        for card in lane.cards:
            _annotate(scene, card, turns.get(card.key))
            if held := holding.get(card.key):
                card.notes += (t("Holding {name}", name=someone(held)),)
    waiting = "" if lanes else t("Nobody is on the timeline.")
    return Track(lanes, scales.heading(scene), waiting=waiting, unit=t(scene.game.unit.capitalize()))


def _tie_reason(scene: GameScene, one: str, other: str, ahead: bool) -> str:
    game = scene.game
    own, theirs = game.markers[one].tie, game.markers[other].tie
    if game.together:
        return t("acting together")
    if own == theirs:
        return t("tied, until the roll-off when this slot comes up")
    if rolloff.LATE in (theirs if ahead else own):
        return t("was here for the roll-off") if ahead else t("came after the roll-off")
    return t("won the roll-off") if ahead else t("lost the roll-off")


def _annotate(scene: GameScene, card: Card, turn: Turn | None) -> None:
    game, id = scene.game, card.key
    creature, notes = game.creatures[id], []
    if long := creature.long:
        notes.append(npc_secret(scene, id, f"{long_actions.name(long)} {long.paid}/{long.total}", t("Busy")))
        card.meter = Meter(long.paid, long.total, "bar", private=True)
    if turn:
        card.meter = Meter(min(turn.spent, TURN), TURN)
        if turn.spent > 0:
            notes.append(t("{spent} of {turn} spent", spent=turn.spent, turn=TURN))
        if turn.owed > 0:
            notes.append(t("Owes {owed}", owed=turn.owed))
        if turn.back is not None:
            notes.append(t("Extra turn"))
    if game.stack and scene[id].side == "pc":
        notes += _under_attack(scene, game.stack[-1], id)
    if poise := scene[id].counters.get(tags.POISE):
        notes.append(numbers(id, t("Poise {poise}", poise=poise)))
    if creature.movement:
        notes.append(npc_secret(scene, id, t("{movement} m left", movement=creature.movement)))
    if delay := creature.delay:
        notes.append(npc_secret(scene, id, t("Delay: {event}", event=delay.event), t("Delaying")))
        if delay.owed > 0:
            notes.append(t("Owes {owed}", owed=delay.owed))
    if creature.spare:
        notes.append(t("{time} left in the slot", time=clock(creature.spare)))
    if foes := [other for other in engagement.foes(scene, id) if not scene.is_hidden(other)]:
        notes.append(t("Engaged with {names}", names=names(foes)))
    if scene[id].unseen:
        notes.append(t("Hiding"))
    if game.exposed == id:
        notes.append(t("Exposed"))
    card.notes += tuple(notes)


def _under_attack(scene: GameScene, attempt: Attempt, id: str) -> list[str]:
    """While a PC decides on a Dodge, the others see what is at stake, and who has offered to step in."""
    if attempt.reactions.get(id) in ("sacrifice", "defend"):
        return [t("Stepping in")]
    if attempt.stage == "react" and attempt.target == id and attempt.net:
        stake = t("{number} damage at stake", number=attempt.net + attempt.kind.damage)
        return [scene.result(attempt.actor, stake)]
    return []


def build_outlook(scene: GameScene, actor: str | None) -> Outlook | None:
    if actor is None or not on_timeline(scene, actor):
        return None
    text, at = timeline_track.forecast(scene, actor, ties_are_open=not scene.game.together)
    if long := scene.game.creatures[actor].long:
        label, slot = long_actions.name(long), long_actions.resolves_at(scene, long)
        text += npc_secret(scene, actor, " " + t("{label} resolves in slot {slot}.", label=label, slot=slot))
    return Outlook(text, actor, at)
