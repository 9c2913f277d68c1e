"""A result's views, one at a time. Each is worked out in a thread when it is first looked at."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QListWidget, QTabBar, QWidget

from wqdesk.gui.runner import Runner
from wqdesk.gui.widgets.basic import across, described, down
from wqdesk.gui.widgets.view_panel import ViewPanel
from wqdesk.language import tr
from wqdesk.presentation.views import View, empty_view

_MOST_TABS = 9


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
        self.bar, self.list = described(QTabBar(), tr("Views")), described(QListWidget(), tr("Views"))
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
