"""What a figure is made of. It knows no size, theme or device."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from vowelgui.views.marks import Frame, Mark

# Text sizes, and the widest that a label along an axis may be, in pixels.
TICK_SIZE, TITLE_SIZE, LONGEST_LABEL = 11, 12, 150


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
        """Return an axis that holds the values with a margin, and spans at least so much."""
        finite = values[np.isfinite(values)]
        low, high = (float(finite.min()), float(finite.max())) if len(finite) else (0, 1)
        # Values that differ only by rounding are one value.
        span = 0 if np.isclose(low, high, rtol=1e-9) else high - low
        margin = max(0.05 * span, (least - span) / 2) or 1
        return cls(high + margin, low - margin, title) if reverse else cls(low - margin, high + margin, title)

    @classmethod
    def of_categories(cls, names: Sequence[str], title: str = "", reverse: bool = False) -> "Axis":
        """Return an axis with the names at 0, 1, 2 and so on."""
        ends = (len(names) - 0.5, -0.5) if reverse else (-0.5, len(names) - 0.5)
        return cls(*ends, title, tuple(enumerate(names)), grid=False)

    def unlabelled(self) -> "Axis":
        """Return the axis for a plot whose neighbour has its labels."""
        return self._replace(title="", labelled=False)

    def slant(self, length: float, text_width: Callable[[str, float, bool], float]) -> float:
        """Return the angle at which the names along a horizontal axis of this length keep clear of each other."""
        if not self.ticks or self.grid:
            return 0
        room = length / len(self.ticks)
        if text_width(max((label for _, label in self.ticks), key=len), TICK_SIZE - 1, False) * 1.1 + 3 <= room:
            return 0
        return 90 if room < 17 else 40


NO_AXIS = Axis(ticks=(), grid=False, labelled=False)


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
    marks: Sequence[Mark]
    title: str = ""
    caption: str = ""
    # From the plot's frame and a position in pixels.
    pick: Callable[[Frame, float, float], Target | None] | None = None
    zooms: bool = False


class Entry(NamedTuple):
    """A line of a legend."""

    label: str
    colour: str
    # A shape of `Points`, "line", or nothing.
    shape: str = "circle"
    is_open: bool = False
    dashes: tuple[float, ...] = ()
    # Whether its shape stands on a line. Only a file draws that.
    has_line: bool = False


@dataclass(frozen=True)
class Figure:
    plots: Sequence[Plot] = ()
    # The relative width of each column of plots.
    columns: Sequence[int] = (1,)
    legend: Sequence[Entry] = ()
    # The window's row of vowels stands in for some legends; an exported figure always has its own.
    legend_on_screen: bool = True
    # What it is of, where the window says that elsewhere. An exported figure has it as a heading.
    subject: str = ""
    # Shown in place of plots.
    message: str = ""
    # The width and height that it needs to be readable.
    least_size: tuple[int, int] = (0, 0)
    # The width and height in cm that an export starts from.
    print_size: tuple[float, float] = (17, 12)
