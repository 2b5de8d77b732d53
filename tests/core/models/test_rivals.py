"""The talker-specific and exemplar listeners, and the `inferred` account."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from scipy.special import logsumexp, softmax
from scipy.stats import multivariate_normal

from core import (
    GLA,
    Exemplar,
    Filter,
    IdealObserver,
    OwnAccount,
    Preparation,
    Split,
    Study,
    TalkerSpecific,
    from_frame,
    normalized_table,
    prepare,
    run,
)
from core.data.cues import STANDARD
from core.models.listener import Training
from core.normalization.template import Heard, Template
from core.study.replications import REPLICATIONS
from tests.support import PETERSON_BARNEY, shared, simulated, source, uneven

RIVALS = (Exemplar(), TalkerSpecific())
INFERRED = Study(normalizers=("inferred",), models=(IdealObserver(),))


def training_of(table):
    (vowel, vowels), talker = pd.factorize(table.vowel), pd.factorize(table.talker)[0]
    return Training(table[["F1", "F2"]].to_numpy(), vowel, talker, (STANDARD["F1"], STANDARD["F2"]), tuple(vowels))


@pytest.mark.parametrize("sensitivity", [0.5, 3, 40])
def test_exemplars_agree_with_scipy_however_far_the_sound(sensitivity):
    own = training_of(uneven(30).dropna())
    sounds = np.vstack([own.x[::40] + 7, [[5000, 100], [1e5, 1e5]]])
    vowels = [own.x[own.vowel == v] for v in range(len(own.vowels))]
    inverse = np.linalg.inv(np.mean([np.cov(x.T) for x in vowels], 0))
    logs = [logsumexp(-sensitivity * cdist(sounds, x, "mahalanobis", VI=inverse), 1) - np.log(len(x)) for x in vowels]
    found = Exemplar(sensitivity=sensitivity).fit(own).probabilities(sounds)
    np.testing.assert_allclose(found, softmax(np.transpose(logs), 1), atol=1e-8)


def test_a_known_talkers_categories_are_the_textbook_posterior_and_a_new_talkers_the_prior():
    table = simulated(8, 4, 5)
    own, cues, logs = training_of(table), ["F1", "F2"], {0: [], 99: []}
    for _, tokens in table.groupby("vowel", sort=False):
        by_talker = tokens.groupby("talker")[cues]
        means, within = by_talker.mean(), np.mean([x.cov() for _, x in by_talker], 0)
        prior, evidence = np.linalg.inv(means.cov()), 5 * np.linalg.inv(within)
        doubt = np.linalg.inv(prior + evidence)
        mean = doubt @ (prior @ means.mean() + evidence @ means.loc["t0"])
        logs[0].append(multivariate_normal(mean, within + doubt).logpdf(own.x))
        logs[99].append(multivariate_normal(means.mean(), within + means.cov()).logpdf(own.x))
    for talker, expected in logs.items():
        found = TalkerSpecific().fit(own).probabilities_for(own.x, np.full(len(table), talker))
        np.testing.assert_allclose(found, softmax(np.transpose(expected), 1), atol=1e-8)


def test_the_listeners_meet_their_reference_values(peterson_barney):
    study = Study(normalizers=("lobanov",), models=(Exemplar(),))
    assert 100 * run(study, peterson_barney).summary.accuracy[0] == pytest.approx(92.4, abs=1)
    swedish = REPLICATIONS["swedish-dynamics"].on(source(shared("data/swehvd_2023.csv")))
    study = swedish.replace(
        models=RIVALS,
        own_accounts=(OwnAccount(name="log-z", scale="log", location="mean", spread="sd"),),
        normalizers=("log-z",),
        cues=(("F1", "F2"), ("F0", "F1", "F2", "F3", "duration"), swedish.cues[1]),
    )
    assert list(100 * run(study).summary.accuracy) == pytest.approx([63.5, 83.8, 88.4, 71.9, 90.0, 91.7], abs=1)


CORPORA = {
    "Peterson & Barney": (None, (), 88.5, 82.7, 86.8),
    "Hillenbrand": ("hillenbrand1995.csv", (), 81.0, 75.2, 83.5),
    "Xie & Jaeger": ("english_xie_jaeger.csv", ("35", "50", "65"), 94.6, 87.4, 95.9),
    "Swedish": ("swehvd_2023.csv", None, 57.8, 50.5, 40.1),
}


@pytest.mark.parametrize("name", CORPORA)
def test_inferred_meets_its_reference_values(name):
    file, points, of_all, of_three, of_front = CORPORA[name]
    data = source(shared(f"data/{file}")) if file else PETERSON_BARNEY
    preparation = (
        REPLICATIONS["swedish-dynamics"].on(data).preparation if points is None else Preparation(points=points)
    )
    results = run(INFERRED.replace(data=data, preparation=preparation, adaptation=(3,)))
    assert 100 * results.summary.accuracy[0] == pytest.approx(of_all, abs=2)
    assert 100 * results.table("adaptation").accuracy[0] == pytest.approx(of_three, abs=2)

    tokens, fronts = results.design.tokens, []
    table = pd.DataFrame({"talker": tokens.talker.texts(), "vowel": tokens.vowel.texts(), **tokens.cues})
    f2 = table.groupby("vowel").F2.mean()
    for fold in range(5):
        is_tested = ~results.design.folds.train(fold)
        heard = table[~is_tested | table.vowel.isin(f2.index[f2 > f2.median()])]
        split = Split(test_talkers=tuple(table.talker[is_tested].unique()))
        fronts.append(run(INFERRED.replace(split=split), from_frame(heard)).summary.accuracy[0])
    assert 100 * np.mean(fronts) == pytest.approx(of_front, abs=2)


def test_inferred_recovers_simulated_talkers_from_two_of_their_vowels():
    rng = np.random.default_rng(0)
    means = np.log([[280, 2300], [450, 1950], [750, 1350], [480, 900], [300, 750]])
    truth = np.hstack([rng.normal(0, 0.1, (60, 1)) + rng.normal(0, 0.02, (60, 2)), rng.normal(0, 0.05, (60, 2))])
    talker, vowel, _ = np.indices((60, 5, 10)).reshape(3, -1)
    y = means[vowel] + truth[talker, :2] + truth[talker, 2:] * (means - means.mean(0))[vowel]
    y += rng.normal(0, 0.03, y.shape)
    template, is_heard = Template.fit(y[talker < 40], talker[talker < 40], vowel[talker < 40]), vowel < 2
    found = template.infer(Heard(np.zeros((60, 5)), np.zeros((60, 5, 2))), y[is_heard], talker[is_heard])
    assert (found - truth)[40:, :2].std() < 0.025 and np.abs((found - truth)[40:, :2].mean()) < 0.03


@settings(max_examples=8)
@given(st.integers(0, 1000), st.sampled_from([IdealObserver(), *RIVALS]), st.sampled_from(["inferred", "hz"]))
def test_no_test_label_reaches_the_account_or_the_listener(seed, listener, account):
    """Whatever the tested tokens are called, the listener hears the same in them, of new talkers and of known."""
    table, rng = uneven(6, seed).dropna().reset_index(drop=True), np.random.default_rng(seed)
    table["part"] = np.where(table.talker.isin(["t0", "t1"]) | (rng.random(len(table)) < 0.3), "test", "train")
    split = Split(test_where=(Filter(column="part", keep=("test",)),))
    study, is_tested = Study(normalizers=(account,), models=(listener,), split=split), table.part == "test"
    shuffled = table.copy()
    shuffled.loc[is_tested, "vowel"] = rng.permutation(table.vowel[is_tested])
    heard = [run(study, from_frame(each)).table("predictions") for each in (table, shuffled)]
    assert len(heard[0]) == is_tested.sum() and (heard[0].vowel != heard[1].vowel).any()
    assert heard[0].heard.tolist() == heard[1].heard.tolist()


@pytest.mark.parametrize("talkers", [2, 4])
@pytest.mark.parametrize("kind", ["talkers", "tokens"])
def test_sparse_vowels_and_few_talkers_are_coped_with(talkers, kind):
    table = simulated(talkers, 5, 6)
    table = table[(table.vowel != "a") | (table.index % 6 < 2)]
    table = table[(table.vowel != "u") | (table.talker != "t0")]
    study = Study(normalizers=("inferred", "lobanov"), models=RIVALS, split=Split(kind=kind))
    results = run(study, from_frame(table))
    assert len(results.summary) == 4 and (results.summary.accuracy > 0.6).all()


def test_inferred_serves_the_gla_and_the_normalized_export(peterson_barney):
    accuracy = run(Study(normalizers=("hz", "inferred"), models=(GLA(),)), peterson_barney).summary.accuracy
    assert accuracy[1] > accuracy[0] + 0.1
    table = normalized_table(INFERRED, prepare(peterson_barney, Preparation())).table.to_pandas()
    assert (
        table.groupby("talker").F2_inferred.mean().std()
        < 0.2 * np.log(table.F2.astype(float)).groupby(table.talker).mean().std()
    )
