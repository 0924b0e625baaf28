"""Builds dist/Turnline-SYSTEM.zip, the download that needs no Python, for the system that this runs on."""

import platform
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Collection, Mapping
from importlib.metadata import Distribution, distribution, packages_distributions
from pathlib import Path
from tempfile import TemporaryDirectory

import PyInstaller.__main__
from packaging.requirements import Requirement

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
SYSTEM = {"Darwin": "macOS"}.get(platform.system(), platform.system())
DATA = {
    "manifests": "turnline/bundled/manifests",
    "vtt_module": "turnline/bundled/vtt_module",
    "LICENSE": "turnline/bundled",
    "bridge/turnline/recap/templates": "turnline/recap/templates",
}
# Readline would bring the GPL's terms with it, and the others are large and unused.
UNWANTED = ("readline", "curses", "tkinter", "_testcapi", "gevent.tests", "gevent.testing")
FLAGS = {"Windows": ["--icon", str(HERE / "turnline.ico")], "Linux": ["--strip"]}


def freeze(work: Path, bundled: Collection[str]) -> Path:
    """Builds a folder rather than one file, which would unpack itself at every start."""
    # Some libraries use another if they find it installed. Only those whose licences we ship may go in.
    others = [name for name, owners in packages_distributions().items() if set(owners).isdisjoint(bundled)]
    PyInstaller.__main__.run(
        [
            str(HERE / "start.py"),
            *("--name", "turnline", "--log-level", "ERROR", "--noupx", "--paths", str(ROOT / "bridge")),
            *("--distpath", str(work / "frozen"), "--workpath", str(work / "build"), "--specpath", str(work)),
            *("--collect-submodules", "turnline", "--copy-metadata", "turnline"),
            *FLAGS.get(SYSTEM, ()),
            *(f"--add-data={ROOT / source}:{target}" for source, target in DATA.items()),
            *(f"--exclude-module={name}" for name in (*UNWANTED, *others)),
        ]
    )
    folder = (work / "frozen" / "turnline").rename(work / "Turnline")
    # These records of the installation name the folder that it was built in.
    for name in ("direct_url.json", "RECORD"):
        for record in folder.glob(f"_internal/turnline-*.dist-info/{name}"):
            record.unlink()
    return folder


def libraries(name: str) -> dict[str, Distribution]:
    """A library and all that it needs on this system."""
    library = distribution(name)
    found = {library.name: library}
    for needed in map(Requirement, library.requires or ()):
        if needed.marker is None or needed.marker.evaluate({"extra": ""}):
            found |= libraries(needed.name)
    return found


def add_licences(folder: Path, bundled: Mapping[str, Distribution]) -> None:
    folder.mkdir()
    shutil.copy(HERE / "Native libraries.txt", folder)
    homes = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    shutil.copy(next(path for home in homes for path in home.glob("LICENSE*.txt")), folder / "Python.txt")
    for name, library in bundled.items():
        texts = [
            file.read_binary()
            for file in library.files or ()
            if file.parts[0].endswith(".dist-info")
            and file.name.upper().startswith(("LICEN", "COPY", "NOTI"))
        ]
        if not texts:
            sys.exit(f"{name} has no licence file, so it cannot go into the download.")
        (folder / f"{name}.txt").write_bytes(b"\n\n".join(texts))


def pack(folder: Path) -> Path:
    chip = {"arm64": "-Apple-silicon", "x86_64": "-Intel"}[platform.machine()] if SYSTEM == "macOS" else ""
    target = ROOT / "dist" / f"Turnline-{SYSTEM}{chip}.zip"
    target.parent.mkdir(exist_ok=True)
    if SYSTEM == "macOS":
        # Python's framework is held together by links, which Python's own zip writer drops.
        subprocess.run(["ditto", "-c", "-k", "--keepParent", folder, target], check=True)
    else:
        shutil.make_archive(str(target.with_suffix("")), "zip", folder.parent, folder.name)
    return target


def main() -> None:
    bundled = libraries("turnline") | {"pyinstaller": distribution("pyinstaller")}
    with TemporaryDirectory() as work:
        folder = freeze(Path(work), bundled)
        add_licences(folder / "Licences", bundled)
        shutil.copy(HERE / "Read me.txt", folder)
        shutil.copytree(ROOT / "docs", folder / "Manual")
        target = pack(folder)
    print(f"Saved {target} ({target.stat().st_size / 1e6:.1f} MB).")


if __name__ == "__main__":
    main()
