"""Joins the page's modules into one script and its styles into one sheet, to spare a phone's requests.

The modules keep to named imports and to exported declarations, and Biome forbids a circle of them.
So each can become a block that runs after those that it imports.
"""

import gzip
import hashlib
import re
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from .. import panel_words
from ..bundled import VTT_MODULE

_SCRIPT, _STYLES = "web/main.js", "web/site.css"
_FOLDERS = ("web", "ui", "styles", "lang")
_IMPORT = re.compile(r'^import (\{[^}]*\}) from "([^"]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async )?(?:function|class|const) (\w+))", re.MULTILINE)
_TYPES_AND_DOCS = re.compile(r"^ */\*\*(?:(?!\*/).)*\*/$|^ *//[^\n]*$", re.MULTILINE | re.DOTALL)
_STYLE_IMPORT = re.compile(r'@import url\("([^"]+)"\);')


class Bundle(NamedTuple):
    version: str
    """It changes with any file, so whatever is fetched under it can be kept for good."""
    zipped: dict[str, bytes]
    languages: dict[str, str]


def current() -> Bundle:
    files = sorted(path for name in _FOLDERS for path in (VTT_MODULE / name).rglob("*.*"))
    return _build(tuple((path, path.stat().st_mtime_ns) for path in files))


@lru_cache(maxsize=1)
def _build(files: tuple[tuple[Path, int], ...]) -> Bundle:
    version = hashlib.blake2s(b"".join(path.read_bytes() for path, _ in files), digest_size=6).hexdigest()
    blocks: dict[Path, str] = {}
    _add_module((VTT_MODULE / _SCRIPT).resolve(), blocks)
    texts = {"page.js": "\n".join(blocks.values()), "page.css": _styles(VTT_MODULE / _STYLES)}
    languages = panel_words.languages()
    texts |= {f"words/{code}.json": panel_words.merged(code, "web") for code in languages}
    zipped = {name: gzip.compress(text.encode(), mtime=0) for name, text in texts.items()}
    return Bundle(version, zipped, languages)


def _add_module(path: Path, blocks: dict[Path, str]) -> str:
    """Adds a module after all that it imports, and gives the name under which its exports are found."""

    def as_constants(found: re.Match[str]) -> str:
        exports = _add_module((path.parent / found[2]).resolve(), blocks)
        return f"const {found[1].replace(' as ', ': ')} = {exports};"

    if path not in blocks:
        text = _IMPORT.sub(as_constants, _TYPES_AND_DOCS.sub("", path.read_text("utf-8")))
        names = ", ".join(name for _, name in _EXPORT.findall(text))
        body = _EXPORT.sub(r"\1", text)
        blocks[path] = (
            f"const module{len(blocks)} = await (async () => {{\n{body}\nreturn {{{names}}};\n}})();"
        )
    return f"module{list(blocks).index(path)}"


def _styles(path: Path) -> str:
    return _STYLE_IMPORT.sub(lambda found: _styles(path.parent / found[1]), path.read_text("utf-8"))
