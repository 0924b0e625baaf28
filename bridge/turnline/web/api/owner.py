"""The routes of the owner's page: who can reach the bridge, Foundry's module, backups, and stopping."""

from typing import Any

import gevent
from flask import Blueprint, Response, request
from marshmallow import Schema

from ... import home
from ...add_ons import foundry_folder
from ...engine.errors import Refusal
from ...engine.text import t
from ...engine.validation import Flag, Text, load
from ...store import backups, restoring
from ..bridge import Bridge
from ..listener import EVERYWHERE, HERE, is_loopback
from .about import VERSION
from .common import bridge, bridge_for_owner, done, json, read_body

routes = Blueprint("owner", __name__)

_NETWORK = Schema.from_dict({"open": Flag(required=True)})()
_ADDRESS = Schema.from_dict({"address": Text(300, required=True, allow_none=True)})()
_GROUP = Schema.from_dict({"table": Text()})()
_FOUNDRY = Schema.from_dict({"folder": Text(1000, empty=True)})()


@routes.get("/instance")
def instance() -> Response:
    return json({"instance": bridge().instance})


@routes.get("/owner")
def status() -> Response:
    here = bridge_for_owner()
    here.service.catalog.refresh()
    listener = here.listener
    return json(
        {
            "version": VERSION,
            "instance": here.instance,
            "folder": str(here.folder.absolute()),
            "port": listener.port,
            "home_network": not is_loopback(listener.host),
            "home_address": listener.shared_url if listener.is_shared else None,
            "public_address": here.public_address,
            "weak_key": here.guesses.weak_owner_key,
            "problems": here.service.catalog.problems,
            "foundry": _foundry(here),
            "backup_folder": str(here.folder.absolute() / backups.FOLDER),
            "backups": backups.listing(here.folder),
        }
    )


def _foundry(here: Bridge) -> dict[str, Any]:
    settings = home.read_settings(here.folder)
    try:
        folder = foundry_folder.find(settings.foundry_data)
    except Refusal:
        return {"state": "unfound", "folder": None}
    return {"state": foundry_folder.state(folder), "folder": str(folder)}


@routes.put("/owner/network")
def set_network() -> Response:
    here = bridge_for_owner()
    wanted = load(_NETWORK, read_body())["open"]
    if not wanted and not is_loopback(request.remote_addr or ""):
        raise Refusal(t("That would shut you out. Do it on the computer that runs Turnline."))
    if wanted == is_loopback(here.listener.host):
        here.listener.move(EVERYWHERE if wanted else HERE)
        home.note_address(here.folder, here.listener.local_url)
    home.change_settings(here.folder, home_network=wanted)
    return done()


@routes.put("/owner/address")
def set_address() -> Response:
    here = bridge_for_owner()
    given = load(_ADDRESS, read_body())["address"]
    address = home.public_address(given, "address") if given else None
    home.change_settings(here.folder, address=address)
    here.public_address = address
    return done()


@routes.post("/owner/foundry")
def install_module() -> Response:
    here = bridge_for_owner()
    # Windows Explorer puts quotes around a path that it copies.
    named = load(_FOUNDRY, read_body()).get("folder", "").strip('"')
    named = named or home.read_settings(here.folder).foundry_data
    foundry_folder.install(foundry_folder.find(named), here.listener.local_url)
    home.change_settings(here.folder, foundry_data=named)
    return done()


@routes.post("/owner/backups")
def make_backup() -> Response:
    return json({"name": backups.make(bridge_for_owner().folder).name}, 201)


@routes.get("/owner/backups/<name>")
def plan_restore(name: str) -> Response:
    return json(backups.on_thread(restoring.plan, bridge_for_owner().folder, name))


@routes.post("/owner/backups/<name>/restore")
def restore_backup(name: str) -> Response:
    here = bridge_for_owner()
    here.restore(name, load(_GROUP, read_body() if request.content_length else {}).get("table"))
    return done()


@routes.post("/owner/stop")
def stop() -> Response:
    stopping = bridge_for_owner().stopping
    answer = done()
    # The bridge stops only once the answer has gone out.
    answer.call_on_close(lambda: gevent.spawn(stopping.set))
    return answer
