"""The menus, their shortcuts, and the toolbar."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from wqdesk import __version__
from wqdesk.gui import preferences, theme
from wqdesk.gui.pages import PAGES
from wqdesk.gui.widgets import dialogs
from wqdesk.gui.widgets.basic import tooltip

if TYPE_CHECKING:
    from wqdesk.gui.window import Window


def _add(menu: QMenu, text: str, act: Callable[[], object], keys: str = "", tip: str = "") -> QAction:
    action = menu.addAction(text)
    action.triggered.connect(lambda: act())
    action.setShortcuts([QKeySequence(one) for one in keys.split()])
    action.setToolTip(tooltip(tip and f"{tip} ({keys.split()[0]})"))
    return action


class Menus:
    def __init__(self, window: "Window") -> None:
        self.window, files, session, bar = window, window.files, window.session, window.menuBar()
        menu = bar.addMenu("&File")
        self.new = _add(menu, "&New project", files.new_project, "Ctrl+N")
        self.import_ = _add(menu, "&Import…", files.choose_and_import, "Ctrl+I", "Add spreadsheets to the project")
        self.open = _add(menu, "&Open…", files.choose_project, "Ctrl+O", "Open a saved project")
        self.recent = menu.addMenu("Open &recent")
        self.recent.aboutToShow.connect(self._list_recent)
        self.sample = _add(menu, "Open the sa&mple", files.open_sample)
        menu.addSeparator()
        self.save = _add(menu, "&Save", files.save, "Ctrl+S", "Save the data, results and plan in one file")
        self.save_as = _add(menu, "Save &as…", partial(files.save, rename=True), "Ctrl+Shift+S")
        self.export = _add(menu, "&Export report…", files.export_report, "Ctrl+E", "Write the results on show to Excel")
        menu.addSeparator()
        _add(menu, "&Quit", window.close, "Ctrl+Q")

        menu = bar.addMenu("&Edit")
        self.undo = _add(menu, "&Undo", session.undo, "Ctrl+Z")
        self.redo = _add(menu, "&Redo", session.redo, "Ctrl+Y Ctrl+Shift+Z")

        menu = bar.addMenu("&Run")
        self.run = _add(menu, "&Run this page", window.run_page, "F5 Ctrl+Return")
        self.cancel = _add(menu, "&Cancel", session.runner.cancel, "Esc")

        menu = bar.addMenu("&View")
        for number, name in enumerate(PAGES, 1):
            _add(menu, f"&{number} {name}", partial(window.go, name), f"Ctrl+{number}")
        menu.addSeparator()
        themes, chosen = QActionGroup(menu), preferences.text("theme", "system")
        for name, text in theme.THEMES.items():
            action = themes.addAction(_add(menu, text, partial(self._set_theme, name)))
            action.setCheckable(True)
            action.setChecked(name == chosen)

        menu = bar.addMenu("&Help")
        _add(menu, "&Manual", window.show_manual, "F1")
        _add(menu, "&About wqdesk", self._about)

        tools = window.addToolBar("Project")
        tools.setMovable(False)
        tools.toggleViewAction().setVisible(False)
        tools.addActions([self.import_, self.open, self.save, self.export])
        session.changed.connect(self.update)
        session.runner.busy_changed.connect(self.update)
        self.update()

    def update(self) -> None:
        session = self.window.session
        idle = not session.runner.busy
        for action in (self.new, self.import_, self.open, self.sample, self.recent.menuAction(), self.run):
            action.setEnabled(idle)
        for action in (self.save, self.save_as):
            action.setEnabled(idle and session.has_work)
        self.export.setEnabled(idle and (session.has_data or session.has_network))
        self.cancel.setEnabled(not idle)
        for action, verb, stack in ((self.undo, "&Undo", session.undo_stack), (self.redo, "&Redo", session.redo_stack)):
            action.setEnabled(idle and bool(stack))
            action.setText(f"{verb} {stack[-1][0]}" if stack else verb)

    def _list_recent(self) -> None:
        self.recent.clear()
        for path in preferences.recent_projects():
            _add(self.recent, str(path).replace("&", "&&"), partial(self.window.files.open_project, path))
        if self.recent.isEmpty():
            self.recent.addAction("No projects yet").setEnabled(False)

    def _set_theme(self, name: str) -> None:
        preferences.remember("theme", name)
        theme.apply(name)

    def _about(self) -> None:
        text = f"wqdesk {__version__}, under the MIT licence. It never uses the network."
        text += f"\n\nIts log is in {preferences.folder()}."
        box = dialogs.message_box(self.window, text)
        box.setIconPixmap(self.window.windowIcon().pixmap(64))
        box.open()
