"""The owner looks after the bridge and lets in a friend from elsewhere, by clicks alone."""

import pytest
from playwright.sync_api import expect

from browser.web.devices import Device, gm_link, page_link
from driver import free_port, trio_fight
from proxy import nginx


@pytest.mark.quick
def test_the_owner_installs_the_module_restores_a_backup_and_stops(own_bridge, new_page, tmp_path):
    fight = trio_fight(own_bridge, table="main")
    table = Device(new_page(), gm_link(fight))
    owner = Device(new_page(), page_link(own_bridge, "main", "computer"), ".tl-findings")
    page = owner.page
    expect(page.get_by_text("Live updates reach this browser")).to_be_visible()

    folder = page.get_by_label("User Data Path")
    folder.fill(str(tmp_path / "typo"))
    owner.button("Install the module").click()
    expect(owner.alert).to_contain_text("There is no Foundry data in")
    (tmp_path / "Foundry data/Data").mkdir(parents=True)
    folder.fill(f'"{tmp_path / "Foundry data"}"')
    owner.button("Install the module").click()
    expect(page.get_by_text("is current")).to_be_visible()
    script = tmp_path / "Foundry data/Data/modules/turnline/foundry/main.js"
    script.write_text("older")
    (own_bridge.data / "rulesets").mkdir(exist_ok=True)
    (own_bridge.data / "rulesets/mine.toml").write_text("not a game")
    page.reload()
    expect(page.get_by_role("region", name="Check-up")).to_contain_text("mine.toml")
    owner.button("Update the module").click()
    expect(page.get_by_text("is current")).to_be_visible()
    assert script.read_text("utf-8") != "older"

    owner.button("Back up now").click()
    expect(page.locator("[data-backup=manual]")).to_have_count(1)
    fight.do("spend", "ana", slots=4)
    table.sees_up("bo")
    page.locator("[data-backup=manual] button").click()
    expect(page.locator(".tl-restoring")).to_contain_text("These would go back:")
    owner.button("Restore everything").click()
    expect(page.locator("[data-backup=restore]")).to_have_count(1)
    table.sees_up("ana")

    owner.button("Stop Turnline").click()
    page.get_by_role("group").get_by_role("button", name="Stop Turnline").click()
    expect(page.get_by_text("Turnline has stopped")).to_be_visible()
    assert own_bridge.process.wait(30) == 0


def test_a_tunnel_is_checked_from_the_browser_before_links_use_it(own_bridge, bridge, new_page, tmp_path):
    fight, port = trio_fight(own_bridge, table="main"), free_port()
    owner = Device(new_page(ignore_https_errors=True), page_link(own_bridge, "main", "friends"), ".tl-steps")

    def checks(address, verdict):
        owner.page.get_by_label("The address that the tunnel gave you").fill(address)
        owner.button("Check and use it").click()
        expect(owner.page.get_by_role("main").get_by_role("status")).to_contain_text(verdict)

    checks(f"127.0.0.1:{port}", "Nothing answers")
    checks(bridge.url, "does not lead to this Turnline")
    with nginx(tmp_path, port, own_bridge, sockets=False) as address:
        checks(address, "its live updates do not")
    assert own_bridge.ask("GET", "/api/me")["address"] == own_bridge.url

    with nginx(tmp_path, port, own_bridge) as address:
        checks(f" 127.0.0.1:{port}/ ", "both come through")
        expect(owner.page.get_by_role("link", name="Make links")).to_be_visible()
        link = fight.invite("ann")["link"]
        assert link.startswith(f"{address}/#key=")
        Device(new_page(phone=True, ignore_https_errors=True), link).sees_up("ana")

    owner.page.reload()
    expect(owner.page.get_by_role("main").get_by_role("status")).to_contain_text("Nothing answers")
