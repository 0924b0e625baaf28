"""Times the GM's page in Chromium, from a click on "spend 3" until the new track is on screen."""

import os
import shutil

from playwright.sync_api import sync_playwright

BUTTON = 'button[data-action="spend"][data-value="3"]'
ONE_CLICK = """(button) => new Promise((resolve) => {
  const panel = document.querySelector("[data-rev]");
  const [began, rev] = [performance.now(), panel.dataset.rev];
  const watcher = new MutationObserver(() => {
    if (panel.dataset.rev === rev) return;
    watcher.disconnect();
    const drawn = performance.now() - began;
    // A task queued from an animation frame runs once that frame has been painted.
    requestAnimationFrame(() => setTimeout(() => resolve([performance.now() - began, drawn])));
  });
  watcher.observe(panel, { attributeFilter: ["data-rev"] });
  document.querySelector(button).click();
})"""


def click_to_paint(fight, clicks=20):
    """The times until paint, and until the page held the new track."""
    with sync_playwright() as playwright:
        program = os.environ.get("TURNLINE_BROWSER") or shutil.which("chromium")
        page = playwright.chromium.launch(executable_path=program).new_page()
        page.goto(f"{fight.bridge.url}/#key={fight.keys[0]}&encounter={fight.id}")
        timings = []
        for _ in range(clicks):
            # As at a table: the pointer has brought up a forecast, and the cards have come to rest.
            page.mouse.move(0, 0)
            page.locator(BUTTON).first.hover()
            page.wait_for_timeout(500)
            timings.append(page.evaluate(ONE_CLICK, BUTTON))
    return zip(*timings, strict=True)


SLOW_LINE = {"offline": False, "latency": 150, "downloadThroughput": 200_000, "uploadThroughput": 94_000}


def phone_arrivals(fight):
    """Milliseconds until a player's phone shows the fight: the first time, and again."""
    with sync_playwright() as playwright:
        program = os.environ.get("TURNLINE_BROWSER") or shutil.which("chromium")
        phone = playwright.chromium.launch(executable_path=program).new_context(
            viewport={"width": 390, "height": 760}
        )
        timings = []
        for _ in range(2):
            page = phone.new_page()
            line = phone.new_cdp_session(page)
            line.send("Network.enable")
            line.send("Network.emulateNetworkConditions", SLOW_LINE)
            page.goto(f"{fight.bridge.url}/#key={fight.keys[1]}", wait_until="commit")
            shown = page.wait_for_function("() => document.querySelector('[data-card]') && performance.now()")
            timings.append(shown.json_value())
    return timings
