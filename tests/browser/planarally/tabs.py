"""One person's tab on PlanarAlly, or on its fake. Both have the same globals for looking at the map."""

from playwright.sync_api import expect

from driver import OWNER, until

FIND = """const shape = (name) => [...idMap.values()].find(
    (each) => state.properties.readonly.data.get(each.id)?.name === name
); const everywhere = {ui: true, server: true}"""

TAGS = """((shape) => {
  const [texts, canvas] = [[], document.createElement("canvas").getContext("2d")];
  canvas.fillText = (text) => texts.push(text);
  for (const {render} of shape.dependentShapes) render(canvas, {topLeft: shape.center, w: 50, h: 50});
  return texts;
})"""


class Tab:
    def __init__(self, page, bridge):
        self.page, self.bridge = page, bridge
        self.dock = page.locator("#turnline-dock")
        self.panel = self.dock.locator(".tl-panel")
        self.names = self.panel.locator("[data-card][data-combatant] strong")
        self.active = self.panel.locator("[data-card][data-state=active] strong")
        self.problem = self.dock.get_by_role("alert")
        self.entries = page.locator(".ContextMenu li")

    # The dock

    def click(self, label):
        self.dock.get_by_role("button", name=label, exact=True).click()

    def go(self, label):
        """By its tab, or by the menu that the slim dock has in place of tabs."""
        tab = self.dock.get_by_role("button", name=label, exact=True)
        menu = self.panel.get_by_role("button", name="Encounter menu")
        tab.or_(menu).first.wait_for()
        if menu.is_visible():
            menu.click()
            self.page.locator(".tl-layer").get_by_role("button", name=label, exact=True).click()
        else:
            # A view may arrive at this moment, and hide the tab.
            self.dock.locator(".turnline-tabs").get_by_text(label, exact=True).dispatch_event("click")

    def paste(self, link):
        self.dock.get_by_label("Turnline link").fill(link)
        self.click("Connect")

    def paste_owners_link(self):
        self.paste(f"{self.bridge.url}/#key={OWNER}")
        expect(self.dock.locator(".turnline-tabs").get_by_text("Encounters")).to_be_attached()

    def make_link(self, user):
        self.go("Players’ links")
        self.click(f"Make a link: {user}")
        link = self.dock.get_by_role("textbox", name=f"Link for {user}").input_value()
        self.click("Track")
        return link

    def card(self, name):
        return self.panel.locator("[data-card]").filter(has=self.page.get_by_text(name, exact=True))

    def offer(self, action):
        return self.panel.locator(f'button[data-action="{action}"]')

    def sees(self, *names):
        """Exactly these are on the track, in any order."""
        until(lambda: set(self.names.all_inner_texts()) == set(names), what=f"the track to hold {names}")

    # The map

    def look(self, expression):
        """As from the console, where `shape(name)` is a token."""
        return self.page.evaluate(f"() => {{ {FIND}; return {expression}; }}")

    def until(self, condition):
        self.page.wait_for_function(f"() => {{ {FIND}; return {condition}; }}")

    def where(self, name):
        point = self.look(f"g2l(shape({name!r}).center)")
        return point["x"], point["y"]

    def square(self, name):
        """The column and row that a token stands in."""
        centre = self.look(f"shape({name!r}).center")
        return round(centre["x"] / 50 - 0.5, 1), round(centre["y"] / 50 - 0.5, 1)

    def sees_at(self, name, column, row):
        until(lambda: self.square(name) == (column, row), what=f"{name} to stand at {column}, {row}")

    def tags(self, name):
        """What is written under a token."""
        return self.look(f"{TAGS}(shape({name!r}))")

    def sees_marked(self, *names):
        marked = "[...idMap.values()].filter((each) => each.showHighlight)"
        named = f"{marked}.map(({{id}}) => state.properties.readonly.data.get(id).name)"
        self.page.mouse.move(0, 400)
        self.until(f"{named}.sort().join() === {','.join(sorted(names))!r}")

    def open_menu(self, name):
        self.page.mouse.click(*self.where(name), button="right")

    def choose(self, name, entry):
        self.open_menu(name)
        self.entries.get_by_text(entry, exact=True).click()

    def drag(self, name, columns, rows):
        """Off centre, because PlanarAlly throws on a drag straight down from a token's very middle."""
        cell = 50 * self.look("state.position.readonly.zoom")
        x, y = (at + off for at, off in zip(self.where(name), (3, 5), strict=True))
        self.page.mouse.move(x, y)
        self.page.mouse.down()
        self.page.mouse.move(x + columns * cell + 1, y + rows * cell + 2, steps=4)
        self.until(f"Math.abs(g2l(shape({name!r}).center).x - {x + columns * cell}) < 9")
        self.page.mouse.up()

    # The bridge

    def encounter(self):
        """The path of the latest encounter at this campaign's table."""
        table = self.look("`${state.game.raw.roomCreator}/${state.game.raw.roomName}`")
        listed = self.bridge.ask("GET", f"/api/encounters?table={table}")["encounters"]
        return f"/api/encounters/{listed[0]['id']}"

    def combatants(self):
        return {one["name"]: one for one in self.bridge.ask("GET", self.encounter())["combatants"]}

    def journal(self):
        return [line["text"] for line in self.bridge.ask("GET", self.encounter())["journal"]]

    def command(self, action, actor=None, rolls=None, **args):
        """A command of the GM's from outside the page, which is how a test chooses the dice."""
        known = self.combatants()
        command = {
            "action": action,
            "actor": actor and known[actor]["id"],
            "args": args | ({"target": known[args["target"]]["id"]} if "target" in args else {}),
            "rolls": {known[name]["id"]: results for name, results in (rolls or {}).items()},
        }
        return self.bridge.ask("POST", f"{self.encounter()}/commands", command)
