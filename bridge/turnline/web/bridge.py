"""What the routes and the sockets of one running bridge share."""

import secrets
from pathlib import Path
from typing import Protocol

from gevent.event import Event
from gevent.lock import Semaphore

from ..catalog import Catalog
from ..service import Caller, Service
from ..store import Store, backups, restoring
from . import websocket
from .guesses import Guesses
from .limits import Rates
from .listener import Listener


class OpenSession(Protocol):
    """What the routes and the server need of a client's session."""

    key: str
    """The id of its key, which is empty until its hello is accepted."""
    socket: websocket.WebSocket

    def expel(self) -> None: ...


class Bridge:
    def __init__(
        self, folder: Path, store: Store, owner_key: str, listener: Listener, public_address: str | None
    ) -> None:
        self.folder, self.listener, self._owner_key = folder, listener, owner_key
        self.service = Service(store, Catalog(folder / "rulesets"), owner_key)
        self.public_address = public_address
        """The address of a tunnel or proxy that leads here."""
        self.instance = secrets.token_hex(8)
        """It lets a browser see that two addresses lead to one bridge, without sending a key to either."""
        self.rates, self.guesses = Rates(), Guesses(owner_key)
        self.sessions: set[OpenSession] = set()
        self.leases: dict[str, list[OpenSession]] = {}
        """Each table has a queue of the sessions that want its lease, and the first one holds it."""
        self.stopping = Event()
        self._restoring = Semaphore()

    @property
    def address(self) -> str:
        """Every link that the bridge hands out starts with this address."""
        return self.public_address or self.listener.shared_url

    @property
    def network(self) -> bool:
        """Whether other devices can reach that address."""
        return bool(self.public_address) or self.listener.is_shared

    def link(self, key: str) -> str:
        return f"{self.address}/#key={key}"

    def caller(self, secret: str | None) -> Caller:
        access = self.service.access
        return self.guesses.caller(access, secret) if self.public_address else access.caller(secret)

    def close_sockets(self, reason: str) -> None:
        """Panels reconnect by themselves after this."""
        for session in list(self.sessions):
            session.socket.close(websocket.GOING_AWAY, reason)

    def restore(self, name: str, table: str | None) -> None:
        """Puts back one group, or all. A request that is under way finds the old store closed."""
        with self._restoring, restoring.staged(self.folder, name) as copy:
            if table is not None:
                backups.make(self.folder, "before-restore")
            old = self.service
            old.store.close()
            try:
                if table is None:
                    restoring.replace_store(self.folder, copy)
                else:
                    restoring.replace_group(self.folder, copy, table)
            finally:
                self.service = Service(Store(self.folder), old.catalog, self._owner_key, old.chance)
                self.close_sockets("A backup has been restored.")
