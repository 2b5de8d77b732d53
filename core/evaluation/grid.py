"""Training and testing every cell of a study, on as many cores as there are."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from core.errors import Unsupported
from core.evaluation.cells import Cell, Key
from core.evaluation.design import LEARNING, TESTING, Condition, Design
from core.evaluation.scores import Score, score
from core.models import Listener, Model
from core.models.listener import generator
from core.monitor import Monitor
from core.words import listed

SNAPSHOTS = 240
# However large the grid, the snapshots of a run hold about this many rankings at most, of 4 bytes each.
SNAPSHOT_BUDGET = 30_000_000


class Watched(NamedTuple):
    """The learner that the window follows in a cell: the first one of the first fold."""

    model: Model
    condition: Condition
    fold: int


@dataclass(frozen=True)
class Grid:
    """What is finished so far."""

    cells: dict[Key, Cell]
    skipped: dict[Key, str]
    watched: dict[Key, Watched]
    notes: dict[str, None]

    def copy(self) -> "Grid":
        return Grid(dict(self.cells), dict(self.skipped), dict(self.watched), dict(self.notes))


class _Batch(NamedTuple):
    """One fold of one condition under every account. Its learners share their noise."""

    listener: Listener
    cells: list[Cell]
    fold: int
    n_train: int
    test: np.ndarray
    prepared: list[Any]
    test_cues: list[np.ndarray]
    is_first: bool
    is_last: bool


class GridRun:
    """Results are gathered in a fixed order and each learner has its own random stream, so threads change nothing."""

    def __init__(self, design: Design, monitor: Monitor, report: Callable[[Grid], None], snapshots: bool) -> None:
        self.design, self.monitor, self.report = design, monitor, report
        self.grid = Grid({}, {}, {}, {})
        study = design.study
        sizes = [m.snapshot_size(c.cues, len(c.vowel.names)) for m in study.models for c in design.conditions]
        room = SNAPSHOT_BUDGET // max(1, sum(sizes) * len(study.normalizers))
        self.snapshots = max(3, min(SNAPSHOTS, room)) if snapshots else 0
        self.total = len(design.conditions) * len(design.folds) * sum(map(self._learners, study.models))
        self.done = 0

    def run(self, threads: int) -> Grid:
        pending: deque[tuple[_Batch, int, Future[list[tuple[Model, Score]]]]] = deque()
        with ThreadPoolExecutor(threads, "vowelgui-learner") as pool:
            try:
                for batch in self._batches():
                    for learner in range(self._learners(batch.listener)):
                        if not batch.listener.stochastic and not pending:
                            # Too brief to be worth a thread.
                            self._gather(batch, learner, self._learn(batch, learner, self.done))
                            continue
                        pending.append(
                            (batch, learner, pool.submit(self._learn, batch, learner, self.done + len(pending)))
                        )
                        while len(pending) > threads + 1 or (pending and not batch.listener.stochastic):
                            self._gather_next(pending)
                while pending:
                    self._gather_next(pending)
            except BaseException:
                # Or leaving the pool would wait for learners whose results nobody wants.
                self.monitor.stop.set()
                pool.shutdown(cancel_futures=True)
                raise
        return self.grid

    def _learners(self, listener: Listener) -> int:
        return self.design.study.learners if listener.stochastic else 1

    def _batches(self) -> Iterator[_Batch]:
        design = self.design
        for listener in design.study.models:
            for condition in design.conditions:
                keys = [
                    Key(listener.name(), name, condition.name, condition.subset) for name in design.study.normalizers
                ]
                folds = [fold for fold in range(len(design.folds)) if all(map(len, design.parts(condition, fold)))]
                if len(condition.vowel.names) < 2 or not folds:
                    cause = "no fold has tokens to train and to test" if len(condition.vowel.names) > 1 else ""
                    self.grid.skipped.update(
                        dict.fromkeys(keys, cause or "there are fewer than two vowels to tell apart")
                    )
                    continue
                cells = [Cell(key, design, condition, self._learners(listener)) for key in keys]
                for fold in folds:
                    yield self._batch(listener, cells, fold, fold == folds[0], fold == folds[-1])

    def _batch(self, listener: Listener, cells: list[Cell], fold: int, is_first: bool, is_last: bool) -> _Batch:
        design, condition = self.design, cells[0].condition
        train, test = design.parts(condition, fold)
        batch = _Batch(listener, [], fold, len(train), test, [], [], is_first, is_last)
        trained = np.bincount(condition.vowel.codes[train], minlength=len(condition.vowel.names))
        if unheard := [condition.vowel.names[v] for v in np.flatnonzero(trained == 0)]:
            self.grid.notes[
                f"A fold has no training tokens of {listed(unheard)}, so its listener cannot learn them."
            ] = None
        for cell in cells:
            self.monitor.check()
            if cell.key in self.grid.skipped:
                continue
            try:
                x = design.cues(cell.key.normalizer, fold, condition.cues, condition.rows)
                batch.prepared.append(listener.prepare(condition.training(x, train)))
            except Unsupported as reason:
                self.grid.skipped[cell.key] = str(reason)
                continue
            batch.cells.append(cell)
            batch.test_cues.append(x.take(test, axis=0))
        return batch

    def _learn(self, batch: _Batch, learner: int, turn: int) -> list[tuple[Model, Score]]:
        if not batch.cells:
            return []
        seed, condition = self.design.study.seed, batch.cells[0].condition
        watching = batch.is_first and learner == 0

        def progress(fraction: float, text: str) -> None:
            if turn == self.done:
                self.monitor.on_progress((turn + fraction) / self.total, "Training")

        show = partial(self._watch, batch) if watching else None
        rng = generator(seed, LEARNING, batch.fold, learner)
        monitor = replace(self.monitor, on_progress=progress)
        models = batch.listener.learn(batch.prepared, rng, monitor, self.snapshots * watching, show)
        if show:
            show(models)
        vowel = condition.vowel.codes[batch.test]
        rng = generator(seed, TESTING, batch.fold, learner)
        state, results = rng.bit_generator.state, []
        for model, x in zip(models, batch.test_cues, strict=True):
            rng.bit_generator.state = state
            results.append((model, score(model, x, vowel, rng, monitor)))
        return results

    def _watch(self, batch: _Batch, models: Sequence[Model]) -> None:
        for cell, model in zip(batch.cells, models, strict=True):
            self.grid.watched[cell.key] = Watched(model, cell.condition, batch.fold)
        self.report(self.grid)

    def _gather_next(self, pending: deque[tuple[_Batch, int, Future[list[tuple[Model, Score]]]]]) -> None:
        batch, learner, future = pending.popleft()
        self._gather(batch, learner, future.result())

    def _gather(self, batch: _Batch, learner: int, results: list[tuple[Model, Score]]) -> None:
        for cell, (model, result) in zip(batch.cells, results, strict=True):
            cell.add(batch.fold, batch.n_train, batch.test, model, result)
        self.done += 1
        self.monitor.progress(self.done / self.total, "Training")
        if batch.is_last and learner + 1 == self._learners(batch.listener):
            self.grid.cells.update({cell.key: cell for cell in batch.cells})
            self.report(self.grid)
