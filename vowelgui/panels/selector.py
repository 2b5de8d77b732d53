"""The right-hand panel: all that a study says about normalizers, listeners and testing."""

from functools import partial
from typing import Any

from PySide6.QtGui import QStandardItemModel
from PySide6.QtWidgets import QApplication, QCheckBox, QLineEdit, QPushButton, QWidget

from core.evaluation.splits import Split
from core.models import LISTENERS, Listener
from core.study import Study
from core.words import counted
from vowelgui.panels.analyses import Analyses
from vowelgui.panels.cue_sets import CueSets
from vowelgui.panels.dialogs import Ticks
from vowelgui.panels.forms import Form
from vowelgui.panels.normalizers import Normalizers
from vowelgui.panels.widgets import STRETCH, Choice, Fold, column, holding, label, literal, row, scrolling, set_tip
from vowelgui.state import Workspace

_DECISIONS = {"criterion": "Best guess (criterion)", "luce": "In proportion (Luce)"}


class Selector(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.normalizers, self.cue_sets, self.analyses = Normalizers(workspace), CueSets(workspace), Analyses(workspace)
        self.models = {name: QCheckBox(literal(listener.title)) for name, listener in LISTENERS.items()}
        self.model_forms = {name: Form(listener) for name, listener in LISTENERS.items()}
        self.model_folds = {name: Fold(LISTENERS[name].title, column(form)) for name, form in self.model_forms.items()}
        # Unticking a model and ticking it again keeps its settings.
        self._unticked: dict[str, Listener] = {}
        for name, listener in LISTENERS.items():
            set_tip(self.models[name], f"{listener.summary} ({listener.source})")
            self.models[name].clicked.connect(self._tick_models)
            self.model_forms[name].edited.connect(partial(self._edit_model, name))

        self.decision = Choice(
            "The decision rule of every listener. A best guess scores higher than answering in proportion, as the GLA "
            "does with its noise on. Changing it needs no training."
        )
        self.decision.chosen.connect(self._choose_decision)
        self.split = Choice(
            "What the listener is tested on. A new talker is normalized by that talker's own tokens, unlabelled."
        )
        self.split.chosen.connect(self._choose_split)
        self.split_form, self.study_form = Form(Split), Form(Study)
        self.split_form.edited.connect(
            lambda name, value: workspace.edit(split=workspace.study.split.replace(**{name: value}))
        )
        self.study_form.edited.connect(lambda name, value: workspace.edit(**{name: value}))
        self.subset = Choice()
        self.subset.chosen.connect(lambda: workspace.edit(subset_by=self.subset.value))
        self.study_form.add("Subsets by", self.subset, "Each value of this column is also trained and tested alone.")
        self.texts = {"title": QLineEdit(), "note": QLineEdit()}
        for name, field in self.texts.items():
            field.editingFinished.connect(lambda name=name, field=field: workspace.edit(**{name: field.text()}))
            self.study_form.add(name.capitalize(), field, "Saved with the study, and shown with its results.")
        self.design_fold = Fold("Test design", column(self.split_form, self.study_form))
        self.analyses_fold = Fold("Further analyses", column(self.analyses))

        self.train = QPushButton("Train")
        self.train.setObjectName("primary")
        set_tip(self.train, "Train and test a listener under each normalizer (Ctrl+T)")
        self.train.clicked.connect(self.start_training)
        answers = row(label("Answers"), self.decision)
        answers.setStretch(1, 1)
        listener_boxes = column(label("Listener", "heading"), *self.models.values(), answers, spacing=2)
        folds = column(*self.model_folds.values(), self.design_fold, self.analyses_fold, spacing=0)
        content = column(
            self.normalizers,
            self.cue_sets,
            listener_boxes,
            column(label("Test on", "heading"), self.split),
            folds,
            STRETCH,
            spacing=10,
        )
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

    def _tick_models(self) -> None:
        self._unticked |= {model.name(): model for model in self.workspace.study.models}
        models = tuple(
            self._unticked.get(name, LISTENERS[name]()) for name, box in self.models.items() if box.isChecked()
        )
        # Unticking the only model means "the other one".
        others = tuple(
            self._unticked.get(name, listener())
            for name, listener in LISTENERS.items()
            if name not in {m.name() for m in self.workspace.study.models}
        )
        study = self.workspace.study
        changed = study.replace(models=models or others[:1])
        if changed.models != study.models:
            # A listener that joins takes the rule that was chosen, and brings none of its own.
            named = {model.decision for model in study.models}
            changed = changed.deciding_by(named.pop() if len(named) == 1 else "auto")
        self.workspace.edit(models=changed.models)

    def _choose_decision(self) -> None:
        if not (rule := self.decision.value):
            return
        unnamed = self.workspace.study.deciding_by("auto")
        is_default = set(unnamed.decisions.values()) == {rule}
        self.workspace.edit(models=(unnamed if is_default else unnamed.deciding_by(rule)).models)

    def _edit_model(self, model: str, name: str, value: Any) -> None:
        self.workspace.edit(
            models=tuple(m.replace(**{name: value}) if m.name() == model else m for m in self.workspace.study.models)
        )

    def _choose_split(self) -> None:
        assert self.workspace.current
        split = self.workspace.study.split
        if self.split.value != "named":
            self.workspace.edit(split=split.replace(kind=self.split.value, test_talkers=()))
            return
        Ticks(
            self,
            "Test talkers",
            "The listener is tested on the ticked talkers, and trained on the rest.",
            self.workspace.current.prepared.tokens.talker.names,
            split.test_talkers,
            lambda names: self.workspace.edit(split=split.replace(kind="talkers", test_talkers=names)),
        ).open()
        self._refresh()

    def _refresh(self) -> None:
        study, document = self.workspace.study, self.workspace.current
        self.setEnabled(document is not None)
        chosen = {model.name(): model for model in study.models}
        for name, box in self.models.items():
            box.setChecked(name in chosen)
            self.model_folds[name].setVisible(name in chosen)
            self.model_forms[name].show_values(chosen.get(name, LISTENERS[name]()))
        rules = set(study.decisions.values())
        self.decision.offer(_DECISIONS if len(rules) == 1 else _DECISIONS | {"": "Each by its own rule"})
        self.decision.select(rules.pop() if len(rules) == 1 else "")
        self.split_form.show_values(study.split)
        self.study_form.show_values(study)
        for name, field in self.texts.items():
            field.setText(getattr(study, name))
        columns = document.dataset.other_columns() if document else []
        self.subset.offer({"": "None"} | {name: name for name in filter(None, [*columns, study.subset_by])})
        self.subset.select(study.subset_by)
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
        self.split.offer(kinds)
        kind = "named" if split.test_talkers else split.resolved(talkers)
        self.split.select(kind)
        model = self.split.model()
        assert isinstance(model, QStandardItemModel)
        for i, each in enumerate(kinds):
            reason = "The data has only one talker." if talkers < 2 and each != "tokens" else ""
            if each == "draws" and document and "gender" not in document.dataset.others:
                reason = "The data has no gender column."
            model.item(i).setEnabled(not reason)
            model.item(i).setToolTip(reason)
        for name, field in self.split_form.fields.items():
            self.split_form.rows.setRowVisible(
                field, kind in (("talkers", "tokens") if name == "folds" else ("draws",))
            )

    def _refresh_train(self) -> None:
        self.train.setEnabled(not self.workspace.training)
        self.train.setText("Training…" if self.workspace.training else "Train")


def commit_typing() -> None:
    """A shortcut moves no focus, so a number that is still being typed would otherwise be left out."""
    if field := QApplication.focusWidget():
        field.clearFocus()
        field.setFocus()
