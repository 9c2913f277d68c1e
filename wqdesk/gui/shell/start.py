"""Start: import, open a recent project, recover one, or try the sample."""

from datetime import datetime

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLabel, QListWidget, QListWidgetItem, QWidget

from wqdesk.gui import preferences
from wqdesk.gui.importing import Importer
from wqdesk.gui.project_files import ProjectFiles
from wqdesk.gui.recovery import abandoned_copies, remove_copy
from wqdesk.gui.widgets import dialogs
from wqdesk.gui.widgets.basic import Banner, across, button, described, down, holding, label, tooltip
from wqdesk.language import day_text, tr


def _centred(text: QLabel) -> QLabel:
    text.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return text


class Invitation(QFrame):
    """Says what to do next where there is nothing to show yet."""

    def __init__(self, importer: Importer, files: ProjectFiles) -> None:
        super().__init__()
        self.heading, self.text = _centred(label(scale=1.4, bold=True)), _centred(label(muted=True))
        self.import_button = button(
            tr("Import spreadsheets…"), importer.choose_and_import, tr("xlsx, xls, ods or CSV."), primary=True
        )
        self.sample_button = button(
            tr("Open the sample"), files.open_sample, tr("A simulated river with eight stations.")
        )
        for made in (self.import_button, self.sample_button):
            made.setMinimumSize(190, 34)
        buttons = across(None, self.import_button, self.sample_button, None, margin=10)
        self.setLayout(down(None, self.heading, self.text, buttons, None, margin=24))

    def say(self, heading: str, text: str) -> None:
        self.heading.setText(heading)
        self.text.setText(text)


class StartPage(QWidget):
    def __init__(self, importer: Importer, files: ProjectFiles) -> None:
        super().__init__()
        self.files = files
        self.drop = Invitation(importer, files)
        self.drop.setFrameShape(QFrame.Shape.StyledPanel)
        self.drop.say(
            tr("Drop spreadsheets here"),
            tr("One file or many, as your laboratory or agency wrote them. Or try the sample, a simulated river."),
        )
        self.recent = described(QListWidget(), tr("Recent projects"))
        self.recent.itemActivated.connect(lambda item: files.open_project(self._paths[self.recent.row(item)]))
        self.recent.setFixedHeight(8 * (self.fontMetrics().height() + 4))
        self.none_yet = label(tr("Projects that you save will be listed here."), muted=True)
        self.crashed = Banner()
        self.recover_button = button(tr("Recover it"), self._recover, primary=True)
        self.recovery_row = holding(
            across(self.crashed, self.recover_button, button(tr("Delete it"), self._delete), grow=self.crashed)
        )
        questions = tr("Which stations can we close? What would they read now? Is this sample polluted?")
        column = holding(
            down(
                label("wqdesk", scale=2.2, bold=True),
                label(questions, scale=1.15, muted=True),
                self.recovery_row,
                self.drop,
                label(tr("Recent projects"), bold=True),
                self.recent,
                self.none_yet,
                grow=self.drop,
            )
        )
        column.setMaximumSize(860, 560)
        self.setLayout(across(column, margin=24))

    def refresh(self) -> None:
        self._paths, self._copies = preferences.recent_projects(), abandoned_copies()
        self.recent.clear()
        for path in self._paths:
            QListWidgetItem(f"{path.stem}    ({path.parent})", self.recent).setToolTip(tooltip(str(path)))
        self.recent.setVisible(bool(self._paths))
        self.none_yet.setVisible(not self._paths)
        self.recovery_row.setVisible(bool(self._copies))
        if self._copies:
            when = datetime.fromtimestamp(self._copies[0].stat().st_mtime)
            self.crashed.say(
                tr("wqdesk stopped with unsaved work on {day} at {time}.", day=day_text(when), time=f"{when:%H:%M}"),
                problem=False,
            )

    def _recover(self) -> None:
        self.files.open_project(self._copies[0], recovered=True)

    def _delete(self) -> None:
        if dialogs.ask(self, tr("Delete the unsaved work for good?"), {"delete": tr("Delete")}):
            remove_copy(self._copies[0])
            self.refresh()
