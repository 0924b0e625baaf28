"""One fight, with the GM in German and players in French and Spanish."""

import re

import pytest
from playwright.sync_api import expect

from browser.reading import cut_in, english_in
from browser.web.devices import Device, page_link
from driver import Fight, trio_fight

TYPED = "Home Defiant Player Wolf"


@pytest.fixture
def sample(bridge):
    document = bridge.ask("GET", "/api/samples?lang=de")["samples"][0]
    given = {name: document[name] for name in ("name", "options", "preset")}
    fight = Fight(bridge, document["ruleset"], *document["combatants"], **given)
    fight.do("set_board", **document["board"])
    return fight


def look_over(device, code):
    body = device.page.locator("body")
    assert (english_in(body, code, TYPED), cut_in(body)) == (set(), [])


def test_three_languages_play_one_fight_and_no_screen_has_english_or_cut_words(sample, gm_at, player_at):
    gm = gm_at(sample, locale="de-AT")
    ana, bo = player_at(sample, "Player 1", locale="fr-CA"), player_at(sample, "Player 2", locale="es")

    def look():
        for device, code in ((gm, "de"), (ana, "fr"), (bo, "es")):
            expect(device.panel).to_have_attribute("data-rev", str(sample.view()["rev"]))
            look_over(device, code)

    look_over(gm, "de")
    order = {"raider": [5], "ana": [4], "bo": [3], "cy": [2], "wolf": [1], "cultist": [0], "c7": [0]}
    sample.do("place", target="raider", position={"x": 6, "y": 4})
    sample.do("start", rolls=order)
    look()
    sample.do("attack.strike", "raider", target="ana", rolls={"raider": [3]})
    look()
    ana.press("answer", choice="pass")
    look()
    gm.press("end_turn")
    ana.token("raider").click()
    with ana.step():
        ana.page.get_by_role("button", name="Zweihänder Räuber").click()
    look()
    ana.press("end_turn")
    expect(bo.page.get_by_role("heading", name="Te toca")).to_be_visible()
    bo.drag("bo", 1, 0, touch=True)
    look()
    for device, code in ((gm, "de"), (bo, "es")):
        device.open_card("bo")
        look_over(device, code)
    for phone in (ana, bo):
        phone.lacks("Lauerer")
    sample.do("end")
    look()


@pytest.mark.parametrize(("code", "page"), [("de", "party"), ("fr", "encounters"), ("es", "links")])
def test_the_gms_pages_follow_the_browser(sample, new_page, code, page):
    sample.bridge.ask("POST", f"{sample.path}/party")
    device = Device(new_page(locale=code), page_link(sample.bridge, sample.table, page), ".tl-page h2")
    expect(device.page.locator("html")).to_have_attribute("lang", code)
    look_over(device, code)


def test_a_chosen_language_is_remembered_and_a_phone_loads_no_other(bridge, new_page):
    page, fetched = new_page(phone=True, locale="it"), []
    page.on("request", lambda request: fetched.append(request.url))
    phone = Device(page, trio_fight(bridge).invite("ann")["link"])
    phone.from_menu("Language")
    fetched.clear()
    phone.button("Français").click()
    expect(page.get_by_role("heading", name="À vous")).to_be_visible()
    page.reload()
    expect(page.get_by_role("heading", name="À vous")).to_be_visible()
    assert {name for url in fetched for name in re.findall(r"\w+\.json", url)} == {"fr.json"}
