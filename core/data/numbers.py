"""Numbers as people type them."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.data.vocabulary import MISSING

# Arrow's own allocator reserves huge pages for each new thread, which costs more than the parsing does.
MEMORY = pa.system_memory_pool()

# No pitch or formant lies outside these, in Hz. 9999 is also a common code for a missing one.
LEAST_HZ, LARGEST = 20, 9999
_ROWS_AT_ONCE = 30_000
_NUMBER = r"^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"


class Numbers(NamedTuple):
    values: np.ndarray
    # Cells that held something other than a number or a mark for a missing one.
    is_text: np.ndarray
    # Every cell is a number in the usual range, so nothing needs counting.
    is_clean: bool = False


def is_text(column: pa.ChunkedArray) -> bool:
    """Say whether a column holds text, as a file's do, and not a DataFrame's numbers."""
    return pa.types.is_string(column.type) or pa.types.is_large_string(column.type)


def as_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Return a column as text, so that it can be put under any other."""
    return column.cast(pa.string()).fill_null("")


def read_numbers(column: pa.ChunkedArray, decimal: str = "auto", hertz: bool = False) -> Numbers:
    """Read a column as numbers. Missing values and text become NaN.

    No frequency is under 10 Hz, so in a column of `hertz` the mark in 1,978 or 1.978 groups thousands.
    """
    # Most columns hold nothing but plain numbers, and need no more than this.
    values = _cast(column) if decimal != "comma" or not is_text(column) else None
    least = LEAST_HZ if hertz else 0
    if values is not None and len(values) and values.min() > least and values.max() < LARGEST:
        return Numbers(values, np.zeros(len(values), bool), True)
    if is_text(column):
        column = pc.utf8_trim_whitespace(column)
        column = pc.if_else(pc.is_in(column, pa.array(MISSING)), None, column)
        values = _typed_numbers(column, decimal, hertz)
    assert values is not None
    unusable = ~np.isfinite(values)
    return Numbers(np.where(unusable, np.nan, values), unusable & column.is_valid().to_numpy())


def _typed_numbers(column: pa.ChunkedArray, decimal: str, hertz: bool) -> np.ndarray | None:
    """Read trimmed cells, trying the cheaper readings first."""
    values = _cast(column) if decimal != "comma" else None
    if values is not None and not (hertz and ((values >= 1) & (values < 10)).any()):
        return values
    column = _as_plain_decimals(column, decimal, hertz)
    values = _cast(column)
    if values is None:
        values = _cast(pc.if_else(pc.match_substring_regex(column, _NUMBER), column, None))
    return values


def _cast(column: pa.ChunkedArray) -> np.ndarray | None:
    """Return the column as numbers, or None if some cell is not a plain one."""
    values = np.empty(len(column))
    try:
        # Arrow is slow to fail on many cells, so a few are tried first.
        pc.cast(column.slice(0, 100), pa.float64(), safe=False)
        for start in range(0, len(column), _ROWS_AT_ONCE):
            part = pc.cast(column.slice(start, _ROWS_AT_ONCE), pa.float64(), safe=False, memory_pool=MEMORY)
            values[start : start + _ROWS_AT_ONCE] = part.to_numpy()
    except pa.ArrowInvalid:
        return None
    return values


def _as_plain_decimals(column: pa.ChunkedArray, decimal: str, hertz: bool) -> pa.ChunkedArray:
    """Take out units and thousands marks, and make a decimal comma a point."""
    if pc.any(pc.match_substring_regex(column, r"[^-\d.,]")).as_py():
        column = pc.replace_substring_regex(pc.utf8_normalize(column, "NFKC"), "^−", "-")
        column = pc.replace_substring_regex(column, r"(?i)\s*(hz|ms|s|%)$", "")
        column = pc.replace_substring_regex(column, r"^(\d{1,2})[ '’](\d{3}(\D|$))", r"\1\2")
    could_group = {"auto": ",.", "point": ",", "comma": "."}[decimal]
    grouping = [mark for mark in could_group if _groups_thousands(column, mark, hertz or decimal != "auto")]
    for mark in grouping:
        column = pc.replace_substring(column, mark, "")
    return column if decimal == "point" else pc.replace_substring(column, ",", ".")


def _groups_thousands(column: pa.ChunkedArray, mark: str, alone: bool) -> bool:
    """Say whether every number that holds the mark holds it as in 1,978.5, or also as in 1,978 if `alone`."""
    other = "." if mark == "," else ","
    marked = column.filter(pc.match_substring(column, mark))
    marked = marked.filter(pc.match_substring_regex(marked, r"^[\d.,]+$"))
    pattern = rf"^[1-9][{mark}]\d{{3}}([{other}]\d+){'?' if alone else ''}$"
    return len(marked) > 0 and pc.all(pc.match_substring_regex(marked, pattern)).as_py()
