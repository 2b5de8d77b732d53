"""Tokens under one normalizer, ready to be drawn again and again."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from core.data.cues import Cue
from core.data.labels import Labels
from core.data.preparation import Prepared
from core.data.tracks import timed
from core.errors import Unsupported
from core.normalization import Normalizer
from core.reading.headers import named
from core.words import quoted

# More dots than this only hide each other. Means and ellipses still come from every token.
MOST_DOTS = 100_000
# A token is a stray if it lies this share of the central 96%'s span beyond it.
_STRAY_GAP = 0.3
_DENSITY_POINTS = 200


def usual_axes(cues: tuple[Cue, ...]) -> tuple[str, str]:
    """Return the cues to put across and down: F2 and F1 where there are such."""
    order = sorted(cues, key=lambda cue: (cue.measure != "F1", cue.measure != "F2"))
    across = next((cue for cue in order[1:] if cue.measure == "F2"), order[1])
    return across.name, order[0].name


@dataclass(frozen=True, eq=False)
class Space:
    prepared: Prepared
    normalizer: Normalizer
    cues: tuple[str, ...]
    # Positions among the prepared tokens, and their cues and vowels.
    rows: np.ndarray
    x: np.ndarray
    vowel: Labels
    # Masks the prepared tokens that test the listener, and those that train it, once there is one.
    tests: np.ndarray | None = None
    trains: np.ndarray | None = None
    # Whether it holds only speech that is new to the listener, and the right answers that differ from a token's vowel.
    is_other_speech: bool = False
    matches: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of(
        cls, prepared: Prepared, normalizer: Normalizer, cues: tuple[str, ...], rows: np.ndarray | None = None
    ) -> "Space":
        """Normalize these rows, or all tokens. A single cue gets a second one, so that there is a plane to draw."""
        tokens = prepared.tokens
        cues = tuple(tokens.cue(name).name for name in cues)
        if len(cues) == 1:
            cues += ("F2",) if cues == ("F1",) else ("F1",)
        normalizer.account.check_cues(map(tokens.cue, cues))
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
    def records(self) -> tuple[Cue, ...]:
        return tuple(map(self.prepared.tokens.cue, self.cues))

    @cached_property
    def talker(self) -> np.ndarray:
        return np.asarray(self.prepared.tokens.talker.codes[self.rows])

    @cached_property
    def drawn(self) -> np.ndarray:
        """The positions to draw, in random order, so that no vowel covers another."""
        return np.random.default_rng(0).permutation(len(self.rows))[:MOST_DOTS]

    @cached_property
    def drawn_tests(self) -> np.ndarray:
        """Masks the drawn tokens that the listener is tested on."""
        return np.ones(len(self.drawn), bool) if self.tests is None else self.tests[self.rows[self.drawn]]

    @cached_property
    def drawn_x(self) -> np.ndarray:
        """Cues × the drawn tokens."""
        return np.ascontiguousarray(self.x[self.drawn].T)

    @cached_property
    def members(self) -> list[np.ndarray]:
        """The positions of each vowel's tokens."""
        return np.split(np.argsort(self.vowel.codes, kind="stable"), np.cumsum(self.vowel.counts())[:-1])

    @cached_property
    def means(self) -> np.ndarray:
        return np.array([self.x[members].mean(0) for members in self.members])

    @cached_property
    def covariances(self) -> np.ndarray:
        """Zero for a vowel with too few tokens for an ellipse."""
        none = np.zeros((len(self.cues),) * 2)
        return np.array([np.cov(self.x[members].T) if len(members) > 2 else none for members in self.members])

    @cached_property
    def extent(self) -> np.ndarray:
        """The least and greatest value of each cue, strays aside."""
        pairs = zip(self.drawn_x, self.means.T, strict=True)
        usual = (np.append(without_strays(values), means) for values, means in pairs)
        return np.array([[values.min(), values.max()] for values in usual])

    @cached_property
    def centre(self) -> np.ndarray:
        return self.vowel.counts() @ self.means / len(self.x)

    @cached_property
    def densities(self) -> list[tuple[np.ndarray, np.ndarray]]:
        """For each cue, a grid of values and vowels × that grid of the tokens' own density, by a Gaussian kernel."""
        densities = []
        for c, (low, high) in enumerate(self.extent):
            margin = 1 if np.isclose(low, high, rtol=1e-9) else 0.05 * (high - low)
            edges = np.linspace(low - margin, high + margin, _DENSITY_POINTS + 1)
            curves = [smoothed_density(self.x[members, c], edges) for members in self.members]
            densities.append(((edges[1:] + edges[:-1]) / 2, np.array(curves)))
        return densities

    @cached_property
    def mean_tracks(self) -> dict[str, np.ndarray]:
        """For each cue with time points, vowels × points."""
        tokens, means = self.prepared.tokens, {}
        points = [tokens.tracks.find(point) for point in timed(tokens.tracks.points)]
        for cue in self.cues:
            if tokens.track(cue) is not None:
                values = np.ma.masked_invalid(self.normalizer.track(cue)[self.rows][:, points])
                means[cue] = np.array([values[members].mean(0).filled(np.nan) for members in self.members])
        return means

    def find(self, tokens: tuple[int, ...]) -> np.ndarray:
        """Return the positions here of some of the dataset's tokens."""
        found = np.searchsorted(self._index, tokens).clip(0, len(self._index) - 1)
        return found[self._index[found] == np.array(tokens, int)]

    def token(self, position: int) -> int:
        """Return a token's position in the dataset."""
        return int(self._index[position])

    def name(self, position: int) -> str:
        """Name a token by its vowel, its word if the data has words, and its talker."""
        dataset, talker = self.prepared.dataset, self.prepared.tokens.talker[self.rows[position]]
        column = next(iter(named("word", dataset.table)), None)
        word = dataset.table[column][self.token(position)].as_py() if column else None
        return f"{self.vowel[position]}{f' in {quoted(str(word))}' if word else ''} by talker {talker}"

    def use(self, position: int) -> str:
        """Say what a token is to the listener, as words to follow its name."""
        if self.tests is not None and self.tests[self.rows[position]]:
            return ", held out"
        return ", trained on" if self.trains is not None and self.trains[self.rows[position]] else ""

    def measurements(self, position: int, measures: Iterable[str]) -> str:
        """List a token's raw values, such as "F1 300 Hz, F2 2280 Hz"."""
        tokens, parts = self.prepared.tokens, []
        for cue in map(tokens.cue, dict.fromkeys(measures)):
            value = tokens.values(cue.name)[self.rows[position]]
            if not np.isnan(value):
                parts.append(f"{cue.name} {value:.0f} {cue.unit}" if cue.unit else f"{cue.name} {value:.4g}")
        return ", ".join(parts)

    def describe(self, position: int) -> str:
        """Say which token it is, where it stands in the file, and what was measured."""
        token, measures = self.token(position), [*self.prepared.tokens.cues, *(cue.measure for cue in self.records)]
        where = f"token {token + 1}, row {self.prepared.dataset.row_numbers[token]}"
        return f"{self.name(position)} ({where})\n{self.measurements(position, measures)}"

    @cached_property
    def _index(self) -> np.ndarray:
        return self.prepared.tokens.index[self.rows]


def without_strays(values: np.ndarray) -> np.ndarray:
    """Return the values that axes should hold."""
    low, high = np.percentile(values, [2, 98])
    gap = _STRAY_GAP * (high - low)
    return np.asarray(values[(values >= low - gap) & (values <= high + gap)])


def smoothed_density(values: np.ndarray, edges: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
    """Smooth a histogram by Silverman's bandwidth, which is narrow enough to show a split."""
    step, (lower, upper) = edges[1] - edges[0], np.percentile(values, [25, 75])
    spread = min(values.std(), (upper - lower) / 1.34 or np.inf)
    bandwidth = np.clip(0.9 * spread * len(values) ** -0.2 / step, 1.5, len(edges) / 8)
    kernel = np.exp(-((np.arange(-int(3.5 * bandwidth), int(3.5 * bandwidth) + 1) / bandwidth) ** 2) / 2)
    counts, total = np.histogram(values, edges, weights=weights)[0], len(values) if weights is None else weights.sum()
    return np.convolve(counts, kernel / kernel.sum(), "same") / (total * step)
