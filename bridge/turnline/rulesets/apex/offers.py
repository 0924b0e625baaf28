"""What can be done at each stage of an engagement, and by whom."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from turnline import SETUP_GROUP, TURN_GROUP, Action, Field, Offer, Ruleset, because, offer, t, tn
from turnline.orders.parts import BLOW, NEXT_BUTTON, gm_actions, impact_fields

from . import overrides, spending, turns
from .state import GameScene, slots, spot_of

_TEXT = Field("text", "text", t("What"), max=120, optional=True)
_NOTE = replace(_TEXT, folded=True)
_TRIGGER = Field("trigger", "text", t("Trigger"), max=120)
_SEEN_TRIGGER = replace(_TRIGGER, optional=True, folded=True)
_AFTER = Field.flag("after", t("It resolves after what provoked it"), folded=True)
_WHO = Field.target()
_HURTING = (Field.target(t("Target")), Field.number("damage", t("Damage"), quick=(1, 2, 3, 4, 5, 6, 7, 8)))
_NO_SLOTS = t("No Action Slots are left.")
_GM = (
    overrides.ORDER.act_now_offer,
    replace(
        overrides.ORDER.reorder_offer, fields=(_WHO, Field("before", "target", t("Before"), optional=True))
    ),
    offer(
        "move_marker",
        t("Make the Instigator"),
        _WHO,
        place="card",
        group=TURN_GROUP,
        help=t("Cycles open at this place."),
    ),
    offer(
        "allow_initialization", t("Allow a late Initialization Action"), _WHO, place="card", group=TURN_GROUP
    ),
    offer(
        "add_bond",
        t("Add a bond"),
        _WHO,
        Field("bond", "text", t("Name"), max=60),
        place="card",
        group=SETUP_GROUP,
    ),
)
_GRANT = replace(overrides.ORDER.grant_offer, label=t("Grant an extra slot"))
_SET_CYCLE = offer(
    "set_cycle", t("Set the cycle"), Field.number("cycle", t("Cycle"), 1, 100_000), place="menu"
)


def instigation(scene: GameScene, action: str) -> Offer:
    ready = [id for id, one in scene.state.combatants.items() if not (one.out or one.wave)]
    why = t("The Instigator has to be in the fight.")
    instigator = Field("instigator", "target", t("Instigator"), among=tuple(ready), why=why)
    return offer(
        action, t("Start") if action == "start" else t("Instigate"), instigator, _NOTE, **NEXT_BUTTON
    )


def canon_moment(scene: GameScene, place: str) -> Offer:
    warning = t("An act by a PC or aimed at one should use Instigate.")
    pcs = {id: warning for id, one in scene.state.combatants.items() if one.side == "pc"}
    target = Field.target(t("Aimed at"), optional=True, warnings=pcs)
    fields = (replace(_TEXT, optional=False), replace(target, name="source", label=t("Done by")), target)
    return offer(
        "canon_moment", t("Canon moment"), *fields, place=place, help=t("It happens with no Instigate.")
    )


@lru_cache(maxsize=4)
def _add_recycle(rules: Ruleset[Any]) -> Offer:
    what = Field("label", "text", t("What"), max=100)
    hushed = Field.flag("secret", t("Keep it from the players"))
    fields = (_WHO, what, *impact_fields(rules), hushed)
    return offer("add_recycle", t("Add a re:Cycle Effect"), *fields, place="card", group=SETUP_GROUP)


def list_offers(scene: GameScene, rules: Ruleset[Any]) -> Iterator[Offer]:
    game = scene.game
    if game.stage == "canon":
        yield from (instigation(scene, "instigate"), canon_moment(scene, "main"))
        return
    up = game.up
    if game.stage == "cycle":
        yield from _phase(scene, up) if up else ()
        yield from _triggers(scene, up)
        # If nobody can act, a slot for someone is the way on (RP10).
        yield _GRANT if up else replace(_GRANT, place="main", group="", primary=True)
        yield _SET_CYCLE
    else:
        yield from _initialization(scene, up) if up else ()
        yield offer("skip_initialization", t("Skip Initialization"), hotkey="s")
    for id in game.late:
        yield offer("initialize", t("Initialization Action"), _TEXT, actor=id)
    if up:
        yield overrides.ORDER.skip_offer
    yield canon_moment(scene, "menu")
    yield from _GM
    yield _add_recycle(rules)
    yield from _bond_overrides(scene)


def _initialization(scene: GameScene, id: str) -> Iterator[Offer]:
    taken = id in scene.game.initialized
    if id not in scene.game.late:
        why, rule = (t("There is only one Initialization Action each."), "P7") if taken else ("", "")
        yield offer("initialize", t("Initialization Action"), _TEXT, actor=id, why=why, rule=rule)
    yield offer("end_turn", t("Done") if taken else t("Pass"), actor=id, repeats=True, **NEXT_BUTTON)


@lru_cache(maxsize=128)
def _price(held: int) -> Field:
    why = tn("Only {count} slot can be spent.", "Only {count} slots can be spent.", held)
    return Field.number(
        "slots", t("Slots"), 0, held, default=1, why=why, quick=tuple(range(1, min(held, 6) + 1))
    )


def _phase(scene: GameScene, id: str) -> Iterator[Offer]:
    held = slots(scene, id)
    yield offer(
        "act", t("Spend"), _price(held), _NOTE, *BLOW, actor=id, why="" if held else _NO_SLOTS, rule="RP5"
    )
    price = replace(_price(held), quick=(), folded=True)
    yield offer(
        "damage", t("Damage"), *_HURTING, price, _NOTE, actor=id, why="" if held else _NO_SLOTS, rule="RP5"
    )
    for bond, ready in scene.game.bonds.get(id, {}).items():
        why = "" if ready else t("{bond} has spent its slot.", bond=bond)
        yield offer(
            "bond_act",
            t("{bond} acts", bond=bond),
            _NOTE,
            *BLOW,
            actor=id,
            args={"bond": bond},
            why=why,
            rule="RP8",
        )
    label, detail = t("End phase"), t("discards {held}", held=held) if held else ""
    yield offer("end_turn", label, actor=id, detail=detail, repeats=True, **NEXT_BUTTON)


def _triggers(scene: GameScene, up: str | None) -> Iterator[Offer]:
    """An action that all have seen names the trigger, so that answering it is one click."""
    game = scene.game
    seen = [taken for taken in game.actions if not scene.is_hidden(taken.actor)]
    rest: tuple[Field, ...] = (
        _SEEN_TRIGGER if any(not taken.triggered for taken in seen) else _TRIGGER,
        _AFTER,
        *BLOW,
    )
    if any(taken.triggered for taken in seen):
        causes = ((taken.key, f"{taken.performer}: {taken.description}") for taken in game.actions)
        rest += (Field.choice("to", t("In answer to"), causes, optional=True, folded=True),)
    for id in scene.present:
        held = slots(scene, id)
        fields, why = (_price(held), *rest), "" if held else _NO_SLOTS
        yield Offer(
            "react", id, t("Triggered"), {}, fields, "more" if id == up else "main", why=why, rule="RP7"
        )
    for id, bonds in game.bonds.items():
        for bond, ready in bonds.items():
            # A blank for each bond's trigger would crowd the row, so until then they are on the owner's card.
            place = "card" if _TRIGGER in rest else "main"
            if id == up:
                place = "more"
            why = "" if ready else t("{bond} has spent its slot.", bond=bond)
            more: dict[str, Any] = {"args": {"bond": bond}, "place": place, "why": why, "rule": "RP8"}
            yield offer("bond_react", t("{bond} answers", bond=bond), *rest, actor=id, **more)


def _bond_overrides(scene: GameScene) -> Iterator[Offer]:
    for id, bonds in scene.game.bonds.items():
        for bond, ready in bonds.items():
            about: dict[str, Any] = {
                "args": {"target": id, "bond": bond},
                "place": "card",
                "group": SETUP_GROUP,
            }
            if not ready:
                yield offer("refill_bond", t("Refill {bond}", bond=bond), **about)
            yield offer("remove_bond", t("Remove {bond}", bond=bond), **about)
            if scene[id].out:
                spot = spot_of(scene, id)
                awareness = Field.number("awareness", t("Awareness"), 0, 1000, default=spot.awareness)
                agility = Field.number("agility", t("Agility"), 0, 1000, default=spot.agility)
                yield offer("place_bond", t("Give {bond} a place", bond=bond), awareness, agility, **about)


_NO_BOND = because("There is no such bond, or it needs no such help.", "RP8")

ACTIONS = {
    "initialize": Action(spending.initialize, closed=spending.not_now),
    **dict.fromkeys(("act", "damage", "bond_act"), Action(spending.act, closed=spending.not_now)),
    **dict.fromkeys(
        ("react", "bond_react"), Action(spending.react, answers="action", closed=spending.not_now)
    ),
    "end_turn": Action(spending.end_turn, closed=spending.not_now),
    "instigate": Action(turns.instigate, "gm", "nothing", because("There is an Instigator already.", "RP3")),
    "canon_moment": Action(turns.canon_moment, "gm", "nothing"),
    **overrides.ORDER.actions,
    "skip_initialization": Action(
        overrides.skip_initialization, "gm", "nothing", because("Initialization is not under way.", "P1")
    ),
    **gm_actions(
        overrides.move_marker,
        overrides.set_cycle,
        overrides.allow_initialization,
        overrides.add_recycle,
        overrides.add_bond,
        closed=overrides.NOT_BEGUN,
    ),
    **gm_actions(overrides.remove_bond, overrides.refill_bond, overrides.place_bond, closed=_NO_BOND),
}
