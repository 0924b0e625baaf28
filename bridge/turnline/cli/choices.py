"""The options that settle a file's doubts, and the printing of those doubts."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from ..decoding import CODE_PAGES
from ..engine.errors import invalid
from ..files.previews import LAYOUTS, Choices, Preview
from ..schemas import Document
from .terminal import say

_OPTIONS = (
    click.option("--column", multiple=True, metavar="TITLE=MEANING", help="What a column holds, or skip."),
    click.option("--sheet", default="", help="The sheet or list to read, if the file has several."),
    click.option("--layout", type=click.Choice(LAYOUTS), help="How the combatants are laid out."),
    click.option("--code-page", type=click.Choice(list(CODE_PAGES)), help="The alphabet, if not Unicode."),
    click.option("--pick", multiple=True, metavar="NAME", help="Take only those of this name."),
    click.option("--roll", is_flag=True, help="Roll health even where an average is given."),
)

Previewer = Callable[[Choices], Preview]
Look = Callable[[Previewer], Preview]


def with_choices(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command those options, and the argument `look`, which previews a file by them."""

    @wraps(command)
    def run(
        *args: Any,
        column: tuple[str, ...],
        sheet: str,
        layout: str | None,
        code_page: str | None,
        pick: tuple[str, ...],
        roll: bool,
        **more: Any,
    ) -> None:
        if not all("=" in one for one in column):
            raise invalid('Write --column as TITLE=MEANING, such as --column "Lurking=hidden".')
        columns = {
            title.strip(): meaning.strip() for title, _, meaning in (c.rpartition("=") for c in column)
        }
        choices = Choices(columns, code_page or "", sheet, layout or "", roll=roll)
        command(*args, look=lambda preview: _look(preview, choices, pick), **more)

    for option in reversed(_OPTIONS):
        run = option(run)
    return run


def _look(preview: Previewer, choices: Choices, wanted: tuple[str, ...]) -> Preview:
    seen = preview(choices)
    if not wanted or not seen.entries:
        return seen
    names = [entry.name.casefold() for entry in seen.entries]
    for name in wanted:
        if name.casefold() not in names:
            raise invalid(f"Nobody in the file is called “{name}”.")
    choices.picks = [at for at, name in enumerate(names) if name in map(str.casefold, wanted)]
    return preview(choices)


def accepted(file: Path, seen: Preview) -> Document:
    """Prints the doubts as warnings, or refuses with the first that blocks."""
    for doubt in seen.doubts:
        if doubt.blocks:
            settles = doubt.column and doubt.entry is None
            raise invalid(doubt.text + (f' Use --column "{doubt.column}=MEANING".' if settles else ""))
        say(f"Warning: {file}: {doubt.text}", err=True)
    assert seen.document
    return seen.document
