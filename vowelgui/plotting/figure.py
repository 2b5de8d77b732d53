"""What a figure is made of. It knows no size, theme or device."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from vowelgui.plotting.canvas import Canvas, Frame

# Figures are laid out in pixels of this size, whatever their resolution.
PIXELS_PER_INCH = 96


class Axis(NamedTuple):
    # The values at the left and right, or at the bottom and top. Either may be the greater.
    start: float = 0
    end: float = 1
    title: str = ""
    # Positions and labels. None picks round numbers.
    ticks: tuple[tuple[float, str], ...] | None = None
    grid: bool = True
    labelled: bool = True

    @classmethod
    def around(cls, values: np.ndarray, title: str = "", reverse: bool = False, least: float = 0) -> "Axis":
        low, high = (float(np.nanmin(values)), float(np.nanmax(values))) if np.isfinite(values).any() else (0, 1)
        margin = max(0.05 * (high - low), (least - (high - low)) / 2) or 1
        return cls(high + margin, low - margin, title) if reverse else cls(low - margin, high + margin, title)

    @classmethod
    def of_categories(cls, names: Sequence[str], title: str = "", reverse: bool = False) -> "Axis":
        ends = (len(names) - 0.5, -0.5) if reverse else (-0.5, len(names) - 0.5)
        return cls(*ends, title, tuple(enumerate(names)), grid=False)


NO_AXIS = Axis(ticks=(), grid=False)


class Layer(NamedTuple):
    # A long drawing is a generator that yields between strokes, so that a screen can spread it over several frames.
    draw: Callable[[Canvas], Iterator[None] | None]
    # With a key, the screen keeps the drawing until the key or the zoom changes.
    key: Hashable = None
    opacity: float = 1.0
    # Shows the drawing only to the left of this x.
    until: float | None = None
    # A selection or a cursor is no part of an exported figure.
    exported: bool = True


class Target(NamedTuple):
    """What lies under the pointer."""

    text: str = ""
    vowel: str | None = None
    # A token's position in its dataset.
    token: int | None = None
    # Any other meaning, for the tab that shows the figure.
    value: object = None


@dataclass(frozen=True)
class Plot:
    x: Axis
    y: Axis
    layers: Sequence[Layer]
    title: str = ""
    caption: str = ""
    # From the plot's frame and a position in pixels.
    pick: Callable[[Frame, float, float], Target | None] | None = None
    zooms: bool = False


class Entry(NamedTuple):
    label: str
    colour: str
    # A shape of `Canvas.marker`.
    shape: str = "circle"


@dataclass(frozen=True)
class Figure:
    plots: Sequence[Plot] = ()
    # The relative width of each column of plots.
    columns: Sequence[float] = (1,)
    legend: Sequence[Entry] = ()
    # The window's row of vowels stands in for some legends; an exported figure always has its own.
    legend_on_screen: bool = True
    # Shown in place of plots.
    message: str = ""
    # The width and height that it needs to be readable.
    least_size: tuple[int, int] = (0, 0)
    # The width and height in cm that an export starts from.
    print_size: tuple[int, int] = (17, 12)
