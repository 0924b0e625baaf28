"""Each tab follows its own Foundry's language, also when the GM's tab relays for it."""

from playwright.sync_api import expect

from browser.foundry.mill import TRAITS
from browser.reading import english_in

TYPED = (
    f"Home Defiant Raider Wolf The mill character npc system traits hp value Close Window {' '.join(TRAITS)}"
)
"""Names, the paths on the sheets, and the double's own button."""


def test_a_gm_reads_german_and_relays_french_and_spanish(mill):
    gm = mill.begin(query="&lang=de")
    ann, ben = mill.join("ann", query="&lang=fr"), mill.join("ben", query="&lang=es")
    expect(gm.offer("end_turn")).to_contain_text("Zug beenden")
    expect(ann.offer("end_turn")).to_contain_text("Finir le tour")
    ann.target("raider")
    ann.offer("attack.strike").click()
    for seat, code in ((gm, "de"), (ann, "fr"), (ben, "es")):
        seat.view_until("view.outcome")
        id = seat.view["id"]
        told = mill.bridge.ask("GET", f"/api/encounters/{id}?lang={code}")["outcome"]["title"]
        assert seat.view["outcome"]["title"] == told
        assert english_in(seat.panel, code, TYPED) == set()
    gm.open_setup()
    expect(gm.setup.get_by_role("combobox").first).to_be_visible()
    assert english_in(gm.setup, "de", TYPED) == set()


def test_a_language_that_we_lack_gets_english(mill):
    expect(mill.begin(query="&lang=pt-BR").offer("end_turn")).to_contain_text("End turn")
