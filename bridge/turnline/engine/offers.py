"""Actions and offers. A command is legal only if it matches an offer that is open to its sender."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

import msgspec
from msgspec import UNSET, Struct
from msgspec.structs import replace

from .errors import Refusal
from .fields import Field, Scalar
from .lazy import lazy
from .model import Move
from .text import who

if TYPE_CHECKING:
    from .scene import Scene

Place = Literal["main", "more", "card", "menu", "header", "prompt", "none"]
"""Where a panel shows an offer: in the action bar, folded under it, in a card's menu, in the encounter's
menu, in the header, on its prompt, or nowhere (for scripts, drags and tabletops)."""

Gesture = Literal["next", "move", "drag_to_lane", "drag_before", "drag_within_lane"]
"""What sends an offer without a click on its button: a tabletop's Next; a token's drag, which fills in
`distance` and `path`; a card's drag, which fills in `target` or `card`, and `at` or `before`."""


class Offer(Struct, frozen=True, omit_defaults=True, dict=True):
    """Something that can be done now. `args` are fixed, and `fields` are to be filled in."""

    action: str
    actor: str | None
    label: str
    args: dict[str, Scalar]
    fields: tuple[Field, ...]
    place: Place = "main"
    group: str = ""
    detail: str = ""
    """A few words beside the label, such as a cost."""
    help: str = ""
    primary: bool = False
    hotkey: str = ""
    gesture: Gesture | None = None
    repeats: bool = False
    """It ends a turn, and the GM may have each like monster that follows do the same."""
    why: str = ""
    """If set, the offer is closed for this reason, and only a GM's `force` gets past it."""
    rule: str = ""
    after: int = 0
    """In a view's `blocked`: how many of its `offers` come before this one."""

    @lazy
    def form(self) -> "Form":
        return Form(replace(self, actor=UNSET))


class Form:
    """An offer without its actor. It is worked out once, so an offer that a ruleset keeps costs little."""

    def __init__(self, offer: Offer) -> None:
        self.offer = offer
        # Copied, because the encoder leaves room to spare and sockets keep this.
        self.json = bytes(memoryview(msgspec.json.encode(offer)))
        self.marked = b"\\u00" in self.json
        """Its text may read differently to different viewers."""
        self.plain = not (self.marked or offer.why)

    @lazy
    def mentions(self) -> set[Scalar | None]:
        """Every value that could be a combatant's id or a card's key."""
        found: set[Scalar | None] = set(self.offer.args.values())
        for field in self.offer.fields:
            found.update([field.default], field.among or (), field.warnings or ())
            found.update(choice.value for choice in field.choices)
        return found


def assigned(offers: Iterable[Offer], actor: str) -> list[Offer]:
    """Offers that were made once for nobody, as someone's."""
    theirs = []
    for one in offers:
        theirs.append(copy := replace(one, actor=actor))
        copy.__dict__["form"] = one.form
    return theirs


def offer(
    action: str,
    label: str,
    *fields: Field,
    actor: str | None = None,
    args: dict[str, Scalar] | None = None,
    **more: Any,
) -> Offer:
    return Offer(action, actor, label, args or {}, fields, **more)


Explain = Callable[["Scene[Any]", Move], Refusal]


def because(message: str, rule: str | None = None) -> Explain:
    """A fixed reason why an action is not on offer. "{actor}" stands for the actor's name."""
    return lambda _, move: Refusal(message.replace("{actor}", who(move.actor or "")), rule)


_NOT_NOW = because("That cannot be done now.")


@dataclass(frozen=True)
class Action:
    """What an action does, who may ever do it, and what makes a late command stale.

    `by`: "actor" takes an actor, whom the sender must own; "owner" takes `targets`, likewise.

    `answers`: "turn" is stale once the actor has acted or the turn has ended; "latest" means the next or
    the last of something, and is stale after any step; "nothing" only once its actor, if any, has acted.
    Only actions that answer nothing stay open while play waits for real dice.
    """

    run: Callable[["Scene[Any]", Move], None]
    by: Literal["actor", "gm", "owner", "anyone"] = "actor"
    answers: Literal["turn", "latest", "nothing"] = "turn"
    closed: Explain = _NOT_NOW


def shared(actions: Mapping[str, Action]) -> dict[str, str]:
    """The actions that are neither an actor's nor the GM's alone, and whose they are."""
    return {name: action.by for name, action in actions.items() if action.by in ("owner", "anyone")}
