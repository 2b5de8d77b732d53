"""Opening, saving and closing datasets and studies."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from core.data.preparation import Preparation, prepare
from core.data.source import Source
from core.errors import DataChanged, InputError, NeedsMapping
from core.monitor import Monitor
from core.replications import Replication
from core.study import Study
from resources import EXAMPLES
from vowelgui.panels.selector import commit_typing
from vowelgui.state import Document, Workspace
from vowelgui.worker import Job, explain

if TYPE_CHECKING:
    from core.data.dataset import Dataset

TABLES = "Tables (*.csv *.tsv *.txt *.dat *.Table *.xlsx *.xls *.ods);;All files (*)"
STUDIES = "Studies (*.toml)"
ANYTHING = TABLES.replace("Tables (", "Tables and studies (*.toml ")
_RECENT = 10
Button = QMessageBox.StandardButton


class Documents:
    def __init__(self, window: QWidget, workspace: Workspace, settings: QSettings) -> None:
        self.window, self.workspace, self.settings = window, workspace, settings

    @property
    def folder(self) -> Path:
        return Path(str(self.settings.value("folder", Path.home().as_posix())))

    @property
    def recent(self) -> list[list[str]]:
        """Each entry holds the files of one dataset, or a study."""
        return [entry.split("\n") for entry in str(self.settings.value("recent", "")).split("\n\n") if entry]

    def choose_files(self, title: str, kinds: str) -> list[str]:
        files = QFileDialog.getOpenFileNames(self.window, title, str(self.folder), kinds)[0]
        if files:
            self.settings.setValue("folder", str(Path(files[0]).parent))
        return files

    def choose_target(self, title: str, name: str, kinds: str, also: tuple[str, ...] = ()) -> Path | None:
        """The ending of `name` is added to a name typed without it or one of `also`."""
        if not (chosen := QFileDialog.getSaveFileName(self.window, title, str(self.folder / name), kinds)[0]):
            return None
        path, suffix = Path(chosen), Path(name).suffix
        self.settings.setValue("folder", str(path.parent))
        if path.suffix.lower() in (suffix, *also):
            return path
        path = path.with_name(path.name + suffix)
        return (
            path
            if not path.exists() or self.ask(f"Replace {path.name}?", Button.Yes | Button.No) == Button.Yes
            else None
        )

    def ask(self, question: str, answers: Button) -> Button:
        box = QMessageBox(QMessageBox.Icon.Question, "vowelgui", question, answers, self.window)
        box.setTextFormat(Qt.TextFormat.PlainText)
        answer = Button(box.exec())
        box.deleteLater()
        return answer

    def browse(self, kinds: str = ANYTHING) -> None:
        self.open_files(self.choose_files("Open", kinds))

    def open_files(self, files: Sequence[str], layout: Source | None = None) -> None:
        """Each study opens by itself, and all tables as one dataset."""
        files = [file if file in EXAMPLES else str(Path(file).resolve()) for file in files]
        for file in files:
            if file.lower().endswith(".toml"):
                self._open_study_file(Path(file))
        if tables := tuple(file for file in files if not file.lower().endswith(".toml")):
            self.open(Study(data=(layout or Source()).replace(files=tables)))

    def open(
        self,
        study: Study,
        path: Path | None = None,
        train: bool = False,
        dataset: "Dataset | None" = None,
        replacing: Document | None = None,
    ) -> None:
        def work(monitor: Monitor) -> Document:
            from core.data.load import load

            data = load(study.data, monitor) if dataset is None else dataset
            return Document(study.replace(data=data.source), data, prepare(data, study.preparation), path)

        def done(document: Document) -> None:
            # A layout that was settled by hand, or changed data that was accepted, is work to be saved.
            if dataset is not None or (path and not study.data.checksums):
                document.saved = Study()
            self.workspace.add(document, replacing)
            self._remember([str(path)] if path else list(study.data.files))
            if train:
                self.workspace.train()

        def failed(error: Exception) -> None:
            if isinstance(error, NeedsMapping):
                self._ask_layout(study.data, lambda dataset: self.open(study, path, train, dataset))
            elif isinstance(error, DataChanged):
                self._accept_changes(study, path, error)
            else:
                self.workspace.message.emit(explain(error))

        self.workspace.jobs.start(Job(work, done, title=f"Opening {study.data.name}", failed=failed))

    def change_columns(self) -> None:
        if not (document := self.workspace.current):
            return

        def reopen(dataset: "Dataset") -> None:
            if dataset.source == document.study.data:
                return
            study, before = document.study, document.dataset
            same = len(dataset) == len(before) and (dataset.talker.names, dataset.vowel.names) == (
                before.talker.names,
                before.vowel.names,
            )
            if not (same and list(dataset.table) == list(before.table)) and study.preparation != Preparation():
                question = (
                    "The tokens or columns are now different, so the filters and cleaning will be cleared. Go on?"
                )
                if self.ask(question, Button.Yes | Button.No) != Button.Yes:
                    return
                study = study.replace(preparation=Preparation())
            self.open(study, document.path, dataset=dataset, replacing=document)

        self._ask_layout(document.study.data, reopen)

    def choose_responses(self) -> None:
        if not (document := self.workspace.current) or not (
            files := self.choose_files("Open listeners' responses", TABLES)
        ):
            return

        def check(source: Source) -> None:
            def work(monitor: Monitor) -> Source:
                from core.analyses.responses import read_responses

                return read_responses(source, document.dataset, monitor).source

            def failed(error: Exception) -> None:
                self.workspace.message.emit(explain(error))
                if isinstance(error, NeedsMapping):
                    self._ask_layout(source, lambda dataset: check(dataset.source), responses=True)

            self.workspace.jobs.start(
                Job(
                    work,
                    lambda read: self.workspace.edit(document, responses=read, reference_talker=""),
                    title="Reading responses",
                    failed=failed,
                )
            )

        check(Source(files=tuple(files)))

    def replicate(self, replication: Replication) -> None:
        if self.ask(f"{replication.data}\n\nChoose the file?", Button.Open | Button.Cancel) == Button.Open and (
            files := self.choose_files(replication.title, TABLES)
        ):
            self.open(replication.on(Source(files=tuple(files))), train=True)

    def save(self, document: Document | None = None, ask_name: bool = False) -> bool:
        from core.study_file import save_study

        commit_typing()
        if not (document := document or self.workspace.current):
            return False
        path = document.path
        if (ask_name or not path) and not (path := self.choose_target("Save study", f"{document.stem}.toml", STUDIES)):
            return False
        try:
            save_study(document.study, path)
        except InputError as error:
            self.workspace.message.emit(str(error))
            return False
        document.path, document.saved = path, document.study
        self._remember([str(path)])
        self.workspace.documents_changed.emit()
        return True

    def may_discard(self, document: Document) -> bool:
        commit_typing()
        if not document.modified:
            return True
        answer = self.ask(
            f"The study of {document.name} has changes. Save them?", Button.Save | Button.Discard | Button.Cancel
        )
        return answer == Button.Discard or (answer == Button.Save and self.save(document))

    def close(self) -> None:
        if (document := self.workspace.current) and self.may_discard(document):
            self.workspace.close(document)

    def _open_study_file(self, path: Path) -> None:
        def read(monitor: Monitor) -> Study:
            from core.study_file import read_study

            return read_study(path).checked()

        if document := next((document for document in self.workspace.documents if document.path == path), None):
            self.workspace.select(document)
        else:
            self.workspace.jobs.start(
                Job(read, partial(self.open, path=path, train=True), title=f"Opening {path.name}")
            )

    def _accept_changes(self, study: Study, path: Path | None, error: DataChanged) -> None:
        lost = " The tokens that it excludes one by one will be restored." * bool(study.preparation.exclude)
        if (
            self.ask(f"{error}{lost}\n\nOpen it with the data as it is now?", Button.Open | Button.Cancel)
            == Button.Open
        ):
            self.open(study.replace(preparation=study.preparation.replace(exclude=())).accepting_changes(), path, True)

    def _ask_layout(self, source: Source, done: Callable[["Dataset"], None], responses: bool = False) -> None:
        from vowelgui.panels.import_dialog import ImportDialog

        try:
            ImportDialog(self.window, self.workspace.jobs, source, done, responses).open()
        except InputError as error:
            self.workspace.message.emit(str(error))

    def _remember(self, files: list[str]) -> None:
        if files[0] not in EXAMPLES:
            entries = [files, *(entry for entry in self.recent if entry != files)][:_RECENT]
            self.settings.setValue("recent", "\n\n".join("\n".join(entry) for entry in entries))
