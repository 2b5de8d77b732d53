import numpy as np
import pandas as pd
import pytest
from scipy.fft import dct
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis

from core import load, run
from core.study.replications import REPLICATIONS
from tests.support import shared, source


@pytest.fixture(scope="module")
def swedish():
    return load(shared("data/swehvd_2023.csv"))


@pytest.mark.parametrize("seed", range(3))
def test_all_138_published_swedish_cells(swedish, seed):
    results = run(REPLICATIONS["persson-jaeger-2023"].on(swedish.source).replace(seed=seed), swedish)
    assert (len(results.design.tokens), len(results.design.tokens.talker.names)) == (3556, 17)
    expected = pd.read_csv(shared("expected/persson_jaeger_2023.csv")).dropna()
    cells = results.summary.merge(expected, on=["normalizer", "cues", "subset"], suffixes=("_shown", ""))
    gaps = 100 * (cells.accuracy - cells.published).abs()
    assert len(cells) == 138 and (cells.published_shown == cells.published).all()
    assert gaps.max() <= 2.5 and gaps.mean() <= 0.7


def test_swedish_dynamics_beat_the_paper_and_agree_with_scikit_learn(swedish):
    results = run(REPLICATIONS["swedish-dynamics"].on(swedish.source), swedish)
    tokens, folds = results.design.tokens, results.design.folds
    coefficients = [dct(tokens.tracks.values[cue], norm="ortho")[:, :2] for cue in ("F1", "F2", "F3")]
    cues, accuracies = pd.DataFrame(np.column_stack([*coefficients, np.log(tokens.cues["duration"])])), []
    for fold in range(5):
        train = folds.train(fold)
        by_talker = cues.where(pd.Series(train), axis=0).groupby(tokens.talker.codes)
        z = (cues - by_talker.transform("mean")) / by_talker.transform("std")
        model = QuadraticDiscriminantAnalysis(priors=np.full(21, 1 / 21)).fit(z[train], tokens.vowel.codes[train])
        accuracies.append(model.score(z[~train], tokens.vowel.codes[~train]))
    assert results.summary.accuracy[1] == pytest.approx(np.mean(accuracies), abs=0.001)
    assert results.summary.accuracy[1] >= 0.875
    assert results.summary.query("model == 'talker-specific'").accuracy.max() >= 0.91


@pytest.mark.parametrize(
    ("corpus", "reference"),
    [(None, [46.7, 74.7, 70.4, 64.6]), ("data/english_xie_jaeger.csv", [61.8, 86.0, 82.5, 73.5])],
    ids=["Peterson & Barney", "Xie & Jaeger"],
)
def test_two_and_two_against_two_and_two(corpus, reference):
    replication = REPLICATIONS["escudero-bion-2007"]
    results = run(replication.on(source(shared(corpus))) if corpus else replication.examples()["peterson-barney"])
    accuracy = 100 * results.summary.set_index("normalizer").accuracy
    assert list(accuracy) == pytest.approx(reference, abs=5)
    assert (accuracy.idxmax(), accuracy.idxmin()) == ("lobanov", "hz")
    assert "not the paper's recordings" in results.notes[0]
