"""What only Windows does."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest

from tests.support import ROOT
from vowelgui.cli import main

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="this is not Windows")


@contextmanager
def held_open(path):
    """As Excel holds a file, sharing it with nobody."""
    import _winapi

    handle = _winapi.CreateFile(str(path), _winapi.GENERIC_READ, 0, 0, _winapi.OPEN_EXISTING, 0, 0)
    try:
        yield
    finally:
        _winapi.CloseHandle(handle)


def test_a_file_that_another_program_holds_open_says_to_close_it(clean_file, tmp_path, capsys):
    out = tmp_path / "out"
    evaluate = ["evaluate", str(clean_file), "--model", "ideal-observer", "-o", str(out)]
    assert main(evaluate) == 0
    before = {path: path.read_bytes() for path in out.iterdir()}
    for path in (clean_file, out / "folds.csv"):
        with held_open(path):
            assert main([*evaluate, "-n", "bark"]) == 1
        error = capsys.readouterr().err
        assert path.name in error and "close it there" in error
    assert all(path.read_bytes() == content for path, content in before.items())


def test_run_bat_passes_on_a_name_with_brackets_and_the_exit_status(tmp_path):
    shutil.copy(ROOT / "run.bat", tmp_path)
    (tmp_path / "launch.py").write_text("import sys; print(sys.argv[1:]); sys.exit(3)")
    done = subprocess.run(
        ["cmd", "/c", "run.bat", "inspect", "data(1).csv", "two words.csv"],
        cwd=tmp_path,
        input="",
        capture_output=True,
        text=True,
        env=os.environ | {"PATH": os.pathsep.join([sys.base_prefix, os.environ["PATH"]])},
    )
    assert done.returncode == 3 and "['inspect', 'data(1).csv', 'two words.csv']" in done.stdout
