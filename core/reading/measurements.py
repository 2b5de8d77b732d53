"""The cue columns of a table, as checked numbers in Hz and ms."""

import numpy as np

from core.data.cues import standard_cue
from core.data.dataset import Missing
from core.data.notation import as_column, read_labels
from core.data.numbers import LARGEST, LEAST_HZ, Numbers, read_numbers
from core.data.source import Source
from core.data.vocabulary import cell_text
from core.errors import NeedsMapping
from core.reading import headers
from core.reading.table import Table
from core.words import quoted

# A median outside these is on another scale: Bark, kHz, z-scores or logarithms.
_PLAUSIBLE_HZ = {"F0": (30, 2000), "F1": (100, 2500), "F2": (300, 6000), "F3": (700, 9000)}


def read_column(table: Table, role: str, column: str, decimal: str) -> Numbers:
    """Read the numbers of a role's column."""
    cells = table.columns[column] if column in table.columns else as_column(read_labels(column, table.columns))
    return read_numbers(cells, decimal, hertz=bool(_formant_of(role)))


class Measurements:
    """Checks the columns, and keeps count of the cells that gave no value."""

    def __init__(self, table: Table, source: Source, kept: np.ndarray, numbers: dict[str, Numbers]) -> None:
        self.table, self.source, self.kept, self.numbers = table, source, kept, numbers
        self.missing: list[Missing] = []
        self.notes: list[str] = []

    def values(self, mapping: dict[str, str]) -> dict[str, np.ndarray]:
        """Return the values of the kept rows, by role. A column with no value at all is left out."""
        found = {role: self._frequency(role, mapping[role]) for role in self.numbers if _formant_of(role)}
        if "duration" in mapping or "end" in mapping:
            found["duration"] = self._duration(mapping)
        return {role: values for role, values in found.items() if not np.isnan(rough_median(values))}

    def _frequency(self, role: str, column: str) -> np.ndarray:
        """Return a formant in Hz. One on another scale is refused, or left out if it is optional and was guessed."""
        values, formant = self._positive(role, column, self._present(role, role, column)), _formant_of(role)
        (low, high), median = _PLAUSIBLE_HZ[formant], rough_median(values)
        if median < low or median > high:
            problem = f"The column {quoted(column)} does not look like {role} in Hz: its median is {median:.4g}."
            if formant in ("F1", "F2") or column in self.source.columns.values():
                raise NeedsMapping(f"{problem} Choose a column of raw values, or check the decimal mark.")
            self.notes.append(f"{problem} It is not used.")
            return np.full(len(values), np.nan)
        if not self.numbers[role].is_clean:
            # Such as one talker measured in kHz.
            too_low = self.numbers[role].values < LEAST_HZ
            self._count(role, column, f"under {LEAST_HZ}, so not in Hz", too_low)
            values[too_low[self.kept]] = np.nan
        return values

    def _duration(self, mapping: dict[str, str]) -> np.ndarray:
        """Return the duration in ms, from its own column or from start and end."""
        if "duration" in mapping:
            column = mapping["duration"]
            values = self._present("duration", "duration", column)
        else:
            column = mapping["end"]
            values = self._present("end", "duration", column) - self._present("start", "duration", mapping["start"])
        values = self._positive("duration", column, values)
        unit = headers.duration_unit(column) if self.source.duration_unit == "auto" else self.source.duration_unit
        sample = _sample(values)
        if unit is None and min(np.mean(sample < 2), np.mean(sample > 20)) > 0.02:
            self.notes.append(f"{quoted(column)} mixes seconds and ms, so its values under 2 are taken as seconds.")
            values[values < 2] *= 1000
        elif unit == "s" or (unit is None and rough_median(values) < 5):
            values *= 1000
        return values

    def _present(self, role: str, cue: str, column: str) -> np.ndarray:
        """Return a role's numbers, and count its text and empty cells against the cue."""
        values, is_text, is_clean = self.numbers[role]
        if not is_clean:
            self._count(cue, column, "text, not a number", is_text)
            self._count(cue, column, "empty or undefined", np.isnan(values) & ~is_text)
        return values

    def _positive(self, role: str, column: str, values: np.ndarray) -> np.ndarray:
        """Count and blank the values that no vowel has, and return those of the kept rows."""
        if not (role in self.numbers and self.numbers[role].is_clean):
            too_large, limit = ("far too long", 100 * LARGEST) if role == "duration" else ("9999 or more", LARGEST)
            for reason, rows in (("zero or negative", values <= 0), (too_large, values >= limit)):
                self._count(role, column, reason, rows)
                values[rows] = np.nan
        return values if self.kept.all() else values[self.kept]

    def _count(self, cue: str, column: str, reason: str, rows: np.ndarray) -> None:
        """Note the masked rows as missing, with the first as an example."""
        rows = rows & self.kept
        if not rows.any():
            return
        first = int(rows.argmax())
        where = f"row {self.table.row_numbers[first]} of {self.table.name}"
        cell = cell_text(self.table.columns[column][first].as_py()) if column in self.table.columns else ""
        if cell.strip():
            where += f", {quoted(cell)}"
        self.missing.append(Missing(cue, reason, int(np.count_nonzero(rows)), where))


def rough_median(values: np.ndarray) -> float:
    """Return the median of a sample, which is enough to tell a scale by. It is NaN only if there is no value at all."""
    for sample in (_sample(values), values):
        present = sample[~np.isnan(sample)]
        if len(present):
            return float(np.median(present))
    return np.nan


def _sample(values: np.ndarray) -> np.ndarray:
    return values[:: len(values) // 10_000 + 1]


def _formant_of(role: str) -> str:
    """Return the formant that a role such as F1@20 measures, or nothing for any other role."""
    cue = standard_cue(role)
    return cue.measure if cue and cue.kind == "frequency" else ""
