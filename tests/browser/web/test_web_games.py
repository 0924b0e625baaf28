"""Each game, played in the browser with no more clicks than a table will put up with."""

import pytest
from playwright.sync_api import expect

from driver import TRIO_ROLLS, Fight, creature, trio, trio_fight
from turnline.testing import combatant


def test_a_table_that_wants_only_the_order_plays_with_one_click_a_turn(bridge, gm_at):
    bare = [combatant(id, focus=2, dexterity=2, martial=2) for id in TRIO_ROLLS]
    fight = Fight(bridge, "home-defiant", *bare)
    fight.do("start", rolls=TRIO_ROLLS)
    gm = gm_at(fight)
    expect(gm.offer("attack.strike")).to_have_count(0)

    with gm.clicks(1):
        gm.press("spend", value=5)
    gm.sees("bo:1 wolf:2 ana:5")
    expect(gm.page.locator("[data-outcome], .tl-health, [data-prompt]")).to_have_count(0)
    with gm.clicks(1):
        gm.press("undo")
    gm.sees("ana:0 bo:1 wolf:2")


def test_a_move_and_a_strike_on_the_target_take_two_clicks_and_end_the_turn(bridge, player_at):
    ann = player_at(trio_fight(bridge), "ann")
    ann.card("wolf").tap()

    with ann.clicks(2):
        ann.press("move.run")
        expect(ann.offer("attack.strike")).to_contain_text("Strike Wolf")
        ann.press("attack.strike")

    ann.sees("bo:1 wolf:2 ana:6")


def test_an_action_without_a_target_asks_for_a_card_and_a_long_one_for_consent(bridge, gm_at):
    fight = trio_fight(bridge)
    fight.do("other", "ana", slots=4)
    gm = gm_at(fight)

    gm.offer("attack.strike").click()
    expect(gm.bar).to_contain_text("choose a card")
    gm.card("wolf").click()
    gm.button("Go ahead").click()

    gm.sees("bo:1 wolf:2 ana:6")
    expect(gm.card("ana").get_by_role("img", name="2 of 3")).to_be_visible()


def test_a_delay_is_fired_with_one_click(bridge, gm_at, player_at):
    fight = trio_fight(bridge)
    gm, ann = gm_at(fight), player_at(fight, "ann")
    ann.button("More actions").tap()
    ann.offer("delay").tap()
    ann.page.keyboard.type("the door opens")
    ann.submit()
    expect(gm.card("ana")).to_contain_text("the door opens")

    with gm.clicks(1):
        gm.press("trigger")

    ann.sees_up("ana")


def test_a_player_dodges_an_exploit_from_a_phone_across_a_restart_and_an_undo(own_bridge, gm_at, player_at):
    ana = creature("ana", "pc", "ann", focus=4, health=9, position={"x": 0, "y": 0})
    wolf = creature("wolf", health=5, position={"x": 1, "y": 0})
    fight = Fight(own_bridge, "home-defiant", ana, wolf)
    fight.do("start", rolls={"ana": [3], "wolf": [1]})
    gm, ann = gm_at(fight), player_at(fight, "ann")
    dodge = ann.page.get_by_role("button", name="Dodge")
    ann.press("move.run")
    [strike] = [one for one in fight.view()["offers"] if "prompt" in one["args"] and "Strike" in one["label"]]
    fight.do("answer", "wolf", rolls={"wolf": [4], "ana": [1]}, **strike["args"])
    expect(dodge).to_be_in_viewport()

    own_bridge.kill()
    for device in (gm, ann):
        expect(device.panel).to_have_attribute("data-status", "offline")
    own_bridge.start()
    for device in (gm, ann):
        expect(device.panel).to_have_attribute("data-status", "online")
        expect(device.page.get_by_role("button", name="Dodge")).to_be_visible()
    gm.press("undo")
    expect(dodge).to_have_count(0)
    gm.press("redo")
    expect(ann.page.locator("[data-prompt]")).to_contain_text("3 damage")

    with ann.clicks(1), ann.step():
        dodge.tap()
    ann.press("end_turn")

    # Her Move and her Dodge make 4, and the wolf has paid 3 for its Strike. Her Focus wins the tie.
    gm.sees("ana:4 wolf:4")


def test_a_reaction_is_declined_with_one_click(bridge, player_at):
    fight = Fight(bridge, "home-defiant", creature("ana", "pc", "ann", health=9), creature("wolf"))
    fight.do("start", rolls={"ana": [1], "wolf": [3]})
    fight.do("attack.strike", "wolf", target="ana", rolls={"wolf": [4], "ana": [1]})
    ann = player_at(fight, "ann")

    with ann.clicks(1):
        ann.button("Take it").tap()

    expect(ann.card("ana").get_by_role("img", name="Health 6")).to_be_visible()


def test_a_player_types_in_the_faces_of_real_dice(bridge, gm_at, player_at):
    fight = Fight(bridge, "home-defiant", *trio())
    fight.do("prefer", targets=["ana", "bo"], dice="real")
    fight.do("start", rolls={"wolf": [1]})
    gm, ann = gm_at(fight), player_at(fight, "ann")

    ann.page.get_by_label("Ana rolls").fill("6 5 4 1 1 2")
    ann.key("Enter")
    gm.page.get_by_label("Bo rolls").fill("9")
    gm.page.keyboard.press("Enter")
    expect(gm.alert).to_contain_text("0 to 5, not 9")
    gm.button("Use it anyway").click()

    ann.sees("bo:0 ana:1 wolf:2")


def test_forty_combatants_fit_a_laptop_and_a_run_of_goblins_ends_in_one_click(bridge, gm_at):
    party = [creature(f"pc{n}", "pc", focus=n) for n in range(1, 6)]
    kinds = (("Goblin", 20, 5), ("Archer", 15, 0))
    horde = {f"{kind}{n}": (f"{kind} {n}", hits) for kind, count, hits in kinds for n in range(1, count + 1)}
    monsters = [creature(id) | {"name": name} for id, (name, _) in horde.items()]
    fight = Fight(bridge, "home-defiant", *party, *monsters)
    fight.do("start", rolls={id: [hits] for id, (_, hits) in horde.items()} | {pc["id"]: [2] for pc in party})
    gm = gm_at(fight)
    expect(gm.page.locator("[data-stack] strong")).to_have_text(["Goblin ×19", "Archer ×15"])
    expect(gm.offer("end_turn")).to_be_in_viewport()

    with gm.clicks(1):
        gm.press("spend", value=3, repeat=True)

    gm.sees_up("pc5")
    expect(gm.page.locator('[data-lane="3"]')).to_contain_text("Goblin ×20")
    gm.page.locator('[data-stack="15"]').click()
    expect(gm.card("Archer7")).to_be_visible()


@pytest.mark.quick
def test_echelon_queues_damage_applies_the_totals_and_goes_on(bridge, gm_at, player_at):
    kai, orc = combatant("kai", "pc", "kim", spd=5, health=5), combatant("orc", spd=2, health=6)
    fight = Fight(bridge, "echelon", kai, orc)
    gm, kim = gm_at(fight), player_at(fight, "kim")
    with gm.clicks(1):
        gm.press("start")

    with kim.clicks(2):
        kim.card("orc").tap()
        kim.press("damage", value=4)
    expect(gm.card("orc")).to_contain_text("−4 pending")
    expect(gm.card("orc").get_by_role("img", name="Health 6")).to_be_visible()
    with kim.clicks(1):
        kim.press("end_turn")
    gm.sees_up("orc")
    with gm.clicks(2), gm.step():
        gm.offer("damage", value=3).click()
        gm.card("kai").click()
    gm.press("end_turn")

    with gm.clicks(1):
        gm.press("apply_totals")
    for id in ("kai", "orc"):
        expect(gm.card(id).get_by_role("img", name="Health 2")).to_be_visible()
    kim.page.get_by_label("How it looked").fill("Sparks fly")
    kim.key("Enter")
    expect(gm.panel).to_contain_text("Sparks fly")
    with gm.clicks(1):
        gm.press("next_sequence")
    kim.sees("kai:2 orc:5")


@pytest.mark.quick
def test_apex_spends_reacts_and_discards_with_one_click_each(bridge, gm_at, player_at):
    knight = combatant("knight", "pc", "kim", awareness=3, agility=3)
    fight = Fight(bridge, "apex", knight, combatant("assassin", awareness=4, agility=4))
    gm, kim = gm_at(fight), player_at(fight, "kim")
    with gm.clicks(2), gm.step():
        gm.offer("start").click()
        gm.card("assassin").click()
    gm.press("skip_initialization")

    with gm.clicks(1):
        gm.press("act", value=2)
    expect(kim.journal).to_contain_text("Assassin acts")
    with kim.clicks(1):
        kim.press("react", value=3)
    expect(gm.journal).to_contain_text("Knight")
    with gm.clicks(1):
        gm.press("end_turn")

    kim.sees_up("knight")
    expect(kim.bar.get_by_role("img")).to_have_accessible_name("2 of 5")


@pytest.mark.quick
def test_the_fluid_order_declares_disputes_reorders_and_resolves(bridge, gm_at, player_at):
    # A d1 can never beat or tie d4+1, so the roll is digital and its winner known.
    mara, zombie = combatant("mara", "pc", "mia", agility_die="d4+1"), combatant("zombie", agility_die="d1")
    fight = Fight(bridge, "fluid", mara, zombie, combatant("rat"))
    fight.do("start")
    gm, mia = gm_at(fight), player_at(fight, "mia")

    with gm.clicks(1):
        gm.page.get_by_label("Zombie: What").fill("grabs Mara")
        gm.press("declare", actor="zombie")
    with mia.clicks(1):
        mia.page.get_by_label("What").fill("backs away")
        mia.press("declare")
    gm.sees("zombie:1 mara:1")
    with gm.clicks(1):
        gm.press("declare", actor="rat")

    with gm.clicks(3):
        gm.card("zombie").click()
        gm.card("mara").click()
        gm.offer("dispute").hover()
        expect(gm.hint).to_contain_text("100%")
        gm.press("dispute")
    mia.sees("mara:1 zombie:1 rat:1")
    gm.card("rat").drag_to(gm.card("mara"))
    for device in (mia, gm):
        device.sees("rat:1 mara:1 zombie:1")

    with gm.clicks(1), gm.step():
        gm.page.get_by_role("button", name="Resolve").click()
    mia.sees("mara:1 zombie:1")


def test_when_everyone_acts_together_the_gm_chooses_whom_to_act_for(bridge, gm_at):
    fight = trio_fight(bridge)
    fight.do("set_scale", scale="standard")
    gm = gm_at(fight)

    gm.page.get_by_role("group", name="Act for").get_by_role("button", name="Wolf").click()
    gm.press("spend", value=2)

    gm.sees("ana:0 bo:0 wolf:2")
