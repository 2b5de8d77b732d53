"""The one item of our own: a heavy drawing that is kept as an image.

Hundreds of curve items cost a frame over ten times as much, and a scatter item of 100,000 tokens stalls the window
for a third of a second. docs/performance.md has the first figure.
"""

import time
from collections.abc import Iterator

import numpy as np
import pyqtgraph as pg
from pyqtgraph.functions import create_qpolygonf, ndarray_from_qpolygonf
from PySide6.QtCore import QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QImage, QPainter, QPen, QPolygonF, QTransform

from vowelgui.live.pacing import turn_deadline
from vowelgui.live.style import colour
from vowelgui.views.colours import Theme
from vowelgui.views.marks import Bundle, Frame, Points

# A turn of the event loop spends this long on the drawing, and leaves the rest to the next.
# However late its turn, it draws for this long, so that a small drawing is never seen half done.
_LEAST_SECONDS = 0.003
_DOTS_PER_STROKE = 2000


class KeptDrawing(pg.GraphicsObject):
    """Draws a mark a little at a time. Playback then only uncovers more of the image."""

    def __init__(self) -> None:
        super().__init__()
        self._image, self._place, self._bounds, self._width = QImage(), QPointF(), QRectF(), 0.0
        self._drawn_for: object = None
        self._painter = QPainter()
        self._strokes: Iterator[None] = iter(())
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(self._draw_more)

    @property
    def is_drawn(self) -> bool:
        return not self._timer.isActive()

    def show_mark(self, mark: Bundle | Points, frame: Frame, theme: Theme) -> None:
        ratio = self.getViewWidget().devicePixelRatioF()
        wanted = mark if mark.key is None else mark.key, frame, theme, ratio
        if wanted != self._drawn_for:
            self._drawn_for, self._place = wanted, QPointF(round(frame.left), round(frame.top))
            self.prepareGeometryChange()
            self._bounds = QRectF(QPointF(frame.x[0], frame.y[0]), QPointF(frame.x[1], frame.y[1])).normalized()
            size = round(frame.width * ratio), round(frame.height * ratio)
            self._image = QImage(*size, QImage.Format.Format_ARGB32_Premultiplied)
            self._image.setDevicePixelRatio(ratio)
            self._image.fill(0)
            own = frame._replace(left=0, top=0)
            self._strokes = self._lines(mark, own, theme) if isinstance(mark, Bundle) else self._dots(mark, own, theme)
            self._draw_more()
        until = mark.until if isinstance(mark, Bundle) else None
        self._width = frame.width if until is None else float(np.clip(frame.px(until) - frame.left, 0, frame.width))
        self.update()

    def release(self) -> None:
        """Let go of the image and the data behind it."""
        self._timer.stop()
        self._image, self._drawn_for, self._strokes = QImage(), None, iter(())

    def boundingRect(self) -> QRectF:
        return self._bounds

    def paint(self, painter: QPainter, *_: object) -> None:
        # Qt takes a part with no width for the whole image.
        if self._width < 1:
            return
        painter.setWorldTransform(QTransform())
        shown = QRectF(0, 0, self._width * self._image.devicePixelRatio(), self._image.height())
        painter.drawImage(self._place, self._image, shown)

    def _draw_more(self) -> None:
        deadline = max(turn_deadline(), time.perf_counter() + _LEAST_SECONDS)
        self._timer.stop()
        self._painter.begin(self._image)
        self._painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        try:
            for _ in self._strokes:
                if time.perf_counter() > deadline:
                    self._timer.start()
                    break
        finally:
            self._painter.end()
        self.update()

    def _lines(self, mark: Bundle, frame: Frame, theme: Theme) -> Iterator[None]:
        x = frame.px(mark.x)
        for y, name in zip(mark.y, mark.colours, strict=True):
            self._painter.setPen(QPen(colour(name, theme, mark.line_alpha), mark.width))
            self._painter.drawPolyline(_polygon(x, frame.py(y)))
            yield

    def _dots(self, mark: Points, frame: Frame, theme: Theme) -> Iterator[None]:
        """Each stroke takes the next dots in their own order, so that no colour ends up on top of all others."""
        x, y = np.asarray(mark.x), np.asarray(mark.y)
        codes = np.zeros(len(x), int) if mark.codes is None else mark.codes
        for start in range(0, len(x), _DOTS_PER_STROKE):
            batch = start + np.argsort(codes[start : start + _DOTS_PER_STROKE], kind="stable")
            for group in np.split(batch, np.flatnonzero(np.diff(codes[batch])) + 1):
                ink = colour(mark.palette[codes[group[0]]], theme)
                self._painter.setPen(QPen(ink, mark.size, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap))
                self._painter.drawPoints(_polygon(frame.px(x[group]), frame.py(y[group])))
                yield


def _polygon(x: np.ndarray, y: np.ndarray) -> QPolygonF:
    polygon = create_qpolygonf(len(x))
    points = ndarray_from_qpolygonf(polygon)
    points[:, 0], points[:, 1] = x, y
    return polygon
