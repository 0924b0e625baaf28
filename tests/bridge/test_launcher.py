"""run.py and the search for a browser. The programs that they would run are recorded instead."""

import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import get_browser
from driver import ROOT


class HandedOver(Exception):
    pass


class Download:
    """A folder with run.py in it. A command that has a word of `failing` in it fails."""

    def __init__(self, folder):
        self.folder, self.failing = folder, set()
        folder.mkdir()
        shutil.copy(ROOT / "run.py", folder)
        (folder / "pyproject.toml").write_text("first")

    @property
    def pointer(self):
        return self.folder / ".venv/Lib/site-packages/_editable_impl_turnline.pth"

    def run(self, *arguments):
        """What it hands over to Python. `steps` is what it made and installed before."""
        spec = importlib.util.spec_from_file_location("run", self.folder / "run.py")
        script = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(script)
        script.works, script.hand_over, self.steps = self._works, self._hand_over, []
        with pytest.raises(HandedOver) as handed:
            script.main(*arguments)
        return " ".join(handed.value.args)

    def _works(self, program, *arguments):
        if self.failing & set(arguments):
            return False
        if arguments[:2] == ("-m", "venv"):
            shutil.rmtree(self.folder / ".venv", ignore_errors=True)
            for name in ("bin/python", "Scripts/python.exe"):
                (self.folder / ".venv" / name).parent.mkdir(parents=True)
                (self.folder / ".venv" / name).touch()
            self.steps.append("venv")
        elif arguments[:2] == ("-m", "pip"):
            assert "--prefer-binary" in arguments
            self.steps.append(arguments[-1])
            self.pointer.parent.mkdir(parents=True, exist_ok=True)
            self.pointer.write_text(str(self.folder / "bridge"), "utf-8")
        return Path(program).exists()

    def _hand_over(self, *arguments):
        raise HandedOver(*arguments)


@pytest.fixture
def download(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Download(tmp_path / "My games é")


def test_it_installs_once_and_again_only_when_the_project_changes(download):
    assert download.run("check", "party.csv") == "-P -m turnline check party.csv"
    assert download.steps == ["venv", "."]
    download.run()
    assert download.steps == []
    (download.folder / "pyproject.toml").write_text("second")
    download.run()
    assert download.steps == ["."]


def test_test_adds_its_own_needs_and_passes_arguments_to_pytest(download):
    download.run()
    assert download.run("test", "-k", "undo") == "-m pytest -n 2 --dist loadfile -k undo"
    assert download.steps == [".[test]"]
    for arguments in ((), ("test",)):
        download.run(*arguments)
        assert download.steps == []


def test_test_leaves_out_the_slow_tests_unless_it_is_asked_for_all(download, monkeypatch):
    monkeypatch.setenv("TURNLINE_ALL_TESTS", "")
    assert download.run("test") == "-m pytest -n 2 --dist loadfile -m not slow"
    assert not os.environ["TURNLINE_ALL_TESTS"]
    assert download.run("test", "--all") == "-m pytest -n 2 --dist loadfile"
    assert os.environ["TURNLINE_ALL_TESTS"]


def test_package_adds_its_own_needs_and_keeps_those_of_the_tests(download):
    download.run("test")
    assert download.run("package").endswith("build.py")
    assert download.steps == [".[package]"]
    download.run("test")
    assert download.steps == []


def test_a_folder_with_an_accent_is_found_under_any_code_page(download):
    download.run()
    found = download.pointer.parent / download.pointer.read_text("ascii")
    assert found.resolve() == (download.folder / "bridge").resolve()


def test_a_moved_folder_or_a_lost_python_is_mended(download):
    download.run()
    download.folder = download.folder.rename(download.folder.with_name("moved"))
    download.run()
    assert download.steps == ["."]
    for python in download.folder.glob(".venv/*/python*"):
        python.unlink()
    download.run()
    assert download.steps == ["venv", "."]


@pytest.mark.parametrize(("program", "advice"), [("venv", "python3-venv"), ("pip", "internet connection")])
def test_a_failed_installation_says_what_to_do_and_is_tried_again(download, program, advice):
    download.failing = {program}
    with pytest.raises(SystemExit, match=advice):
        download.run()
    download.failing = set()
    download.run()
    assert download.steps[-1] == "."


def test_without_a_browser_only_chosen_tests_run(download):
    download.failing = {"tests/get_browser.py"}
    assert download.run("test", "tests/engine").endswith("tests/engine")
    with pytest.raises(SystemExit):
        download.run("test")


def test_an_old_python_is_told_so(download, monkeypatch):
    monkeypatch.setattr(sys, "version_info", (3, 9, 6))
    with pytest.raises(SystemExit, match=r"3\.11 or newer"):
        download.run()
    assert download.steps == []


def test_the_file_for_windows_has_windows_line_ends():
    script = (ROOT / "start-windows.bat").read_bytes()
    assert script.count(b"\r\n") == script.count(b"\n") > 0


@pytest.mark.skipif(os.name == "nt", reason="a shell script")
def test_the_file_for_macos_runs_run_py_from_anywhere(download):
    shutil.copy(ROOT / "start-macos.command", download.folder)
    (download.folder / "run.py").write_text("import sys; print(sys.argv[1:])")
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    printed = subprocess.check_output([download.folder / "start-macos.command", "a b"], env=env, text=True)
    assert printed == "['a b']\n"


@pytest.mark.parametrize(
    ("source", "root", "tried"),
    [
        ("installed", [], []),
        ("playwright", [], ["playwright"]),
        ("apt-get", ["sudo", "-n"], ["playwright", "apt-get", "apt-get"]),
        ("apt-get", None, ["playwright"]),
    ],
)
def test_a_browser_is_sought_in_order_and_no_further_than_needed(monkeypatch, source, root, tried):
    ran = []
    monkeypatch.delenv("TURNLINE_BROWSER", raising=False)
    monkeypatch.setattr(shutil, "which", lambda name: name == "apt-get")
    monkeypatch.setattr(get_browser, "as_root", lambda: root)
    monkeypatch.setattr(get_browser, "run", lambda command: ran.append(command[2]))
    monkeypatch.setattr(get_browser, "starts", lambda: source in ("installed", *ran))
    if root is None:
        with pytest.raises(SystemExit, match="The tests need a browser"):
            get_browser.main()
    else:
        get_browser.main()
    assert ran == tried
