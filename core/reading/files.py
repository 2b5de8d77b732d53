"""A file of any supported format, as one table or as one for each sheet."""

import codecs
import csv
import hashlib
import mmap
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import chardet
import pyarrow as pa

from core import limits
from core.data.formula_guard import unguarded
from core.data.source import LEGACY_ENCODINGS, Source
from core.errors import DataMissing, InputError, NeedsMapping, cause
from core.monitor import Monitor
from core.reading import frames, praat_table, workbook
from core.reading.delimited import as_one_cell, read_delimited
from core.reading.other_formats import refuse_known_format
from core.reading.table import Bytes, Table

# Any further encoding would be taken for some of these, so the others are the user's choice.
_GUESSED = ("utf-8", "utf-16", "utf-16-le", "utf-16-be", *LEGACY_ENCODINGS)
_MAPPED_FROM = 1 << 21


def read_tables(path: Path, source: Source, monitor: Monitor) -> list[Table]:
    """Read a file. Each table's `dialect` holds the file's checksum."""
    data = _mapped(path)
    refuse_known_format(path, data[:100])
    with ThreadPoolExecutor(1, "vowelgui-checksum") as beside:
        checksum = beside.submit(hashlib.sha256, data)
        if data[:4] in workbook.SIGNATURES:
            tables = workbook.read_workbook(path.name, data, source, monitor)
        elif path.suffix.lower() in frames.R_ENDINGS:
            tables = frames.read_r_data(path.name, data, source, monitor)
        elif data[:4] == frames.PARQUET_SIGNATURE:
            tables = [frames.read_parquet(path.name, data, source)]
        else:
            tables = [_read_text(path.name, data, source, monitor)]
    for table in tables:
        table.dialect = table.dialect.replace(checksums=(checksum.result().hexdigest(),))
    return tables


def read_text(path: Path) -> str:
    """Read a file that is no table, such as a list of words."""
    data = _mapped(path)
    refuse_known_format(path, data[:100])
    return str(data, _guess_encoding(data), "replace")


def _read_text(name: str, data: Bytes, source: Source, monitor: Monitor) -> Table:
    # Most files are UTF-8 already. Checking that takes a tenth of the time of a guess, which would say the same.
    is_utf8 = source.encoding in ("", "utf-8") and _is_utf8_text(data)
    source = source.replace(encoding="utf-8" if is_utf8 else source.encoding or _guess_encoding(data))
    try:
        data = data if is_utf8 else str(data, source.encoding).encode()
    except (LookupError, ValueError) as error:
        raise _wrong_encoding(name, source) from error
    has_mark = data[:3] == codecs.BOM_UTF8
    data = data[3:] if has_mark else data
    if not is_utf8 and b"\0" in data:
        raise InputError(f"{name} is not a table: it is neither text nor a workbook, R data or Parquet.")
    if not re.search(rb"\S", data):
        raise InputError(f"{name} is empty.")
    try:
        if data[:30].startswith(praat_table.SIGNATURE):
            return praat_table.read_praat_table(name, str(data, "utf-8"), source)
        table = read_delimited(name, data, source, monitor)
        # Our own exports start with the mark. In any other file an apostrophe is part of its label.
        return _without_guards(table) if has_mark and data.find(b"'") >= 0 else table
    except (csv.Error, pa.ArrowInvalid) as error:
        raise InputError(f"{name} is not a table that can be read ({error}).") from error


def _is_utf8_text(data: Bytes) -> bool:
    try:
        as_one_cell(data).validate(full=True)
    except pa.ArrowInvalid:
        return False
    return data.find(b"\0") < 0


def _guess_encoding(data: Bytes) -> str:
    """Guess from the whole file, whose only accent may be in its last row. Any bytes pass for Latin-1."""
    guess = chardet.detect(data[:], max_bytes=len(data), include_encodings=_GUESSED, compat_names=False)
    return guess["encoding"] or "latin-1"


def _without_guards(table: Table) -> Table:
    names = unguarded(pa.array(list(table.columns))).to_pylist()
    names = names if len(set(names)) == len(names) else list(table.columns)
    return replace(table, columns=dict(zip(names, map(unguarded, table.columns.values()), strict=True)))


def _wrong_encoding(name: str, source: Source) -> NeedsMapping:
    return NeedsMapping(f"{name} cannot be read as {source.encoding}. Choose its encoding.")


def _mapped(path: Path) -> Bytes:
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder. Choose the files in it.")
        limits.require_at_most(size := path.stat().st_size, limits.FILE_BYTES, "bytes", path.name)
        with path.open("rb") as file:
            # Mapping a large file spares a copy of it.
            return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) if size > _MAPPED_FROM else file.read()
    except FileNotFoundError as error:
        raise DataMissing(f"There is no file {path}.") from error
    except OSError as error:
        raise InputError(f"{path} cannot be read: {cause(error)}") from error
