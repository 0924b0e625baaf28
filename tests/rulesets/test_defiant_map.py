"""Home Defiant on a tabletop's map: Moves by path, forced movement, and hiding."""

import pytest

from turnline.testing import Table

STATS = {"focus": 2, "dexterity": 2, "martial": 0, "might": 2, "survival": 2, "speed": 6, "health": 10}


class Map:
    """Ana is up, then the others in the order given. Each stands in a column of the first row."""

    def __init__(self, reactions=False, **columns):
        self.table = Table("home-defiant", options={"reactions": reactions})
        self.tokens = {
            name: {"id": name, "name": name.title(), "stats": STATS, "position": {"x": x, "y": 0}}
            for name, x in columns.items()
        }
        self.change("ana", side="pc", owners=["ann"])
        self.ids = {one["token"]: one["id"] for one in self.table.view()["combatants"]}
        self.table.do("start", rolls={self.ids[name]: [5 - at] for at, name in enumerate(columns)})

    def change(self, name, x=None, written=(), answered=None, **changes):
        self.tokens[name] |= changes | ({} if x is None else {"position": {"x": x, "y": 0}})
        marked = self.tokens[name] | {"written": written, "answered": answered or {}}
        self.table.sync((self.tokens | {name: marked}).values())

    def do(self, action, actor=None, rolls=None, **args):
        args |= {"target": self.ids[args["target"]]} if "target" in args else {}
        rolls = {self.ids[name]: faces for name, faces in (rolls or {}).items()}
        return self.table.do(action, self.ids.get(actor), rolls=rolls, **args)

    def drag(self, name, x, **more):
        start = self.tokens[name]["position"]["x"]
        self.change(name, x)
        return self.do("move.run", name, path=[[start, 0], [x, 0]], **more)

    def writes(self):
        writes = self.table.view().get("writes", [])
        return [(w["token"], w["new"]["x"] if w["field"] == "position" else w["new"]) for w in writes]

    def card(self, name, by=None):
        return self.table.combatant(self.ids[name], self.table.view(by))

    def spent(self):
        return next(card["meter"]["value"] for card in self.table.cards() if card["state"] == "active")


def test_a_tokens_report_charges_nothing_and_a_move_by_its_path_does():
    map = Map(ana=0, orc=9)
    map.change("ana", 1)
    assert map.spent() == 0
    map.drag("ana", 5)
    assert (map.spent(), map.writes()) == (3, [])


def test_undo_and_redo_carry_the_token():
    map = Map(ana=0, orc=9)
    map.drag("ana", 4)
    map.do("undo")
    assert (map.spent(), map.writes()) == (0, [("ana", 0)])
    map.change("ana", 0, written=["position"])
    map.do("redo")
    assert (map.spent(), map.writes()) == (3, [("ana", 4)])


def test_free_placing_gives_the_time_back_and_leaves_the_token():
    map = Map(ana=0, orc=9)
    map.drag("ana", 4)
    assert map.table.refusal("free_move", by="ann").code == "forbidden"
    map.do("free_move")
    assert (map.spent(), map.writes(), map.card("ana")["position"]["x"]) == (0, [], 4)


def test_no_undo_moves_a_token_that_has_been_placed_by_hand_since():
    map = Map(ana=0, orc=9)
    map.drag("ana", 4)
    map.change("ana", 7)
    map.do("undo")
    assert map.writes() == []


@pytest.mark.parametrize(("keep", "writes"), [("track", [("ana", 0)]), ("token", [])])
def test_a_players_drag_that_was_no_move_is_flagged_until_the_gm_settles_it(keep, writes):
    map = Map(ana=0, orc=9)
    map.change("ana", 5)
    map.do("stray", by="ann", target="ana", position={"x": 0, "y": 0})
    assert [one["field"] for one in map.card("ana")["differences"]] == ["strayed"]
    map.do("settle", target="ana", field="strayed", keep=keep)
    assert (map.writes(), map.card("ana").get("differences")) == (writes, None)


@pytest.mark.parametrize(("behind", "writes"), [(9, [("orc", 3)]), (3, [("orc", 2)]), (2, [])])
def test_a_shove_stops_short_of_another_token(behind, writes):
    map = Map(ana=0, orc=1, rat=behind)
    map.do("maneuver.shove", "ana", target="orc", rolls={"ana": [2], "orc": [0]})
    assert map.writes() == writes


def test_a_wall_that_cuts_a_shove_short_is_no_difference_and_undo_goes_all_the_way_back():
    map = Map(ana=0, orc=1)
    view = map.do("maneuver.shove", "ana", target="orc", rolls={"ana": [2], "orc": [0]})
    map.change("orc", 2, written=["position"], answered={"position": view["writes"][0]["step"]})
    assert (map.writes(), map.card("orc")["position"]["x"]) == ([], 2)
    map.do("undo")
    assert map.writes() == [("orc", 1)]


def test_a_diver_is_offered_only_free_spaces():
    map = Map(reactions=True, ana=0, orc=1, rat=2)
    map.table.faces = [6, 6] + [1] * 20
    map.do("attack.strike", "ana", target="orc")
    while "dive" not in map.table.choices(map.ids["orc"]):
        map.table.answer(map.ids["rat"], "pass")
    map.table.answer(map.ids["orc"], "dive")
    assert set(map.table.choices(map.ids["orc"])) == {"n", "ne", "se", "s", "sw", "nw"}


def test_a_strike_from_too_far_says_so_in_its_outcome():
    map = Map(ana=0, orc=11)
    map.do("attack.strike", "ana", target="orc", rolls={"ana": [3], "orc": [0]})
    assert "Orc is out of Ana’s range" in str(map.table.view("ann")["outcome"])


def test_hiding_and_revealing_a_card_reach_its_token():
    map = Map(ana=0, orc=5)
    map.do("hide", target="orc")
    assert map.writes() == [("orc", True)]
    map.change("orc", hidden=True, written=["hidden"])
    map.do("reveal", target="orc")
    assert map.writes() == [("orc", False)]


def test_the_gm_is_offered_the_reveal_of_a_hidden_attacker():
    map = Map(orc=1, ana=0)
    map.change("orc", hidden=True)

    def offered():
        return [one["label"] for one in map.table.view()["offers"] if one["label"] == "Reveal Orc"]

    assert offered() == []
    map.do("attack.strike", "orc", target="ana", rolls={"orc": [3], "ana": [0]})
    assert offered() == ["Reveal Orc"]
