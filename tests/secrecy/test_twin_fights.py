"""Two fights that differ only in what is secret must give a player the very same bytes."""

import json
import sys
from pathlib import Path

import pytest

from driver import Bridge, Fight
from turnline.catalog import Catalog
from turnline.testing.random_play import Improviser

SECRETS = (
    {"name": "Ghoul", "portrait": "art/ghoul.png", "notes": "Hungry", "health": 7000},
    {"name": "An Ancient Dragon 2", "portrait": "https://example.org/d.webp", "notes": "", "health": 90000},
)
TELLING = {"reveal", "release_wave", "edit", "set_game"}
"""With these the GM gives the secret away on purpose, or starts another game."""
READS = ("", "/journal", "/journal?after=0", *(f"/recap?format={kind}" for kind in ("md", "html", "json")))
FORBIDDEN = ("/document", "/export")
STEPS = 75


@pytest.fixture(scope="module")
def twins(tmp_path_factory):
    command = [sys.executable, str(Path(__file__).with_name("seeded_bridge.py"))]
    bridges = [Bridge(tmp_path_factory.mktemp("twin"), command=command).start() for _ in SECRETS]
    yield bridges
    for bridge in bridges:
        bridge.kill()


class Twin:
    """One of the fights, and all that Ann has been sent in it."""

    def __init__(self, bridge, ruleset, cast, secret):
        *others, lurker = cast
        facts = {name: secret[name] for name in ("name", "portrait", "notes")}
        stats = lurker["stats"] | {"health": secret["health"], "max_health": secret["health"]}
        lurker = lurker | facts | {"hidden": True, "stats": stats}
        self.fight = Fight(bridge, ruleset, lurker, *others, table=ruleset)
        self.key = self.fight.invite("ann")["key"]
        self.sockets = [self.fight.socket(self.key, compact=compact) for compact in (False, True)]
        for socket in self.sockets:
            socket.receive("view")

    def as_gm(self, command):
        return self.fight.bridge.call("POST", f"{self.fight.path}/commands", command).status_code

    def as_ann(self, method, route, body=None):
        reply = self.fight.bridge.call(method, self.fight.path + route, body, self.key)
        return reply.status_code, reply.headers.get("Content-Disposition"), reply.content

    def pushed(self, command):
        """Everything on Ann's sockets up to the answer to this command, and then up to a second answer."""
        self.sockets[0].ask(type="command", **command)
        heard = []
        for socket in self.sockets:
            socket.ask(type="command", action="nothing")
            heard.append(json.dumps(socket.heard))
            socket.heard.clear()
        return heard


@pytest.mark.parametrize("ruleset", ["home-defiant", "echelon", "apex", "fluid", "ticks"])
def test_a_player_cannot_tell_two_hidden_combatants_apart(twins, ruleset):
    rules = Catalog()[ruleset]
    play = Improviser(rules, seed=1)
    cast = play.cast()[:4]
    fights = [Twin(b, ruleset, cast, s) for b, s in zip(twins, SECRETS, strict=True)]
    lurker, played = cast[-1]["id"], set()

    def same(ask):
        one, other = map(ask, fights)
        assert one == other
        assert lurker not in str(one)
        return one

    def pick(view):
        offers = [offer for offer in view["offers"] if offer["action"] not in TELLING]
        onward = [one for one in offers if one.get("primary") or one.get("gesture") == "next"]
        own = [one for one in offers if one["action"] in (*rules.actions, "answer")]
        pool = onward if play.chance(0.3) else own if play.chance(0.8) else offers
        if lurker not in played:
            pool = [one for one in own if one["actor"] == lurker] or onward or own
        return play.command(play.random.choice(pool or offers), view, plain=lurker not in played)

    for step in range(STEPS):
        view = fights[0].fight.view()
        command = play.missing_stats(view) if view.get("missing") else pick(view)
        if same(lambda twin, command=command: twin.as_gm(command)) == 200:
            played.add(command["actor"])
        status, _, seen = same(lambda twin: twin.as_ann("GET", ""))
        if status != 200:
            continue
        # Half of her tries are the GM's own commands, which name the hidden one.
        tried = pick(json.loads(seen)) if play.chance(0.5) and json.loads(seen)["offers"] else command
        same(lambda twin, tried=tried: twin.as_ann("POST", "/forecast", tried))
        same(lambda twin, tried=tried: twin.pushed(tried))
        for route in (*READS, *FORBIDDEN, f"/history/{step}") if step % 15 == 14 else ():
            same(lambda twin, route=route: twin.as_ann("GET", route))
    for socket in (socket for twin in fights for socket in twin.sockets):
        socket.close()
    assert lurker in played, "the hidden combatant never acted, so nothing was shown"
