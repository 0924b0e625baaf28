"""A page of the web table, as the person who holds it uses it."""

import re
from contextlib import contextmanager

from playwright.sync_api import expect

from driver import OWNER, until

COUNT_CLICKS = "addEventListener('pointerdown', () => (window.clicks = (window.clicks ?? 0) + 1), true)"
ORDER = """cards => cards.map(card => [card.dataset.combatant, card.closest('[data-lane]')?.dataset.lane])"""


class Device:
    def __init__(self, page, link, shows="[data-status=online]"):
        self.page = page
        page.add_init_script(COUNT_CLICKS)
        page.goto(link)
        page.locator(shows).first.wait_for()
        self.panel = page.locator(".tl-panel")
        self.dialog = page.get_by_role("dialog")
        self.creature = page.get_by_role("region", name="Creature")
        self.alert = page.get_by_role("alert")
        self.hint = page.locator("[data-hint]")
        self.ghost = page.locator("[data-ghost]")
        self.journal = page.get_by_role("region", name="Journal")
        self.bar = page.get_by_role("region", name="Actions")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def offer(self, action, **marks):
        """Marks are `actor`, `value` (a quick number), `choice` and `repeat`."""
        wanted = "".join(
            f"[data-{name}]" if name == "repeat" else f'[data-{name}="{value}"]'
            for name, value in marks.items()
        )
        single = "" if "repeat" in marks else ":not([data-repeat])"
        return self.page.locator(f'button[data-action="{action}"]{wanted}{single}')

    def card(self, id):
        return self.page.locator(f'[data-card][data-combatant="{id}"]').first

    def token(self, id):
        return self.page.locator(f'[data-token="{id}"]')

    def carry(self, id, across, down, touch=False):
        """Holds a token so many spaces away, and gives a function that lets it go."""
        self.token(id).scroll_into_view_if_needed()
        box, mouse = self.token(id).bounding_box(), self.page.mouse
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        end = x + across * box["width"], y + down * box["height"]
        if not touch:
            mouse.move(x, y)
            mouse.down()
            mouse.move(*end, steps=2)
            return mouse.up
        finger = self.page.context.new_cdp_session(self.page)

        def send(kind, *points):
            at = [{"x": x, "y": y} for x, y in points]
            finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": at})

        send("touchStart", (x, y))
        send("touchMove", end)
        expect(self.page.locator("[data-landing]")).to_be_attached()
        return lambda: send("touchEnd")

    def drag(self, id, across, down, touch=False):
        with self.step():
            self.carry(id, across, down, touch)()

    def sees_at(self, id, x, y):
        expect(self.token(id)).to_have_accessible_name(re.compile(f"column {x + 1}, row {y + 1}\\b"))

    def rev(self):
        return self.panel.get_attribute("data-rev")

    @contextmanager
    def step(self):
        """Waits afterwards for the view that follows."""
        before = self.rev()
        yield
        expect(self.panel).not_to_have_attribute("data-rev", before)

    def press(self, action, **marks):
        with self.step():
            self.offer(action, **marks).click()

    def key(self, keys):
        with self.step():
            self.page.keyboard.press(keys)

    def open_card(self, id):
        self.card(id).click(button="right")

    def from_menu(self, name):
        self.button("Encounter menu").click()
        self.dialog.get_by_role("button", name=name).click()

    def submit(self):
        self.dialog.locator("[type=submit]").click()
        expect(self.dialog).to_have_count(0)

    @contextmanager
    def clicks(self, budget):
        """The task inside takes exactly this many clicks or taps."""
        self.page.evaluate("window.clicks = 0")
        yield
        assert self.page.evaluate("window.clicks") == budget

    def order(self):
        """Who is yet to act, with their lanes, as drawn."""
        drawn = self.page.locator(".tl-lanes [data-combatant]:not([data-state=done])").evaluate_all(ORDER)
        return " ".join(f"{id}:{lane}" if lane else id for id, lane in drawn)

    def sees(self, order):
        try:
            until(lambda: self.order() == order)
        except AssertionError:
            assert self.order() == order

    def sees_up(self, id):
        expect(self.page.locator("[data-state=active]")).to_have_attribute("data-combatant", id)

    def lacks(self, text):
        assert not re.search(text, self.page.content(), re.IGNORECASE)


def gm_link(fight):
    return f"{fight.bridge.url}/#key={OWNER}&table={fight.table}&encounter={fight.id}"


def page_link(bridge, table, page):
    return f"{bridge.url}/#key={OWNER}&table={table}&page={page}"
