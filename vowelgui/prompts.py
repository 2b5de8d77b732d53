"""Asking the user for a file, a folder or a decision."""

import os
from pathlib import Path

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

TABLES = "Tables (*.csv *.tsv *.txt *.dat *.Table *.xlsx *.xls *.ods *.rda *.RData *.rds *.parquet);;All files (*)"
STUDIES = "Studies (*.toml)"
ANYTHING = TABLES.replace("Tables (", "Tables and studies (*.toml ")


class Prompts:
    """File dialogs start in the folder that was last used."""

    def __init__(self, window: QWidget, settings: QSettings) -> None:
        self.window, self._settings = window, settings

    def files(self, title: str, kinds: str) -> list[str]:
        files = QFileDialog.getOpenFileNames(self.window, title, str(self._folder), kinds)[0]
        if files:
            self._settings.setValue("folder", str(Path(files[0]).parent))
        return files

    def folder(self, title: str) -> Path | None:
        chosen = QFileDialog.getExistingDirectory(self.window, title, str(self._folder))
        if not chosen:
            return None
        self._settings.setValue("folder", chosen)
        return Path(chosen)

    def target(self, title: str, name: str, kinds: str, also: tuple[str, ...] = ()) -> Path | None:
        """Ask for a file to write. The ending of `name` is added to a name typed without it or one of `also`."""
        chosen = QFileDialog.getSaveFileName(self.window, title, str(self._folder / name), kinds)[0]
        if not chosen:
            return None
        path, suffix = Path(chosen), Path(name).suffix
        self._settings.setValue("folder", str(path.parent))
        if path.suffix.lower() in (suffix, *also):
            return path
        # The system's dialog asked only about the name as it was typed.
        path = path.with_name(path.name + suffix)
        if os.path.lexists(path) and not self.choose(f"Replace {path.name}?", "Replace"):
            return None
        return path

    def choose(self, question: str, *answers: str, cancel: str = "Cancel") -> str:
        """Return the answer that the user pressed, or nothing for `cancel`. Enter presses no answer that destroys."""
        box = QMessageBox(QMessageBox.Icon.Question, "vowelgui", question, parent=self.window)
        box.setTextFormat(Qt.TextFormat.PlainText)
        role = QMessageBox.ButtonRole
        destroys = [answer.startswith(("Discard", "Replace")) for answer in answers]
        buttons = [
            box.addButton(answer, role.DestructiveRole if destructive else role.AcceptRole)
            for answer, destructive in zip(answers, destroys, strict=True)
        ]
        cancelling = box.addButton(cancel, role.RejectRole)
        box.setDefaultButton(cancelling if destroys[0] else buttons[0])
        box.exec()
        pressed = [answer for answer, button in zip(answers, buttons, strict=True) if button is box.clickedButton()]
        box.deleteLater()
        return "".join(pressed)

    @property
    def _folder(self) -> Path:
        return Path(str(self._settings.value("folder", Path.home().as_posix())))
