"""Overrides and preferences, through the menus and forms that the panel generates."""

from playwright.sync_api import expect

from driver import TRIO_ROLLS, Fight, creature, trio, trio_fight


def test_an_edit_starts_from_what_is_there_and_changes_only_what_was_touched(bridge, gm_at, player_at):
    fight = trio_fight(bridge)
    fight.do("edit", target="wolf", notes="Limps", alias="Shape")
    gm, ann = gm_at(fight), player_at(fight, "ann")
    gm.open_card("wolf")
    gm.offer("edit").click()
    expect(gm.dialog.get_by_label("Alias")).to_have_value("Shape")

    gm.dialog.get_by_label("Alias").fill("")
    gm.dialog.get_by_label("Played by").fill("ann, bob")
    gm.submit()

    expect(ann.card("wolf")).to_contain_text("Wolf (you)")
    wolf = fight.view()["combatants"][2]
    assert (wolf["notes"], wolf["owners"], wolf["side"]) == ("Limps", ["ann", "bob"], "npc")


def test_an_effect_is_put_on_a_card_with_its_end_and_taken_off_again(bridge, gm_at):
    gm = gm_at(trio_fight(bridge))
    gm.open_card("wolf")
    gm.offer("add_effect").click()
    gm.dialog.get_by_label("Or a name of your own").fill("Blinded")
    expect(gm.dialog.get_by_label("Time on the clock, in seconds")).to_have_count(0)
    gm.dialog.locator("[name=until]").select_option("clock")
    gm.dialog.get_by_label("Time on the clock, in seconds").fill("20")
    gm.submit()

    gm.open_card("wolf")
    expect(gm.creature).to_contain_text("Blinded until 0:20")
    gm.button("End: Blinded").click()

    expect(gm.card("wolf")).not_to_contain_text("Blinded")


def test_everyone_sees_the_clock(bridge, player_at):
    fight = trio_fight(bridge)
    heading = player_at(fight, "ann").page.locator("[data-heading]")

    for seconds, shown in ((12, "0:12"), (610, "10:10"), (3_900, "1:05:00"), (183_600, "2 d 3:00:00")):
        fight.do("set_clock", seconds=seconds)
        expect(heading).to_have_text(f"Home Defiant · Encounter Time · {shown}")


def test_a_player_gives_a_standing_order_and_is_not_asked_again(bridge, player_at):
    fight = Fight(bridge, "home-defiant", creature("ana", "pc", "ann", health=9), creature("wolf"))
    fight.do("start", rolls={"ana": [1], "wolf": [3]})
    ann = player_at(fight, "ann")
    ann.button("More about Ana").tap()
    ann.offer("prefer").tap()
    ann.dialog.get_by_role("combobox", name="Dodge").select_option("always")
    ann.submit()

    fight.do("attack.strike", "wolf", target="ana", rolls={"wolf": [4], "ana": [1]})

    ann.sees("wolf:0 ana:2")
    expect(ann.page.locator("[data-prompt]")).to_have_count(0)


def test_a_card_is_dragged_ahead_within_its_slot(bridge, gm_at):
    fight = Fight(bridge, "home-defiant", *trio())
    fight.do("start", rolls=TRIO_ROLLS | {"wolf": [2]})
    gm = gm_at(fight)
    gm.sees("ana:0 bo:1 wolf:1")

    gm.card("wolf").drag_to(gm.card("bo"))

    gm.sees("ana:0 wolf:1 bo:1")


def test_changing_the_game_keeps_the_roster_and_asks_only_for_its_stats(bridge, gm_at):
    gm = gm_at(Fight(bridge, "home-defiant", creature("ana", "pc", spd=3), creature("wolf")))
    gm.offer("set_game").click()
    gm.dialog.get_by_label("Game").select_option("echelon")
    gm.submit()

    blanks = gm.page.locator("[data-prompt=stats] input")
    expect(blanks).to_have_accessible_name("Wolf: SPD")
    blanks.fill("5")
    gm.key("Enter")
    gm.press("start")

    gm.sees("wolf:2 ana:4")


def test_a_refusal_names_the_blank_as_its_form_does(bridge, gm_at):
    gm = gm_at(trio_fight(bridge))
    gm.from_menu("Schedule an event")
    gm.dialog.get_by_label("What").fill("The roof falls")

    gm.dialog.locator("[type=submit]").click()

    expect(gm.alert).to_contain_text("In how many slots: Give either")
