"""Tables as CSV files and workbooks that R, pandas and Excel all read as they were meant."""

import io
from collections.abc import Mapping
from typing import BinaryIO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from core.errors import InputError
from core.monitor import Monitor

_SHEET_ROWS = 1_048_576
_ROWS_AT_ONCE = 50_000
_FORMULA = r"^\s*([=+-].|@.*[(|!])"
_NUMBER = r"^\s*[+-][\d.,]+([eE][+-]?\d+)?\s*$"


def as_text(column: pa.Array | pa.ChunkedArray) -> pa.Array | pa.ChunkedArray:
    """An apostrophe goes before what a spreadsheet would run. Numbers and labels such as @U stay as they are."""
    risky = pc.match_substring_regex(column, f"(?s){_FORMULA}")
    if not pc.any(risky).as_py():
        return column
    risky = pc.and_not(risky, pc.match_substring_regex(column, _NUMBER))
    return pc.if_else(risky, pc.utf8_replace_slice(column, 0, 0, "'"), column)


def write_csv(table: pd.DataFrame | pa.Table, file: BinaryIO, monitor: Monitor) -> None:
    table = _arrow(table)
    names = as_text(pa.array(table.column_names, pa.string())).to_pylist()
    # Excel takes a file without this mark for the system's old encoding, and garbles the IPA.
    file.write("\ufeff".encode())
    for start in range(0, max(len(table), 1), _ROWS_AT_ONCE):
        monitor.check()
        columns = table.slice(start, _ROWS_AT_ONCE).columns
        columns = [as_text(c) if c.type in (pa.string(), pa.large_string()) else c for c in columns]
        pyarrow.csv.write_csv(pa.table(columns, names), file, pyarrow.csv.WriteOptions(include_header=start == 0))


def write_workbook(tables: Mapping[str, pd.DataFrame], file: BinaryIO, monitor: Monitor) -> None:
    from xlsxwriter.exceptions import FileCreateError

    try:
        file.write(_packed_workbook(tables, monitor))
    except FileCreateError as error:
        # The library wraps a failure of its own temporary files.
        raise error.args[0] from error


def _packed_workbook(tables: Mapping[str, pd.DataFrame], monitor: Monitor) -> bytes:
    import xlsxwriter

    for name, table in tables.items():
        if len(table) >= _SHEET_ROWS:
            raise InputError(f"The table {name} has {len(table):,} rows, more than a sheet holds. Export it as CSV.")
    total, done, packed = sum(map(len, tables.values())), 0, io.BytesIO()
    options = {"constant_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    with xlsxwriter.Workbook(packed, options) as book:
        bold = book.add_format({"bold": True})
        for name, table in tables.items():
            sheet = book.add_worksheet(name)
            # Left to itself, `write` takes text such as {=A1} for a formula.
            sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell))
            sheet.freeze_panes(1, 0)
            for column, title in enumerate(table.columns):
                sheet.set_column(column, column, max(11, len(title) + 2))
            sheet.write_row(0, 0, list(table.columns), bold)
            row = 0
            for batch in _arrow(table).to_batches(100):
                monitor.progress((done + row) / total, "Writing the workbook")
                for cells in zip(*(column.to_pylist() for column in batch.columns), strict=True):
                    sheet.write_row(row := row + 1, 0, cells)
            done += row
    return packed.getvalue()


def _arrow(table: pd.DataFrame | pa.Table) -> pa.Table:
    return table if isinstance(table, pa.Table) else pa.Table.from_pandas(table, preserve_index=False, nthreads=1)
