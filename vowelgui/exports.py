"""The window's exports. Each asks where, and writes off the GUI thread."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QFileDialog

from core.errors import InputError
from core.export.writing import refuse_overwriting, write_files
from core.monitor import Monitor
from vowelgui.documents import Button, Documents
from vowelgui.panels.card import Card
from vowelgui.panels.dialogs import FigureSize
from vowelgui.plotting.figure import PIXELS_PER_INCH
from vowelgui.worker import Job

_PIXELS_PER_CM = PIXELS_PER_INCH / 2.54


class Exports:
    def __init__(self, documents: Documents, tell: Callable[[str], None]) -> None:
        self.documents, self.workspace, self.tell = documents, documents.workspace, tell
        # The large tables that the user has asked for.
        self.extras: set[str] = set()

    def tables(self) -> None:
        from core.export.tables import export_folder

        document, extras = self.workspace.current, sorted(self.extras)
        if (
            document
            and (results := document.results)
            and (folder := self._choose_folder("Export tables into", "summary.csv", "study.toml"))
        ):
            self._write(
                folder, lambda monitor: export_folder(results, folder, extras, monitor, document.path, self._sources())
            )

    def workbook(self) -> None:
        from core.export.tables import export_workbook

        results, extras = self.workspace.results, sorted(self.extras)
        if results and (path := self._choose("Export workbook", "results.xlsx")):
            self._write(path, lambda monitor: export_workbook(results, path, extras, monitor))

    def summary(self) -> None:
        from core.export.spreadsheets import write_csv

        results = self.workspace.results
        if results and (path := self._choose("Export the results table", "summary.csv")):
            self._write(
                path, lambda monitor: write_files({path: lambda file: write_csv(results.summary, file, monitor)})
            )

    def normalized(self) -> None:
        from core.data.preparation import prepare
        from core.export.normalized import export_normalized

        if (document := self.workspace.current) and (
            path := self._choose("Export normalized tokens", "normalized.csv")
        ):
            study = document.study

            def work(monitor: Monitor) -> list[str]:
                return export_normalized(study, prepare(document.dataset, study.preparation), path, monitor)

            self._write(path, work, lambda notes: self.workspace.message.emit(" ".join(notes[:4])))

    def praat(self) -> None:
        from core.export.praat import export_praat

        results = self.workspace.results
        if results and (folder := self._choose_folder("Export Praat objects into", "*.OTGrammar")):
            self._write(folder, lambda monitor: export_praat(list(results.grid.cells.values()), folder, monitor))

    def figure(self, card: Card) -> None:
        from vowelgui.plotting.saving import figure_bytes, load_writers

        figure, name = card.chart.zoomed_figure(), card.heading.text().lower().replace("'", "").replace(" ", "_")

        load_writers()

        def save(kind: str, width: float, height: float, dpi: int) -> None:
            size = round(width * _PIXELS_PER_CM), round(height * _PIXELS_PER_CM)
            if path := self._choose("Export figure", f"{name}.{kind}", (".png", ".svg", ".pdf")):
                self._write(path, lambda monitor: write_files({path: figure_bytes(figure, path, *size, dpi, monitor)}))

        width, height = (
            max(usual, least / _PIXELS_PER_CM + 1)
            for usual, least in zip(figure.print_size, figure.least_size, strict=True)
        )
        FigureSize(self.documents.window, round(width), round(height), save).open()

    def _sources(self) -> list[Path]:
        return [path for document in self.workspace.documents for path in document.study.sources]

    def _choose(self, title: str, name: str, also: tuple[str, ...] = ()) -> Path | None:
        assert self.workspace.current
        suffix = Path(name).suffix
        path = self.documents.choose_target(
            title, f"{self.workspace.current.stem}_{name}", f"{suffix[1:].upper()} (*{suffix})", also
        )
        try:
            refuse_overwriting([path] if path else [], self._sources())
        except InputError as error:
            self.workspace.message.emit(str(error))
            return None
        return path

    def _choose_folder(self, title: str, *replaced: str) -> Path | None:
        if not (chosen := QFileDialog.getExistingDirectory(self.documents.window, title, str(self.documents.folder))):
            return None
        folder = Path(chosen)
        self.documents.settings.setValue("folder", chosen)
        if found := next((path for pattern in replaced for path in folder.glob(pattern)), None):
            question = f"{folder.name} already holds {found.name}. Replace the files that have the same names?"
            return folder if self.documents.ask(question, Button.Yes | Button.No) == Button.Yes else None
        return folder

    def _write(self, target: Path, work: Callable[[Monitor], Any], then: Callable[[Any], object] = bool) -> None:
        def done(result: Any) -> None:
            self.tell(f"Exported to {target}")
            then(result)

        self.workspace.jobs.start(Job(work, done, title=f"Writing {target.name}", essential=True))
