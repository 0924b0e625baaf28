"""D&D through the module on the double: three rounds, at one click a plain turn."""

import pytest
from playwright.sync_api import expect

from browser.web.devices import COUNT_CLICKS

ROUND = ("Wolf", "Ana", "Bo", "Raider")


@pytest.mark.parametrize("shape", ["v13"])
@pytest.mark.quick
def test_dnd_for_three_rounds(mill):
    mill.packages = ["dnd5e"]
    mill.setting("game", "dnd-5e")
    for actor in ("ana", "bo", "raider", "wolf"):
        attributes = {"init": {"total": 2}, "hp": {"value": 7, "max": 8}}
        resources = {"legact": {"max": 3 if actor == "wolf" else 0}}
        mill.documents[f"Actor.{actor}"]["system"] = {"attributes": attributes, "resources": resources}
    gm, ann = mill.join_paired(), mill.join("ann")
    gm.until("game.combat.getFlag('turnline', 'rolls')")
    everyone = "['c-wolf', 'c-ana', 'c-bo', 'c-raider']"
    gm.run(f"(double.loadedDice.push(19, 11, 7, 3), game.combat.rollInitiative({everyone}))")
    gm.click("Begin Combat")
    for seat in (gm, ann):
        seat.page.evaluate(COUNT_CLICKS)

    for name in ROUND * 2:
        seat = ann if name == "Ana" else gm
        seat.sees_turn_of(name)
        seat.offer("end_turn").click()
    gm.sees_turn_of("Wolf")
    assert [seat.page.evaluate("window.clicks") for seat in (gm, ann)] == [6, 2]

    # In the third round Ana readies an action, and the wolf answers it with a legendary one.
    gm.click("Next Turn")
    ann.sees_turn_of("Ana")
    ann.offer("hold").click()
    ann.sees_turn_of("Bo")
    ann.offer("step_in").click()
    gm.sees_turn_of("Ana")
    gm.panel.get_by_role("button", name="Wolf, Legendary: 3 of 3").click()
    expect(gm.panel.get_by_role("button", name="Wolf, Legendary: 2 of 3")).to_be_visible()
    ann.offer("end_turn").click()
    for name in ("Bo", "Raider"):
        gm.sees_turn_of(name)
        gm.click("Next Turn")
    gm.until("game.combat.round === 4")
    expect(gm.panel.get_by_role("button", name="Wolf, Legendary: 3 of 3")).to_be_visible()
    expect(ann.panel.get_by_role("button", name="Ana, Reaction: 0 of 1")).to_be_visible()
    assert gm.view["seconds"] == 18
