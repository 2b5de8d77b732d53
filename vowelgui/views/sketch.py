"""Marks placed by pixels, for a drawing that is laid out like a table and not on axes."""

import textwrap

import numpy as np
from numpy.typing import ArrayLike

from vowelgui.views.marks import Area, Boxes, Frame, Line, Mark, Text, Texts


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

    def paragraph(self, top: float, text: str, colour: str = "text", size: float = 11) -> float:
        """Add a text that wraps at the frame's width, and return where it ends."""
        letters = int(0.96 * len(text) * self.frame.width / max(self.frame.text_width(text, size, False), 1))
        for line in textwrap.wrap(text, max(letters, 10)):
            self.text(self.frame.left + 1, top + size / 2 + 1, line, colour, size, align=0)
            top += size + 3
        return top

    def rule(self, x0: float, y0: float, x1: float, y1: float) -> None:
        """Add a thin line, on whole pixels so that it is sharp."""
        self._rules += [[round(x) + 0.5, round(y) + 0.5] for x, y in ((x0, y0), (x1, y1))] + [[np.nan, np.nan]]

    def box(self, x0: float, x1: float, y0: float, y1: float, colour: str, alpha: float) -> None:
        x, y = self.frame.values([x0, x1], [y0, y1])
        self._shapes.append(Boxes(x[:1], x[1:], y[:1], y[1:], [colour], alpha=alpha))

    def polygon(self, x: ArrayLike, y: ArrayLike, colour: str) -> None:
        self._shapes.append(Area(*self.frame.values(x, y), colour))
