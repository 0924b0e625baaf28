"""Who may know what. Every word that leaves the bridge about an encounter passes through a `Visibility`.

These always hold:

1. The GM reads everything. The shared screen reads what a player who owns nobody reads.
2. Nobody is hidden from their owners. Owning a combatant only ever adds to what a player reads.
3. Whoever was hidden at some rev stays hidden in all that happened at that rev, so a reveal exposes no
   earlier line. What players saw stays readable when a rule hides someone later. Only the GM's Hide takes
   it back, for as long as it lasts.
4. Text names combatants by the marks of `engine/text.py`, and only `render` turns those into words. Text that
   names someone hidden with `who` renders as nothing at all.
5. A `Visibility` never changes, so its answers do not depend on the order of the questions.

For example, Ann plays Ana. A ghoul is hidden from rev 0, and is revealed at rev 5 under the alias "Stranger".
At rev 6, these texts read as follows:

    Text                                      Written at   The GM reads       Ann reads
    who(ghoul) + " waits."                    3            Ghoul waits.       (nothing)
    someone(ghoul) + " hits " + who(ana)      4            Ghoul hits Ana     Something hits Ana
    who(ghoul) + " waits."                    6            Ghoul waits.       Stranger waits.
    "Hurt" + numbers(ghoul, ": 7 left")       6            Hurt: 7 left       Hurt

Ann's column is `Visibility(ann, known).at(rev).render(text)`, with the rev at which the text was written.
"""

import re

from msgspec import Struct
from msgspec.structs import replace

from .. import text as marks
from ..identity import holder_at, out_of_sight
from ..language import SPOKEN
from ..model import Cast, Identity, Side, Viewer
from ..text import t
from ..track import Card

_OPENS = marks.NUMBERS + marks.SECRET + marks.IF_SEEN
_PART = f"([^{_OPENS}{marks.END_CHOICE}{marks.NEXT_PART}]*)"
_CHOICE = re.compile(f"([{_OPENS}]){_PART}{marks.NEXT_PART}{_PART}{marks.NEXT_PART}{_PART}{marks.END_CHOICE}")
_NAMES = marks.WHO + marks.SOMEONE + marks.NAMES + marks.LAST_SEEN
_NAME = re.compile(f"([{_NAMES}])([^{marks.END_NAME}]*){marks.END_NAME}")
_SECRET_OF = re.compile(f"{marks.SECRET}([^{marks.NEXT_PART}]*)")


def named_in(text: str) -> set[str]:
    named = {id for _, ids in _NAME.findall(text) for id in ids.split(marks.NEXT_ID)}
    return named | set(_SECRET_OF.findall(text))


class _NamesHidden(Exception):
    """The text names someone who is hidden, so none of it may be read."""


class Knowledge(Struct, frozen=True):
    """All that decides who may know what. Most steps leave it as it was, and with it every `Visibility`."""

    cast: Cast
    sides: dict[str, Side]
    """The side of each combatant who is in the encounter now. The cast also has those who were removed."""
    open_numbers: bool

    def tells_the_same(self, other: "Knowledge") -> bool:
        """Whether the two differ in nothing but what views take from elsewhere, such as a position."""
        if (self.sides, self.open_numbers) != (other.sides, other.open_numbers):
            return False
        ours, theirs = self.cast, other.cast
        if ours is theirs:
            return True
        if ours.keys() != theirs.keys():
            return False
        return all(one is theirs[id] or _shown(one) == _shown(theirs[id]) for id, one in ours.items())


def _shown(identity: Identity) -> tuple[Identity, str]:
    bare = replace(identity, position=None, token=None, edits={}, strayed=None)
    return bare, identity.token.id if identity.token else ""


class Visibility:
    """What one viewer may know. With `at`, it is what they may know of that rev."""

    def __init__(self, viewer: Viewer, known: Knowledge, at: int | None = None) -> None:
        self.viewer, self.known, self.cast = viewer, known, known.cast
        self.language = SPOKEN[viewer.lang]
        self._reused_ids = [id for id, identity in self.cast.items() if identity.former]
        if self._reused_ids and at is not None:
            self.cast = self.cast | {id: holder_at(self.cast[id], at) for id in self._reused_ids}
        self.gm = viewer.role == "gm"
        self.mine: set[str] = set()
        if viewer.user and viewer.role != "screen":
            self.mine = {id for id, identity in self.cast.items() if viewer.user in identity.owners}
        self._ever_hidden = [] if self.gm else [id for id, one in self.cast.items() if one.hidden_spans]
        self.hidden = self._hidden_at(at)

    def _hidden_at(self, rev: int | None) -> set[str]:
        return {id for id in self._ever_hidden if _is_hidden_at(self.cast[id], rev)} - self.mine

    def at(self, rev: int) -> "Visibility":
        """What this viewer may know of something that happened at `rev`."""
        same_hidden = not self._ever_hidden or self._hidden_at(rev) == self.hidden
        if same_hidden and not self._reused_ids:
            return self
        return Visibility(self.viewer, self.known, rev)

    def sees(self, id: str) -> bool:
        """Whether that id is in the encounter, as far as this viewer knows."""
        return id in self.known.sides and id not in self.hidden

    def sees_card(self, card: Card) -> bool:
        return card.combatant not in self.hidden and bool(self.render(card.label))

    def owns(self, id: str) -> bool:
        return self.gm or id in self.mine

    def knows_numbers(self, id: str) -> bool:
        is_open = self.known.open_numbers or self.known.sides.get(id) == "pc"
        return (is_open and id not in self.hidden) or self.owns(id)

    def name(self, id: str) -> str:
        identity = self.cast[id]
        return identity.alias if identity.alias and not self.owns(id) else identity.name

    def reads_as_screen(self, keepers: set[str]) -> bool:
        """Whether this viewer is sure to read what the screen reads, in text with secrets of `keepers`."""
        for id in self.mine:
            identity = self.cast[id]
            if id in keepers or identity.alias or identity.hidden_spans or self.known.sides.get(id) != "pc":
                return False
        return not (self.gm or self._reused_ids)

    def render(self, text: str) -> str:
        """The text as this viewer reads it, or nothing if it names someone hidden."""
        if marks.END_NAME in text or marks.END_CHOICE in text:
            text = self.settle(text)
        return text if text.isprintable() else self.language.say(text)

    def settle(self, text: str) -> str:
        """Fills in the names and the secrets, and leaves the messages."""
        if not text:
            return text
        # Most labels are one name and nothing else.
        if text[0] == marks.WHO and text[-1] == marks.END_NAME and text[1:-1] in self.cast:
            return "" if text[1:-1] in self.hidden else self.name(text[1:-1])
        # Choices may be nested, and each pass settles the innermost.
        while marks.END_CHOICE in text:
            text, settled = _CHOICE.subn(self._choose, text)
            if not settled:
                break
        if marks.END_NAME not in text:
            return text
        try:
            return _NAME.sub(self._names, text)
        except _NamesHidden:
            return ""

    def _choose(self, found: re.Match[str]) -> str:
        mark, id, text, otherwise = found.groups()
        if mark == marks.IF_SEEN:
            return otherwise if id in self.hidden else text
        allowed = self.knows_numbers(id) if mark == marks.NUMBERS else self.owns(id)
        return text if allowed else otherwise

    def _names(self, found: re.Match[str]) -> str:
        mark, id = found.groups()
        if mark == marks.NAMES:
            seen = [one for one in id.split(marks.NEXT_ID) if one in self.cast and one not in self.hidden]
            return marks.listing([self.name(one) for one in seen]) or t("nobody")
        if id in self.cast and id not in self.hidden:
            return self.name(id)
        if mark == marks.LAST_SEEN and id in self.cast and not self.cast[id].hidden:
            return self.name(id)
        if mark != marks.SOMEONE:
            raise _NamesHidden
        return marks.MAY_OPEN + t("something")


def _is_hidden_at(identity: Identity, rev: int | None) -> bool:
    if rev is None or identity.hidden:
        return identity.hidden or out_of_sight(identity)
    return any(start <= rev and (end is None or rev < end) for start, end in identity.hidden_spans)
