"""A table of text cells, as every file format is read before any column has a role."""

import mmap
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core import limits
from core.data.headers import LAYOUTS, roles_named
from core.data.labels import tidy
from core.data.source import Source
from core.errors import InputError

Bytes = bytes | mmap.mmap
Rows = Sequence[Sequence[str]]

# Arrow's own allocator reserves huge pages for each new thread, which costs more than the parsing does.
MEMORY = pa.system_memory_pool()

# The header is looked for in this many rows.
HEAD_ROWS = 300
_NUMBER = re.compile(r"[-+]?\d[\d.,]*([eE][-+]?\d+)?")


@dataclass(eq=False)
class Table:
    name: str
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


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell.strip()))


def filled_width(row: Sequence[str]) -> int:
    return next((i + 1 for i in reversed(range(len(row))) if row[i].strip()), 0)


def find_header(name: str, head: Rows, choice: int | str) -> tuple[int | None, int]:
    """The position of the header, if there is one, and that of the first row of data."""
    if isinstance(choice, int):
        if choice > len(head):
            raise InputError(f"The header cannot be row {choice}: it must lie in the first {len(head)} rows.")
        return choice - 1, choice
    filled = [i for i, row in enumerate(head) if filled_width(row)]
    if not filled:
        raise InputError(f"{name} is empty, or starts with {HEAD_ROWS} empty rows.")
    body = [head[i] for i in filled[len(filled) // 2 :]]
    width = Counter(map(len, body)).most_common(1)[0][0]
    if choice == "auto":
        # Prose above a table may name formants too, but seldom spans it.
        wide = [i for i in filled if 2 * len(head[i]) > width]
        scores = {i: (roles_named([cell for cell in head[i] if not is_number(cell)]), len(head[i])) for i in wide}
        best = max(wide, key=scores.__getitem__)
        if scores[best][0] >= 2:
            return best, best + 1

    # No name is familiar, so the data start where the rows begin to look like the last ones.
    numeric = [2 * sum(is_number(row[j]) for row in body if j < len(row)) >= len(body) for j in range(width)]

    def is_data(row: Sequence[str]) -> bool:
        cells = zip(row, numeric, strict=False)
        agree = [is_number(cell) == number for cell, number in cells if cell.strip() not in LAYOUTS.missing]
        return len(row) >= width and all(agree) and any(map(is_number, row))

    first = next((i for i in filled if is_data(head[i])), filled[min(1, len(filled) - 1)])
    above = [i for i in filled if i < first]
    if choice == "auto" and above and sum(bool(cell.strip()) for cell in head[above[-1]]) >= max(2, width / 2):
        return above[-1], above[-1] + 1
    return None, first


def columns_of(rows: Rows, width: int) -> list[pa.Array]:
    return [pa.array([row[j] if j < len(row) else "" for row in rows], pa.string()) for j in range(width)]


def assemble(
    name: str,
    head: Rows,
    header: int | None,
    first: int,
    cells: list[pa.ChunkedArray],
    dialect: Source,
    overlong: Sequence[int] = (),
) -> Table:
    """Name the columns of a file's cells, and leave out all above `first` and every empty row.

    `overlong` are the positions of rows that had filled cells beyond the last column.
    """
    limits.require_at_most(len(cells), limits.COLUMNS, "columns", name)
    given = [tidy(cell) for cell in head[header]] if header is not None else []
    cells = [column.slice(first) for column in cells]
    if not len(cells[0]):
        raise InputError(f"{name} has no rows of data.")
    columns: dict[str, pa.ChunkedArray] = {}
    for j, column in enumerate(cells):
        title = given[j] if j < len(given) else ""
        if title or not all_blank(column):
            columns[_unused(title or str(j + 1), columns)] = column

    count = len(cells[0])
    numbers = np.arange(first + 1, first + 1 + count, dtype=np.int32)
    too_many = np.zeros(count, bool)
    too_many[[i - first for i in overlong if i >= first]] = True
    empty = _rows_where(count, map(_is_blank, cells)) & ~too_many
    broken = {"more cells than the header has names": too_many}
    if header is not None and filled_width(head[header]):
        titled = [(column, title) for column, title in zip(cells, head[header], strict=False) if title.strip()][:3]
        broken["repeats the header"] = _rows_where(count, (pc.equal(column, title) for column, title in titled))
    if empty.all():
        raise InputError(f"{name} has no rows of data.")
    if empty.any():
        keep = pa.array(~empty)
        columns = {title: column.filter(keep) for title, column in columns.items()}
    return Table(
        name,
        columns,
        numbers[~empty] if empty.any() else numbers,
        {reason: rows[~empty] for reason, rows in broken.items() if rows.any()},
        head[: first if header is None else header],
        dialect.replace(header_row="none" if header is None else header + 1),
    )


def from_rows(name: str, rows: Rows, dialect: Source) -> Table:
    limits.require_at_most(len(rows) - 1, limits.ROWS, "rows", name)
    head = rows[:HEAD_ROWS]
    width = max(map(len, rows))
    limits.require_at_most(width, limits.COLUMNS, "columns", name)
    cells = [pa.chunked_array([column]) for column in columns_of(rows, width)]
    return assemble(name, head, *find_header(name, head, dialect.header_row), cells, dialect)


def _rows_where(count: int, tests: Iterable[pa.ChunkedArray]) -> np.ndarray:
    """The rows that pass every test. Usually none passes the first, and the rest are never worked out."""
    passing = np.ones(count, bool)
    for test in tests:
        if not pc.any(test).as_py() or not (passing := passing & test.to_numpy()).any():
            return np.zeros(count, bool)
    return passing


def all_blank(column: pa.ChunkedArray) -> bool:
    return pc.all(_is_blank(column)).as_py()


def _is_blank(column: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.or_(pc.equal(column, ""), pc.utf8_is_space(column))


def _unused(title: str, taken: dict[str, pa.ChunkedArray]) -> str:
    name, copy = title, 1
    while name in taken:
        copy += 1
        name = f"{title} ({copy})"
    return name
