"""The vowel space: tokens, means and ellipses, over the model's territory."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from core.data.labels import Labels
from core.models import Model
from core.study.view import View
from core.words import counted, listed
from vowelgui.views.colours import colours_for
from vowelgui.views.figure import Axis, Entry, Plot, Target
from vowelgui.views.fitted import Arrow, Band, Cloud, Means, Pinned, pinned
from vowelgui.views.marks import Frame, Line, Mark, Points, Text, Texts
from vowelgui.views.outlines import ellipse, radius
from vowelgui.views.space import MOST_DOTS, Space, usual_axes
from vowelgui.views.territory import Territory

_ELLIPSE_HOLDS = 0.95
_MOST_RINGS = 3000
_REACH_PIXELS = 7


class Focus(NamedTuple):
    """What the user has picked, in whichever view."""

    vowel: str | None = None
    # Positions in the dataset.
    tokens: tuple[int, ...] = ()


class Sound(NamedTuple):
    """A clicked point that is no token. It means something only under its own normalizer."""

    account: str
    values: dict[str, float]


@dataclass(frozen=True, eq=False)
class VowelSpace:
    space: Space
    colours: Mapping[str, str]
    view: View
    focus: Focus
    model: Model | None = None
    sound: Sound | None = None

    @cached_property
    def axes(self) -> tuple[int, int]:
        """The positions of the cues across and down."""
        cues, chosen = self.space.cues, self.view.axes
        across, down = chosen if len(set(chosen) & set(cues)) == 2 else usual_axes(self.space.records)
        return cues.index(across), cues.index(down)

    def picked(self) -> np.ndarray | None:
        """Return the cues of the picked token or sound."""
        found, sound = self.space.find(self.focus.tokens[:1]), self.sound
        if len(found):
            return self.space.x[found[0]]
        if sound and sound.account == self.space.normalizer.account.name and set(self.space.cues) <= set(sound.values):
            return np.array([sound.values[cue] for cue in self.space.cues])
        return None

    def held(self) -> np.ndarray:
        """Return where the cues that are off the axes are held."""
        picked = self.picked()
        return self.space.centre if picked is None else picked

    def plot(self, title: str = "") -> Plot:
        space, view, (x, y) = self.space, self.view, self._limits
        marks: list[Mark] = []
        captions = []
        if self.model and view.territory:
            territory = _territory(self.model, self.axes, self._limits, self._off_axes())
            marks.append(territory.image(self.colours, self.focus.vowel))
            if space.is_other_speech:
                regions = [Text(x, y, vowel, "muted", 15) for x, y, vowel in territory.hearts(self._limits)]
                marks += [territory.borders(), Texts(regions)]
                captions.append("Grey: the listener's vowels")
            if others := [cue for c, cue in enumerate(self.model.cues) if c not in self.axes]:
                where = "the mean" if self.picked() is None else "the picked sound's"
                captions.append(f"Territory at {where} {listed(others, 3)}")
        marks += self._picked_bins()
        if view.tokens:
            marks += self._clouds()
            if len(space.rows) > MOST_DOTS:
                captions.append(f"{MOST_DOTS:,} of {len(space.rows):,} tokens drawn")
            if self._strays.any():
                captions.append(f"× {counted(int(self._strays.sum()), 'token')} beyond the axes")
        if self.model and view.misheard:
            wrong = space.x[self._misheard(self.model)][:, self.axes]
            marks.append(Points(wrong[:, 0], wrong[:, 1], "text", 6.5, is_open=True, alpha=0.5))
            is_sample = space.drawn_tests.sum() > _MOST_RINGS
            captions.append(f"Rings: misheard, of {f'{_MOST_RINGS:,}' if is_sample else 'the'} held-out tokens")
        marks += [*self._summaries(), *self._picks()]
        return Plot(x, y, marks, title, " · ".join(captions), self._pick, zooms=True)

    def legend(self) -> list[Entry]:
        labels, colours = self._groups()
        return [Entry(name or "(empty)", colours[name]) for name in labels.names]

    def next_misheard(self) -> int | None:
        """Return the dataset's position of the misheard held-out token after the picked one."""
        tokens = [self.space.token(position) for position in self._misheard(self.model)] if self.model else []
        now = next((tokens.index(token) for token in self.focus.tokens[:1] if token in tokens), -1)
        return tokens[(now + 1) % len(tokens)] if tokens else None

    @cached_property
    def categories(self) -> tuple[np.ndarray, np.ndarray]:
        """Each vowel's mean and covariance: the listener's own where it has Gaussians, and otherwise the tokens'.

        A vowel that such a listener never trained on has no Gaussian, and only a label at the mean of its tokens.
        """
        model, space = self.model, self.space
        gaussians = model.gaussians() if model and model.cues == space.cues else None
        if not model or not gaussians or space.is_other_speech:
            return space.means, space.covariances
        own = Labels(np.arange(len(space.vowel.names)), space.vowel.names).places_in(model.vowels)
        trained = own[:, None] >= 0
        return np.where(trained, gaussians[0][own], space.means), gaussians[1][own] * trained[:, :, None]

    @cached_property
    def _limits(self) -> tuple[Axis, Axis]:
        """Axes that hold every ellipse whole, and all tokens but the strays. Frequencies run backward, as is usual."""
        space, (means, covariances), axes = self.space, self.categories, []
        for c in self.axes:
            values = [space.extent[c]]
            if self.view.ellipses:
                reach = radius(_ELLIPSE_HOLDS) * np.sqrt(covariances[:, c, c])
                values += [means[:, c] - reach, means[:, c] + reach]
            if self.view.arrows and space.cues[c] in space.mean_tracks:
                values.append(space.mean_tracks[space.cues[c]].ravel())
            title, is_frequency = space.normalizer.axis_title(space.cues[c]), space.records[c].kind == "frequency"
            axes.append(Axis.around(np.concatenate(values), title, reverse=is_frequency))
        return axes[0], axes[1]

    @cached_property
    def _strays(self) -> np.ndarray:
        """Masks the drawn tokens that lie beyond the axes."""
        pairs = zip(self.space.drawn_x[list(self.axes)], self._limits, strict=True)
        return np.logical_or.reduce([(values < min(axis[:2])) | (values > max(axis[:2])) for values, axis in pairs])

    def _off_axes(self) -> tuple[float, ...]:
        return tuple(0.0 if c in self.axes else value for c, value in enumerate(self.held().tolist()))

    def _groups(self) -> tuple[Labels, Mapping[str, str]]:
        """Return the labels that colour the tokens, and their colours."""
        if self.view.colour_by == "vowel":
            return self.space.vowel, self.colours
        return _groups(self.space, self.view.colour_by)

    def _clouds(self) -> list[Mark]:
        """Return all tokens, and over them those of the picked vowel."""
        space, (labels, colours), (a, b) = self.space, self._groups(), self.axes
        palette, codes = [colours[name] for name in labels.names], labels.codes[space.drawn]
        span, key = np.ptp(space.extent[a]) or 1, (space, a, b, self.view.colour_by, self._limits)

        def cloud(rows: np.ndarray | slice, alpha: float, vowel: str | None) -> Cloud:
            x, y, strays = space.drawn_x[a][rows], space.drawn_x[b][rows], self._strays[rows]
            return Cloud(x, y, palette, codes[rows], strays, len(codes), span, alpha=alpha, key=(*key, vowel))

        if self.focus.vowel not in space.vowel.names:
            return [cloud(slice(None), 0.75, None)]
        return [cloud(slice(None), 0.17, None), cloud(self._of_picked_vowel(), 0.8, self.focus.vowel)]

    def _of_picked_vowel(self) -> np.ndarray:
        """Mask the drawn tokens of the picked vowel, or all if none is picked."""
        space = self.space
        if self.focus.vowel not in space.vowel.names:
            return np.ones(len(space.drawn), bool)
        return space.vowel.codes[space.drawn] == space.vowel.names.index(self.focus.vowel)

    def _misheard(self, model: Model) -> np.ndarray:
        """Return the positions of some held-out tokens whose likeliest vowel is not their own."""
        space = self.space
        drawn = space.drawn[space.drawn_tests & self._of_picked_vowel()][:_MOST_RINGS]
        if not len(drawn):
            return drawn
        heard = model.probabilities_for(space.x[drawn, : len(model.cues)], space.talker[drawn]).argmax(1)
        right = space.vowel.take(drawn).renamed(lambda name: space.matches.get(name, name)).places_in(model.vowels)
        return drawn[(heard != right) & ((right >= 0) | (not space.is_other_speech))]

    def _summaries(self) -> list[Mark]:
        """Return each vowel's ellipse and mean trajectory, and its mean with its label."""
        space, axes, (means, covariances) = self.space, list(self.axes), self.categories
        names, colours = space.vowel.names, [self.colours[name] for name in space.vowel.names]
        faded = np.array([self.focus.vowel in names and self.focus.vowel != name for name in names])
        tracks = [space.mean_tracks.get(space.cues[c]) for c in axes] if self.view.arrows else [None, None]
        key = space, *axes, means.tobytes()
        marks: list[Mark] = []
        for v, colour in enumerate(colours):
            alpha = 0.3 if faded[v] else 1.0
            if self.view.ellipses:
                x, y = ellipse(means[v, axes], covariances[v][np.ix_(axes, axes)], _ELLIPSE_HOLDS)
                marks.append(Line(x, y, colour, 1.3, alpha=0.85 * alpha, key=(*key, v)))
            if tracks[0] is not None and tracks[1] is not None:
                marks.append(Arrow(tracks[0][v], tracks[1][v], colour, alpha=alpha, key=(*key, v)))
        x, y = means[:, axes].T
        return [*marks, Means(x, y, names, colours, faded, key=(*key, self.focus.vowel))]

    def _picked_bins(self) -> list[Mark]:
        """Return a stripe along the picked sound's bin on each axis, since its constraints hold all along it."""
        model, sound, stripes = self.model, self.picked(), list[Mark]()
        if model is None or sound is None:
            return stripes
        for c, axis, is_across in zip(self.axes, self._limits, (True, False), strict=True):
            if c < len(model.cues) and (ends := model.bin_of(c, sound[c])):
                low, high = np.clip(ends, min(axis[:2]), max(axis[:2]))
                x, y = ((low, high), None) if is_across else (None, (low, high))
                stripes.append(Band(x, y, "text", alpha=0.09, on_paper=False))
        return stripes

    def _picks(self) -> list[Mark]:
        """Return rings round the picked tokens or sound."""
        found = self.space.find(self.focus.tokens[:500])
        points, sound = self.space.x[found], self.picked()
        if not len(points) and sound is not None:
            points = sound[None]
        x, y = points[:, self.axes].T
        rings = (15.5, "ground"), (13, "text"), (11.5, "text"), (9, "ground")
        marks: list[Mark] = [Pinned(x, y, colour, size, is_open=True, on_paper=False) for size, colour in rings]
        if len(found) == 1:
            marks.append(Pinned(x, y, self.colours[self.space.vowel[found[0]]], 8, on_paper=False))
        return marks if len(points) else []

    def _pick(self, frame: Frame, px: float, py: float) -> Target:
        space, (a, b), account = self.space, self.axes, self.space.normalizer.account.name
        if self.view.tokens:
            x, y, strays = frame.px(space.drawn_x[a]), frame.py(space.drawn_x[b]), self._strays
            x[strays], y[strays] = pinned(frame, space.drawn_x[a][strays], space.drawn_x[b][strays])
            squares = np.where(self._of_picked_vowel(), (x - px) ** 2 + (y - py) ** 2, np.inf)
            if squares.min() <= _REACH_PIXELS**2:
                nearest = space.drawn[squares.argmin()]
                return Target(space.describe(nearest), token=space.token(nearest), value=account)
        point = self.held().copy()
        point[a], point[b] = frame.values(px, py)
        return Target(value=Sound(account, dict(zip(space.cues, point.tolist(), strict=True))))


@lru_cache(maxsize=4)
def _territory(model: Model, cues: tuple[int, int], axes: tuple[Axis, Axis], held: tuple[float, ...]) -> Territory:
    """Kept, since a listener with many exemplars takes a while over it."""
    return Territory.of(model, cues, axes, np.array(held))


@lru_cache(maxsize=4)
def _groups(space: Space, column: str) -> tuple[Labels, dict[str, str]]:
    labels = space.prepared.dataset.labels(column)
    return labels.take(space.prepared.tokens.index[space.rows]), colours_for(labels.names)
