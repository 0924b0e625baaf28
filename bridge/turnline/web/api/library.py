"""Routes that keep a table's library."""

from flask import Blueprint, Response

from ... import schemas
from ...engine.validation import load, whole
from ...service.campaign import library
from .common import done, find_caller, find_gm, json, read_body, service

routes = Blueprint("library", __name__)
_TEMPLATE = schemas.EditSchema.from_dict({"member": whole()})()


@routes.get("/library/<kind>")
def list_entries(kind: str) -> Response:
    return json({"entries": library.entries(service(), find_caller(), kind)})


@routes.put("/library/<kind>/<path:name>")
def save_entry(kind: str, name: str) -> Response:
    caller = find_gm()
    library.save(service(), caller, kind, load(schemas.LABEL, {"name": name})["name"], read_body())
    return done()


@routes.patch("/library/template/<path:name>")
def change_template(name: str) -> Response:
    caller = find_gm()
    library.change_template(service(), caller, name, load(_TEMPLATE, read_body()))
    return done()


@routes.delete("/library/<kind>/<path:name>")
def delete_entry(kind: str, name: str) -> Response:
    library.delete(service(), find_caller(), kind, name)
    return done()
