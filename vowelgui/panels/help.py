"""The glossary, from wherever its words appear."""

import html
from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFrame, QLabel, QTextBrowser, QToolButton, QWidget

from core.words import listed
from vowelgui.panels.widgets import column, set_tip
from vowelgui.views.glossary import GLOSSARY

_POPUP_LETTERS = 62


def explanations(terms: Iterable[str]) -> str:
    """Return some words of the glossary as HTML."""
    return "".join(f"<p><b>{term}.</b> {html.escape(GLOSSARY[term])}</p>" for term in terms)


class HelpButton(QToolButton):
    """A question mark that opens some words of the glossary beside it."""

    def __init__(self, *terms: str) -> None:
        super().__init__()
        self.setText("?")
        self.setObjectName("help")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFixedSize(20, 20)
        # A label would keep Esc for itself, where a frame closes.
        self.popup, self.words = QFrame(self, Qt.WindowType.Popup), QLabel(wordWrap=True)
        self.popup.setLayout(column(self.words, margin=10))
        self.popup.setObjectName("explanation")
        self.clicked.connect(self._open)
        self.explain(terms)

    def explain(self, terms: tuple[str, ...]) -> None:
        """Stand for these words from now on."""
        self.terms = terms
        self.setAccessibleName(f"Help: {listed([term.lower() for term in terms])}")
        set_tip(self, self.accessibleName())

    def _open(self) -> None:
        popup, window = self.popup, self.window().geometry().adjusted(4, 4, -4, -4)
        self.words.setText(explanations(self.terms))
        width = _POPUP_LETTERS * self.fontMetrics().averageCharWidth()
        popup.setFixedSize(width, popup.heightForWidth(width))
        corner = self.mapToGlobal(self.rect().bottomLeft())
        x, y = min(corner.x(), window.right() - width), min(corner.y(), window.bottom() - popup.height())
        popup.move(max(x, window.left()), max(y, window.top()))
        popup.show()


def show_text(parent: QWidget, title: str, markup: str) -> None:
    """Show a longer text in a window of its own, which blocks nothing."""
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    text, close = QTextBrowser(), QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    text.setHtml(markup)
    close.rejected.connect(dialog.reject)
    dialog.finished.connect(dialog.deleteLater)
    dialog.setLayout(column(text, close, margin=8))
    dialog.resize(640, 520)
    dialog.show()
