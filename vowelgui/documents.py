"""Opening, saving and closing datasets and studies."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSettings

from core.data.additions import Join
from core.data.exclusions import TokenMark, as_numbers
from core.data.preparation import Preparation, Prepared
from core.data.source import Source
from core.errors import DataChanged, InputError, NeedsMapping, NoFormants
from core.monitor import Monitor
from core.study import Study
from core.study.places import checksum_of, missing_files, relocated
from core.study.replications import Replication
from core.study.view import View
from core.words import listed
from resources import EXAMPLES
from vowelgui.panels.joining import join_table
from vowelgui.panels.selector import commit_typing
from vowelgui.prompts import ANYTHING, STUDIES, TABLES, Prompts
from vowelgui.state import Document, Workspace
from vowelgui.state.adding import change_additions
from vowelgui.state.document import find_columns
from vowelgui.state.jobs import Job, explain

if TYPE_CHECKING:
    from core.data.dataset import Dataset

_RECENT = 10
# What to do with a document once its data is read.
Opened = Callable[[Document], None]


class Documents:
    def __init__(self, prompts: Prompts, workspace: Workspace, settings: QSettings) -> None:
        self.prompts, self.workspace, self.settings = prompts, workspace, settings

    @property
    def recent(self) -> list[list[str]]:
        """Each entry holds the files of one dataset, or a study."""
        return [entry.split("\n") for entry in str(self.settings.value("recent", "")).split("\n\n") if entry]

    def browse(self, kinds: str = ANYTHING) -> None:
        self.open_files(self.prompts.files("Open", kinds))

    def open_files(self, files: Sequence[str], layout: Source | None = None) -> None:
        """Open each study by itself, and all tables as one dataset."""
        files = [file if file in EXAMPLES else os.path.realpath(file) for file in files]
        for file in files:
            if file.lower().endswith(".toml"):
                self._open_study_file(Path(file))
        if tables := tuple(file for file in files if not file.lower().endswith(".toml")):
            self.open(Study(data=(layout or Source()).replace(files=tables)))

    def open(self, study: Study, train: bool = False) -> None:
        """Open a study that has no file yet."""

        def opened(document: Document) -> None:
            self._remember(list(study.data.files))
            self.show(document, train)

        self.load(study, opened, may_join=not train)

    def show(self, document: Document, train: bool = False, replacing: Document | None = None) -> None:
        self.workspace.add(document, replacing)
        if train:
            self.workspace.train()
        notes = [*document.dataset.lapsed, *document.prepared.lapsed]
        self.workspace.message.emit(" ".join(notes if document.path else [*notes, *document.dataset.added]))

    def load(self, study: Study, opened: Opened, dataset: "Dataset | None" = None, may_join: bool = False) -> None:
        """Make a document of a study, asking whatever its data makes necessary.

        With `may_join`, a table without formants is tried as one of talkers or words.
        """

        def work(monitor: Monitor) -> Document:
            import core.analyses  # noqa: F401  The panel that offers them must not wait for their libraries.
            from core.data.lapsed import prepare_leniently
            from core.reading.load import load

            data = load(study.data, monitor) if dataset is None else dataset
            preparation = study.preparation.replace(exclude=as_numbers(study.preparation.exclude, data))
            own = study.replace(data=data.source, preparation=preparation, view=View())
            return Document(own, prepare_leniently(find_columns(data), preparation), view=study.view)

        def failed(error: Exception) -> None:
            if isinstance(error, NoFormants) and may_join:
                self._join_instead(study, opened, error.file)
            elif isinstance(error, NeedsMapping):
                self.ask_layout(study.data, partial(self.load, study, _unsaved(opened)))
            elif isinstance(error, DataChanged):
                self._accept_changes(study, opened, error)
            else:
                self.workspace.message.emit(explain(error))

        self.workspace.jobs.start(Job(work, opened, title=f"Opening {study.data.name}", failed=failed))

    def load_saved(self, path: Path, opened: Opened) -> None:
        """Make a document of a study file, asking where its data is if that has moved."""

        def read(monitor: Monitor) -> tuple[Study, str]:
            from core.study.file import read_study

            checksum = checksum_of(path)
            return read_study(path).checked(), checksum

        def done(found: tuple[Study, str]) -> None:
            def with_file(document: Document) -> None:
                document.path, document.checksum = path, found[1]
                opened(document)

            self._find_data(found[0], with_file)

        self.workspace.jobs.start(Job(read, done, title=f"Opening {path.name}"))

    def change_columns(self) -> None:
        if document := self.workspace.current:
            self.ask_layout(document.study.data, partial(self._reread, document))

    def choose_join(self) -> None:
        document = self.workspace.current
        if document and (files := self.prompts.files("Join a table of talkers or words", TABLES)):
            join_table(self.prompts.window, self.workspace, document, Join(file=os.path.realpath(files[0])))

    def replicate(self, replication: Replication) -> None:
        if not self.prompts.choose(replication.data, "Choose the file…"):
            return
        if files := self.prompts.files(replication.title, TABLES):
            self.open(replication.on(Source(files=tuple(files))), train=True)

    def save(self, document: Document | None = None, ask_name: bool = False) -> bool:
        """Save a document, the current one by default, and say whether that was done."""
        from core.study.file import save_study

        commit_typing()
        document = document or self.workspace.current
        path = document and self._path_to_save(document, ask_name)
        if not document or not path:
            return False
        try:
            save_study(
                document.study.with_marks(document.dataset).replace(view=document.view), path, self.workspace.sources
            )
        except InputError as error:
            self.workspace.message.emit(str(error))
            return False
        document.path, document.checksum, document.saved = path, checksum_of(path), document.study
        self._remember([str(path)])
        self.workspace.documents_changed.emit()
        return True

    def may_discard(self, document: Document) -> bool:
        commit_typing()
        if not document.modified:
            return True
        answer = self.prompts.choose(f"The study of {document.name} has changes. Save them?", "Save", "Discard")
        return answer == "Discard" or (answer == "Save" and self.save(document))

    def close(self) -> None:
        if (document := self.workspace.current) and self.may_discard(document):
            self.workspace.close(document)

    def notice_changes(self) -> None:
        """Say so if the current study's file has changed on disk."""
        if (document := self.workspace.current) and _has_changed_on_disk(document):
            self.workspace.message.emit(f"{document.name} has changed on disk. Open it again to see that version.")

    def _join_instead(self, study: Study, opened: Opened, file: str) -> None:
        """Join a table without formants to the files that came with it, or else to the current dataset."""
        source, document = study.data, self.workspace.current
        ask = partial(self.ask_layout, source, partial(self.load, study, _unsaved(opened)))
        if others := tuple(each for each in source.files if each != file):
            joining = source.replace(files=others, joins=(*source.joins, Join(file=file)))
            self.load(study.replace(data=joining), _unsaved(opened), may_join=True)
        elif document and not source.joins:
            joins = (*(each for each in document.study.data.joins if each.file != file), Join(file=file))
            change_additions(self.workspace, document, lambda error: ask(), joins=joins)
        else:
            # No file has formants that are known by their headers, so all are taken for measurements.
            whole = source.replace(files=(*(join.file for join in source.joins), file), joins=())
            self.load(study.replace(data=whole), opened)

    def _open_study_file(self, path: Path) -> None:
        """A study that is already open is read again, unless that would discard changes that the user wants."""
        earlier = next((document for document in self.workspace.documents if document.path == path), None)

        def opened(document: Document) -> None:
            self._remember([str(path)])
            if not earlier or earlier not in self.workspace.documents:
                self.show(document, train=True)
                return
            is_same = document.checksum == earlier.checksum and document.study.data == earlier.saved.data
            question = f"{path.name} or its data has changed on disk, and this window has unsaved changes to it."
            if is_same or (earlier.modified and not self.prompts.choose(question, "Discard mine", cancel="Keep mine")):
                self.workspace.select(earlier)
            else:
                self.show(document, train=True, replacing=earlier)

        self.load_saved(path, opened)

    def _find_data(self, study: Study, opened: Opened) -> None:
        lost = missing_files(study)
        if not lost:
            self.load(study, opened)
            return
        question = f"The study's data is not where it was: {listed((path.name for path in lost), 4)}."
        files = self.prompts.files("Where is the data?", TABLES) if self.prompts.choose(question, "Find it…") else []

        def failed(error: Exception) -> None:
            self.workspace.message.emit(explain(error))
            self._find_data(study, opened)

        if files:
            done = partial(self.load, opened=_unsaved(opened))
            self.workspace.jobs.start(
                Job(lambda _: relocated(study, map(Path, files)), done, title="Checking the data", failed=failed)
            )
        elif set(lost) <= {path for source in study.other_sources.values() for path in source.paths}:
            self.load(study, opened)

    def _accept_changes(self, study: Study, opened: Opened, error: DataChanged) -> None:
        marks = tuple(each for each in study.preparation.exclude if isinstance(each, TokenMark))
        question = str(error)
        if marks != study.preparation.exclude:
            question += " The tokens that it excludes by number will be restored, as the numbers may now mean others."
        if self.prompts.choose(f"{question}\n\nOpen it with the data as it is now?", "Open"):
            study = study.replace(preparation=study.preparation.replace(exclude=marks))
            self.load(study.accepting_changes(), _unsaved(opened))

    def _reread(self, document: Document, dataset: "Dataset") -> None:
        """Put the dataset that the import dialog read under the document's study."""
        study, before = document.study, document.dataset
        if dataset.source == study.data:
            return

        def work(monitor: Monitor) -> tuple[Prepared, Preparation]:
            from core.data.lapsed import prepare_leniently
            from core.reading.rereading import exclusions_in

            exclude = exclusions_in(dataset, study.preparation.exclude, before, monitor)
            preparation = study.preparation.replace(exclude=exclude)
            return prepare_leniently(find_columns(dataset), preparation), preparation

        def done(found: tuple[Prepared, Preparation]) -> None:
            self.workspace.reread(document, *found)
            notes = list(found[0].lapsed)
            if dataset.source.checksums != before.source.checksums:
                notes.insert(0, f"{dataset.name} had changed on disk, and is now read as it is.")
            self.workspace.message.emit(" ".join(notes))

        self.workspace.jobs.start(Job(work, done, title=f"Opening {dataset.name}"))

    def _path_to_save(self, document: Document, ask_name: bool) -> Path | None:
        if not ask_name and _has_changed_on_disk(document):
            question = f"{document.name} has changed on disk since this window read it, perhaps in another window."
            answer = self.prompts.choose(question, "Save as…", "Replace it")
            if not answer:
                return None
            ask_name = answer == "Save as…"
        if document.path and not ask_name:
            return document.path
        path = self.prompts.target("Save study", f"{document.stem}.toml", STUDIES)
        return path and Path(os.path.realpath(path))

    def ask_layout(self, source: Source, done: Callable[["Dataset"], None], responses: bool = False) -> None:
        """Open the import dialog. A table of `responses` or stimuli needs no vowels."""
        from vowelgui.panels.import_dialog import ImportDialog

        try:
            ImportDialog(self.prompts.window, self.workspace.jobs, source, done, responses).open()
        except InputError as error:
            self.workspace.message.emit(str(error))

    def _remember(self, files: list[str]) -> None:
        if files[0] not in EXAMPLES:
            entries = [files, *(entry for entry in self.recent if entry != files)][:_RECENT]
            self.settings.setValue("recent", "\n\n".join("\n".join(entry) for entry in entries))


def _unsaved(opened: Opened) -> Opened:
    """Mark the document as changed first: what the user has just settled is work to be saved."""

    def marking(document: Document) -> None:
        document.saved = Study()
        opened(document)

    return marking


def _has_changed_on_disk(document: Document) -> bool:
    return bool(document.path) and checksum_of(document.path or "") not in ("", document.checksum)
