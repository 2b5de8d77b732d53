"""What a study found, and its tidy tables."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from core.data.preparation import Prepared
from core.evaluation.cells import Cell
from core.evaluation.design import Design
from core.evaluation.grid import Grid
from core.evaluation.intervals import interval
from core.normalization import ACCOUNTS
from core.study import Study
from core.words import counted, listed

Columns = dict[str, Any]
ON_REQUEST = ("trajectories", "predictions")


@dataclass(frozen=True, eq=False)
class Results:
    # With the checksums of the data as it was read.
    study: Study
    design: Design
    grid: Grid
    # The tables of the further analyses, and what they left out.
    analyses: dict[str, pd.DataFrame] = field(default_factory=dict)
    analysis_notes: tuple[str, ...] = ()
    complete: bool = False

    @cached_property
    def summary(self) -> pd.DataFrame:
        return pd.DataFrame([self._summary_row(cell) for cell in self.grid.cells.values()])

    @cached_property
    def notes(self) -> list[str]:
        """All that a reader of the accuracies should know."""
        notes = [self.study.note] if self.study.note else []
        for condition in self.design.whole_conditions():
            if condition.left_out:
                notes.append(f"{counted(condition.left_out, 'token')} left out of {condition.name}: a cue is missing.")
        skipped: dict[tuple[str, str], dict[str, None]] = {}
        for key, reason in self.grid.skipped.items():
            where = key.cues if key.subset == "all" else f"{key.cues} ({key.subset})"
            skipped.setdefault((key.normalizer, reason), {})[where] = None
        notes += [f"Skipped {name} for {listed(where, 3)}: {reason}." for (name, reason), where in skipped.items()]
        notes += [*self.grid.notes, *(note for cell in self.grid.cells.values() for note in cell.notes)]
        if labelled := [name for name in self.study.normalizers if ACCOUNTS[name].needs_labels]:
            notes.append(f"* Uses the test talker's vowel labels, which a listener would not have: {listed(labelled)}.")
        return list(dict.fromkeys([*notes, *self.analysis_notes, *self.design.prepared.notes()]))

    def table_names(self, extras: Iterable[str] = ()) -> list[str]:
        """`extras` are those of ON_REQUEST to include."""
        models = [cell.folds[0].model for cell in self.grid.cells.values()]
        names = ["summary", "folds", "by_vowel", "by_talker", "confusion", *sorted({model.table for model in models})]
        names += [name for name in extras if name != "trajectories" or any(len(model.trials) for model in models)]
        names += ["skipped"] if self.grid.skipped else []
        return [*names, *self.analyses, "dropped", "normalizers"]

    def table(self, name: str) -> pd.DataFrame:
        if name == "summary":
            return self.summary
        if name in self.analyses:
            return self.analyses[name]
        if name == "skipped":
            return pd.DataFrame([key._asdict() | {"reason": reason} for key, reason in self.grid.skipped.items()])
        if name == "dropped":
            lacking = {c.name: c.cues for c in self.design.whole_conditions() if c.left_out}
            return dropped_table(self.design.prepared, lacking)
        if name == "normalizers":
            fields = ("name", "family", "formula", "source", "needs_labels")
            return pd.DataFrame([{f: getattr(ACCOUNTS[n], f) for f in fields} for n in self.study.normalizers])
        parts = _PARTS.get(name) or (lambda cell: _learned(cell) if cell.folds[0].model.table == name else iter(()))
        return _stack([cell.key._asdict() | part for cell in self.grid.cells.values() for part in parts(cell)])

    def _summary_row(self, cell: Cell) -> Columns:
        key, condition = cell.key, cell.condition
        hz = self.grid.cells.get(key._replace(normalizer="hz"))
        low, high = interval(cell.resampled - hz.resampled) if hz else (np.nan, np.nan)
        accuracies = np.array([fold.accuracies for fold in cell.folds])
        published = dict.fromkeys((figures.column for figures in self.study.published), np.nan)
        for figures in self.study.published:
            if (figures.cues, figures.subset) == (key.cues, key.subset):
                published[figures.column] = figures.accuracy.get(key.normalizer, np.nan)
        return key._asdict() | {
            "accuracy": cell.accuracy,
            "ci_low": cell.interval[0],
            "ci_high": cell.interval[1],
            "chance": 1 / len(condition.vowel.names),
            "n_train": round(np.mean([fold.n_train for fold in cell.folds])),
            "n_test": len(cell.tested),
            **published,
            "difference_from_hz": cell.accuracy - hz.accuracy if hz else np.nan,
            "difference_low": low,
            "difference_high": high,
            "ci_unit": cell.interval_unit,
            "split": self.design.folds.kind,
            "folds": len(cell.folds),
            "sd_folds": _sd(accuracies.mean(1)),
            "learners": cell.learners,
            "sd_learners": _sd(accuracies.mean(0)),
            "n_tokens": len(condition.rows),
            "n_left_out": condition.left_out,
            "separability": cell.separability,
            "family": ACCOUNTS[key.normalizer].family,
            "needs_labels": ACCOUNTS[key.normalizer].needs_labels,
            "note": " ".join(cell.notes),
        }


def dropped_table(prepared: Prepared, cue_sets: dict[str, tuple[str, ...]] | None = None) -> pd.DataFrame:
    """Every row or token that is not analysed, or not under one of the cue sets, with the reason."""
    dataset, tokens = prepared.dataset, prepared.tokens
    excluded = dict(prepared.excluded)
    for name, cues in (cue_sets or {}).items():
        lacks = ~tokens.has_all(cues)
        excluded[f"lacks a cue of {name} (left out of that cue set only)"] = tokens.index[lacks]
    parts: list[Columns] = [
        {"file": file, "row": rows, "token": np.nan, "talker": "", "vowel": "", "reason": reason}
        for file, rows, reason in dataset.dropped
    ]
    for reason, rows in excluded.items():
        file, talker, vowel = (labels.take(rows).texts() for labels in (dataset.file, dataset.talker, dataset.vowel))
        place = {"file": file, "row": dataset.row_numbers[rows], "token": rows + 1}
        parts.append(place | {"talker": talker, "vowel": vowel, "reason": reason})
    table = _stack(parts) if parts else pd.DataFrame(columns=["file", "row", "token", "talker", "vowel", "reason"])
    return table.astype({"token": "Int64"})


def _sd(values: np.ndarray) -> float:
    return float(values.std(ddof=1)) if len(values) > 1 else np.nan


def _stack(parts: list[Columns]) -> pd.DataFrame:
    """One table from many, whose columns are arrays or single values. Far quicker than a DataFrame for each."""
    if not parts:
        return pd.DataFrame()
    sizes = [max(np.size(column) if np.ndim(column) else 0 for column in part.values()) for part in parts]

    def column(name: str) -> np.ndarray:
        pieces = (part[name] for part in parts)
        arrays = (np.asarray(piece, object if isinstance(piece, str) else None) for piece in pieces)
        return np.concatenate([np.broadcast_to(array, size) for array, size in zip(arrays, sizes, strict=True)])

    return pd.DataFrame({name: column(name) for name in parts[0]})


def _folds(cell: Cell) -> Iterator[Columns]:
    for fold in cell.folds:
        yield {
            "fold": fold.fold + 1,
            "learner": np.arange(cell.learners) + 1,
            "accuracy": fold.accuracies,
            "n_train": fold.n_train,
            "n_test": len(fold.test),
        }


def _by(role: str, cell: Cell) -> Iterator[Columns]:
    labels = cell.condition.vowel if role == "vowel" else cell.design.tokens.talker
    codes = labels.codes[cell.tested] if role == "vowel" else cell.talker
    counts = np.bincount(codes)
    tested = np.flatnonzero(counts)
    accuracy = np.bincount(codes, cell.correct)[tested] / counts[tested]
    yield {role: np.array(labels.names, object)[tested], "accuracy": accuracy, "n_test": counts[tested]}


def _confusion(cell: Cell) -> Iterator[Columns]:
    names, totals = np.array(cell.condition.vowel.names, object), cell.confusion.sum(1)
    intended, heard = np.nonzero(np.broadcast_to(totals[:, None], cell.confusion.shape))
    counts = cell.confusion[intended, heard]
    yield {"intended": names[intended], "heard": names[heard], "count": counts, "proportion": counts / totals[intended]}


def _learned(cell: Cell) -> Iterator[Columns]:
    return ({"fold": fold.fold + 1} | fold.model.describe() for fold in cell.folds)


def _trajectories(cell: Cell) -> Iterator[Columns]:
    first = cell.folds[0]
    for snapshot, trial in enumerate(first.model.trials):
        yield {"fold": first.fold + 1, "trial": trial} | first.model.at(snapshot).describe()


def _predictions(cell: Cell) -> Iterator[Columns]:
    tokens, vowels = cell.design.tokens, np.array(cell.condition.vowel.names, object)
    for fold in cell.folds:
        rows = cell.condition.rows[fold.test]
        yield {
            "fold": fold.fold + 1,
            "token": tokens.index[rows] + 1,
            "talker": tokens.talker.take(rows).texts(),
            "vowel": vowels[cell.condition.vowel.codes[fold.test]],
            "heard": vowels[fold.heard],
            "p_correct": fold.correct,
        }


_PARTS: dict[str, Callable[[Cell], Iterator[Columns]]] = {
    "folds": _folds,
    "by_vowel": lambda cell: _by("vowel", cell),
    "by_talker": lambda cell: _by("talker", cell),
    "confusion": _confusion,
    "trajectories": _trajectories,
    "predictions": _predictions,
}
