"""Small dialogs. Each calls back when accepted, so none holds up the event loop."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QFormLayout,
    QHeaderView,
    QSpinBox,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from vowelgui.panels.forms import Number
from vowelgui.panels.widgets import Choice, buttons, column, label


class RenameDialog(QDialog):
    """Calls back with the new name of each label that has one."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        advice: str,
        labels: Sequence[str],
        renamed: dict[str, str],
        done: Callable[[dict[str, str]], None],
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.table = QTableWidget(len(labels), 2)
        self.table.setEditTriggers(QTableWidget.EditTrigger.AllEditTriggers)
        self.table.setHorizontalHeaderLabels(["Label", "New name"])
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.verticalHeader().hide()
        cells = {old: QTableWidgetItem(renamed.get(old, "")) for old in labels}
        for i, (old, cell) in enumerate(cells.items()):
            original = QTableWidgetItem(old)
            original.setFlags(Qt.ItemFlag.ItemIsEnabled)
            self.table.setItem(i, 0, original)
            self.table.setItem(i, 1, cell)
        explanation = label(f"{advice} An empty cell keeps the name.", wraps=True)
        self.setLayout(column(explanation, self.table, buttons(self, "Rename"), spacing=8, margin=12))
        self.resize(340, 480)

        def finish() -> None:
            self.table.setCurrentCell(-1, -1)  # Commits the cell that is being typed in.
            done({old: name for old, cell in cells.items() if (name := cell.text().strip())})

        self.accepted.connect(finish)


class RangeDialog(QDialog):
    """Calls back with the two ends of a range."""

    def __init__(
        self, parent: QWidget, name: str, low: float, high: float, done: Callable[[float, float], None]
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Keep a range")
        self.ends = [Number(decimals=6, minimum=-1e12, maximum=1e12, value=value) for value in (low, high)]
        form = QFormLayout()
        form.addRow("From", self.ends[0])
        form.addRow("To", self.ends[1])
        self.setLayout(
            column(
                label(f"Keep tokens whose {name} lies in this range."),
                form,
                buttons(self, "Keep"),
                spacing=8,
                margin=12,
            )
        )
        self.accepted.connect(lambda: done(*sorted(end.value() for end in self.ends)))


class FigureSize(QDialog):
    """Calls back with the format, the width and height in cm, and the resolution."""

    def __init__(
        self, parent: QWidget, width: float, height: float, done: Callable[[str, float, float, int], None]
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export figure")
        self.format = Choice()
        self.format.offer({"png": "PNG image", "pdf": "PDF (vector)", "svg": "SVG (vector)", "tiff": "TIFF image"})
        self.sides = [
            Number(decimals=1, minimum=5, maximum=200, value=value, suffix=" cm") for value in (width, height)
        ]
        self.dpi = QSpinBox(minimum=72, maximum=2400, singleStep=150, value=300, suffix=" dpi")
        form = QFormLayout()
        for title, field in zip(
            ("Format", "Width", "Height", "Resolution"), (self.format, *self.sides, self.dpi), strict=True
        ):
            form.addRow(title, field)
        self.setLayout(column(form, buttons(self, "Export…"), spacing=8, margin=12))
        self.accepted.connect(
            lambda: done(self.format.value, self.sides[0].value(), self.sides[1].value(), self.dpi.value())
        )
