"""`turnline check`: shows a roster, an encounter file or a game as understood. It needs no running bridge."""

import json
import sys
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from typing import Any

import click
import msgspec

from ..catalog import Catalog, from_manifest
from ..decoding import decode
from ..engine.creature import Recruit
from ..engine.errors import Refusal, invalid
from ..engine.language import ENGLISH
from ..engine.presets import find_preset
from ..engine.ruleset import Ruleset
from ..engine.text import plural
from ..schemas import Document
from .choices import Look, accepted, with_choices
from .options import data_option, ruleset_option
from .terminal import read_file, say, show_table


@click.command()
@click.argument("file", type=click.Path(path_type=Path, allow_dash=True))
@ruleset_option
@click.option("--json", "as_json", is_flag=True, help="Print the encounter document.")
@with_choices
@data_option
def check(file: Path, ruleset: str | None, as_json: bool, data: Path, look: Look) -> None:
    """Show a roster, an encounter file or a game as understood."""
    from ..files import reading
    from ..files.draft import Context

    catalog, content = Catalog(data / "rulesets"), read_file(file)
    try:
        preview = look(partial(reading.preview_in_child, content, file.name, Context(catalog, ruleset)))
        if preview.kind == "game":
            _show_game(from_manifest(decode(content).text), catalog, as_json)
            return
        document = accepted(file, preview)
    except Refusal as refusal:
        raise invalid(f"{file}: {refusal.message}") from None
    if as_json:
        plain = msgspec.to_builtins(document)
        plain["combatants"] = [one | _explicit_defaults(one) for one in plain.get("combatants", [])]
        _show_json(plain)
    else:
        _show(document, catalog[document.ruleset])


@click.command("read-files", hidden=True)
def read_files() -> None:
    """The bridge runs this as a process of its own, to read files in."""
    from ..files import child

    answers = sys.stdout.buffer
    # Whatever a plug-in prints must not get among the answers.
    with redirect_stdout(sys.stderr):
        child.serve(sys.stdin.buffer, answers)


def _show_json(plain: Any) -> None:
    # Escaped to ASCII, which every console and pipe passes on unharmed.
    click.echo(json.dumps(ENGLISH.say_all(plain), indent=2))


def _show_game(rules: Ruleset[Any], catalog: Catalog, as_json: bool) -> None:
    if as_json:
        _show_json({"id": rules.id, "title": rules.title, "stats": msgspec.to_builtins(list(rules.stats))})
        return
    say(f"{rules.title}: a game with the id “{rules.id}”, and no fault found")
    say(f"Stats: {', '.join(field.label for field in rules.stat_fields.values())}")
    if rules.id not in catalog:
        say(f"To play it, put the file in {catalog.folder}")
    elif catalog[rules.id].manifest != rules.manifest:
        say(f"Warning: Turnline already has a different game with the id “{rules.id}”.", err=True)


def _explicit_defaults(one: dict[str, Any]) -> dict[str, Any]:
    """The fields that are printed even at their defaults, so that scripts need not know those."""
    return {"side": one.get("side", "npc"), "stats": one.get("stats", {})}


def _show(document: Document, rules: Ruleset[Any]) -> None:
    everyone = document.combatants
    say(f"{document.name or 'Encounter'}: {rules.title}, {plural(len(everyone), 'combatant')}")
    if document.preset:
        say(f"Preset: {find_preset(rules, document.preset).title}")
    for name, value in document.options.items():
        say(f"{rules.option_fields[name].label}: {_word(value)}")
    rows = [_cells(one) for one in everyone]
    titles = list(dict.fromkeys(title for row in rows for title, cell in row.items() if cell))
    if rows:
        show_table(titles, ([row.get(title, "") for title in titles] for row in rows))
    for one in everyone:
        if one.notes:
            say(f"Notes on {one.name}: {'; '.join(one.notes.splitlines())}")
        lacking = [field.label for field in rules.stats if field.required and field.name not in one.stats]
        if lacking:
            say(f"Not given for {one.name}, and asked for when needed: {', '.join(lacking)}")


def _cells(one: Recruit) -> dict[str, str]:
    facts = {"Name": one.name, "Id": one.id, "Side": one.side, "Owners": "|".join(one.owners)}
    hiding = {"Hidden": "yes" if one.hidden else "", "Alias": one.alias, "Wave": one.wave}
    return facts | hiding | {name: _word(value) for name, value in one.stats.items()}


def _word(value: object) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)
