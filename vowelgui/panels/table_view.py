"""A sortable table that stays quick at millions of rows."""

import csv
import io
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QRect,
    Qt,
    Signal,
)
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from core.export.readable import holds_numbers, written
from vowelgui.state.jobs import Job, Jobs

if TYPE_CHECKING:
    import pyarrow as pa

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
_ROOT = QModelIndex()
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_SELECT_ROW = QItemSelectionModel.SelectionFlag.Select | QItemSelectionModel.SelectionFlag.Rows
_NARROWEST = 70
# From a column's name to the numbers that sort it, where those are known already.
SortKey = Callable[[str], np.ndarray | None]


def _no_key(name: str) -> None:
    return None


class TableModel(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.names: list[str] = []
        self.columns: list[pa.ChunkedArray] = []
        self.formats: Mapping[str, str] = {}
        # The table's row at each place in the view.
        self.order = np.zeros(0, int)

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.order)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.names)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        is_title = role == Role.DisplayRole and orientation == Qt.Orientation.Horizontal
        return self.names[section] if is_title and section < len(self.names) else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role == 0:
            return self.text(index.row(), index.column())
        if role == Role.TextAlignmentRole and holds_numbers(
            self.names[index.column()], self.columns[index.column()], self.formats
        ):
            return _RIGHT
        return None

    def text(self, place: int, column: int) -> str:
        return written(self.columns[column][int(self.order[place])].as_py(), self.formats.get(self.names[column], ""))


class TableView(QTableView):
    # The user selected other rows.
    picked = Signal()
    space_pressed = Signal(QModelIndex)

    def __init__(self, jobs: Jobs, model: Callable[[QTableView], TableModel] = TableModel) -> None:
        super().__init__(wordWrap=False)
        self.setAlternatingRowColors(True)
        self.setTabKeyNavigation(False)
        self._jobs, self._model = jobs, model(self)
        self._sorted_by: tuple[str, bool] | None = None
        self._sort_key: SortKey = _no_key
        self._quiet = False
        # The different texts of each leading column, and the width of its longest.
        self._leading: list[set[str]] = []
        self._leading_widths: list[int] = []
        self.setModel(self._model)
        self.setFrameShape(QTableView.Shape.NoFrame)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        rows, header = self.verticalHeader(), self.horizontalHeader()
        rows.hide()
        rows.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        rows.setDefaultSectionSize(self.fontMetrics().height() + 5)
        # A header that follows the selection asks about every row of a column at each repaint.
        header.setSelectionModel(QItemSelectionModel(self._model, self))
        header.sectionPressed.disconnect()
        header.sectionEntered.disconnect()
        header.sectionClicked.connect(self._sort_by)
        self.selectionModel().selectionChanged.connect(lambda: None if self._quiet else self.picked.emit())

    @property
    def leading_width(self) -> int:
        """The room that the leading columns would take, each on one line."""
        return sum(self._leading_widths)

    def show_table(
        self,
        table: "pa.Table | None",
        formats: Mapping[str, str] | None = None,
        sort_key: SortKey = _no_key,
        leading: int = 0,
    ) -> None:
        """Show a table. `formats` are those of some columns' numbers. The `leading` columns wrap to stay in view."""
        model, names = self._model, [] if table is None else table.column_names
        needs_widths = names != model.names or len(model.order) < 30
        self._jobs.cancel(self)
        self._quiet, self._sort_key = True, sort_key
        model.beginResetModel()
        model.names, model.columns, model.formats = names, [] if table is None else table.columns, formats or {}
        model.order = np.arange(0 if table is None else len(table))
        model.endResetModel()
        self._quiet = False
        if needs_widths:
            self._fit_columns()
        self._leading = [{model.text(i, j) for i in range(len(model.order))} for j in range(leading)]
        self._leading_widths = [
            self._width_of([name, *texts]) for name, texts in zip(names, self._leading, strict=False)
        ]
        self._wrap_leading()
        self._sort()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._wrap_leading()

    def _width_of(self, texts: Iterable[str]) -> int:
        return max(map(self.fontMetrics().horizontalAdvance, texts)) + 14

    def _wrap_leading(self) -> None:
        """Narrow the widest leading columns until all are in view, and give the rows the lines that they then need."""
        if not self._leading:
            return
        # With room for a scroll bar, which may come because of this.
        room = self.width() - self.verticalScrollBar().sizeHint().width()
        limits = range(max(self._leading_widths), _NARROWEST, -2)
        limit = next((n for n in limits if sum(min(n, width) for width in self._leading_widths) <= room), _NARROWEST)
        metrics, heights = self.fontMetrics(), []
        for j, (texts, width) in enumerate(zip(self._leading, self._leading_widths, strict=True)):
            self.setColumnWidth(j, min(width, limit))
            inside = QRect(0, 0, min(width, limit) - 10, 0)
            heights += [metrics.boundingRect(inside, Qt.TextFlag.TextWordWrap, text).height() for text in texts]
        self.setWordWrap(True)
        self.verticalHeader().setDefaultSectionSize(max([metrics.height(), *heights]) + 5)

    def _fit_columns(self) -> None:
        """Make each column as wide as a sample of its cells."""
        model = self._model
        rows = np.linspace(0, len(model.order) - 1, min(len(model.order), 600 // max(len(model.names), 20))).astype(int)
        for j, name in enumerate(model.names[:200]):
            self.setColumnWidth(j, min(self._width_of([name, *(model.text(i, j) for i in rows)]), 420))

    def selected_rows(self) -> np.ndarray:
        """Return the selected rows of the table, in the order of the view."""
        spans = [np.arange(span.top(), span.bottom() + 1) for span in self.selectionModel().selection()]  # type: ignore[attr-defined]
        places = spans[0] if len(spans) == 1 else np.unique(np.concatenate([np.zeros(0, int), *spans]))
        return self._model.order[places]

    def select_rows(self, rows: Sequence[int]) -> None:
        """Select a few rows of the table, or none, and bring the last into view, without signalling."""
        self._quiet, left = True, self.horizontalScrollBar().value()
        self.clearSelection()
        for place in (int(place) for row in rows for place in np.flatnonzero(self._model.order == row)):
            index = self._model.index(place, 0)
            self.selectionModel().setCurrentIndex(index, _SELECT_ROW)
            self.scrollTo(index, QTableView.ScrollHint.PositionAtCenter)
        self.horizontalScrollBar().setValue(left)
        self._quiet = False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and self.currentIndex().isValid():
            self.space_pressed.emit(self.currentIndex())
        if not event.matches(QKeySequence.StandardKey.Copy):
            super().keyPressEvent(event)
            return
        spans = list(self.selectionModel().selection())  # type: ignore[call-overload]
        chosen = sorted({j for span in spans for j in range(span.left(), span.right() + 1)})
        rows, columns = self.selected_rows(), [self._model.columns[j] for j in chosen]
        names = [self._model.names[j] for j in chosen] if len(rows) == len(self._model.order) > 1 else []
        self._jobs.start(Job(lambda _: _as_clipboard(names, columns, rows), QGuiApplication.clipboard().setText))

    def _sort_by(self, column: int) -> None:
        name = self._model.names[column]
        self._sorted_by = name, self._sorted_by == (name, False)
        self._sort()

    def _sort(self) -> None:
        model, header = self._model, self.horizontalHeader()
        header.setSortIndicatorShown(False)
        if self._sorted_by and self._sorted_by[0] in model.names:
            j, descending = model.names.index(self._sorted_by[0]), self._sorted_by[1]
            header.setSortIndicator(j, Qt.SortOrder.DescendingOrder if descending else Qt.SortOrder.AscendingOrder)
            header.setSortIndicatorShown(True)
            name, column, sort_key = model.names[j], model.columns[j], self._sort_key
            self._jobs.start(Job(lambda _: _sort_order(column, sort_key(name), descending), self._reorder, self))

    def _reorder(self, order: np.ndarray) -> None:
        selected = self.selected_rows()
        self._model.order = order
        self.select_rows(selected[:1].tolist() if len(selected) > 2 else selected.tolist())
        if len(selected) > 2:
            self.picked.emit()
        self.viewport().update()


def _sort_order(column: "pa.ChunkedArray", key: np.ndarray | None, descending: bool) -> np.ndarray:
    """Return the order of the rows, by the key if there is one. Empty numbers come last either way."""
    from core.data.column import Column

    key = Column(column).sort_key if key is None else key
    return np.argsort(-key if descending else key, kind="stable")


def _as_clipboard(names: list[str], columns: Sequence["pa.ChunkedArray"], rows: np.ndarray) -> str:
    import pyarrow as pa

    from core.data.formula_guard import guarded

    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    if names:
        writer.writerow(guarded(pa.array(names)).to_pylist())
    for start in range(0, len(rows), 2000):
        parts = (column.take(rows[start : start + 2000]) for column in columns)
        writer.writerows(zip(*((guarded(p) if "string" in str(p.type) else p).to_pylist() for p in parts), strict=True))
    return text.getvalue()
