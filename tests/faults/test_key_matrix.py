"""Every route, socket message and action, tried with every kind of key."""

import re

import pytest

from driver import OWNER, PIXEL, Fight, games, trio_fight
from faults.rig import UNHURRIED, Peer, error_of, seated, turnline_after
from turnline.catalog import Catalog
from turnline.engine.actions import ACTIONS
from turnline.service import history
from turnline.testing import combatant
from turnline.web.app import create_app

ROLES = ("owner", "gm", "player", "screen")
NOBODY = {"no key": None, "wrong key": "x" * 32}
OPEN, ANY, ACTORS, GMS, OWNERS = (*ROLES, *NOBODY), ROLES, ROLES[:3], ROLES[:2], ROLES[:1]
SPEND = {"action": "spend", "actor": "ana", "args": {"slots": 4}}
PARTY = {"combatants": [{"name": "Ana"}]}

ROUTES = {
    "GET /": (OPEN, None),
    "GET /page/<version>/<path:name>": (OPEN, None),
    "GET /static/<path:name>": (OPEN, None),
    "GET /foundry/module.json": (OPEN, None),
    "GET /foundry/turnline.zip": (OPEN, None),
    "GET /planarally/turnline.pam": (OPEN, None),
    "GET /api/health": (OPEN, None),
    "GET /api/instance": (OPEN, None),
    "GET /api/owner": (OWNERS, None),
    "PUT /api/owner/network": (OWNERS, {"open": False}),
    "PUT /api/owner/address": (OWNERS, {"address": None}),
    "POST /api/owner/backups": (OWNERS, None),
    "GET /api/me": (ANY, None),
    "GET /api/games": (ANY, None),
    "GET /api/samples": (GMS, None),
    "GET /api/tables": (OWNERS, None),
    "POST /api/tables": (OWNERS, {"name": "Thursday"}),
    "PATCH /api/tables/<path:table>": (GMS, {"game": "apex"}),
    "DELETE /api/tables/<path:table>": (OWNERS, None),
    "POST /api/links": (GMS, {"key": "any"}),
    "POST /api/keys": (GMS, {"user": "eve", "role": "gm"}),
    "GET /api/keys": (GMS, None),
    "POST /api/keys/<id>/rotate": (GMS, None),
    "DELETE /api/keys/<id>": (GMS, None),
    "GET /api/encounters": (GMS, None),
    "POST /api/encounters": (GMS, {"ruleset": "home-defiant"}),
    "GET /api/encounters/<id>": (ANY, None),
    "PATCH /api/encounters/<id>": (GMS, {"name": "Renamed"}),
    "DELETE /api/encounters/<id>": (GMS, None),
    "POST /api/encounters/<id>/commands": (ACTORS, SPEND),
    "POST /api/encounters/<id>/forecast": (ACTORS, SPEND),
    "GET /api/encounters/<id>/journal": (ANY, None),
    "GET /api/encounters/<id>/history/<int:rev>": (ANY, None),
    "GET /api/encounters/<id>/recap": (ANY, None),
    "GET /api/encounters/<id>/document": (GMS, None),
    "POST /api/encounters/<id>/duplicate": (GMS, None),
    "POST /api/encounters/<id>/next": (GMS, {"rest": True}),
    "POST /api/encounters/<id>/show": (GMS, None),
    "POST /api/encounters/<id>/party": (GMS, None),
    "GET /api/characters": (GMS, None),
    "POST /api/characters": (GMS, {"name": "Cy"}),
    "PATCH /api/characters/<id>": (GMS, {"name": "Cy"}),
    "DELETE /api/characters/<id>": (GMS, None),
    "POST /api/rest": (GMS, None),
    "POST /api/owners": (GMS, {"name": "Old", "user": "eve"}),
    "POST /api/portraits": (GMS, None),
    "GET /portraits/<id>": (OPEN, None),
    "GET /api/encounters/<id>/export": (GMS, None),
    "POST /api/imports": (GMS, "the export"),
    "POST /api/files": (GMS, {"ruleset": "home-defiant"} | PARTY),
    "POST /api/previews": (GMS, {"file": "TmFtZQpPcmM=", "ruleset": "home-defiant"}),
    "DELETE /api/previews": (GMS, None),
    "GET /api/library/<kind>": (GMS, None),
    "PUT /api/library/<kind>/<path:name>": (GMS, PARTY),
    "PATCH /api/library/template/<path:name>": (GMS, {"notes": "Old and grey"}),
    "DELETE /api/library/<kind>/<path:name>": (GMS, None),
}
"""Who may use each route, and a body that it accepts."""

DRASTIC = (
    "POST /api/owner/foundry",
    "GET /api/owner/backups/<name>",
    "POST /api/owner/backups/<name>/restore",
    "POST /api/owner/stop",
)
"""The owner's use of these has tests of its own, because it is about the whole bridge."""
ROUTES |= dict.fromkeys(DRASTIC, (OWNERS, {}))


def keys_of(fight):
    invited = {role: fight.invite("ann" if role == "player" else role, role)["key"] for role in ROLES[1:]}
    return {"owner": OWNER} | invited | NOBODY


@pytest.fixture(scope="module")
def bridge(build_shared):
    return build_shared(command=turnline_after(PACKAGE_RATE=1000, **UNHURRIED)).start()


@pytest.fixture(scope="module")
def strangers(bridge):
    """Keys of another table, with the same users' names."""
    return {role: key for role, key in keys_of(trio_fight(bridge)).items() if role in ROLES[1:]}


class Setting:
    """A table with something for each route to work on."""

    def __init__(self, bridge, route):
        self.bridge, self.fight = bridge, trio_fight(bridge)
        self.keys, self.at = keys_of(self.fight), f"?table={self.fight.table}"
        bridge.ask("PUT", f"/api/library/template/heroes{self.at}", {"combatants": [{"name": "Old"}]})
        bridge.ask("POST", f"/api/characters{self.at}", {"name": "Old"})
        self.method, path = route.split()
        self.path = (
            path.replace("keys/<id>", f"keys/{self.fight.invite('bob')['id']}")
            .replace("characters/<id>", f"characters/{self._character()}")
            .replace("/portraits/<id>", f"/{self._portrait()}" if "portraits" in path else "")
            .replace("<id>", self.fight.id)
            .replace("<int:rev>", "1")
            .replace("<kind>/<path:name>", "template/heroes")
            .replace("template/<path:name>", "template/heroes")
            .replace("<kind>", "template")
            .replace("<version>/<path:name>", "any/page.js")
            .replace("<path:table>", self.fight.table)
            .replace("<path:name>", "web/main.js")
        )
        body = ROUTES[route][1]
        self.body = bridge.ask("GET", f"{self.fight.path}/export") if body == "the export" else body

    def _character(self):
        return self.bridge.ask("GET", f"/api/characters{self.at}")["characters"][0]["id"]

    def _portrait(self):
        return self.bridge.ask("POST", f"/api/portraits{self.at}", raw=PIXEL)["address"]

    def call(self, key, query=None):
        path = self.path + (self.at if query is None else query)
        return self.bridge.call(self.method, path, self.body, key, PIXEL if "portraits" in path else None)

    def everything(self):
        lists = [
            self.bridge.ask("GET", f"/api/{what}{self.at}")
            for what in ("keys", "encounters", "library/template", "characters")
        ]
        return lists, self.fight.view(), self.bridge.ask("GET", "/api/me", key=self.keys["player"])


def test_the_matrix_holds_every_route():
    rules = create_app(None).url_map.iter_rules()
    served = {f"{method} {rule}" for rule in rules for method in rule.methods - {"HEAD", "OPTIONS"}}
    assert served == {*ROUTES, "GET /ws"}


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.quick
def test_a_route_serves_those_it_is_for_and_nobody_else(bridge, strangers, route):
    allowed, table = ROUTES[route][0], Setting(bridge, route)
    before = table.everything()
    for who in set(OPEN) - set(allowed):
        expected = (401, "unauthorized") if who in NOBODY else (403, "forbidden")
        assert error_of(table.call(table.keys[who])) == expected, who
    for who, user in (("player", "ann"), ("screen", "")):
        for gm in GMS if who not in allowed else ():
            assert error_of(table.call(table.keys[gm], f"{table.at}&as={user}")) == (403, "forbidden"), gm
        if allowed != OPEN:
            assert error_of(table.call(table.keys[who], "?as=bob")) == (403, "forbidden"), who
    for who, key in strangers.items() if allowed != OPEN else ():
        assert error_of(table.call(key)) == (403, "forbidden"), who
        reply = table.call(key, "")
        if "<id>" in route:
            unknown = bridge.call(table.method, re.sub("[0-9a-f]{12}", "0" * 12, table.path), table.body, key)
            assert (reply.status_code, reply.text) == (unknown.status_code, unknown.text), who
            assert reply.status_code in (403, 404)
        assert table.fight.id not in reply.text
        assert table.fight.table not in reply.text
    assert table.everything() == before

    for who in () if route in DRASTIC else allowed:
        reply = table.call(table.keys[who])
        assert reply.ok, (who, reply.text)
        table = table if table.method == "GET" else Setting(bridge, route)


@pytest.mark.parametrize(
    ("path", "body"), [("keys", {"user": "eve", "role": "gm"}), ("encounters", {"ruleset": "apex"})]
)
def test_a_gm_cannot_name_another_table_in_a_body(bridge, strangers, path, body):
    reply = bridge.call("POST", f"/api/{path}", body | {"table": "main"}, strangers["gm"])
    assert error_of(reply) == (403, "forbidden")


@pytest.mark.parametrize("route", [route for route in ROUTES if "encounters/<id>" in route])
def test_an_encounter_that_has_not_started_is_unknown_to_players(bridge, route):
    table = Setting(bridge, route)
    table.fight.do("undo")
    for who in ("player", "screen"):
        reply = table.call(table.keys[who])
        unknown = bridge.call(
            table.method, table.path.replace(table.fight.id, "0"), table.body, table.keys[who]
        )
        assert (reply.status_code, reply.text) == (unknown.status_code, unknown.text)
        assert reply.status_code in (403, 404)


# The socket


def messages(fight):
    """Each kind of message, and who may send it."""
    return [
        (ACTORS, {"type": "command", "encounter": fight.id, **SPEND}),
        (GMS, {"type": "command", "encounter": fight.id, **SPEND, "actor": "bo", "as": "bob"}),
        (GMS, {"type": "watch", "encounters": [fight.id], "users": [None]}),
        (GMS, {"type": "lease"}),
        (GMS, {"type": "tokens", "encounter": fight.id, "tokens": [{"id": "t", "name": "Imp"}]}),
    ]


def test_the_matrix_holds_every_message(bridge):
    fight = trio_fight(bridge)
    known = seated(fight).ask(type="unheard of")["error"]["message"].rpartition(": ")[2].rstrip(".")
    assert set(known.split(", ")) == {message["type"] for _, message in messages(fight)}


@pytest.mark.parametrize(("who", "user"), [*((who, None) for who in ROLES), ("gm", "ann"), ("owner", "")])
def test_a_message_is_taken_only_from_those_it_is_for(bridge, who, user):
    fight = trio_fight(bridge)
    peer = seated(fight, keys_of(fight)[who], **{"as": user})
    role = {None: who, "ann": "player", "": "screen"}[user]
    for allowed, message in messages(fight):
        answer = peer.ask(**message)
        assert answer.get("error", {}).get("code") == (None if role in allowed else "forbidden"), message


def test_a_socket_at_another_table_gets_nothing_of_this_one(bridge, strangers):
    fight = trio_fight(bridge)
    for who, key in strangers.items():
        for named, code in (({"encounter": fight.id}, "not_found"), ({"table": fight.table}, "forbidden")):
            assert [one["error"]["code"] for one in Peer(bridge.port).hello(key, **named).rest()] == [code]
        peer = Peer(bridge.port).hello(key)
        for _, message in messages(fight):
            answer = peer.ask(**message)
            if who == "gm" and message["type"] == "watch":
                assert peer.receive("watched")["view"] is None
            elif who != "gm" or message["type"] != "lease":
                assert answer["error"]["code"] in ("not_found", "forbidden"), (who, message)
    assert fight.view()["rev"] == 1
    assert seated(fight).ask(type="lease")["held"]


def test_a_socket_gets_nothing_before_a_hello_with_a_key(bridge):
    fight = trio_fight(bridge)
    hello = {"type": "hello", "protocol": 1, "encounter": fight.id}
    openings = [(message, 1008) for _, message in messages(fight)]
    openings += [(hello | {"key": key}, 4401) for key in (None, "", "x" * 32)]
    openings.append((hello | {"key": fight.invite("ann")["key"], "as": "bob"}, 1008))
    for message, code in openings:
        peer = Peer(bridge.port)
        peer.send(**message)
        assert ([one["type"] for one in peer.rest()], peer.code) == (["error"], code)


# Actions

THE_GMS_IN_EACH_GAME = {
    "home-defiant": {"trigger", "move_marker", "skip"},
    "echelon": {"apply_totals", "next_sequence"},
    "apex": {"skip_initialization"},
    "fluid": {"dispute", "reorder", "resolve", "end_round"},
}
FOR_THEIR_OWN = {
    "add_gear": {"type": "weapon", "label": "Axe"},
    "remove_gear": {"label": "Axe"},
    "prefer": {"away": True},
    "spend_counter": {"counter": "reaction"},
    "keep_beside": {},
}
WHERE = {"position": {"x": 1, "y": 1}}
FOR_ONE_OF_THEIR_OWN = {"place": WHERE, "stray": WHERE, "send_back": {}}
NOT_ONLY_THE_GMS = {"answer", "undo", *FOR_THEIR_OWN, *FOR_ONE_OF_THEIR_OWN}
FOR_ANY_PLAYER = {"narrate"}
CATALOG = Catalog()


def begun(bridge, game):
    """Ann's and Bob's characters and a wolf, with a plain value for every stat that the game may ask for."""
    fields = CATALOG[game].stat_fields.values()
    stats = {one.name: min(max(3, one.min or 0), one.max or 3) for one in fields if one.kind == "number"}
    cast = [combatant("ana", "pc", "ann", **stats), combatant("bo", "pc", "bob", **stats)]
    fight = Fight(bridge, game, *cast, combatant("wolf", **stats))
    assert fight.do("start", **{"instigator": "wolf"} if game == "apex" else {})["status"] == "running"
    return fight


@pytest.mark.parametrize("game", games("dnd-5e"))
def test_no_action_is_open_to_a_player_who_is_not_its_actor(bridge, strangers, game):
    fight, actions = begun(bridge, game), CATALOG[game].actions | ACTIONS
    keys, rev = keys_of(fight), fight.view()["rev"]
    gms = (ACTIONS.keys() | set(history.ACTIONS)) - NOT_ONLY_THE_GMS | THE_GMS_IN_EACH_GAME.get(game, set())
    player, screen, relay = seated(fight, keys["player"]), seated(fight, keys["screen"]), seated(fight)

    on_offer = {one["action"] for one in fight.view()["offers"]}

    def codes(command):
        by_socket = [
            player.command(**command),
            relay.command(**command, **{"as": "ann"}),
            screen.command(**command),
        ]
        by_http = [
            bridge.call("POST", f"{fight.path}/{road}", command, keys["player"]).json()
            for road in ("commands", "forecast")
        ]
        return {answer.get("error", {}).get("code") for answer in by_socket + by_http}

    for name in [*actions, *history.ACTIONS]:
        if name in FOR_ANY_PLAYER:
            assert screen.command(name)["error"]["code"] == "forbidden"
            attempts = []
        elif name in FOR_THEIR_OWN:
            attempts = [{"args": {"targets": [other]} | FOR_THEIR_OWN[name]} for other in ("bo", "wolf")]
        elif name in FOR_ONE_OF_THEIR_OWN:
            attempts = [{"args": {"target": other} | FOR_ONE_OF_THEIR_OWN[name]} for other in ("bo", "wolf")]
        elif name in history.ACTIONS or name in gms or actions[name].by == "gm":
            attempts = [{}, {"force": True}] + ([] if name == "undo" else [{"actor": "ana"}])
        else:
            attempts = [{"actor": "bo"}, {"actor": "wolf"}, {"actor": "ana", "force": True}]
        for attempt in attempts:
            # What is not on offer at all is refused before anyone asks whose it is.
            is_closed = (name in FOR_THEIR_OWN or name in FOR_ONE_OF_THEIR_OWN) and name not in on_offer
            wanted = {"forbidden", "refused"} if is_closed else {"forbidden"}
            assert codes({"action": name} | attempt) == wanted, (name, attempt)
        assert error_of(fight.send(name, "ana", key=strangers["gm"])) == (404, "not_found")
        assert error_of(fight.send(name, "ana", key=strangers["player"])) == (404, "not_found")
        assert error_of(fight.send(name, "ana", key=None)) == (401, "unauthorized")
        for gm in GMS:
            assert fight.send(name, key=keys[gm], route="forecast").status_code in (200, 400, 422), name
    assert fight.view()["rev"] == rev
