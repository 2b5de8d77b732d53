"""How often the 95% intervals hold the truth, on simulated corpora and on talkers drawn from real ones."""

from functools import partial

import numpy as np
import pandas as pd

from core import GLA, IdealObserver, Split, Study, from_frame, run
from tests.support import PETERSON_BARNEY, SHARED

MEANS = np.array([[300, 2300], [450, 2000], [650, 1750], [750, 1250], [500, 950], [330, 850]])
STUDY = Study(normalizers=("hz", "lobanov"), models=(IdealObserver(),))


def simulated_corpus(talkers, rng, skewed=False):
    """Simulated: SDs in log Hz of 0.10 for a talker's scale, 0.05 for a talker's vowel and 0.06 for a token."""
    counts = np.full((talkers, len(MEANS)), 30)
    if skewed:
        counts = rng.poisson(np.exp(rng.normal(0, 0.8, (talkers, 1))) * [80, 40, 20, 10, 6, 4])
    talker, vowel = (index.ravel().repeat(counts.ravel()) for index in np.indices(counts.shape))
    scale, offset = rng.normal(0, 0.1, (talkers, 1)), rng.normal(0, 0.05, (*counts.shape, 2))
    f1, f2 = (MEANS[vowel] * np.exp(scale[talker] + offset[talker, vowel] + rng.normal(0, 0.06, (len(vowel), 2)))).T
    return pd.DataFrame(
        {"talker": talker, "vowel": np.array(list("ieæɑou"))[vowel], "F1": f1.round(), "F2": f2.round()}
    )


def drawn_from(table, talkers, rng):
    return table[table.talker.isin(rng.choice(table.talker.unique(), talkers, replace=False))]


def coverage_of(estimates):
    """Return the share of rows (value, low, high) that hold the mean value, and their width over the ideal one."""
    value, low, high = np.transpose(estimates)
    return np.mean((low <= value.mean()) & (value.mean() <= high)), np.mean(high - low) / (3.92 * value.std())


def simulate(corpus, talkers, corpora, study=STUDY):
    """Return the coverage and width for Hz, for Lobanov and for their difference."""
    rng, rows = np.random.default_rng(talkers), []
    for seed in range(corpora):
        results = run(study.replace(seed=seed), from_frame(corpus(talkers, rng)))
        hz, lobanov = results.grid.cells.values()
        rows.append([hz.estimate.interval, lobanov.estimate.interval, results.difference(lobanov.key, hz.key)])
    return [coverage_of(estimates) for estimates in np.transpose(rows, (1, 0, 2))]


def coverage(folder):
    cases = {
        "Simulated": (simulated_corpus, STUDY),
        "Simulated, skewed counts": (partial(simulated_corpus, skewed=True), STUDY),
        "Simulated, GLA": (simulated_corpus, STUDY.replace(models=(GLA(trials=5000),))),
        "Simulated, new tokens": (simulated_corpus, STUDY.replace(split=Split(kind="tokens"))),
        "Peterson & Barney": (partial(drawn_from, pd.read_csv(PETERSON_BARNEY.paths[0])), STUDY),
    }
    if (path := SHARED / "data" / "onze_tokens.csv").exists():
        onze = pd.read_csv(path, usecols=range(4)).rename(columns={"speaker": "talker"})
        cases["ONZE"] = partial(drawn_from, onze), STUDY
    print("Coverage and width over the ideal, for Hz, Lobanov and their difference")
    for name, (corpus, study) in cases.items():
        for talkers in (4, 7, 20):
            found = simulate(corpus, talkers, 500, study)
            print(
                f"{name:26}{talkers:3} talkers:", *(f"{share:6.1%} {width:.2f}×" for share, width in found), flush=True
            )
