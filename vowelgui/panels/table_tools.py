"""The line above a table: its title, and the ways to take it into a paper."""

from PySide6.QtCore import QMimeData, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QSizePolicy, QWidget

from core.export.readable import Readable
from vowelgui.panels.widgets import label, link, row
from vowelgui.state import Workspace
from vowelgui.state.jobs import Job


class TableTools(QWidget):
    # The table, and a word for the name of its file.
    latex_wanted = Signal(object, str)
    copied = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace, self._name = workspace, ""
        self.table: Readable | None = None
        self.title = label(style="muted")
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.copy = link("Copy", self._copy, "Copy the table as it is shown, to paste into a word processor")
        self.latex = link("LaTeX", lambda: self.latex_wanted.emit(self.table, self._name), "Save the table as LaTeX")
        layout = row(self.title, self.copy, self.latex, spacing=2)
        layout.setContentsMargins(4, 0, 0, 0)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.hide()

    def hold(self, table: Readable | None, name: str) -> None:
        self.table, self._name = table, name
        self.title.setText(table.title if table else "")
        self.setVisible(table is not None)

    def _copy(self) -> None:
        table = self.table
        assert table

        def done(forms: tuple[str, str]) -> None:
            data = QMimeData()
            data.setText(forms[0])
            data.setHtml(forms[1])
            QGuiApplication.clipboard().setMimeData(data)
            self.copied.emit()

        self.workspace.jobs.start(
            Job(lambda m: (table.as_text(m), table.as_html(m)), done, self, "Copying the table", is_brief=True)
        )
