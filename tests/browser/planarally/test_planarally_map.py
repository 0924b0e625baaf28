"""What the track does on the map, and the map on the track."""

import json
import re

import pytest
from playwright.sync_api import expect

from browser.planarally.skirmish import ANA, BEAR, MAP, WOLF, begin, muster, seat
from driver import until

CENTRED = "g2l(shape({!r}).center).x === innerWidth / 2"
TORCH = {"active": True, "visionSource": True, "value": 20, "dim": 0}
FOGS = [
    "fake.walls.push(15), state.locationSettings.raw.fowLos.value = true",
    "state.locationSettings.raw.fullFow.value = true",
    "void fake.put({layer: 'fow', column: 20, row: 14})",
]
"""Each keeps the bear from Ana's sight."""


def test_an_owner_acts_from_the_tokens_menu_and_the_mark_moves_on(visit):
    ann = seat(visit, begin(visit))
    ann.sees_marked("Ana")
    ann.open_menu("Wolf")
    expect(ann.entries).to_have_text(["Show properties"])
    ann.choose("Ana", "Act with Ana")
    ann.page.locator('.turnline-offers [data-action="spend"][data-value="6"]').click()
    ann.sees_marked("Wolf")
    expect(ann.page.locator(".turnline-offers")).to_have_count(0)


def test_a_drag_away_from_an_enemy_offers_that_enemy_an_exploit(visit):
    gm = begin(visit)
    ann = seat(visit, gm)
    gm.command("spend", "Ana", slots=6)
    gm.sees_marked("Wolf")
    gm.drag("Wolf", 3, 1)
    expect(ann.panel).to_contain_text("Wolf is Exposed to Ana.")
    ann.sees_marked("Ana", "Wolf")


def begin_quietly(visit):
    gm = begin(visit)
    gm.command("set_options", reactions=False)
    return gm


def moves(gm):
    return [line for line in gm.journal() if " moves " in line]


def test_arrow_keys_add_up_to_one_move(visit):
    gm = begin_quietly(visit)
    gm.page.mouse.click(*gm.where("Ana"))
    gm.page.clock.pause_at("2100-01-01T20:00:00")
    for _ in range(4):
        gm.page.keyboard.press("Numpad4")
    gm.page.clock.resume()
    (move,) = until(lambda: moves(gm))
    assert "4 m" in move


def test_neither_a_drag_out_of_turn_nor_someone_elses_becomes_a_move(visit):
    gm = begin_quietly(visit)
    gm.drag("Wolf", 3, 1)
    gm.pass_time(1)
    gm.command("spend", "Ana", slots=6)
    gm.sees_marked("Wolf")
    gm.change("Wolf", center={"x": 825, "y": 725})
    gm.pass_time(1)
    assert moves(gm) == []


@pytest.mark.quick
def test_undo_and_redo_on_the_dock_carry_the_token_and_are_no_drags_themselves(visit):
    gm = begin_quietly(visit)
    gm.drag("Ana", -3, 1)
    until(lambda: moves(gm))
    gm.offer("undo").click()
    gm.sees_at("Ana", 8, 13)
    gm.offer("redo").click()
    gm.sees_at("Ana", 5, 14)
    gm.pass_time(2)
    expect(gm.offer("redo")).to_have_count(0)
    gm.offer("undo").click()
    gm.sees_at("Ana", 8, 13)
    assert gm.look("[...state.selected.raw.selected]") == [gm.look("shape('Ana').id")]


def test_the_maps_own_undo_takes_the_move_back(visit):
    gm = begin_quietly(visit)
    gm.drag("Ana", -3, 1)
    until(lambda: moves(gm))
    expect(gm.offer("undo")).to_have_accessible_name(re.compile("Move"))
    gm.page.keyboard.press("Control+z")
    expect(gm.offer("redo")).to_have_accessible_name(re.compile("Move"))
    assert gm.square("Ana") == (8, 13)


def test_a_click_on_a_token_aims_at_it(visit):
    gm = begin(visit)
    gm.page.mouse.click(*gm.where("Wolf"))
    expect(gm.offer("attack.strike").first).to_contain_text("Wolf")


def test_conditions_are_drawn_on_tokens_and_a_secret_one_only_for_the_gm(visit):
    gm = begin(visit)
    ann = seat(visit, gm)
    gm.command("add_effect", target="Wolf", label="Cursed", secret=True)
    gm.command("add_effect", target="Wolf", label="Muddy")
    until(lambda: gm.tags("Wolf") == ["Cursed", "Muddy"])
    until(lambda: ann.tags("Wolf") == ["Muddy"])
    gm.command("undo")
    until(lambda: ann.tags("Wolf") == [])


def test_a_click_on_a_card_finds_its_token_on_any_floor_and_clear_of_the_panel(visit):
    gm = begin(visit)
    gm.go("Larger")
    gm.change("Bear", floor=1)
    gm.card("Bear").click()
    gm.until(CENTRED.format("Bear"))
    assert gm.look("state.floors.raw.floorIndex") == 1
    box = gm.panel.bounding_box()
    assert box["y"] + box["height"] < gm.where("Bear")[1] < gm.page.viewport_size["height"]


@pytest.mark.parametrize("fog", FOGS)
def test_a_player_cannot_find_a_token_that_fog_may_cover(visit, fog):
    ann = seat(visit, begin(visit))
    ann.card("Bear").click()
    ann.until(CENTRED.format("Bear"))
    ann.look(fog)
    ann.card("Ana").click()
    ann.until(CENTRED.format("Ana"))
    ann.card("Bear").click()
    assert ann.look(CENTRED.format("Ana"))


@pytest.mark.parametrize("fog", FOGS)
def test_a_foe_who_joins_in_fog_is_hidden_until_the_gm_takes_the_offer_to_reveal_it(visit, fog):
    gm = muster(visit, [ANA | {"auras": [TORCH]}, WOLF])
    ann = seat(visit, gm)
    gm.command("start", rolls={"Ana": [3], "Wolf": [2]})
    gm.look(f"void fake.put({json.dumps(BEAR)}), {fog}")
    gm.choose("Bear", "Add to Turnline")
    gm.until("shape('Bear').isInvisible")
    ann.sees("Ana", "Wolf")
    reveal = gm.panel.get_by_role("button", name="Reveal Bear")
    expect(reveal).to_have_count(0)
    gm.drag("Bear", -9, 0)
    reveal.click()
    gm.until("!shape('Bear').isInvisible")
    ann.sees("Ana", "Wolf", "Bear")


@pytest.mark.parametrize(("walls", "column"), [([], 11), ([11], 10), ([10], 9)])
def test_a_shove_moves_the_token_as_far_as_walls_allow_and_undo_brings_it_back(visit, walls, column):
    gm = begin_quietly(visit)
    gm.look(f"fake.walls.push(...{walls})")
    gm.command("maneuver.shove", "Ana", target="Wolf", rolls={"Ana": [2], "Wolf": [0]})
    until(lambda: gm.combatants()["Wolf"]["position"]["x"] == column + 0.5)
    gm.sees_at("Wolf", column, 13)
    gm.offer("undo").click()
    gm.sees_at("Wolf", 9, 13)
    expect(gm.panel.locator("[data-difference]")).to_have_count(0)


def test_keys_pressed_in_the_panel_do_not_reach_the_map(visit):
    gm = begin(visit)
    gm.page.mouse.click(*gm.where("Bear"))
    gm.panel.press("Backspace")
    assert gm.look("idMap.size") == 3
    gm.page.mouse.click(*gm.where("Bear"))
    gm.page.keyboard.press("Backspace")
    assert gm.look("idMap.size") == 2


def test_leaving_a_campaign_and_coming_back_gives_one_track_and_one_menu(visit, campaign):
    gm = begin(visit)
    gm.enter("gm", "another", [WOLF])
    expect(gm.dock).to_contain_text("paste the GM’s link")
    gm.enter("gm", campaign, [*MAP, BEAR | {"name": "Cub", "column": 15}])
    gm.sees(ANA["name"], "Wolf", "Bear")
    expect(gm.page.locator(".tl-layer")).to_have_count(1)
    gm.open_menu("Cub")
    expect(gm.entries).to_have_text(["Show properties", "Add to Turnline"])
