"""Pollution: grade by a standard, compare classifiers, and call new samples."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QTabWidget

from wqdesk.gui.pages.classify import ClassifyPage
from wqdesk.gui.pages.grade import GradePage
from wqdesk.gui.pages.warning import WarningPage
from wqdesk.project.state import Run

if TYPE_CHECKING:
    from wqdesk.gui.window import Window


class PollutionPage(QTabWidget):
    def __init__(self, window: "Window") -> None:
        super().__init__()
        self.setDocumentMode(True)
        self.tabBar().setAccessibleName("Pollution")
        self.grade = GradePage(window)
        self.classify, self.warning = ClassifyPage(window, self.grade), WarningPage(window)
        self.parts = (self.grade, self.classify, self.warning)
        for part, title in zip(
            self.parts, ("Grade by a standard", "Compare classifiers", "Early warning"), strict=True
        ):
            self.addTab(part, title)
        self.currentChanged.connect(self.refresh)

    @property
    def takes_drops(self) -> bool:
        return self.currentWidget() is self.warning

    def refresh(self) -> None:
        for part in dict.fromkeys([self.grade, self.parts[self.currentIndex()]]):  # labels may come from the first
            part.refresh()

    def run(self) -> None:
        self.parts[self.currentIndex()].run()

    def shown_runs(self) -> list[Run]:
        return [run for part in self.parts for run in part.shown_runs()]
