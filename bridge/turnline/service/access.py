"""Who is calling. A key names a table, a user and a role; what a client claims counts for nothing."""

import hashlib
import hmac
import secrets
import time
from dataclasses import dataclass, replace

from gevent.lock import Semaphore

from ..engine.errors import Refusal, forbidden
from ..engine.language import SPOKEN, Language
from ..engine.model import GM, Role, Viewer
from ..engine.text import t
from ..home import new_secret
from ..schemas import MAIN_TABLE
from ..store import Store
from ..store.keys import Key

OWNER = "owner"
"""The id of the owner's key."""


_MISSING = {
    "encounter": t("There is no such encounter at this table."),
    "moment": t("There is no such moment at this table."),
    "group": t("There is no such group at this table."),
    "character": t("There is no such character at this table."),
    "template": t("There is no such template at this table."),
    "kind": t("There is no such kind of library entry at this table."),
    "key": t("There is no such key at this table."),
}


def not_found(what: str = "encounter") -> Refusal:
    return Refusal(_MISSING[what], code="not_found")


@dataclass(frozen=True)
class Caller:
    key: str
    """The id of their key."""
    table: str
    viewer: Viewer

    @property
    def is_gm(self) -> bool:
        return self.viewer.role == "gm"

    @property
    def is_owner(self) -> bool:
        """The owner who acts as a player has only that player's rights."""
        return self.key == OWNER and self.is_gm

    def reaches(self, table: str) -> bool:
        return self.key == OWNER or table == self.table

    def require_gm(self) -> None:
        if not self.is_gm:
            raise forbidden(t("Only the GM can do that."))

    def at(self, table: str | None) -> "Caller":
        if table and not self.reaches(table):
            raise forbidden(t("This key is for another table."), "table")
        return replace(self, table=table) if table else self

    def reading(self, language: Language) -> "Caller":
        return replace(self, viewer=Viewer(self.viewer.user, self.viewer.role, language.code))

    def say(self, text: str) -> str:
        return SPOKEN[self.viewer.lang].say(text)

    def acting_as(self, user: str | None) -> "Caller":
        """This caller with only that player's rights. The empty name is the shared screen."""
        if user is None:
            return self
        if not self.is_gm:
            raise forbidden(t("Only the GM can act as someone else."), "as")
        return replace(self, viewer=Viewer(user, "player" if user else "screen", self.viewer.lang))


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode("utf-8", "replace")).hexdigest()


class Access:
    def __init__(self, store: Store, owner_key: str) -> None:
        self._keys = store.keys
        self._owner = _digest(owner_key)
        self._lock = Semaphore()
        """Without this lock, a rotation on a slow disk could bring back a key that is being revoked."""

    def caller(self, secret: str | None) -> Caller:
        digest = _digest(secret or "")
        if secret and hmac.compare_digest(digest, self._owner):
            return Caller(OWNER, MAIN_TABLE, GM)
        if key := self._keys.with_digest(digest):
            return Caller(key.id, key.table, Viewer(key.user, key.role))
        raise Refusal(t("This key is not valid here. Ask the GM for a new link."), code="unauthorized")

    def grant(self, caller: Caller, user: str, role: Role) -> tuple[Key, str]:
        caller.require_gm()
        return self._issue(Key(secrets.token_hex(6), caller.table, user, role, time.time()))

    def keys(self, caller: Caller) -> list[Key]:
        caller.require_gm()
        return self._keys.at(caller.table)

    def rotate(self, caller: Caller, id: str) -> tuple[Key, str]:
        with self._lock:
            return self._issue(self._find(caller, id))

    def revoke(self, caller: Caller, id: str) -> None:
        with self._lock:
            self._keys.delete(self._find(caller, id).id)

    def _find(self, caller: Caller, id: str) -> Key:
        caller.require_gm()
        key = self._keys.with_id(id)
        if key is None or not caller.reaches(key.table):
            raise not_found("key")
        return key

    def _issue(self, key: Key) -> tuple[Key, str]:
        secret = new_secret()
        self._keys.put(key, _digest(secret))
        return key, secret
