"""Replaying the single trial that the playback stands at, and finding the next error."""

from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal

from core.monitor import Monitor
from vowelgui.state.jobs import Job, Jobs
from vowelgui.state.learners import Learners
from vowelgui.state.playback import Playback
from vowelgui.views.playback_frame import Step

if TYPE_CHECKING:
    import numpy as np

    from core.evaluation.design import Design
    from core.evaluation.grid import Watched
    from core.models.gla.replay import Replay


class _Replayer:
    """One learner's replay, which is made on the worker that first needs it."""

    def __init__(self, design: "Design", account: str, watched: "Watched") -> None:
        self._design, self._account, self.watched = design, account, watched

    @cached_property
    def replay(self) -> "Replay":
        from core.evaluation.watching import replay

        return replay(self._design, self._account, self.watched)

    @cached_property
    def _tokens(self) -> "np.ndarray":
        """The dataset's position of each training token."""
        condition = self.watched.condition
        return condition.tokens.index[condition.rows[condition.training(self.watched.fold)]]

    def step(self, number: int, monitor: Monitor) -> Step:
        trial = self.replay.trial(number, monitor)
        return Step(trial, int(self._tokens[trial.token]), self.replay.opening)


class Stepping(QObject):
    arrived = Signal()
    found_no_error = Signal()

    def __init__(self, jobs: Jobs, playback: Playback, learners: Learners) -> None:
        super().__init__(jobs)
        self._jobs, self._playback, self._learners = jobs, playback, learners
        # The trial that was last replayed, for each account on show.
        self.steps: dict[str, Step] = {}
        self._replayers: dict[str, _Replayer] = {}
        self._asked: Hashable = None

    @property
    def is_possible(self) -> bool:
        """Whether the listener has single trials."""
        return bool(self._learners.one and self._learners.one.listener.has_grammar)

    def follow(self, accounts: Sequence[str]) -> None:
        """Replay the playback's single trial, if it stands at one, for the accounts on show."""
        design, watched, number = self._learners.design, self._learners.watched, self._playback.single
        known = {name: each for name, each in self._replayers.items() if name in accounts and name in watched}
        known = {name: each for name, each in known.items() if each.watched.model is watched[name].model}
        if design and self.is_possible:
            wanted = (name for name in accounts if name in watched)
            self._replayers = {name: known.get(name) or _Replayer(design, name, watched[name]) for name in wanted}
        else:
            self._replayers = {}
        replayers = self._replayers
        if (number, *replayers.values()) == self._asked:
            return
        self._asked = number, *replayers.values()
        # Another learner's trial must never be drawn over this one's grammar.
        if not number or known.keys() != replayers.keys() or not replayers:
            self.steps = {}
        if number and replayers:
            self._start(
                lambda monitor: {name: each.step(number, monitor) for name, each in replayers.items()}, self._show
            )
        else:
            self._jobs.cancel(self)

    def go_to_next_error(self, account: str) -> None:
        """After the last error comes the first."""
        replayer, after, last = self._replayers[account], self._playback.trial, self._playback.last_trial
        self._playback.pause()

        def done(number: int | None) -> None:
            # The search may have taken the place of a replay that was under way.
            self._asked = None
            self._playback.seek_trial(number or after)
            if number is None:
                self.found_no_error.emit()

        def work(monitor: Monitor) -> int | None:
            replay = replayer.replay
            return replay.next_error(after, monitor, last) or replay.next_error(0, monitor, last)

        self._start(work, done)

    def _start(self, work: Callable[[Monitor], Any], done: Callable[[Any], None]) -> None:
        """All goes through one lane, since a replay serves one thread at a time."""
        self._jobs.start(Job(work, done, self, "Replaying the trials", is_brief=True))

    def _show(self, steps: dict[str, Step]) -> None:
        self.steps = steps
        self.arrived.emit()
