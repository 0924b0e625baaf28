"""Bad clients for the benchmark. Each holds a player's key, and comes back whenever it is thrown out."""

import threading
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager

from faults.rig import PING, dial, frame, seated, text, torrent


def _messages(fight, key):
    return seated(fight, key).line, text(type="command", action="end_turn", actor="nobody")


def _pings(fight, key):
    return seated(fight, key).line, frame(b"", PING)


def _requests(fight, key):
    request = f"GET {fight.path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {key}\r\n\r\n"
    return dial(fight.bridge.port), request.encode()


FLOODS = {"messages": _messages, "pings": _pings, "HTTP requests": _requests}


@contextmanager
def flooding(fight, kind):
    """A player of that table sends as fast as the bridge will read, until the block ends."""
    key, begun, over = fight.invite("pest")["key"], threading.Event(), Future()

    def pour():
        while not over.done():
            line, unit = FLOODS[kind](fight, key)
            with torrent(line, unit * 1000) as writing:
                begun.set()
                wait([writing, over], return_when=FIRST_COMPLETED)

    with ThreadPoolExecutor(1) as pool:
        pouring = pool.submit(pour)
        try:
            assert begun.wait(30)
            yield
        finally:
            over.set_result(None)
            pouring.result()
