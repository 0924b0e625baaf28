"""Tokens reach the track, and results reach the tokens."""

import pytest
from playwright.sync_api import expect

from browser.planarally.skirmish import ANA, BEAR, MAP, WOLF, begin, muster, prepare, seat
from driver import until


def test_selected_tokens_wait_for_the_gm_to_pick_a_game(visit):
    gm = visit("gm", MAP)
    gm.paste_owners_link()
    gm.page.mouse.click(*gm.where("Ana"))
    gm.page.keyboard.down("Shift")
    gm.page.mouse.click(*gm.where("Wolf"))
    gm.page.keyboard.up("Shift")
    gm.choose("Wolf", "Add 2 to Turnline")
    gm.click("Home Defiant")
    gm.sees("Ana", "Wolf")


def test_a_token_is_a_pc_of_the_players_who_may_edit_or_move_it(visit):
    watched = WOLF | {"access": {"gm": {"edit": True}, "bob": {"vision": True}}}
    ridden = BEAR | {"access": {"bob": {"movement": True}}}
    known = muster(visit, [ANA, watched, ridden]).combatants()
    assert {name: (one["side"], one.get("owners", [])) for name, one in known.items()} == {
        "Ana": ("pc", ["ann"]),
        "Wolf": ("npc", []),
        "Bear": ("pc", ["bob"]),
    }


def test_stats_come_from_trackers_and_custom_data_by_name(visit):
    custom = [{"name": "martial", "value": 4}, {"name": "Mood", "value": "grim"}]
    wolf = muster(visit, [WOLF | {"trackers": {"DEX": 3, "Hit Points": 9, "Arrows": 5}, "custom": custom}])
    known = wolf.combatants()["Wolf"]
    assert known["stats"] == {"dexterity": 3, "martial": 4, "health": 9, "max_health": 9}


@pytest.mark.parametrize("concealment", [{"isInvisible": True}, {"layer": "dm"}, {"floor": 1}])
def test_what_the_map_keeps_from_players_the_track_keeps_too(visit, concealment):
    gm = begin(visit)
    ann = seat(visit, gm)
    ann.sees("Ana", "Wolf", "Bear")
    gm.change("Bear", **concealment)
    ann.sees("Ana", "Wolf")
    gm.change("Bear", isInvisible=False, layer="tokens", floor=0)
    ann.sees("Ana", "Wolf", "Bear")


def test_a_closed_floor_comes_into_sight_when_a_pc_gets_there(visit):
    gm = begin(visit)
    ann = seat(visit, gm)
    gm.change("Bear", floor=1)
    ann.sees("Ana", "Wolf")
    gm.change("Ana", floor=1)
    ann.sees("Ana", "Bear")


def test_a_private_name_reaches_players_as_a_stranger_with_its_badge(visit):
    gm = begin(visit)
    ann = seat(visit, gm)
    gm.change("Wolf", nameVisible=False, showBadge=True, badge="B")
    gm.sees("Ana", "Wolf B", "Bear")
    ann.sees("Ana", "Stranger B", "Bear")


def test_a_token_with_several_looks_stays_one_combatant(visit):
    gm = prepare(visit, [WOLF, BEAR])
    looks = "variants: [shape('Wolf'), shape('Bear')], activeVariant: shape('Wolf').id"
    gm.look(f"void fake.put({{name: 'Druid', {looks}}})")
    gm.choose("Wolf", "Add to Turnline")
    gm.sees("Wolf")
    before = gm.combatants()["Wolf"]["id"]
    gm.look("shape('Druid').activeVariant = shape('Bear').id")
    gm.sees("Bear")
    assert gm.combatants()["Bear"]["id"] == before


@pytest.mark.quick
def test_health_and_defeat_go_both_ways(visit):
    gm = begin(visit)
    health = "shape('Wolf').trackers.find(({name}) => name === 'HP').value"
    gm.command("set_counter", target="Wolf", counter="health", value=4)
    gm.until(f"{health} === 4")
    gm.offer("undo").click()
    gm.until(f"{health} === 10")
    gm.look(f"{health} = 6")
    until(lambda: gm.combatants()["Wolf"]["counters"]["health"] == 6)

    gm.command("drop", target="Bear")
    gm.until("shape('Bear').isDefeated")
    gm.change("Wolf", isDefeated=True)
    until(lambda: gm.combatants()["Wolf"]["out"])


def test_a_deleted_token_leaves_the_track_until_that_is_undone(visit):
    gm = begin(visit)
    gm.look("idMap.delete(shape('Bear').id)")
    gm.sees("Ana", "Wolf")
    gm.offer("undo").click()
    gm.sees("Ana", "Wolf", "Bear")
    gm.pass_time(2)
    assert set(gm.combatants()) == {"Ana", "Wolf", "Bear"}


def test_a_token_and_its_card_are_linked_again_when_both_deletions_are_undone(visit):
    gm = begin(visit)
    gm.page.mouse.click(*gm.where("Bear"))
    gm.page.keyboard.press("Backspace")
    gm.sees("Ana", "Wolf")
    gm.page.keyboard.press("Control+z")
    gm.offer("undo").click()
    gm.command("set_counter", target="Bear", counter="health", value=4)
    gm.until("shape('Bear').trackers.at(-1).value === 4")
    assert set(gm.combatants()) == {"Ana", "Wolf", "Bear"}


def test_a_card_that_has_lost_its_token_says_so_and_can_be_given_another(visit):
    gm = begin(visit)
    gm.look("idMap.delete(shape('Bear').id)")
    gm.sees("Ana", "Wolf")
    gm.offer("undo").click()
    give = gm.panel.locator("[data-difference=token] button")
    give.click()
    expect(gm.problem).to_contain_text("First select one token")
    gm.look("systems.selected.set(fake.put({name: 'Cub', trackers: {HP: 3}}).id)")
    give.click()
    until(lambda: gm.combatants()["Bear"]["counters"]["health"] == 3)
    expect(give).to_have_count(0)


def test_hiding_and_revealing_a_card_reach_the_token_or_say_that_they_could_not(visit):
    gm = begin(visit)
    gm.command("hide", target="Bear")
    gm.until("shape('Bear').isInvisible")
    gm.change("Bear", layer="dm")
    gm.command("reveal", target="Bear")
    expect(gm.panel.locator("[data-difference=hidden]")).to_contain_text("still hidden on the map")
    gm.panel.locator("[data-keep=token]").click()
    until(lambda: gm.combatants()["Bear"].get("hidden"))


def test_a_token_can_be_removed_and_added_again_from_its_menu(visit):
    gm = muster(visit)
    gm.choose("Bear", "Remove from Turnline")
    gm.sees("Ana", "Wolf")
    gm.choose("Bear", "Add to Turnline")
    gm.sees("Ana", "Wolf", "Bear")


def test_adding_a_token_can_be_undone_and_redone(visit):
    gm = muster(visit, [ANA, WOLF])
    gm.load(1, MAP)
    gm.choose("Bear", "Add to Turnline")
    gm.sees("Ana", "Wolf", "Bear")
    gm.offer("undo").click()
    gm.sees("Ana", "Wolf")
    gm.pass_time(2)
    gm.offer("redo").click()
    gm.sees("Ana", "Wolf", "Bear")
    gm.change("Bear", name="Cub")
    gm.sees("Ana", "Wolf", "Cub")


def test_a_half_loaded_map_removes_nobody(visit):
    gm = begin(visit)
    gm.page.clock.set_fixed_time("2030-01-01T20:00:00")
    gm.load(1, [ANA])
    gm.pass_time(2)
    assert set(gm.combatants()) == {"Ana", "Wolf", "Bear"}
    gm.page.clock.set_fixed_time("2030-01-01T20:00:11")
    gm.sees("Ana")


def test_a_look_at_another_location_removes_nobody(visit):
    gm = begin(visit)
    gm.load(2, [])
    expect(gm.dock).to_contain_text("does not belong to this location")
    gm.pass_time(12)
    gm.load(1, MAP)
    expect(gm.dock).not_to_contain_text("does not belong to this location")
    gm.change("Bear", name="Cub")
    gm.sees("Ana", "Wolf", "Cub")


def test_clearing_the_map_leaves_an_ended_fight_as_it_was(visit):
    gm = begin(visit)
    rev = gm.command("end")["rev"]
    expect(gm.panel).to_have_attribute("data-rev", str(rev))
    gm.look("idMap.clear()")
    gm.pass_time(2)
    assert set(gm.combatants()) == {"Ana", "Wolf", "Bear"}
    gm.click("Next fight")
    expect(gm.dock).to_contain_text("Pick its game")


def test_a_second_gm_tab_takes_over_when_the_first_closes(visit):
    first = muster(visit, [ANA])
    second = visit("gm", MAP)
    second.paste_owners_link()
    second.sees("Ana")
    second.choose("Wolf", "Add to Turnline")
    expect(second.problem).to_contain_text("Another GM tab")
    first.page.close()
    second.change("Ana", name="Anna")
    second.sees("Anna")
