import shutil

import pytest

from core import (
    GLA,
    Cut,
    Describing,
    Exemplar,
    FigureSpec,
    Filter,
    IdealObserver,
    InputError,
    Join,
    OwnAccount,
    Preparation,
    Recode,
    Split,
    Study,
    TalkerSpecific,
    load,
    read_study,
    run,
    save_study,
)
from core.data.exclusions import TokenMark
from core.errors import DataChanged
from core.study.view import View, Zoom
from tests.support import ROOT, source

# format_N.toml hold these studies, with every setting away from its default. All must open in every later release.
HERE = ROOT / "tests" / "core"
AS_THEN = {"stack": "no", "doubts": "note"}
FORMAT_1 = Study(
    counting="tokens",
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
        **AS_THEN,
    ),
    preparation=Preparation(
        cleaning=(Filter(column="word", keep=("a",), drop=("b",)), Filter(column="F1", minimum=200, maximum=900)),
        points=("35", "50"),
        require=("F0",),
        exclude=(4,),
        rename={"@": "ə"},
        strip_stress=True,
        ipa_from="x-sampa",
        outlier_distance=3,
        min_tokens=2,
    ),
    split=Split(kind="talkers", test_talkers=("001",), folds=4, draws=9, per_gender=3, duplicates="ignore"),
    models=(
        GLA(
            decision="luce",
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
    responses=source("example:pols-van-nierop", columns={"response": "vowel"}, **AS_THEN),
)
FORMAT_2 = FORMAT_1.replace(
    reference_talker="E2",
    models=(*FORMAT_1.models, FORMAT_1.models[0].replace(label="Second")),
    view=View(
        normalizer="bark",
        axes=("F3", "F1"),
        colour_by="word",
        tokens=False,
        ellipses=False,
        territory=False,
        misheard=True,
        arrows=True,
        zoom={"space": Zoom(titles=("F3 (Bark)", "F1 (Bark)"), x=(12, 15.5), y=(3, 6))},
    ),
    preparation=FORMAT_1.preparation.replace(
        filters=(Filter(column="vowel", keep=("i", "ɪ")),),
        exclude=(4, TokenMark(talker="1", vowel="i", cues={"F1": 240.5}, others="0badc0de", has_twin=True)),
    ),
    split=FORMAT_1.split.replace(women=("1",), men=("2", "3")),
)
EVERYTHING = FORMAT_2.replace(
    models=(
        *FORMAT_2.models,
        TalkerSpecific(perceptual_noise=0.2, fit_noise=True),
        Exemplar(sensitivity=2, priors="frequency"),
    ),
    split=FORMAT_2.split.replace(test_where=(Filter(column="group", keep=("c",)),)),
    stimuli=source("example:portuguese-simulated", columns={"vowel": ""}),
    sounds=({"F1": 300, "F2": 2200.5},),
    voice="7",
    test_on=source("example:pols-van-nierop"),
    continue_on=source("example:peterson-barney"),
    matches={"æ": "ɛ", "ʌ": ""},
    data=FORMAT_2.data.replace(
        stack="yes",
        sheet="all",
        joins=(
            Join(
                file=str(HERE / "talkers.xlsx"), on="talker", key="id", sheet="s", encoding="cp1252", checksum="1" * 64
            ),
        ),
        cuts=(Cut(column="yob", edges=(1900, 1950.5)),),
        recodes=(Recode(to="BAN", vowels=("AE",), where=(Filter(column="next", keep=("M", "N")),)),),
    ),
    own_accounts=(
        OwnAccount(name="mine", scale="erb", location="median", spread="range"),
        OwnAccount(name="both", chain=("mine", "lobanov")),
    ),
    figures=(
        FigureSpec(
            name="One",
            kind="trend",
            normalizers=("bark",),
            across="yob",
            down="F2",
            cues=("F1", "F3"),
            colour="sex",
            shape="word",
            panels="talker",
            vowels=("i",),
            levels=("1",),
            layers=("hulls", "joined"),
            level=50,
            listener="gla",
            subset="long",
            token=3,
            across_limits=(2, -2),
            down_limits=(0, 1.5),
            title="T",
            across_title="A",
            down_title="D",
            wording={"f": "Women"},
            font="Charis SIL",
            size=9,
            width=8.5,
            height=7,
            grey=True,
            file="tiff",
            dpi=300,
        ),
    ),
    describe=Describing(by=("sex", "yob"), pairs=(("i", "ɪ"), ("e", "ɛ"))),
)


def test_a_study_survives_saving(tmp_path):
    study = EVERYTHING.with_files(lambda file, _: file.replace(str(HERE), str(tmp_path)))
    save_study(study, tmp_path / "a.toml")
    assert read_study(tmp_path / "a.toml") == study


@pytest.mark.parametrize(("number", "study"), [(1, FORMAT_1), (2, FORMAT_2), (3, EVERYTHING)], ids="123")
def test_a_study_of_each_format_opens_whole(number, study):
    assert read_study(ROOT / "tests" / "core" / f"format_{number}.toml") == study


@pytest.mark.parametrize(
    ("settings", "accuracies"),
    [
        ("", [0.7888177519, 0.7420144646]),
        (
            '[[models]]\nname = "gla"\n[[models]]\nname = "ideal-observer"\n[split]\nkind = "tokens"',
            [0.7840417806, 0.7063408665, 0.8601941748, 0.7776699029],
        ),
        (
            '[[models]]\nname = "ideal-observer"\ndecision = "luce"\n[split]\nkind = "draws"',
            [0.7244325194, 0.6907887218],
        ),
    ],
    ids=["defaults", "both listeners", "draws"],
)
def test_a_study_of_format_1_keeps_the_accuracies_of_release_1(write, settings, accuracies):
    """The rules leave uneven counts, and change what talkers are normalized on."""
    text = (
        'format = 1\nnormalizers = ["nearey2", "lobanov"]\n[data]\nfiles = ["example:peterson-barney"]\n'
        '[[preparation.filters]]\ncolumn = "vowel"\ndrop = ["u"]\n'
        f'[[preparation.filters]]\ncolumn = "F1"\nmaximum = 700\n{settings}'
    )
    assert list(run(read_study(write(text, "old.toml"))).summary.accuracy) == pytest.approx(accuracies, abs=1e-9)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("format = 1\nnormalisers = []", "no setting “normalisers”"),
        ("format = 1\n[split]\nfold = 3", "no setting “split.fold”"),
        ("format = 1\n[split]\nfolds = 1", "“split.folds” is not valid"),
        ("format = 1\n[[models]]\nname = 'net'", "“models\\[0\\].name”"),
        ("format = 4\nnew = true", "Update vowelgui"),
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
