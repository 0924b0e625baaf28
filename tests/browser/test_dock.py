"""The dock, mounted by the least host that there can be: a page with a map and keys of its own."""

from playwright.sync_api import expect

from browser.web.devices import Device
from driver import OWNER, Fight, creature

MAP = (1366 - 300) * 768
"""This much of a laptop's screen is left beside a tabletop's sidebar."""

MOUNT = """async (link) => {
  const [{mount}, {connect}, {wordsFrom}] = await Promise.all(
    ['panel', 'net/socket', 'core/words'].map((name) => import(`/static/ui/${name}.js`)));
  const words = wordsFrom(await (await fetch('/static/lang/en.json')).json());
  const element = document.createElement('div');
  document.body.replaceChildren(element);
  document.body.className = '';
  window.heard = [];
  for (const type of ['keydown', 'keyup']) addEventListener(type, ({key}) => heard.push(key));
  const host = {words, shape: 'slim', highlight: (tokens) => (window.lit = tokens)};
  window.panel = mount(element, connect({address: location.origin, ...link}), host);
}"""


def share(dock):
    box = dock.panel.bounding_box()
    return box["width"] * box["height"] / MAP


def test_the_dock_leaves_the_map_in_sight_and_keeps_its_keys_to_itself(bridge, new_page):
    fight = Fight(bridge, "home-defiant")
    stats = creature("any", health=9)["stats"]
    sides = {"ana": "pc", "wolf": "npc"} | {f"extra{n}": "npc" for n in range(18)}
    tokens = [{"id": id, "name": id.title(), "side": side, "stats": stats} for id, side in sides.items()]
    tabletop = fight.socket()
    tabletop.send(type="lease")
    assert tabletop.ask(type="tokens", id="all", encounter=fight.id, tokens=tokens)["type"] == "ack"
    tabletop.close()
    ids = {one["token"]: one["id"] for one in fight.view()["combatants"]}
    fight.do("start", rolls={id: [4 if token == "wolf" else 1] for token, id in ids.items()})
    page = new_page(viewport={"width": 1366, "height": 768})
    dock = Device(page, bridge.url, shows="form")
    page.evaluate(MOUNT, {"key": OWNER, "table": fight.table, "encounter": fight.id})

    dock.button("More actions").click()
    with dock.step():
        dock.dialog.get_by_role("button", name="Draw or stow").click()
    expect(dock.dialog).to_have_count(0)
    fight.do("adjust_health", targets=[ids["wolf"]], amount=-2)
    expect(page.locator("[data-outcome]")).to_contain_text("Wolf takes 2 damage")
    assert share(dock) <= 0.12

    fight.do("attack.strike", ids["wolf"], target=ids["ana"], rolls={ids["wolf"]: [4], ids["ana"]: [1]})
    dock.offer("answer").first.hover()
    expect(dock.hint).not_to_be_empty()
    prompt = page.locator("[data-prompt]").bounding_box()
    assert dock.hint.bounding_box()["y"] >= prompt["y"] + prompt["height"]
    assert share(dock) <= 0.18
    assert sorted(page.evaluate("lit")) == ["ana", "wolf"]
    fight.do("take_defaults")
    page.wait_for_function("() => lit.length === 0")

    page.evaluate("panel.setSelected(['ana', 'wolf'])")
    dock.card(ids["wolf"]).get_by_role("img", name="Health").click()
    expect(dock.dialog.get_by_role("heading")).to_have_text("Ana, Wolf")
    for key in ("Escape", "Tab", "Delete", "9", "ArrowLeft", "Space", "Escape", "Shift+K", "Escape"):
        page.keyboard.press(key)
    assert page.evaluate("heard") == ["Shift", "K", "K", "Shift", "Escape", "Escape"]


def test_a_players_dock_shows_who_is_up_who_is_next_and_her_own_among_forty(bridge, new_page):
    foes = [creature(f"foe{n}", health=3) | {"name": f"{chr(65 + n % 26)}{n}x"} for n in range(39)]
    fight = Fight(bridge, "home-defiant", creature("ana", "pc", "ann", health=9), *foes)
    fight.do(
        "start",
        rolls={"ana": [0], "foe0": [5], "foe1": [4], "foe2": [3]} | {one["id"]: [1] for one in foes[3:]},
    )
    fight.do("adjust_health", targets=["foe1"], amount=-3)
    page = new_page(viewport={"width": 1066, "height": 768})
    dock = Device(page, bridge.url, shows="form")
    page.evaluate(MOUNT, {"key": fight.invite("ann")["key"], "table": fight.table, "encounter": fight.id})

    for id in ("foe0", "foe2", "ana"):
        expect(dock.card(id)).to_be_in_viewport(ratio=1)
    expect(dock.card("foe1")).to_have_count(0)
