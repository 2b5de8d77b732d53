"""The right-hand panel: all that a study says about normalizers, listeners and testing."""

from typing import TYPE_CHECKING, Any

from PySide6.QtGui import QStandardItemModel
from PySide6.QtWidgets import QApplication, QLineEdit, QPushButton, QWidget

from core.study import Split, Study
from core.words import counted
from vowelgui.panels.analyses import Analyses
from vowelgui.panels.checklist import ChecklistDialog
from vowelgui.panels.cue_sets import CueSets
from vowelgui.panels.forms import Form
from vowelgui.panels.help import HelpButton
from vowelgui.panels.listeners import Listeners
from vowelgui.panels.normalizers import Normalizers
from vowelgui.panels.widgets import STRETCH, Choice, Fold, column, holding, label, row, scrolling, set_tip
from vowelgui.state import Workspace
from vowelgui.state.jobs import Job
from vowelgui.views.column_values import Values, value_table

if TYPE_CHECKING:
    import pyarrow as pa


class Selector(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.normalizers, self.cue_sets = Normalizers(workspace), CueSets(workspace)
        self.listeners, self.analyses = Listeners(workspace), Analyses(workspace)
        self.split = Choice(
            "What the listener is tested on. A new talker is normalized by that talker's own tokens, unlabelled."
        )
        self.split.chosen.connect(self._choose_split)
        self._make_design_forms()
        self.design_fold = Fold("Test design", column(self.split_form, self.study_form))
        self.analyses_fold = Fold("Further analyses", column(self.analyses))
        self.train = QPushButton("Train")
        self.train.setObjectName("primary")
        set_tip(self.train, "Train and test a listener under each normalizer (Ctrl+T)")
        self.train.clicked.connect(self.start_training)

        test_on = column(row(label("Test on", "heading"), HelpButton("Fold", "Learner"), STRETCH), self.split)
        folds = column(self.listeners.settings, self.design_fold, self.analyses_fold, spacing=0)
        content = column(self.normalizers, self.cue_sets, self.listeners, test_on, folds, STRETCH, spacing=10)
        content.setContentsMargins(0, 0, 4, 0)
        self.setLayout(column(scrolling(holding(content)), self.train, spacing=6, margin=6))
        self.setMinimumWidth(self.fontMetrics().horizontalAdvance("Evaluation noise Symmetric all") + 72)
        workspace.study_changed.connect(self._refresh)
        workspace.tokens_changed.connect(self._refresh)
        workspace.jobs.changed.connect(self._refresh_train)
        self._refresh()

    def start_training(self) -> None:
        commit_typing()
        self.workspace.train()

    def _make_design_forms(self) -> None:
        workspace = self.workspace
        self.split_form, self.study_form = Form(Split), Form(Study)
        self.split_form.edited.connect(lambda name, value: self._edit_split(**{name: value}))
        self.study_form.edited.connect(lambda name, value: workspace.edit(**{name: value}))
        self.subset = Choice()
        self.subset.chosen.connect(lambda: workspace.edit(subset_by=self.subset.value))
        self.study_form.add("Subsets by", self.subset, "Each value of this column is also trained and tested alone.")
        self.texts = {"title": QLineEdit(), "note": QLineEdit()}
        for name, field in self.texts.items():
            field.editingFinished.connect(lambda name=name, field=field: workspace.edit(**{name: field.text()}))
            self.study_form.add(name.capitalize(), field, "Saved with the study, and shown with its results.")

    def _edit_split(self, **changes: Any) -> None:
        self.workspace.edit(split=self.workspace.study.split.replace(**changes))

    def _test_on(self, talkers: tuple[str, ...]) -> None:
        self._edit_split(kind="talkers", test_talkers=talkers)

    def _choose_split(self) -> None:
        assert self.workspace.current
        if self.split.value != "named":
            self._edit_split(kind=self.split.value, test_talkers=())
            return
        prepared, jobs = self.workspace.current.prepared, self.workspace.jobs
        talker = prepared.tokens.talker

        def work(monitor: object) -> "pa.Table":
            return value_table(prepared, "talker", Values(talker.names, total=tuple(talker.counts().tolist())))

        def ask(table: "pa.Table") -> None:
            advice = (
                "The listener is tested on the ticked talkers, and trained on the rest. Search for a name or a group."
            )
            ticked = self.workspace.study.split.test_talkers
            ChecklistDialog(self, jobs, "Test talkers", advice, talker.names, ticked, self._test_on, table).open()

        jobs.start(Job(work, ask, self))
        self._refresh()

    def _refresh(self) -> None:
        study, document = self.workspace.study, self.workspace.current
        self.setEnabled(document is not None)
        self.split_form.show_values(study.split)
        self.study_form.show_values(study)
        for name, field in self.texts.items():
            field.setText(getattr(study, name))
        columns = [*(document.dataset.filled_columns if document else ()), study.subset_by]
        self.subset.show_options({"": "None"} | {name: name for name in columns if name}, study.subset_by)
        self._refresh_split()
        self._refresh_train()

    def _refresh_split(self) -> None:
        split, document = self.workspace.study.split, self.workspace.current
        talkers = len(document.prepared.tokens.talker.names) if document else 2
        named = f"{counted(len(split.test_talkers), 'named talker')}…" if split.test_talkers else "Talkers that I name…"
        kinds = {
            "talkers": "New talkers",
            "tokens": "New tokens of known talkers",
            "named": named,
            "draws": "Draws of women and men",
        }
        chosen = "named" if split.test_talkers else split.resolved(talkers)
        self.split.show_options(kinds, chosen)
        model = self.split.model()
        assert isinstance(model, QStandardItemModel)
        for i, kind in enumerate(kinds):
            reason = "The data has only one talker." if talkers < 2 and kind != "tokens" else ""
            if kind == "draws" and document and "gender" not in document.dataset.others:
                reason = "The data has no gender column. If it has one by another name, choose it under Columns…"
            model.item(i).setEnabled(not reason)
            model.item(i).setToolTip(reason)
        for name, field in self.split_form.fields.items():
            used_by = ("talkers", "tokens") if name == "folds" else ("draws",)
            self.split_form.rows.setRowVisible(field, chosen in used_by)

    def _refresh_train(self) -> None:
        self.train.setEnabled(not self.workspace.training)
        self.train.setText("Training…" if self.workspace.training else "Train")


def commit_typing() -> None:
    """Finish a number that is still being typed. A shortcut moves no focus, and would leave it out."""
    if field := QApplication.focusWidget():
        field.clearFocus()
        field.setFocus()
