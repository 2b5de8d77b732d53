"""The notes under a table. They take the lines that they need, and if that is too many, a link opens them whole."""

import html

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from core.words import counted
from vowelgui.panels.help import show_text
from vowelgui.panels.widgets import STRETCH, column, label, link, row

# No more than this could ever fit, and laying out more would take time.
_MOST_LETTERS = 3000


class Notes(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.notes: list[str] = []
        self._most_lines = 2
        self.label, self.whole = label(wraps=True), link("", self._open)
        self.label.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.label.setAccessibleName("Notes")
        self.setLayout(column(self.label, row(self.whole, STRETCH), spacing=0, margin=2))

    @property
    def text(self) -> str:
        return "\n".join(self.notes)

    def show_notes(self, notes: list[str], most_lines: int) -> None:
        self.notes, self._most_lines = notes, most_lines
        self.label.setText(self.text[:_MOST_LETTERS])
        self.whole.setText("Read the whole note" if len(notes) == 1 else f"Read all {counted(len(notes), 'note')}")
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        metrics, room = self.fontMetrics(), QRect(0, 0, self.width() - 4, 0)
        needed = metrics.boundingRect(room, Qt.TextFlag.TextWordWrap, self.label.text()).height()
        # The link takes a line too.
        fits = needed <= (self._most_lines + 1) * metrics.lineSpacing()
        self.label.setFixedHeight(needed if fits else self._most_lines * metrics.lineSpacing())
        self.whole.setVisible(not fits)

    def _open(self) -> None:
        show_text(self, "Notes", "".join(f"<p>{html.escape(note)}</p>" for note in self.notes))
