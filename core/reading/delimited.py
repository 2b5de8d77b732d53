"""Text whose cells are separated by a character or by white space."""

import csv
import io
from collections import Counter
from itertools import islice, pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from core import limits
from core.data.numbers import MEMORY
from core.data.source import SEPARATORS, Source
from core.errors import InputError
from core.monitor import Monitor
from core.reading.headers import roles_named
from core.reading.ragged import evened
from core.reading.table import HEAD_ROWS, ROW_NAME, Bytes, Rows, Table, assemble, filled_width, find_head, is_number
from core.threads import in_parallel

_HEAD_BYTES = 2_000_000
_PART_BYTES = 1 << 21


def read_delimited(name: str, data: Bytes, source: Source, monitor: Monitor) -> Table:
    """Read UTF-8 text as a table."""
    lines = _head_lines(data)
    _refuse_too_many_rows(name, data, lines)
    separator = _guess_separator(name, lines) if source.separator == "auto" else source.separator
    delimiter = SEPARATORS[separator]
    data = _without_padding(data, separator, lines)
    marks = _enclosing_quotes(name, data, delimiter)

    rows = _split(_head_lines(data), delimiter, len(marks) > 0)
    head = find_head(name, rows, source)
    body = [row for row in rows[head.first :] if filled_width(row)]
    if not body:
        raise InputError(f"{name} has no rows of data.")
    if head.header is not None and _has_row_names(rows[head.header], body):
        rows[head.header].insert(0, ROW_NAME)
    # How many cells most rows have, and how many have a name.
    usual = Counter(map(len, body)).most_common(1)[0][0]
    named = max(map(len, body)) if head.header is None else len(head.titles)
    limits.require_at_most(max(usual, named), limits.COLUMNS, "columns", name)

    cells, widths, overlong = _parse(name, data, delimiter, marks, max(named, 1), monitor)
    if data[-1:] not in b"\r\n" and 1 < widths[-1] < usual and np.isin(widths[head.first : -1], (1, usual)).all():
        raise InputError(f"{name} looks cut off: its last row has {widths[-1]} cells of {usual}.")
    cells = [column.slice(head.first) for column in cells]
    table = assemble(name, head, cells, source.replace(separator=separator), overlong)
    if separator == "space":
        # With no mark for an empty cell, nothing tells which one a short row lacks.
        table.broken["fewer cells than the header has names"] = widths[table.row_numbers - 1] < named
    return table


def _refuse_too_many_rows(name: str, data: Bytes, lines: list[str]) -> None:
    """Count the rows of a file whose start shows that it may be near the limit. Counting every file takes too long."""
    if len(data) * len(lines) > sum(map(len, lines)) * limits.ROWS / 4:
        limits.require_at_most(data[:].count(lines[0][-1].encode()) - 1, limits.ROWS, "rows", name)


def _without_padding(data: Bytes, separator: str, lines: list[str]) -> Bytes:
    """Make each run of white space one separator, or take out the padding that would make quotes part of a label."""
    if separator == "space":
        return _replace(_replace(data, r"[ \t]+", " "), r"(?m)^ | (\r?)$", r"\1")
    if any(' "' in line or '" ' in line for line in lines):
        return _replace(data, rf'(?m)(^|[{SEPARATORS[separator]}]) *("(?:[^"\n]|"")*") *', r"\1\2")
    return data


def _head_lines(data: Bytes) -> list[str]:
    text = io.TextIOWrapper(io.BytesIO(data[:_HEAD_BYTES]), "utf-8", "ignore", newline="")
    return list(islice(text, HEAD_ROWS))


def _split(lines: list[str], delimiter: str, quotes: bool) -> list[list[str]]:
    return list(csv.reader(lines, delimiter=delimiter, quoting=csv.QUOTE_MINIMAL if quotes else csv.QUOTE_NONE))


def _guess_separator(name: str, lines: list[str]) -> str:
    """Return the first separator that gives a familiar header, or else the one that gives the most numbers."""
    lines = [line for line in lines if line.strip()]
    if not lines:
        raise InputError(f"{name} is empty, or starts with {HEAD_ROWS} empty rows.")
    scores = {}
    for separator, delimiter in SEPARATORS.items():
        rows = [line.replace('"', "").split(None if separator == "space" else delimiter) for line in lines]
        limits.require_at_most(len(rows[-1]), limits.COLUMNS * 10, "columns", name)
        body = rows[len(rows) // 2 :]
        splits = 2 * sum(len(row) > 1 for row in body) >= len(body)
        if splits and any(map(_is_familiar_header, rows)):
            return separator
        cells = [cell for row in body[-20:] for cell in row]
        share = sum(map(is_number, cells)) / max(1, len(cells))
        scores[separator] = splits, share - 0.2 if separator == "space" else share
    # Ties go to the earlier separator, since commas and spaces also occur inside cells.
    return max(scores, key=scores.__getitem__)


def _is_familiar_header(row: list[str]) -> bool:
    words = [cell for cell in row if not is_number(cell)]
    return len(words) > 1 and roles_named(words) >= 2


def as_one_cell(data: Bytes) -> pa.Array:
    """Wrap the text for Arrow's string functions, without a copy."""
    ends = pa.py_buffer(np.array([0, len(data)], np.int64))
    return pa.Array.from_buffers(pa.large_string(), 1, [None, ends, pa.py_buffer(data)])


def _replace(data: Bytes, pattern: str, replacement: str) -> bytes:
    return pc.replace_substring_regex(as_one_cell(data), pattern, replacement)[0].as_buffer().to_pybytes()


def _enclosing_quotes(name: str, data: Bytes, delimiter: str) -> np.ndarray:
    """Find the quotation marks. None count if some stand inside cells, as X-SAMPA's stress mark does."""
    if data.find(b'"') < 0:
        return np.zeros(0, int)
    text, is_edge = np.frombuffer(data, np.uint8), np.zeros(256, bool)
    is_edge[list(f'{delimiter}"\r\n'.encode())] = True

    def find(start: int) -> np.ndarray:
        return start + np.flatnonzero(text[start : start + _PART_BYTES] == ord('"'))

    marks = np.concatenate(in_parallel(find, range(0, len(data), _PART_BYTES)))
    # At either end of the file, a mark finds itself beside it.
    before, after = text.take(marks[::2] - 1, mode="clip"), text.take(marks[1::2] + 1, mode="clip")
    if len(marks) == 1 or not (is_edge[before].all() and is_edge[after].all()):
        return marks[:0]
    if len(marks) % 2:
        raise InputError(f"{name} looks cut off: its last quotation mark is never closed.")
    return marks


def _has_row_names(header: list[str], body: Rows) -> bool:
    """Say whether the rows are numbered in a column that the header lacks, as R's write.table does it."""
    wider = all(filled_width(row) == len(header) + 1 and row[0].isdigit() for row in body)
    return wider and len({row[0] for row in body}) == len(body)


def _parse(
    name: str, data: Bytes, delimiter: str, marks: np.ndarray, width: int, monitor: Monitor
) -> tuple[list[pa.ChunkedArray], np.ndarray, np.ndarray]:
    """Return so many columns, how many cells each row had, and which rows had filled cells beyond them."""
    names = [str(j) for j in range(width)]
    parsing = pyarrow.csv.ParseOptions(
        delimiter=delimiter, quote_char='"' if len(marks) else False, ignore_empty_lines=False
    )
    converting = pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False)

    def columns(text: pa.Buffer) -> pa.Table:
        reading = pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(text) + 1)
        return pyarrow.csv.read_csv(pa.BufferReader(text), reading, parsing, converting, MEMORY)

    def read(span: tuple[int, int]) -> tuple[pa.Table, np.ndarray, np.ndarray]:
        monitor.progress(0.6 * span[0] / len(data), f"Reading {name}")
        part = pa.py_buffer(data)[span[0] : span[1]]
        try:
            table = columns(part)
            return table, np.full(len(table), width, np.int32), np.zeros(len(table), bool)
        except pa.ArrowInvalid:  # Arrow takes no ragged row.
            own_marks = marks[slice(*np.searchsorted(marks, span))] - span[0]
            even = evened(np.frombuffer(part, np.uint8), delimiter, own_marks, width)
            return columns(pa.py_buffer(even.text)), even.widths, even.overlong

    tables, widths, overlong = zip(*in_parallel(read, list(pairwise(_cuts(data, marks)))), strict=True)
    return pa.concat_tables(tables).columns, np.concatenate(widths), np.concatenate(overlong)


def _cuts(data: Bytes, marks: np.ndarray) -> list[int]:
    """Return where to cut the text into parts for the threads: at line ends that lie outside quotes."""
    cuts = [0]
    while cuts[-1] < len(data):
        cut = data.find(b"\n", cuts[-1] + _PART_BYTES)
        while cut >= 0 and np.searchsorted(marks, cut) % 2:
            cut = data.find(b"\n", marks[np.searchsorted(marks, cut)])
        cuts.append(len(data) if cut < 0 else cut + 1)
    return cuts
