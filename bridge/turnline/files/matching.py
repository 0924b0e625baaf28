"""Matches the names that people write, in any case and spacing, to fields, stats and games."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from .. import languages
from ..catalog import Catalog
from ..engine.errors import invalid
from ..engine.fields import Field
from ..engine.language import english
from ..engine.ruleset import Ruleset
from ..engine.text import t
from .previews import quoted


def match_key(name: str) -> str:
    """A name without its case, spaces and signs, so that "Max_Health" matches " max health"."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name).casefold()))


def matches(written: str, *names: str) -> bool:
    return match_key(written) in map(match_key, names)


def lowercase_words(name: str) -> str:
    """Both "isHidden" and "Is_hidden?" give "is hidden"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return " ".join(re.findall(r"[^\W_]+", spaced.casefold()))


# Every game's stats are indexed for each file, and their names seldom change.
_cached_key = lru_cache(maxsize=4096)(match_key)


def index_fields(*groups: Iterable[Field]) -> dict[str, Field]:
    """Fields by the match key of each of their names. A true name beats a label, which beats an `aka`."""
    fields = [field for group in groups for field in group]
    names = [(field.name, field) for field in fields] + [(english(field.label), field) for field in fields]
    names += [(aka, field) for field in fields for aka in field.aka]
    return {_cached_key(name): field for name, field in reversed(names) if _cached_key(name)}


def index_titles(*groups: Iterable[Field]) -> dict[str, Field]:
    """The same, with their labels in every language. "Nombre" is a name or a count, so it is left out."""
    fields = [field for group in groups for field in group]
    translated: dict[str, dict[str, Field]] = {}
    for language in languages.spoken():
        for field in fields:
            translated.setdefault(_cached_key(language.say(field.label)), {})[field.name] = field
    clear = {
        title: next(iter(meant.values())) for title, meant in translated.items() if title and len(meant) == 1
    }
    return clear | index_fields(fields)


def closest_field(name: str, known: Mapping[str, Field]) -> Field | None:
    """The field that an unknown name is most likely a misspelling of."""
    same_letters = [one for one in known if len(one) > 4 and sorted(one) == sorted(match_key(name))]
    close = same_letters or difflib.get_close_matches(match_key(name), known, n=1, cutoff=0.85)
    return known[close[0]] if close else None


def find_game(name: str, catalog: Catalog) -> Ruleset[Any]:
    """Finds a game by its id or its title."""
    if name in catalog:
        return catalog[name]
    alike = [rules for id, rules in catalog.items() if matches(name, id, english(rules.title))]
    if len(alike) == 1:
        return alike[0]
    raise invalid(
        t("There is no game {text}. There are: {items}.", text=quoted(name), items=", ".join(catalog)),
        "ruleset",
    )
