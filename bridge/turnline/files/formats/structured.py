"""Parses JSON, TOML and YAML as people type them, and finds the line of any field."""

import json
import re
import tomllib
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

import json5
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from ...engine.errors import FieldPath, Refusal, invalid
from ...engine.text import t
from ..matching import match_key

Parser = Callable[[str], Any]

_DEEPEST = 40
"""Other programs' files go deeper than our own messages may."""
_JSON_ERROR = re.compile(r"<string>:(\d+) (.*?)(?: at column \d+)?", re.DOTALL)
_TOML_ERROR = re.compile(r"(.*) \(at (?:line (\d+), column \d+|end of document)\)", re.DOTALL)
_LONG_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){64}""")
_KEY_END = re.compile(r"""(?<=\w)(?= *+["']? *+[:=])""")
_LINE_TAG = "--line-"


def parse(text: str, parser: Parser) -> Any:
    try:
        data = _plain(parser(text), _DEEPEST)
    except RecursionError:
        raise invalid(t("The file may be nested at most {deepest} deep.", deepest=_DEEPEST)) from None
    except ValueError:
        raise invalid(t("The file holds a number that is far too long.")) from None
    return data


def parse_json(text: str) -> Any:
    """JSON5 allows the comments and last commas that people add, but takes a thousand times as long."""
    with suppress(json.JSONDecodeError):
        return json.loads(text, object_pairs_hook=_keep_repeats, strict=False)
    data, error, _ = json5.parse(text, object_pairs_hook=_keep_repeats, strict=False)
    if found := _JSON_ERROR.fullmatch(error or ""):
        raise _syntax_error(text, int(found[1]), "JSON", found[2])
    if error:
        raise invalid(t("This is not valid JSON. {error}.", error=error))
    return data


def parse_yaml(text: str) -> Any:
    """Several documents give a list."""
    try:
        documents = [one for one in YAML(typ="safe", pure=True).load_all(text) if one is not None]
    except (YAMLError, TypeError, AssertionError) as error:
        mark = getattr(error, "problem_mark", None)
        line = min(mark.line, text.count("\n")) + 1 if mark else 1
        cause = str(getattr(error, "problem", None) or error).partition("\n")[0][:200]
        raise _syntax_error(text, line, "YAML", cause[:1].upper() + cause[1:]) from None
    return documents[0] if len(documents) == 1 else documents


def parse_toml(text: str) -> Any:
    # The parser would take minutes over a key with thousands of dots.
    if _LONG_KEY.search(text):
        raise RecursionError
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        found = _TOML_ERROR.match(str(error))
        line = int(found[2]) if found and found[2] else text.rstrip().count("\n") + 1
        raise _syntax_error(text, line, "TOML", found[1] if found else str(error)) from None


def _syntax_error(text: str, line: int, format: str, cause: str) -> Refusal:
    curly = any(mark in text.split("\n")[line - 1] for mark in "“”„‘")
    advice = " " + t('Use straight quotes ("), not curly ones.') if curly else ""
    return invalid(
        t("Line {line}: This is not valid {format}. {cause}.", line=line, format=format, cause=cause) + advice
    )


def _keep_repeats(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """JSON silently drops the first of two equal keys. Adding a space keeps both, to be refused later."""
    kept: dict[str, Any] = {}
    for name, value in pairs:
        kept[f"{name} " if name in kept else name] = value
    return kept


def _plain(data: Any, levels_left: int) -> Any:
    """Only what JSON could hold: YAML also has dates, and keys that are no text."""
    if not levels_left:
        raise RecursionError
    if isinstance(data, dict):
        return {str(name): _plain(inner, levels_left - 1) for name, inner in data.items()}
    if isinstance(data, list):
        return [_plain(inner, levels_left - 1) for inner in data]
    return data if data is None or isinstance(data, int | float) else str(data)


def as_document(data: Any) -> dict[str, Any]:
    """A bare list stands for a document's combatants."""
    return data if isinstance(data, dict) else {"combatants": data}


def message_with_line(text: str, parser: Parser, refusal: Refusal) -> str:
    """No parser records lines, so each key gets its line's number and the text is parsed again."""
    tagged = (_KEY_END.sub(f"{_LINE_TAG}{n}", line) for n, line in enumerate(text.split("\n"), 1))
    try:
        node = as_document(parser("\n".join(tagged)))
    except (Refusal, RecursionError):
        return refusal.whole_text
    line = _line_of_field(node, refusal.field)
    return t("Line {line}: {problem}", line=line, problem=refusal.whole_text) if line else refusal.whole_text


def _line_of_field(node: Any, path: FieldPath) -> str:
    """The line of the field at that path, or else of the nearest thing that holds it."""
    line = ""
    for part in path:
        if isinstance(node, list) and isinstance(part, int) and part < len(node):
            node = node[part]
            if isinstance(node, dict):
                line = next(filter(None, map(_line_in_key, node)), line)
        elif isinstance(node, dict) and isinstance(part, str):
            alike = [name for name in node if match_key(name.partition(_LINE_TAG)[0]) == match_key(part)]
            if alike:
                node, line = node[alike[-1]], _line_in_key(alike[-1]) or line
    return line


def _line_in_key(tagged: str) -> str:
    found = re.search(_LINE_TAG + r"(\d+)", tagged)
    return found[1] if found else ""
