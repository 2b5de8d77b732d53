"""The vowel space: tokens, means and ellipses, over the model's territory."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF

from core.data.labels import Labels
from core.models import Model
from core.models.ideal_observer import Categories
from core.view import View
from core.words import listed
from vowelgui.plotting.canvas import Canvas, Frame, badge_rect
from vowelgui.plotting.colours import colours_for
from vowelgui.plotting.figure import Axis, Entry, Layer, Plot, Target
from vowelgui.state import Focus
from vowelgui.views.space import MOST_DOTS, Space, usual_axes

# The radius, in SDs, of the ellipse that holds 95% of a Gaussian in two dimensions.
_RADIUS_95 = np.sqrt(-2 * np.log(0.05))
_CIRCLE = np.array([np.cos(np.linspace(0, 2 * np.pi, 73)), np.sin(np.linspace(0, 2 * np.pi, 73))])
_DOTS_PER_STROKE = 2000
_MOST_MARKS = 3000
_REACH_PIXELS = 7


class Sound(NamedTuple):
    """A clicked point that is no token. It means something only under its own normalizer."""

    account: str
    values: dict[str, float]


@dataclass(frozen=True, eq=False)
class VowelSpace:
    space: Space
    colours: Mapping[str, str]
    look: View
    focus: Focus
    model: Model | None = None
    sound: Sound | None = None

    @property
    def axes(self) -> tuple[int, int]:
        chosen = self.look.axes
        across, down = chosen if len(set(chosen) & set(self.space.cues)) == 2 else usual_axes(self.space.cues)
        return self.space.cues.index(across), self.space.cues.index(down)

    def picked(self) -> np.ndarray | None:
        """The cues of the picked token or sound."""
        if len(found := self.space.find(self.focus.tokens[:1])):
            return self.space.x[found[0]]
        if self.sound and self.sound.account == self.space.normalizer.account.name:
            values = self.sound.values
            return np.array([values[cue] for cue in self.space.cues]) if set(self.space.cues) <= set(values) else None
        return None

    def held(self) -> np.ndarray:
        """Where the cues that are off the axes are held."""
        return self.space.centre if (picked := self.picked()) is None else picked

    def plot(self, title: str = "") -> Plot:
        space, look, (a, b) = self.space, self.look, self.axes
        x, y = (
            Axis.around(space.extent[i], space.normalizer.axis_title(space.cues[i]), space.cues[i] != "duration")
            for i in (a, b)
        )
        layers, captions = [], []
        if self.model and look.territory:
            layers.append(self._territory(self.model, x, y))
            if others := [cue for cue in self.model.cues if cue not in (space.cues[a], space.cues[b])]:
                where = "the mean" if self.picked() is None else "the picked sound's"
                captions.append(f"Territory at {where} {listed(others, 3)}")
        if look.tokens:
            dim = self.focus.vowel in space.vowel.names
            layers.append(Layer(partial(self._dots, None), (space, a, b, look.colour_by), 0.22 if dim else 1))
            if dim:
                layers.append(
                    Layer(partial(self._dots, self.focus.vowel), (space, a, b, look.colour_by, self.focus.vowel))
                )
            if len(space.rows) > MOST_DOTS:
                captions.append(f"{MOST_DOTS:,} of {len(space.rows):,} tokens drawn")
        if self.model and look.misheard:
            layers.append(self._rings(self.model))
            captions.append("Rings: misheard" + f", of {_MOST_MARKS:,} tokens" * (len(space.rows) > _MOST_MARKS))
        means, covariances = self._categories()
        key = space, a, b, look.ellipses, look.arrows, self.focus.vowel, means.tobytes()
        tracks = space.mean_tracks if look.arrows else {}
        layers += [Layer(partial(self._summaries, means, covariances, tracks), key), Layer(self._picks, exported=False)]
        return Plot(x, y, layers, title, " · ".join(captions), self._pick, zooms=True)

    def legend(self) -> list[Entry]:
        labels, colours = self._groups()
        return [Entry(name or "(empty)", colours[name]) for name in labels.names]

    def _groups(self) -> tuple[Labels, Mapping[str, str]]:
        return (
            (self.space.vowel, self.colours)
            if self.look.colour_by == "vowel"
            else _groups(self.space, self.look.colour_by)
        )

    def _categories(self) -> tuple[np.ndarray, np.ndarray]:
        """Return each vowel's mean and covariance: the ideal observer's own where there is one, or the tokens'.

        A vowel that the observer never trained on has no Gaussian, and only a label at the mean of its tokens.
        """
        model, space = self.model, self.space
        if not isinstance(model, Categories) or model.cues != space.cues:
            return space.means, space.covariances
        own = Labels(np.arange(len(space.vowel.names)), space.vowel.names).places_in(model.vowels)
        trained = own[:, None] >= 0
        return np.where(trained, model.means[own], space.means), model.covariances[own] * trained[:, :, None]

    def _territory(self, model: Model, x: Axis, y: Axis) -> Layer:
        edges = []
        for axis, i in zip((x, y), self.axes, strict=True):
            low, high = sorted(axis[:2])
            edges.append(model.grid(i, low, high) if i < len(model.cues) else np.array([low, high]))
        across, down = ((e[1:] + e[:-1]) / 2 for e in edges)
        points = np.tile(self.held(), (len(across) * len(down), 1))
        points[:, self.axes[0]], points[:, self.axes[1]] = np.tile(across, len(down)), np.repeat(down, len(across))
        heard = model.probabilities(points[:, : len(model.cues)])
        winner, chance = heard.argmax(1), 1 / len(model.vowels)
        sure = ((heard.max(1) - chance) / (1 - chance)).clip(0, 1)
        if self.focus.vowel in model.vowels:
            winner[:] = model.vowels.index(self.focus.vowel)
            sure = heard[:, winner[0]]

        def draw(canvas: Canvas) -> None:
            rgba = np.array([canvas.colour(self.colours[v]).getRgb() for v in model.vowels], np.uint8)[winner]
            rgba[:, 3] = 100 * sure**1.5
            canvas.image(rgba.reshape(len(down), len(across), 4), *edges[0][[0, -1]], *edges[1][[0, -1]])

        return Layer(draw)

    def _dots(self, only: str | None, canvas: Canvas) -> Iterator[None]:
        space, (labels, colours), (a, b) = self.space, self._groups(), self.axes
        drawn = (
            space.drawn
            if only is None
            else space.drawn[space.vowel.codes[space.drawn] == space.vowel.names.index(only)]
        )
        zoom = (np.ptp(space.extent[a]) or 1) / np.ptp(canvas.frame.x)
        size = float(np.clip(0.4 * np.sqrt(zoom * canvas.frame.width * canvas.frame.height / len(space.drawn)), 1.6, 6))
        for start in range(0, len(drawn), _DOTS_PER_STROKE):
            batch = drawn[start : start + _DOTS_PER_STROKE]
            batch = batch[np.argsort(labels.codes[batch], kind="stable")]
            for group in np.split(batch, np.flatnonzero(np.diff(labels.codes[batch])) + 1):
                canvas.dots(space.x[group, a], space.x[group, b], colours[labels[group[0]]], size, 0.75)
                yield

    def next_misheard(self) -> int | None:
        """The dataset's position of the misheard token after the picked one."""
        tokens = [self.space.token(position) for position in self._misheard(self.model)] if self.model else []
        now = next((tokens.index(token) for token in self.focus.tokens[:1] if token in tokens), -1)
        return tokens[(now + 1) % len(tokens)] if tokens else None

    def _misheard(self, model: Model) -> np.ndarray:
        space = self.space
        drawn = space.drawn[:_MOST_MARKS]
        heard = np.array(model.vowels, object)[model.probabilities(space.x[drawn, : len(model.cues)]).argmax(1)]
        said = np.array(space.vowel.names, object)[space.vowel.codes[drawn]]
        return drawn[(heard != said) & ((said == self.focus.vowel) | (self.focus.vowel is None))]

    def _rings(self, model: Model) -> Layer:
        space, wrong = self.space, self._misheard(model)

        def draw(canvas: Canvas) -> Iterator[None]:
            for some in np.array_split(wrong, len(wrong) // 40 + 1):
                canvas.rings(space.x[some, self.axes[0]], space.x[some, self.axes[1]], "text", 6)
                yield

        return Layer(draw)

    def _summaries(
        self, means: np.ndarray, covariances: np.ndarray, tracks: dict[str, np.ndarray], canvas: Canvas
    ) -> Iterator[None]:
        names, axes = self.space.vowel.names, list(self.axes)
        alphas = [1.0 if self.focus.vowel in (None, name) or self.focus.vowel not in names else 0.3 for name in names]
        paths = [tracks[cue] for i in axes if (cue := self.space.cues[i]) in tracks]
        anchors = means[:, axes]
        if len(paths) == 2:
            # A label makes way for its arrow by standing at the tail.
            tails = np.column_stack([path[:, 0] for path in paths])
            anchors = np.where(np.isfinite(tails).all(1, keepdims=True), tails, anchors)
        for v, name in enumerate(names):
            if self.look.ellipses:
                variances, directions = np.linalg.eigh(covariances[v][np.ix_(axes, axes)])
                outline = directions * np.sqrt(variances.clip(0)) @ _CIRCLE * _RADIUS_95 + means[v, axes, None]
                canvas.line(outline[0], outline[1], self.colours[name], 1.3, 0.85 * alphas[v])
            if len(paths) == 2:
                canvas.arrow(paths[0][v], paths[1][v], self.colours[name], alphas[v])
            yield
        size = float(np.clip(np.sqrt(canvas.frame.width * canvas.frame.height / len(names)) / 7, 10, 16))
        pixels, taken = canvas.in_pixels(), list[QRectF]()
        for v, name in enumerate(names):
            px, py = canvas.frame.px(anchors[v, 0]), canvas.frame.py(anchors[v, 1])
            rect = badge_rect(px, py, name, size)
            if len(paths) == 2 and np.isfinite(
                head := canvas.frame.px(paths[0][v, -1]) + 1j * canvas.frame.py(paths[1][v, -1])
            ):
                back = np.exp(1j * np.angle(px + 1j * py - head))
                rect.translate(back.real * rect.width() / 2, back.imag * rect.height() / 2)
            taken.append(rect := _free_place(rect, taken))
            if not rect.contains(px, py):
                pixels.line([px, rect.center().x()], [py, rect.center().y()], self.colours[name], 1.2, alphas[v])
                pixels.marker(px, py, self.colours[name], 5)
            yield
        for name, rect, alpha in zip(names, taken, alphas, strict=True):
            pixels.badge(rect.center().x(), rect.center().y(), name, self.colours[name], size, max(alpha, 0.45))
            yield

    def _picks(self, canvas: Canvas) -> None:
        points = self.space.x[self.space.find(self.focus.tokens[:500])]
        if not len(points) and (picked := self.picked()) is not None:
            points = picked[None]
        for x, y in points[:, self.axes]:
            for size, colour in ((15.5, "ground"), (13, "text"), (11.5, "text"), (9, "ground")):
                canvas.marker(x, y, colour, size, "open circle")

    def _pick(self, frame: Frame, px: float, py: float) -> Target:
        space, (a, b) = self.space, self.axes
        if self.look.tokens:
            drawn = space.drawn
            if self.focus.vowel in space.vowel.names:
                drawn = drawn[space.vowel.codes[drawn] == space.vowel.names.index(self.focus.vowel)]
            squares = (frame.px(space.x[:, a].take(drawn)) - px) ** 2 + (frame.py(space.x[:, b].take(drawn)) - py) ** 2
            if len(drawn) and squares.min() <= _REACH_PIXELS**2:
                nearest = drawn[squares.argmin()]
                return Target(space.describe(nearest), token=space.token(nearest), value=space.normalizer.account.name)
        point = self.held().copy()
        point[a], point[b] = frame.values(px, py)
        return Target(value=Sound(space.normalizer.account.name, dict(zip(space.cues, point.tolist(), strict=True))))


@lru_cache(maxsize=4)
def _groups(space: Space, column: str) -> tuple[Labels, dict[str, str]]:
    labels = space.prepared.dataset.labels(column)
    return labels.take(space.prepared.tokens.index[space.rows]), colours_for(labels.names)


def _free_place(rect: QRectF, taken: list[QRectF]) -> QRectF:
    """The nearest place where a label covers no other."""
    near = [other for other in taken if (other.center() - rect.center()).manhattanLength() < 200]
    for radius in (0, 5, 10, 15, 21, 28, 36, 46) if len(near) < 60 else ():
        for dx, dy in _CIRCLE.T[:-1:6] if radius else [(0, 0)]:
            moved = rect.translated(radius * dx, radius * dy)
            if not any(map(moved.intersects, near)):
                return moved
    return rect
