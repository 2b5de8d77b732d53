"""A table whose columns have roles, as a dataset of tokens."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core import limits
from core.data import long_tables
from core.data.columns import read_ids, read_labels
from core.data.dataset import CUE_ORDER, Dataset, Dropped, total_of
from core.data.headers import LAYOUTS
from core.data.labels import Labels
from core.data.measurements import Measurements, read_column, rough_median
from core.data.numbers import Numbers
from core.data.roles import Roles, preamble_talker
from core.data.source import FREQUENCIES, LEGACY_ENCODINGS, Source
from core.data.table import Table
from core.data.tracks import NO_TRACKS, Tracks, in_time_order, middle, point_name
from core.errors import NeedsMapping
from core.groups import mean_by
from core.monitor import Monitor
from core.threads import in_parallel
from core.words import counted, listed, quoted

# Other marks for a missing number, such as "?" and "-", may be labels. So may the initials NA.
_NO_TALKER = ("", "--undefined--", "#N/A")
_NO_VOWEL = (*_NO_TALKER, "NA")
VARIES = "(varies)"


def tokenize(table: Table, roles: Roles, source: Source, talker_name: str, monitor: Monitor) -> Dataset:
    """`talker_name` serves if the table names no talker."""
    if roles.questions:
        raise NeedsMapping(roles.questions[0])
    mapping, notes = dict(roles.columns), []
    labels, numbers = _read_columns(table, mapping, source.decimal, monitor)
    if "talker" not in labels:
        labels["talker"] = Labels.constant(preamble_talker(table, roles) or talker_name, len(table))
        notes.append("With no talker column, each file is taken as one talker.")
    labels.setdefault("vowel", Labels.constant("?", len(table)))
    faults = table.broken | {
        "no vowel label": labels["vowel"].among(_NO_VOWEL),
        "no talker": labels["talker"].among(_NO_TALKER),
        "a row of means or totals": _summaries(labels["talker"]) | _summaries(labels["vowel"]),
    }
    times = None
    if "time" in mapping:
        times = long_tables.read_times(mapping["time"], table.columns, ~np.logical_or.reduce(list(faults.values())))
        faults["no time point"] = np.isnan(times.values)
    kept, dropped = _drop(table, faults)
    # The row that each token starts at.
    rows = np.flatnonzero(kept) if dropped or times else np.arange(len(table), dtype=np.int32)
    measurements = Measurements(table, source, kept, numbers)
    values = measurements.values(mapping)

    cues = {cue: values[cue] for cue in CUE_ORDER if cue in values}
    tracks = _tracks_in_columns(values)
    columns = {name: column if kept.all() else column.filter(kept) for name, column in table.columns.items()}
    # Elsewhere a row is a token, and the totals over rows are those of the cues.
    row_totals = {cue: total_of(values) for cue, values in cues.items()} if times else {}
    if times and len(times.points) != 1:
        times = times._replace(values=times.values[rows])
        ids = read_ids(mapping["token"], columns) if "token" in mapping else None
        token = long_tables.number_tokens(times, labels["talker"].codes[rows], labels["vowel"].codes[rows], ids)
        tracks, repeated = long_tables.gather(times, token, {cue: cues[cue] for cue in FREQUENCIES if cue in cues})
        starts = long_tables.first_rows(token)
        rows, columns = rows[starts], _token_columns(columns, token, starts, mapping)
        cues = {"duration": mean_by(token, cues["duration"], len(rows))} if "duration" in cues else {}
        if repeated:
            notes.append(f"{counted(repeated, 'token')} had a time point more than once; the values were averaged.")
    if from_middle := [cue for cue in tracks.values if cue not in cues]:
        points = middle(tracks.points)
        cues = tracks.average(points) | cues
        for cue in from_middle:
            mapping.setdefault(cue, mapping.get(f"{cue}@{points[0]}", ""))
        notes.append(f"Unless others are chosen, a token is measured at its middle time point ({listed(points)}).")
    cues = {cue: cues[cue] for cue in CUE_ORDER if cue in cues and not np.isnan(rough_median(cues[cue]))}
    for cue in ("F1", "F2"):
        if cue not in cues:
            raise NeedsMapping(f"The column {quoted(mapping.get(cue, cue))} holds no values of {cue}.")

    if len(rows) < len(table):
        labels = {role: column.take(rows) for role, column in labels.items()}
    if "NA" in labels["talker"].names:
        notes.append("“NA” in the talker column is taken as a talker's name.")
    notes += _lookalikes(labels)
    if not source.encoding and table.dialect.encoding in LEGACY_ENCODINGS:
        notes.append(
            f"{table.name} was read as {table.dialect.encoding}. If its letters look wrong, choose its encoding."
        )
    dataset = Dataset(
        name=source.name,
        source=source,
        talker=labels.pop("talker"),
        vowel=labels.pop("vowel"),
        cues=cues,
        tracks=tracks,
        table=columns,
        file=Labels.constant(table.name, len(rows)),
        row_numbers=table.row_numbers if len(rows) == len(table) else table.row_numbers[rows],
        rows=len(table),
        mapping={role: column for role, column in mapping.items() if column},
        others=labels,
        row_totals=row_totals,
        dropped=tuple(dropped),
        missing=tuple(measurements.missing),
        notes=(*notes, *measurements.notes),
    )
    check_size(dataset)
    return dataset


def check_size(dataset: Dataset) -> None:
    advice = "Check that the right column is chosen."
    limits.require_at_most(len(dataset.vowel.names), limits.VOWELS, "vowel labels", dataset.name, advice)
    limits.require_at_most(len(dataset.talker.names), limits.TALKERS, "talkers", dataset.name, advice)


def _read_columns(
    table: Table, mapping: dict[str, str], decimal: str, monitor: Monitor
) -> tuple[dict[str, Labels], dict[str, Numbers]]:
    labelling = ("talker", "vowel", "gender", "response", "listener")
    # Numbers take longer, so they go first and the threads end together.
    roles = sorted((role for role in mapping if role not in ("time", "token")), key=labelling.__contains__)

    def read(role: str) -> Labels | Numbers:
        monitor.progress(0.6 + 0.3 * roles.index(role) / len(roles), f"Reading {table.name}")
        if role in labelling:
            return read_labels(mapping[role], table.columns)
        return read_column(table, role, mapping[role], decimal)

    found = list(zip(roles, in_parallel(read, roles), strict=True))
    labels = {role: column for role, column in found if isinstance(column, Labels)}
    return labels, {role: column for role, column in found if isinstance(column, Numbers)}


def _summaries(labels: Labels) -> np.ndarray:
    """A table of nothing but means is what the user wants analysed."""
    names = [name for name in labels.names if name.casefold().rstrip(":") in LAYOUTS.summaries]
    return labels.among(names if len(names) < len(labels.names) else [])


def _lookalikes(labels: dict[str, Labels]) -> list[str]:
    """Labels stay as typed, so a likely slip can only be pointed out."""
    notes = []
    for role, plain in (("talker", str.casefold), ("vowel", lambda name: name.replace("ː", ":"))):
        first: dict[str, str] = {}
        if twin := next((name for name in labels[role].names if first.setdefault(plain(name), name) != name), None):
            notes.append(f"{quoted(first[plain(twin)])} and {quoted(twin)} are taken as different {role}s.")
    return notes


def _drop(table: Table, faults: dict[str, np.ndarray]) -> tuple[np.ndarray, list[Dropped]]:
    kept, dropped = np.ones(len(table), bool), []
    for reason, rows in faults.items():
        if (rows := rows & kept).any():
            dropped.append(Dropped(table.name, table.row_numbers[rows], reason))
            kept &= ~rows
    for _, numbers, reason in dropped:
        # So many bad rows mean a misread layout, and what is left cannot be trusted either.
        if not kept.any() or (len(numbers) > kept.sum() and reason != "no vowel label"):
            raise NeedsMapping(
                f"{len(numbers):,} of {counted(len(table), 'row')} cannot be used ({reason}), first row {numbers[0]}. "
                "Check the separator and the columns, and that every row is filled in."
            )
    return kept, dropped


def _tracks_in_columns(values: dict[str, np.ndarray]) -> Tracks:
    found = {(role[:2], point_name(role[3:])): column for role, column in values.items() if "@" in role}
    if not found:
        return NO_TRACKS
    points = in_time_order(point for _, point in found)
    limits.require_at_most(len(points), limits.TIME_POINTS, "time points", "The table")
    absent = np.full(len(next(iter(found.values()))), np.nan)
    cues = sorted({cue for cue, _ in found})
    return Tracks(points, {cue: np.column_stack([found.get((cue, p), absent) for p in points]) for cue in cues})


def _token_columns(
    columns: dict[str, pa.ChunkedArray], token: np.ndarray, starts: np.ndarray, mapping: dict[str, str]
) -> dict[str, pa.ChunkedArray]:
    """Columns that change from row to row describe time points, and are left behind."""
    of_tokens = {}
    for name, column in columns.items():
        first = column.take(starts)
        differs = pc.not_equal(column, first.take(token)).to_numpy()
        varies = np.bincount(token[differs], minlength=len(starts)) > 0
        if name in (mapping.get("talker"), mapping.get("vowel")):
            of_tokens[name] = first
        elif varies.mean() <= 0.5 and name not in [mapping.get(cue) for cue in CUE_ORDER]:
            of_tokens[name] = pc.if_else(varies, VARIES, first)
    return of_tokens
