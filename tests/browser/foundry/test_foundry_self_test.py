"""The self-test passes where Foundry is as we believe, and names each belief that is false."""

import json

import pytest
from playwright.sync_api import expect

from browser.foundry.worlds import NEEDED

CATCHES = [
    {
        "chatKeepsDetails": "chat",
        "hooksVeto": "veto",
        "hudHookGivesElement": "hud",
        "keysBubble": "keys",
        "markerIsDrawn": "marker",
        "moveHookGivesUser": "movement",
        "senderNamed": "sender",
        "statusesToggle": "statuses",
        "stepsFireTurnEvents": "turnEvents",
        "turnEventsCanBeSkipped": "silence",
    },
    {
        "onlyGmsFlagCombats": "gmFlags",
        "optionsTravel": "options",
        "socketRelays": "socket",
        "tokensAnnounceRefresh": "badges",
        "trackerRowsHaveNames": "rows",
        "windowsRefit": "windows",
        "idsAreKept": "keptId",
        "tokensDisplace": "displace",
        "wallsCanBeTested": "walls",
    },
    {"recipientsHonoured": "recipients", "sortIsOverridable": "order"},
]
"""The check that each switch should fail. They are tried in batches, because a failing check waits."""
CATCHES_UNDER_A_SYSTEM = {"entryPointWorks": "entryPoint", "systemRollsInitiative": "initiative"}
NEED_A_SYSTEM = {"entryPoint", "initiative", "values"}
NOTES = {"uiTop", "finiteCost", "prone", "silentPointer", "leavesWithToken"}


def run(gm):
    """The ids of the checks, by their verdict."""
    gm.click("Run the self-test")
    report = gm.setup.get_by_label("The self-test’s report").input_value(timeout=60_000)
    verdicts = {}
    for line in report.split("\n\n")[1].splitlines():
        verdict, id = line.split(":")[0].split()
        verdicts.setdefault(verdict, set()).add(id)
    return verdicts


def open_setup(mill):
    gm = mill.join_paired()
    gm.id("ana")
    gm.open_setup()
    expect(gm.setup.get_by_role("button", name="Save")).to_be_visible()
    return gm


@pytest.mark.parametrize("shape", ["v13"])
def test_it_passes_leaves_nothing_behind_and_then_catches_each_false_assumption(mill):
    gm = open_setup(mill)
    mill.join("ann")
    before = set(mill.documents)
    verdicts = run(gm)
    assert (verdicts.keys(), verdicts["yes"]) == ({"ok", "yes", "skipped"}, NOTES)
    assert verdicts["skipped"] == NEED_A_SYSTEM
    assert set(mill.documents) == before
    assert gm.page.evaluate("[canvas.scene.id, game.combat.id]") == ["mill", "fight"]

    gm.click("Copy")
    report = gm.page.evaluate("double.copied")
    key = json.loads(gm.page.evaluate("localStorage['turnline.pairings']"))[mill.id]["key"]
    assert "Foundry 13.350, plain-system" in report
    assert [word for word in (key, mill.id, "127.0.0.1", "Greta", "Ann", "Raider") if word in report] == []

    assert {switch for batch in (*CATCHES, CATCHES_UNDER_A_SYSTEM) for switch in batch} >= set(NEEDED)
    believed = dict(mill.switches)
    for batch in CATCHES:
        mill.switches = believed | dict.fromkeys(batch, False)
        gm.run("Object.assign(double.world.switches, value)", mill.switches)
        assert run(gm)["FAILED"] == set(batch.values())
    assert set(mill.documents) == before
    mill.errors = [error for error in mill.errors if "element.querySelector" not in error]  # The odd HUD


@pytest.mark.parametrize("shape", ["v14"])
def test_it_tries_a_systems_entry_point_values_and_initiative_on_a_scratch_actor(mill):
    mill.play(
        "dnd5e", "dnd-5e", attributes={"hp": {"value": 7, "max": 8}, "exhaustion": 0, "init": {"total": 1}}
    )
    gm = open_setup(mill)
    before = json.dumps(mill.all("Actor"))
    verdicts = run(gm)
    assert ("FAILED" in verdicts, verdicts["ok"] >= NEED_A_SYSTEM) == (False, True)
    gm.run("Object.assign(double.world.switches, value)", dict.fromkeys(CATCHES_UNDER_A_SYSTEM, False))
    assert run(gm)["FAILED"] == set(CATCHES_UNDER_A_SYSTEM.values())
    assert json.dumps(mill.all("Actor")) == before


@pytest.mark.parametrize("shape", ["v14-contrary"])
def test_it_names_bad_neighbours_and_says_what_it_could_not_try(mill):
    mill.packages = ["deriving-system", "replacing-engine"]
    gm = open_setup(mill)
    gm.page.add_style_tag(content="#turnline-dock { visibility: hidden }")
    verdicts = run(gm)
    assert verdicts["FAILED"] == {"combatClass", "sheets", "dock"}
    assert verdicts["skipped"] >= {"socket", "sender", "recipients", "order"}
    assert verdicts["no"] == NOTES - {"silentPointer"}

    gm.click("Unpair")
    assert "bridge" in run(gm)["FAILED"]
