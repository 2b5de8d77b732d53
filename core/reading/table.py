"""A table of cells, as every format is read before any column has a role."""

import mmap
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core import limits
from core.data.labels import tidy
from core.data.numbers import is_text
from core.data.source import Source
from core.data.vocabulary import MISSING
from core.errors import InputError
from core.reading.headers import roles_named

Bytes = bytes | mmap.mmap
Rows = Sequence[Sequence[str]]

# The header is looked for in this many rows.
HEAD_ROWS = 300
_NUMBER = re.compile(r"[-+]?\d[\d.,]*([eE][-+]?\d+)?")


@dataclass(eq=False)
class Table:
    name: str
    # A file's cells are text. A DataFrame's numbers stay numbers.
    columns: dict[str, pa.ChunkedArray]
    # Each row's number in the file, as a spreadsheet would show it.
    row_numbers: np.ndarray
    # Rows that cannot be trusted, by reason, as masks.
    broken: dict[str, np.ndarray] = field(default_factory=dict)
    preamble: Rows = ()
    # How the file was read, with every guess filled in.
    dialect: Source = field(default_factory=Source)
    sheets: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.row_numbers)


class Head(NamedTuple):
    """A file's first rows, with the position among them of its header, if it has one, and of its first row of data."""

    rows: Rows
    header: int | None
    first: int

    @property
    def titles(self) -> Sequence[str]:
        return () if self.header is None else self.rows[self.header]


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell.strip()))


def filled_width(row: Sequence[str]) -> int:
    """Count a row's cells up to its last filled one."""
    return next((i + 1 for i in reversed(range(len(row))) if row[i].strip()), 0)


def find_head(name: str, rows: Rows, choice: int | str) -> Head:
    """Find the header and the data in a file's first rows. `choice` is the header's row, "auto" or "none"."""
    if isinstance(choice, int):
        if choice > len(rows):
            raise InputError(f"The header cannot be row {choice}: it must lie in the first {len(rows)} rows.")
        return Head(rows, choice - 1, choice)
    filled = [i for i, row in enumerate(rows) if filled_width(row)]
    if not filled:
        raise InputError(f"{name} is empty, or starts with {HEAD_ROWS} empty rows.")
    body = [rows[i] for i in filled[len(filled) // 2 :]]
    width = Counter(map(len, body)).most_common(1)[0][0]
    if choice == "auto":
        header = _familiar_header(rows, filled, width)
        if header is not None:
            return Head(rows, header, header + 1)

    first = _first_like(body, rows, filled, width)
    above = [i for i in filled if i < first]
    if choice == "auto" and above and sum(bool(cell.strip()) for cell in rows[above[-1]]) >= max(2, width / 2):
        return Head(rows, above[-1], above[-1] + 1)
    return Head(rows, None, first)


def columns_of(rows: Rows, width: int) -> list[pa.Array]:
    """Turn rows into so many columns, filling short rows with empty cells."""
    return [pa.array([row[j] if j < len(row) else "" for row in rows], pa.string()) for j in range(width)]


def assemble(
    name: str, head: Head, cells: list[pa.ChunkedArray], dialect: Source, overlong: Sequence[int] = ()
) -> Table:
    """Name the columns of cells that start at the head's first row of data, and leave out every empty row.

    `overlong` are the file's rows that had filled cells beyond the last column, from 0.
    """
    limits.require_at_most(len(cells), limits.COLUMNS, "columns", name)
    count = len(cells[0]) if cells else 0
    too_many = np.zeros(count, bool)
    too_many[[i - head.first for i in overlong if i >= head.first]] = True
    empty = _rows_where(count, map(_is_blank, cells)) & ~too_many
    if empty.all():
        raise InputError(f"{name} has no rows of data.")
    broken = {"more cells than the header has names": too_many, "repeats the header": _header_repeats(head, cells)}

    columns = _titled(head.titles, cells)
    numbers = np.arange(head.first + 1, head.first + 1 + count, dtype=np.int32)
    if empty.any():
        keep = pa.array(~empty)
        columns, numbers = {title: column.filter(keep) for title, column in columns.items()}, numbers[~empty]
    broken = {reason: rows[~empty] for reason, rows in broken.items() if rows.any()}
    if head.header is None:
        return Table(name, columns, numbers, broken, head.rows[: head.first], dialect.replace(header_row="none"))
    return Table(name, columns, numbers, broken, head.rows[: head.header], dialect.replace(header_row=head.header + 1))


def from_rows(name: str, rows: Rows, dialect: Source) -> Table:
    """Make a table of rows of text."""
    limits.require_at_most(len(rows) - 1, limits.ROWS, "rows", name)
    width = max(map(len, rows))
    limits.require_at_most(width, limits.COLUMNS, "columns", name)
    head = find_head(name, rows[:HEAD_ROWS], dialect.header_row)
    return assemble(
        name, head, [pa.chunked_array([column]) for column in columns_of(rows[head.first :], width)], dialect
    )


def all_blank(column: pa.ChunkedArray) -> bool:
    return pc.all(_is_blank(column)).as_py()


def _familiar_header(rows: Rows, filled: list[int], width: int) -> int | None:
    """Return the row that names the most roles, if it names two."""
    # Prose above a table may name formants too, but seldom spans it.
    wide = [i for i in filled if 2 * len(rows[i]) > width]
    scores = {i: (roles_named([cell for cell in rows[i] if not is_number(cell)]), len(rows[i])) for i in wide}
    best = max(wide, key=scores.__getitem__)
    return best if scores[best][0] >= 2 else None


def _first_like(body: Rows, rows: Rows, filled: list[int], width: int) -> int:
    """Return the first row that has numbers in the same columns as the body has."""
    numeric = [2 * sum(is_number(row[j]) for row in body if j < len(row)) >= len(body) for j in range(width)]

    def is_data(row: Sequence[str]) -> bool:
        cells = zip(row, numeric, strict=False)
        agree = [is_number(cell) == number for cell, number in cells if cell.strip() not in MISSING]
        return len(row) >= width and all(agree) and any(map(is_number, row))

    return next((i for i in filled if is_data(rows[i])), filled[min(1, len(filled) - 1)])


def _titled(titles: Sequence[str], cells: list[pa.ChunkedArray]) -> dict[str, pa.ChunkedArray]:
    """Give each column its title, or its number if it has none. One with neither title nor cells is left out."""
    columns: dict[str, pa.ChunkedArray] = {}
    for j, column in enumerate(cells):
        title = tidy(titles[j]) if j < len(titles) else ""
        if not title and all_blank(column):
            continue
        name, copy = title or str(j + 1), 1
        while name in columns:
            copy += 1
            name = f"{title or j + 1} ({copy})"
        columns[name] = column
    return columns


def _header_repeats(head: Head, cells: list[pa.ChunkedArray]) -> np.ndarray:
    """Mask the rows that start as the header does, as where files were pasted together."""
    titled = [(column, title) for column, title in zip(cells, head.titles, strict=False) if title.strip()][:3]
    if not titled or not all(is_text(column) for column, _ in titled):
        return np.zeros(len(cells[0]), bool)
    return _rows_where(len(cells[0]), (pc.equal(column, title) for column, title in titled))


def _rows_where(count: int, tests: Iterable[pa.ChunkedArray]) -> np.ndarray:
    """Mask the rows that pass every test. Usually none passes the first, and the rest are never worked out."""
    passing = np.ones(count, bool)
    for test in tests:
        if not pc.any(test).as_py():
            return np.zeros(count, bool)
        passing &= test.to_numpy()
        if not passing.any():
            break
    return passing


def _is_blank(column: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.or_(pc.equal(column, ""), pc.utf8_is_space(column)) if is_text(column) else column.is_null()
