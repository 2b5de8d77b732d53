import re
import tomllib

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
    names = {re.split(">|-Essentials", each)[0].lower().replace("-", "_") for each in needed}
    assert names == {module.lower().replace("pil", "pillow") for module in launch.LIBRARIES}
