"""Asking for a station's or a parameter's new name."""

from collections.abc import Sequence

from PySide6.QtWidgets import QComboBox, QDialog, QDialogButtonBox, QWidget

from wqdesk.gui.widgets.basic import described, down, label
from wqdesk.language import tr


def ask_new_name(parent: QWidget, old: str, names: Sequence[str]) -> str | None:
    dialog = QDialog(parent)
    dialog.setWindowTitle(tr("Rename or merge"))
    dialog.setMinimumWidth(420)
    name = described(QComboBox(), tr("New name"))
    name.setEditable(True)
    name.setCompleter(None)  # type: ignore[arg-type]  # or typing “S1” could become “S10”, and merge
    name.addItems([other for other in names if other != old])
    name.setEditText(old)
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    dialog.setLayout(
        down(
            label(tr("Type a new name for {name}, or pick one from the list to merge it into.", name=old)),
            name,
            buttons,
            margin=12,
        )
    )
    new = " ".join(name.currentText().split()) if dialog.exec() else ""
    dialog.deleteLater()
    return new if new and new != old else None
