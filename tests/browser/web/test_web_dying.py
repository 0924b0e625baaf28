"""A D&D fight past zero health, from a laptop and two phones."""

from playwright.sync_api import expect

from driver import Fight
from rulesets.round_play import npc, pc


def type_roll(device, text):
    blank = device.page.locator("form.tl-roll input").first
    blank.fill(text)
    with device.step():
        blank.press("Enter")


def change_health(gm, id, text):
    gm.card(id).locator(".tl-health").click()
    gm.page.keyboard.type(text)
    gm.key("Enter")


def test_a_dragon_is_fought_to_the_end(bridge, gm_at, player_at):
    dragon = npc("dragon", name="Dragon", initiative=0, health=60, legendary=3)
    ana, bo = pc("ana", name="Ana", health=20, con_save=2), pc("bo", name="Bo", health=12)
    fight = Fight(bridge, "dnd-5e", ana, bo, dragon)
    fight.do("set_stats", stats={"dragon": {"total": 15}})
    gm = gm_at(fight)
    gm.press("start_called")
    ana, bo = player_at(fight, "ana-player"), player_at(fight, "bo-player")
    type_roll(ana, "19")
    type_roll(bo, "7")
    gm.sees("ana:1 dragon:1 bo:1")
    expect(gm.panel).to_contain_text("Dragon may spend Legendary (3 left) as Ana’s turn ends.")
    bo.lacks("Legendary")

    gm.open_card("bo")
    gm.offer("add_effect").click()
    gm.dialog.get_by_label("Or a name of your own").fill("Bless")
    gm.dialog.get_by_label("Kept up by").select_option(label="Ana")
    gm.submit()
    gm.offer("add").click()
    gm.dialog.get_by_label("Name", exact=True).fill("Wolf")
    gm.dialog.get_by_text("More options").click()
    gm.dialog.get_by_label("Summoned by").select_option(label="Ana")
    gm.dialog.get_by_label("Leaves with").select_option(label="Concentrating on Bless")
    gm.submit()
    ana.press("end_turn")
    expect(ana.bar).to_contain_text("Wolf")
    ana.press("end_turn")
    gm.sees_up("dragon")

    change_health(gm, "bo", "-15")
    change_health(gm, "ana", "-6")
    expect(ana.panel).to_contain_text("Ana needs 10 to keep concentrating")
    type_roll(ana, "4")
    expect(gm.panel.locator(".tl-lanes")).not_to_contain_text("Wolf")
    expect(bo.card("bo")).not_to_contain_text("Bless")
    gm.press("end_turn")

    expect(bo.panel).to_contain_text("Bo makes a death save")
    type_roll(bo, "6")
    expect(ana.card("bo")).to_contain_text("dying, 1 failure")
    bo.press("end_turn")
    change_health(gm, "bo", "+5")
    expect(bo.card("bo")).not_to_contain_text("dying")
    expect(bo.card("bo")).to_contain_text("5/12")

    change_health(gm, "dragon", "-60")
    expect(gm.bar).to_contain_text("The foes are down")
    gm.press("end")
    assert fight.view()["status"] == "ended"


def test_real_cards_are_typed_one_after_another_and_none_is_a_hotkey(bridge, gm_at):
    cast = pc("ana", name="Ana"), pc("bo", name="Bo"), pc("cy", name="Cy")
    fight = Fight(bridge, "savage-worlds", *cast, options={"real_cards": True})
    gm = gm_at(fight)
    gm.press("start")
    gm.page.locator("[data-prompt] input").first.click()
    gm.page.keyboard.type("KS\n9D\n2H")
    gm.offer("take_defaults").or_(gm.offer("answer", choice="typed")).first.click()
    for id, card in (("ana", "K♠"), ("bo", "9♦"), ("cy", "2♥")):
        expect(gm.card(id)).to_contain_text(card)


def test_a_reminder_that_was_closed_comes_again(bridge, gm_at):
    cast = pc("ana", total=12), npc("dragon", name="Dragon", total=5, lair=True)
    fight = Fight(bridge, "dnd-5e", *cast)
    fight.do("start")
    gm = gm_at(fight)
    reminder = gm.page.locator(".tl-banner", has_text="Lair actions")
    reminder.get_by_role("button").click()
    expect(reminder).to_have_count(0)
    gm.press("end_turn")
    gm.press("end_turn")
    expect(reminder).to_be_visible()
