"""Groups, namesakes, the party page and the library, as a GM uses them."""

import json
import uuid

import pytest
from playwright.sync_api import expect

from browser.web.devices import Device, page_link
from driver import OWNER, Fight, creature, until


def go(device, name):
    device.page.get_by_role("link", name=name, exact=True).click()


def open_groups(device):
    device.page.locator(".tl-groups button[aria-expanded]").click()
    return device.page.get_by_role("region", name="Groups")


def add_mira(gm, health):
    """Gives her player's link."""
    gm.page.get_by_label("New character").fill("Mira")
    gm.page.keyboard.press("Enter")
    mira = gm.page.get_by_role("region", name="Mira")
    mira.get_by_label("Health", exact=True).fill(str(health))
    mira.get_by_label("Played by").fill("Sam")
    gm.button("Make a link: Mira").click()
    return gm.page.get_by_role("textbox", name="Link for Sam").input_value()


def start_a_fight(gm, name):
    go(gm, "Encounters")
    gm.page.get_by_role("form", name="New encounter").get_by_label("Name", exact=True).fill(name)
    gm.page.keyboard.press("Enter")
    gm.page.keyboard.press("Enter")
    gm.press("start")


@pytest.mark.quick
def test_two_groups_on_one_computer_each_have_a_mira_and_a_player_keeps_both(own_bridge, new_page):
    bridge = own_bridge
    gm = Device(new_page(), f"{bridge.url}/#key={OWNER}&page=party", shows=".tl-box")
    links = {}
    for group, game, health in (("Tuesday", "fluid", 20), ("Friday", "popcorn", 31)):
        menu = open_groups(gm)
        menu.get_by_label("New group").fill(group)
        menu.get_by_label("Game").select_option(game)
        gm.button("Make it").click()
        expect(gm.page.locator(".tl-groups strong")).to_have_text(group)
        links[group] = add_mira(gm, health)
        start_a_fight(gm, f"{group} night")
        (fight,) = bridge.ask("GET", f"/api/encounters?table={group}")["encounters"]
        assert fight["ruleset"] == game

    sam = Device(new_page(phone=True), links["Tuesday"])
    expect(sam.panel).to_contain_text("Tuesday night")
    bookmark = sam.page.url
    sam.page.goto(links["Friday"])
    expect(sam.panel).to_contain_text("Friday night")
    open_groups(sam).get_by_role("link", name="Tuesday").click()
    expect(sam.panel).to_contain_text("Tuesday night")
    expect(Device(sam.page.context.new_page(), bookmark).panel).to_contain_text("Tuesday night")

    menu = open_groups(gm)
    gm.button("Rename: Tuesday").click()
    menu.get_by_label("New name").fill("Wednesday")
    gm.page.keyboard.press("Enter")
    menu.get_by_role("link", name="Wednesday").click()
    go(gm, "Party")
    expect(gm.page.get_by_label("Health", exact=True)).to_have_value("20")
    menu = open_groups(gm)
    gm.button("Delete: Wednesday").click()
    menu.get_by_role("button", name="Delete", exact=True).click()
    expect(gm.page.locator(".tl-groups strong")).to_have_text("Friday")
    go(gm, "Party")
    expect(gm.page.get_by_label("Health", exact=True)).to_have_value("31")


@pytest.fixture
def party(bridge, new_page):
    """The party page of a D&D group, whose Ana has 20 health."""
    table = uuid.uuid4().hex
    ana = {"name": "Ana", "game": "dnd-5e", "owners": ["ann"], "stats": {"health": 20, "initiative": 1}}
    bridge.ask("POST", f"/api/characters?table={table}", ana)
    gm = Device(new_page(), page_link(bridge, table, "party"), shows=".tl-character")
    gm.table = table
    gm.characters = lambda: bridge.ask("GET", f"/api/characters?table={table}")["characters"]
    gm.health = lambda: (gm.characters()[0]["health"], gm.characters()[0]["stats"]["max_health"])
    return gm


@pytest.mark.parametrize(("health", "most"), [(24, 24), (25, 30)])
def test_a_save_never_writes_into_the_field_that_has_the_focus(party, health, most):
    party.page.get_by_label("Health", exact=True).fill(str(health))
    with party.page.expect_response(lambda reply: "/api/keys" in reply.url):
        party.page.keyboard.press("Tab")
    expect(party.page.get_by_label("Max", exact=True)).to_be_focused()
    party.page.keyboard.type(str(most))
    with party.page.expect_response(lambda reply: reply.request.method == "PATCH"):
        party.page.keyboard.press("Tab")
    assert party.health() == (health, most)


def test_what_cannot_be_saved_is_marked_and_saved_when_the_bridge_is_back(party):
    party.page.context.set_offline(True)
    party.page.get_by_label("Health", exact=True).fill("7")
    party.page.keyboard.press("Tab")
    expect(party.page.get_by_text("Not saved yet")).to_be_visible()
    party.page.context.set_offline(False)
    expect(party.page.get_by_text("Not saved yet")).to_have_count(0)
    assert party.health() == (7, 20)


def test_a_typed_namesake_is_shown_beside_the_character_and_may_be_a_guest(party):
    go(party, "Encounters")
    party.page.get_by_role("checkbox", name="Ana").uncheck()
    party.button("Create").click()
    party.offer("add").click()
    party.dialog.get_by_label("Name", exact=True).fill("Ana")
    party.dialog.get_by_label("Side").select_option("pc")
    party.dialog.get_by_label("Health", exact=True).fill("33")
    party.page.keyboard.press("Enter")
    expect(party.dialog.get_by_role("row", name="Maximum health")).to_have_text("Maximum health2033")
    party.button("Someone else: a guest").click()
    party.button("Guest").click()
    assert party.health() == (20, 20)
    party.button("Update the party’s").click()
    expect(party.button("Guest")).to_have_count(0)
    until(lambda: party.health() == (33, 33))


def test_a_roster_with_a_levelled_up_pc_waits_for_the_gms_choice(party):
    go(party, "Encounters")
    party.page.locator("summary", has_text="file").click()
    party.page.get_by_role("textbox", name="paste").fill("Name,Side,Health\nAna,pc,24\nBo,pc,9")
    expect(party.page.get_by_role("row", name="Maximum health 20 24")).to_be_visible()
    party.button("Create").click()
    expect(party.alert).to_contain_text("First choose")
    party.button("Update the party’s").click()
    party.button("Create").click()
    expect(party.button("Guest")).to_be_visible()
    assert (party.health(), len(party.characters())) == ((24, 24), 1)


def test_a_forgotten_fight_says_that_it_has_a_copy_and_one_click_brings_her_back(bridge, party):
    start_a_fight(party, "First")
    first = Fight.existing(bridge, party.table, party.page.url.rpartition("=")[2])
    start_a_fight(party, "Second")
    second = Fight.existing(bridge, party.table, party.page.url.rpartition("=")[2])
    second.do("adjust_health", targets=[second.view()["combatants"][0]["id"]], amount=-8)
    go(party, "Encounters")
    go(party, "First")
    expect(party.panel).to_contain_text("The party has moved on")
    with party.clicks(1), party.step():
        party.button("Copy").click()
    assert first.view()["combatants"][0]["health"]["value"] == 12


def test_a_monster_is_imported_found_and_edited_in_the_library_and_fights_whole(bridge, new_page):
    fight = Fight(bridge, "home-defiant", creature("ana", "pc"))
    gm = Device(new_page(), page_link(bridge, fight.table, "library"), shows=".tl-box")
    blocks = [
        {"name": name, "hp": 11, "actions": [{"name": "Bite", "desc": text}]}
        for name, text in (("Wolf", "Trips."), ("Rat", "Spreads fever."))
    ]
    file = {"name": "beasts.json", "mimeType": "application/json", "buffer": json.dumps(blocks).encode()}
    gm.page.get_by_label("Choose a file").set_input_files(file)
    gm.button("Save to the library").click()
    expect(gm.page.locator("[data-template]")).to_have_count(2)
    gm.page.get_by_role("searchbox").fill("fever")
    expect(gm.page.locator("[data-template]")).to_have_count(1)
    gm.button("Rat").click()
    gm.page.get_by_role("region", name="Rat").get_by_label("Name", exact=True).fill("Dire rat")
    gm.button("+ Add a weapon").click()
    form = gm.page.get_by_role("form", name="Add a weapon")
    form.get_by_label("Name", exact=True).fill("Teeth")
    gm.page.keyboard.press("Enter")
    expect(gm.page.locator(".tl-tag")).to_contain_text(["Teeth"])

    go(gm, "Encounters")
    go(gm, "Trial")
    gm.offer("add").click()
    gm.dialog.get_by_role("button", name="Library").click()
    with gm.step():
        gm.button("Add 2 × Dire rat").click()
    for rat in fight.view()["combatants"][1:]:
        assert (list(rat["gear"]), rat["notes"]) == (["Teeth"], "Actions:\nBite. Spreads fever.")


def test_a_player_adds_a_spell_on_her_phone(bridge, player_at):
    fight = Fight(bridge, "home-defiant", creature("ana", "pc", "ann", magic=3), creature("orc"))
    fight.do("start", rolls={"ana": [2], "orc": [1]})
    ann = player_at(fight, "ann")
    ann.open_card("ana")
    ann.dialog.get_by_role("button", name="Add a spell").click()
    ann.dialog.get_by_label("Name", exact=True).fill("Bolt")
    ann.submit()
    expect(ann.bar).to_contain_text("Bolt")


def test_a_second_foundry_world_gets_a_group_of_its_own(own_bridge, new_page):
    tables = []
    for _ in range(2):
        gm = Device(new_page(), f"{own_bridge.url}/#key={OWNER}&page=foundry", shows="select")
        gm.button("Make a pairing link").click()
        key = gm.page.get_by_role("textbox", name="Pairing link").input_value().rpartition("=")[2]
        tables.append(own_bridge.ask("GET", "/api/me", key=key)["table"])
    assert tables == ["main", "World 2"]


def test_a_link_that_plays_nobody_says_so_and_a_refusal_names_its_field_as_the_page_does(party):
    go(party, "Players and screens")
    party.page.get_by_label("Name", exact=True).fill(" ")
    party.button("Make a link").click()
    expect(party.alert).to_have_text("Name: Must not be empty.")
    party.page.get_by_label("Name", exact=True).fill("Zed")
    party.button("Make a link").click()
    expect(party.page.locator("[data-key=Zed]")).to_contain_text("plays nobody")
