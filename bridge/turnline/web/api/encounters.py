"""Routes that list, make, copy, show, rename and delete encounters."""

from flask import Blueprint, Response
from marshmallow import Schema

from ... import schemas
from ...engine.validation import Flag, Text, load
from ...service import copies
from ...store import backups
from .common import bridge, done, find_caller, find_gm, json, open_encounter, read_body, read_choices, service

routes = Blueprint("encounters", __name__)
_DUPLICATE = Schema.from_dict({"rehearsal": Flag()})()
_NEXT = Schema.from_dict({"name": Text(empty=True), "rest": Flag(), "namesakes": schemas.namesakes()})()


@routes.get("/encounters")
def list_encounters() -> Response:
    return json({"encounters": service().listing(find_caller())})


@routes.post("/encounters")
def create_encounter() -> Response:
    caller = find_gm()
    schemas.refuse_telling_ids(body := read_body())
    return json({"id": service().create(caller, load(schemas.DOCUMENT, body))}, 201)


@routes.patch("/encounters/<id>")
def relabel(id: str) -> Response:
    _, caller = open_encounter(id)
    caller.require_gm()
    changes = load(schemas.LABEL, read_body())
    service().encounter(caller, id).relabel(**changes)
    return done()


@routes.delete("/encounters/<id>")
def delete_encounter(id: str) -> Response:
    service().delete(find_caller(), id, lambda: backups.make_before_deleting_a_fight(bridge().folder))
    return done()


@routes.get("/encounters/<id>/document")
def document(id: str) -> Response:
    return json(service().document(find_caller(), id))


@routes.post("/encounters/<id>/duplicate")
def duplicate(id: str) -> Response:
    _, caller = open_encounter(id)
    caller.require_gm()
    return json({"id": copies.duplicate(service(), caller, id, **read_choices(_DUPLICATE))}, 201)


@routes.post("/encounters/<id>/next")
def next_fight(id: str) -> Response:
    _, caller = open_encounter(id)
    caller.require_gm()
    return json({"id": copies.next_fight(service(), caller, id, **read_choices(_NEXT))}, 201)


@routes.post("/encounters/<id>/show")
def show(id: str) -> Response:
    service().show(find_caller(), id)
    return done()
