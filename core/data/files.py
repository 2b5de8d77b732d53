"""A file of any supported format, as a table of text."""

import csv
import hashlib
import math
from pathlib import Path

import charset_normalizer

from core import limits
from core.data import praat_table, workbook
from core.data.delimited import read_delimited
from core.data.source import Source
from core.data.table import Table
from core.errors import InputError, NeedsMapping
from core.monitor import Monitor

ENCODINGS = ["utf_8", "utf_16", "cp1252", "mac_roman"]


def read_table(path: Path, source: Source, monitor: Monitor) -> Table:
    """The table's `dialect` holds the file's checksum."""
    name = path.name
    data = _read_bytes(path)
    source = source.replace(checksums=(hashlib.sha256(data).hexdigest(),))
    if data.startswith(workbook.SIGNATURES):
        return workbook.read_workbook(name, data, source, monitor)
    encodings = [source.encoding] if source.encoding else ENCODINGS
    # IPA and columns of digits look like noise to the library's guess from prose, so bytes that are valid UTF-8 win.
    match = min(
        charset_normalizer.from_bytes(data, cp_isolation=encodings, threshold=math.inf),
        key=lambda match: "utf_8" not in match.could_be_from_charset,
        default=None,
    )
    if match is None and source.encoding:
        raise NeedsMapping(f"{name} cannot be read in the encoding {source.encoding}.")
    if match is None or "\0" in str(match):
        raise InputError(f"{name} is not a table: it is neither text nor a workbook.")
    source = source.replace(encoding=match.encoding)
    data = str(match).removeprefix("\ufeff").encode()
    del match  # It holds two more copies of the file.
    if not data or data.isspace():
        raise InputError(f"{name} is empty.")
    if data.startswith(praat_table.SIGNATURE):
        return praat_table.read_praat_table(name, data.decode(), source)
    try:
        return read_delimited(name, data, source, monitor)
    except csv.Error as error:
        raise InputError(f"{name} is not a table that can be read ({error}).") from error


def _read_bytes(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder. Choose the files in it.")
        limits.require_at_most(path.stat().st_size, limits.FILE_BYTES, "bytes", path.name)
        return path.read_bytes()
    except FileNotFoundError as error:
        raise InputError(f"There is no file {path}.") from error
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error
