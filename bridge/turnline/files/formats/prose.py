"""A stat block's traits, actions and spells, as notes that a GM can read at the table."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from markupsafe import Markup

from ...engine.validation import printable
from ..matching import lowercase_words

TITLE = "Traits and actions"
_TEXT_KEYS = ("desc", "description", "content", "entries", "text")
_TAG = re.compile(r"\{@(\w+) ?([^{}|]*)[^{}]*\}")
_TAG_WORDS = {"hit": "+{}", "dc": "DC {}", "h": "Hit: ", "atk": "", "atkr": "", "recharge": "(Recharge {})"}
"""5etools marks its text with tags such as {@hit 5}. Any other tag reads as its first part."""


def is_prose(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(one, dict) and _body(one) for one in value)


def prose_of(block: Mapping[str, Any]) -> str:
    """Each list of named texts becomes a heading, with a line for each of its entries."""
    sections = []
    for name, entries in block.items():
        if is_prose(entries):
            lines = (_line(one) for one in entries if isinstance(one, dict))
            sections.append("\n".join([f"{lowercase_words(name).capitalize()}:", *filter(None, lines)]))
    return "\n\n".join(sections)


def _body(entry: Mapping[str, Any]) -> Any:
    return next((value for name, value in entry.items() if name.lower() in _TEXT_KEYS and value), None)


def _line(entry: Mapping[str, Any]) -> str:
    name = " ".join(_texts(entry.get("name") or entry.get("Name"))).rstrip(".")
    text = ". ".join(filter(None, [name, " ".join(_texts(_body(entry)))]))
    text = _TAG.sub(lambda tag: _TAG_WORDS.get(tag[1], "{}").format(tag[2]), text)
    return printable(Markup(text.replace("</p>", "</p> ")).striptags()).replace("+-", "-")


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for one in value:
            yield from _texts(one)
    elif isinstance(value, dict):
        yield from _texts([value.get(name) for name in ("name", "value", "entry", "entries", "items")])
