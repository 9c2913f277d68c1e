"""Light and dark."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from wqdesk.language import tr_noop

THEMES = {"system": tr_noop("Follow the &system"), "light": tr_noop("&Light"), "dark": tr_noop("&Dark")}
_Role = QPalette.ColorRole
# Each role's light and dark colour.
_COLOURS = {
    (_Role.Window,): ("#F3F4F6", "#26292E"),
    (_Role.Base, _Role.ToolTipBase): ("#FFFFFF", "#1B1D21"),
    (_Role.AlternateBase,): ("#F6F8FA", "#23262B"),
    (_Role.Button,): ("#F7F8FA", "#383C43"),
    (_Role.WindowText, _Role.Text, _Role.ButtonText, _Role.ToolTipText): ("#1B1F24", "#E6E8EB"),
    (_Role.PlaceholderText,): ("#5F6770", "#A0A7B0"),
    (_Role.Highlight, _Role.Accent): ("#0B6BAB", "#2B7CB8"),
    (_Role.HighlightedText,): ("#FFFFFF", "#FFFFFF"),
    (_Role.Link,): ("#0B6BAB", "#6DB9F0"),
    (_Role.Mid,): ("#C9CDD3", "#4A4F57"),
}


def apply(name: str) -> None:
    dark = name == "dark" or (name == "system" and QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark)
    palette = QPalette(QColor(_COLOURS[_Role.Button,][dark]), QColor(_COLOURS[_Role.Window,][dark]))
    for roles, colours in _COLOURS.items():
        for role in roles:
            palette.setColor(role, QColor(colours[dark]))
    for role in (_Role.WindowText, _Role.Text, _Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor("#8A9099"))
    QApplication.setPalette(palette)
