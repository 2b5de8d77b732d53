"""The vowels in their colours: the legend of every view, and the way to pick one."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from core.data.preparation import Prepared
from vowelgui.live.style import colour, current_theme, font, pen, text_width
from vowelgui.panels.widgets import set_tip
from vowelgui.state import Workspace
from vowelgui.views.colours import vowel_colours

_SIZE, _HEIGHT, _LINE, _WIDEST, _LINES_SHOWN = 14, 19, 23, 97, 3


class VowelRow(QScrollArea):
    """Holds every vowel, on as many lines as that takes. Past a few lines it scrolls."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.badges = Badges(workspace, self)
        self.setWidget(self.badges)


class Badges(QWidget):
    def __init__(self, workspace: Workspace, row: QScrollArea) -> None:
        super().__init__(accessibleName="Vowels")
        self.workspace, self._row = workspace, row
        self.colours: dict[str, str] = {}
        self._followed: Prepared | None = None
        self.places: dict[str, QRectF] = {}
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        set_tip(self, "Click a vowel to highlight it in every view, and again to see all.")
        workspace.tokens_changed.connect(self._show_vowels)
        workspace.focus_changed.connect(self.update)
        self._show_vowels()

    def follow(self, prepared: Prepared | None) -> None:
        """Show the vowels of these tokens, which may be other speech, or with None those of the document."""
        if prepared is not self._followed:
            self._followed = prepared
            self._show_vowels()

    def resizeEvent(self, event: object) -> None:
        self._place()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = current_theme()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(font(_SIZE, bold=True))
            painter.setBrush(colour("ground", theme))
            for name, rect in self.places.items():
                if not rect.intersects(event.rect()):
                    continue
                painter.setOpacity(1 if self.workspace.focus.vowel in (None, name) else 0.4)
                painter.setPen(pen(self.colours[name], theme, 1.2))
                painter.drawRoundedRect(rect, _HEIGHT / 2, _HEIGHT / 2)
                painter.setPen(colour(self.colours[name], theme, as_text=True))
                text = painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, _WIDEST - 6)
                painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, text)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.workspace.toggle_vowel(
            next((name for name, rect in self.places.items() if rect.contains(event.position())), None)
        )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Left.value: -1, Qt.Key.Key_Right.value: 1}.get(event.key())
        if not step:
            super().keyPressEvent(event)
            return
        names = [None, *self.colours]
        now = names.index(self.workspace.focus.vowel) if self.workspace.focus.vowel in names else 0
        self.workspace.pick(vowel=names[(now + step) % len(names)])

    def _show_vowels(self) -> None:
        self.colours = {}
        if document := self.workspace.current:
            prepared = self._followed or document.prepared
            colours = vowel_colours(prepared)
            self.colours = {name: colours[name] for name in prepared.tokens.vowel.names}
        self._place()
        self.update()

    def _place(self) -> None:
        self.places, x, line = {}, 2.0, 0
        for name in self.colours:
            width = max(min(text_width(name, _SIZE, True) + 8, _WIDEST), _HEIGHT + 1)
            if x + width > self.width() and self.places:
                x, line = 2.0, line + 1
            self.places[name] = QRectF(x, 2 + line * _LINE, width, _HEIGHT)
            x += width + 4
        self.setMinimumHeight((line + 1) * _LINE)
        self._row.setFixedHeight(min(line + 1, _LINES_SHOWN) * _LINE)
