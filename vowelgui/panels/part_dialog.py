"""Taking a label from part of a column, or from two."""

from collections.abc import Callable

from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QSpinBox, QWidget

from core.data.notation import Part, parse
from core.data.vocabulary import cell_text
from core.reading.table import Table
from vowelgui.panels.widgets import Choice, buttons, column, label


class PartDialog(QDialog):
    def __init__(self, parent: QWidget, table: Table, notation: str, done: Callable[[str], None]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Part of a column")
        self.table = table
        part, *more = parse(notation or next(iter(table.columns)), table.columns)
        self.column, self.joined = Choice(letters=16), Choice()
        self.column.offer({name: name for name in table.columns}, part.column)
        self.joined.offer({"": "Nothing"} | {name: name for name in table.columns}, more[0].column if more else "")
        self.cut = QLineEdit(part.cut, placeholderText="nothing: count characters")
        self.first, self.last = (QSpinBox(minimum=-99, maximum=99, value=value) for value in (part.first, part.last))
        self.example = label(style="heading", wraps=True)
        form = QFormLayout()
        fields = {
            "Column": self.column,
            "Cut into pieces at": self.cut,
            "From number": self.first,
            "To number": self.last,
            "Joined with": self.joined,
        }
        for title, field in fields.items():
            form.addRow(title, field)
        self.setLayout(
            column(
                form,
                label("1 is the first and −1 the last.", "muted"),
                self.example,
                buttons(self, "OK"),
                spacing=8,
                margin=12,
            )
        )
        for signal in (
            self.column.chosen,
            self.joined.chosen,
            self.cut.textChanged,
            self.first.valueChanged,
            self.last.valueChanged,
        ):
            signal.connect(self._show_example)
        self.accepted.connect(lambda: done("+".join(map(str, self._parts()))))
        self._show_example()

    def _parts(self) -> list[Part]:
        part = Part(self.column.value, self.first.value() or 1, self.last.value() or -1, self.cut.text())
        return [part, *([Part(self.joined.value)] if self.joined.value else [])]

    def _show_example(self) -> None:
        cells = {part: cell_text(self.table.columns[part.column][0].as_py()).strip() for part in self._parts()}
        self.example.setText(
            f"{' and '.join(cells.values())}  →  {' '.join(part.of(cell) for part, cell in cells.items())}"
        )
