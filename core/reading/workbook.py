"""Excel and OpenDocument workbooks."""

import io
from collections import defaultdict
from collections.abc import Iterable
from xml.parsers import expat
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from core import limits
from core.data.source import Source
from core.data.vocabulary import cell_text
from core.errors import InputError
from core.monitor import Monitor
from core.reading.sheets import as_sheet, chosen_sheets
from core.reading.table import HEAD_ROWS, Bytes, Table, from_rows
from core.words import quoted

# The first bytes of a zip archive (.xlsx, .ods) and of an OLE file (.xls).
SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_TABLE = "urn:oasis:names:tc:opendocument:xmlns:table:1.0 "

# The top left and the bottom right cell, each as a row and a column from 0.
Merge = tuple[tuple[int, int], tuple[int, int]]


def read_workbook(name: str, data: Bytes, source: Source, monitor: Monitor) -> list[Table]:
    """Read the chosen sheets, or else the one that has formants."""
    limits.require_at_most(len(data), limits.WORKBOOK_BYTES, "bytes", name, "Save the sheet as CSV.")
    # The library reads no merged cells from OpenDocument.
    is_open_document = b"opendocument" in data[:200]
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        titles = [source.sheet] if source.sheet in book.sheet_names else book.sheet_names
        loaded = (book.get_sheet_by_name(title, load_merged_cells=not is_open_document) for title in titles)
        sheets = {sheet.name: sheet for sheet in loaded if sheet.height}
        merges = _open_document_merges(data) if is_open_document else {}
    except (CalamineError, BadZipFile, expat.ExpatError, ValueError) as error:
        if "Cell limit exceeded" in str(error):
            advice = "Delete any stray cell far from the table, or save the sheet as CSV."
            raise InputError(f"{name} has a sheet that spans more than 100,000,000 cells. {advice}") from error
        raise InputError(f"{name} is damaged, cut off or protected, or is not a workbook ({error}).") from error
    chosen = chosen_sheets(name, {title: _rows(sheet, HEAD_ROWS) for title, sheet in sheets.items()}, source)
    tables = []
    for i, title in enumerate(chosen):
        monitor.progress(0.6 * (i + 0.5) / len(chosen), f"Reading {name}")
        rows = _rows(sheets[title])
        _fill_merged_cells(rows, merges[title] if is_open_document else sheets[title].merged_cell_ranges)
        where = name if len(chosen) == 1 else f"The sheet {quoted(title)} of {name}"
        tables.append(as_sheet(from_rows(where, rows, source), title, chosen, book.sheet_names))
    return tables


def _rows(sheet: CalamineSheet, most: int | None = None) -> list[list[str]]:
    limits.require_at_most(sheet.total_width, limits.COLUMNS, "columns", f"The sheet {quoted(sheet.name)}")
    return [[cell_text(cell) for cell in row] for row in sheet.to_python(skip_empty_area=False, nrows=most)]


def _fill_merged_cells(rows: list[list[str]], merges: Iterable[Merge]) -> None:
    """Repeat a cell that is merged downward. A talker's name is often written once for all of that talker's rows."""
    for (top, left), (bottom, right) in merges:
        if left == right < len(rows[0]):
            for row in rows[top + 1 : bottom + 1]:
                row[left] = rows[top][left]


def _open_document_merges(data: Bytes) -> dict[str, list[Merge]]:
    """Return the cells of each sheet that span several rows."""
    merges: dict[str, list[Merge]] = defaultdict(list)
    sheet, row, next_row, column = "", 0, 0, 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal sheet, row, next_row, column
        kind = tag.removeprefix(_TABLE)
        if kind == "table":
            sheet, next_row = attributes.get(f"{_TABLE}name", ""), 0
        elif kind == "table-row":
            row, column = next_row, 0
            next_row += int(attributes.get(f"{_TABLE}number-rows-repeated", 1))
        elif kind in ("table-cell", "covered-table-cell"):
            if rows := attributes.get(f"{_TABLE}number-rows-spanned"):
                columns = int(attributes.get(f"{_TABLE}number-columns-spanned", 1))
                merges[sheet].append(((row, column), (row + int(rows) - 1, column + columns - 1)))
            column += int(attributes.get(f"{_TABLE}number-columns-repeated", 1))

    parser = expat.ParserCreate(namespace_separator=" ")
    parser.StartElementHandler = start
    with ZipFile(io.BytesIO(data)) as archive, archive.open("content.xml") as content:
        parser.ParseFile(content)
    return merges
