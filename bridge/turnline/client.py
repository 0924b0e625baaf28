"""A typed client for a bridge's HTTP routes, for scripts and for the command line.

Whatever goes wrong is a `Refusal` with a `code` and a `message`: the bridge's own, or `Unreachable`.
"""

import ipaddress
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, Self, TypeVar
from urllib.parse import quote, urlsplit

import msgspec
import requests
from msgspec import Struct

from . import home
from .engine.errors import Code, Refusal, invalid
from .engine.fields import Field
from .engine.model import Role, Status
from .engine.ruleset import Preset
from .engine.views.model import LineView, View
from .schemas import Document

__all__ = ["Client", "Game", "Health", "Invitation", "Key", "Listing", "Me", "Refusal", "Unreachable", "View"]

T = TypeVar("T")
RecapFormat = Literal["md", "html", "json"]


class Unreachable(Refusal):
    """No bridge answered. A command may or may not have arrived: send it again with the same `id`."""

    def __init__(self, message: str) -> None:
        super().__init__(message, code="unavailable")


class Health(Struct):
    version: str
    protocol: int


class Me(Struct):
    user: str
    role: Role
    table: str
    owner: bool
    address: str
    network: bool


class Game(Struct):
    id: str
    title: str
    summary: str
    stats: list[Field]
    options: list[Field]
    presets: list[Preset] = []
    suggested_preset: str = ""


class Listing(Struct):
    id: str
    name: str
    ruleset: str
    game: str
    status: Status
    source: str
    archived: bool
    combatants: int
    updated: float
    shown: bool = False
    rehearsal: bool = False


class Key(Struct):
    id: str
    table: str
    user: str
    role: Role
    created: float


class Invitation(Struct):
    id: str
    key: str
    link: str


class _Error(Struct):
    code: Code
    message: str
    rule: str | None = None
    confirm: dict[str, Any] | None = None
    field: list[str | int] = []
    reason: str = ""


class _Games(Struct):
    games: list[Game]
    problems: list[str]


class _Page(Struct):
    lines: list[LineView]
    before: int | None


class Client:
    """`table` matters only to the owner's key. With `as_user`, a GM's key gets that player's rights."""

    def __init__(
        self,
        address: str,
        key: str,
        *,
        table: str | None = None,
        as_user: str | None = None,
        timeout: float = 60,
    ) -> None:
        if not (key.isascii() and key.isprintable()):
            raise invalid("A key has only plain letters, digits and signs. Copy it again.", "key")
        self.address = (address if "://" in address else f"http://{address}").partition("#")[0].rstrip("/")
        self.key, self.timeout = key.strip(), timeout
        self._scope = {"table": table, "as": as_user}
        self._session = requests.Session()
        # A proxy cannot reach this computer's loopback, and should not be shown the key.
        self._session.trust_env = not _is_loopback(self.address)
        self._session.auth = self._sign

    @classmethod
    def local(cls, data: Path | None = None, **more: Any) -> Self:
        """Connects as the owner of the bridge that last ran on that data folder."""
        folder = data or home.default_folder()
        return cls(home.known_address(folder), home.known_key(folder) or "", **more)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._session.close()

    # The bridge and its keys

    def health(self) -> Health:
        return self._ask(Health, "GET", "/api/health")

    def me(self) -> Me:
        return self._ask(Me, "GET", "/api/me")

    def list_games(self) -> list[Game]:
        return self._ask(_Games, "GET", "/api/games").games

    def problems(self) -> list[str]:
        """Why any game could not be loaded."""
        return self._ask(_Games, "GET", "/api/games").problems

    def list_tables(self) -> list[str]:
        return self._part(list[str], "tables", "GET", "/api/tables")

    def invite(self, user: str, role: Role = "player") -> Invitation:
        return self._ask(Invitation, "POST", "/api/keys", {"user": user, "role": role})

    def list_keys(self) -> list[Key]:
        return self._part(list[Key], "keys", "GET", "/api/keys")

    def rotate(self, key_id: str) -> Invitation:
        return self._ask(Invitation, "POST", f"/api/keys/{quote(key_id, safe='')}/rotate")

    def revoke(self, key_id: str) -> None:
        self.request("DELETE", f"/api/keys/{quote(key_id, safe='')}")

    # Encounters

    def list_encounters(self) -> list[Listing]:
        return self._part(list[Listing], "encounters", "GET", "/api/encounters")

    def create(self, document: Document | Mapping[str, Any]) -> str:
        return self._part(str, "id", "POST", "/api/encounters", document)

    def duplicate(self, encounter: str, *, rehearsal: bool = False) -> str:
        return self._part(str, "id", "POST", _path(encounter, "/duplicate"), {"rehearsal": rehearsal})

    def next_fight(self, encounter: str, name: str = "", *, rest: bool = False) -> str:
        return self._part(str, "id", "POST", _path(encounter, "/next"), {"name": name, "rest": rest})

    def show(self, encounter: str) -> None:
        self.request("POST", _path(encounter, "/show"))

    def delete(self, encounter: str) -> None:
        self.request("DELETE", _path(encounter))

    def view(self, encounter: str) -> View:
        return self._ask(View, "GET", _path(encounter))

    def command(
        self,
        encounter: str,
        action: str,
        actor: str | None = None,
        args: Mapping[str, Any] | None = None,
        *,
        rolls: Mapping[str, Sequence[int]] | None = None,
        **fields: Any,
    ) -> View:
        """Gives the view after the command. `fields` are its other fields, such as `id` and `force`."""
        command = {"action": action, "actor": actor, "args": args, "rolls": rolls} | fields
        return self._ask(View, "POST", _path(encounter, "/commands"), command)

    def forecast(
        self,
        encounter: str,
        action: str,
        actor: str | None = None,
        args: Mapping[str, Any] | None = None,
        **fields: Any,
    ) -> View:
        """The view that the command would lead to. Nothing is stored or rolled."""
        command = {"action": action, "actor": actor, "args": args} | fields
        return self._ask(View, "POST", _path(encounter, "/forecast"), command)

    def journal(self, encounter: str) -> list[LineView]:
        """Every line, oldest first."""
        pages = [self._ask(_Page, "GET", _path(encounter, "/journal"))]
        while pages[-1].before is not None:
            pages.append(self._ask(_Page, "GET", _path(encounter, "/journal"), before=pages[-1].before))
        return [line for page in reversed(pages) for line in page.lines]

    def past(self, encounter: str, rev: int) -> View:
        return self._ask(View, "GET", _path(encounter, f"/history/{rev}"))

    # Files

    def document(self, encounter: str) -> Document:
        return self._ask(Document, "GET", _path(encounter, "/document"))

    def recap(self, encounter: str, format: RecapFormat = "md") -> str:
        return self.request("GET", _path(encounter, "/recap"), format=format).decode()

    def export(self, encounter: str) -> bytes:
        return self.request("GET", _path(encounter, "/export"))

    def import_export(self, export: bytes) -> str:
        return self._part(str, "id", "POST", "/api/imports", export)

    # Any route

    def request(self, method: str, path: str, body: Any = None, **query: Any) -> bytes:
        """`body` is sent as JSON, unless it is bytes."""
        data = body if body is None or isinstance(body, bytes) else msgspec.json.encode(body)
        try:
            reply = self._session.request(
                method, self.address + path, self._scope | query, data, timeout=self.timeout
            )
        except requests.Timeout:
            raise Unreachable(f"Nothing answered at {self.address} within {self.timeout:g} s.") from None
        except requests.exceptions.SSLError:
            raise Unreachable(f"{self.address} has no certificate that this computer trusts.") from None
        except (requests.RequestException, ValueError):
            raise Unreachable(f"Turnline is not running at {self.address}. Start it first.") from None
        if not reply.ok:
            error = self._decode(dict[Literal["error"], _Error], reply.content).get("error")
            if error is None:
                raise self._stranger()
            reason = error.reason or error.message
            raise Refusal(reason, error.rule, code=error.code, confirm=error.confirm, field=error.field)
        return reply.content

    def _sign(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        request.headers["Authorization"] = f"Bearer {self.key}".strip()
        return request

    def _ask(self, kind: type[T], method: str, path: str, body: Any = None, **query: Any) -> T:
        return self._decode(kind, self.request(method, path, body, **query))

    def _part(self, kind: type[T], name: str, method: str, path: str, body: Any = None) -> T:
        return self._decode(kind, bytes(self._ask(dict[str, msgspec.Raw], method, path, body).get(name, b"")))

    def _decode(self, kind: type[T], answer: bytes) -> T:
        try:
            return msgspec.json.decode(answer, type=kind)
        except (msgspec.DecodeError, UnicodeError):
            raise self._stranger() from None

    def _stranger(self) -> Unreachable:
        return Unreachable(
            f"What answers at {self.address} is another program, or another version of Turnline."
        )


def _path(encounter: str, rest: str = "") -> str:
    return f"/api/encounters/{quote(encounter, safe='')}{rest}"


def _is_loopback(address: str) -> bool:
    try:
        host = urlsplit(address).hostname or ""
        return host.rpartition(".")[2] == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False
