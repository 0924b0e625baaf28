"""What freezing could lose or break. `downloads.py` runs this against a download."""

import io
import random
import zipfile

from driver import ROOT, Fight, offered, trio_fight
from faults.test_kills import survives_kills


def test_every_game_and_sample_is_there(bridge):
    games = bridge.ask("GET", "/api/games")
    assert games["problems"] == []
    assert {game["id"] for game in games["games"]} == {
        path.stem for path in (ROOT / "manifests/rulesets").glob("*.toml")
    }
    for sample in bridge.ask("GET", "/api/samples")["samples"]:
        fight = Fight.existing(bridge, "main", bridge.ask("POST", "/api/encounters", sample)["id"])
        assert offered(fight.view(), "start")
    assert "<style>" in bridge.call("GET", f"{trio_fight(bridge).path}/recap?format=html").text


def test_the_libraries_that_read_rosters_are_whole(bridge):
    def names(name, content):
        read = bridge.ask("POST", f"/api/files?ruleset=echelon&name={name}", raw=content)
        return [one["name"] for one in read["combatants"]]

    party = ["Zoë Müller", "François"]
    assert names("party.csv", "\n".join(["Name", *party]).encode("cp1252")) == party
    assert "Paweł" in names("marsh.xlsx", (ROOT / "tests/bridge/workbooks/marsh.xlsx").read_bytes())


def test_the_translations_are_whole(bridge):
    path = trio_fight(bridge).path
    waiting = [bridge.ask("GET", f"{path}?lang={code}")["waiting"] for code in ("de", "fr", "es")]
    assert waiting == ["Warten auf Ana.", "En attente de Ana.", "Esperando a Ana."]


def test_the_module_is_whole(bridge):
    module = zipfile.ZipFile(io.BytesIO(bridge.call("GET", "/foundry/turnline.zip").content))
    assert module.read("ui/panel.js") == (ROOT / "vtt_module/ui/panel.js").read_bytes()


def test_a_kill_under_load_loses_nothing(own_bridge):
    survives_kills(own_bridge, random.Random(7))
