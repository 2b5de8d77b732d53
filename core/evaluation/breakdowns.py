"""The tables that break a cell down. Each function yields the cell's rows in parts."""

from collections.abc import Callable, Iterator

import numpy as np

from core.evaluation.cells import Cell
from core.groups import mean_by
from core.tables import Columns


def folds(cell: Cell) -> Iterator[Columns]:
    for fold, accuracies in zip(cell.folds, cell.fold_accuracies, strict=True):
        yield {
            "fold": fold.fold + 1,
            "learner": np.arange(cell.learners) + 1,
            "accuracy": accuracies,
            "n_train": fold.n_train,
            "n_test": len(fold.test),
        }


def by_vowel(cell: Cell) -> Iterator[Columns]:
    vowel = cell.condition.vowel.take(cell.condition.tested)
    accuracy = mean_by(vowel.codes, np.where(cell.condition.counted, cell.correct, np.nan), len(vowel.names))
    yield {"vowel": cell.design.in_file(vowel.names), "accuracy": accuracy, "n_test": vowel.counts()}


def by_talker(cell: Cell) -> Iterator[Columns]:
    """A talker's accuracy is counted as the study's is: over that talker's vowels, or over tokens."""
    condition = cell.condition
    tested = condition.tokens.talker.take(condition.rows[condition.tested])
    talker, correct = tested.codes, np.where(condition.counted, cell.correct, np.nan)
    if condition.counting == "vowels":
        vowels = len(condition.vowel.names)
        pair = talker.astype(np.int64) * vowels + condition.vowel.codes[condition.tested]
        correct = mean_by(pair, correct, len(tested.names) * vowels)
        talker = np.arange(len(correct)) // vowels
    accuracy = mean_by(talker, correct, len(tested.names))
    yield {"talker": np.array(tested.names, object), "accuracy": accuracy, "n_test": tested.counts()}


def confusion(cell: Cell) -> Iterator[Columns]:
    condition, totals = cell.condition, cell.confusion.sum(1)
    names, can_be_heard = (
        cell.design.in_file(condition.vowel.names),
        condition.trained[0] | (not condition.folds.is_other_speech),
    )
    intended, heard = np.nonzero(np.outer(totals, can_be_heard))
    counts = cell.confusion[intended, heard]
    yield {"intended": names[intended], "heard": names[heard], "count": counts, "proportion": counts / totals[intended]}


def learned(cell: Cell) -> Iterator[Columns]:
    """What each fold's first learner knows. The model names this table."""
    for fold in cell.folds:
        yield {"fold": fold.fold + 1} | fold.model.describe()


def trajectories(cell: Cell) -> Iterator[Columns]:
    first = cell.folds[0]
    for snapshot, trial in enumerate(first.model.trials):
        yield {"fold": first.fold + 1, "trial": trial} | first.model.at(snapshot).describe()


def predictions(cell: Cell) -> Iterator[Columns]:
    tokens = cell.design.tokens
    for fold in cell.folds:
        rows = cell.condition.rows[fold.test]
        yield {
            "fold": fold.fold + 1,
            "token": tokens.index[rows] + 1,
            "talker": tokens.talker.take(rows).texts(),
            "vowel": cell.design.in_file(tokens.vowel.names)[tokens.vowel.codes[rows]],
            "heard": cell.design.in_file(fold.model.vowels)[fold.heard],
            "p_correct": np.where(cell.condition.counts(fold.test), fold.correct[cell.rule], np.nan),
        }


BREAKDOWNS: dict[str, Callable[[Cell], Iterator[Columns]]] = {
    each.__name__: each for each in (folds, by_vowel, by_talker, confusion, trajectories, predictions)
}
