"""Each kind of mark as a pyqtgraph item, which is made once and then shows one mark after another."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QBrush, QPainterPath, QPen
from PySide6.QtWidgets import QGraphicsItem, QGraphicsPathItem, QGraphicsSimpleTextItem

from vowelgui.live.kept import KeptDrawing
from vowelgui.live.style import SYMBOLS, colour, font, pen, text_width
from vowelgui.views.colours import Theme
from vowelgui.views.marks import Area, Boxes, Bundle, Frame, Image, Line, Mark, Points, Text, Texts

# Past this many points, a scatter item takes longer to fill and to paint than a frame has.
_MOST_SCATTERED = 3000


class ItemKind(NamedTuple):
    make: Callable[[], QGraphicsItem]
    # From the item, the mark, the frame and the theme.
    show: Callable[[Any, Any, Frame, Theme], None]


def kind_of(mark: Mark) -> ItemKind:
    """Return the kind of item that shows a mark."""
    is_crowd = isinstance(mark, Points) and np.size(mark.x) > _MOST_SCATTERED and not mark.is_open
    return _KINDS[Bundle] if is_crowd else _KINDS[type(mark)]


def point_style(name: str, theme: Theme, is_open: bool, has_rim: bool = False) -> tuple[QPen, QBrush]:
    """Return the outline and filling of a point."""
    if is_open:
        return pen(name, theme, 1.3), QBrush(Qt.BrushStyle.NoBrush)
    return pen("ground", theme, 1.3) if has_rim else QPen(Qt.PenStyle.NoPen), QBrush(colour(name, theme))


def _show_points(item: pg.ScatterPlotItem, mark: Points, frame: Frame, theme: Theme) -> None:
    codes = [0] if mark.codes is None else mark.codes.tolist()
    styles = {code: point_style(mark.palette[code], theme, mark.is_open, mark.has_rim) for code in set(codes)}
    pens, brushes = [styles[code][0] for code in codes], [styles[code][1] for code in codes]
    x, y = np.asarray(mark.x, float), np.asarray(mark.y, float)
    if not len(x):
        item.clear()
    elif mark.codes is None:
        item.setData(x, y, pen=pens[0], brush=brushes[0], size=mark.size, symbol=SYMBOLS[mark.shape])
    else:
        item.setData(x, y, pen=pens, brush=brushes, size=mark.size, symbol=SYMBOLS[mark.shape])


def _show_line(item: pg.PlotCurveItem, mark: Line, frame: Frame, theme: Theme) -> None:
    x, y = np.asarray(mark.x, float), np.asarray(mark.y, float)
    item.setData(x, y, pen=pen(mark.colour, theme, mark.width, dashes=mark.dashes), connect="finite", antialias=True)


def _show_area(item: QGraphicsPathItem, mark: Area, frame: Frame, theme: Theme) -> None:
    item.setPath(pg.arrayToQPath(np.asarray(mark.x, float), np.asarray(mark.y, float)))
    item.setPen(Qt.PenStyle.NoPen)
    item.setBrush(colour(mark.colour, theme))


def _show_boxes(item: pg.BarGraphItem, mark: Boxes, frame: Frame, theme: Theme) -> None:
    sides = {side: np.asarray(getattr(mark, side), float) for side in ("x0", "x1", "y0", "y1")}
    item.setOpts(**sides, brushes=[QBrush(colour(name, theme)) for name in mark.colours])


def _show_image(item: pg.ImageItem, mark: Image, frame: Frame, theme: Theme) -> None:
    item.setImage(mark.rgba(theme), autoLevels=False)
    item.setRect(QRectF(mark.x[0], mark.y[0], mark.x[1] - mark.x[0], mark.y[1] - mark.y[0]))


def _show_texts(group: "_TextGroup", mark: Texts, frame: Frame, theme: Theme) -> None:
    while len(group.labels) < len(mark.texts):
        group.labels.append(_Label(group))
    for i, label in enumerate(group.labels):
        label.setVisible(i < len(mark.texts))
    for label, text in zip(group.labels, mark.texts, strict=False):
        label.show_text(text, theme)


class _TextGroup(QGraphicsPathItem):
    def __init__(self) -> None:
        super().__init__()
        self.labels: list[_Label] = []


class _Label(QGraphicsPathItem):
    """A text of a fixed size at a place in the plot. It is far lighter than pyqtgraph's TextItem."""

    def __init__(self, parent: QGraphicsItem) -> None:
        super().__init__(parent)
        self.setFlag(QGraphicsItem.GraphicsItemFlag.ItemIgnoresTransformations)
        self._words = QGraphicsSimpleTextItem(self)
        self._shown: object = None

    def show_text(self, text: Text, theme: Theme) -> None:
        self.setPos(text.x, text.y)
        if (text[2:], theme) == self._shown:
            return
        self._shown = text[2:], theme
        self._words.setFont(font(text.size, text.bold))
        self._words.setText(text.text)
        self._words.setBrush(colour(text.colour, theme, as_text=True))
        width = text_width(text.text, text.size, text.bold)
        self._words.setPos(-text.align * width, -self._words.boundingRect().height() / 2)
        outline = QPainterPath()
        if text.is_boxed:
            height = text.size + 5
            wide = max(width + 7, height)
            outline.addRoundedRect(
                (0.5 - text.align) * width - wide / 2, -height / 2, wide, height, height / 2, height / 2
            )
            self.setPen(pen(text.colour, theme, 1.2))
            self.setBrush(colour("ground", theme, 0.9))
        self.setPath(outline)


_KINDS: dict[type[Mark], ItemKind] = {
    Points: ItemKind(pg.ScatterPlotItem, _show_points),
    Line: ItemKind(pg.PlotCurveItem, _show_line),
    Bundle: ItemKind(KeptDrawing, KeptDrawing.show_mark),
    Area: ItemKind(QGraphicsPathItem, _show_area),
    Boxes: ItemKind(lambda: pg.BarGraphItem(x0=[0], x1=[0], y0=[0], y1=[0], pen=QPen(Qt.PenStyle.NoPen)), _show_boxes),
    Image: ItemKind(lambda: pg.ImageItem(axisOrder="row-major"), _show_image),
    Texts: ItemKind(_TextGroup, _show_texts),
}
