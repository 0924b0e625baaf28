"""What can be done at each stage of an Echelon sequence, and by whom."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from turnline import TURN_GROUP, Action, Choice, Field, Offer, because, offer, someone, t, who
from turnline.orders.parts import NEXT_BUTTON, gm_actions

from . import overrides, stages, totals, turns
from .state import FAST, LAST_TURN, Activation, GameScene, Pending, is_combatant

_TARGET = Field.target(t("Target"))
_LABEL = Field("label", "text", t("What"), max=80, optional=True)
_AMOUNT = Field.number("amount", t("Amount"), quick=(1, 2, 3, 4, 5, 6, 7, 8))
_SEQUENCES = Field.number("sequences", t("For how many sequences"), 1, 10_000, optional=True)
_CONDITION = (
    _SEQUENCES,
    Field.choice("stat", t("Stat that it changes"), totals.STATS.items(), default="spd"),
    Field.number("change", t("By how much"), -100, 100, optional=True),
)
_HURTING = (_TARGET, _AMOUNT, replace(_LABEL, folded=True))
_NOTE = (Field("text", "text", t("What"), max=120, optional=True, folded=True),)
_TURN = Field.number("turn", t("Turn"), 1, LAST_TURN)
_SOME = replace(_AMOUNT, optional=True, quick=())
_KINDS = (("damage", t("Damage")), ("heal", t("Healing")), ("condition", t("A condition")))
_FATES = (("apply", t("Apply it")), ("discard", t("Discard it")))
_PENDING = Field.choice("pending", t("What is pending"), _FATES, default="apply")

_ALWAYS = (
    offer(
        "add_pending",
        t("Add to the totals"),
        _TARGET,
        Field.choice("kind", t("Kind"), _KINDS, default="damage"),
        _SOME,
        _LABEL,
        *_CONDITION,
        place="card",
        help=t("Damage, healing or a condition that costs nobody an Action Slot."),
    ),
    offer(
        "add_environment",
        t("Put an environment effect on a Turn"),
        replace(_LABEL, optional=False),
        replace(_TURN, min=0),
        Field.flag("secret", t("Keep it from the players")),
        place="menu",
    ),
)
_ORDERING = (
    offer(
        "set_status",
        t("Combatant or not, from now"),
        Field.target(),
        Field.flag("combatant", t("Combatant"), True),
        place="card",
        group=TURN_GROUP,
    ),
    offer(
        "move_turn",
        t("Move to a Turn"),
        Field.target(),
        replace(_TURN, name="at"),
        place="card",
        group=TURN_GROUP,
        gesture="drag_to_lane",
    ),
    replace(overrides.ORDER.reorder_offer, label=t("Reorder a tie"), gesture="drag_within_lane"),
)
_NARRATE = offer(
    "narrate",
    t("Add to the recap"),
    Field("text", "text", t("How it looked")),
    Field.target(t("About"), optional=True, folded=True),
)


def pending_question(scene: GameScene) -> Field:
    return replace(_PENDING, folded=not scene.game.pending)


def list_offers(scene: GameScene) -> Iterator[Offer]:
    game = scene.game
    for turn in game.active:
        yield from _on_turn(scene, turn)
    if game.stage == "turns":
        yield from _choices(scene)
        yield from _claims(scene)
    yield from _declarations(scene)
    if game.recapping:
        yield _NARRATE
    yield from _stage(scene)
    yield from _pending_offers(scene)
    yield from _ALWAYS


def _on_turn(scene: GameScene, turn: Activation) -> Iterator[Offer]:
    id, combat = turn.actor, scene.game.stage == "turns"
    why, rule = "", ""
    if turn.used >= turn.slots:
        why, rule = t("{name} has no Action Slot left.", name=who(id)), "E6"
    yield Offer("damage", id, t("Damage"), {}, _HURTING, "main" if combat else "more", why=why, rule=rule)
    yield Offer("act", id, t("Use a slot"), {}, _NOTE, "main" if combat else "more", why=why, rule=rule)
    yield Offer("heal", id, t("Heal"), {}, _HURTING, "more", why=why, rule=rule)
    yield Offer(
        "condition", id, t("Condition"), {}, (_TARGET, _LABEL, *_CONDITION), "more", why=why, rule=rule
    )
    # With the PCs done, what comes next in narrative play is the next sequence.
    if combat or scene[id].side == "pc":
        yield offer(
            "end_turn", t("End turn") if combat else t("Done"), actor=id, repeats=combat, **NEXT_BUTTON
        )
    else:
        yield offer("end_turn", t("Done"), actor=id)


def _choices(scene: GameScene) -> Iterator[Offer]:
    free = replace(_TURN, quick=tuple(range(max(scene.game.now, 0) + 1, LAST_TURN + 1)))
    for turn in turns.choosers(scene):
        place = "main" if turn.actor in scene.state.acting else "card"
        yield offer("choose_turn", t("Act on Turn"), free, actor=turn.actor, place=place)


def _claims(scene: GameScene) -> Iterator[Offer]:
    for id, tied in turns.claimants(scene).items():
        why = t("{name} has claimed the next turn.", name=someone(tied[0].actor)) if tied[0].claimed else ""
        place = "main" if tied[0].at <= scene.game.now + 1 else "card"
        yield offer("claim", t("Me next"), actor=id, place=place, why=why, rule="RE4" if why else "")


_JOIN, _STAY_OUT = ((Field.flag("combatant", t("Combatant"), value, folded=True),) for value in (True, False))


def _declarations(scene: GameScene) -> Iterator[Offer]:
    """Each stands as last time until it is changed (RE9), so there is one button: the other way."""
    declaring = scene.game.stage == "declare"
    for id in scene.present:
        label, fields = (t("Stay out"), _STAY_OUT) if is_combatant(scene, id) else (t("Join"), _JOIN)
        if declaring:
            # A row for every monster that fights on would push the recap off the GM's screen.
            fights_on = scene.game.recapping and scene[id].side == "npc" and is_combatant(scene, id)
            yield Offer("declare", id, label, {}, fields, "card" if fights_on else "main")
            if int(scene.peek(id, "spd") or 0) >= FAST:
                yield offer("choose_turn", t("Act on Turn"), _TURN, actor=id, place="card")
        else:
            label = t("Stay out next time") if is_combatant(scene, id) else t("Join next time")
            yield Offer("declare", id, label, {}, fields, "card", TURN_GROUP)


def _stage(scene: GameScene) -> Iterator[Offer]:
    game = scene.game
    if game.active:
        up = Field.target(among=[turn.actor for turn in game.active], optional=True, folded=True)
        yield replace(overrides.ORDER.skip_offer, fields=(up,))
    if game.stage != "declare":
        yield from (overrides.ORDER.act_now_offer, overrides.ORDER.grant_offer)
    if game.stage == "narrative":
        pcs_up = any(scene[turn.actor].side == "pc" for turn in game.active)
        yield offer("next_sequence", t("Next sequence"), **({} if pcs_up else NEXT_BUTTON))
        yield offer("start_combat", t("Start combat"), hotkey="c")
        return
    if game.stage == "declare":
        yield offer("next_sequence", t("Next sequence") if game.recapping else t("Begin"), **NEXT_BUTTON)
    elif game.active:
        yield offer(
            "apply_totals", t("Apply totals"), place="more", why=t("Not everyone has acted."), rule="E16"
        )
    else:
        yield offer("apply_totals", t("Apply totals"), **NEXT_BUTTON)
    yield offer(
        "end_combat", t("End combat"), pending_question(scene), place="more" if game.active else "main"
    )
    if game.stage == "turns":
        yield from _ORDERING


def _pending_offers(scene: GameScene) -> Iterator[Offer]:
    if pending := scene.game.pending:
        wording = ((entry.key, f"{who(entry.target)}: {totals.describe(entry)}") for entry in pending)
        entry = Field.choice("entry", t("Entry"), wording)
        changes = (replace(_TARGET, optional=True), _SOME, _LABEL, _SEQUENCES)
        filled = tuple(
            Choice(one.value, one.label, _values(of)) for one, of in zip(entry.choices, pending, strict=True)
        )
        yield offer(
            "edit_pending",
            t("Change an entry"),
            replace(entry, choices=filled),
            *changes,
            place="more",
            group=t("Pending"),
        )
        yield offer("apply_pending", t("Apply an entry now"), entry, place="more", group=t("Pending"))
        yield offer("delete_pending", t("Delete an entry"), entry, place="more", group=t("Pending"))


def _values(entry: Pending) -> dict[str, Any]:
    values = {
        "target": entry.target,
        "amount": entry.amount,
        "label": entry.label,
        "sequences": entry.sequences,
    }
    return {name: value for name, value in values.items() if value}


_NOTHING_PENDING = because("Nothing is pending.")

ACTIONS = {
    **dict.fromkeys(("act", "damage", "heal", "condition"), Action(turns.act, closed=turns.out_of_turn)),
    "end_turn": Action(turns.end_turn, closed=turns.out_of_turn),
    "choose_turn": Action(
        turns.choose_turn,
        answers="nothing",
        closed=because("{actor} has no Turn to choose: that takes SPD 7 and unused actions.", "E12"),
    ),
    "claim": Action(
        turns.claim,
        answers="nothing",
        closed=because("{actor} is not waiting in a tie with another PC.", "E10"),
    ),
    "declare": Action(stages.declare, answers="nothing", closed=because("{actor} is not on the track.")),
    "narrate": Action(stages.narrate, "anyone", "nothing", because("There is no recap to add to.", "E16")),
    "apply_totals": Action(stages.apply_totals, "gm", "latest", overrides.NO_SEQUENCE),
    "next_sequence": Action(stages.next_sequence, "gm", "latest", because("The totals come first.", "E16")),
    "start_combat": Action(stages.start_combat, "gm", "nothing", because("Combat has started already.")),
    "end_combat": Action(stages.end_combat, "gm", "nothing", because("There is no combat to end.")),
    **overrides.ORDER.actions,
    **gm_actions(
        overrides.set_status,
        overrides.move_turn,
        overrides.add_environment,
        overrides.add_pending,
        closed=overrides.NO_SEQUENCE,
    ),
    **gm_actions(
        overrides.edit_pending, overrides.delete_pending, overrides.apply_pending, closed=_NOTHING_PENDING
    ),
}
