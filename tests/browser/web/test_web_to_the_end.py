"""The samples of Echelon, Apex and the fluid order, each played to its end from the GM's page."""

from playwright.sync_api import expect

from driver import Fight
from turnline.bundled import samples


def sample(bridge, game):
    document = next(one for one in samples() if one["ruleset"] == game)
    return Fight(
        bridge, game, *document["combatants"], options=document.get("options"), preset=document.get("preset")
    )


def type_health(gm, id, text):
    gm.card(id).locator(".tl-health").click()
    gm.page.keyboard.type(text)
    gm.key("Enter")


def take_the_end(gm, fight):
    expect(gm.bar).to_contain_text("The foes are down")
    with gm.clicks(1):
        gm.press("end")
    assert fight.view()["status"] == "ended"


def test_echelon_runs_from_the_last_slot_to_the_totals_and_the_end(bridge, gm_at):
    fight = sample(bridge, "echelon")
    gm = gm_at(fight)
    gm.press("start")
    # Wren has three slots, the captain passes, and Hale and Isolt have two each.
    for id in "captain", "captain", "winch", None, "winch", "deckhand-1", "deckhand-2":
        if id is None:
            gm.press("end_turn")
            continue
        if gm.card(id).locator("[aria-pressed=true]").count() == 0:
            gm.card(id).click()
        gm.press("damage", value=8)
    for _ in "Isolt", "Deckhand 1", "Deckhand 2", "Runaway winch", "Ferryman":
        gm.press("end_turn")
    expect(gm.page.locator("[data-outcome]")).to_contain_text("River captain is out.")
    take_the_end(gm, fight)


def test_apex_is_won_by_a_recycle_effect_and_a_typed_blow(bridge, gm_at):
    fight = sample(bridge, "apex")
    gm = gm_at(fight)
    gm.offer("start").click()
    with gm.step():
        gm.card("sable").click()
    gm.press("skip_initialization")
    gm.press("act", value=2)
    type_health(gm, "gate-guards", "16")
    gm.press("react", actor="tollkeeper", value=1)
    type_health(gm, "tollkeeper", "9")
    gm.open_card("cutthroat")
    gm.creature.get_by_role("button", name="Add a re:Cycle Effect").click()
    gm.dialog.get_by_label("What").fill("Bleeds")
    gm.dialog.get_by_label("Damage", exact=True).fill("8")
    gm.submit()
    for _ in "Sable", "Yuna", "Cutthroat":
        gm.press("end_turn")
    for told in gm.page.locator("[data-outcome]"), gm.journal:
        expect(told).to_contain_text("Cutthroat takes 8 damage (0 health left). Cutthroat is out.")
    take_the_end(gm, fight)


def test_a_fluid_fight_is_ended_by_a_fire_that_comes_every_round(bridge, gm_at):
    fight = sample(bridge, "fluid")
    gm = gm_at(fight)
    gm.press("start")
    gm.from_menu("Schedule an event")
    gm.dialog.get_by_label("What").fill("The depot burns")
    gm.dialog.get_by_label("Repeats every").fill("1")
    gm.dialog.get_by_label("Damage", exact=True).fill("4")
    for name in "Foreman", "Looter 1", "Looter 2":
        gm.dialog.get_by_label(name).check()
    gm.submit()
    gm.press("declare", actor="nessa")
    gm.key("e")
    type_health(gm, "foreman", "-2")
    gm.press("end_round")
    gm.press("end_round")
    expect(gm.page.locator("[data-outcome]")).to_contain_text("The depot burns")
    take_the_end(gm, fight)
