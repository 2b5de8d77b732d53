"""Pacing the display of snapshots that were, or are being, recorded far faster than anyone could watch."""

import numpy as np
from PySide6.QtCore import QElapsedTimer, QObject, Qt, QTimer, Signal

# For the whole training, and for one trial of a slow playback.
SECONDS, SECONDS_PER_TRIAL = 10, 1.5


class Playback(QObject):
    changed = Signal()
    # It played through to its last snapshot.
    finished = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        # The trial of each snapshot that the training will have, and how many it has so far.
        self.trials, self.available = np.zeros(0, int), 0
        self.speed = 1.0
        # The single trial to show, in place of a snapshot.
        self.single: int | None = None
        # The trial at which a slow playback ends, while one is under way.
        self._slow_until = 0
        self._position = self._waited = 0.0
        self._clock = QElapsedTimer()
        self._timer = QTimer(self, interval=20, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

    @property
    def total(self) -> int:
        return len(self.trials)

    @property
    def snapshot(self) -> int:
        return int(min(self._position, max(self.available - 1, 0)))

    @property
    def trial(self) -> int:
        """How many tokens the learner has heard."""
        return self.single or (int(self.trials[self.snapshot]) if self.total else 0)

    @property
    def last_trial(self) -> int:
        """How far the training has got."""
        return int(self.trials[self.available - 1]) if self.available else 0

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    def set_length(self, trials: np.ndarray, available: int) -> None:
        if available == self.available and np.array_equal(trials, self.trials):
            return
        if self.total > 1 and len(trials) > 1:
            self._position *= (len(trials) - 1) / (self.total - 1)
        self.trials, self.available = trials, available
        if not self.total or self.trial > trials[-1]:
            self.single, self._slow_until = None, 0
        if not self.total:
            self._timer.stop()
        self.changed.emit()

    def play(self) -> None:
        """Go on with a slow playback, or else through the snapshots."""
        if not self.total:
            return
        if self.trial >= self._slow_until:
            self.single, self._slow_until = None, 0
            if self._position >= self.total - 1:
                self._position = 0
        self._waited = 0
        self._clock.start()
        self._timer.start()
        self.changed.emit()

    def play_slowly(self, until: int) -> None:
        """Play each trial from the first to this one."""
        self._slow_until = min(until, self.last_trial)
        self._go_to(1)
        self.play()

    def pause(self) -> None:
        self._timer.stop()
        self.changed.emit()

    def toggle(self) -> None:
        self.pause() if self.playing else self.play()

    def seek(self, snapshot: int) -> None:
        """A snapshot that is not there yet is shown when it comes, and the newest until then."""
        self.single, self._slow_until = None, 0
        self._position = min(max(snapshot, 0), max(self.total - 1, 0))
        self.pause()

    def seek_trial(self, trial: int) -> None:
        """Show a single trial, among those that have been trained. Before the first there is only the start."""
        if trial < 1 or self.available < 2:
            self.seek(0)
        else:
            self._go_to(min(trial, self.last_trial))
            self.pause()

    def _go_to(self, trial: int) -> None:
        self.single, self._position = trial, int(np.searchsorted(self.trials, trial, side="right")) - 1

    def _tick(self) -> None:
        seconds = self._clock.restart() / 1000 * self.speed
        if self.single:
            self._tick_slowly(self.single, seconds)
            return
        before = self.snapshot
        self._position = min(self._position + seconds * self.total / SECONDS, self.available - 1)
        if self._position >= self.total - 1:
            self.pause()
            self.finished.emit()
        elif self.snapshot != before:
            self.changed.emit()

    def _tick_slowly(self, trial: int, seconds: float) -> None:
        self._waited += seconds
        if self._waited < SECONDS_PER_TRIAL:
            return
        self._waited = 0
        self._go_to(trial + 1)
        if trial + 1 >= self._slow_until:
            self._timer.stop()
        self.changed.emit()
