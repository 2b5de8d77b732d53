"""Controls for a group of settings, built from its definition in core."""

from collections.abc import Container
from typing import Any, get_args, get_type_hints

from msgspec import inspect
from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QFormLayout, QSizePolicy, QWidget

from core.settings import Parameter, Settings, parameters, value_title
from vowelgui.panels.widgets import Choice, label, set_tip


class Number(QDoubleSpinBox):
    def textFromValue(self, value: float) -> str:
        return self.locale().toString(float(value), "g", 10).replace(self.locale().groupSeparator(), "")


class Form(QWidget):
    # The name of a setting, and its new value.
    edited = Signal(str, object)

    def __init__(self, settings: type[Settings], only: Container[str] | None = None) -> None:
        super().__init__()
        self.fields: dict[str, QWidget] = {}
        self.rows = QFormLayout(self, fieldGrowthPolicy=QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.rows.setContentsMargins(0, 0, 0, 0)
        self.rows.setVerticalSpacing(4)
        for parameter in (each for each in parameters(settings) if only is None or each.name in only):
            self.fields[parameter.name] = self._field(parameter, settings)
            self.add(parameter.title, self.fields[parameter.name], parameter.description)

    def add(self, title: str, field: QWidget, tip: str, place: int = -1) -> None:
        caption = label(title)
        field.setAccessibleName(title)
        field.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        for widget in (caption, field):
            set_tip(widget, tip)
        self.rows.insertRow(place, caption, field)

    def show_values(self, settings: Settings) -> None:
        for name, field in self.fields.items():
            value = getattr(settings, name)
            with QSignalBlocker(field):
                if isinstance(field, Choice):
                    field.select(value)
                elif isinstance(field, QCheckBox):
                    field.setChecked(value)
                elif isinstance(field, Number) and field.value() != value:
                    field.setValue(value)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Scrolling a panel must not change a number that passes under the pointer."""
        if event.type() == QEvent.Type.Wheel and isinstance(watched, QWidget) and not watched.hasFocus():
            event.ignore()
            return True
        return False

    def _field(self, parameter: Parameter, settings: type[Settings]) -> QWidget:
        kind = parameter.type

        def edit(value: Any) -> None:
            self.edited.emit(parameter.name, value)

        if isinstance(kind, inspect.BoolType):
            box = QCheckBox()
            box.toggled.connect(edit)
            return box
        if isinstance(kind, inspect.LiteralType):
            choice = Choice()
            values = get_args(get_type_hints(settings)[parameter.name])
            choice.offer({value: value_title(value) for value in values})
            choice.chosen.connect(lambda: edit(choice.value))
            return choice
        assert isinstance(kind, inspect.IntType | inspect.FloatType)
        whole = isinstance(kind, inspect.IntType)
        number = Number(decimals=0 if whole else 6)
        number.setKeyboardTracking(False)
        number.setRange(1e-6 if kind.ge is None else kind.ge, kind.le or 1e9)
        number.setSingleStep(parameter.step)
        number.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        number.installEventFilter(self)
        number.valueChanged.connect(lambda value: edit(int(value) if whole else value))
        return number
