import threading

import numpy as np
import pytest
from scipy import integrate, special, stats

from core import GLA, Filter, InputError, Preparation, Split, Study, load, run
from core.data.cues import STANDARD
from core.errors import Cancelled
from core.export.praat import export_praat
from core.models.gla import Grammar
from core.models.gla.bins import Bins, distinct_rows
from core.models.listener import Training, generator
from core.monitor import Monitor
from tests.support import EVEN_TALKERS, PORTUGUESE, needs_praat, praat_learns, shared


def grammar(rankings, **settings):
    """Two bins per cue, split at 0. The given rankings are those of the lower bins."""
    cues, vowels = rankings.shape
    bins = Bins((np.array([-1.0, 0, 1]),) * cues)
    return Grammar(
        GLA(**settings).evaluation,
        tuple(map(str, range(cues))),
        tuple(map(str, range(vowels))),
        bins,
        rankings.repeat(2, 0),
    )


def heard(model):
    x = -np.ones((1, len(model.cues)))
    return (model.sample(x, generator(1)) if model.evaluation.test_trials else model.probabilities(x))[0]


def test_bins_have_equal_widths_between_two_percentiles():
    bins = Bins.fit(np.arange(1001.0)[:, None], [10])
    np.testing.assert_allclose(bins.edges[0], np.linspace(5, 995, 11))
    assert bins.rows(np.array([[-1e9], [103.9], [104], [1e9]])).ravel().tolist() == [0, 0, 1, 9]
    assert [bins.span(row) for row in (0, 1, 9)] == ["< 104", "104–203", "≥ 896"]


def test_distinct_rows_agree_with_numpy_for_many_cues():
    rows = np.random.default_rng(0).integers(0, 2, (500, 9)).astype(np.uint16) * 2000
    distinct, inverse = distinct_rows(rows)
    np.testing.assert_array_equal(distinct, np.unique(rows, axis=0))
    np.testing.assert_array_equal(distinct[inverse], rows)


def test_two_candidates_follow_the_closed_forms():
    assert heard(grammar(np.array([[100.0, 103]])))[0] == pytest.approx(special.ndtr(3 / 8**0.5), abs=1e-6)
    weights = np.array([[100.0, 103], [101, 99]])
    assert heard(grammar(weights, grammar="harmonic"))[0] == pytest.approx(special.ndtr(1 / 4), abs=1e-6)
    assert heard(grammar(weights, grammar="maxent", noise=0))[0] == pytest.approx(special.expit(1), abs=1e-6)


@pytest.mark.parametrize(("cues", "vowels", "spread"), [(2, 5, 3), (5, 40, 0.5), (3, 4, 40)])
def test_exact_probabilities_agree_with_quadrature(cues, vowels, spread):
    rankings = np.random.default_rng(3).normal(100, spread, (cues, vowels))

    def integrand(t):
        below = special.ndtr((t - rankings) / 2).clip(1e-300)
        density = (stats.norm.pdf(t, rankings, 2) / below).sum(0) * below.prod(0)
        return density * np.array([np.delete(1 - below.prod(0), v).prod() for v in range(vowels)])

    centre = rankings.max(0).min()
    np.testing.assert_allclose(
        heard(grammar(rankings)), integrate.quad_vec(integrand, centre - 20, centre + 20)[0], atol=2e-6
    )


@pytest.mark.parametrize("kind", ["ot", "harmonic", "maxent"])
def test_exact_probabilities_agree_with_the_sampled_test(kind):
    rankings = np.random.default_rng(4).normal(100, 2, (3, 6))
    exact, sampled = (heard(grammar(rankings, grammar=kind, test_trials=trials)) for trials in (0, 400_000))
    np.testing.assert_allclose(sampled, exact, atol=0.003)


@pytest.mark.parametrize(
    ("rule", "up", "down"),
    [
        ("symmetric-all", [1, 1], [-1, -1]),
        ("demotion-only", [0, 0], [-1, 0]),
        ("weighted-2012", [1 / 3, 1 / 3], [-1, 0]),
    ],
)
def test_one_error_moves_the_rankings_as_the_rule_says(rule, up, down):
    training = Training(
        np.zeros((1, 2)), np.array([0]), np.array([0]), (STANDARD["F1"], STANDARD["F2"]), tuple("abcdefgh")
    )
    change = (
        GLA(update_rule=rule, trials=1, stages=1, plasticity_spread=0).fit(training, seed=1).rankings[[0, 14]] - 100
    )
    assert sorted(change[:, 0]) == pytest.approx(down)
    assert change[:, 1:].sum(1) == pytest.approx(up)


def test_watching_changes_nothing_and_the_last_snapshot_is_the_result(peterson_barney):
    study = Study(split=EVEN_TALKERS, normalizers=("hz",), models=(GLA(trials=5000),))
    plain, watched = (
        next(iter(run(study, peterson_barney, snapshots=s).grid.cells.values())).folds[0].model for s in (False, True)
    )
    np.testing.assert_array_equal(plain.rankings, watched.rankings)
    assert (watched.trials[0], watched.trials[1], watched.trials[-1]) == (0, 1, 20_000)
    assert (watched.at(0).rankings == 100).all()
    np.testing.assert_allclose(watched.at(10**6).rankings, plain.rankings, rtol=1e-6)


def test_a_snapshot_is_the_grammar_at_its_trial(peterson_barney):
    def model(trials):
        study = Study(split=EVEN_TALKERS, normalizers=("hz",), models=(GLA(trials=trials, stages=1),))
        return next(iter(run(study, peterson_barney, snapshots=True).grid.cells.values())).folds[0].model

    longer = model(5000)
    np.testing.assert_allclose(longer.at(150).rankings, model(int(longer.trials[150])).rankings, rtol=1e-6)


def test_a_long_run_streams_snapshots_and_can_be_cancelled(peterson_barney):
    monitor = Monitor(on_partial=lambda results: (seen.append(results), monitor.stop.set()))
    seen, before = [], threading.active_count()
    with pytest.raises(Cancelled):
        run(Study(models=(GLA(trials=10**8),)), peterson_barney, monitor, snapshots=True)
    history = next(iter(seen[0].grid.watched.values())).model.history
    assert 1 < history.filled < len(history.trials)
    assert threading.active_count() == before


@pytest.mark.parametrize(
    "settings",
    [
        GLA(noise=0),
        GLA(grammar="harmonic", update_rule="demotion-only"),
        GLA(f1_bins=101),
        GLA(plasticity=float("nan")),
    ],
)
def test_settings_past_their_limits_are_refused(peterson_barney, settings):
    with pytest.raises(InputError):
        run(Study(models=(settings,)), peterson_barney)


def test_the_peterson_barney_reference_row(peterson_barney):
    accuracy = run(Study(split=EVEN_TALKERS), peterson_barney).summary.accuracy
    assert list(100 * accuracy) == pytest.approx([59.7, 84.0, 81.3, 76.6], abs=1)


def test_the_hillenbrand_reference_row():
    dataset = load(shared("data/hillenbrand1995.csv"))
    without_er = Preparation(filters=(Filter(column="vowel", drop=("er",)),))
    accuracy = run(
        Study(preparation=without_er, split=Split(test_talkers=dataset.talker.names[1::2])), dataset
    ).summary.accuracy
    assert list(100 * accuracy) == pytest.approx([51.7, 74.2, 69.5, 62.9], abs=1)


@needs_praat
@pytest.mark.parametrize(
    "settings",
    [
        GLA(),
        GLA(grammar="harmonic"),
        GLA(grammar="maxent"),
        GLA(update_rule="demotion-only"),
        GLA(update_rule="weighted-2012"),
    ],
    ids=lambda settings: f"{settings.grammar}, {settings.update_rule}",
)
def test_praat_learns_the_same_grammar_as_well(peterson_barney, tmp_path, settings):
    results = run(Study(normalizers=("lobanov",), split=EVEN_TALKERS, models=(settings,), learners=10), peterson_barney)
    export_praat(results, tmp_path)
    theirs = praat_learns(tmp_path, "lobanov_F1+F2_all", settings)[0]
    assert results.summary.accuracy[0] == pytest.approx(theirs, abs=0.01)


@needs_praat
def test_symmetric_one_learns_as_well_as_praats_does_on_average(tmp_path):
    """The rule seldom moves anything, so runs differ by points. A small grammar and several runs are steadier."""
    settings = GLA(update_rule="symmetric-one", f1_bins=6, f2_bins=5, decrement=0.5)
    split = Split(test_talkers=("simulated-f1", "simulated-m1"))
    results = run(Study(data=PORTUGUESE, normalizers=("lobanov",), split=split, models=(settings,), learners=30))
    export_praat(results, tmp_path)
    theirs = np.mean([praat_learns(tmp_path, "lobanov_F1+F2_all", settings, seed)[0] for seed in range(6)])
    assert results.summary.accuracy[0] == pytest.approx(theirs, abs=0.01)
