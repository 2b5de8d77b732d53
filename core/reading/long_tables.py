"""Gathering the rows of a table with a row per time point into tokens."""

from typing import NamedTuple

import numpy as np

from core import limits
from core.data.notation import Columns, first_rows, parse, read_labels, renumber
from core.data.numbers import read_numbers
from core.data.tracks import in_time_order, point_name
from core.data.vocabulary import MISSING, position
from core.errors import NeedsMapping
from core.groups import mean_by, turn_within
from core.words import quoted

# Tracks with a clock time per frame are read off at these percentages of their span.
RESAMPLED = np.arange(0, 101, 5)


class Times(NamedTuple):
    # For each row: the index of its point, or its clock time where there are no fixed points. NaN if it has none.
    values: np.ndarray
    points: tuple[str, ...]


class Gathering:
    """Turns a value per row into a track per token."""

    def __init__(self, times: Times, token: np.ndarray) -> None:
        self._times, self._token, self.tokens = times, token, int(token.max()) + 1
        self.points = times.points or tuple(map(str, RESAMPLED))
        if times.points:
            self._slot = token * len(self.points) + times.values.astype(np.int64)
            self._is_repeated = np.bincount(self._slot, minlength=self.tokens * len(self.points)) > 1

    @property
    def repeats(self) -> int:
        """How many tokens have a point more than once. Such measurements are averaged."""
        return int(self._is_repeated.reshape(self.tokens, -1).any(1).sum()) if self._times.points else 0

    def track(self, values: np.ndarray, is_frequency: bool = True) -> np.ndarray:
        """Return tokens × points."""
        if not self._times.points:
            return _resample(self._times.values, self._token, self.tokens, values)
        track = np.full(len(self._is_repeated), np.nan)
        track[self._slot] = values
        if self._is_repeated.any():
            means = mean_by(self._slot, np.log(values) if is_frequency else values, len(track))[self._is_repeated]
            track[self._is_repeated] = np.exp(means) if is_frequency else means
        return track.reshape(self.tokens, -1)


def read_times(notation: str, columns: Columns, sound: np.ndarray | None = None) -> Times:
    """Read a column of fixed points or of clock times. Only the `sound` rows define points, so totals add none."""
    part, *more = parse(notation, columns)
    if part.is_whole and not more and len(columns[part.column].unique()) > limits.TIME_POINTS * 2:
        return Times(read_numbers(columns[part.column]).values, ())
    labels = read_labels(notation, columns).renamed(point_name)
    used = labels if sound is None or not sound.any() else labels.take(np.flatnonzero(sound))
    points = in_time_order(used[row] for row in first_rows(renumber(used.codes)) if used[row] not in MISSING)
    places = {point: position(point) for point in points}
    # Fixed points recur in nearly every token, while clock times thin out or never recur.
    rare, common = np.percentile(used.counts(), [25, 75])
    counts = dict(zip(used.names, used.counts(), strict=True))
    thins_out = len(points) > 4 and counts[points[-1]] < 0.6 * counts[points[0]]
    are_fixed = len(points) <= limits.TIME_POINTS and rare >= max(2, 0.6 * common) and not thins_out
    if are_fixed or None in places.values() or len(points) == 1:
        limits.require_at_most(len(points), limits.TIME_POINTS, "time points", f"The column {quoted(notation)}")
        index = [points.index(name) if name in points else np.nan for name in labels.names]
        return Times(np.array(index, float)[labels.codes], points)
    return Times(np.array([places.get(name) for name in labels.names], float)[labels.codes], ())


def number_tokens(
    times: Times, talker: np.ndarray, vowel: np.ndarray, ids: np.ndarray | None, spans: list[np.ndarray]
) -> np.ndarray:
    """Return the token of each row, numbered in the order of the file: by the ids if they tell, or else by order.

    `spans` are the rows' durations or starts. Two tokens may share one, but no token has two.
    """
    key = _combine(talker, vowel)
    if ids is not None:
        key, tells_tokens_apart = _key_by_ids(times, talker, vowel, ids)
        if tells_tokens_apart:
            return key
    in_turn = _tokens_in_turn(times, key, spans)
    if len(times.points) < 2 or in_turn[-1] + 1 <= 1.5 * len(key) / len(times.points):
        return in_turn
    return _tokens_point_by_point(times, key)


def _key_by_ids(times: Times, talker: np.ndarray, vowel: np.ndarray, ids: np.ndarray) -> tuple[np.ndarray, bool]:
    """Number the rows by talker and id, and say whether that leaves each number with each time about once."""
    is_timed = np.array([position(point) is not None for point in times.points], bool)
    course = is_timed[times.values.astype(int)] if is_timed.any() else np.ones(len(ids), bool)
    # An id may count the repetitions of each vowel. But a row such as "target" may bear a label of its own.
    by_id = _combine(talker, ids)
    key = _combine(by_id, vowel)
    if renumber(key[course]).max() == renumber(by_id[course]).max():
        key = by_id
    measured = _combine(key[course], times.values[course])
    return key, measured.max() + 1 >= 0.9 * len(measured)


def _tokens_in_turn(times: Times, key: np.ndarray, spans: list[np.ndarray]) -> np.ndarray:
    """Start a new token wherever the key or a span changes, or the time falls back or leaps."""
    steps = np.diff(times.values)
    starts = (key[1:] != key[:-1]) | (steps <= 0)
    for span in spans:
        # A missing value parts no rows.
        starts |= np.abs(np.diff(span)) > 0
    if not times.points and not starts.all():
        starts |= steps > 3 * np.median(steps[~starts])
    return np.concatenate([[0], np.cumsum(starts)])


def _tokens_point_by_point(times: Times, key: np.ndarray) -> np.ndarray:
    """Give the n-th row at each point to the n-th token."""
    measured = _combine(key, times.values)
    token = _combine(key, turn_within(measured, np.argsort(measured, kind="stable")))
    if (np.bincount(token) != len(times.points)).any():
        raise NeedsMapping(
            "The rows cannot be matched to tokens by their order. Choose the column that names the token."
        )
    return token


def _resample(time: np.ndarray, token: np.ndarray, count: int, values: np.ndarray) -> np.ndarray:
    """Interpolate each token's frames at RESAMPLED, within the stretch where it has values."""
    present = ~np.isnan(values)
    if not present.any():
        return np.full((count, len(RESAMPLED)), np.nan)
    start, end = _extremes(token, time, count)
    span = (end - start)[token]
    share = np.divide(time - start[token], span, out=np.full(len(time), 0.5), where=span > 0)
    first, last = _extremes(token[present], share[present], count)
    # Laying the tokens end to end, with gaps, lets one interpolation serve them all.
    along = (2 * token + share)[present]
    order = np.argsort(along, kind="stable")
    wanted = RESAMPLED / 100
    track = np.interp(2 * np.arange(count)[:, None] + wanted, along[order], values[present][order])
    return np.where((wanted >= first[:, None]) & (wanted <= last[:, None]), track, np.nan)


def _extremes(token: np.ndarray, values: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Return each token's least and greatest value."""
    least, greatest = np.full(count, np.inf), np.full(count, -np.inf)
    np.minimum.at(least, token, values)
    np.maximum.at(greatest, token, values)
    return least, greatest


def _combine(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Number the different pairs, in order of first appearance."""
    second = renumber(second)
    return renumber(first.astype(np.int64) * (second.max() + 1) + second)
