import pytest

from driver import offered
from turnline.testing import Table

STATS = {"dexterity": 2, "martial": 0, "might": 2, "survival": 2}


class Map:
    """A tabletop: Ana next to two crows that share a sheet."""

    def __init__(self):
        self.table = Table("home-defiant", options={"reactions": False})
        self.tokens = {}
        self.put("ana", "Ana", 3, side="pc", owners=["ann"], position={"x": 0, "y": 0})
        self.put("crow1", "Crow", 2, sheet="crow", position={"x": 1, "y": 0})
        self.put("crow2", "Crow", 1, sheet="crow", position={"x": 0, "y": 1})
        self.table.do("start", rolls={self.id(token): [0] for token in self.tokens})

    def put(self, token, name, focus, **more):
        stats = STATS | {"focus": focus, "health": 10}
        self.tokens[token] = {"id": token, "name": name, "stats": stats, "prone": False} | more
        return self.sync()

    def change(self, token, health=None, **changes):
        self.tokens[token] |= changes
        if health is not None:
            self.tokens[token]["stats"] |= {"health": health}
        return self.sync()

    def sync(self):
        return self.table.sync(self.tokens.values())

    def id(self, token):
        return self.one(token)["id"]

    def one(self, token):
        return next((one for one in self.table.view()["combatants"] if one.get("token") == token), None)

    def health(self, token):
        return self.one(token)["counters"]["health"]

    def act(self, action, token, hits):
        ana, target = self.id("ana"), self.id(token)
        self.table.do(action, ana, target=target, rolls={ana: [hits], target: [0]})

    def writes(self):
        return [(w["token"], w["field"], w["old"], w["new"]) for w in self.table.view().get("writes", [])]

    def write(self):
        """Applies the bridge's results, and says that it did."""
        for token, field, _, new in self.writes():
            self.change(token, written=[field], **{field: new})
            self.change(token, written=[])


@pytest.fixture
def map():
    return Map()


def test_the_same_list_again_changes_nothing(map):
    before = map.table.view()
    assert map.table.sync([*map.tokens.values(), map.tokens["ana"]]) == before


def test_like_tokens_are_hurt_one_by_one(map):
    map.act("attack.strike", "crow2", 2)
    assert map.writes() == [("crow2", "health", 10, 8)]
    map.write()
    assert (map.writes(), map.health("crow1"), map.health("crow2")) == ([], 10, 8)


def test_undo_reverses_what_was_written(map):
    map.act("attack.strike", "crow1", 2)
    map.write()
    map.table.do("undo")
    assert map.writes() == [("crow1", "health", 8, 10)]


def test_a_write_that_crosses_its_own_undo_is_not_taken_for_an_edit(map):
    map.act("attack.strike", "crow1", 2)
    map.table.do("undo")
    map.change("crow1", health=8, written=["health"])
    assert (map.health("crow1"), map.writes()) == (10, [("crow1", "health", 8, 10)])


def test_undo_never_writes_over_a_later_edit_by_hand(map):
    map.act("attack.strike", "crow1", 2)
    map.write()
    map.change("crow1", health=5)
    map.table.restart()
    view = map.table.do("undo")
    assert (map.health("crow1"), map.writes()) == (5, [])
    assert view["journal"][-1]["text"] == "Crow’s health stays as it was set by hand on the tabletop."
    map.act("attack.strike", "crow1", 1)
    map.table.do("undo")
    assert map.health("crow1") == 5


def test_a_push_moves_the_token_and_undo_moves_it_back_unless_it_was_moved_since(map):
    map.act("maneuver.shove", "crow1", 2)
    assert map.writes() == [("crow1", "position", {"x": 1, "y": 0}, {"x": 3, "y": 0})]
    map.write()
    map.table.do("undo")
    assert map.writes() == [("crow1", "position", {"x": 3, "y": 0}, {"x": 1, "y": 0})]
    map.table.do("redo")
    map.change("crow1", position={"x": 7, "y": 7})
    map.table.do("undo")
    assert map.writes() == []


def test_prone_goes_both_ways(map):
    map.act("maneuver.trip", "crow1", 1)
    assert map.writes() == [("crow1", "prone", False, True)]
    map.change("crow2", prone=True)
    assert map.table.effects(map.id("crow2")) == ["Prone"]


def test_a_tokens_changes_reach_the_track(map):
    map.change("crow1", name="Raven", hidden=True, owners=["cy"])
    assert [map.one("crow1")[fact] for fact in ("name", "hidden", "owners")] == ["Raven", True, ["cy"]]
    del map.tokens["crow2"]
    map.sync()
    assert map.one("crow2") is None


def test_defeat_on_the_map_is_not_written_back_during_a_last_turn(map):
    map.change("crow1", defeated=True)
    assert (map.one("crow1")["falling"], map.writes()) == (True, [])
    map.change("crow1", defeated=False)
    assert not map.one("crow1").get("falling")


def test_an_override_stands_until_the_token_itself_changes(map):
    map.table.do("edit", target=map.id("crow1"), name="Old Crow")
    map.change("crow1", position={"x": 4, "y": 4})
    assert map.one("crow1")["name"] == "Old Crow"


@pytest.mark.parametrize("how", ["undo", "remove"])
def test_a_token_taken_off_the_track_stays_off_until_it_is_put_in_again(map, how):
    map.put("imp", "Imp", 0)
    map.table.do(how, **({"target": map.id("imp")} if how == "remove" else {}))
    map.change("imp", name="Big Imp")
    assert map.one("imp") is None
    imp = map.tokens.pop("imp")
    map.sync()
    map.put("imp", imp["name"], 0)
    assert map.one("imp")["name"] == "Big Imp"


def test_moving_a_token_spoils_neither_a_redo_nor_a_click_in_flight(map):
    map.table.do("spend", map.id("ana"), slots=3)
    seen = map.table.do("undo")["rev"]
    for x in range(100):
        map.change("ana", position={"x": x, "y": 5})
    map.table.restart()
    assert offered(map.table.view(), "redo")
    assert any("spends 3" in line["text"] for line in map.table.view()["journal"])
    map.table.do("redo", rev=seen)


def test_a_stat_typed_once_is_remembered_for_that_sheet(map):
    map.table.do("set_stats", stats={map.id("crow1"): {"magic": 4, "health": 3}})
    map.tokens["crow3"] = {"id": "crow3", "name": "Crow", "sheet": "crow"}
    map.sync()
    assert [map.one(token)["stats"].get("magic") for token in map.tokens] == [None, 4, 4, 4]
    assert [map.health(token) for token in map.tokens] == [10, 3, 10, 10]


def test_an_odd_token_does_not_stop_the_rest(map):
    odd = {"name": "A\tB" + "x" * 200, "portrait": "javascript:x", "stats": {"focus": "high", "might": 1.5}}
    map.tokens["odd"] = {"id": "odd", "alias": None} | odd
    view = map.sync()
    assert (map.one("odd")["name"][:4], map.one("odd").get("portrait")) == ("A Bx", None)
    assert view["missing"] == {map.id("odd"): ["focus", "dexterity", "martial"]}


def test_an_ended_fight_keeps_its_roster_when_the_tabletop_clears_its_own(map):
    map.table.do("end")
    assert len(map.table.sync([])["combatants"]) == 3


def test_a_token_that_leaves_and_returns_is_who_it_was(map):
    crow = map.id("crow1")
    map.table.do("edit", target=crow, alias="Shadow", notes="Fears owls")
    map.table.do("hide", target=crow)
    token = map.tokens.pop("crow1")
    map.sync()
    map.tokens["crow1"] = token
    map.sync()
    back = map.one("crow1")
    assert [back[fact] for fact in ("id", "hidden", "alias", "notes")] == [crow, True, "Shadow", "Fears owls"]


def test_a_token_that_left_from_a_wave_returns_hidden(map):
    imp = map.tokens["imp"] = {"id": "imp", "name": "Imp"}
    map.sync()
    map.table.do("edit", target=map.id("imp"), wave="Later")
    map.table.sync(token for token in map.tokens.values() if token is not imp)
    map.sync()
    assert "Imp" not in [one["name"] for one in map.table.view("ann")["combatants"]]


def test_an_edit_made_while_off_the_track_outlasts_undo(map):
    map.table.do("remove", target=map.id("crow1"))
    map.change("crow1", health=4, position={"x": 9, "y": 9}, prone=True)
    map.table.do("undo")
    assert (map.health("crow1"), map.writes()) == (4, [])


def test_redo_does_not_push_a_token_that_was_moved_since(map):
    map.act("maneuver.shove", "crow1", 2)
    map.table.do("undo")
    map.change("crow1", position={"x": 7, "y": 7})
    map.table.do("redo")
    assert map.writes() == []


def test_undo_leaves_a_defeat_that_was_marked_by_hand(map):
    map.change("crow1", defeated=True)
    map.table.do("undo")
    assert (map.one("crow1")["falling"], map.writes()) == (True, [])


def test_health_edited_to_nothing_takes_someone_out_and_back_again(map):
    map.change("crow1", health=0)
    assert (map.one("crow1")["falling"], map.writes()) == (True, [])
    for token in ("ana", "crow1", "crow2"):
        map.table.do("end_turn", map.id(token))
    assert map.writes() == [("crow1", "defeated", False, True)]
    map.write()
    map.change("crow1", health=3)
    assert map.writes() == [("crow1", "defeated", True, False)]


def test_play_runs_on_when_undo_finds_the_missing_stat_on_the_sheet():
    table, token = Table("ticks"), {"id": "orc", "name": "Orc"}
    table.sync([token])
    assert table.do("start")["prompts"]
    table.sync([token | {"stats": {"start": 3}}])
    view = table.do("undo")
    assert (view["prompts"], len(table.active(view))) == ([], 1)
    table.restart()
    assert table.view() == view
    assert table.do("undo")["status"] == "setup"


def test_someone_else_under_a_used_id_takes_nothing_from_its_first_holder(map):
    table, vampire = map.table, {"id": "x", "name": "Vampire", "alias": "Old man", "notes": "Fears garlic"}
    first = table.do("add", combatant=vampire)["rev"]
    table.do("remove", target="x")
    table.do("add", combatant={"id": "x", "name": "Rat"})
    assert table.combatant("x", table.view("ann"))["name"] == "Rat"
    assert table.journal("ann")[-3:] == [
        "The GM adds Old man.",
        "The GM removes Old man.",
        "The GM adds Rat.",
    ]
    table.do("rewind", to=first)
    table.restart()
    assert table.combatant("x").items() >= vampire.items()
    table.do("redo")
    assert (table.combatant("x")["name"], table.combatant("x").get("notes")) == ("Rat", None)
