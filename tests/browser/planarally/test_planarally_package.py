"""What the bridge packs for PlanarAlly."""

import io
import posixpath
import re
import stat
import tomllib
import zipfile
from importlib.metadata import version
from pathlib import Path

from driver import OWNER
from turnline.add_ons import packing

ADDRESS = "http://127.0.0.1:8770"
IMPORT = re.compile(r'(?:^(?:import|export|\}) [^;]*?from |@import url\()"([^"]+)"', re.MULTILINE)


def test_the_manifest_has_every_field_that_planarally_requires():
    odd = 'http://a"b\\c'
    mod = tomllib.loads(packing.planarally_files(odd)["mod.toml"].decode())["mod"]
    assert set(mod) == {"apiSchema", "tag", "name", "version", "author", "shortDescription", "description"}
    assert mod["version"] == version("turnline")
    assert mod["description"].endswith(f"{odd}/planarally/turnline.pam")


def test_the_mod_holds_everything_that_it_imports():
    files = packing.planarally_files(ADDRESS)
    wanted = {
        posixpath.normpath(posixpath.join(posixpath.dirname(name), target))
        for name, content in files.items()
        for target in IMPORT.findall(content.decode())
        if target != "vue"
    }
    assert {"planarally/main.js", "ui/panel.js", "styles/panel.css"} <= wanted <= set(files)


def test_neither_package_holds_another_hosts_files():
    assert not [name for name in packing.planarally_files(ADDRESS) if re.search("foundry|web", name)]
    assert not [name for name in packing.foundry_files(ADDRESS) if re.search("planarally|web", name)]


def test_the_download_holds_no_key_even_for_a_caller_who_shows_one(bridge):
    archive = zipfile.ZipFile(io.BytesIO(bridge.call("GET", "/planarally/turnline.pam", key=OWNER).content))
    assert "index.js" in archive.namelist()
    assert not [name for name in archive.namelist() if OWNER.encode() in archive.read(name)]


def test_each_package_holds_the_licence_and_unpacks_readable_to_all():
    licence = (Path(__file__).parents[3] / "LICENSE").read_text("utf-8")
    for files in (packing.foundry_files(ADDRESS), packing.planarally_files(ADDRESS)):
        archive = zipfile.ZipFile(io.BytesIO(packing.zipped(files)))
        assert archive.read("LICENSE").decode() == licence
        assert {stat.filemode(entry.external_attr >> 16) for entry in archive.infolist()} == {"-rw-r--r--"}
