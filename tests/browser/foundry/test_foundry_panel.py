"""The panel inside Foundry: chat, dice, alerts, its frame, its keys and the macro API."""

import json
import re
from pathlib import Path

from playwright.sync_api import expect

from browser.foundry.seats import API

MODULE = Path(__file__).parents[3] / "vtt_module"
COUNT_CHIMES = """window.chimes = 0; OscillatorNode.prototype.start = () => chimes++;
    OscillatorNode.prototype.stop = () => {}"""


def test_public_rolls_go_to_chat_once_and_are_marked_when_undone(mill):
    mill.documents["Scene.mill.Token.wolf"]["hidden"] = True
    gm, ann = mill.begin(), mill.join("ann")
    expect(ann.chat).to_have_count(1)
    gm.send("attack.strike", "ana", target="raider", rolls={"ana": [3], "raider": [1]})
    expect(ann.chat.nth(1)).to_contain_text("3 hits")
    gm.send("undo")
    expect(ann.chat.nth(1)).to_contain_text("Undone")
    gm.send("redo")
    expect(ann.chat.nth(1)).not_to_contain_text("Undone")

    gm.run("game.messages.contents[0].delete()")
    gm.page.reload()
    gm.page.wait_for_function("window.double")
    gm.send("attack.strike", "ana", target="raider", rolls={"ana": [1], "raider": [1]})
    expect(ann.chat.last).not_to_contain_text("3 hits")
    expect(ann.chat).to_have_count(2)
    assert "Wolf" not in json.dumps([write for write in mill.writes if "ChatMessage" in str(write)])
    journal = mill.ask("GET", f"/encounters/{gm.view['id']}/journal")["lines"]
    assert any(line["kind"] == "roll" and "Wolf" in line["text"] for line in journal)


def test_foundrys_dice_roll_in_chat_for_a_pc_and_out_of_sight_for_an_npc(mill):
    mill.setting("chat", False)
    gm, ann = mill.begin(), mill.join("ann")
    gm.send("prefer", targets=[gm.id("ana"), gm.id("raider")], dice="tabletop")
    ann.run("double.loadedDice.push(6, 5, 4, 4, 1)")  # Might 3 + Martial 2: four hits
    gm.run("double.loadedDice.push(1, 2, 6)")  # Dexterity 1 + Survival 2: one hit

    ann.target("raider")
    ann.offer("attack.strike").click()
    ann.click("Roll")
    gm.panel.locator(f'form[data-actor="{gm.id("raider")}"] button').click()
    gm.has_health("raider", 2)
    assert [message["rolls"] for message in mill.all("ChatMessage")] == [[{"formula": "5d6", "total": 20}]]


def test_each_alert_comes_once_and_removing_monsters_repeats_none(mill):
    mill.token("pup", "wolf", (9, 9), name="Pup")
    mill.combat("fight", "ana", "raider", "bo", "wolf", "pup")
    gm = mill.begin({"raider": [5], "ana": [4], "bo": [3], "wolf": [2], "pup": [1]})
    ann, ben = mill.join("ann"), mill.join("ben")
    for seat in (ann, ben):
        seat.sees_turn_of("Raider")
        seat.page.evaluate(COUNT_CHIMES)
        seat.page.mouse.click(900, 900)
    ann.set("sound", True)

    gm.spend(6)
    ann.is_told("Your turn, Ana.")
    ben.is_told("You are next, Bo.")
    gm.run("token('wolf').delete()")
    gm.run("token('pup').delete()")
    for seat in (ann, ben):
        expect(seat.names).to_have_text(["Ana", "Bo", "Raider"])
    assert (ann.notices, ben.notices) == (["Your turn, Ana."], ["You are next, Bo."])
    assert (ann.page.evaluate("chimes"), ben.page.evaluate("chimes")) == (1, 0)


def test_the_track_docks_floats_hides_and_follows_the_theme_and_the_keys(mill):
    gm = mill.begin()
    dock, window = gm.page.locator("#turnline-dock"), gm.page.locator("#turnline-window")
    expect(dock.locator("[data-shape=slim]")).to_be_visible()
    box = dock.bounding_box()
    assert box["y"] < 20
    assert box["x"] + box["width"] <= gm.page.locator("#sidebar").bounding_box()["x"]
    for theme in ("light", "dark"):
        gm.run("(document.body.className = value)", f"theme-{theme}")
        expect(dock.locator(".tl-panel")).to_have_css("color-scheme", theme)

    gm.page.keyboard.press("Shift+K")
    expect(window.locator("[data-shape=full]")).to_be_visible()
    expect(dock).to_have_count(0)
    gm.click("Close Window")
    gm.page.keyboard.press("Shift+J")
    expect(gm.current_row).to_have_text("Ana")
    gm.until("game.time.worldTime === 1")
    gm.page.keyboard.press("Shift+B")
    gm.until("game.time.worldTime === 0")
    expect(window).to_have_count(0)
    gm.page.keyboard.press("Shift+L")
    expect(window).to_be_visible()

    if mill.generation >= 14:
        with gm.page.expect_popup() as detached:
            gm.click("Detach")
        expect(detached.value.locator("#turnline-window")).to_be_in_viewport(ratio=1)
        detached.value.locator('[data-action="spend"][data-value="6"]').click()
        expect(gm.current_row).to_have_text("Raider")
        expect(detached.value.locator("[data-state=active] strong")).to_have_text("Raider")


RELEASED_MACRO = """const turnline = game.modules.get("turnline").api;
const { actor } = turnline.view().turns[0];
await turnline.send({ action: "spend", actor, args: { slots: 3 } });
"""
"""The manuals of releases 1.0 and 2.0 both show this macro, and the calls and hooks that are tried below."""


def test_macros_read_send_and_hear_with_their_users_rights(mill):
    gm, ann = mill.begin(), mill.join("ann")
    ann.sees_turn_of("Ana")
    ann.run(
        "Hooks.on('turnline.turn', (view, combat) => (window.turns ??= []).push([view.waiting, combat.id]))"
    )
    ann.run("Hooks.on('turnline.view', (view) => (window.rev = view.rev))")
    ann.run("Hooks.on('turnline.status', ({state}) => (window.state = state))")

    assert ann.page.evaluate(f"{API}.send({{action: 'end'}}).catch(({{code}}) => code)") == "forbidden"
    assert ann.page.evaluate(f"{API}.press('end')") is False
    assert RELEASED_MACRO in (MODULE.parent / "docs/foundry.md").read_text("utf-8")
    ann.page.evaluate(f"async () => {{ {RELEASED_MACRO} }}")
    ann.sees_turn_of("Raider")
    assert ann.page.evaluate("turns") == [["Waiting for Raider.", "fight"]]
    assert ann.page.evaluate("rev") == ann.view["rev"]
    assert ann.page.evaluate(f"{API}.view(game.combat).id") == ann.view["id"]
    ann.run(f"{API}.toggle()")
    expect(ann.panel).to_have_count(0)
    ann.run(f"{API}.toggle()")
    expect(ann.panel).to_be_visible()

    gm.sees_turn_of("Raider")
    assert gm.page.evaluate(f"{API}.press('next')") is True
    ann.sees_turn_of("Bo")
    gm.sees_turn_of("Bo")
    gm.run(f"{API}.send({{action: 'undo'}}, game.combat)")
    ann.sees_turn_of("Raider")
    ann.run("double.disconnect()")
    assert ann.page.evaluate(f"{API}.status().reason")
    assert ann.page.evaluate(f"[state, {API}.status().state]") == ["offline", "offline"]


def test_every_word_that_the_foundry_module_names_is_in_its_language_file():
    def keys(tree, prefix=""):
        for name, value in tree.items():
            yield from keys(value, f"{prefix}{name}.") if isinstance(value, dict) else [prefix + name]

    words = {}
    for part in ("Foundry", "Tabletop"):
        words |= json.loads((MODULE / f"lang/{part.lower()}/en.json").read_text("utf-8"))["TURNLINE"][part]
    source = "".join(path.read_text("utf-8") for path in (MODULE / "foundry").rglob("*.js"))
    named = set(
        re.findall(
            r'(?:say\("|"TURNLINE\.Foundry\.|"(?=(?:Setup|Relay|Tracker|Choice|Sheets)\.))([\w.]+)"', source
        )
    )
    diagnosis = (MODULE / "tabletop/diagnosis.js").read_text("utf-8")
    named |= {
        f"Cause.{cause}" for cause in re.findall(r'"(\w+)"', re.search(r"{([^{]*)} Cause", diagnosis)[1])
    }
    settings = re.findall(r'"turnline\.(\w+)": boolean', (MODULE / "foundry/foundry.d.ts").read_text("utf-8"))
    named |= {f"Settings.{setting}.{part}" for setting in settings for part in ("Name", "Hint")}
    assert len(named) > 60
    assert named - set(keys(words)) == set()
