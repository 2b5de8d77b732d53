"""Drawing in a plot's own coordinates, with widths and sizes in pixels.

Points are mapped to pixels before they reach the painter, so no pen is cosmetic and widths scale with an export.
Text is only ever drawn as plain text.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from pyqtgraph.functions import create_qpolygonf, ndarray_from_qpolygonf
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QImage, QPaintEngine, QPainter, QPen, QPolygonF

from vowelgui.plotting.colours import Theme, resolve

_SHAPES = {
    "square": [(-0.85, -0.85), (0.85, -0.85), (0.85, 0.85), (-0.85, 0.85)],
    "diamond": [(0, -1.2), (1.2, 0), (0, 1.2), (-1.2, 0)],
    "triangle": [(0, -1.2), (1.1, 0.8), (-1.1, 0.8)],
    "line": [(-1.4, -0.3), (1.4, -0.3), (1.4, 0.3), (-1.4, 0.3)],
}


class Frame(NamedTuple):
    """A plot's place in pixels, and the values at its edges."""

    left: float
    top: float
    width: float
    height: float
    x: tuple[float, float]
    y: tuple[float, float]

    @classmethod
    def of_pixels(cls, left: float, top: float, width: float, height: float) -> "Frame":
        return cls(left, top, width, height, (left, left + width), (top + height, top))

    @property
    def rect(self) -> QRectF:
        return QRectF(*self[:4])

    def px(self, x: Any) -> Any:
        return self.left + (x - self.x[0]) * (self.width / (self.x[1] - self.x[0]))

    def py(self, y: Any) -> Any:
        return self.top + (y - self.y[1]) * (self.height / (self.y[0] - self.y[1]))

    def values(self, px: float, py: float) -> tuple[float, float]:
        across, down = (px - self.left) / self.width, (py - self.top) / self.height
        return self.x[0] + across * (self.x[1] - self.x[0]), self.y[1] + down * (self.y[0] - self.y[1])


def font(size: float, bold: bool = False) -> QFont:
    result = QFont()
    result.setPixelSize(max(1, round(size)))
    result.setBold(bool(bold))
    return result


def text_width(text: str, size: float, bold: bool = False) -> float:
    return QFontMetricsF(font(size, bold)).horizontalAdvance(text)


@dataclass
class Canvas:
    painter: QPainter
    frame: Frame
    theme: Theme

    def in_pixels(self) -> "Canvas":
        return Canvas(self.painter, Frame.of_pixels(*self.frame[:4]), self.theme)

    def colour(self, name: str, alpha: float = 1.0, as_text: bool = False) -> QColor:
        colour = QColor(resolve(name, self.theme, as_text))
        colour.setAlphaF(alpha)
        return colour

    def line(self, x: Any, y: Any, colour: str, width: float = 1, alpha: float = 1, dashed: bool = False) -> None:
        pen = self._pen(colour, width, alpha)
        if dashed:
            pen.setDashPattern([4, 4])
        self.painter.setPen(pen)
        self.painter.drawPolyline(self._polygon(x, y))

    def area(self, x: Any, y: Any, colour: str, alpha: float) -> None:
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(self.colour(colour, alpha))
        self.painter.drawPolygon(self._polygon(x, y))

    def box(self, x0: float, x1: float, y0: float, y1: float, colour: str, alpha: float = 1) -> None:
        self.painter.fillRect(self._rect(x0, x1, y0, y1), self.colour(colour, alpha))

    def dots(self, x: Any, y: Any, colour: str, size: float, alpha: float = 1) -> None:
        self.painter.setPen(self._pen(colour, size, alpha))
        self.painter.drawPoints(self._polygon(x, y))

    def rings(self, x: np.ndarray, y: np.ndarray, colour: str, size: float) -> None:
        self.painter.setPen(self._pen(colour, 0.8, 0.6))
        self.painter.setBrush(Qt.BrushStyle.NoBrush)
        for px, py in zip(self.frame.px(x).tolist(), self.frame.py(y).tolist(), strict=True):
            self.painter.drawEllipse(QPointF(px, py), size / 2, size / 2)

    def arrow(self, x: np.ndarray, y: np.ndarray, colour: str, alpha: float) -> None:
        """Through the points that are numbers, with its head at the last."""
        path = (self.frame.px(x) + 1j * self.frame.py(y))[np.isfinite(x + y)]
        if len(path) < 2:
            return
        pixels = self.in_pixels()
        head = path[-1] + np.exp(1j * np.angle(path[-1] - path[-2])) * np.array([5, -5 + 5j, -5 - 5j])
        pixels.line(path.real, path.imag, "ground", 4.5, 0.7 * alpha)
        pixels.line(path.real, path.imag, colour, 2.4, alpha)
        pixels.area(head.real, head.imag, colour, alpha)

    def marker(self, x: float, y: float, colour: str, size: float = 8, shape: str = "circle") -> None:
        """A shape that starts with "open " is only outlined."""
        if not shape:
            return
        centre, radius, is_open = QPointF(self.frame.px(x), self.frame.py(y)), size / 2, shape.startswith("open ")
        self.painter.setPen(self._pen(colour, 1.3, 1) if is_open else QPen(Qt.PenStyle.NoPen))
        self.painter.setBrush(self.colour(colour, 0 if is_open else 1))
        if corners := _SHAPES.get(shape.removeprefix("open ")):
            self.painter.drawPolygon([centre + QPointF(*corner) * radius for corner in corners])
        else:
            self.painter.drawEllipse(centre, radius, radius)

    def image(self, rgba: np.ndarray, x0: float, x1: float, y0: float, y1: float) -> None:
        """The first row lies at `y0`, and the first column at `x0`."""
        flip_x, flip_y = self.frame.px(x0) > self.frame.px(x1), self.frame.py(y0) > self.frame.py(y1)
        rgba = rgba[:: -1 if flip_y else 1, :: -1 if flip_x else 1]
        if self.painter.paintEngine().type() != QPaintEngine.Type.Raster:
            # Viewers of SVG and PDF smooth an image, which would blur the edges of a few large bins.
            rgba = rgba.repeat(max(1, 800 // len(rgba)), 0).repeat(max(1, 800 // rgba.shape[1]), 1)
        rgba = np.ascontiguousarray(rgba)
        image = QImage(rgba.data, rgba.shape[1], len(rgba), rgba.strides[0], QImage.Format.Format_RGBA8888)
        self.painter.drawImage(self._rect(x0, x1, y0, y1), image.copy())

    def text(
        self,
        x: float,
        y: float,
        text: str,
        colour: str = "text",
        size: float = 11,
        bold: bool = False,
        align: float = 0.5,
        room: float = 1e6,
        angle: float = 0,
    ) -> None:
        """`align` runs from 0, starting at the point, to 1, ending there. Text wider than `room` is cut short."""
        painter, face = self.painter, font(size, bold)
        metrics = QFontMetricsF(face)
        text = metrics.elidedText(text[:300], Qt.TextElideMode.ElideRight, room)
        painter.save()
        painter.translate(self.frame.px(x), self.frame.py(y))
        painter.rotate(-angle)
        painter.setFont(face)
        painter.setPen(self.colour(colour, as_text=True) if colour != "white" else QColor("white"))
        painter.drawText(QPointF(-float(align) * metrics.horizontalAdvance(text), 0.36 * size), text)
        painter.restore()

    def paragraph(self, rect: QRectF, text: str, colour: str, size: float, centred: bool = False) -> None:
        self.painter.setFont(font(size))
        self.painter.setPen(self.colour(colour))
        flags = Qt.AlignmentFlag.AlignCenter if centred else Qt.AlignmentFlag.AlignLeft
        self.painter.drawText(rect, flags.value | Qt.TextFlag.TextWordWrap.value, text)

    def badge(self, x: float, y: float, text: str, colour: str, size: float, alpha: float = 1) -> None:
        """A label that stays readable over whatever lies beneath."""
        rect = badge_rect(self.frame.px(x), self.frame.py(y), text, size)
        self.painter.save()
        self.painter.setOpacity(alpha)
        self.painter.setPen(self._pen(colour, 1.2, 1))
        self.painter.setBrush(self.colour("ground", 0.9))
        self.painter.drawRoundedRect(rect, rect.height() / 2, rect.height() / 2)
        self.text(x, y, text, colour, size, bold=True, room=90)
        self.painter.restore()

    def _pen(self, colour: str, width: float, alpha: float) -> QPen:
        style = Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.BevelJoin
        return QPen(self.colour(colour, alpha), width, *style)

    def _polygon(self, x: Any, y: Any) -> QPolygonF:
        polygon = create_qpolygonf(len(x))
        points = ndarray_from_qpolygonf(polygon)
        points[:, 0], points[:, 1] = self.frame.px(np.asarray(x)), self.frame.py(np.asarray(y))
        return polygon

    def _rect(self, x0: float, x1: float, y0: float, y1: float) -> QRectF:
        frame = self.frame
        return QRectF(QPointF(frame.px(x0), frame.py(y0)), QPointF(frame.px(x1), frame.py(y1))).normalized()


def badge_rect(px: float, py: float, text: str, size: float) -> QRectF:
    height = size + 5
    width = max(height, min(text_width(text, size, bold=True), 90) + 7)
    return QRectF(px - width / 2, py - height / 2, width, height)
