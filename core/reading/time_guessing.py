"""Recognizing a table with a row per time point.

A column named "time" may as well hold a visit or a place in the recording, so its values must bear it out.
"""

from typing import NamedTuple

import numpy as np

from core import limits
from core.data.notation import Columns, as_labels, read_ids
from core.data.vocabulary import plain, position
from core.reading import headers
from core.reading.long_tables import Times, read_times
from core.words import quoted

# Frames of one vowel lie closer than this, and two vowels never do.
_FRAME_SECONDS = 0.026
# Rows closer than this may lie within one vowel.
_VOWEL_SECONDS = 0.2


class _Evidence(NamedTuple):
    # For each row after the first, whether nothing sets it apart from the token of the row before.
    continues: np.ndarray
    has_duration: bool
    has_ids: bool


class _Verdict(NamedTuple):
    """Whether a column holds the time points within tokens."""

    is_likely: bool
    is_possible: bool


def guess_time(sample: Columns, roles: dict[str, str], spare: list[str], cell: np.ndarray) -> list[str]:
    """Fill in the time and token roles if the table is long, and return any questions for the user.

    `cell` numbers each row's pair of talker and vowel.
    """
    ids = roles["token"] if "token" in roles else "+".join(headers.named("token", spare))
    if roles.get("time"):
        roles["token"] = ids
    if "time" in roles or len(cell) < 2:
        return []
    evidence, familiar = _evidence(sample, roles, ids, cell), headers.named("time", spare)

    doubtful = []
    for name in familiar:
        if _holds_times(name, sample):
            verdict = _judge(name, read_times(name, sample), evidence)
            if verdict.is_likely:
                roles["time"], roles["token"] = name, ids
                return []
            if verdict.is_possible:
                doubtful.append(name)
    # A column under any other name is worth a look only if most rows could continue the token before.
    if evidence.continues.mean() > 0.45:
        others = [name for name in spare if name not in familiar and name not in ids.split("+")]
        doubtful += [name for name in others if _looks_like_points(name, sample, evidence)]
    advice = "Choose it as the time column, or say that there is none."
    return [f"{quoted(name)} may hold time points within each vowel, or something else. {advice}" for name in doubtful]


def _evidence(sample: Columns, roles: dict[str, str], ids: str, cell: np.ndarray) -> _Evidence:
    span = "+".join(roles[role] for role in ("duration", "start", "end") if roles.get(role))
    continues = cell[1:] == cell[:-1]
    for notation in filter(None, (ids, span)):
        marks = read_ids(notation, sample)
        continues &= marks[1:] == marks[:-1]
    return _Evidence(continues, bool(span), bool(ids))


def _looks_like_points(name: str, sample: Columns, evidence: _Evidence) -> bool:
    """Say whether a column with an unfamiliar name holds fixed time points, by stricter signs."""
    if not _holds_times(name, sample) or len(sample[name].unique()) > limits.TIME_POINTS:
        return False
    times = read_times(name, sample)
    has_telling_point = any(point[0].isalpha() or point == "50" for point in times.points[:20])
    if not times.points or not (evidence.has_duration or has_telling_point):
        return False
    return _judge(name, times, evidence).is_likely


def _holds_times(name: str, sample: Columns) -> bool:
    """Say whether most of a column's first values are numbers or the names of time points."""
    known = [position(text) is not None for text in as_labels(sample[name].slice(0, 500)).names if text]
    return sum(known) >= max(2, 0.7 * len(known))


def _judge(name: str, times: Times, evidence: _Evidence) -> _Verdict:
    steps = np.diff(times.values)
    rising = evidence.continues & (steps > 0)
    if times.points:
        return _judge_points(name, times.points, rising.sum() / len(times.values), evidence)
    if rising.mean() <= 0.4:
        return _Verdict(False, False)
    step = np.median(steps[rising])
    return _Verdict(evidence.has_ids or evidence.has_duration or step <= _FRAME_SECONDS, step <= _VOWEL_SECONDS)


def _judge_points(name: str, points: tuple[str, ...], rising: float, evidence: _Evidence) -> _Verdict:
    """Judge a column of few values. `rising` is the share of rows that come at a later point of the same token."""
    if len(points) < 2:
        return _Verdict(False, False)
    places, title = [position(point) or 0 for point in points], plain(name).replace(" ", "")
    are_words, has_middle = all(point[0].isalpha() for point in points), 50 in places or 0.5 in places
    is_explicit = title in ("point", "measurementpoint", "timeindex")
    # 1, 2, 3 may as well number visits or repetitions.
    is_no_count = are_words or has_middle or len(places) > 4 or max(places) > len(places) or 0 < max(places) < 1
    comes_token_by_token = rising >= 0.8 * (1 - 1 / len(places))
    if comes_token_by_token:
        return _Verdict(is_no_count or is_explicit or evidence.has_duration, True)
    is_marked = are_words or is_explicit or (evidence.has_ids and has_middle)
    return _Verdict(is_no_count and is_marked and len(places) > 2, is_explicit or title == "timepoint" or has_middle)
