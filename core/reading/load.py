"""Files or a DataFrame to a dataset."""

import os
from dataclasses import replace
from pathlib import Path

import pandas as pd

from core import limits
from core.data.dataset import Dataset
from core.data.source import LEGACY_ENCODINGS, Source
from core.errors import DataChanged, InputError, NeedsMapping
from core.monitor import Monitor
from core.reading.files import read_table
from core.reading.frames import frame_table
from core.reading.guessing import guess_layout
from core.reading.stacking import stacked
from core.reading.table import Table
from core.reading.tokenize import check_size, tokenize


def load(source: Source | str | Path, monitor: Monitor | None = None, needs_vowel: bool = True) -> Dataset:
    """Read one or more files as a dataset, whose own `source` carries their checksums."""
    source = source if isinstance(source, Source) else Source(files=(str(source),))
    monitor = monitor or Monitor()
    paths = source.paths
    if not paths:
        raise InputError("The study names no data file.")
    if len(set(map(os.path.realpath, paths))) < len(paths):
        raise InputError("A file is named twice, so its tokens would count twice.")
    parts, checksums = [], list[str]()
    for i, (path, name) in enumerate(zip(paths, _distinct_names(paths), strict=True)):
        table = read_table(path, source, _share(monitor, i, len(paths)))
        table.name = name + path.suffix
        checksums += table.dialect.checksums
        if source.checksums and source.checksums[i : i + 1] != table.dialect.checksums:
            raise DataChanged(f"{path.name} has changed since the study was saved, so the results may differ.")
        parts.append(_dataset(table, source, name, _share(monitor, i, len(paths)), needs_vowel))
        limits.require_at_most(sum(part.rows for part in parts), limits.ROWS, "rows", source.name)
    source = source.replace(checksums=tuple(checksums))
    dataset = stacked(parts, source) if len(parts) > 1 else replace(parts[0], source=source)
    check_size(dataset)
    return dataset


def from_frame(frame: pd.DataFrame, **columns: str) -> Dataset:
    """Read a DataFrame. Keywords give roles their columns where the names are not the usual ones: `talker="child"`."""
    source = Source(columns=columns, header_row=1)
    return _dataset(frame_table(frame, source), source, "talker", Monitor(), True)


def _dataset(table: Table, source: Source, talker_name: str, monitor: Monitor, needs_vowel: bool) -> Dataset:
    try:
        return tokenize(table, guess_layout(table, source.columns, needs_vowel), source, talker_name, monitor)
    except NeedsMapping as error:
        message = f"{table.name}: {error}"
        if not source.encoding and table.dialect.encoding in LEGACY_ENCODINGS:
            message += " If its letters look wrong, choose its encoding."
        raise NeedsMapping(message) from error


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
