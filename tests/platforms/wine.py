"""A Windows computer made with Wine. Its browser only notes the addresses that it is asked to open."""

import os
import subprocess

from tools import need

# Python under Wine dies at once unless its streams are pipes. `exec` lets a kill reach the program itself.
THROUGH_PIPES = 'exec "$@" < <(:) > >(cat) 2>&1'
# Rust's libraries need this function of Windows 10's. Wine 8 has it only under an older name.
RANDOM_BYTES = "LIBRARY bcryptprimitives\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"


def loader():
    """At random addresses, Wine's heap may cover a page that Windows needs, so a program dies silently."""
    fixed = [need("setarch"), "-R"]
    # Some containers forbid fixed addresses.
    is_allowed = subprocess.run([*fixed, "true"], capture_output=True).returncode == 0
    return [*(fixed if is_allowed else []), need("wine64")]


class Windows:
    def __init__(self, folder):
        self.drive, self.opened = folder / "prefix/drive_c", folder / "opened"
        self.opened.touch()
        browser = folder / "bin/xdg-open"
        browser.parent.mkdir()
        browser.write_text(f'#!/bin/sh\necho "$1" >> "{self.opened}"\n')
        browser.chmod(0o755)
        self.env = os.environ | {
            "WINEPREFIX": str(folder / "prefix"),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "mscoree=;mshtml=;wbemprox=;winedbg.exe=;winemenubuilder.exe=",
            "LC_ALL": "C.UTF-8",
            "PATH": f"{browser.parent}:{os.environ['PATH']}",
        }
        self.env.pop("TURNLINE_KEY", None)
        wine = loader()
        self.wine = [need("bash"), "-c", THROUGH_PIPES, "wine", *wine]
        (folder / "prefix").mkdir()
        # Wine's services would otherwise be started by a test's program, and hold its pipes open.
        subprocess.run([need("wineserver"), "--persistent"], env=self.env, check=True)
        for command in (["wineboot", "-i"], ["winecfg", "-v", "win10"]):
            subprocess.run([*wine, *command], env=self.env, check=True, stdout=subprocess.DEVNULL)
        (folder / "random.def").write_text(RANDOM_BYTES)
        library = self.drive / "windows/system32/bcryptprimitives.dll"
        link = [need("x86_64-w64-mingw32-ld"), "--shared", "-e", "0", folder / "random.def", "-o", library]
        subprocess.run(link, check=True)

    def install_python(self):
        """Gives an environment with Python on the path. Python 3.12 calls functions that Wine 8 lacks."""
        create = [need("micromamba"), "create", "-y", "-q", "-p", self.drive / "Python", "-c", "conda-forge"]
        create += ["--override-channels", "--platform", "win-64", "python=3.11"]
        subprocess.run(create, env=os.environ | {"CONDA_OVERRIDE_WIN": "10"}, check=True)
        return self.env | {"WINEPATH": r"C:\Python;C:\Python\Library\bin"}

    def run(self, *command, env=None, cwd=None):
        return subprocess.run(
            [*self.wine, *command], env=env or self.env, cwd=cwd, stdout=subprocess.PIPE, errors="replace"
        )

    def start(self, *command, env=None, cwd=None):
        return subprocess.Popen([*self.wine, *command], env=env or self.env, cwd=cwd)

    def pages(self):
        return self.opened.read_text().splitlines()

    def shut_down(self):
        """Ends the programs of this prefix alone."""
        subprocess.run([need("wineserver"), "--kill"], env=self.env)
