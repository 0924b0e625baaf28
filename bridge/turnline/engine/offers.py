"""Offers. A command is legal only if it matches an offer that is open to its sender."""

from collections.abc import Iterable
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from .fields import Field, Scalar
from .text import t

Place = Literal["main", "more", "card", "menu", "header", "prompt", "none"]
"""Where a panel shows an offer: in the action bar, folded under it, in a card's menu, in the encounter's
menu, in the header, on its prompt, or nowhere (for scripts, drags and tabletops)."""

TURN_GROUP, SETUP_GROUP = t("Turn order"), t("Set-up")
"""Headings in a card's menu. Offers without a `group` are the common ones, and come first."""

Gesture = Literal["next", "move", "health", "drag_to_lane", "drag_before", "drag_within_lane"]
"""What sends an offer without a click on its button: a tabletop's Next; a token's drag, which fills in
`distance` and `path`; the box on a health bar, which fills in `targets`, `amount` and `temp`; a card's drag,
which fills in `target` or `card`, and `at` or `before`."""

WhyCode = Literal["rules", "waiting"]
"""Why an offer is closed: by the game's rules, which a GM's `force` gets past, or because play waits for
someone else, which nothing does."""


class Offer(Struct, frozen=True, omit_defaults=True):
    """Something that can be done now. `args` are fixed, and `fields` are to be filled in."""

    action: str
    actor: str | None
    label: str
    args: dict[str, Scalar]
    fields: tuple[Field, ...]
    place: Place = "main"
    group: str = ""
    """Its heading in the creature panel. The common ones have none."""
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
    why_code: WhyCode = "rules"
    """With `waiting`, play waits for someone else, and a GM's `force` does not help."""
    own: bool = False
    """It is the actor's own weapon or spell."""
    order: str = ""
    """On the answer to a prompt: the standing order that gives this answer or rules it out."""
    reach: dict[int, str] | None = None
    """On a Move: words for what it costs, by the most spaces that it covers at that cost."""


def assigned(offers: Iterable[Offer], actor: str) -> list[Offer]:
    """Gives an actor to offers that were made once for nobody."""
    return [replace(one, actor=actor) for one in offers]


def offer(
    action: str,
    label: str,
    *fields: Field,
    actor: str | None = None,
    args: dict[str, Scalar] | None = None,
    **more: Any,
) -> Offer:
    return Offer(action, actor, label, args or {}, fields, **more)
