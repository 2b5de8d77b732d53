"""Tables with a row per time point: recognizing one, and gathering its rows into tokens."""

from typing import NamedTuple

import numpy as np

from core import limits
from core.data import headers
from core.data.columns import Columns, as_labels, parse, read_ids, read_labels, renumber
from core.data.numbers import read_numbers
from core.data.tracks import Tracks, in_time_order, point_name
from core.errors import NeedsMapping
from core.groups import mean_by, turn_within
from core.words import quoted

# Tracks with a clock time per frame are read off at these percentages of their span.
RESAMPLED = np.arange(0, 101, 5)
# Frames of one vowel lie closer than this, and two vowels never do.
_FRAME_SECONDS = 0.026
# Rows closer than this may lie within one vowel.
_VOWEL_SECONDS = 0.2


class Times(NamedTuple):
    # For each row: the index of its point, or its clock time where there are no fixed points. NaN if it has none.
    values: np.ndarray
    points: tuple[str, ...]


def read_times(notation: str, columns: Columns, sound: np.ndarray | None = None) -> Times:
    """Only the `sound` rows define the points, so that a row of totals adds none."""
    part, *more = parse(notation, columns)
    if part.is_whole and not more and len(columns[part.column].unique()) > limits.TIME_POINTS * 2:
        return Times(read_numbers(columns[part.column]).values, ())
    labels = read_labels(notation, columns).renamed(point_name)
    used = labels if sound is None or not sound.any() else labels.take(np.flatnonzero(sound))
    points = in_time_order(used[row] for row in first_rows(renumber(used.codes)))
    points = tuple(point for point in points if point not in headers.LAYOUTS.missing)
    places = {point: headers.position(point) for point in points}
    counts = used.counts()
    # Fixed points recur in nearly every token, while clock times thin out or never recur.
    fixed = len(points) <= limits.TIME_POINTS and np.percentile(counts, 25) >= max(2, 0.6 * np.percentile(counts, 75))
    if fixed or None in places.values() or len(points) == 1:
        limits.require_at_most(len(points), limits.TIME_POINTS, "time points", f"The column {quoted(notation)}")
        index = [points.index(name) if name in points else np.nan for name in labels.names]
        return Times(np.array(index, float)[labels.codes], points)
    return Times(np.array([places.get(name) for name in labels.names], float)[labels.codes], ())


def guess_time(sample: Columns, roles: dict[str, str], spare: list[str], cell: np.ndarray) -> list[str]:
    """Fill in the time and token roles if the table is long. Returns any question for the user.

    A column named "time" may as well hold a visit or a place in the recording, so its values must bear it out.
    `cell` numbers each row's pair of talker and vowel.
    """
    ids = roles["token"] if "token" in roles else "+".join(headers.named("token", spare))
    if roles.get("time"):
        roles["token"] = ids
    if "time" in roles or len(cell) < 2:
        return []
    continues = cell[1:] == cell[:-1]
    token = read_ids(ids, sample) if ids else None
    span = "+".join(roles[role] for role in ("duration", "start", "end") if roles.get(role))
    duration = read_ids(span, sample) if span else None
    for marks in (token, duration):
        continues = continues if marks is None else continues & (marks[1:] == marks[:-1])

    has_duration, has_ids = duration is not None, token is not None
    familiar = headers.named("time", spare)
    # A column under any other name is worth a look only if most rows could continue the token before.
    others = (
        [name for name in spare if name not in familiar and name not in ids.split("+")]
        if continues.mean() > 0.45
        else []
    )
    doubtful = []
    for name in (name for name in (*familiar, *others) if _holds_times(name, sample, name in familiar)):
        times = read_times(name, sample)
        steps = np.diff(times.values)
        rising = continues & (steps > 0)
        if times.points:
            is_long, could_be = _judge_points(name, times.points, rising.sum() / len(cell), has_duration, has_ids)
        else:
            step = np.median(steps[rising]) if rising.mean() > 0.4 else np.inf
            is_long = step < np.inf and (has_ids or has_duration or step <= _FRAME_SECONDS)
            could_be = step <= _VOWEL_SECONDS
        if is_long and name in familiar:
            roles["time"], roles["token"] = name, ids
            return []
        marked = has_duration or any(point[0].isalpha() or point == "50" for point in times.points[:20])
        if could_be if name in familiar else is_long and times.points and marked:
            doubtful.append(name)
    advice = "Choose it as the time column, or say that there is none."
    return [f"{quoted(name)} may hold time points within each vowel, or something else. {advice}" for name in doubtful]


def _judge_points(
    name: str, points: tuple[str, ...], rising: float, has_duration: bool, has_ids: bool
) -> tuple[bool, bool]:
    """Whether a column's few values are time points, and whether they could be.

    `rising` is the share of rows that come at a later point of what seems the same token as the row before.
    """
    if len(points) < 2:
        return False, False
    places, title = [headers.position(point) or 0 for point in points], headers.plain(name).replace(" ", "")
    named, has_middle = all(point[0].isalpha() for point in points), 50 in places or 0.5 in places
    explicit = title in ("point", "measurementpoint", "timeindex")
    # 1, 2, 3 may as well number visits or repetitions.
    telling = named or len(places) > 4 or max(places) > len(places) or 0 < max(places) < 1 or has_middle
    if rising >= 0.8 * (1 - 1 / len(places)):
        return telling or explicit or has_duration, True
    point_by_point = telling and len(places) > 2 and (named or explicit or (has_ids and has_middle))
    return point_by_point, explicit or title == "timepoint" or has_middle


def _holds_times(name: str, sample: Columns, may_be_clock: bool) -> bool:
    known = [headers.position(text) is not None for text in as_labels(sample[name].slice(0, 500)).names if text]
    return sum(known) >= max(2, 0.7 * len(known)) and (may_be_clock or len(sample[name].unique()) <= limits.TIME_POINTS)


def number_tokens(times: Times, talker: np.ndarray, vowel: np.ndarray, ids: np.ndarray | None) -> np.ndarray:
    """The token of each row, numbered in the order of the file."""
    key = _combine(talker, vowel)
    if ids is not None:
        by_id = _combine(talker, ids)
        # An id may count the repetitions of each vowel. But a row such as "target" may bear a label of its own.
        timed = np.array([headers.position(point) is not None for point in times.points] or [True])
        course = timed[times.values.astype(int)] if times.points and timed.any() else np.ones(len(key), bool)
        key = _combine(by_id, vowel)
        if renumber(key[course]).max() == renumber(by_id[course]).max():
            key = by_id
        measured = _combine(key[course], times.values[course])
        if measured.max() + 1 >= 0.9 * len(measured):
            return key

    steps = np.diff(times.values)
    starts = (key[1:] != key[:-1]) | (steps <= 0)
    if not times.points and not starts.all():
        starts |= steps > 3 * np.median(steps[~starts])
    in_turn = np.concatenate([[0], np.cumsum(starts)])
    if len(times.points) < 2 or in_turn[-1] + 1 <= 1.5 * len(key) / len(times.points):
        return in_turn

    # The rows come point by point, so the n-th row at each point belongs to the n-th token.
    measured = _combine(key, times.values)
    token = _combine(key, turn_within(measured, np.argsort(measured, kind="stable")))
    if (np.bincount(token) != len(times.points)).any():
        raise NeedsMapping(
            "The rows cannot be matched to tokens by their order. Choose the column that names the token."
        )
    return token


def gather(times: Times, token: np.ndarray, cues: dict[str, np.ndarray]) -> tuple[Tracks, int]:
    """The tracks, and how many tokens had a point more than once. Such measurements are averaged."""
    count = int(token.max()) + 1
    if not times.points:
        tracks = {cue: _resample(times.values, token, count, values) for cue, values in cues.items()}
        return Tracks(tuple(map(str, RESAMPLED)), tracks), 0
    shape = count, len(times.points)
    slot = token * shape[1] + times.values.astype(np.int64)
    repeats = np.bincount(slot, minlength=count * shape[1])
    tracks = {}
    for cue, values in cues.items():
        track = np.full(len(repeats), np.nan)
        track[slot] = values
        if repeats.max() > 1:
            track[repeats > 1] = np.exp(mean_by(slot, np.log(values), len(repeats)))[repeats > 1]
        tracks[cue] = track.reshape(shape)
    return Tracks(times.points, tracks), int((repeats.reshape(shape) > 1).any(1).sum())


def first_rows(numbers: np.ndarray) -> np.ndarray:
    """Where each number first occurs, given numbers in order of first appearance."""
    return np.flatnonzero(np.diff(np.maximum.accumulate(numbers), prepend=-1))


def _resample(time: np.ndarray, token: np.ndarray, count: int, values: np.ndarray) -> np.ndarray:
    start, end = np.full(count, np.inf), np.full(count, -np.inf)
    np.minimum.at(start, token, time)
    np.maximum.at(end, token, time)
    span = (end - start)[token]
    share = np.divide(time - start[token], span, out=np.full(len(time), 0.5), where=span > 0)
    present = ~np.isnan(values)
    first, last = np.full(count, np.inf), np.full(count, -np.inf)
    np.minimum.at(first, token[present], share[present])
    np.maximum.at(last, token[present], share[present])
    if not present.any():
        return np.full((count, len(RESAMPLED)), np.nan)
    # Laying the tokens end to end, with gaps, lets one interpolation serve them all.
    along = (2 * token + share)[present]
    order = np.argsort(along, kind="stable")
    wanted = RESAMPLED / 100
    track = np.interp(2 * np.arange(count)[:, None] + wanted, along[order], values[present][order])
    return np.where((wanted >= first[:, None]) & (wanted <= last[:, None]), track, np.nan)


def _combine(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    second = renumber(second)
    return renumber(first.astype(np.int64) * (second.max() + 1) + second)
