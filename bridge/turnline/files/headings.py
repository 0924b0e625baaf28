"""What a heading in a roster says of those under it: their side, their wave, and whether they are hidden."""

import re
from typing import Any

from ..engine.text import t
from .matching import lowercase_words, match_key
from .previews import Doubt, quoted
from .vocabulary import HIDDEN_MARK, SHOWING_WORDS, SIDES, says_hidden

_SIDES = {match_key(word): side for word, side in SIDES.items() if word.endswith(("s", "party", "Helden"))}
_WAVE = re.compile(r"(wave|welle|vague|oleada) \d+|\w+ wave|reinforcements")
_DECORATED = re.compile(r".*:|[-=—]{2,}.*")

Facts = dict[str, Any]


def of_table(titles: list[str], names: str, doubts: list[Doubt]) -> Facts:
    """What the titles over a table say of everyone in it. `names` is the title of its column of names."""
    facts: Facts = {"side": "pc"} if _SIDES.get(match_key(names)) == "pc" else {}
    if title := next(filter(says_hidden, titles), None):
        doubts.append(
            Doubt(t("The title {text} hides everyone under it from the players.", text=quoted(title)))
        )
        facts["hidden"] = True
    return facts


def after(text: str, before: Facts, *, may_be_name: bool) -> Facts | None:
    """What holds under a row with one cell, or None if it is more likely a name.

    A heading changes only what it speaks of, so "Archers:" under "Ambush" is still part of the ambush.
    """
    words = lowercase_words(HIDDEN_MARK.sub("", text)).removeprefix("the ")
    first, _, rest = words.partition(" ")
    hiding = {"hidden": True} if says_hidden(text) else {}
    if side := _SIDES.get(match_key(words)):
        return ({} if side == "pc" else before) | {"side": side} | hiding
    if _WAVE.fullmatch(words):
        return _for_foes(before) | {"wave": words.capitalize()} | hiding
    is_short = not rest or match_key(rest) in _SIDES
    if is_short and (first == "ambush" or says_hidden(first)):
        return _for_foes(before) | {"hidden": True}
    if (is_short and first in SHOWING_WORDS) or words == "in plain sight":
        return {name: value for name, value in _for_foes(before).items() if name != "hidden"}
    if _DECORATED.fullmatch(text) or (HIDDEN_MARK.search(text) and not may_be_name):
        return _for_foes(before) | hiding
    return None


def _for_foes(before: Facts) -> Facts:
    """Only a heading for the party makes PCs."""
    return {name: value for name, value in before.items() if value != "pc"}


def meaning_of(heading: str, facts: Facts) -> str:
    effects = {
        "side": t("Those under it are PCs.") if facts.get("side") == "pc" else t("Those under it are NPCs."),
        "wave": t("Those under it wait in a wave."),
        "hidden": t("Those under it are hidden."),
    }
    sentences = [text for name, text in effects.items() if name in facts]
    return " ".join([t("{heading} is taken as a heading.", heading=heading), *sentences])
