"""The owner makes, names and deletes tables, and each has its own of everything."""

from driver import Fight, creature


def groups(bridge):
    return {one["table"]: (one["title"], one["game"]) for one in bridge.ask("GET", "/api/tables")["groups"]}


def test_a_group_lasts_empty_keeps_its_links_when_renamed_and_frees_its_old_name(own_bridge):
    bridge = own_bridge
    assert bridge.ask("POST", "/api/tables", {"name": "Thursday", "game": "dnd-5e"}) == {"table": "Thursday"}
    assert bridge.call("POST", "/api/tables", {"name": "thursday"}).json()["error"]["field"] == ["name"]
    key = bridge.invite("Thursday", "gwen", "gm")["key"]
    assert bridge.call("PATCH", "/api/tables/Thursday", {"name": "Mine"}, key).status_code == 403
    bridge.ask("PATCH", "/api/tables/Thursday", {"name": "Friday"})
    second = bridge.ask("POST", "/api/tables", {"name": "Thursday"})["table"]
    bridge.kill()
    bridge.start()
    assert groups(bridge) == {
        "main": ("main", ""),
        "Thursday": ("Friday", "dnd-5e"),
        second: ("Thursday", ""),
    }
    me = bridge.ask("GET", "/api/me", key=key)
    assert (me["title"], me["game"]) == ("Friday", "dnd-5e")


def test_deleting_a_group_takes_all_that_it_has_and_nothing_else_and_leaves_a_backup(own_bridge):
    bridge, keys = own_bridge, {}
    for table in ("gone", "kept"):
        fight = Fight(bridge, "home-defiant", creature("mira", "pc"), table=table)
        bridge.ask("POST", f"{fight.path}/party")
        bridge.ask("PUT", f"/api/library/template/Rat?table={table}", {"combatants": [{"name": "Rat"}]})
        keys[table] = fight.invite("ann")["key"]

    def holdings(table):
        paths = {"characters": "characters", "encounters": "encounters", "library/template": "entries"}
        counts = [len(bridge.ask("GET", f"/api/{path}?table={table}")[name]) for path, name in paths.items()]
        return [*counts, bridge.call("GET", "/api/me", key=keys[table]).status_code]

    bridge.ask("DELETE", "/api/tables/gone")
    assert (list(groups(bridge)), holdings("gone"), holdings("kept")) == (
        ["kept", "main"],
        [0, 0, 0, 401],
        [1, 1, 1, 200],
    )
    (backup,) = (one for one in bridge.ask("GET", "/api/owner")["backups"] if one["kind"] == "deletion")
    bridge.ask("POST", f"/api/owner/backups/{backup['name']}/restore")
    assert holdings("gone")[:3] == [1, 1, 1]
