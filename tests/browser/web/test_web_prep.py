"""Before and after a fight: making encounters, the library, files, links, recaps and exports."""

import uuid

import pytest
from playwright.sync_api import expect

from browser.web.devices import Device, page_link
from driver import OWNER, Fight, creature, trio, trio_fight, until
from turnline.testing import combatant

PAGE = ".tl-box"


@pytest.fixture
def home(bridge, new_page):
    def visit(table=None, page="encounters"):
        return Device(new_page(), page_link(bridge, table or uuid.uuid4().hex, page), shows=PAGE)

    return visit


def roster(device):
    return device.page.locator("[data-card] strong")


def saved(device, click):
    with device.page.expect_download() as download:
        click.click()
    return download.value.path()


@pytest.mark.quick
def test_a_first_start_opens_on_a_sample_that_starts_with_one_click(own_bridge, new_page):
    gm = Device(new_page(), f"{own_bridge.url}/#key={OWNER}")

    with gm.clicks(1):
        gm.press("start")

    expect(gm.bar).to_contain_text("Waiting for")


def test_a_prepared_encounter_starts_in_two_clicks_from_the_list(bridge, home):
    fight = Fight(bridge, "home-defiant", *trio(), name="The ford")
    gm = home(fight.table)

    with gm.clicks(2):
        gm.page.get_by_role("link", name="The ford").click()
        gm.offer("start").click()
        until(lambda: fight.view()["status"] == "running")


def test_bare_names_are_enough_and_missing_stats_are_asked_for_in_one_grid(home):
    gm = home()
    gm.page.get_by_label("Name", exact=True).fill("Rats")
    gm.page.get_by_role("radio", name="Home Defiant").check()
    gm.button("Create").click()
    gm.offer("add").click()
    gm.dialog.get_by_label("Name").fill("Rat")
    gm.dialog.get_by_label("How many").fill("3")
    gm.submit()

    for stat in ("Focus", "Dexterity", "Martial"):
        gm.page.get_by_label(f"Rat 1: {stat}").fill("2")
    gm.button("Same for all 3").click()
    gm.page.get_by_label("Rat 3: Focus").fill("two")
    gm.offer("start").click()
    expect(gm.alert).to_contain_text("Rat 3, Focus: Must be a whole number")
    gm.page.get_by_label("Rat 3: Focus").fill("1")
    gm.press("start")

    expect(gm.page.locator("[data-state=active]")).to_contain_text("Rat")


def test_the_button_that_creates_an_encounter_needs_no_scrolling(home):
    expect(home().button("Create")).to_be_in_viewport(ratio=1)


def test_stats_that_were_typed_but_not_saved_count_at_the_start(bridge, gm_at):
    gm = gm_at(Fight(bridge, "echelon", combatant("kai", "pc")))
    gm.page.get_by_label("Kai: SPD").fill("5")

    gm.button("Start").click()

    gm.sees("kai:2")


def test_typed_stats_are_kept_on_leaving_and_saved_ones_are_copied_to_the_like(bridge, gm_at):
    fight = Fight(bridge, "echelon", *(combatant(f"rat{n}", name=f"Rat {n}") for n in (1, 2)))
    gm = gm_at(fight)
    gm.page.get_by_label("Rat 1: SPD").fill("5")
    gm.page.get_by_role("link", name="Encounters").click()
    gm.page.get_by_role("link", name="Trial").click()

    gm.from_menu("Edit stats")
    gm.dialog.get_by_role("button", name="Same for all 2").click()

    until(lambda: [one["stats"].get("spd") for one in fight.view()["combatants"]] == [5, 5])


def test_the_party_and_four_from_a_template_fill_the_next_encounter(bridge, gm_at):
    gm = gm_at(Fight(bridge, "home-defiant", *trio()))
    with gm.step():
        gm.from_menu("Add the PCs to the party")
    gm.open_card("wolf")
    gm.button("Save as a template…").click()
    gm.submit()

    gm.page.get_by_role("link", name="Encounters").click()
    expect(gm.page.get_by_role("checkbox", name="Ana")).to_be_checked()
    gm.button("Create").click()
    gm.offer("add").click()
    gm.button("Library").click()
    gm.button("Add 4 × Wolf").click()

    expect(roster(gm)).to_have_text(["Ana", "Bo", "Wolf 1", "Wolf 2", "Wolf 3", "Wolf 4"])
    expect(gm.page.locator("[data-prompt=stats]")).to_have_count(0)


def test_options_are_explained_and_can_become_the_tables_defaults(bridge, gm_at):
    fight = Fight(bridge, "home-defiant", *trio())
    newer = {"options": {"custom_actions": {"axe": {"label": "Axe", "cost": 4}}}}
    bridge.ask("PUT", f"/api/library/options/home-defiant?table={fight.table}", newer)
    gm = gm_at(fight)
    gm.offer("set_options").click()
    expect(gm.dialog).to_contain_text("It never acts")
    gm.dialog.get_by_label("Turn timer").fill("45")
    gm.dialog.get_by_label("Make these the table’s defaults").check()
    gm.submit()

    assert fight.view()["timer"] == 45
    later = Fight(bridge, "home-defiant", table=fight.table).view()
    assert (later["timer"], list(later["options"]["custom_actions"])) == (45, ["axe"])


@pytest.mark.quick
def test_cells_pasted_from_a_spreadsheet_are_shown_as_understood_and_then_added(bridge, gm_at):
    gm = gm_at(Fight(bridge, "home-defiant"))
    gm.offer("add").click()
    gm.button("File or spreadsheet").click()
    cells = gm.dialog.get_by_label("pasted from a spreadsheet")

    cells.fill("Name\tSide\tFocus\nAna\tPC\tlots\n")
    expect(gm.alert).to_contain_text("2")
    cells.fill("Name\tSide\tFocus\nAna\tPC\t4,0\nWolf\t\t2\n")
    expect(gm.dialog.get_by_role("row").nth(1).locator("> *")).to_have_text(["", "Ana", "PC", "4"])
    expect(gm.dialog.get_by_role("columnheader")).to_have_text(["Name", "Side", "Focus"])
    gm.submit()

    expect(roster(gm)).to_have_text(["Ana", "Wolf"])


ABOVE_CREATE = """(selector) => document.querySelector(selector)?.getBoundingClientRect().bottom
  <= document.querySelector('.tl-create').getBoundingClientRect().top"""


def test_an_uploaded_roster_becomes_an_encounter(home):
    gm = home()
    cells = "name;side;focus;dexterity;martial\r\nZoë;pc;3;2;2\r\n".encode("utf-16")
    gm.page.get_by_role("radio", name="Home Defiant").check()
    gm.page.set_viewport_size({"width": 1280, "height": 800})
    gm.page.get_by_text("Start from a file").click()
    gm.page.wait_for_function(ABOVE_CREATE, arg=".tl-import-file")
    gm.page.get_by_label("Choose a file").set_input_files(
        {"name": "party.csv", "mimeType": "text/csv", "buffer": cells}
    )
    gm.page.wait_for_function(ABOVE_CREATE, arg=".tl-import-body")
    gm.button("Create").click()

    expect(roster(gm)).to_have_text(["Zoë"])


def test_encounters_are_renamed_duplicated_archived_and_deleted(bridge, home):
    fight = trio_fight(bridge, name="Ford")
    gm = home(fight.table)
    listed = gm.page.locator("[data-encounter]:visible")
    gm.button("Rename: Ford").click()
    gm.page.get_by_label("New name").fill("Mill")
    gm.button("Save").click()
    gm.button("Duplicate: Mill").click()
    expect(listed).to_contain_text(["Prepared", "Running"])

    listed.last.get_by_role("button", name="Archive").click()
    expect(listed).to_have_count(1)
    listed.get_by_role("button", name="Delete").click()
    gm.button("Delete").click()

    expect(listed).to_have_count(0)
    left = bridge.ask("GET", f"/api/encounters?table={fight.table}")["encounters"]
    assert [(one["id"], one["name"], one["archived"]) for one in left] == [(fight.id, "Mill", True)]


@pytest.mark.quick
def test_the_players_recap_leaves_out_what_the_gms_has(bridge, gm_at):
    fight = Fight(bridge, "home-defiant", *trio(), creature("lurker", hidden=True))
    fight.do("start")
    gm = gm_at(fight)
    gm.from_menu("Recap and export")

    players, own = (
        saved(gm, gm.dialog.get_by_role("group", name=whose).get_by_text("Markdown")).read_text("utf-8")
        for whose in ("Players’ recap", "GM’s recap")
    )

    assert ("Ana" in players, "Lurker" in players, "Lurker" in own) == (True, False, True)


def test_before_the_start_there_is_no_recap_for_the_players(bridge, gm_at):
    gm = gm_at(Fight(bridge, "home-defiant", *trio()))

    gm.from_menu("Recap and export")

    expect(gm.dialog.get_by_role("heading", level=3)).to_have_text(["GM’s recap", "Export"])


def test_an_export_carries_a_fight_and_its_undo_to_another_bridge(bridge, own_bridge, home, new_page):
    fight = trio_fight(bridge)
    fight.do("spend", "ana", slots=4)
    here = home(fight.table)
    file = saved(here, here.button("Export: Trial"))

    there = Device(new_page(), page_link(own_bridge, "main", "encounters"), shows=PAGE)
    there.page.get_by_label("An exported encounter").set_input_files(file)
    there.sees("bo:1 wolf:2 ana:4")
    there.press("undo")

    there.sees("ana:0 bo:1 wolf:2")


@pytest.mark.quick
def test_a_link_for_an_unowned_pc_lets_its_player_act_until_it_is_replaced_or_revoked(bridge, home, new_page):
    fight = Fight(bridge, "home-defiant", creature("ana", "pc"))
    fight.do("start")
    gm = home(fight.table, "links")
    shown = gm.page.get_by_role("textbox", name="Link for Ana")
    gm.button("Make a link: Ana").click()
    first = Device(new_page(phone=True), link := shown.input_value())
    assert gm.page.get_by_alt_text("QR code").evaluate(
        "image => image.decode().then(() => image.naturalWidth)"
    )
    first.press("spend", value=2)

    gm.button("Replace: Ana").click()
    gm.button("Replace").click()
    expect(first.panel).to_contain_text("key is not valid")
    expect(shown).not_to_have_value(link)
    second = Device(new_page(), shown.input_value())
    second.sees("ana:2")

    gm.button("Revoke: Ana").click()
    gm.button("Revoke").click()
    expect(second.panel).to_contain_text("key is not valid")


def test_a_link_made_after_the_party_was_saved_plays_in_the_next_fight(bridge, gm_at, new_page):
    gm = gm_at(Fight(bridge, "home-defiant", creature("ana", "pc")))
    with gm.step():
        gm.from_menu("Add the PCs to the party")
    gm.page.get_by_role("link", name="Players and screens").click()
    gm.button("Make a link: Ana").click()
    ana = Device(new_page(phone=True), gm.page.get_by_role("textbox", name="Link for Ana").input_value())

    gm.page.get_by_role("link", name="Encounters").click()
    gm.button("Create").click()
    gm.offer("start").click()

    expect(ana.bar).to_contain_text("Your turn, Ana")


def test_a_pc_typed_in_afresh_goes_to_the_link_that_its_player_has(bridge, home, player_at):
    fight = Fight(bridge, "home-defiant", creature("ana", "pc"))
    fight.do("start")
    ana, gm = player_at(fight, "Ana"), home(fight.table, "links")

    gm.button("Use their link: Ana").click()

    expect(ana.bar).to_contain_text("Your turn, Ana")
    gm.page.get_by_label("Name", exact=True).fill("ANA")
    gm.button("Make a link").click()
    expect(gm.page.locator("[data-key]")).to_contain_text(["Ana has a link"])
    expect(gm.page.locator("[data-key]")).to_contain_text(["Connected now"])
    expect(gm.page.locator("[data-key]")).to_have_count(1)


def test_the_foundry_page_gives_a_manifest_that_loads_and_a_gms_pairing_link(bridge, home):
    gm = home("campaign", "foundry")
    manifest = gm.page.get_by_role("textbox", name="Manifest address").input_value()
    gm.button("Make a pairing link").click()
    address, key = gm.page.get_by_role("textbox", name="Pairing link").input_value().split("/#key=")

    me = bridge.ask("GET", "/api/me", key=key)
    assert (address, me["role"], me["table"], me["owner"]) == (bridge.url, "gm", "campaign", False)
    assert bridge.http.get(manifest).json()["id"] == "turnline"
