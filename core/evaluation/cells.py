"""A cell of a study's grid: one model, one account and one condition, over all folds and learners."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from core.evaluation import intervals
from core.evaluation.design import Condition, Design
from core.evaluation.scores import Score, separability
from core.models import Model


class Key(NamedTuple):
    model: str
    normalizer: str
    cues: str
    subset: str


@dataclass(eq=False)
class FoldResult:
    fold: int
    n_train: int
    # Positions among the condition's tokens.
    test: np.ndarray
    # Of the first learner.
    model: Model
    heard: np.ndarray
    # The mean over learners for each test token, and each learner's accuracy.
    correct: np.ndarray
    accuracies: list[float]


@dataclass(eq=False)
class Cell:
    key: Key
    design: Design
    condition: Condition
    learners: int
    folds: list[FoldResult] = field(default_factory=list)
    # Intended × heard, in expected counts for one learner.
    confusion: np.ndarray = field(default_factory=lambda: np.zeros(()))

    def add(self, fold: int, n_train: int, test: np.ndarray, model: Model, score: Score) -> None:
        """Learners must come in order, fold by fold."""
        if not self.folds or self.folds[-1].fold != fold:
            self.folds.append(FoldResult(fold, n_train, test, model, score.heard, np.zeros(len(test)), []))
        self.folds[-1].correct += score.correct / self.learners
        self.folds[-1].accuracies.append(float(score.correct.mean()))
        self.confusion = self.confusion + score.confusion / self.learners

    @property
    def accuracy(self) -> float:
        return float(np.mean([fold.accuracies for fold in self.folds]))

    @property
    def tested(self) -> np.ndarray:
        """Positions among the condition's tokens, fold after fold."""
        return np.concatenate([fold.test for fold in self.folds])

    @property
    def correct(self) -> np.ndarray:
        return np.concatenate([fold.correct for fold in self.folds])

    @property
    def talker(self) -> np.ndarray:
        return self.design.tokens.talker.codes[self.condition.rows[self.tested]]

    @cached_property
    def interval_unit(self) -> str:
        if self.design.study.intervals == "folds":
            return "tokens within folds"
        return "talkers" if np.count_nonzero(np.bincount(self.talker)) >= intervals.MIN_TALKERS else "tokens"

    @cached_property
    def resampled(self) -> np.ndarray:
        seed = self.design.study.seed
        if self.interval_unit == "tokens within folds":
            parts = [(fold.correct, np.ones(len(fold.test)), np.arange(len(fold.test))) for fold in self.folds]
            return np.array([intervals.resampled_means(*part, seed) for part in parts])
        # Weighted so that every fold counts alike, as in the accuracy.
        weights = np.concatenate([np.full(len(fold.test), 1 / len(fold.test)) for fold in self.folds])
        unit = self.talker if self.interval_unit == "talkers" else self.tested
        return intervals.resampled_means(self.correct, weights, unit, seed)

    @cached_property
    def interval(self) -> tuple[float, float]:
        return intervals.interval(self.resampled)

    @cached_property
    def separability(self) -> float:
        condition = self.condition
        x = self.design.cues(self.key.normalizer, self.folds[0].fold, condition.cues, condition.rows)
        return separability(x, condition.vowel.codes, len(condition.vowel.names))

    @property
    def notes(self) -> list[str]:
        notes = [note for fold in self.folds for note in fold.model.notes]
        return list(dict.fromkeys(notes))
