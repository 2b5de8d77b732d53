"""Numbers as people type them."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.data.headers import LAYOUTS
from core.data.table import MEMORY

# No pitch or formant lies outside these, in Hz. 9999 is also a common code for a missing one.
LEAST_HZ, LARGEST = 20, 9999
_ROWS_AT_ONCE = 120_000
_NUMBER = r"^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"


class Numbers(NamedTuple):
    values: np.ndarray
    # Cells that held something other than a number or a mark for a missing one.
    is_text: np.ndarray
    # Every cell is a number in the usual range, so nothing needs counting.
    is_clean: bool = False


def read_numbers(column: pa.ChunkedArray, decimal: str = "auto", hertz: bool = False) -> Numbers:
    """Missing values and text become NaN.

    No frequency is under 10 Hz, so in a column of `hertz` the mark in 1,978 or 1.978 groups thousands.
    """
    # Most columns hold nothing but plain numbers, and need no more than this.
    values = _cast(column) if decimal != "comma" else None
    if values is not None and len(values) and values.min() > LEAST_HZ * hertz and values.max() < LARGEST:
        return Numbers(values, np.zeros(len(values), bool), True)
    column = pc.utf8_trim_whitespace(column)
    missing = pc.is_in(column, pa.array(LAYOUTS.missing))
    column = pc.if_else(missing, None, column)
    values = _cast(column) if decimal != "comma" else None
    if values is None or (hertz and ((values >= 1) & (values < 10)).any()):
        column = _as_plain_decimals(column, decimal, hertz)
        values = _cast(column)
    if values is None:
        values = _cast(pc.if_else(pc.match_substring_regex(column, _NUMBER), column, None))
    assert values is not None
    unusable = ~np.isfinite(values)
    return Numbers(np.where(unusable, np.nan, values), unusable & ~missing.to_numpy())


def _cast(column: pa.ChunkedArray) -> np.ndarray | None:
    values = np.empty(len(column))

    try:
        # Arrow is slow to fail on many cells, so a few are tried first.
        pc.cast(column.slice(0, 100), pa.float64())
        for start in range(0, len(column), _ROWS_AT_ONCE):
            values[start : start + _ROWS_AT_ONCE] = pc.cast(
                column.slice(start, _ROWS_AT_ONCE), pa.float64(), memory_pool=MEMORY
            ).to_numpy()
        return values
    except pa.ArrowInvalid:
        return None


def _as_plain_decimals(column: pa.ChunkedArray, decimal: str, hertz: bool) -> pa.ChunkedArray:
    if pc.any(pc.match_substring_regex(column, r"[^-\d.,]")).as_py():
        column = pc.replace_substring_regex(pc.utf8_normalize(column, "NFKC"), "^−", "-")
        column = pc.replace_substring_regex(column, r"(?i)\s*(hz|ms|s|%)$", "")
        column = pc.replace_substring_regex(column, r"^(\d{1,2})[ '’](\d{3}(\D|$))", r"\1\2")
    if decimal == "auto":
        grouping = [mark for mark in ",." if _groups_thousands(column, mark, hertz)]
    else:
        grouping = [mark for mark in ("," if decimal == "point" else ".") if _groups_thousands(column, mark, True)]
    for mark in grouping:
        column = pc.replace_substring(column, mark, "")
    return column if decimal == "point" else pc.replace_substring(column, ",", ".")


def _groups_thousands(column: pa.ChunkedArray, mark: str, alone: bool) -> bool:
    """Whether every number that holds the mark holds it as in 1,978.5, or also as in 1,978 if `alone`."""
    other = "." if mark == "," else ","
    marked = column.filter(pc.match_substring(column, mark))
    marked = marked.filter(pc.match_substring_regex(marked, r"^[\d.,]+$"))
    pattern = rf"^[1-9][{mark}]\d{{3}}([{other}]\d+){'?' if alone else ''}$"
    return len(marked) > 0 and pc.all(pc.match_substring_regex(marked, pattern)).as_py()
