"""The left-hand panel: the open datasets, and which of their tokens to keep."""

import re

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QListWidget, QWidget

from core.data.preparation import Preparation
from core.data.tracks import middle
from core.words import counted, listed
from resources import EXAMPLES
from vowelgui.panels.additions import Additions
from vowelgui.panels.checklist import ChecklistDialog
from vowelgui.panels.dialogs import RenameDialog
from vowelgui.panels.filters import Filters
from vowelgui.panels.forms import Form
from vowelgui.panels.rules import Rules
from vowelgui.panels.widgets import STRETCH, Fold, column, label, link, literal, row, set_tip
from vowelgui.state import Document, Workspace


class Datasets(QWidget):
    open_wanted = Signal()
    columns_wanted = Signal()
    left_out_wanted = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.list = QListWidget()
        self.list.setAccessibleName("Datasets")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.currentRowChanged.connect(self._select)
        self.open = link("Open…", self.open_wanted.emit, "Open a table of measurements, or drop one on the window")
        self.counts, self.credit = label(wraps=True), label(style="muted", wraps=True)
        self.columns = link("Columns…", self.columns_wanted.emit, "See or change how the file is read")
        self.left_out = link("", self.left_out_wanted.emit)
        self.filters, self.additions = Filters(workspace), Additions(workspace)
        # What lies above the filters keeps its height as they are ticked, so that none moves under the pointer.
        self.counts.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 2)
        self.counts.setAlignment(Qt.AlignmentFlag.AlignTop)

        self.filter_rules, self.cleaning_rules = Rules(workspace, "filters"), Rules(workspace, "cleaning")
        after, before = label("after normalizing", "muted"), label("before normalizing", "muted")
        set_tip(after, "A filter chooses the tokens to study. It never changes a normalized value.")
        set_tip(before, "Cleaning says what counts as a talker's speech, and so changes the normalized values.")

        self.form = Form(Preparation)
        self.form.edited.connect(lambda name, value: workspace.edit_preparation(**{name: value}))
        self.points = link("", self._choose_points)
        self.require = link("", self._choose_required, "Keep only tokens that have certain cues")
        self.rename = link("", self._rename, "Rename vowels, or merge them by giving them one name")
        self.restore = link("", lambda: workspace.edit_preparation(exclude=()))
        self.cleaning = Fold(
            "Cleaning", column(self.rename, self.points, self.require, self.restore, self.form, spacing=2), before
        )
        self.details = column(
            self.counts, self.credit, row(self.columns, STRETCH, self.left_out), self.additions, spacing=2
        )
        layout = column(
            row(label("Datasets", "heading"), STRETCH, self.open),
            self.list,
            self.details,
            row(label("Filters", "heading"), STRETCH, after),
            self.filters,
            self.filter_rules,
            self.cleaning,
            self.cleaning_rules,
            spacing=5,
            margin=6,
        )
        layout.setStretchFactor(self.filters, 1)
        self.setLayout(layout)
        self.setMinimumWidth(self.fontMetrics().horizontalAdvance("▸  Cleaning • before normalizing") + 28)
        for signal in (
            workspace.documents_changed,
            workspace.study_changed,
            workspace.tokens_changed,
            workspace.reviewed,
        ):
            signal.connect(self._refresh)
        self._refresh()

    def _select(self, row: int) -> None:
        if row >= 0:
            self.workspace.select(self.workspace.documents[row])

    def _choose_points(self) -> None:
        assert self.workspace.current
        advice = (
            "A token's formants are the geometric mean over the ticked points. "
            "With none, the file's own columns or the middle point are used."
        )
        points, chosen = self.workspace.current.dataset.tracks.points, self.workspace.study.preparation.points
        ChecklistDialog(
            self,
            self.workspace.jobs,
            "Time points",
            advice,
            points,
            chosen,
            lambda points: self.workspace.edit_preparation(points=points),
        ).open()

    def _choose_required(self) -> None:
        assert self.workspace.current
        advice = "Tokens that lack a ticked cue are excluded for every account."
        dataset = self.workspace.current.dataset
        cues, chosen = [*dataset.cues, *dataset.other_cues], self.workspace.study.preparation.require
        ChecklistDialog(
            self,
            self.workspace.jobs,
            "Required cues",
            advice,
            cues,
            chosen,
            lambda cues: self.workspace.edit_preparation(require=cues),
        ).open()

    def _rename(self) -> None:
        assert self.workspace.current
        advice = "Vowels with the same name are merged. The file is not changed."
        vowels, renamed = self.workspace.current.dataset.vowel.names, self.workspace.study.preparation.rename
        RenameDialog(
            self,
            "Rename or merge vowels",
            advice,
            vowels,
            renamed,
            lambda names: self.workspace.edit_preparation(rename=names),
        ).open()

    def _refresh(self) -> None:
        document = self.workspace.current
        self._list_documents()
        self._show_cleaning(self.workspace.study.preparation)
        for widget in (self.columns, self.additions, self.cleaning, self.filters):
            widget.setEnabled(document is not None)
        if document:
            self._describe(document)
        else:
            self.counts.setText("Open a table of vowels, or an example from the File menu.")
            self.credit.hide()
            self.left_out.hide()

    def _list_documents(self) -> None:
        documents, current = self.workspace.documents, self.workspace.current
        names = [f"{document.name} •" if document.modified else document.name for document in documents]
        with QSignalBlocker(self.list):
            if names != [self.list.item(i).text() for i in range(self.list.count())]:
                self.list.clear()
                self.list.addItems(names)
            self.list.setCurrentRow(documents.index(current) if current else -1)
        self.list.setFixedHeight(min(max(len(names), 2), 5) * max(self.list.sizeHintForRow(0), 18) + 6)

    def _show_cleaning(self, settings: Preparation) -> None:
        renamed, required, points = settings.rename, settings.require, settings.points
        self.restore.setVisible(bool(settings.exclude))
        self.restore.setText(f"Restore {counted(len(settings.exclude), 'excluded token')}")
        self.rename.setText(f"{counted(len(renamed), 'vowel')} renamed…" if renamed else "Rename or merge vowels…")
        self.require.setText(literal(f"Required: {listed(required, 3)}…") if required else "Require cues…")
        self.points.setText(literal(f"Time points: {listed(points, 3)}…") if points else "Average time points…")
        self.form.show_values(settings)
        has_folded_settings = settings.replace(filters=(), cleaning=()) != Preparation()
        self.cleaning.set_title("Cleaning •" if has_folded_settings else "Cleaning")

    def _describe(self, document: Document) -> None:
        dataset, review = document.dataset, document.review
        # A line may break after a comma, but not between a number and its noun.
        self.counts.setText(re.sub(r"(?<=\d) ", "\xa0", document.prepared.tokens.describe()))
        example = EXAMPLES.get(dataset.source.files[0])
        self.credit.setText(example.credit if example else dataset.name)
        self.credit.setVisible(bool(example) or dataset.name != document.name)
        left_out, notes = (len(review.left_out), review.notes) if review else (0, [])
        self.left_out.setText(f"{left_out:,} left out" if left_out else counted(len(notes), "note"))
        self.left_out.setVisible(bool(notes))
        set_tip(self.left_out, "\n".join(notes[:12]))
        points = dataset.tracks.points
        self.points.setEnabled(bool(points))
        set_tip(
            self.points, f"The middle point is {listed(middle(points))}." if points else "The data has no time points."
        )
