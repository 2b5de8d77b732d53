"""Sharing work that releases the GIL among the cores."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_parallel(function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """Return the function of each item, in order."""
    if min(len(items), cores()) < 2:
        return list(map(function, items))
    with ThreadPoolExecutor(cores(), "vowelgui-part") as pool:
        return list(pool.map(function, items))
