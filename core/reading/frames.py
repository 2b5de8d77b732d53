"""A DataFrame, R data or Parquet as a table, without turning its numbers into text."""

import warnings
from pathlib import PurePath
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from core import limits
from core.data.source import Source
from core.data.vocabulary import cell_text
from core.errors import InputError
from core.monitor import Monitor
from core.reading.sheets import as_sheet, chosen_sheets
from core.reading.table import ROW_NAME, Bytes, Head, Table, assemble

R_ENDINGS = (".rda", ".rdata", ".rds")
PARQUET_SIGNATURE = b"PAR1"


def frame_table(frame: pd.DataFrame, source: Source, name: str = "DataFrame") -> Table:
    """Return the frame's columns under its own headers. Its first row is row 2, as in its CSV file."""
    limits.require_at_most(len(frame), limits.ROWS, "rows", name)
    head = Head([[cell_text(title) for title in frame.columns]], 0, 1)
    return assemble(name, head, [_cells(column) for _, column in frame.items()], source)


def read_r_data(name: str, data: Bytes, source: Source, monitor: Monitor) -> list[Table]:
    """Read the data frames of R's save or saveRDS. Several, or a list of them, are like the sheets of a workbook."""
    import rdata

    limits.require_at_most(len(data), limits.WORKBOOK_BYTES, "bytes", name, "Save it with write.csv.")
    monitor.progress(0, f"Reading {name}")
    try:
        # It warns of each class that it has no type for, such as a tibble, and reads those as what they are made of.
        with warnings.catch_warnings(action="ignore"):
            parsed = rdata.parser.parse_data(data[:], extension=PurePath(name).suffix.lower())
            usual = rdata.conversion.DEFAULT_CLASS_MAP
            classes = {**usual, "data.frame": lambda columns, rest: usual["data.frame"](_flat(columns), rest)}
            content = rdata.conversion.convert(
                parsed, constructor_dict=classes, default_encoding=source.encoding or "utf-8"
            )
    except MemoryError:
        raise
    except Exception as error:  # The library has no error of its own.
        raise InputError(f"{name} is damaged, or holds more than data frames. In R, use write.csv on one.") from error
    frames = _frames_in(content, PurePath(name).stem)
    if not frames:
        raise InputError(f"{name} holds no data frame. In R, make one with as.data.frame, and save that.")
    chosen = chosen_sheets(name, {title: [list(map(str, frame.columns))] for title, frame in frames.items()}, source)
    return [as_sheet(frame_table(_with_index(frames[each]), source, name), each, chosen, frames) for each in chosen]


def read_parquet(name: str, data: Bytes, source: Source) -> Table:
    import pyarrow.parquet

    try:
        file = pyarrow.parquet.ParquetFile(pa.BufferReader(pa.py_buffer(data)))
        limits.require_at_most(file.metadata.num_rows, limits.ROWS, "rows", name)
        limits.require_at_most(file.metadata.num_columns, limits.COLUMNS, "columns", name)
        frame = file.read().to_pandas()
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"{name} is a Parquet file that is cut off or damaged.") from error
    return frame_table(_with_index(frame), source, name)


def _flat(columns: dict[str, Any]) -> dict[str, Any]:
    """Make plain columns of those that are matrices, as R's scale leaves them."""
    flat = {}
    for name, column in columns.items():
        if getattr(column, "ndim", 1) != 2:
            flat[name] = column
        else:
            flat |= {f"{name}.{j + 1}" if j else name: each for j, each in enumerate(np.asarray(column).T)}
    return flat


def _frames_in(content: object, name: str) -> dict[str, pd.DataFrame]:
    """Find the data frames in an R object, by their names."""
    if isinstance(content, pd.DataFrame):
        return {name: content}
    if isinstance(content, list):
        content = {f"{name} {i}": each for i, each in enumerate(content, 1)}
    parts = content.items() if isinstance(content, dict) else ()
    # One that lies deeper than others may be the copy that a fitted model keeps.
    own = {str(key): each for key, each in parts if isinstance(each, pd.DataFrame)}
    return own or {title: frame for key, each in parts for title, frame in _frames_in(each, str(key)).items()}


def _with_index(frame: pd.DataFrame) -> pd.DataFrame:
    """Make a column of the rows' names, unless they are only numbers."""
    if frame.index.name is None and pd.api.types.is_integer_dtype(frame.index):
        return frame
    return frame.reset_index(names=[name or ROW_NAME for name in frame.index.names], allow_duplicates=True)


def _cells(column: pd.Series) -> pa.ChunkedArray:
    if pd.api.types.is_float_dtype(column) or pd.api.types.is_integer_dtype(column):
        return _chunked(pa.array(column, from_pandas=True))
    if isinstance(column.dtype, pd.StringDtype):
        return _chunked(pa.array(column)).cast(pa.string()).fill_null("")
    try:
        codes, values = pd.factorize(column)
    except TypeError:  # Its cells are lists.
        codes, values = pd.factorize(column.map(str))
    # A missing value has the code −1.
    texts = pa.array([*map(cell_text, values.tolist()), ""], pa.string())
    return pa.chunked_array([texts.take(np.where(codes < 0, len(values), codes))])


def _chunked(cells: pa.Array | pa.ChunkedArray) -> pa.ChunkedArray:
    return cells if isinstance(cells, pa.ChunkedArray) else pa.chunked_array([cells])
