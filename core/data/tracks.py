"""Formants at several time points of each token."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from core.data.headers import position
from core.errors import NoSuchValue
from core.words import listed, quoted


def point_name(text: str) -> str:
    """One name for 50, 50.0 and 50%."""
    where = position(text)
    return text if where is None or text[0].isalpha() else f"{where:.10g}"


def in_time_order(points: Iterable[str]) -> tuple[str, ...]:
    """Points with no known position, such as "target", come last and keep their order."""
    return tuple(sorted(dict.fromkeys(points), key=lambda p: np.inf if (where := position(p)) is None else where))


def timed(points: Sequence[str]) -> list[str]:
    """The points that trace the vowel's course."""
    return [point for point in points if position(point) is not None] or list(points)


def middle(points: Sequence[str]) -> list[str]:
    """The midpoint where there is one; otherwise the one or two points in the middle of the series."""
    course = timed(points)
    places = [position(point) or 0.0 for point in course]
    # A 50 in 1, 2, ... 60 is a count and no percentage.
    half = 0.5 if max(places) <= 1 else 50 if len(course) < 50 else None
    if half in places:
        return [course[places.index(half)]]
    return course[(len(course) - 1) // 2 : len(course) // 2 + 1]


def geometric_mean(values: np.ndarray) -> np.ndarray:
    """Of each row, skipping missing values."""
    if values.shape[1] == 1:
        return values[:, 0].copy()
    present = ~np.isnan(values)
    with np.errstate(invalid="ignore"):
        return np.exp(np.log(values, where=present, out=np.zeros_like(values)).sum(1) / present.sum(1))


@dataclass(frozen=True, eq=False)
class Tracks:
    points: tuple[str, ...]
    # For each formant, tokens × points.
    values: dict[str, np.ndarray]

    def find(self, point: str) -> int:
        if point_name(point) not in self.points:
            have = f"Its time points are {listed(self.points, 12)}" if self.points else "It has no time points"
            raise NoSuchValue(f"The data has no time point {quoted(point)}. {have}.")
        return self.points.index(point_name(point))

    def average(self, points: Sequence[str]) -> dict[str, np.ndarray]:
        chosen = [self.find(point) for point in points]
        return {cue: geometric_mean(track[:, chosen]) for cue, track in self.values.items()}

    def take(self, rows: np.ndarray) -> "Tracks":
        return Tracks(self.points, {cue: track[rows] for cue, track in self.values.items()})

    @classmethod
    def concatenate(cls, parts: Sequence["Tracks"], sizes: Sequence[int]) -> "Tracks":
        points = in_time_order(point for part in parts for point in part.points)
        cues = sorted({cue for part in parts for cue in part.values})
        values = {cue: np.full((sum(sizes), len(points)), np.nan) for cue in cues}
        for part, end, size in zip(parts, np.cumsum(sizes), sizes, strict=True):
            for cue, track in part.values.items():
                values[cue][end - size : end, [points.index(point) for point in part.points]] = track
        return cls(points, values)


NO_TRACKS = Tracks((), {})
