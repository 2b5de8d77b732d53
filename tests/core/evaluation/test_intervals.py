import numpy as np
import pytest
from scipy import stats

from core import IdealObserver, Split, Study, from_frame, run
from core.evaluation.intervals import Jackknife, bootstrap_interval
from tests.benchmarks.coverage import simulate, simulated_corpus
from tests.support import EVEN_TALKERS, simulated

OBSERVER = Study(models=(IdealObserver(),))


def accuracy_of(percents, tokens=100):
    """Each talker has one vowel's tokens, of which that percentage are heard rightly."""
    talker = np.repeat(np.arange(len(percents)), tokens)
    correct = np.concatenate([np.arange(tokens) < tokens * percent / 100 for percent in percents])
    return Jackknife(0 * talker, talker, np.arange(len(talker)), (len(percents), len(talker))).accuracy(correct)


def by_students_t(accuracies):
    """The documented interval, written out: t with the variance doubled, on the scale arcsin √p."""
    mean, half = np.mean(accuracies), stats.t.ppf(0.975, len(accuracies) - 1) * 2**0.5 * stats.sem(accuracies)
    return np.sin(np.arcsin(mean**0.5) + np.array([-half, half]) / (2 * (mean * (1 - mean)) ** 0.5)) ** 2


@pytest.mark.parametrize(("talkers", "least"), [(4, 0.80), (7, 0.85), (20, 0.92)])
def test_intervals_and_differences_cover_the_truth_without_being_too_wide(talkers, least):
    for coverage, width in simulate(simulated_corpus, talkers, 200):
        assert coverage >= least and width <= 2


def test_four_talkers_who_differ_give_a_wide_interval():
    accuracy = accuracy_of([12, 42, 36, 28])
    assert accuracy.interval == pytest.approx((0.295, *by_students_t([0.12, 0.42, 0.36, 0.28])))
    assert accuracy.unit == "talkers" and accuracy.interval.low < 0.12 and accuracy.interval.high > 0.42


@pytest.mark.parametrize("percent", [0, 60, 100])
def test_talkers_who_score_alike_get_wilsons_interval_over_their_tokens(percent):
    expected = stats.binomtest(4 * percent, 400).proportion_ci(method="wilson")
    assert accuracy_of([percent] * 4).interval[1:] == pytest.approx(tuple(expected))


def test_the_summary_has_the_interval_over_the_talkers_accuracies(peterson_barney):
    results = run(OBSERVER.replace(split=EVEN_TALKERS, subset_by="gender"), peterson_barney)
    for row in results.summary.query("normalizer == 'hz'").itertuples():
        talkers = results.table("by_talker").query("normalizer == 'hz' and subset == @row.subset")
        assert (row.ci_low, row.ci_high) == pytest.approx(by_students_t(talkers.accuracy))


def test_a_difference_is_paired_by_talker(peterson_barney):
    results = run(OBSERVER.replace(normalizers=("hz", "semitones", "miller-pooled")), peterson_barney)
    by_talker = results.table("by_talker").pivot(index="talker", columns="normalizer", values="accuracy")
    paired = stats.ttest_rel(by_talker.semitones, by_talker.hz).confidence_interval()
    row = results.summary.iloc[1]
    assert row.difference_high - row.difference_low == pytest.approx(2**0.5 * (paired.high - paired.low), rel=0.1)
    # On F1 and F2, the pooled Miller account is a linear map of semitones, which the observer cannot tell apart.
    same = results.table("differences").query("normalizer == 'miller-pooled' and minus_normalizer == 'semitones'")
    assert same[["difference", "ci_low", "ci_high"]].to_numpy().tolist() == [[0, 0, 0]]


@pytest.mark.parametrize(("talkers", "split", "unit"), [(2, Split(), "talkers"), (4, Split(kind="tokens"), "talkers"),
    (1, Split(), "tokens"), (4, Split(test_talkers=("t1",)), "tokens")])  # fmt: skip
def test_only_a_single_test_talker_has_an_interval_over_tokens(talkers, split, unit):
    study = OBSERVER.replace(split=split, adaptation=(3,) if talkers > 1 else ())
    results = run(study, from_frame(simulated(talkers)))
    for table in (results.summary, *results.analyses.values()):
        assert set(table.ci_unit) == {unit}


def test_adaptation_in_hz_has_the_interval_of_the_same_talkers():
    results = run(OBSERVER.replace(normalizers=("hz",), adaptation=(1,)), from_frame(simulated(4, 6, 20)))
    columns = ["accuracy", "ci_low", "ci_high"]
    np.testing.assert_allclose(results.table("adaptation")[columns][:1], results.summary[columns], atol=0.01)


def test_resampling_many_tokens_in_groups_keeps_the_width():
    values = np.sort(np.random.default_rng(0).random(50_000) < 0.7).astype(float)
    low, high = bootstrap_interval(values, np.ones(50_000), 0)
    assert high - low == pytest.approx(2 * 1.96 * (0.21 / 50_000) ** 0.5, rel=0.1)
