"""Programs that only some tests need. `.ci/run` installs them all, and there a missing one is a failure."""

import os
import shutil

import pytest

REQUIRED = bool(os.environ.get("TURNLINE_ALL_TOOLS"))
EVERYTHING = bool(os.environ.get("TURNLINE_ALL_TESTS"))
"""Whether this is `run.py test --all`."""


def need(program):
    """The path of a program. Debian keeps some outside an ordinary user's path."""
    if found := shutil.which(program) or shutil.which(program, path="/usr/sbin:/usr/lib/wine"):
        return found
    if REQUIRED:
        pytest.fail(f"{program} is not installed", pytrace=False)
    pytest.skip(f"needs {program}, which .ci/run installs")
