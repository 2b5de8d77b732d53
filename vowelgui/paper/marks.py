"""Each kind of mark as matplotlib's artists."""

from collections.abc import Iterator
from functools import singledispatch
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_rgb

from vowelgui.views.colours import LIGHT, resolve
from vowelgui.views.marks import PIXELS_PER_INCH, Area, Boxes, Bundle, Image, Line, Mark, Points, Texts

POINTS_PER_PIXEL = 72 / PIXELS_PER_INCH
MARKERS = {"circle": "o", "square": "s", "diamond": "D", "triangle": "^", "down": "v", "cross": "X"}
# An artist holds the GIL for as long as it draws, so a large mark becomes several.
_POINTS_AT_ONCE, _LINES_AT_ONCE = 1000, 25
# More points than this go into a vector file as an image.
_MOST_VECTORS = 20_000


def ink(colour: str, as_text: bool = False) -> str:
    return resolve(colour, LIGHT, as_text)


def line_style(dashes: tuple[float, ...]) -> Any:
    return (0, dashes) if dashes else "solid"


@singledispatch
def artists(mark: Mark, axes: Axes) -> Iterator[Artist]:
    """Add a mark to some axes, and yield its artists."""
    raise NotImplementedError(type(mark))


@artists.register
def _points(mark: Points, axes: Axes) -> Iterator[Artist]:
    x, y = np.asarray(mark.x, float), np.asarray(mark.y, float)
    palette = np.array([to_rgb(ink(colour)) for colour in mark.palette])
    colours = palette[np.zeros(len(x), int) if mark.codes is None else mark.codes]
    for start in range(0, len(x), _POINTS_AT_ONCE):
        part = slice(start, start + _POINTS_AT_ONCE)
        yield axes.scatter(
            x[part],
            y[part],
            s=(mark.size * POINTS_PER_PIXEL) ** 2 * (0.6 if mark.shape == "diamond" else 1),
            marker=MARKERS[mark.shape],
            facecolors="none" if mark.is_open else colours[part],
            edgecolors=colours[part] if mark.is_open else ink("ground"),
            linewidths=1.3 * POINTS_PER_PIXEL if mark.is_open or mark.has_rim else 0,
            alpha=mark.alpha,
            rasterized=len(x) > _MOST_VECTORS,
        )


@artists.register
def _line(mark: Line, axes: Axes) -> Iterator[Artist]:
    style = {"linewidth": mark.width * POINTS_PER_PIXEL, "linestyle": line_style(mark.dashes), "solid_capstyle": "butt"}
    yield from axes.plot(mark.x, mark.y, color=ink(mark.colour), alpha=mark.alpha, **style)


@artists.register
def _bundle(mark: Bundle, axes: Axes) -> Iterator[Artist]:
    shown = mark.x <= (np.inf if mark.until is None else mark.until)
    for start in range(0, len(mark.y), _LINES_AT_ONCE):
        part = slice(start, start + _LINES_AT_ONCE)
        lines = LineCollection(
            [np.column_stack([mark.x[shown], y[shown]]) for y in mark.y[part]],
            colors=[ink(colour) for colour in mark.colours[part]],
            linewidths=mark.width * POINTS_PER_PIXEL,
            alpha=mark.alpha * mark.line_alpha,
        )
        yield axes.add_collection(lines, autolim=False)


@artists.register
def _area(mark: Area, axes: Axes) -> Iterator[Artist]:
    yield from axes.fill(mark.x, mark.y, facecolor=ink(mark.colour), linewidth=0, alpha=mark.alpha)


@artists.register
def _boxes(mark: Boxes, axes: Axes) -> Iterator[Artist]:
    corners = np.array([[mark.x0, mark.y0], [mark.x1, mark.y0], [mark.x1, mark.y1], [mark.x0, mark.y1]], float)
    colours = [ink(colour) for colour in mark.colours]
    boxes = PolyCollection(list(corners.transpose(2, 0, 1)), facecolors=colours, linewidths=0, alpha=mark.alpha)
    yield axes.add_collection(boxes, autolim=False)


@artists.register
def _image(mark: Image, axes: Axes) -> Iterator[Artist]:
    # A mesh of cells is drawn as it is, where viewers of SVG and PDF would smooth an image and blur a few large bins.
    x, y = np.linspace(*mark.x, mark.codes.shape[1] + 1), np.linspace(*mark.y, len(mark.codes) + 1)
    yield axes.pcolormesh(x, y, mark.rgba(LIGHT), rasterized=True)


@artists.register
def _texts(mark: Texts, axes: Axes) -> Iterator[Artist]:
    for text in mark.texts:
        box = {
            "boxstyle": "round,pad=0.22,rounding_size=0.6",
            "facecolor": ink("ground"),
            "edgecolor": ink(text.colour),
        }
        yield axes.text(
            text.x,
            text.y,
            text.text,
            color=ink(text.colour, as_text=True),
            fontsize=text.size * POINTS_PER_PIXEL,
            fontweight="bold" if text.bold else "normal",
            horizontalalignment=("left", "center", "right")[round(2 * text.align)],
            verticalalignment="center_baseline",
            bbox=box | {"linewidth": 0.9, "alpha": 0.9 * mark.alpha} if text.is_boxed else None,
            alpha=mark.alpha,
            clip_on=True,
        )
