"""The window's palette and style, light or dark."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from resources import TICK
from vowelgui.views.colours import DARK, LIGHT

CHOICES = ("system", "light", "dark")

_STYLE = """
QFrame#card {{ background: {ground}; border: 1px solid {border}; border-radius: 6px; }}
QWidget#desk {{ background: {border}; }}
QLabel#heading {{ font-weight: bold; }}
QLabel#muted {{ color: {muted}; }}
QFrame#banner {{ background: {warning}; border-radius: 5px; }}
QPushButton#primary {{ background: {accent}; color: white; border: 2px solid {accent}; border-radius: 6px;
    padding: 7px; font-weight: bold; }}
QPushButton#primary:hover, QPushButton#primary:focus {{ border-color: {text}; }}
QPushButton#primary:disabled {{ background: {border}; border-color: {border}; color: {muted}; }}
QPushButton#answer {{ text-align: left; padding: 4px 10px; }}
QToolButton#fold {{ border: 1px solid transparent; font-weight: bold; padding: 3px 0; }}
QToolButton#fold:focus, QToolButton#link:focus {{ border: 1px dotted {muted}; }}
QToolButton#link {{ border: 1px solid transparent; color: {accent}; padding: 1px; }}
QToolButton#link:hover {{ text-decoration: underline; }}
QToolButton#link:disabled {{ color: {muted}; }}
QToolButton#link::menu-indicator {{ image: none; }}
QToolButton#help {{ border: 1px solid {border}; border-radius: 10px; color: {accent}; font-weight: bold;
    font-size: 11px; padding: 0; }}
QToolButton#help:hover, QToolButton#help:focus {{ border-color: {accent}; }}
QFrame#explanation {{ background: {ground}; border: 1px solid {muted}; }}
QTabWidget::pane {{ border: none; }}
QTabBar::tab {{ background: none; color: {muted}; border: none; border-bottom: 2px solid transparent;
    padding: 6px 16px; margin-bottom: 3px; font-weight: bold; }}
QTabBar::tab:selected {{ color: {text}; border-bottom-color: {accent}; }}
QTableView {{ gridline-color: {grid}; }}
QCheckBox {{ padding: 2px 0; }}
QCheckBox::indicator, QAbstractItemView::indicator {{ width: 12px; height: 12px; border: 1px solid {muted};
    border-radius: 3px; background: {ground}; }}
QCheckBox::indicator:checked, QAbstractItemView::indicator:checked {{ background: {accent}; border-color: {accent};
    image: url("{tick}"); }}
QCheckBox::indicator:disabled {{ border-color: {border}; }}
QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
QSplitter::handle {{ background: none; }}
QToolTip {{ background: {ground}; color: {text}; border: 1px solid {border}; padding: 3px; }}
"""


def apply_theme(window: QWidget, choice: str) -> None:
    """Colour the application by one of CHOICES."""
    system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    theme = DARK if choice == "dark" or (choice != "light" and system_is_dark) else LIGHT
    role, button = QPalette.ColorRole, theme.grid if theme.is_dark else theme.ground
    palette = QPalette(QColor(button), QColor(theme.window))
    colours = {
        theme.ground: (role.Base, role.ToolTipBase),
        theme.window: (role.AlternateBase,),
        theme.text: (role.WindowText, role.Text, role.ButtonText, role.ToolTipText),
        theme.muted: (role.PlaceholderText,),
        theme.accent: (role.Highlight, role.Link, role.Accent),
        "white": (role.HighlightedText,),
    }
    for colour, roles in colours.items():
        for each in roles:
            palette.setColor(each, QColor(colour))
    faded = QColor(theme.muted)
    faded.setAlphaF(0.65)
    for each in colours[theme.text]:
        palette.setColor(QPalette.ColorGroup.Disabled, each, faded)
    QApplication.setPalette(palette)
    window.setStyleSheet(_STYLE.format(tick=TICK.as_posix(), **vars(theme)))
