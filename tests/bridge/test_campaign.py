"""A table's characters go into fights and come back, and the GM decides which fight players see."""

import json

import pytest

from bridge.campaigns import ANA, BY_NAME, Campaign
from driver import PIXEL, creature
from turnline import Refusal
from turnline.bundled import MANIFESTS
from turnline.catalog import Catalog
from turnline.service import exports, portraits
from turnline.service.campaign import characters, library
from turnline.testing import combatant


@pytest.fixture
def table():
    table = Campaign()
    table.prepare(ANA, creature("orc"))
    return table


def test_a_fight_prepared_earlier_starts_with_all_that_happened_in_the_last_one(table):
    first, second = table.id, table.prepare(BY_NAME)
    table.open(first).do("start")
    table.do("add_action", label="Greatsword", damage=2, seconds=5, targets=["ana"])
    table.do("add_status", target="ana", label="Poison", severity=2)
    table.do("add_effect", target="ana", label="Dazzled", until="rounds", rounds=50)
    table.do("add_counter", target="ana", label="Luck", max=3)
    table.do("spend_counter", targets=["ana"], counter="luck")
    table.do("prefer", targets=["ana"], dodge="always")
    table.hurt(6)
    table.restart()

    table.open(second).do("start")

    ana = table.pc()
    assert (ana["name"], ana["owners"], ana["orders"]) == ("Ana", ["ann"], {"dodge": "always"})
    assert (ana["stats"]["health"], ana["stats"]["max_health"], ana["stats"]["cost.greatsword"]) == (3, 9, 5)
    assert [effect["label"] for effect in ana["effects"]] == ["Poison 2"]
    assert [(pool["label"], pool["value"]) for pool in ana["pools"]] == [("Luck", 2)]
    assert table.actions()["Greatsword"]["damage"] == 2


@pytest.mark.parametrize("back", ["undo", "reopen"])
def test_going_back_over_the_end_takes_the_character_back(table, back):
    table.play(6)
    table.do(back)
    table.hurt(1)
    assert (table.character()["health"], table.character()["fight"]) == (2, table.id)


def test_reopening_an_old_fight_leaves_a_later_ones_wounds_and_the_old_one_never_changes(table):
    first = table.id
    table.play(2)
    table.next().play(4)
    table.edit(portrait="new.png")
    assert (table.open(first).pc()["stats"]["health"], table.pc().get("portrait")) == (7, None)
    table.do("reopen")
    table.hurt(1)
    table.do("end")
    assert table.character()["health"] == 3


def test_a_rerolled_start_takes_and_writes_like_any_other(table):
    table.edit(stats={"health": 4})
    table.do("start")
    table.do("reroll")
    table.hurt(1)
    table.do("end")
    assert table.character()["health"] == 3


def test_an_edit_on_the_party_page_reaches_the_fight_and_outlasts_undo(table):
    table.do("start")
    table.hurt(2)
    table.edit(stats={"focus": 5, "max_health": 12})
    assert (table.pc()["stats"]["health"], table.pc()["stats"]["focus"]) == (10, 5)
    table.restart()
    for _ in ("the damage", "the start"):
        table.do("undo")
        assert (table.character()["stats"]["focus"], table.character()["health"]) == (5, 12)


def test_a_rest_in_mid_fight_gets_the_fallen_up(table):
    table.do("start")
    table.hurt(9)
    characters.rest(table.service, table.gm)
    assert "ana" in [id for id, _ in table.queue()]
    table.restart()
    assert (table.pc()["out"], table.pc()["health"]["value"]) == (False, 9)


def test_an_edit_while_preparing_is_the_characters_and_undo_takes_it_back(table):
    table.do("set_stats", stats={"ana": {"focus": 4}})
    table.do("set_stats", stats={"ana": {"focus": 5}})
    table.hurt(3)
    assert (table.character()["stats"]["focus"], table.character()["health"]) == (5, 6)
    table.do("rewind", to=1)
    for action in ("start", "undo", "redo", "end", "reopen"):
        table.do(action)
        assert (table.character()["stats"]["focus"], table.character()["health"]) == (4, 9), action


def test_a_second_fight_takes_her_along_and_the_first_says_so_until_she_is_back(table):
    first = table.id
    table.do("start")
    table.hurt(4)
    second = table.prepare(BY_NAME)
    table.do("start")
    table.hurt(1)
    assert table.open(first).view()["apart"] == {"ana": "copy"}
    assert "nothing here changes the character of Ana" in table.view()["notices"][0]
    assert "apart" not in table.view("ann")
    table.hurt(3)
    assert table.character()["health"] == 4

    table.do("keep_character", target="ana")
    assert (table.pc()["health"]["value"], table.view().get("apart")) == (4, None)
    table.do("undo")
    assert (table.character()["health"], table.character()["fight"]) == (4, first)
    assert list(table.open(second).view()["apart"].values()) == ["copy"]


def test_undoing_a_start_gives_her_back_to_the_fight_before(table):
    first = table.id
    table.do("start")
    table.hurt(4)
    table.prepare(BY_NAME)
    table.do("start")
    table.hurt(1)
    table.do("rewind", to=0)
    assert (table.character()["health"], table.character()["fight"]) == (5, first)
    table.open(first).do("undo")
    assert table.character()["health"] == 9


def test_a_rewind_past_her_joining_takes_back_what_befell_her(table):
    table.prepare(creature("orc"))
    table.do("start")
    began = table.view()["rev"]
    ana = table.do("add", combatant=BY_NAME)["combatants"][1]["id"]
    table.do("adjust_health", targets=[ana], amount=-4)
    table.do("remove", target=ana)
    assert table.character()["health"] == 5
    table.do("rewind", to=began)
    assert table.character()["health"] == 9
    table.do("redo")
    assert table.character()["health"] == 5


@pytest.mark.parametrize("secret", [{"alias": "Strider"}, {"hidden": True}])
def test_a_pcs_secret_lasts_into_the_next_fight(secret):
    table = Campaign()
    table.prepare(creature("p", "pc", "sam", name="Corin", portrait="crown.png", **secret), creature("orc"))
    table.do("start")
    table.prepare({"name": "Corin", "side": "pc"}, creature("orc"))
    table.do("start")
    assert not {"Corin", "crown.png"} & set(json.dumps(table.view("ann")).split('"'))


@pytest.mark.parametrize("label", ["Mage\u00a0armour", "Guarded \U0001f468\u200d\U0001f467"])
def test_a_long_effect_is_carried_with_the_time_that_is_left_and_a_short_one_is_not(table, label):
    table.do("start")
    table.do("add_effect", target="ana", label=label, until="clock", seconds=8 * 3600)
    table.do("add_effect", target="ana", label="Blessed", until="clock", seconds=60)
    table.do("set_clock", seconds=30)
    table.do("end")
    assert [(one["label"], one["until"]) for one in table.next().pc()["effects"]] == [
        (label, "until 7:59:30")
    ]


def test_a_rest_restores_health_and_ends_conditions_and_without_one_the_fallen_stay_out(table):
    table.do("add_effect", target="ana", label="Poisoned", lasting=True)
    table.play(9)
    assert (table.next().pc()["out"], len(table.pc()["effects"])) == (True, 1)
    ana = table.next(rest=True).pc()
    assert (ana["out"], ana["stats"]["health"], ana.get("effects")) == (False, 9, None)


def test_a_rehearsal_takes_the_characters_but_changes_nothing_and_is_never_seen(table):
    real = table.id
    table.play(2)
    before = table.character()
    table.duplicate(rehearsal=True).do("edit", target="ana", name="Stand-in")
    table.do("add", combatant={"name": "Cy", "side": "pc"})
    assert table.pc()["stats"]["health"] == 7
    table.do("undo")
    table.play(5)
    assert (characters.listing(table.service, table.gm), table.shown()) == ([before], real)
    for by in ("ann", ""):
        with pytest.raises(Refusal, match="no such encounter"):
            table.view(by)
    for refused in (table.next, lambda: table.service.show(table.gm, table.id)):
        with pytest.raises(Refusal, match="rehearsal"):
            refused()


def test_a_document_that_names_no_character_neither_takes_nor_changes_one(table):
    table.play(2)
    table.prepare(ANA, party=False)
    assert table.pc()["stats"]["health"] == 9
    table.play(8)
    assert table.character()["health"] == 7


def test_a_character_is_there_once_and_a_latecomer_is_seated_with_their_stats(table):
    ana = BY_NAME | {"character": table.character()["id"]}
    table.prepare(ana, ana, party=False)
    assert len(table.view()["combatants"]) == 1
    table.prepare(creature("orc"), party=False)
    table.do("start")
    table.do("add", combatant=ana)
    assert "missing" not in table.view()
    assert len({card["combatant"] for card in table.cards()}) == 2
    with pytest.raises(Refusal, match="here already"):
        table.do("add", combatant=ana)
    with pytest.raises(Refusal, match="no character"):
        table.do("add", combatant=BY_NAME | {"character": "nobody"})


def test_another_game_keeps_the_weapons_and_a_namesake_weapon_is_not_mixed_up(table):
    table.do("add_action", label="Axe", damage=1, targets=["ana"])
    table.do("set_game", ruleset="fluid")
    table.play(1)
    theirs = {"axe": {"label": "Axe", "cost": 6, "damage": 7, "users": "npc"}}
    table.prepare(BY_NAME, options={"custom_actions": theirs})
    listed = table.view()["options"]["custom_actions"]
    assert {id: one["damage"] for id, one in listed.items()} == {"axe": 7, "axe_2": 1}
    table.edit(gear={"axe": None})
    assert table.view()["options"]["custom_actions"] == theirs


def test_on_a_tabletop_the_sheets_values_stay_the_sheets_and_the_rest_follows_the_actor():
    table = Campaign()
    token = {"id": "t1", "name": "Ana", "side": "pc", "sheet": "Actor.1", "owners": ["f00"], "conditions": {}}
    table.prepare()
    table.sync([token | {"stats": {"focus": 2, "health": 9, "max_health": 9}}])
    id = table.pc()["id"]
    table.do("set_stats", stats={id: {"dexterity": 3, "martial": 1}})
    table.do("add_action", label="Bow", targets=[id])
    table.do("prefer", targets=[id], dodge="never")
    table.do("add_effect", target=id, label="Poisoned", lasting=True)
    table.do("add_effect", target=id, label="Marked by the witch", lasting=True)
    table.play(6)

    table.prepare()
    table.sync(
        [token | {"id": "t2", "name": "Lady Ana", "stats": {"focus": 4, "health": 8, "max_health": 9}}]
    )

    ana = table.pc()
    assert [ana["stats"][name] for name in ("focus", "health", "dexterity")] == [4, 8, 3]
    assert [effect["label"] for effect in ana["effects"]] == ["Marked by the witch"]
    assert (ana["name"], ana["owners"], ana["orders"]) == ("Lady Ana", ["f00"], {"dodge": "never"})
    assert (list(table.actions()), table.view().get("writes")) == (["Bow"], None)
    assert (table.character("Lady Ana")["health"], table.character("Lady Ana").get("owners")) == (8, None)


def test_a_link_plays_its_character_in_every_fight_whatever_the_letter_case():
    table = Campaign()
    pcs = (combatant("a", "pc", name="Ana"), combatant("a", "pc", name="ANA"), combatant("a", "pc", "aNa"))
    fights = [table.prepare(pc, game="fluid", party=pc is pcs[0]) for pc in pcs]
    characters.give_to_player(table.service, table.gm, "Ana", "Ana")
    for id in (*fights, table.prepare(BY_NAME, game="fluid")):
        table.open(id).do("start")
        assert table.view("Ana")["combatants"][0]["mine"]


def test_a_duplicate_is_the_ambush_as_prepared_with_its_own_options():
    table = Campaign()
    cast = [combatant("spy", alias="Pilgrim"), combatant("imp", hidden=True), combatant("ogre", wave="Late")]
    table.prepare(*cast, game="fluid", party=False)
    table.do("add", combatant={"name": "Rat"})
    prepared = table.view()
    table.do("start")
    for id in ("spy", "imp"):
        table.do("reveal", target=id)
    table.do("release_wave", wave="Late")
    table.do("remove", target="spy")
    table.do("set_options", timer=5)
    library.save(table.service, table.gm, "options", "fluid", {"options": {"secret_rolls": True}})
    table.open(
        exports.import_export(table.service, table.gm, exports.export(table.service, table.gm, table.id))
    )

    copy = table.duplicate().view()

    assert (copy["status"], copy["combatants"], copy["options"]) == ("setup", prepared["combatants"], {})
    table.do("start")
    assert [one["name"] for one in table.view("")["combatants"]] == ["Pilgrim", "Rat"]


def test_a_duplicate_keeps_its_rules_when_their_file_is_gone(tmp_path):
    shipped = (MANIFESTS / "rulesets" / "ticks.toml").read_text("utf-8")
    (tmp_path / "ours.toml").write_text(shipped.replace('id = "ticks"', 'id = "ours"'), "utf-8")
    table = Campaign(Catalog(tmp_path))
    table.prepare(combatant("a", start=3), game="ours")
    table.do("start")
    (tmp_path / "ours.toml").unlink()
    table.catalog.refresh()
    table.duplicate().restart()
    assert (table.do("start")["ruleset"], table.view()["status"]) == ("ours", "running")


def test_changing_the_game_takes_the_tables_defaults_for_it(table):
    library.save(table.service, table.gm, "options", "fluid", {"options": {"timer": 30}})
    assert table.do("set_game", ruleset="fluid")["timer"] == 30


def test_players_follow_what_was_started_or_shown_last_and_never_an_import(table):
    first = table.id
    table.do("start")
    exported, second = exports.export(table.service, table.gm, first), table.prepare(BY_NAME)
    table.do("start")
    table.service.show(table.gm, first)
    table.open(exports.import_export(table.service, table.gm, exported)).hurt(5)
    table.do("end")
    table.restart()
    assert (table.shown(), table.character()["health"]) == (first, 9)
    assert [one["id"] for one in table.service.listing(table.gm) if one["imported"]] == [table.id]
    table.open(second).do("undo")
    table.do("start")
    assert table.shown() == second


def test_a_portrait_travels_in_an_export_and_its_address_is_kept_from_those_who_may_not_see():
    table, other = Campaign(), Campaign()
    address = portraits.upload(table.service.store, "main", PIXEL)
    cast = [combatant("a", hidden=True, portrait=address), combatant("b", alias="Monk", portrait=address)]
    table.prepare(*cast, game="fluid")
    table.do("start")
    exports.import_export(other.service, other.gm, exports.export(table.service, table.gm, table.id))
    assert other.service.store.portraits.image(address.removeprefix("portraits/")) == PIXEL
    assert (address in json.dumps(table.view()), address in json.dumps(table.view(""))) == (True, False)


def test_a_full_table_makes_room_only_from_portraits_that_nobody_has(table, monkeypatch):
    monkeypatch.setattr(portraits, "PER_TABLE", 2 * len(PIXEL) + 2)
    used, _, third = (
        portraits.upload(table.service.store, "main", PIXEL + end) for end in (b"1", b"2", b"1")
    )
    table.edit(portrait=used)
    table.do("edit", target="orc", portrait=portraits.upload(table.service.store, "main", PIXEL + b"3"))
    with pytest.raises(Refusal, match="Delete old encounters"):
        portraits.upload(table.service.store, "main", PIXEL + b"4")
    assert third == used


def test_a_portrait_is_a_raster_image_within_the_limit(bridge):
    def upload(image):
        return bridge.call("POST", "/api/portraits?table=faces", raw=image)

    served = bridge.call("GET", f"/{upload(PIXEL).json()['address']}", key=None)
    assert (served.content, served.headers["Content-Type"]) == (PIXEL, "image/gif")
    assert "PNG, JPEG" in upload(b"<svg xmlns='http://www.w3.org/2000/svg'/>").json()["error"]["message"]
    assert upload(PIXEL.ljust(portraits.LARGEST + 1)).status_code == 413


def healths_over(table, turns):
    found = []
    for _ in range(turns):
        table.do("end_turn", table.view()["turns"][0]["actor"])
        found.append(table.pc()["health"]["value"])
    return found


@pytest.fixture
def rounds():
    table = Campaign()
    table.prepare(combatant("ana", "pc", "ann", initiative=10, health=20), game="initiative")
    table.do("start")
    return table


def test_an_effect_that_acts_every_round_goes_on_in_the_next_fight(rounds):
    rounds.do("add_effect", target="ana", label="Venom", amount="2", repeats="rounds")
    assert healths_over(rounds, 2) == [18, 16]
    rounds.do("end")
    rounds.next().do("set_stats", stats={"ana": {"initiative": 10}})
    rounds.do("start")
    assert healths_over(rounds, 2) == [14, 12]


def test_such_an_effect_follows_a_game_that_counts_on_the_clock(rounds):
    rounds.do("add_effect", target="ana", label="Venom", amount="2", repeats="rounds")
    rounds.do("end")
    rounds.prepare(creature("ana", "pc", "ann"), namesakes={"Ana": "update"})
    rounds.do("start")
    rounds.do("spend", "ana", slots=3)
    assert rounds.pc()["health"]["value"] == 14


def test_a_check_that_the_next_game_does_not_have_is_left_out(rounds):
    rounds.do("add_effect", target="ana", label="Venom", amount="2", check="plain", difficulty=12)
    rounds.do("end")
    rounds.prepare(creature("ana", "pc", "ann"), namesakes={"Ana": "update"})
    view = rounds.do("start")
    assert (view["prompts"], rounds.pc()["health"]["value"]) == ([], 18)
    assert rounds.pc()["effects"][0]["does"] == "2 damage, as each turn starts"


def test_a_counter_gives_way_to_the_next_games_own_of_that_name(rounds):
    rounds.do("add_counter", target="ana", label="Reaction", max=3)
    rounds.do("end")
    rounds.prepare(BY_NAME, game="dnd-5e")
    assert [pool["max"] for pool in rounds.pc()["pools"] if pool["name"] == "reaction"] == [1]


def test_staying_out_of_one_fight_is_not_carried_into_the_next():
    table = Campaign()
    table.prepare(combatant("ana", "pc", "ann", spd=5), game="echelon")
    table.do("start")
    table.do("declare", "ana", combatant=False)
    table.do("end")
    assert not table.next().pc()["stats"].get("onlooker")


def test_such_an_effect_also_follows_a_change_of_the_game(rounds):
    rounds.do("add_effect", target="ana", label="Venom", amount="2", repeats="rounds")
    rounds.do("end")
    rounds.next().do("set_game", ruleset="home-defiant")
    rounds.do("set_stats", stats={"ana": creature("ana")["stats"]})
    before = rounds.do("start")["combatants"][0]["health"]["value"]
    rounds.do("spend", "ana", slots=3)
    assert rounds.pc()["health"]["value"] == before - 6
