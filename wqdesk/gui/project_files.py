"""Opening, saving and exporting, without losing anybody's work."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from wqdesk.feature import Feature
from wqdesk.gui import preferences
from wqdesk.gui.recovery import Recovery, origin_of
from wqdesk.gui.session import Session
from wqdesk.gui.widgets import dialogs
from wqdesk.gui.widgets.basic import finish_typing
from wqdesk.language import tr
from wqdesk.runtime.progress import Progress

if TYPE_CHECKING:
    from wqdesk.gui.export_dialog import ExportDialog
    from wqdesk.project.run import Run
    from wqdesk.project.saving import SavedFile
    from wqdesk.project.state import Project
    from wqdesk.report.contents import Part

Then = Callable[[], object]
CHECK_PAGE = "check"


class ProjectFiles(QObject):
    opened = Signal()
    """There is new data to look at."""
    closed = Signal()
    written = Signal(str)

    def __init__(self, parent: QWidget, session: Session, recovery: Recovery) -> None:
        super().__init__(parent)
        self.widget, self.session, self.recovery = parent, session, recovery
        self.waiting_notice: Callable[[], str] = str
        """Names the files that wait on Monthly check, which no saved project holds. Empty if there are none."""
        self._writing: Path | None = None
        self._after_writing: Then | None = None
        session.runner.cancelled.connect(self._not_writing)

    def open_sample(self, then: Then | None = None, sensors: bool = False) -> None:
        def work(progress: Progress) -> "tuple[Project, None]":
            from wqdesk.importing.sample import sample_data, sensor_sample_data
            from wqdesk.project.state import Project

            data = sensor_sample_data(progress) if sensors else sample_data(progress)
            _ = data.dataset
            return Project(data), None

        self._replace_project(tr("Opening the sample"), work, then)

    def choose_project(self) -> None:
        if path := dialogs.choose_file(self.widget, tr("Open a project"), dialogs.project_kind()):
            self.open_project(path)

    def open_project(self, path: Path, then: Then | None = None, recovered: bool = False) -> None:
        """Open a project. A `recovered` copy goes on as the project that it was a copy of."""

        def work(progress: Progress) -> "tuple[Project, SavedFile | None]":
            from wqdesk.project.opening import open_project

            project, file = open_project(path, self.session.features, progress)
            return project, origin_of(path) if recovered else file

        self._replace_project(tr("Opening {name}", name=path.name), work, then, path if recovered else None)

    def new_project(self, then: Then | None = None, why: str = "") -> None:
        def start() -> None:
            self.closed.emit()
            self.session.start_over(None)
            if then:
                then()

        self.settle_unsaved(start, why)

    def _replace_project(
        self, doing: str, work: Callable[[Progress], Any], then: Then | None, copy: Path | None = None
    ) -> None:
        def arrive(found: "tuple[Project, SavedFile | None]") -> None:
            project, file = found
            if copy:
                self.recovery.take_over(copy)
            elif file:
                preferences.add_recent(file.path)
            self.session.start_over(project, file, saved=copy is None)
            self.opened.emit()
            if then:
                then()

        def start() -> None:
            if self.session.has_data:  # both projects are in memory for a while
                self.session.data.drop_large_tables()
            self.session.run(doing, work, arrive)

        self.settle_unsaved(start)

    def settle_unsaved(self, then: Then, why: str = "") -> None:
        """Go on once files that wait for their check, a file being written, and unsaved work, have been settled."""
        finish_typing()
        if notice := self.waiting_notice():
            answer = dialogs.ask(self.widget, notice, {"check": tr("Monthly check"), "discard": tr("Discard")})
            if answer == "check":
                self.session.page_wanted.emit(CHECK_PAGE)
            if answer != "discard":
                return
        self._settle_project(then, why)

    def _settle_project(self, then: Then, why: str) -> None:
        if self._writing:
            question = tr("{name} is still being written.", name=self._writing.name)
            answer = dialogs.ask(self.widget, question, {"wait": tr("Let it finish"), "stop": tr("Stop writing it")})
            if answer == "wait" and self._writing:
                self._after_writing = lambda: self._settle_project(then, why)
                return
            if answer is None:
                return
        answer = "discard"
        if self.session.unsaved:
            question = f"{why} {tr('The project has changes that are not saved.')}".strip()
            answer = dialogs.ask(self.widget, question, {"save": tr("Save"), "discard": tr("Discard")})
        if answer is None:
            return
        self.session.runner.give_up()
        self._not_writing()
        if answer == "save":
            self.save(then=lambda: self._settle_project(then, why))  # more may be typed while it is written
        else:
            then()

    def save(self, rename: bool = False, then: Then | None = None) -> None:
        from wqdesk.project.saving import save_project

        finish_typing()
        project, opened = self.session.project, self.session.file

        def saved(file: "SavedFile") -> None:
            preferences.add_recent(file.path)
            self.session.mark_saved(project, file)
            if notice := self.waiting_notice():
                self.session.problem.emit(notice)
            if then:
                then()

        def replacing(path: Path) -> str:
            if opened and opened.is_at(path):
                return ""
            return tr("{name} is not the project that is open. Saving over it destroys what it holds.", name=path.name)

        destination = dialogs.Destination(
            tr("Save the project"), f"{self._stem()}.wqdesk", dialogs.project_kind(), replacing
        )
        path = opened.path if opened and not rename else None
        self.write(destination, lambda path, progress: save_project(project, path, progress, opened), saved, path)

    def export_report(self, runs: "Sequence[Run]", focus: Feature | None, as_brief: bool) -> None:
        """Ask what the report should hold, and write it. `focus` is the feature whose page is on show."""
        finish_typing()
        project, features = self.session.project, self.session.features

        def list_parts(progress: Progress) -> "list[Part]":
            from wqdesk.report.contents import offered_parts

            return offered_parts(project, runs, features, focus)

        def ask(parts: "list[Part]") -> None:
            from wqdesk.gui.export_dialog import ExportDialog, remembered_choices

            dialog = ExportDialog(self.widget, parts, remembered_choices(project.choices))
            if as_brief:
                dialog.offer_a_brief()
            dialog.accepted.connect(lambda: self._write_report(project, dialog))
            dialog.open()
            dialog.accepted.connect(dialog.deleteLater)
            dialog.rejected.connect(dialog.deleteLater)

        self.session.run(tr("Preparing the report"), list_parts, ask)

    def _write_report(self, project: "Project", dialog: "ExportDialog") -> None:
        from wqdesk.gui.charts.for_briefs import Draughtsman
        from wqdesk.gui.export_dialog import CHOICES_KEY, FILE_KINDS, remembered_choices
        from wqdesk.report.contents import report_of
        from wqdesk.report.formats import write_report
        from wqdesk.report.recognise import is_our_report

        parts, choices, stationery = dialog.chosen_parts(), dialog.choices(), dialog.stationery()
        held = self.session.project
        if choices != remembered_choices(held.choices):
            self.session.update(replace(held, choices=held.choices | {CHOICES_KEY: asdict(choices)}))
        draughtsman = self.findChild(Draughtsman) or Draughtsman(self)

        def work(path: Path, progress: Progress) -> None:
            report = report_of(parts, project.data, choices.title, choices.author, progress)
            write_report(replace(report, stationery=stationery), path, progress, draughtsman.draw_for_worker)

        def replacing(path: Path) -> str:
            if is_our_report(path):
                return tr("{name} is an earlier report.", name=path.name)
            return tr("{name} is not a report as wqdesk wrote it. Replacing it destroys what it holds.", name=path.name)

        name = tr("{project} report", project=self._stem()) + choices.format
        kinds = f"{tr(FILE_KINDS[choices.format])} (*{choices.format})"
        self.write(dialogs.Destination(tr("Export the report"), name, kinds, replacing), work)

    def write(
        self,
        destination: dialogs.Destination,
        work: Callable[[Path, Progress], Any],
        done: Callable[[Any], object] | None = None,
        path: Path | None = None,
    ) -> None:
        """Write a file that the analyst names, and offer another try if it cannot be written."""
        chosen = path or dialogs.choose_destination(self.widget, destination)
        if chosen is None:
            return

        def written(result: object) -> None:
            after = self._after_writing
            self._not_writing()
            self.written.emit(tr("Saved {path}", path=chosen))
            if done:
                done(result)
            if after:
                after()

        def failed(message: str) -> None:
            self._not_writing()
            answers = {"rename": tr("Choose another name"), "again": tr("Try again")}
            if answer := dialogs.ask(self.widget, message, answers):
                self.write(destination, work, done, chosen if answer == "again" else None)

        doing = tr("Writing {name}", name=chosen.name)
        if self.session.run(doing, lambda progress: work(chosen, progress), written, failed, writes=True):
            self._writing = chosen

    def _not_writing(self) -> None:
        self._writing = self._after_writing = None

    def _stem(self) -> str:
        if self.session.file:
            return self.session.file.path.stem
        return Path(self.session.data.files[0].name).stem if self.session.has_data else tr("River")
