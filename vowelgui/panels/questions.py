"""What only the user can say about the data, asked when a study first needs it."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QWidget

from core.errors import InputError, NeedsGenders
from core.study import THEMSELVES
from vowelgui.panels.widgets import Choice, buttons, column, label
from vowelgui.state import Document, Workspace

# A column with more labels than this holds no genders.
_MOST_GENDER_LABELS = 12


class GenderQuestion(QDialog):
    """Calls back with the labels of women and of men."""

    def __init__(
        self, parent: QWidget, labels: Sequence[str], done: Callable[[tuple[str, ...], tuple[str, ...]], None]
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Women and men")
        self.choices = {name: Choice(letters=12) for name in labels}
        form, box = QFormLayout(), buttons(self, "Train")
        self._accept = box.button(QDialogButtonBox.StandardButton.Ok)
        self._accept.setEnabled(False)
        for name, choice in self.choices.items():
            choice.offer({"": "Neither", "women": "Women", "men": "Men"})
            choice.chosen.connect(lambda: self._accept.setEnabled(bool(self._of("women") and self._of("men"))))
            form.addRow(label(name[:40]), choice)
        advice = label("The study draws women and men. What do the labels of the gender column mean?", wraps=True)
        self.setLayout(column(advice, form, box, spacing=8, margin=12))
        self.accepted.connect(lambda: done(self._of("women"), self._of("men")))

    def _of(self, gender: str) -> tuple[str, ...]:
        return tuple(name for name, choice in self.choices.items() if choice.value == gender)


class ReferenceTalkerQuestion(QDialog):
    """Calls back with a talker's name, or THEMSELVES."""

    def __init__(self, parent: QWidget, question: str, talkers: Sequence[str], done: Callable[[str], None]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Whose stimuli?")
        self.talker, box = Choice("The talker whose parameters normalize the stimuli", 30), buttons(self, "Train")
        options = {"": "Choose…", THEMSELVES: "Their own: they span all of a new talker's vowels"}
        self.talker.offer(options | {name: f"Talker {name}" for name in talkers if name != THEMSELVES})
        accept = box.button(QDialogButtonBox.StandardButton.Ok)
        accept.setEnabled(False)
        self.talker.chosen.connect(lambda: accept.setEnabled(bool(self.talker.value)))
        advice = "Choose who recorded them, or whom they imitate. The listener will not train on that talker."
        self.setLayout(
            column(label(question, wraps=True), self.talker, label(advice, "muted", True), box, spacing=8, margin=12)
        )
        self.accepted.connect(lambda: done(self.talker.value))


def ask_and_train(parent: QWidget, workspace: Workspace, document: Document, error: InputError) -> None:
    """Ask what stopped the training, put the answer in the study, and train again."""

    def train_with(**answer: object) -> None:
        workspace.edit(document, **answer)
        workspace.train(document)

    if not isinstance(error, NeedsGenders):
        talkers = document.prepared.speech.talker.names
        ReferenceTalkerQuestion(parent, str(error), talkers, lambda name: train_with(reference_talker=name)).open()
    elif len(error.labels) > _MOST_GENDER_LABELS:
        workspace.message.emit(f"{error} Check the gender column under Columns…")
    else:
        split = document.study.split
        GenderQuestion(
            parent, error.labels, lambda women, men: train_with(split=split.replace(women=women, men=men))
        ).open()
