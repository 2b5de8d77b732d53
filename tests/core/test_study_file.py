import shutil

import pytest

from core import GLA, Filter, IdealObserver, InputError, Preparation, Split, Study, load, read_study, run, save_study
from core.errors import DataChanged
from tests.support import ROOT, source

# Every setting away from its default. format_1.toml holds this study, and must open in every later release.
EVERYTHING = Study(
    title="Ä “study”",
    note="A note",
    normalizers=("bark", "lobanov"),
    cues=(("F1", "F2"), ("F1@20", "F2.dct1", "duration")),
    subset_by="length",
    learners=3,
    seed=7,
    duration="log-z",
    dynamics="z",
    intervals="folds",
    adaptation=(2, 5),
    overlap=("i", "ɪ"),
    data=source(
        "example:peterson-barney",
        sheet="s",
        encoding="cp1252",
        separator="semicolon",
        decimal="comma",
        header_row=3,
        duration_unit="ms",
        columns={"talker": "file[1..3]", "F1@20": "a", "time": ""},
        checksums=("0" * 64,),
    ),
    preparation=Preparation(
        filters=(Filter(column="word", keep=("a",), drop=("b",)), Filter(column="F1", minimum=200, maximum=900)),
        points=("35", "50"),
        require=("F0",),
        exclude=(4,),
        rename={"@": "ə"},
        strip_stress=True,
        ipa_from="x-sampa",
        outlier_distance=3,
        min_tokens=2,
    ),
    split=Split(kind="talkers", test_talkers=("001",), folds=4, draws=9, per_gender=3),
    models=(
        GLA(
            grammar="maxent",
            update_rule="symmetric-one",
            f1_bins=9,
            f2_bins=8,
            other_bins=7,
            noise=1,
            trials=50,
            stages=2,
            plasticity=0.5,
            decrement=0.2,
            plasticity_spread=0.3,
            test_trials=99,
        ),
        IdealObserver(priors="frequency", decision="luce", lapse=0.1),
    ),
    responses=source("example:pols-van-nierop", columns={"response": "vowel"}),
)


def test_a_study_survives_saving(tmp_path):
    save_study(EVERYTHING, tmp_path / "a.toml")
    assert read_study(tmp_path / "a.toml") == EVERYTHING


def test_a_study_of_format_1_opens_whole():
    assert read_study(ROOT / "tests" / "core" / "format_1.toml") == EVERYTHING


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("format = 1\nnormalisers = []", "no setting “normalisers”"),
        ("format = 1\n[split]\nfold = 3", "no setting “split.fold”"),
        ("format = 1\n[split]\nfolds = 1", "“split.folds” is not valid"),
        ("format = 1\n[[models]]\nname = 'net'", "“models\\[0\\].name”"),
        ("format = 2\nnew = true", "Update vowelgui"),
        ("format = 1\ntitle = 'cut o", "damaged"),
        ("", "not a study file"),
        (b"\xff\xfe\x00", "damaged"),
    ],
)
def test_a_bad_study_file_names_the_cause(write, text, cause):
    with pytest.raises(InputError, match=cause):
        read_study(write(text, "study.toml"))


def test_a_study_file_cut_off_between_lines_is_noticed(tmp_path, write):
    save_study(EVERYTHING, tmp_path / "a.toml")
    text = (tmp_path / "a.toml").read_text("utf-8")
    with pytest.raises(InputError, match="cut off"):
        read_study(write(text[: text.index("[split]")], "b.toml"))


@pytest.mark.parametrize("data", ["first/vowels.csv", "elsewhere/vowels.csv"])
def test_a_study_opens_after_its_folder_has_moved(tmp_path, write, clean_file, data):
    save_study(Study(data=load(write(clean_file.read_bytes(), data)).source), tmp_path / "first" / "study.toml")
    (tmp_path / "deeper").mkdir()
    shutil.move(tmp_path / "first", tmp_path / "deeper" / "second")
    assert len(load(read_study(tmp_path / "deeper" / "second" / "study.toml").data)) == 144


def test_changed_data_is_refused_until_accepted(clean_file):
    study = Study(data=load(clean_file).source, models=(IdealObserver(),))
    clean_file.write_bytes(clean_file.read_bytes().replace(b"t5", b"t9"))
    with pytest.raises(DataChanged, match=r"clean\.csv has changed"):
        run(study)
    assert "t9" in run(study.accepting_changes()).design.tokens.talker.names
