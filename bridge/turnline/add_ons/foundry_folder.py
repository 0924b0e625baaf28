"""Finds the module's place in Foundry's data folder on this computer, and puts it there."""

import json
import os
import shutil
import sys
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Literal

from ..engine.errors import Refusal, invalid
from ..engine.text import t
from . import packing


def usual_folders(platform: str = sys.platform) -> list[Path]:
    if platform == "win32":
        return [Path(os.environ.get("LOCALAPPDATA") or Path.home() / "AppData/Local", "FoundryVTT")]
    if platform == "darwin":
        return [Path.home() / "Library/Application Support/FoundryVTT"]
    return [Path.home() / ".local/share/FoundryVTT", Path.home() / "FoundryVTT", Path("/local/FoundryVTT")]


def find(named: Path | str | None) -> Path:
    """Where the module belongs. People also name `Data` or `Data/modules`, so those will do."""
    if not named:
        roots = [_moved(folder) or folder for folder in usual_folders()]
    else:
        named = Path(named).expanduser().absolute()
        above = {"data": named.parent, "modules": named.parent.parent}.get(named.name.lower())
        # A folder mounted in Docker records the path that it has in there, so its own `Data` comes last.
        roots = [root for root in (_moved(named), named, above) if root]
    for root in roots:
        if (root / "Data").is_dir():
            return root / "Data" / "modules" / "turnline"
    raise invalid(t("There is no Foundry data in {named}.", named=named or " or ".join(map(str, roots))))


def _moved(folder: Path) -> Path | None:
    """Foundry leaves a pointer in the usual folder when its data is moved."""
    try:
        return folder / (json.loads((folder / "Config" / "options.json").read_bytes())["dataPath"] or "")
    except (OSError, ValueError, LookupError, TypeError):
        return None


def state(folder: Path) -> Literal["missing", "outdated", "current"]:
    """The manifest holds an address, and Foundry may rewrite it, so only its version counts."""
    if not folder.is_dir():
        return "missing"
    files = packing.foundry_files("")
    del files["module.json"]
    try:
        same = all((folder / name).read_bytes() == content for name, content in files.items())
        installed = json.loads((folder / "module.json").read_bytes())["version"]
    except (OSError, ValueError, LookupError, TypeError):
        return "outdated"
    return "current" if same and installed == version("turnline") else "outdated"


def install(folder: Path, address: str) -> None:
    try:
        _replace(folder, packing.foundry_files(address))
    except OSError as error:
        cause = t(
            "Turnline cannot write {folder}: {cause}. Close Foundry and try again.",
            folder=folder,
            cause=error.strerror,
        )
        raise Refusal(cause, code="unavailable") from None


def _replace(folder: Path, files: Mapping[str, bytes]) -> None:
    """Builds the module aside and swaps it in, so that no stale file or half a module is ever left."""
    aside = folder.with_name(f".turnline-{os.getpid()}")
    try:
        for name, content in files.items():
            (aside / "new" / name).parent.mkdir(parents=True, exist_ok=True)
            (aside / "new" / name).write_bytes(content)
        if os.path.lexists(folder):
            folder.rename(aside / "old")
        try:
            (aside / "new").rename(folder)
        except OSError:
            if os.path.lexists(aside / "old"):
                (aside / "old").rename(folder)
            raise
    finally:
        shutil.rmtree(aside, ignore_errors=True)
