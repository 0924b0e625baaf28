"""Bridges that run under hardship, and a WebSocket client that can break any rule."""

import json
import socket
import sqlite3
import struct
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import pytest

from driver import OWNER

TEXT, BINARY, MORE, CLOSE, PING, PONG = 0x1, 0x2, 0x0, 0x8, 0x9, 0xA
STORE = "turnline.sqlite3"
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits on a running process")


def turnline_after(prelude="", **limits):
    """The `turnline` command, with some of web/limits.py changed and some code run first."""
    changes = "".join(f"limits.{name} = {value!r}\n" for name, value in limits.items())
    checks = "".join(f"assert hasattr(limits, {name!r})\n" for name in limits)
    start = "from turnline.cli import main\nmain(prog_name='turnline')"
    return [sys.executable, "-c", f"from turnline.web import limits\n{checks}{changes}{prelude}\n{start}"]


UNHURRIED = {"GM_RATE": 10**6, "PLAYER_RATE": 10**6}

SLOW_DISK = """
import pathlib, sqlite3, sys, time
folder = pathlib.Path(sys.argv[sys.argv.index("--data") + 1]).parent

class Slow(sqlite3.Connection):
    def execute(self, sql, *values):
        alone = sql.startswith(("INSERT", "UPDATE", "DELETE")) and not self.in_transaction
        if sql == "COMMIT" or alone:
            with (folder / "commits").open("a") as count:
                count.write(".")
            time.sleep(0.008)
            while (folder / "hold").exists():
                time.sleep(0.008)
        return super().execute(sql, *values)

connect = sqlite3.connect
sqlite3.connect = lambda *args, **more: connect(*args, **more, factory=Slow)
"""
"""Each commit takes 8 ms, adds a dot to the file `commits`, and waits for as long as `hold` exists."""


def refusal_to_start(bridge):
    """What a bridge that must not start says."""
    done = subprocess.run(bridge.command, env=bridge.env, capture_output=True, text=True, timeout=60)
    assert done.returncode == 1, done.stdout + done.stderr
    assert "Traceback" not in done.stderr, done.stderr
    return done.stderr


def cap_memory(bridge, megabytes):
    """Lets it grow by only so much from now on. Past that it meets MemoryError, which the log shows."""
    if sys.platform == "linux":
        import resource

        status = Path(f"/proc/{bridge.process.pid}/status").read_text().splitlines()
        used = next(int(line.split()[1]) for line in status if line.startswith("VmData"))
        most = (used + 1024 * megabytes) * 1024
        resource.prlimit(bridge.process.pid, resource.RLIMIT_DATA, (most, most))
    return bridge


def sql(path, statement, *values):
    with closing(sqlite3.connect(path, isolation_level=None)) as store:
        return store.execute(statement, values).fetchall()


def error_of(reply):
    return reply.status_code, reply.json()["error"]["code"]


def frame(payload, opcode=TEXT, last=True):
    """As a client writes one. A mask of zeros leaves the payload as it is."""
    size = len(payload)
    length = bytes([0x80 | size]) if size < 126 else struct.pack("!BQ", 0xFF, size)
    if 126 <= size < 65536:
        length = struct.pack("!BH", 0xFE, size)
    return bytes([0x80 * last | opcode]) + length + bytes(4) + payload


def text(**message):
    return frame(json.dumps(message).encode())


def dial(port, window=None):
    """A plain connection. A small `window` soon makes the bridge's writes block."""
    line = socket.socket()
    if window:
        line.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, window)
    line.settimeout(60)
    line.connect(("127.0.0.1", port))
    return line


@contextmanager
def torrent(line, data):
    """Writes the data over and over, and throws away what comes back, until the block ends.

    Gives a future, which is done if the bridge hangs up.
    """
    flowing = threading.Event()

    def write():
        with suppress(OSError):
            while True:
                line.sendall(data)
                flowing.set()
        flowing.set()

    def read():
        with suppress(OSError):
            while line.recv(1 << 20):
                pass

    with ThreadPoolExecutor(2) as pool:
        writing = pool.submit(write)
        pool.submit(read)
        try:
            assert flowing.wait(60)
            yield writing
        finally:
            with suppress(OSError):
                line.shutdown(socket.SHUT_RDWR)


class Peer:
    """Reads only when told to, and checks every frame that it reads."""

    def __init__(self, port=None, headers="", window=None, line=None):
        self.line = line or dial(port, window)
        self.reader = self.line.makefile("rb")
        self.pongs, self.code, self.view = [], None, None
        self.write(
            "GET /ws HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
            f"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: {'A' * 22}==\r\n{headers}\r\n".encode()
        )
        self.handshake = b"".join(iter(self._header_line, b"\r\n")).decode()
        assert self.handshake.startswith("HTTP/1.1 101"), self.handshake

    def _header_line(self):
        if not (line := self.reader.readline()):
            raise ConnectionResetError
        return line

    def write(self, data):
        self.line.sendall(data)

    def pour(self, data):
        """Writes for as long as the bridge listens."""
        with suppress(ConnectionError):
            self.write(data)

    def send(self, **message):
        self.write(text(**message))

    def hello(self, key=OWNER, **more):
        self.send(type="hello", protocol=1, key=key, **more)
        return self

    def _read(self, size):
        if len(data := self.reader.read(size)) < size:
            raise ConnectionResetError
        return data

    def frame(self):
        first, size = self._read(2)
        assert first in (0x80 | TEXT, 0x80 | CLOSE, 0x80 | PING, 0x80 | PONG), f"no frame starts with {first}"
        if size > 125:
            size = int.from_bytes(self._read({126: 2, 127: 8}[size]))
        return first & 0xF, self._read(size)

    def message(self, answer_pings=True):
        """The next one, or None at the bridge's goodbye."""
        while True:
            opcode, payload = self.frame()
            if opcode == TEXT:
                message = json.loads(payload)
                self.view = message["view"] if message["type"] == "view" else self.view
                return message
            if opcode == CLOSE:
                self.code, self.reason = int.from_bytes(payload[:2]), payload[2:].decode()
                return None
            if opcode == PONG:
                self.pongs.append(payload)
            elif answer_pings:
                self.pour(frame(payload, PONG))

    def receive(self, *kinds):
        while message := self.message():
            if message["type"] in kinds:
                return message
        raise ConnectionResetError(f"closed with {self.code} before any {kinds}")

    def ask(self, **message):
        self.send(**message)
        return self.receive("ack", "error", "lease")

    def command(self, action, actor=None, **more):
        return self.ask(type="command", action=action, actor=actor, **more)

    def rest(self, answer_pings=True):
        """All messages up to a clean close: a close frame, and then nothing but the end of the stream."""
        messages = list(iter(lambda: self.message(answer_pings), None))
        self.pour(frame(self.code.to_bytes(2), CLOSE))
        with suppress(ConnectionError):
            assert self.reader.read() == b""
        self.close()
        return messages

    def close(self):
        self.reader.close()
        self.line.close()


def seated(fight, key=OWNER, window=None, **more):
    """A socket on a fight that has had its first view."""
    peer = Peer(fight.bridge.port, window=window).hello(key, encounter=fight.id, **more)
    peer.receive("view")
    return peer


def tick(number):
    """A command that is always legal, and that the journal tells apart from any other."""
    args = {"target": "ana", "counter": "health", "value": number}
    return {"action": "set_counter", "args": args, "id": f"tick-{number}"}


def ticks_in(fight):
    """The numbers of all ticks in a fight's journal, in order."""
    found, after = [], -1
    while lines := fight.bridge.ask("GET", f"{fight.path}/journal?after={after}")["lines"]:
        found += [int(one["text"].split()[-1].rstrip(".")) for one in lines if "health to" in one["text"]]
        after = lines[-1]["rev"]
    return found
