"""A table whose layout is settled, as a dataset of tokens."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core import limits
from core.data.column import Column
from core.data.cues import FREQUENCIES, STANDARD, standard_cue
from core.data.dataset import Dataset, total_of
from core.data.labels import Labels, tidy
from core.data.notation import as_column, as_labels, first_rows, read_ids, read_labels
from core.data.numbers import Numbers, is_text, read_numbers
from core.data.source import LEGACY_ENCODINGS, Source
from core.data.tracks import AT_MIDDLE, NO_TRACKS, Tracks, in_time_order, middle
from core.data.vocabulary import plain
from core.errors import NeedsMapping
from core.groups import mean_by
from core.monitor import Monitor
from core.reading.faults import drop, find_faults
from core.reading.layout import Layout
from core.reading.long_tables import Gathering, Times, number_tokens
from core.reading.measurements import Measurements, read_column, rough_median
from core.reading.table import Table
from core.threads import in_parallel
from core.words import counted, listed, quoted

_LABELLING = ("talker", "vowel", "gender", "response", "listener")
VARIES = "(varies)"


@dataclass
class _Tokens:
    """What the rows have become so far. At first each sound row is a token."""

    # The row of the table that each token starts at.
    rows: np.ndarray
    columns: dict[str, pa.ChunkedArray]
    cues: dict[str, np.ndarray]
    tracks: Tracks
    other_tracks: dict[str, Callable[[], np.ndarray]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def tokenize(table: Table, layout: Layout, source: Source, talker_name: str, monitor: Monitor) -> Dataset:
    """Parse a table by its layout. `talker_name` serves if the table names no talker."""
    mapping, notes = dict(layout.columns), [*table.notes, *layout.notes]
    labels, numbers = _read_columns(table, mapping, source.decimal, monitor)
    if "talker" not in labels:
        labels["talker"] = Labels.constant(_preamble_talker(table, layout) or talker_name, len(table))
        notes.append("With no talker column, each file or sheet is taken as one talker.")
    labels.setdefault("vowel", Labels.constant("unknown", len(table)))

    faults, times = find_faults(table, layout, labels, numbers, source)
    kept, dropped = drop(table, faults)
    measurements = Measurements(table, source, kept, numbers)
    tokens = _rows_as_tokens(table, kept, measurements.values(mapping))
    # Where a row is a token, the totals over rows are those of the cues.
    row_totals = {cue: total_of(values) for cue, values in tokens.cues.items()} if times else {}
    if times and len(times.points) != 1:
        tokens = _gathered(tokens, times, labels, layout, source.decimal)
    _settle_cues(tokens, mapping)

    is_whole = len(tokens.rows) == len(table)
    if not is_whole:
        labels = {role: column.take(tokens.rows) for role, column in labels.items()}
    notes += [*tokens.notes, *_label_notes(labels), *_encoding_notes(table, source, labels), *measurements.notes]
    dataset = Dataset(
        name=source.name,
        source=source,
        talker=labels.pop("talker"),
        vowel=labels.pop("vowel"),
        cues=tokens.cues,
        tracks=tokens.tracks,
        table=tokens.columns,
        other_tracks=tokens.other_tracks,
        file=Labels.constant(table.name, len(tokens.rows)),
        row_numbers=table.row_numbers if is_whole else table.row_numbers[tokens.rows],
        rows=len(table),
        mapping={role: column for role, column in mapping.items() if column},
        others=labels,
        row_totals=row_totals,
        dropped=tuple(dropped),
        missing=tuple(measurements.missing),
        notes=tuple(notes),
    )
    check_size(dataset)
    return dataset


def check_size(dataset: Dataset) -> None:
    """Refuse more vowels or talkers than the limits allow."""
    advice = "Check that the right column is chosen."
    limits.require_at_most(len(dataset.vowel.names), limits.VOWELS, "vowel labels", dataset.name, advice)
    limits.require_at_most(len(dataset.talker.names), limits.TALKERS, "talkers", dataset.name, advice)


def _read_columns(
    table: Table, mapping: dict[str, str], decimal: str, monitor: Monitor
) -> tuple[dict[str, Labels], dict[str, Numbers]]:
    """Read the roles that hold labels and those that hold numbers."""
    # Numbers take longer, so they go first and the threads end together.
    roles = sorted((role for role in mapping if role not in ("time", "token")), key=lambda role: role in _LABELLING)

    def read(role: str) -> Labels | Numbers:
        monitor.progress(0.6 + 0.3 * roles.index(role) / len(roles), f"Reading {table.name}")
        if role in _LABELLING:
            return read_labels(mapping[role], table.columns)
        return read_column(table, role, mapping[role], decimal)

    found = list(zip(roles, in_parallel(read, roles), strict=True))
    labels = {role: column for role, column in found if isinstance(column, Labels)}
    return labels, {role: column for role, column in found if isinstance(column, Numbers)}


def _preamble_talker(table: Table, layout: Layout) -> str:
    """Return the talker that a tool names above the header, or nothing."""
    fields = [tidy(row[0].split(",")[0]) for row in table.preamble if row and "," in row[0]]
    return fields[0] if layout.tool.preamble_talker and fields else ""


def _rows_as_tokens(table: Table, kept: np.ndarray, values: dict[str, np.ndarray]) -> _Tokens:
    cues, tracks = {cue: values[cue] for cue in STANDARD if cue in values}, _tracks_in_columns(values)
    if kept.all():
        return _Tokens(np.arange(len(table), dtype=np.int32), dict(table.columns), cues, tracks)
    return _Tokens(
        np.flatnonzero(kept), {name: cells.filter(kept) for name, cells in table.columns.items()}, cues, tracks
    )


def _tracks_in_columns(values: dict[str, np.ndarray]) -> Tracks:
    """Gather the roles such as F1@20 into tracks."""
    cues = {role: standard_cue(role) for role in values}
    found = {(cue.measure, cue.point): values[role] for role, cue in cues.items() if cue and cue.point}
    if not found:
        return NO_TRACKS
    points = in_time_order(point for _, point in found)
    limits.require_at_most(len(points), limits.TIME_POINTS, "time points", "The table")
    absent = np.full(len(next(iter(found.values()))), np.nan)
    formants = sorted({formant for formant, _ in found})
    return Tracks(points, {f: np.column_stack([found.get((f, point), absent) for point in points]) for f in formants})


def _gathered(rows: _Tokens, times: Times, labels: dict[str, Labels], layout: Layout, decimal: str) -> _Tokens:
    """Gather rows that are time points into tokens."""
    mapping, times = layout.columns, times._replace(values=times.values[rows.rows])
    ids = read_ids(mapping["token"], rows.columns) if "token" in mapping else None
    spans = [read_numbers(rows.columns[name], decimal).values for name in layout.spans]
    token = number_tokens(times, labels["talker"].codes[rows.rows], labels["vowel"].codes[rows.rows], ids, spans)
    gathering, starts = Gathering(times, token), first_rows(token)
    tracks = Tracks(gathering.points, {cue: gathering.track(rows.cues[cue]) for cue in FREQUENCIES if cue in rows.cues})
    tokens = _Tokens(rows.rows[starts], _token_columns(rows.columns, token, starts, mapping), {}, tracks)
    if "duration" in rows.cues:
        tokens.cues["duration"] = mean_by(token, rows.cues["duration"], len(starts))
    for name, cells in rows.columns.items():
        column = Column(cells, decimal)
        if name not in tokens.columns and name not in mapping.values() and column.is_numeric:
            tokens.other_tracks[name] = cache(partial(_other_track, gathering, column))
    if gathering.repeats:
        tokens.notes.append(
            f"{counted(gathering.repeats, 'token')} had a time point more than once; the values were averaged."
        )
    return tokens


def _other_track(gathering: Gathering, column: Column) -> np.ndarray:
    return gathering.track(column.numbers.values, is_frequency=False)


def _token_columns(
    columns: dict[str, pa.ChunkedArray], token: np.ndarray, starts: np.ndarray, mapping: dict[str, str]
) -> dict[str, pa.ChunkedArray]:
    """Return the columns that describe tokens. Those that change from row to row describe time points."""
    of_tokens = {}
    for name, column in columns.items():
        first = column.take(starts)
        if name in (mapping.get("talker"), mapping.get("vowel")):
            of_tokens[name] = first
            continue
        if name in [mapping.get(cue) for cue in STANDARD]:
            continue
        expected = first.take(token)
        differs = pc.coalesce(pc.not_equal(column, expected), pc.xor(column.is_null(), expected.is_null())).to_numpy()
        varies = np.bincount(token[differs], minlength=len(starts)) > 0
        if not varies.any():
            of_tokens[name] = first
        elif varies.mean() <= 0.5:
            of_tokens[name] = pc.if_else(varies, VARIES, first if is_text(first) else as_column(as_labels(first)))
    return of_tokens


def _settle_cues(tokens: _Tokens, mapping: dict[str, str]) -> None:
    """Measure a formant that has only time points at the middle one, and require F1 and F2."""
    only_timed = [cue for cue in tokens.tracks.values if cue not in tokens.cues]
    if only_timed:
        points = middle(tokens.tracks.points)
        tokens.cues = tokens.tracks.average(points) | tokens.cues
        for cue in only_timed:
            mapping.setdefault(cue, mapping.get(f"{cue}@{points[0]}", ""))
        tokens.notes.append(f"{AT_MIDDLE} ({listed(points)}).")
    present = [cue for cue in STANDARD if cue in tokens.cues and not np.isnan(rough_median(tokens.cues[cue]))]
    tokens.cues = {cue: tokens.cues[cue] for cue in present}
    for cue in ("F1", "F2"):
        if cue not in present:
            raise NeedsMapping(f"The column {quoted(mapping.get(cue, cue))} holds no values of {cue}.")


def _label_notes(labels: dict[str, Labels]) -> list[str]:
    """Point out likely slips. Labels stay as typed, so no more can be done."""
    notes = ["“NA” in the talker column is taken as a talker's name."] if "NA" in labels["talker"].names else []
    for role, simplified in (("talker", plain), ("vowel", lambda name: name.replace("ː", ":"))):
        seen: dict[str, str] = {}
        for name in labels[role].names:
            first = seen.setdefault(simplified(name), name)
            if first != name:
                notes.append(f"{quoted(first)} and {quoted(name)} are taken as different {role}s.")
                break
    return notes


def _encoding_notes(table: Table, source: Source, labels: dict[str, Labels]) -> list[str]:
    if source.encoding or table.dialect.encoding not in LEGACY_ENCODINGS:
        return []
    letters = [quoted(name) for role in ("vowel", "talker") for name in labels[role].names if not name.isascii()]
    example = f", which gives {listed(letters, 5)}" if letters else ""
    return [
        f"{table.name} was read as {table.dialect.encoding}{example}. If its letters look wrong, choose its encoding."
    ]
