"""A fight on the web table from start to end, and what keeps a click from being lost or doubled."""

import pytest
from playwright.sync_api import expect

from browser.web.devices import Device
from driver import TRIO_ROLLS, Fight, creature, trio, trio_fight, until


@pytest.mark.quick
def test_a_gm_and_two_players_fight_to_the_end_through_an_override_an_undo_and_a_restart(
    own_bridge, gm_at, player_at
):
    fight = Fight(own_bridge, "home-defiant", *trio(), options={"reactions": False})
    gm, ann, bob = gm_at(fight), player_at(fight, "ann"), player_at(fight, "bob", phone=False)
    expect(ann.panel).to_contain_text("No encounter has started yet")

    gm.button("Adjust or use real dice").click()
    gm.offer("start").click()
    gm.dialog.get_by_label("Type in real dice").check()
    gm.submit()
    for id, [hits] in TRIO_ROLLS.items():
        gm.page.locator(f"form[data-actor={id}] input").fill(str(hits))
    gm.button("Roll the rest").click()
    for device in (gm, ann, bob):
        device.sees("ana:0 bo:1 wolf:2")
    expect(bob.offer("end_turn")).to_have_count(0)

    ann.press("spend", value=4)
    bob.sees("bo:1 wolf:2 ana:4")
    gm.card("wolf").drag_to(gm.page.locator('[data-lane="5"]'))
    for device in (ann, gm):
        device.sees("bo:1 ana:4 wolf:5")
    gm.press("undo")
    ann.sees("bo:1 wolf:2 ana:4")

    own_bridge.kill()
    expect(ann.panel).to_contain_text("may be out of date")
    own_bridge.start()
    expect(bob.panel).to_have_attribute("data-status", "online")
    bob.press("spend", value=6)
    gm.sees_up("wolf")
    gm.open_card("wolf")
    gm.press("remove")
    ann.sees("ana:4 bo:7")
    gm.from_menu("End the encounter")
    for device in (gm, ann, bob):
        expect(device.bar).to_contain_text("The encounter has ended")


def test_the_buttons_stay_right_when_a_long_session_has_its_forms_sent_afresh(bridge, gm_at):
    fight = trio_fight(bridge)
    gm = gm_at(fight)
    # Each effect lengthens the two forms that list them all: 60 of 100 letters make over 360 kB.
    for number in range(60):
        fight.do("add_effect", target="wolf", label=f"{number:x>100}", until="removed")
    expect(gm.panel).to_have_attribute("data-rev", str(fight.view()["rev"]))

    gm.press("spend", value=4)
    gm.sees("bo:1 wolf:2 ana:4")
    gm.press("undo")
    gm.sees("ana:0 bo:1 wolf:2")


def test_a_click_made_while_the_bridge_is_down_is_announced_and_then_counts_once(own_bridge, player_at):
    fight = trio_fight(own_bridge)
    ann = player_at(fight, "ann")
    # Held still, so that a slow restart cannot outlast the panel's patience.
    ann.page.clock.install()
    own_bridge.kill()
    expect(ann.panel).to_have_attribute("data-status", "offline")
    ann.page.clock.pause_at(ann.page.evaluate("Date.now()") / 1000 + 60)

    ann.offer("spend", value=3).click()
    ann.offer("spend", value=3).click()
    expect(ann.panel).to_contain_text("Your click will be sent")
    own_bridge.start()
    ann.page.clock.resume()

    ann.sees("bo:1 wolf:2 ana:3")
    expect(ann.alert).to_have_count(0)


def test_a_slow_answer_shows_in_the_connection_light_until_it_comes(bridge, new_page):
    page, held, lines = new_page(), [], []

    def hold_commands(line):
        lines.append(server := line.connect_to_server())
        line.on_message(lambda text: held.append(text) if '"command"' in text else server.send(text))

    page.route_web_socket("**/ws", hold_commands)
    ann = Device(page, trio_fight(bridge).invite("ann")["link"])

    ann.offer("spend", value=3).click()
    expect(page.locator(".tl-sending")).to_have_count(1)
    until(lambda: ann.rev() and held)
    lines[-1].send(held[0])

    ann.sees("bo:1 wolf:2 ana:3")
    expect(page.locator(".tl-sending")).to_have_count(0)


def test_a_click_that_the_bridge_never_confirms_is_reported(own_bridge, player_at):
    ann = player_at(trio_fight(own_bridge), "ann")
    ann.page.clock.install()
    own_bridge.kill()
    expect(ann.panel).to_have_attribute("data-status", "offline")

    ann.offer("end_turn").click()
    ann.page.clock.fast_forward(21_000)

    expect(ann.alert).to_contain_text("did not confirm your last click")


def test_a_bridge_that_takes_the_call_and_says_nothing_is_given_up_on(bridge, new_page):
    link, page = trio_fight(bridge).invite("ann")["link"], new_page()
    page.route_web_socket("**/ws", lambda _: None)
    page.clock.install()
    ann = Device(page, link, shows="[data-status=connecting]")

    page.clock.fast_forward(9_000)

    expect(ann.panel).to_contain_text("did not answer as Turnline")
    expect(ann.panel).not_to_contain_text("Connected")


def test_the_second_half_of_a_double_click_does_not_end_the_next_turn(bridge, gm_at):
    fight = trio_fight(bridge)
    gm = gm_at(fight)
    # Both halves come from the page, so that a busy machine cannot stretch the gap between them.
    gm.page.evaluate(
        """async () => {
          const panel = document.querySelector('.tl-panel');
          const halves = [1, 2].map(detail => new MouseEvent('click', {detail}));
          const rev = panel.dataset.rev;
          for (const half of halves) {
            panel.querySelector('[data-action=spend][data-value="5"]').dispatchEvent(half);
            while (panel.dataset.rev === rev) await new Promise(requestAnimationFrame);
          }
        }"""
    )
    gm.press("spend", value=3)

    gm.sees("wolf:2 bo:4 ana:5")


def test_a_player_takes_back_their_own_move_until_someone_else_has_acted(bridge, player_at):
    fight = trio_fight(bridge)
    ann = player_at(fight, "ann")
    ann.press("spend", value=6)
    ann.press("undo")
    ann.sees("ana:0 bo:1 wolf:2")

    ann.press("spend", value=5)
    fight.do("spend", "bo", slots=3)
    ann.sees_up("wolf")
    expect(ann.page.locator("[data-action=undo]:not([aria-disabled])")).to_have_count(0)


def test_a_half_typed_form_keeps_its_text_and_its_focus_while_play_goes_on(bridge, gm_at):
    fight = trio_fight(bridge)
    gm = gm_at(fight)
    gm.offer("add").click()
    gm.page.keyboard.type("Gob")

    fight.do("spend", "ana", slots=4)
    gm.sees_up("bo")
    gm.page.keyboard.type("lin")

    expect(gm.dialog.get_by_label("Name")).to_have_value("Goblin")


def test_a_name_full_of_markup_stays_text(bridge, gm_at):
    name = 'Zoë "Tin" d\'Or <img src=x> & {name} 狼'
    fight = Fight(bridge, "home-defiant", creature("zoe", "pc") | {"name": name}, name=name)
    fight.do("start")
    gm = gm_at(fight)
    gm.press("end_turn")
    gm.page.reload()

    for place in (gm.card("zoe"), gm.bar, gm.journal):
        expect(place).to_contain_text(name)
    expect(gm.panel.locator("img")).to_have_count(0)


def test_a_revoked_link_says_so(bridge, new_page):
    fight = trio_fight(bridge)
    made = fight.invite("ann")
    ann = Device(new_page(), made["link"])
    assert made["key"] not in ann.page.url

    bridge.ask("DELETE", f"/api/keys/{made['id']}")
    expect(ann.panel).to_contain_text("key is not valid")
    ann.page.reload()
    ann.page.get_by_label("Your link").fill(fight.invite("ann")["link"])
    ann.button("Open").click()

    ann.sees_up("ana")
