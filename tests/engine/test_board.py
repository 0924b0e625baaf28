"""An encounter's own board, as the bridge keeps it."""

from driver import Fight
from turnline.testing import Table, combatant


def spots(table, by=None):
    return {one["id"]: one.get("position") for one in table.view(by)["combatants"]}


def boarded(*cast, **size):
    table = Table("fluid", *cast)
    table.do("start")
    table.do("set_board", **size)
    return table


def test_everyone_gets_a_space_of_their_own_and_so_does_a_latecomer():
    table = boarded(*(combatant(f"n{n}", "pc" if n < 3 else "npc") for n in range(8)), columns=4, rows=3)
    table.do("add", combatant=combatant("late"))
    places = [(one["x"], one["y"]) for one in spots(table).values()]
    assert len(set(places)) == 9
    assert all(0 <= x < 4 and 0 <= y < 3 for x, y in places)


def test_someone_hidden_takes_no_space_from_those_in_sight():
    seen = []
    for hidden in [combatant("ghoul", hidden=True)], []:
        table = boarded(*hidden, combatant("orc"))
        table.do("add", combatant=combatant("rat"))
        seen.append(spots(table, ""))
    assert seen[0] == seen[1]


def test_a_board_that_is_put_away_comes_back_as_it_was():
    table = boarded(combatant("orc"))
    table.do("place", target="orc", position={"x": 1, "y": 2})
    assert "board" not in table.do("remove_board")
    assert spots(table) == {"orc": None}
    table.do("undo")
    assert spots(table) == {"orc": {"x": 1, "y": 2}}


def test_nobody_is_placed_off_the_board_or_left_off_one_that_shrinks():
    table = boarded(combatant("orc"))
    assert "off the board" in table.refusal("place", target="orc", position={"x": 20, "y": 0}).message
    table.do("set_board", columns=3, rows=2)
    assert spots(table) == {"orc": {"x": 2, "y": 1}}


def test_a_boards_picture_goes_with_its_export(bridge):
    fight = Fight(bridge, "fluid")
    made = bridge.call("POST", f"/api/portraits?table={fight.table}", raw=b"GIF89a and more").json()
    fight.do("set_board", picture=made["address"])
    assert list(bridge.ask("GET", f"{fight.path}/export")["portraits"]) == [made["address"].split("/")[1]]


def test_the_page_names_files_that_can_be_kept_for_good(bridge):
    page = bridge.call("GET", "/", key=None)
    script = page.text.split('<script type="module" src="')[1].split('"')[0]
    assert page.headers["Cache-Control"] == "no-cache"
    assert "immutable" in bridge.call("GET", f"/{script}", key=None).headers["Cache-Control"]
    assert bridge.call("GET", "/page/older/page.js", key=None).headers["Cache-Control"] == "no-cache"
