"""A study names no user, finds data that has moved, and keeps what still applies when the data has changed."""

import contextlib
import shutil

import numpy as np
import pandas as pd
import pytest
import scipy

from core import (
    Filter,
    IdealObserver,
    InputError,
    Preparation,
    Study,
    export_folder,
    load,
    prepare,
    read_study,
    run,
    save_study,
)
from core.data.exclusions import as_marks
from core.data.lapsed import prepare_leniently
from core.errors import DataMissing
from core.monitor import Monitor
from core.reading.rereading import exclusions_in
from core.study.places import missing_files, relocated
from tests.support import simulated, source

OBSERVER = Study(normalizers=("hz",), models=(IdealObserver(),))


@pytest.mark.parametrize(
    ("data", "results", "stored"),
    [
        ("users/alice/work/data", "users/alice/work/results", "../data/vowels.csv"),
        ("users/alice/work", "stick/results", "vowels.csv"),
        ("users/bob/work", "users/alice/results", "vowels.csv"),
        ("server/lab/alice", "server/lab/results", "vowels.csv"),
    ],
)
def test_an_export_names_no_user_yet_runs_again(tmp_path, monkeypatch, data, results, stored):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "users" / "alice"))
    (tmp_path / data).mkdir(parents=True)
    simulated().to_csv(path := tmp_path / data / "vowels.csv", index=False)
    first = run(OBSERVER.replace(data=source(path)))
    export_folder(first, tmp_path / results)
    written = "".join(file.read_text("utf-8") for file in (tmp_path / results).iterdir())
    assert not any(name in written for name in ("alice", "bob", tmp_path.name)) and f'"{stored}"' in written
    assert f'numpy = "{np.__version__}"' in written and f'scipy = "{scipy.__version__}"' in written
    assert read_study(tmp_path / results / "study.toml") == first.study


def test_moved_data_is_recognized_by_its_checksum_under_any_name(write, tmp_path):
    paths = [write(simulated(seed=seed), f"old/{seed}.csv") for seed in (0, 1)]
    save_study(Study(data=load(source(*paths, columns={"talker": "talker"})).source), tmp_path / "study.toml")
    shutil.move(tmp_path / "old", tmp_path / "new")
    (tmp_path / "new" / "1.csv").rename(tmp_path / "new" / "renamed.csv")
    write(simulated(seed=2), "new/1.csv")
    study = read_study(tmp_path / "study.toml")
    assert len(missing_files(study)) == 2
    for place in (tmp_path / "new", tmp_path / "new" / "0.csv"):
        assert [path.name for path in relocated(study, [place]).sources] == ["0.csv", "renamed.csv"]
    with pytest.raises(DataMissing):
        relocated(study, [tmp_path])


@pytest.mark.parametrize(
    "name", ["a\\u0000b", "x" * 300, "x" * 5000, "loop/a.csv"], ids=["NUL", "long", "longer", "loop"]
)
@pytest.mark.parametrize("key", ["saved_in", "files"])
def test_an_impossible_path_in_a_study_gives_a_message_or_is_passed_over(write, clean_file, name, key):
    with contextlib.suppress(OSError):
        (clean_file.parent / "loop").symlink_to("loop")
    saved_in, file = (name, clean_file.name) if key == "saved_in" else (".", name)
    path = write(f'format = 1\nsaved_in = "{saved_in}"\n[data]\nfiles = ["{file}"]\n[saved_by]\n', "study.toml")
    if key == "saved_in":
        assert len(load(read_study(path).data)) == 144
    else:
        with pytest.raises(InputError):
            load(read_study(path).data)


def excluded_words(dataset, exclude):
    prepared = prepare_leniently(dataset, Preparation(exclude=tuple(exclude)))
    return sorted(dataset.labels("word").take(prepared.excluded.get("excluded by hand", [])).texts()), prepared.lapsed


@pytest.fixture
def words():
    """Tokens w0 and w1 are alike in talker, vowel and cues."""
    table = simulated()
    table.loc[1] = table.loc[0]
    return table.assign(word=[f"w{i}" for i in range(144)], F2=table.F2 + 1 / 3)


def test_an_exclusion_follows_its_token_through_sorting_rounding_and_added_rows(write, words):
    marks = as_marks([2, 8, 101], load(write(words)))
    added = pd.concat([words.iloc[[7]].assign(word="new"), simulated(seed=1).assign(word="other")])
    changed = pd.concat([added, words]).sample(frac=1, random_state=0).round(4)
    assert excluded_words(load(write(changed)), marks) == (["w1", "w100", "w7"], ())
    assert excluded_words(load(write(words.assign(note="x"))), marks[1:]) == (["w100", "w7"], ())


def test_an_exclusion_whose_token_is_gone_says_so_and_takes_no_other(write, words):
    marks, changed = as_marks([2, 8], load(write(words))), load(write(words.drop(index=1)))
    excluded, (note,) = excluded_words(changed, marks)
    assert excluded == ["w7"] and "excluding 1 token" in note and "i by talker t0" in note
    with pytest.raises(InputError, match="not in the data"):
        prepare(changed, Preparation(exclude=marks))


@pytest.mark.parametrize("resorted", [False, True])
def test_an_exclusion_follows_its_token_into_other_columns(write, words, resorted):
    before = load(write(words))
    path = write(words.iloc[::-1] if resorted else words)
    after = load(source(path, columns={"vowel": "word", "F1": "F1", "talker": "talker[1..1]", "F3": ""}))
    assert excluded_words(after, exclusions_in(after, [2, 8], before, Monitor())) == (["w1", "w7"], ())


def test_what_no_longer_applies_is_passed_over_and_named(clean_file):
    settings = Preparation(
        cleaning=(Filter(column="stress", drop=("0",)),),
        filters=(Filter(column="vowel", drop=("a", "gone")), Filter(column="talker", keep=("left",))),
        rename={"gone": "i", "ɛ": "e"},
        points=("50",),
    )
    results = run(OBSERVER.replace(data=source(clean_file), preparation=settings), lenient=True)
    assert results.study.preparation == Preparation(filters=(Filter(column="vowel", drop=("a",)),), rename={"ɛ": "e"})
    assert sum(note.startswith("No longer applies") for note in results.notes) == 5
