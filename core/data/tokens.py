"""The tokens that a study works on."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.data.cues import Cue
from core.data.labels import Labels
from core.data.tracks import Tracks, timed
from core.errors import InputError


@dataclass(frozen=True, eq=False)
class Tokens:
    # Each token's position in its dataset.
    index: np.ndarray
    talker: Labels
    vowel: Labels
    cues: dict[str, np.ndarray]
    tracks: Tracks

    def __len__(self) -> int:
        return len(self.index)

    def take(self, rows: np.ndarray) -> "Tokens":
        cues = {cue: values[rows] for cue, values in self.cues.items()}
        return Tokens(self.index[rows], self.talker.take(rows), self.vowel.take(rows), cues, self.tracks.take(rows))

    def cells(self) -> np.ndarray:
        """A number for each pair of talker and vowel that occurs, in order of talker and then vowel."""
        pairs = self.talker.codes.astype(np.int64) * len(self.vowel.names) + self.vowel.codes
        return np.unique(pairs, return_inverse=True)[1]

    @cached_property
    def fingerprints(self) -> np.ndarray:
        """A 64-bit number for each token, equal for tokens of one vowel whose cues are all equal."""
        from pandas.util import hash_array

        prints = hash_array(self.vowel.codes)
        for values in self.cues.values():
            prints = hash_array(prints ^ np.nan_to_num(values).view(np.uint64))
        return prints

    @cached_property
    def distinct(self) -> np.ndarray:
        """Number the tokens from 0, giving a talker's exact repeats of a token the same number."""
        from core.data.columns import renumber

        return renumber(self.fingerprints + self.talker.codes.astype(np.uint64))

    def points_of(self, cue: Cue) -> list[int]:
        """The columns of the tracks that a dynamic cue is made from."""
        if cue.base not in self.tracks.values:
            raise InputError(f"The cue {cue} needs {cue.base} at several time points, which the data does not have.")
        if cue.point:
            return [self.tracks.find(cue.point)]
        points = [self.tracks.find(point) for point in timed(self.tracks.points)]
        if len(points) <= (cue.order or 0):
            raise InputError(f"The cue {cue} needs more time points than the {len(points)} that the data has.")
        return points

    def has_all(self, names: tuple[str, ...]) -> np.ndarray:
        return np.logical_and.reduce([self.has(name) for name in names])

    def has(self, name: str) -> np.ndarray:
        """Which tokens have a value for the cue."""
        cue = Cue.parse(name)
        if cue.is_dynamic:
            points = self.points_of(cue)
            return ~np.isnan(self.tracks.values[cue.base][:, points]).any(1)
        if cue.base not in self.cues:
            raise InputError(f"The data has no {cue.base}. Choose other cues, or the column that holds it.")
        return ~np.isnan(self.cues[cue.base])
