"""Writes the tabletops' add-ons for a release on GitHub: add_ons.py REPOSITORY_ADDRESS TAG FOLDER."""

import json
import sys
from importlib.metadata import version
from pathlib import Path

from turnline import home
from turnline.add_ons import packing


def main(repository: str, tag: str, folder: str) -> None:
    if tag != f"v{version('turnline')}":
        sys.exit(f"The tag is {tag}, but pyproject.toml says version {version('turnline')}.")
    # Foundry looks for updates at `manifest`, and installs this very version from `download`.
    addresses = {
        "manifest": f"{repository}/releases/latest/download/module.json",
        "download": f"{repository}/releases/download/{tag}/turnline.zip",
    }
    manifest = json.dumps(packing.foundry_manifest("") | addresses | {"url": repository}, indent=2).encode()
    files = {
        "module.json": manifest,
        "turnline.zip": packing.zipped(packing.foundry_files("") | {"module.json": manifest}),
        "turnline.pam": packing.zipped(packing.planarally_files(f"http://127.0.0.1:{home.PORT}")),
    }
    Path(folder).mkdir(exist_ok=True)
    for name, content in files.items():
        Path(folder, name).write_bytes(content)


if __name__ == "__main__":
    main(*sys.argv[1:])
