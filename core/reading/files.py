"""A file of any supported format, as a table of text."""

import codecs
import csv
import hashlib
import math
import mmap
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import charset_normalizer
import pyarrow as pa

from core import limits
from core.data.formula_guard import unguarded
from core.data.source import LEGACY_ENCODINGS, Source
from core.errors import DataMissing, InputError, NeedsMapping
from core.monitor import Monitor
from core.reading import praat_table, workbook
from core.reading.delimited import read_delimited
from core.reading.table import Bytes, Table

ENCODINGS = ["utf_8", "utf_16", *LEGACY_ENCODINGS]
_SAMPLE_BYTES = 1 << 18
_MAPPED_FROM = 1 << 21


def read_table(path: Path, source: Source, monitor: Monitor) -> Table:
    """Read a file as a table, whose `dialect` holds the file's checksum."""
    data = _mapped(path)
    with ThreadPoolExecutor(1, "vowelgui-checksum") as beside:
        checksum = beside.submit(hashlib.sha256, data)
        read = workbook.read_workbook if data[:4] in workbook.SIGNATURES else _read_text
        table = read(path.name, data, source, monitor)
    table.dialect = table.dialect.replace(checksums=(checksum.result().hexdigest(),))
    return table


def _read_text(name: str, data: Bytes, source: Source, monitor: Monitor) -> Table:
    source = source.replace(encoding=source.encoding or _encoding(data))
    try:
        if codecs.lookup(source.encoding).name != "utf-8":
            data = str(data, source.encoding).encode()
    except (LookupError, ValueError) as error:
        raise _wrong_encoding(name, source) from error
    has_mark = data[:3] == codecs.BOM_UTF8
    data = data[3:] if has_mark else data
    if data.find(b"\0") >= 0:
        raise InputError(f"{name} is not a table: it is neither text nor a workbook.")
    if not re.search(rb"\S", data):
        raise InputError(f"{name} is empty.")
    try:
        if data[:30].startswith(praat_table.SIGNATURE):
            return praat_table.read_praat_table(name, str(data, "utf-8"), source)
        table = read_delimited(name, data, source, monitor)
        # Our own exports start with the mark. In any other file an apostrophe is part of its label.
        return _without_guards(table) if has_mark and data.find(b"'") >= 0 else table
    except csv.Error as error:
        raise InputError(f"{name} is not a table that can be read ({error}).") from error
    except (UnicodeDecodeError, pa.ArrowInvalid) as error:
        raise _wrong_encoding(name, source) from error


def _without_guards(table: Table) -> Table:
    names = unguarded(pa.array(list(table.columns))).to_pylist()
    names = names if len(set(names)) == len(names) else list(table.columns)
    return replace(table, columns=dict(zip(names, map(unguarded, table.columns.values()), strict=True)))


def _wrong_encoding(name: str, source: Source) -> NeedsMapping:
    return NeedsMapping(f"{name} cannot be read as {source.encoding}. Choose its encoding.")


def _encoding(data: Bytes) -> str:
    """Guess from the first stretch that is not ASCII, cut between two characters. The whole would take too long."""
    start = next((i for i in range(0, len(data), _SAMPLE_BYTES) if not data[i : i + _SAMPLE_BYTES].isascii()), 0)
    gap = re.compile(rb"[\0-\x7f]{3}").search(data, start + _SAMPLE_BYTES)
    sample = data[start : gap and (gap.start() + 2) & ~1]
    matches = charset_normalizer.from_bytes(sample, cp_isolation=ENCODINGS, threshold=math.inf)
    # IPA and columns of digits look like noise to a guess made for prose, so bytes that are valid UTF-8 win.
    match = min(matches, key=lambda match: "utf_8" not in match.could_be_from_charset, default=None)
    return match.encoding if match else ENCODINGS[0]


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
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error
