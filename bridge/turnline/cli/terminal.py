"""What commands read and write: files, and tables in the terminal."""

import sys
import time
from collections.abc import Iterable, Sequence
from pathlib import Path

import click

from ..engine.errors import invalid
from ..engine.language import english


def say(text: str, err: bool = False) -> None:
    """The command line speaks English."""
    click.echo(english(text), err=err)


def read_file(path: Path) -> bytes:
    """The path "-" is standard input."""
    try:
        return sys.stdin.buffer.read() if str(path) == "-" else path.read_bytes()
    except OSError as error:
        raise invalid(f"Turnline cannot read {path}: {error.strerror}.") from None


def write_file(path: Path | None, content: bytes) -> None:
    """Without a path, this writes to standard output, in UTF-8 unless that is a terminal."""
    if path is None:
        click.echo(content.decode() if sys.stdout.isatty() else content, nl=False)
        return
    try:
        path.write_bytes(content)
    except OSError as error:
        raise invalid(f"Turnline cannot write {path}: {error.strerror}.") from None
    click.echo(f"Saved {path}.")


def show_table(titles: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    lines = [titles, *([english(str(cell)) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        click.echo("  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)).rstrip())


def local_time(seconds: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(seconds))
