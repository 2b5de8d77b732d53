"""Tokens under one normalizer, ready to be drawn again and again."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.data.labels import Labels
from core.data.preparation import Prepared
from core.data.tracks import timed
from core.errors import Unsupported
from core.normalization import Normalizer

# More dots than this only hide each other. Means and ellipses still come from every token.
MOST_DOTS = 100_000


def usual_axes(cues: tuple[str, ...]) -> tuple[str, str]:
    """F2 across and F1 down where there are such cues."""
    order = sorted(cues, key=lambda cue: (not cue.startswith("F1"), not cue.startswith("F2")))
    return next((cue for cue in order[1:] if cue.startswith("F2")), order[1]), order[0]


@dataclass(frozen=True, eq=False)
class Space:
    prepared: Prepared
    normalizer: Normalizer
    cues: tuple[str, ...]
    # Positions among the prepared tokens, and their cues and vowels.
    rows: np.ndarray
    x: np.ndarray
    vowel: Labels

    @classmethod
    def of(
        cls, prepared: Prepared, normalizer: Normalizer, cues: tuple[str, ...], rows: np.ndarray | None = None
    ) -> "Space":
        """A single cue gets a second one, so that there is a plane to draw."""
        tokens = prepared.tokens
        cues = cues if len(cues) > 1 else (*cues, "F2" if cues == ("F1",) else "F1")
        normalizer.account.check_cues(cues)
        rows = np.arange(len(tokens)) if rows is None else rows
        rows = rows[tokens.has_all(cues)[rows]]
        if not len(rows):
            raise Unsupported("no token has all of the cues")
        x = np.column_stack([normalizer.apply(cue)[rows] for cue in cues])
        defined = np.isfinite(x).all(1)
        if not defined.any():
            raise Unsupported(normalizer.why_undefined(cues[int(np.isfinite(x[0]).argmin())], rows))
        return cls(prepared, normalizer, cues, rows[defined], x[defined], tokens.vowel.take(rows[defined]))

    @cached_property
    def drawn(self) -> np.ndarray:
        """In random order, so that no vowel covers another and an unfinished drawing is a fair sample."""
        return np.random.default_rng(0).permutation(len(self.rows))[:MOST_DOTS]

    @cached_property
    def members(self) -> list[np.ndarray]:
        return np.split(np.argsort(self.vowel.codes, kind="stable"), np.cumsum(self.vowel.counts())[:-1])

    @cached_property
    def means(self) -> np.ndarray:
        return np.array([self.x[members].mean(0) for members in self.members])

    @cached_property
    def covariances(self) -> np.ndarray:
        none = np.zeros((len(self.cues),) * 2)
        return np.array([np.cov(self.x[members].T) if len(members) > 2 else none for members in self.members])

    @cached_property
    def extent(self) -> np.ndarray:
        """The least and greatest value of each cue."""
        return np.array([[column.min(), column.max()] for column in self.x.T])

    @cached_property
    def centre(self) -> np.ndarray:
        return self.vowel.counts() @ self.means / len(self.x)

    @cached_property
    def mean_tracks(self) -> dict[str, np.ndarray]:
        """For each formant with time points, vowels × points."""
        tracks = self.prepared.tokens.tracks
        points = [tracks.find(point) for point in timed(tracks.points)]
        means = {}
        for cue in set(self.cues) & set(tracks.values):
            values = np.ma.masked_invalid(self.normalizer.track(cue)[self.rows][:, points])
            means[cue] = np.array([values[members].mean(0).filled(np.nan) for members in self.members])
        return means

    def find(self, tokens: tuple[int, ...]) -> np.ndarray:
        """The positions here of some of the dataset's tokens."""
        index = self._index
        found = np.searchsorted(index, tokens).clip(0, len(index) - 1)
        return found[index[found] == np.array(tokens, int)]

    def token(self, position: int) -> int:
        return int(self._index[position])

    def describe(self, position: int) -> str:
        tokens, row, token = self.prepared.tokens, self.rows[position], self.token(position)
        values = (
            f"{cue} {v[row]:.0f} {'ms' if cue == 'duration' else 'Hz'}" for cue, v in tokens.cues.items() if v[row] > 0
        )
        where = f"row {self.prepared.dataset.row_numbers[token]}"
        return (
            f"{self.vowel[position]} by talker {tokens.talker[row]} (token {token + 1}, {where})\n{', '.join(values)}"
        )

    @cached_property
    def _index(self) -> np.ndarray:
        return self.prepared.tokens.index[self.rows]
