"""Making the page behind a sidebar entry from its features' records."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QTabWidget

from wqdesk.gui.pages.base import Page, PageContext
from wqdesk.gui.pages.result_page import ResultPage
from wqdesk.gui.pages.setting_inputs import SettingInputs
from wqdesk.gui.widgets.basic import styled
from wqdesk.language import tr
from wqdesk.project.run import Run


class PlainPage(ResultPage):
    """For a feature with no page of its own: its declared settings, a button, and its views."""

    def __init__(self, context: PageContext) -> None:
        super().__init__(context, tr("Run"), tr(context.feature.title))
        assert context.feature.settings
        self.invitation, self._settings = tr("Check the choices, then press Run."), context.feature.settings.load()
        self.inputs = SettingInputs(self.form, self._settings)

    def settings(self) -> Any:
        return self._settings(**self.inputs.values())

    def recall(self, result: Any) -> None:
        if hasattr(result, "settings"):
            self.inputs.show(result.settings)


class PageTabs(QTabWidget):
    """The pages of the features that share a sidebar entry. A single page shows no tab."""

    def __init__(self, title: str, contexts: Sequence[PageContext]) -> None:
        super().__init__()
        styled(self, "pages").setDocumentMode(True)
        self.setTabBarAutoHide(True)
        self.tabBar().setAccessibleName(title)
        self.pages: dict[str, Page] = {}
        for context in contexts:
            feature = context.feature
            self.pages[feature.key] = feature.page(context) if feature.page else PlainPage(context)
            self.addTab(self.pages[feature.key], tr(feature.title))
        self.currentChanged.connect(self.refresh)

    @property
    def current(self) -> Page:
        return list(self.pages.values())[self.currentIndex()]

    def refresh(self) -> None:
        self.current.refresh()

    def run(self) -> None:
        self.current.run()

    def take_files(self, paths: Sequence[Path]) -> None:
        self.current.take_files(paths)

    def shown_runs(self) -> list[Run]:
        return [run for page in self.pages.values() for run in page.shown_runs()]
