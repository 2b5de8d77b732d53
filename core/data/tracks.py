"""Formants at several time points of each token."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from core.data.vocabulary import position
from core.errors import NoSuchValue
from core.words import listed, quoted

AT_MIDDLE = "Unless others are chosen, a token is measured at its middle time point"


def point_name(text: str) -> str:
    """Return one name for 50, 50.0 and 50%. A word stays as it is."""
    where = position(text)
    return text if where is None or text[0].isalpha() else f"{where:.10g}"


def in_time_order(points: Iterable[str]) -> tuple[str, ...]:
    """Sort the different points, which come in the order of the file.

    A name with no known position keeps its place among names, as "steady" does. Among numbers it comes last.
    """
    places = {point: position(point) for point in points}
    known = {point: place for point, place in places.items() if place is not None}
    ordered, unknown = sorted(known, key=known.__getitem__), [point for point in places if point not in known]
    if not _are_names(places):
        return (*ordered, *unknown)
    if ordered == list(known):
        return tuple(places)
    # The file's order says nothing, as where it was sorted by name. All that is sure is that the offset comes last.
    return tuple(sorted([*ordered, *unknown], key=lambda point: known.get(point) == 100))


def timed(points: Sequence[str]) -> list[str]:
    """Return the points that trace the vowel's course, and not one such as "target" that stands outside it."""
    places = [position(point) for point in points]
    if not _are_names(points):
        return [point for point, place in zip(points, places, strict=True) if place is not None] or list(points)
    first = places.index(0) if 0 in places else 0
    return list(points[first : places.index(100) + 1 if 100 in places else None])


def _are_names(points: Iterable[str]) -> bool:
    return all(point[:1].isalpha() for point in points)


def middle(points: Sequence[str]) -> list[str]:
    """Return the midpoint where there is one, and otherwise the one or two points in the middle of the series."""
    course = timed(points)
    places = [position(point) or 0.0 for point in course]
    if max(places) <= 1 and 0.5 in places:
        return [course[places.index(0.5)]]
    # A 50 in 1, 2, ... 60 is a count and no percentage.
    if len(course) < 50 and 50 in places:
        return [course[places.index(50)]]
    return course[(len(course) - 1) // 2 : len(course) // 2 + 1]


def plain_mean(values: np.ndarray) -> np.ndarray:
    """Return the mean of each row, skipping missing values."""
    with np.errstate(invalid="ignore"):
        return np.nansum(values, axis=1) / np.count_nonzero(~np.isnan(values), axis=1)


def geometric_mean(values: np.ndarray) -> np.ndarray:
    """Return the geometric mean of each row, skipping missing values."""
    if values.shape[1] == 1:
        return values[:, 0].copy()
    return np.exp(plain_mean(np.log(values)))


@dataclass(frozen=True, eq=False)
class Tracks:
    points: tuple[str, ...]
    # For each formant, tokens × points.
    values: dict[str, np.ndarray]

    def find(self, point: str) -> int:
        """Return a time point's column."""
        if point_name(point) not in self.points:
            have = f"Its time points are {listed(self.points, 12)}" if self.points else "It has no time points"
            raise NoSuchValue(f"The data has no time point {quoted(point)}. {have}.")
        return self.points.index(point_name(point))

    def average(self, points: Sequence[str]) -> dict[str, np.ndarray]:
        """Return each formant's geometric mean over these points."""
        chosen = [self.find(point) for point in points]
        return {cue: geometric_mean(track[:, chosen]) for cue, track in self.values.items()}

    def take(self, rows: np.ndarray) -> "Tracks":
        return Tracks(self.points, {cue: track[rows] for cue, track in self.values.items()})

    @classmethod
    def concatenate(cls, parts: Sequence["Tracks"], sizes: Sequence[int]) -> "Tracks":
        """Put the tracks of so many tokens each under each other, over all of their points."""
        points = in_time_order(point for part in parts for point in part.points)
        cues = sorted({cue for part in parts for cue in part.values})
        values = {cue: np.full((sum(sizes), len(points)), np.nan) for cue in cues}
        for part, end, size in zip(parts, np.cumsum(sizes), sizes, strict=True):
            for cue, track in part.values.items():
                values[cue][end - size : end, [points.index(point) for point in part.points]] = track
        return cls(points, values)


NO_TRACKS = Tracks((), {})
