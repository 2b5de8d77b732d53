import numpy as np
import pytest
from scipy.special import softmax
from scipy.stats import multivariate_normal

from core import IdealObserver, Study, from_frame, run
from core.compiled import kernel
from core.data.cues import STANDARD
from core.data.labels import Labels
from core.evaluation.scores import Said, score
from core.models import LISTENERS
from core.models.listener import Training, generator
from core.monitor import Monitor
from tests.support import simulated

RNG = np.random.default_rng(5)
VOWEL = np.repeat(np.arange(3), [40, 25, 10])
X = (RNG.normal(size=(75, 3)) @ RNG.normal(size=(3, 3)) + VOWEL[:, None]) * [100, 1, 0.001] + [500, 0, 3]


def training(x=X, vowel=VOWEL, vowels="iau"):
    return Training(x, vowel, 0 * vowel, tuple(STANDARD.values())[1 : 1 + x.shape[1]], tuple(vowels))


@pytest.mark.parametrize(("priors", "weights"), [("uniform", [1, 1, 1]), ("frequency", [40, 25, 10])])
def test_posteriors_agree_with_scipy(priors, weights):
    z = X / X.std(0)
    logs = [multivariate_normal(z[v == VOWEL].mean(0), np.cov(z[v == VOWEL].T)).logpdf(z) for v in range(3)]
    model = IdealObserver(priors=priors).fit(training())
    np.testing.assert_allclose(model.probabilities(X), softmax(np.transpose(logs) + np.log(weights), 1), atol=1e-10)
    assert model.notes == ()


def test_decision_rules_and_lapses():
    posteriors = IdealObserver().fit(training()).probabilities(X)
    scored = score(IdealObserver(lapse=0.3).fit(training()), X, Said(Labels(VOWEL, tuple("iau"))), None, Monitor())
    for rule, answers in enumerate((np.eye(3)[posteriors.argmax(1)], posteriors)):
        np.testing.assert_allclose(scored.correct[rule], 0.7 * answers[np.arange(75), VOWEL] + 0.1)
        np.testing.assert_allclose(scored.confusion[rule], np.eye(3)[VOWEL].T @ (0.7 * answers + 0.1))


def test_only_a_sparse_vowel_is_shrunk_and_it_is_named():
    model = IdealObserver().fit(training(X[:67], VOWEL[:67]))
    assert model.notes[0].endswith(": u.")
    np.testing.assert_allclose(model.covariances[0], np.cov(X[:40].T))
    assert np.linalg.matrix_rank(model.covariances[2] / np.outer(X.std(0), X.std(0))) == 3


@pytest.mark.parametrize("extra", [np.full(75, 123.456), X[:, 0] - 3 * X[:, 1]], ids=["constant", "redundant"])
def test_a_cue_that_tells_nothing_changes_nothing(extra):
    wider = np.column_stack([X, extra])
    np.testing.assert_allclose(
        IdealObserver().fit(training(wider)).probabilities(wider),
        IdealObserver().fit(training()).probabilities(X),
        atol=1e-7,
    )


@pytest.mark.parametrize("name", LISTENERS)
@pytest.mark.parametrize("cues", [1, 3])
def test_every_listener_conforms(name, cues):
    listener, x = LISTENERS[name](), X[:, :cues] + 300 * VOWEL[:, None]
    assert listener.title and listener.summary and listener.source
    model = listener.fit(training(x), seed=3)
    np.testing.assert_allclose(model.probabilities(np.vstack([x, x * 1e6])).sum(1), 1)
    assert (score(model, x, Said(Labels(VOWEL, tuple("iau"))), generator(0), Monitor()).correct.mean(1) > 0.7).all()
    np.testing.assert_array_equal(listener.fit(training(x), seed=3).probabilities(x), model.probabilities(x))
    assert len({len(column) for column in model.describe().values()}) == 1


def test_a_loop_that_cannot_be_cached_still_compiles():
    # A function with no file has no place for a cache, as under a read-only installation and home.
    assert kernel(eval("lambda x: x + 1"))(1) == 2


def test_a_note_that_holds_under_one_account_names_it():
    # Sussman's three values sum to zero.
    study = Study(normalizers=("hz", "sussman"), cues=(("F1", "F2", "F3"),), models=(IdealObserver(),))
    notes = run(study, from_frame(simulated())).notes
    assert "Under sussman: A cue is constant or follows from the others, and adds nothing." in notes
