import numpy as np
import pytest
from scipy.spatial.distance import mahalanobis

from core import Filter, InputError, Preparation, from_frame, prepare
from core.data.transcription import arpabet_to_ipa, strip_stress, xsampa_to_ipa
from core.evaluation.left_out import LeftOut
from resources import EXAMPLES
from resources.make_examples import praat_formant_table, simulate_portuguese
from tests.support import needs_praat, simulated


def test_nothing_is_cleaned_by_default(peterson_barney):
    prepared = prepare(peterson_barney, Preparation())
    assert (len(prepared.tokens), prepared.excluded) == (1520, {})


def test_every_excluded_token_is_listed_with_its_first_reason(peterson_barney):
    filters = (Filter(column="Group", keep=("man", "woman")), Filter(column="vowel", drop=("ɝ",)))
    prepared = prepare(peterson_barney, Preparation(filters=filters, exclude=(1, 1520)))
    table = LeftOut(prepared).table()
    assert table.reason.value_counts().to_dict() == {
        "filter: Group is not man or woman": 299,
        "filter: vowel is ɝ": 122,
        "excluded by hand": 2,
    }
    assert len(prepared.tokens) + len(table) == 1520
    assert table.iloc[0][["row", "token", "talker", "vowel"]].tolist() == [2, 1, "1", "i"]


def test_a_range_keeps_its_ends(peterson_barney):
    prepared = prepare(peterson_barney, Preparation(filters=(Filter(column="F1", minimum=300, maximum=500),)))
    assert (prepared.tokens.cues["F1"].min(), prepared.tokens.cues["F1"].max()) == (300, 500)


@pytest.mark.parametrize(
    "settings",
    [
        Preparation(filters=(Filter(column="group", keep=("men",)),)),
        Preparation(filters=(Filter(column="dialect", keep=("x",)),)),
        Preparation(rename={"q": "a"}),
        Preparation(exclude=(1521,)),
        Preparation(require=("duration",)),
    ],
)
def test_a_mistyped_setting_is_refused(peterson_barney, settings):
    with pytest.raises(InputError):
        prepare(peterson_barney, settings)


def test_renaming_merges_and_leaves_the_dataset_alone(peterson_barney):
    vowel = prepare(peterson_barney, Preparation(rename={"ɑ": "ɔ"})).tokens.vowel
    assert vowel.counts()[vowel.names.index("ɔ")] == 304
    assert (len(vowel.names), len(peterson_barney.vowel.names)) == (9, 10)


def test_notations():
    assert [strip_stress(label) for label in ("AH0", "iy1", "2", "a1")] == ["AH", "iy", "2", "a1"]
    assert [arpabet_to_ipa(label) for label in ("IY", "AW1", "x")] == ["i", "aʊ1", "x"]
    assert [xsampa_to_ipa(label) for label in ("e", "E", "2:", "@U", "3`", "{")] == ["e", "ɛ", "øː", "əʊ", "ɝ", "æ"]


def test_outliers_agree_with_scipy():
    table = simulated(3, 3, 30)
    table.loc[[5, 100], "F2"] *= 1.6
    far = []
    for _, cell in table.groupby(["talker", "vowel"]):
        x = cell[["F1", "F2"]].to_numpy()
        far += [
            i
            for i, row in zip(cell.index, x, strict=True)
            if mahalanobis(row, x.mean(0), np.linalg.inv(np.cov(x.T))) > 2.5
        ]
    (excluded,) = prepare(from_frame(table), Preparation(outlier_distance=2.5)).excluded.values()
    assert {5, 100} <= set(excluded) == set(far)


def test_talkers_short_of_any_vowel_go():
    table = simulated(4, 3, 5)
    table = table.drop(index=[0, *table.index[(table.talker == "t2") & (table.vowel == "a")]])
    assert prepare(from_frame(table), Preparation(min_tokens=5)).tokens.talker.names == ("t1", "t3")


def example_rows(name):
    return [line.split(",") for line in EXAMPLES[name].path.read_text("utf-8").splitlines()[1:]]


def test_the_simulated_example_is_what_its_generator_gives():
    assert example_rows("example:portuguese-simulated") == [
        list(map(str, row.values())) for row in simulate_portuguese()
    ]


@needs_praat
def test_the_real_examples_are_what_praat_gives():
    for name, title in (("peterson-barney", "Peterson & Barney 1952"), ("pols-van-nierop", "Pols & Van Nierop 1973")):
        assert example_rows(f"example:{name}") == [list(row.values()) for row in praat_formant_table(title)]
