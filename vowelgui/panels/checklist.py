"""Ticking some of a few values, or of a million: with a search, sorting, and a pasted list."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from itertools import compress
from typing import TYPE_CHECKING, Any

import numpy as np
from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDialog, QLineEdit, QPlainTextEdit, QTableView, QWidget

from core.data.rules import in_list
from core.words import listed
from vowelgui.panels.table_view import Index, Role, TableModel, TableView
from vowelgui.panels.widgets import STRETCH, buttons, column, holding, label, link, row
from vowelgui.state.jobs import Job, Jobs

if TYPE_CHECKING:
    import pyarrow as pa

# Fewer values than this are taken in at a glance.
_FEW = 12


class _Ticks(TableModel):
    """Shows some rows of a table, with a tick before each."""

    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        # For every row of the whole table, and which of them these rows are.
        self.ticked, self.rows = np.zeros(0, np.bool_), np.zeros(0, int)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role == Role.CheckStateRole and index.column() == 0:
            is_ticked = self.ticked[self.rows[self.order[index.row()]]]
            return Qt.CheckState.Checked if is_ticked else Qt.CheckState.Unchecked
        return super().data(index, role)

    def text(self, place: int, column: int) -> str:
        return super().text(place, column) or ("" if column else "(empty)")


class ChecklistDialog(QDialog):
    """Calls back with the names that are ticked. `details` is a table that has the names as its first column."""

    def __init__(
        self,
        parent: QWidget,
        jobs: Jobs,
        title: str,
        advice: str,
        names: Sequence[str],
        ticked: Collection[str],
        done: Callable[[tuple[str, ...]], None],
        details: "pa.Table | None" = None,
    ) -> None:
        import pyarrow as pa

        super().__init__(parent)
        self.setWindowTitle(title)
        self._jobs, self._names = jobs, names
        self._table = pa.table({"": pa.array(names, pa.string())}) if details is None else details
        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        self.view, self.count = TableView(jobs, _Ticks), label(style="muted")
        ticks = self.view.model()
        assert isinstance(ticks, _Ticks)
        self._ticks = ticks
        ticks.ticked = np.fromiter(map(set(ticked).__contains__, names), np.bool_, len(names))
        self.view.horizontalHeader().setVisible(details is not None)
        self.view.horizontalHeader().setStretchLastSection(True)
        self.view.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.view.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.view.setShowGrid(False)
        self.all = link("Tick all", partial(self._tick_shown, [True]), "All that the search has left")
        self.none = link("None", partial(self._tick_shown, [False]), "Untick all that the search has left")
        self.alternate = link("Every second", partial(self._tick_shown, [False, True]), "In the order shown")
        self.pasted, self.outcome = (
            QPlainTextEdit(placeholderText="Or paste a list, such as of stop words"),
            label(wraps=True),
        )
        self.pasted.setFixedHeight(3 * self.fontMetrics().lineSpacing() + 10)
        self.paste = link("Paste", lambda: self.pasted.setPlainText(QGuiApplication.clipboard().text()))
        self.untick_listed = link("Untick these", partial(self._tick_listed, False))
        self.tick_listed = link("Tick only these", partial(self._tick_listed, True))
        listing = holding(column(self.pasted, row(self.paste, STRETCH, self.untick_listed, self.tick_listed)))
        shortcuts = row(self.all, self.none, self.alternate, STRETCH, self.count)
        parts = label(advice, wraps=True), self.search, self.view, shortcuts, listing, self.outcome
        layout = column(*parts, buttons(self, "OK"), spacing=6, margin=12)
        layout.setStretchFactor(self.view, 1)
        self.setLayout(layout)
        self.search.setVisible(len(names) > _FEW or self._table.num_columns > 2)
        listing.setVisible(len(names) > _FEW)
        self.outcome.hide()
        self.resize(420, 560 if len(names) > _FEW else 340)
        self.search.textChanged.connect(self._find)
        self.view.clicked.connect(self._toggle)
        self.view.space_pressed.connect(self._toggle)
        self.accepted.connect(lambda: done(tuple(compress(names, ticks.ticked))))
        self.finished.connect(self._stop)
        self._show((np.arange(len(names)), self._table))
        self.view.setColumnWidth(0, max(self.view.columnWidth(0) + 30, 130))

    def _stop(self) -> None:
        for lane in (self.search, self.pasted, self.view):
            self._jobs.cancel(lane)

    def _find(self, text: str) -> None:
        table = self._table
        self._jobs.start(Job(lambda _: _matching(table, text.strip()), self._show, self.search))

    def _show(self, found: tuple[np.ndarray, "pa.Table"]) -> None:
        width, self._ticks.rows = self.view.columnWidth(0), found[0]
        self.view.show_table(found[1])
        self.view.setColumnWidth(0, width)
        self._show_count()

    def _show_count(self) -> None:
        self.count.setText(f"{np.count_nonzero(self._ticks.ticked):,} of {len(self._names):,} ticked")
        self.view.viewport().update()

    def _toggle(self, index: QModelIndex) -> None:
        ticks = self._ticks
        ticks.ticked[ticks.rows[ticks.order[index.row()]]] ^= True
        self._show_count()

    def _tick_shown(self, pattern: list[bool]) -> None:
        ticks = self._ticks
        ticks.ticked[ticks.rows[ticks.order]] = np.resize(pattern, len(ticks.order))
        self._show_count()

    def _tick_listed(self, only: bool) -> None:
        text, names = self.pasted.toPlainText(), self._names

        def work(monitor: object) -> tuple[np.ndarray, list[str]]:
            found, unknown = in_list(text, names)
            return np.fromiter(map(set(found).__contains__, names), np.bool_, len(names)), unknown

        def done(found: tuple[np.ndarray, list[str]]) -> None:
            is_listed, unknown = found
            self._ticks.ticked = is_listed if only else self._ticks.ticked & ~is_listed
            absent = f" Not in the data: {listed(unknown, 8)}." if unknown else ""
            self.outcome.setText(f"{'Ticked' if only else 'Unticked'} {np.count_nonzero(is_listed):,}.{absent}")
            self.outcome.show()
            self._show_count()

        self._jobs.start(Job(work, done, self.pasted))


def _matching(table: "pa.Table", text: str) -> tuple[np.ndarray, "pa.Table"]:
    """Find the rows that have the text as a whole cell beside their name, so that F finds the women, or else in any."""
    import pyarrow.compute as pc

    cells = [each for each in table.columns if "string" in str(each.type)]
    is_found = np.any([pc.equal(pc.utf8_lower(each), text.lower()).to_numpy() for each in cells[1:]], axis=0)
    if not text or not is_found.any():
        is_found = np.any([pc.match_substring(each, text, ignore_case=True).to_numpy() for each in cells], axis=0)
    rows = np.flatnonzero(is_found)
    return rows, table.take(rows)
