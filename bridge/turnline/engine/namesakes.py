"""How a PC who is being added differs from the table's character of that name, in words for the GM."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from .creature import Character, facts_of
from .errors import Refusal
from .model import Token
from .ruleset import Ruleset
from .text import in_a_word, listing, t

_LABELS = {"owners": t("Played by"), "stats.max_health": t("Maximum health")}
_SHOWN = 60


class Difference(Struct):
    label: str
    kept: str
    """The character's value."""
    given: str


class Namesake(Struct):
    name: str
    differences: list[Difference]

    def __str__(self) -> str:
        told = [
            t("{label} is {kept}, not {given}", label=one.label, kept=one.kept, given=one.given)
            for one in self.differences[:4]
        ]
        return t(
            "The party has a character called {label} already, who differs: {items}.",
            label=self.name,
            items="; ".join(told),
        )


def compare(
    character: Character, given: Mapping[str, Any], rules: Ruleset[Any], token: Token | None = None
) -> Namesake | None:
    """Only what is given counts, so a bare name never differs."""
    kept = facts_of(character)
    differences = [
        Difference(_label(key, value, rules), _in_words(kept.get(key)), _in_words(value))
        for key, value in given.items()
        if key != "name" and _comparable(key, value) != _comparable(key, kept.get(key))
    ]
    if token and character.sheet not in ("", token.sheet):
        differences.append(Difference(t("Character sheet"), t("another one"), t("this token's")))
    return Namesake(character.name, differences) if differences else None


def refusal_for(namesakes: list[Namesake]) -> Refusal:
    names = listing([one.name for one in namesakes])
    choose = t("In `namesakes`, choose keep, update or guest for {names}.", names=names)
    return Refusal(f"{namesakes[0]} {choose}", namesakes=namesakes)


def _comparable(key: str, value: Any) -> Any:
    return sorted(owner.casefold() for owner in value or ()) if key == "owners" else value


def _label(key: str, value: Any, rules: Ruleset[Any]) -> str:
    name = key.partition(".")[2] or key
    label: str = value["label"] if isinstance(value, dict) else rules.labels.get(name) or t(name.capitalize())
    return _LABELS.get(key, label)


def _in_words(value: Any) -> str:
    if value is None or isinstance(value, bool):
        return in_a_word(value)
    if isinstance(value, dict):
        value = " ".join(str(value[part]) for part in ("label", "detail", "max") if part in value)
    text = " ".join((", ".join(value) if isinstance(value, list) else str(value)).split())
    return text if len(text) <= _SHOWN else text[:_SHOWN] + "…"
