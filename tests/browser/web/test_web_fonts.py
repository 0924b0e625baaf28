"""The panel uses whichever font a device has, and those differ in width."""

from base64 import b64encode
from pathlib import Path

import font_roboto
import pytest
from playwright.sync_api import expect

from driver import Fight

USE_FONT = """async ([encoded, sizeAdjust]) => {
  const bytes = Uint8Array.from(atob(encoded), (letter) => letter.charCodeAt(0));
  document.fonts.add(await new FontFace("Inter", bytes, { sizeAdjust }).load());
}"""


@pytest.mark.parametrize("width", ["100%", "116%"], ids=["narrow", "as wide as DejaVu Sans"])
def test_a_casters_actions_fit_one_line_on_a_laptop(bridge, gm_at, width):
    sample = bridge.ask("GET", "/api/samples")["samples"][0]
    cast = [one for one in sample["combatants"] if one["name"] in ("Cy", "Wolf")]
    fight = Fight(bridge, sample["ruleset"], *cast, options=sample["options"], preset=sample["preset"])
    fight.do("start", rolls={"cy": [3], "wolf": [0]})
    gm = gm_at(fight, viewport={"width": 1366, "height": 768})
    gm.page.evaluate(USE_FONT, [b64encode(Path(font_roboto.Roboto).read_bytes()).decode(), width])

    first = gm.bar.get_by_role("button", name="Embers")
    expect(first).to_be_visible()
    for one, other in (
        (first, gm.button("More actions")),
        (gm.offer("spend", value=1), gm.offer("end_turn")),
    ):
        expect(other).to_be_in_viewport(ratio=1)
        assert other.bounding_box()["y"] == pytest.approx(one.bounding_box()["y"], abs=5)
