import re
import sys
import tomllib
from types import SimpleNamespace

import pytest

import launch
from tests.support import ROOT


def test_a_missing_qt_library_gives_the_exact_command(monkeypatch):
    monkeypatch.setattr(launch.sys, "platform", "linux")
    monkeypatch.setattr(launch.os, "geteuid", lambda: 1000, raising=False)
    monkeypatch.setattr(launch.shutil, "which", lambda name: name in ("apt-get", "fc-list"))
    with pytest.raises(SystemExit, match="sudo apt-get install -y --no-install-recommends libabsent1\n"):
        launch.install_qt_libraries({"libabsent.so.1": "libabsent1"})


def test_main_py_checks_for_every_library_that_the_project_needs():
    needed = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    names = {re.split("[<>]|-Essentials", each)[0].lower().replace("-", "_") for each in needed}
    assert names == {module.lower().replace("pil", "pillow") for module in launch.LIBRARIES}


@pytest.mark.parametrize(
    ("system", "machine", "version", "message"),
    [
        ("linux-x86_64", "x86_64", (3, 9, 6), "3.11 or later"),
        ("win-arm64", "ARM64", (3, 13, 0), "x64 Python"),
        ("darwin", "x86_64", (3, 14, 0), "Intel Mac"),
    ],
)
def test_a_python_that_cannot_have_the_libraries_is_told_so(monkeypatch, system, machine, version, message):
    monkeypatch.setattr(launch, "sys", SimpleNamespace(platform=system, version_info=version, exit=sys.exit))
    monkeypatch.setattr(launch.sysconfig, "get_platform", lambda: system)
    monkeypatch.setattr(launch.platform, "machine", lambda: machine)
    with pytest.raises(SystemExit, match=message):
        launch.launch([])
