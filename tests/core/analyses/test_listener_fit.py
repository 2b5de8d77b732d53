import numpy as np
import pandas as pd
import pytest
from scipy import stats

from core import GLA, IdealObserver, InputError, Study, from_frame, run
from core.analyses.listener_fit import Answers
from core.errors import NeedsReferenceTalker
from tests.support import PETERSON_BARNEY, noise, source

OBSERVER = Study(normalizers=("lobanov",), models=(IdealObserver(),))


def test_on_pure_noise_no_listener_beats_guessing_and_no_account_wins(write):
    table = noise([1] * 5, 6)
    study = Study(
        models=(GLA(trials=20_000), IdealObserver()), responses=source(write(table.assign(response=table.vowel)))
    )
    fit = run(study, from_frame(table)).table("listener_fit")
    assert list(fit.log_likelihood) == pytest.approx([np.log(1 / 5)] * 8, abs=0.1)
    assert fit.could_be_best.all() and (fit.ci_low < fit.floor + 1e-6).all()


def test_the_only_talker_cannot_be_held_out(write):
    table = noise([5, 5], 1)
    with pytest.raises(InputError, match="never trains on the talker of its stimuli"):
        run(OBSERVER.replace(responses=source(write(table.assign(response="i")))), from_frame(table))


def continuum(**columns):
    """From talker 1's /i/ to his /ɪ/, answered as a listener would."""
    steps = pd.DataFrame({"F1": np.linspace(260, 395, 7), "F2": np.linspace(2340, 2005, 7), "response": [*"iiiɪɪɪɪ"]})
    return steps.assign(**columns)


def test_stimuli_of_an_unknown_talker_take_the_parameters_that_the_user_names(write, peterson_barney):
    def fit(table, reference=""):
        study = OBSERVER.replace(responses=source(write(table)), reference_talker=reference)
        return run(study, peterson_barney).table("listener_fit")

    for reference in ("", "nobody"):
        with pytest.raises(NeedsReferenceTalker, match="“synth” come from no talker"):
            fit(continuum(talker="synth"), reference)
    named = fit(continuum(talker="synth"), "1")
    pd.testing.assert_frame_equal(named, fit(continuum(talker="1")))
    assert named.log_likelihood[0] > -0.3 > -0.5 > fit(continuum(talker="synth"), "themselves").log_likelihood[0]


def test_numbered_participants_are_listeners_and_not_the_talkers_of_those_numbers(write):
    path = write(pd.concat([continuum(participant=number) for number in (1, 2, 3)]))
    study = OBSERVER.replace(data=PETERSON_BARNEY, responses=source(path))
    with pytest.raises(NeedsReferenceTalker):
        run(study)
    fit = run(study.replace(reference_talker="1")).table("listener_fit")
    assert fit.iloc[0][["stimuli", "responses", "ci_unit"]].tolist() == [7, 21, "stimuli and listeners"]


def test_the_interval_is_students_over_stimuli_and_listeners_widen_it():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(12, 1)) + rng.normal(size=(1, 8)) + rng.normal(size=(12, 8))
    stimulus, listener = np.indices(values.shape).reshape(2, -1)
    unnamed, named = (
        Answers(stimulus, 0 * stimulus, np.ones(96), who, np.ones(1, bool)).mean(values.ravel())
        for who in (None, listener)
    )
    assert unnamed[1:] == pytest.approx(tuple(stats.ttest_1samp(values.mean(1), 0).confidence_interval()))
    both = np.hypot(stats.sem(values.mean(1)), stats.sem(values.mean(0)))
    assert named.high - named.value == pytest.approx(2.1 * both, rel=0.08)


def fit_to(table, write, dataset):
    return run(OBSERVER.replace(responses=source(write(table)), reference_talker="1"), dataset)


def test_a_forced_choice_is_scored_among_its_options(write, peterson_barney):
    results = fit_to(continuum(), write, peterson_barney)
    assert results.table("listener_fit").floor[0] == pytest.approx(np.log(1 / 2))
    predicted = results.table("listener_predictions")
    assert set(predicted.vowel) == {"i", "ɪ"} and list(predicted.groupby("stimulus").predicted.sum()) == pytest.approx(
        [1] * 7
    )


def test_counts_under_a_mistyped_vowel_are_refused(write, peterson_barney):
    votes = np.array([20, 19, 15, 8, 3, 1, 0])
    table = continuum(step=range(7), i=votes, I=20 - votes).drop(columns="response")
    with pytest.raises(InputError, match=r"“I” of .* holds responses"):
        fit_to(table, write, peterson_barney)


def test_a_timeout_is_no_response(write, peterson_barney):
    results = fit_to(continuum().replace({"response": {"i": "TIMEOUT"}}), write, peterson_barney)
    assert "3 rows of vowels.csv left out: no response." in results.notes
