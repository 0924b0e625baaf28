"""What can be done in a fluid round, and by whom."""

from collections.abc import Callable, Iterator

from msgspec.structs import replace

from turnline import TURN_GROUP, Action, Field, Move, Offer, Refusal, because, offer, t
from turnline.orders.parts import BLOW, NEXT_BUTTON

from . import declaring, disputes, overrides
from .state import OUTCOMES, GameScene, order

_RULINGS = t("Rulings")
_TEXT = Field("text", "text", t("What"), max=120)
_DECLARING = (
    replace(_TEXT, optional=True),
    Field.target(t("Aimed at"), optional=True, folded=True),
    Field.number("movement", t("Movement used"), 0, 1000, optional=True, folded=True),
    Field.flag("secret", t("Secret until it resolves"), folded=True),
)
_OUTCOMES = (("normal", t("Normal")), ("disadvantaged", t("Disadvantaged")), ("foiled", t("Foiled")))
_OUTCOME = Field.choice("outcome", t("Outcome"), _OUTCOMES)
_CONFIRM = Field.flag("confirm", t("Strike out results that say otherwise"), folded=True)
_FATES = (("carry", t("Carry it over")), ("discard", t("Discard it")))
_UNRESOLVED = Field.choice("unresolved", t("What is unresolved"), _FATES, default="carry")
_NEXT_ROUND = offer("end_round", t("End the round"), replace(_UNRESOLVED, folded=True), **NEXT_BUTTON)
_ACT_NOW = replace(
    overrides.ORDER.act_now_offer, label=t("Hand the turn to"), group="", fields=(Field.target(), _CONFIRM)
)


def list_offers(scene: GameScene) -> Iterator[Offer]:
    yield from _characters(scene)
    for one in _gm(scene):
        yield replace(one, why=disputes.ROLLING, rule="F4") if scene.game.dispute else one


def _characters(scene: GameScene) -> Iterator[Offer]:
    taken = declaring.actions_taken(scene.game)
    for id in scene.present:
        if not scene[id].falling:
            why = declaring.limit_reason(scene, id, taken[id])
            yield Offer(
                "declare", id, t("Declare"), {}, _DECLARING, hotkey="n", why=why, rule="RF7" if why else ""
            )
    for one in scene.game.listed:
        why, rule = (declaring.LOCKED, "F8") if one.locked else ("", "")
        text = (replace(_TEXT, default=one.text),)
        yield Offer("amend", one.actor, t("Change"), {"card": one.key}, text, "card", why=why, rule=rule)
        yield Offer("retract", one.actor, t("Retract"), {"card": one.key}, (), "card", why=why, rule=rule)


def _gm(scene: GameScene) -> Iterator[Offer]:
    game = scene.game
    if game.listed:
        yield from _ordering(scene)
        yield offer("end_round", t("End the round"), _UNRESOLVED)
    else:
        yield _NEXT_ROUND
    if known := game.by_key():
        yield offer(
            "set_outcome", t("Set the outcome"), _card(*known), _OUTCOME, place="card", group=_RULINGS
        )
    if game.results:
        wording = ((one.key, one.wording(known)) for one in game.results)
        yield offer(
            "delete_result", t("Delete a result"), Field.choice("result", t("Result"), wording), place="more"
        )
    yield _ACT_NOW
    if scene.option("action_limit"):
        yield overrides.ORDER.grant_offer


def _card(*among: str, why: str = t("Only an action that is still unresolved can be chosen.")) -> Field:
    return Field("card", "card", t("Action"), among=among, why=why)


def _ordering(scene: GameScene) -> Iterator[Offer]:
    listed = scene.game.listed
    card = _card(*(one.key for one in listed))
    cards = replace(card, name="cards", kind="cards", label=t("Actions"), min=2, max=12)
    outcome = replace(_OUTCOME, optional=True, folded=True)
    first = order(scene.game)[0][0].title
    yield offer("resolve", t("Resolve"), outcome, *BLOW, detail=first, **NEXT_BUTTON)
    for value, label in _OUTCOMES[1:]:
        manner = OUTCOMES[value]
        yield offer(
            "resolve",
            label,
            args={"outcome": value},
            help=t("Resolves {first} as {manner}.", first=first, manner=manner),
        )
    few = "" if len(listed) > 1 else t("That takes two unresolved actions.")
    yield offer(
        "dispute", t("Call a roll"), cards, hotkey="r", why=few, help=t("The higher roll goes first.")
    )
    yield offer("link", t("Link as a team"), cards, place="more", why=few)
    yield replace(overrides.ORDER.skip_offer, label=t("Skip the first action"))
    before = replace(card, name="before", label=t("Before"), optional=True)
    yield replace(
        overrides.ORDER.reorder_offer, label=t("Move in the order"), fields=(card, before, _CONFIRM)
    )
    yield offer(
        "name_winner",
        t("Rule that it wins"),
        card,
        replace(card, name="over", label=t("Over")),
        place="card",
        group=TURN_GROUP,
    )
    for action, label, among, why in (
        ("lock", t("Lock"), [one.key for one in listed if not one.locked], t("It is locked or resolved.")),
        ("unlock", t("Unlock"), [one.key for one in listed if one.locked], t("It is not locked.")),
        (
            "unlink",
            t("Split up the team"),
            [one.key for one in listed if one.link],
            t("It is not in a team."),
        ),
    ):
        yield offer(action, label, _card(*among, why=why), place="card", group=_RULINGS)
    for one in listed:
        text = replace(_TEXT, default=one.text)
        yield offer(
            "edit_declaration",
            t("Overrule the text"),
            text,
            args={"card": one.key},
            place="card",
            group=_RULINGS,
        )
    yield offer("strike", t("Strike it"), card, place="card")


def _between_rolls(run: Callable[[GameScene, Move], None]) -> Callable[[GameScene, Move], None]:
    """A called roll counts on the list staying as it is, so `force` does not get past this."""

    def guarded(scene: GameScene, move: Move) -> None:
        if scene.game.dispute:
            raise Refusal(disputes.ROLLING, "F4")
        run(scene, move)

    return guarded


_NOTHING = because("Nothing is waiting to be resolved.", "RF3")
_NOT_THEIRS = because("{actor} has no such unresolved declaration.", "RF1")
_ORDERING = {
    "dispute": disputes.dispute,
    "name_winner": disputes.name_winner,
    "reorder": overrides.ORDER.reorder,
    "act_now": overrides.ORDER.act_now,
    "link": overrides.link,
    "unlink": overrides.unlink,
    "lock": overrides.lock,
    "unlock": overrides.lock,
    "edit_declaration": overrides.edit_declaration,
    "strike": overrides.strike,
    "set_outcome": overrides.set_outcome,
}

ACTIONS = {
    "declare": Action(declaring.declare, "actor", "nothing", because("{actor} is not in the fight.")),
    "amend": Action(declaring.amend, "actor", "nothing", _NOT_THEIRS),
    "retract": Action(declaring.retract, "actor", "nothing", _NOT_THEIRS),
    "resolve": Action(_between_rolls(declaring.resolve), "gm", "latest", _NOTHING),
    "skip": Action(_between_rolls(overrides.ORDER.skip), "gm", "latest", _NOTHING),
    "end_round": Action(_between_rolls(declaring.end_round), "gm", "latest"),
    "delete_result": Action(overrides.delete_result, "gm", "nothing", because("This round has no results.")),
    "grant": Action(overrides.ORDER.grant, "gm", "nothing", because("Actions are not limited here.", "RF7")),
} | {name: Action(_between_rolls(run), "gm", "nothing", _NOTHING) for name, run in _ORDERING.items()}
