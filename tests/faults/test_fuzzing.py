"""Seeded nonsense for each parser. Any answer will do, except a fault of the bridge's own.

TURNLINE_FUZZ multiplies the number of tries.
"""

import copy
import json
import os
import random
import re
from urllib.parse import quote

import pytest

from driver import Fight, games
from faults.rig import UNHURRIED, Peer, cap_memory, frame, seated, turnline_after
from turnline.bundled import samples
from turnline.testing import combatant

EFFORT = int(os.environ.get("TURNLINE_FUZZ", "1"))
SAMPLES = {sample["ruleset"]: sample for sample in samples() if sample["ruleset"] in games("savage-worlds")}
ODD = [
    *(None, True, False, 0, -1, 1, 7, 1.5, 1e300, 10**6, -(10**6), 2**53, 2**63, -(2**70)),
    *("", " ", "0", "d6", "é" * 130, "\x00", "\x01a\x04", "\x06\x07", "\ud800", "{0} %s", "'; --", "٣"),
    *([], [[]], [None], [1, 2], ["a", "a"], {}, {"": ""}, {"a": {"b": []}}, {"x": 0, "y": 0}),
]


@pytest.fixture(scope="module")
def bridge(build_shared):
    command = turnline_after(BEAT_SECONDS=600, FLOOD=10**9, **UNHURRIED)
    return cap_memory(build_shared(command=command).start(), 300)


EDIT = {
    "name": "A",
    "stats": {"health": 3},
    "item": {"type": "spell", "label": "Zap"},
    "pool": {"label": "Luck"},
}
WHOLE = {
    "name": "Troll",
    "gear": {"claw": {"label": "Claw", "data": {"label": "Claw", "cost": 3}}},
    "pools": {"rage": {"name": "rage", "label": "Rage", "max": 2}},
    "conditions": {
        "heals": {
            "label": "Regenerates",
            "until": {"on": "clock", "count": 600},
            "repeat": {"next": {"on": "round"}, "every": 2},
            "impact": {"amount": {"count": 1, "sides": 6}, "heals": True},
        }
    },
}


def places(value):
    """Each container within a JSON value, with each of its keys."""
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


def bend(value, chance):
    """A copy with one part dropped, renamed, made odd, or swapped for another of its parts."""
    root = [copy.deepcopy(value)]
    spots = list(places(root[0])) or [(root, 0)]
    (holder, key), (other, at), way = chance.choice(spots), chance.choice(spots), chance.random()
    if way < 0.15 and holder is not root:
        del holder[key]
    elif way < 0.25 and isinstance(holder, dict):
        holder[str(chance.choice([at, *ODD]))] = holder.pop(key)
    elif way < 0.45:
        holder[key] = copy.deepcopy(other[at])
    else:
        alike = [odd for odd in ODD if type(odd) is type(holder[key])]
        holder[key] = copy.deepcopy(chance.choice(alike if way < 0.75 else ODD))
    return root[0]


def mangle(value, chance):
    """The JSON of a bent value, or now and then of a sound one with its bytes torn."""
    if chance.random() < 0.9:
        return json.dumps(bend(value, chance)).encode()
    data = json.dumps(value).encode()
    cut = chance.randrange(len(data))
    return (
        data[:cut]
        + bytes(chance.choices(b'{}[]",:\\0e-', k=chance.randint(0, 2)))
        + data[cut + chance.choice((0, 1, 10**9)) :]
    )


def survives(bridge, method, path, raw=None, **more):
    reply = bridge.call(method, path, raw=raw, **more)
    assert reply.status_code < 500, f"{method} {path} {raw and raw[:2000]}\n{bridge.log.read_text()[-1500:]}"
    return reply


def answered(peer, data):
    peer.write(frame(data))
    answer = peer.receive("ack", "error", "lease")
    assert answer.get("error", {}).get("code") != "unavailable", data
    return answer


def plausible(view, chance):
    """A command for one of a view's offers, with likely values."""
    offer = chance.choice(view["offers"])
    ids = [one["id"] for one in view["combatants"]] or ["nobody"]
    cards = [card["key"] for lane in view["lanes"] for card in lane["cards"]] or ["nothing"]
    recruit = {"name": "Imp", "owners": ["ann"], "position": {"x": 1, "y": 2}, "stats": {"health": 3}}
    likely = {
        "number": chance.randint(1, 3),
        "numbers": [1, 6],
        "flag": False,
        "dice": "d6",
        "names": ["ann"],
        "target": chance.choice(ids),
        "targets": ids[:2],
        "card": chance.choice(cards),
        "cards": cards[-2:],
        "combatant": recruit,
        "combatants": [recruit],
        "stats": {ids[0]: {"health": 5}},
        "path": [[0, 1], [1, 1]],
        "position": {"x": 1, "y": 1},
        "data": {"a": [1]},
    }
    args = dict(offer["args"])
    for field in offer["fields"]:
        if (field.get("default") is None and not field.get("optional")) or chance.random() < 0.3:
            choices = field.get("among") if field["kind"] in ("target", "card") else None
            choices = choices or [one["value"] for one in field.get("choices", ())]
            args[field["name"]] = chance.choice(choices or [likely.get(field["kind"], "Words")])
    extras = [
        {},
        {},
        {},
        {"force": True},
        {"rev": view["rev"]},
        {"as": "ann"},
        {"rolls": {ids[0]: [2]}},
        {"real_dice": True},
    ]
    return {"action": offer["action"], "actor": offer["actor"], "args": args} | chance.choice(extras)


def sample_fight(bridge, game, chance, steps):
    """A game's sample, started and played on for some steps."""
    sample = SAMPLES[game]
    fight = Fight(
        bridge, game, *sample["combatants"], options=sample.get("options"), preset=sample.get("preset")
    )
    peer = seated(fight)
    while peer.view["rev"] < steps:
        view = fight.view()
        view["offers"] = [
            one for one in view["offers"] if one.get("place", "main") in ("main", "prompt")
        ] or view["offers"]
        answered(peer, json.dumps({"type": "command", **plausible(view, chance)}).encode())
        peer.view = fight.view()
    return fight


@pytest.mark.parametrize("game", SAMPLES)
def test_bent_commands(bridge, game):
    for seed in range(EFFORT):
        chance = random.Random(seed)
        fight = sample_fight(bridge, game, chance, 2)
        peer, kinds = seated(fight), set()
        for _ in range(250):
            command = plausible(peer.view, chance)
            kinds.add(answered(peer, mangle({"type": "command", **command}, chance))["type"])
            if chance.random() < 0.3:
                survives(bridge, "POST", f"{fight.path}/forecast", mangle(command, chance))
            if chance.random() < 0.3 and command["action"] != "end":
                answered(peer, json.dumps({"type": "command", **command}).encode())
        assert kinds == {"ack", "error"}
        survives(bridge, "GET", f"{fight.path}/recap?format=html")
        export = bridge.call("GET", f"{fight.path}/export").content
        bridge.ask("POST", "/api/imports", raw=export)


def test_bent_messages_of_a_tabletop_and_bent_hellos(bridge):
    chance = random.Random(1)
    fight = sample_fight(bridge, "home-defiant", chance, 2)
    token = {
        "id": "t",
        "name": "Imp",
        "sheet": "s",
        "side": "npc",
        "owners": ["ann"],
        "hidden": False,
        "prone": True,
    }
    token |= {"defeated": False, "position": {"x": 1, "y": 1, "size": 1, "map": "m"}, "written": ["health"]}
    token |= {"stats": {"focus": 2, "dexterity": 2, "martial": 2, "health": 5}}
    tokens = {"type": "tokens", "id": "1", "encounter": fight.id, "tokens": [token, token | {"id": "u"}]}
    watch = {"type": "watch", "encounters": [fight.id], "users": [None, "", "ann"]}
    hello = {"type": "hello", "protocol": 1, "key": fight.invite("gm", "gm")["key"], "encounter": fight.id}
    tab = seated(fight)
    tab.ask(type="lease")
    kinds = {
        answered(tab, mangle(chance.choice([tokens] * 4 + [watch]), chance))["type"]
        for _ in range(400 * EFFORT)
    }
    assert kinds == {"ack", "error"}
    for _ in range(100 * EFFORT):
        peer = Peer(bridge.port)
        peer.write(frame(mangle(hello | {"as": "ann", "table": fight.table, "beat": True}, chance)))
        assert peer.message().get("error", {}).get("code") != "unavailable"
        peer.close()


def test_bent_documents_keys_and_queries(bridge):
    chance = random.Random(2)
    fight = sample_fight(bridge, "home-defiant", chance, 2)
    for _ in range(60 * EFFORT):
        sample = chance.choice(list(SAMPLES.values()))
        for method, path, body in (
            ("POST", "/api/encounters", sample),
            ("POST", "/api/keys", {"table": "t", "user": "ann", "role": "player"}),
            ("PATCH", fight.path, {"name": "A", "archived": False, "source": "s"}),
            ("PUT", "/api/library/template/p?table=fuzz", {"combatants": sample["combatants"]}),
            ("PATCH", "/api/library/template/p?table=fuzz", EDIT),
            ("POST", "/api/characters?table=fuzz", EDIT),
            ("POST", "/api/encounters", {"ruleset": sample["ruleset"], "combatants": [WHOLE]}),
            ("PUT", f"/api/library/options/{sample['ruleset']}?table=fuzz", {"options": {"take_back": True}}),
        ):
            survives(bridge, method, path, mangle(body, chance))
        odd = quote(str(chance.choice(ODD)), errors="surrogatepass")
        name = chance.choice(["as", "table", "before", "after", "format", odd])
        for path in (
            f"{fight.path}/journal?{name}={odd}",
            f"{fight.path}/history/{odd}",
            f"/api/encounters/{odd}",
            f"/static/{odd}",
        ):
            survives(bridge, "GET", path)
        survives(bridge, "DELETE", f"/api/library/template/{odd}")


def test_bent_dice(bridge):
    chance, fight = random.Random(3), Fight(bridge, "fluid", combatant("ana"))
    parts = [
        "d",
        "d",
        "D",
        "6",
        "20",
        "0",
        "1",
        "200",
        "1000",
        "9" * 12,
        "+",
        "-",
        " ",
        "٣",
        "²",
        "\n",
        ".5",
        "k",
        "*",
        "(",
    ]
    peer, accepted = seated(fight), set()
    for _ in range(600 * EFFORT):
        pieces = [chance.choice(["", "2"]), "d", chance.choice(["6", "20"]), chance.choice(["", "+1"])]
        for _ in range(chance.randint(0, 3)):
            pieces[chance.randrange(4)] = "".join(chance.choices(parts, k=chance.randint(0, 2)))
        dice = "".join(pieces)
        command = {
            "type": "command",
            "action": "set_stats",
            "args": {"stats": {"ana": {"agility_die": dice}}},
        }
        if answered(peer, json.dumps(command).encode())["type"] == "ack":
            accepted.add("".join(dice.lower().split()))
    assert {"d6", "d20"} <= accepted
    for dice in accepted:
        count, sides = re.fullmatch(r"([0-9]*)d([0-9]+)(?:[+-][0-9]+)?", dice).groups()
        assert 1 <= int(count or 1) <= 200, dice
        assert 1 <= int(sides) <= 1000, dice


@pytest.mark.parametrize("game", SAMPLES)
def test_a_bent_export_is_refused_or_can_be_read(bridge, game):
    chance, statuses = random.Random(4), set()
    export = bridge.ask("GET", f"{sample_fight(bridge, game, chance, 4).path}/export")
    for _ in range(40 * EFFORT):
        reply = survives(bridge, "POST", "/api/imports?table=fuzz", mangle(export, chance))
        statuses.add(reply.status_code)
        if reply.ok:
            path = f"/api/encounters/{reply.json()['id']}"
            for tail in (
                "",
                "?as=ann",
                "/journal?as=",
                "/history/2",
                "/recap?format=html",
                "/document",
                "/export",
            ):
                survives(bridge, "GET", path + tail)
            for action in ("undo", "redo", "reroll"):
                survives(bridge, "POST", f"{path}/commands", json.dumps({"action": action}))
    assert {201, 400} <= statuses
