"""Rows that repeat an earlier one whole, as a join in R or a script that ran twice leaves them."""

from collections.abc import Iterable

import numpy as np
from pandas.util import hash_array

from core.data.notation import first_rows, read_ids, renumber
from core.reading import headers
from core.reading.table import ROW_COLUMN, Table

REASON = "repeats an earlier row, with its id or times"


def repeated_rows(table: Table, mapping: dict[str, str], values: Iterable[np.ndarray]) -> np.ndarray:
    """Mask the later copies of each row. `values` are some of its columns as numbers, which find the few to compare.

    Two tokens may happen to have the same formants, so only a table that says which token a row is has copies.
    """
    repeated = np.zeros(len(table), bool)
    names = [name for name in table.columns if name != ROW_COLUMN and not headers.named("row", [name])]
    marks = [name for name in names if _could_mark_tokens(name, mapping)]
    if not marks:
        return repeated
    prints = np.zeros(len(table), np.uint64)
    for column in values:
        prints = hash_array(prints ^ np.nan_to_num(column).astype(float).view(np.uint64))
    numbers = renumber(prints)
    rows = np.flatnonzero(np.bincount(numbers)[numbers] > 1)
    if not len(rows):
        return repeated
    whole = _row_ids(table, names, rows)
    repeated[np.delete(rows, first_rows(whole))] = True
    if not repeated.any():
        return repeated
    # An "id" may be a talker's or a word's. It marks tokens if rows that differ seldom share it.
    own = [mapping[role] for role in ("talker", "vowel", "time") if mapping.get(role) in table.columns]
    sample = np.flatnonzero(~repeated)[:50_000]
    return (
        repeated if _row_ids(table, [*marks, *own], sample).max() + 1 >= 0.9 * len(sample) else np.zeros_like(repeated)
    )


def _could_mark_tokens(name: str, mapping: dict[str, str]) -> bool:
    if name in (mapping.get("talker"), mapping.get("vowel")):
        return False
    if name in (mapping.get(role) for role in ("token", "start", "end")):
        return True
    is_named = any(headers.named(role, [name]) for role in ("token", "start", "end", "time", "file"))
    return is_named or headers.words_of(name)[-1:] in (["id"], ["time"])


def _row_ids(table: Table, names: list[str], rows: np.ndarray) -> np.ndarray:
    """Number some rows by their cells in these columns, in order of first appearance."""
    ids = np.zeros(len(rows), np.int64)
    for name in names:
        ids = renumber(ids * len(rows) + read_ids(name, {name: table.columns[name].take(rows)}))
    return ids
