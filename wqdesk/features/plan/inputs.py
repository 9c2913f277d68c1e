"""The Plan page's own inputs."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from wqdesk.features.plan.results import Stop
from wqdesk.gui.widgets.basic import TickBoxes, children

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
