"""The `turnline` command. Each command imports what is slow to load only when it runs."""

import io
import sys
from typing import Any

import click

from ..engine.errors import Refusal
from .check import check, read_files
from .doctor import doctor
from .encounters import backup, export, import_file, list_encounters, recap
from .foundry import install_foundry
from .keys import keys, link
from .serve import serve


class _Turnline(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        for stream in (sys.stdout, sys.stderr):
            # On Windows, output that goes to a pipe or a file has only the letters of an old code page.
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="replace")
        serves = not args or (args[0].startswith("--") and args[0] not in ("--help", "--version"))
        return super().parse_args(ctx, ["serve", *args] if serves else args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Refusal as refusal:
            raise click.ClickException(refusal.message) from None


@click.group(cls=_Turnline, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="turnline", message="Turnline %(version)s")
def main() -> None:
    """Turnline keeps the turn order for games that a sorted list cannot run.

    Without a command, it runs the bridge.
    """


for command in (serve, check, import_file, export, recap, list_encounters, link, keys, backup):
    main.add_command(command)
main.add_command(install_foundry)
main.add_command(doctor)
main.add_command(read_files)
