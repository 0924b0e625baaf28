"""Game systems with rules of their own: their sheets are the truth, and their turn engines are left alone."""

import json

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.parametrize("shape", ["v14"])


def sheet_of(mill, actor):
    return mill.documents[f"Actor.{actor}"]["system"]


def begin(mill):
    """The wolf is up, then Ana, Bo and the raider, in a game where a roll decides."""
    gm = mill.join_paired()
    gm.id("wolf")
    gm.run("double.loadedDice.push(15, 3, 9, 19)")
    gm.click("Begin Combat")
    gm.view_until("view.status === 'running'")
    return gm


def dnd(mill):
    attributes = {"hp": {"value": 8, "max": 8, "temp": 0}, "init": {"total": 0}, "exhaustion": 0}
    mill.play("dnd5e", "dnd-5e", attributes=attributes | {"death": {"success": 0, "failure": 0}})


def pathfinder(mill):
    mill.play("pf2e", "pathfinder-2e", attributes={"hp": {"value": 8, "max": 8}}, perception={"mod": 0})


def change(gm, token, amount):
    gm.send("adjust_health", targets=[gm.id(token)], amount=amount)


def holds(gm, token, path, value):
    wanted = json.dumps(value, separators=(",", ":"))
    gm.until(f"JSON.stringify(canvas.scene.tokens.get('{token}').actor.{path}) === '{wanted}'")
    gm.view_until("!view.writes?.length")


def card(gm, token):
    return next(one for one in gm.view["combatants"] if one["id"] == gm.id(token))


def labels(seat, token):
    return [effect["label"] for effect in card(seat, token).get("effects", [])]


def test_a_whole_fight_leaves_health_above_the_maximum_alone_and_ends_with_its_combat(mill):
    dnd(mill)
    sheet_of(mill, "ana")["attributes"]["hp"] |= {"value": 13, "tempmax": 5}
    sheet_of(mill, "bo")["attributes"]["hp"] |= {"value": 25}
    before = json.dumps(mill.all("Actor"))
    gm = begin(mill)
    assert card(gm, "ana")["health"] == {"value": 13, "max": 13, "temp": 0}
    gm.page.evaluate("void game.modules.get('turnline').api.send({action: 'end'})")
    gm.until("game.combats.size === 0")
    assert (json.dumps(mill.all("Actor")), mill.all("ActiveEffect")) == (before, [])
    gm.click("Next fight")
    expect(gm.panel.locator("[data-card] strong")).to_have_text(["Ana", "Bo"])


def test_the_system_rolls_the_missing_initiative_and_so_knows_it(mill):
    dnd(mill)
    gm = begin(mill)
    expect(gm.rows).to_have_text(["Wolf", "Ana", "Bo", "Raider"])
    assert gm.page.evaluate("game.combat.turns.map((row) => row.initiative)") == [19, 15, 9, 3]


def test_damage_goes_through_the_systems_entry_point_and_undo_restores_all_that_it_changed(mill):
    dnd(mill)
    sheet_of(mill, "ana")["resists"] = True
    sheet_of(mill, "ana")["attributes"]["hp"]["temp"] = 2
    gm = begin(mill)
    change(gm, "ana", -10)
    holds(gm, "ana", "system.attributes.hp.value", 5)
    assert card(gm, "ana")["health"] == {"value": 5, "max": 8, "temp": 0}
    gm.send("undo")
    holds(gm, "ana", "system.attributes.hp.value", 8)
    holds(gm, "ana", "system.attributes.hp.temp", 2)


def test_a_pc_at_zero_is_not_marked_dead_and_her_death_saves_are_the_sheets(mill):
    dnd(mill)
    gm = begin(mill)
    change(gm, "ana", -9)
    holds(gm, "ana", "system.attributes.hp.value", 0)
    gm.run("token('ana').actor.update({'system.attributes.death.failure': 2})")
    gm.view_until("view.combatants.some(({counters}) => counters.failures === 2)")
    gm.offer("end_turn").click()
    gm.sees_turn_of("Ana")
    assert (gm.view["prompts"], gm.page.evaluate("game.combat.combatant.isDefeated")) == ([], False)

    change(gm, "ana", 3)
    holds(gm, "ana", "system.attributes.death.failure", 0)
    gm.send("undo")
    holds(gm, "ana", "system.attributes.death.failure", 2)
    holds(gm, "ana", "system.attributes.hp.value", 0)


def test_exhaustion_keeps_its_level_and_a_foes_bloodied_stays_the_gms_secret(mill):
    dnd(mill)
    sheet_of(mill, "ana")["attributes"]["exhaustion"] = 3
    gm, ann = begin(mill), mill.join("ann")
    gm.run("Promise.all(['bloodied', 'poison'].map((id) => token('wolf').actor.toggleStatusEffect(id)))")
    gm.view_until("view.combatants.some(({effects}) => effects?.length === 2)")
    expect(ann.card("Wolf")).to_contain_text("Poisoned")
    assert "loodied" not in mill.heard_by("ann")

    assert labels(gm, "ana") == ["Exhaustion 3"]
    gm.send("remove_effect", effect=card(gm, "ana")["effects"][0]["id"])
    holds(gm, "ana", "system.attributes.exhaustion", 0)
    gm.send("undo")
    holds(gm, "ana", "system.attributes.exhaustion", 3)


@pytest.mark.parametrize("inside", [True, False])
def test_only_a_monster_inside_its_lair_has_lair_actions(mill, inside):
    dnd(mill)
    sheet_of(mill, "wolf")["resources"] = {"lair": {"value": True, "inside": inside}}
    assert card(begin(mill), "wolf")["stats"]["lair"] is inside


def test_conditions_that_are_items_are_read_with_their_values_and_taken_off_again(mill):
    pathfinder(mill)
    mill.documents["Actor.ana"]["conditions"] = [{"slug": "frightened", "value": 2}]
    gm = begin(mill)
    assert labels(gm, "ana") == ["Frightened 2"]
    gm.send("add_effect", target="bo", label="Stunned")
    holds(gm, "bo", "conditions.active", [{"slug": "stunned", "value": None}])
    gm.send("undo")
    holds(gm, "bo", "conditions.active", [])

    change(gm, "bo", -8)
    expect(gm.card("Bo")).to_contain_text("Dying 1")
    gm.send("add_effect", target="wolf", label="Blessed")
    gm.view_until("!view.writes?.length")
    expect(gm.panel.locator("[data-difference]")).to_have_count(0)


def test_a_foes_conditions_are_kept_from_players_where_the_system_keeps_them(mill):
    pathfinder(mill)
    mill.put("Setting.secret", key="pf2e.metagame_secretCondition", value="true")
    for actor in ("ana", "wolf"):
        mill.documents[f"Actor.{actor}"]["conditions"] = [{"slug": "frightened", "value": 2}]
    gm, ann = begin(mill), mill.join("ann")
    ann.view_until("view.status === 'running'")
    assert [labels(gm, "wolf"), labels(ann, "wolf"), labels(ann, "ana")] == [
        ["Frightened 2"],
        [],
        ["Frightened 2"],
    ]


def test_stamina_runs_below_zero_and_heals_from_there(mill):
    mill.play("draw-steel", "draw-steel", stamina={"value": 5, "max": 24, "temporary": 0})
    gm = mill.join_paired()
    change(gm, "ana", -12)
    holds(gm, "ana", "system.stamina.value", -7)
    change(gm, "ana", 4)
    holds(gm, "ana", "system.stamina.value", -3)


def test_damage_that_counts_up_is_dealt_through_a_method_that_answers_early(mill):
    mill.play("demonlord", "demon-lord", characteristics={"health": {"value": 2, "max": 10}})
    gm = mill.join_paired()
    change(gm, "ana", -5)
    holds(gm, "ana", "system.characteristics.health.value", 7)
    assert card(gm, "ana")["health"]["value"] == 3
    change(gm, "ana", 4)
    holds(gm, "ana", "system.characteristics.health.value", 3)


def test_a_change_that_the_system_ignores_is_no_change_on_the_track_either(mill):
    dnd(mill)
    mill.switches["entryPointWorks"] = False
    gm = begin(mill)
    change(gm, "ana", -5)
    difference = gm.panel.locator("[data-difference=health]")
    expect(difference).to_contain_text("Health is 3 here, and 8 on the sheet.")
    gm.run("(double.world.switches.entryPointWorks = true)")
    difference.get_by_role("button", name="Try again").click()
    holds(gm, "ana", "system.attributes.hp.value", 3)
    expect(difference).to_have_count(0)


def test_a_turn_engine_keeps_its_tracker_and_its_arguments_and_its_sheet_is_only_read(mill):
    mill.play("shadowrun5e", "shadowrun-5e", track={"physical": {"value": 1, "max": 10}})
    gm = mill.join_paired()
    gm.card("Ana").get_by_role("img", name="Health 9 of 10").click()
    gm.until("double.openedSheets.join() === 'Ana'")
    gm.run("game.combat.nextTurn(true, 3)")
    assert "nextTurn [true,3]" in gm.turn_events(1)
    orders = (
        "[false, true].map((back) => game.combat._sortCombatants(...game.combat.turns.slice(0, 2), back))"
    )
    assert gm.page.evaluate(orders) == [-1, 1]
