"""The Plan page's own inputs."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem, QTreeWidget, QTreeWidgetItem

from wqdesk.features.plan.results import Stop
from wqdesk.gui.widgets.basic import TickBoxes, children, tooltip

_ON, _OFF = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class StopTree(QTreeWidget):
    """Stations to tick. A station's parameters are listed when it is opened, since there may be thousands."""

    def __init__(self) -> None:
        super().__init__()
        self.setHeaderHidden(True)
        self.setItemDelegate(TickBoxes(self))
        self.setUniformRowHeights(True)
        self.setFixedHeight(8 * (self.fontMetrics().height() + 1) + 6)
        self.parameters: Sequence[str] = ()
        self.stations: dict[str, QTreeWidgetItem] = {}
        self.itemExpanded.connect(self._list_parameters)

    def offer(self, stations: Sequence[str], parameters: Sequence[str]) -> None:
        before, self.parameters = self.stops(), parameters
        self.clear()
        self.stations = {name: QTreeWidgetItem(self, [name]) for name in stations}
        for item in self.stations.values():
            item.setFlags(item.flags() | Qt.ItemFlag.ItemIsAutoTristate)
            item.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)
        self.tick(before)

    def tick(self, stops: Sequence[Stop]) -> None:
        for name, item in self.stations.items():
            item.setCheckState(0, _ON if Stop(name) in stops else _OFF)
        for station, parameter in stops:
            if station in self.stations and parameter in self.parameters:
                self._list_parameters(self.stations[station])
                children(self.stations[station])[self.parameters.index(parameter)].setCheckState(0, _ON)

    def stops(self) -> tuple[Stop, ...]:
        found = []
        for name, item in self.stations.items():
            ticked = [child.text(0) for child in children(item) if child.checkState(0) == _ON]
            found += [Stop(name)] if item.checkState(0) == _ON else [Stop(name, parameter) for parameter in ticked]
        return tuple(found)

    def _list_parameters(self, item: QTreeWidgetItem) -> None:
        state = item.checkState(0)
        for name in () if item.childCount() else self.parameters:
            QTreeWidgetItem(item, [name]).setCheckState(0, state)


class TypedTable(QTableWidget):
    """A row for each name, with cells to type in."""

    typed = Signal(str, int, str)
    """The row's name, the column and the text."""

    def __init__(self, headers: dict[str, str], rows: int) -> None:
        super().__init__(0, len(headers))
        for index, (text, tip) in enumerate(headers.items()):
            header = QTableWidgetItem(text)
            header.setToolTip(tooltip(tip))
            self.setHorizontalHeaderItem(index, header)
            self.setColumnWidth(index, max(self.fontMetrics().horizontalAdvance(text) + 22, 64))
        self.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.setFixedHeight((rows + 1) * (self.fontMetrics().height() + 6) + 6)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.names: list[str] = []
        self.itemChanged.connect(
            lambda item: self.typed.emit(self.names[item.row()], item.column(), item.text().strip())
        )

    def offer(self, rows: dict[str, Sequence[str]]) -> None:
        """Each name's title, then its entries."""
        self.names = list(rows)
        self.blockSignals(True)
        self.setRowCount(len(rows))
        for row, texts in enumerate(rows.values()):
            for column, text in enumerate(texts):
                if (item := self.item(row, column)) is None:
                    self.setItem(row, column, item := QTableWidgetItem())
                item.setText(text)
                if column == 0:
                    item.setFlags(Qt.ItemFlag.ItemIsEnabled)
                    item.setToolTip(tooltip(text))
        self.blockSignals(False)

    def finish_typing(self) -> None:
        self.setCurrentCell(-1, -1)
