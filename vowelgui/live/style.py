"""The fonts, colours and pens of marks on the screen."""

from functools import lru_cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QGuiApplication, QPen

from vowelgui.views.colours import DARK, LIGHT, Theme, resolve

SYMBOLS = {"circle": "o", "square": "s", "diamond": "d", "triangle": "t1", "down": "t", "cross": "x"}
SYMBOLS |= {"plus": "+", "star": "star", "left": "t3", "right": "t2", "pentagon": "p", "hexagon": "h"}


def current_theme() -> Theme:
    return DARK if QGuiApplication.palette().window().color().lightness() < 128 else LIGHT


def font(size: float, bold: bool = False) -> QFont:
    result = QFont()
    result.setPixelSize(max(1, round(size)))
    result.setBold(bold)
    return result


@lru_cache(maxsize=4096)
def text_width(text: str, size: float, bold: bool) -> float:
    return QFontMetricsF(font(size, bold)).horizontalAdvance(text)


def colour(name: str, theme: Theme, alpha: float = 1.0, as_text: bool = False) -> QColor:
    result = QColor(resolve(name, theme, as_text))
    result.setAlphaF(alpha)
    return result


def pen(name: str, theme: Theme, width: float = 1, alpha: float = 1.0, dashes: tuple[float, ...] = ()) -> QPen:
    """Return a pen whose width is in pixels, however the plot is zoomed."""
    result = QPen(
        colour(name, theme, alpha), width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.FlatCap, Qt.PenJoinStyle.BevelJoin
    )
    result.setCosmetic(True)
    if dashes:
        result.setDashPattern(list(dashes))
    return result
