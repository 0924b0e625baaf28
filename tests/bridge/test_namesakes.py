"""A name never writes to a character."""

import base64

import pytest

from bridge.campaigns import ANA, BY_NAME, Campaign
from driver import creature
from turnline import Refusal, english
from turnline.service.campaign import characters

OTHER_ANA = creature("twin", "pc", "zed", name="Ana", health=30)


@pytest.fixture
def table():
    """Ana, whom Ann plays, has ended a fight with 5 of 9 health."""
    table = Campaign()
    table.prepare(ANA, creature("orc"))
    table.play(4)
    return table


def test_a_pc_who_differs_is_refused_with_both_values_and_nothing_is_made(table):
    before = table.party(), len(table.service.listing(table.gm))
    with pytest.raises(Refusal, match="Played by is ann, not zed") as refused:
        table.prepare(OTHER_ANA, creature("bo", "pc"))
    (namesake,) = refused.value.namesakes
    assert [(english(one.label), one.kept, one.given) for one in namesake.differences] == [
        ("Played by", "ann", "zed"),
        ("Maximum health", "9", "30"),
    ]
    assert (table.party(), len(table.service.listing(table.gm))) == before


@pytest.mark.parametrize(
    ("choice", "in_fight", "in_party"), [("keep", 5, 4), ("update", 26, 25), ("guest", 30, 5)]
)
@pytest.mark.parametrize("way", ["document", "add"])
def test_the_gm_chooses_for_a_namesake(table, way, choice, in_fight, in_party):
    if way == "document":
        table.prepare(OTHER_ANA, namesakes={"ana": choice})
    else:
        table.prepare()
        assert table.refusal("add", combatant=OTHER_ANA).namesakes
        table.do("add", combatant=OTHER_ANA, namesakes={"Ana": choice})
    assert table.pc()["health"]["value"] == in_fight
    table.play(1)
    assert [one["health"] for one in table.party()] == [in_party]


def test_the_same_roster_again_is_the_same_character(table):
    table.prepare(ANA)
    assert table.pc()["health"]["value"] == 5


def test_an_npc_who_is_made_a_pc_joins_the_party_unless_the_name_is_taken(table):
    before = table.character()
    table.prepare(creature("x", name="Ana", health=3), creature("y", name="Cy", health=4))
    table.do("start")
    for id in "xy":
        table.do("edit", target=id, side="pc")
    assert table.view()["apart"] == {"x": "guest"}
    table.do("adjust_health", targets=["x", "y"], amount=-1)
    assert (table.character(), table.character("Cy")["health"]) == (before, 3)


def test_a_samples_pcs_join_only_when_asked_and_its_namesake_only_by_choice(table):
    before = table.party()
    table.prepare(OTHER_ANA, creature("bo", "pc", health=8), party=False)
    table.play(2)
    with pytest.raises(Refusal, match="called Ana already"):
        table.next()
    assert table.party() == before
    table.next(namesakes={"Ana": "guest"})
    assert [(one["name"], one["health"]) for one in table.party()] == [("Ana", 5), ("Bo", 8)]
    assert (table.pc()["health"]["value"], table.view()["apart"]) == (28, {"twin": "guest"})


def test_no_rename_gives_two_characters_one_name(table):
    table.prepare(creature("bo", "pc"))
    assert "called Ana already" in table.refusal("edit", target="bo", name="ana").message
    with pytest.raises(Refusal, match="called Bo already"):
        table.edit(name="BO")


def test_a_number_that_tells_her_from_an_npc_is_not_her_name(table):
    table.prepare(creature("x", name="Ana"))
    table.do("add", combatant=BY_NAME | {"character": table.character()["id"]})
    table.do("start")
    assert [one["name"] for one in table.view()["combatants"]] == ["Ana", "Ana 2"]
    assert [one["name"] for one in table.party()] == ["Ana"]


def test_an_old_copy_does_not_overwrite_a_character_who_was_made_again(table):
    characters.delete(table.service, table.gm, table.character()["id"])
    characters.create(table.service, table.gm, {"name": "Ana", "stats": {"health": 12}})
    before = table.party()
    table.do("reopen")
    table.hurt(1)
    table.do("end")
    with pytest.raises(Refusal, match="called Ana already"):
        table.next()
    assert table.party() == before


def test_another_actor_of_that_name_plays_as_a_guest_until_the_gm_chooses():
    table = Campaign()
    token = {"id": "t", "name": "Ana", "side": "pc", "sheet": "Actor.1", "stats": {"health": 9}}
    table.prepare()
    table.sync([token])
    table.prepare()
    view = table.sync([token | {"sheet": "Actor.2", "stats": {"health": 30}}])
    assert ("guest" in view["notices"][0], table.character()["health"]) == (True, 9)
    table.do("keep_character", target=table.pc()["id"], namesakes={"Ana": "keep"})
    assert (table.character()["health"], table.character()["sheet"]) == (30, "Actor.2")


def test_a_preview_shows_both_and_keeps_new_pcs_out_of_the_party_if_told_to(bridge):
    id = bridge.ask("POST", "/api/characters?table=levels", {"name": "Ana", "stats": {"health": 20}})["id"]
    roster = base64.b64encode(b"Name,Side,Health\nAna,pc,24\nBo,pc,9\n").decode()
    asked = {"file": roster, "ruleset": "dnd-5e", "party": [BY_NAME | {"character": id}]}
    seen = bridge.ask("POST", "/api/previews?table=levels", asked | {"choices": {"guests": True}})
    difference = {"label": "Maximum health", "kept": "20", "given": "24"}
    assert (seen["namesakes"], seen["newcomers"]) == ([{"name": "Ana", "differences": [difference]}], ["Bo"])

    document = seen["document"] | {"table": "levels", "party": True}
    refusal = bridge.call("POST", "/api/encounters", document)
    assert (refusal.status_code, refusal.json()["error"]["namesakes"]) == (422, seen["namesakes"])
    bridge.ask("POST", "/api/encounters", document | {"namesakes": {"Ana": "update"}})
    party = bridge.ask("GET", "/api/characters?table=levels")["characters"]
    assert [(one["name"], one["health"]) for one in party] == [("Ana", 24)]
