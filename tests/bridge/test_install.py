"""An installed Turnline, used outside the checkout, has all that it serves. Nothing is downloaded."""

import io
import os
import re
import shutil
import subprocess
import sys
import zipfile

import pytest

from driver import ROOT, Bridge, trio_fight

# The tests' own environment supplies the dependencies; the installed copy goes ahead of it on the path.
PIP = [
    sys.executable,
    "-m",
    "pip",
    "install",
    "--no-deps",
    "--no-index",
    "--no-build-isolation",
    "--no-compile",
]


def run(*command, **more):
    done = subprocess.run(command, capture_output=True, text=True, **more)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def wheel(folder):
    """By way of a source archive, so that a file missing from either shows."""
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, ROOT)
    (built,) = folder.glob("*.whl")
    return built


def repository(folder):
    """The working tree as a fresh repository: a download has no .git, and a checkout may have changes."""
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    ours = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    run("git", "init", "--bare", folder, env=ours)
    git = ("git", "--git-dir", folder, "--work-tree", ROOT, "-c", "user.name=t", "-c", "user.email=t@t.test")
    run(*git, "add", "--all", env=ours, cwd=ROOT)
    run(*git, "commit", "--no-gpg-sign", "--no-verify", "--message", "All", env=ours, cwd=ROOT)
    return f"git+{folder.as_uri()}"


@pytest.mark.parametrize("source", [wheel, repository])
def test_an_installed_copy_serves_the_page_the_samples_and_the_module(source, tmp_path):
    site = tmp_path / "site"
    run(*PIP, "--target", site, source(tmp_path / "source"), cwd=tmp_path)
    env = {"PYTHONPATH": str(site)}
    script = "import turnline.bundled as b; print(b.ROOT.relative_to(sys.argv[1]).as_posix())"
    found = run(sys.executable, "-c", f"import sys; {script}", site, env=os.environ | env, cwd=tmp_path)
    assert found == "turnline/bundled\n"
    (program,) = (site / "bin").iterdir()
    bridge = Bridge(tmp_path, env=env, command=[program], cwd=tmp_path).start()
    try:
        (script,) = re.findall(r'<script [^>]*src="([^"]+)"', bridge.call("GET", "/").text)
        assert "function useWords" in bridge.call("GET", f"/{script}").text
        assert (
            bridge.call("GET", "/static/web/main.js").content
            == (ROOT / "vtt_module/web/main.js").read_bytes()
        )
        assert bridge.ask("GET", "/api/games")["problems"] == []
        served = {sample["ruleset"] for sample in bridge.ask("GET", "/api/samples")["samples"]}
        assert served >= {"home-defiant", "echelon", "apex", "fluid"}
        manifest = bridge.ask("GET", "/foundry/module.json")
        module = zipfile.ZipFile(io.BytesIO(bridge.call("GET", "/foundry/turnline.zip").content))
        styles, languages = (
            [one["src"] for one in manifest["styles"]],
            [one["path"] for one in manifest["languages"]],
        )
        assert {"module.json", *manifest["esmodules"], *styles, *languages} <= set(module.namelist())
        assert "<style>" in bridge.call("GET", f"{trio_fight(bridge).path}/recap?format=html").text
    finally:
        bridge.kill()
