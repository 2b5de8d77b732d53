"""Which vowel a listener hears all over a plane of two cues."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from core.models import Model
from vowelgui.views.figure import Axis
from vowelgui.views.marks import Image, Line
from vowelgui.views.outlines import contours

# Regions are looked for in so many cells across.
_FINE = 150


class Territory(NamedTuple):
    vowels: tuple[str, ...]
    # The edges of the cells, and cells down × across × vowels of how likely each is to be heard.
    x: np.ndarray
    y: np.ndarray
    heard: np.ndarray
    # Whether the cells are the listener's own bins, so that its borders are steps.
    has_bins: bool

    @classmethod
    def of(cls, model: Model, cues: tuple[int, int], axes: tuple[Axis, Axis], held: np.ndarray) -> "Territory":
        """Map the plane of two of the cues, with any others at their `held` values."""
        edges = []
        for axis, c in zip(axes, cues, strict=True):
            low, high = sorted(axis[:2])
            edges.append(model.grid(c, low, high) if c < len(model.cues) else np.array([low, high]))
        across, down = map(_centres, edges)
        points = np.tile(held, (len(across) * len(down), 1))
        points[:, cues[0]], points[:, cues[1]] = np.tile(across, len(down)), np.repeat(down, len(across))
        heard = model.probabilities(points[:, : len(model.cues)])
        return cls(
            model.vowels, edges[0], edges[1], heard.reshape(len(down), len(across), -1), model.bin_of(0, 0) is not None
        )

    def image(self, colours: Mapping[str, str], only: str | None = None) -> Image:
        """Colour each region by the vowel heard there, paler where it is unsure, or by how likely one vowel is."""
        winner, chance = self.heard.argmax(2), 1 / len(self.vowels)
        sure = ((self.heard.max(2) - chance) / (1 - chance)).clip(0, 1)
        if only in self.vowels:
            winner[:], sure = self.vowels.index(only), self.heard[:, :, self.vowels.index(only)]
        palette = [colours[vowel] for vowel in self.vowels]
        return Image(winner, 0.39 * sure**1.5, palette, (self.x[0], self.x[-1]), (self.y[0], self.y[-1]))

    def hearts(self, axes: tuple[Axis, Axis]) -> list[tuple[float, float, str]]:
        """Return the innermost point and the vowel of each region within the axes, but for the smallest scraps."""
        from scipy.ndimage import distance_transform_edt, label

        x, y = (np.linspace(min(axis[:2]), max(axis[:2]), _FINE) for axis in axes)
        rows, columns = (np.searchsorted(edges[1:-1], at) for edges, at in ((self.y, y), (self.x, x)))
        winner, hearts = self.heard.argmax(2)[np.ix_(rows, columns)], []
        for v in np.unique(winner):
            regions = label(winner == v)[0]
            sizes, depth = np.bincount(regions.ravel())[1:], distance_transform_edt(np.pad(regions, 1))[1:-1, 1:-1]
            for region in np.flatnonzero((sizes == sizes.max()) | (sizes > 0.004 * winner.size)) + 1:
                deepest = np.argwhere((regions == region) & (depth == depth[regions == region].max()))
                row, column = deepest[len(deepest) // 2]
                hearts.append((x[column], y[row], self.vowels[v]))
        return hearts

    def borders(self) -> Line:
        """Return the lines at which another vowel becomes the likeliest."""
        winner, pieces = self.heard.argmax(2), [np.zeros((2, 0))]
        if not self.has_bins and min(winner.shape) > 1:
            logs = np.log(self.heard.clip(1e-300))
            for v in np.unique(winner):
                lead = logs[:, :, v] - np.delete(logs, v, 2).max(2)
                pieces += [contours(_centres(self.x), _centres(self.y), lead, 0), np.full((2, 1), np.nan)]
        else:
            for down, across in ((0, 1), (1, 0)):
                rows, columns = np.nonzero(np.diff(winner, axis=across))
                starts, ends = [self.x[columns + across], self.y[rows + down]], [self.x[columns + 1], self.y[rows + 1]]
                pieces.append(np.stack([starts, ends, np.full_like(ends, np.nan)], axis=2).reshape(2, -1))
        x, y = np.hstack(pieces)
        return Line(x, y, "muted", 0.8)


def _centres(edges: np.ndarray) -> np.ndarray:
    return np.asarray((edges[1:] + edges[:-1]) / 2)
