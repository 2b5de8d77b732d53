"""Every cell of a study: each listener, account and condition, over the folds."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from core.evaluation.cells import Cell, Key
from core.evaluation.design import Condition, Design
from core.evaluation.scores import score
from core.evaluation.trials import Outcome, Trainer, Trial, learners_of
from core.models import Listener, Model
from core.models.listener import Decision
from core.monitor import Monitor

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

    def copy(self) -> "Grid":
        return Grid(dict(self.cells), dict(self.skipped), dict(self.watched))

    def deciding_by(self, decisions: dict[str, Decision]) -> "Grid":
        """Return the same scores, reported under these rules by listener."""
        return replace(self, cells={key: replace(c, decision=decisions[key.model]) for key, c in self.cells.items()})


class GridRun:
    """Fills a grid, and reports it whenever there is more to show."""

    def __init__(self, design: Design, report: Callable[[Grid], None], snapshots: bool) -> None:
        self.design, self.report = design, report
        self.grid = Grid({}, {}, {})
        self._unfinished: dict[Key, Cell] = {}
        self._conditions: dict[Trial, Condition] = {}
        study = design.study
        sizes = [m.snapshot_size(c.cues, len(c.vowel.names)) for m in study.models for c in design.conditions]
        room = SNAPSHOT_BUDGET // max(1, sum(sizes) * len(study.normalizers))
        self.snapshots = max(3, min(SNAPSHOTS, room)) if snapshots else 0

    def run(self, monitor: Monitor, threads: int) -> Grid:
        study = self.design.study
        folds = sum(len(condition.tests) for condition in self.design.conditions)
        learners = folds * sum(learners_of(listener, study) for listener in study.models)
        Trainer(study, monitor, threads, "Training", learners).run(self._trials(), score, self._gather)
        # A skip may be found on any thread's turn, so they are put in the study's order.
        keys = [_key(m, name, c) for m in study.models for c in self.design.conditions for name in study.normalizers]
        return replace(self.grid, skipped={key: self.grid.skipped[key] for key in keys if key in self.grid.skipped})

    def _trials(self) -> Iterator[Trial]:
        design, study = self.design, self.design.study
        for listener in study.models:
            for condition in design.conditions:
                if condition.obstacle:
                    self.grid.skipped.update(
                        {_key(listener, n, condition): condition.obstacle for n in study.normalizers}
                    )
                for turn, (fold, test) in enumerate(condition.tests.items()):
                    training = design.part(condition, fold, condition.training(fold))
                    tests = [design.part(condition, fold, test)]
                    trial = Trial(listener, condition.cues, fold, training, tests, learners_of(listener, study))
                    if turn == 0:
                        watch = partial(self._watch, listener, condition, fold)
                        trial = replace(trial, watch=watch, snapshots=self.snapshots)
                    self._conditions[trial] = condition
                    yield trial

    def _watch(self, listener: Listener, condition: Condition, fold: int, models: dict[str, Model]) -> None:
        for account, model in models.items():
            self.grid.watched[_key(listener, account, condition)] = Watched(model, condition, fold)
        self.report(self.grid)

    def _gather(self, outcome: Outcome) -> None:
        trial, grid = outcome.trial, self.grid
        condition, decision = self._conditions[trial], self.design.study.decisions[trial.listener.name()]
        for account, reason in outcome.skipped.items():
            key = _key(trial.listener, account, condition)
            grid.skipped.setdefault(key, reason)
            grid.watched.pop(key, None)
        for account, (result,) in outcome.measures.items():
            key = _key(trial.listener, account, condition)
            if key not in self._unfinished:
                self._unfinished[key] = Cell(key, self.design, condition, trial.learners, decision)
            self._unfinished[key].add(trial.fold, len(trial.training.vowel), outcome.models[account], result)
        if outcome.learner + 1 < trial.learners:
            return
        del self._conditions[trial]
        if trial.fold == max(condition.tests):
            grid.cells.update({key: cell for key, cell in self._unfinished.items() if key not in grid.skipped})
            self._unfinished.clear()
            self.report(grid)


def _key(listener: Listener, account: str, condition: Condition) -> Key:
    return Key(listener.name(), account, condition.name, condition.subset)
