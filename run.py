#!/usr/bin/env python3
"""Starts Turnline from this folder, after installing what it needs into .venv.

python3 run.py [arguments]         runs `turnline`; without arguments, the bridge
python3 run.py test                runs every rule's tests, and a browser journey for each main job
python3 run.py test --all          runs every test
python3 run.py test [arguments]    runs pytest on the tests that are named
python3 run.py package             builds the download for this system, in dist/
"""

import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = str(VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
OLDEST_PYTHON = (3, 11)


def works(*command: str) -> bool:
    """What it prints stays off standard output, which belongs to `turnline`."""
    try:
        return subprocess.call(command, cwd=ROOT, stdout=sys.stderr) == 0
    except OSError:
        return False


def install(extra: str) -> None:
    """Does nothing, and needs no network, until pyproject.toml changes or the folder moves."""
    digest = hashlib.sha256(bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    stamp = VENV / "installed.txt"
    done = stamp.read_text().split() if stamp.exists() and works(PYTHON, "-S", "-c", "") else []
    if digest + extra in done:
        return
    print("Installing what Turnline needs. This takes a minute; later starts are quick.", file=sys.stderr)
    has_pip = works(PYTHON, "-c", "import importlib.util as u, sys; sys.exit(not u.find_spec('pip'))")
    if not has_pip and not works(sys.executable, "-m", "venv", "--clear", str(VENV)):
        sys.exit(f"Python could not make {VENV}. On Debian or Ubuntu: sudo apt install python3-venv")
    quietly = ("--quiet", "--disable-pip-version-check")
    if not works(PYTHON, "-m", "pip", "install", *quietly, "--prefer-binary", "--editable", f".{extra}"):
        sys.exit("The installation failed. Check the internet connection, and start Turnline again.")
    # Python 3.11 reads this pointer in the system's code page, which garbles a folder such as C:\Users\Zoë.
    for pointer in VENV.glob("**/site-packages/*turnline.pth"):
        pointer.write_text(os.path.relpath(ROOT / "bridge", pointer.parent))
    stamp.write_text(" ".join({digest, digest + extra, *(one for one in done if one.startswith(digest))}))


def hand_over(*arguments: str) -> NoReturn:
    if os.name != "nt":
        os.execv(PYTHON, [PYTHON, *arguments])
    # Windows has no true exec. Ctrl-C reaches the child too, so wait for it to stop in its own time.
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.call([PYTHON, *arguments]))


def test(arguments: tuple[str, ...]) -> NoReturn:
    install("[test]")
    for_pytest = [one for one in arguments if one != "--all"]
    # Tests that are asked for by name may well need no browser.
    if not works(PYTHON, "tests/get_browser.py") and not for_pytest:
        sys.exit(1)
    if "--all" in arguments:
        os.environ["TURNLINE_ALL_TESTS"] = "1"
    elif not for_pytest:
        for_pytest = ["-m", "not slow"]
    os.chdir(ROOT)
    hand_over("-m", "pytest", "-n", "2", "--dist", "loadfile", *for_pytest)


def main(*arguments: str) -> None:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("Turnline needs Python 3.11 or newer. Get it from https://www.python.org/downloads/")
    if arguments == ("package",):
        install("[package]")
        hand_over("-P", str(ROOT / "bridge/download/build.py"))
    if arguments[:1] != ("test",):
        install("")
        hand_over("-P", "-m", "turnline", *arguments)
    test(arguments[1:])


if __name__ == "__main__":
    main(*sys.argv[1:])
