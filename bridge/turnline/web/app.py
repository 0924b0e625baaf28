"""The Flask application: routes, the socket, and the headers and errors that they all share."""

import logging
from typing import Any

from flask import Flask, Response, request
from flask_sock import Sock
from werkzeug.exceptions import HTTPException
from wsproto.utilities import RemoteProtocolError

from ..engine.errors import Code, Refusal, invalid
from ..engine.text import t
from .api import api
from .api.common import json, language
from .assets import FOR_GOOD, assets
from .bridge import Bridge
from .http_handler import ON_AUTHENTICATED
from .library_adapter import SERVER_OPTIONS
from .session import FAULT, Session

log = logging.getLogger("turnline")

STATUS: dict[Code, int] = {
    "invalid": 400,
    "unauthorized": 401,
    "forbidden": 403,
    "not_found": 404,
    "stale": 409,
    "too_large": 413,
    "refused": 422,
    "too_fast": 429,
    "unavailable": 503,
}

HEADERS = {
    # There are no cookies, so any page may call the bridge: without a key it gets nothing.
    "Access-Control-Allow-Origin": "*",
    "Cache-Control": "no-cache",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: http: https:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
PREFLIGHT = {
    "Access-Control-Allow-Headers": "Authorization, Content-Type",
    "Access-Control-Allow-Methods": "GET, POST, PUT, PATCH, DELETE",
    "Access-Control-Allow-Private-Network": "true",
    "Access-Control-Max-Age": "7200",
}
_HANDSHAKE = ("HTTP_CONNECTION", "HTTP_UPGRADE", "HTTP_SEC_WEBSOCKET_KEY", "HTTP_SEC_WEBSOCKET_VERSION")


def create_app(bridge: Bridge) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.extensions["turnline"] = bridge
    app.config["SOCK_SERVER_OPTIONS"] = dict(SERVER_OPTIONS)
    app.register_blueprint(api)
    app.register_blueprint(assets)
    app.before_request(_trim_handshake)
    app.after_request(_add_headers)
    app.register_error_handler(Exception, _error_response)

    def serve_socket(ws: Any) -> None:
        Session(bridge, ws).run(request.environ[ON_AUTHENTICATED])

    Sock(app).route("/ws")(serve_socket)
    return app


def _trim_handshake() -> None:
    """Hides other headers from the library, which would accept compression and fails on odd text.

    Compression would let a small message unpack into a huge one.
    """
    environ = request.environ
    if request.path == "/ws":
        for name in [name for name in environ if name.startswith("HTTP_") and name not in _HANDSHAKE]:
            del environ[name]
        environ["HTTP_HOST"] = "turnline"


def _add_headers(response: Response) -> Response:
    is_kept = response.headers.get("Cache-Control") == FOR_GOOD
    response.headers.update(HEADERS | PREFLIGHT if request.method == "OPTIONS" else HEADERS)
    if is_kept:
        response.headers["Cache-Control"] = FOR_GOOD
    response.headers.setdefault("Content-Security-Policy", POLICY)
    if "Authorization" in request.headers:
        response.headers["Cache-Control"] = "no-store"
    return response


def _error_response(error: Exception) -> Response:
    status = None
    if isinstance(error, Refusal):
        refusal = error
    elif isinstance(error, RemoteProtocolError):
        refusal = invalid(t("This is not a WebSocket handshake: {error}.", error=error))
    elif isinstance(error, HTTPException):
        refusal, status = _from_http(error), error.code
    else:
        log.error("A request could not be handled.", exc_info=error)
        refusal = FAULT
    return json({"error": refusal.as_dict(language())}, status or STATUS[refusal.code])


def _from_http(error: HTTPException) -> Refusal:
    if error.code == 404:
        return Refusal(t("There is no such route."), code="not_found")
    if error.code == 413:
        return Refusal(
            t("The limit for this request is {most} bytes.", most=request.max_content_length),
            code="too_large",
        )
    return invalid(error.description or error.name)
