"""`turnline serve`: runs the bridge."""

import os
import sqlite3
import sys
import threading
import time
import webbrowser
from functools import partial
from pathlib import Path
from urllib.parse import quote

import click

from .. import home
from ..engine.errors import Refusal
from .options import data_option
from .terminal import say


@click.command()
@click.option("--host", help="The address to listen on. By default, as the page This computer has chosen.")
@click.option("--port", default=home.PORT, type=click.IntRange(0, 65535), show_default=True)
@click.option("--lan", is_flag=True, help="Let phones and laptops on the home network in.")
@click.option("--address", help="What links start with, behind a proxy: https://turnline.example.org")
@data_option
@click.option("--no-browser", is_flag=True, help="Do not open the GM's page.")
@click.option("--restore", is_flag=True, help="If the store is damaged, go back to the latest backup.")
def serve(
    host: str | None, port: int, lan: bool, address: str | None, data: Path, no_browser: bool, restore: bool
) -> None:
    """Run the bridge."""
    from ..web import server
    from ..web.bridge import Bridge

    def ready(bridge: Bridge, link: str) -> None:
        click.echo(f"Turnline is running at {bridge.address}. Keep this window open; Ctrl-C stops it.")
        # The link holds the owner's key, which must not end up in a log.
        if sys.stdout.isatty() and "TURNLINE_KEY" not in os.environ:
            click.echo(f"The GM's page: {link}")
        else:
            click.echo("`turnline link` prints the link to the GM's page.")
        for problem in bridge.service.catalog.problems:
            say(problem, err=True)
        if bridge.network and bridge.guesses.weak_owner_key:
            click.echo("The owner's key could be guessed. Choose a long, random one.", err=True)
        if not no_browser:
            threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()

    run = partial(server.serve, "0.0.0.0" if lan else host, port, data, address, ready)
    try:
        run()
    except Refusal as refusal:
        if _restore(data, refusal, restore):
            return run()
        # Someone who double-clicks again wants the page. A script, or a new setting, needs the refusal.
        if no_browser or lan or host or address or not (link := _running(data)):
            raise
        click.echo("Turnline is running already, so this opens its page.")
        webbrowser.open(link)


def _restore(data: Path, refusal: Refusal, agreed: bool) -> bool:
    """A store that does not open has no page on which to restore it, so the question is asked here."""
    from ..store import restoring

    if not (isinstance(refusal.__cause__, sqlite3.Error) and restoring.is_damaged(data)):
        return False
    if not (backup := restoring.latest_sound(data)):
        return False
    since = time.strftime("%Y-%m-%d %H:%M", time.localtime(backup.time))
    offer = f"The latest backup is of {since}. Whatever was played since then would be lost."
    if not agreed and not sys.stdin.isatty():
        raise Refusal(f"{refusal.message} {offer} To go back to it, start with --restore.")
    if not agreed and not click.confirm(f"{refusal.message}\n{offer} Go back to it?"):
        return False
    with restoring.staged(data, backup.name) as copy:
        restoring.replace_store(data, copy)
    click.echo(f"The backup of {since} is restored. The damaged store is kept among the backups.")
    return True


def _running(data: Path) -> str | None:
    """The owner's link to a bridge that is running on this data."""
    from ..client import Client

    address = home.known_address(data)
    try:
        # A bridge that is still starting answers this once it has made its key.
        Client(address, "", timeout=10).health()
        key = home.known_key(data) or ""
        Client(address, key, timeout=10).me()
    except Refusal:
        return None
    return f"{address}/#key={quote(key, safe='')}"
