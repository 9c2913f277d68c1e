"""The main window: a sidebar of the features' pages, in the order of the work."""

from collections.abc import Sequence
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QSize
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from wqdesk.feature import GROUPS, Feature, SidebarEntry
from wqdesk.gui import preferences, theme
from wqdesk.gui.importing import Importer
from wqdesk.gui.project_files import ProjectFiles
from wqdesk.gui.recovery import Recovery
from wqdesk.gui.runner import Runner
from wqdesk.gui.session import Session
from wqdesk.gui.shell.menus import Menus, WindowActions
from wqdesk.gui.shell.start import Invitation, StartPage
from wqdesk.gui.shell.status import StatusBar
from wqdesk.gui.widgets import dialogs
from wqdesk.gui.widgets.basic import Banner, across, down, holding
from wqdesk.gui.widgets.navigation import Sidebar, TopBar
from wqdesk.language import tr, tr_noop
from wqdesk.language.translation import name_options

if TYPE_CHECKING:
    from wqdesk.gui.pages.assembly import PageTabs
    from wqdesk.gui.pages.base import Page
    from wqdesk.gui.shell.scope_bar import ScopeBar
    from wqdesk.presentation.views import Evidence

START = SidebarEntry("start", tr_noop("Start"), "", icon="house", group="")


class Window(QMainWindow):
    def __init__(self, features: Sequence[Feature]) -> None:
        super().__init__()
        name_options(False)
        theme.apply_font()
        self.features, self.session = features, Session(self, features)
        self.recovery = Recovery(self.session)
        self.files = ProjectFiles(self, self.session, self.recovery)
        self.importer = Importer(self, self.session, self.files, lambda: self.page.feature.key if self.page else "")
        entries = sorted(filter(None, (one.sidebar for one in features)), key=lambda entry: GROUPS.index(entry.group))
        self.entries = {entry.key: entry for entry in [START, *entries]}
        self._tabs: dict[str, PageTabs] = {}
        self._closing = False
        self.start = StartPage(self.importer, self.files, self.entries.values(), self._show_or_try)
        self.invitation = Invitation(self.importer, self.files)
        self._invited = holding(down(self.invitation, margin=16))
        self.stack, self.banner = QStackedWidget(), Banner()
        self.stack.addWidget(self.start)
        self.stack.addWidget(self._invited)

        titles = {key: tr(entry.title) for key, entry in self.entries.items()}
        self.sidebar = Sidebar(self.entries.values())
        self.top_bar = TopBar()
        self.scope: ScopeBar | None = None
        right = down(self.top_bar, self.banner, self.stack, grow=self.stack, gap=0)
        layout = across(self.sidebar, right, grow=right, gap=0)
        self.setCentralWidget(holding(layout))
        self.status = StatusBar(self.session)
        self.setStatusBar(self.status)
        actions = WindowActions(self.go, self.run_page, self.choose_and_import, self.export_report, self.show_manual)
        self.menus = Menus(self, self.session, self.files, titles, actions)
        self.top_bar.add_action(self.menus.import_, tr("Import"), "download-simple")
        self.top_bar.add_action(self.menus.save, tr("Save"), "floppy-disk")
        self.top_bar.add_action(self.menus.export, tr("Export report"), "file-text")
        self.stack.setFocus()  # or the first control would show its focus ring before any key is pressed

        self.sidebar.changed.connect(self._show_page)
        self.session.changed.connect(self._project_changed)
        self.session.problem.connect(self.banner.say)
        self.session.page_wanted.connect(self.go)
        self.session.brief_wanted.connect(lambda: self.export_report(as_brief=True))
        self.session.evidence_wanted.connect(self._show_evidence)
        self.files.opened.connect(self._leave_start)
        self.files.closed.connect(lambda: self.go(START.key))
        self.files.written.connect(lambda message: self.status.showMessage(message, 15_000))
        self.setAcceptDrops(True)
        geometry = preferences.store().value("geometry")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            self.resize(QSize(1340, 800).boundedTo(self.screen().availableSize() - QSize(16, 48)))
        self._project_changed()

    @property
    def page_key(self) -> str:
        return self.sidebar.current

    @property
    def page(self) -> "Page | None":
        """The feature's page in view, if one is."""
        tabs = self._tabs.get(self.page_key)
        return tabs.current if tabs and tabs is self.stack.currentWidget() else None

    @property
    def busy(self) -> bool:
        """Whether anything at all is still being worked out."""
        return any(runner.busy for runner in self.findChildren(Runner))

    def go(self, key: str) -> None:
        """Go to a sidebar entry, or to a feature's page."""
        entry = next((one.sidebar.key for one in self.features if one.key == key and one.sidebar), key)
        if entry != key and self._can_show(self.entries[entry]):  # so that the first tab is not built on the way
            self._tabs_of(self.entries[entry]).go(key)
        self.sidebar.go(entry)
        if tabs := self._tabs.get(entry):
            tabs.go(key)

    def _show_evidence(self, evidence: "Evidence") -> None:
        self.go(evidence.page)
        if self.page:
            self.page.show_evidence(evidence)

    def _show_or_try(self, key: str) -> None:
        """Show a page, on the sample if no project is open."""
        self.go(key)
        if not self.session.has_work and not self.session.runner.busy:
            self.files.open_sample()

    def run_page(self) -> None:
        if self.page:
            self.page.run()
        else:
            self.choose_and_import()

    def choose_and_import(self) -> None:
        if paths := dialogs.choose_files(self, tr("Import spreadsheets")):
            self.open_paths(paths)

    def open_paths(self, paths: Sequence[Path]) -> None:
        from wqdesk.importing.rivers.line_files import is_river_lines

        if paths[0].suffix.lower() == ".wqdesk":
            self.files.open_project(paths[0])
        elif self.page and not any(map(is_river_lines, paths)):
            self.page.take_files(paths)
        else:
            self.importer.import_paths(paths)

    def export_report(self, *, as_brief: bool = False) -> None:
        """Export a report of each feature's run on show, or else its last."""
        from wqdesk.report.contents import latest_runs

        shown = [run for tabs in self._tabs.values() for run in tabs.shown_runs()]
        self.files.export_report(
            latest_runs([*self.session.project.runs, *shown]), self.page.feature if self.page else None, as_brief
        )

    def show_manual(self) -> None:
        from wqdesk.gui.manual import FIRST_PAGE, Manual

        manual = self.findChild(Manual) or Manual(self)
        manual.show_topic(self.page.feature.help_page if self.page else FIRST_PAGE)

    def report_unexpected(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        from wqdesk.gui.shell.unexpected import report

        report(self, self.recovery, error)

    def _leave_start(self) -> None:
        """Go to the first page that asks to be opened on, or else the first that has something to show."""
        if self.page_key != START.key:
            return
        ready = [one for one in self.features if one.sidebar and self._can_show(one.sidebar)]
        wanted = [one for one in ready if one.opens_on and one.opens_on(self.session.project)]
        if ready:
            self.go((wanted or ready)[0].key)

    def _can_show(self, entry: SidebarEntry) -> bool:
        return self.session.has_data or (self.session.has_network and not entry.needs_results)

    def _project_changed(self) -> None:
        file = self.session.file
        name = file.path.stem.replace("[*]", "[*][*]") if file else tr("Untitled")
        self.setWindowTitle(f"{name}[*] – wqdesk")
        self.setWindowModified(self.session.unsaved)
        if self.scope is None and self.session.has_data:
            from wqdesk.gui.shell.scope_bar import ScopeBar  # it loads numpy, which the Start page does without

            self.scope = ScopeBar(self.top_bar, self.session)
        self._show_page()

    def _show_page(self) -> None:
        entry = self.entries[self.page_key]
        if entry is START:
            self.start.refresh()
            self.stack.setCurrentWidget(self.start)
        elif not self._can_show(entry):
            self.invitation.say(tr(entry.question or entry.title), tr(entry.without_data))
            self.invitation.set_icon(entry.icon)
            self.stack.setCurrentWidget(self._invited)
        else:
            tabs = self._tabs_of(entry)
            tabs.refresh()
            self.stack.setCurrentWidget(tabs)

    def _tabs_of(self, entry: SidebarEntry) -> "PageTabs":
        from wqdesk.gui.pages.assembly import PageTabs
        from wqdesk.gui.pages.base import PageContext

        if entry.key in self._tabs:
            return self._tabs[entry.key]
        contexts = [
            PageContext(one, self.session, self.importer, self.files) for one in self.features if one.sidebar == entry
        ]
        self._tabs[entry.key] = PageTabs(tr(entry.title), contexts)
        self.stack.addWidget(self._tabs[entry.key])
        return self._tabs[entry.key]

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if paths := [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]:
            self.open_paths(paths)

    def closeEvent(self, event: QCloseEvent) -> None:
        def allow() -> None:
            self._closing = True
            if not event_is_open:  # the analyst chose to save or to wait, which has now finished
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
