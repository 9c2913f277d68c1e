"""Questions that need an answer before work can go on."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from wqdesk.gui import preferences

SPREADSHEETS = "Spreadsheets (*.xlsx *.xlsm *.xls *.ods *.csv *.tsv *.txt);;All files (*)"
PROJECTS = "wqdesk projects (*.wqdesk)"


def _last_folder() -> str:
    return preferences.text("folder", str(Path.home()))


def choose_files(parent: QWidget, title: str, kinds: str = SPREADSHEETS) -> list[Path]:
    paths = [Path(name) for name in QFileDialog.getOpenFileNames(parent, title, _last_folder(), kinds)[0]]
    if paths:
        preferences.remember("folder", str(paths[0].parent))
    return paths


def choose_file(parent: QWidget, title: str, kinds: str = SPREADSHEETS) -> Path | None:
    name = QFileDialog.getOpenFileName(parent, title, _last_folder(), kinds)[0]
    if name:
        preferences.remember("folder", str(Path(name).parent))
    return Path(name) if name else None


def choose_destination(parent: QWidget, title: str, suggested: str, kinds: str) -> Path | None:
    """The file always gets the suggested name's extension."""
    name = QFileDialog.getSaveFileName(parent, title, str(Path(_last_folder()) / suggested), kinds)[0]
    if not name:
        return None
    path, suffix = Path(name), Path(suggested).suffix
    preferences.remember("folder", str(path.parent))
    if path.suffix.lower() != suffix:
        path = path.with_name(path.name + suffix)
        if path.exists() and ask(parent, f"{path.name} already exists. Replace it?", ["Replace"]) is None:
            return None
    return path


def message_box(parent: QWidget, text: str) -> QMessageBox:
    box = QMessageBox(QMessageBox.Icon.Warning, "wqdesk", "", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    return box


def ask(parent: QWidget, text: str, answers: Sequence[str]) -> str | None:
    """The answer chosen, or None for Cancel. The first is the default."""
    box = message_box(parent, text)
    buttons = [box.addButton(answer, QMessageBox.ButtonRole.AcceptRole) for answer in answers]
    box.setEscapeButton(box.addButton(QMessageBox.StandardButton.Cancel))
    box.setDefaultButton(buttons[0])
    box.exec()
    chosen = box.clickedButton()
    box.deleteLater()
    return next((answer for answer, made in zip(answers, buttons, strict=True) if made is chosen), None)
