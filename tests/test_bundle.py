"""The bundle has every library that it needs. These run after `./run bundle`, and are skipped without it."""

import subprocess
import sys

import pandas as pd
import pytest
import rdata

from core import FigureSpec, Study, save_study
from tests.support import ROOT, in_long_form, simulated, source
from vowelgui.cli import main

PROGRAM = ROOT / "dist" / "vowelgui" / ("vowelgui-cli.exe" if sys.platform == "win32" else "vowelgui")
pytestmark = pytest.mark.skipif(not PROGRAM.exists(), reason="there is no bundle")


def bundled(*arguments):
    done = subprocess.run([PROGRAM, *arguments], capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("ending", ["csv", "xlsx", "parquet", "rds"])
def test_it_reads_each_kind_of_file(tmp_path, ending):
    table, path = simulated().replace({"i": "ä", "ɛ": "ö", "ɔ": "ü"}), tmp_path / f"vowels.{ending}"
    writers = {
        "csv": lambda: table.to_csv(path, index=False, encoding="cp1252"),
        "xlsx": lambda: table.to_excel(path, index=False),
        "parquet": lambda: table.to_parquet(path),
        "rds": lambda: rdata.write_rds(path, table.astype({"talker": object, "vowel": object})),
    }
    writers[ending]()
    assert "144 tokens, 6 talkers, 4 vowels" in bundled("inspect", path)


def test_it_gives_the_same_tables_and_compiles_nothing(write, tmp_path, own_folder):
    data, responses = write(in_long_form(simulated())), write(simulated().assign(response=lambda t: t.vowel), "r.csv")
    options = ["evaluate", str(data), "--model", "gla,ideal-observer,exemplar", "-n", "lobanov,inferred", "--workbook"]
    options += ["--responses", str(responses), "--overlap", "i,a", "--cues", "F1,F2"]
    bundled(*options, "-o", tmp_path / "theirs")
    assert main([*options, "-o", str(tmp_path / "ours")]) == 0
    for name in ("summary.csv", "listener_fit.csv", "overlap.csv"):
        pd.testing.assert_frame_equal(*(pd.read_csv(tmp_path / side / name) for side in ("theirs", "ours")))
    shipped, used = ({path.name for path in folder.rglob("*.nbc")} for folder in (PROGRAM.parent, own_folder))
    assert shipped and used == shipped


def test_it_describes_and_draws_each_kind_of_figure_file(write, tmp_path):
    endings = "pdf", "svg", "png", "tiff"
    figures = tuple(FigureSpec(name=each, file=each, layers=("tokens", "hulls", "density")) for each in endings)
    data = source(write(in_long_form(simulated())))
    save_study(Study(data=data, cues=(("F1", "F2", "F1.dct1"),), figures=figures), tmp_path / "study.toml")
    bundled("describe", tmp_path / "study.toml", "-o", tmp_path / "out")
    assert all((tmp_path / "out" / "figures" / f"{each}.{each}").stat().st_size > 5000 for each in endings)
