"""A DataFrame as a table, without turning its numbers into text."""

import numpy as np
import pandas as pd
import pyarrow as pa

from core import limits
from core.data.source import Source
from core.data.vocabulary import cell_text
from core.reading.table import Head, Table, assemble

NAME = "DataFrame"


def frame_table(frame: pd.DataFrame, source: Source) -> Table:
    """Return the frame's columns under its own headers. Its first row is row 2, as in its CSV file."""
    limits.require_at_most(len(frame), limits.ROWS, "rows", NAME)
    head = Head([[cell_text(name) for name in frame.columns]], 0, 1)
    return assemble(NAME, head, [_cells(column) for _, column in frame.items()], source)


def _cells(column: pd.Series) -> pa.ChunkedArray:
    if pd.api.types.is_float_dtype(column) or pd.api.types.is_integer_dtype(column):
        return _chunked(pa.array(column, from_pandas=True))
    if isinstance(column.dtype, pd.StringDtype):
        return _chunked(pa.array(column)).cast(pa.string()).fill_null("")
    codes, values = pd.factorize(column)
    # A missing value has the code −1.
    texts = pa.array([*map(cell_text, values.tolist()), ""], pa.string())
    return pa.chunked_array([texts.take(np.where(codes < 0, len(values), codes))])


def _chunked(cells: pa.Array | pa.ChunkedArray) -> pa.ChunkedArray:
    return cells if isinstance(cells, pa.ChunkedArray) else pa.chunked_array([cells])
