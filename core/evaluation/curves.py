"""Accuracy on the held-out tokens as a learner trains."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from core.evaluation.design import Condition, Design
from core.evaluation.grid import Watched
from core.evaluation.scores import score
from core.evaluation.trials import learners_of
from core.evaluation.watching import watch
from core.models.listener import DECISIONS
from core.monitor import Monitor

# A curve is only for the eye, so it takes every few snapshots and a sample of a large test.
_TOKENS = 2000
_COSTLY = 50_000
# A spread comes from at most so many learners, each scored at so many snapshots.
_SPREAD_LEARNERS, _SPREAD_SNAPSHOTS = 20, 24


class Curve(NamedTuple):
    # A model that learns in one step has no trials, and one accuracy.
    trials: np.ndarray
    accuracy: np.ndarray
    # The same in the first language, while a second is learned.
    first: "Curve | None" = None

    def at(self, trial: int) -> float:
        """Return the accuracy at a trial, interpolated on the log scale that snapshots are spaced on."""
        if not len(self.trials):
            return float(self.accuracy[0])
        return float(np.interp(np.log(trial + 10), np.log(self.trials + 10), self.accuracy))


class Spread(NamedTuple):
    """The least and the greatest accuracy among some learners, as they train."""

    trials: np.ndarray
    low: np.ndarray
    high: np.ndarray
    learners: int
    # Whether each is of another fold, or all are of one.
    is_over_folds: bool


def learning_curve(
    design: Design, account: str, watched: Watched, decision: str, monitor: Monitor, known: Curve | None = None
) -> Curve:
    """Score a learner at its snapshots, as the study does. `known` is the curve so far of a run that is still going."""
    condition, trials = watched.condition, watched.model.trials
    tokens = min(len(condition.tests[watched.fold]), _TOKENS)
    step = 4 if tokens * len(condition.vowel.names) * (len(condition.cues) - 1) < _COSTLY else 12
    snapshots = np.unique([*range(0, len(trials), step), max(len(trials) - 1, 0)])
    # The last point of a curve so far lies between the steps.
    accuracy = list(known.accuracy[:-1]) if known else []
    rule = DECISIONS.index(decision)
    accuracy += accuracies(design, account, watched, snapshots[len(accuracy) :], monitor)[:, rule].tolist()
    first = accuracies(design, account, watched, snapshots, monitor, is_first=True)[:, rule]
    when = trials[snapshots] if len(trials) else trials
    return Curve(when, np.array(accuracy), Curve(when, first) if len(first) else None)


def peers(design: Design, watched: Watched) -> list[tuple[int, int]]:
    """Return the folds and numbers of the learners that a spread is over: the fold's, or else one of each fold."""
    learners = learners_of(watched.listener, design.study)
    if len(learners) > 1:
        return [(watched.fold, learner) for learner in learners[:_SPREAD_LEARNERS]]
    return [(fold, 0) for fold in watched.condition.tests][:_SPREAD_LEARNERS]


def spreads(design: Design, watched: Mapping[str, Watched], decision: str, monitor: Monitor) -> dict[str, Spread]:
    """Train a learner's peers again under these accounts, and return the range of their curves."""
    peer = next(iter(watched.values()))
    others, quiet = peers(design, peer), replace(monitor, on_progress=lambda *_: None)
    curves: dict[str, list[np.ndarray]] = {account: [] for account in watched}
    for i, (fold, learner) in enumerate(others):
        monitor.progress(i / len(others), "Drawing the other learners' curves")
        for account, each in watch(design, peer, list(watched), fold, learner, quiet, _SPREAD_SNAPSHOTS).items():
            trials = each.model.trials
            curves[account].append(
                accuracies(design, account, each, np.arange(len(trials)), quiet)[:, DECISIONS.index(decision)]
            )
    is_over_folds = others[0][0] != others[-1][0]
    return {
        account: Spread(trials, np.min(each, 0), np.max(each, 0), len(each), is_over_folds)
        for account, each in curves.items()
    }


def accuracies(
    design: Design,
    account: str,
    watched: Watched,
    snapshots: np.ndarray,
    monitor: Monitor,
    is_first: bool = False,
    is_whole: bool = False,
) -> np.ndarray:
    """Return snapshots × DECISIONS of a learner's accuracy, on a sample of its fold's test or on the whole.

    With `is_first`, it is that in the learner's first language, and has no rows if there is none.
    """
    place = (
        design.first_language(watched.condition, watched.fold)
        if is_first
        else (design, watched.condition, watched.fold)
    )
    if not place or place[2] not in place[1].tests:
        return np.zeros((0, len(DECISIONS)))
    design, condition, fold = place
    test = condition.tests[fold] if is_whole else _sample(condition, fold)
    part, weights = design.part(condition, fold, test), condition.weights(test)
    x, models = part.values(account), (watched.model.at(each) for each in snapshots)
    scores = (score(model.in_first_language() if is_first else model, x, part.said, None, monitor) for model in models)
    return np.reshape([each.correct @ weights for each in scores], (-1, len(DECISIONS)))


def _sample(condition: Condition, fold: int) -> np.ndarray:
    """Return some of a fold's test tokens. Where vowels count equally, a rare one is not missed."""
    test = condition.tests[fold]
    test = test[condition.counts(test)] if condition.counted.any() else test[:1]
    if len(test) <= _TOKENS:
        return test
    return np.random.default_rng(0).choice(test, _TOKENS, replace=False, p=condition.weights(test))
