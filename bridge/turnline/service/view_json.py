"""Views as JSON, either whole or compact. docs/protocol.md describes both."""

from dataclasses import dataclass
from typing import Any

import msgspec
from msgspec import UNSET, Raw
from msgspec.structs import replace

from ..engine.offers import Offer
from ..engine.views.cache import ViewCache
from ..engine.views.model import View


@dataclass(slots=True)
class OutgoingView:
    """A view, and the cache that it came from."""

    view: View
    cache: ViewCache

    def whole(self) -> bytes:
        return msgspec.json.encode(self.view)


def differ(one: View | None, other: View | None) -> bool:
    """Whether two views differ in more than their rev."""
    if one is None or other is None:
        return one is not other
    return replace(one, rev=other.rev) != other


class Forms:
    """The forms that one client holds, so that each is sent to it once.

    A form is numbered by its text alone, so the numbers say nothing that the client's own views do not.
    """

    def __init__(self, most_bytes: int) -> None:
        self._numbers: dict[bytes, int] = {}
        self._bytes, self._most_bytes = 0, most_bytes
        self._offers: list[Offer] = []
        self._numbered_offers: list[tuple[str | None, int]] = []
        """A player who waits has the same offers from one view to the next."""

    def compact(self, outgoing: OutgoingView) -> dict[str, Any]:
        """The members of a message that carry a compact view."""
        if self._bytes > self._most_bytes:
            self._numbers, self._bytes, self._offers = {}, 0, []
        view, kept = outgoing.view, len(self._numbers)
        new: list[Raw] = []
        if view.offers is not self._offers:
            self._offers, self._numbered_offers = view.offers, self._numbered(view.offers, outgoing, new)
        blocked = self._numbered(view.blocked, outgoing, new)
        return {
            "view": replace(view, offers=UNSET, blocked=UNSET),
            "compact": {"kept": kept, "forms": new, "offers": self._numbered_offers, "blocked": blocked},
        }

    def _numbered(
        self, offers: list[Offer], outgoing: OutgoingView, new: list[Raw]
    ) -> list[tuple[str | None, int]]:
        """Each offer's actor and the number of its form. Forms that the client lacks are added to `new`."""
        if not offers:
            return []
        numbered = []
        for offer, form in zip(offers, outgoing.cache.forms_of(offers, outgoing.view.viewer), strict=True):
            if form not in self._numbers:
                self._numbers[form] = len(self._numbers)
                self._bytes += len(form)
                new.append(Raw(form))
            numbered.append((offer.actor, self._numbers[form]))
        return numbered
