"""The part of the conformance check that finds words which no translation could reach.

In the pseudo-language a message has no words, only its arguments. Whatever can still be read is unmarked.
"""

import re
from collections.abc import Container, Iterator
from gettext import NullTranslations
from typing import Any

import msgspec

from ..engine.language import PLACEHOLDER, SPOKEN, Language
from .demands import demand

_TYPED = re.compile(r"(?i:(zq|text)\d+x)|Stranger|Reserves|Pilgrim|Old man|Fears garlic|The roof falls")
"""What the check makes up in a user's place."""
_NOT_WORDS = re.compile(r"\b\d*d\d+\b|\b(ann|bob)\b")
"""Dice, and the players' names."""
_LIKE_AN_ID = re.compile(r"[a-z0-9_.:+-]*")
_ALWAYS_READ = {
    *("label", "text", "title", "help", "why", "notes", "note", "detail", "heading", "waiting", "reason"),
    *("unit", "standing", "does", "lines", "notices"),
}
"""Under any other key, one word in lower case is taken for an id."""
_FOR_PROGRAMS = {
    "key",
    "name",
    "condition",
    "field",
    "card",
    "among",
    "value",
    "default",
    "rule",
    "aka",
    "options",
    "message",
}
"""A refusal's `message` has a field's path in front."""


class _Blank(NullTranslations):
    def __init__(self) -> None:
        super().__init__()
        self.asked: set[str] = set()
        """Every message that has been read, for a test to look for in its translations."""

    def gettext(self, message: str) -> str:
        self.asked.add(message)
        demand(not _TYPED.search(message), f"Words: what a user typed is part of the message “{message}”.")
        return f"«{' '.join(found[0] for found in PLACEHOLDER.finditer(message))}»"

    def ngettext(self, msgid1: str, msgid2: str, n: int) -> str:
        return self.gettext(msgid1)


BLANK = _Blank()
PSEUDO = SPOKEN["pseudo"] = Language("pseudo", BLANK)


def check_marked(told: Any, what: str, titles: Container[str]) -> None:
    """`told` has been said in the pseudo-language. The `titles` of games are names, and may stay."""
    for key, text in _texts(msgspec.to_builtins(told), ""):
        if text in titles or (key not in _ALWAYS_READ and _LIKE_AN_ID.fullmatch(text)):
            continue
        unmarked = re.search(r"[A-Za-z]{2}", _NOT_WORDS.sub("", _TYPED.sub("", text)))
        demand(not unmarked, f"Words: {what} has “{text}” as a {key}, and those words are in no message.")


def _texts(value: Any, key: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, str):
        yield key, value
    elif isinstance(value, dict):
        for name, inner in value.items():
            if name not in _FOR_PROGRAMS:
                yield from _texts(inner, name)
    elif isinstance(value, list | tuple):
        for inner in value:
            yield from _texts(inner, key)
