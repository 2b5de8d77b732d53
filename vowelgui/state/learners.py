"""The learners that the Learn tab follows: those of one fold and number, under each account, and their curves."""

from collections.abc import Hashable, Mapping
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from core.monitor import Monitor
from vowelgui.state.jobs import Job, Jobs

if TYPE_CHECKING:
    from core.evaluation.curves import Curve, Spread
    from core.evaluation.design import Design
    from core.evaluation.grid import Watched

# With more accounts than this, their spreads would hide each other, and only the one on show has its own.
_MOST_SPREADS = 4


class Learners(QObject):
    # Something that was asked for has come.
    arrived = Signal()

    def __init__(self, jobs: Jobs) -> None:
        super().__init__(jobs)
        self._jobs = jobs
        self.design: Design | None = None
        self.decision = "luce"
        # All by account.
        self.watched: Mapping[str, Watched] = {}
        self.curves: dict[str, Curve] = {}
        self.spreads: dict[str, Spread] = {}
        # The learners that the run itself recorded.
        self._first: Mapping[str, Watched] = {}
        # What each of the three was last asked for, and how many snapshots the curves had then.
        self._asked: dict[str, Hashable] = {}
        self._curves_until = -1

    @property
    def one(self) -> "Watched | None":
        """Any of the learners, for what they share."""
        return next(iter(self.watched.values()), None)

    def follow(
        self, design: "Design | None", first: Mapping[str, "Watched"], choice: tuple[int, int], decision: str
    ) -> None:
        """Follow the learners of a `choice` of fold and number. `first` are those that the run recorded."""
        self.design, self.decision, self._first = design, decision, first
        peer = next(iter(first.values()), None)
        if not design or not peer or choice == (peer.fold, peer.learner):
            self._is_new("learners", None)
            self.watched = first
        elif self._is_new("learners", (*_models(first), choice)):
            self._ask_for_learners(design, peer, *choice)
        if self._is_new("curves", (*_models(self.watched), decision)):
            self.curves, self._curves_until = {}, -1
        self._ask_for_curves()

    def ask_for_spreads(self, shown: str | None) -> None:
        """Work out how far the peers' curves lie apart, while this account is on show. None wants no spread."""
        design, one, decision = self.design, self.one, self.decision
        if not design or not one or not shown or shown not in self.watched or not one.listener.stochastic:
            self._is_new("spreads", None)
            self.spreads = {}
            return
        from core.evaluation.curves import peers, spreads

        accounts = list(self.watched) if len(self.watched) <= _MOST_SPREADS else [shown]
        others, watched = peers(design, one), {account: self.watched[account] for account in accounts}
        if not self._is_new("spreads", (*_models(self._first), *accounts, *others, decision)):
            return
        self.spreads = {}

        def done(found: dict[str, "Spread"]) -> None:
            self.spreads = found
            self.arrived.emit()

        def work(monitor: Monitor) -> dict[str, "Spread"]:
            return spreads(design, watched, decision, monitor)

        if len(others) > 1:
            self._jobs.start(Job(work, done, (self, "spreads"), "Drawing the other learners' curves", is_brief=True))

    def _is_new(self, what: str, wanted: Hashable) -> bool:
        """Note what is wanted now. If that has changed, drop the work on what was wanted before."""
        if self._asked.get(what) == wanted:
            return False
        self._asked[what] = wanted
        self._jobs.cancel((self, what))
        return True

    def _ask_for_learners(self, design: "Design", peer: "Watched", fold: int, learner: int) -> None:
        accounts = list(self._first)
        # Those on show stay until the new ones come, unless they are of another condition.
        if not self.one or (self.one.condition, self.one.listener) != (peer.condition, peer.listener):
            self.watched = self._first

        def work(monitor: Monitor) -> dict[str, "Watched"]:
            from core.evaluation.watching import watch

            return watch(design, peer, accounts, fold, learner, monitor)

        def done(watched: dict[str, "Watched"]) -> None:
            self.watched = watched
            self.arrived.emit()

        self._jobs.start(Job(work, done, (self, "learners"), "Training that learner again", is_brief=True))

    def _ask_for_curves(self) -> None:
        design, watched, known, decision = self.design, self.watched, self.curves, self.decision
        if not design or not self.one or self._jobs.busy((self, "curves")):
            return
        if self._curves_until == len(self.one.model.trials):
            return
        self._curves_until = len(self.one.model.trials)

        def work(monitor: Monitor) -> dict[str, "Curve"]:
            from core.evaluation.curves import learning_curve

            return {n: learning_curve(design, n, each, decision, monitor, known.get(n)) for n, each in watched.items()}

        def done(curves: dict[str, "Curve"]) -> None:
            self.curves = curves
            self.arrived.emit()

        self._jobs.start(Job(work, done, (self, "curves")))


def _models(watched: Mapping[str, "Watched"]) -> tuple[Hashable, ...]:
    return tuple(each.model for each in watched.values())
