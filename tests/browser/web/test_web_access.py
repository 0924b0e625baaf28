"""The web table by keyboard, on a small screen, and under axe-core in both themes."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from browser.web.devices import Device, page_link
from driver import Fight, creature, trio_fight

THEMES = ("light", "dark")
# Preloading would add a style element, which the page's own policy forbids.
AXE = {"resultTypes": ["violations"], "preload": False}


def check(device):
    """Both themes, with no finding of any weight, and nothing wider than the screen."""
    for theme in THEMES:
        device.page.emulate_media(color_scheme=theme)
        found = Axe().run(device.page, options=AXE).response["violations"]
        assert [(theme, one["id"], one["nodes"][0]["html"]) for one in found] == []
    widest = device.page.evaluate("document.documentElement.scrollWidth")
    assert widest <= device.page.viewport_size["width"]


def sample(bridge, game):
    document = next(one for one in bridge.ask("GET", "/api/samples")["samples"] if one["ruleset"] == game)
    return Fight(bridge, game, *document["combatants"])


def test_a_turn_is_played_and_undone_without_a_pointer(bridge, gm_at):
    gm = gm_at(trio_fight(bridge))
    keys = gm.page.keyboard

    gm.card("ana").focus()
    for key in ("ArrowRight", "ArrowRight", "Enter"):
        keys.press(key)
    gm.key("s")
    expect(gm.journal).to_contain_text("Ana attacks Wolf")
    gm.key("2")
    gm.sees("bo:1 wolf:2 ana:5")
    gm.key("Control+z")
    gm.sees_up("ana")
    gm.key("e")
    gm.sees("bo:1 wolf:2 ana:3")

    expect(gm.card("wolf")).to_be_focused()
    keys.press("Tab")
    keys.press("Enter")
    expect(gm.creature).to_be_focused()
    expect(gm.creature.get_by_role("heading").first).to_contain_text("Wolf")
    keys.press("Escape")
    expect(gm.card("wolf")).to_be_focused()


def test_typing_in_a_blank_presses_no_hotkey(bridge, gm_at):
    fight = sample(bridge, "fluid")
    rev = fight.do("start")["rev"]
    gm = gm_at(fight)
    blank = gm.page.get_by_placeholder("What").first

    blank.press_sequentially("a 3 m retreat")

    expect(blank).to_have_value("a 3 m retreat")
    assert (fight.view()["rev"], gm.dialog.count()) == (rev, 0)


def test_the_gms_fight_passes_axe_with_its_menus_forms_and_prompts(bridge, gm_at, player_at):
    ana, wolf = creature("ana", "pc", "ann", health=9), creature("wolf", health=5)
    fight = Fight(
        bridge, "home-defiant", ana, wolf, creature("lurker", hidden=True), {"name": "Bare"} | {"wave": "2"}
    )
    gm = gm_at(fight)
    gm.offer("add").click()
    check(gm)
    gm.page.keyboard.press("Escape")

    fight.do("start", rolls={"ana": [1], "wolf": [3], "lurker": [0]})
    fight.do("add_effect", target="wolf", label="Blinded")
    gm.button("More actions").click()
    gm.open_card("wolf")
    check(gm)
    gm.page.keyboard.press("Escape")

    fight.do("attack.strike", "wolf", target="ana", rolls={"wolf": [4], "ana": [1]})
    gm.page.get_by_role("button", name="Dodge").hover()
    expect(gm.ghost).to_be_visible()
    check(gm)
    check(player_at(fight, "ann"))


@pytest.mark.parametrize("game", ["echelon", "apex", "fluid"])
def test_each_games_sample_passes_axe_on_a_laptop_and_a_phone(bridge, gm_at, game):
    fight = sample(bridge, game)
    first = fight.view()["combatants"][0]["id"]
    opening = {
        "echelon": lambda: (fight.do("start"), fight.do("skip")),
        "apex": lambda: (fight.do("start", instigator=first), fight.do("skip_initialization")),
        "fluid": lambda: (fight.do("start"), fight.do("declare", first, text="runs")),
    }
    opening[game]()

    check(gm_at(fight))
    check(gm_at(fight, phone=True))


def test_the_gms_pages_and_the_shared_screen_pass_axe(bridge, new_page, player_at):
    fight = trio_fight(bridge)
    gm = Device(new_page(), page_link(bridge, fight.table, "encounters"), shows=".tl-box")
    check(gm)
    gm.page.get_by_role("link", name="Players and screens").click()
    gm.button("Make a screen link").click()
    expect(gm.page.get_by_alt_text("QR code")).to_be_visible()
    check(gm)
    gm.page.get_by_role("link", name="Connect Foundry").click()
    expect(gm.button("Make a pairing link")).to_be_visible()
    check(gm)
    for page, blank in (("Party", "New character"), ("Library", "New monster")):
        gm.page.get_by_role("link", name=page, exact=True).click()
        gm.page.get_by_label(blank).fill("Ana")
        gm.button("Add").click()
        gm.button("+ Add a spell").click()
        check(gm)
    gm.page.locator(".tl-groups button").click()
    expect(gm.button("Make it")).to_be_visible()
    check(gm)
    check(player_at(fight, "TV", "screen", phone=False))


def test_the_chosen_theme_outranks_the_systems_and_is_remembered(bridge, gm_at):
    gm = gm_at(trio_fight(bridge), color_scheme="dark")

    gm.button("Switch light and dark").click()
    gm.page.reload()

    expect(gm.panel).to_have_css("background-color", "rgb(255, 255, 255)")
