"""One plot of a figure on the screen."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import pyqtgraph as pg
from PySide6.QtWidgets import QGraphicsItem, QGraphicsSimpleTextItem

from core.study.view import Zoom
from vowelgui.live.axis import PlotAxis
from vowelgui.live.items import ItemKind, kind_of
from vowelgui.live.kept import KeptDrawing
from vowelgui.live.style import colour, font, text_width
from vowelgui.views.colours import Theme
from vowelgui.views.figure import TICK_SIZE, TITLE_SIZE, Plot
from vowelgui.views.marks import Frame, Mark

_LINE, _RIGHT = 16, 10


@dataclass
class _Slot:
    item: QGraphicsItem
    # What the item shows now.
    shown: object = None


class Panel:
    """Its items are used again and again, and never dropped: a worker's garbage collection must not delete them."""

    def __init__(self) -> None:
        self._axes = PlotAxis("bottom"), PlotAxis("left")
        self.box = pg.ViewBox(enableMenu=False, defaultPadding=0)
        self.box.disableAutoRange()
        self.item = pg.PlotItem(
            viewBox=self.box, axisItems={axis.orientation: axis for axis in self._axes}, enableMenu=False
        )
        self.item.hideButtons()
        for axis in self._axes:
            axis.setZValue(-1000)
        self._headings = QGraphicsSimpleTextItem(self.item), QGraphicsSimpleTextItem(self.item)
        self._slots: dict[ItemKind, list[_Slot]] = defaultdict(list)
        self._ends: object = None
        self._top = 0
        # What each keyed mark has become in the present frame.
        self._fitted: dict[object, list[Mark]] = {}
        self.hide()

    @property
    def frame(self) -> Frame:
        rect, (x, y), state = self.box.mapRectToScene(self.box.rect()), self.box.viewRange(), self.box.state
        x, y = x[::-1] if state["xInverted"] else x, y[::-1] if state["yInverted"] else y
        return Frame(
            rect.left(), rect.top(), max(rect.width(), 1), max(rect.height(), 1), tuple(x), tuple(y), text_width
        )

    @property
    def margins(self) -> tuple[float, float, float, float]:
        """The room that it takes to the left of its frame, above, to the right and below."""
        across, up = self._axes
        return up.maximumWidth(), self._top, _RIGHT, across.maximumHeight()

    def place(self, left: float, top: float, width: float, height: float) -> None:
        """Move it so that its frame lies here."""
        before, above, after, below = self.margins
        self.item.setGeometry(left - before, top - above, width + before + after, height + above + below)
        self.item.layout.activate()

    @property
    def is_drawn(self) -> bool:
        items = (slot.item for slots in self._slots.values() for slot in slots)
        return all(item.is_drawn for item in items if isinstance(item, KeptDrawing))

    def show_range(self, plot: Plot, zoom: Zoom | None, afresh: bool) -> None:
        """Show the whole of the plot's axes, or the zoom. What the user has done stays while the axes do."""
        ends = plot.x[:3], plot.y[:3], plot.zooms
        if ends == self._ends and not afresh:
            return
        self._ends = ends
        (x0, x1), (y0, y1) = sorted(plot.x[:2]), sorted(plot.y[:2])
        wide, tall = x1 - x0, y1 - y0
        self.box.setMouseEnabled(plot.zooms, plot.zooms)
        self.box.invertX(plot.x.start > plot.x.end)
        self.box.invertY(plot.y.start > plot.y.end)
        self.box.setLimits(
            xMin=x0 - 5 * wide, xMax=x1 + 5 * wide, minXRange=wide / 100,
            yMin=y0 - 5 * tall, yMax=y1 + 5 * tall, minYRange=tall / 100,
        )  # fmt: skip
        if zoom and plot.zooms and zoom.titles == (plot.x.title, plot.y.title):
            (x0, x1), (y0, y1) = zoom.x, zoom.y
        self.box.setRange(xRange=(x0, x1), yRange=(y0, y1), padding=0)

    def show_axes(self, plot: Plot, heading_lines: int, theme: Theme) -> None:
        """Show the axes, under room for so many lines of heading."""
        # A hidden axis takes no room, whatever it is told.
        self.item.show()
        self._top = 6 + _LINE * heading_lines
        self.item.layout.setContentsMargins(0, self._top, _RIGHT, 0)
        for item, axis in zip(self._axes, (plot.x, plot.y), strict=True):
            item.show_axis(axis, self.frame, theme)

    def show_marks(self, plot: Plot, theme: Theme) -> Iterator[None]:
        """Show the headings and marks, pausing after each."""
        frame, used = self.frame, dict.fromkeys(self._slots, 0)
        self.item.setOpacity(1)
        self._show_headings(plot, frame, theme)
        for depth, mark in enumerate(self._in_frame(plot, frame)):
            kind = kind_of(mark)
            turn = used.get(kind, 0)
            used[kind] = turn + 1
            slot = self._slot(kind, turn)
            slot.item.setZValue(depth)
            slot.item.setOpacity(mark.alpha)
            slot.item.show()
            wanted = mark if mark.key is None else mark.key, theme
            if wanted != slot.shown or isinstance(slot.item, KeptDrawing):
                kind.show(slot.item, mark, frame, theme)
                slot.shown = wanted
            yield
        self._hide_items(used)

    def hide(self) -> None:
        """It stays unseen until it has marks again, since its axes are laid out over several turns."""
        self.item.hide()
        self.item.setOpacity(0)
        for axis in self._axes:
            axis.forget()
        self._fitted = {}
        self._hide_items({})

    def _in_frame(self, plot: Plot, frame: Frame) -> Iterator[Mark]:
        fitted: dict[object, list[Mark]] = {}
        for mark in plot.marks:
            key = type(mark), mark if mark.key is None else mark.key, mark.alpha, frame
            parts = self._fitted.get(key)
            # A plain mark may differ in what its key leaves out.
            if parts is None or type(mark).in_frame is Mark.in_frame:
                parts = self._fitted[key] = list(mark.in_frame(frame))
            fitted[key] = parts
            yield from parts
        self._fitted = fitted

    def _slot(self, kind: ItemKind, turn: int) -> _Slot:
        slots = self._slots[kind]
        if turn == len(slots):
            slots.append(_Slot(kind.make()))
            self.box.addItem(slots[turn].item, ignoreBounds=True)
        return slots[turn]

    def _hide_items(self, used: dict[ItemKind, int]) -> None:
        for kind, slots in self._slots.items():
            for slot in slots[used.get(kind, 0) :]:
                slot.item.hide()
                slot.shown = None
                if isinstance(slot.item, KeptDrawing):
                    slot.item.release()

    def _show_headings(self, plot: Plot, frame: Frame, theme: Theme) -> None:
        corner, room = self.box.pos(), frame.width + 8
        size = TITLE_SIZE if text_width(plot.title, TITLE_SIZE, True) <= room else TITLE_SIZE - 2
        lines = (plot.title, size, True, "text", 2 if plot.caption else 1), (plot.caption, TICK_SIZE, False, "muted", 1)
        for item, (text, size, bold, ink, line) in zip(self._headings, lines, strict=True):
            # A long one may reach back over the axis.
            back = min(max(text_width(text, size, bold) - room, 0), corner.x() - 4)
            item.setFont(font(size, bold))
            item.setText(frame.elided(text, room + back, size, bold))
            item.setBrush(colour(ink, theme))
            item.setPos(corner.x() - back, corner.y() - _LINE * line - 2)
