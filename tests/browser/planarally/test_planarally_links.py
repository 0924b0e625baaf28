"""Each person pastes a link once, and only that link says what they may do."""

import pytest
from playwright.sync_api import expect

from browser.planarally.skirmish import ANA, MAP, begin, muster, prepare, seat
from driver import OWNER, free_port


def test_a_link_is_pasted_once_and_the_owners_key_is_not_kept(visit, campaign):
    gm = begin(visit)
    gm.page.reload()
    gm.enter("gm", campaign, MAP)
    gm.sees("Ana", "Wolf", "Bear")
    kept = gm.page.evaluate("JSON.stringify(localStorage)")
    assert gm.bridge.url in kept
    assert OWNER not in kept

    gm.go("My link")
    gm.click("Forget my link")
    expect(gm.panel).to_have_count(0)
    assert gm.bridge.url not in gm.page.evaluate("JSON.stringify(localStorage)")


def test_a_player_has_the_map_to_themselves_until_the_fight_starts(visit):
    gm = muster(visit)
    ann = seat(visit, gm)
    expect(ann.dock).to_contain_text("No fight yet")
    expect(ann.panel).to_be_hidden()
    gm.command("start", rolls={"Ana": [3], "Wolf": [2], "Bear": [1]})
    expect(ann.card("Ana")).to_be_visible()


@pytest.mark.parametrize(
    ("lang", "connect", "ending"), [("fr", "Connecter", "Finir le tour"), ("dk", "Connect", "End turn")]
)
def test_a_player_reads_planarallys_language_or_else_english(visit, lang, connect, ending):
    link = begin(visit).make_link("ann")
    ann = visit("ann", MAP, lang)
    ann.dock.get_by_role("textbox").fill(link)
    ann.click(connect)
    expect(ann.offer("end_turn")).to_contain_text(ending)


def test_a_bad_link_is_answered_with_its_cause(visit, bridge):
    ann = visit("ann", MAP)
    for link, cause in (
        ("hello", "not a Turnline link"),
        (f"{bridge.url}/#key=wrong", "does not accept this key"),
        (f"http://127.0.0.1:{free_port()}/#key=any", "not running"),
    ):
        ann.paste(link)
        expect(ann.problem).to_contain_text(cause)


def test_someone_elses_link_is_turned_down_by_name(visit):
    link = prepare(visit).make_link("bob")
    ann = visit("ann", MAP)
    ann.paste(link)
    expect(ann.problem).to_contain_text("That link is for bob, but you are ann")


def test_being_a_dm_in_planarally_gives_no_rights(visit):
    gm = begin(visit)
    gm.command("hide", target="Bear")
    ann = seat(visit, gm)
    ann.look("state.game.raw.isDm = true")
    ann.go("Larger")
    ann.sees("Ana", "Wolf")
    ann.open_menu("Bear")
    expect(ann.entries).to_have_text(["Show properties"])


def test_a_gms_link_in_a_players_tab_sends_none_of_its_partial_map(visit):
    muster(visit).page.close()
    ann = visit("ann", [ANA])
    ann.paste_owners_link()
    ann.sees("Ana", "Wolf", "Bear")
    ann.pass_time(12)
    assert set(ann.combatants()) == {"Ana", "Wolf", "Bear"}


def test_replacing_a_lost_link_shuts_out_the_old_one(visit):
    gm = begin(visit)
    ann = seat(visit, gm)
    gm.go("Players’ links")
    gm.click("Replace: ann")
    gm.click("Replace")
    expect(ann.panel).to_contain_text("not valid, or no longer")
    ann.go("My link")
    ann.paste(gm.dock.get_by_role("textbox", name="Link for ann").input_value())
    expect(ann.panel).to_have_attribute("data-status", "online")


def test_a_prepared_encounter_opens_here_and_takes_tokens(visit, bridge, campaign):
    document = {"name": "Cellar", "ruleset": "home-defiant", "combatants": [{"name": "Rat"}]}
    bridge.ask("POST", "/api/encounters", document | {"table": f"gm/{campaign}"})
    gm = visit("gm", MAP)
    gm.paste_owners_link()
    gm.choose("Ana", "Add to Turnline")
    gm.click("Open: Cellar")
    gm.sees("Rat", "Ana")


def test_play_goes_on_after_the_bridge_restarts(visit, own_bridge, campaign):
    def visit_own(user, tokens):
        tab = visit(user, tokens)
        tab.bridge = own_bridge
        return tab

    gm = begin(visit_own)
    own_bridge.kill()
    gm.page.reload()
    gm.enter("gm", campaign, MAP)
    expect(gm.problem).to_contain_text("Is Turnline running")
    own_bridge.start()
    gm.sees("Ana", "Wolf", "Bear")

    own_bridge.kill()
    expect(gm.panel).to_have_attribute("data-status", "offline")
    gm.change("Bear", name="Cub")
    own_bridge.start()
    gm.sees("Ana", "Wolf", "Cub")
