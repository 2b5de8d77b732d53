"""Building a tidy table from parts."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd

# Each column is an array, or a single value for all rows.
Columns = dict[str, Any]
_PIECE_ROWS = 100_000


def rows_in(part: Columns) -> int:
    return max((len(column) for column in part.values() if np.ndim(column)), default=1)


def stack(parts: list[Columns]) -> pd.DataFrame:
    """Put parts under each other, with NaN for a column that one lacks. It is far quicker than pandas' concat."""
    if not parts:
        return pd.DataFrame()
    sizes = [rows_in(part) for part in parts]

    def column(name: str) -> np.ndarray:
        pieces = (part.get(name, np.nan) for part in parts)
        arrays = (np.asarray(piece, object if isinstance(piece, str) else None) for piece in pieces)
        return np.concatenate([np.broadcast_to(array, size) for array, size in zip(arrays, sizes, strict=True)])

    return pd.DataFrame({name: column(name) for name in dict.fromkeys(name for part in parts for name in part)})


def in_pieces(parts: Iterable[Columns]) -> Iterator[pd.DataFrame]:
    """Stack the parts into pieces of a bounded size, so that a table need never be in memory whole."""
    waiting, rows = [], 0
    for part in parts:
        for start in range(0, rows_in(part), _PIECE_ROWS):
            waiting.append({name: c[start : start + _PIECE_ROWS] if np.ndim(c) else c for name, c in part.items()})
            rows += rows_in(waiting[-1])
            if rows >= _PIECE_ROWS:
                yield stack(waiting)
                waiting, rows = [], 0
    if waiting:
        yield stack(waiting)
