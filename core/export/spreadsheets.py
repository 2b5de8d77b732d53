"""Tables as CSV files and workbooks that R, pandas and Excel all read as they were meant."""

import io
from collections.abc import Iterable, Mapping
from functools import partial
from typing import BinaryIO, TypeAlias

import pandas as pd
import pyarrow as pa
import pyarrow.csv

from core.data.formula_guard import guarded
from core.monitor import Monitor
from core.threads import cores, in_parallel

# Below the header.
SHEET_ROWS = 1_048_575
_ROWS_AT_ONCE = 20_000

Table: TypeAlias = pd.DataFrame | pa.Table


def write_csv(pieces: Iterable[Table], file: BinaryIO, monitor: Monitor, separator: str = ",") -> None:
    """Write a table that comes in pieces with the same columns, holding only one at a time."""
    # Excel takes a file without this mark for the system's old encoding, and garbles the IPA.
    file.write("\ufeff".encode())
    as_text = partial(_csv_text, separator=separator)
    for number, piece in enumerate(map(_arrow, pieces)):
        if number == 0:
            names = guarded(pa.array(piece.column_names, pa.string())).to_pylist()
            file.write(as_text(piece.slice(0, 0).rename_columns(names), has_header=True))
        parts = [piece.slice(start, _ROWS_AT_ONCE) for start in range(0, len(piece), _ROWS_AT_ONCE)]
        for first in range(0, len(parts), cores()):
            monitor.check()
            file.writelines(in_parallel(as_text, parts[first : first + cores()]))


def _csv_text(rows: pa.Table, separator: str, has_header: bool = False) -> pa.Buffer:
    columns = [guarded(c) if c.type in (pa.string(), pa.large_string()) else c for c in rows.columns]
    text, options = pa.BufferOutputStream(), pyarrow.csv.WriteOptions(include_header=has_header, delimiter=separator)
    pyarrow.csv.write_csv(pa.table(columns, rows.column_names), text, options)
    return text.getvalue()


def write_workbook(tables: Mapping[str, Table], file: BinaryIO, monitor: Monitor) -> None:
    """Write a sheet for each table. None may have more than SHEET_ROWS rows."""
    from xlsxwriter.exceptions import FileCreateError

    try:
        file.write(_packed_workbook({name: _arrow(table) for name, table in tables.items()}, monitor))
    except FileCreateError as error:
        # The library wraps a failure of its own temporary files.
        raise error.args[0] from error


def _packed_workbook(tables: Mapping[str, pa.Table], monitor: Monitor) -> bytes:
    import xlsxwriter

    total, done, packed = sum(map(len, tables.values())), 0, io.BytesIO()
    options = {"constant_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    with xlsxwriter.Workbook(packed, options) as book:
        bold = book.add_format({"bold": True})
        for name, table in tables.items():
            sheet = book.add_worksheet(name)
            # Left to itself, `write` takes text such as {=A1} for a formula.
            sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell))
            sheet.freeze_panes(1, 0)
            for column, title in enumerate(table.column_names):
                sheet.set_column(column, column, max(11, len(title) + 2))
            sheet.write_row(0, 0, table.column_names, bold)
            row = 0
            for batch in table.to_batches(100):
                monitor.progress((done + row) / total, "Writing the workbook")
                for cells in zip(*(column.to_pylist() for column in batch.columns), strict=True):
                    row += 1
                    sheet.write_row(row, 0, cells)
            done += row
    return packed.getvalue()


def _arrow(table: Table) -> pa.Table:
    return table if isinstance(table, pa.Table) else pa.Table.from_pandas(table, preserve_index=False, nthreads=1)
