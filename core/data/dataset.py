"""All the tokens of one or more files, and an account of every row that did not become one."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from core.data.columns import as_column, find_column, read_labels
from core.data.labels import Labels
from core.data.source import Source
from core.data.tracks import Tracks
from core.errors import NeedsMapping, NoSuchValue

CUE_ORDER = ("F0", "F1", "F2", "F3", "duration")
FILE_COLUMN = "source file"


class Dropped(NamedTuple):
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
    # Frequencies in Hz and duration in ms. NaN is a missing value.
    cues: dict[str, np.ndarray]
    tracks: Tracks
    # The file's own columns as text, a row per token.
    table: dict[str, pa.ChunkedArray]
    # Where each token starts.
    file: Labels
    row_numbers: np.ndarray
    rows: int
    # Role to column, in the notation of `core.data.columns`.
    mapping: dict[str, str]
    # The roles gender, response and listener, where the file has them.
    others: dict[str, Labels]
    # The sum and count of a cue's values over rows, where rows were gathered into tokens.
    row_totals: dict[str, tuple[float, int]]
    dropped: tuple[Dropped, ...]
    missing: tuple[Missing, ...]
    notes: tuple[str, ...]
    _labels: dict[str, Labels] = field(default_factory=dict, repr=False)

    def __len__(self) -> int:
        return len(self.talker)

    def labels(self, name: str) -> Labels:
        """A role's or a column's values."""
        roles = {"talker": self.talker, "vowel": self.vowel, **self.others}
        if name in roles:
            return roles[name]
        if name not in self._labels:
            try:
                self._labels[name] = read_labels(name, self.table)
            except NeedsMapping as error:
                raise NoSuchValue(str(error)) from error
        return self._labels[name]

    def total_over_rows(self, cue: str) -> tuple[float, int]:
        return self.row_totals.get(cue) or total_of(self.cues[cue])

    def holds_cue(self, name: str) -> bool:
        """Say whether the name is that of a cue, or of a column that a cue was read from."""
        columns = [column for role, column in self.mapping.items() if role.partition("@")[0] in CUE_ORDER]
        return name in self.cues or find_column(name, self.table) in columns

    def other_columns(self) -> list[str]:
        """The columns that hold no cue, talker or vowel."""
        played = {
            column for role, column in self.mapping.items() if role not in ("gender", "response", "listener", "token")
        }
        return [name for name in self.table if name not in played and name not in ("talker", "vowel")]

    def dropped_counts(self) -> dict[str, int]:
        counts: Counter[str] = Counter()
        for _, rows, reason in self.dropped:
            counts[reason] += len(rows)
        return dict(counts)


def total_of(values: np.ndarray) -> tuple[float, int]:
    return float(np.nansum(values)), int(np.count_nonzero(~np.isnan(values)))


def concatenate(parts: Sequence[Dataset], source: Source) -> Dataset:
    """What one file lacks is missing for its tokens."""
    sizes = [len(part) for part in parts]
    file = Labels.concatenate([part.file for part in parts])
    cues = [cue for cue in CUE_ORDER if any(cue in part.cues for part in parts)]

    def column(name: str) -> pa.ChunkedArray:
        pieces = [part.table[name].chunks if name in part.table else [pa.repeat("", len(part))] for part in parts]
        return pa.chunked_array([chunk for chunks in pieces for chunk in chunks], pa.string())

    def totals(cue: str) -> tuple[float, int]:
        pairs = [part.total_over_rows(cue) for part in parts if cue in part.cues]
        return sum(total for total, _ in pairs), sum(count for _, count in pairs)

    return Dataset(
        name=source.name,
        source=source,
        talker=Labels.concatenate([part.talker for part in parts]),
        vowel=Labels.concatenate([part.vowel for part in parts]),
        cues={cue: np.concatenate([p.cues.get(cue, np.full(len(p), np.nan)) for p in parts]) for cue in cues},
        tracks=Tracks.concatenate([part.tracks for part in parts], sizes),
        table={name: column(name) for name in dict.fromkeys(name for part in parts for name in part.table)}
        | {FILE_COLUMN: as_column(file)},
        file=file,
        row_numbers=np.concatenate([part.row_numbers for part in parts]),
        rows=sum(part.rows for part in parts),
        mapping={role: name for part in reversed(parts) for role, name in part.mapping.items()},
        others={
            role: Labels.concatenate([part.others.get(role, Labels.constant("", len(part))) for part in parts])
            for role in sorted({role for part in parts for role in part.others})
        },
        row_totals={cue: totals(cue) for cue in cues},
        dropped=tuple(dropped for part in parts for dropped in part.dropped),
        missing=tuple(missing for part in parts for missing in part.missing),
        notes=tuple(dict.fromkeys(note for part in parts for note in part.notes)),
    )
