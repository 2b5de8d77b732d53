"""Keeping a copy of unsaved work on disk, and offering it back after a crash."""

import shutil
import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from PySide6.QtCore import QLockFile, QObject, QTimer

from core.errors import InputError
from core.study import Study
from core.words import listed
from core.writing import write_files
from vowelgui.documents import Documents
from vowelgui.state import Document
from vowelgui.state.jobs import Job

if TYPE_CHECKING:
    from core.data.dataset import Dataset

_DELAY_MS = 500


class Origin(msgspec.Struct):
    """Stands beside a copy, and says what it is a copy of."""

    name: str = "a study"
    path: str = ""
    checksum: str = ""


class Recovery(QObject):
    """Each window keeps its copies in a locked folder of its own. A folder whose lock is free was left by a crash."""

    def __init__(self, documents: Documents, root: Path) -> None:
        super().__init__(documents.workspace)
        self._documents, self._workspace, self._root = documents, documents.workspace, root
        self._folder = root / uuid.uuid4().hex
        self._locks: list[QLockFile] = []
        # The file of each document's copy, and the study that it was last given.
        self._copies: dict[Document, tuple[Path, Study]] = {}
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._timer.timeout.connect(self._keep_copies)
        for signal in (self._workspace.study_changed, self._workspace.documents_changed):
            signal.connect(self._schedule)

    @property
    def is_up_to_date(self) -> bool:
        return not self._timer.isActive()

    def offer(self) -> bool:
        """Offer back what a crash left, and say whether the user took it."""
        copies = self._abandoned_copies()
        if not copies:
            return False
        names = listed(_origin(copy).name for copy in copies)
        question = f"vowelgui did not close properly, and had unsaved changes to {names}."
        answer = self._documents.prompts.choose(question, "Restore", "Discard", cancel="Later")
        for copy in copies:
            if answer == "Restore":
                self._documents.load_saved(copy, partial(self._restored, copy))
            elif answer == "Discard":
                _remove(copy)
        return answer == "Restore"

    def close(self) -> None:
        """Remove this window's copies. By now the user has saved or discarded their work."""
        self._timer.stop()
        for lock in self._locks:
            lock.unlock()
        shutil.rmtree(self._folder, ignore_errors=True)

    def _abandoned_copies(self) -> list[Path]:
        copies = []
        with suppress(OSError):
            for folder in sorted(self._root.iterdir()):
                if folder == self._folder or not self._lock(folder):
                    continue
                found = sorted(folder.glob("*.toml"))
                copies += found
                if not found:
                    self._locks.pop().unlock()
                    shutil.rmtree(folder, ignore_errors=True)
        return copies

    def _lock(self, folder: Path) -> bool:
        lock = QLockFile(str(folder / "lock"))
        # A lock is stale only once its process is gone, however old it is.
        lock.setStaleLockTime(0)
        if is_ours := lock.tryLock(0):
            self._locks.append(lock)
        return is_ours

    def _restored(self, copy: Path, document: Document) -> None:
        """The old copy serves as the document's own from here on, so there is no moment without one."""
        origin = _origin(copy)
        document.path = Path(origin.path) if origin.path else None
        document.checksum, document.saved = origin.checksum, Study()
        with suppress(OSError):
            self._claim_folder()
            for old in (copy.with_suffix(".json"), copy):
                old.replace(self._folder / old.name)
            self._copies[document] = self._folder / copy.name, Study()
        self._documents.show(document)

    def _schedule(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _keep_copies(self) -> None:
        unsaved = [document for document in self._workspace.documents if document.modified]
        for document in set(self._copies) - set(unsaved):
            copy, _ = self._copies.pop(document)
            self._start(copy, partial(_remove, copy))
        for document in unsaved:
            copy, study = self._copies.get(document, (self._folder / f"{uuid.uuid4().hex}.toml", None))
            if study != document.study:
                with suppress(OSError):
                    self._claim_folder()
                self._copies[document] = copy, document.study
                origin = Origin(document.name, str(document.path or ""), document.checksum)
                self._start(
                    copy, partial(_write, copy, document.study.replace(view=document.view), document.dataset, origin)
                )

    def _claim_folder(self) -> None:
        if not self._folder.is_dir():
            self._folder.mkdir(parents=True)
            self._lock(self._folder)

    def _start(self, copy: Path, work: Callable[[], None]) -> None:
        self._workspace.jobs.start(Job(lambda _: work(), lambda _: None, copy, patient=True))


def _write(copy: Path, study: Study, dataset: "Dataset", origin: Origin) -> None:
    from core.study.file import study_text

    # Where nothing can be written, the work goes on without a copy.
    with suppress(InputError):
        text = study_text(study.with_marks(dataset), copy.parent)
        write_files({copy.with_suffix(".json"): msgspec.json.encode(origin), copy: text.encode()})


def _origin(copy: Path) -> Origin:
    try:
        return msgspec.json.decode(copy.with_suffix(".json").read_bytes(), type=Origin)
    except (OSError, ValueError):
        return Origin()


def _remove(copy: Path) -> None:
    for path in (copy, copy.with_suffix(".json")):
        with suppress(OSError):
            path.unlink()
