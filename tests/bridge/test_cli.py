"""The `turnline` command, against a real bridge and in a home folder of its own."""

import json
import os
import re
import shlex
import shutil
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from importlib.metadata import version
from pathlib import Path

import platformdirs
import pytest
from click.testing import CliRunner

from driver import OWNER, ROOT, TURNLINE, Bridge, Fight, trio, trio_fight
from turnline import home
from turnline.add_ons import foundry_folder as foundry
from turnline.cli import main

MANUAL = (ROOT / "docs/command-line.md").read_text("utf-8")


@pytest.fixture(autouse=True)
def computer(tmp_path, monkeypatch):
    """No bridge runs on it yet, and it has no Foundry. Its data folder is the one that `own_bridge` uses."""
    usual = foundry.usual_folders
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    monkeypatch.setenv("LOCALAPPDATA", str(tmp_path / "Local"))
    monkeypatch.setattr(foundry, "usual_folders", lambda *a: [f for f in usual(*a) if tmp_path in f.parents])
    monkeypatch.setattr(platformdirs, "user_data_path", lambda *_, **__: tmp_path / "data")
    monkeypatch.setenv("TURNLINE_KEY", OWNER)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data").mkdir(exist_ok=True)
    with socket.socket() as dead_end:
        dead_end.bind(("127.0.0.1", 0))
        monkeypatch.setattr(home, "PORT", dead_end.getsockname()[1])
        yield


@pytest.fixture
def shared(bridge, tmp_path):
    home.note_address(tmp_path / "data", bridge.url)
    return bridge


@pytest.fixture
def foundry_data():
    folder = foundry.usual_folders()[0]
    (folder / "Data").mkdir(parents=True)
    return folder


def turnline(*arguments, status=0, input=None):
    result = CliRunner().invoke(main, list(map(str, arguments)), input, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.stderr if status and result.stderr else result.stdout


def key_in(link):
    return re.search(r"key=([\w-]+)", link)[1]


def play(transcript):
    """Runs each command, holds it to the output that is shown, and gives the commands' names."""
    examples = re.findall(r"^\$ turnline (.*)\n((?:[^$`].*\n)*)", transcript, re.MULTILINE)
    for command, shown in examples:
        printed = turnline(*shlex.split(command))
        assert re.fullmatch(re.escape(shown).replace("…", ".+") or "(?s).+", printed), f"{command}: {printed}"
    return {shlex.split(command)[0] for command, _ in examples}


def test_the_manual_s_commands_print_what_it_shows(own_bridge, foundry_data):
    files = (ROOT / "docs/files.md").read_text("utf-8")
    for name, content in re.findall(r"`(\w+\.\w+)`:\n\n```\w+\n(.*?)```", files, re.DOTALL):
        Path(name).write_text(content, "utf-8")
    assert play(MANUAL) >= set(main.commands) - {"serve", "read-files"}


def test_the_released_manuals_commands_print_what_they_showed(own_bridge, foundry_data):
    for name in ("party.csv", "ambush.toml", "ambush.json"):
        shutil.copy(ROOT / "tests/released/v1/examples" / name, name)
    played = play((ROOT / "tests/released/v2/examples/commands.txt").read_text("utf-8"))
    assert played >= {"check", "import", "link", "keys", "recap", "export", "backup", "doctor"}


def test_the_manual_s_script_prints_what_it_shows(shared, capsys):
    (script,) = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)
    exec(script, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"  # (.*)", script)


def test_check_gives_the_place_and_cause_of_a_fault():
    Path("bad.csv").write_text("Name;SPD\nOrc;fast\n")
    told = turnline("check", "bad.csv", "--ruleset", "echelon", status=1)
    assert told == "Error: bad.csv: Line 2, column “SPD”: “fast” is not a whole number.\n"
    assert "cannot read missing.csv" in turnline("check", "missing.csv", status=1)


def test_check_says_which_stats_will_be_asked_for():
    told = turnline("check", "-", "--ruleset", "home-defiant", input="Name\tFocus\nOrc\t2\n")
    assert "Not given for Orc, and asked for when needed: Dexterity, Martial" in told


def test_output_survives_a_windows_code_page(shared, tmp_path):
    def run(*arguments):
        command = [*TURNLINE, *arguments, "--data", tmp_path / "data"]
        return subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp437"})

    Path("party.csv").write_text("Name,Focus\nZoë 李,2\n", "utf-8")
    assert "Zoë ?" in run("check", "party.csv").stdout.decode("cp437")
    assert json.loads(run("check", "party.csv", "--json").stdout)["combatants"][0]["name"] == "Zoë 李"
    assert run("recap", trio_fight(shared, name="李").id).stdout.decode().startswith("# 李\n")


def test_starting_a_command_loads_neither_the_server_nor_the_client():
    script = "import sys, turnline.cli; print(sorted({'flask', 'gevent', 'requests'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"


def test_options_without_a_command_are_serve_s():
    assert "--lan" in turnline("--no-browser", "--help")
    assert turnline("--version") == f"Turnline {version('turnline')}\n"


def test_a_bad_import_stores_nothing(shared):
    fight = Fight(shared, "home-defiant", *trio())
    Path("bad.csv").write_text("Name,Focus\nOrc,2\nImp,many\n")
    Path("twin.csv").write_text("Name,Id\nOrc,orc\nDouble,ana\n")
    assert "Line 3" in turnline("import", "bad.csv", "--table", fight.table, status=1)
    assert "already" in turnline("import", "twin.csv", "--into", fight.id, status=1)
    assert len(fight.view()["combatants"]) == 3
    assert len(turnline("list", "--table", fight.table).splitlines()) == 2


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_an_export_plays_on_elsewhere_even_if_powershell_saved_it(shared, encoding):
    fight = trio_fight(shared, name="Mühle")
    before = fight.queue()
    fight.do("spend", "ana", slots=4)
    Path("saved.json").write_text(turnline("export", "mühle", "--table", fight.table), encoding)
    id = re.search(r"the id (\w+)", turnline("import", "saved.json", "--table", f"{fight.table}-2"))[1]
    assert fight.queue(shared.ask("POST", f"/api/encounters/{id}/commands", {"action": "undo"})) == before


def test_an_exported_set_up_is_an_encounter_file(shared):
    turnline("export", trio_fight(shared).id, "--setup", "-o", "again.json")
    assert turnline("check", "again.json").startswith("Trial: Home Defiant, 3 combatants\n")


def test_recap_follows_the_file_s_name_and_the_audience(shared):
    fight = trio_fight(shared)
    fight.do("hide", target="wolf")
    turnline("recap", "--table", fight.table, "-o", "ours.HTML", "--players")
    page = Path("ours.HTML").read_text("utf-8")
    assert page.startswith("<!doctype html>")
    assert "Wolf" not in page + turnline("recap", fight.id, "--as", "ann")
    assert "Wolf" in turnline("recap", fight.id)


def test_an_encounter_that_is_unknown_or_ambiguous_is_refused(shared):
    one = Fight(shared, "home-defiant", *trio())
    other = Fight(shared, "home-defiant", table=one.table)
    assert "no encounter “nope”" in turnline("export", "nope", status=1)
    assert {one.id, other.id} <= set(
        re.findall(r"\w+", turnline("export", "Trial", "--table", one.table, status=1))
    )
    assert "has not started" in turnline("recap", one.id, "--players", status=1)


def test_links_are_made_replaced_and_revoked(shared):
    def opens(link):
        return shared.call("GET", "/api/me", key=key_in(link)).json().get("user")

    at = ("--table", "links")
    assert turnline("link") == f"{shared.url}/#key={OWNER}\n"
    first = turnline("link", "Ann", *at)
    assert opens(first) == "Ann"
    assert key_in(first) not in turnline("keys", "list", *at)
    second = turnline("keys", "rotate", "ann", *at)
    assert (opens(first), opens(second)) == (None, "Ann")
    turnline("keys", "revoke", "Ann", *at)
    assert opens(second) is None


def test_commands_say_when_there_is_no_bridge_or_no_key(monkeypatch):
    assert "Turnline is not running" in turnline("list", status=1)
    assert "no Turnline data" in turnline("backup", status=1)
    monkeypatch.delenv("TURNLINE_KEY")
    assert "There is no key" in turnline("link", status=1)


def test_a_backup_made_during_play_restores(own_bridge, tmp_path):
    fight = trio_fight(own_bridge)
    ann, acknowledged, done = fight.invite("ann")["key"], [fight.view()], threading.Event()

    def play():
        while not done.wait(0.005):
            acknowledged.append(fight.do("spend", fight.active(acknowledged[-1])[0], slots=3))

    playing = threading.Thread(target=play)
    playing.start()
    try:
        at_least = acknowledged[-1]["rev"]
        turnline("backup", "copy.sqlite3")
    finally:
        done.set()
        playing.join()
    assert "exists already" in turnline("backup", "copy.sqlite3", status=1)
    (tmp_path / "new/data").mkdir(parents=True)
    shutil.copy("copy.sqlite3", tmp_path / "new/data/turnline.sqlite3")
    restored = Bridge(tmp_path / "new").start()
    try:
        view = restored.ask("GET", fight.path, key=ann)
    finally:
        restored.kill()
    assert view["rev"] >= at_least
    assert fight.queue(view) == next(fight.queue(one) for one in acknowledged if one["rev"] == view["rev"])


@pytest.mark.parametrize(
    ("platform", "folder"),
    [
        ("win32", "Local/FoundryVTT"),
        ("darwin", "Library/Application Support/FoundryVTT"),
        ("linux", ".local/share/FoundryVTT"),
    ],
)
def test_each_system_s_usual_foundry_folder_is_known(tmp_path, platform, folder):
    assert foundry.usual_folders(platform)[0] == tmp_path / folder


def test_install_foundry_replaces_an_older_copy_and_nothing_else(foundry_data):
    modules = foundry_data / "Data/modules"
    for old in ("turnline/stale.js", "dice/module.json"):
        (modules / old).parent.mkdir(parents=True)
        (modules / old).write_text("old")
    turnline("install-foundry")
    manifest = json.loads((modules / "turnline/module.json").read_text("utf-8"))
    assert manifest["version"] == version("turnline")
    assert (modules / "turnline" / manifest["esmodules"][0]).is_file()
    assert not (modules / "turnline/stale.js").exists()
    assert sorted(path.name for path in modules.iterdir()) == ["dice", "turnline"]
    assert not any(OWNER.encode() in path.read_bytes() for path in modules.rglob("*.*"))


def test_a_failed_install_leaves_the_older_copy(foundry_data, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    turnline("install-foundry")
    before = sorted(foundry_data.rglob("*"))
    monkeypatch.setattr(Path, "write_bytes", full)
    assert "No space left" in turnline("install-foundry", status=1)
    assert sorted(foundry_data.rglob("*")) == before


def test_install_foundry_follows_a_moved_data_folder(foundry_data, tmp_path):
    (tmp_path / "moved/Data").mkdir(parents=True)
    (foundry_data / "Config").mkdir()
    (foundry_data / "Config/options.json").write_text(json.dumps({"dataPath": str(tmp_path / "moved")}))
    turnline("install-foundry")
    assert (tmp_path / "moved/Data/modules/turnline/module.json").is_file()
    assert not (foundry_data / "Data/modules").exists()


@pytest.mark.parametrize("named", ["mounted", "mounted/Data", "mounted/Data/modules"])
def test_install_foundry_takes_a_named_folder_at_any_level(named):
    Path("mounted/Data/modules").mkdir(parents=True)
    Path("mounted/Config").mkdir()
    Path("mounted/Config/options.json").write_text('{"dataPath": "/only/in/the/container"}')
    turnline("install-foundry", "--foundry-data", named)
    assert Path("mounted/Data/modules/turnline/module.json").is_file()


def test_install_foundry_does_not_invent_a_data_folder():
    assert "--foundry-data" in turnline("install-foundry", status=1)
    assert "no Foundry data" in turnline("install-foundry", "--foundry-data", "typo", status=1)
    assert not Path("typo").exists()


def faults():
    return [line for line in turnline("doctor", status=1).splitlines() if line.startswith("FAULT")]


def test_doctor_finds_a_missing_or_outdated_module(shared, foundry_data):
    assert "is not in" in "".join(faults())
    turnline("install-foundry")
    told = turnline("doctor")
    assert "Its WebSocket answers." in told
    assert "local network access" in told
    (foundry_data / "Data/modules/turnline/foundry/main.js").write_text("older")
    (fault,) = faults()
    assert "out of date" in fault


def test_doctor_finds_a_stopped_bridge():
    (fault,) = faults()
    assert "not running" in fault


def test_doctor_finds_a_wrong_key(shared, monkeypatch):
    monkeypatch.setenv("TURNLINE_KEY", "another")
    (fault,) = faults()
    assert "does not take this key" in fault


def test_doctor_finds_a_bridge_that_was_not_restarted_after_an_upgrade(shared, monkeypatch):
    monkeypatch.setattr(sys.modules["turnline.cli.doctor"], "version", lambda _: "99.0")
    (fault,) = faults()
    assert "this command is 99.0. Restart it." in fault


def test_doctor_finds_a_proxy_that_passes_no_socket(shared):
    class Proxy(BaseHTTPRequestHandler):
        def do_GET(self):
            reply = shared.call("GET", self.path)
            self.send_response(reply.status_code)
            self.end_headers()
            self.wfile.write(reply.content)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Proxy) as proxy:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        home.note_address(Path("data"), f"http://127.0.0.1:{proxy.server_port}")
        (fault,) = faults()
        proxy.shutdown()
    assert "WebSocket does not answer" in fault
