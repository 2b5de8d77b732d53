"""All the tokens of one or more files, and an account of every row that did not become one."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from core.data.additions import Recode
from core.data.column import Column
from core.data.cues import STANDARD, Cue, split_name, standard_cue
from core.data.labels import Labels
from core.data.notation import as_column, find_column, find_header, read_labels
from core.data.numbers import LARGEST, LEAST_HZ, read_numbers
from core.data.source import Source
from core.data.tracks import Tracks, geometric_mean, middle, plain_mean
from core.errors import NeedsMapping, NoSuchValue
from core.words import listed, quoted

# The formants above F3, in Hz and perhaps at a time point: F4, "F4 (Hz)", f5_50 or sF4, but not F4_z.
_HIGHER_FORMANT = re.compile(r"(?i)[sp]?f(ormant)?[ _]?[4-6]([\W_]+(hz|mid|mean|\d+%?)\W*)*")
_HERTZ = re.compile(r"(?i)[\W_]+hz\W*$")


class Dropped(NamedTuple):
    """Rows of a file that became no token."""

    file: str
    rows: np.ndarray
    reason: str


class Missing(NamedTuple):
    """Cells of one cue that gave no value. Their tokens stay."""

    cue: str
    reason: str
    rows: int
    example: str


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    source: Source
    talker: Labels
    vowel: Labels
    # The standard cues that it has: frequencies in Hz and duration in ms. NaN is a missing value.
    cues: dict[str, np.ndarray]
    tracks: Tracks
    # The file's own columns as they were typed, a row per token.
    table: dict[str, pa.ChunkedArray]
    # Its other numeric columns that change within a token. Each function gives tokens × the points of `tracks`.
    other_tracks: dict[str, Callable[[], np.ndarray]]
    # Where each token starts.
    file: Labels
    row_numbers: np.ndarray
    rows: int
    # Role to column, in the notation of `core.data.notation`.
    mapping: dict[str, str]
    # The roles gender, response and listener, where the file has them.
    others: dict[str, Labels]
    # The sum and count of a cue's values over rows, where rows were gathered into tokens.
    row_totals: dict[str, tuple[float, int]]
    dropped: tuple[Dropped, ...]
    missing: tuple[Missing, ...]
    notes: tuple[str, ...]
    # The dataset before its joins, cuts and recoding, what each of them did, and why any could not be done.
    base: "Dataset | None" = None
    added: tuple[str, ...] = ()
    lapsed: tuple[str, ...] = ()
    recoded_by: tuple[Recode, ...] = ()
    _columns: dict[str, Column] = field(default_factory=dict, repr=False)
    _derived: dict[str, Column] = field(default_factory=dict, repr=False)
    _cues: dict[str, Cue] = field(default_factory=dict, repr=False)

    def __len__(self) -> int:
        return len(self.talker)

    def with_columns(self, columns: dict[str, pa.ChunkedArray], note: str) -> "Dataset":
        """Return it with more columns, and a note on where they come from."""
        table, added = self.table | columns, (*self.added, note)
        typed = {name: column for name, column in self._columns.items() if name not in columns}
        return replace(self, table=table, added=added, _columns=typed, _derived={}, _cues={})

    def column(self, name: str) -> Column:
        """Return a role's or a column's cells, typed. The name may be in the notation of `core.data.notation`."""
        header = None if name in self._roles else find_column(name, self.table)
        if header:
            return self._typed(header)
        if name not in self._derived:
            self._derived[name] = Column(
                as_column(self._roles.get(name) or self._read_labels(name)), self.source.decimal
            )
        return self._derived[name]

    def labels(self, name: str) -> Labels:
        """Return a role's or a column's values as labels."""
        return self._roles[name] if name in self._roles else self.column(name).labels

    def other_columns(self) -> list[str]:
        """List the columns that hold no standard cue, talker or vowel."""
        descriptive = ("gender", "response", "listener", "token")
        played = {column for role, column in self.mapping.items() if role not in descriptive}
        return [name for name in self.table if name not in played and name not in ("talker", "vowel")]

    @cached_property
    def filled_columns(self) -> list[str]:
        """Those of the other columns that have anything in them."""
        return [name for name in self.other_columns() if not self._typed(name).is_empty]

    @cached_property
    def talker_columns(self) -> dict[str, Column]:
        """The filled columns that describe talkers, each with a cell for each talker."""
        # Reversed, so that each talker's first token is the one that stays.
        firsts = np.zeros(len(self.talker.names), int)
        firsts[self.talker.codes[::-1]] = np.arange(len(self))[::-1]
        return {
            name: Column(self.table[name].take(firsts), self.source.decimal)
            for name in self.filled_columns
            if _is_same_within(self.table[name], firsts[self.talker.codes])
        }

    @cached_property
    def telling_columns(self) -> list[str]:
        """Those of the talkers' columns in which they differ, the numbers first."""
        names = (name for name, column in self.talker_columns.items() if column.distinct > 1)
        return sorted(names, key=lambda name: (name not in self.other_cues, self.talker_columns[name].has_few_values))

    @cached_property
    def other_cues(self) -> list[str]:
        """The further columns that can serve as cues."""
        labelling = set(self.mapping.values())
        columns = [name for name in self.other_columns() if name not in labelling]
        numeric = [name for name in columns if self._typed(name).is_numeric]
        return [name for name in dict.fromkeys([*numeric, *self.other_tracks]) if not standard_cue(name)]

    def cue(self, name: str) -> Cue:
        """Return the cue of that name: a standard one, which the data may lack, or any numeric column."""
        if name not in self._cues:
            self._cues[name] = standard_cue(name) or self._cue_in_column(name) or self._other_cue(name)
        return self._cues[name]

    def holds_cue(self, name: str) -> bool:
        """Say whether the name is that of a standard cue of the data, or of a column that one was read from."""
        return name in self.cues or self._cue_in_column(name) is not None

    def other_values(self, measure: str, points: tuple[str, ...] = ()) -> np.ndarray:
        """Return each token's value of one of `other_cues`. A track is averaged over the points, or its middle."""
        is_frequency = self.cue(measure).kind == "frequency"
        if measure in self.other_tracks:
            chosen = [self.tracks.find(point) for point in points or middle(self.tracks.points)]
            average = geometric_mean if is_frequency else plain_mean
            return average(self.other_track(measure)[:, chosen])
        if is_frequency:
            return _in_hertz(read_numbers(self.table[measure], self.source.decimal, hertz=True).values)
        return self._typed(measure).numbers.values

    def other_track(self, measure: str) -> np.ndarray:
        """Return one of `other_tracks` as tokens × points."""
        track = self.other_tracks[measure]()
        return _in_hertz(track) if self.cue(measure).kind == "frequency" else track

    def total_over_rows(self, cue: str) -> tuple[float, int]:
        """Return the sum and count of a standard cue's values over the file's rows."""
        return self.row_totals.get(cue) or total_of(self.cues[cue])

    def dropped_counts(self) -> dict[str, int]:
        """Count the dropped rows by reason."""
        counts: Counter[str] = Counter()
        for _, rows, reason in self.dropped:
            counts[reason] += len(rows)
        return dict(counts)

    @property
    def _roles(self) -> dict[str, Labels]:
        return {"talker": self.talker, "vowel": self.vowel, **self.others}

    def _typed(self, header: str) -> Column:
        if header not in self._columns:
            self._columns[header] = Column(self.table[header], self.source.decimal)
        return self._columns[header]

    def _read_labels(self, notation: str) -> Labels:
        try:
            roles = {role: as_column(self._roles[role]) for role in notation.split("+") if role in self._roles}
            return read_labels(notation, self.table | roles)
        except NeedsMapping as error:
            raise NoSuchValue(str(error)) from error

    def _cue_in_column(self, name: str) -> Cue | None:
        """Return the standard cue that was read from this column, if any."""
        header = find_header(name, {*self.table, *self.mapping.values()})
        cues = (standard_cue(role) for role, column in self.mapping.items() if column == header)
        return next(filter(None, cues), None)

    def _other_cue(self, name: str) -> Cue:
        header, point, order = find_header(name, self.other_cues), "", None
        if header is None:
            measure, point, order = split_name(name)
            header = find_header(measure, self.other_cues)
        if header is None:
            choices = listed([*(cue for cue in STANDARD if cue in self.cues), *self.other_cues], 20)
            raise NoSuchValue(f"{quoted(name)} is not a cue. The data has {choices}; F1@20 and F1.dct1 are dynamic.")
        if _HIGHER_FORMANT.fullmatch(header):
            cue = Cue(header, "frequency", "Hz", _HERTZ.sub("", header))
        else:
            cue = Cue(header, "other", "", header)
        return replace(cue, point=point, order=order)


def total_of(values: np.ndarray) -> tuple[float, int]:
    """Return the sum and count of the values that are present."""
    return float(np.nansum(values)), int(np.count_nonzero(~np.isnan(values)))


def _is_same_within(column: pa.ChunkedArray, firsts: np.ndarray) -> bool:
    """Say whether each row has the cell of its group's first row. Most columns fail within a few rows."""
    rows = min(len(column), 2000)
    head = column.slice(0, rows)
    return bool(head.equals(head.take(firsts[:rows])) and column.equals(column.take(firsts)))


def _in_hertz(values: np.ndarray) -> np.ndarray:
    """Take what no formant can be for a missing value."""
    return np.where((values >= LEAST_HZ) & (values < LARGEST), values, np.nan)
