"""Buttons that show a shape."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QToolButton

from vowelgui.panels.widgets import set_tip

Shape = list[list[tuple[float, float]]]


def _bar(left: float, right: float) -> list[tuple[float, float]]:
    return [(left, -5), (right, -5), (right, 5), (left, 5)]


def mirrored(shape: Shape) -> Shape:
    return [[(-x, y) for x, y in polygon] for polygon in shape]


ENLARGE: Shape = [[(-5, 5), (-5, -1), (1, 5)], [(5, -5), (5, 1), (-1, -5)]]
RESTORE: Shape = [[(-1, 1), (-6, 1), (-1, 6)], [(1, -1), (6, -1), (1, -6)]]
PLAY: Shape = [[(-4, -6), (6, 0), (-4, 6)]]
PAUSE: Shape = [_bar(-5, -1.5), _bar(1.5, 5)]
STOP: Shape = [_bar(-5, 5)]
END: Shape = [[(-5, -5), (3, 0), (-5, 5)], _bar(3, 5)]
STEP: Shape = [[(-3, -5), (-1, -5), (4, 0), (-1, 5), (-3, 5), (2, 0)]]


class ShapeButton(QToolButton):
    """Drawn rather than taken from a font or a theme, so that it is sharp and visible everywhere."""

    def __init__(self, shape: Shape, tip: str, action: Callable[[], None]) -> None:
        super().__init__(autoRaise=True)
        self.setAccessibleName(tip)
        self.shape = shape
        self.setFixedSize(28, 26)
        set_tip(self, tip)
        self.clicked.connect(lambda: action())

    def set_shape(self, shape: Shape) -> None:
        if shape is not self.shape:
            self.shape = shape
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(self.width() / 2, self.height() / 2)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(self.palette().buttonText())
            for polygon in self.shape:
                painter.drawPolygon([QPointF(*point) for point in polygon])
