"""The commands that list encounters and carry them in and out."""

from pathlib import Path
from typing import TYPE_CHECKING

import click
import msgspec

from ..engine.errors import Refusal, invalid
from ..engine.text import plural
from ..engine.validation import printable
from ..files.previews import Choices, Preview
from .choices import Look, accepted, with_choices
from .options import Target, data_option, ruleset_option, with_target
from .terminal import local_time, read_file, say, show_table, write_file

if TYPE_CHECKING:
    from ..client import Client, RecapFormat

_FORMATS: dict[str, "RecapFormat"] = {".md": "md", ".html": "html", ".htm": "html", ".json": "json"}
_output_option = click.option(
    "--output", "-o", type=click.Path(path_type=Path), help="The file to write, instead of printing."
)


@click.command("list")
@click.option("--all", "everything", is_flag=True, help="Also those that are archived.")
@with_target
def list_encounters(target: Target, everything: bool) -> None:
    """List a table's encounters, newest first."""
    client = target.client()
    rows = [
        (e.id, e.name, e.game, "archived" if e.archived else e.status, e.combatants, local_time(e.updated))
        for e in client.list_encounters()
        if everything or not e.archived
    ]
    if rows:
        show_table(("Id", "Name", "Game", "Status", "Combatants", "Changed"), rows)
    else:
        click.echo("This table has no encounters.")
    me = client.me()
    tables = client.list_tables() if me.owner and not target.table else []
    if others := [name for name in tables if name != me.table]:
        click.echo(f"Other tables, for --table: {', '.join(others)}")


@click.command("import")
@click.argument("file", type=click.Path(path_type=Path, allow_dash=True))
@ruleset_option
@click.option("--name", help="The encounter's name, if not the file's.")
@click.option("--preset", help="The id of the game's preset to play by, if not the file's.")
@click.option("--into", metavar="ENCOUNTER", help="Add the combatants to this encounter instead.")
@with_choices
@with_target
def import_file(
    target: Target,
    file: Path,
    ruleset: str | None,
    name: str | None,
    preset: str | None,
    into: str | None,
    look: Look,
) -> None:
    """Bring in a roster, an encounter file or an export."""
    from ..client import Unreachable
    from ..files.reading import is_export

    if into and preset:
        raise invalid("An encounter keeps its own options, so leave out --preset or --into.")
    client, content = target.client(), read_file(file)
    id = _find(client, into) if into else None

    def preview(choices: Choices) -> Preview:
        asked = {"file": content, "name": file.name, "ruleset": ruleset, "encounter": id, "choices": choices}
        return msgspec.json.decode(client.request("POST", "/api/previews", asked), type=Preview)

    try:
        if is_export(content):
            if into or name or preset:
                raise invalid(
                    "An export comes in whole and as it is, so leave out --into, --name and --preset."
                )
            id = client.import_export(content)
        elif not id:
            document = accepted(file, look(preview))
            document.name = name or document.name or printable(file.stem.strip("-"))[:100]
            document.preset = preset or document.preset
            document.table = target.table or document.table
            id = client.create(document)
        elif roster := accepted(file, look(preview)).combatants:
            client.command(id, "add_many", args={"combatants": roster})
    except Refusal as refusal:
        cause = refusal.message
        raise invalid(cause if isinstance(refusal, Unreachable) else f"{file}: {cause}") from None
    view = client.view(id)
    say(f"Imported. {view.name} has {plural(len(view.combatants), 'combatant')}, and the id {id}.")


@click.command()
@click.argument("encounter", required=False)
@click.option("--setup", is_flag=True, help="Only the roster and options, as an encounter document.")
@_output_option
@with_target
def export(target: Target, encounter: str | None, setup: bool, output: Path | None) -> None:
    """Save an encounter with its whole history.

    ENCOUNTER is a name or an id; without it, the one changed last.
    """
    client = target.client()
    id = _find(client, encounter)
    content = msgspec.json.format(msgspec.json.encode(client.document(id))) if setup else client.export(id)
    write_file(output, content + b"\n")


@click.command()
@click.argument("encounter", required=False)
@click.option("--players", is_flag=True, help="Only what every player may know.")
@click.option("--as", "user", metavar="USER", help="Only what this player may know.")
@click.option("--format", type=click.Choice(["md", "html", "json"]), help="By default, as the file is named.")
@_output_option
@with_target
def recap(
    target: Target,
    encounter: str | None,
    players: bool,
    user: str | None,
    format: "RecapFormat | None",
    output: Path | None,
) -> None:
    """Write the story of an encounter.

    ENCOUNTER is a name or an id; without it, the one changed last.
    """
    id = _find(target.client(), encounter)
    format = format or _FORMATS.get(output.suffix.lower() if output else "", "md")
    try:
        written = target.client(as_user="" if players else user).recap(id, format)
    except Refusal as refusal:
        if refusal.code != "not_found":
            raise
        raise invalid("That encounter has not started, so the players know nothing of it.") from None
    write_file(output, written.encode())


@click.command()
@click.argument("file", required=False, type=click.Path(path_type=Path))
@data_option
def backup(file: Path | None, data: Path) -> None:
    """Copy all saved data to one file, even during play."""
    from ..store import backups, database

    if file is None or file.is_dir():
        file = backups.free_name(file or data / backups.FOLDER)
    database.backup(data, file)
    click.echo(f"Saved {file}.")


def _find(client: "Client", wanted: str | None) -> str:
    listed = client.list_encounters()
    if wanted is None:
        if not listed:
            raise invalid("This table has no encounters. `turnline list` names the other tables.")
        return listed[0].id
    named = [one.id for one in listed if one.name.casefold() == wanted.strip().casefold()]
    if len(named) > 1:
        raise invalid(f"Several encounters are called “{wanted}”. Give an id: {', '.join(named)}.")
    try:
        return named[0] if named else client.view(wanted).id
    except Refusal as refusal:
        if refusal.code != "not_found":
            raise
        raise invalid(
            f"There is no encounter “{wanted}” at this table. `turnline list` shows them."
        ) from None
