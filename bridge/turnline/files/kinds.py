"""Tells what kind of file some text is, by its content before its name: Notepad adds ".txt" to any name."""

import re

from ..engine.errors import invalid
from . import syntax
from .previews import Kind

_COMMENTS = r"(?:\s|(?:#|//)[^\n]*+)*+"
_JSON = re.compile(_COMMENTS + r"(?:\{|\[\s*[{\]])")
_TOML = re.compile(
    _COMMENTS + r"(?:\[\[[\w \"']+\]\]\s*[\n#]|\[options\]|(?!sep\b)[\w\"']+ *=)", re.IGNORECASE
)
_OURS = re.compile(r'"turnline"\s*:\s*"(export|recap)"')
_WRITTEN_RECAP = re.compile(r"^\*\*Where we were:\*\*|<strong>Where we were</strong>", re.MULTILINE)
_UNREAD = {
    "rich text": re.compile(r"\{\\rtf"),
    "a PDF": re.compile("%PDF"),
    "a web page or XML": re.compile(r"\s*<(?:!doctype|html|\?xml)", re.IGNORECASE),
    "YAML": re.compile(_COMMENTS + r"(?:---\s*\n)?(?:\w+:[^\n]*\n\s*+){0,9}- +\w+: "),
}
RECAP = "This is a recap, which tells a fight but cannot bring it back. An export of the encounter can."
EXPORT = "This is an export with its history, not a roster. Bring it in on the Encounters page."


def ours(text: str) -> Kind | None:
    """Whether Turnline wrote it, as an export or as a recap."""
    if found := _OURS.search(text):
        return "export" if found[1] == "export" else "recap"
    return "recap" if _WRITTEN_RECAP.search(text) else None


def parser_for(text: str, name: str) -> syntax.Parser | None:
    """None stands for a table of cells."""
    extension = name.lower().rpartition(".")[2]
    for kind, pattern in _UNREAD.items():
        if pattern.match(text) or (kind == "YAML" and extension in ("yaml", "yml") and not _JSON.match(text)):
            raise invalid(
                f"This is {kind}, which Turnline cannot read. It reads workbooks, CSV, JSON and TOML."
            )
    if _JSON.match(text) or (extension == "json" and not _TOML.match(text)):
        return syntax.parse_json
    return syntax.parse_toml if _TOML.match(text) or extension == "toml" else None


def is_game(data: object) -> bool:
    """Whether parsed TOML is a game's manifest."""
    if not isinstance(data, dict) or data.keys() & {"combatants", "ruleset"}:
        return False
    return {"id", "title"} <= data.keys() or bool(data.keys() & {"family", "opening"})
