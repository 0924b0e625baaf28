"""Turns the messages in a text into one language's words."""

import re
from functools import lru_cache
from gettext import NullTranslations
from typing import Any, TypeVar, cast

from msgspec import Struct
from msgspec.structs import asdict, replace

from .text import END_MESSAGE, MAY_OPEN, MESSAGE, NEXT_ARGUMENT, PLURAL

Value = TypeVar("Value")

PLACEHOLDER = re.compile(r"\{(\w+)\}")
_INNERMOST = re.compile(f"{MESSAGE}([^{MESSAGE}{END_MESSAGE}]*){END_MESSAGE}")
_OPENING = re.compile(rf"(?:^|(?<=\. )){MAY_OPEN}(.)")


class Language:
    """A message that its translations lack stays English."""

    def __init__(self, code: str, translations: NullTranslations) -> None:
        self.code, self.translations = code, translations
        self.say = lru_cache(maxsize=4096)(self._say)
        self._words = lru_cache(maxsize=4096)(self._fill)

    def _say(self, text: str) -> str:
        while MESSAGE in text and len(parts := _INNERMOST.split(text)) > 1:
            parts[1::2] = map(self._words, parts[1::2])
            text = "".join(parts)
        if MAY_OPEN in text:
            text = _OPENING.sub(lambda found: found[1].upper(), text).replace(MAY_OPEN, "")
        return text

    def _fill(self, marked: str) -> str:
        message, *given = marked.split(NEXT_ARGUMENT)
        arguments = dict([one.partition("=")[::2] for one in given])
        singular, _, plural = message.partition(PLURAL)
        if plural:
            words = self.translations.ngettext(singular, plural, abs(int(arguments["count"])))
        else:
            words = self.translations.gettext(singular)
        # One pass, so that braces in what a user typed stay as they are.
        parts = PLACEHOLDER.split(words)
        parts[1::2] = [arguments.get(name, f"{{{name}}}") for name in parts[1::2]]
        return "".join(parts)

    def say_all(self, value: Value) -> Value:
        """The same for every text within a value. It settles no names and no secrets."""
        return cast(Value, self._say_within(value))

    def _say_within(self, value: Any) -> Any:
        if isinstance(value, str):
            return self.say(value) if MESSAGE in value else value
        if isinstance(value, Struct):
            return replace(value, **self._say_within(asdict(value)))
        if isinstance(value, dict):
            return {key: self._say_within(inner) for key, inner in value.items()}
        if isinstance(value, list | tuple):
            return type(value)(map(self._say_within, value))
        return value


ENGLISH = Language("en", NullTranslations())
SPOKEN = {ENGLISH.code: ENGLISH}
"""`turnline.languages` adds the others as they are asked for."""


def english(text: str) -> str:
    """For the command line, and for matching a label with what someone typed."""
    return ENGLISH.say(text)
