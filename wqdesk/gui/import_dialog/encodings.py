"""Choosing a text file's encoding by how its own words look under each choice."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QTableWidget, QTableWidgetItem, QWidget

from wqdesk.gui.session import Session
from wqdesk.gui.widgets.basic import across, button, described, down, label
from wqdesk.importing.files.encodings import DEFAULT_ENCODING, ENCODINGS, WrongEncoding, words_in_each_encoding
from wqdesk.language import tr
from wqdesk.language.choice import current_language
from wqdesk.runtime.progress import Progress

_COLUMN_WIDTH = 190
_LIKELIEST = {"zh-Hans": "gb18030", "zh-Hant": "cp950"}
"""By the window's language."""


class EncodingChoices(QTableWidget):
    """A column for each encoding. Those that can read every word come first."""

    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        described(self, tr("The file's words in each encoding"), tr("Click the column in which they look right."))
        self.encodings: list[str] = []
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectColumns)
        self.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.horizontalHeader().setDefaultSectionSize(_COLUMN_WIDTH)
        self.horizontalHeader().sectionClicked.connect(self._choose)
        self.cellClicked.connect(lambda row, column: self._choose(column))
        self.cellActivated.connect(lambda row, column: self._choose(column))

    def show_words(self, words: Mapping[str, Sequence[str | None]]) -> None:
        likeliest = _LIKELIEST.get(current_language())
        self.encodings = sorted(words, key=lambda encoding: (None in words[encoding], encoding != likeliest))
        self.clear()
        self.setColumnCount(len(words))
        self.setRowCount(max(map(len, words.values()), default=0))
        self.setHorizontalHeaderLabels([tr(ENCODINGS[encoding]) for encoding in self.encodings])
        for column, encoding in enumerate(self.encodings):
            for row, word in enumerate(words[encoding]):
                item = QTableWidgetItem(tr("cannot be read") if word is None else word[:200])
                if word is None:
                    item.setFlags(Qt.ItemFlag.NoItemFlags)
                self.setItem(row, column, item)
        self.resizeRowsToContents()

    def _choose(self, column: int) -> None:
        self.chosen.emit(self.encodings[column])


def read_asking_for_encoding(
    parent: QWidget,
    session: Session,
    doing: str,
    read: Callable[[str], Any],
    use: Callable[[Any], object],
    failed: Callable[[str], object] | None = None,
) -> None:
    """Read a file outside the import dialog, such as a file of limits. `read` takes the encoding."""

    def attempt(encoding: str) -> None:
        def work(progress: Progress) -> Any:
            try:
                return read(encoding)
            except WrongEncoding as wrong:
                return wrong

        session.run(doing, work, done, failed)

    def done(found: Any) -> None:
        if isinstance(found, WrongEncoding):
            EncodingDialog(parent, found.path, attempt).open()
        else:
            use(found)

    attempt(DEFAULT_ENCODING)


class EncodingDialog(QDialog):
    def __init__(self, parent: QWidget, path: Path, use: Callable[[str], object]) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Text encoding"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(900, 340)
        self._use = use
        self.choices = EncodingChoices()
        self.choices.show_words(words_in_each_encoding(path))
        self.choices.chosen.connect(self._chosen)
        question = label(
            tr("{file} is in another encoding. Choose the one in which its words look right.", file=path.name)
        )
        buttons = across(None, button(tr("Cancel"), self.reject))
        self.setLayout(down(question, self.choices, buttons, grow=self.choices, margin=10))

    def _chosen(self, encoding: str) -> None:
        if self.isVisible():  # a double click chooses twice
            self.accept()
            self._use(encoding)
