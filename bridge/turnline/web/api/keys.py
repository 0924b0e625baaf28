"""Routes that make, list and withdraw keys."""

import segno
from flask import Blueprint, Response
from marshmallow import Schema
from msgspec.structs import asdict

from ... import schemas
from ...engine.validation import Text, load
from ...store.keys import Key
from .common import bridge, done, find_caller, find_gm, json, read_body, service

routes = Blueprint("keys", __name__)
_LINK = Schema.from_dict({"key": Text(required=True)})()


def _link(secret: str) -> dict[str, str]:
    link = bridge().link(secret)
    return {"link": link, "qr": segno.make(link, error="m").svg_data_uri(scale=6, light="#fff")}


def _issued(key: Key, secret: str) -> dict[str, str]:
    return {"id": key.id, "key": secret} | _link(secret)


def expel(key: str) -> None:
    for session in [session for session in bridge().sessions if session.key == key]:
        session.expel()


@routes.post("/keys")
def grant_key() -> Response:
    caller = find_gm()
    asked = load(schemas.KEY, read_body())
    key, secret = service().access.grant(caller.at(asked.get("table")), asked["user"], asked["role"])
    return json(_issued(key, secret), 201)


@routes.post("/links")
def make_link() -> Response:
    """It does not check the key, so it cannot be used to guess one."""
    find_gm()
    return json(_link(load(_LINK, read_body())["key"]))


@routes.get("/keys")
def list_keys() -> Response:
    keys, connected = service().access.keys(find_caller()), {session.key for session in bridge().sessions}
    return json({"keys": [asdict(key) | {"connected": key.id in connected} for key in keys]})


@routes.post("/keys/<id>/rotate")
def rotate_key(id: str) -> Response:
    issued = _issued(*service().access.rotate(find_caller(), id))
    expel(id)
    return json(issued, 201)


@routes.delete("/keys/<id>")
def revoke_key(id: str) -> Response:
    service().access.revoke(find_caller(), id)
    expel(id)
    return done()
