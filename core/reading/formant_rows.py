"""A table with a row for each formant of each token, as R's pivot_longer leaves it."""

from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa

from core.data.column import Column
from core.data.notation import as_labels, first_rows, read_ids, renumber
from core.data.numbers import as_text
from core.data.source import Source
from core.groups import turn_within
from core.reading import headers
from core.reading.table import Reshaping, Table
from core.words import listed, quoted


def find_formant_rows(table: Table, source: Source) -> Reshaping | None:
    """Find a column that names formants, and the column of their values after it."""
    if any(map(headers.formant, table.columns)):
        return None
    head, titles = table.head, list(table.columns)
    for i, name in enumerate(titles):
        labels = as_labels(head[name].slice(0, 200)).names
        if not {"F1", "F2"} <= {found.cue for found in map(headers.formant, labels) if found}:
            continue
        if values := next((title for title in titles[i + 1 :] if Column(head[title]).is_numeric), None):
            description = (
                f"Each token has a row for each {quoted(name)}, {listed(labels, 4)}, with its {quoted(values)}."
            )
            return Reshaping(description, partial(_widened, table, name, values))
    return None


def _widened(table: Table, names: str, values: str) -> Table:
    """Rows that are alike in all else are one token, and the n-th F1 among them goes with the n-th F2."""
    formant, alike = as_labels(table.columns[names]), np.zeros(len(table), np.int64)
    others = {name: cells for name, cells in table.columns.items() if name not in (names, values)}
    for name in others.keys() - set(headers.named("row", others)):
        alike = renumber(alike * len(table) + read_ids(name, others))
    slot = alike * len(formant.names) + formant.codes
    token = renumber(alike * len(table) + turn_within(slot, np.argsort(slot, kind="stable")))
    firsts = first_rows(token)
    columns = {name: cells.take(firsts) for name, cells in others.items()}
    for code, name in enumerate(formant.names):
        rows = np.full(len(firsts), -1)
        rows[token[formant.codes == code]] = np.flatnonzero(formant.codes == code)
        columns[name] = as_text(table.columns[values].take(pa.array(rows, mask=rows < 0)))
    broken = {reason: np.bincount(token, mask) > 0 for reason, mask in table.broken.items()}
    return replace(table, columns=columns, row_numbers=table.row_numbers[firsts], broken=broken)
