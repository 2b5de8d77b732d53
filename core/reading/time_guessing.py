"""Recognizing a table with a row per time point.

A column named "time" may as well hold a visit or a place in the recording, and one of any name may hold time points. So
the rows decide: neighbours that share a talker, a vowel and a duration or a start are one token.
"""

from typing import NamedTuple

import numpy as np

from core import limits
from core.data.notation import Columns, as_labels, read_ids, read_labels, renumber
from core.data.numbers import read_numbers
from core.data.vocabulary import plain, position
from core.errors import Answer
from core.groups import mean_by
from core.reading import headers
from core.reading.layout import Layout, Question
from core.reading.long_tables import Times, read_times
from core.reading.table import ROW_COLUMN
from core.words import quoted

# Frames of one vowel lie closer than this, and two vowels never do.
_FRAME_SECONDS = 0.026
# Rows closer than this may lie within one vowel.
_VOWEL_SECONDS = 0.2
# With two time points, half of the rows continue a token.
_MOST = 0.45
# Among so many different durations, neighbours seldom share one by chance.
_VARIED = 12
_TOKENS = Answer("Each row is a token", {"time": ""})


class _Evidence(NamedTuple):
    # For each row after the first: whether it has the talker and vowel of the row before, and whether nothing else
    # sets it apart from that row's token either.
    same_cell: np.ndarray
    continues: np.ndarray
    has_duration: bool
    has_ids: bool
    # Whether most rows share an id, a duration or a start with their neighbour, while their formants move.
    has_runs: bool
    # Rows × F1 and F2, as logarithms.
    formants: np.ndarray


class _Verdict(NamedTuple):
    """Whether a column holds the time points within tokens."""

    is_likely: bool
    is_possible: bool


def guess_time(sample: Columns, layout: Layout, spare: list[str], cell: np.ndarray) -> list[Question]:
    """Fill in the time and token roles if the table is long, and return any question for the user.

    `cell` numbers each row's pair of talker and vowel.
    """
    roles = layout.columns
    ids = roles["token"] if "token" in roles else "+".join(headers.named("token", spare))
    if "time" in roles and not roles["time"]:
        return []
    evidence, familiar = _evidence(sample, roles, spare, ids, cell), headers.named("time", spare)
    if evidence.has_runs:
        layout.spans = _spans(roles, spare)
    if "time" in roles:
        roles["token"] = ids
        return []

    doubtful = []
    for name in familiar if len(cell) > 1 else ():
        verdict = _judge_familiar(name, sample, evidence)
        if verdict.is_likely:
            roles["time"], roles["token"] = name, ids
            return []
        if verdict.is_possible:
            doubtful.append(name)
    # A column under any other name is worth a look only if most rows could continue the token before.
    if len(cell) > 1 and evidence.continues.mean() > _MOST:
        others = [
            name for name in spare if name not in (*familiar, *ids.split("+")) and not headers.describes_tokens(name)
        ]
        doubtful += [
            name for name in others if not headers.split_formant(name) and _looks_like_points(name, sample, evidence)
        ]
    if doubtful:
        answers = [Answer(f"{quoted(name)} holds time points", {"time": name}) for name in doubtful[:3]]
        return [
            Question(
                f"{quoted(doubtful[0])} may hold time points within each vowel, or something else.", [*answers, _TOKENS]
            )
        ]
    if evidence.has_runs:
        text = (
            "Neighbouring rows share their talker, vowel and id, duration or start, so they may be frames of one token."
        )
        return [Question(text, [Answer("They are frames, in the order of the file", {"time": ROW_COLUMN}), _TOKENS])]
    return []


def _spans(roles: dict[str, str], spare: list[str]) -> list[str]:
    """List the columns that hold a token's duration, start or end."""
    own = [roles[role] for role in ("duration", "start", "end") if roles.get(role)]
    return list(dict.fromkeys([*own, *headers.named("start", spare)[:1], *headers.named("end", spare)[:1]]))


def _evidence(sample: Columns, roles: dict[str, str], spare: list[str], ids: str, cell: np.ndarray) -> _Evidence:
    same_cell = cell[1:] == cell[:-1]
    # One duration for all, as synthetic stimuli have, says nothing.
    spans = [name for name in _spans(roles, spare) if name not in sample or len(sample[name].unique()) > 1]
    continues = same_cell.copy()
    for notation in filter(None, (ids, *spans)):
        continues &= np.diff(read_ids(notation, sample)) == 0
    values = [read_numbers(sample[roles[cue]], hertz=True).values for cue in ("F1", "F2") if roles[cue] in sample]
    formants = np.log(np.column_stack([np.ones(len(cell)), *values]).clip(1))[:, 1:]
    has_runs = False
    marks = spans or [name for name in ids.split("+") if "token" in name.casefold()]
    if marks and len(continues) and continues.mean() > _MOST and all(name in sample for name in marks):
        moves = np.diff(np.nan_to_num(formants), axis=0).any(1)
        has_runs = moves[continues].mean() > 0.5 and (
            not spans or _tell_tokens_apart(spans, sample, same_cell, continues)
        )
    return _Evidence(same_cell, continues, bool(spans), bool(ids), has_runs, formants)


def _tell_tokens_apart(spans: list[str], sample: Columns, same_cell: np.ndarray, continues: np.ndarray) -> bool:
    """Say whether durations or starts change from run to run. They may be coarse, or the table sorted by them."""
    different, runs = read_ids("+".join(spans), sample).max() + 1, np.count_nonzero(~continues) + 1
    if different < min(_VARIED, 0.7 * runs):
        return False
    steps = np.column_stack([np.diff(read_numbers(sample[name]).values) for name in spans])
    if continues.all() or np.nan_to_num(steps[~continues]).any(1).mean() < 0.5:
        return False
    within_cell = steps[same_cell & ~continues, 0]
    is_sorted = len(spans) == 1 and len(within_cell) > 10 and ((within_cell > 0).all() or (within_cell < 0).all())
    return not (is_sorted and len(np.unique(np.diff(np.flatnonzero(~continues)))) > 2)


def _judge_familiar(name: str, sample: Columns, evidence: _Evidence) -> _Verdict:
    if _holds_times(name, sample):
        return _judge(name, read_times(name, sample), evidence)
    return _Verdict(evidence.has_runs and _cycles(name, sample, evidence), _looks_like_points(name, sample, evidence))


def _looks_like_points(name: str, sample: Columns, evidence: _Evidence) -> bool:
    """Say whether a column of an unfamiliar name, or with unfamiliar values, may hold time points."""
    if evidence.has_runs:
        rises = np.diff(read_numbers(sample[name]).values)[evidence.continues] > 0
        return bool(rises.mean() > 0.95) or _cycles(name, sample, evidence)
    if not _cycles(name, sample, evidence):
        return False
    points = [point for point in as_labels(sample[name]).names if point]
    if any(position(point) is not None and (point[0].isalpha() or position(point) in (50, 0.5)) for point in points):
        return True
    # Repetitions, words or speaking rates come in turn too, but are not alike within each round.
    likeness = _likeness(read_labels(name, sample).codes, evidence)
    if likeness is None:
        return len(points) > 2 and position(points[0]) is None
    return likeness < 0.85


def _cycles(name: str, sample: Columns, evidence: _Evidence) -> bool:
    """Say whether a column goes through the same few values, in the same order, within nearly every token."""
    if not 2 <= len(sample[name].unique()) <= limits.TIME_POINTS:
        return False
    labels = as_labels(sample[name])
    count, points = len(labels.names), np.count_nonzero(labels.counts() >= 0.3 * labels.counts().max())
    moves = evidence.continues & (np.diff(labels.codes) != 0)
    successors = np.bincount((labels.codes[:-1] * count + labels.codes[1:])[moves], minlength=count**2)
    return bool(points > 1 and successors.reshape(count, count).max(1).sum() >= 0.8 * len(labels) * (1 - 1 / points))


def _likeness(point: np.ndarray, evidence: _Evidence) -> float | None:
    """Return how far apart neighbours' formants lie within a round of points, as a share of that between two rounds.

    None says that too few talkers and vowels have several rounds to tell.
    """
    turn, cell = renumber(point), np.concatenate([[0], np.cumsum(~evidence.same_cell)])
    slot = renumber(cell * (turn.max() + 1) + turn)
    rest = np.column_stack([values - mean_by(slot, values, slot.max() + 1)[slot] for values in evidence.formants.T])
    steps = np.nan_to_num((np.diff(rest, axis=0) ** 2).sum(1))
    within, between = steps[evidence.same_cell & (turn[1:] > 0)], steps[evidence.same_cell & (turn[1:] == 0)]
    return float(np.sqrt(within.mean() / between.mean())) if np.count_nonzero(between) >= 20 else None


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
    step = np.median(steps[rising]) / (1000 if headers.duration_unit(name) == "ms" else 1)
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
