"""Brings each translation up to date with the source: `python tests/words/update.py [NEW LANGUAGE ...]`."""

import ast
import re
import sys
import tomllib
from pathlib import Path

from babel.messages import Catalog, pofile

import turnline
from turnline.bundled import MANIFESTS, in_messages, samples
from turnline.engine.text import END_MESSAGE, MANIFEST_WORDS, MESSAGE
from turnline.languages import FOLDER

SOURCE = Path(turnline.__file__).parent
UNITS = ["round", "slot", "sequence", "tick"]
MADE_UP_AT_RUN_TIME = [
    *("{name} is out.", "{name} dies.", "Next round", "Next turn"),
    *("Alias", "Hidden", "Portrait", "Notes", "Dice"),
    *(name.capitalize() for name in turnline.CONDITIONS),
    ("{count} second", "{count} seconds"),
]
"""The source builds these from ids, where no reader of it can see them."""


def counted(noun):
    return f"{{count}} {noun}", f"{{count}} {noun}s"


def in_call(function, given):
    if function in ("t", "phrase", "because") and isinstance(given[0], str):
        yield given[0]
    elif function == "tn" and isinstance(given[0], str):
        yield given[0], given[1]
    elif function == "plural" and isinstance(given[1], str):
        yield counted(given[1])


def in_source():
    for path in sorted(SOURCE.rglob("*.py")):
        for call in ast.walk(ast.parse(path.read_text("utf-8"))) if "cli" not in path.parts else ():
            if isinstance(call, ast.Call) and isinstance(call.func, ast.Name):
                yield from in_call(call.func.id, [getattr(one, "value", None) for one in call.args])
    page = (SOURCE / "recap" / "templates" / "page.html").read_text("utf-8")
    yield from (text for _, text in re.findall(r"""\bt\((["'])(.+?)\1""", page))


def in_manifest(entry):
    for key, value in entry.items():
        if key == "unit":
            UNITS.append(value)
        elif key == "choices":
            yield from value.values()
        elif isinstance(value, str) and key in MANIFEST_WORDS:
            yield value
        elif key != "order" and not key.startswith("system"):
            for inner in value if isinstance(value, list) else [value]:
                yield from in_manifest(inner) if isinstance(inner, dict) else ()


def in_samples(value):
    if isinstance(value, str):
        return re.findall(f"{MESSAGE}([^{END_MESSAGE}]*)", value)
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else []
    return [message for part in parts for message in in_samples(part)]


def template():
    messages = [*in_source(), *MADE_UP_AT_RUN_TIME]
    for path in sorted((MANIFESTS / "rulesets").glob("*.toml")):
        messages += in_manifest(tomllib.loads(path.read_text("utf-8")))
    messages += in_samples(in_messages(samples()))
    for unit in UNITS:
        messages += [unit, f"{unit}s", unit.capitalize(), f"{unit.capitalize()}s", counted(unit)]
    catalog = Catalog(project="Turnline")
    for message in messages:
        catalog.add(message)
    return catalog


def read(path):
    with path.open("rb") as file:
        return pofile.read_po(file)


def write(path, catalog):
    for message in catalog:
        message.flags.clear()
    with path.open("wb") as file:
        pofile.write_po(file, catalog, width=0, ignore_obsolete=True)


def new(code):
    comment = "# Turnline's messages. The translation is model-made, and no native speaker has checked it."
    unnamed = dict.fromkeys(("msgid_bugs_address", "last_translator", "language_team"), " ")
    return Catalog(code, header_comment=comment, project="Turnline", version="3", fuzzy=False, **unnamed)


if __name__ == "__main__":
    catalogs = {path: read(path) for path in FOLDER.glob("*.po")}
    catalogs |= {FOLDER / f"{code}.po": new(code) for code in sys.argv[1:]}
    for path, catalog in catalogs.items():
        catalog.update(template(), no_fuzzy_matching=True, update_creation_date=False)
        write(path, catalog)
