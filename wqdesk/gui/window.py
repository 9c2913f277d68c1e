"""The main window: a sidebar of pages, in the order of the work."""

from collections.abc import Callable
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QByteArray, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem, QMainWindow, QStackedWidget

from wqdesk.gui import preferences
from wqdesk.gui.file_actions import FileActions
from wqdesk.gui.menus import Menus
from wqdesk.gui.pages import PAGES
from wqdesk.gui.pages.start import Invitation, StartPage
from wqdesk.gui.recovery import Recovery
from wqdesk.gui.runner import Runner
from wqdesk.gui.session import Session
from wqdesk.gui.status import StatusBar
from wqdesk.gui.widgets.basic import Banner, across, described, down, holding

if TYPE_CHECKING:
    from wqdesk.analysis.correlate import Method
    from wqdesk.project.state import Run


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.session = Session(self)
        self.recovery, self.files = Recovery(self.session), FileActions(self)
        self.pages: dict[str, Any] = {"Start": StartPage(self)}
        self._closing, self._next_page = False, ""
        self.invitation, self.stack, self.banner = Invitation(self), QStackedWidget(), Banner()
        self.stack.addWidget(self.pages["Start"])
        self.stack.addWidget(self.invitation)

        self.sidebar = described(QListWidget(), "Pages")
        self.sidebar.setFrameShape(QFrame.Shape.NoFrame)
        self.sidebar.setFixedWidth(self.fontMetrics().horizontalAdvance("Pollution") + 52)
        self.sidebar.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for name in PAGES:
            QListWidgetItem(f"   {name}", self.sidebar).setSizeHint(QSize(0, 38))
        self.sidebar.setCurrentRow(0)
        right = down(self.banner, self.stack, grow=self.stack)
        layout = across(self.sidebar, right, grow=right)
        layout.setSpacing(0)
        self.setCentralWidget(holding(layout))
        self.status = StatusBar(self.session)
        self.setStatusBar(self.status)
        self.menus = Menus(self)

        self.sidebar.currentRowChanged.connect(self._show_page)
        self.session.changed.connect(self._project_changed)
        self.session.problem.connect(self.banner.say)
        self.setAcceptDrops(True)
        geometry = preferences.store().value("geometry")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            self.resize(QSize(1340, 800).boundedTo(self.screen().availableSize() - QSize(16, 48)))
        self._project_changed()

    @property
    def page_name(self) -> str:
        return list(PAGES)[self.sidebar.currentRow()]

    @property
    def busy(self) -> bool:
        """Whether anything at all is still being worked out."""
        return any(runner.busy for runner in self.findChildren(Runner))

    def go(self, name: str, when_ready: bool = False) -> None:
        """`when_ready` waits for the project's next change, and leaves a page that the analyst has chosen."""
        if not when_ready:
            self.sidebar.setCurrentRow(list(PAGES).index(name))
        elif self.page_name == "Start":
            self._next_page = name

    def run_page(self) -> None:
        if self.stack.currentWidget() is not self.invitation:
            self.pages[self.page_name].run()

    def after_import(self) -> Callable[[], object]:
        """New data on the Estimate page is estimated from at once; elsewhere its receipt is what matters."""
        if self.page_name == "Estimate" and self.session.has_data and self.session.project.adoption:
            return self.pages["Estimate"].estimate
        return lambda: self.go("Data") if self.page_name == "Start" and self.session.has_data else None

    def on_show(self) -> "tuple[list[Run], Method]":
        """The runs that the pages show, and the kind of correlation: what a report covers."""
        from wqdesk.views.sections import latest_runs

        shown = [run for page in self.pages.values() for run in getattr(page, "shown_runs", list)()]
        method: Method = self.pages["Network"].method.value if "Network" in self.pages else "pearson"
        return latest_runs([*self.session.project.runs, *shown]), method

    def show_manual(self) -> None:
        from wqdesk.gui.manual import Manual

        manual = self.findChild(Manual) or Manual(self)
        manual.show_topic(self.page_name)

    def report_unexpected(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        from wqdesk.gui.unexpected import report

        report(self, error)

    def _project_changed(self) -> None:
        path = self.session.path
        self.setWindowTitle(f"{path.stem.replace('[*]', '[*][*]') if path else 'Untitled'}[*] – wqdesk")
        self.setWindowModified(self.session.unsaved)
        name, self._next_page = self._next_page, ""
        if name:
            self.go(name)
        self._show_page()

    def _show_page(self) -> None:
        name = self.page_name
        if name != "Start" and not self.session.has_data and not (name == "Network" and self.session.has_network):
            self.invitation.say(name, PAGES[name])
            self.stack.setCurrentWidget(self.invitation)
            return
        if name not in self.pages:
            from wqdesk.gui.pages.everything import PAGE_CLASSES

            self.pages[name] = PAGE_CLASSES[name](self)
            self.stack.addWidget(self.pages[name])
        self.pages[name].refresh()
        self.stack.setCurrentWidget(self.pages[name])

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        if paths and self.page_name == "Pollution" and self.session.has_data and self.pages["Pollution"].takes_drops:
            self.pages["Pollution"].warning.screen_files(paths)
        elif paths:
            self.files.open_dropped(paths)

    def closeEvent(self, event: QCloseEvent) -> None:
        def allow() -> None:
            self._closing = True
            if not event_is_open:  # the analyst chose to save, which has now finished
                self.close()

        event_is_open = True
        if not self._closing:
            self.files.settle_unsaved(allow)
        event_is_open = False
        event.setAccepted(self._closing)
        if self._closing:
            for runner in self.findChildren(Runner):
                runner.stop()
            self.recovery.discard()
            preferences.remember("geometry", self.saveGeometry())
