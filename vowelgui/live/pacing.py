"""How long drawing may keep the event loop waiting."""

import time
from functools import cache

from PySide6.QtCore import QTimer

# A turn of the event loop spends this long on all figures together, and leaves the rest to the next.
_BUDGET_SECONDS = 0.008


@cache
def turn_deadline() -> float:
    """Return when drawing must pause in this turn of the event loop, by `time.perf_counter`."""
    # With no delay, this would come before the charts' own timers, and give them a second budget in one turn.
    QTimer.singleShot(1, turn_deadline.cache_clear)
    return time.perf_counter() + _BUDGET_SECONDS
