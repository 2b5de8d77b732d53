"""Each kind of mark as matplotlib's artists."""

from collections.abc import Iterable, Iterator
from functools import singledispatch
from itertools import groupby
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_rgb, to_rgba
from matplotlib.lines import Line2D

from vowelgui.paper.press import Press
from vowelgui.views.marks import SHAPES, Area, Boxes, Bundle, Image, Line, Mark, Points, Texts

MARKERS = dict(zip(SHAPES, "o^sDvXP*<>ph", strict=True))
# So that all look about as large.
MARKER_SCALES = {"diamond": 0.8, "square": 0.9, "star": 1.35}
# An artist holds the GIL for as long as it draws, so a large mark becomes several.
_POINTS_AT_ONCE, _LINES_AT_ONCE = 20_000, 25
# With more points of each colour than this, stamping them colour by colour is much quicker than drawing each.
_WORTH_STAMPING = 60


def line_style(dashes: tuple[float, ...]) -> Any:
    return (0, dashes) if dashes else "solid"


def all_artists(marks: Iterable[Mark], axes: Axes, press: Press) -> Iterator[tuple[Mark, Artist]]:
    """Add marks to some axes, and yield their artists. Lines that follow each other share one, which is quicker."""
    for kind, run in groupby(marks, type):
        if kind is Line:
            lines = [mark for mark in run if isinstance(mark, Line)]
            collection = LineCollection(
                [np.column_stack([line.x, line.y]) for line in lines],
                colors=[to_rgba(press.ink(line.colour), line.alpha) for line in lines],
                linewidths=[press.points(line.width) for line in lines],
                linestyles=[line_style(line.dashes) for line in lines],
                joinstyle="round",
            )
            yield lines[0], axes.add_collection(collection, autolim=False)
        else:
            yield from ((mark, artist) for mark in run for artist in _artists(mark, axes, press))


@singledispatch
def _artists(mark: Mark, axes: Axes, press: Press) -> Iterator[Artist]:
    raise NotImplementedError(type(mark))


@_artists.register
def _points(mark: Points, axes: Axes, press: Press) -> Iterator[Artist]:
    x, y = np.asarray(mark.x, float), np.asarray(mark.y, float)
    palette = np.array([to_rgb(press.ink(colour)) for colour in mark.palette])
    codes, marker = np.zeros(len(x), int) if mark.codes is None else mark.codes, MARKERS[mark.shape]
    size = press.points(mark.size) * MARKER_SCALES.get(mark.shape, 1)
    edge = press.points(min(1.3, mark.size / 9)) if mark.is_open or mark.has_rim else 0
    if len(x) <= _WORTH_STAMPING * len(palette):
        face = "none" if mark.is_open and not mark.has_rim else "white" if mark.is_open else palette[codes]
        edges = palette[codes] if mark.is_open else "white"
        yield axes.scatter(
            x, y, size**2, marker=marker, facecolors=face, edgecolors=edges, linewidths=edge, alpha=mark.alpha
        )
        return
    for turn, start in enumerate(range(0, len(x), _POINTS_AT_ONCE)):
        part = slice(start, start + _POINTS_AT_ONCE)
        # Each turn has another order, so that no colour lies over all the others.
        for code in np.random.default_rng(turn).permutation(np.unique(codes[part])):
            own, colour = codes[part] == code, tuple(palette[code])
            style: dict[str, Any] = {"mfc": "none", "mec": colour} if mark.is_open else {"mfc": colour, "mec": "white"}
            yield axes.add_artist(
                Line2D(x[part][own], y[part][own], ls="", marker=marker, ms=size, mew=edge, alpha=mark.alpha, **style)
            )


@_artists.register
def _bundle(mark: Bundle, axes: Axes, press: Press) -> Iterator[Artist]:
    shown = mark.x <= (np.inf if mark.until is None else mark.until)
    for start in range(0, len(mark.y), _LINES_AT_ONCE):
        part = slice(start, start + _LINES_AT_ONCE)
        lines = LineCollection(
            [np.column_stack([mark.x[shown], y[shown]]) for y in mark.y[part]],
            colors=[press.ink(colour) for colour in mark.colours[part]],
            linewidths=press.points(mark.width),
            alpha=mark.alpha * mark.line_alpha,
        )
        yield axes.add_collection(lines, autolim=False)


@_artists.register
def _area(mark: Area, axes: Axes, press: Press) -> Iterator[Artist]:
    outline = [np.column_stack([mark.x, mark.y])]
    area = PolyCollection(outline, facecolors=press.ink(mark.colour), linewidths=0, alpha=mark.alpha)
    yield axes.add_collection(area, autolim=False)


@_artists.register
def _boxes(mark: Boxes, axes: Axes, press: Press) -> Iterator[Artist]:
    corners = np.array([[mark.x0, mark.y0], [mark.x1, mark.y0], [mark.x1, mark.y1], [mark.x0, mark.y1]], float)
    colours = [press.ink(colour) for colour in mark.colours]
    boxes = PolyCollection(list(corners.transpose(2, 0, 1)), facecolors=colours, linewidths=0, alpha=mark.alpha)
    yield axes.add_collection(boxes, autolim=False)


@_artists.register
def _image(mark: Image, axes: Axes, press: Press) -> Iterator[Artist]:
    # A mesh of cells is drawn as it is, where viewers of SVG and PDF would smooth an image and blur a few large bins.
    x, y = np.linspace(*mark.x, mark.codes.shape[1] + 1), np.linspace(*mark.y, len(mark.codes) + 1)
    palette = np.array([to_rgb(press.ink(colour)) for colour in mark.palette])
    yield axes.pcolormesh(x, y, np.dstack([palette[mark.codes], mark.strength]), rasterized=True)


@_artists.register
def _texts(mark: Texts, axes: Axes, press: Press) -> Iterator[Artist]:
    for text in mark.texts:
        box: dict[str, Any] | None = None
        if text.is_boxed:
            outline = {"edgecolor": press.ink(text.colour), "linewidth": 0.9, "alpha": 0.9 * mark.alpha}
            box = {"boxstyle": "round,pad=0.22,rounding_size=0.6", "facecolor": "white"} | outline
        elif text.is_backed:
            box = {"boxstyle": "round,pad=0.06,rounding_size=0.3", "facecolor": "white", "linewidth": 0, "alpha": 0.8}
        yield axes.text(
            text.x,
            text.y,
            text.text,
            color=press.ink(text.colour, as_text=True),
            fontsize=press.font_size(text.size),
            fontweight="bold" if text.bold else "normal",
            horizontalalignment=("left", "center", "right")[round(2 * text.align)],
            verticalalignment="center",
            bbox=box,
            alpha=mark.alpha,
            clip_on=True,
        )
