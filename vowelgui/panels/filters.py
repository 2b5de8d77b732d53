"""A tree of the dataset's columns, where ticks choose the tokens to keep."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, QSignalBlocker, Qt
from PySide6.QtWidgets import QHeaderView, QMenu, QTreeWidget, QTreeWidgetItem

from core.data import rule_editing
from core.data.preparation import STAGES, Prepared, Stage, usual_stage
from core.data.rules import Filter
from vowelgui.live.tips import plain_tip
from vowelgui.panels.checklist import ChecklistDialog
from vowelgui.panels.dialogs import RangeDialog
from vowelgui.panels.widgets import add_action, literal
from vowelgui.state import Workspace
from vowelgui.state.jobs import Job
from vowelgui.views.column_values import Values, value_table, values_of

if TYPE_CHECKING:
    import pyarrow as pa

    from core.data.dataset import Dataset

# With more values than the first, a column has a dialog to search them. With more than the second, it has only that.
_FEW_VALUES, _MOST_VALUES = 30, 200
# The data of a column's item is its name, and that of a value's item the value. An item with none opens a dialog.
_DATA = Qt.ItemDataRole.UserRole
_TICK = {True: Qt.CheckState.Checked, False: Qt.CheckState.Unchecked}


class Filters(QTreeWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(columnCount=2)
        self.setHeaderHidden(True)
        self.setUniformRowHeights(True)
        self.setIndentation(12)
        self.setAccessibleName("Filters")
        self.workspace = workspace
        self.columns: dict[str, QTreeWidgetItem] = {}
        self._values: dict[str, Values] = {}
        self._dataset: object = None
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
        self.setExpandsOnDoubleClick(False)
        self.setAutoScroll(False)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._offer_menu)
        self.itemExpanded.connect(lambda item: self._count(item.data(0, _DATA)))
        self.itemChanged.connect(self._tick)
        self.itemClicked.connect(self._click)
        workspace.tokens_changed.connect(self._refresh)
        workspace.study_changed.connect(self._show_ticks)

    def _rules(self, column: str) -> list[Filter]:
        return list(filter(self._is_on(column), self._all_rules()))

    def _all_rules(self) -> list[Filter]:
        return [rule for stage in STAGES for rule in getattr(self.workspace.study.preparation, stage)]

    def _is_on(self, column: str) -> rule_editing.IsOwn:
        return lambda rule: self._title(rule.column) == column

    def _stage(self, column: str) -> Stage:
        assert self.workspace.current
        return usual_stage(column, self.workspace.current.dataset, self.workspace.study.cues)

    def _title(self, column: str) -> str:
        """Return a column's name in the tree. A study may name the talker or vowel by its header."""
        mapping = self.workspace.current.dataset.mapping if self.workspace.current else {}
        return next((role for role in ("talker", "vowel") if mapping.get(role) == column), column)

    def _refresh(self) -> None:
        dataset = self.workspace.current.dataset if self.workspace.current else None
        if dataset is not self._dataset:
            self._dataset, self._values, self.columns = dataset, {}, {}
            self.clear()
            if dataset is not None:
                self._list_columns(dataset)
        for name, item in self.columns.items():
            if item.isExpanded():
                self._count(name)
        self._show_ticks()

    def _list_columns(self, dataset: "Dataset") -> None:
        ruled = [self._title(rule.column) for rule in self._all_rules()]
        names = dict.fromkeys(
            ["vowel", "talker", *dataset.filled_columns, *dataset.cues, *dataset.other_tracks, *ruled]
        )
        with QSignalBlocker(self):
            for name in names:
                item = self.columns[name] = QTreeWidgetItem(self, [name])
                item.setData(0, _DATA, name)
                item.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)
        self.setColumnWidth(1, self.fontMetrics().horizontalAdvance(f"({len(dataset):,})") + 14)

    def _count(self, column: str) -> None:
        assert self.workspace.current
        prepared = self.workspace.current.prepared
        self.workspace.jobs.start(
            Job(lambda _: values_of(prepared, column), partial(self._fill, prepared, column), (self, column))
        )

    def _fill(self, prepared: Prepared, column: str, values: Values) -> None:
        if prepared.dataset is not self._dataset:
            return
        item, self._values[column] = self.columns[column], values
        with QSignalBlocker(self):
            if not item.childCount():
                if values.span or len(values.names) > _FEW_VALUES:
                    opener = QTreeWidgetItem(item, [f"Search {len(values.names):,} values…"])
                    opener.setForeground(0, self.palette().link())
                    opener.setFirstColumnSpanned(True)
                for name in values.names if len(values.names) <= _MOST_VALUES else ():
                    QTreeWidgetItem(item, [name or "(empty)"]).setData(0, _DATA, name)
            for child, name, kept, total in zip(_ticks(item), values.names, values.kept, values.total, strict=False):
                count = f"{kept:,}" if kept else f"({total:,})"
                if child.text(1) != count:
                    child.setText(1, count)
                    child.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
                    tip = f"{name}: {kept:,} of {total:,} tokens kept. Right-click to keep only this."
                    child.setToolTip(0, plain_tip(tip))
        self._show_ticks()

    def _show_ticks(self) -> None:
        if self.workspace.current is None or self.workspace.current.dataset is not self._dataset:
            return
        with QSignalBlocker(self):
            for column, item in self.columns.items():
                rules, values = self._rules(column), self._values.get(column, Values())
                font = item.font(0)
                font.setBold(bool(rules))
                item.setFont(0, font)
                item.setText(1, "on" if rules else "")
                ticks = _ticks(item)
                dropped = rule_editing.rejected_values(rules, values.names) if ticks else ()
                for child in ticks:
                    child.setCheckState(0, _TICK[child.data(0, _DATA) not in dropped])
                if values.span and (opener := item.child(0)):
                    opener.setText(0, "{:g} to {:g}…".format(*self._span(column)) if rules else "Keep a range…")
        self.viewport().update()

    def _span(self, column: str) -> tuple[float, float]:
        low, high = self._values[column].span or (0, 0)
        for rule in self._rules(column):
            low, high = low if rule.minimum is None else rule.minimum, high if rule.maximum is None else rule.maximum
        return low, high

    def _keep_only(self, column: str, **conditions: object) -> None:
        """Replace the column's rules at its usual stage by one rule. A range that was moved stays where it is."""
        settings, is_own, stage = self.workspace.study.preparation, self._is_on(column), self._stage(column)
        rule = Filter(column=column).replace(**conditions)
        if rule.has_range:
            stage = next((each for each in STAGES if any(map(is_own, getattr(settings, each)))), stage)
        for value in rule.keep:
            settings = rule_editing.with_value(settings, is_own, value)
        settings = rule_editing.without_rules(settings, is_own, [stage])
        self.workspace.edit(preparation=rule_editing.with_rule(settings, stage, rule))

    def _keep_all(self, column: str) -> None:
        self.workspace.edit(
            preparation=rule_editing.without_rules(self.workspace.study.preparation, self._is_on(column))
        )

    def _tick(self, child: QTreeWidgetItem) -> None:
        if not (item := child.parent()):
            return
        column, settings = item.data(0, _DATA), self.workspace.study.preparation
        value, is_own = child.data(0, _DATA), self._is_on(column)
        if child.checkState(0) == _TICK[True]:
            settings = rule_editing.with_value(settings, is_own, value)
        else:
            settings = rule_editing.without_value(settings, self._stage(column), column, is_own, value)
        self.workspace.edit(preparation=settings)

    def _click(self, item: QTreeWidgetItem) -> None:
        parent = item.parent()
        if not parent:
            item.setExpanded(not item.isExpanded())
            return
        column = parent.data(0, _DATA)
        if self._values[column].span:
            RangeDialog(self, column, *self._span(column), partial(self._keep_range, column)).open()
        elif item.data(0, _DATA) is None:
            self._search(column)

    def _search(self, column: str) -> None:
        assert self.workspace.current
        prepared, rules, jobs = self.workspace.current.prepared, self._rules(column), self.workspace.jobs

        def work(monitor: object) -> tuple[tuple[str, ...], set[str], "pa.Table"]:
            values = values_of(prepared, column)
            kept = set(values.names) - rule_editing.rejected_values(rules, values.names)
            return values.names, kept, value_table(prepared, column, values)

        def ask(found: tuple[tuple[str, ...], set[str], "pa.Table"]) -> None:
            names, kept, table = found
            if names and prepared.dataset is self._dataset:
                advice = f"Keep the tokens whose {column} is ticked. Click a heading to sort."
                done = partial(self._keep_ticked, prepared, column, names)
                ChecklistDialog(self, jobs, f"Filter by {column}", advice, names, kept, done, table).open()

        jobs.start(Job(work, ask, (self, "search", column), "Counting the values", is_brief=True))

    def _keep_ticked(self, prepared: Prepared, column: str, names: Sequence[str], kept: tuple[str, ...]) -> None:
        if prepared.dataset is self._dataset:
            settings, stage = self.workspace.study.preparation, self._stage(column)
            self.workspace.edit(
                preparation=rule_editing.keeping(settings, stage, column, self._is_on(column), names, kept)
            )

    def _keep_range(self, column: str, low: float, high: float) -> None:
        self._keep_only(column, minimum=low, maximum=high)

    def _offer_menu(self, point: QPoint) -> None:
        if not (item := self.itemAt(point)):
            return
        parent, menu = item.parent(), QMenu(self)
        column = (parent or item).data(0, _DATA)
        if parent and item.data(0, _DATA) is not None:
            only = (item.data(0, _DATA),)
            add_action(menu, literal(f"Keep only {item.text(0)}"), lambda: self._keep_only(column, keep=only))
        if self._values.get(column, Values()).names:
            add_action(menu, "Search, sort or paste a list…", lambda: self._search(column))
        add_action(menu, "Keep all", lambda: self._keep_all(column))
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.popup(self.viewport().mapToGlobal(point))


def _ticks(item: QTreeWidgetItem) -> list[QTreeWidgetItem]:
    """List the items of a column's values."""
    return [child for i in range(item.childCount()) if (child := item.child(i)) and child.data(0, _DATA) is not None]
