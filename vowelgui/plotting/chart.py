"""A figure on the screen, with panning, zooming, hovering and clicking."""

import html
import sys
import time
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication, QImage, QMouseEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QGraphicsView, QToolTip

from core.view import Zoom
from vowelgui.plotting.canvas import Canvas, Frame
from vowelgui.plotting.colours import theme_of
from vowelgui.plotting.figure import Figure, Layer, Target
from vowelgui.plotting.painting import Layout, draw_whole, lay_out, paint

# A frame spends this long on kept drawings, and leaves the rest of them to the next.
_BUDGET_SECONDS = 0.008


@dataclass
class _Kept:
    image: QImage
    canvas: Canvas
    strokes: Iterator[None] | None


class Chart(pg.GraphicsView):
    """Each plot has a pyqtgraph ViewBox over it, which turns the mouse into ranges."""

    clicked = Signal(object)
    hovered = Signal(object)
    # The user changed the zoom of a lone plot. It carries a Zoom, or None for the whole.
    zoomed = Signal(object)

    def __init__(self) -> None:
        super().__init__(background=None)
        self.figure = Figure()
        self.placed = Layout(0, 0, [], [])
        self._zoom: Zoom | None = None
        self._boxes: list[pg.ViewBox] = []
        self._kept: dict[Hashable, _Kept] = {}
        self._used: set[Hashable] = set()
        self._deadline = 0.0
        self._pressed = QPointF()
        self._under: Target | None = None
        self._again = QTimer(self, singleShot=True, interval=0)
        self._again.timeout.connect(self.viewport().update)
        self.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    @property
    def is_drawn(self) -> bool:
        return not any(kept.strokes for kept in self._kept.values())

    def show_figure(self, figure: Figure, zoom: Zoom | None = None) -> None:
        """Show a figure. A lone plot takes `zoom` if that fits its axes; several keep theirs until the axes change."""
        before, self.figure = self.figure.plots, figure
        if zoom != self._zoom or len(before) != len(figure.plots):
            before, self._zoom = (), zoom
        while len(self._boxes) < len(figure.plots):
            box = pg.ViewBox(enableMenu=False, defaultPadding=0)
            box.sigRangeChangedManually.connect(self._note_zoom)
            self.addItem(box)
            self._boxes.append(box)
        for i, box in enumerate(self._boxes):
            box.setVisible(i < len(figure.plots) and figure.plots[i].zooms)
        for i, plot in enumerate(figure.plots):
            if plot.zooms and (i >= len(before) or (before[i].x, before[i].y) != (plot.x, plot.y)):
                self._reset(i)
        self.viewport().update()

    def reset_zoom(self) -> None:
        self._zoom = None
        self.zoomed.emit(None)
        for i in range(len(self.figure.plots)):
            self._reset(i)
        self.viewport().update()

    def zoomed_figure(self) -> Figure:
        plots = []
        for plot, box in zip(self.figure.plots, self._boxes, strict=False):
            if plot.zooms:
                spans = zip((plot.x, plot.y), box.viewRange(), strict=True)
                x, y = (a._replace(start=s[a.start > a.end], end=s[a.start < a.end]) for a, s in spans)
                plot = replace(plot, x=x, y=y)
            plots.append(plot)
        return replace(self.figure, plots=plots)

    def target_at(self, position: QPointF) -> Target | None:
        for plot, frame in zip(self.figure.plots, self.placed.frames, strict=False):
            if plot.pick and frame.rect.contains(position):
                return plot.pick(frame, position.x(), position.y())
        return None

    def drawBackground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        try:
            self._paint(painter)
        except Exception as error:
            # PySide crashes on an exception that escapes from painting, and would take unsaved work with it.
            self.figure, self._kept = Figure(), {}
            sys.excepthook(type(error), error, error.__traceback__)

    def _paint(self, painter: QPainter) -> None:
        figure = self.zoomed_figure()
        self._place(figure)
        self._deadline, self._used = time.perf_counter() + _BUDGET_SECONDS, set()
        painter.save()
        paint(painter, figure, self.placed, theme_of(QGuiApplication.palette()), self._draw)
        painter.restore()
        self._kept = {key: kept for key, kept in self._kept.items() if key in self._used}
        if not self.is_drawn:
            self._again.start()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        self.viewport().update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = event.position()
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if (event.position() - self._pressed).manhattanLength() < 5 and event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit(self.target_at(event.position()))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._pressed = event.position()
        self.reset_zoom()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        target = None if event.buttons() else self.target_at(event.position())
        text = target.text if target else ""
        QToolTip.showText(event.globalPosition().toPoint(), text and plain_tip(text), self)
        self._hover(target)

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self._hover(None)

    def _hover(self, target: Target | None) -> None:
        if (target and target.text) != (self._under and self._under.text):
            self._under = target
            self.hovered.emit(target)

    def _place(self, zoomed: Figure) -> None:
        # Margins come from the whole view, so that a plot stays put while it is panned.
        layout = lay_out(self.figure, self.width(), self.height(), self.figure.legend_on_screen)
        frames = []
        for plot, frame, box in zip(zoomed.plots, layout.frames, self._boxes, strict=False):
            frames.append(frame._replace(x=plot.x[:2], y=plot.y[:2]))
            if box.geometry() != frame.rect:
                box.setGeometry(frame.rect)
        self.placed = replace(layout, frames=frames)

    def _reset(self, i: int) -> None:
        plot, box = self.figure.plots[i], self._boxes[i]
        (x0, x1), (y0, y1) = sorted(plot.x[:2]), sorted(plot.y[:2])
        box.invertX(plot.x.start > plot.x.end)
        box.invertY(plot.y.start > plot.y.end)
        wide, tall = x1 - x0, y1 - y0
        box.setLimits(
            xMin=x0 - wide,
            xMax=x1 + wide,
            yMin=y0 - 20 * tall,
            yMax=y1 + 20 * tall,
            minXRange=wide / 100,
            minYRange=tall / 100,
        )
        zoom = self._zoom
        if zoom and len(self.figure.plots) == 1 and zoom.titles == (plot.x.title, plot.y.title):
            (x0, x1), (y0, y1) = zoom.x, zoom.y
        box.setRange(xRange=(x0, x1), yRange=(y0, y1), padding=0)

    def _note_zoom(self) -> None:
        self._again.start()
        if len(self.figure.plots) == 1:
            plot, ((x0, x1), (y0, y1)) = self.figure.plots[0], self._boxes[0].viewRange()
            self._zoom = Zoom(titles=(plot.x.title, plot.y.title), x=(float(x0), float(x1)), y=(float(y0), float(y1)))
            self.zoomed.emit(self._zoom)

    def _draw(self, canvas: Canvas, layer: Layer, plot: int) -> None:
        if layer.key is None:
            draw_whole(canvas, layer)
            return
        frame, ratio = canvas.frame, self.devicePixelRatioF()
        key = plot, layer.key, frame, canvas.theme, ratio
        self._used.add(key)
        if key not in self._kept:
            size = round(frame.width * ratio), round(frame.height * ratio)
            image = QImage(*size, QImage.Format.Format_ARGB32_Premultiplied)
            image.setDevicePixelRatio(ratio)
            image.fill(0)
            own = Canvas(QPainter(), Frame(0, 0, *frame[2:]), canvas.theme)
            self._kept[key] = _Kept(image, own, _strokes(layer, own))
        kept = self._kept[key]
        if kept.strokes:
            kept.canvas.painter.begin(kept.image)
            kept.canvas.painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            try:
                if not any(time.perf_counter() > self._deadline for _ in kept.strokes):
                    kept.strokes = None
            finally:
                kept.canvas.painter.end()
        canvas.painter.drawImage(frame.rect.topLeft(), kept.image)


def _strokes(layer: Layer, canvas: Canvas) -> Iterator[None]:
    yield from layer.draw(canvas) or ()


def plain_tip(text: str) -> str:
    """Qt would take a label such as <b> for markup."""
    lines = html.escape(text).replace("\n", "<br>")
    return f"<p style='white-space:{'pre' if max(map(len, text.split(chr(10)))) < 70 else 'normal'}'>{lines}</p>"
