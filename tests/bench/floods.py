"""Bad clients for the benchmark. Each holds a player's key, and comes back whenever it is thrown out."""

import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

from faults.rig import PING, dial, frame, seated, text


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
    key, begun, over = fight.invite("pest")["key"], threading.Event(), threading.Event()

    def discard(line):
        with suppress(OSError):
            while line.recv(1 << 20):
                pass

    def pour():
        while not over.is_set():
            line, unit = FLOODS[kind](fight, key)
            line.settimeout(2)
            pool.submit(discard, line)
            with suppress(OSError):
                while not over.is_set():
                    line.sendall(unit * 1000)
                    begun.set()
            with suppress(OSError):
                line.shutdown(socket.SHUT_RDWR)

    with ThreadPoolExecutor(3) as pool:
        pouring = pool.submit(pour)
        try:
            assert begun.wait(30)
            yield
        finally:
            over.set()
            pouring.result()
