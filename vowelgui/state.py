"""What the window shows and edits. It knows no widget."""

from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from PySide6.QtCore import QObject, Signal

from core.data.preparation import Preparation, Prepared
from core.errors import NeedsGenders, NeedsReferenceTalker
from core.monitor import Monitor
from core.study import Study
from core.view import View
from vowelgui.plotting.colours import colours_for
from vowelgui.worker import Job, Jobs, explain

if TYPE_CHECKING:
    from core.data.dataset import Dataset
    from core.results import Results
    from core.review import Review

# Besides the preparation, these settings decide which tokens are left out.
_LAYING_OUT = ("cues", "split", "subset_by", "counting", "seed")


class Step(NamedTuple):
    """A state that Undo or Redo leads back to."""

    study: Study
    # Its tokens and the settings that they were made with, kept only where the files were then read anew.
    tokens: tuple[Prepared, Preparation] | None = None


@dataclass(eq=False)
class Document:
    """An open dataset with its study, whose excluded tokens are numbers in that dataset."""

    study: Study
    # May lag behind the study while it is being prepared again.
    prepared: Prepared
    path: Path | None = None
    # The checksum of that file when it was last read or written here.
    checksum: str = ""
    # Saved with the study, but no edit of it: it is not undone, and makes no result stale.
    view: View = field(default_factory=View)
    results: "Results | None" = None
    # The study that the results come from, as the window had it.
    trained: Study | None = None
    # Follows the study and its tokens after a moment.
    review: "Review | None" = None
    undo: list[Step] = field(default_factory=list)
    redo: list[Step] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.saved = self.study
        # What `prepared` was made from. Its own preparation lacks what no longer applies.
        self.prepared_for = self.study.preparation

    @property
    def dataset(self) -> "Dataset":
        return self.prepared.dataset

    @property
    def name(self) -> str:
        return self.path.stem if self.path else self.study.title or self.dataset.name

    @property
    def stem(self) -> str:
        """A start for the names of its files."""
        return self.path.stem if self.path else self.study.data.paths[0].stem

    @property
    def modified(self) -> bool:
        return self.study != self.saved

    @property
    def stale(self) -> bool:
        return self.results is not None and self.trained != self.study


class Focus(NamedTuple):
    """What the user has picked, in whichever view."""

    vowel: str | None = None
    # Positions in the dataset.
    tokens: tuple[int, ...] = ()


def vowel_colours(prepared: Prepared) -> dict[str, str]:
    """By the labels in the file, so that neither filtering nor renaming changes a vowel's colour."""
    colours: dict[str, str] = {}
    for label, colour in colours_for(prepared.dataset.vowel.names).items():
        colours.setdefault(prepared.preparation.vowel_name(label), colour)
    return colours


class Workspace(QObject):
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
        document = document or self.current
        if document and (study := document.study.replace(**changes)) != document.study:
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
        if (document := self.current) and document.undo:
            self._go_to(document, document.undo.pop(), document.redo)

    def redo(self) -> None:
        if (document := self.current) and document.redo:
            self._go_to(document, document.redo.pop(), document.undo)

    def pick(self, **changes: Any) -> None:
        if (focus := self.focus._replace(**changes)) != self.focus:
            self.focus = focus
            self.focus_changed.emit()

    def toggle_vowel(self, vowel: str | None) -> None:
        self.pick(vowel=None if vowel == self.focus.vowel else vowel)

    def exclude_picked(self) -> None:
        excluded = dict.fromkeys((*self.study.preparation.exclude, *(token + 1 for token in self.focus.tokens)))
        self.pick(tokens=())
        self.edit_preparation(exclude=tuple(excluded))

    def train(self, document: Document | None = None) -> None:
        document = document or self.current
        if not document or self.jobs.busy(("train", document)):
            return
        study, dataset = document.study, document.dataset

        def work(monitor: Monitor) -> "Results":
            from core.runner import run

            return run(study, dataset, monitor, snapshots=True, lenient=True)

        show, failed = partial(self._show_results, document, study), partial(self._training_failed, document)
        self.jobs.start(Job(work, show, ("train", document), "Training", failed, show))
        self.training_started.emit()

    def stop(self) -> None:
        self.jobs.cancel(("train", self.current))

    def _go_to(self, document: Document, step: Step, way_back: list[Step]) -> None:
        before, study = document.study, step.study
        way_back.append(Step(before, step.tokens and (document.prepared, document.prepared_for)))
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
            """The settings go back, so that they never disagree with the tokens shown."""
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
            from core.review import review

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
        """The results follow the study's decision rule as it is now, since that takes no training."""
        document.results, document.trained = results.deciding_as(document.study), study.deciding_as(document.study)
        if document is self.current:
            self.results_changed.emit()

    def _forget(self, document: Document) -> None:
        for work in ("train", "prepare", "review"):
            self.jobs.cancel((work, document))
