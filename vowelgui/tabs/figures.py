"""The Figures tab: a gallery to start from, and each of the study's figures as its file will be."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent, QPixmap
from PySide6.QtWidgets import QPushButton, QStackedWidget

from core.monitor import Monitor
from core.study.figures import FigureSpec
from vowelgui.panels.figure_form import FigureForm
from vowelgui.panels.gallery import PICTURE, Gallery
from vowelgui.panels.notes import Notes
from vowelgui.panels.widgets import STRETCH, Choice, column, holding, label, link, row, scrolling
from vowelgui.state import Workspace
from vowelgui.state.figures import Preview, gallery, preview
from vowelgui.state.jobs import Job
from vowelgui.tabs.tab import Tab
from vowelgui.views.gallery.drawing import Material

GALLERY = -1
# Some screens report a size that no screen has.
_LEAST_DPI, _MOST_DPI = 72, 220


class Figures(Tab):
    # A figure with its spec, or its table with its name.
    export_wanted, table_wanted = Signal(object, object), Signal(object, str)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.shown: Preview | None = None
        # What the preview and the gallery were last asked for.
        self._asked: dict[str, object] = {}
        self.which, self.zoom = Choice("The study's figures", 20), Choice("How large to show it", 11)
        self.zoom.offer({1: "Printed size", 2: "Twice as large", 0.6: "Smaller"})
        self.new, self.copy = link("Gallery", partial(self._go_to, GALLERY)), link("Duplicate", self._duplicate)
        self.remove = link("Remove", self._remove, "Take this figure out of the study")
        self.table = link("Its table…", self._export_table, "Save the numbers behind this figure")
        self.export = QPushButton("Export figure…")
        self.export.setObjectName("primary")
        self.hint = label("Click a figure to start from. Each is drawn from your own data.", "muted")
        self.hint.setMinimumWidth(1)
        self.gallery, self.form, self.notes = Gallery(), FigureForm(workspace), Notes()
        self.picture, self.problem, self.train = label(), label(wraps=True), QPushButton("Train")
        self.picture.setAccessibleName("Preview")
        self.problem.setAlignment(Qt.AlignmentFlag.AlignCenter)
        middle = column(
            STRETCH,
            row(STRETCH, self.picture, STRETCH),
            self.problem,
            row(STRETCH, self.train, STRETCH),
            STRETCH,
            margin=6,
        )
        desk = holding(middle)
        desk.setObjectName("desk")
        controls = holding(column(scrolling(self.form), self.export, spacing=6))
        controls.setFixedWidth(self.fontMetrics().horizontalAdvance("Print  One column  Two columns") + 62)
        left = column(scrolling(desk, sideways=True), self.notes)
        left.setStretch(0, 1)
        self._editor, self._pages = holding(row(left, controls)), QStackedWidget()
        self._pages.addWidget(self.gallery)
        self._pages.addWidget(self._editor)
        top = row(self.which, self.new, self.copy, self.remove, self.hint, STRETCH, self.zoom, self.table)
        layout = column(top, self._pages)
        layout.setContentsMargins(0, 0, 6, 6)
        self.setLayout(layout)

        self.gallery.chosen.connect(self._start_from)
        self.form.edited.connect(self._replace)
        self.export.clicked.connect(self._export)
        self.train.clicked.connect(lambda: workspace.train())
        for signal in (self.which.chosen, self.zoom.chosen):
            signal.connect(self.refresh)
        for signal in (workspace.study_changed, workspace.tokens_changed, workspace.results_changed):
            signal.connect(self.refresh_if_seen)
        workspace.jobs.changed.connect(lambda: self.train.setEnabled(not workspace.training))

    def hideEvent(self, event: QHideEvent) -> None:
        self._stop("gallery")

    def refresh(self) -> None:
        document, specs = self.workspace.current, self.workspace.study.figures
        self.setEnabled(document is not None)
        self.which.offer({GALLERY: "Gallery"} | dict(enumerate(spec.name for spec in specs)), GALLERY)
        is_gallery = self.which.value == GALLERY
        self._pages.setCurrentWidget(self.gallery if is_gallery else self._editor)
        self.which.setVisible(bool(specs))
        self.hint.setVisible(is_gallery)
        for widget in (self.new, self.copy, self.remove, self.zoom, self.table):
            widget.setVisible(not is_gallery)
        if not document:
            self._asked.clear()
            self.gallery.show_previews([])
            return
        results = document.results if document.results and document.results.complete else None
        material = Material(
            document.study.normalizing().replace(subset_by=document.study.subset_by), document.prepared, results
        )
        if is_gallery:
            self._fill_gallery(material)
        else:
            self._stop("gallery")
            self.form.show_spec(specs[self.which.value], material)
            self._draw(specs[self.which.value], material)

    def _fill_gallery(self, material: Material) -> None:
        if self._asked.get("gallery") != material:
            self._asked["gallery"] = material
            work, show = (
                partial(gallery, material, 2 * PICTURE.width() * self.devicePixelRatio()),
                self.gallery.show_previews,
            )
            self.workspace.jobs.start(Job(work, show, (self, "gallery"), "Filling the gallery", partial=show))

    def _stop(self, lane: str) -> None:
        if self.workspace.jobs.busy((self, lane)):
            self.workspace.jobs.cancel((self, lane))
            del self._asked[lane]

    def _draw(self, spec: FigureSpec, material: Material) -> None:
        dpi = min(max(self.screen().physicalDotsPerInch(), _LEAST_DPI), _MOST_DPI) * self.zoom.value
        dpi *= self.devicePixelRatio()

        def work(monitor: Monitor) -> tuple[Preview, list[str]]:
            from vowelgui.paper.fonts import families

            return preview(spec, material, dpi, monitor), families()

        if self._asked.get("preview") != (spec, material, dpi):
            self._asked["preview"] = spec, material, dpi
            # Until then, the export would be of what is still on show.
            for widget in (self.export, self.table):
                widget.setEnabled(False)
            self.work("preview", work, self._show, "Drawing the figure")

    def _show(self, found: tuple[Preview, list[str]]) -> None:
        self.shown, fonts = found
        spec, drawing, image, problem, needs_training = self.shown
        pixmap = QPixmap.fromImage(image) if image else QPixmap()
        pixmap.setDevicePixelRatio(self.devicePixelRatio())
        self.picture.setPixmap(pixmap)
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))
        self.train.setVisible(needs_training)
        notes = [] if spec.font in fonts else [f"This machine has no font {spec.font}, so {fonts[0]} stands in."]
        if drawing and image:
            size = f"{spec.width:g} × {spec.width * image.height() / image.width():.1f} cm."
            self.notes.show_notes([" ".join([size, *notes, *drawing.notes])], most_lines=2)
        self.notes.setVisible(drawing is not None)
        self.form.show_drawing(drawing, fonts)
        for widget in (self.export, self.table):
            widget.setEnabled(drawing is not None)

    def _start_from(self, chosen: Preview) -> None:
        self._add(chosen.spec)
        if chosen.needs_training:
            self.workspace.train()

    def _duplicate(self) -> None:
        self._add(self.form.spec)

    def _add(self, spec: FigureSpec) -> None:
        specs, name, number = self.workspace.study.figures, spec.name, 1
        while name in (each.name for each in specs):
            number += 1
            name = f"{spec.name} {number}"
        self.picture.clear()
        self.workspace.edit(figures=(*specs, spec.replace(name=name)))
        self._go_to(len(specs))
        self.which.setFocus()

    def _go_to(self, place: int) -> None:
        self.which.select(place)
        self.refresh()

    def _replace(self, spec: FigureSpec | None) -> None:
        """Change the figure on show, or with None remove it."""
        specs, place = self.workspace.study.figures, self.which.value
        if place != GALLERY:
            self.workspace.edit(figures=(*specs[:place], *([spec] if spec else []), *specs[place + 1 :]))

    def _remove(self) -> None:
        self._replace(None)

    def _export(self) -> None:
        if self.shown and self.shown.drawing:
            self.export_wanted.emit(self.shown.drawing.figure, self.shown.spec)

    def _export_table(self) -> None:
        if self.shown and self.shown.drawing:
            self.table_wanted.emit(self.shown.drawing, self.shown.spec.name)
