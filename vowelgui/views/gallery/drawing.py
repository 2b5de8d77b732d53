"""What a figure is drawn from, what comes of it, and how its panels share the page."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from core.data.preparation import Prepared
from core.errors import InputError
from core.study import Study
from core.study.figures import FigureSpec
from vowelgui.views.figure import TICK_SIZE, Axis, Entry, Figure, Plot

if TYPE_CHECKING:
    import pandas as pd

    from core.results import Results

MOST_PANELS = 64
# In cm at 8 points: the tallest that plots may be on a journal's page, and the width that a panel would like.
TALLEST, _GOOD_WIDTH, _WIDTH_OF_FEW = 21.0, 3.9, 7.0
# A plot narrower than this, in pixels, shows little.
_LEAST_ROOM = 75


class Material(NamedTuple):
    study: Study
    prepared: Prepared
    results: "Results | None" = None


class Drawing(NamedTuple):
    figure: Figure
    # A table that is large comes as the function that makes it, since a preview has no use for it.
    numbers: "pd.DataFrame | Callable[[], pd.DataFrame]"
    notes: list[str]

    @property
    def table(self) -> "pd.DataFrame":
        """The numbers that were drawn."""
        return self.numbers() if callable(self.numbers) else self.numbers


class NeedsTraining(InputError):
    """A figure is of results, and there are none yet."""


def pixels(spec: FigureSpec, cm: float) -> float:
    """Return a length on paper in a figure's pixels, which grow with its text."""
    return cm / 2.54 * 72 * TICK_SIZE / spec.size


def centimetres(spec: FigureSpec, length: float) -> float:
    return length / pixels(spec, 1)


class Grid(NamedTuple):
    """Panels in rows."""

    columns: int
    # Of them all, in cm.
    width: float
    height: float
    # About what is left for each plot, in pixels.
    room: tuple[float, float]

    @classmethod
    def of(cls, spec: FigureSpec, count: int, columns: int = 0, own_axes: bool = False, shape: float = 0.85) -> "Grid":
        """Lay out so many panels, of `shape` height to width, in so many columns or as suits the page."""
        if count > MOST_PANELS:
            raise InputError(f"That would be {count:,} panels. A figure has at most {MOST_PANELS}.")
        scale, margin = spec.size / 8, centimetres(spec, 40)

        def grid(columns: int) -> "Grid":
            rows = -(-count // columns)
            beside = margin * (0.5 + 0.75 * columns if own_axes else 0.85 + 0.25 * columns)
            around = margin * (0.3 + (0.8 + 0.4 * (count > 1)) * rows if own_axes else 0.8 + 0.6 * rows)
            width = max(spec.width - beside, 0.1) / columns
            height = spec.height or min(rows * width * shape + around, max(TALLEST * scale, 0.9 * spec.width))
            height = min(height, 0.72 * spec.width + 1.4) if count == 1 and not spec.height else height
            return cls(
                columns, spec.width, height, (pixels(spec, width), pixels(spec, max(height - around, 0.1) / rows))
            )

        def misfit(each: "Grid") -> float:
            wanted = max(spec.width / count**0.58, (_GOOD_WIDTH if count > 3 else _WIDTH_OF_FEW) * scale)
            cramped = max(np.log(_LEAST_ROOM / each.room[0]), 0)
            squashed = abs(np.log(max(each.room[1], 1) / each.room[0] / shape))
            return (
                abs(np.log(spec.width / each.columns / wanted))
                + 2 * (squashed + cramped)
                + 2.5 * (-count % each.columns) / count
            )

        return grid(columns) if columns else min(map(grid, range(1, count + 1)), key=misfit)

    def figure(self, plots: Sequence[Plot], legend: Sequence[Entry] = ()) -> Figure:
        """Put the plots together. An axis that a plot shares with its neighbour is labelled only at the outside."""
        shown = []
        for i, plot in enumerate(plots):
            below = plots[i + self.columns].x if i + self.columns < len(plots) else None
            left = plots[i - 1].y if i % self.columns else None
            shown.append(replace(plot, x=_beside(plot.x, below), y=_beside(plot.y, left)))
        return Figure(shown, (1,) * self.columns, legend, print_size=(self.width, self.height))


def limited(axis: Axis, limits: tuple[float, ...]) -> Axis:
    """Give an axis the typed ends, in the order in which they were typed."""
    if len(set(limits)) < 2:
        return axis
    return axis._replace(start=limits[0], end=limits[1])


def _beside(axis: Axis, neighbour: Axis | None) -> Axis:
    if axis == neighbour:
        return axis.unlabelled()
    return axis._replace(title="") if neighbour and neighbour.title == axis.title else axis
