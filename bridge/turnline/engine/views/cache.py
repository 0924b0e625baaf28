"""Gives the same views as `build_view` for less work. All reuse is here, and a new field needs none of it.

The conformance check holds the result equal to `build_view`'s. There are four kinds of reuse:

1. A part of a viewer's last view is kept if it would be built from equal arguments. All such parts are
   dropped when the snapshot's `Knowledge` changes.
2. A player who can read no more of the overview than the shared screen gets the screen's. A mistake in that
   test could show a player too little, but never someone else's secret.
3. An offer that holds no name or secret, and nothing hidden, is translated once for each language.
4. An offer is encoded as JSON once, however many viewers and steps it is part of.

Leaving out any one of them costs the bridge at least a tenth more CPU time.
"""

import sys
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import zip_longest
from typing import Any

import msgspec
from msgspec import UNSET, Struct
from msgspec.structs import astuple, replace

from ..language import Language
from ..model import SCREEN, Viewer
from ..offers import Offer
from ..snapshot import Snapshot
from ..text import END_MESSAGE, MESSAGE, NEXT_ARGUMENT, NEXT_PART, PLURAL, SECRET
from ..track import Card
from .build import JOURNAL_LINES, Builder, Context, Overview, Page, first_rev
from .model import CombatantView, LineView, View
from .subjects import Subject, subjects_of
from .visibility import Visibility

_MOST_VIEWERS, _MOST_OFFERS, _MOST_ALIKE = 128, 400, 8
_WITHOUT_MESSAGES = str.maketrans("", "", MESSAGE + NEXT_ARGUMENT + END_MESSAGE + PLURAL)
_encode = msgspec.json.Encoder().encode


class Form(Struct):
    """An offer without its actor. Most offers have a form that an earlier offer had."""

    strings: tuple[str, ...]
    """Those of its strings that could be an id."""
    plain: bool
    """Whether it reads the same to every viewer from whom none of its `strings` is hidden."""
    worded: dict[Language, tuple[Offer, bytes]] = {}
    """A plain offer reads the same, and has the same JSON, for all who share a language."""


class FormIndex:
    """Finds the forms of one encounter's offers, and encodes as few as it can."""

    def __init__(self) -> None:
        self._recent: dict[tuple[str, str], tuple[tuple[Offer, Form], ...]] = {}
        """The last offers of each action and label. Comparing with them is far quicker than encoding."""

    def of(self, offer: Offer) -> Form:
        key = offer.action, offer.label
        recent = self._recent.get(key, ())
        for known, form in recent:
            if known is offer or replace(known, actor=offer.actor) == offer:
                return form
        form = _read_form(_json_of(offer))
        self._recent[key] = ((offer, form), *recent)[:_MOST_ALIKE]
        return form

    def trim(self) -> None:
        if len(self._recent) > _MOST_OFFERS:
            self._recent.clear()


class _Read(Struct):
    """An offer as it was listed, as one viewer reads it, and as the JSON of that reading's form."""

    listed: Offer
    offer: Offer | None
    json: bytes


class _Kept(Struct):
    """The parts of one viewer's last view, each with what it was built from."""

    visibility: Visibility
    subjects: list[Subject] = []
    combatants: list[CombatantView | None] = []
    cards: dict[str, tuple[Card, Card | None]] = {}
    pages: dict[tuple[int, bool], list[LineView]] = {}
    shared: list[tuple[Offer, str]] = []
    shared_offers: list[Offer] = []
    listed: list[Offer] = []
    hidden: set[str] = set()
    offers_and_blocked: tuple[list[Offer], list[Offer]] = ([], [])
    read: dict[int, _Read] = {}
    """An offer cannot be hashed, so it goes by its `id`. Its entry holds it, so the `id` stays its own."""
    forms: list[bytes] = []
    """Those of the offers that are not blocked."""


class ViewCache:
    """The views of one snapshot. They share parts with each other, so nobody may change one."""

    def __init__(self, snapshot: Snapshot, context: Context, earlier: "ViewCache | None" = None) -> None:
        self.snapshot, self.context = snapshot, context
        self._views: dict[Viewer, View] = {}
        self._kept: dict[Viewer, _Kept] = {}
        self._last_subjects: list[Subject] = []
        self._screens: dict[str, Overview] = {}
        self.forms: FormIndex = earlier.forms if earlier else FormIndex()
        self.forms.trim()
        if (
            earlier
            and earlier.context.at == context.at
            and earlier.snapshot.known.tells_the_same(snapshot.known)
        ):
            self._kept, self._last_subjects = earlier._kept, earlier._last_subjects

    def view(self, viewer: Viewer) -> View:
        if viewer not in self._views:
            if len(self._kept) > _MOST_VIEWERS:
                self._kept, self._views = {}, {}
                self.forms.trim()
            self._views[viewer] = self._builder(viewer).view(self.snapshot, self._subjects, self.context)
        return self._views[viewer]

    def forms_of(self, offers: list[Offer], viewer: Viewer) -> list[bytes]:
        """Each offer's form as JSON. Those of the viewer's last view were found as it was built."""
        kept = self._kept.get(viewer)
        if kept and offers is kept.offers_and_blocked[0]:
            return kept.forms
        return [_json_of(one) for one in offers]

    def _builder(self, viewer: Viewer) -> "_ReusingBuilder":
        if viewer not in self._kept:
            self._kept[viewer] = _Kept(Visibility(viewer, self.snapshot.known, self.context.at))
        return _ReusingBuilder(self, self._kept[viewer])

    @cached_property
    def _subjects(self) -> list[Subject]:
        """One that is unchanged stays the same object, so that each viewer need not compare it again."""
        pairs = zip_longest(subjects_of(self.snapshot), self._last_subjects)
        self._last_subjects = [was if now == was else now for now, was in pairs]
        return self._last_subjects

    def screen_overview(self, lang: str) -> Overview:
        if lang not in self._screens:
            builder = self._builder(replace(SCREEN, lang=lang))
            self._screens[lang] = builder.own_overview(self.snapshot, self.context.pages)
        return self._screens[lang]

    def keepers(self, ids: set[str]) -> set[str]:
        """Those of them who have a secret in the text that the screen's overview is made from."""
        return {id for id in ids if f"{SECRET}{id}{NEXT_PART}".encode() in self._overview_text}

    @cached_property
    def _overview_text(self) -> bytes:
        """MessagePack holds each string as it is, and packing is far quicker than walking."""
        # The pages before the first line of a full journal were not read.
        journal = next(iter(self._screens.values())).journal
        first = journal[0].rev if len(journal) == JOURNAL_LINES else 0
        began = min(map(first_rev, self._pages_from(first)), default=first)
        return msgspec.msgpack.encode([self.snapshot.track, [page.lines for page in self._pages_from(began)]])

    def _pages_from(self, rev: int) -> list[Page]:
        return [page for page in self.context.pages if page.rev >= rev]


class _ReusingBuilder(Builder):
    """Builds one view. It takes what it can from `kept`, and leaves its own parts there for the next."""

    def __init__(self, cache: ViewCache, kept: _Kept) -> None:
        super().__init__(kept.visibility)
        self._cache, self._kept = cache, kept
        self._earlier_cards, self._earlier_pages = kept.cards, kept.pages

    def overview(self, snapshot: Snapshot, pages: Sequence[Page]) -> Overview:
        if not self.visibility.gm:
            screens = self._cache.screen_overview(self.visibility.viewer.lang)
            if self.visibility.reads_as_screen(self._cache.keepers(self.visibility.mine)):
                return screens
        return self.own_overview(snapshot, pages)

    def own_overview(self, snapshot: Snapshot, pages: Sequence[Page]) -> Overview:
        self._kept.cards, self._kept.pages = {}, {}
        return super().overview(snapshot, pages)

    def combatants(self, subjects: list[Subject]) -> list[CombatantView | None]:
        # The earlier lists are empty or as long as the new one, because `Knowledge` includes who is there.
        rows = zip_longest(subjects, self._kept.subjects, self._kept.combatants)
        combatants = [seen if subject is was else self.combatant(subject) for subject, was, seen in rows]
        self._kept.subjects, self._kept.combatants = subjects, combatants
        return combatants

    def card(self, card: Card) -> Card | None:
        kept = self._earlier_cards.get(card.key)
        if kept is None or kept[0] != card:
            kept = card, super().card(card)
        self._kept.cards[card.key] = kept
        return kept[1]

    def page(self, page: Page) -> list[LineView]:
        key = page.rev, page.undone
        if (lines := self._earlier_pages.get(key)) is None:
            lines = super().page(page)
        self._kept.pages[key] = lines
        return lines

    def shared_offers(self, shared: list[tuple[Offer, str]]) -> list[Offer]:
        if shared != self._kept.shared:
            self._kept.shared, self._kept.shared_offers = shared, super().shared_offers(shared)
        return self._kept.shared_offers

    def offers_and_blocked(self, listed: list[Offer], hidden: set[str]) -> tuple[list[Offer], list[Offer]]:
        kept = self._kept
        if hidden != kept.hidden:
            kept.read = {}
        if listed != kept.listed or hidden != kept.hidden:
            kept.offers_and_blocked = super().offers_and_blocked(listed, hidden)
            kept.listed, kept.hidden = listed, hidden
        return kept.offers_and_blocked

    def offers(self, offers: list[Offer], hidden: set[str]) -> list[Offer | None]:
        kept, earlier = self._kept, self._kept.read
        read = [earlier.get(id(one)) or self._read(one, hidden) for one in offers]
        kept.read = dict(zip(map(id, offers), read, strict=True))
        kept.forms = [one.json for one in read if one.offer and not one.offer.why]
        return [one.offer for one in read]

    def _read(self, listed: Offer, hidden: set[str]) -> _Read:
        form, language = self._cache.forms.of(listed), self.visibility.language
        if not form.plain or (hidden and not hidden.isdisjoint(form.strings)):
            seen = self.offer(listed, hidden)
            return _Read(listed, seen, _json_of(seen) if seen else b"")
        if language not in form.worded:
            first = self.offer(listed, set()) or listed
            form.worded[language] = first, _json_of(first)
        worded, json = form.worded[language]
        if worded.actor != listed.actor:
            worded = replace(worded, actor=listed.actor)
        return _Read(listed, worded, json)


def _json_of(offer: Offer) -> bytes:
    # The encoder leaves room to spare in its bytes, so sockets are given a copy to keep.
    return bytes(memoryview(_encode(replace(offer, actor=UNSET))))


@lru_cache(maxsize=512)
def _read_form(json: bytes) -> Form:
    strings = _strings(msgspec.json.decode(json))
    ids = {sys.intern(one) for one in strings if one.isprintable()}
    return Form(tuple(ids), "".join(strings).translate(_WITHOUT_MESSAGES).isprintable())


def _strings(value: Any) -> list[str]:
    """Every string inside a value, at any depth."""
    found, pending = [], [value]
    for one in pending:
        if isinstance(one, str):
            found.append(one)
        elif isinstance(one, Struct):
            pending += filter(None, astuple(one))
        elif isinstance(one, dict):
            pending += one
            pending += one.values()
        elif isinstance(one, (list, tuple)):
            pending += one
    return found
