"""Joining a table to a document, and asking which columns match where that is not plain."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtWidgets import QDialog, QFormLayout, QWidget

from core.data.additions import Join
from core.errors import NoKey
from core.monitor import Monitor
from vowelgui.panels.widgets import Choice, buttons, column, label
from vowelgui.state import Document, Workspace
from vowelgui.state.adding import change_additions
from vowelgui.state.jobs import Job, explain


def join_table(parent: QWidget, workspace: Workspace, document: Document, join: Join) -> None:
    """Add a join, in place of any other of the same file."""

    def failed(error: Exception) -> None:
        if isinstance(error, NoKey):
            ask_keys(parent, workspace, document, join, str(error))
        else:
            workspace.message.emit(explain(error))

    joins = {each.file: each for each in (*document.study.data.joins, join)}
    change_additions(workspace, document, failed, joins=tuple(joins.values()))


def ask_keys(parent: QWidget, workspace: Workspace, document: Document, join: Join, problem: str = "") -> None:
    """Ask which column of the data matches which of the table, and join by those."""
    join = join.replace(checksum="")

    def work(monitor: Monitor) -> list[str]:
        from core.reading.joining import read_side_tables

        return [name for table in read_side_tables(join, monitor) for name in table.columns]

    def ask(keys: list[str]) -> None:
        own = ["talker", "vowel", *document.dataset.filled_columns]
        JoinDialog(
            parent, join, own, keys, problem, lambda named: join_table(parent, workspace, document, named)
        ).open()

    workspace.jobs.start(Job(work, ask, title=f"Reading {Path(join.file).name}", is_brief=True))


class JoinDialog(QDialog):
    """Calls back with the join, whose columns are then named."""

    def __init__(
        self,
        parent: QWidget,
        join: Join,
        own: Sequence[str],
        keys: Sequence[str],
        problem: str,
        done: Callable[[Join], None],
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Join a table")
        self.on, self.key = Choice("The data's column", 18), Choice("The table's column", 18)
        self.on.show_options({name: name for name in (*own, join.on) if name}, join.on)
        self.key.show_options({name: name for name in (*keys, join.key) if name}, join.key)
        form = QFormLayout()
        form.addRow("In the data", self.on)
        form.addRow(label(f"In {Path(join.file).name}"), self.key)
        advice = label(f"{problem} Which two columns hold the same names?".strip(), wraps=True)
        self.setLayout(column(advice, form, buttons(self, "Join"), spacing=8, margin=12))
        self.resize(420, 0)
        self.accepted.connect(lambda: done(join.replace(on=self.on.value, key=self.key.value)))
