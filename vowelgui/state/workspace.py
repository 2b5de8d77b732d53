"""The open documents, their edits and their training."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal

from core.data.preparation import Preparation, Prepared
from core.errors import NeedsGenders, NeedsReferenceTalker
from core.monitor import Monitor
from core.study import Study
from core.study.view import View
from core.threads import cores
from vowelgui.state.document import Document, Step
from vowelgui.state.jobs import Job, Jobs, explain
from vowelgui.views.vowel_space import Focus

if TYPE_CHECKING:
    from core.evaluation.review import Review
    from core.results import Results

# Besides the preparation, these settings decide which tokens are left out.
_LAYING_OUT = ("cues", "split", "subset_by", "counting", "seed")


class Workspace(QObject):
    opened = Signal()
    documents_changed = Signal()
    study_changed = Signal()
    tokens_changed = Signal()
    results_changed = Signal()
    focus_changed = Signal()
    training_started = Signal()
    reviewed = Signal()
    # Training stopped for something that only the user can say. It carries the document and the error.
    question = Signal(object, object)
    message = Signal(str)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.jobs = Jobs(self)
        self.jobs.failed.connect(self.message)
        self.documents: list[Document] = []
        self.current: Document | None = None
        self.focus = Focus()

    @property
    def study(self) -> Study:
        return self.current.study if self.current else Study()

    @property
    def view(self) -> View:
        return self.current.view if self.current else View()

    @property
    def results(self) -> "Results | None":
        return self.current.results if self.current else None

    @property
    def training(self) -> bool:
        return self.jobs.busy(("train", self.current))

    @property
    def sources(self) -> list[Path]:
        """The data files of all open documents, which nothing may overwrite."""
        return [path for document in self.documents for path in document.study.sources]

    def add(self, document: Document, replacing: Document | None = None) -> None:
        if replacing in self.documents:
            self._forget(replacing)
            self.documents[self.documents.index(replacing)] = document
        else:
            self.documents.append(document)
        self._review(document)
        self.select(document)
        if replacing is None:
            self.opened.emit()

    def select(self, document: Document | None) -> None:
        self.current, self.focus = document, Focus()
        for signal in (
            self.documents_changed,
            self.study_changed,
            self.tokens_changed,
            self.results_changed,
            self.focus_changed,
        ):
            signal.emit()

    def close(self, document: Document) -> None:
        self._forget(document)
        self.documents.remove(document)
        self.select(self.current if self.current is not document else next(reversed(self.documents), None))

    def edit(self, document: Document | None = None, /, **changes: Any) -> None:
        """Change some settings of a document's study."""
        document = document or self.current
        if document:
            self.change_study(document.study.replace(**changes), document)

    def change_study(self, study: Study, document: Document | None = None) -> None:
        """Give a document, the current one by default, another study, as a step that can be undone."""
        document = document or self.current
        if document and study != document.study:
            document.redo.clear()
            self._go_to(document, Step(study), document.undo)

    def edit_preparation(self, **changes: Any) -> None:
        self.edit(preparation=self.study.preparation.replace(**changes))

    def reread(self, document: Document, prepared: Prepared, preparation: Preparation) -> None:
        """Give a document a new reading of its files, as one edit that can be undone."""
        study = document.study.replace(data=prepared.dataset.source, preparation=preparation)
        document.redo.clear()
        self._go_to(document, Step(study, (prepared, preparation)), document.undo)

    def set_view(self, **changes: Any) -> None:
        if self.current:
            self.current.view = self.current.view.replace(**changes)

    def undo(self) -> None:
        if self.current and self.current.undo:
            self._go_to(self.current, self.current.undo.pop(), self.current.redo)

    def redo(self) -> None:
        if self.current and self.current.redo:
            self._go_to(self.current, self.current.redo.pop(), self.current.undo)

    def pick(self, **changes: Any) -> None:
        """Change what is picked, in every view."""
        focus = self.focus._replace(**changes)
        if focus != self.focus:
            self.focus = focus
            self.focus_changed.emit()

    def toggle_vowel(self, vowel: str | None) -> None:
        self.pick(vowel=None if vowel == self.focus.vowel else vowel)

    def exclude_picked(self) -> None:
        # A token of other speech is numbered after the study's own, and is none of its to exclude.
        own = (token + 1 for token in self.focus.tokens if self.current and token < len(self.current.dataset))
        excluded = dict.fromkeys((*self.study.preparation.exclude, *own))
        self.pick(tokens=())
        self.edit_preparation(exclude=tuple(excluded))

    def train(self, document: Document | None = None) -> None:
        document = document or self.current
        if not document or self.jobs.busy(("train", document)):
            return
        study, dataset = document.study, document.dataset

        def work(monitor: Monitor) -> "Results":
            from core.runner import run

            # A single learner is played back while the other folds train, and that takes a core.
            threads = max(cores() - 1, 1) if study.learners == 1 else cores()
            return run(study, dataset, monitor, snapshots=True, lenient=True, threads=threads)

        show, failed = partial(self._show_results, document, study), partial(self._training_failed, document)
        self.jobs.start(Job(work, show, ("train", document), "Training", failed, show))
        self.training_started.emit()

    def stop(self) -> None:
        self.jobs.cancel(("train", self.current))

    def _go_to(self, document: Document, step: Step, way_back: list[Step]) -> None:
        """Take a step, note the way back from it, and bring all that depends on the study up to date."""
        before, study = document.study, step.study
        way_back.append(Step(before, (document.prepared, document.prepared_for) if step.tokens else None))
        document.study = study
        if step.tokens:
            document.prepared, document.prepared_for = step.tokens
            document.review = None
        if step.tokens or study.preparation != before.preparation:
            self._prepare(document)
        elif any(getattr(study, name) != getattr(before, name) for name in _LAYING_OUT):
            self._review(document)
        if document.results and document.trained and document.trained.deciding_as(study) != document.trained:
            self._show_results(document, document.trained, document.results)
        if step.tokens and document is self.current:
            self.select(document)
        else:
            self.study_changed.emit()

    def _prepare(self, document: Document) -> None:
        dataset, preparation, lane = document.dataset, document.study.preparation, ("prepare", document)

        def work(monitor: Monitor) -> Prepared:
            from core.data.lapsed import prepare_leniently

            return prepare_leniently(dataset, preparation)

        def done(prepared: Prepared) -> None:
            document.prepared, document.prepared_for = prepared, preparation
            self._review(document)
            if document is self.current:
                if self.focus.vowel not in prepared.tokens.vowel.names:
                    self.pick(vowel=None)
                self.tokens_changed.emit()

        def failed(error: Exception) -> None:
            """Take the settings back, so that they never disagree with the tokens shown."""
            document.study = document.study.replace(preparation=document.prepared_for)
            self.message.emit(explain(error))
            self.study_changed.emit()

        if preparation == document.prepared_for:
            self.jobs.cancel(lane)
            self._review(document)
        else:
            self.jobs.start(Job(work, done, lane, failed=failed))

    def _review(self, document: Document) -> None:
        study, prepared = document.study, document.prepared

        def work(monitor: Monitor) -> "Review":
            from core.evaluation.review import review

            return review(study, prepared)

        def done(found: "Review") -> None:
            document.review = found
            self.reviewed.emit()

        self.jobs.start(Job(work, done, ("review", document)))

    def _training_failed(self, document: Document, error: Exception) -> None:
        if isinstance(error, NeedsGenders | NeedsReferenceTalker):
            self.question.emit(document, error)
        else:
            self.message.emit(explain(error))

    def _show_results(self, document: Document, study: Study, results: "Results") -> None:
        """Keep the results, under the study's decision rule as it is now, since that takes no training."""
        document.results, document.trained = results.deciding_as(document.study), study.deciding_as(document.study)
        if document is self.current:
            self.results_changed.emit()

    def _forget(self, document: Document) -> None:
        for work in ("train", "prepare", "review"):
            self.jobs.cancel((work, document))
