import pytest
from hypothesis import HealthCheck, settings

from driver import ROOT, Bridge, trio_table

pytest_plugins = ["browser.chromium"]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

SLOW_FOLDERS = [ROOT / "tests" / name for name in ("browser", "faults", "platforms")]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A test that needs a browser or a bridge to break is slow, unless it is marked as quick."""
    for item in items:
        if any(map(item.path.is_relative_to, SLOW_FOLDERS)) and not item.get_closest_marker("quick"):
            item.add_marker("slow")


def _running(folder):
    bridge = Bridge(folder).start()
    yield bridge
    bridge.kill()
    assert "Traceback" not in bridge.log.read_text(), bridge.log.read_text()


@pytest.fixture(scope="session")
def bridge(tmp_path_factory):
    """A real bridge that tests share, each at a table of its own."""
    yield from _running(tmp_path_factory.mktemp("bridge"))


@pytest.fixture
def own_bridge(tmp_path):
    """A fresh bridge, for a test that restarts it or looks at all of it."""
    yield from _running(tmp_path)


@pytest.fixture
def table():
    """Ana is up in slot 0, with Bo on 1 and the wolf on 2. No server is involved."""
    return trio_table()
