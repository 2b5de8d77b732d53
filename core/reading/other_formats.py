"""Formats that people may bring and that are not read, each with the way to a table that is."""

from pathlib import Path
from typing import NamedTuple

from core.errors import InputError
from core.reading.frames import R_ENDINGS


class _Format(NamedTuple):
    name: str
    # Its first bytes, or its endings where those do not tell.
    starts: tuple[bytes, ...]
    endings: tuple[str, ...]
    advice: str


_MEASURE = "Measure its formants first, as in Praat, and open that table"
_COPY = "Copy its table into a spreadsheet, and save that"
_COMPRESSED = _Format(
    "a compressed archive",
    (b"\x1f\x8b", b"BZh9", b"\xfd7zXZ", b"7z\xbc\xaf", b"Rar!"),
    (".zip",),
    "Unpack it first, or if it is R data, end its name in .rds or .rda",
)
_FORMATS = (
    _Format("an SPSS file", (b"$FL2", b"$FL3"), (".por",), "In SPSS, choose File > Export > CSV Data"),
    _Format("a Stata file", (b"<stata_dta>",), (".dta",), "In Stata, use export delimited"),
    _Format("a SAS file", (b"HEADER RECORD*",), (".sas7bdat",), "In SAS, use PROC EXPORT with DBMS=CSV"),
    _Format("a JASP or jamovi file", (), (".jasp", ".omv"), "Export its data from there as CSV"),
    _Format("a Numbers file", (), (".numbers",), "In Numbers, choose File > Export To > Excel"),
    _Format("a MATLAB file", (b"MATLAB ",), (), "Use writetable, or in VoiceSauce, Output to Text"),
    _Format("a Feather file", (b"ARROW1", b"FEA1"), (), "Save it as Parquet or CSV"),
    _Format("an HDF5 file", (b"\x89HDF",), (), "Save its table as Parquet or CSV"),
    _Format("a Python pickle", (), (".pkl", ".pickle"), "Save its DataFrame with to_parquet or to_csv"),
    _Format("an SQLite database", (b"SQLite format",), (), "Export the table as CSV"),
    _Format("a JSON file", (), (".json", ".jsonl"), "Save its table as CSV"),
    _Format("a binary Praat file", (b"ooBinaryFile",), (), "In Praat, choose Save as tab-separated file"),
    _Format("a PDF", (b"%PDF-",), (), _COPY),
    _Format("a word processor's document", (b"{\\rtf",), (".docx", ".doc", ".odt", ".pages"), _COPY),
    _Format("a web page or XML", (b"<?xml", b"<!DOCTYPE", b"<!doctype", b"<html"), (), _COPY),
    _Format("a recording", (b"RIFF", b"fLaC", b"OggS", b"NIST_1A"), (".mp3", ".m4a", ".aif", ".aiff"), _MEASURE),
    _COMPRESSED,
)


def refuse_known_format(path: Path, start: bytes) -> None:
    """Refuse a file of one of these formats by name, given its first bytes."""
    ending = path.suffix.lower()
    for known in _FORMATS:
        is_r_data = known is _COMPRESSED and ending in R_ENDINGS
        if not is_r_data and (start.startswith(known.starts) or ending in known.endings):
            raise InputError(f"{path.name} is {known.name}, which cannot be opened. {known.advice}.")
