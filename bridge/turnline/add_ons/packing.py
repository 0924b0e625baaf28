"""Packs the panel for each tabletop. Anyone who can reach a tabletop can read these, so they hold no key."""

import io
import json
import stat
import time
import zipfile
from collections.abc import Mapping
from importlib.metadata import distribution, version
from typing import Any

from .. import panel_words
from ..bundled import MANIFESTS, VTT_MODULE

_SHARED = ("ui", "tabletop", "lang", "styles")
_UNIX = 3
_HOSTS = {"foundry", "planarally", "web"}


def foundry_manifest(address: str) -> dict[str, Any]:
    manifest: dict[str, Any] = json.loads((MANIFESTS / "module.json").read_text("utf-8"))
    urls = {"manifest": f"{address}/foundry/module.json", "download": f"{address}/foundry/turnline.zip"}
    languages = [
        {"lang": code, "name": name, "path": path.relative_to(VTT_MODULE).as_posix()}
        for code, name in panel_words.languages().items()
        for path in panel_words.files(code, "tabletop", "foundry")
    ]
    return manifest | {"version": version("turnline"), "languages": languages} | urls


def foundry_files(address: str) -> dict[str, bytes]:
    return {"module.json": json.dumps(foundry_manifest(address), indent=2).encode()} | _sources("foundry")


def planarally_files(address: str) -> dict[str, bytes]:
    description = (
        f"The bridge that this copy came from has the current one: {address}/planarally/turnline.pam"
    )
    # TOML reads a JSON string as it is.
    added = f"version = {json.dumps(version('turnline'))}\ndescription = {json.dumps(description)}\n"
    return {
        "mod.toml": (MANIFESTS / "mod.toml").read_bytes() + added.encode(),
        "index.js": b'export { events } from "./planarally/main.js";\n',
        "index.css": b'@import url("styles/panel.css");\n@import url("planarally/dock.css");\n',
    } | _sources("planarally")


def _sources(host: str) -> dict[str, bytes]:
    """In the shared folders, a file or folder that is named after a host belongs to that host alone."""
    found = (path for folder in (*_SHARED, host) for path in sorted((VTT_MODULE / folder).rglob("*")))
    names = (path.relative_to(VTT_MODULE) for path in found if path.is_file())
    licence = distribution("turnline").read_text("licenses/LICENSE") or ""
    return {"LICENSE": licence.encode()} | {
        name.as_posix(): (VTT_MODULE / name).read_bytes()
        for name in names
        if not name.name.endswith(".d.ts") and (_HOSTS - {host}).isdisjoint(name.with_suffix("").parts)
    }


def zipped(files: Mapping[str, bytes]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            # By default an entry unpacks as its owner's alone, and a tabletop may run as another user.
            entry = zipfile.ZipInfo(name, time.localtime()[:6])
            entry.create_system, entry.external_attr = _UNIX, (stat.S_IFREG | 0o644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()
