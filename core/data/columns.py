"""The notation that names a column, a part of one, or several joined.

Speaker            the column of that name, in any letter case; or 3 for the third column
file[1..3]         characters 1 to 3 of it; negative positions count from the end
file[2 by _]       its second piece when cut at each underscore; ranges work here too
language+Speaker   both, joined
"""

import re
from collections.abc import Mapping
from functools import reduce
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.data.labels import Labels, tidy
from core.data.table import MEMORY
from core.errors import NeedsMapping
from core.words import listed, quoted

Columns = Mapping[str, pa.ChunkedArray]

_PART = re.compile(r"(.+)\[(-?[1-9]\d*)(?:\.\.(-?[1-9]\d*))?(?: by (.+))?\]")


class Part(NamedTuple):
    column: str
    first: int = 1
    last: int = -1
    cut: str = ""

    @property
    def is_whole(self) -> bool:
        return (self.first, self.last) == (1, -1)

    def __str__(self) -> str:
        span = f"{self.first}" if self.first == self.last else f"{self.first}..{self.last}"
        return self.column if self.is_whole else f"{self.column}[{span}{f' by {self.cut}' if self.cut else ''}]"

    def of(self, text: str) -> str:
        span = slice(self.first - (self.first > 0), self.last if self.last > 0 else self.last + 1 or None)
        return self.cut.join(text.split(self.cut)[span]) if self.cut else text[span]


def find_column(name: str, columns: Columns) -> str | None:
    name = tidy(name)
    if name in columns:
        return name
    alike = [title for title in columns if title.casefold() == name.casefold()]
    if len(alike) == 1:
        return alike[0]
    return list(columns)[int(name) - 1] if name.isdecimal() and 1 <= int(name) <= len(columns) else None


def parse(notation: str, columns: Columns) -> list[Part]:
    if whole := find_column(notation, columns):
        return [Part(whole)]
    parts = []
    for piece in re.split(r"\+(?![^\[]*\])", notation):
        match = _PART.fullmatch(piece.strip())
        name = match[1] if match else piece
        if not (column := find_column(name, columns)):
            raise NeedsMapping(f"There is no column {quoted(name)}. The columns are {listed(columns, 20)}.")
        parts.append(Part(column, int(match[2]), int(match[3] or match[2]), match[4] or "") if match else Part(column))
    return parts


def as_labels(column: pa.ChunkedArray, part: Part | None = None) -> Labels:
    encoded = pc.dictionary_encode(column, memory_pool=MEMORY).combine_chunks(MEMORY)
    names = [tidy(name) for name in encoded.dictionary.to_pylist()]
    if part and not part.is_whole:
        names = [part.of(name).strip() for name in names]
    return Labels.of(encoded.indices.to_numpy(), names)


def read_labels(notation: str, columns: Columns) -> Labels:
    return reduce(Labels.joined, (as_labels(columns[part.column], part) for part in parse(notation, columns)))


def read_ids(notation: str, columns: Columns) -> np.ndarray:
    """Numbers that tell values apart. Far quicker than labels where nearly every value is new."""
    ids = np.zeros(1, np.int64)
    for part in parse(notation, columns):
        cells = columns[part.column] if part.is_whole else as_column(as_labels(columns[part.column], part))
        encoded = pc.dictionary_encode(pc.utf8_trim_whitespace(cells)).combine_chunks()
        ids = renumber(ids * len(encoded.dictionary) + encoded.indices.to_numpy())
    return ids


def renumber(values: np.ndarray) -> np.ndarray:
    """Equal values get equal numbers, from 0 in order of first appearance."""
    return pc.dictionary_encode(pa.array(values)).indices.to_numpy().astype(np.int64)


def as_column(labels: Labels) -> pa.ChunkedArray:
    return pa.chunked_array([pa.array(labels.names, pa.string()).take(labels.codes)])
