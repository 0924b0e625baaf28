"""Backups on the bad day: after a mistake, with a damaged store, and on a full disk."""

import pytest

from driver import Bridge, trio_fight


def back_up(bridge):
    return bridge.ask("POST", "/api/owner/backups")["name"]


def restore(bridge, name, **body):
    return bridge.call("POST", f"/api/owner/backups/{name}/restore", body or None)


def works(bridge, link):
    return bridge.call("GET", "/api/me", key=link["key"]).status_code == 200


def spoil(path):
    """Overwrites every page but the first."""
    with path.open("r+b") as file:
        file.seek(4096)
        file.write(b"\xff" * (path.stat().st_size - 4096))


@pytest.mark.parametrize("whole", [True, False])
def test_a_restore_revives_no_revoked_or_replaced_link_and_keeps_a_newer_one(own_bridge, whole):
    fight = trio_fight(own_bridge)
    revoked, replaced, kept = (fight.invite(user) for user in ("ann", "bob", "cy"))
    name = back_up(own_bridge)
    own_bridge.ask("DELETE", f"/api/keys/{revoked['id']}?table={fight.table}")
    fresh = own_bridge.ask("POST", f"/api/keys/{replaced['id']}/rotate?table={fight.table}")
    newer = fight.invite("dee")
    assert restore(own_bridge, name, **({} if whole else {"table": fight.table})).ok
    links = revoked, replaced, kept, fresh, newer
    assert [works(own_bridge, link) for link in links] == [False, False, True, True, True]


def test_the_owner_is_told_what_would_be_lost_and_can_bring_back_one_group(own_bridge):
    ours, theirs = trio_fight(own_bridge), trio_fight(own_bridge)
    before, name = ours.view(), back_up(own_bridge)
    for fight in ours, theirs:
        fight.do("spend", "ana", slots=2)
    own_bridge.ask("POST", "/api/encounters", {"ruleset": "fluid", "table": ours.table, "name": "Later"})
    later = theirs.view()

    groups = {one["table"]: one for one in own_bridge.ask("GET", f"/api/owner/backups/{name}")["groups"]}
    assert (groups[ours.table]["lost"], groups[ours.table]["set_back"]) == (["Later"], [before["name"]])
    assert restore(own_bridge, name, table=ours.table).ok
    assert (ours.view(), theirs.view()) == (before, later)
    assert len(own_bridge.ask("GET", f"/api/encounters?table={ours.table}")["encounters"]) == 1


def test_a_fight_that_is_deleted_by_accident_is_in_a_backup_after_a_restart(own_bridge):
    fight = trio_fight(own_bridge)
    before = fight.view()
    own_bridge.ask("DELETE", fight.path)
    own_bridge.ask("POST", "/api/owner/stop")
    own_bridge.process.wait(30)
    own_bridge.start()
    (copy,) = (one for one in own_bridge.ask("GET", "/api/owner")["backups"] if one["kind"] == "deletion")
    assert restore(own_bridge, copy["name"], table=fight.table).ok
    assert fight.view() == before


def test_a_store_that_is_damaged_during_play_is_set_aside(own_bridge):
    fight = trio_fight(own_bridge)
    link, ex = fight.invite("ann"), fight.invite("bob")
    before, name = fight.view(), back_up(own_bridge)
    own_bridge.ask("DELETE", f"/api/keys/{ex['id']}?table={fight.table}")
    own_bridge.ask("DELETE", trio_fight(own_bridge).path)  # This empties the log into the file.
    spoil(own_bridge.data / "turnline.sqlite3")
    assert own_bridge.ask("GET", f"/api/owner/backups/{name}")["damaged"]
    assert restore(own_bridge, name).ok
    assert (fight.view(), works(own_bridge, link), works(own_bridge, ex)) == (before, True, False)
    assert len(list(own_bridge.data.glob("backups/before-restore-*.sqlite3"))) == 1


def test_a_store_that_does_not_open_is_restored_as_the_bridge_starts(tmp_path):
    bridge = Bridge(tmp_path).start()
    try:
        fight = trio_fight(bridge)
        before = fight.view()
        bridge.ask("POST", "/api/owner/stop")
        bridge.process.wait(30)
        spoil(bridge.data / "turnline.sqlite3")
        with pytest.raises(AssertionError, match="To go back to it, start with --restore"):
            bridge.start()
        bridge.command.append("--restore")
        bridge.start()
        assert fight.view() == before
    finally:
        bridge.kill()


def test_without_room_for_a_restore_nothing_is_changed_and_play_goes_on(own_bridge):
    fight = trio_fight(own_bridge)
    name = back_up(own_bridge)
    # A file in the place of the working folder fails the first write, as a full disk does.
    (own_bridge.data / "restoring").touch()
    assert restore(own_bridge, name).status_code == 503
    assert fight.do("spend", "ana", slots=2)["rev"] == 2


def test_a_key_that_was_revoked_before_the_list_of_them_began_stays_revoked(tmp_path):
    bridge = Bridge(tmp_path).start()
    try:
        fight = trio_fight(bridge)
        link, name = fight.invite("ann"), back_up(bridge)
        bridge.ask("DELETE", f"/api/keys/{link['id']}?table={fight.table}")
        bridge.kill()
        (bridge.data / "revoked.txt").unlink()
        assert restore(bridge.start(), name).ok
        assert not works(bridge, link)
    finally:
        bridge.kill()
