"""A campaign as its GM and a player live it: three fights that were prepared in advance."""

import pytest
from playwright.sync_api import expect

from browser.web.devices import Device, page_link
from driver import PIXEL, creature

DROP = """(card, bytes) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([new Uint8Array(bytes)], "ana.gif", {type: "image/gif"}));
  card.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
}"""


def go(gm, name):
    gm.page.get_by_role("link", name=name, exact=True).click()


def card(device, name):
    return device.page.locator("[data-card]", has_text=name).first


def prepare(gm, bridge, name, foe):
    go(gm, "Encounters")
    gm.page.get_by_role("form", name="New encounter").get_by_label("Name", exact=True).fill(name)
    expect(gm.page.get_by_role("radio", name="Quick")).to_be_checked()
    gm.button("Create").click()
    expect(card(gm, "Ana")).to_be_visible()
    path = f"/api/encounters/{gm.page.url.rpartition('=')[2]}"
    bridge.ask("POST", f"{path}/commands", {"action": "add", "args": {"combatant": creature(foe, health=5)}})
    expect(card(gm, foe)).to_be_visible()
    return path


def on_ana(gm, offer, **typed):
    card(gm, "Ana").click(button="right")
    gm.creature.get_by_role("button", name=offer).click()
    for label, value in typed.items():
        gm.dialog.get_by_label(label, exact=True).fill(value)
    gm.submit()


def hurt(gm, amount):
    card(gm, "Ana").click(button="right")
    gm.creature.get_by_placeholder("-3 or +2").fill(str(amount))
    gm.key("Enter")


def start(gm, bridge, path):
    """Ana is up first, whatever the dice said."""
    gm.press("start")
    ana = bridge.ask("GET", path)["combatants"][0]["id"]
    bridge.call("POST", f"{path}/commands", {"action": "act_now", "args": {"target": ana}})
    expect(gm.page.locator(f'[data-state=active][data-combatant="{ana}"]')).to_be_visible()


def end(gm):
    gm.from_menu("End the encounter")
    expect(gm.button("Next fight with this party")).to_be_visible()


@pytest.mark.quick
def test_a_wound_a_poison_a_greatsword_and_one_link_last_through_three_fights(own_bridge, new_page):
    bridge, gm = own_bridge, Device(new_page(), page_link(own_bridge, "ours", "party"), shows=".tl-box")
    seen = gm.page.locator(".tl-showing")
    gm.page.get_by_label("New character").fill("Ana")
    gm.button("Add").click()
    sheet = gm.page.get_by_role("region", name="Ana")
    sheet.get_by_label("Health", exact=True).fill("9")
    sheet.get_by_text("Stats for Home Defiant").click()
    for stat in ("Focus", "Dexterity", "Martial"):
        sheet.get_by_label(stat, exact=True).fill("3")
    # The last stat still has the focus as the page is left.
    ford, mill, crypt = (
        prepare(gm, bridge, name, foe)
        for name, foe in (("Ford", "wolf"), ("Mill", "thug"), ("Crypt", "ghoul"))
    )
    go(gm, "Party")
    sheet.get_by_label("Played by").fill("Ann")
    gm.button("Make a link: Ana").click()
    ann = Device(new_page(phone=True), gm.page.get_by_role("textbox", name="Link for Ann").input_value())
    expect(seen).to_have_text("Players see no fight")

    go(gm, "Encounters")
    go(gm, "Ford")
    card(gm, "Ana").evaluate(DROP, list(PIXEL))
    expect(card(gm, "Ana").locator("img")).to_have_count(1)
    start(gm, bridge, ford)
    on_ana(gm, "Add a weapon", Name="Greatsword")
    on_ana(gm, "Give a Status", Name="Poison")
    hurt(gm, 4)
    end(gm)
    expect(gm.page.get_by_role("form", name="After the fight")).to_contain_text(
        "Ana 5 of 9 health · Poison 1"
    )

    gm.button("Go on to Mill").click()
    start(gm, bridge, mill)
    expect(seen).to_have_text("Players see this fight")
    expect(ann.bar).to_contain_text("Greatsword")
    expect(card(ann, "Thug")).to_be_visible()
    hurt(gm, 2)
    end(gm)

    bridge.restart()
    go(gm, "Encounters")
    gm.button("Rehearse: Crypt").click()
    gm.press("start")
    hurt(gm, 1)
    gm.from_menu("End the encounter")
    expect(gm.panel).to_contain_text("the party is as it was")
    expect(seen).to_contain_text("Players see: Mill")
    ann.lacks("ghoul")

    go(gm, "Encounters")
    go(gm, "Crypt")
    start(gm, bridge, crypt)
    expect(card(ann, "Ghoul")).to_be_visible()
    expect(ann.bar).to_contain_text("Greatsword")
    expect(card(ann, "Ana")).to_contain_text("Poison 1")
    assert (
        card(ann, "Ana").locator("img").evaluate("image => image.decode().then(() => image.naturalWidth)")
        == 1
    )
    ann.press("end_turn")
    end(gm)
    expect(gm.page.get_by_role("form", name="After the fight")).to_contain_text(
        "Ana 3 of 9 health · Poison 1"
    )

    gm.page.get_by_label("They rest first").check()
    gm.button("Next fight with this party").click()
    expect(gm.offer("start")).to_be_visible()
    go(gm, "Party")
    expect(sheet.get_by_label("Health", exact=True)).to_have_value("9")
    expect(sheet.locator(".tl-tag")).to_contain_text(["Greatsword"])
    expect(sheet).not_to_contain_text("Poison")
    expect(sheet).to_contain_text("Connected now")

    go(gm, "Encounters")
    gm.button("Show: Ford").click()
    expect(card(ann, "Wolf")).to_be_visible()
    go(gm, "Players see: Ford")
    expect(card(gm, "Wolf")).to_be_visible()
    bridge.ask("DELETE", ford)
    expect(gm.alert).to_contain_text("has been deleted")


def test_the_party_page_does_not_ask_for_a_stat_that_no_fight_would_take(bridge, new_page):
    bridge.ask("POST", "/api/characters?table=fleeting", {"name": "Ana", "game": "initiative"})
    gm = Device(new_page(), page_link(bridge, "fleeting", "party"), shows=".tl-box")
    gm.page.get_by_text("Stats for Plain initiative").click()
    expect(gm.page.get_by_label("Turns", exact=True)).to_be_visible()
    expect(gm.page.get_by_label("Initiative", exact=True)).to_have_count(0)
