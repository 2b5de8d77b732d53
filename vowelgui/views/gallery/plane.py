"""Two cues of a figure's tokens under one account, and each layer that can be drawn of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.tables import Columns
from vowelgui.views.figure import Axis
from vowelgui.views.fitted import NAME_SIZE, Arrow, Names
from vowelgui.views.gallery.series import Series
from vowelgui.views.marks import Line, Mark, Points
from vowelgui.views.outlines import density_contours, ellipse, hull
from vowelgui.views.space import without_strays

OUTLINES = ("ellipses", "hulls", "density")
# The most of a plot that labels may cover, and the room that a token needs to show its shape, in square pixels.
_LABELS_SHARE, _ROOM_FOR_A_SHAPE = 0.15, 40


def labels_fit(names: Sequence[str], room: tuple[float, float]) -> bool:
    """Say whether these labels would leave the data of a plot in view."""
    widths = [0.66 * NAME_SIZE * min(len(name), 18) + 6 for name in names]
    return sum(widths) * (NAME_SIZE + 3) <= _LABELS_SHARE * room[0] * room[1]


@dataclass(frozen=True, eq=False)
class Plane:
    series: Series
    account: str
    # Across and down, and tokens × those.
    cues: tuple[str, str]
    x: np.ndarray
    # About the size of its plots, in pixels.
    room: tuple[float, float]

    @cached_property
    def statistics(self) -> list[dict[str, np.ndarray]]:
        return [self.series.groups.statistics(values) for values in self.x.T]

    @cached_property
    def means(self) -> np.ndarray:
        """Groups × 2."""
        return np.column_stack([each["mean"] for each in self.statistics])

    @cached_property
    def correlations(self) -> np.ndarray:
        return self.series.groups.correlation(self.x[:, 0], self.x[:, 1])

    def table(self) -> Columns:
        """Return each group's means, and what its ellipse is made of."""
        columns: Columns = {"normalizer": self.account} | self.series.keys()
        for side, cue, found in zip(("across", "down"), self.cues, self.statistics, strict=True):
            columns |= {side: cue} | {f"{side}_{name}": found[name] for name in ("mean", "sd", "n_tokens", "n_talkers")}
        return columns | {"r": self.correlations, "level": self.series.spec.level / 100}

    def axes(self, layers: Sequence[str], is_brief: bool = False) -> list[Axis]:
        """Return axes that hold all that is drawn but stray tokens. Frequencies run backward, as is usual."""
        held = [self.means.T, *(line for layer in layers for line in self._outlines(layer).values())]
        if "trajectories" in layers:
            held.append(self.tracks.reshape(2, -1))
        axes = []
        for c, cue in enumerate(self.cues):
            values = [each[c] for each in held]
            if "tokens" in layers or "territory" in layers:
                values.append(without_strays(self.x[self._is_whole, c]))
            axis = Axis.around(np.concatenate(values), self.series.axis_title(self.account, cue, is_brief))
            # Without tokens, a mean may lie at the very edge, where its label needs room.
            more = 0 if "tokens" in layers else 0.05 * (axis.end - axis.start)
            ends = axis.start - more, axis.end + more
            start, end = ends[::-1] if self.series.tokens.cue(cue).kind == "frequency" else ends
            axes.append(axis._replace(start=start, end=end))
        return axes

    def strays(self, across: Axis, down: Axis) -> int:
        """Count the tokens that lie beyond these axes."""
        low, high = np.sort([across[:2], down[:2]]).T
        return int(np.count_nonzero(((self.x < low) | (self.x > high)).any(1) & self._is_whole))

    def cloud(self, groups: np.ndarray, most: int) -> Iterator[Mark]:
        """Yield up to so many tokens, smaller and paler the more they are."""
        series = self.series
        rows = np.flatnonzero(np.isin(series.groups.of_token, groups) & self._is_whole)
        rows = np.random.default_rng(0).permutation(rows)[:most]
        room = self.room[0] * self.room[1] / max(len(rows), 1)
        size, alpha = np.clip(0.45 * np.sqrt(room), 1.3, 4.5), np.clip(35 / np.sqrt(len(rows) + 1), 0.22, 0.55)
        x, y, own = self.x[rows, 0], self.x[rows, 1], series.groups.of_token[rows]
        if room >= _ROOM_FOR_A_SHAPE:
            yield from series.points(x, y, own, size, alpha=alpha * (0.7 if series.spec.grey else 1))
        elif series.spec.grey:
            yield Points(x, y, "#b4b4b4", size, alpha=alpha)
        else:
            palette, codes = np.unique([look.colour for look in series.looks], return_inverse=True)
            yield Points(x, y, palette.tolist(), size, codes=codes[own], alpha=alpha)

    def outlines(self, layer: str, groups: np.ndarray) -> Iterator[Mark]:
        lines, width = self._outlines(layer), 1.2 if min(self.room) > 160 else 0.8
        for g in (g for g in groups if g in lines):
            look = self.series.looks[g]
            yield Line(lines[g][0], lines[g][1], look.colour, width, look.dashes)

    def ties(self, groups: np.ndarray) -> Iterator[Mark]:
        """Yield a line between the points of each vowel."""
        vowel, points = self.series.codes("vowel")[groups], self.anchors(self.series.spec.layers)[groups]
        for v in np.unique(vowel):
            yield Line(points[vowel == v, 0], points[vowel == v, 1], "#8a8a8a", 0.8)

    def polygons(self, groups: np.ndarray) -> Iterator[Mark]:
        """Yield a line round each set of vowel means."""
        series, spec = self.series, self.series.spec
        groups = groups[np.isfinite(self.means[groups]).all(1)]
        parting = [series.codes(name)[groups] for name in (spec.colour, spec.shape) if name != "vowel"]
        sets = np.unique([np.zeros(len(groups)), *parting], axis=1, return_inverse=True)[1].ravel()
        for own in (groups[sets == each] for each in np.unique(sets)):
            (x, y), looks = hull(self.means[own]), [series.looks[g] for g in own]
            yield Line(
                x, y, looks[0].colour if len({look.colour for look in looks}) == 1 else "muted", 1, looks[0].dashes
            )

    @cached_property
    def tracks(self) -> np.ndarray:
        """2 × groups × time points of the mean trajectories."""
        return np.array([mean_track(self.series, self.account, cue) for cue in self.cues])

    def arrows(self, groups: np.ndarray) -> Iterator[Mark]:
        for g in groups:
            look = self.series.looks[g]
            yield Arrow(self.tracks[0, g], self.tracks[1, g], look.colour, 1.3, look.dashes)

    def anchors(self, layers: Sequence[str]) -> np.ndarray:
        """Return groups × 2 of where each has its point: at its mean, or where its trajectory starts."""
        return self.tracks[:, :, 0].T if "trajectories" in layers else self.means

    def marked(self, groups: np.ndarray, layers: Sequence[str], is_named_once: bool) -> Iterator[Mark]:
        """Yield the groups' points, and their vowels' names if those fit. The points of a vowel may share one."""
        series, (x, y), is_named = self.series, self.anchors(layers)[groups].T, self.series.names_vowels
        if is_named:
            named = np.flatnonzero(np.isfinite(x + y))
            if is_named_once:
                named = named[np.unique(series.codes("vowel")[groups[named]], return_index=True)[1]]
            is_of_one = is_named_once and series.spec.colour != "vowel"
            colours = ["text" if series.spec.grey or is_of_one else series.looks[g].colour for g in groups[named]]
            others = self.tracks[:, groups].reshape(2, -1) if "trajectories" in layers else (x, y)
            yield Names(x[named], y[named], series.vowels(groups[named]), colours, (others[0], others[1]))
        # A shape takes more room to tell than a colour does.
        size = np.clip(min(self.room) / (15 if series.spec.grey and not is_named else 22), 4.5, 7.5)
        yield from series.points(x, y, groups, size, has_rim=True)

    @cached_property
    def _is_whole(self) -> np.ndarray:
        return np.asarray(np.isfinite(self.x).all(1))

    @cached_property
    def _found(self) -> dict[str, dict[int, np.ndarray]]:
        return {}

    def _outlines(self, layer: str) -> dict[int, np.ndarray]:
        """Return the outline of each group that has three tokens or more."""
        if layer in OUTLINES and layer not in self._found:
            counts = np.bincount(self.series.groups.of_token, self._is_whole)
            self._found[layer] = {g: self._outline(layer, g) for g in np.flatnonzero(counts > 2).tolist()}
        return self._found.get(layer, {})

    def _outline(self, layer: str, g: int) -> np.ndarray:
        groups, share = self.series.groups, self.series.spec.level / 100
        self.series.corpus.monitor.check()
        if layer == "ellipses":
            sds, r = np.array([each["sd"][g] for each in self.statistics]), np.nan_to_num(self.correlations[g])
            return ellipse(self.means[g], np.outer(sds, sds) * [[1, r], [r, 1]], share)
        rows = groups.members[g][self._is_whole[groups.members[g]]]
        return (hull if layer == "hulls" else density_contours)(self.x[rows], groups.weights[rows], share)


def mean_track(series: Series, account: str, cue: str) -> np.ndarray:
    """Return groups × time points of a cue's means."""
    return np.column_stack([series.groups.mean(values) for values in series.track(account, cue).T])
