"""Bringing files in: the preview, its choices, monster lists and the library."""

import json
import uuid

from playwright.sync_api import expect

from browser.web.devices import Device, page_link
from driver import Fight, trio_fight


def as_file(name, text):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": text.encode()}


def cards(gm):
    return gm.page.locator("[data-card] strong")


def previewed(gm):
    return gm.page.locator(".tl-roster tbody tr:not(.tl-muted) th")


def open_files(gm):
    gm.offer("add").click()
    gm.button("File or spreadsheet").click()
    return gm.dialog.get_by_label("Choose a file")


def test_a_doubt_is_settled_once_and_a_list_fills_the_library(bridge, gm_at, tmp_path):
    fight, file = Fight(bridge, "home-defiant"), tmp_path / "marsh.csv"
    gm = gm_at(fight)
    file.write_text("Monster,Wits,Lurking,Qty,HP\nHound,3,yes,2,8d20\n")
    open_files(gm).set_input_files(file)
    expect(gm.alert).to_contain_text("may be meant to hide")
    gm.dialog.get_by_label("Lurking").select_option("hidden")
    gm.dialog.get_by_label("Wits").select_option("focus")
    expect(gm.dialog.get_by_role("columnheader", name="Focus")).to_be_visible()
    expect(previewed(gm)).to_have_text(["Hound 1", "Hound 2"])
    rolled = gm.page.locator(".tl-roster tbody td:last-child").all_inner_texts()
    gm.submit()
    made = [
        (one["hidden"], one["stats"]["focus"], one["counters"]["health"])
        for one in fight.view()["combatants"]
    ]
    assert made == [(True, 3, int(health)) for health in rolled]

    # The choices are remembered, the numbers go on, and a corrected file is read afresh.
    open_files(gm).set_input_files(file)
    expect(previewed(gm)).to_have_text(["Hound 3", "Hound 4"])
    expect(gm.dialog.get_by_label("Wits")).to_have_value("focus")
    file.write_text("Monster,Wits\nHeron,1\n")
    gm.dialog.get_by_label("Choose a file").set_input_files(file)
    expect(previewed(gm)).to_have_text(["Heron"])

    beasts = [{"name": f"Beast {n}x", "size": "Large", "hit_points": n} for n in range(1, 60)]
    beasts.append({"name": "Fen Troll", "size": "Huge", "hit_points": 84})
    gm.dialog.get_by_label("Choose a file").set_input_files(as_file("beasts.json", json.dumps(beasts)))
    gm.dialog.get_by_role("searchbox").fill("huge")
    gm.dialog.get_by_label("Pick Fen Troll").check()
    gm.button("Save to the library").click()
    expect(gm.dialog).to_contain_text("1 saved")
    gm.dialog.get_by_role("button", name="Library", exact=True).click()
    gm.button("Add 1 × Fen Troll").click()
    expect(cards(gm)).to_have_text(["Hound 1", "Hound 2", "Fen Troll"])
    assert fight.view()["combatants"][2]["counters"]["health"] == 84


def test_each_file_goes_to_its_reader_whichever_box_it_is_given_to(bridge, new_page):
    fight, table = trio_fight(bridge), uuid.uuid4().hex
    for name in ("Ana", "Bo"):
        bridge.ask("POST", f"/api/characters?table={table}", {"name": name, "stats": {"focus": 3}})
    gm = Device(new_page(phone=True), page_link(bridge, table, "encounters"), shows=".tl-box")
    importer = gm.page.get_by_label("An exported encounter")

    importer.set_input_files(as_file("recap.md", bridge.call("GET", f"{fight.path}/recap").text))
    expect(gm.alert).to_contain_text("This is a recap")
    expect(gm.alert).to_be_in_viewport()
    importer.set_input_files(as_file("night.csv", "Name,Focus\nana,3\nOrc,2\n"))
    expect(previewed(gm)).to_have_text(["Ana", "Bo", "Orc"])
    gm.button("Create").click()
    expect(cards(gm)).to_have_text(["Ana", "Bo", "Orc"])

    gm.page.goto(page_link(bridge, table, "encounters"))
    export = as_file("fight.json", bridge.call("GET", f"{fight.path}/export").text)
    gm.page.get_by_label("Choose a file").set_input_files(export)
    expect(gm.page.locator("[data-state=active]")).to_contain_text("Ana")


PASTE = """(area, html) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/html", html);
  area.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true, cancelable: true}));
}"""


def test_a_merged_cell_that_is_pasted_hides_each_of_its_rows(bridge, gm_at):
    fight = Fight(bridge, "fluid")
    gm = gm_at(fight)
    open_files(gm)
    rows = (
        "<tr><td>Name<td>Hidden<td>HP<tr><td>Imp<td rowspan=2>yes<td>3<tr><td>Bat<td>1<tr><td>Cook<td><td>2"
    )
    gm.dialog.get_by_label("pasted from a spreadsheet").evaluate(PASTE, f"<table>{rows}</table>")
    expect(previewed(gm)).to_have_text(["Imp", "Bat", "Cook"])
    gm.submit()
    assert [one.get("hidden", False) for one in fight.view()["combatants"]] == [True, True, False]


def test_a_slow_reading_can_be_stopped_and_the_choices_of_a_cancelled_preview_are_forgotten(bridge, gm_at):
    gm = gm_at(Fight(bridge, "fluid"))
    levels = "".join(f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(12))
    open_files(gm).set_input_files(as_file("endless.yaml", f"a0: &a0 x\n{levels}"))
    gm.button("Stop reading").click()

    roster = as_file("imps.csv", "Name,Pep\nImp,3")
    gm.dialog.get_by_label("Choose a file").set_input_files(roster)
    gm.dialog.get_by_label("Pep").select_option("health")
    expect(gm.dialog.get_by_role("columnheader", name="Health")).to_be_visible()
    gm.button("Cancel").click()
    open_files(gm).set_input_files(roster)
    expect(gm.dialog.get_by_label("Pep")).to_have_value("notes")
