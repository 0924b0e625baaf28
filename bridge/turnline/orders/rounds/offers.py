"""What can be done now. A plain turn is one click, and nothing else waits for one unless it is a choice."""

from collections.abc import Iterator

from ...engine.actions import counters
from ...engine.fields import Field
from ...engine.language import english
from ...engine.offers import Offer, Place, offer
from ...engine.text import t, who
from ..parts import NEXT_BUTTON
from . import acting, queue, summons, turns
from .choices import NUMBERED
from .hooks import hooks
from .manifest import SEGMENTS
from .state import GameScene, Turn

IN_THE_BAR = 8
"""Further names to pass the turn to are folded away."""

_HELP = {
    "keep": t("Step in at any time before your next turn. Your place stays."),
    "delay": t("Step in after any turn, and keep that place from then on."),
    "hold": t("Step in whenever you like, even in a later round."),
    "ready": t("Ends your turn. Step in when the trigger comes, before your next turn."),
    "swap": t("Swap places with someone who is later."),
}
_UNTIL = (
    Field.number("segment", t("Until segment"), 1, SEGMENTS, optional=True, folded=True),
    Field.number("score", t("On this score"), -1000, 1000, optional=True, folded=True),
)
_AFTER = Field.flag("after", t("After this turn"), folded=True, help=t("Whoever is up finishes first."))


def offers(scene: GameScene) -> Iterator[Offer]:
    game = scene.game
    if game.up:
        yield from _on_a_turn(scene, game.up)
    elif not game.arriving:
        yield from _between_turns(scene)
    if not game.arriving:
        yield from _stepping_in(scene)
        yield from _going_slow(scene)
        yield from _interrupts(scene)


def _can_act(scene: GameScene, id: str) -> bool:
    return not scene[id].falling or scene.at_zero(id).down == "acts"


def _on_a_turn(scene: GameScene, turn: Turn) -> Iterator[Offer]:
    game, id = scene.game, turn.actor
    order = game.order
    if not turn.reacts and order.wait != "none" and _can_act(scene, id) and not summons.follows(scene, id):
        yield from _waiting(scene, turn)
    following: tuple[Field, ...] = ()
    if order.picks and not turns.lined_up(scene):
        if order.next == "named":
            among = queue.nameable(scene)
            yield from _passing_on(scene, among, "end_turn", "next", id)
            why = t("They have had their turn this round.")
            field = Field(
                "next", "target", t("Next"), optional=True, among=tuple(among), why=why, folded=True
            )
            following = (field,)
        elif queue.is_a_choice(scene, found := queue.coming(scene)):
            yield from _passing_on(scene, list(found), "hand_over", "target", None)
    label = t("Done") if turn.reacts else t("End turn")
    yield offer("end_turn", label, *following, actor=id, repeats=not turn.reacts, **NEXT_BUTTON)


def _waiting(scene: GameScene, turn: Turn) -> Iterator[Offer]:
    order = scene.game.order
    fields: tuple[Field, ...] = ()
    if order.wait == "swap":
        partners = acting.swap_partners(scene, turn)
        if not partners or (scene[turn.actor].side == "pc" and all(map(scene.is_hidden, partners))):
            return
        fields = (Field.target(t("Swap with"), partners, why=t("They have acted or waited already.")),)
    elif order.turns == "chart" and order.wait == "keep":
        fields = _UNTIL
    yield offer("hold", hooks(scene).spec.words.wait, *fields, actor=turn.actor, help=_HELP[order.wait])


def _group_leaders(scene: GameScene, ids: list[str]) -> set[str]:
    """One of each group stands for it in the bar. Someone hidden never stands for those who are seen."""
    if scene.game.order.place == "slot":
        return set(ids)
    leaders: dict[object, str] = {}
    for id in ids:
        leaders.setdefault((queue.group_key(scene, id), scene.is_hidden(id)), id)
    return set(leaders.values())


def _passing_on(
    scene: GameScene, ids: list[str], action: str, name: str, actor: str | None
) -> Iterator[Offer]:
    """One click ends this turn and begins the next."""
    leaders, shown = _group_leaders(scene, ids), 0
    for id in ids:
        place: Place = "main" if id in leaders and shown < IN_THE_BAR else "more"
        if place == "main" and not scene.is_hidden(id):
            shown += 1
        help = t("Ends this turn, and {name} goes next.", name=who(id))
        yield offer(
            action, t("Then {name}", name=who(id)), actor=actor, args={name: id}, place=place, help=help
        )


def _between_turns(scene: GameScene) -> Iterator[Offer]:
    found = list(queue.choices(scene, scene.game))
    leaders = _group_leaders(scene, found)
    game = scene.game
    gm_chooses = (
        game.order.has_opener and game.first is None and 0 < game.opening_roll < turns.PLAYERS_CHOOSE_FROM
    )
    if gm_chooses:
        yield offer("yield_opening", t("The PCs go first"))
    for id in found:
        if gm_chooses and scene[id].side == "pc":
            yield offer(
                "take_turn", t("Take the turn"), actor=id, place="card", why=t("The GM chooses who opens.")
            )
        elif id in leaders:
            yield offer("take_turn", t("Take the turn"), actor=id, **NEXT_BUTTON)
        else:
            yield offer("take_turn", t("Take the turn"), actor=id, place="card")
    if turns.is_idle(scene) and scene.present:
        yield offer("next_round", t(f"Next {english(hooks(scene).spec.words.round).lower()}"), **NEXT_BUTTON)


def _stepping_in(scene: GameScene) -> Iterator[Offer]:
    game = scene.game
    for turn in game.turns:
        if turn.state == "held":
            yield offer(
                "step_in", t("Step in"), _AFTER, actor=turn.actor, help=t("Act now, ahead of whoever is up.")
            )
    for id in game.readied:
        pools = (pool for pool in counters.pools(scene, id) if pool.name == hooks(scene).spec.reaction)
        empty = next((pool for pool in pools if not pool.value), None)
        why = t("{name} has no {label} left.", name=who(id), label=empty.label) if empty else ""
        yield offer("step_in", t("Take the readied action"), actor=id, why=why)


def _going_slow(scene: GameScene) -> Iterator[Offer]:
    game = scene.game
    if game.order.score != "declared":
        return
    found = queue.choices(scene, game)
    at_hand = [game.up.actor] if game.up else _group_leaders(scene, list(found))
    for id in scene.present:
        if acting.fast_place(scene, id):
            yield offer("hold", t("Go slow"), actor=id, place="main" if id in at_hand else "card")
    if any(place.value == queue.FAST for place in found.values()) and game.order.picks:
        yield offer(
            "rest_go_slow", t("The rest go slow"), help=t("Nobody else of this side takes a fast turn.")
        )


def _interrupts(scene: GameScene) -> Iterator[Offer]:
    game, listed = scene.game, hooks(scene).spec.interrupts
    if not listed:
        return
    for id in (id for id in scene.present if _can_act(scene, id)):
        place = "main" if scene[id].side == "pc" and id not in scene.state.acting else "card"
        for kind, one in listed.items():
            if not one.cost or game.order.score in NUMBERED:
                yield offer(
                    "interrupt",
                    one.label,
                    actor=id,
                    args={"kind": kind},
                    place=place,
                    detail=f"−{one.cost}" if one.cost else t("next turn"),
                    why=acting.why_not_interrupt(scene, id, one),
                )
