"""Choosing what the listener is tested on."""

from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtGui import QStandardItemModel
from PySide6.QtWidgets import QMenu, QWidget

from core.data.rules import Filter
from core.data.source import Source
from core.words import counted
from vowelgui.panels.analyses import OtherSpeech
from vowelgui.panels.checklist import ChecklistDialog
from vowelgui.panels.dialogs import RangeDialog
from vowelgui.panels.help import HelpButton
from vowelgui.panels.widgets import STRETCH, Choice, add_action, column, label, literal, row
from vowelgui.state import Workspace
from vowelgui.state.jobs import Job
from vowelgui.views.column_values import Values, value_table, values_of

if TYPE_CHECKING:
    import pyarrow as pa


class Tested(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.choice = Choice(
            "What the listener is tested on. A new talker is normalized by that talker's own tokens, unlabelled."
        )
        self.file, self.group_menu = OtherSpeech(workspace, "test_on"), QMenu(self)
        self.setLayout(
            column(row(label("Test on", "heading"), HelpButton("Fold", "Learner"), STRETCH), self.choice, self.file)
        )
        self.choice.chosen.connect(self._choose)
        workspace.study_changed.connect(self._refresh)
        workspace.tokens_changed.connect(self._refresh)
        self._refresh()

    def _test_on(self, **split: Any) -> None:
        """Choose what is tested, in place of whatever was."""
        study = self.workspace.study
        plain = study.split.replace(kind="auto", test_talkers=(), test_where=())
        study = study.replace(split=plain.replace(**split), test_on=Source())
        has_second = study.continue_on.files and "test_where" not in split
        self.workspace.change_study(study if has_second else study.replace(continue_on=Source(), matches={}))
        if study.continue_on.files and not has_second:
            self.workspace.message.emit("Testing on a group took the place of the second language.")

    def _choose(self) -> None:
        kind = self.choice.value
        if kind == "named":
            self._name_talkers()
        elif kind == "group":
            self._offer_groups()
        elif kind == "file":
            self.file.table_wanted.emit("test_on")
        else:
            self._test_on(kind=kind)
        self._refresh()

    def _offer_groups(self) -> None:
        assert self.workspace.current
        dataset = self.workspace.current.dataset
        self.group_menu.clear()
        for name in dict.fromkeys([*dataset.telling_columns, *dataset.filled_columns]):
            add_action(self.group_menu, literal(f"By {name}…"), partial(self._name_group, name))
        self.group_menu.popup(self.choice.mapToGlobal(self.choice.rect().bottomLeft()))

    def _name_group(self, name: str) -> None:
        assert self.workspace.current
        prepared, jobs = self.workspace.current.prepared, self.workspace.jobs

        def work(monitor: object) -> tuple[Values, "pa.Table"]:
            values = values_of(prepared, name)
            return values, value_table(prepared, name, values)

        def test_where(**condition: Any) -> None:
            rule = Filter(column=name, **condition)
            self._test_on(**({"test_where": (rule,)} if rule.keep or rule.has_range else {}))

        def ask(found: tuple[Values, "pa.Table"]) -> None:
            values, table = found
            if values.span:
                RangeDialog(self, name, *values.span, lambda low, high: test_where(minimum=low, maximum=high)).open()
            else:
                advice = f"The listener is tested on the ticked values of {name}, and trained on the rest."
                ChecklistDialog(
                    self, jobs, "Test group", advice, values.names, (), lambda keep: test_where(keep=keep), table
                ).open()

        jobs.start(Job(work, ask, self))

    def _name_talkers(self) -> None:
        assert self.workspace.current
        prepared, jobs = self.workspace.current.prepared, self.workspace.jobs
        talker = prepared.tokens.talker

        def work(monitor: object) -> "pa.Table":
            return value_table(prepared, "talker", Values(talker.names, total=tuple(talker.counts().tolist())))

        def ask(table: "pa.Table") -> None:
            advice = (
                "The listener is tested on the ticked talkers, and trained on the rest. Search for a name or a group."
            )
            ticked = self.workspace.study.split.test_talkers
            ChecklistDialog(
                self,
                jobs,
                "Test talkers",
                advice,
                talker.names,
                ticked,
                lambda names: self._test_on(kind="talkers", test_talkers=names),
                table,
            ).open()

        jobs.start(Job(work, ask, self))

    def _refresh(self) -> None:
        split, document = self.workspace.study.split, self.workspace.current
        talkers = len(document.prepared.tokens.talker.names) if document else 2
        named = f"{counted(len(split.test_talkers), 'named talker')}…" if split.test_talkers else "Talkers that I name…"
        kinds = {
            "talkers": "New talkers",
            "tokens": "New tokens of known talkers",
            "named": named,
            "draws": "Draws of women and men",
            "group": f"Where {split.test_where[0].describe_passing()}…" if split.test_where else "A group that I name…",
            "file": "Another file…",
        }
        named_sets = {
            "file": self.workspace.study.test_on.files,
            "group": split.test_where,
            "named": split.test_talkers,
        }
        chosen = next((kind for kind, value in named_sets.items() if value), None) or split.resolved(talkers)
        self.choice.show_options(kinds, chosen)
        model = self.choice.model()
        assert isinstance(model, QStandardItemModel)
        for i, kind in enumerate(kinds):
            reason = "The data has only one talker." if talkers < 2 and kind in ("talkers", "named", "draws") else ""
            if kind == "group" and document and not document.dataset.filled_columns:
                reason = "The data has no further columns. Join a table that has."
            if kind == "draws" and document and "gender" not in document.dataset.others:
                reason = "The data has no gender column. If it has one by another name, choose it under Columns…"
            model.item(i).setEnabled(not reason)
            model.item(i).setToolTip(reason)
