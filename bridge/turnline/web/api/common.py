"""What every route does: find out who is calling, read what they sent, and answer."""

from typing import Any
from urllib.parse import quote

import msgspec
from flask import Response, abort, current_app, request
from marshmallow import Schema

from ... import languages, schemas
from ...engine.errors import forbidden
from ...engine.language import Language
from ...engine.text import MESSAGE, t
from ...engine.validation import load
from ...service import Caller, Encounter, Service
from .. import limits
from ..bridge import Bridge

_MESSAGE = msgspec.json.encode(MESSAGE).strip(b'"')


def bridge() -> Bridge:
    found: Bridge = current_app.extensions["turnline"]
    return found


def service() -> Service:
    return bridge().service


def read_query() -> dict[str, Any]:
    return load(schemas.QUERY, request.args.to_dict()) if request.query_string else {}


def language() -> Language:
    return languages.find(request.args.get("lang"))


def _key_holder() -> Caller:
    scheme, _, key = request.headers.get("Authorization", "").partition(" ")
    return bridge().caller(key.strip() if scheme.lower() == "bearer" else None)


def find_caller() -> Caller:
    holder, query = _key_holder(), read_query()
    caller = holder.reading(language()).at(query.get("table")).acting_as(query.get("as_user"))
    bridge().rates.count(caller)
    request.max_content_length = limits.message_bytes(caller)
    return caller


def find_gm() -> Caller:
    caller = find_caller()
    caller.require_gm()
    return caller


def bridge_for_owner() -> Bridge:
    if not find_gm().is_owner:
        raise forbidden(t("Only the owner of this bridge can do that."))
    return bridge()


def read_bytes() -> bytes:
    data = request.get_data()
    # Werkzeug cuts a body of unstated length off at the limit, without a word.
    if request.content_length is None and len(data) == request.max_content_length:
        abort(413)
    # The key may have been withdrawn while a slow body came in.
    _key_holder()
    return data


def read_body() -> Any:
    return schemas.parse(read_bytes())


def read_choices(schema: Schema) -> dict[str, Any]:
    """A body that may be left out altogether."""
    data = read_bytes()
    choices: dict[str, Any] = load(schema, schemas.parse(data)) if data else {}
    return choices


def json(value: Any, status: int = 200) -> Response:
    """Messages that are still in the value are put into the caller's language."""
    body = value if isinstance(value, bytes) else msgspec.json.encode(value)
    if not isinstance(value, bytes) and _MESSAGE in body:
        body = msgspec.json.encode(language().say_all(msgspec.json.decode(body)))
    return Response(body, status, content_type="application/json")


def done() -> Response:
    return Response(status=204)


def download(body: bytes | str, kind: str, name: str) -> Response:
    saved_as = f"attachment; filename*=UTF-8''{quote(name, safe='')}"
    return Response(body, mimetype=kind, headers={"Content-Disposition": saved_as})


def open_encounter(id: str) -> tuple[Encounter, Caller]:
    caller = find_caller()
    return service().encounter(caller, id), caller
