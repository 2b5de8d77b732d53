"""pyqtgraph's axis, with a true minus sign and with names that slant where they would collide."""

import html

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from vowelgui.live.style import colour, font, pen, text_width
from vowelgui.views.colours import Theme, resolve
from vowelgui.views.figure import LONGEST_LABEL, TICK_SIZE, Axis
from vowelgui.views.marks import Frame

_LINE = 16


class PlotAxis(pg.AxisItem):
    def __init__(self, orientation: str) -> None:
        super().__init__(orientation, maxTickLength=0)
        self.enableAutoSIPrefix(False)
        self.setZValue(-1000)
        self.setTickDensity(1.25)
        self.setStyle(maxTickLevel=0, tickAlpha=255, hideOverlappingLabels=False, tickTextOffset=4)
        self.label.setFont(font(TICK_SIZE))
        self._angle = 0.0
        self._shown: object = None

    def show_axis(self, axis: Axis, frame: Frame, theme: Theme) -> None:
        """Show an axis along one side of a frame, and take the room that its labels need."""
        is_across = self.orientation == "bottom"
        length = frame.width if is_across else frame.height
        if (axis, length, theme) == self._shown:
            return
        self._shown = axis, length, theme
        self._angle = axis.slant(length, text_width) if is_across else 0
        size = TICK_SIZE
        if axis.ticks and not axis.grid:
            size = int(np.clip(length / len(axis.ticks) - 1, 8, TICK_SIZE - (is_across and not self._angle)))
        ticks = axis.ticks and [(at, frame.elided(label, LONGEST_LABEL, size)) for at, label in axis.ticks]
        self.setTicks(None if axis.ticks is None else [_thinned(ticks or [], length, size, axis.grid)])
        self.setStyle(showValues=axis.labelled, tickFont=font(size))
        self.setPen(pen("border", theme, alpha=0 if axis.ticks == () else 1))
        self.setTickPen(pen("grid", theme))
        self.setTextPen(colour("muted" if axis.grid else "text", theme))
        self.setGrid(255 if axis.grid else False)
        # The title is the one text that pyqtgraph takes as HTML.
        title = html.escape(frame.elided(axis.title, length + 90, TICK_SIZE))
        self.setLabel(title, color=resolve("text", theme))

        names = [label for _, label in ticks or ()] or self._sample_labels(axis)
        widest = max(text_width(label, size, False) for label in sorted(names, key=len)[-4:])
        room = _LINE + 1 if axis.title else 1
        if not is_across:
            self.setWidth(room + widest + 7 if axis.labelled else room)
        elif self._angle and axis.labelled:
            self.setHeight(room + widest * np.sin(np.radians(self._angle)) + 12)
        else:
            self.setHeight(room + _LINE + 1 if axis.labelled else room)

    def forget(self) -> None:
        """Have the next axis laid out anew, even if it is the same."""
        self._shown = None

    def boundingRect(self) -> QRectF:
        """pyqtgraph leaves out a label that crosses this, as one at the very end of the axis would."""
        reach = LONGEST_LABEL / 2 if self.orientation == "bottom" else 0
        return QRectF(super().boundingRect()).adjusted(-reach, -_LINE / 2, reach, _LINE / 2)

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        decimals = max(0, -int(np.floor(np.log10(spacing) + 1e-9)))
        if round(spacing, decimals) != round(spacing, decimals + 1):
            decimals += 1
        return [f"{value:z.{decimals}f}".replace("-", "−") for value in values]

    def drawPicture(self, painter: QPainter, line: tuple, ticks: list, labels: list) -> None:
        super().drawPicture(painter, line, ticks, [] if self._angle else labels)
        if not self._angle:
            return
        painter.setClipping(False)
        for rect, _, text in labels:
            painter.save()
            painter.translate(rect.center().x(), rect.top() + 3)
            painter.rotate(-self._angle)
            painter.drawText(QPointF(-painter.fontMetrics().horizontalAdvance(text), 4), text)
            painter.restore()

    def _sample_labels(self, axis: Axis) -> list[str]:
        """Return labels as wide as any that round numbers will give. The width stays so while the plot is panned."""
        return [
            "000",
            *self.tickStrings([axis.start, axis.end], 1, 10 ** np.floor(np.log10(abs(axis.end - axis.start) / 3))),
        ]


def _thinned(ticks: list[tuple[float, str]], length: float, size: float, are_numbers: bool) -> list[tuple[float, str]]:
    """Keep every few names, where even the smallest type would not hold them all."""
    return ticks if are_numbers else ticks[:: int(np.ceil((size - 1) * len(ticks) / length)) or 1]
