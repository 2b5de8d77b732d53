"""A figure on the screen, with panning, zooming, hovering and clicking."""

import time
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QMouseEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QLabel, QToolTip, QVBoxLayout

from core.study.view import Zoom
from vowelgui.live.legend import Legend
from vowelgui.live.pacing import turn_deadline
from vowelgui.live.panel import Panel
from vowelgui.live.style import colour, current_theme
from vowelgui.live.tips import plain_tip
from vowelgui.views.figure import Figure, Target
from vowelgui.views.marks import Frame


class Chart(pg.GraphicsView):
    clicked = Signal(object)
    hovered = Signal(object)
    # The user changed the zoom of a lone plot. It carries a Zoom, or None for the whole.
    zoomed = Signal(object)
    # The pointer is being dragged over a lone plot that does not pan. It carries the values at the start and now.
    dragged = Signal(object, object)

    def __init__(self) -> None:
        self._steps: Iterator[None] | None = None
        self._timer: QTimer | None = None
        super().__init__(background=None)
        self.figure = Figure()
        self._panels: list[Panel] = []
        self._zoom: Zoom | None = None
        self._is_fresh = False
        self._pressed, self._under = QPointF(), ""
        self._legend = Legend()
        self.addItem(self._legend)
        self._message = QLabel(
            textFormat=Qt.TextFormat.PlainText, wordWrap=True, alignment=Qt.AlignmentFlag.AlignCenter
        )
        self._message.setObjectName("muted")
        QVBoxLayout(self.viewport()).addWidget(self._message)
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(self._advance)
        self.setAntialiasing(True)
        self.setCacheMode(self.CacheModeFlag.CacheNone)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._redraw()

    @property
    def frames(self) -> list[Frame]:
        """The frame of each plot that is in place."""
        return [panel.frame for panel in self._panels[: len(self.figure.plots)]]

    @property
    def is_drawn(self) -> bool:
        return self._steps is None and all(panel.is_drawn for panel in self._panels)

    def show_figure(self, figure: Figure, zoom: Zoom | None = None) -> None:
        """Show a figure. A lone plot takes `zoom` if that fits its axes; several keep theirs until the axes change."""
        self._is_fresh |= zoom != self._zoom or len(figure.plots) != len(self.figure.plots)
        self.figure, self._zoom = figure, zoom
        self._redraw()

    def reset_zoom(self) -> None:
        self._is_fresh, self._zoom = True, None
        self.zoomed.emit(None)
        self._redraw()

    def zoomed_figure(self) -> Figure:
        """Return the figure with its axes as the user has them."""
        plots = list(self.figure.plots)
        for i, (plot, frame) in enumerate(zip(self.figure.plots, self.frames, strict=False)):
            if plot.zooms:
                x, y = (
                    plot.x._replace(start=frame.x[0], end=frame.x[1]),
                    plot.y._replace(start=frame.y[0], end=frame.y[1]),
                )
                plots[i] = replace(plot, x=x, y=y)
        return replace(self.figure, plots=plots)

    def target_at(self, position: QPointF) -> Target | None:
        """Return what lies under a point of the viewport."""
        for plot, frame in zip(self.figure.plots, self.frames, strict=False):
            if plot.pick and frame.contains(position.x(), position.y()):
                return plot.pick(frame, position.x(), position.y())
        return None

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        self._redraw()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.StyleChange):
            self._redraw()

    def wheelEvent(self, event: QWheelEvent) -> None:
        """A figure that does not zoom lets its card scroll."""
        if any(plot.zooms for plot in self.figure.plots):
            super().wheelEvent(event)
        else:
            event.ignore()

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
        if event.buttons():
            super().mouseMoveEvent(event)
            self._drag(event.position())
        target = None if event.buttons() else self.target_at(event.position())
        QToolTip.showText(
            event.globalPosition().toPoint(), plain_tip(target.text) if target and target.text else "", self
        )
        self._hover(target)

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self._hover(None)

    def _drag(self, position: QPointF) -> None:
        frames = self.frames
        if len(frames) == 1 and not self.figure.plots[0].zooms and (position - self._pressed).manhattanLength() >= 5:
            frame = frames[0]
            x = np.clip([self._pressed.x(), position.x()], frame.left, frame.right)
            y = np.clip([self._pressed.y(), position.y()], frame.top, frame.bottom)
            self.dragged.emit(*map(tuple, np.column_stack(frame.values(x, y)).tolist()))

    def _hover(self, target: Target | None) -> None:
        text = target.text if target else ""
        if text != self._under:
            self._under = text
            self.hovered.emit(target)

    def _note_zoom(self) -> None:
        if len(self.figure.plots) == 1:
            plot, ((x0, x1), (y0, y1)) = self.figure.plots[0], self._panels[0].box.viewRange()
            self._zoom = Zoom(titles=(plot.x.title, plot.y.title), x=(float(x0), float(x1)), y=(float(y0), float(y1)))
            self.zoomed.emit(self._zoom)
        self._redraw()

    def _redraw(self) -> None:
        # pyqtgraph resizes the view while it is still being made.
        if self._timer:
            self._steps = self._drawing()
            if time.perf_counter() < turn_deadline():
                self._advance()
            else:
                self._timer.start()

    def _advance(self) -> None:
        steps, deadline = self._steps, turn_deadline()
        assert self._timer
        self._timer.stop()
        self._steps = None
        for _ in steps or ():
            if time.perf_counter() > deadline:
                self._steps = steps
                self._timer.start()
                return

    def _drawing(self) -> Iterator[None]:
        """Bring the items into line with the figure, pausing wherever the event loop may have a turn."""
        figure, theme = self.figure, current_theme()
        self.setBackgroundBrush(colour("ground", theme))
        self._message.setText(figure.message)
        self._message.setVisible(bool(figure.message))
        while len(self._panels) < len(figure.plots):
            self._panels.append(Panel())
            self.addItem(self._panels[-1].item)
            self._panels[-1].box.sigRangeChangedManually.connect(self._note_zoom)
            yield
        for panel in self._panels[len(figure.plots) :]:
            panel.hide()
        self._legend.show_entries(figure.legend if figure.legend_on_screen else (), self.width() - 8, theme)
        legend = self._legend.effectiveSizeHint(Qt.SizeHint.PreferredSize)
        bottom = self.height() - (legend.height() if self._legend.items else 0) - 3
        self._legend.setGeometry((self.width() - legend.width()) / 2, bottom, legend.width(), legend.height())

        shown, columns = list(zip(self._panels, figure.plots, strict=False)), len(figure.columns)
        for panel, plot in shown:
            panel.show_range(plot, self._zoom if len(shown) == 1 else None, self._is_fresh)
        self._is_fresh = False
        # The labels along an axis take room from the other, which may then slant its own.
        for _ in range(2):
            for i, (panel, plot) in enumerate(shown):
                row = figure.plots[i - i % columns :][:columns]
                panel.show_axes(plot, max(bool(each.title) + bool(each.caption) for each in row), theme)
                yield
            self._share_room(figure, bottom)
        for panel, plot in shown:
            yield from panel.show_marks(plot, theme)

    def _share_room(self, figure: Figure, room: float) -> None:
        """Give every plot's frame the same height, and its column's share of the width, whatever its labels take.

        pyqtgraph's own grid shares the room by the plots' outer sizes, so that frames on one scale would not line up.
        """
        panels, columns = self._panels[: len(figure.plots)], len(figure.columns)
        rows = [panels[i : i + columns] for i in range(0, len(panels), columns)]
        if not rows:
            return
        lefts = [max((row[c].margins[0] for row in rows if c < len(row)), default=0) for c in range(columns)]
        tops, bottoms = ([max(panel.margins[side] for panel in row) for row in rows] for side in (1, 3))
        width = max(self.width() - sum(lefts) - columns * panels[0].margins[2], 10 * columns) / sum(figure.columns)
        height = max((room - sum(tops) - sum(bottoms)) / len(rows), 10)
        y = 0.0
        for row, top, bottom in zip(rows, tops, bottoms, strict=True):
            x = 0.0
            for panel, left, share in zip(row, lefts, figure.columns, strict=False):
                panel.place(round(x + left), round(y + top), round(share * width), round(height))
                x += left + share * width + panel.margins[2]
            y += top + height + bottom
