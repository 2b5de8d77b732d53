"""A column that is typed once, for filtering, sorting and serving as a cue."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.data.labels import Labels
from core.data.notation import as_labels
from core.data.numbers import Numbers, is_text, read_numbers
from core.data.vocabulary import MISSING, cell_text

_SAMPLE, _FEW_VALUES = 500, 12
# A column of numbers may have this share of text, such as a tracker's error marks.
_MOST_TEXT = 0.1


@dataclass(frozen=True, eq=False)
class Column:
    """The cells stay as typed. Each reading of them is worked out when it is first needed, and kept."""

    cells: pa.ChunkedArray
    decimal: str = "auto"

    @cached_property
    def labels(self) -> Labels:
        return as_labels(self.cells)

    @cached_property
    def numbers(self) -> Numbers:
        return read_numbers(self.cells, self.decimal)

    @cached_property
    def distinct(self) -> int:
        """How many different cells there are."""
        return len(self.cells.unique())

    @cached_property
    def has_few_values(self) -> bool:
        """Whether its first cells have so few values that, even as numbers, they are groups."""
        return len(self.cells.slice(0, 10 * _SAMPLE).unique()) <= _FEW_VALUES

    @cached_property
    def is_empty(self) -> bool:
        """Whether it holds nothing but marks for a missing value."""
        parts = self.cells.slice(0, _SAMPLE), self.cells
        return all(cell_text(cell).strip() in MISSING for part in parts for cell in part.unique().to_pylist())

    @cached_property
    def is_numeric(self) -> bool:
        """Whether it holds numbers, judging by cells from all over it."""
        rows = np.linspace(0, len(self.cells) - 1, min(len(self.cells), _SAMPLE)).astype(int)
        sample = read_numbers(self.cells.take(rows), self.decimal)
        if np.isnan(sample.values).all() and not sample.is_text.any():
            sample = self.numbers
        numbers, texts = np.count_nonzero(~np.isnan(sample.values)), np.count_nonzero(sample.is_text)
        return bool(numbers and texts <= _MOST_TEXT * (numbers + texts))

    @cached_property
    def sort_key(self) -> np.ndarray:
        """A number for each cell, in the column's order: by value if all are numbers, and otherwise as text."""
        if not is_text(self.cells) or (self.is_numeric and not self.numbers.is_text.any()):
            return self.numbers.values
        return pc.rank(self.cells, tiebreaker="dense").to_numpy().astype(float)
