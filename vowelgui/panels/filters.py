"""A tree of the dataset's columns, where ticks choose the tokens to keep."""

from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from PySide6.QtCore import QPoint, QSignalBlocker, Qt
from PySide6.QtWidgets import QHeaderView, QMenu, QTreeWidget, QTreeWidgetItem

from core.data import rule_editing
from core.data.preparation import STAGES, Prepared, Stage, usual_stage
from core.data.rules import Filter
from core.data.tokens import Tokens
from core.errors import InputError
from vowelgui.live.tips import plain_tip
from vowelgui.panels.dialogs import RangeDialog
from vowelgui.panels.widgets import add_action, literal
from vowelgui.state import Workspace
from vowelgui.state.jobs import Job

if TYPE_CHECKING:
    from core.data.dataset import Dataset

_MOST_VALUES, _MOST_TICKED_NUMBERS = 2500, 100
_DATA = Qt.ItemDataRole.UserRole
_TICK = {True: Qt.CheckState.Checked, False: Qt.CheckState.Unchecked}


class Values(NamedTuple):
    """A column's values with their counts, or for a measurement only its span."""

    names: tuple[str, ...] = ()
    kept: tuple[int, ...] = ()
    total: tuple[int, ...] = ()
    span: tuple[float, float] | None = None


def values_of(prepared: Prepared, name: str) -> Values:
    """Return what the tree offers for a column: a range for many numbers, and otherwise its values, if not too many."""
    dataset = prepared.dataset
    if name in dataset.cues or name in dataset.other_tracks:
        return _span_of(Tokens.of(dataset, dataset.vowel, prepared.preparation.points).values(name))
    if name not in ("talker", "vowel"):
        try:
            column = dataset.column(name)
        except InputError:
            return Values()  # Only a rule that no longer applies names it.
        if column.is_numeric and column.distinct > _MOST_TICKED_NUMBERS:
            return _span_of(column.numbers.values)
        if column.distinct > _MOST_VALUES:
            return Values()
    labels = dataset.labels(name)
    if len(labels.names) > _MOST_VALUES:
        return Values()
    kept = np.bincount(labels.codes[prepared.tokens.index], minlength=len(labels.names))
    return Values(labels.names, tuple(kept.tolist()), tuple(labels.counts().tolist()))


def _span_of(numbers: np.ndarray) -> Values:
    present = numbers[~np.isnan(numbers)]
    return Values(span=(float(present.min()), float(present.max()))) if len(present) else Values()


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
            ["vowel", "talker", *dataset.other_columns(), *dataset.cues, *dataset.other_tracks, *ruled]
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
                texts = [name or "(empty)" for name in values.names]
                placeholder = "Keep a range…" if values.span else "Too many values"
                item.addChildren([QTreeWidgetItem([text]) for text in texts or [placeholder]])
            for child, name, kept, total in zip(_children(item), values.names, values.kept, values.total, strict=False):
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
                dropped = rule_editing.rejected_values(rules, values.names)
                for child, name in zip(_children(item), values.names, strict=False):
                    child.setCheckState(0, _TICK[name not in dropped])
                if values.span:
                    _children(item)[0].setText(
                        0, "{:g} to {:g}…".format(*self._span(column)) if rules else "Keep a range…"
                    )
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
        value, is_own = self._values[column].names[item.indexOfChild(child)], self._is_on(column)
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

    def _keep_range(self, column: str, low: float, high: float) -> None:
        self._keep_only(column, minimum=low, maximum=high)

    def _offer_menu(self, point: QPoint) -> None:
        if not (item := self.itemAt(point)):
            return
        parent, menu = item.parent(), QMenu(self)
        column = (parent or item).data(0, _DATA)
        if parent and (names := self._values[column].names):
            only = (names[parent.indexOfChild(item)],)
            add_action(menu, literal(f"Keep only {item.text(0)}"), lambda: self._keep_only(column, keep=only))
        add_action(menu, "Keep all", lambda: self._keep_all(column))
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.popup(self.viewport().mapToGlobal(point))


def _children(item: QTreeWidgetItem) -> list[QTreeWidgetItem]:
    return [child for i in range(item.childCount()) if (child := item.child(i))]
