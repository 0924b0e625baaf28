"""One process serves every table, so long work is done in pieces."""

import time
from collections.abc import Callable

import gevent

SLICE = 0.01
"""Long work gives way after so many seconds. An ordinary command is over well before."""
_TOP_PRIORITY = 2
"""This is the loop's highest priority. At a lower one, a busy bridge would never resume the caller."""


def give_way() -> None:
    """Lets every connection that has something to say be heard.

    `gevent.sleep(0)` may come back fifty times before the loop looks at a socket, and on libuv a timer of
    no length waits for the next event.
    """
    gevent.idle(_TOP_PRIORITY)


def pacer() -> Callable[[], None]:
    """Makes a function to call often during one piece of work. It gives way once in each `SLICE`."""
    due = time.monotonic() + SLICE

    def pause() -> None:
        nonlocal due
        if time.monotonic() > due:
            give_way()
            due = time.monotonic() + SLICE

    return pause
