import errno
import io
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from python_calamine import CalamineWorkbook

from core import (
    GLA,
    IdealObserver,
    InputError,
    Preparation,
    Study,
    export_folder,
    export_workbook,
    from_frame,
    load,
    normalized_table,
    prepare,
    read_study,
    run,
)
from core.export.praat import export_praat
from core.export.spreadsheets import write_csv, write_workbook
from core.monitor import Monitor
from core.writing import write_files
from tests.support import EVEN_TALKERS, ROOT, in_long_form, needs_praat, needs_r, praat, simulated, source

QUICK = Study(models=(GLA(trials=1000), IdealObserver()))
SAFE = ["@", "@U", "@:", "-1.5", "-", "+3", "=", "<b>", "ɛ̃", 'a"b', "001"]
RISKY = ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =cmd|x", "-ATR"]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_running_an_exported_study_gives_identical_tables(clean_file, tmp_path):
    study = QUICK.replace(
        data=source(clean_file),
        learners=2,
        adaptation=(4,),
        overlap=("i", "a"),
        cues=(("F1", "F2"), ("F1", "duration")),
    )
    export_folder(run(study, snapshots=True), tmp_path / "first", ["predictions", "trajectories"])
    export_folder(
        run(read_study(tmp_path / "first" / "study.toml"), snapshots=True),
        tmp_path / "second",
        ["predictions", "trajectories"],
    )
    first, second = contents(tmp_path / "first"), contents(tmp_path / "second")
    assert first == second
    tables = (
        "summary folds by_vowel by_talker confusion rankings trajectories categories predictions adaptation overlap"
    )
    assert {f"{name}.csv" for name in tables.split()} <= set(first)
    columns = ["model", "normalizer", "cues", "subset", "accuracy", "ci_low", "ci_high", "chance", "n_train", "n_test"]
    assert list(pd.read_csv(tmp_path / "first" / "summary.csv").columns[:10]) == columns


def test_formulas_stay_text_and_labels_stay_unchanged_in_csv():
    file = io.BytesIO()
    write_csv([pd.DataFrame({"=label": SAFE + RISKY, "x": -1.5})], file, Monitor())
    table = pd.read_csv(io.BytesIO(file.getvalue()), dtype=str)
    assert list(table["'=label"]) == SAFE + [f"'{text}" for text in RISKY]
    assert set(table.x) == {"-1.5"}


def test_a_workbook_holds_no_formula():
    labels, file = [*SAFE, *RISKY, "{=A1}", "http://example.org", "<r>x</r>"], io.BytesIO()
    write_workbook({"t": pd.DataFrame({"label": labels, "x": np.nan})}, file, Monitor())
    rows = (
        CalamineWorkbook.from_filelike(io.BytesIO(file.getvalue()))
        .get_sheet_by_index(0, load_merged_cells=False)
        .to_python()
    )
    assert [row[0] for row in rows[1:]] == labels
    assert b"<f" not in zipfile.ZipFile(file).read("xl/worksheets/sheet1.xml")


def test_the_workbook_has_the_same_tables(peterson_barney, tmp_path):
    results = run(QUICK, peterson_barney)
    export_workbook(results, tmp_path / "a.xlsx")
    book = CalamineWorkbook.from_path(tmp_path / "a.xlsx")
    assert book.sheet_names == [*results.table_names(), "notes", "study"]
    assert [
        row[4] for row in book.get_sheet_by_name("summary", load_merged_cells=False).to_python()[1:]
    ] == pytest.approx(list(results.summary.accuracy))


@needs_r
def test_r_reads_the_tables_with_the_ipa_intact(peterson_barney, tmp_path):
    export_folder(run(QUICK, peterson_barney), tmp_path)
    script = "d <- read.csv('by_vowel.csv'); cat(names(d)[1], is.numeric(d$accuracy), unique(d$vowel))"
    said = subprocess.run(
        ["Rscript", "-e", script], cwd=tmp_path, capture_output=True, env=os.environ | {"LC_ALL": "C.UTF-8"}
    )
    assert said.stdout.decode().split() == ["model", "TRUE", *peterson_barney.vowel.names]


def test_normalized_tokens_keep_the_files_order_and_columns(write):
    table = simulated().sample(frac=1, random_state=0).assign(code="007")
    normalized = normalized_table(Study(), prepare(load(write(table)), Preparation())).table.to_pandas()
    assert list(normalized.columns[:8]) == list(table.columns) and set(normalized.code) == {"007"}
    np.testing.assert_allclose(
        normalized.F1_lobanov, table.groupby("talker").F1.transform(lambda f: (f - f.mean()) / f.std())
    )
    long = normalized_table(
        Study(cues=(("F1@20",),)), prepare(from_frame(in_long_form(table)), Preparation())
    ).table.to_pandas()
    np.testing.assert_allclose(long[["F1", "F1@20_hz"]], np.transpose([table.F1, table.F1 - 30]))


def test_an_export_cannot_overwrite_a_source(write, tmp_path):
    path = write(simulated(), "summary.csv")
    before = path.read_bytes()
    with pytest.raises(InputError, match="never overwritten"):
        export_folder(run(QUICK.replace(data=source(path))), tmp_path)
    assert contents(tmp_path) == {"summary.csv": before}


@pytest.mark.parametrize(("step", "code"), [("fsync", errno.ENOSPC), ("fsync", errno.EROFS), ("replace", errno.EACCES)])
def test_an_export_that_fails_leaves_the_earlier_one_whole(peterson_barney, tmp_path, monkeypatch, step, code):
    export_folder(run(QUICK, peterson_barney), tmp_path)
    before, real, calls = contents(tmp_path), getattr(os, step), []

    def third_fails(*arguments):
        calls.append(arguments)
        if len(calls) == 3:
            raise OSError(code, os.strerror(code))
        return real(*arguments)

    monkeypatch.setattr(os, step, third_fails)
    with pytest.raises(InputError, match=os.strerror(code)):
        export_folder(run(QUICK.replace(seed=1), peterson_barney), tmp_path)
    assert contents(tmp_path) == before


def test_a_process_killed_while_saving_leaves_the_earlier_file(tmp_path):
    path = tmp_path / "study.toml"
    write_files({path: b"earlier"})
    script = (
        "import os, sys, pathlib; from core.writing import write_files; "
        "write_files({pathlib.Path(sys.argv[1]): lambda f: (f.write(b'la'), f.flush(), os._exit(9))})"
    )
    assert subprocess.run([sys.executable, "-c", script, path], cwd=ROOT).returncode == 9
    assert path.read_bytes() == b"earlier"


def test_an_earlier_exports_tables_go_but_a_users_file_stays(peterson_barney, tmp_path):
    export_folder(run(QUICK, peterson_barney), tmp_path)
    Path(tmp_path, "overlap.csv").write_bytes(b"mine")
    export_folder(run(Study(models=(IdealObserver(),)), peterson_barney), tmp_path)
    assert {"rankings.csv", "overlap.csv"} & set(contents(tmp_path)) == {"overlap.csv"}


@needs_praat
@pytest.mark.parametrize("grammar", ["ot", "harmonic", "maxent"])
def test_praat_scores_an_exported_grammar_as_we_do(peterson_barney, tmp_path, grammar):
    odd = Preparation(rename={"i": '"i', "u": "u ! <b>"})
    results = run(
        Study(normalizers=("nearey1",), split=EVEN_TALKERS, preparation=odd, models=(GLA(grammar=grammar),)),
        peterson_barney,
    )
    export_praat(results, tmp_path)
    *labels, correct = praat(
        tmp_path,
        "random_initializeWithSeedUnsafelyButPredictably (1)",
        'Read from file: "nearey1_F1+F2_all_trained.OTGrammar"',
        "for i to 10",
        "label$ = Get candidate: 1, i",
        "appendInfoLine: label$",
        "endfor",
        'Read from file: "nearey1_F1+F2_all_test.PairDistribution"',
        "select all",
        "correct = Get fraction correct: 2, 100000",
        "appendInfoLine: correct",
    )
    assert tuple(labels) == results.design.tokens.vowel.names
    assert float(correct) == pytest.approx(results.summary.accuracy[0], abs=0.005)
