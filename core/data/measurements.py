"""The cue columns of a table, as checked numbers in Hz and ms."""

import numpy as np

from core.data import headers
from core.data.columns import as_column, read_labels
from core.data.dataset import Missing
from core.data.numbers import LARGEST, LEAST_HZ, Numbers, read_numbers
from core.data.source import FREQUENCIES, Source
from core.data.table import Table
from core.errors import NeedsMapping
from core.words import quoted

# A median outside these is on another scale: Bark, kHz, z-scores or logarithms.
_PLAUSIBLE_HZ = {"F0": (30, 2000), "F1": (100, 2500), "F2": (300, 6000), "F3": (700, 9000)}


def read_column(table: Table, role: str, column: str, decimal: str) -> Numbers:
    cells = table.columns[column] if column in table.columns else as_column(read_labels(column, table.columns))
    return read_numbers(cells, decimal, hertz=role[:2] in FREQUENCIES)


class Measurements:
    """Checks the columns, and keeps count of the cells that gave no value."""

    def __init__(self, table: Table, source: Source, kept: np.ndarray, numbers: dict[str, Numbers]) -> None:
        self.table, self.source, self.kept, self.numbers = table, source, kept, numbers
        self.missing: list[Missing] = []
        self.notes: list[str] = []

    def values(self, mapping: dict[str, str]) -> dict[str, np.ndarray]:
        """By role, for the rows that are kept. A column with no value at all is left out."""
        found = {role: self._frequency(role, mapping[role]) for role in self.numbers if role[:2] in FREQUENCIES}
        if "duration" in mapping or "end" in mapping:
            found["duration"] = self._duration(mapping)
        return {role: values for role, values in found.items() if not np.isnan(rough_median(values))}

    def _frequency(self, role: str, column: str) -> np.ndarray:
        values = self._positive(role, column, self._present(role, role, column))
        low, high = _PLAUSIBLE_HZ[role[:2]]
        median = rough_median(values)
        if low <= median <= high or np.isnan(median):
            if not self.numbers[role].is_clean:
                # Such as one talker measured in kHz.
                too_low = self.numbers[role].values < LEAST_HZ
                self._count(role, column, f"under {LEAST_HZ}, so not in Hz", too_low)
                values[too_low[self.kept]] = np.nan
            return values
        problem = f"The column {quoted(column)} does not look like {role} in Hz: its median is {median:.4g}."
        if role[:2] in ("F1", "F2") or column in self.source.columns.values():
            raise NeedsMapping(f"{problem} Choose a column of raw values, or check the decimal mark.")
        self.notes.append(f"{problem} It is not used.")
        return np.full(len(values), np.nan)

    def _duration(self, columns: dict[str, str]) -> np.ndarray:
        column = columns.get("duration") or columns["end"]
        values = self._present("duration" if "duration" in columns else "end", "duration", column)
        if "duration" not in columns:
            values = values - self._present("start", "duration", columns["start"])
        values = self._positive("duration", column, values)
        unit = self.source.duration_unit if self.source.duration_unit != "auto" else headers.duration_unit(column)
        sample = values[:: len(values) // 10_000 + 1]
        if unit is None and min(np.mean(sample < 2), np.mean(sample > 20)) > 0.02:
            self.notes.append(f"{quoted(column)} mixes seconds and ms, so its values under 2 are taken as seconds.")
            values[values < 2] *= 1000
        elif unit == "s" or (unit is None and rough_median(values) < 5):
            values *= 1000
        return values

    def _present(self, role: str, cue: str, column: str) -> np.ndarray:
        values, is_text, is_clean = self.numbers[role]
        if not is_clean and (missing := np.isnan(values)).any():
            self._count(cue, column, "text, not a number", is_text)
            self._count(cue, column, "empty or undefined", missing & ~is_text)
        return values

    def _positive(self, role: str, column: str, values: np.ndarray) -> np.ndarray:
        hertz = role != "duration"
        if not (role in self.numbers and self.numbers[role].is_clean):
            for reason, rows in (
                ("zero or negative", values <= 0),
                ("9999 or more" if hertz else "far too long", values >= LARGEST * (1 if hertz else 100)),
            ):
                self._count(role, column, reason, rows)
                values[rows] = np.nan
        return values[self.kept] if not self.kept.all() else values

    def _count(self, role: str, column: str, reason: str, rows: np.ndarray) -> None:
        if count := np.count_nonzero(rows := rows & self.kept):
            first = int(rows.argmax())
            cell = self.table.columns[column][first].as_py() if column in self.table.columns else ""
            where = f"row {self.table.row_numbers[first]} of {self.table.name}{cell.strip() and f', {quoted(cell)}'}"
            self.missing.append(Missing(role, reason, int(count), where))


def rough_median(values: np.ndarray) -> float:
    """Of a sample, which is enough to tell a scale by. NaN only if there is no value at all."""
    for sample in (values[:: len(values) // 10_000 + 1], values):
        if len(present := sample[~np.isnan(sample)]):
            return float(np.median(present))
    return np.nan
