"""What a plot can show, as plain arrays. Positions are in the plot's own units, and sizes in pixels.

The screen and the files each draw the kinds in this module. Any other mark turns into these once its frame is known.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from vowelgui.views.colours import Theme, resolve, rgb

# Figures are laid out in pixels of this size, whatever their resolution.
PIXELS_PER_INCH = 96
# The first differ most.
SHAPES = (
    "circle", "triangle", "square", "diamond", "down", "cross", "plus", "star", "left", "right", "pentagon", "hexagon",
)  # fmt: skip
DASHES: tuple[tuple[float, ...], ...] = ((), (4, 2), (1.2, 1.5), (5, 2, 1.2, 2), (8, 3))


class Frame(NamedTuple):
    """A plot's place in pixels from the top left, and the values at its edges."""

    left: float
    top: float
    width: float
    height: float
    # At the left and right, and at the bottom and top.
    x: tuple[float, float]
    y: tuple[float, float]
    # The width of a text at a size, plain or bold.
    text_width: Callable[[str, float, bool], float]
    # No text is drawn smaller than this.
    least_text: float = 8

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    def px(self, x: Any) -> Any:
        return self.left + (x - self.x[0]) * (self.width / (self.x[1] - self.x[0]))

    def py(self, y: Any) -> Any:
        return self.top + (y - self.y[1]) * (self.height / (self.y[0] - self.y[1]))

    def values(self, px: Any, py: Any) -> tuple[Any, Any]:
        """Return the x and y at some pixels."""
        across, down = (np.asarray(px) - self.left) / self.width, (np.asarray(py) - self.top) / self.height
        return self.x[0] + across * (self.x[1] - self.x[0]), self.y[1] + down * (self.y[0] - self.y[1])

    def contains(self, px: float, py: float) -> bool:
        return self.left <= px <= self.right and self.top <= py <= self.bottom

    def elided(self, text: str, room: float, size: float, bold: bool = False) -> str:
        """Cut a text short if it is wider than the room."""
        text = text[:300]
        width = self.text_width(text, size, bold)
        return text if width <= room else text[: max(int(len(text) * room / width) - 1, 1)].rstrip() + "…"


@dataclass(frozen=True, eq=False)
class Mark:
    _: KW_ONLY
    alpha: float = 1.0
    # Marks with equal keys look the same, so the screen need not draw the second.
    key: Hashable = None
    # A selection or a cursor is no part of an exported figure.
    on_paper: bool = True

    def in_frame(self, frame: Frame) -> Sequence["Mark"]:
        """Return the marks of this module that draw it in a frame."""
        return [self]


@dataclass(frozen=True, eq=False)
class Points(Mark):
    x: ArrayLike
    y: ArrayLike
    # One for all, or a palette that `codes` index.
    colours: str | Sequence[str]
    size: float = 8
    # One of SHAPES.
    shape: str = "circle"
    codes: np.ndarray | None = None
    is_open: bool = False
    # A rim in the ground's colour sets it off from what lies beneath.
    has_rim: bool = False

    @property
    def palette(self) -> Sequence[str]:
        return [self.colours] if isinstance(self.colours, str) else self.colours


@dataclass(frozen=True, eq=False)
class Line(Mark):
    """NaN breaks it."""

    x: ArrayLike
    y: ArrayLike
    colour: str
    width: float = 1
    # Lengths of dashes and gaps, in widths.
    dashes: tuple[float, ...] = ()


@dataclass(frozen=True, eq=False)
class Bundle(Mark):
    """Many lines over the same x."""

    x: np.ndarray
    # Lines × points.
    y: np.ndarray
    colours: Sequence[str]
    width: float = 1
    # Of each line where it crosses others. `alpha` fades them all together, and is no part of the key.
    line_alpha: float = 1
    # Shows them only to the left of this x, which is no part of the key either.
    until: float | None = None


@dataclass(frozen=True, eq=False)
class Area(Mark):
    """A filled polygon."""

    x: ArrayLike
    y: ArrayLike
    colour: str


@dataclass(frozen=True, eq=False)
class Boxes(Mark):
    x0: ArrayLike
    x1: ArrayLike
    y0: ArrayLike
    y1: ArrayLike
    colours: Sequence[str]


@dataclass(frozen=True, eq=False)
class Image(Mark):
    """A grid of cells, each one of the palette's colours at some strength from 0 to 1."""

    codes: np.ndarray
    strength: np.ndarray
    palette: Sequence[str]
    # From the first column to the last, and from the first row to the last.
    x: tuple[float, float]
    y: tuple[float, float]

    def rgba(self, theme: Theme) -> np.ndarray:
        colours = np.array([rgb(resolve(colour, theme)) for colour in self.palette], np.uint8)
        return np.dstack([colours[self.codes], np.rint(255 * self.strength).astype(np.uint8)])


class Text(NamedTuple):
    """One of `Texts`. It is always plain, never markup."""

    x: float
    y: float
    text: str
    colour: str = "text"
    size: float = 11
    bold: bool = False
    # From 0, starting at the point, to 1, ending there.
    align: float = 0.5
    # In an outline, which keeps it readable over whatever lies beneath.
    is_boxed: bool = False
    # On a patch of the ground's colour, which does the same in less room.
    is_backed: bool = False


@dataclass(frozen=True, eq=False)
class Texts(Mark):
    texts: Sequence[Text]
