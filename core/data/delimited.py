"""Text whose cells are separated by a character or by white space."""

import csv
import io
from collections import Counter
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from core import limits
from core.data.headers import roles_named
from core.data.source import SEPARATORS, Source
from core.data.table import HEAD_ROWS, Rows, Table, assemble, columns_of, filled_width, find_header, is_number
from core.errors import InputError
from core.monitor import Monitor

_HEAD_BYTES = 2_000_000


def read_delimited(name: str, data: bytes, source: Source, monitor: Monitor) -> Table:
    """`data` is UTF-8."""
    lines = data.count(b"\n") or data.count(b"\r")
    limits.require_at_most(lines - 1, limits.ROWS, "rows", name)
    separator = source.separator if source.separator != "auto" else _guess_separator(name, _head_lines(data))
    delimiter = SEPARATORS[separator]
    if separator == "space":
        data = _replace(_replace(data, r"[ \t]+", " "), r"(?m)^ | (\r?)$", r"\1")
    elif b' "' in data[:_HEAD_BYTES] or b'" ' in data[:_HEAD_BYTES]:
        # Padding outside the quotes would otherwise make them part of the label.
        mark = "\\" + delimiter if delimiter == "|" else delimiter
        data = _replace(data, rf'(?m)(^|{mark}) *("(?:[^"\n]|"")*") *', r"\1\2")

    quotes = _quotes_enclose_cells(name, data, delimiter)
    head = _split(_head_lines(data), delimiter, quotes)
    header, first = find_header(name, head, source.header_row)
    body = [row for row in head[first:] if filled_width(row)]
    if not body:
        raise InputError(f"{name} has no rows of data.")
    usual = Counter(map(len, body)).most_common(1)[0][0]
    if header is not None and _has_row_names(head[header], body):
        head[header].insert(0, "row name")
    named = len(head[header]) if header is not None else max(map(len, body))
    limits.require_at_most(max(usual, named), limits.COLUMNS, "columns", name)

    cells, ragged = _parse(name, data, delimiter, quotes, usual, monitor)
    count = len(cells[0]) + len(ragged)
    odd = {i: row for i, row in ragged.items() if i >= first and filled_width(row)}
    if list(odd) == [count - 1] and 1 < len(odd[count - 1]) < usual and not data.endswith((b"\n", b"\r")):
        raise InputError(f"{name} looks cut off: its last row has {len(odd[count - 1])} cells of {usual}.")
    overlong = [i for i, row in odd.items() if filled_width(row) > named]
    cells = _with_ragged_rows(cells, ragged, max(usual, named))
    for extra in cells[named:]:
        overlong += np.flatnonzero(pc.not_equal(pc.utf8_trim_whitespace(extra), "").to_numpy()).tolist()
    table = assemble(name, head, header, first, cells[:named], source.replace(separator=separator), overlong)
    if separator == "space":
        # With no mark for an empty cell, nothing tells which one a short row lacks.
        short = [i + 1 for i, row in odd.items() if len(row) < named]
        table.broken["fewer cells than the header has names"] = np.isin(table.row_numbers, short) | (usual < named)
    return table


def _head_lines(data: bytes) -> list[str]:
    text = io.StringIO(data[:_HEAD_BYTES].decode("utf-8", "ignore"), newline="")
    return list(islice(text, HEAD_ROWS))


def _split(lines: list[str], delimiter: str, quotes: bool) -> list[list[str]]:
    return list(csv.reader(lines, delimiter=delimiter, quoting=csv.QUOTE_MINIMAL if quotes else csv.QUOTE_NONE))


def _guess_separator(name: str, lines: list[str]) -> str:
    lines = [line for line in lines if line.strip()]
    if not lines:
        raise InputError(f"{name} starts with {HEAD_ROWS} empty rows.")

    def score(separator: str) -> tuple[bool, bool, float]:
        rows = [line.replace('"', "").split(None if separator == "space" else SEPARATORS[separator]) for line in lines]
        limits.require_at_most(len(rows[-1]), limits.COLUMNS * 10, "columns", name)
        body = rows[len(rows) // 2 :]
        splits = 2 * sum(len(row) > 1 for row in body) >= len(body)
        wordy = (words for row in rows if len(words := [cell for cell in row if not is_number(cell)]) > 1)
        if splits and any(roles_named(words) >= 2 for words in wordy):
            return True, True, 0
        cells = [cell for row in body[-20:] for cell in row]
        return splits, False, sum(map(is_number, cells)) / max(1, len(cells)) - 0.2 * (separator == "space")

    # Ties go to the earlier separator, since commas and spaces also occur inside cells.
    best, best_score = "tab", score("tab")
    for separator in list(SEPARATORS)[1:]:
        if not best_score[1] and (found := score(separator)) > best_score:
            best, best_score = separator, found
    return best


def _replace(data: bytes, pattern: str, replacement: str) -> bytes:
    return pc.replace_substring_regex(pa.array([data], pa.large_binary()), pattern, replacement)[0].as_py()


def _quotes_enclose_cells(name: str, data: bytes, delimiter: str) -> bool:
    """False where a quote is a character like any other, as X-SAMPA's stress mark is."""
    if b'"' not in data:
        return False
    mark = f"\\x{ord(delimiter):02x}"
    cell = rf'(?:"(?:[^"]|"")*"|[^"{mark}\r\n][^{mark}\r\n]*|)'
    cells = rf"\A(?:{cell}[{mark}\r\n])*"
    text = pa.array([data], pa.large_binary())
    if pc.match_substring_regex(text, rf"{cells}{cell}\z")[0].as_py():
        return True
    if data.count(b'"') > 1 and pc.match_substring_regex(text, rf'{cells}"[^"]*\z')[0].as_py():
        raise InputError(f"{name} looks cut off: its last quotation mark is never closed.")
    return False


def _has_row_names(header: list[str], body: Rows) -> bool:
    """R's write.table numbers the rows and gives that column no name."""
    wider = all(filled_width(row) == len(header) + 1 and row[0].isdigit() for row in body)
    return wider and len({row[0] for row in body}) == len(body)


def _parse(
    name: str, data: bytes, delimiter: str, quotes: bool, width: int, monitor: Monitor
) -> tuple[list[pa.ChunkedArray], dict[int, list[str]]]:
    """The columns of the rows that have `width` cells, and the other rows by position."""
    odd: dict[int, str] = {}

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        odd[row.number - 1] = row.text
        return "skip"

    names = [str(j) for j in range(width)]
    block = 1 << 21
    batches = []
    try:
        reader = pyarrow.csv.open_csv(
            pa.BufferReader(data),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=block),
            pyarrow.csv.ParseOptions(
                delimiter=delimiter,
                quote_char='"' if quotes else False,
                newlines_in_values=quotes,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )
        with reader:
            for batch in reader:
                batches.append(batch)
                monitor.progress(0.6 * min(1, len(batches) * block / len(data)), f"Reading {name}")
    except pa.ArrowInvalid as error:
        raise InputError(f"{name} is not a table that can be read: a row is over 2 MB long.") from error
    ragged = dict(zip(odd, _split(list(odd.values()), delimiter, quotes), strict=True))
    return pa.Table.from_batches(batches, reader.schema).columns, ragged


def _with_ragged_rows(cells: list[pa.ChunkedArray], ragged: dict[int, list[str]], width: int) -> list[pa.ChunkedArray]:
    regular = len(cells[0])
    cells = cells + [pa.chunked_array([pa.repeat("", regular)])] * (width - len(cells))
    if not ragged:
        return cells
    is_ragged = np.zeros(regular + len(ragged), bool)
    is_ragged[list(ragged)] = True
    order = np.where(is_ragged, regular + np.cumsum(is_ragged), np.cumsum(~is_ragged)) - 1
    extras = columns_of(list(ragged.values()), width)
    return [pa.chunked_array([*column.chunks, extra]).take(order) for column, extra in zip(cells, extras, strict=True)]
