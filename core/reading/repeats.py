"""Rows that repeat an earlier one whole, as a join in R or a script that ran twice leaves them."""

import numpy as np
from pandas.util import hash_array

from core.data.labels import Labels
from core.data.notation import first_rows, read_ids, renumber
from core.reading import headers
from core.reading.table import ROW_COLUMN, SAMPLE_ROWS, Table


def repeated_rows(
    table: Table, mapping: dict[str, str], talker: Labels, vowel: Labels, values: list[np.ndarray]
) -> np.ndarray:
    """Mask the later copies of each row. `values` are its measurements, which find the few rows to compare.

    Two tokens may happen to have the same formants, so only a table that says which token a row is has copies.
    """
    repeated, labelling = np.zeros(len(table), bool), (ROW_COLUMN, mapping.get("talker"), mapping.get("vowel"))
    names = [name for name in table.columns if name not in labelling and not headers.named("row", [name])]
    marks = [name for name in names if _could_mark_tokens(name, mapping)]
    if not marks:
        return repeated
    cell = talker.codes.astype(np.int64) * len(vowel.names) + vowel.codes
    prints = hash_array(cell)
    for column in values[:4]:
        prints = hash_array(prints ^ np.nan_to_num(column).view(np.uint64))
    numbers = renumber(prints)
    rows = np.flatnonzero(np.bincount(numbers)[numbers] > 1)
    if len(rows):
        repeated[np.delete(rows, first_rows(_row_ids(table, cell, names, rows)))] = True
    if not repeated.any():
        return repeated
    # An "id" may be a talker's or a word's. It marks tokens if rows that differ seldom share it.
    marks += [name for name in names if name == mapping.get("time")]
    sample = np.flatnonzero(~repeated)[:SAMPLE_ROWS]
    are_marks = _row_ids(table, cell, marks, sample).max() + 1 >= 0.9 * len(sample)
    return repeated & are_marks


def _could_mark_tokens(name: str, mapping: dict[str, str]) -> bool:
    if name in (mapping.get(role) for role in ("token", "start", "end")):
        return True
    is_named = any(headers.named(role, [name]) for role in ("token", "start", "end", "time", "file"))
    return is_named or headers.words_of(name)[-1:] in (["id"], ["time"])


def _row_ids(table: Table, cell: np.ndarray, names: list[str], rows: np.ndarray) -> np.ndarray:
    """Number some rows by their talker and vowel and their cells in these columns, in order of first appearance."""
    ids = renumber(cell[rows])
    for name in names:
        ids = renumber(ids * len(rows) + read_ids(name, {name: table.columns[name].take(rows)}))
    return ids
