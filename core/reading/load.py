"""Files or a DataFrame to a dataset."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from core import limits
from core.data.dataset import Dataset
from core.data.labels import Labels
from core.data.source import LEGACY_ENCODINGS, Source
from core.errors import DataChanged, InputError, NeedsMapping, NeedsOtherMapping, NoFormants
from core.monitor import Monitor
from core.reading.adding import with_additions
from core.reading.files import read_tables
from core.reading.frames import frame_table
from core.reading.guessing import guess_layout
from core.reading.headers import mentions
from core.reading.layout import Layout, ask
from core.reading.measurements import rough_median
from core.reading.reshaping import reshaped
from core.reading.stacking import stacked
from core.reading.table import FILE_COLUMN, ROW_COLUMN, Table
from core.reading.talker_guessing import questions_across_files
from core.reading.tokenize import check_size, tokenize
from core.words import listed


def load(source: Source | str | Path, monitor: Monitor | None = None, needs_vowel: bool = True) -> Dataset:
    """Read one or more files as a dataset, whose own `source` carries their checksums."""
    source = source if isinstance(source, Source) else Source(files=(str(source),))
    monitor = monitor or Monitor()
    paths = source.paths
    if not paths:
        raise InputError("The study names no data file.")
    if len(set(map(os.path.realpath, paths))) < len(paths):
        raise InputError("A file is named twice, so its tokens would count twice.")
    parts, checksums = list[Dataset](), list[str]()
    for i, (path, name) in enumerate(zip(paths, _distinct_names(paths), strict=True)):
        share = _share(monitor, i, len(paths))
        tables = read_tables(path, source, share)
        checksums += tables[0].dialect.checksums
        if source.checksums and source.checksums[i : i + 1] != tables[0].dialect.checksums:
            raise DataChanged(f"{path.name} has changed since the study was saved, so the results may differ.")
        for table in tables:
            table.name, own_name = name + path.suffix, name
            if len(tables) > 1:
                table.name += f", {table.dialect.sheet}"
                own_name = f"{name} {table.dialect.sheet}" if len(paths) > 1 else table.dialect.sheet
            try:
                parts.append(_dataset(table, source, own_name, share, needs_vowel))
            except NeedsMapping as error:
                has_formants = any(mentions(cue, header) for header in table.columns for cue in ("F1", "F2"))
                if error.answers or table.dialect.header_row == "none" or has_formants:
                    raise
                raise NoFormants(str(error), source.files[i]) from error
            limits.require_at_most(sum(part.rows for part in parts), limits.ROWS, "rows", source.name)
    read = source.replace(checksums=tuple(checksums), joins=(), cuts=(), recodes=())
    dataset = _together(parts, read, needs_vowel) if len(parts) > 1 else replace(parts[0], source=read)
    check_size(dataset)
    return with_additions(dataset, source, monitor)


def load_other(field: str, source: Source, monitor: Monitor) -> Dataset:
    """Read the table of one of a study's other fields. Responses and stimuli need no vowels."""
    try:
        return load(source, monitor, needs_vowel=field not in ("responses", "stimuli"))
    except NeedsMapping as error:
        raise NeedsOtherMapping(field, str(error), error.answers) from error


def from_sounds(sounds: Sequence[Mapping[str, float]]) -> Dataset:
    """Read some typed stimuli, each with its cues in Hz or ms."""
    source = Source(header_row=1, duration_unit="ms", doubts="note")
    return _dataset(
        frame_table(pd.DataFrame(sounds), source, "The typed stimuli"), source, "typed stimuli", Monitor(), False
    )


def from_frame(frame: pd.DataFrame, stack: bool | None = None, **columns: str) -> Dataset:
    """Read a DataFrame. Keywords give roles their columns where the names are not the usual ones: `talker="child"`.

    `stack` says whether to reshape one that has several tokens in a row.
    """
    source = Source(columns=columns, header_row=1)
    if stack is not None:
        source = source.replace(stack="yes" if stack else "no")
    return _dataset(frame_table(frame, source), source, "talker", Monitor(), True)


def laid_out(table: Table, source: Source, name: str, needs_vowel: bool) -> tuple[Table, Layout]:
    """Return a table with a row per token or time point, and its layout. `name` is that of its file or sheet."""
    table, proposals = reshaped(table, source)
    wanted = " ".join(source.columns.values()).casefold()
    if FILE_COLUMN in wanted and FILE_COLUMN not in table.columns:
        table = table.with_labels(FILE_COLUMN, Labels.constant(name, len(table)))
    if ROW_COLUMN in wanted and ROW_COLUMN not in table.columns:
        table = replace(table, columns=table.columns | {ROW_COLUMN: pa.chunked_array([np.arange(len(table)) + 1])})
    layout = guess_layout(table, source.columns, needs_vowel)
    layout.questions[:0] = proposals
    return table, layout


def _dataset(table: Table, source: Source, name: str, monitor: Monitor, needs_vowel: bool) -> Dataset:
    try:
        table, layout = laid_out(table, source, name, needs_vowel)
        layout.notes += ask(layout.questions, source)
        return tokenize(table, layout, source, name, monitor)
    except NeedsMapping as error:
        message = f"{table.name}: {error}"
        if not source.encoding and table.dialect.encoding in LEGACY_ENCODINGS:
            message += " If its letters look wrong, choose its encoding."
        raise NeedsMapping(message, error.answers) from error


def _together(parts: list[Dataset], source: Source, needs_vowel: bool) -> Dataset:
    """Stack several files or sheets, unless it is in doubt who their talkers are."""
    dataset = stacked(parts, source)
    swapped = [part.file.names[0] for part in parts if rough_median(part.cues["F1"]) > rough_median(part.cues["F2"])]
    if 0 < len(swapped) < len(parts) and source.doubts == "ask":
        raise InputError(f"Read alike, F1 is above F2 in {listed(swapped, 4)} but not in the rest. Mend those headers.")
    questions = questions_across_files(parts, dataset) if needs_vowel else []
    if "talker" in map(str.casefold, source.columns):
        # The user may have named the column only since it was not recognized.
        notes = [
            f"{question.text} They are taken as the same." for question in questions if parts[0].mapping.get("talker")
        ]
    else:
        notes = ask(questions, source)
    return replace(dataset, notes=(*dataset.notes, *notes))


def _distinct_names(paths: list[Path]) -> list[str]:
    """Name each file, with as many of its folders as tell it from the others."""
    parts = [Path(os.path.splitext(os.path.realpath(path))[0]).parts for path in paths]  # noqa: PTH122
    for depth in range(1, max(map(len, parts)) + 1):
        names = ["/".join(part[-depth:]) for part in parts]
        if len(set(names)) == len(set(parts)):
            break
    return names


def _share(monitor: Monitor, done: int, total: int) -> Monitor:
    """Return a monitor for one of several files."""
    return replace(monitor, on_progress=lambda fraction, text: monitor.on_progress((done + fraction) / total, text))
