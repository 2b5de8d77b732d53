"""How a figure's pixels and colours come out in print."""

from dataclasses import dataclass

from vowelgui.paper.fonts import width_per_size
from vowelgui.views.colours import LIGHT, resolve, rgb
from vowelgui.views.figure import TICK_SIZE

LEAST_POINTS = 7
# Paper wants more contrast than a screen.
_INKS = {"text": "#000000", "muted": "#555555", "grid": "#ececec"}


@dataclass(frozen=True)
class Press:
    """The whole figure is scaled so that its usual text has `size` points."""

    fonts: tuple[str, ...]
    size: float
    is_grey: bool

    def points(self, pixels: float) -> float:
        return pixels * self.size / TICK_SIZE

    @property
    def least_text(self) -> float:
        """The smallest size of a text, in pixels."""
        return TICK_SIZE * LEAST_POINTS / self.size

    def font_size(self, pixels: float) -> float:
        return max(self.points(pixels), LEAST_POINTS)

    def text_width(self, text: str, size: float, bold: bool) -> float:
        return max(size, self.least_text) * width_per_size(text, bold, self.fonts)

    def ink(self, colour: str, as_text: bool = False) -> str:
        code = _INKS.get(colour) or resolve(colour, LIGHT, as_text)
        if not self.is_grey:
            return code
        red, green, blue = rgb(code)
        return "#" + 3 * f"{round(0.299 * red + 0.587 * green + 0.114 * blue):02x}"
