"""`turnline doctor`: checks each link between the bridge and Foundry, and says how to mend a broken one."""

import json
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click

from .. import home
from ..add_ons import foundry_folder
from ..engine.errors import Refusal
from ..schemas import PROTOCOL
from .foundry import foundry_option
from .options import Target, with_target

if TYPE_CHECKING:
    from ..client import Client

Finding = tuple[Literal["ok", "note", "FAULT"], str]
TIMEOUT = 10

_BROWSER = """
Only the browser can see the rest. If Foundry still does not connect:
- Allow local network access when the browser asks, or in the site settings left of the address bar.
- An https Foundry reaches only a bridge on the same computer, or one behind https. Safari reaches neither
  unless the bridge is behind https.
- Chrome keeps a public http Foundry away from your computer. Put Foundry behind https.
- If the module says that the key is wrong, paste the link that `turnline link` prints."""


@click.command()
@foundry_option
@with_target
def doctor(target: Target, foundry_data: Path | None) -> None:
    """Find out why something does not connect."""
    faults = 0
    for verdict, text in (*_bridge(target), _module(foundry_data)):
        click.echo(f"{verdict:<6}{text}")
        faults += verdict == "FAULT"
    click.echo(_BROWSER)
    click.get_current_context().exit(1 if faults else 0)


def _bridge(target: Target) -> Iterator[Finding]:
    from ..client import Client

    try:
        health = Client(target.address, "", timeout=TIMEOUT).health()
        yield "ok", f"The bridge is running at {target.address}."
        yield _versions(health.version, health.protocol)
        if health.protocol == PROTOCOL:
            yield from _with_key(target.client(timeout=TIMEOUT))
    except Refusal as refusal:
        wrong = "The bridge does not take this key. Give --data or TURNLINE_KEY as the bridge was given them."
        keyed = refusal.code == "unauthorized" and home.known_key(target.data)
        yield "FAULT", wrong if keyed else refusal.message


def _versions(running: str, protocol: int) -> Finding:
    if (running, protocol) == (version("turnline"), PROTOCOL):
        return "ok", f"The bridge and this command are both version {running}."
    return "FAULT", f"The bridge is version {running} and this command is {version('turnline')}. Restart it."


def _with_key(client: "Client") -> Iterator[Finding]:
    me = client.me()
    yield "ok", "The bridge takes the key."
    if _in_time(lambda: _socket_answers(client)):
        yield "ok", "Its WebSocket answers."
    else:
        yield "FAULT", "Its WebSocket does not answer. Let /ws through any proxy, firewall or antivirus."
    for problem in client.problems():
        yield "FAULT", problem
    if me.network:
        yield "ok", f"Other devices use {me.address}. If they cannot, let Turnline through the firewall."
    else:
        yield "note", "Only this computer can connect, which is all that Foundry needs. Phones need --lan."


def _socket_answers(client: "Client") -> bool:
    import simple_websocket

    # The library lets through whatever its socket and its parser raise.
    with suppress(Exception):
        socket = simple_websocket.Client.connect(f"ws{client.address.removeprefix('http')}/ws")
        try:
            socket.send(json.dumps({"type": "hello", "protocol": PROTOCOL, "key": client.key}))
            return bool(json.loads(socket.receive(TIMEOUT))["type"] == "view")
        finally:
            socket.close()
    return False


def _in_time(check: Callable[[], bool]) -> bool:
    """Runs a check with a time limit, because the socket library would wait for ever on a handshake."""
    results: list[bool] = []
    thread = threading.Thread(target=lambda: results.append(check()), daemon=True)
    thread.start()
    thread.join(2 * TIMEOUT)
    return any(results)


def _module(foundry_data: Path | None) -> Finding:
    try:
        folder = foundry_folder.find(foundry_data)
    except Refusal as refusal:
        if foundry_data:
            return "FAULT", refusal.message
        return "note", "Foundry's data was not found. If it is on this computer, give --foundry-data."
    match foundry_folder.state(folder):
        case "missing":
            return "FAULT", f"The module is not in {folder.parent}. Run `turnline install-foundry`."
        case "outdated":
            advice = "Run `turnline install-foundry`."
            return "FAULT", f"The module in {folder} is out of date or damaged. {advice}"
    return "ok", f"The module in {folder} is current."
