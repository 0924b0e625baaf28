"""A store that format 2 left in the middle of a campaign, in which a fight kept its wounds until its end.

Ana, Bo and Cy have 20 health. Four fights were prepared. Then:

    Forgotten   started with Cy, who took 9, and never ended
    First       started with all three, gave Ana and Cy 4 each, and ended
    Later       is still prepared, with Ana and Cy, who is to begin it Chained
    Under way   started with Ana and Bo. Bo was Cursed, and then Ana took 6

Bo's initiative was then raised to 5 on the party page. In Map, a wolf's token was given 11 health.
"""

import shutil
from contextlib import closing
from pathlib import Path

import pytest

from bridge.campaigns import Campaign
from turnline.store import Store


@pytest.fixture
def table(tmp_path):
    shutil.copy(Path(__file__).with_name("under-way") / "format-2.sqlite3", tmp_path / "turnline.sqlite3")
    table = Campaign()
    with closing(Store(tmp_path)) as table._store:
        table.restart()
        table.gm = table.gm.at("saved")
        table.ids = {one["name"]: one["id"] for one in table.service.listing(table.gm)}
        yield table


def healths(table):
    return [one["health"] for one in table.party()]


def test_the_characters_hold_what_their_last_fight_has_done_so_far(table):
    bo = table.character("Bo")
    assert healths(table) == [10, 20, 16]
    assert ([one["label"] for one in bo["conditions"].values()], bo["stats"]["initiative"]) == (["Cursed"], 5)
    assert [one["fight"] for one in table.party()] == [table.ids["Under way"]] * 2 + [None]
    assert table.open(table.ids["Forgotten"]).view()["apart"] == {"cy": "copy"}


def test_the_fight_under_way_goes_on_and_its_undo_reaches_back_to_its_start_and_no_further(table):
    table.open(table.ids["Under way"]).hurt(1)
    table.restart()
    assert healths(table) == [9, 20, 16]
    table.do("rewind", to=0)
    bo = table.character("Bo")
    assert (healths(table), "conditions" in bo, bo["stats"]["initiative"]) == ([16, 20, 16], False, 5)


def test_what_was_prepared_for_one_fight_stays_there(table):
    assert table.open(table.ids["Later"]).counters("health")["ana"] == 10
    assert (table.effects("cy"), table.view()["apart"]) == (["Chained"], {"cy": "guest"})
    table.do("undo")
    assert (healths(table), "conditions" in table.character("Cy")) == ([10, 20, 16], False)


def test_what_was_typed_for_a_sheet_is_still_remembered(table):
    table.prepare(game="dnd-5e")
    (wolf,) = table.sync([{"id": "new", "name": "Wolf", "sheet": "Actor.wolf"}])["combatants"]
    assert (wolf["stats"]["initiative"], wolf["health"]["value"]) == (2, 11)
