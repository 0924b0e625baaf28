"""A world keeps what its GM chose, through an update of the module and through the set-up window."""

import json

import pytest
from playwright.sync_api import expect

from browser.foundry.mill import SHEETS
from driver import until

GAME = "home-defiant"
HP, GRIT = "system.hp.value", "system.grit.value"

# Release 1.0 saved the game and one whole mapping, with "" for no field.
FORMAT_1 = {"game": GAME, "sheets": {GAME: SHEETS[GAME] | {"health": GRIT, "martial": "", "max_health": ""}}}
# Release 2.0 saved picks by kind, and kept the first pick for all kinds. This GM picked grit, and later hp.
FORMAT_2 = {
    "game": GAME,
    "sheets": {GAME: {"health": GRIT}},
    "sheetsByKind": {GAME: {"character": {"health": HP, "damage": ""}}},
    "adoption": "ask",
    "maskNames": False,
}


@pytest.fixture
def shape():
    return "v13"


def store(mill, settings):
    """Leave the world with these settings alone, and give every sheet a second pool, grit."""
    mill.forget_settings()
    for key, value in settings.items():
        mill.setting(key, value)
    for actor in mill.all("Actor"):
        actor["system"]["grit"] = {"value": 20, "max": 20}


def stored(mill):
    ours = [each for each in mill.all("Setting") if each["key"].startswith("turnline.")]
    return {each["key"].removeprefix("turnline."): json.loads(each["value"]) for each in ours}


def reads(seat, *keys):
    return [seat.page.evaluate("(key) => game.settings.get('turnline', key)", key) for key in keys]


def stats(gm):
    gm.id("wolf")
    return {each["name"]: each["stats"] for each in gm.view["combatants"]}


def health(gm):
    return {name: each["health"] for name, each in stats(gm).items()}


def test_a_world_of_format_1_still_masks_adopts_and_reads_its_fields_even_before_a_gm_has_come(mill):
    store(mill, FORMAT_1 | {"writeProne": False, "chat": False})
    mill.documents["Combat.fight"]["flags"] = {"turnline": {"encounter": "gone"}}
    mill.combat("next", "ana", "wolf")
    mill.documents["Combat.next"]["active"] = False
    ann = mill.join("ann")
    expect(ann.rows.filter(has_text="Stranger")).to_have_count(2)
    assert mill.writes == []
    assert ann.notices == []

    gm = mill.join_paired()
    until(lambda: "format" in stored(mill))
    gm.run("game.combats.get('fight').delete()")
    gm.run("game.combats.get('next').activate()")
    assert health(gm) == {"Ana": 20, "Wolf": 20}
    assert "martial" not in stats(gm)["Wolf"]
    for seat in (gm, ann, mill.join("ben")):
        assert reads(seat, "adoption", "maskNames", "writeConditions", "chat") == [
            "always",
            True,
            False,
            False,
        ]


@pytest.mark.parametrize("shape", ["v14-contrary"])
def test_a_world_of_format_2_keeps_each_kinds_fields_and_is_migrated_once(mill):
    store(mill, FORMAT_2)
    gm = mill.join_paired()
    until(lambda: "format" in stored(mill))
    assert reads(gm, "adoption", "maskNames", "writeConditions") == ["ask", False, True]
    gm.until("game.modules.get('turnline').api.status().state === 'online'")
    gm.click("Run with Turnline")
    assert health(gm) == {"Ana": 8, "Bo": 9, "Raider": 20, "Wolf": 20}

    gm.set("writeConditions", False)
    gm.page.close()
    before = len(mill.writes)
    again = mill.join_paired()
    again.id("wolf")
    assert reads(again, "writeConditions") == [False]
    assert not [uuid for write in mill.writes[before:] for uuid in write["documents"] if "Setting" in uuid]


def test_a_migration_that_was_cut_short_is_finished_and_keeps_what_was_chosen_since(mill):
    store(mill, FORMAT_1 | {"adoption": "never"})
    mill.join("gm")
    until(lambda: "format" in stored(mill))
    now = stored(mill)
    assert (now["adoption"], now["maskNames"], now["fields"][GAME]["npc"]["health"]) == ("never", True, GRIT)


def test_a_first_pick_that_only_some_npcs_have_still_serves_only_those(mill):
    picks = {GAME: {"character": {"health": GRIT, "damage": ""}}}
    store(mill, FORMAT_2 | {"sheetsByKind": picks, "adoption": "always"})
    del mill.documents["Actor.wolf"]["system"]["grit"]
    assert health(mill.join_paired()) == {"Ana": 20, "Bo": 20, "Raider": 20, "Wolf": 4}


@pytest.mark.parametrize(
    ("chosen", "expected"),
    [({}, ["ask", False]), ({"adoption": "never", "maskNames": True}, ["never", True])],
)
def test_the_first_save_leaves_the_gms_other_settings_alone(mill, chosen, expected):
    store(mill, {})
    gm = mill.join_paired()
    gm.open_setup()
    for key, value in chosen.items():
        gm.set(key, value)
    gm.click("Save")
    gm.is_told("Turnline is ready")
    assert reads(mill.join("ann"), "adoption", "maskNames") == expected


def test_a_changed_pick_also_changes_for_the_kinds_that_have_none_of_their_own(mill):
    store(mill, {"format": 3, "game": GAME, "adoption": "always"})
    gm = mill.join_paired()
    for path, wolf in ((GRIT, 20), (HP, 4)):
        gm.open_setup()
        gm.setup.get_by_label("Health", exact=True).select_option(path)
        gm.click("Save")
        expect(gm.setup).to_have_count(0)
        gm.view_until(f"view.combatants.find(({{name}}) => name === 'Wolf')?.health.value === {wolf}")
