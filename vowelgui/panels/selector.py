"""The right-hand panel: all that a study says about normalizers, listeners and testing."""

from typing import Any

from PySide6.QtWidgets import QApplication, QLineEdit, QPushButton, QWidget

from core.study import Split, Study
from vowelgui.panels.analyses import Analyses
from vowelgui.panels.cue_sets import CueSets
from vowelgui.panels.forms import Form
from vowelgui.panels.listeners import Listeners
from vowelgui.panels.normalizers import Normalizers
from vowelgui.panels.tested import Tested
from vowelgui.panels.widgets import STRETCH, Choice, Fold, column, holding, scrolling, set_tip
from vowelgui.state import Workspace


class Selector(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.normalizers, self.cue_sets = Normalizers(workspace), CueSets(workspace)
        self.listeners, self.analyses = Listeners(workspace), Analyses(workspace)
        self.tested = Tested(workspace)
        self.split = self.tested.choice
        self._make_design_forms()
        self.design_fold = Fold("Test design", column(self.split_form, self.study_form))
        self.analyses_fold = Fold("Further analyses", column(self.analyses))
        self.train = QPushButton("Train")
        self.train.setObjectName("primary")
        set_tip(self.train, "Train and test a listener under each normalizer (Ctrl+T)")
        self.train.clicked.connect(self.start_training)

        folds = column(self.listeners.settings, self.design_fold, self.analyses_fold, spacing=0)
        content = column(self.normalizers, self.cue_sets, self.listeners, self.tested, folds, STRETCH, spacing=10)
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
        for name, field in self.split_form.fields.items():
            used_by = ("talkers", "tokens") if name == "folds" else ("draws",)
            self.split_form.rows.setRowVisible(field, self.split.value in used_by)

    def _refresh_train(self) -> None:
        self.train.setEnabled(not self.workspace.training)
        self.train.setText("Training…" if self.workspace.training else "Train")


def commit_typing() -> None:
    """Finish a number that is still being typed. A shortcut moves no focus, and would leave it out."""
    if field := QApplication.focusWidget():
        field.clearFocus()
        field.setFocus()
