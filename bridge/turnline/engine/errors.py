"""The one way to say no. A refusal changes nothing."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Literal

from .language import ENGLISH, Language, english

Code = Literal[
    "unauthorized",
    "not_found",
    "invalid",
    "forbidden",
    "stale",
    "refused",
    "too_large",
    "too_fast",
    "unavailable",
]

FieldPath = tuple[str | int, ...]
"""The keys and indexes that lead to a value, such as ("combatants", 2, "name")."""


class Refusal(Exception):
    """A request that is turned down, with the reason in words that the sender may read.

    `field` leads to the value that is at fault, and `message` is the reason with that path in front of it.
    `confirm` holds arguments that would get the same command accepted, so a panel can ask "are you sure?".
    `namesakes` describes the PCs about whom the GM has to choose first.
    """

    def __init__(
        self,
        message: str,
        rule: str | None = None,
        *,
        code: Code = "refused",
        confirm: dict[str, Any] | None = None,
        field: Iterable[str | int] = (),
        namesakes: list[Any] | None = None,
    ) -> None:
        self.namesakes = namesakes
        self.rule = rule
        self.code = code
        self.confirm = confirm
        self.reword(message, tuple(field))

    def reword(self, text: str, field: FieldPath) -> None:
        self.text, self.field = text, field
        self.whole_text = f"{dotted(field)}: {text}" if field else text
        """`text` and this hold messages still. `reason` and `message` are the same two in English."""
        self.reason, self.message = english(text), english(self.whole_text)
        self.args = (self.message,)

    def as_dict(self, language: Language = ENGLISH) -> dict[str, Any]:
        parts: dict[str, Any] = {
            "code": self.code,
            "message": self.whole_text,
            "rule": self.rule,
            "confirm": self.confirm,
            "namesakes": self.namesakes,
        }
        if self.field:
            parts |= {"field": list(self.field), "reason": self.text}
        return language.say_all({name: value for name, value in parts.items() if value is not None})


class Restless(Refusal):
    """A ruleset's `advance` went on for ever."""


def dotted(field: FieldPath) -> str:
    """A path as a script would write it, such as "combatants[2].name"."""
    return "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in field).removeprefix(".")


def invalid(message: str, *field: str | int) -> Refusal:
    """A refusal of a value that is malformed or missing."""
    return Refusal(message, code="invalid", field=field)


def forbidden(message: str, *field: str | int) -> Refusal:
    return Refusal(message, code="forbidden", field=field)


@contextmanager
def inside(*outer: str | int) -> Iterator[None]:
    """Puts these keys in front of a refusal's field, so that a check need not know where its value is."""
    try:
        yield
    except Refusal as refusal:
        if refusal.field:
            refusal.reword(refusal.text, (*outer, *refusal.field))
        raise
