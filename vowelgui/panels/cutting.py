"""Cutting a number, such as the year of birth, into groups."""

import re
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QWidget

from core.data.additions import Cut
from core.data.dataset import Dataset
from core.data.recoding import even_cut, groups_of
from core.words import counted
from vowelgui.panels.widgets import Choice, buttons, column, label
from vowelgui.state.jobs import Job, Jobs, explain

_MOST_LISTED = 12


class CutDialog(QDialog):
    """Calls back with the cut."""

    def __init__(
        self, parent: QWidget, jobs: Jobs, dataset: Dataset, earlier: Cut | None, done: Callable[[Cut], None]
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Cut a number into groups")
        self._jobs, self._dataset = jobs, dataset
        self.column, self.edges, self.groups = Choice("The column to cut", 18), QLineEdit(), label(wraps=True)
        numeric = sorted(dataset.other_cues, key=lambda name: name not in dataset.telling_columns)
        names = [name for name in (*numeric, dataset.mapping.get("duration")) if name in dataset.table]
        self.column.show_options({name: name for name in names}, earlier and earlier.column)
        self.groups.setAlignment(Qt.AlignmentFlag.AlignTop)
        form, box = QFormLayout(), buttons(self, "Cut")
        form.addRow("Column", self.column)
        form.addRow("Groups start at", self.edges)
        self._ok = box.button(QDialogButtonBox.StandardButton.Ok)
        self._ok.setEnabled(False)
        layout = column(form, self.groups, box, spacing=8, margin=12)
        layout.setStretchFactor(self.groups, 1)
        self.setLayout(layout)
        self.resize(380, 260)
        self.column.chosen.connect(self._propose)
        self.edges.textChanged.connect(self._count)
        self.accepted.connect(lambda: done(self._cut))
        self.finished.connect(lambda: jobs.cancel(self))
        if not names:
            self.groups.setText("The data has no column of numbers besides its formants. Join a table that has one.")
        elif earlier:
            self._show_edges(earlier.edges)
        else:
            self._propose()

    @property
    def _cut(self) -> Cut:
        edges = re.findall(r"(?:(?<![0-9])-)?(?:[0-9]{1,15}(?:\.[0-9]+)?|\.[0-9]+)", self.edges.text())
        return Cut(column=self.column.value, edges=tuple(sorted(set(map(float, edges)))))

    def _propose(self) -> None:
        name, dataset = self.column.value, self._dataset
        self._jobs.start(Job(lambda _: even_cut(name, dataset).edges, self._show_edges, self))

    def _show_edges(self, edges: tuple[float, ...]) -> None:
        self.edges.setText(", ".join(f"{edge:.10g}" for edge in edges))
        self._count()

    def _count(self) -> None:
        cut, dataset = self._cut, self._dataset
        self._ok.setEnabled(bool(cut.edges))
        self._jobs.start(Job(lambda _: _groups(dataset, cut), self.groups.setText, self, failed=self._explain))

    def _explain(self, error: Exception) -> None:
        self.groups.setText(explain(error))


def _groups(dataset: Dataset, cut: Cut) -> str:
    """Say how many talkers and tokens each group would have."""
    groups, lines = groups_of(cut, dataset), []
    for i, name in enumerate(groups.names[:_MOST_LISTED]):
        talkers = dataset.talker.codes[groups.codes == i]
        counts = counted(len(np.unique(talkers)), "talker"), counted(len(talkers), "token")
        lines.append(f"{name or '(no number)'}: {', '.join(counts)}")
    return "\n".join(lines if len(groups.names) <= _MOST_LISTED else [*lines, "…"])
