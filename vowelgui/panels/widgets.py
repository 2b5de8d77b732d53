"""Small widgets, made so that a user's text is never taken for markup or a shortcut."""

from collections.abc import Callable, Iterable
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QScrollArea,
    QSizePolicy,
    QSplitter,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from vowelgui.live.tips import plain_tip

# In a row or column, takes up the spare room.
STRETCH = None


def label(text: str = "", style: str = "", wraps: bool = False) -> QLabel:
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wraps)
    widget.setObjectName(style)
    if wraps:
        # One long word must not widen a panel.
        widget.setMinimumWidth(1)
    return widget


def literal(text: str) -> str:
    """Escape a text for a button or a menu, where & marks a shortcut."""
    return text.replace("&", "&&")


def set_tip(widget: QWidget | QAction, text: str) -> None:
    widget.setToolTip(plain_tip(text) if text else "")


def link(text: str, action: Callable[[], object] | QMenu, tip: str = "") -> QToolButton:
    button = QToolButton()
    button.setText(text)
    button.setObjectName("link")
    button.setCursor(Qt.CursorShape.PointingHandCursor)
    set_tip(button, tip)
    if isinstance(action, QMenu):
        button.setText(f"{text} ▾")
        button.setMenu(action)
        button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    else:
        button.clicked.connect(lambda: action())
    return button


def add_action(menu: QMenu, text: str, run: Callable[[], object], checked: bool | None = None) -> QAction:
    action = menu.addAction(text)
    action.setCheckable(checked is not None)
    action.setChecked(bool(checked))
    action.triggered.connect(lambda: run())
    return action


def row(*items: QWidget | QLayout | None, spacing: int = 6, margin: int = 0) -> QBoxLayout:
    return _filled(QHBoxLayout(), items, spacing, margin)


def column(*items: QWidget | QLayout | None, spacing: int = 4, margin: int = 0) -> QBoxLayout:
    return _filled(QVBoxLayout(), items, spacing, margin)


def holding(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def scrolling(widget: QWidget, sideways: bool = False) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(widget)
    if not sideways:
        area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    return area


def splitter(name: str, vertical: bool, shares: dict[QWidget, int]) -> QSplitter:
    """Make a splitter, whose position the window remembers by `name`."""
    widget = QSplitter(
        Qt.Orientation.Vertical if vertical else Qt.Orientation.Horizontal, handleWidth=6, childrenCollapsible=False
    )
    widget.setObjectName(name)
    for part in shares:
        widget.addWidget(part)
    widget.setSizes([100 * share for share in shares.values()])
    return widget


def buttons(dialog: QDialog, accept: str) -> QDialogButtonBox:
    """Return a dialog's OK and Cancel. They have no parent yet, or they would take the focus before its fields."""
    box = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
    box.button(QDialogButtonBox.StandardButton.Ok).setText(accept)
    box.button(QDialogButtonBox.StandardButton.Ok).setDefault(True)
    box.accepted.connect(dialog.accept)
    box.rejected.connect(dialog.reject)
    dialog.finished.connect(dialog.deleteLater)
    return box


def _filled(layout: QBoxLayout, items: Iterable[QWidget | QLayout | None], spacing: int, margin: int) -> QBoxLayout:
    layout.setSpacing(spacing)
    layout.setContentsMargins(margin, margin, margin, margin)
    for item in items:
        if item is STRETCH:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)
    return layout


class Choice(QComboBox):
    """A list of values with titles. Only the user's own choice is signalled."""

    chosen = Signal()

    def __init__(self, tip: str = "", letters: int = 8) -> None:
        super().__init__(minimumContentsLength=letters, maxVisibleItems=30)
        self.options: dict[Any, str] = {}
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumWidth(50)
        self.setAccessibleName(tip)
        set_tip(self, tip)
        self.activated.connect(self.chosen)

    @property
    def value(self) -> Any:
        return list(self.options)[self.currentIndex()] if self.options else None

    def offer(self, options: dict[Any, str], default: Any = None) -> None:
        """Offer values with their titles. The current one stays if it is still offered."""
        if list(options.items()) != list(self.options.items()):
            value = self.value if self.options and self.value in options else default
            self.options = options
            self.clear()
            self.addItems(list(options.values()))
            self.select(value)

    def show_options(self, options: dict[Any, str], value: Any) -> None:
        """Offer these, with this one chosen if it is among them."""
        self.offer(options)
        self.select(value)

    def select(self, value: Any) -> None:
        if value in self.options:
            self.setCurrentIndex(list(self.options).index(value))

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 30, 700))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling a panel must not change a setting that passes under the pointer."""
        if self.hasFocus():
            super().wheelEvent(event)
        else:
            event.ignore()


class Fold(QWidget):
    """A titled section that starts closed."""

    def __init__(self, title: str, content: QLayout, aside: QWidget | None = None) -> None:
        super().__init__()
        self.title = title
        self.button = QToolButton()
        self.button.setCheckable(True)
        self.button.setObjectName("fold")
        self.content = holding(content)
        self.content.hide()
        self.button.toggled.connect(self.content.setVisible)
        self.button.toggled.connect(lambda: self.set_title(self.title))
        self.set_title(title)
        self.setLayout(
            column(row(self.button, STRETCH, aside, spacing=0) if aside else self.button, self.content, spacing=2)
        )

    def set_title(self, title: str) -> None:
        self.title = title
        self.button.setText(f"{'▾' if self.button.isChecked() else '▸'}  {literal(title)}")


class Banner(QFrame):
    """A message that blocks nothing."""

    def __init__(self, *links: QWidget, closable: bool = False) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.label = label(wraps=True)
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        layout = row(self.label, *links, *([link("Dismiss", self.hide)] if closable else []), margin=5)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.hide()

    def say(self, text: str) -> None:
        self.label.setText(text)
        self.setVisible(bool(text))
