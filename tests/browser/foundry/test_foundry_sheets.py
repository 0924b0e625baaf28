"""Stats come from sheets, and results go back to them without ever overwriting a hand edit."""

import pytest
from playwright.sync_api import expect

from browser.foundry.mill import OPENING
from driver import until

STRIKE = {"target": "raider", "rolls": {"ana": [3], "raider": [1]}}  # 2 damage
KILL = {"target": "raider", "rolls": {"ana": [5], "raider": [0]}}
SHOVE = {"target": "raider", "rolls": {"ana": [2], "raider": [0]}}  # 2 spaces


def test_the_gm_maps_fields_from_likely_matches_and_an_unmapped_stat_is_typed_once_for_its_actor(mill):
    mill.setting("fields", {})
    for actor in ("ana", "bo", "raider", "wolf"):
        mill.documents[f"Actor.{actor}"]["system"] = {
            "abilities": {"dex": {"mod": -1, "value": "2"}, "focus": {"max": 9, "value": 3}, "wits": 4},
            "attributes": {"hp": {"max": 7, "temp": 0, "value": 6}, "tempHealth": 1},
            "biography": "A long story",
        }
    mill.token("pup", "wolf", (9, 9), name="Pup")
    gm = mill.join_paired()
    gm.id("ana")
    gm.open_setup()
    for stat, path in {
        "Focus": "system.abilities.focus.value",
        "Dexterity": "system.abilities.dex.value",
        "Health": "system.attributes.hp.value",
        "Martial": "",
    }.items():
        expect(gm.setup.get_by_label(stat, exact=True)).to_have_value(path)
    gm.setup.get_by_label("Might").select_option("system.abilities.wits")
    gm.click("Save")

    gm.click("Enter the stats")
    for name in ("Ana", "Bo", "Raider", "Wolf"):
        gm.menu.get_by_label(f"{name}: Martial").fill("5")
    expect(gm.menu.get_by_label("Wolf: Focus")).to_have_count(0)
    gm.page.keyboard.press("Enter")
    gm.view_until("!view.missing")
    gm.run("game.combat.delete()")
    gm.run("TokenDocument.createCombatants([token('pup')])")
    gm.id("pup")
    stats = gm.view["combatants"][0]["stats"]
    assert stats == {"focus": 3, "dexterity": 2, "might": 4, "health": 6, "max_health": 7, "martial": 5}


def test_sheet_edits_reach_the_track_for_linked_and_unlinked_tokens(mill):
    gm, ann = mill.begin(), mill.join("ann")
    ann.run("game.actors.get('ana').update({'system.hp.value': 3})")
    gm.run("token('raider').actor.update({'system.hp.value': 1, 'system.traits.focus': 9})")
    expect(gm.card("Ana").get_by_role("img", name="Health 3")).to_be_visible()
    expect(gm.card("Raider").get_by_role("img", name="Health 1")).to_be_visible()
    gm.view_until("view.combatants.find(({name}) => name === 'Raider').stats.focus === 9")


def test_health_defeat_pushes_and_prone_are_written_and_undo_reverses_each(mill):
    gm = mill.begin()
    gm.send("attack.strike", "ana", **KILL)
    gm.has_health("raider", 0)
    gm.sees_token("raider", "dead")
    expect(gm.page.locator(".combatant.defeated")).to_have_text("Raider")
    assert mill.documents["Actor.raider"]["system"]["hp"]["value"] == 5
    gm.click("Previous Turn")
    gm.has_health("raider", 5)
    gm.sees_token("raider", "dead", on=False)
    expect(gm.page.locator(".combatant.defeated")).to_have_count(0)

    gm.send("maneuver.shove", "ana", **SHOVE)
    gm.sees_at("raider", 7, 7)
    gm.send("undo")
    gm.sees_at("raider", 5, 7)

    gm.send("maneuver.trip", "ana", **SHOVE)
    expect(gm.card("Raider")).to_contain_text("Prone")
    gm.sees_token("raider", "prone", on=mill.switches["systemKeepsProne"])
    gm.send("undo")
    gm.sees_token("raider", "prone", on=False)
    gm.view_until("!view.writes?.length")
    assert gm.notices == []


def test_undo_never_overwrites_a_later_edit_by_hand(mill):
    gm = mill.begin()
    gm.send("attack.strike", "ana", **STRIKE)
    gm.has_health("raider", 3)
    gm.send("maneuver.shove", "ana", **SHOVE)
    gm.sees_at("raider", 7, 7)
    gm.run("token('raider').actor.update({'system.hp.value': 4})")
    gm.run("token('raider').update({y: 720})")
    gm.run("token('raider').update({name: 'Reaver'})")
    expect(gm.card("Reaver").get_by_role("img", name="Health 4")).to_be_visible()

    gm.send("undo")
    gm.send("undo")
    gm.has_spent(0)
    gm.view_until("!view.writes?.length")
    gm.has_health("raider", 4)
    gm.sees_at("raider", 7, 9)


def test_each_kind_of_result_can_be_turned_off(mill):
    for kind in ("Health", "Conditions", "Defeated", "Position"):
        mill.setting(f"write{kind}", False)
    gm = mill.begin(OPENING | {"raider": [0]})
    gm.send("maneuver.trip", "ana", **SHOVE)
    gm.send("maneuver.shove", "ana", **SHOVE)
    gm.send("set_counter", target="raider", counter="health", value=1)
    gm.send("drop", target="raider")
    gm.sees_turn_of("Bo")

    gm.set("writeHealth", True)
    gm.has_health("raider", 1)
    gm.sees_at("raider", 5, 7)
    assert mill.all("ActiveEffect") == []
    assert not mill.documents["Combat.fight.Combatant.c-raider"].get("defeated")


def hurt(gm, amount, *tokens):
    gm.send("adjust_health", targets=[gm.id(token) for token in tokens], amount=-amount)


def stores(mill, actor, **wanted):
    until(lambda: wanted.items() <= mill.documents[f"Actor.{actor}"]["system"].items())


@pytest.mark.parametrize("shape", ["v13"])
def test_a_built_sheets_field_is_found_through_its_bar_and_a_formula_is_never_overwritten(mill):
    mill.packages = ["custom-system-builder"]
    bars = {"Health": {"value": "${pv}$", "max": "${pv_total}$"}}
    for actor in ("ana", "bo", "raider", "wolf"):
        props = {"pv": "7", "pv_total": "9", "Focus": "2", "DEX": "2", "martial": "1"}
        mill.documents[f"Actor.{actor}"]["system"] = {"props": props, "attributeBar": bars, "template": actor}
    own_bars = {"Life": bars["Health"]}
    mill.documents["Actor.bo"]["system"]["attributeBar"] = own_bars
    mill.setting("fields", {"home-defiant": {"character/bo": {"health": "system.attributeBar.Life.value"}}})
    gm = mill.begin()
    assert gm.view["combatants"][0]["health"] == {"value": 7, "max": 9, "temp": 0}

    hurt(gm, 2, "ana", "bo")
    stores(mill, "ana", props=props | {"pv": "5"})
    gm.is_told("Bo’s sheet was not changed")
    stores(mill, "bo", props=props, attributeBar=own_bars)


@pytest.mark.parametrize("shape", ["v14"])
def test_each_type_of_actor_has_its_own_fields_with_damage_that_counts_up_and_temporary_points(mill):
    mill.documents["Actor.ana"]["system"]["hp"]["temp"] = 3
    mill.documents["Actor.wolf"]["system"] |= {"wounds": {"value": 1, "max": 6}}
    mill.documents["Scene.mill.Token.wolf"]["actorLink"] = True
    gm = mill.begin()
    gm.open_setup()
    gm.setup.get_by_label("Show the fields of").select_option("wolf")
    gm.setup.get_by_label("Damage taken").select_option("system.wounds.value")
    expect(gm.setup.get_by_label("Maximum health")).to_have_value("system.wounds.max")
    gm.click("Save")
    gm.view_until("view.combatants.find(({name}) => name === 'Wolf').health.value === 5")

    hurt(gm, 4, "ana", "wolf")
    stores(mill, "ana", hp={"value": 7, "max": 8, "temp": 0})
    stores(mill, "wolf", wounds={"value": 5, "max": 6}, hp={"value": 4, "max": 4})
    gm.send("undo")
    stores(mill, "ana", hp={"value": 8, "max": 8, "temp": 3})
    stores(mill, "wolf", wounds={"value": 1, "max": 6})


@pytest.mark.parametrize("shape", ["v13"])
def test_a_write_that_the_system_overrules_is_reported(mill):
    mill.packages = ["deriving-system"]
    gm = mill.begin()
    hurt(gm, 2, "ana")
    gm.is_told("Ana’s sheet did not take the change: system.hp.value is 8, not 6.")


@pytest.mark.parametrize("shape", ["v14-contrary"])
def test_conditions_go_both_ways_as_statuses(mill):
    gm, ann = mill.begin(), mill.join("ann")
    ann.run("token('ana').actor.toggleStatusEffect('fly')")
    gm.view_until("view.combatants[0].effects?.[0].label === 'Flying'")
    for label in ("Stunned", "Dazed"):  # The system has a status for the first alone.
        gm.send("add_effect", target="raider", label=label)
    expect(ann.token("raider")).to_have_attribute("data-statuses", "dazed stun")
    gm.view_until("!view.writes?.length")

    gm.run("token('raider').actor.toggleStatusEffect('stun')")
    gm.view_until("view.combatants[1].effects.length === 1")
    gm.send("undo")
    expect(ann.token("raider")).to_have_attribute("data-statuses", "")
    expect(ann.token("ana")).to_have_attribute("data-statuses", "fly")
