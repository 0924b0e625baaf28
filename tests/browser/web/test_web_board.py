"""The board and the creature panel on our own page."""

import struct
import zlib

import pytest
from playwright.sync_api import expect

from browser.web.test_web_access import check
from driver import Fight, creature, trio_fight

RUNNER = {"speed": 5, "might": 2, "survival": 2, "health": 9}


@pytest.fixture
def fight(bridge):
    """Ann's Ana is up. The wolf stands next to her, and a lurker hides behind it."""
    places = {"ana": (2, 2), "wolf": (3, 2), "lurker": (4, 2), "bo": (1, 5)}
    cast = [
        creature(id, *({"ana": ("pc", "ann"), "bo": ("pc", "bob")}.get(id, ())), **RUNNER)
        | {"position": {"x": x, "y": y}, "hidden": id == "lurker"}
        for id, (x, y) in places.items()
    ]
    fight = Fight(bridge, "home-defiant", *cast, options={"reactions": False})
    fight.do("set_board", columns=16, rows=8)
    fight.do("start", rolls={"ana": [3], "wolf": [2], "bo": [1], "lurker": [0]})
    return fight


@pytest.mark.quick
def test_a_drag_shows_its_reach_cost_and_landing_and_undo_carries_the_token_back(fight, gm_at):
    gm = gm_at(fight)
    drop = gm.carry("ana", 4, 2)
    expect(gm.page.locator(".tl-reach")).to_have_count(2)
    expect(gm.page.locator(".tl-cost")).to_have_text("Spaces: 4 · 3 s Next turn: Slot 3")
    with gm.step():
        drop()
    gm.sees_at("ana", 6, 4)
    expect(gm.card("ana")).to_contain_text("3 of 6 spent")
    gm.press("undo")
    gm.sees_at("ana", 2, 2)


def test_a_click_aims_and_a_shove_moves_the_token(fight, gm_at):
    gm = gm_at(fight)
    gm.token("wolf").click()
    expect(gm.offer("attack.strike")).to_contain_text("Strike Wolf")
    expect(gm.creature).to_have_attribute("data-creature", "wolf")
    fight.do("maneuver.shove", "ana", target="wolf", rolls={"ana": [2], "wolf": [0]})
    gm.sees_at("wolf", 5, 2)


def test_a_player_moves_only_her_own_in_its_turn_and_meets_no_hidden_token(fight, player_at):
    ann, bob = player_at(fight, "ann"), player_at(fight, "bob")
    bob.carry("bo", 2, 0, touch=True)()
    expect(bob.alert).to_contain_text("takes a Move on their turn")
    bob.sees_at("bo", 1, 5)
    ann.drag("ana", 2, 0, touch=True)
    bob.sees_at("ana", 4, 2)
    ann.lacks("Lurker")


def test_the_board_works_by_keyboard(fight, gm_at):
    gm = gm_at(fight)
    gm.token("ana").focus()
    for key in ("ArrowDown", "Escape", "ArrowUp", "ArrowUp", "ArrowUp", "ArrowLeft"):
        gm.page.keyboard.press(key)
    gm.key("Enter")
    gm.sees_at("ana", 1, 0)
    for key in ("PageDown", "Enter"):
        gm.page.keyboard.press(key)
    expect(gm.offer("attack.strike")).to_contain_text("Strike Wolf")


def png(width, height):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    head = struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0)
    pixels = zlib.compress((b"\0" + b"\x80" * width) * height)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", head) + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")


def test_any_game_gets_a_board_with_a_picture_where_a_drop_costs_nothing(bridge, gm_at, player_at):
    fight = Fight(bridge, "fluid", {"id": "ana", "name": "Ana", "side": "pc", "owners": ["ann"]})
    fight.do("start")
    gm, ann = gm_at(fight), player_at(fight, "ann")
    gm.from_menu("Add a board")
    expect(ann.token("ana")).to_be_visible()
    start = fight.view()["combatants"][0]["position"]
    ann.drag("ana", 1, 0, touch=True)
    gm.sees_at("ana", int(start["x"]) + 1, int(start["y"]))

    gm.from_menu("Change the board")
    with gm.page.expect_file_chooser() as chooser:
        gm.button("Choose a picture").click()
    chooser.value.set_files({"name": "cave.png", "mimeType": "image/png", "buffer": png(4000, 3000)})
    expect(ann.page.locator(".tl-ground > img")).to_have_js_property("naturalWidth", 2560)
    assert (fight.view()["board"]["columns"], fight.view()["board"]["rows"]) == (20, 15)

    width = gm.token("ana").bounding_box()["width"]
    gm.button("Zoom in").click()
    assert gm.token("ana").bounding_box()["width"] > width
    gm.from_menu("Change the board")
    gm.button("Put the board away").click()
    expect(ann.token("ana")).to_have_count(0)


def test_the_board_passes_axe_on_a_laptop_a_phone_and_a_screen(fight, gm_at, player_at):
    for device in gm_at(fight), player_at(fight, "ann"), player_at(fight, "TV", "screen", phone=False):
        check(device)


def test_the_creature_who_is_up_is_in_sight_with_notes_that_are_never_html(fight, gm_at):
    fight.do("edit", target="wolf", notes="**Tactics.** Bites <img src=x>\n- flees\n- howls")
    gm = gm_at(fight, viewport={"width": 1366, "height": 768})
    fight.do("spend", "ana", slots=6)
    notes = gm.creature.locator(".tl-private")
    expect(notes.locator("strong")).to_have_text("Tactics.")
    expect(notes.locator("li")).to_have_text(["flees", "howls"])
    expect(notes).to_contain_text("<img src=x>")
    expect(gm.creature.get_by_text("Might")).to_be_in_viewport()
    with gm.step():
        gm.creature.get_by_placeholder("-3 or +2").fill("2")
        gm.page.keyboard.press("Enter")
    expect(gm.creature.get_by_role("img", name="Health 7 of 9")).to_be_visible()


def test_words_whose_blank_goes_as_a_player_acts_never_become_commands(bridge, gm_at, player_at):
    fight = trio_fight(bridge)
    gm, ann = gm_at(fight), player_at(fight, "ann")
    fight.do("add", combatant=creature("rat", health=3), rolls={"rat": [0]})
    gm.card("rat").click()
    gm.creature.get_by_placeholder("-3 or +2").press_sequentially("th")
    fight.do("remove", target="rat")
    ann.press("end_turn")
    expect(gm.panel).to_have_attribute("data-rev", str(fight.view()["rev"]))
    rev = fight.view()["rev"]
    gm.page.keyboard.type("ree here 1")
    expect(gm.page.get_by_text("The blank that you were typing in has gone")).to_be_visible()
    gm.page.keyboard.press("Escape")
    gm.key("e")
    assert fight.view()["rev"] == rev + 1


def test_unsent_words_go_with_their_moment(bridge, gm_at):
    cast = [
        {"id": id, "name": id.title(), "stats": {"awareness": n, "agility": n}}
        for id, n in (("a", 3), ("b", 2))
    ]
    fight = Fight(bridge, "apex", *cast)
    fight.do("start", instigator="a")
    gm = gm_at(fight)
    gm.bar.get_by_placeholder("What").first.fill("draws a knife")
    fight.do("skip_initialization")
    expect(gm.panel).to_have_attribute("data-rev", str(fight.view()["rev"]))
    gm.press("undo")
    expect(gm.bar.get_by_placeholder("What").first).to_have_value("")


def test_forty_cards_leave_the_actions_in_sight_on_a_laptop(bridge, gm_at):
    stats = {"awareness": 2, "agility": 2, "health": 5}
    cast = [{"id": f"c{n}", "name": f"{chr(65 + n % 26)}{n}x", "stats": stats} for n in range(40)]
    fight = Fight(bridge, "apex", *cast)
    fight.do("start", instigator="c0")
    gm = gm_at(fight, viewport={"width": 1366, "height": 768})
    expect(gm.bar.locator(".tl-primary").first).to_be_in_viewport(ratio=1)
