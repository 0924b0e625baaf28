"""Outcomes and health: what an action did, and what a GM types on a health bar."""

from playwright.sync_api import expect

from browser.web.devices import Device
from driver import Fight, creature

WAKE_LOCK = """window.awake = 0; navigator.wakeLock.request = async () => {
    awake += 1; return {release: () => (awake -= 1)} }"""


def skirmish(bridge, **options):
    ana = creature("ana", "pc", "ann", health=9, **{"cost.embers": 3})
    foes = [creature("wolf", health=5), creature("rat", health=4)]
    embers = {"label": "Embers", "cost": 3, "users": "chosen", "effect": "cast", "target": True, "targets": 2}
    options |= {"custom_actions": {"embers": embers}, "show_wounds": True}
    fight = Fight(bridge, "home-defiant", ana, *foes, options=options)
    fight.do("start", rolls={"ana": [3], "wolf": [2], "rat": [1]})
    return fight


def test_a_phone_and_a_screen_are_told_what_happened_until_the_gm_ends_it(bridge, gm_at, new_page):
    fight = skirmish(bridge, reactions=False)
    phone = new_page(phone=True, viewport={"width": 375, "height": 560})
    phone.add_init_script(WAKE_LOCK)
    gm, ann = gm_at(fight), Device(phone, fight.invite("ann")["link"])
    screen = Device(new_page(), fight.invite("TV", "screen")["link"])
    told = ann.page.get_by_role("region", name="Last outcome")
    assert phone.evaluate("awake") == 1

    ann.button("More actions").tap()
    ann.offer("maneuver.trip").tap()
    expect(ann.card("wolf")).to_be_focused()
    expect(ann.card("wolf")).to_be_in_viewport(ratio=1)
    ann.button("Cancel").tap()

    gm.card("wolf").click()
    fight.do("attack.strike", "ana", target="wolf", rolls={"ana": [4], "wolf": [1]})
    expect(told.get_by_role("status")).to_contain_text("Wolf takes 3 damage")
    ann.journal.scroll_into_view_if_needed()
    for device in (ann, screen):
        expect(device.page.locator("[data-outcome]")).to_be_in_viewport(ratio=0.99)
        expect(device.card("wolf")).to_contain_text("bloodied")
    roll = ann.journal.get_by_text("Ana rolls Might")
    expect(roll).to_be_hidden()
    ann.journal.get_by_role("button", name="Dice").tap()
    expect(roll).to_be_visible()
    told.get_by_role("button").tap()
    expect(ann.dialog.get_by_text("Ana rolls Might")).to_be_visible()
    ann.page.keyboard.press("Escape")

    expect(ann.bar.locator("[data-action]").first).to_contain_text("Embers")
    expect(gm.offer("attack.strike")).to_contain_text("Strike Wolf")
    ann.offer("custom").tap()
    for id in ("wolf", "rat"):
        ann.card(id).tap()
    expect(ann.button("Embers (2 chosen)")).to_be_enabled()
    ann.button("Cancel").tap()

    gm.card("rat").click(modifiers=["Shift"])
    gm.card("rat").get_by_role("img", name="Health 4 of 4").click()
    gm.page.keyboard.type("-3")
    expect(gm.page.locator("[data-result] span")).to_have_text(["Wolf: 2 → 0, out", "Rat: 4 → 1"])
    gm.key("Enter")
    expect(told).to_contain_text("Wolf is out")
    gm.press("undo")
    expect(gm.card("wolf").get_by_role("img", name="Health 2 of 5")).to_be_visible()
    expect(gm.card("rat").get_by_role("img", name="Health 4 of 4")).to_be_visible()

    gm.card("ana").focus()
    gm.page.keyboard.type("+2")
    gm.dialog.get_by_role("button", name="Temp").click()
    expect(ann.card("ana").get_by_role("img", name="Health 9 of 9, and 2 temporary")).to_be_visible()
    fight.do("add_effect", target="ana", condition="burning")
    expect(screen.card("ana")).to_contain_text("🔥")

    fight.do("adjust_health", targets=["wolf", "rat"], amount=-5)
    gm.bar.get_by_role("button", name="End the encounter").click()
    expect(ann.bar).to_contain_text("The encounter has ended")
    phone.wait_for_function("() => awake === 0")


def test_always_answers_a_prompt_now_and_from_then_on_and_the_form_shows_it(bridge, player_at):
    fight = skirmish(bridge)
    fight.do("spend", "ana", slots=6)
    fight.do("attack.strike", "wolf", target="ana", rolls={"wolf": [3], "ana": [1]})
    ann = player_at(fight, "ann")
    expect(ann.bar).to_contain_text("The table is waiting for you")

    ann.button("Always").tap()
    with ann.step():
        ann.button("Always Dodge").tap()
    fight.do("attack.strike", "wolf", target="ana", rolls={"wolf": [3], "ana": [1]})
    assert fight.view()["prompts"] == []

    ann.button("More about Ana").tap()
    ann.offer("prefer").tap()
    dodge = ann.dialog.get_by_role("combobox", name="Dodge")
    expect(dodge).to_have_value("always")
    expect(ann.dialog.get_by_role("combobox", name="Dice")).to_have_value("digital")
    dodge.select_option("ask")
    ann.submit()
    assert not fight.view()["combatants"][0].get("orders")
