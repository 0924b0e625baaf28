"""Each limit in docs/limits.md: up to it things work, past it comes a refusal that names it.

The bridge's memory is capped throughout, so a refusal that came only after the work would show.
"""

import json
import re
from http.client import HTTPResponse

import pytest

from driver import OWNER, ROOT, Fight, creature, trio_fight, until
from faults.rig import Peer, cap_memory, dial, error_of, seated, text, tick, turnline_after
from turnline import schemas
from turnline.engine import limits as engine_limits
from turnline.service import exports
from turnline.testing import combatant
from turnline.web import limits as web_limits
from turnline.web.tuning import allow_many_sockets

KB, MB = 1024, 1024 * 1024


@pytest.fixture(scope="module")
def bridge(build_shared):
    return cap_memory(build_shared(command=turnline_after(BEAT_SECONDS=600)).start(), 200)


@pytest.fixture
def fight(bridge):
    return trio_fight(bridge)


def assert_refused(reply, code, limit):
    error = (reply if isinstance(reply, dict) else reply.json())["error"]
    assert error["code"] == code, error
    assert str(limit) in error["message"], error
    assert len(error["message"]) < 300


def test_the_page_of_limits_gives_every_figure():
    page = (ROOT / "docs/limits.md").read_text("utf-8")
    figures = (
        {"DEPTH": schemas.DEPTH, "EXPORT_BYTES": exports.LARGEST} | vars(engine_limits) | vars(web_limits)
    )
    for name, value in figures.items():
        if name.isupper():
            size = f"{value // MB} MB" if value >= MB else f"{value // KB} KB"
            written = size if name.endswith("BYTES") else f"{value:,}" + " s" * name.endswith("_SECONDS")
            assert re.search(rf"(?<![\d,]){written}(?!\d|,\d)", page), name


def crowd(count):
    return [creature(f"orc{number}", focus=1 + number % 5) for number in range(count)]


def test_five_hundred_combatants_play(bridge):
    fight = Fight(
        bridge, "home-defiant", creature("ana", "pc", "ann"), *crowd(499), options={"reactions": False}
    )
    view = fight.do("start", rolls={"ana": [40]})
    player = seated(fight, fight.invite("ann")["key"])
    assert player.command("spend", "ana", args={"slots": 6})["type"] == "ack"
    view = fight.view()
    for _ in range(5):
        view = fight.do("take_defaults") if view["prompts"] else fight.do("end_turn", fight.active(view)[0])
    while player.view["rev"] < view["rev"]:
        player.receive("view")
    assert len(fight.queue(view)) == 500
    assert fight.queue(player.view) == fight.queue(view)
    copy = bridge.ask("POST", "/api/imports", raw=bridge.call("GET", f"{fight.path}/export").content)["id"]
    assert fight.queue(bridge.ask("GET", f"/api/encounters/{copy}")) == fight.queue(view)


def test_a_thousand_combatants_are_the_most_by_every_door(bridge):
    fight = Fight(bridge, "home-defiant", *crowd(1000))
    tab, tokens = seated(fight), [{"id": f"t{number}", "name": "Orc"} for number in range(1001)]
    tab.ask(type="lease")
    roster = b"name\n" + b"Orc\n" * 100_000
    for reply in (
        fight.send("add", combatant={"name": "One more"}),
        fight.send("duplicate", target="orc1"),
        tab.ask(type="tokens", encounter=fight.id, tokens=tokens),
        bridge.call("POST", "/api/encounters", {"ruleset": "apex", "combatants": [{}] * 2000}),
        bridge.call("POST", "/api/files?name=a.csv&ruleset=apex", raw=roster),
    ):
        assert_refused(reply, "too_large", 1000)
    assert fight.view()["rev"] == 0


@pytest.mark.parametrize("door", ["add_many", "template", "owners", "rolls", "stats", "watch", "fields"])
def test_a_list_far_past_its_limit_is_refused_without_being_worked_through(fight, door):
    junk, names = [{}] * 450_000, dict.fromkeys(map(str, range(130_000)), ())
    reply = {
        "add_many": lambda: fight.send("add_many", combatants=junk),
        "template": lambda: fight.bridge.call("PUT", "/api/library/template/all", {"combatants": junk}),
        "owners": lambda: fight.send("edit", target="ana", owners=junk),
        "rolls": lambda: fight.send("end_turn", "ana", rolls={"ana": junk}),
        "stats": lambda: fight.send("set_stats", stats={"ana": names}),
        "watch": lambda: seated(fight).ask(type="watch", encounters=junk, users=[]),
        "fields": lambda: fight.bridge.call("POST", f"{fight.path}/commands", names),
    }[door]()
    assert (reply if isinstance(reply, dict) else reply.json())["error"]["code"] in ("invalid", "too_large")


def stats(count):
    return {f"stat{number}": 1 for number in range(count)}


COMBATANT_LIMITS = {
    "id": (64, lambda size: {"id": "i" * size}),
    "name": (120, lambda size: {"name": "é" * size}),
    "alias": (120, lambda size: {"alias": "a" * size}),
    "notes": (12_000, lambda size: {"notes": "n" * size}),
    "portrait": (2000, lambda size: {"portrait": "p" * size}),
    "owners": (200, lambda size: {"owners": [f"user{number}" for number in range(size)]}),
    "stats": (64, lambda size: {"stats": stats(size)}),
    "a stat's name": (40, lambda size: {"stats": {"s" * size: 1}}),
    "a stat's value": (1_000_000, lambda size: {"stats": {"luck": size}}),
    "position": (1_000_000, lambda size: {"position": {"x": size, "y": 0}}),
}


@pytest.mark.parametrize("what", COMBATANT_LIMITS)
def test_a_combatant_may_reach_each_limit_and_not_pass_it(fight, what):
    most, build = COMBATANT_LIMITS[what]
    assert_refused(fight.send("add", combatant={"name": "Imp"} | build(most + 1)), "invalid", most)
    fight.do("add", combatant={"name": "Imp"} | build(most))


def test_stats_cannot_be_piled_up_a_few_at_a_time(fight):
    assert_refused(fight.send("set_stats", stats={"ana": stats(60)}), "too_large", 64)


def test_free_text_the_clock_and_a_watch_have_their_limits(fight):
    assert_refused(fight.bridge.call("PATCH", fight.path, {"source": "s" * 501}), "invalid", 500)
    fight.bridge.ask("PATCH", fight.path, {"source": "s" * 500})
    assert_refused(fight.send("set_clock", seconds=10**10 + 1), "invalid", 10**10)
    assert fight.do("set_clock", seconds=10**10)["seconds"] == 10**10
    tab = seated(fight)
    assert_refused(tab.ask(type="watch", encounters=["e"] * 33, users=[]), "invalid", 32)
    assert_refused(tab.ask(type="watch", encounters=[], users=["u"] * 65), "invalid", 64)
    assert tab.ask(type="watch", encounters=["e"] * 32, users=["u"] * 64)["type"] == "ack"


def test_lists_counts_and_revs_in_a_command_have_their_limits(fight):
    assert_refused(fight.send("duplicate", target="wolf", count=101), "invalid", 100)
    assert_refused(fight.send("end_turn", "ana", rolls={"ana": [1] * 201}), "invalid", 200)
    assert_refused(fight.send("end_turn", "ana", rev=2**53 + 1), "invalid", 2**53)


def test_two_thousand_may_pass_through_an_encounter(bridge):
    fight = Fight(bridge, "fluid")
    for _ in range(2):
        fight.do("add_many", combatants=[{"name": "Orc"}] * 1000)
        fight.do("undo")
    assert_refused(fight.send("add", combatant={"name": "Orc"}), "too_large", "combatants")


def test_a_game_that_never_comes_to_rest_is_stopped(build):
    restless = "from turnline.rulesets.fluid import Fluid\nFluid.advance = lambda self, scene: True"
    fight = Fight(build(command=turnline_after(restless)).start(), "fluid", combatant("ana"))
    assert_refused(fight.send("start"), "refused", "did not come to rest")
    assert fight.view()["status"] == "setup"


def test_a_thousand_effects_are_the_most(fight):
    fight.do("add_effect", target="ana", label="Dazed")
    export = fight.bridge.ask("GET", f"{fight.path}/export")
    state = export["history"][-1]["state"]
    state["effects"] = [state["effects"][0] | {"id": f"effect{number}"} for number in range(999)]
    fight.path = "/api/encounters/" + fight.bridge.ask("POST", "/api/imports", export)["id"]
    fight.do("add_effect", target="bo", label="Dazed")
    assert_refused(fight.send("add_effect", target="wolf", label="Dazed"), "too_large", 1000)


@pytest.mark.parametrize(("dice", "limit"), [("201d6", 200), ("d1001", 1000), ("9999d99999", 200)])
def test_dice_have_a_largest_count_and_size(bridge, dice, limit):
    def create(die):
        combatants = [{"name": "Ana", "stats": {"agility_die": die}}]
        return bridge.call("POST", "/api/encounters", {"ruleset": "fluid", "combatants": combatants})

    assert_refused(create(dice), "invalid", limit)
    assert create("200d1000").ok


def test_the_largest_dice_can_be_disputed_and_forecast(bridge):
    cast = [combatant(id, agility_die="200d1000") for id in ("ana", "bo")]
    fight = Fight(bridge, "fluid", *cast)
    fight.do("start")
    view = [fight.do("declare", id, text="Runs") for id in ("ana", "bo")][-1]
    cards = [card["key"] for lane in view["lanes"] for card in lane["cards"] if card["label"] == "Runs"]
    assert fight.do("dispute", cards=cards, route="forecast")["uncertain"]
    assert fight.do("dispute", cards=cards)["rev"] == view["rev"] + 1


def test_json_nests_sixteen_deep(fight):
    def nested(depth):
        return fight.bridge.call("POST", f"{fight.path}/commands", raw="[" * depth + "0" + "]" * depth)

    assert error_of(nested(16)) == (400, "invalid")
    assert_refused(nested(17), "too_large", 16)


@pytest.mark.parametrize(("role", "most"), [("player", 64 * KB), ("gm", 2 * MB)])
@pytest.mark.parametrize("stated", [True, False], ids=["with a length", "in chunks"])
def test_a_body_past_its_limit_is_refused_and_never_cut_short(fight, role, most, stated):
    key = fight.invite("ann", role)["key"]

    def post(size):
        body = b'{"action": "end_turn", "actor": "ana"}'.ljust(size)
        return fight.bridge.call(
            "POST", f"{fight.path}/commands", key=key, raw=body if stated else iter([body])
        )

    assert_refused(post(most + 1), "too_large", most)
    assert post(most if stated else most - 1).json()["rev"] == 2


@pytest.mark.parametrize(("path", "most"), [("/api/encounters", 2 * MB), ("/api/imports", 64 * MB)])
def test_a_huge_body_is_refused_before_it_is_sent(bridge, path, most):
    with dial(bridge.port) as line:
        line.sendall(
            f"POST {path} HTTP/1.1\r\nAuthorization: Bearer {OWNER}\r\n".encode()
            + b"Content-Length: 1000000000000\r\n\r\n"
        )
        reply = HTTPResponse(line)
        reply.begin()
        assert_refused(json.load(reply), "too_large", most)


def test_headers_have_a_limit(bridge):
    def status(size):
        return bridge.http.get(
            f"{bridge.url}/api/health", headers={f"X-{n}": "x" * KB for n in range(size)}
        ).status_code

    assert (status(30), status(50)) == (200, 400)


def test_a_history_too_long_to_bring_in_again_is_not_exported(build):
    bridge = build(
        command=turnline_after("from turnline.service import exports\nexports.LARGEST = 9000")
    ).start()
    fight = trio_fight(bridge)
    assert bridge.call("GET", f"{fight.path}/export").ok
    for number in range(20):
        bridge.ask("POST", f"{fight.path}/commands", tick(number))
    assert_refused(bridge.call("GET", f"{fight.path}/export"), "too_large", "turnline backup")


STOPPED_CLOCK = """
import pathlib, sys, types
seconds = pathlib.Path(sys.argv[sys.argv.index("--data") + 1]).parent / "seconds"
seconds.touch()
limits.time = types.SimpleNamespace(monotonic=lambda: seconds.stat().st_size)
"""
"""For the rates, no time passes but a second for each byte of the file `seconds`."""


def test_each_key_has_a_rate_of_its_own_which_comes_back_with_time(build):
    bridge = build(command=turnline_after(STOPPED_CLOCK, BEAT_SECONDS=600)).start()
    fight = trio_fight(bridge)
    ann, bob, gm = (fight.invite(*who)["key"] for who in (("ann",), ("bob",), ("second", "gm")))

    def passing(key, count):
        peer = seated(fight, key)
        peer.write(text(type="command", action="end_turn", actor="wolf") * count)
        answers = [peer.receive("error") for _ in range(count)]
        assert_refused(answers[-1], "too_fast", "a second")
        return sum(answer["error"]["code"] != "too_fast" for answer in answers)

    assert passing(ann, 250) == pytest.approx(200, abs=1)
    assert passing(gm, 1100) == pytest.approx(1000, abs=1)
    assert_refused(bridge.call("GET", fight.path, key=ann), "too_fast", 100)
    assert bridge.call("GET", fight.path, key=bob).ok
    statuses = [bridge.call("GET", "/planarally/turnline.pam", key=None).status_code for _ in range(22)]
    assert statuses[:19] + statuses[20:] == [200] * 19 + [429] * 2
    (bridge.data.parent / "seconds").write_text(".")
    assert passing(ann, 250) == pytest.approx(100, abs=1)


@pytest.fixture
def lines():
    """Room for thousands of connections, which are closed afterwards."""
    allow_many_sockets()
    opened = []
    yield opened
    for line in opened:
        line.close()


def test_one_link_and_one_bridge_hold_only_so_many_sockets(build, loop, lines):
    bridge = cap_memory(build(command=turnline_after(BEAT_SECONDS=600), env=loop).start(), 400)
    fight = trio_fight(bridge)
    ann, bob = fight.invite("ann")["key"], fight.invite("bob")["key"]
    lines += [seated(fight, ann) for _ in range(32)]
    assert_refused(Peer(bridge.port).hello(ann).message(), "too_fast", 32)
    lines += [seated(fight) for _ in range(4000 - 32)]
    assert_refused(Peer(bridge.port).hello(bob).message(), "too_fast", 4000)
    assert lines[0].command("spend", "ana", args={"slots": 4})["type"] == "ack"
    assert lines[-1].receive("view")["view"]["rev"] == 2
    lines.pop(0).close()
    until(lambda: Peer(bridge.port).hello(ann).message()["type"] == "view", what="a free place")


def test_idle_strangers_cannot_lock_a_table_out(build, loop, lines):
    command = turnline_after(SOCKETS=5, HELLO_SECONDS=600, IDLE_HTTP_SECONDS=600)
    fight = trio_fight(cap_memory(build(command=command, env=loop).start(), 200))
    early = seated(fight)
    lines += [dial(fight.bridge.port) for _ in range(30)] + [Peer(fight.bridge.port) for _ in range(1000)]
    assert seated(fight).command("spend", "ana", args={"slots": 4})["type"] == "ack"
    assert early.command("end_turn", "bo")["type"] == "ack"
    assert [stranger.recv(1) for stranger in lines[:30]] == [b""] * 30
    assert lines[-1].hello().message()["type"] == "view"
