"""Making an account of one's own: from a scale, a location and a spread, or from two others in turn."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLineEdit, QWidget

from core.errors import InputError
from core.normalization.own import OwnAccount, catalogue
from vowelgui.panels.forms import Form
from vowelgui.panels.widgets import Choice, buttons, column, label


class OwnAccountDialog(QDialog):
    """Calls back with an account that can follow the `others`."""

    def __init__(self, parent: QWidget, others: tuple[OwnAccount, ...], done: Callable[[OwnAccount], None]) -> None:
        super().__init__(parent)
        self.setWindowTitle("An account of your own")
        self._others, self._parts = others, OwnAccount(name="", scale="bark", location="mean", spread="sd")
        self.name, self.kind = QLineEdit(f"Own {len(others) + 1}"), Choice()
        self.kind.offer({"parts": "A scale, a location and a spread", "chain": "One account after another"})
        self.form, self.first, self.second = Form(OwnAccount), Choice(), Choice()
        accounts = catalogue(others)
        self.first.offer({name: each.label for name, each in accounts.items()}, "bark")
        self.second.offer({name: each.label for name, each in accounts.items() if not each.before}, "lobanov")
        self.form.add("First", self.first, "The account that is applied to the frequencies")
        self.form.add("Then", self.second, "The account that is applied to the first one's values")
        self.form.rows.insertRow(0, "Name", self.name)
        self.form.rows.insertRow(1, "Made of", self.kind)
        self.form.show_values(self._parts)
        self.formula, box = label(wraps=True), buttons(self, "Add")
        self.formula.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._ok = box.button(QDialogButtonBox.StandardButton.Ok)
        layout = column(self.form, self.formula, box, spacing=10, margin=12)
        layout.setStretchFactor(self.formula, 1)
        self.setLayout(layout)
        self.resize(420, 300)
        self.form.edited.connect(self._edit)
        for signal in (self.name.textChanged, self.kind.chosen, self.first.chosen, self.second.chosen):
            signal.connect(self._refresh)
        self.accepted.connect(lambda: done(self._account))
        self._refresh()

    @property
    def _account(self) -> OwnAccount:
        name = self.name.text().strip()
        if self.kind.value == "chain":
            return OwnAccount(name=name, chain=(self.first.value, self.second.value))
        return self._parts.replace(name=name)

    def _edit(self, name: str, value: str) -> None:
        self._parts = self._parts.replace(**{name: value})
        self._refresh()

    def _refresh(self) -> None:
        for field in (*self.form.fields.values(), self.first, self.second):
            self.form.rows.setRowVisible(field, (field in (self.first, self.second)) == (self.kind.value == "chain"))
        try:
            self.formula.setText(catalogue((*self._others, self._account))[self._account.name].formula)
            self._ok.setEnabled(True)
        except InputError as error:
            self.formula.setText(str(error))
            self._ok.setEnabled(False)
