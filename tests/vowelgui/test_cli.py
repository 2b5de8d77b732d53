import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from core import GLA, Filter, Preparation, Split, Study, load, read_study, run
from core.evaluation.grid import GridRun
from core.models.gla import Grammar
from tests import real_files
from tests.support import ROOT, shared, simulated
from vowelgui.cli import main


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def call(*arguments, status=0):
        assert main(list(map(str, arguments))) == status
        return capsys.readouterr()

    return call


@pytest.mark.parametrize("entry", real_files.FILES, ids=[entry["file"] for entry in real_files.FILES])
def test_real_files_give_their_expected_values(cli, entry):
    mapping = {} if entry["opens"] == "unaided" else real_files.MAPPINGS[entry["file"]]
    options = [f"--map={role}={column}" for role, column in mapping.items()]
    real_files.check(json.loads(cli("inspect", shared(f"files/{entry['file']}"), "--json", *options).out), entry)


@pytest.mark.parametrize("name", real_files.CASES)
def test_a_case_reads_or_asks_and_names_the_options_that_give_its_values(name, capsys):
    case = real_files.CASES[name]
    command = ["inspect", *map(str, real_files.files_of(case)), "--json"]
    has_asked = bool(main(command))
    assert ("asks" if has_asked else "reads") in case["outcome"]
    if has_asked:
        first_offer = shlex.split(re.search(r" Use (--.*?) \(", capsys.readouterr().err)[1])
        assert sorted(first_offer) == sorted(case["options"]) and main([*command, *first_offer]) == 0
    real_files.check(json.loads(capsys.readouterr().out), case)


def test_a_question_about_the_responses_names_their_own_option(clean_file, write, tmp_path, capsys):
    responses = write("low,high,answer\n300,2300,i\n", "responses.csv")
    assert main(["evaluate", str(clean_file), "--responses", str(responses), "-o", str(tmp_path / "out")]) == 1
    message = capsys.readouterr().err
    assert "--responses-map ROLE=COLUMN" in message and " --map" not in message


def test_inspect_says_what_was_read_and_dropped(cli, write):
    path = write("speaker,vowel,F1,F2\na,i,300,2300\na,,400,2000\na,u,oops,800\n")
    summary = json.loads(cli("inspect", path, "--json").out)
    assert [summary[count] for count in ("rows", "tokens", "talkers", "vowels")] == [3, 2, 1, 2]
    assert (summary["columns"]["talker"], summary["cues"]["F1"]["n"]) == ("speaker", 1)
    assert summary["dropped"] == [{"reason": "no vowel label", "count": 1}]
    assert "text, not a number (first at row 4 of vowels.csv, “oops”)" in cli("inspect", path).out


def test_normalize_writes_a_row_per_token(cli, clean_file):
    cli("normalize", clean_file, "-n", "lobanov,nearey1", "-o", "out.csv")
    table = pd.read_csv("out.csv")
    assert len(table) == 144 and {"F1_lobanov", "F3_nearey1", "duration"} <= set(table)


def test_keep_acts_after_normalizing_and_discard_and_a_cues_range_before(cli, write):
    path = write(simulated().rename(columns={"F1": "F1 (Hz)"}).assign(age=lambda t: t.index % 50))

    def lobanov(*options):
        cli("normalize", path, "-n", "lobanov", "-o", "out.csv", *options)
        return pd.read_csv("out.csv")

    whole = lobanov()
    for options, query in ((["--keep", "vowel=i"], "vowel == 'i'"), (["--range", "age=:20"], "age <= 20")):
        assert list(lobanov(*options).F1_lobanov) == list(whole.query(query).F1_lobanov)
    for options in (["--discard", "vowel=i"], ["--discard", "vowel!=i,a"], ["--range", "f1 (hz)=:600"]):
        cleaned = lobanov(*options)
        assert len(cleaned) < 144 and cleaned.groupby("talker").F1_lobanov.mean().abs().max() < 1e-12


def test_the_command_line_asks_and_takes_the_answers(cli, write):
    table = simulated(8).assign(sex=lambda t: t.index // 96 + 1)
    responses = write(table.head(24).assign(talker="synth", response="i"), "responses.csv")
    command = ["evaluate", write(table), "-o", "out", "--split", "draws", "--draws", "2", "--responses", responses]
    for question, answer in (
        ("--women", ["--women", "2", "--men", "1"]),
        ("--reference-talker", ["--reference-talker", "t0"]),
    ):
        assert question in cli(*command, status=1).err
        command += answer
    assert "Decision rule: criterion" in cli(*command, "--decision", "criterion").out
    assert set(pd.read_csv("out/summary.csv").decision) == {"criterion"}


def test_evaluate_and_core_agree_and_run_repeats_it(cli, clean_file, tmp_path):
    options = "-n hz,lobanov --cues F1,F2 --cues f1,f3 --split tokens --folds 3 --learners 2 --seed 4 --trials 900"
    cli("evaluate", clean_file, "-o", "a", *options.split(), "--drop", "vowel=a", "--praat", "--workbook")
    study = Study(
        data=load(clean_file).source,
        normalizers=("hz", "lobanov"),
        cues=(("F1", "F2"), ("F1", "F3")),
        split=Split(kind="tokens", folds=3),
        learners=2,
        seed=4,
        models=(GLA(trials=900),),
        preparation=Preparation(filters=(Filter(column="vowel", drop=("a",)),)),
    )
    assert read_study("a/study.toml") == study
    assert list(pd.read_csv("a/summary.csv").accuracy) == pytest.approx(list(run(study).summary.accuracy), abs=1e-15)
    cli("run", "a/study.toml", "-o", "b")
    assert (tmp_path / "a/summary.csv").read_bytes() == (tmp_path / "b/summary.csv").read_bytes()
    assert len(list(tmp_path.glob("a/praat/*"))) == 16
    clean_file.write_bytes(clean_file.read_bytes() + b"\n")
    assert "--accept-changes" in cli("run", "a/study.toml", "-o", "b", status=1).err
    cli("run", "a/study.toml", "-o", "b", "--accept-changes")


@pytest.fixture
def no_training(monkeypatch):
    monkeypatch.setattr(GridRun, "run", lambda *_: pytest.fail("it trained"))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("-o taken", "--replace"),
        ("-o out --praat --model ideal-observer", "Only a GLA"),
        ("-o out --trajectories --model ideal-observer", "learns gradually"),
        ("-o out --praat --cues F0,F1,F2,F3 --f1-bins 100 --f2-bins 100 --other-bins 100", "limit is 50,000,000"),
        ("-o vowels.csv/out", "cannot be written"),
        (f"-o {'x' * 300}", "cannot be written"),
    ],
    ids=lambda value: value[:20],
)
def test_an_export_that_cannot_be_made_is_refused_before_the_training(cli, write, no_training, options, cause):
    write("mine", "taken/notes.txt")
    assert cause in cli("evaluate", write(simulated(10, 40, 2)), *options.split(), status=1).err


def test_a_folder_that_cannot_be_entered_gives_a_message(cli, clean_file, monkeypatch):
    def stat(path, stat=os.stat, **options):
        if "locked" + os.sep in str(path):
            raise PermissionError(13, "Permission denied", str(path))
        return stat(path, **options)

    monkeypatch.setattr(os, "stat", stat)
    for command in (["evaluate", clean_file, "-o", "locked/out"], ["normalize", clean_file, "-o", "locked/out.csv"]):
        assert "Permission denied" in cli(*command, status=1).err
    assert "Permission denied" in cli("run", "locked/study.toml", "-o", "out", status=1).err


@pytest.mark.parametrize("command", ["evaluate", "replicate escudero-bion-2007"])
def test_data_is_never_replaced(cli, write, command):
    path = write(simulated(), "out/summary.csv")
    assert "never overwritten" in cli(*command.split(), path, "-o", "out", "--replace", status=1).err
    assert len(pd.read_csv(path)) == 144


def test_a_finished_runs_summary_outlives_a_failed_export(cli, clean_file, tmp_path, monkeypatch):
    def describe(self):
        raise MemoryError

    monkeypatch.setattr(Grammar, "describe", describe)
    said = cli("evaluate", clean_file, "-o", "out", "--trials", "100", status=1)
    (rescued,) = (tmp_path / "out").iterdir()
    assert len(pd.read_csv(rescued)) == 4 and rescued.name in said.err and "lobanov" in said.out


@pytest.mark.parametrize("name", ["out.csv", "out.tsv", "out.xlsx"])
def test_normalized_tokens_read_back_as_they_were_in_the_format_that_is_named(cli, write, name):
    labels = ["-ATR", "+ATR", "'-ATR", "=1+1", "'a", "@"]
    table = simulated(2, 6).assign(vowel=np.tile(np.repeat(labels, 6), 2), **{"+high": "001"})
    for _ in range(2):
        cli("normalize", write(table), "-n", "lobanov", "-o", name)
    back = load(name)
    assert list(back.vowel.texts()) == list(table.vowel) and back.labels("+high").names == ("001",)
    assert list(back.cues["F1"]) == list(table.F1)
    start = Path(name).read_bytes()
    assert {"out.csv": b'"talker","', "out.tsv": b'"talker"\t"', "out.xlsx": b"PK"}[name] in start[:20]


def test_normalize_replaces_no_file_of_the_users_unasked(cli, clean_file, write):
    path = write("mine", "out.csv")
    assert "--replace" in cli("normalize", clean_file, "-o", path, status=1).err and path.read_text() == "mine"
    cli("normalize", clean_file, "-o", path, "--replace")
    assert len(pd.read_csv(path)) == 144


def test_run_asks_for_moved_data_and_follows_exclusions_through_changes(cli, write, tmp_path):
    table = simulated()
    cli("evaluate", write(table), "-o", "a", "--model", "ideal-observer", "--exclude", "5", "--drop", "talker=t5")
    (tmp_path / "vowels.csv").rename(tmp_path / "renamed.csv")
    assert "--data" in cli("run", "a/study.toml", "-o", "b", status=1).err
    cli("run", "a/study.toml", "-o", "b", "--data", ".")
    write(table[table.talker != "t5"].iloc[::-1], "renamed.csv")
    assert "No longer applies" in cli("run", "b/study.toml", "-o", "b", "--accept-changes").out
    assert list(pd.read_csv("b/dropped.csv").token) == [116]
    cli("run", "b/study.toml", "-o", "b")


def test_replicating_without_a_gender_column_uses_the_examples(cli, clean_file):
    said = cli("replicate", "escudero-bion-2007", clean_file, "-o", "out")
    assert "no gender column" in said.err and "not the paper's recordings" in said.out and "simulated" in said.out
    assert list(pd.read_csv("out/summary.csv").published) == [0.75, 0.9, 0.81, 0.87, 0.49, 0.72, 0.65, 0.57]


def test_replicating_the_swedish_study(cli):
    assert (
        "From 138 published figures"
        in cli("replicate", "persson-jaeger-2023", shared("data/swehvd_2023.csv"), "-o", "out").out
    )


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("inspect nothing.csv", "no file"),
        ("inspect .", "is a folder"),
        ("inspect no_f1.csv", "--map"),
        ("inspect clean.csv --map pitch=F0", "not a role"),
        ("inspect clean.csv --map F1=first", "no column “first”"),
        ("inspect clean.csv --map F1", "ROLE=COLUMN"),
        ("inspect clean.csv --encoding klingon", "klingon"),
        ("inspect clean.csv --header-row 0", "whole number"),
        ("normalize clean.csv -n lobanov -o clean.csv", "never overwritten"),
        ("normalize clean.csv -n lobanov -o clean.csv/x.csv", "cannot be written"),
        ("normalize clean.csv -o x.ods", "not as .ods"),
        ("normalize clean.csv -n all -o x.csv --range F1=1:2", "No tokens are left"),
        ("normalize clean.csv -n labanov -o x.csv", "no normalizer"),
        ("evaluate clean.csv", "required"),
        ("evaluate clean.csv -o clean.csv", "is a file"),
        ("evaluate clean.csv -o x --folds 1", "folds"),
        ("evaluate clean.csv -o x --seed -1", "seed"),
        ("evaluate clean.csv -o x --model net", "no model"),
        ("evaluate clean.csv -o x --priors frequency", "--model ideal-observer"),
        ("run clean.csv -o x", "not a study file"),
        ("replicate persson-jaeger-2023 -o x", "osf.io/zb8gx"),
        ("replicate persson-jaeger-2023 clean.csv -o x", "time point"),
    ],
)
def test_bad_input_gives_one_line_and_fails(cli, clean_file, write, command, cause):
    write(simulated().drop(columns="F1"), "no_f1.csv")
    said = cli(*command.split(), status=1)
    assert cause in said.err and said.err.count("\n") == 1 and not said.out


def test_the_window_needs_no_large_library_to_appear():
    large = "matplotlib", "numba", "pandas", "pyarrow", "scipy"
    script = f"import sys, vowelgui.app, vowelgui.cli; print([name for name in {large} if name in sys.modules])"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).strip() == "[]"


def test_commands_need_no_qt_and_no_utf8_locale(tmp_path):
    script = "import sys; from vowelgui.cli import main; main(sys.argv[1:]); assert 'PySide6' not in sys.modules"
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    for arguments in (
        ["evaluate", "example:pols-van-nierop", "-o", tmp_path, "--overlap", "i,e"],
        ["run", tmp_path / "study.toml", "-o", tmp_path],
        ["inspect", "example:pols-van-nierop"],
    ):
        done = subprocess.run(
            [sys.executable, "-c", script, *arguments], cwd=ROOT, env=os.environ | ascii_only, capture_output=True
        )
        assert (done.returncode, done.stderr) == (0, b"")
    assert "ø" in done.stdout.decode()


def test_a_pattern_that_no_shell_expanded_is_expanded(write, tmp_path, capsys):
    for talker, own in simulated().groupby("talker"):
        write(own, f"data [1]/{talker}.csv")
    assert main(["inspect", str(tmp_path / "data [1]" / "t*.csv"), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["talkers"] == 6
    assert main(["inspect", str(tmp_path / "*.txt")]) == 1 and "*.txt" in capsys.readouterr().err
