"""Marks placed by pixels, for a drawing that is laid out like a table and not on axes."""

import textwrap
from collections.abc import Iterable

import numpy as np

from vowelgui.views.marks import Area, Boxes, Frame, Line, Mark, Text, Texts

# Outlines round their centres, in pixels. Drawn, they look the same whatever fonts a machine has.
_ARROW = np.array([(0, -7), (4.5, -1), (1.3, -1), (1.3, 7), (-1.3, 7), (-1.3, -1), (-4.5, -1)])
_SIGNS = {
    "up": _ARROW,
    "down": -_ARROW,
    "tick": np.array([(-5, 0.5), (-3.6, -0.9), (-1.6, 1.6), (3.8, -5.5), (5.3, -4.3), (-1.5, 5)]),
    "hand": np.array([
        (-10, -3), (-7, -3), (-4.5, -5.5), (-1.5, -6.5), (-0.5, -5.5), (-2, -3.8), (9, -3.8), (10, -2.6), (9, -1.4),
        (2.5, -1.4), (3.6, -0.2), (2.2, 1), (3, 2.2), (1.4, 3.3), (1.8, 4.6), (0, 5.8), (-5, 5.6), (-7, 4), (-10, 4),
    ]),
}  # fmt: skip


def in_one_line(items: Iterable[str]) -> str:
    """List some items so that a paragraph breaks only between them."""
    return ", ".join(item.replace(" ", "\N{NO-BREAK SPACE}") for item in items)


class Sketch:
    def __init__(self, frame: Frame) -> None:
        self.frame = frame
        self._shapes: list[Mark] = []
        self._rules: list[list[float]] = []
        self._texts: list[Text] = []

    def marks(self) -> list[Mark]:
        px, py = np.array(self._rules).reshape(-1, 2).T
        return [*self._shapes, Line(*self.frame.values(px, py), "border"), Texts(self._texts)]

    def text(
        self, x: float, y: float, text: str, colour: str = "text", size: float = 11, bold: bool = False,
        align: float = 0.5, room: float = np.inf,
    ) -> None:  # fmt: skip
        """Add a text, cut short if it is wider than the room."""
        words = self.frame.elided(text, room, size, bold)
        self._texts.append(Text(*self.frame.values(x, y), words, colour, size, bold, align))

    def fitted(
        self, x: float, y: float, text: str, colour: str, size: int, room: float, bold: bool = False, align: float = 0.5
    ) -> None:
        """Add a text that shrinks to the room before it is cut short."""
        while size > self.frame.least_text and self.frame.text_width(text[:300], size, bold) > room - 2:
            size -= 1
        self.text(x, y, text, colour, size, bold, align, room + 1)

    def paragraph(self, top: float, text: str, colour: str = "text", size: float = 11) -> float:
        """Add a text that wraps at the frame's width, and return where it ends."""
        for line in self._wrapped(text, size):
            self.text(self.frame.left + 1, top + size / 2 + 1, line, colour, size, align=0)
            top += size + 3
        return top

    def height(self, text: str, size: float = 11) -> float:
        """Return the height that a paragraph would take."""
        return len(self._wrapped(text, size)) * (size + 3)

    def rule(self, x0: float, y0: float, x1: float, y1: float) -> None:
        """Add a thin line, on whole pixels so that it is sharp."""
        self._rules += [[round(x) + 0.5, round(y) + 0.5] for x, y in ((x0, y0), (x1, y1))] + [[np.nan, np.nan]]

    def box(self, x0: float, x1: float, y0: float, y1: float, colour: str, alpha: float) -> None:
        x, y = self.frame.values([x0, x1], [y0, y1])
        self._shapes.append(Boxes(x[:1], x[1:], y[:1], y[1:], [colour], alpha=alpha))

    def sign(self, name: str, x: float, y: float, colour: str = "text") -> None:
        """Add a "hand", a "tick", or an arrow "up" or "down"."""
        self._shapes.append(Area(*self.frame.values(*(_SIGNS[name] + (x, y)).T), colour))

    def _wrapped(self, text: str, size: float) -> list[str]:
        letters = int(0.95 * len(text) * self.frame.width / max(self.frame.text_width(text, size, False), 1))
        return textwrap.wrap(text, max(letters, 10))
