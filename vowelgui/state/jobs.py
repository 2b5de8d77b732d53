"""Running work off the GUI thread. A piece of work is a plain function of a Monitor."""

import logging
import os
import sys
import time
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from core.errors import OUT_OF_MEMORY, Cancelled, InputError
from core.monitor import Monitor

_POLL_MS = 60
_BRIEF_SECONDS = 0.4


@dataclass(eq=False)
class Job:
    work: Callable[[Monitor], Any]
    done: Callable[[Any], None]
    # A lane runs one job at a time, and only its newest waits.
    lane: Hashable = field(default_factory=object)
    # A job with a title shows its progress and can be cancelled by the user.
    title: str = ""
    failed: Callable[[Exception], None] | None = None
    partial: Callable[[Any], None] | None = None
    # Whether it lets the lane's running job finish, as each frame of a playback does.
    patient: bool = False
    # Whether closing the window waits for it.
    essential: bool = False
    # Whether it is usually over at once, so that its title shows only if it lasts.
    is_brief: bool = False

    def __post_init__(self) -> None:
        self.fraction, self.text, self.latest, self.dropped = 0.0, self.title, None, False
        self._rested = 0.0
        self._shows_from = time.monotonic() + _BRIEF_SECONDS if self.is_brief else 0
        self.monitor = Monitor(self._note_progress, self._note_partial)

    @property
    def is_shown(self) -> bool:
        return bool(self.title) and not self.dropped and time.monotonic() > self._shows_from

    def drop(self) -> None:
        self.dropped = True
        self.monitor.stop.set()

    def _note_progress(self, fraction: float, text: str) -> None:
        self.fraction, self.text = fraction, text
        # A thread that drops the GIL only for instants, as painting and writing do, can keep it from the window.
        if time.monotonic() - self._rested > 0.005:
            time.sleep(0.0002)
            self._rested = time.monotonic()

    def _note_partial(self, partial: Any) -> None:
        self.latest = partial


class Jobs(QObject):
    """Callbacks run on the GUI thread. Progress is polled, so a fast job cannot flood the event loop."""

    changed = Signal()
    failed = Signal(str)
    _ended = Signal(object, object, object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._pool = ThreadPoolExecutor(16, "vowelgui-job", _yield_to_the_window)
        self._running: dict[Hashable, Job] = {}
        self._waiting: dict[Hashable, Job] = {}
        self._closed = False
        self._ended.connect(self._end, Qt.ConnectionType.QueuedConnection)
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self._poll)

    @property
    def idle(self) -> bool:
        return not self._running

    def titled(self) -> list[Job]:
        return [job for job in (*self._running.values(), *self._waiting.values()) if job.is_shown]

    def busy(self, lane: Hashable) -> bool:
        return lane in self._waiting or (lane in self._running and not self._running[lane].dropped)

    def start(self, job: Job) -> None:
        if self._closed:
            return
        if running := self._running.get(job.lane):
            self._waiting[job.lane] = job
            if not job.patient:
                running.drop()
        else:
            self._running[job.lane] = job
            self._pool.submit(self._work, job)
            if not self._timer.isActive():
                self._timer.start()
        if job.title:
            self.changed.emit()

    def cancel(self, lane: Hashable) -> None:
        self._waiting.pop(lane, None)
        if lane in self._running:
            self._running[lane].drop()
        self.changed.emit()

    def close(self) -> None:
        """Wait until every thread has ended. No callback runs after this."""
        self._closed = True
        self._timer.stop()
        for job in self._running.values():
            if not job.essential:
                job.drop()
        self._pool.shutdown()
        self._running.clear()
        self._waiting.clear()

    def _work(self, job: Job) -> None:
        try:
            self._ended.emit(job, [job.work(job.monitor)], None)
        except Exception as error:
            self._ended.emit(job, [None], error)

    def _end(self, job: Job, result: list[Any], error: Exception | None) -> None:
        """Hand a job its result. That comes boxed, since Qt would turn a tuple or a dict into one of its own."""
        if self._closed:
            return
        del self._running[job.lane]
        # The monitor refers back to its job, and would keep the job's data until the next garbage collection.
        del job.monitor
        if waiting := self._waiting.pop(job.lane, None):
            self.start(waiting)
        if not self._running:
            self._timer.stop()
        if not job.dropped and not isinstance(error, Cancelled):
            if error is None:
                job.done(result[0])
            elif job.failed:
                job.failed(error)
            else:
                self.failed.emit(explain(error))
        if job.title:
            self.changed.emit()

    def _poll(self) -> None:
        for job in list(self._running.values()):
            if job.partial and job.latest is not None and not job.dropped:
                latest, job.latest = job.latest, None
                job.partial(latest)
        if self.titled():
            self.changed.emit()


def _yield_to_the_window() -> None:
    """Lower a worker's priority, and so its own threads'. Unlike other systems, Linux favours no front window."""
    if sys.platform == "linux":
        with suppress(OSError):
            os.nice(8)


def explain(error: BaseException) -> str:
    """Return a sentence for the user about a failure, and log one that is our own fault."""
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, MemoryError):
        return OUT_OF_MEMORY
    logging.getLogger("vowelgui").error("Unexpected error", exc_info=error)
    return (
        f"That failed through a fault in vowelgui ({type(error).__name__}: {error}). Your data and study are unchanged."
    )
