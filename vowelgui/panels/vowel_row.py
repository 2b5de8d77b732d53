"""The vowels in their colours: the legend of every view, and the way to pick one."""

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from vowelgui.panels.widgets import set_tip
from vowelgui.plotting.canvas import Canvas, Frame, badge_rect
from vowelgui.plotting.colours import theme_of
from vowelgui.state import Workspace, vowel_colours

_SIZE, _LINE, _MOST_LINES = 14, 23, 2


class VowelRow(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(accessibleName="Vowels")
        self.workspace = workspace
        self.colours: dict[str, str] = {}
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.setSizePolicy(policy)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        set_tip(self, "Click a vowel to highlight it in every view, and again to see all.")
        workspace.tokens_changed.connect(self._show_vowels)
        workspace.focus_changed.connect(self.update)
        self._show_vowels()

    def places(self) -> dict[str, QRectF]:
        """As many as fit; the arrow keys reach the rest."""
        places, x, line = dict[str, QRectF](), 2.0, 0
        for name in self.colours:
            rect = badge_rect(0, 0, name, _SIZE)
            rect.setWidth(max(rect.width(), 24))
            if x + rect.width() > self.width() and places:
                x, line = 2.0, line + 1
            if line == _MOST_LINES:
                break
            rect.moveTopLeft(QPointF(x, 2 + line * _LINE))
            places[name], x = rect, rect.right() + 4
        return places

    def sizeHint(self) -> QSize:
        return QSize(100, int(max((rect.bottom() for rect in self.places().values()), default=21)) + 2)

    def resizeEvent(self, event: object) -> None:
        self.updateGeometry()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            canvas = Canvas(
                painter, Frame.of_pixels(0, 0, self.width(), self.height()), theme_of(QGuiApplication.palette())
            )
            for name, rect in self.places().items():
                alpha = 1 if self.workspace.focus.vowel in (None, name) else 0.4
                canvas.badge(rect.center().x(), rect.center().y(), name, self.colours[name], _SIZE, alpha)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        name = next((name for name, rect in self.places().items() if rect.contains(event.position())), None)
        self.workspace.toggle_vowel(name)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := {Qt.Key.Key_Left.value: -1, Qt.Key.Key_Right.value: 1}.get(event.key()):
            names = [None, *self.colours]
            now = names.index(self.workspace.focus.vowel) if self.workspace.focus.vowel in names else 0
            self.workspace.pick(vowel=names[(now + step) % len(names)])
        else:
            super().keyPressEvent(event)

    def _show_vowels(self) -> None:
        self.colours = {}
        if document := self.workspace.current:
            colours = vowel_colours(document.prepared)
            self.colours = {name: colours[name] for name in document.prepared.tokens.vowel.names}
        self.updateGeometry()
        self.update()
