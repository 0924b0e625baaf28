"""One client's conversation on the socket, from its hello to its close. docs/protocol.md has the messages."""

import logging
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import msgspec

from .. import languages, schemas
from ..engine.errors import Refusal, forbidden, invalid
from ..engine.language import ENGLISH, Language
from ..engine.text import t
from ..engine.validation import load
from ..engine.views.model import View
from ..service import Caller
from ..service.access import not_found
from ..service.pacing import give_way, pacer
from ..service.token_reports import TokenReports
from ..service.view_json import Forms, OutgoingView, differ
from . import limits, websocket
from .bridge import Bridge

log = logging.getLogger("turnline")
encode = msgspec.json.encode

FAULT = Refusal(t("Turnline hit a fault of its own, and did nothing. Its log says more."), code="unavailable")


@dataclass
class Feed:
    """One viewer's views of one encounter, or of whichever is current."""

    caller: Caller
    encounter: str | None
    envelope: dict[str, str | None]
    """The other members of the message that carries a view."""
    sent: View | None = None
    shown: bool = False
    """Whether the client already has `sent`. A `sent` of None is the message that there is no view."""
    due: bool = True


class Session:
    def __init__(self, bridge: Bridge, ws: Any) -> None:
        self.bridge, self.service = bridge, bridge.service
        self.socket = websocket.WebSocket(ws, self._flush)
        self.caller: Caller
        self._feeds: list[Feed] = []
        self._languages: dict[str | None, Language] = {}
        """What each of those reads for whom a GM's tab relays."""
        self._forms: Forms | None = None
        self._token_reports = TokenReports()
        self._answering = False
        self._strikes = 0
        self.language = ENGLISH
        self.key = ""

    def run(self, on_authenticated: Callable[[], None]) -> None:
        """`on_authenticated` is called once the client has shown a key."""
        self.bridge.sessions.add(self)
        try:
            beats = self._greet()
            on_authenticated()
            self._serve(beats)
        except Refusal as refusal:
            self.socket.send(self._error(None, refusal))
            self.socket.close(
                websocket.BAD_KEY if refusal.code == "unauthorized" else websocket.POLICY, refusal.code
            )
        except websocket.Closed:
            pass
        except Exception:
            log.exception("A socket failed.")
            self.socket.close(websocket.FAULT)
        finally:
            self._leave()
            self.socket.finish()
            self.bridge.sessions.discard(self)

    def expel(self) -> None:
        """Closes the session because its key has been revoked."""
        self._leave()
        self.socket.send(self._error(None, Refusal(t("This key has been withdrawn."), code="unauthorized")))
        self.socket.close(websocket.BAD_KEY, "unauthorized")

    def _greet(self) -> bool:
        """Reads the hello, sends the first view, and says whether the client wants beats."""
        text = self.socket.receive(time.monotonic() + limits.HELLO_SECONDS)
        if text is None:
            raise invalid(t("No hello came within {most} seconds.", most=limits.HELLO_SECONDS))
        hello = load(schemas.HELLO, schemas.parse(text))
        self.language = languages.find(hello.get("lang"))
        holder = self.bridge.caller(hello.get("key")).reading(self.language).at(hello.get("table"))
        if encounter := hello.get("encounter"):
            table = self.service.store.encounters.table_of(encounter)
            if table is None or not holder.reaches(table):
                raise not_found()
            holder = holder.at(table)
        self._check_room(holder)
        self.caller, self.key = holder.acting_as(hello.get("as_user")), holder.key
        self.socket.max_message_bytes = limits.message_bytes(self.caller)
        if hello.get("compact"):
            self._forms = Forms(limits.FORM_BYTES)
        self.service.watch(self.caller.table, self._changed)
        self._feeds = [Feed(self.caller, encounter, {"type": "view"})]
        self._flush()
        return bool(hello.get("beat"))

    def _check_room(self, holder: Caller) -> None:
        keys = [session.key for session in self.bridge.sessions if session.key]
        if len(keys) >= limits.SOCKETS:
            raise Refusal(
                t("This bridge has its limit of {most} connections.", most=limits.SOCKETS), code="too_fast"
            )
        if not holder.is_gm and keys.count(holder.key) >= limits.SOCKETS_PER_PLAYER:
            raise Refusal(
                t("One link opens at most {most} screens.", most=limits.SOCKETS_PER_PLAYER), code="too_fast"
            )

    def _serve(self, beats: bool) -> None:
        while True:
            deadline = time.monotonic() + limits.BEAT_SECONDS
            while (text := self.socket.receive(deadline)) is not None:
                self._answer(text)
            if not self.socket.ping():
                self.socket.close(websocket.POLICY, "No answer to a ping.")
            if beats:
                self.socket.send(b'{"type":"beat"}')

    def _leave(self) -> None:
        if self._feeds:
            self._feeds, self._forms = [], None
            self.service.unwatch(self.caller.table, self._changed)
            self._give_up_lease()

    # Messages in

    def _answer(self, text: str) -> None:
        """The answer goes first, and then whatever views the message has changed."""
        id, user, self._answering = None, None, True
        try:
            message = schemas.parse(text)
            if isinstance(message, dict) and isinstance(message.get("id"), str):
                id, user = message["id"][:200], message.get("as")
            reply = self._handle(message)
            self._strikes = max(self._strikes - 1, 0)
        except Refusal as refusal:
            reply = self._refuse(id, refusal, user if isinstance(user, str) else None)
        except Exception:
            log.exception("A message could not be handled.")
            reply = self._error(id, FAULT)
        self._answering = False
        self._flush(*filter(None, [reply]))
        # Without this, a client that keeps its buffer full would keep every other client waiting.
        give_way()

    def _error(self, id: str | None, refusal: Refusal, user: str | None = None) -> bytes:
        language = self._languages.get(user, self.language)
        return encode({"type": "error", "id": id, "error": refusal.as_dict(language)})

    def _refuse(self, id: str | None, refusal: Refusal, user: str | None) -> bytes:
        self._strikes = max(self._strikes + (1 if refusal.code in ("too_fast", "invalid") else -1), 0)
        # A GM's socket may be a relay, and one player must not be able to close it for all.
        if self._strikes > limits.FLOOD and not self.caller.is_gm:
            self.socket.close(websocket.POLICY, "Too many messages.")
        if refusal.code == "stale":
            # A view that differs only in its rev is not sent, so this client may need one to catch up.
            for feed in self._feeds:
                feed.shown, feed.due = False, True
        return self._error(id, refusal, user)

    def _handle(self, message: Any) -> bytes | None:
        """Returns the answer to a message, or None if the answer has been sent already."""
        kind = message.get("type") if isinstance(message, dict) else None
        # A message is counted before it is checked, because checking is most of the work.
        # A command that a GM relays counts against the player who sent it.
        user = message.get("as") if kind == "command" and self.caller.is_gm else None
        self.bridge.rates.count(self.caller.acting_as(user[:200] if isinstance(user, str) else None))
        if kind == "command":
            self._command(message)
            return None
        if kind not in ("watch", "lease", "tokens"):
            raise invalid(t("Must be one of: command, watch, lease, tokens."), "type")
        self.caller.require_gm()
        return {"watch": self._watch, "lease": self._lease, "tokens": self._tokens}[kind](message)

    def _command(self, message: Any) -> None:
        command, user, named = schemas.read_command(message)
        caller = self.caller.acting_as(user)
        id = named or self._feeds[0].encounter or self.service.current(caller.table)
        encounter = self.service.encounter(caller, id or "")

        def acknowledge() -> None:
            self._changed(encounter.record.id)
            self._flush(encode({"type": "ack", "id": command.id, "rev": encounter.snapshot.rev}))

        encounter.command(command, caller.viewer, acknowledge)

    def _watch(self, message: Any) -> bytes:
        watch = load(schemas.WATCH, message)
        self._languages = {user: languages.find(tag) for user, tag in watch.get("langs", {}).items()}
        self._feeds[1:] = [
            Feed(
                self.caller.reading(self._languages.get(user, self.language)).acting_as(user),
                encounter,
                {"type": "watched", "encounter": encounter, "user": user},
            )
            for encounter in dict.fromkeys(watch["encounters"])
            for user in dict.fromkeys(watch["users"])
        ]
        return encode({"type": "ack", "id": watch.get("id")})

    def _lease(self, message: Any) -> bytes:
        load(schemas.LEASE, message)
        queue = self.bridge.leases.setdefault(self.caller.table, [])
        if self not in queue:
            queue.append(self)
        return encode({"type": "lease", "held": queue[0] is self})

    def _give_up_lease(self) -> None:
        queue = self.bridge.leases.get(self.caller.table, [])
        if self in queue:
            held = queue[0] is self
            queue.remove(self)
            if held and queue:
                queue[0].socket.send(encode({"type": "lease", "held": True}))

    def _tokens(self, message: Any) -> bytes:
        if self.bridge.leases.get(self.caller.table, [])[:1] != [self]:
            raise forbidden(t("Only the socket that holds this table's lease may send tokens."))
        report = self._token_reports.read(message)
        encounter = self.service.encounter(self.caller, report["encounter"])
        encounter.sync(report["tokens"])
        return encode({"type": "ack", "id": report.get("id"), "rev": encounter.snapshot.rev})

    # Views out

    def _changed(self, encounter: str) -> None:
        for feed in self._feeds:
            if feed.encounter in (None, encounter):
                feed.due = True
        if not self._answering:
            self._flush()

    def _flush(self, *first: bytes) -> None:
        """A client that is behind gets no view until it has caught up, and then only the latest."""
        pause = pacer()
        for feed in self._feeds:
            if feed.due and not self.socket.backed_up:
                feed.due = False
                outgoing = self._view(feed)
                view = outgoing.view if outgoing else None
                if not feed.shown or differ(view, feed.sent):
                    members = self._forms.compact(outgoing) if self._forms and outgoing else {"view": view}
                    self.socket.send(*first, encode(feed.envelope | members))
                    first = ()
                feed.sent, feed.shown = view, True
                if not first and len(self._feeds) > 1:
                    pause()
        self.socket.send(*first)

    def _view(self, feed: Feed) -> OutgoingView | None:
        try:
            id = feed.encounter or self.service.current(feed.caller.table)
            return self.service.encounter(feed.caller, id or "").encoded_view(feed.caller.viewer)
        except Refusal as refusal:
            if refusal.code != "not_found":
                self.socket.send(self._error(None, refusal))
            return None
