"""Routes that move a fight in or out as a file: recaps, exports and imports."""

from flask import Blueprint, Response, request

from ... import recap
from ...files import child, reading
from ...service import exports
from .common import download, find_gm, json, open_encounter, read_bytes, read_query, service

routes = Blueprint("transfers", __name__)
_RECAP_TYPES = {"md": "text/markdown", "html": "text/html", "json": "application/json"}


@routes.get("/encounters/<id>/recap")
def recap_file(id: str) -> Response:
    (encounter, caller), format = open_encounter(id), read_query().get("format", "md")
    written = recap.write(encounter, caller.viewer, format)
    return download(written, _RECAP_TYPES[format], f"{encounter.record.name}.{format}")


@routes.get("/encounters/<id>/export")
def export(id: str) -> Response:
    encounter, caller = open_encounter(id)
    name = f"{encounter.record.name}.turnline.json"
    return download(exports.export(service(), caller, id), "application/json", name)


@routes.post("/imports")
def import_export() -> Response:
    caller = find_gm()
    request.max_content_length = exports.LARGEST
    export = child.run(reading.export_in, read_bytes())
    return json({"id": exports.import_export(service(), caller, export)}, 201)
