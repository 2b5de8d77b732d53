"""A figure's legend on the screen, in as few rows as its width allows."""

import html
from collections.abc import Sequence

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy

from vowelgui.live.items import point_style
from vowelgui.live.style import SYMBOLS, font, pen, text_width
from vowelgui.views.colours import Theme, resolve
from vowelgui.views.figure import TICK_SIZE, Entry

_LONGEST = 36
# A sample and the gaps round it, in pixels.
_SAMPLE = 36


class Legend(pg.LegendItem):
    def __init__(self) -> None:
        super().__init__(frame=False, horSpacing=2, verSpacing=-4)
        self.layout.setContentsMargins(0, 0, 0, 0)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.setFlag(self.GraphicsItemFlag.ItemIgnoresTransformations, False)
        self._shown: object = None

    def show_entries(self, entries: Sequence[Entry], width: float, theme: Theme) -> None:
        labels = [
            entry.label if len(entry.label) <= _LONGEST else entry.label[: _LONGEST - 1] + "…" for entry in entries
        ]
        columns = _columns([text_width(label, TICK_SIZE, False) + _SAMPLE for label in labels], width)
        if (entries, columns, theme) == self._shown:
            return
        self._shown = entries, columns, theme
        old = [part for sample, label in self.items for part in (sample.item, sample, label)]
        self.clear()
        # Here and now, since a worker's garbage collection must not delete them.
        for part in old:
            part.deleteLater()
        self.columnCount = columns
        self.opts["labelTextColor"] = resolve("text", theme)
        for entry, label in zip(entries, labels, strict=True):
            self.addItem(_sample(entry, theme), html.escape(label))
            sample, name = self.items[-1]
            sample.setEnabled(False)
            name.item.setFont(font(TICK_SIZE))
            # Without a size of its own, the label takes that font.
            name.opts.pop("size", None)
            name.setText(html.escape(label))
        self.layout.invalidate()
        self.updateGeometry()

    def mouseDragEvent(self, event: object) -> None:
        """It stays where it is."""


def _columns(widths: list[float], room: float) -> int:
    """Return the most columns that fit, with the rows as even as can be."""
    for rows in range(1, len(widths)):
        columns = -(-len(widths) // rows)
        if sum(max(widths[c::columns]) for c in range(columns)) <= room:
            return columns
    return 1


def _sample(entry: Entry, theme: Theme) -> pg.GraphicsObject:
    if entry.shape in SYMBOLS:
        outline, filling = point_style(entry.colour, theme, entry.is_open)
        return pg.ScatterPlotItem(symbol=SYMBOLS[entry.shape], size=8, pen=outline, brush=filling)
    ink = pen(entry.colour, theme, 1.8, dashes=entry.dashes)
    if not entry.shape:
        ink.setStyle(Qt.PenStyle.NoPen)
    return pg.PlotCurveItem(pen=ink, antialias=True)
