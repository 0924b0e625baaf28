"""Playing on the map: the HUD, targets, drags, ranges, and finding tokens."""

import re

import pytest
from playwright.sync_api import expect

from browser.foundry.mill import OPENING


def test_the_hud_has_only_its_tokens_offers_and_the_target_comes_from_the_map(mill):
    gm, ann = mill.begin(), mill.join("ann")
    gm.token("wolf").click(button="right")
    expect(gm.hud).to_be_attached()
    expect(gm.offer("spend", gm.hud)).to_have_count(0)

    ann.target("wolf")
    ann.token("ana").click(button="right")
    strike = ann.offer("attack.strike", ann.hud)
    expect(strike).to_contain_text("Strike Wolf")
    expect(strike.get_by_role("img", name=re.compile("range", re.I))).to_be_visible()

    ann.target("raider")
    expect(strike).to_contain_text("Strike Raider")
    expect(strike.get_by_role("img")).to_have_count(0)
    strike.click()
    gm.view_until("view.journal.some(({text}) => text.includes('Raider rolls Dexterity + Survival'))")


@pytest.mark.parametrize(("shape", "distance", "units"), [("v13", 5, "ft"), ("v14-contrary", 1.5, "m")])
def test_a_drag_of_whoever_is_up_is_their_move_in_any_units(mill, distance, units):
    mill.documents["Scene.mill"]["grid"] = {"size": 80, "distance": distance, "units": units}
    gm, ann = mill.begin(), mill.join("ann")
    ann.sees_turn_of("Ana")
    gm.drag("wolf", -2)
    ann.drag("ana", -1, 3)
    ann.has_spent(3)
    assert [line["text"] for line in gm.view["journal"] if " moves " in line["text"]] == ["Ana moves 3 m."]

    for column in (4, 5):
        ann.run("token('ana').update({x: value}, {_method: 'keyboard'})", column * 80)
    gm.view_until("view.journal.at(-1).text === 'Ana moves 2 m.'")


def test_undo_and_redo_carry_the_token_and_the_maps_own_undo_takes_the_move_back(mill):
    gm = mill.begin()
    gm.sees_turn_of("Ana")
    gm.drag("ana", -3)
    gm.has_spent(3)
    gm.offer("undo").click()
    gm.sees_at("ana", 4, 7)
    gm.offer("redo").click()
    gm.sees_at("ana", 1, 7)
    gm.has_spent(3)
    gm.run("double.undos.pop()()")
    gm.has_spent(0)
    gm.sees_at("ana", 4, 7)


def test_one_click_makes_a_drag_the_gms_free_placing(mill):
    gm = mill.begin()
    gm.sees_turn_of("Ana")
    gm.drag("ana", -3)
    gm.offer("free_move").click()
    gm.has_spent(0)
    gm.view_until("!view.writes?.length")
    gm.sees_at("ana", 1, 7)


def test_a_drag_that_does_not_fit_asks_for_a_long_action_or_goes_back(mill):
    gm = mill.begin()
    gm.send("attack.strike", "ana", target="raider", rolls={"ana": [0], "raider": [0]})
    gm.drag("ana", 7, -1)
    expect(gm.refusal.get_by_role("button", name="Start a long action")).to_be_visible()
    gm.refusal.get_by_role("button", name="Go back").click()
    gm.sees_at("ana", 4, 7)
    gm.has_spent(3)


def test_the_gm_sees_a_players_drag_out_of_turn_and_sends_it_back_with_one_click(mill):
    gm, ben = mill.begin(), mill.join("ben")
    ben.sees_turn_of("Ana")
    ben.drag("bo", 4, 1)
    gm.panel.locator("[data-difference=strayed] [data-keep=track]").click()
    ben.sees_at("bo", 2, 9)
    expect(ben.refusal).to_have_count(0)
    expect(gm.panel.locator("[data-difference]")).to_have_count(0)


@pytest.mark.parametrize(("walls", "column"), [([7], 6), ([6], 5)])
def test_a_shove_stops_at_a_wall_and_that_is_no_difference(mill, walls, column):
    mill.documents["Scene.mill"]["_walls"] = walls
    gm = mill.begin()
    gm.send("maneuver.shove", "ana", target="raider", rolls={"ana": [2], "raider": [0]})
    gm.view_until(
        f"view.combatants.some(({{name, position}}) => name === 'Raider' && position.x === {column}.5)"
    )
    gm.sees_at("raider", column, 7)
    expect(gm.panel.locator("[data-difference]")).to_have_count(0)


def test_a_click_on_a_token_aims_for_one_turn_and_a_strike_out_of_range_asks_first(mill):
    gm = mill.begin()
    gm.sees_turn_of("Ana")
    gm.token("wolf").click()
    gm.offer("attack.strike").click()
    expect(gm.refusal).to_contain_text("Out of range")
    gm.has_spent(0)
    gm.refusal.get_by_role("button", name="Do it anyway").click()
    gm.has_spent(3)
    gm.target("wolf")
    gm.offer("end_turn").click()
    gm.sees_token("wolf", "targeted", on=False)
    expect(gm.offer("attack.strike")).not_to_contain_text("Wolf")


def test_only_creatures_near_enough_on_the_map_are_asked_to_react(mill):
    gm = mill.begin(reactions=True)
    asked = "view.prompts.map((prompt) => prompt.actor).join() === '{}'".format
    gm.sees_turn_of("Ana")
    gm.drag("ana", -2, 1)  # Away from the raider, and next to Bo
    gm.view_until(asked(gm.id("raider")))
    gm.send("take_defaults")
    gm.send("end_turn", "ana")

    gm.drag("raider", -2)
    gm.send("attack.strike", "raider", target="ana")
    gm.view_until(asked(gm.id("bo")))
    expect(gm.panel.get_by_role("button", name="Sacrifice")).to_be_visible()
    defend = {"prompt": gm.view["prompts"][0]["id"], "choice": "defend"}
    gm.send("answer", "bo", rolls={"raider": [3], "ana": [0]}, **defend)
    gm.panel.locator('[data-choice="consent"]').click()
    gm.has_health("bo", 6)
    gm.until("canvas.scene.tokens.get('bo').y === 640 && canvas.scene.tokens.get('ana').y === 720")


def test_cards_and_tokens_light_each_other_and_a_click_finds_the_token(mill):
    mill.documents["Scene.mill.Token.wolf"]["hidden"] = True
    gm, ann = mill.begin(OPENING), mill.join("ann")
    ann.sees_token("ana", "marked")

    ann.card("Raider").hover()
    ann.sees_token("raider", "hover")
    ann.token("bo").hover()
    ann.sees_token("raider", "hover", on=False)
    expect(ann.panel.locator(".tl-lit strong")).to_have_text(["Bo"])
    ann.card("Raider").click()
    assert ann.page.evaluate("double.pans") == [{"x": 440, "y": 600}]

    gm.send("reveal", target="wolf")
    expect(ann.token("wolf")).to_be_visible()
    gm.send("hide", target="raider")
    expect(ann.token("raider")).to_be_hidden()


@pytest.mark.parametrize("shape", ["v14"])
def test_the_hud_hurts_the_selected_and_casts_at_the_targeted_and_a_grabbed_token_is_carried(mill):
    gm = mill.begin()
    gm.sees_turn_of("Ana")
    gm.token("wolf").click()
    gm.token("raider").click(modifiers=["Shift"])
    gm.token("raider").click(button="right")
    gm.offer("adjust_health", gm.hud).click()
    gm.page.keyboard.type("-2\n")
    gm.has_health("raider", 3)
    gm.has_health("wolf", 2)

    gm.send("add_action", label="Balm", type="spell", heal=1, most_targets=2, users="pc", seconds=1)
    gm.page.mouse.click(900, 900)
    gm.target("raider")
    gm.target("wolf", too=True)
    gm.token("ana").click(button="right")
    gm.hud.get_by_role("button", name="Balm").click()
    gm.has_health("raider", 4)
    gm.has_health("wolf", 3)
    gm.send("undo")

    gm.send("maneuver.grab", "ana", target="raider", rolls={"ana": [2], "raider": [0]})
    expect(gm.token("raider")).to_have_attribute("data-statuses", "grappled")
    gm.page.mouse.click(900, 900)
    gm.drag("ana", 0, -2)
    gm.until("(({x, y}) => x === 400 && y === 400)(canvas.scene.tokens.get('raider'))")
