"""The module beside Foundry's own habits, a game system's, and other modules'."""

import pytest
from playwright.sync_api import expect

from browser.foundry.mill import OPENING
from driver import OWNER

HEAR_HOOKS = """['combatStart', 'combatTurn', 'combatRound'].forEach((hook) => Hooks.on(hook,
    (combat, {round}, options) =>
        double.turnEvents.push(`${hook} ${combat.round}>${round} ${options?.direction}`)))"""


@pytest.mark.parametrize("shape", ["v14"])
def test_the_dock_and_the_keys_get_on_with_a_carousel_and_with_core(mill):
    mill.packages.append("carousel")
    gm = mill.begin()
    gm.sees_turn_of("Ana")
    expect(gm.page.locator("#carousel")).to_be_visible()
    expect(gm.card("Ana")).to_be_visible()
    gm.until("document.querySelector('#turnline-dock').getBoundingClientRect().top >= 90")
    gm.page.keyboard.press("Shift+J")
    gm.view_until("view.seconds === 1")

    gm.card("Wolf").click()
    for key in ("Delete", "Backspace", "w", "q", "7", "9", "Tab", "Tab"):
        gm.page.keyboard.press(key)
    assert gm.page.evaluate("double.coreActions") == []
    gm.page.keyboard.press("Escape")
    gm.token("bo").hover()
    gm.page.keyboard.press("t")
    gm.sees_token("bo", "targeted")

    gm.page.keyboard.press("Shift+K")
    window = gm.page.locator("#turnline-window")
    expect(window.locator("[data-card]").first).to_be_visible()
    glyph = """(panel) => {
        panel.insertAdjacentHTML("afterbegin", "<input type=checkbox>");
        return getComputedStyle(panel.firstChild, "::before").content;
    }"""
    assert window.locator(".tl-panel").evaluate(glyph) == "none"
    gm.open_setup()
    gm.page.keyboard.press("Escape")
    expect(gm.setup).to_have_count(0)
    expect(window).to_be_visible()
    assert gm.view["seconds"] == 1


@pytest.mark.parametrize("shape", ["v13"])
def test_the_set_up_window_stays_on_a_small_screen_as_it_grows(mill):
    mill.forget_settings()
    gm = mill.join("gm")
    gm.page.set_viewport_size({"width": 1366, "height": 768})
    gm.setup.get_by_label("The bridge’s link").fill(f"{mill.bridge.url}/#key={OWNER}")
    gm.click("Connect")
    expect(gm.setup.get_by_role("button", name="Save")).to_be_in_viewport(ratio=1)
    gm.click("Save")
    gm.click("Run with Turnline")
    gm.id("wolf")
    assert not any(one.get("alias") for one in gm.view["combatants"])


@pytest.mark.parametrize("shape", ["v14"])
def test_a_systems_start_and_foundrys_hooks_run_and_its_own_pick_is_refused_with_a_reason(mill):
    mill.packages = ["picking-system"]
    mill.setting("game", "echelon")
    mill.defaults("echelon", automatic=False)
    gm = mill.join_paired()
    gm.run(HEAR_HOOKS)
    gm.click("Begin Combat")
    gm.sees_turn_of("Ana")
    heard = gm.turn_events(5)
    assert heard[:2] == ["prepare", "combatStart 0>1 undefined"]
    assert sorted(heard[2:]) == ["recover in round 1", "round 1", "start Ana"]

    gm.click("Next Turn")
    assert gm.turn_events(3) == ["combatTurn 1>1 1", "end Ana", "start Raider"]
    gm.click("Previous Turn")
    assert gm.turn_events(1) == ["combatTurn 1>1 -1"]
    gm.run("game.combat.pick('c-wolf')")
    gm.is_told("Turnline keeps this combat’s order")

    for name in ("Ana", "Raider", "Bo", "Wolf"):
        gm.sees_turn_of(name)
        gm.click("Next Turn")
    gm.offer("apply_totals").click()
    gm.offer("next_sequence").click()
    gm.until("double.turnEvents.includes('combatRound 1>2 1')")


@pytest.mark.parametrize(("shape", "engine"), [("v13", "replacing-engine"), ("v14", "yze-combat")])
def test_another_turn_engine_keeps_its_tracker(mill, engine):
    mill.packages.append(engine)
    gm = mill.begin()
    gm.click("Begin Combat")
    gm.click("Next Turn")
    gm.until("game.combat.turn === 1")
    expect(gm.active).to_have_text(["Ana"])
    assert [each[:30] for each in gm.notices] == ["Another package has taken over"] * (engine != "yze-combat")


@pytest.mark.parametrize("shape", ["v13"])
def test_a_teleport_to_another_scene_changes_nothing_but_the_place(mill):
    mill.put("Scene.cave", name="Cave")
    gm = mill.begin(OPENING)
    gm.send("attack.strike", "ana", target="raider", rolls={"ana": [1], "raider": [1]})
    before = gm.view
    gm.run("token('ana')._teleport(game.scenes.get('cave'))")
    gm.view_until(f"view.rev > {before['rev']}")
    gm.send("adjust_health", targets=[gm.id("ana")], amount=-1)
    gm.until("game.actors.get('ana').system.hp.value === 7")
    assert [one["id"] for one in gm.view["combatants"]] == [one["id"] for one in before["combatants"]]
    gm.has_spent(3)
    gm.run("game.scenes.get('cave').view()")
    gm.card("Ana").hover()
    expect(gm.page.locator(".token.hover")).to_have_count(1)
