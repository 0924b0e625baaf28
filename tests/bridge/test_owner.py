"""What the owner does to the bridge itself: backups, the public address, the module, and stopping."""

import shutil
import subprocess
import time
import webbrowser

import pytest
from click.testing import CliRunner

from driver import OWNER, ROOT, Bridge, trio_fight, until
from faults.rig import error_of, sql, tick, ticks_in, turnline_after
from turnline.cli import main
from turnline.store import Store, backups
from turnline.web import limits

TUNNEL = "https://turnline.example.org"


def kinds(bridge):
    return [backup["kind"] for backup in bridge.ask("GET", "/api/owner")["backups"]]


def test_a_backup_is_restored_during_play_and_the_restore_can_be_taken_back(own_bridge):
    fight = trio_fight(own_bridge)
    own_bridge.ask("POST", f"{fight.path}/commands", tick(1))
    name = own_bridge.ask("POST", "/api/owner/backups")["name"]
    own_bridge.ask("POST", f"{fight.path}/commands", tick(2))
    socket = fight.socket()
    socket.receive("view")

    own_bridge.ask("POST", f"/api/owner/backups/{name}/restore")
    assert socket.closed_with() == 1001
    own_bridge.ask("POST", f"{fight.path}/commands", tick(3))
    own_bridge.restart()
    assert ticks_in(fight) == [1, 3]

    assert kinds(own_bridge) == ["restore", "manual"]
    before = own_bridge.ask("GET", "/api/owner")["backups"][0]["name"]
    own_bridge.ask("POST", f"/api/owner/backups/{before}/restore")
    assert ticks_in(fight) == [1, 2]


def test_only_a_whole_backup_that_this_version_can_read_is_restored(own_bridge):
    fight, folder = trio_fight(own_bridge), own_bridge.data / "backups"
    good = folder / own_bridge.ask("POST", "/api/owner/backups")["name"]
    (folder / "text.sqlite3").write_text("Not a store at all. " * 20)
    (folder / "cut.sqlite3").write_bytes(good.read_bytes()[:6000])
    sql(folder / "foreign.sqlite3", "CREATE TABLE recipes (name)")
    sql(shutil.copy(good, folder / "newer.sqlite3"), "PRAGMA user_version = 99")
    for name in ("text", "cut", "foreign", "newer"):
        reply = own_bridge.call("POST", f"/api/owner/backups/{name}.sqlite3/restore")
        assert error_of(reply) == (400, "invalid")
        assert "Nothing was changed" in reply.text
    assert own_bridge.call("POST", "/api/owner/backups/..%5Cturnline.sqlite3/restore").status_code == 404
    assert fight.active() == ["ana"]

    older = shutil.copy(ROOT / "tests/saves/format-1/apex.sqlite3", folder)
    stored = sql(older, "SELECT id FROM encounters")
    own_bridge.ask("POST", "/api/owner/backups/apex.sqlite3/restore")
    assert "apex" in {own_bridge.ask("GET", f"/api/encounters/{id}")["ruleset"] for (id,) in stored}
    assert own_bridge.call("GET", fight.path).status_code == 404


def test_play_is_backed_up_as_it_goes_and_when_the_owner_stops_the_bridge(tmp_path):
    hurry = "from turnline.store import backups; backups.REFRESH_SECONDS = 0.05"
    often = Bridge(tmp_path, command=turnline_after(hurry)).start()
    try:
        assert kinds(often) == []
        fight = trio_fight(often)
        until(lambda: list(often.data.glob("backups/daily-*.sqlite3")), what="a daily backup")
    finally:
        often.kill()

    bridge = fight.bridge = Bridge(tmp_path).start()
    try:
        fight.do("spend", "ana", slots=4)
        bridge.ask("POST", "/api/owner/stop")
        assert bridge.process.wait(30) == 0
    finally:
        bridge.kill()
    copy = max(bridge.data.glob("backups/daily-*.sqlite3"), key=lambda path: path.stem)
    assert sql(copy, "SELECT max(rev) FROM entries WHERE encounter = ?", fight.id) == [(2,)]


def test_the_last_six_copies_and_seven_days_are_kept_and_no_other_backup_is_touched(tmp_path):
    Store(tmp_path).close()
    (tmp_path / "backups").mkdir()
    days = [f"daily-2020-01-{day:02}-200000.sqlite3" for day in range(1, 11)]
    others = ["turnline-2019-01-01-200000.sqlite3", "format-1-5.sqlite3"]
    for name in (*days, *others, "daily-2020-01-10-190000.sqlite3"):
        (tmp_path / "backups" / name).touch()
    backups.make_daily(tmp_path)
    backups.make_daily(tmp_path)
    left = {path.name for path in (tmp_path / "backups").iterdir()}
    today = left - {*days[-6:], *others, "daily-2020-01-10-190000.sqlite3"}
    assert (len(left), len(today)) == (11, 2)
    assert all(name.startswith(time.strftime("daily-%Y-")) for name in today)


def test_a_public_address_starts_new_links_and_outlasts_a_restart(own_bridge):
    reply = own_bridge.call("PUT", "/api/owner/address", {"address": f"{TUNNEL}/path"})
    assert error_of(reply) == (400, "invalid")
    own_bridge.ask("PUT", "/api/owner/address", {"address": f"{TUNNEL}/"})
    own_bridge.restart()
    assert own_bridge.invite("main", "ann")["link"].startswith(f"{TUNNEL}/#key=")
    own_bridge.ask("PUT", "/api/owner/address", {"address": None})
    assert own_bridge.invite("main", "ann")["link"].startswith(f"{own_bridge.url}/#key=")


@pytest.mark.parametrize(("key", "weak"), [(OWNER, False), ("dragons", True), ("ab" * 20, True)])
def test_on_the_internet_guesses_are_slowed_and_no_player_is_locked_out(tmp_path, key, weak):
    bridge = Bridge(tmp_path, "--address", TUNNEL, env={"TURNLINE_KEY": key}).start()
    try:
        assert bridge.ask("GET", "/api/owner", key=key)["weak_key"] is weak
        ann = bridge.ask("POST", "/api/keys", {"user": "ann", "role": "player"}, key=key)["key"]
        tries = range(2 * limits.GUESSES_A_MINUTE)
        replies = [bridge.call("GET", "/api/me", key=f"guess-{number}") for number in tries]
        assert {reply.status_code for reply in replies[: limits.GUESSES_A_MINUTE]} == {401}
        slowed = next(reply for reply in replies if reply.status_code == 429)

        def refused_like_a_guess():
            bridge.call("GET", "/api/me", key="another")
            return bridge.call("GET", "/api/me", key=key).text == slowed.text

        assert any(refused_like_a_guess() for _ in range(3)) is weak
        until(lambda: bridge.socket("guess").receive("error")["error"]["code"] == "too_fast")
        assert bridge.ask("GET", "/api/me", key=ann)["user"] == "ann"
        assert ("could be guessed" in bridge.log.read_text()) is weak
    finally:
        bridge.kill()


def test_a_second_start_opens_the_running_bridge(own_bridge, monkeypatch):
    opened = []
    monkeypatch.setattr(webbrowser, "open", opened.append)
    monkeypatch.setenv("TURNLINE_KEY", OWNER)
    again = ["--port", str(own_bridge.port), "--data", str(own_bridge.data)]
    assert CliRunner().invoke(main, again).exit_code == 0
    assert opened == [f"{own_bridge.url}/#key={OWNER}"]
    scripted = subprocess.run(own_bridge.command, env=own_bridge.env, capture_output=True)
    assert scripted.returncode == 1
