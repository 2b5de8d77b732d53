"""Recoding vowels by rule, with a live count of what each rule catches."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLineEdit, QToolButton, QWidget

from core.data.additions import Recode
from core.data.preparation import Preparation, Prepared, prepare
from core.data.recoding import before_recoding, count_caught
from core.data.rules import Filter
from core.words import counted, listed
from vowelgui.panels.card import framed
from vowelgui.panels.checklist import ChecklistDialog
from vowelgui.panels.dialogs import RangeDialog
from vowelgui.panels.widgets import STRETCH, Choice, buttons, column, holding, label, link, literal, row, scrolling
from vowelgui.state.jobs import Job, Jobs, explain
from vowelgui.views.column_values import Values, value_table, values_of

if TYPE_CHECKING:
    import pyarrow as pa

_ADVICE = "A token takes the label of the first rule that catches it, before any normalizing. The file is not changed."


class RuleEditor(QWidget):
    """One rule, as a sentence whose parts can be clicked."""

    def __init__(self, dialog: "RecodeDialog", rule: Recode) -> None:
        super().__init__()
        self.dialog, self.rule = dialog, rule
        self.vowels = link("", self._choose_vowels)
        self.to, self.count = QLineEdit(rule.to, placeholderText="new label"), label()
        self.to.setAccessibleName("New label")
        self.to.setMaximumWidth(130)
        self.more = link("Add a condition", self._add_condition)
        self.remove = link("✕", partial(dialog.remove, self), "Remove this rule")
        # The column, the verb and the values of each condition.
        self.conditions: list[tuple[Choice, Choice, QToolButton]] = []
        self._lines = column(spacing=2)
        head = row(self.vowels, label("becomes"), self.to, STRETCH, self.count, self.remove)
        self.setLayout(column(framed(holding(column(head, self._lines, row(self.more, STRETCH), margin=3)))))
        for condition in rule.where:
            self._add_line(condition)
        self.to.textChanged.connect(lambda text: self._edit(to=text.strip()))
        self._show()

    def _edit(self, **changes: object) -> None:
        self.rule = self.rule.replace(**changes)
        self._show()
        self.dialog.count()

    def _show(self) -> None:
        self.vowels.setText(literal(f"{listed(self.rule.vowels, 3, 'or') or 'Any vowel'}…"))
        for (_, verb, values), condition in zip(self.conditions, self.rule.where, strict=True):
            names = listed((name or "(empty)" for name in condition.keep or condition.drop), 4, "or")
            span = "{:g} to {:g}".format(*condition.span) if condition.has_range else ""
            values.setText(literal(f"{names[:50] or span or 'anything'}…"))
            verb.setEnabled(not condition.has_range)

    def _add_condition(self) -> None:
        condition = Filter(column=self.dialog.columns[0])
        self._add_line(condition)
        self._edit(where=(*self.rule.where, condition))

    def _add_line(self, condition: Filter) -> None:
        place = len(self.conditions)
        name, verb = Choice("The column", 14), Choice("", 5)
        name.show_options({each: each for each in (*self.dialog.columns, condition.column)}, condition.column)
        verb.show_options({"keep": "is", "drop": "is not"}, "drop" if condition.drop else "keep")
        values = link("", partial(self._choose_values, place))
        name.chosen.connect(lambda: self._set_condition(place))
        verb.chosen.connect(lambda: self._set_names(place, self.rule.where[place].keep or self.rule.where[place].drop))
        self.conditions.append((name, verb, values))
        self._lines.addLayout(row(label("and" if place else "where"), name, verb, values, STRETCH))

    def _set_condition(self, place: int, **parts: object) -> None:
        where = list(self.rule.where)
        where[place] = Filter(column=self.conditions[place][0].value).replace(**parts)
        self._edit(where=tuple(where))

    def _set_names(self, place: int, names: tuple[str, ...]) -> None:
        self._set_condition(place, **{self.conditions[place][1].value: names})

    def _set_range(self, place: int, low: float, high: float) -> None:
        self.conditions[place][1].select("keep")
        self._set_condition(place, minimum=low, maximum=high)

    def _choose_vowels(self) -> None:
        self.dialog.choose(Filter(column="vowel", keep=self.rule.vowels), lambda names: self._edit(vowels=names))

    def _choose_values(self, place: int) -> None:
        self.dialog.choose(self.rule.where[place], partial(self._set_names, place), partial(self._set_range, place))


class RecodeDialog(QDialog):
    """Calls back with all the rules."""

    def __init__(
        self, parent: QWidget, jobs: Jobs, prepared: Prepared, done: Callable[[tuple[Recode, ...]], None]
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Recode vowels by rule")
        self._jobs, dataset = jobs, prepared.dataset
        self._dataset = before_recoding(dataset)
        labelling = sorted(dataset.filled_columns, key=lambda name: name in dataset.other_cues)
        self.columns = [*labelling, "talker", *dataset.cues]
        self.editors: list[RuleEditor] = []
        self.more, self.problem = link("Add a rule", self._add_new), label(style="muted", wraps=True)
        self._rules, box = column(spacing=6), buttons(self, "Recode")
        self._ok = box.button(QDialogButtonBox.StandardButton.Ok)
        body = scrolling(holding(column(self._rules, row(self.more, STRETCH), STRETCH)))
        self.setLayout(column(label(_ADVICE, wraps=True), body, self.problem, box, spacing=8, margin=12))
        self.resize(600, 400)
        self.accepted.connect(lambda: done(self._complete_rules()))
        self.finished.connect(self._stop)
        for rule in dataset.source.recodes:
            self._add(rule)
        if not self.editors:
            self._add_new()

    def remove(self, editor: RuleEditor) -> None:
        self.editors.remove(editor)
        editor.hide()
        editor.deleteLater()
        self.count()

    def count(self) -> None:
        """Count again what each rule catches."""
        rules, dataset = self._complete_rules(), self._dataset

        def work(monitor: object) -> list[int]:
            return count_caught(dataset, rules)

        def show(counts: list[int]) -> None:
            for editor, count in zip(self.editors, counts, strict=True):
                editor.count.setText(counted(count, "token"))

        self._ok.setEnabled(all(rule.to for rule in rules))
        self.problem.setText("" if self._ok.isEnabled() else "Each rule needs a new label.")
        self._jobs.start(Job(work, show, self, failed=self._explain))

    def choose(
        self,
        condition: Filter,
        named: Callable[[tuple[str, ...]], None],
        spanned: Callable[[float, float], None] | None = None,
    ) -> None:
        """Ask for some of a column's values, or for a range of its numbers."""
        name, dataset = condition.column, self._dataset

        def work(monitor: object) -> tuple[Values, "pa.Table"]:
            prepared = prepare(dataset, Preparation())
            values = values_of(prepared, name)
            return values, value_table(prepared, name, values)

        def ask(found: tuple[Values, "pa.Table"]) -> None:
            values, table = found
            if values.span and spanned:
                low, high = np.clip(condition.span, *values.span).tolist()
                RangeDialog(self, name, low, high, spanned).open()
            else:
                advice, ticked = f"Tick the values of {name} that the rule is about.", condition.keep or condition.drop
                ChecklistDialog(
                    self, self._jobs, f"Values of {name}", advice, values.names, ticked, named, table
                ).open()

        self._jobs.start(Job(work, ask, self.more))

    def _add_new(self) -> None:
        self._add(Recode(to="", where=(Filter(column=self.columns[0]),)))

    def _add(self, rule: Recode) -> None:
        self.editors.append(RuleEditor(self, rule))
        self._rules.addWidget(self.editors[-1])
        self.count()

    def _complete_rules(self) -> tuple[Recode, ...]:
        """Return the rules without the conditions that are still about anything."""
        rules = (editor.rule for editor in self.editors)
        return tuple(r.replace(where=tuple(c for c in r.where if c != Filter(column=c.column))) for r in rules)

    def _explain(self, error: Exception) -> None:
        self.problem.setText(explain(error))

    def _stop(self) -> None:
        for lane in (self, self.more):
            self._jobs.cancel(lane)
