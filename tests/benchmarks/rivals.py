"""The exemplar listener beside scipy, and the `inferred` account beside Lobanov, on the ONZE sample."""

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

import core
from core.data.cues import STANDARD
from core.models.listener import Training
from tests.benchmarks.describing import TOKENS
from tests.benchmarks.measuring import apart, best_time, report


def time_exemplars(ours):
    """A fifth of the talkers are tested. Returns the seconds, and some of the probabilities."""
    table = pd.read_csv(TOKENS)
    x, (vowel, vowels), talker = table[["F1_50", "F2_50"]].to_numpy(float), pd.factorize(table.vowel), table.speaker
    is_tested = pd.factorize(talker)[0] % 5 == 0
    sounds, x, vowel = x[is_tested], x[~is_tested], vowel[~is_tested]

    def with_core():
        training = Training(x, vowel, 0 * vowel, (STANDARD["F1"], STANDARD["F2"]), tuple(vowels))
        return core.Exemplar().fit(training).probabilities(sounds)

    def with_scipy():
        own = [x[vowel == v] for v in range(len(vowels))]
        whitener = np.linalg.inv(np.linalg.cholesky(np.mean([np.cov(each.T) for each in own], 0))).T
        memory, chunks = [each @ whitener for each in own], np.array_split(sounds @ whitener, len(sounds) // 64)
        support = np.hstack([[np.exp(-3 * cdist(chunk, each)).mean(1) for each in memory] for chunk in chunks]).T
        return support / support.sum(1, keepdims=True)

    work = with_core if ours else with_scipy
    return best_time(work, 2), work()[::50].tolist()


def time_account(account, copies):
    table = pd.read_csv(TOKENS)
    dataset = core.from_frame(
        pd.concat(table.assign(speaker=table.speaker + f"_{i}", F1_50=table.F1_50 + i / 100) for i in range(copies))
    )
    study = core.Study(normalizers=(account,), models=(core.IdealObserver(),))
    return best_time(lambda: core.run(study, dataset, threads=1).summary)


def rivals(folder):
    if not TOKENS.exists():
        print("rivals needs the ONZE sample")
        return
    ((ours, found), ours_mb), ((theirs, expected), theirs_mb) = (apart(time_exemplars, side) for side in (True, False))
    np.testing.assert_allclose(found, expected, atol=1e-8)
    report("Exemplars on the ONZE sample, beside scipy's cdist", ours, theirs, 2, ours_mb, theirs_mb)
    (lobanov, lobanov_mb), (one, one_mb), (ten, ten_mb) = (
        apart(time_account, *each) for each in (("lobanov", 1), ("inferred", 1), ("inferred", 10))
    )
    report("Evaluating inferred on it, beside Lobanov", one, lobanov, 5, one_mb, lobanov_mb, at_most=True)
    report("Inferred on ten times the tokens", ten, one, 12, ten_mb, one_mb, at_most=True)
