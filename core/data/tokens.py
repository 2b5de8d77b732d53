"""The tokens that a study works on."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from core.data.cues import STANDARD, Cue
from core.data.labels import Labels
from core.data.tracks import Tracks, timed
from core.errors import NoSuchValue
from core.words import counted

if TYPE_CHECKING:
    from core.data.dataset import Dataset


@dataclass(frozen=True, eq=False)
class Tokens:
    dataset: "Dataset"
    # Each token's position in the dataset.
    index: np.ndarray
    talker: Labels
    vowel: Labels
    # The standard cues. `values` and `track` also reach the dataset's others.
    cues: dict[str, np.ndarray]
    tracks: Tracks
    # The time points whose mean stands for a token, if any were chosen.
    points: tuple[str, ...]
    _other_values: dict[str, np.ndarray] = field(default_factory=dict, repr=False)

    @classmethod
    def of(cls, dataset: "Dataset", vowel: Labels, points: tuple[str, ...]) -> "Tokens":
        """Return all of a dataset's tokens under these vowel labels, measured at these time points."""
        cues = dataset.cues | dataset.tracks.average(points) if points else dataset.cues
        return cls(dataset, np.arange(len(dataset)), dataset.talker, vowel, cues, dataset.tracks, points)

    def __len__(self) -> int:
        return len(self.index)

    def take(self, rows: np.ndarray) -> "Tokens":
        cues = {cue: values[rows] for cue, values in self.cues.items()}
        talker, vowel = self.talker.take(rows), self.vowel.take(rows)
        return Tokens(self.dataset, self.index[rows], talker, vowel, cues, self.tracks.take(rows), self.points)

    def describe(self) -> str:
        """Count the tokens, talkers and vowels in words."""
        counts = (len(self), "token"), (len(self.talker.names), "talker"), (len(self.vowel.names), "vowel")
        return ", ".join(counted(*count) for count in counts)

    def cue(self, name: str) -> Cue:
        return self.dataset.cue(name)

    def measures(self, measure: str) -> bool:
        """Say whether the data has this measure at all."""
        return measure in self.cues or measure not in STANDARD

    def values(self, measure: str) -> np.ndarray:
        """Return each token's raw value, NaN where it is missing."""
        if measure in self.cues:
            return self.cues[measure]
        if measure in STANDARD:
            raise NoSuchValue(f"The data has no {measure}. Choose other cues, or the column that holds it.")
        if measure not in self._other_values:
            self._other_values[measure] = self.dataset.other_values(measure, self.points)[self.index]
        return self._other_values[measure]

    def track(self, measure: str) -> np.ndarray | None:
        """Return tokens × points of raw values, or None for a measure that has no time points."""
        if measure in self.dataset.other_tracks:
            return self.dataset.other_track(measure)[self.index]
        return self.tracks.values.get(measure)

    def points_of(self, cue: Cue) -> list[int]:
        """Return the columns of the track that a dynamic cue is made from."""
        if cue.measure not in self.tracks.values and cue.measure not in self.dataset.other_tracks:
            raise NoSuchValue(f"The cue {cue.name} needs {cue.measure} at several time points, which the data lacks.")
        if cue.point:
            return [self.tracks.find(cue.point)]
        points = [self.tracks.find(point) for point in timed(self.tracks.points)]
        if len(points) <= (cue.order or 0):
            raise NoSuchValue(f"The cue {cue.name} needs more time points than the {len(points)} that the data has.")
        return points

    def has(self, name: str) -> np.ndarray:
        """Mask the tokens that have a value for the cue."""
        cue = self.cue(name)
        if not cue.is_dynamic:
            return ~np.isnan(self.values(cue.measure))
        points, track = self.points_of(cue), self.track(cue.measure)
        assert track is not None
        return ~np.isnan(track[:, points]).any(1)

    def has_all(self, names: tuple[str, ...]) -> np.ndarray:
        """Mask the tokens that have a value for every cue."""
        return np.logical_and.reduce([self.has(name) for name in names])

    def cells(self) -> np.ndarray:
        """Number the pairs of talker and vowel that occur, in order of talker and then vowel."""
        pairs = self.talker.codes.astype(np.int64) * len(self.vowel.names) + self.vowel.codes
        return np.unique(pairs, return_inverse=True)[1]

    @cached_property
    def fingerprints(self) -> np.ndarray:
        """A 64-bit number for each token, equal for tokens of one vowel whose standard cues are all equal."""
        from pandas.util import hash_array

        prints = hash_array(self.vowel.codes)
        for values in self.cues.values():
            prints = hash_array(prints ^ np.nan_to_num(values).view(np.uint64))
        return prints

    @cached_property
    def distinct(self) -> np.ndarray:
        """A number for each token from 0, shared by a talker's exact repeats of it."""
        from core.data.notation import renumber

        return renumber(self.fingerprints + self.talker.codes.astype(np.uint64))
