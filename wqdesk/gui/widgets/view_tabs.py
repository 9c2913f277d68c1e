"""A result's views, one at a time. Each is worked out in a thread when it is first looked at."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QListWidget, QPushButton, QScrollArea, QTabBar, QWidget

from wqdesk.gui.charts.cell_map import CellMap
from wqdesk.gui.charts.plot import Plot
from wqdesk.gui.runner import Runner
from wqdesk.gui.widgets.basic import Choice, across, described, down, holding, label
from wqdesk.gui.widgets.table_panel import TablePanel
from wqdesk.presentation.views import View, empty_view

_MOST_TABS = 9


class ViewPanel(QWidget):
    """One view: its charts or its map, with its table a click away."""

    def __init__(self) -> None:
        super().__init__()
        self.view = empty_view()
        self.table, self.note, self.empty = TablePanel(), label(muted=True), label(muted=True)
        self.empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.which = described(Choice(), "Chart", "Choose the chart to show.").on_pick(self._draw)
        self.which.setMinimumContentsLength(40)
        self.toggle = described(QPushButton("Table"), "Table", "Show the numbers behind the picture.")
        self.toggle.setCheckable(True)
        self.toggle.setAutoDefault(False)
        self.toggle.toggled.connect(self._arrange)
        self.pictures = holding(across())
        self.top = holding(across(self.which, self.note, grow=self.note))
        layout = down(self.top, self.pictures, self.table, self.empty)
        for index in (1, 2, 3):
            layout.setStretch(index, 1)
        self.setLayout(layout)
        self.show_view(self.view)

    def show_view(self, view: View) -> None:
        if view.key != self.view.key:
            self.toggle.setChecked(False)
        self.view = view
        self.which.offer({index: chart.title for index, chart in enumerate(view.charts)})
        self.note.setText(view.note)
        self.empty.setText(view.note)
        self.table.show_view(view)
        self._draw()

    def _draw(self) -> None:
        view, row = self.view, self.pictures.layout()
        assert row is not None
        for old in self.pictures.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly):
            row.removeWidget(old)
            old.hide()
            old.deleteLater()
        for chart in view.charts if len(view.charts) <= 2 else [view.charts[self.which.value]]:
            row.addWidget(Plot(chart, view))
        if view.compact and len(view):
            scroll = described(QScrollArea(), view.title)
            scroll.setWidgetResizable(True)
            scroll.setWidget(CellMap(view))
            row.addWidget(scroll)
        self._arrange()

    def _arrange(self) -> None:
        view = self.view
        pictured, both = bool(view.charts) or (view.compact and len(view) > 0), view.result_ids is not None
        tabled = bool(view.columns) and (not pictured or both or self.toggle.isChecked())
        self.toggle.setVisible(pictured and not both and not view.chart_only and self.toggle.parent() is not None)
        self.top.setVisible(
            pictured and not tabled and (len(view.charts) > 2 or bool(view.note and not view.chart_only))
        )
        self.which.setVisible(len(view.charts) > 2)
        self.pictures.setVisible(pictured and (both or not tabled))
        self.table.setVisible(tabled)
        self.empty.setVisible(not view.columns)


class Tab(NamedTuple):
    key: str
    title: str
    build: Callable[[], View]


class ViewTabs(QWidget):
    shown = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.offered: Sequence[Tab] = ()
        self.panel, self.runner = ViewPanel(), Runner(self)
        self.bar, self.list = described(QTabBar(), "Views"), described(QListWidget(), "Views")
        self.bar.setExpanding(False)
        self.list.setFrameShape(QFrame.Shape.NoFrame)
        self.list.setFixedWidth(self.fontMetrics().horizontalAdvance("Indicator correlations") + 24)
        self.list.setSpacing(2)
        self.bar.currentChanged.connect(self._build)
        self.list.currentRowChanged.connect(self.bar.setCurrentIndex)
        body = across(self.list, self.panel, grow=self.panel)
        layout = down(across(self.bar, None, self.panel.toggle), body, grow=body)
        layout.setSpacing(3)
        self.setLayout(layout)
        self.offer([])

    @property
    def key(self) -> str:
        return self.offered[self.bar.currentIndex()].key if self.offered else ""

    def offer(self, tabs: Sequence[Tab], otherwise: str = "") -> None:
        """Stays on the tab with the same key, if there is one. With no views, says `otherwise`."""
        key, self.offered, self._otherwise = self.key, tabs, otherwise
        for widget in (self.bar, self.list):
            widget.blockSignals(True)
        while self.bar.count():
            self.bar.removeTab(0)
        self.list.clear()
        for tab in tabs:
            self.bar.addTab(tab.title)
            self.list.addItem(tab.title)
        self.go(key)
        for widget in (self.bar, self.list):
            widget.blockSignals(False)
        self.bar.setVisible(1 < len(tabs) <= _MOST_TABS)
        self.list.setVisible(len(tabs) > _MOST_TABS)
        self._build()

    def go(self, key: str) -> None:
        index = next((index for index, tab in enumerate(self.offered) if tab.key == key), 0)
        self.bar.setCurrentIndex(index)
        self.list.setCurrentRow(index)

    def _build(self) -> None:
        self.runner.drop()
        if not self.offered:
            self._show(empty_view(self._otherwise))
            return
        build = self.offered[self.bar.currentIndex()].build
        self.panel.table.table.clearSelection()  # nothing may act on rows of the view that is going
        self.runner.start(lambda progress: build(), self._show, lambda message: self._show(empty_view(message)))

    def _show(self, view: View) -> None:
        self.panel.show_view(view)
        self.shown.emit()
