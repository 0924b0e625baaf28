"""The mod in a real PlanarAlly, whose address is in TURNLINE_PLANARALLY. It must allow sign-ups."""

import os
import re

import pytest
from playwright.sync_api import expect

from browser.planarally.live import LiveTab
from driver import until

ADDRESS = os.environ.get("TURNLINE_PLANARALLY", "").rstrip("/")
WINDOW = {"width": 1366, "height": 768}

RESTYLED = """({ours, within}) => {
  const names = ["color", "background-color", "font", "display", "padding", "border", "cursor", "text-align"];
  const elements = [...document.querySelectorAll(`${within} *`)];
  const look = (element) => names.map((name) => getComputedStyle(element).getPropertyValue(name)).join();
  const before = elements.map(look);
  const sheets = [...document.styleSheets].filter(({href}) => Boolean(href?.includes("/mods/")) === ours);
  for (const sheet of sheets) sheet.disabled = true;
  const changed = elements.filter((element, index) => look(element) !== before[index]);
  for (const sheet of sheets) sheet.disabled = false;
  return changed.map((element) => element.cloneNode().outerHTML);
}"""
"""The elements whose looks change when our style sheets, or all the others, are switched off."""

pytestmark = pytest.mark.skipif(
    not ADDRESS, reason="Set TURNLINE_PLANARALLY to the address of a running PlanarAlly."
)


@pytest.fixture
def table(new_page, bridge):
    """The mod is installed and both have pasted a link. Ann's Ana stands by a wolf; a lurker is invisible."""
    gm, ann = (LiveTab(new_page(viewport=WINDOW), bridge, ADDRESS, name) for name in ("gm", "ann"))
    gm.found_campaign()
    gm.install(bridge.call("GET", "/planarally/turnline.pam", key=None).content)
    ann.join(gm)
    gm.paste_owners_link()
    for name, column, row in (("Ana", 11, 11), ("Wolf", 12, 11), ("Lurker", 22, 9)):
        gm.make_token(name, column, row)
    gm.give("Ana", ann)
    gm.set_invisible("Lurker", True)
    yield gm, ann
    ann.leave()
    gm.leave()


def begin_home_defiant(gm, ann):
    for name in ("Ana", "Wolf", "Lurker"):
        for stat in ("Focus", "Dex", "Martial", "Might", "Survival"):
            gm.add_tracker(name, stat, 2)
        gm.add_tracker(name, "Speed", 6)
        gm.add_tracker(name, "HP", 10)
    gm.choose("Ana", "Add to Turnline")
    gm.click("Home Defiant")
    gm.sees("Ana")
    gm.choose("Wolf", "Add to Turnline")
    gm.choose("Lurker", "Add to Turnline")
    gm.sees("Ana", "Wolf", "Lurker")
    ann.paste(gm.make_link(ann.user))
    expect(ann.panel).to_have_attribute("data-status", "online")
    gm.command("start", rolls={"Ana": [3], "Wolf": [2], "Lurker": [1]})
    ann.sees("Ana", "Wolf")


def share_of_map(tab):
    box = tab.dock.bounding_box()
    return box["width"] * box["height"] / (WINDOW["width"] * WINDOW["height"])


def fill_missing_stats(gm):
    """Ana, who is listed first, gets the highest."""
    grid = gm.page.locator('[data-prompt="stats"]')
    if gm.bridge.ask("GET", gm.encounter()).get("missing"):
        gm.click("Enter the stats")
        grid.wait_for()
        cells = grid.locator("input").all()
        for number, cell in enumerate(cells):
            cell.fill(str(len(cells) - number))
        cells[-1].press("Enter")
        expect(grid).to_be_hidden()


def test_a_gm_and_a_player_fight_with_an_ambusher_an_exploit_and_an_undo(table):
    gm, ann = table
    frames = []
    ann.page.on("websocket", lambda ws: ws.url.endswith("/ws") and ws.on("framereceived", frames.append))
    begin_home_defiant(gm, ann)
    for tab in table:
        tab.sees_marked("Ana")
        assert share_of_map(tab) <= 0.12

    ann.choose("Ana", "Act with Ana")
    ann.page.locator('.turnline-offers [data-action="spend"][data-value="6"]').click()
    for tab in table:
        expect(tab.active).to_have_text(["Wolf"])
        tab.sees_marked("Wolf")

    gm.drag("Wolf", 3, 1)
    expect(ann.panel).to_contain_text("Wolf is Exposed to Ana.")
    expect(ann.panel.locator('[data-choice="exploit"]')).to_be_visible()
    for tab in table:
        tab.sees_marked("Ana", "Wolf")
        assert share_of_map(tab) <= 0.18

    gm.offer("undo").click()
    expect(ann.panel).not_to_contain_text("Exposed")
    expect(ann.active).to_have_text(["Wolf"])
    gm.offer("redo").click()
    ann.panel.locator('[data-choice="exploit"]').click()
    gm.go("Larger")
    expect(gm.panel).to_contain_text("Ana Exploits Wolf")

    assert any("Wolf" in frame for frame in frames)
    assert not any("Lurker" in frame for frame in frames)
    gm.set_invisible("Lurker", False)
    ann.sees("Ana", "Wolf", "Lurker")


TOKEN = """((one, facts = state.properties.readonly.data.get(one.id)) => ({
  position: {x: Math.round(one.center.x * 2) / 100, y: Math.round(one.center.y * 2) / 100},
  health: systems.trackers.getAll(one.id).find(({name}) => name === "HP")?.value,
  hidden: facts.isInvisible,
  out: facts.isDefeated,
}))"""


def agree(gm, ann, **squares):
    """Each token agrees with its card, in both browsers, and those named stand in these squares."""

    def apart():
        found = []
        for name, card in gm.combatants().items():
            position = {axis: card["position"][axis] for axis in "xy"}
            wanted = {"position": position, "health": card["health"]["value"], "out": card["out"]}
            wanted["hidden"] = card.get("hidden", False)
            labels = [effect["label"] for effect in card.get("effects", [])]
            for tab in gm, ann:
                token = tab.look(f"{TOKEN}(shape({name!r}))")
                # A player's browser gets only her own token's trackers.
                token |= {"health": wanted["health"]} if tab is ann and name != "Ana" else {}
                stands = tab.square(name) == squares.get(name, tab.square(name))
                if token != wanted or not stands or card.get("differences") or gm.tags(name) != labels:
                    found.append((name, token, wanted))
        return found

    until(lambda: not apart(), what=f"the map and the track to agree on {squares}")


def test_a_whole_fight_is_played_with_drags_and_the_map_and_the_track_agree_after_each_step(table):
    gm, ann = table
    begin_home_defiant(gm, ann)
    agree(gm, ann, Ana=(11, 11), Wolf=(12, 11))

    gm.command("maneuver.shove", "Ana", target="Wolf", rolls={"Ana": [2], "Wolf": [0]})
    agree(gm, ann, Wolf=(14, 11))
    gm.offer("undo").click()
    agree(gm, ann, Wolf=(12, 11))
    gm.offer("redo").click()
    agree(gm, ann, Wolf=(14, 11))

    ann.drag("Ana", 2, 1)
    gm.sees_marked("Wolf")
    agree(gm, ann, Ana=(13, 12))
    gm.offer("undo").click()
    agree(gm, ann, Ana=(11, 11))
    ann.drag("Ana", 2, 0)
    gm.sees_marked("Wolf")
    agree(gm, ann, Ana=(13, 11))

    # Ann drags out of turn, and the GM sends her back.
    ann.drag("Ana", -3, 1)
    gm.panel.locator("[data-difference=strayed] [data-keep=track]").click()
    agree(gm, ann, Ana=(13, 11))

    gm.command("set_options", reactions=False)
    gm.command("maneuver.trip", "Wolf", target="Ana", rolls={"Wolf": [2], "Ana": [0]})
    agree(gm, ann)
    until(lambda: ann.tags("Ana") == ["Prone"])
    gm.command("end_turn", "Wolf")
    gm.sees_marked("Lurker")

    gm.drag("Lurker", -5, 1)
    expect(gm.offer("undo")).to_have_accessible_name(re.compile("Lurker’s Move"))
    agree(gm, ann, Lurker=(17, 10))
    gm.page.keyboard.press("Control+z")
    expect(gm.offer("redo")).to_have_accessible_name(re.compile("Lurker’s Move"))
    agree(gm, ann, Lurker=(22, 9))
    gm.drag("Lurker", -6, 1)
    gm.offer("free_move").click()
    agree(gm, ann, Lurker=(16, 10))
    gm.drag("Lurker", -2, 2)
    expect(gm.offer("undo")).to_have_accessible_name(re.compile("Lurker’s Move"))
    gm.command("attack.strike", "Lurker", target="Ana", rolls={"Lurker": [3]})
    agree(gm, ann, Lurker=(14, 12))
    gm.panel.get_by_role("button", name="Reveal Lurker").click()
    ann.sees("Ana", "Wolf", "Lurker")
    agree(gm, ann)

    # The wolf's token is deleted by mistake, and both the map and the track take that back.
    gm.page.mouse.click(*gm.where("Wolf"))
    gm.page.keyboard.press("Delete")
    ann.sees("Ana", "Lurker")
    gm.page.keyboard.press("Control+z")
    gm.offer("undo").click()
    ann.until("shape('Wolf')")

    gm.command("spend", "Wolf", slots=6)
    gm.sees_marked("Ana")
    ann.page.mouse.click(*ann.where("Lurker"))
    expect(ann.offer("attack.strike").first).to_contain_text("Lurker")
    for foe in "Lurker", "Wolf":
        gm.command("attack.strike", "Ana", target=foe, rolls={"Ana": [12]})
        agree(gm, ann)
    gm.command("end")
    for foe in "Lurker", "Wolf":
        ann.until(f"{TOKEN}(shape({foe!r})).out")
    until(lambda: ann.tags("Ana") == [])


def test_walls_stop_a_shove_and_hide_a_foe_who_joins_behind_them(table):
    gm, ann = table
    begin_home_defiant(gm, ann)
    gm.make_token("Pillar", 14, 11)
    gm.make_token("Rat", 16, 11)
    gm.look("systems.properties.setBlocksMovement(shape('Pillar').id, true, everywhere)")
    gm.look("systems.properties.setBlocksVision(shape('Pillar').id, 1, everywhere)")
    gm.command("maneuver.shove", "Ana", target="Wolf", rolls={"Ana": [2], "Wolf": [0]})
    agree(gm, ann, Wolf=(13, 11))

    gm.look("systems.locationSettings.setFowLos(true, undefined, true)")
    gm.choose("Rat", "Add to Turnline")
    gm.until("state.properties.readonly.data.get(shape('Rat').id).isInvisible")
    ann.sees("Ana", "Wolf")
    gm.drag("Rat", -1, 3)
    expect(gm.panel.get_by_role("button", name="Reveal Rat")).to_be_visible()


def test_the_track_and_the_map_follow_each_other_across_a_reload(table):
    gm, ann = table
    begin_home_defiant(gm, ann)
    for tab in table:
        tab.enter(gm)
    gm.sees("Ana", "Wolf", "Lurker")
    ann.sees("Ana", "Wolf")

    ann.drag("Ana", -2, 1)
    until(lambda: "Ana moves 2 m." in ann.journal() or gm.bridge.ask("GET", gm.encounter())["prompts"])
    ann.card("Wolf").click()
    ann.until("Math.abs(g2l(shape('Wolf').center).x - innerWidth / 2) < 1")

    gm.command("set_counter", target="Ana", counter="health", value=7)
    ann.until("systems.trackers.getAll(shape('Ana').id).find(({name}) => name === 'HP').value === 7")
    gm.command("drop", target="Wolf")
    ann.until("state.properties.readonly.data.get(shape('Wolf').id).isDefeated")
    gm.offer("undo").click()
    ann.until("!state.properties.readonly.data.get(shape('Wolf').id).isDefeated")

    gm.look("systems.properties.setName(shape('Wolf').id, 'Old Grey', everywhere)")
    ann.sees("Ana", "Old Grey")
    gm.page.mouse.click(*gm.where("Old Grey"))
    gm.page.keyboard.press("Delete")
    ann.sees("Ana")


def test_the_fight_survives_a_trip_to_another_location_and_to_the_dashboard(table):
    gm, ann = table
    begin_home_defiant(gm, ann)
    # These controls are folded away, and unfolding them is PlanarAlly's business.
    gm.page.locator("#create-location").dispatch_event("click")
    gm.page.locator(".modal-body input:visible").fill("Cellar")
    gm.page.locator(".modal-body input:visible").press("Enter")
    expect(gm.dock).to_contain_text("does not belong to this location")
    gm.page.locator(".location-name-label").first.dispatch_event("click")
    expect(gm.dock).not_to_contain_text("does not belong to this location")
    gm.sees_marked("Ana")

    gm.page.get_by_text("Exit", exact=True).dispatch_event("click")
    expect(gm.page.locator(".turnline")).to_have_count(0)
    gm.page.go_back()
    gm.sees("Ana", "Wolf", "Lurker")
    gm.set_invisible("Lurker", False)
    ann.sees("Ana", "Wolf", "Lurker")


def test_neither_side_styles_the_other(table):
    gm, ann = table
    begin_home_defiant(gm, ann)
    assert gm.page.evaluate(RESTYLED, {"ours": True, "within": "#ui"}) == []
    assert gm.page.evaluate(RESTYLED, {"ours": False, "within": ".tl-panel"}) == []
    assert gm.page.evaluate(RESTYLED, {"ours": True, "within": ".tl-panel"}) != []


def play_a_turn(gm, ann, game):
    """Ann takes Ana's turn from her own screen."""
    if game == "apex":
        gm.offer("skip_initialization").click()
    if game == "fluid":
        ann.panel.get_by_label("What").fill("backs away")
        ann.offer("declare").click()
        gm.offer("resolve").first.click()
        expect(ann.card("Ana")).to_have_attribute("data-state", "done")
        # The wolf has declared nothing, so the dock has folded it away.
        gm.panel.locator("[data-folded]").click()
        return
    expect(ann.card("Ana").first).to_have_attribute("data-state", "active")
    ann.offer("end_turn").click()
    gm.sees_marked("Wolf")
    gm.offer("undo").click()
    expect(ann.card("Ana").first).to_have_attribute("data-state", "active")


def test_one_game_after_another_is_played_from_tokens_and_takes_an_override(table, bridge):
    gm, ann = table
    titles = {game["id"]: game["title"] for game in bridge.ask("GET", "/api/games")["games"]}
    gm.click(titles["fluid"])
    expect(gm.panel).to_be_visible()
    ann.paste(gm.make_link(ann.user))
    for game in ("apex", "echelon", "home-defiant", "fluid"):
        gm.go("Encounters")
        gm.click(titles[game])
        expect(gm.dock).to_contain_text("Select tokens on the map")
        gm.look("systems.selected.set(...['Ana', 'Wolf', 'Lurker'].map((name) => shape(name).id))")
        gm.choose("Ana", "Add 3 to Turnline")
        gm.sees("Ana", "Wolf", "Lurker")
        fill_missing_stats(gm)
        gm.offer("start").click()
        if game == "apex":
            gm.card("Ana").first.click()  # the Instigator
        expect(ann.panel.locator("[data-heading]")).to_have_attribute(
            "title", re.compile(re.escape(titles[game]))
        )
        ann.sees("Ana", "Wolf")
        # Home Defiant's order is up to the dice here, and it has a fight of its own above.
        if game != "home-defiant":
            play_a_turn(gm, ann, game)

        gm.card("Wolf").first.click(button="right")
        gm.page.locator('.tl-menu [data-action="hide"]').click()
        ann.sees("Ana")
        gm.until("state.properties.readonly.data.get(shape('Wolf').id).isInvisible")
        gm.set_invisible("Wolf", False)


@pytest.mark.parametrize(("locale", "ending"), [("de", "Zug beenden"), ("dk", "End turn")])
def test_the_mod_follows_planarallys_language(table, locale, ending):
    gm, ann = table
    begin_home_defiant(gm, ann)
    ann.page.evaluate("(locale) => localStorage.setItem('locale', locale)", locale)
    ann.enter(gm)
    expect(ann.offer("end_turn")).to_contain_text(ending)
    expect(gm.offer("end_turn")).to_contain_text("End turn")
