"""Pacing the display of snapshots that were, or are being, recorded far faster than anyone could watch."""

from PySide6.QtCore import QElapsedTimer, QObject, Qt, QTimer, Signal

SECONDS = 10


class Playback(QObject):
    changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        # How many snapshots the training will have, and how many it has so far.
        self.total = self.available = 0
        self.speed = 1.0
        self._position = 0.0
        self._clock = QElapsedTimer()
        self._timer = QTimer(self, interval=20, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

    @property
    def snapshot(self) -> int:
        return int(min(self._position, max(self.available - 1, 0)))

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    def set_length(self, total: int, available: int) -> None:
        if (total, available) != (self.total, self.available):
            if self.total > 1 and total > 1:
                self._position *= (total - 1) / (self.total - 1)
            self.total, self.available = total, available
            if not total:
                self._timer.stop()
            self.changed.emit()

    def play(self) -> None:
        if self.total:
            if self._position >= self.total - 1:
                self._position = 0
            self._clock.start()
            self._timer.start()
            self.changed.emit()

    def pause(self) -> None:
        self._timer.stop()
        self.changed.emit()

    def toggle(self) -> None:
        self.pause() if self.playing else self.play()

    def seek(self, snapshot: int) -> None:
        """A snapshot that is not there yet is shown when it comes, and the newest until then."""
        self._position = min(max(snapshot, 0), max(self.total - 1, 0))
        self.pause()

    def _tick(self) -> None:
        before = self.snapshot
        advance = self._clock.restart() / 1000 * self.speed * self.total / SECONDS
        self._position = min(self._position + advance, self.available - 1)
        if self._position >= self.total - 1:
            self.pause()
        elif self.snapshot != before:
            self.changed.emit()
