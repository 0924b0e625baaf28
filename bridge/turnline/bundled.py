"""The files that ship with the bridge: `manifests/` and `vtt_module/`."""

import json
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec

from .engine.fields import Field
from .engine.ruleset import Preset
from .engine.text import t, with_messages

_PACKAGE = Path(__file__).resolve().parent
_CHECKOUT = _PACKAGE.parents[1]
# An editable install leaves a stale copy in site-packages, so a checkout reads its own.
ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _CHECKOUT
MANIFESTS = ROOT / "manifests"
VTT_MODULE = ROOT / "vtt_module"
FIRST = "home-defiant"
"""This game heads the list of games, and a first start opens its sample."""


_SAMPLE_WORDS = {"name", "notes", "label", "status", "recycle"}


def read_manifest(ruleset: str) -> dict[str, Any]:
    """The numbers of a game that ships with Turnline."""
    return tomllib.loads((MANIFESTS / "rulesets" / f"{ruleset}.toml").read_text("utf-8"))


def manifest_fields(table: Mapping[str, Mapping[str, Any]]) -> tuple[Field, ...]:
    """Fields from a manifest's `[stats]` or `[options]`. The kind is "number" unless given."""
    return tuple(_field(name, dict(entry)) for name, entry in table.items())


def manifest_presets(manifest: Mapping[str, Any]) -> tuple[Preset, ...]:
    """A manifest's `[[presets]]`, in their order."""
    return tuple(msgspec.convert(with_messages(one), Preset) for one in manifest.get("presets", ()))


def _field(name: str, entry: dict[str, Any]) -> Field:
    choices = [{"value": value, "label": t(label)} for value, label in entry.pop("choices", {}).items()]
    return msgspec.convert({"name": name, "kind": "number", "choices": choices} | with_messages(entry), Field)


def in_messages(sample: Any) -> Any:
    """A sample with its words made messages, so that it comes in its reader's language."""
    if isinstance(sample, list):
        return [in_messages(one) for one in sample]
    if not isinstance(sample, dict):
        return sample
    worded = _SAMPLE_WORDS - ({"name"} if sample.get("side") == "pc" else set())
    return {key: _numbered(value) if key in worded else in_messages(value) for key, value in sample.items()}


def _numbered(text: str) -> str:
    """Both "Wolf 1" and "Wolf 2" are the message "Wolf"."""
    stem = re.sub(r" \d+$", "", text)
    return t(stem) + text.removeprefix(stem)


def samples() -> list[dict[str, Any]]:
    """The sample encounters, the one that a first start opens first."""
    paths = sorted((MANIFESTS / "encounters").glob("*.json"), key=lambda path: (path.stem != FIRST, path))
    return [json.loads(path.read_text("utf-8")) for path in paths]
