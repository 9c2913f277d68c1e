"""Typing a river network into a table."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QDialog, QTableWidget, QTableWidgetItem, QWidget

from wqdesk.data.network import RiverNetwork
from wqdesk.errors import InputError
from wqdesk.gui.widgets.basic import Banner, Choice, across, button, described, down, label
from wqdesk.importing.rivers.networks import FORMS, MAX_STATIONS, network_of_table
from wqdesk.language import paragraph, tr, tr_noop

_SQUARE, _CURRENT = "square", "current"
_TITLES = {
    "stem": tr_noop("One stem"),
    "branching": tr_noop("Branching river"),
    "coordinates": tr_noop("Coordinates"),
    _SQUARE: tr_noop("Table of distances"),
    _CURRENT: tr_noop("As it is now"),
}
_HINTS = {
    "stem": tr_noop("Give each station's distance from the river's mouth, in kilometres."),
    "branching": tr_noop(
        "Name the next point downstream and the kilometres to it. Give a junction a row of its own; "
        "leave the last point's two cells empty."
    ),
    "coordinates": tr_noop("In decimal degrees. Distances are straight lines until you add river lines."),
    _SQUARE: tr_noop("Kilometres between each pair. One triangle is enough."),
    _CURRENT: tr_noop(
        "Edit the cells, or choose another form to start again. River lines must be added again afterwards."
    ),
}
_SPARE_ROWS = 12
_MOST_SQUARE = 150


class NetworkEditor(QDialog):
    def __init__(
        self,
        parent: QWidget,
        network: RiverNetwork | None,
        stations: Sequence[str],
        use: Callable[[RiverNetwork], object],
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("River network"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(640, 560)
        self.use = use
        self.tables: dict[str, Sequence[Sequence[str]]] = {_CURRENT: network.table} if network else {}
        self.tables |= {
            name: [header, *([station] for station in stations[:MAX_STATIONS])] for name, header in FORMS.items()
        }
        if len(stations) <= _MOST_SQUARE:
            self.tables[_SQUARE] = [("station", *stations), *([station] for station in stations)]
        forms = Choice({key: tr(_TITLES[key]) for key in self.tables})
        self.form = described(forms, tr("Form"), tr("How you know the river.")).on_pick(self._switch)
        self.table, self.hint, self.banner = described(QTableWidget(), tr("Network table")), label(muted=True), Banner()
        self.table.horizontalHeader().setDefaultSectionSize(160)
        self.table.itemChanged.connect(self._grow)
        for keys, act in (
            (QKeySequence.StandardKey.Paste, self._paste),
            (QKeySequence.StandardKey.Delete, self._clear),
        ):
            QShortcut(keys, self.table, act, context=Qt.ShortcutContext.WidgetShortcut)
        buttons = across(
            None,
            button(tr("Cancel"), self.reject),
            button(tr("Use this network"), self.accept, primary=True),
        )
        self.setLayout(down(self.form, self.hint, self.table, self.banner, buttons, grow=self.table, margin=10))
        self._shown = ""
        self._switch()

    def texts(self) -> list[list[str]]:
        items = (
            [self.table.item(row, column) for column in range(self.table.columnCount())]
            for row in range(self.table.rowCount())
        )
        return [list(self.tables[self._shown][0]), *([item.text() if item else "" for item in row] for row in items)]

    def _switch(self) -> None:
        if self._shown:
            self.tables[self._shown] = [row for row in self.texts() if any(row)]
        self._shown = self.form.value
        header, *rows = self.tables[self._shown]
        self.hint.setText(paragraph([tr(_HINTS[self._shown]), tr("Ctrl+V pastes from Excel.")]))
        self.table.clear()
        self.table.setColumnCount(len(header))
        self.table.setRowCount(len(rows) + _SPARE_ROWS)
        self.table.setHorizontalHeaderLabels(list(header))
        self._fill(rows, 0, 0)

    def _fill(self, rows: Sequence[Sequence[str]], top: int, left: int) -> None:
        self.table.setRowCount(max(self.table.rowCount(), top + len(rows) + 1))
        for row, texts in enumerate(rows, top):
            for column, text in enumerate(texts[: self.table.columnCount() - left], left):
                self.table.setItem(row, column, QTableWidgetItem(text))

    def _grow(self, item: QTableWidgetItem) -> None:
        if item.row() == self.table.rowCount() - 1:
            self.table.setRowCount(self.table.rowCount() + _SPARE_ROWS)

    def _paste(self) -> None:
        rows = [line.split("\t") for line in QApplication.clipboard().text().splitlines()[:MAX_STATIONS]]
        self._fill(rows, max(self.table.currentRow(), 0), max(self.table.currentColumn(), 0))

    def _clear(self) -> None:
        for item in self.table.selectedItems():
            item.setText("")

    def accept(self) -> None:
        self.table.setCurrentCell(-1, -1)  # ends the edit of a cell that is still being typed in
        try:
            network = network_of_table(self.texts(), tr("The typed network"))
        except InputError as error:
            self.banner.say(str(error))
            return
        super().accept()
        self.use(network)
