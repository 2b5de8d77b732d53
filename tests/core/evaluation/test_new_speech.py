"""Testing on other speech, learning a second language, and stimuli."""

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats

from core import (
    GLA,
    Filter,
    IdealObserver,
    InputError,
    Preparation,
    Split,
    Study,
    export_folder,
    from_frame,
    read_study,
    run,
)
from core.evaluation.watching import replay
from core.export.praat import export_praat
from core.monitor import Monitor
from core.study.continuum import even_steps
from tests.support import PETERSON_BARNEY, ROOT, needs_praat, praat_learns, shared, simulated, source

DUTCH = source("example:pols-van-nierop")
OBSERVER = Study(normalizers=("hz", "lobanov"), models=(IdealObserver(),))
SECOND = read_study(ROOT / "resources" / "studies" / "dutch-learns-english.toml").replace(normalizers=("lobanov",))


def heard_as(results, account="lobanov"):
    table = results.table("confusion").query("normalizer == @account")
    return 100 * table.set_index(["intended", "heard"]).proportion


def test_men_to_children():
    study = OBSERVER.replace(
        data=PETERSON_BARNEY,
        preparation=Preparation(filters=(Filter(column="group", keep=("man", "child")),)),
        split=Split(test_where=(Filter(column="group", keep=("child",)),)),
    )
    assert list(100 * run(study).summary.accuracy) == pytest.approx([41.7, 87.0], abs=0.5)


def test_a_dutch_listener_assimilates_english_and_has_an_accuracy_only_for_matched_vowels():
    study = OBSERVER.replace(data=DUTCH, test_on=PETERSON_BARNEY)
    results = run(study)
    heard, pairs = heard_as(results), [("æ", "ɛ"), ("ɛ", "ɛ"), ("ɛ", "ɪ"), ("ɛ", "e"), ("ʌ", "a")]
    assert list(heard[pairs]) == pytest.approx([93, 50, 35, 14, 57], abs=0.5)
    assert results.summary.accuracy.isna().all() and any("no accuracy" in note for note in results.notes)
    matched = run(study.replace(matches={"æ": "ɛ", "ʌ": "a"})).summary.accuracy[1]
    assert 100 * matched == pytest.approx((heard["æ", "ɛ"] + heard["ʌ", "a"]) / 2)


def test_a_file_with_its_own_columns_and_the_same_talker_names_is_other_talkers(write):
    table = simulated()
    larger = table.assign(F1=0.6 * table.F1, F2=1.6 * table.F2).rename(columns={"F1": "low", "F2": "high"})
    other = source(write(larger), columns={"F1": "low", "F2": "high"})
    study = OBSERVER.replace(test_on=other, matches={vowel: vowel for vowel in table.vowel})
    hz, lobanov = run(study, from_frame(table)).summary.accuracy
    assert hz < 0.6 and lobanov > 0.9


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"test_on": DUTCH}, "own data"),
        ({"test_on": PETERSON_BARNEY, "matches": {"æ": "x"}}, "none of the study's vowels"),
        ({"test_on": PETERSON_BARNEY, "matches": {"x": "a"}}, "x"),
        ({"continue_on": PETERSON_BARNEY}, "Only the GLA"),
        ({"continue_on": PETERSON_BARNEY, "models": (GLA(),), "matches": {"æ": "ɛ", "ɛ": "ɛ"}}, "cannot be the same"),
    ],
)
def test_what_makes_no_sense_is_refused(change, message):
    with pytest.raises(InputError, match=message):
        run(OBSERVER.replace(data=DUTCH, **change))


@pytest.fixture(scope="module")
def bilingual():
    return run(SECOND, snapshots=True)


def test_new_vowels_start_as_what_they_are_heard_as_and_the_bins_stay(bilingual):
    first, second = (next(iter(each.grid.watched.values())).model for each in (bilingual, bilingual.second))
    start = dict(zip(second.vowels, second.initial().rankings.T, strict=True))
    for vowel in ("æ", "ɛ"):
        np.testing.assert_array_equal(start[vowel], first.rankings[:, first.vowels.index("ɛ")])
    x = np.random.default_rng(0).normal(size=(50, 2))
    np.testing.assert_array_equal(first.bins.rows(x), second.bins.rows(x))


def test_the_second_language_improves_and_the_first_pays_only_through_shared_vowels(bilingual):
    def ends(results):
        curves = results.table("second_language").query("decision == 'luce'").groupby("language").accuracy
        return curves.last() - curves.first()

    assert ends(bilingual)["second"] > 0.2 and ends(bilingual)["first"] < -0.05
    apart = SECOND.replace(matches={"i": ""}, models=(GLA(trials=2000),))
    assert ends(run(apart))["first"] == pytest.approx(0, abs=1e-9)


def test_the_second_languages_single_trials_are_real(bilingual):
    watched = next(iter(bilingual.second.grid.watched.values()))
    single = replay(bilingual.second.design, "lobanov", watched)
    np.testing.assert_array_equal(single.trial(single.total, Monitor()).rankings, watched.model.rankings)


@needs_praat
def test_praat_going_on_from_the_exported_grammar_agrees(tmp_path):
    results = run(SECOND.replace(learners=8))
    export_praat(results, tmp_path)
    praats = [praat_learns(tmp_path, "second_lobanov_F1+F2_all", GLA(), seed)[0] for seed in (1, 2)]
    ours = results.second.table("folds").query("fold == 1").accuracy.mean()
    assert ours == pytest.approx(np.mean(praats), abs=0.01)


def test_an_exported_study_of_two_languages_runs_again_the_same(bilingual, tmp_path):
    export_folder(bilingual, tmp_path)
    exported = pd.read_csv(tmp_path / "second_language" / "summary.csv")
    assert list(run(read_study(tmp_path / "study.toml")).second.summary.accuracy) == pytest.approx(exported.accuracy)


def test_a_continuums_probabilities_and_boundary_agree_with_scipy():
    table = simulated(5, 2, 20)
    means = table.groupby("vowel")[["F1", "F2"]].mean()
    start, end = means.loc["i"], means.loc["ɛ"]
    study = OBSERVER.replace(normalizers=("hz",), sounds=even_steps(dict(start), dict(end), 41), reference_talker="t0")
    results, others = run(study, from_frame(table)), table[table.talker != "t0"]
    i, e = (stats.multivariate_normal(x.mean(), x.cov()) for _, x in others.groupby("vowel")[["F1", "F2"]])
    heard = results.table("stimuli").query("vowel == 'i'")
    x = heard[["F1", "F2"]]
    np.testing.assert_allclose(heard.probability, i.pdf(x) / (i.pdf(x) + e.pdf(x)), atol=1e-9)
    share = optimize.brentq(lambda t: i.logpdf(start + t * (end - start)) - e.logpdf(start + t * (end - start)), 0, 1)
    (boundary,) = results.table("boundaries").itertuples()
    assert (boundary.from_vowel, boundary.to_vowel) == ("i", "ɛ")
    assert boundary.step == pytest.approx(1 + 40 * share, abs=0.02)


def test_a_table_of_stimuli_needs_no_vowels_and_keeps_its_continua_apart(write):
    steps = pd.DataFrame(even_steps({"F1": 260, "F2": 2340}, {"F1": 400, "F2": 2000}, 7))
    path = write(pd.concat([steps.assign(continuum="up"), steps[::-1].assign(continuum="down")]))
    results = run(OBSERVER.replace(data=PETERSON_BARNEY, stimuli=source(path), reference_talker="1"))
    assert results.table("stimuli").groupby(["normalizer", "stimulus"]).probability.sum().tolist() == pytest.approx(
        [1] * 28
    )
    found = results.table("boundaries").query("normalizer == 'lobanov'").set_index("continuum")
    assert found.F1["up"] == pytest.approx(found.F1["down"]) and found.step.sum() == pytest.approx(8)


def test_perceptual_noise_fitted_and_set():
    reference = {"nearey2": (-0.791, 0.016), "nearey1": (-0.806, 0), "ccure-hz": (-0.830, 0.011),
                 "lobanov": (-0.872, 0), "hz": (-0.971, 0.111), "gerstman": (-1.008, 0.171)}  # fmt: skip
    study = Study(
        data=source(shared("data/english_xie_jaeger.csv")),
        responses=source(shared("data/english_listeners.csv")),
        preparation=Preparation(points=("35", "50", "65")),
        normalizers=tuple(reference),
        models=(IdealObserver(fit_noise=True),),
    )
    results = run(study)
    fit = results.table("listener_fit").set_index("normalizer")
    for account, expected in reference.items():
        assert tuple(fit.loc[account, ["log_likelihood", "perceptual_noise"]]) == pytest.approx(expected, abs=0.005)
    own = results.table("listener_predictions").query("normalizer == 'hz'")
    weights = own.observed * own.responses
    assert np.average(np.log(own.predicted), weights=weights) == pytest.approx(fit.log_likelihood["hz"])
    fixed = run(study.replace(normalizers=("hz",), models=(IdealObserver(perceptual_noise=0.111),)))
    assert fixed.table("listener_fit").log_likelihood[0] == pytest.approx(-0.971, abs=0.005)


def test_a_step_column_orders_a_presentation_list_and_a_missing_cue_spoils_only_its_set(write):
    steps = pd.DataFrame(even_steps({"F1": 260, "F2": 2340}, {"F1": 560, "F2": 1800}, 7)).assign(Step=range(0, 70, 10))
    study = OBSERVER.replace(data=PETERSON_BARNEY, reference_talker="1", cues=(("F1", "F2"), ("F1", "F2", "F3")))
    ordered, shuffled = (
        run(study.replace(stimuli=source(write(table)))).table("boundaries")
        for table in (steps, pd.concat([steps, steps]).sample(frac=1, random_state=0))
    )
    pd.testing.assert_frame_equal(ordered, shuffled)
    assert ordered.step.max() > 30 and set(ordered.cues) == {"F1+F2"}


def test_each_subsets_listener_hears_the_other_file_and_too_few_vowels_are_warned_of(write):
    table = simulated(vowels=6)
    other = source(write(simulated(vowels=6).query("vowel in ['i', 'a', 'u']")))
    study = OBSERVER.replace(test_on=other, matches={"i": "i"}, subset_by="half")
    results = run(study, from_frame(table.assign(half=np.where(table.talker < "t3", "x", "y"))))
    assert list(results.summary.subset.unique()) == ["x", "y", "all"] and set(results.summary.n_test) == {108}
    assert any("has 3 vowels to the data's 6" in note for note in results.notes)


def test_swapped_formants_are_no_sounds():
    with pytest.raises(InputError, match="Sound 1 is no vowel"):
        run(OBSERVER.replace(data=DUTCH, sounds=({"F1": 2300, "F2": 280},)))
