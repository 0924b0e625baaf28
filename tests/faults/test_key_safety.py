"""Keys can be withdrawn and turn up nowhere, and nothing that users give can run in the page."""

import io
import subprocess
import sys
import zipfile

import pytest

from driver import OWNER, TURNLINE, Fight, creature, trio_fight
from faults.rig import Peer, dial, error_of, seated


def test_the_list_of_keys_names_their_holders_and_shows_no_key(bridge):
    fight = trio_fight(bridge)
    issued = [fight.invite("ann"), fight.invite("wall", "screen")]
    reply = bridge.call("GET", f"/api/keys?table={fight.table}")
    listed = [(one["id"], one["user"], one["role"]) for one in reply.json()["keys"]]
    assert listed == [(issued[0]["id"], "ann", "player"), (issued[1]["id"], "wall", "screen")]
    assert not any(one["key"] in reply.text for one in issued)


@pytest.mark.parametrize(
    ("method", "tail"), [("DELETE", ""), ("POST", "/rotate")], ids=["revoked", "rotated"]
)
def test_a_withdrawn_key_loses_its_sockets_and_its_lease_for_good(own_bridge, method, tail):
    fight = trio_fight(own_bridge)
    old, bob = fight.invite("second", "gm"), seated(fight, fight.invite("bob")["key"])
    tabs, next_in_line = (
        [seated(fight, old["key"]), seated(fight, old["key"], **{"as": "ann"})],
        seated(fight),
    )
    assert (tabs[0].ask(type="lease")["held"], next_in_line.ask(type="lease")["held"]) == (True, False)

    new = own_bridge.ask(method, f"/api/keys/{old['id']}{tail}")
    fight.do("spend", "ana", slots=4)
    for tab in tabs:
        tab.send(type="command", action="end")
        assert ([one["error"]["code"] for one in tab.rest()], tab.code) == (["unauthorized"], 4401)
    assert next_in_line.receive("lease")["held"]
    assert bob.command("end_turn", "bo")["type"] == "ack"

    own_bridge.restart()
    assert error_of(own_bridge.call("GET", fight.path, key=old["key"])) == (401, "unauthorized")
    assert fight.view()["status"] == "running"
    if tail:
        me = own_bridge.ask("GET", "/api/me", key=new["key"])
        assert (me["user"], me["role"], me["table"]) == ("second", "gm", fight.table)


def test_a_request_begun_before_its_key_was_revoked_cannot_be_finished_after(bridge):
    fight, body = trio_fight(bridge), b'{"user": "me again", "role": "gm"}'
    second = fight.invite("second", "gm")
    with dial(bridge.port) as line:
        line.sendall(
            f"POST /api/keys HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {second['key']}\r\n"
            f"Expect: 100-continue\r\nContent-Length: {len(body)}\r\n\r\n".encode()
        )
        assert line.recv(100).startswith(b"HTTP/1.1 100")
        bridge.ask("DELETE", f"/api/keys/{second['id']}")
        line.sendall(body)
        assert line.recv(100).startswith(b"HTTP/1.1 401")


def test_a_key_is_taken_from_neither_a_query_nor_a_cookie(bridge):
    reply = bridge.http.get(f"{bridge.url}/api/me?key={OWNER}", headers={"Cookie": f"key={OWNER}"})
    assert error_of(reply) == (401, "unauthorized")
    assert "Set-Cookie" not in bridge.call("GET", "/api/me").headers


@pytest.mark.quick
def test_no_key_is_in_the_log_the_store_a_backup_an_export_or_a_package(build, tmp_path):
    bridge = build(env={"TURNLINE_KEY": ""}).start()
    owner = (bridge.data / "owner.key").read_text().strip()
    assert sys.platform == "win32" or (bridge.data / "owner.key").stat().st_mode & 0o077 == 0
    issued = [
        bridge.ask("POST", "/api/keys", {"user": "ann", "role": role}, owner) for role in ("gm", "player")
    ]
    rotated = bridge.ask("POST", f"/api/keys/{issued[1]['id']}/rotate", key=owner)
    keys, gm = [owner, *(one["key"] for one in (*issued, rotated))], issued[0]["key"]
    path = "/api/encounters/" + bridge.ask("GET", "/api/encounters", key=gm)["encounters"][0]["id"]
    bridge.ask("POST", f"{path}/commands", {"action": "start", "id": "first"}, gm)

    seen = {}
    for key in keys:
        peer = Peer(bridge.port).hello(key, table=[key])
        seen[f"hello {len(seen)}"] = str(peer.rest()).encode()
        for request in (
            f"GET /?key={key} NONSENSE\r\n\r\n",
            f"GET / HTTP/1.1\r\nContent-Length: {key}\r\n\r\n",
        ):
            with dial(bridge.port) as line:
                line.sendall(request.encode())
                seen[f"refusal {len(seen)}"] = line.recv(4096)
    for tail in (
        "",
        "/export",
        "/document",
        "/journal",
        *(f"/recap?format={f}" for f in ("md", "html", "json")),
    ):
        reply = bridge.call("GET", path + tail, key=gm)
        assert reply.ok
        seen[tail] = reply.content
    for package in ("/foundry/turnline.zip", "/planarally/turnline.pam"):
        with zipfile.ZipFile(io.BytesIO(bridge.call("GET", package, key=owner).content)) as packed:
            seen[package] = b"".join(map(packed.read, packed.namelist()))
    subprocess.run([*TURNLINE, "backup", tmp_path / "backup", "--data", bridge.data], check=True)
    bridge.kill()
    files = [bridge.log, tmp_path / "backup", *bridge.data.glob("turnline.sqlite3*")]
    seen |= {file.name: file.read_bytes() for file in files}
    assert [place for place, content in seen.items() for key in keys if key.encode() in content] == []


@pytest.mark.parametrize("path", ["/", "/static/web/icon.svg", "/api/me", "/nowhere"])
def test_every_answer_forbids_scripts_that_are_not_the_bridges_own(bridge, path):
    headers = bridge.call("GET", path).headers
    policy = {name: rest for name, *rest in map(str.split, headers["Content-Security-Policy"].split(";"))}
    assert policy["script-src"] == policy["style-src"] == policy["connect-src"] == ["'self'"]
    for closed in ("default-src", "base-uri", "form-action", "frame-ancestors"):
        assert policy[closed] == ["'none'"]
    assert (headers["X-Content-Type-Options"], headers["Referrer-Policy"]) == ("nosniff", "no-referrer")
    assert headers["Cache-Control"] == "no-store"


def test_a_name_stays_text_in_the_header_of_a_download(bridge):
    fight = trio_fight(bridge, name='é"; filename=run.exe; ../x')
    saved_as = bridge.call("GET", f"{fight.path}/export").headers["Content-Disposition"]
    assert (
        saved_as == "attachment; filename*=UTF-8''%C3%A9%22%3B%20filename%3Drun.exe%3B%20..%2Fx.turnline.json"
    )


@pytest.mark.parametrize(
    "address",
    [
        "javascript:go()",
        " JaVaScRiPt:go()",
        "java\tscript:go()",
        "\x01javascript:go()",
        "vbscript:go",
        "data:text/html,<p>",
        "blob:x",
        "file:///x",
    ],
    ids=repr,
)
def test_a_portrait_that_could_run_gets_in_by_no_door(bridge, address):
    fight, imp = trio_fight(bridge), {"name": "Imp", "portrait": address}
    export, document = bridge.ask("GET", f"{fight.path}/export"), {"ruleset": "apex", "combatants": [imp]}
    export["cast"]["ana"]["portrait"] = address
    for reply in (
        fight.send("add", combatant=imp),
        fight.send("add_many", combatants=[imp]),
        fight.send("edit", target="ana", portrait=address),
        bridge.call("POST", "/api/encounters", document),
        bridge.call("POST", "/api/files?name=a.json", document),
        bridge.call("PUT", "/api/library/template/imps", {"combatants": [imp]}),
        bridge.call("POST", "/api/imports", export),
    ):
        assert error_of(reply) == (400, "invalid")
        assert "portrait" in reply.json()["error"]["message"]
    tab = seated(fight)
    tab.ask(type="lease")
    assert tab.ask(type="tokens", encounter=fight.id, tokens=[imp | {"id": "t"}])["type"] == "ack"
    assert [one.get("portrait") for one in fight.view()["combatants"] if one["name"] == "Imp"] == [None]


@pytest.mark.parametrize("address", ["https://pictures.example/a.png?b=c:d", "tokens/wolf (1).webp"])
def test_a_web_address_or_a_path_is_a_portrait(bridge, address):
    assert (
        Fight(bridge, "home-defiant", creature("wolf", portrait=address)).view()["combatants"][0]["portrait"]
        == address
    )
