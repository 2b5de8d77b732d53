"""Cutting each cue into bins."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np


@dataclass(frozen=True, eq=False)
class Bins:
    """The bins of all cues are numbered in one series, the rows of a grammar's rankings."""

    # For each cue, one more edge than it has bins. The first and last only mark the width: those bins are open.
    edges: tuple[np.ndarray, ...]

    @classmethod
    def fit(cls, x: np.ndarray, counts: Sequence[int]) -> "Bins":
        """Equal widths between two percentiles, so that one mistracked formant cannot waste the grid."""
        lows, highs = np.percentile(x, [0.5, 99.5], axis=0)
        highs = np.where(highs > lows, highs, lows + 1)
        return cls(tuple(np.linspace(low, high, n + 1) for low, high, n in zip(lows, highs, counts, strict=True)))

    @cached_property
    def starts(self) -> np.ndarray:
        return np.cumsum([0, *(len(edges) - 1 for edges in self.edges)])

    @cached_property
    def cue_of_row(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.edges)), np.diff(self.starts))

    def rows(self, x: np.ndarray) -> np.ndarray:
        """Return the bin of each token and cue. A value on an edge belongs to the bin above."""
        rows = np.empty(x.shape, np.uint16)
        for c, edges in enumerate(self.edges):
            rows[:, c] = self.starts[c] + np.searchsorted(edges[1:-1], x[:, c], side="right")
        return rows

    def bounds(self, row: int) -> tuple[float, float]:
        """Return a bin's ends, which are infinite where it is open."""
        cue = self.cue_of_row[row]
        edges, number = [-np.inf, *self.edges[cue][1:-1], np.inf], row - self.starts[cue]
        return edges[number], edges[number + 1]

    def span(self, row: int) -> str:
        """Name a bin, such as "300–340", with as many decimals as tell the edges apart."""
        edges = self.edges[self.cue_of_row[row]]
        decimals = max(0, 1 - int(np.floor(np.log10(edges[1] - edges[0]))))
        low, high = (f"{edge:z.{decimals}f}".replace("-", "−") for edge in self.bounds(row))
        if low == "−inf":
            return f"< {high}"
        if high == "inf":
            return f"≥ {low}"
        return f"{low} to {high}" if "−" in low + high else f"{low}–{high}"


def distinct_rows(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the different tableaux among some tokens' bins, and which one each token falls in."""
    key = np.zeros(len(rows), np.int64)
    for column in rows.T:
        if key.max() >= 1 << 46:
            key = np.unique(key, return_inverse=True)[1]
        key = key << 16 | column
    _, first, inverse = np.unique(key, return_index=True, return_inverse=True)
    return rows[first], inverse
