"""Choosing the listeners, their variants and their settings."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from core.models import LISTENERS, Listener
from core.models.variants import variants
from vowelgui.panels.forms import Form
from vowelgui.panels.help import HelpButton
from vowelgui.panels.widgets import STRETCH, Choice, Fold, column, holding, label, link, literal, row, set_tip
from vowelgui.state import Workspace

_DECISIONS = {"criterion": "Best guess (criterion)", "luce": "In proportion (Luce)"}


class ListenerFold(Fold):
    """The settings of the study's listener at one position."""

    def __init__(self, workspace: Workspace, position: int, kind: type[Listener]) -> None:
        self.workspace, self.position, self.kind = workspace, position, kind
        self.form, self.name = Form(kind), QLineEdit(placeholderText="from its settings")
        self.form.add("Name", self.name, "What the results call this listener")
        self.add = link("Add a variant", self._add, "Compare it with a copy that has other settings")
        self.remove = link("Remove", self._remove)
        links = row(self.add, STRETCH, self.remove)
        if kind.terms:
            links.addWidget(HelpButton(*kind.terms))
        super().__init__(kind.title, column(self.form, links))
        self.form.edited.connect(self._edit)
        self.name.editingFinished.connect(lambda: self._edit("label", self.name.text().strip()))

    def show_listener(self, listener: Listener, title: str, is_variant: bool) -> None:
        self.set_title(title)
        self.form.show_values(listener)
        self.name.setText(listener.label)
        self.form.rows.setRowVisible(self.name, is_variant or bool(listener.label))
        self.remove.setVisible(is_variant)

    def _edit(self, name: str, value: Any) -> None:
        models = list(self.workspace.study.models)
        # A field may finish its editing after its listener has gone.
        if self.position < len(models) and isinstance(models[self.position], self.kind):
            models[self.position] = models[self.position].replace(**{name: value})
            self.workspace.edit(models=tuple(models))

    def _add(self) -> None:
        models = self.workspace.study.models
        self.workspace.edit(models=(*models, models[self.position].replace(label="")))

    def _remove(self) -> None:
        self.workspace.edit(models=tuple(m for i, m in enumerate(self.workspace.study.models) if i != self.position))


class Listeners(QWidget):
    """A tick for each kind, and the decision rule. The folds with their settings stand apart, in `settings`."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.boxes = {name: QCheckBox(literal(kind.title)) for name, kind in LISTENERS.items()}
        self.folds: list[ListenerFold] = []
        self._folds_layout = column(spacing=0)
        self.settings = holding(self._folds_layout)
        # Unticking a kind and ticking it again keeps its settings.
        self._unticked: dict[str, list[Listener]] = {}
        self.decision = Choice(
            "The decision rule of every listener. A best guess scores higher than answering in proportion, as the GLA "
            "does with its noise on. Changing it needs no training."
        )
        answers = row(label("Answers"), self.decision)
        answers.setStretch(1, 1)
        self.setLayout(column(label("Listener", "heading"), *self.boxes.values(), answers, spacing=2))
        for name, box in self.boxes.items():
            set_tip(box, f"{LISTENERS[name].summary} ({LISTENERS[name].source})")
            box.clicked[bool].connect(partial(self._tick, name))  # type: ignore[index]
        self.decision.chosen.connect(self._choose_decision)
        workspace.study_changed.connect(self._refresh)
        self._refresh()

    def _tick(self, name: str, is_ticked: bool) -> None:
        study = self.workspace.study
        models = [model for model in study.models if model.name() != name]
        if is_ticked:
            models += self._remembered(name)
        else:
            self._unticked[name] = [model for model in study.models if model.name() == name]
            # Unticking the only kind means "the other one".
            models = models or self._remembered(next(other for other in LISTENERS if other != name))
        models.sort(key=lambda model: list(LISTENERS).index(model.name()))
        # A listener that joins takes the rule that was chosen, and brings none of its own.
        named = {model.decision for model in study.models}
        self.workspace.change_study(
            study.replace(models=tuple(models)).deciding_by(named.pop() if len(named) == 1 else "auto")
        )

    def _remembered(self, name: str) -> list[Listener]:
        return self._unticked.get(name) or [LISTENERS[name]()]

    def _choose_decision(self) -> None:
        rule, unnamed = self.decision.value, self.workspace.study.deciding_by("auto")
        if rule:
            is_default = set(unnamed.decisions.values()) == {rule}
            self.workspace.change_study(unnamed if is_default else unnamed.deciding_by(rule))

    def _refresh(self) -> None:
        study = self.workspace.study
        kinds = [type(model) for model in study.models]
        for name, box in self.boxes.items():
            box.setChecked(LISTENERS[name] in kinds)
        self._match_folds(kinds)
        for fold, (_, title, listener) in zip(self.folds, variants(study.models), strict=True):
            fold.show_listener(listener, title, kinds.count(fold.kind) > 1)
        rules = set(study.decisions.values())
        if len(rules) == 1:
            self.decision.show_options(_DECISIONS, rules.pop())
        else:
            self.decision.show_options(_DECISIONS | {"": "Each by its own rule"}, "")

    def _match_folds(self, kinds: list[type[Listener]]) -> None:
        """Have a fold for each listener, keeping those that are still right. A new variant's starts open."""
        same = 0
        while same < min(len(kinds), len(self.folds)) and self.folds[same].kind is kinds[same]:
            same += 1
        is_one_more = same == len(self.folds) == len(kinds) - 1
        for fold in self.folds[same:]:
            fold.hide()
            fold.deleteLater()
        self.folds[same:] = [ListenerFold(self.workspace, i, kinds[i]) for i in range(same, len(kinds))]
        for fold in self.folds[same:]:
            self._folds_layout.addWidget(fold)
            fold.button.setChecked(is_one_more and kinds.count(fold.kind) > 1)
