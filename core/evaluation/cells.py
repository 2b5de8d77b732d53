"""A cell of a study's grid: one model, one account and one condition, over all folds and learners."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from core.evaluation.design import Condition, Design
from core.evaluation.intervals import Accuracy, Interval, bootstrap_interval
from core.evaluation.scores import Score, separability
from core.models import Model
from core.models.listener import DECISIONS, Decision


class CellKey(NamedTuple):
    model: str
    normalizer: str
    cues: str
    subset: str


@dataclass(eq=False)
class FoldResult:
    """Scores are kept under both decision rules, along their first axis."""

    fold: int
    n_train: int
    # Positions among the condition's tokens.
    test: np.ndarray
    # The first learner, and the likeliest of its vowels for each test token.
    model: Model
    heard: np.ndarray
    # The mean over learners for each test token.
    correct: np.ndarray
    # Each learner's accuracy.
    accuracies: list[np.ndarray]


@dataclass(eq=False)
class Cell:
    key: CellKey
    design: Design
    condition: Condition
    learners: int
    # The rule that the properties report. A copy with the other needs no training.
    decision: Decision
    folds: list[FoldResult] = field(default_factory=list)
    # Rules × intended × heard, in expected counts for one learner.
    confusions: np.ndarray = field(default_factory=lambda: np.zeros(0))

    def add(self, fold: int, n_train: int, model: Model, score: Score) -> None:
        """Add a learner's score. Learners must come in order, fold by fold."""
        condition, test = self.condition, self.condition.tests[fold]
        if not self.folds:
            self.confusions = np.zeros((len(DECISIONS), len(condition.vowel.names), len(condition.vowel.names)))
        if not self.folds or self.folds[-1].fold != fold:
            self.folds.append(FoldResult(fold, n_train, test, model, score.heard, np.zeros_like(score.correct), []))
        self.folds[-1].correct += score.correct / self.learners
        self.folds[-1].accuracies.append(score.correct @ condition.weights(test))
        self.confusions[:, :, condition.trained[fold]] += score.confusion / self.learners

    @property
    def rule(self) -> int:
        """The position of the decision rule along the first axis of the scores."""
        return DECISIONS.index(self.decision)

    @property
    def correct(self) -> np.ndarray:
        """The score of each test token, fold after fold."""
        return np.concatenate([fold.correct[self.rule] for fold in self.folds])

    @property
    def confusion(self) -> np.ndarray:
        return self.confusions[self.rule]

    @property
    def fold_accuracies(self) -> np.ndarray:
        """Folds × learners."""
        return np.array([fold.accuracies for fold in self.folds])[:, :, self.rule]

    @cached_property
    def estimate(self) -> Accuracy:
        if not self.condition.counted.any():
            unknown = Interval(np.nan, np.nan, np.nan)
            return Accuracy(unknown, unknown, "", np.zeros(1), np.nan)
        return self.condition.jackknife.accuracy(self.correct[self.condition.counted])

    @property
    def accuracy(self) -> float:
        return self.estimate.interval.value

    @property
    def interval_unit(self) -> str:
        return "tokens within folds" if self.design.study.intervals == "folds" else self.estimate.unit

    @cached_property
    def interval(self) -> tuple[float, float]:
        if self.design.study.intervals != "folds":
            return self.estimate.interval[1:]
        seed, weights = self.design.study.seed, self.condition.weights
        low, high = np.mean([bootstrap_interval(f.correct[self.rule], weights(f.test), seed) for f in self.folds], 0)
        return float(low), float(high)

    @cached_property
    def separability(self) -> float:
        condition = self.condition
        x = self.design.cues(self.key.normalizer, self.folds[0].fold, condition.cues, condition.rows)
        return separability(x, condition.vowel.codes, len(condition.vowel.names))

    @property
    def notes(self) -> list[str]:
        notes = [note for fold in self.folds for note in fold.model.notes]
        return list(dict.fromkeys(notes))
