"""Drives a real bridge from outside, as its clients do."""

import json
import os
import shlex
import socket
import subprocess
import sys
import time
import uuid
from functools import cached_property
from pathlib import Path

import requests
import simple_websocket

from turnline import RoundRules
from turnline.catalog import Catalog
from turnline.testing import Table, combatant

OWNER = "owner-key-for-tests-0123456789abcdef"
TURNLINE = shlex.split(os.environ.get("TURNLINE_COMMAND", "")) or [sys.executable, "-m", "turnline"]
PIXEL = bytes.fromhex("474946383961010001008000003366990000002c00000000010001000002024401003b")
"""A GIF of one blue pixel."""
ROOT = Path(__file__).resolve().parents[1]


def until(condition, seconds=30, what="the condition"):
    """Waits for something to become true, and gives it."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return result


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Bridge:
    """A `turnline serve` process on loopback. A restart keeps its port and its data."""

    def __init__(self, folder, *flags, env=None, command=TURNLINE, **popen):
        self.data, self.log = Path(folder, "data"), Path(folder, "bridge.log")
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.env = {**os.environ, "TURNLINE_KEY": OWNER, **(env or {})}
        self.command = [*command, "serve", "--port", str(self.port), "--data", str(self.data), "--no-browser"]
        self.command += flags
        self.popen = popen
        self.process = None

    def start(self):
        self.http = requests.Session()
        self.http.trust_env = False
        with self.log.open("ab") as log:
            streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            self.process = subprocess.Popen(self.command, env=self.env, **streams, **self.popen)
        until(self._answers, 60, "the bridge to start")
        return self

    def _answers(self):
        assert self.process.poll() is None, f"the bridge exited: {self.log.read_text()}"
        try:
            return self.http.get(f"{self.url}/api/health", timeout=30).ok
        except requests.ConnectionError:
            return False

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.http.close()

    def restart(self):
        self.kill()
        self.start()

    def call(self, method, path, body=None, key=OWNER, raw=None):
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        data = raw if body is None else json.dumps(body)
        return self.http.request(method, self.url + path, data=data, headers=headers, timeout=60)

    def ask(self, method, path, body=None, key=OWNER, raw=None):
        """A call that has to succeed."""
        reply = self.call(method, path, body, key, raw)
        assert reply.ok, f"{method} {path}: {reply.status_code} {reply.text[:300]}"
        return reply.json() if reply.content else None

    def invite(self, table, user, role="player"):
        return self.ask("POST", "/api/keys", {"table": table, "user": user, "role": role})

    def socket(self, key=OWNER, **hello):
        link = Socket(self.port)
        link.send(type="hello", protocol=1, key=key, **hello)
        return link


class Socket:
    def __init__(self, port):
        self.ws = simple_websocket.Client.connect(f"ws://127.0.0.1:{port}/ws")
        self.ws.sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.heard = []

    def send(self, **message):
        self.ws.send(json.dumps(message))

    def receive(self, *kinds):
        """The next message of one of these types."""
        while True:
            text = self.ws.receive(timeout=30)
            assert text, f"no {kinds} came"
            self.heard.append(json.loads(text))
            if self.heard[-1]["type"] in kinds:
                return self.heard[-1]

    def ask(self, **message):
        self.send(**message)
        return self.receive("ack", "error")

    def closed_with(self):
        until(lambda: not self.ws.connected, what="the socket to close")
        return self.ws.close_reason

    def close(self):
        if self.ws.connected:
            self.ws.close()


class Fight:
    """One encounter, at a table of its own unless one is named."""

    def __init__(self, bridge, ruleset, *combatants, table=None, name="Trial", options=None, preset=None):
        self.bridge, self.table = bridge, table or f"t{uuid.uuid4().hex[:8]}"
        document = {"name": name, "ruleset": ruleset, "table": self.table, "options": options or {}}
        if preset:
            document["preset"] = preset
        self.id = bridge.ask("POST", "/api/encounters", document | {"combatants": list(combatants)})["id"]

    @classmethod
    def existing(cls, bridge, table, id):
        fight = cls.__new__(cls)
        fight.bridge, fight.table, fight.id = bridge, table, id
        return fight

    @cached_property
    def path(self):
        return f"/api/encounters/{self.id}"

    def invite(self, user, role="player"):
        return self.bridge.invite(self.table, user, role)

    def send(self, action, actor=None, *, key=OWNER, route="commands", **args):
        flags = {
            name: args.pop(name) for name in ("id", "rev", "rolls", "real_dice", "force") if name in args
        }
        command = {"action": action, "actor": actor, "args": args} | flags
        return self.bridge.call("POST", f"{self.path}/{route}", command, key)

    def do(self, action, actor=None, **more):
        reply = self.send(action, actor, **more)
        assert reply.ok, f"{action}: {reply.status_code} {reply.text[:300]}"
        return reply.json()

    def view(self, key=OWNER):
        return self.bridge.ask("GET", self.path, key=key)

    def socket(self, key=OWNER, **hello):
        return self.bridge.socket(key, encounter=self.id, **hello)

    def queue(self, view=None):
        lanes = (view or self.view())["lanes"]
        return [(c["combatant"], lane["at"]) for lane in lanes for c in lane["cards"] if c["state"] != "done"]

    def active(self, view=None):
        lanes = (view or self.view())["lanes"]
        return [card["combatant"] for lane in lanes for card in lane["cards"] if card["state"] == "active"]


def creature(id, side="npc", owner=None, focus=2, **more):
    """A Home Defiant combatant with the stats for the order and for a Strike."""
    stats = {"dexterity": 2, "martial": 2, "might": 2, "survival": 2}
    return combatant(id, side, owner, focus=focus, **stats | more)


def trio():
    """Ana (Ann's), Bo (Bob's) and a wolf. With `TRIO_ROLLS` they open on slots 0, 1 and 2."""
    return [creature("ana", "pc", "ann", focus=4), creature("bo", "pc", "bob", focus=3), creature("wolf")]


TRIO_ROLLS = {"ana": [3], "bo": [2], "wolf": [1]}


def trio_fight(bridge, **more):
    fight = Fight(bridge, "home-defiant", *trio(), options={"reactions": False}, **more)
    fight.do("start", rolls=TRIO_ROLLS)
    return fight


def trio_table(*more, rolls=None, **options):
    table = Table("home-defiant", *trio(), *more, options={"reactions": False} | options)
    table.do("start", rolls=TRIO_ROLLS | (rolls or {}))
    return table


def offered(view, action):
    """The view's open offer of that action, or None."""
    return next((offer for offer in view["offers"] if offer["action"] == action), None)


def games(*round_based):
    """Every game but the round-based ones, which are all one ruleset, and then those that are named."""
    return [*(id for id, rules in Catalog().items() if not isinstance(rules, RoundRules)), *round_based]
