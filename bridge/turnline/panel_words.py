"""Finds the languages of the panel's own words, so that a new one needs its files and nothing else."""

import json
from pathlib import Path
from typing import Any

from .bundled import VTT_MODULE

_FOLDER = VTT_MODULE / "lang"


def languages() -> dict[str, str]:
    """Each language's own name for itself, by its code."""
    found = {path.stem: _read(path)["TURNLINE"] for path in sorted(_FOLDER.glob("*.json"))}
    return {code: words.get("LanguageName", code) for code, words in found.items()}


def files(code: str, *hosts: str) -> list[Path]:
    """A language's file for the panel, and those that it has for these hosts."""
    return [path for folder in ("", *hosts) if (path := _FOLDER / folder / f"{code}.json").exists()]


def merged(code: str, *hosts: str) -> str:
    """All those files as one, with English for whatever they lack."""
    words: dict[str, Any] = {}
    for path in (*files("en", *hosts), *files(code, *hosts)):
        _merge(words, _read(path))
    return json.dumps(words, ensure_ascii=False)


def _merge(words: dict[str, Any], more: dict[str, Any]) -> None:
    for key, value in more.items():
        if isinstance(value, dict):
            _merge(words.setdefault(key, {}), value)
        elif value:
            words[key] = value


def _read(path: Path) -> Any:
    return json.loads(path.read_bytes())
