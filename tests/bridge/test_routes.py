import json

from driver import TRIO_ROLLS, Fight, creature, trio, trio_fight


def listed(fight):
    return fight.bridge.ask("GET", f"/api/encounters?table={fight.table}")["encounters"]


def test_a_first_start_has_a_sample_that_is_ready_to_play(own_bridge):
    (sample,) = own_bridge.ask("GET", "/api/encounters")["encounters"]
    started = own_bridge.ask("POST", f"/api/encounters/{sample['id']}/commands", {"action": "start"})
    assert (started["ruleset"], started["status"]) == ("home-defiant", "running")
    own_bridge.ask("DELETE", f"/api/encounters/{sample['id']}")
    own_bridge.restart()
    assert own_bridge.ask("GET", "/api/encounters") == {"encounters": []}


def test_every_sample_starts_without_a_question_about_stats(bridge):
    samples = bridge.ask("GET", "/api/samples")["samples"]
    assert {"home-defiant", "echelon", "apex", "fluid"} <= {sample["ruleset"] for sample in samples}
    for sample in samples:
        id = bridge.ask("POST", "/api/encounters", sample | {"table": "samples"})["id"]
        assert "missing" not in bridge.ask("GET", f"/api/encounters/{id}")


def test_encounters_are_listed_renamed_archived_and_deleted(bridge):
    fight = trio_fight(bridge)
    bridge.ask("PATCH", fight.path, {"name": "The mill", "archived": True})
    (entry,) = listed(fight)
    assert [entry[k] for k in ("name", "archived", "status", "combatants")] == [
        "The mill",
        True,
        "running",
        3,
    ]
    assert fight.view()["name"] == "The mill"
    bridge.ask("DELETE", fight.path)
    assert (listed(fight), bridge.call("GET", fight.path).status_code) == ([], 404)


def test_a_duplicate_is_the_set_up_afresh(bridge):
    fight = Fight(bridge, "home-defiant", creature("orc", health=8, hidden=True), options={"timer": 20})
    fight.do("start")
    fight.do("set_counter", target="orc", counter="health", value=1)
    copy = bridge.ask("GET", f"/api/encounters/{bridge.ask('POST', f'{fight.path}/duplicate')['id']}")
    assert (copy["name"], copy["status"], copy["timer"]) == ("Trial (copy)", "setup", 20)
    assert (copy["combatants"][0]["counters"], copy["combatants"][0]["hidden"]) == ({"health": 8}, True)
    assert len(listed(fight)) == 2


def test_a_generated_id_says_nothing_about_the_name_or_the_count(bridge):
    ids = [
        one["id"] for one in Fight(bridge, "fluid", {"name": "Ghoul"}, {"name": "Ghoul"}).view()["combatants"]
    ]
    again = [one["id"] for one in Fight(bridge, "fluid", {"name": "Ghoul"}).view()["combatants"]]
    assert len({*ids, *again}) == 3
    assert "ghoul" not in json.dumps(ids).lower()


def test_a_bad_document_names_the_place_and_stores_nothing(bridge):
    for document, place in (
        ({"ruleset": "chess"}, "ruleset"),
        ({"ruleset": "echelon", "options": {"speed": 1}}, "options.speed"),
        ({"ruleset": "echelon", "combatants": [{"name": "A"}, {}]}, "combatants[1].name"),
        (
            {"ruleset": "echelon", "combatants": [{"name": "A", "stats": {"spd": "x"}}]},
            "combatants[0].stats.spd",
        ),
    ):
        error = bridge.call("POST", "/api/encounters", document | {"table": "bad"}).json()["error"]
        assert (error["code"], error["message"].partition(":")[0]) == ("invalid", place)
    assert bridge.ask("GET", "/api/encounters?table=bad") == {"encounters": []}


def test_a_table_keeps_its_templates_and_its_default_options(bridge):
    key = bridge.invite("library", "gwen", "gm")["key"]
    bridge.ask("PUT", "/api/library/template/Our%2Fheroes", {"combatants": [{"name": "Ana"}]}, key)
    assert bridge.ask("GET", "/api/library/template", key=key)["entries"] == {
        "Our/heroes": {"combatants": [{"name": "Ana"}]}
    }
    assert bridge.ask("GET", "/api/library/template?table=elsewhere")["entries"] == {}
    bridge.ask(
        "PUT", "/api/library/options/home-defiant", {"options": {"timer": 45, "reactions": False}}, key
    )
    fight = Fight(bridge, "home-defiant", table="library", options={"reactions": True})
    assert fight.view()["options"] == {"timer": 45, "reactions": True}
    bridge.ask("DELETE", "/api/library/template/Our%2Fheroes", key=key)
    assert bridge.ask("GET", "/api/library/template", key=key)["entries"] == {}


def test_an_export_carries_a_fight_and_its_history_to_another_bridge(bridge, own_bridge):
    fight = trio_fight(bridge)
    fight.do("spend", "ana", slots=4)
    ahead = fight.do("spend", "bo", slots=5)
    here = fight.do("undo")
    id = own_bridge.ask("POST", "/api/imports", raw=bridge.call("GET", f"{fight.path}/export").content)["id"]
    assert own_bridge.ask("GET", f"/api/encounters/{id}") == here | {"id": id}
    redone = own_bridge.ask("POST", f"/api/encounters/{id}/commands", {"action": "redo"})
    assert redone["lanes"] == ahead["lanes"]


def test_a_link_follows_the_encounter_last_started_at_its_table(bridge):
    first = Fight(bridge, "home-defiant", *trio())
    second = Fight(bridge, "home-defiant", *trio(), table=first.table)
    ann = bridge.socket(first.invite("ann")["key"])
    assert ann.receive("view")["view"] is None
    for fight in (second, first):
        fight.do("start", rolls=TRIO_ROLLS)
        assert ann.receive("view")["view"]["id"] == fight.id
    bridge.ask("PATCH", first.path, {"archived": True})
    assert ann.receive("view")["view"]["id"] == second.id
    second.do("undo")
    assert ann.receive("view")["view"] is None
    ann.close()


def test_a_player_is_sent_nothing_for_a_change_that_they_cannot_see(bridge):
    fight = trio_fight(bridge)
    ann = fight.socket(fight.invite("ann")["key"])
    ann.receive("view")
    fight.do("add", combatant=creature("imp", hidden=True), rolls={"imp": [0]})
    shown = fight.do("spend", "ana", slots=4)
    assert ann.receive("view")["view"]["rev"] == shown["rev"]
    ann.close()


def test_a_relay_gets_each_users_own_view(bridge):
    fight = trio_fight(bridge)
    relay = bridge.socket(fight.invite("gwen", "gm")["key"])
    relay.ask(type="watch", encounters=[fight.id], users=["ann", ""])
    views = {
        message["user"]: message["view"] for message in (relay.receive("watched"), relay.receive("watched"))
    }
    assert views["ann"] == fight.view(fight.invite("ann")["key"])
    assert views[""] == fight.view(fight.invite("tv", "screen")["key"]) | {
        "viewer": {"user": "", "role": "screen"}
    }
    relay.close()


def test_one_socket_holds_the_lease_and_the_next_takes_over(bridge):
    fight = trio_fight(bridge)
    first, second = fight.socket(), fight.socket()
    for tab, held in ((first, True), (second, False)):
        tab.send(type="lease")
        assert tab.receive("lease")["held"] is held
    tokens = {"type": "tokens", "encounter": fight.id, "tokens": [{"id": "t1", "name": "Imp"}]}
    assert second.ask(**tokens)["error"]["code"] == "forbidden"
    first.close()
    assert second.receive("lease")["held"] is True
    assert second.ask(**tokens)["type"] == "ack"
    assert fight.view()["combatants"][-1]["name"] == "Imp"
    second.close()
