"""`turnline install-foundry`: puts the module in Foundry's data folder."""

from pathlib import Path

import click

from .. import home
from ..add_ons import foundry_folder
from ..engine.errors import Refusal, invalid
from .options import data_option

foundry_option = click.option(
    "--foundry-data",
    type=click.Path(path_type=Path),
    help="Foundry's User Data Path, if it is not the usual one.",
)
_WHERE = "Give --foundry-data the User Data Path that Foundry shows under Configure on its Setup screen."


@click.command("install-foundry")
@foundry_option
@data_option
def install_foundry(foundry_data: Path | None, data: Path) -> None:
    """Copy the module into Foundry's data folder."""
    try:
        folder = foundry_folder.find(foundry_data)
    except Refusal as refusal:
        raise invalid(f"{refusal.message} {_WHERE}") from None
    foundry_folder.install(folder, home.known_address(data))
    click.echo(f"The module is in {folder}.")
    click.echo("Restart Foundry, open your world, and tick Turnline under Manage Modules.")
