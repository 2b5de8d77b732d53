"""The tokens with their normalized values beside the file's own columns."""

from collections.abc import Container
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core import limits
from core.data.cues import STANDARD, Cue
from core.data.notation import as_column
from core.data.numbers import read_numbers
from core.data.preparation import Prepared
from core.data.tokens import Tokens
from core.errors import InputError, Unsupported
from core.export.spreadsheets import SHEET_ROWS, write_csv, write_workbook
from core.monitor import Monitor
from core.normalization import Normalizer
from core.normalization.coverage import coverage
from core.study import Study
from core.words import counted, listed
from core.writing import Content

ENDINGS = (".csv", ".txt", ".tsv", ".xlsx")
Points = Literal["wide", "long", "none"]
_PLAIN_NUMBER = r"^(-?(0|[1-9]\d{0,14})(\.\d+)?)?$"


class Normalized(NamedTuple):
    table: pa.Table
    notes: list[str]


def normalized_table(
    study: Study, prepared: Prepared, monitor: Monitor | None = None, points: Points = "wide"
) -> Normalized:
    """Return the tokens in the file's order. A talker's parameters come from the whole speech, filters aside.

    `points` puts the time points in columns such as F1@20_lobanov, or in rows of their own, or leaves them out.
    """
    monitor = monitor or Monitor()
    prepared.require_tokens()
    tokens, columns, notes = prepared.tokens, _own_columns(study, prepared), []
    if points == "long" and not tokens.tracks.points:
        raise InputError("The data has no time points, so there is no long form.")
    # By the name of its column, each track as tokens × points.
    tracks = {} if points == "none" else dict(tokens.tracks.values)
    measures = list(tracks)

    def add(name: str, values: pa.Array | pa.ChunkedArray) -> None:
        """The name goes to the new values, since a script that reads it expects those."""
        if name in columns:
            old = _unused(name, "_old", columns)
            columns[old] = columns.pop(name)
            notes.append(f"The file already had {name}, which is now {old}.")
        columns[name] = values

    for i, name in enumerate(study.normalizers):
        monitor.progress(i / len(study.normalizers), "Normalizing")
        normalizer = study.normalizer(name, prepared)
        try:
            values_of = {cue: normalizer.apply(cue) for cue in _cues(study, normalizer)}
            tracks |= {f"{cue}_{name}": normalizer.track(cue) for cue in measures if normalizer.gives(cue)}
        except Unsupported as reason:
            if len(study.normalizers) == 1:
                raise InputError(f"{name} cannot be applied: {reason}.") from reason
            notes.append(f"Skipped {name}: {reason}.")
            continue
        for cue, values in values_of.items():
            add(f"{cue}_{name}", pa.array(values, from_pandas=True))
            lost = np.flatnonzero(np.isnan(values) & tokens.has(cue))
            if len(lost):
                cause = normalizer.why_undefined(cue, lost)
                notes.append(f"{cue}_{name} is empty for {counted(len(lost), 'token')}: {cause}.")
    sample = coverage(prepared)
    if sample.distorts(study.chosen_accounts):
        add("distorted_talker", as_column(tokens.talker.renamed(lambda talker: sample.faults.get(talker, ""))))
    notes += sample.notes(study.chosen_accounts)
    if points == "long":
        return Normalized(_in_rows(columns, tracks, prepared), notes)
    named = {cue.name for cue in _named_cues(study, tokens)}
    for title, track in tracks.items():
        measure, account = title[:2], title[2:]
        for point, values in zip(tokens.tracks.points, track.T, strict=True):
            cue = f"{measure}@{point}"
            is_there = cue in named if account else prepared.dataset.mapping.get(cue) in columns
            if not is_there and not np.isnan(values).all():
                add(cue + account, pa.array(values, from_pandas=True))
    return Normalized(pa.table(columns), notes)


def normalized_file(
    study: Study, prepared: Prepared, name: str, monitor: Monitor, points: Points = "wide"
) -> tuple[Content, list[str]]:
    """Return the table as the kind of file that the name's ending promises, and its notes."""
    ending = Path(name).suffix.lower()
    if ending not in ("", *ENDINGS):
        raise InputError(f"The tokens can be written as {listed(ENDINGS, joiner='or')}, and not as {ending}.")
    if ending == ".xlsx":
        rows = len(prepared.tokens) * (len(prepared.tokens.tracks.points) if points == "long" else 1)
        limits.require_at_most(rows, SHEET_ROWS, "rows", "The sheet", "Write a .csv file instead.")
    table, notes = normalized_table(study, prepared, monitor, points)
    monitor.progress(0.9, f"Writing {name}")
    if ending == ".xlsx":
        return partial(write_workbook, {"normalized": _with_numbers(table, prepared)}, monitor=monitor), notes
    return partial(write_csv, [table], monitor=monitor, separator="\t" if ending == ".tsv" else ","), notes


def _in_rows(
    columns: dict[str, pa.Array | pa.ChunkedArray], tracks: dict[str, np.ndarray], prepared: Prepared
) -> pa.Table:
    """Give each time point a row. A formant's values there take the place of the token's own, raw and normalized."""
    tokens, mapping = prepared.tokens, prepared.dataset.mapping
    rows, point = np.divmod(np.arange(len(tokens) * len(tokens.tracks.points)), len(tokens.tracks.points))
    replaced = {column for role, column in mapping.items() if role.partition("@")[0] in tokens.tracks.values}
    kept = {name: cells for name, cells in columns.items() if name not in (*replaced, *tracks)}
    long = {name: cells.take(rows) for name, cells in kept.items()}
    long[_unused("token", "_number", kept)] = pa.array(tokens.index[rows] + 1)
    long[_unused("point", "_new", kept)] = pa.array(tokens.tracks.points).take(point)
    return pa.table(long | {name: pa.array(track.ravel(), from_pandas=True) for name, track in tracks.items()})


def _own_columns(study: Study, prepared: Prepared) -> dict[str, pa.Array | pa.ChunkedArray]:
    """Return the file's columns, and the talker, vowel and cues where the file does not hold them as they are used."""
    dataset, tokens = prepared.dataset, prepared.tokens
    whole = len(tokens) == len(dataset)
    columns = {name: column if whole else column.take(tokens.index) for name, column in dataset.table.items()}
    derived = {}
    if dataset.mapping.get("talker") not in columns:
        derived["talker"] = as_column(tokens.talker)
    is_renamed = any(prepared.preparation.vowel_name(name) != name for name in dataset.vowel.names)
    is_renamed |= bool(dataset.source.recodes)
    if dataset.mapping.get("vowel") not in columns or is_renamed:
        derived["vowel"] = as_column(tokens.vowel)
    for cue, values in tokens.cues.items():
        if dataset.mapping.get(cue) not in columns or (prepared.preparation.points and cue in tokens.tracks.values):
            derived[cue] = pa.array(values, from_pandas=True)
    for measure in (named.measure for named in _named_cues(study, tokens)):
        if measure in dataset.other_tracks:
            derived[measure] = pa.array(tokens.values(measure), from_pandas=True)
    return columns | {_unused(name, "_new", columns): values for name, values in derived.items()}


def _unused(name: str, suffix: str, taken: Container[str]) -> str:
    while name in taken:
        name += suffix
    return name


def _with_numbers(table: pa.Table, prepared: Prepared) -> pa.Table:
    """Turn the file's cues, and its other columns of plain numbers, into numbers. Talker 001 stays text."""
    dataset, columns = prepared.dataset, {}
    for name, column in zip(table.column_names, table.columns, strict=True):
        columns[name] = column
        if name not in dataset.table or not pa.types.is_string(column.type):
            continue
        is_plain = pc.all(pc.match_substring_regex(column, _PLAIN_NUMBER)).as_py()
        if dataset.holds_cue(name) or (is_plain and name != dataset.mapping.get("vowel")):
            numbers = read_numbers(column, dataset.source.decimal, hertz=not is_plain)
            if not numbers.is_text.any():
                columns[name] = pa.array(numbers.values, from_pandas=True)
    return pa.table(columns)


def _cues(study: Study, normalizer: Normalizer) -> list[str]:
    """List the standard cues of the data and the study's others, as far as the account does anything to them."""
    tokens = normalizer.tokens
    cues = [*map(tokens.cue, tokens.cues), *_named_cues(study, tokens)]
    return list(dict.fromkeys(c.name for c in cues if normalizer.account.covers(c) and normalizer.changes(c.name)))


def _named_cues(study: Study, tokens: Tokens) -> list[Cue]:
    """List the study's cues that are dynamic, or none of the standard ones."""
    cues = (tokens.cue(name) for cue_set in study.cues for name in cue_set)
    return [cue for cue in cues if cue.name not in STANDARD]
