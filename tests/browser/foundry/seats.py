"""One person's tab on the double: what they see in it and what they do with it."""

import re

from playwright.sync_api import expect

from browser.foundry.server import CELL

API = "game.modules.get('turnline').api"


class Seat:
    def __init__(self, page):
        self.page = page
        self.panel = page.locator(".turnline-panel-host")
        self.hud = page.locator("#token-hud")
        self.setup = page.locator("#turnline-setup")
        self.chat = page.locator("#chat .chat-message")
        self.rows = page.locator("#combat .token-name")
        self.current_row = page.locator("#combat .combatant.active .token-name")
        self.names = self.panel.locator("[data-card]:not(.tl-bench *) strong")
        self.active = self.panel.locator("[data-card][data-state=active] strong")
        self.menu = page.locator(".tl-layer").get_by_role("dialog")
        self.refusal = page.locator(".tl-layer [role=alert]")

    # The panel

    def card(self, name):
        return self.panel.locator("[data-card]").filter(has=self.page.get_by_text(name, exact=True))

    def offer(self, action, within=None):
        return (within or self.panel).locator(f'button[data-action="{action}"]')

    def spend(self, slots, within=None):
        (within or self.panel).locator(f'button[data-action="spend"][data-value="{slots}"]').click()

    def sees_turn_of(self, name):
        """On the track, and in Foundry's own tracker."""
        expect(self.active).to_have_text([name])
        expect(self.current_row).to_have_text(name)

    def has_spent(self, slots):
        expect(self.panel.get_by_role("img", name=f"{slots} of 6").first).to_be_visible()

    def sees_status(self, state):
        expect(self.panel.locator("[data-status]")).to_have_attribute("data-status", state)

    # Foundry

    def click(self, label):
        self.page.get_by_role("button", name=label, exact=True).click()

    def token(self, id):
        return self.page.locator(f'[data-token="{id}"]')

    def target(self, id, too=False):
        self.token(id).hover()
        self.page.keyboard.press("Shift+T" if too else "t")

    def drag(self, id, columns, rows=0):
        box = self.token(id).bounding_box()
        x, y = box["x"] + CELL / 2, box["y"] + CELL / 2
        self.page.mouse.move(x, y)
        self.page.mouse.down()
        self.page.mouse.move(x + columns * CELL, y + rows * CELL)
        self.page.mouse.up()

    def sees_at(self, id, column, row):
        self.until(
            f"(({{x, y}}) => x === {column * CELL} && y === {row * CELL})(canvas.scene.tokens.get('{id}'))"
        )

    def sees_token(self, id, look, on=True):
        has_look = re.compile(rf"\b{look}\b")
        token = expect(self.token(id))
        token.to_have_class(has_look) if on else token.not_to_have_class(has_look)

    def run(self, script, value=None):
        """As from the console, where `token(id)` is a token's document. Gives nothing back."""
        find = "const token = (id) => game.scenes.map((scene) => scene.tokens.get(id)).find(Boolean)"
        self.page.evaluate(f"async (value) => {{ {find}; await {script}; }}", value)

    def open_setup(self):
        """As Foundry's settings window does."""
        self.run("new (game.settings.menus.get('turnline.setup').type)().render(true)")

    def set(self, setting, value):
        self.run(f"game.settings.set('turnline', '{setting}', value)", value)

    def until(self, condition):
        self.page.wait_for_function(condition)

    def has_health(self, id, health):
        self.until(f"canvas.scene.tokens.get('{id}').actor.system.hp.value === {health}")

    def turn_events(self, count):
        """The turn events that the game system has seen since this was last asked."""
        self.until(f"double.turnEvents.length >= {count}")
        return self.page.evaluate("double.turnEvents.splice(0)")

    @property
    def notices(self):
        return self.page.evaluate("double.notices")

    def is_told(self, text):
        self.page.wait_for_function("(text) => double.notices.some((each) => each.includes(text))", arg=text)

    # The macro API

    @property
    def view(self):
        return self.page.evaluate(f"{API}.view()")

    def view_until(self, condition):
        self.until(f"((view) => view && ({condition}))({API}.view())")

    def id(self, token):
        """The bridge's id for a token's combatant."""
        find = f"{API}.view()?.combatants.find((each) => each.token?.endsWith('.{token}'))?.id"
        return self.page.wait_for_function(find).json_value()

    def send(self, action, actor=None, rolls=None, **args):
        """A command as a macro sends it, with tokens' ids for the actor, the target and the rollers."""
        if "target" in args:
            args["target"] = self.id(args["target"])
        command = {
            "action": action,
            "actor": actor and self.id(actor),
            "args": args,
            "rolls": {self.id(token): given for token, given in (rolls or {}).items()},
        }
        rev = self.view["rev"]
        failure = self.page.evaluate(f"(command) => {API}.send(command).catch((failure) => failure)", command)
        assert failure is None, failure
        self.view_until(f"view.rev > {rev}")
