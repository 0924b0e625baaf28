"""Pairing with the bridge, and being told why when that fails."""

import json
import socket

import pytest
from playwright.sync_api import expect

from driver import OWNER

ANYONE = {"Access-Control-Allow-Origin": "*"}


def paste(gm, link):
    gm.setup.get_by_label("The bridge’s link").fill(link)
    gm.click("Connect")
    return expect(gm.setup.get_by_role("alert"))


@pytest.fixture
def closed_port():
    """Bound, so that it is ours, and not listening."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


def test_pairing_is_one_paste_kept_only_in_this_browser_under_the_worlds_id(mill):
    del mill.documents["Setting.game"]
    gm = mill.join("gm")
    paste(gm, f" {mill.bridge.url}/#key={OWNER} ")
    expect(gm.setup.get_by_role("status")).to_have_text(f"Connected to {mill.bridge.url}")
    expect(gm.panel).to_contain_text("Choose the game")
    gm.setup.get_by_label("Game for new combats").select_option("fluid")
    gm.click("Save")
    gm.view_until("view.ruleset === 'fluid' && view.combatants.length === 4")
    gm.open_setup()
    gm.setup.get_by_label("Game for new combats").select_option("echelon")
    gm.click("Save")
    gm.view_until("view.ruleset === 'echelon' && !view.missing")

    pairings = json.loads(gm.page.evaluate("localStorage['turnline.pairings']"))
    assert list(pairings) == [mill.id]
    key = pairings[mill.id]["key"]
    assert key != OWNER
    ann = mill.join("ann", beside=gm)
    gm.click("Begin Combat")
    ann.view_until("view.viewer.role === 'player'")
    assert key not in json.dumps([mill.documents, mill.relayed])

    gm.open_setup()
    gm.click("Unpair")
    expect(ann.panel).to_contain_text("The GM’s browser is not connected")


def test_a_link_that_another_world_has_is_refused_so_that_they_share_no_party(mill):
    link = {"address": mill.bridge.url, "key": mill.bridge.invite("theirs", "gm", "gm")["key"]}
    gm = mill.join("gm", stored={"turnline.pairings": json.dumps({"elsewhere": link})})
    gm.open_setup()
    paste(gm, f"{link['address']}/#key={link['key']}").to_contain_text("“elsewhere” has this link already")


@pytest.mark.parametrize("shape", ["v13"])
def test_a_failed_pairing_names_its_cause(mill, closed_port):
    gm = mill.join("gm")
    gm.open_setup()
    player = mill.ask("POST", "/keys", table=mill.id, user="ann", role="player")

    paste(gm, mill.bridge.url).to_contain_text("not a Turnline link")
    paste(gm, f"http://127.0.0.1:{closed_port}/#key=abc").to_contain_text("The bridge is not running")
    paste(gm, f"{mill.bridge.url}/#key=wrong").to_contain_text("does not accept this key")
    paste(gm, f"{mill.bridge.url}/#key={player['key']}").to_contain_text("a player’s link")
    paste(gm, f"{mill.url}/#key=abc").to_contain_text("Another program is answering")
    newer = {"version": "9.0.0", "protocol": 2}
    gm.page.route("**/api/health", lambda route: route.fulfill(json=newer, headers=ANYONE))
    paste(gm, f"{mill.bridge.url}/#key={OWNER}").to_contain_text("cannot talk to bridge 9.0.0")
    assert gm.page.evaluate("localStorage['turnline.pairings']") is None


@pytest.mark.parametrize("shape", ["v13"])
def test_a_hosted_page_is_told_about_https_and_the_local_network_permission(mill):
    gm = mill.join("gm")
    page = gm.page

    def host(route):
        """To the browser this is a public https site, though no request for it leaves the machine."""
        path = route.request.url.removeprefix("https://foundry.test")
        route.fulfill(response=route.fetch(url=mill.url + path))

    page.route("*://*.test*/**", lambda route: route.abort())
    page.route("https://foundry.test/**", host)
    page.context.grant_permissions(["local-network-access"])
    page.goto(f"https://foundry.test/game?user=gm&server={mill.url}")
    gm.until("window.double")
    gm.open_setup()

    paste(gm, "http://bridge.test:8770/#key=abc").to_contain_text("This page is https")
    paste(gm, f"{mill.bridge.url}/#key=abc").to_contain_text("does not accept this key")
    page.context.clear_permissions()
    page.context.grant_permissions([])  # Denies all the rest.
    paste(gm, f"{mill.bridge.url}/#key=abc").to_contain_text("allow local network access")
    gm.run("Object.defineProperty(navigator, 'vendor', {value: 'Apple Computer, Inc.'})")
    paste(gm, f"{mill.bridge.url}/#key=abc").to_contain_text("Safari blocks")


@pytest.mark.parametrize("shape", ["v13"])
def test_a_key_that_is_revoked_later_says_so(mill):
    gm = mill.begin()
    mill.ask("DELETE", f"/keys/{mill.ask('GET', '/keys')['keys'][0]['id']}")
    expect(gm.panel).to_contain_text("does not accept this key")


@pytest.mark.parametrize("shape", ["v13"])
def test_a_bridge_that_never_greets_is_given_up_on_and_never_shown_as_connected(mill):
    gm = mill.begin()
    gm.page.route_web_socket(f"{mill.bridge.url.replace('http', 'ws')}/ws", lambda silent: None)
    gm.page.clock.install()
    gm.page.reload()
    gm.until("window.double")
    gm.open_setup()
    status = expect(gm.setup.get_by_role("status"))
    status.not_to_have_attribute("data-state", "online")
    gm.page.clock.fast_forward(8_000)
    status.to_contain_text("did not answer as Turnline")
