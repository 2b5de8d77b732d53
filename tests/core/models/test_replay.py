"""Single trials are the learner's real ones, and any learner can be had again."""

import numpy as np
import pytest

from core import GLA, Study, from_frame, run
from core.errors import Cancelled
from core.evaluation.curves import learning_curve, spreads
from core.evaluation.watching import replay, watch
from core.monitor import Monitor
from tests.support import simulated

LEARNERS = {
    "usual": GLA(trials=700),
    "one": GLA(trials=700, update_rule="symmetric-one", f1_bins=3, f2_bins=3),
    "demotion": GLA(trials=700, update_rule="demotion-only"),
    "weighted": GLA(trials=700, update_rule="weighted-2012"),
    "harmonic": GLA(trials=700, grammar="harmonic"),
    "maxent": GLA(trials=700, grammar="maxent"),
    "stages shorter than a block": GLA(trials=7, stages=20, decrement=0.9),
}


def trained(learner, cues=("F1", "F2"), **settings):
    """On skewed counts, so that the tokens are drawn from pools."""
    table = simulated(6, 5, 8)
    table = table[(table.vowel != "a") | (table.index % 4 == 0)]
    study = Study(normalizers=("hz", "lobanov"), models=(learner,), cues=(cues,), **settings)
    results = run(study, from_frame(table), snapshots=True)
    return results, {key.normalizer: each for key, each in results.grid.watched.items()}


@pytest.mark.parametrize("cues", [("F1", "F2"), ("F0", "F1", "F2")], ids=len)
@pytest.mark.parametrize("name", LEARNERS)
def test_the_single_trials_between_two_snapshots_give_the_second_exactly(name, cues):
    results, watched = trained(LEARNERS[name], cues)
    grammar, single = watched["lobanov"].model, replay(results.design, "lobanov", watched["lobanov"])
    snapshots, rankings = dict(zip(grammar.trials, grammar.history.rankings, strict=True)), grammar.initial().rankings
    for number in range(1, single.total + 1):
        trial = single.trial(number, Monitor())
        assert np.array_equal(trial.before, rankings[trial.rows])
        rankings[trial.rows] = trial.before + trial.moves
        if number in snapshots:
            assert np.array_equal(rankings.astype(np.float32), snapshots.pop(number))
    assert list(snapshots) == [0] and np.array_equal(rankings, grammar.rankings)


@pytest.mark.parametrize("name", ["usual", "harmonic", "maxent"])
def test_each_trial_follows_the_textbook_from_its_own_token(name):
    results, watched = trained(LEARNERS[name])
    one, design = watched["hz"], results.design
    single, rows = replay(design, "hz", one), one.condition.rows[one.condition.training(0)]
    trials = [single.trial(number, Monitor()) for number in range(1, 701)]
    for trial in trials:
        token = rows[trial.token]
        assert one.model.vowels[trial.intended] == design.tokens.vowel[token]
        x = np.array([[design.tokens.cues["F1"][token], design.tokens.cues["F2"][token]]])
        assert list(trial.rows) == list(one.model.bins.rows(x)[0])
        assert trial.heard == (trial.noisy.max(0) if name == "usual" else trial.noisy.sum(0)).argmin()
        signs = np.zeros(trial.moves.shape)
        signs[:, trial.heard] += 1
        signs[:, trial.intended] -= 1
        assert np.array_equal(np.sign(trial.moves), signs)
    # The second cue's, since MaxEnt's own draw goes to the first.
    assert np.std([(trial.noisy - trial.before)[1] for trial in trials]) == pytest.approx(2, rel=0.04)
    errors = [trial.number for trial in trials if trial.is_error]
    assert [single.next_error(after, Monitor()) for after in [0, *errors[:-1]]] == errors


def test_any_order_of_asking_gives_the_same_trials_over_the_usual_400000():
    results, watched = trained(GLA())
    grammar, single = watched["hz"].model, replay(results.design, "hz", watched["hz"])
    for snapshot in np.random.default_rng(0).permutation(np.arange(1, len(grammar.trials))):
        rankings = single.trial(grammar.trials[snapshot], Monitor()).rankings
        assert np.array_equal(rankings.astype(np.float32), grammar.history.rankings[snapshot])
    assert np.array_equal(single.trial(400_000, Monitor()).rankings, grammar.rankings)
    assert [single.trial(n, Monitor()).plasticity for n in (100_000, 100_001)] == [1, 0.1]
    assert single.next_error(400_000, Monitor()) is None
    assert list(single.opening.trials) == list(range(101))


def test_a_long_replay_can_be_cancelled_and_still_serves():
    results, watched = trained(GLA())
    single, monitor = replay(results.design, "hz", watched["hz"]), Monitor(lambda *_: monitor.stop.set())
    with pytest.raises(Cancelled):
        single.trial(400_000, monitor)
    assert np.array_equal(single.trial(400_000, Monitor()).rankings, watched["hz"].model.rankings)


def test_every_fold_and_learner_trained_again_is_the_one_that_the_results_count():
    results, first = trained(GLA(trials=500), learners=3)
    design, table = results.design, results.table("folds").query("normalizer == 'lobanov'")
    for row in table.itertuples():
        again = watch(design, first["hz"], ["lobanov"], row.fold - 1, row.learner - 1, Monitor())["lobanov"]
        assert learning_curve(design, "lobanov", again, "luce", Monitor()).accuracy[-1] == pytest.approx(row.accuracy)
        assert np.array_equal(replay(design, "lobanov", again).trial(2000, Monitor()).rankings, again.model.rankings)
    assert len(table) == 15 and table.accuracy.nunique() == 15


@pytest.mark.parametrize(("learners", "peers"), [(4, "fold == 1"), (1, "learner == 1")])
def test_the_spread_ends_at_the_range_of_the_learners_in_the_table(learners, peers):
    results, first = trained(GLA(trials=500), learners=learners)
    for account, spread in spreads(results.design, first, "luce", Monitor()).items():
        ends = results.table("folds").query(f"normalizer == '{account}' and {peers}").accuracy
        assert (spread.low[-1], spread.high[-1]) == pytest.approx((ends.min(), ends.max()))
        assert (spread.learners, spread.is_over_folds) == (len(ends), learners == 1)
