"""What the panel tells its viewer: forecasts, reasons, secrets, alerts and the past."""

import pytest
from playwright.sync_api import expect

from browser.web.devices import Device
from driver import TRIO_ROLLS, Fight, creature, trio, trio_fight
from turnline.testing import combatant


def ambush(bridge, **options):
    lurker = creature("lurker", hidden=True)
    ghoul = creature("g1", wave="the crypt") | {"name": "Ghoul", "alias": "Pilgrim"}
    fight = Fight(bridge, "home-defiant", *trio(), lurker, ghoul, options={"reactions": False, **options})
    fight.do("start", rolls=TRIO_ROLLS | {"lurker": [0]})
    return fight


def test_hovering_or_focusing_an_action_shows_where_it_would_land_and_moves_no_button(bridge, gm_at):
    fight = trio_fight(bridge)
    gm, rev = gm_at(fight), fight.view()["rev"]
    four = gm.offer("spend", value=4)
    place = four.bounding_box()

    four.hover()
    expect(gm.ghost).to_have_attribute("data-ghost", "4")
    expect(gm.hint).to_contain_text("after Bo and Wolf")
    assert four.bounding_box() == place

    gm.page.mouse.move(0, 0)
    expect(gm.ghost).to_have_count(0)
    four.focus()
    gm.page.keyboard.press("Tab")
    expect(gm.ghost).to_have_attribute("data-ghost", "5")
    assert fight.view()["rev"] == rev


def test_a_long_press_on_a_phone_forecasts_and_does_not_act(bridge, player_at):
    fight = trio_fight(bridge)
    ann = player_at(fight, "ann")
    box = ann.offer("spend", value=5).bounding_box()
    touch = ann.page.context.new_cdp_session(ann.page)
    finger = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}

    touch.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [finger]})
    expect(ann.ghost).to_have_attribute("data-ghost", "5")
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    ann.offer("spend", value=3).tap()

    ann.sees("bo:1 wolf:2 ana:3")


def test_a_card_says_why_it_stands_where_it_does(bridge, gm_at):
    fight = Fight(bridge, "home-defiant", creature("ana", "pc", focus=3), creature("wolf", focus=2))
    fight.do("start", rolls={"ana": [4], "wolf": [4]})
    gm = gm_at(fight)

    gm.card("ana").hover()

    expect(gm.hint).to_contain_text("Focus 3 beats 2")


def test_a_closed_action_says_why_and_only_the_gm_may_force_it(bridge, gm_at, player_at):
    fight = trio_fight(bridge)
    fight.do("other", "ana", slots=4)
    gm, ann = gm_at(fight), player_at(fight, "ann")

    for device in (ann, gm):
        expect(device.offer("spend", value=3)).to_be_disabled()
        device.offer("spend", value=3).click(force=True)
        expect(device.alert).to_contain_text("6")
    expect(ann.button("Do it anyway")).to_have_count(0)
    gm.button("Do it anyway").click()

    ann.sees("bo:1 wolf:2 ana:7")


def test_the_gm_views_as_a_player_and_then_sees_no_secret(bridge, gm_at):
    fight = ambush(bridge)
    gm = gm_at(fight)
    expect(gm.card("lurker")).to_contain_text("hidden")

    gm.button("View as…").click()
    gm.dialog.get_by_role("button", name="bob").click()
    gm.sees("ana:0 bo:1 wolf:2")
    gm.lacks("Lurker|Ghoul|crypt")
    fight.do("spend", "ana", slots=5)
    gm.sees("bo:1 wolf:2 ana:5")

    gm.button("Back to the GM’s view").click()
    gm.sees("bo:1 wolf:2 lurker:3 ana:5")


def test_a_wave_comes_in_with_one_click_and_under_its_alias(bridge, gm_at, player_at):
    fight = ambush(bridge)
    gm, ann = gm_at(fight), player_at(fight, "ann")
    ann.lacks("Pilgrim")

    with gm.clicks(1):
        gm.press("release_wave")

    expect(ann.card("g1")).to_contain_text("Pilgrim")
    ann.lacks("Ghoul|Lurker")


@pytest.mark.quick
def test_the_shared_screen_and_the_overlay_show_the_order_and_offer_nothing(bridge, new_page):
    fight = ambush(bridge)
    link = fight.invite("TV", "screen")["link"]
    screen = Device(new_page(viewport={"width": 1920, "height": 1080}), link)
    overlay = Device(new_page(), f"{link}&overlay=1")
    for id in ("ana", "bo", "wolf"):
        fight.do("spend", id, slots=6)

    for device in (screen, overlay):
        device.sees("ana:6 bo:7 wolf:8")
        expect(device.page.get_by_role("heading", name="Waiting for the GM")).to_be_visible()
        expect(device.page.locator("[data-action]")).to_have_count(0)
        device.lacks("Lurker")
    assert screen.card("ana").evaluate("card => parseFloat(getComputedStyle(card).fontSize)") >= 24
    expect(overlay.page.locator("body")).to_have_css("background-color", "rgba(0, 0, 0, 0)")


def test_a_player_is_told_once_when_next_and_once_when_up(bridge, player_at):
    fight = Fight(bridge, "home-defiant", *trio(), creature("rat", focus=1))
    fight.do("start", rolls={"wolf": [3], "ana": [2], "bo": [1], "rat": [0]})
    bob = player_at(fight, "bob")
    toast, spoken = bob.page.locator(".tl-toast"), bob.page.locator("[data-announcement]")
    expect(spoken).to_have_text("Waiting for Wolf.")

    fight.do("spend", "wolf", slots=6)
    expect(toast).to_contain_text("You are next, Bo.")
    bob.page.keyboard.press("Escape")
    fight.do("remove", target="rat")
    bob.sees("ana:1 bo:2 wolf:6")
    assert toast.count() == 0

    fight.do("spend", "ana", slots=6)
    expect(spoken).to_have_text("Your turn, Bo.")
    expect(toast).to_contain_text("Your turn, Bo.")


def test_the_turn_timer_nudges_and_never_acts(bridge, new_page):
    fight, page = ambush(bridge, timer=5), new_page(phone=True)
    page.clock.install()
    ann = Device(page, fight.invite("ann")["link"])

    page.clock.run_for(6_000)
    expect(page.get_by_role("timer")).to_have_text("Time’s up")
    assert fight.active() == ["ana"]

    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 10)
    fight.do("spend", "ana", slots=4)
    ann.sees_up("bo")
    expect(page.get_by_role("timer")).to_have_text("0:05")


def test_a_journal_line_shows_the_track_as_it_was_and_rewinds_there_in_one_step(bridge, gm_at):
    fight = trio_fight(bridge)
    after_ana = fight.do("spend", "ana", slots=4)["rev"]
    fight.do("spend", "bo", slots=5)
    fight.do("spend", "wolf", slots=6)
    gm = gm_at(fight)
    gm.button("Journal").click()
    expect(gm.journal).to_contain_text("The encounter begins")

    gm.page.locator(f'[data-line="{after_ana}"]').first.click()
    gm.sees("bo:1 wolf:2 ana:4")
    assert fight.active() == ["ana"]
    gm.button("Back to now").click()
    gm.sees("ana:4 bo:6 wolf:8")

    gm.page.locator(f'[data-line="{after_ana}"]').first.click()
    gm.button("Rewind to here").click()
    expect(gm.offer("end_turn", actor="bo")).to_be_visible()
    expect(gm.journal).to_contain_text("(undone)")


def test_a_resumed_fight_opens_on_where_we_were(bridge, gm_at):
    fight = trio_fight(bridge)
    fight.do("spend", "ana", slots=4)
    gm = gm_at(fight)
    banner = gm.page.locator("[data-banner=resumed]")

    expect(banner).to_contain_text("Where we were")
    expect(banner).to_contain_text("Waiting for Bo")
    gm.press("end_turn")
    expect(banner).to_have_count(0)


def test_cards_glide_to_their_new_places_unless_motion_is_unwelcome(bridge, gm_at):
    fight = trio_fight(bridge)
    devices = [gm_at(fight, reduced_motion=wish) for wish in ("no-preference", "reduce")]
    for device in devices:
        device.page.evaluate(
            """() => {
              const animate = Element.prototype.animate;
              window.glided = [];
              Element.prototype.animate = function (...how) {
                glided.push(this.querySelector('[data-combatant]').dataset.combatant);
                return animate.apply(this, how);
              };
            }"""
        )

    fight.do("spend", "ana", slots=4)

    for device in devices:
        device.sees_up("bo")
    assert ["ana" in device.page.evaluate("glided") for device in devices] == [True, False]


def test_in_a_game_that_counts_down_the_ghost_lands_whole_between_its_neighbours(bridge, gm_at):
    rolls = {"ace": [6], "bo": [5], "cy": [3]}
    fight = Fight(bridge, "feng-shui", *(combatant(id, speed=0) for id in rolls))
    fight.do("start", rolls=rolls)
    fight.do("spend", "ace", slots=6)
    gm = gm_at(fight)
    labels = gm.page.locator(".tl-lane-label")

    gm.offer("spend", value=1).hover()
    expect(labels).to_have_text(["Shot 5 · now", "Shot 4", "Shot 3", "Next sequence"])
    gm.offer("spend", value=3).hover()
    expect(labels).to_have_text(["Shot 5 · now", "Shot 3", "Shot 2", "Next sequence"])

    expect(gm.ghost).to_have_attribute("data-ghost", "2")
    expect(gm.ghost.get_by_text("lands here")).to_be_in_viewport(ratio=1)
