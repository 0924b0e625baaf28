"""Tells what kind of file some text is, by its content before its name: Notepad adds ".txt" to any name."""

import re

from ... import languages
from ...engine.errors import invalid
from ...engine.language import ENGLISH
from ...engine.text import t
from ..previews import Kind
from .structured import Parser, parse_json, parse_toml, parse_yaml

_LEADING_COMMENTS = r"(?:\s|(?:#|//)[^\n]*+)*+"
_JSON = re.compile(_LEADING_COMMENTS + r"(?:\{|\[\s*[{\]])")
_TOML = re.compile(
    _LEADING_COMMENTS + r"(?:\[\[[\w \"']+\]\]\s*[\n#]|\[options\]|(?!sep\b)[\w\"']+ *=)", re.IGNORECASE
)
_YAML = re.compile(_LEADING_COMMENTS + r"(?:---\s*\n)?(?:- +)?\w+:(?: [^\n]*)?\n\s*+(?:- +\w|\w+:\s)")
_TURNLINE_JSON = re.compile(r'"turnline"\s*:\s*"(export|recap)"')
_UNREADABLE = {
    t("This is rich text, which Turnline cannot read."): re.compile(r"\{\\rtf"),
    t("This is a PDF, which Turnline cannot read."): re.compile("%PDF"),
    t("This is a web page or XML, which Turnline cannot read."): re.compile(
        r"\s*<(?:!doctype|html|\?xml)", re.IGNORECASE
    ),
}
_READABLE = t("It reads workbooks, CSV, Markdown, JSON, TOML and YAML.")
WRONG_KIND = {
    "recap": t(
        "This is a recap, which tells a fight but cannot bring it back. An export of the encounter can."
    ),
    "export": t("This is an export with its history, not a roster. Bring it in on the Encounters page."),
}


def turnline_kind(text: str) -> Kind | None:
    """Tells whether Turnline wrote the text as an export, as a recap, or not at all."""
    if found := _TURNLINE_JSON.search(text):
        return "export" if found[1] == "export" else "recap"
    for language in (ENGLISH, *languages.spoken()):
        heading = language.say(t("Where we were"))
        if f"\n**{heading}:**" in text or f"<strong>{heading}</strong>" in text:
            return "recap"
    return None


def parser_for(text: str, file_name: str) -> Parser | None:
    """Returns None for a table of cells, and refuses a format that has no reader."""
    extension = file_name.lower().rpartition(".")[2]
    for problem, pattern in _UNREADABLE.items():
        if pattern.match(text):
            raise invalid(f"{problem} {_READABLE}")
    if _JSON.match(text):
        return parse_json
    if extension in ("yaml", "yml") or (_YAML.match(text) and extension != "md"):
        return parse_yaml
    if _TOML.match(text) or extension == "toml":
        return parse_toml
    return parse_json if extension == "json" else None


def is_game(data: object) -> bool:
    """Whether parsed TOML is a game's manifest."""
    if not isinstance(data, dict) or data.keys() & {"combatants", "ruleset"}:
        return False
    return {"id", "title"} <= data.keys() or bool(data.keys() & {"family", "opening"})
