"""Accuracy on the held-out tokens as a learner trains."""

from typing import NamedTuple

import numpy as np

from core.evaluation.design import Condition, Design
from core.evaluation.grid import Watched
from core.evaluation.scores import score
from core.models.listener import DECISIONS
from core.monitor import Monitor

# A curve is only for the eye, so it takes every few snapshots and a sample of a large test.
_TOKENS = 2000
_COSTLY = 50_000


class Curve(NamedTuple):
    # A model that learns in one step has no trials, and one accuracy.
    trials: np.ndarray
    accuracy: np.ndarray

    def at(self, trial: int) -> float:
        """Return the accuracy at a trial, interpolated on the log scale that snapshots are spaced on."""
        if not len(self.trials):
            return float(self.accuracy[0])
        return float(np.interp(np.log(trial + 10), np.log(self.trials + 10), self.accuracy))


def learning_curve(
    design: Design, account: str, watched: Watched, decision: str, monitor: Monitor, known: Curve | None = None
) -> Curve:
    """Score a learner at its snapshots, as the study does. `known` is the curve so far of a run that is still going."""
    model, condition, fold = watched.model, watched.condition, watched.fold
    test = _sample(condition, fold)
    part, weights, trials = design.part(condition, fold, test), condition.weights(test), model.trials
    x, rule = part.values(account), DECISIONS.index(decision)
    step = 4 if len(x) * len(condition.vowel.names) * (len(condition.cues) - 1) < _COSTLY else 12
    snapshots = np.unique([*range(0, len(trials), step), max(len(trials) - 1, 0)])
    # The last point of a curve so far lies between the steps.
    accuracy = list(known.accuracy[:-1]) if known else []
    for snapshot in snapshots[len(accuracy) :]:
        accuracy.append(score(model.at(snapshot), x, part.vowel, None, monitor).correct[rule] @ weights)
    return Curve(trials[snapshots] if len(trials) else trials, np.array(accuracy))


def _sample(condition: Condition, fold: int) -> np.ndarray:
    """Return some of a fold's test tokens. Where vowels count equally, a rare one is not missed."""
    test = condition.tests[fold]
    if len(test) <= _TOKENS:
        return test
    return np.random.default_rng(0).choice(test, _TOKENS, replace=False, p=condition.weights(test))
