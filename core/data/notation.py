"""The notation that names a column, a part of one, or several joined.

Speaker            the column of that name, in any letter case; or 3 for the third column
file[1..3]         characters 1 to 3 of it; negative positions count from the end
file[2 by _]       its second piece when cut at each underscore; ranges work here too
file[1 by digit]   cut where digits start or end; "by capital" cuts before each capital
language+Speaker   both, joined
"""

import re
from collections.abc import Collection, Mapping
from functools import reduce
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.data.labels import Labels, tidy
from core.data.numbers import MEMORY, is_text
from core.data.vocabulary import cell_text
from core.errors import NeedsMapping
from core.words import listed, quoted

Columns = Mapping[str, pa.ChunkedArray]

_PART = re.compile(r"(.+)\[(-?[1-9]\d*)(?:\.\.(-?[1-9]\d*))?(?: by (.+))?\]")
_BOUNDARIES = {"digit": re.compile(r"(?<=\d)(?=\D)|(?<=\D)(?=\d)"), "capital": re.compile(r"(?<=[a-z])(?=[A-Z])")}


class Part(NamedTuple):
    """A span of a column's characters, or of its pieces when cut at some text."""

    column: str
    first: int = 1
    last: int = -1
    cut: str = ""

    @property
    def is_whole(self) -> bool:
        return (self.first, self.last) == (1, -1)

    def __str__(self) -> str:
        if self.is_whole:
            return self.column
        span = f"{self.first}" if self.first == self.last else f"{self.first}..{self.last}"
        return f"{self.column}[{span} by {self.cut}]" if self.cut else f"{self.column}[{span}]"

    def of(self, text: str) -> str:
        """Return this part of a cell."""
        start = self.first - 1 if self.first > 0 else self.first
        stop = self.last if self.last > 0 else self.last + 1
        span = slice(start, stop or None)
        if self.cut in _BOUNDARIES:
            return "".join(_BOUNDARIES[self.cut].split(text)[span])
        return self.cut.join(text.split(self.cut)[span]) if self.cut else text[span]


def find_header(name: str, headers: Collection[str]) -> str | None:
    """Return the header of that name, or the only one that differs from it in letter case alone."""
    name = tidy(name)
    if name in headers:
        return name
    alike = [header for header in headers if header.casefold() == name.casefold()]
    return alike[0] if len(alike) == 1 else None


def find_column(name: str, columns: Columns) -> str | None:
    """Return the header of a column that is given by its name or its position from 1."""
    header, name = find_header(name, columns), tidy(name)
    if header is None and name.isdecimal() and 1 <= int(name) <= len(columns):
        return list(columns)[int(name) - 1]
    return header


def parse(notation: str, columns: Columns) -> list[Part]:
    """Return the parts that a notation joins."""
    if whole := find_column(notation, columns):
        return [Part(whole)]
    parts = []
    for piece in re.split(r"\+(?![^\[]*\])", notation):
        match = _PART.fullmatch(piece.strip())
        name = match[1] if match else piece
        column = find_column(name, columns)
        if not column:
            raise NeedsMapping(f"There is no column {quoted(name)}. The columns are {listed(columns, 20)}.")
        if match:
            parts.append(Part(column, int(match[2]), int(match[3] or match[2]), match[4] or ""))
        else:
            parts.append(Part(column))
    return parts


def as_labels(column: pa.ChunkedArray, part: Part | None = None) -> Labels:
    """Return a column's cells, or that part of them, as labels."""
    encoded = pc.dictionary_encode(column, "encode", memory_pool=MEMORY).combine_chunks(MEMORY)
    names = [tidy(cell_text(cell)) for cell in encoded.dictionary.to_pylist()]
    if part and not part.is_whole:
        names = [part.of(name).strip() for name in names]
    return Labels.of(encoded.indices.to_numpy(), names)


def read_labels(notation: str, columns: Columns) -> Labels:
    """Return the labels that a notation names."""
    return reduce(Labels.joined, (as_labels(columns[part.column], part) for part in parse(notation, columns)))


def read_ids(notation: str, columns: Columns) -> np.ndarray:
    """Return numbers that tell the values apart. That is far quicker than labels where nearly every value is new."""
    ids = np.zeros(1, np.int64)
    for part in parse(notation, columns):
        cells = columns[part.column] if part.is_whole else as_column(as_labels(columns[part.column], part))
        if is_text(cells):
            cells = pc.utf8_trim_whitespace(cells)
        encoded = pc.dictionary_encode(cells, "encode").combine_chunks()
        ids = renumber(ids * len(encoded.dictionary) + encoded.indices.to_numpy())
    return ids


def renumber(values: np.ndarray) -> np.ndarray:
    """Give equal values equal numbers, from 0 in order of first appearance."""
    return pc.dictionary_encode(pa.array(values)).indices.to_numpy().astype(np.int64)


def first_rows(numbers: np.ndarray) -> np.ndarray:
    """Return where each number first occurs, given numbers in order of first appearance."""
    return np.flatnonzero(np.diff(np.maximum.accumulate(numbers), prepend=-1))


def as_column(labels: Labels) -> pa.ChunkedArray:
    """Return labels as a column of text."""
    return pa.chunked_array([pa.array(labels.names, pa.string()).take(labels.codes)])
