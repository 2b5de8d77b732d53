"""The link between long work and whoever waits for it."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from core.errors import Cancelled


def _ignore(*_: object) -> None:
    pass


@dataclass(frozen=True)
class Monitor:
    """Carries progress and partial results out of a job, and cancellation into it. Any thread may call it."""

    on_progress: Callable[[float, str], None] = _ignore
    on_partial: Callable[[Any], None] = _ignore
    stop: threading.Event = field(default_factory=threading.Event)

    def check(self) -> None:
        if self.stop.is_set():
            raise Cancelled

    def progress(self, fraction: float, text: str) -> None:
        self.check()
        self.on_progress(fraction, text)
