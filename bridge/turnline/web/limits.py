"""What one client may ask of the bridge. docs/limits.md states these to users."""

import time
from collections.abc import Hashable

from ..engine.errors import Refusal
from ..engine.text import t
from ..service import Caller

HEADER_BYTES = 32 * 1024
HELLO_BYTES = 4096
PLAYER_BYTES = 64 * 1024
GM_BYTES = 2 * 1024 * 1024
UNSENT_BYTES = 1024 * 1024
"""A client is dropped when more than this waits behind a view that it has not read. It may reconnect."""
FORM_BYTES = 256 * 1024
"""A socket with compact views remembers this many bytes of forms. Beyond that, they are sent afresh."""

HELLO_SECONDS = 10
BEAT_SECONDS = 15
IDLE_HTTP_SECONDS = 60

SOCKETS = 4000
SOCKETS_PER_PLAYER = 32
VISITORS = 1000
"""A visitor is an HTTP connection, or a socket that has shown no key yet."""

GM_RATE, PLAYER_RATE = 500, 100
"""A caller may keep up this many requests a second. Twice as many pass in a burst."""
PACKAGE_RATE = 10
"""Everyone shares this many downloads a second, because they need no key and each is packed afresh."""
GUESSES_A_MINUTE = 20
STRONG_KEY_LENGTH, STRONG_KEY_VARIETY = 24, 10
"""An owner's key is weak with fewer characters than these, in all or of different kinds."""
FLOOD = 1000
"""A player's socket is closed when its too fast or malformed messages outnumber its others by this many."""


class Bucket:
    """Holds `size` tokens, and gains `rate` of them a second. Each request takes one."""

    def __init__(self, size: int, rate: float) -> None:
        self._size, self._rate = size, rate
        self._full_at = 0.0

    def _missing(self) -> float:
        return max(self._full_at - time.monotonic(), 0) * self._rate

    def is_full(self) -> bool:
        return self._missing() == 0

    def is_empty(self) -> bool:
        return self._missing() > self._size - 1

    def take(self) -> None:
        self._full_at = max(self._full_at, time.monotonic()) + 1 / self._rate


class Rates:
    """A bucket of requests for each key, and for each player that a key relays for."""

    def __init__(self) -> None:
        self._buckets: dict[Hashable, Bucket] = {}

    def count(self, caller: Caller) -> None:
        # A change of language gives nobody a new bucket.
        who = caller.key, caller.table, caller.viewer.user, caller.viewer.role
        self._take(who, GM_RATE if caller.is_gm else PLAYER_RATE)

    def count_package(self) -> None:
        self._take(None, PACKAGE_RATE)

    def _take(self, who: Hashable, rate: int) -> None:
        bucket = self._buckets.get(who) or Bucket(2 * rate, rate)
        if bucket.is_empty():
            raise Refusal(t("Too many requests: the limit is {rate} a second.", rate=rate), code="too_fast")
        bucket.take()
        if len(self._buckets) > 4 * SOCKETS:
            self._buckets = {other: one for other, one in self._buckets.items() if not one.is_full()}
        self._buckets[who] = bucket


def message_bytes(caller: Caller) -> int:
    return GM_BYTES if caller.is_gm else PLAYER_BYTES
