"""Whole fights through the module, in each game."""

import pytest
from playwright.sync_api import expect

from browser.foundry.worlds import SHAPES
from driver import OWNER, until


@pytest.mark.parametrize("shape", SHAPES)
def test_a_gm_and_two_players_fight_to_the_end_through_an_override_an_undo_and_a_restart(fragile_mill):
    mill = fragile_mill
    mill.forget_settings()
    for uuid in [uuid for uuid in mill.documents if uuid.startswith("Combat.")]:
        del mill.documents[uuid]
    gm, ann, ben = mill.join("gm"), mill.join("ann"), mill.join("ben")

    gm.setup.get_by_label("The bridge’s link").fill(f"{mill.bridge.url}/#key={OWNER}")
    gm.click("Connect")
    gm.setup.get_by_label("Game for new combats").select_option("home-defiant")
    gm.click("Save")
    expect(gm.setup).to_have_count(0)
    for token in ("ana", "bo", "raider"):
        gm.token(token).click(modifiers=["Shift"])
    gm.token("raider").click(button="right")
    gm.click("Toggle Combat State")
    gm.page.mouse.click(900, 900)
    gm.click("Run with Turnline")
    everyone = [gm.id(token) for token in ("ana", "bo", "raider")]
    gm.send("prefer", targets=everyone, dice="real")
    gm.click("Begin Combat")
    for seat, token, hits in ((ann, "ana", "4"), (ben, "bo", "1"), (gm, "raider", "2")):
        entry = seat.panel.locator(f'form[data-actor="{gm.id(token)}"] input')
        entry.fill(hits)
        entry.press("Enter")
    for seat in (gm, ann, ben):
        expect(seat.names).to_have_text(["Ana", "Raider", "Bo"])
        seat.sees_turn_of("Ana")

    ann.token("ana").click(button="right")
    ann.spend(5, ann.hud)  # Ana 5
    gm.sees_turn_of("Raider")
    gm.spend(6)  # Raider 7
    ben.sees_turn_of("Bo")
    ben.spend(1)  # Bo 3, and so up again
    gm.view_until("view.seconds === 3")

    gm.send("move_marker", target="raider", at=4)
    expect(ann.names).to_have_text(["Bo", "Raider", "Ana"])
    gm.offer("undo").click()
    expect(ann.names).to_have_text(["Bo", "Ana", "Raider"])

    mill.bridge.kill()
    for seat in (gm, ann, ben):
        seat.sees_status("offline")
    mill.bridge.start()
    ben.sees_status("online")
    ben.spend(6)  # Bo 9
    for seat in (gm, ann, ben):
        expect(seat.names).to_have_text(["Ana", "Raider", "Bo"])
        expect(seat.rows).to_have_text(["Ana", "Raider", "Bo"])
        seat.sees_turn_of("Ana")

    gm.run("game.combat.getCombatantsByToken('raider')[0].update({defeated: true})")
    expect(ann.names).to_have_text(["Ana", "Bo"])
    encounter = gm.view["id"]
    gm.click("End Combat")
    gm.click("Yes")
    for seat in (gm, ann, ben):
        expect(seat.panel).to_have_count(0)
    until(lambda: mill.ask("GET", f"/encounters/{encounter}")["status"] == "ended")
    assert mill.ask("GET", f"/encounters/{encounter}")["seconds"] == 5


def test_echelon_writes_health_only_when_the_sequence_ends_and_recaps_in_chat(mill):
    mill.defaults("echelon", automatic=False)
    mill.setting("game", "echelon")
    gm, ann = mill.join_paired(), mill.join("ann")
    gm.click("Begin Combat")
    ann.sees_turn_of("Ana")  # SPD 5, 4, 3, 2
    ann.send("damage", "ana", target="raider", amount=5)
    ann.click("Next Turn")
    gm.sees_turn_of("Raider")
    gm.send("damage", "raider", target="ana", amount=3)
    for name in ("Raider", "Bo", "Wolf"):
        gm.sees_turn_of(name)
        gm.click("Next Turn")
    expect(gm.offer("apply_totals")).to_be_visible()
    gm.has_health("raider", 5)

    gm.offer("apply_totals").click()
    gm.has_health("raider", 0)
    ann.has_health("ana", 5)
    ann.sees_token("raider", "dead")
    ann.until("game.time.worldTime === 6")
    expect(ann.chat.last).to_contain_text("Ana")

    gm.offer("next_sequence").click()
    expect(ann.page.locator("#combat header")).to_have_text("Round 2")
    gm.until("double.turnEvents.length >= 11")
    assert gm.page.evaluate("double.turnEvents")[-4:] == ["start Wolf", "end Wolf", "round 2", "start Ana"]


def test_ending_the_combat_mid_sequence_still_writes_what_was_pending(mill):
    mill.setting("game", "echelon")
    gm = mill.join_paired()
    gm.click("Begin Combat")
    gm.sees_turn_of("Ana")
    gm.send("damage", "ana", target="raider", amount=2)
    gm.click("End Combat")
    gm.click("Yes")
    gm.has_health("raider", 3)


def test_apex_runs_its_phases_and_turns_the_cycle_at_the_instigator(mill):
    mill.setting("game", "apex")
    gm, ben = mill.join_paired(), mill.join("ben")
    gm.send("start", instigator=gm.id("bo"))  # Reaction Times 6, 4, 2, 1
    gm.offer("skip_initialization").click()
    gm.sees_turn_of("Ana")
    gm.click("Next Turn")
    ben.sees_turn_of("Bo")
    ben.panel.locator('[data-action="act"][data-value="2"]').click()
    ben.view_until("view.combatants.find((each) => each.mine).counters.slots === 3")
    ben.offer("end_turn").click()
    for name in ("Raider", "Wolf", "Ana"):
        gm.sees_turn_of(name)
        gm.click("Next Turn")
    ben.sees_turn_of("Bo")
    expect(ben.page.locator("#combat header")).to_have_text("Round 2")
    assert ben.page.evaluate("game.time.worldTime") == 5


def test_the_fluid_order_follows_declarations_and_a_dispute(mill):
    mill.setting("game", "fluid")
    gm, ann = mill.join_paired(), mill.join("ann")
    gm.click("Begin Combat")
    ann.panel.get_by_role("textbox").fill("swings the bat")
    ann.offer("declare").click()
    expect(gm.current_row).to_have_text("Ana")
    gm.send("declare", "raider", text="grabs Ana")
    cards = [card["key"] for lane in gm.view["lanes"] for card in lane["cards"]]
    gm.send("dispute", cards=cards, rolls={"ana": [2], "raider": [5]})
    expect(ann.current_row).to_have_text("Raider")
    expect(ann.chat.last).to_contain_text("5")

    gm.click("Next Turn")
    expect(ann.current_row).to_have_text("Ana")
    gm.click("Next Turn")
    gm.view_until("!view.next")
    gm.offer("end_round").click()
    expect(ann.page.locator("#combat header")).to_have_text("Round 2")
    expect(ann.current_row).to_have_count(0)
