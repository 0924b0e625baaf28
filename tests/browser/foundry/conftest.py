"""A world on the Foundry double, with the module installed from a real bridge."""

import pytest

from browser.foundry.mill import Mill
from tools import EVERYTHING

USUAL_SHAPES = ["v13", "v14-contrary"] if EVERYTHING else ["v14-contrary"]
"""The two cover both versions, and each switch both ways. Without `--all`, one keeps the suite short."""


@pytest.fixture(params=USUAL_SHAPES)
def shape(request):
    return request.param


def open_mill(browser, shape, bridge):
    mill = Mill(browser, shape, bridge)
    yield mill
    mill.close()
    assert not mill.errors, "\n".join(mill.errors)


@pytest.fixture
def mill(browser, shape, bridge):
    yield from open_mill(browser, shape, bridge)


@pytest.fixture
def fragile_mill(browser, shape, own_bridge):
    """On a bridge that the test may stop."""
    yield from open_mill(browser, shape, own_bridge)
