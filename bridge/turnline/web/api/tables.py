"""The owner's routes that list, make, name and delete tables."""

from flask import Blueprint, Response
from marshmallow import Schema

from ...engine.validation import Text, load
from ...service.access import not_found
from ...service.campaign import groups
from ...store import backups
from .common import bridge_for_owner, done, find_gm, json, read_body, service
from .keys import expel

routes = Blueprint("tables", __name__)
_NEW = Schema.from_dict({"name": Text(required=True), "game": Text()})()
_CHANGES = Schema.from_dict({"name": Text(), "game": Text()})()


@routes.get("/tables")
def list_tables() -> Response:
    listed = groups.listing(bridge_for_owner().service)
    return json({"tables": [one.table for one in listed], "groups": listed})


@routes.post("/tables")
def create_table() -> Response:
    bridge_for_owner()
    return json({"table": groups.create(service(), load(_NEW, read_body()))}, 201)


@routes.patch("/tables/<path:table>")
def change_table(table: str) -> Response:
    caller = find_gm()
    if not caller.reaches(table):
        raise not_found("group")
    changes = load(_CHANGES, read_body())
    if "name" in changes:
        # A name has to differ from the other groups', which only the owner may know.
        bridge_for_owner()
    groups.change(service(), table, changes)
    return done()


@routes.delete("/tables/<path:table>")
def delete_table(table: str) -> Response:
    here = bridge_for_owner()
    groups.find(here.service, table)
    backups.make(here.folder, "deleting")
    keys = here.service.store.keys.at(table)
    groups.delete(here.service, find_gm(), table)
    for key in keys:
        expel(key.id)
    return done()
