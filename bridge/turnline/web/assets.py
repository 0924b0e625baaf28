"""What anyone may fetch without a key: the web table, portraits, and the tabletops' packages."""

import gzip
from collections.abc import Callable, Mapping
from html import escape

import msgspec
from flask import Blueprint, Response, request, send_from_directory

from ..add_ons import packing
from ..bundled import VTT_MODULE
from ..engine.errors import Refusal
from ..engine.text import t
from ..service import portraits
from . import bundle
from .api.common import bridge, download, json

assets = Blueprint("assets", __name__)

# Python on Windows takes media types from the registry, where other programs often break them.
_TYPES = {"js": "text/javascript", "css": "text/css", "json": "application/json", "svg": "image/svg+xml"}
FOR_GOOD = "public, max-age=31536000, immutable"
_PROBE = "web/probe-worker.js"
"""This worker tries out a tunnel's address. It holds no key, and nothing else may call another host."""


def _address() -> str:
    """The address that the caller used. A proxy hides it, so then the public address stands in."""
    return bridge().public_address or request.host_url.rstrip("/")


@assets.get("/")
def page() -> Response:
    html = (VTT_MODULE / "web/index.html").read_text("utf-8")
    built = bundle.current()
    languages = escape(msgspec.json.encode(built.languages).decode())
    html = html.replace("VERSION", built.version).replace("LANGUAGES", languages)
    return Response(html, mimetype="text/html")


@assets.get("/page/<version>/<path:name>")
def page_file(version: str, name: str) -> Response:
    """A browser keeps these for good, since the page names a new version after any change."""
    built = bundle.current()
    if zipped := built.zipped.get(name):
        takes_zip = request.accept_encodings["gzip"] > 0
        response = Response(zipped if takes_zip else gzip.decompress(zipped), mimetype=_type_of(name))
        response.headers["Vary"] = "Accept-Encoding"
        if takes_zip:
            response.headers["Content-Encoding"] = "gzip"
    else:
        response = static(name)
    if version == built.version:
        response.headers["Cache-Control"] = FOR_GOOD
    return response


def _type_of(name: str) -> str | None:
    return _TYPES.get(name.rpartition(".")[2])


@assets.get("/static/<path:name>")
def static(name: str) -> Response:
    response = send_from_directory(VTT_MODULE, name, mimetype=_type_of(name))
    if name == _PROBE:
        response.headers["Content-Security-Policy"] = "default-src 'none'; connect-src http: https: ws: wss:"
    return response


@assets.get("/portraits/<id>")
def portrait(id: str) -> Response:
    """An image element can send no key, so knowing the address is the right to see it."""
    image = bridge().service.store.portraits.image(id)
    if image is None:
        raise Refusal(t("There is no such portrait."), code="not_found")
    answer = Response(image, mimetype=portraits.media_type(image))
    answer.set_etag(id)
    answer.make_conditional(request)
    return answer


@assets.get("/foundry/module.json")
def foundry_manifest() -> Response:
    return json(packing.foundry_manifest(_address()))


@assets.get("/foundry/turnline.zip")
def foundry_zip() -> Response:
    return _packed(packing.foundry_files, "turnline.zip")


@assets.get("/planarally/turnline.pam")
def planarally_mod() -> Response:
    return _packed(packing.planarally_files, "turnline.pam")


def _packed(files: Callable[[str], Mapping[str, bytes]], name: str) -> Response:
    bridge().rates.count_package()
    return download(packing.zipped(files(_address())), "application/zip", name)
