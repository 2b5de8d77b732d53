"""Building a tidy table from parts."""

from typing import Any

import numpy as np
import pandas as pd

# Each column is an array, or a single value for all rows.
Columns = dict[str, Any]


def rows_in(part: Columns) -> int:
    return max((len(column) for column in part.values() if np.ndim(column)), default=1)


def stack(parts: list[Columns]) -> pd.DataFrame:
    """Put parts with the same columns under each other. This is far quicker than a DataFrame for each."""
    if not parts:
        return pd.DataFrame()
    sizes = [rows_in(part) for part in parts]

    def column(name: str) -> np.ndarray:
        pieces = (part[name] for part in parts)
        arrays = (np.asarray(piece, object if isinstance(piece, str) else None) for piece in pieces)
        return np.concatenate([np.broadcast_to(array, size) for array, size in zip(arrays, sizes, strict=True)])

    return pd.DataFrame({name: column(name) for name in parts[0]})
