"""These tests take several minutes and large programs, so only `run.py test --all` runs them."""

import pytest

from tools import EVERYTHING


@pytest.fixture(scope="session", autouse=True)
def only_when_asked():
    if not EVERYTHING:
        pytest.skip("needs Wine, Firefox, WebKit or a frozen build: run `python3 run.py test --all`")
