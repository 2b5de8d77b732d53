"""A table of cells, as every format is read before any column has a role."""

import mmap
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core import limits
from core.data.labels import Labels, tidy
from core.data.notation import as_column
from core.data.numbers import is_text
from core.data.source import Source
from core.data.vocabulary import MISSING
from core.errors import InputError
from core.reading.headers import named, roles_named
from core.reading.two_rows import titles_over, titles_under

Bytes = bytes | mmap.mmap
Rows = Sequence[Sequence[str]]

# The header is looked for in this many rows.
HEAD_ROWS = 300
# Guesses look at this many rows.
SAMPLE_ROWS = 20_000
# Columns that no file has, and that a mapping can name all the same.
FILE_COLUMN, SHEET_COLUMN, ROW_COLUMN = "source file", "sheet", "row number"
ROW_NAME = "row name"
REPEATS_HEADER = "repeats the header"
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
    # The names of a workbook's sheets, or of the tables in R data.
    sheets: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.row_numbers)

    @property
    def head(self) -> dict[str, pa.ChunkedArray]:
        """Its first rows, which are enough to guess a layout by."""
        return {name: column.slice(0, SAMPLE_ROWS) for name, column in self.columns.items()}

    def spread(self, names: Iterable[str]) -> dict[str, pa.ChunkedArray]:
        """Return about as many rows of some columns from all over it, since it may be sorted by talker or by vowel."""
        # At random, as an even step could fall in with vowels that come in turn.
        rows = np.sort(np.random.default_rng(0).choice(len(self), min(len(self), SAMPLE_ROWS), replace=False))
        return {name: _taken(self.columns[name], rows) for name in names}

    def with_labels(self, name: str, labels: Labels) -> "Table":
        """Return it with one more column."""
        return replace(self, columns=self.columns | {name: as_column(labels)})


class Reshaping(NamedTuple):
    """A way to give a table a row per token."""

    # How it is laid out now, as a sentence.
    description: str
    apply: Callable[[], Table]


class Head(NamedTuple):
    """A file's first rows, with the position among them of its header, if it has one, and of its first row of data."""

    rows: Rows
    header: int | None
    first: int
    # The titles of a header that has two rows.
    joined: Sequence[str] = ()

    @property
    def titles(self) -> Sequence[str]:
        return self.joined or (() if self.header is None else self.rows[self.header])


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell.strip()))


def filled_width(row: Sequence[str]) -> int:
    """Count a row's cells up to its last filled one."""
    return next((i + 1 for i in reversed(range(len(row))) if row[i].strip()), 0)


def find_head(name: str, rows: Rows, source: Source) -> Head:
    """Find the header, which may have two rows, and the data in a file's first rows."""
    head = _one_row_head(name, rows, source.header_row)
    if head.header is None or source.stack == "no":
        return head
    if head.header and (titles := titles_under(rows[head.header - 1], rows[head.header])):
        return head._replace(joined=titles)
    if head.first < len(rows) and (titles := titles_over(rows[head.header], rows[head.first])):
        return head._replace(first=head.first + 1, joined=titles)
    return head


def _one_row_head(name: str, rows: Rows, choice: int | str) -> Head:
    """`choice` is the header's row, "auto" or "none"."""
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


def _columns_of(rows: Rows, width: int) -> list[pa.Array]:
    """Turn rows into so many columns, filling short rows with empty cells."""
    return [pa.array([row[j] if j < len(row) else "" for row in rows], pa.string()) for j in range(width)]


def assemble(
    name: str, head: Head, cells: list[pa.ChunkedArray], dialect: Source, overlong: np.ndarray | None = None
) -> Table:
    """Name the columns of cells that start at the head's first row of data, and leave out every empty row.

    `overlong` masks the file's rows that had filled cells beyond the last column.
    """
    limits.require_at_most(len(cells), limits.COLUMNS, "columns", name)
    count = len(cells[0]) if cells else 0
    too_many = np.zeros(count, bool)
    if overlong is not None:
        too_many |= overlong[head.first :]
    empty = _rows_where(count, map(is_blank, cells)) & ~too_many
    if empty.all():
        raise InputError(f"{name} has no rows of data.")
    broken = {"more cells than the header has names": too_many, REPEATS_HEADER: _header_repeats(head, cells)}

    numbers = np.arange(head.first + 1, head.first + 1 + count, dtype=np.int32)
    if empty.any():
        keep = pa.array(~empty)
        cells, numbers = [column.filter(keep) for column in cells], numbers[~empty]
    columns = _titled(head.titles, cells)
    broken = {reason: rows[~empty] for reason, rows in broken.items() if rows.any()}
    if head.header is None:
        return Table(name, columns, numbers, broken, head.rows[: head.first], dialect.replace(header_row="none"))
    return Table(name, columns, numbers, broken, head.rows[: head.header], dialect.replace(header_row=head.header + 1))


def from_rows(name: str, rows: Rows, dialect: Source) -> Table:
    """Make a table of rows of text."""
    limits.require_at_most(len(rows) - 1, limits.ROWS, "rows", name)
    width = max(map(len, rows))
    limits.require_at_most(width, limits.COLUMNS, "columns", name)
    head = find_head(name, rows[:HEAD_ROWS], dialect)
    return assemble(
        name, head, [pa.chunked_array([column]) for column in _columns_of(rows[head.first :], width)], dialect
    )


def all_blank(column: pa.ChunkedArray) -> bool:
    return pc.all(is_blank(column)).as_py()


def _familiar_header(rows: Rows, filled: list[int], width: int) -> int | None:
    """Return the row that names the most roles, if it names two, or else an early one that names a talker or a word."""
    # Prose above a table may name formants too, but seldom spans it.
    wide = [i for i in filled if 2 * len(rows[i]) > width]
    scores = {i: (roles_named([cell for cell in rows[i] if not is_number(cell)]), len(rows[i])) for i in wide}
    best = max(wide, key=scores.__getitem__)
    if scores[best][0] >= 2:
        return best
    # A table of talkers or words has no formants, and may have no numbers either.
    in_words = takewhile(lambda i: not any(map(is_number, rows[i])), (i for i in wide[:5] if filled_width(rows[i]) > 1))
    return next((i for i in in_words if named("talker", rows[i]) or named("word", rows[i])), None)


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
        # R writes its row names, which are all different, under an empty title.
        if titles and j == 0 and not title and len(column.slice(0, 1000).unique()) == min(len(column), 1000):
            title = ROW_NAME
        name, copy = title or str(j + 1), 1
        while name in columns:
            copy += 1
            name = f"{title or j + 1} ({copy})"
        columns[name] = column
    return columns


def _header_repeats(head: Head, cells: list[pa.ChunkedArray]) -> np.ndarray:
    """Mask the rows that start as the header does, as where files were pasted together."""
    titles = () if head.header is None else head.rows[head.header]
    titled = [(column, title) for column, title in zip(cells, titles, strict=False) if title.strip()][:3]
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


def is_blank(column: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.or_(pc.equal(column, ""), pc.utf8_is_space(column)) if is_text(column) else column.is_null()


def _taken(column: pa.ChunkedArray, rows: np.ndarray) -> pa.ChunkedArray:
    """Take rows in rising order. Arrow's own way would first copy the whole column into one piece."""
    starts = np.cumsum([0, *map(len, column.chunks)])
    parts = zip(column.chunks, np.split(rows, np.searchsorted(rows, starts[1:-1])), starts, strict=False)
    return pa.chunked_array([chunk.take(own - start) for chunk, own, start in parts], column.type)
