"""Routes for a table's characters and their portraits."""

from flask import Blueprint, Response, request
from marshmallow import Schema

from ... import schemas
from ...engine import limits
from ...engine.validation import Flag, Text, load, several
from ...service import copies, portraits
from ...service.campaign import characters
from .common import done, find_gm, json, open_encounter, read_body, read_bytes, read_choices, service

routes = Blueprint("party", __name__)

_CHARACTER = schemas.EditSchema.from_dict({"game": Text(), "benched": Flag()})()
_REST = Schema.from_dict({"characters": several(Text(), limits.CHARACTERS)})()
_KEEP = Schema.from_dict({"rest": Flag(), "namesakes": schemas.namesakes()})()
_OWNER = Schema.from_dict({"name": Text(required=True), "user": Text(required=True)})()


@routes.get("/characters")
def list_characters() -> Response:
    return json({"characters": characters.listing(service(), find_gm())})


@routes.post("/characters")
def create_character() -> Response:
    caller = find_gm()
    return json({"id": characters.create(service(), caller, load(_CHARACTER, read_body()))}, 201)


@routes.patch("/characters/<id>")
def change_character(id: str) -> Response:
    caller = find_gm()
    characters.change(service(), caller, id, load(_CHARACTER, read_body()))
    return done()


@routes.delete("/characters/<id>")
def delete_character(id: str) -> Response:
    characters.delete(service(), find_gm(), id)
    return done()


@routes.post("/rest")
def rest() -> Response:
    caller = find_gm()
    characters.rest(service(), caller, read_choices(_REST).get("characters"))
    return done()


@routes.post("/owners")
def give_to_player() -> Response:
    caller = find_gm()
    characters.give_to_player(service(), caller, **load(_OWNER, read_body()))
    return done()


@routes.post("/encounters/<id>/party")
def keep_party(id: str) -> Response:
    _, caller = open_encounter(id)
    caller.require_gm()
    copies.keep_party(service(), caller, id, **read_choices(_KEEP))
    return done()


@routes.post("/portraits")
def upload_portrait() -> Response:
    caller = find_gm()
    request.max_content_length = portraits.LARGEST
    return json({"address": portraits.upload(service().store, caller.table, read_bytes())}, 201)
