"""A titled figure, with its own controls and a way to export it."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from core.study.view import Zoom
from vowelgui.live.chart import Chart
from vowelgui.panels.help import HelpButton
from vowelgui.panels.shape_buttons import ENLARGE, ShapeButton
from vowelgui.panels.widgets import column, label, link, row, scrolling
from vowelgui.views.figure import Figure


class Card(QFrame):
    export_wanted = Signal(object)
    enlarge_wanted = Signal(object)

    def __init__(self, title: str, *controls: QWidget, footer: QWidget | None = None) -> None:
        super().__init__()
        self.setObjectName("card")
        self.heading = label(title, "heading")
        self.heading.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.chart, self.help = Chart(), HelpButton()
        self.export_button = link(
            "Export", lambda: self.export_wanted.emit(self), "Save this figure as PNG, PDF, SVG or TIFF"
        )
        self.export_button.setEnabled(False)
        self.enlarge = ShapeButton(
            ENLARGE, "Enlarge this figure, or show the others again", lambda: self.enlarge_wanted.emit(self)
        )
        self.enlarge.setFixedSize(20, 22)
        header = row(self.heading, *controls, self.help, self.export_button, self.enlarge, spacing=2)
        header.setStretch(0, 1)
        header.setContentsMargins(5, 1, 2, 0)
        area = scrolling(self.chart, sideways=True)
        area.setMinimumSize(120, 80)
        layout = column(header, area, *([footer] if footer else []), spacing=0, margin=3)
        layout.setStretchFactor(area, 1)
        self.setLayout(layout)
        self.help.hide()

    def set_heading(self, title: str, terms: tuple[str, ...]) -> None:
        """Name the figure, and the words of the glossary that explain it."""
        self.heading.setText(title)
        self.help.explain(terms)
        self.help.setVisible(bool(terms))

    def show_figure(self, figure: Figure, zoom: Zoom | None = None) -> None:
        self.chart.setMinimumSize(*figure.least_size)
        self.chart.show_figure(figure, zoom)
        self.export_button.setEnabled(bool(figure.plots))


def framed(*contents: QWidget) -> QFrame:
    frame = QFrame()
    frame.setObjectName("card")
    frame.setLayout(column(*contents, margin=3))
    return frame
