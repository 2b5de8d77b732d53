"""Several files as one dataset. What one file lacks is missing for its tokens."""

from collections.abc import Sequence
from functools import cache, partial

import numpy as np
import pyarrow as pa

from core.data.cues import STANDARD
from core.data.dataset import Dataset
from core.data.labels import Labels
from core.data.notation import as_column
from core.data.numbers import as_text
from core.data.source import Source
from core.data.tracks import Tracks
from core.reading.table import FILE_COLUMN


def stacked(parts: Sequence[Dataset], source: Source) -> Dataset:
    """Put the tokens of several datasets under each other, with a column that names each token's file."""
    file = Labels.concatenate([part.file for part in parts])
    cues = [cue for cue in STANDARD if any(cue in part.cues for part in parts)]
    headers = dict.fromkeys(name for part in parts for name in part.table)
    other_tracks = dict.fromkeys(name for part in parts for name in part.other_tracks)
    roles = sorted({role for part in parts for role in part.others})
    return Dataset(
        name=source.name,
        source=source,
        talker=Labels.concatenate([part.talker for part in parts]),
        vowel=Labels.concatenate([part.vowel for part in parts]),
        cues={cue: np.concatenate([p.cues.get(cue, np.full(len(p), np.nan)) for p in parts]) for cue in cues},
        tracks=Tracks.concatenate([part.tracks for part in parts], list(map(len, parts))),
        table={name: _column(parts, name) for name in headers} | {FILE_COLUMN: as_column(file)},
        other_tracks={name: cache(partial(_other_track, parts, name)) for name in other_tracks},
        file=file,
        row_numbers=np.concatenate([part.row_numbers for part in parts]),
        rows=sum(part.rows for part in parts),
        mapping={role: name for part in reversed(parts) for role, name in part.mapping.items()},
        others={r: Labels.concatenate([p.others.get(r, Labels.constant("", len(p))) for p in parts]) for r in roles},
        row_totals={cue: _row_totals(parts, cue) for cue in cues},
        dropped=tuple(dropped for part in parts for dropped in part.dropped),
        missing=tuple(missing for part in parts for missing in part.missing),
        notes=tuple(dict.fromkeys(note for part in parts for note in part.notes)),
    )


def _column(parts: Sequence[Dataset], name: str) -> pa.ChunkedArray:
    pieces = [as_text(part.table[name]).chunks if name in part.table else [pa.repeat("", len(part))] for part in parts]
    return pa.chunked_array([chunk for chunks in pieces for chunk in chunks], pa.string())


def _other_track(parts: Sequence[Dataset], name: str) -> np.ndarray:
    tracks = [Tracks(p.tracks.points, {name: p.other_tracks[name]()} if name in p.other_tracks else {}) for p in parts]
    return Tracks.concatenate(tracks, list(map(len, parts))).values[name]


def _row_totals(parts: Sequence[Dataset], cue: str) -> tuple[float, int]:
    pairs = [part.total_over_rows(cue) for part in parts if cue in part.cues]
    return sum(total for total, _ in pairs), sum(count for _, count in pairs)
