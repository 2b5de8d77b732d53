"""Every cell of a study: each listener, account and condition, over the folds."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import NamedTuple

from core.evaluation.cells import Cell, CellKey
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
    """A learner with its snapshots. A run keeps each cell's first of the first fold, and `watching` has the others."""

    model: Model
    listener: Listener
    condition: Condition
    fold: int
    learner: int = 0


@dataclass(frozen=True)
class Grid:
    """What is finished so far."""

    cells: dict[CellKey, Cell]
    skipped: dict[CellKey, str]
    watched: dict[CellKey, Watched]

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
        self._unfinished: dict[CellKey, Cell] = {}
        # The listener's name and the condition of each trial under way.
        self._places: dict[Trial, tuple[str, Condition]] = {}
        study = design.study
        listeners = [variant.listener for variant in design.variants]
        sizes = [m.snapshot_size(c.records, len(c.vowel.names)) for m in listeners for c in design.conditions]
        room = SNAPSHOT_BUDGET // max(1, sum(sizes) * len(study.normalizers))
        self.snapshots = max(3, min(SNAPSHOTS, room)) if snapshots else 0
        self._decisions = study.decisions

    def run(self, monitor: Monitor, threads: int) -> Grid:
        study, conditions, skipped = self.design.study, self.design.conditions, self.grid.skipped
        folds = sum(len(condition.tests) for condition in conditions)
        learners = folds * sum(len(learners_of(variant.listener, study)) for variant in self.design.variants)
        Trainer(study, monitor, threads, "Training", learners).run(self._trials(), score, self._gather)
        # A skip may be found on any thread's turn, so they are put in the study's order.
        keys = [_key(name, account, c) for name in study.variants for c in conditions for account in study.normalizers]
        return replace(self.grid, skipped={key: skipped[key] for key in keys if key in skipped})

    def _trials(self) -> Iterator[Trial]:
        design, study = self.design, self.design.study
        for (name, _, listener), condition in product(design.variants, design.conditions):
            if condition.obstacle:
                self.grid.skipped.update(
                    {_key(name, each, condition): condition.obstacle for each in study.normalizers}
                )
            for turn, (fold, test) in enumerate(condition.tests.items()):
                training = design.part(condition, fold, condition.training(fold))
                tests = [design.part(condition, fold, test)]
                trial = Trial(listener, condition.records, fold, training, tests, learners_of(listener, study))
                trial = replace(trial, going_on=design.going_on(listener, condition, fold))
                if turn == 0:
                    trial = replace(trial, watch=partial(self._watch, name, condition, fold), snapshots=self.snapshots)
                self._places[trial] = name, condition
                yield trial

    def _watch(self, listener: str, condition: Condition, fold: int, models: dict[str, Model]) -> None:
        settings = self.design.study.variants[listener].listener
        for account, model in models.items():
            self.grid.watched[_key(listener, account, condition)] = Watched(model, settings, condition, fold)
        self.report(self.grid)

    def _gather(self, outcome: Outcome) -> None:
        trial, grid = outcome.trial, self.grid
        listener, condition = self._places[trial]
        for account, reason in outcome.skipped.items():
            key = _key(listener, account, condition)
            grid.skipped.setdefault(key, reason)
            grid.watched.pop(key, None)
        for account, (result,) in outcome.measures.items():
            key = _key(listener, account, condition)
            if key not in self._unfinished:
                learners, decision = len(trial.learners), self._decisions[listener]
                self._unfinished[key] = Cell(key, self.design, condition, learners, decision)
            self._unfinished[key].add(trial.fold, len(trial.training.said.vowel), outcome.models[account], result)
        if outcome.learner < trial.learners[-1]:
            return
        del self._places[trial]
        if trial.fold == max(condition.tests):
            grid.cells.update({key: cell for key, cell in self._unfinished.items() if key not in grid.skipped})
            self._unfinished.clear()
            self.report(grid)


def _key(listener: str, account: str, condition: Condition) -> CellKey:
    return CellKey(listener, account, condition.name, condition.subset)
