"""Serves the fake of PlanarAlly's mod API with the mod that the bridge packs."""

import io
import json
import shutil
import threading
import uuid
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from browser.planarally.tabs import Tab


class Files(SimpleHTTPRequestHandler):
    def guess_type(self, path):
        """Windows takes types from its registry, where they are often wrong."""
        return {".js": "text/javascript", ".css": "text/css"}.get(Path(path).suffix, "text/html")

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 64


@pytest.fixture(scope="session")
def fake_address(bridge, tmp_path_factory):
    site = shutil.copytree(Path(__file__).parent / "fake", tmp_path_factory.mktemp("planarally") / "site")
    mod = bridge.call("GET", "/planarally/turnline.pam", key=None).content
    zipfile.ZipFile(io.BytesIO(mod)).extractall(site / "mod")
    with Server(("127.0.0.1", 0), partial(Files, directory=site)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


class FakeTab(Tab):
    def enter(self, user, campaign, tokens):
        self.page.evaluate("(given) => fake.enter(...given)", [user, campaign, tokens])

    def load(self, location, tokens):
        self.page.evaluate("(given) => fake.load(...given)", [location, tokens])

    def change(self, name, /, **changes):
        self.look(f"void Object.assign(shape({name!r}), {json.dumps(changes)})")

    def pass_time(self, seconds):
        """Lets the mod poll for that long, and the bridge hear all that it sent."""
        self.page.clock.run_for(seconds * 1000)
        self.go("Players’ links")
        self.dock.get_by_text("Send each player").wait_for()
        self.click("Track")


@pytest.fixture
def campaign():
    return f"c{uuid.uuid4().hex[:8]}"


@pytest.fixture
def visit(new_page, bridge, fake_address, campaign):
    """Opens one user's tab on this test's campaign, with these tokens on its map."""

    def open_tab(user, tokens, lang=None):
        tab = FakeTab(new_page(), bridge)
        tab.page.clock.install()
        if lang:
            tab.page.add_init_script(f"localStorage.setItem('locale', {lang!r})")
        tab.page.goto(fake_address)
        tab.enter(user, campaign, tokens)
        return tab

    return open_tab
