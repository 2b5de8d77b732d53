"""Excel and OpenDocument workbooks."""

import io

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from core import limits
from core.data.source import Source
from core.data.vocabulary import cell_text
from core.errors import InputError, NeedsMapping
from core.monitor import Monitor
from core.reading.headers import roles_named
from core.reading.table import HEAD_ROWS, Bytes, Table, from_rows
from core.words import listed, quoted

# The first bytes of a zip archive (.xlsx, .ods) and of an OLE file (.xls).
SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


class SeveralSheets(NeedsMapping):
    def __init__(self, name: str, sheets: list[str]) -> None:
        super().__init__(f"{name} has formants on the sheets {listed(map(quoted, sheets))}. Choose a sheet.")
        self.sheets = sheets


def read_workbook(name: str, data: Bytes, source: Source, monitor: Monitor) -> Table:
    """Read the chosen sheet, or else the one that has formants."""
    limits.require_at_most(len(data), limits.WORKBOOK_BYTES, "bytes", name, "Save the sheet as CSV.")
    has_merges = b"opendocument" not in data[:200]  # The library reads none from OpenDocument.
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        if source.sheet and source.sheet not in book.sheet_names:
            raise NeedsMapping(f"{name} has no sheet {quoted(source.sheet)}, only {listed(book.sheet_names)}.")
        titles = [source.sheet] if source.sheet else book.sheet_names
        sheets = [book.get_sheet_by_name(title, load_merged_cells=has_merges) for title in titles]
    except CalamineError as error:
        raise InputError(f"{name} is damaged, cut off or protected, or is not a workbook ({error}).") from error
    sheets = [sheet for sheet in sheets if sheet.height]
    if not sheets:
        raise InputError(f"{name} is empty.")
    with_formants = [sheet for sheet in sheets if any(roles_named(row) >= 2 for row in _rows(sheet, HEAD_ROWS))]
    if len(with_formants) > 1:
        raise SeveralSheets(name, [sheet.name for sheet in with_formants])
    sheet = (with_formants or sheets)[0]
    monitor.progress(0.3, f"Reading {name}")
    rows = _rows(sheet)
    if has_merges:
        _fill_merged_cells(rows, sheet)
    table = from_rows(name, rows, source.replace(sheet=sheet.name))
    table.sheets = tuple(book.sheet_names)
    return table


def _rows(sheet: CalamineSheet, most: int | None = None) -> list[list[str]]:
    limits.require_at_most(sheet.total_width, limits.COLUMNS, "columns", f"The sheet {quoted(sheet.name)}")
    return [[cell_text(cell) for cell in row] for row in sheet.to_python(skip_empty_area=False, nrows=most)]


def _fill_merged_cells(rows: list[list[str]], sheet: CalamineSheet) -> None:
    """Repeat a cell that is merged downward. A talker's name is often written once for all of that talker's rows."""
    for (top, left), (bottom, right) in sheet.merged_cell_ranges:
        if left == right < len(rows[0]):
            for row in rows[top + 1 : bottom + 1]:
                row[left] = rows[top][left]
