"""The manual's links hold, its protocol page leaves nothing out, and that page's examples run."""

import json
import re

import pytest

import turnline
from driver import ROOT, Fight, creature
from turnline.engine.actions import ACTIONS
from turnline.service import history
from turnline.web.app import create_app

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
PROTOCOL = (ROOT / "docs" / "protocol.md").read_text("utf-8")


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for target in re.findall(r"\]\((?!https?:)([^)]+)\)", page.read_text("utf-8")):
        name, _, anchor = target.partition("#")
        path = page.parent / name if name else page
        assert path.exists(), target
        assert not anchor or anchor in anchors(path), target


def test_the_protocol_page_has_every_route_and_every_common_action():
    routes = {re.sub(r"<[^>]+>", "[A-Z]+", rule.rule) for rule in create_app(None).url_map.iter_rules()}
    assert [
        route for route in routes if not re.match("/(static|page)/", route) and not re.search(route, PROTOCOL)
    ] == []
    assert [action for action in (*ACTIONS, *history.ACTIONS) if f"`{action}`" not in PROTOCOL] == []


def test_the_protocol_pages_examples_run(bridge):
    document, start, spend = map(json.loads, re.findall(r"```json\n(.*?)```", PROTOCOL, re.DOTALL))
    fight = Fight.existing(bridge, "main", bridge.ask("POST", "/api/encounters", document)["id"])
    fight.do("add", combatant=creature("wolf"))
    bridge.ask("POST", f"{fight.path}/commands", start | {"rolls": start["rolls"] | {"wolf": [0]}})
    assert fight.queue(bridge.ask("POST", f"{fight.path}/commands", spend)) == [("wolf", 1), ("ana", 4)]


def test_the_reference_has_every_public_name_and_all_of_the_scene():
    code = " ".join(re.findall(r"`([^`]+)`", (ROOT / "docs" / "plugin-reference.md").read_text("utf-8")))
    names = [*turnline.__all__, *(name for name in dir(turnline.Scene) if not name.startswith("_"))]
    assert [name for name in names if not re.search(rf"\b{name}\b", code)] == []
