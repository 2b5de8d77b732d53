"""The window's exports. Each asks where, and writes off the GUI thread."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from core.errors import InputError, WouldReplace
from core.export.readable import Readable
from core.monitor import Monitor
from core.study import Study
from core.study.figures import FigureSpec, FileKind, file_stem
from core.study.places import checksum_of
from core.writing import Content, check_writable, is_among, write_files
from vowelgui.panels.card import Card
from vowelgui.panels.dialogs import FigureSize
from vowelgui.prompts import Prompts
from vowelgui.state import Document, Workspace
from vowelgui.state.jobs import Job, explain
from vowelgui.views.figure import Figure
from vowelgui.views.gallery.drawing import Drawing
from vowelgui.views.marks import PIXELS_PER_INCH

if TYPE_CHECKING:
    from core.export.normalized import Points

_PIXELS_PER_CM = PIXELS_PER_INCH / 2.54
# From a monitor and whether it may replace files that are not its own, to notes for the user.
FolderExport = Callable[[Monitor, bool], list[str]]


class Exports:
    def __init__(self, prompts: Prompts, workspace: Workspace, tell: Callable[[str], None]) -> None:
        self.prompts, self.workspace, self.tell = prompts, workspace, tell
        # The large tables that the user has asked for.
        self.extras: set[str] = set()

    def tables(self) -> None:
        from core.export.tables import export_folder

        document, extras, sources = self.workspace.current, sorted(self.extras), self.workspace.sources
        folder = self.prompts.folder("Export tables into")
        if not (document and document.results and document.trained and folder):
            return
        results, trained = document.results, document.trained.presented_as(document.study)
        results = replace(results, study=results.study.presented_as(document.study.replace(view=document.view)))

        def export(monitor: Monitor, may_replace: bool) -> list[str]:
            from vowelgui.paper.saved_figures import figure_files

            figures, notes = figure_files(results.study, results.prepared, results, monitor)
            return export_folder(results, folder, extras, monitor, may_replace, sources, figures) + notes

        self._into_folder(folder, export, partial(self._follow_own_file, document, folder, trained))

    def praat(self) -> None:
        from core.export.praat import export_praat

        results, sources = self.workspace.results, self.workspace.sources
        if results and (folder := self.prompts.folder("Export Praat objects into")):
            self._into_folder(folder, partial(export_praat, results, folder, protected=sources))

    def workbook(self) -> None:
        from core.export.tables import write_results_workbook

        results, extras, notes = self.workspace.results, sorted(self.extras), list[str]()
        if results and (path := self._choose("Export workbook", "results.xlsx")):
            self._into_file(
                path, lambda m: (partial(write_results_workbook, results, path.parent, extras, m, notes), notes)
            )

    def summary(self) -> None:
        from core.export.spreadsheets import write_csv

        results = self.workspace.results
        if results and (path := self._choose("Export the results table", "summary.csv")):
            self._into_file(path, lambda monitor: (partial(write_csv, [results.summary], monitor=monitor), []))

    def normalized(self, points: "Points" = "wide") -> None:
        from core.data.lapsed import prepare_leniently
        from core.export.normalized import ENDINGS, normalized_file

        document = self.workspace.current
        if document and (path := self._choose("Export normalized tokens", "normalized.csv", ENDINGS)):
            study, dataset = document.study, document.dataset
            self._into_file(
                path,
                lambda m: normalized_file(study, prepare_leniently(dataset, study.preparation), path.name, m, points),
            )

    def description(self) -> None:
        document, sources = self.workspace.current, self.workspace.sources
        if not (document and (folder := self.prompts.folder("Export the description into"))):
            return
        study, dataset = document.study, document.dataset
        results = None if document.stale else document.results

        def export(monitor: Monitor, may_replace: bool) -> list[str]:
            from core.description import describe
            from core.export.described import export_description
            from vowelgui.paper.saved_figures import figure_files

            described = describe(study.replace(view=document.view), dataset, monitor, lenient=True)
            figures, notes = figure_files(described.study, described.corpus.prepared, results, monitor)
            design = results.design if results else None
            return export_description(described, folder, False, may_replace, sources, design, figures) + notes

        self._into_folder(folder, export, partial(self._follow_own_file, document, folder, study))

    def latex(self, table: Readable, name: str) -> None:
        if path := self._choose("Export as LaTeX", f"{name}.tex"):
            self._into_file(path, lambda monitor: (table.as_latex(monitor).encode(), []))

    def figure(self, card: Card) -> None:
        figure, name = card.chart.zoomed_figure(), card.heading.text().lower().replace("'", "").replace(" ", "_")

        def save(kind: str, width: float, height: float, dpi: int) -> None:
            self.drawn(figure, FigureSpec(name=name, width=width, height=height, dpi=dpi).replace(file=kind))

        sizes = zip(figure.print_size, figure.least_size, strict=True)
        width, height = (round(max(usual, least / _PIXELS_PER_CM + 1)) for usual, least in sizes)
        FigureSize(self.prompts.window, width, height, save).open()

    def drawn(self, figure: Figure, spec: FigureSpec) -> None:
        """Export a figure as its spec says, or as the kind of file whose ending the user types."""

        def make(path: Path, monitor: Monitor) -> tuple[Content, list[str]]:
            from vowelgui.paper.saving import write_figure

            kind = {".tif": "tiff"}.get(path.suffix.lower(), path.suffix.lower()[1:])
            return partial(write_figure, figure, spec.replace(file=kind), monitor), []

        endings = (*(f".{kind}" for kind in get_args(FileKind)), ".tif")
        if path := self._choose("Export figure", f"{file_stem(spec.name)}.{spec.file}", endings):
            self._into_file(path, partial(make, path))

    def behind_figure(self, drawing: Drawing, name: str) -> None:
        from core.export.spreadsheets import write_csv

        if path := self._choose("Export the figure's table", f"{file_stem(name)}.csv"):
            self._into_file(path, lambda monitor: (partial(write_csv, [drawing.table], monitor=monitor), []))

    def _follow_own_file(self, document: Document, folder: Path, written: Study) -> None:
        """An export's study may be the very file that the document came from."""
        if document.path and is_among(document.path, [folder / "study.toml"]):
            document.checksum, document.saved = checksum_of(document.path), written
            self.workspace.documents_changed.emit()

    def _choose(self, title: str, name: str, also: tuple[str, ...] = ()) -> Path | None:
        if not self.workspace.current:
            return None
        kinds = ";;".join(f"{ending[1:].upper()} (*{ending})" for ending in dict.fromkeys([Path(name).suffix, *also]))
        path = self.prompts.target(title, f"{self.workspace.current.stem}_{name}", kinds, also)
        try:
            check_writable([path] if path else [], self.workspace.sources)
        except InputError as error:
            self.workspace.message.emit(str(error))
            return None
        return path

    def _into_file(self, path: Path, make: Callable[[Monitor], tuple[Content, list[str]]]) -> None:
        """Write one file, which the file dialog has already asked about replacing. `make` gives it with its notes."""
        sources = self.workspace.sources

        def work(monitor: Monitor) -> list[str]:
            content, notes = make(monitor)
            write_files({path: content}, sources)
            return notes

        self.workspace.jobs.start(Job(work, partial(self._report, path), title=f"Writing {path.name}", essential=True))

    def _into_folder(
        self, folder: Path, export: FolderExport, then: Callable[[], None] | None = None, may_replace: bool = False
    ) -> None:
        def done(notes: list[str]) -> None:
            if then:
                then()
            self._report(folder, notes)

        def failed(error: Exception) -> None:
            if not isinstance(error, WouldReplace):
                self.workspace.message.emit(explain(error))
            elif self.prompts.choose(str(error), "Replace"):
                self._into_folder(folder, export, then, may_replace=True)

        title = f"Writing {folder.name}"
        self.workspace.jobs.start(
            Job(lambda m: export(m, may_replace), done, title=title, failed=failed, essential=True)
        )

    def _report(self, target: Path, notes: list[str]) -> None:
        self.tell(f"Exported to {target}")
        self.workspace.message.emit(" ".join(notes[:4]))
