"""Importing, opening, saving and exporting."""

from argparse import Namespace
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wqdesk.errors import InputError
from wqdesk.gui import preferences
from wqdesk.gui.runner import Runner
from wqdesk.gui.session import load_libraries
from wqdesk.gui.widgets import dialogs
from wqdesk.runtime.progress import Progress

if TYPE_CHECKING:
    from wqdesk.gui.window import Window
    from wqdesk.importing.layout.model import Answers
    from wqdesk.importing.pipeline import Imported
    from wqdesk.project.state import Project


class FileActions:
    def __init__(self, window: "Window") -> None:
        self.window, self.session = window, window.session

    def open_requested(self, options: Namespace) -> None:
        """What `wqdesk open` was given."""

        def add_network() -> None:
            from wqdesk.importing.request import network_from

            if options.network or options.river_lines:
                found = self.session.data.network
                self.session.run(
                    "Reading the network",
                    lambda progress: network_from(options, found, progress),
                    lambda network: self.session.change("the network", network=network),
                )

        def add_files() -> None:
            from wqdesk.importing.request import answers_from

            if paths := [path for path in options.files if path.suffix.lower() != ".wqdesk"]:
                self.import_paths(paths, add_network, answers_from(options))
            else:
                add_network()

        if projects := [path for path in options.files if path.suffix.lower() == ".wqdesk"]:
            self.open_project(projects[0], add_files)
        elif options.sample:
            self.open_sample(add_files)
        elif options.files or options.network:
            self.session.run("Starting", lambda progress: None, lambda _: add_files())
        else:
            Runner(self.window).start(lambda progress: load_libraries(), lambda _: None, self.session.problem.emit)

    def open_dropped(self, paths: Sequence[Path]) -> None:
        if paths[0].suffix.lower() == ".wqdesk":
            self.open_project(paths[0])
        else:
            self.import_paths(paths, self.window.after_import())

    def choose_and_import(self, then: Callable[[], object] | None = None) -> None:
        if paths := dialogs.choose_files(self.window, "Import spreadsheets"):
            self.import_paths(paths, then or self.window.after_import())

    def import_paths(self, paths: Sequence[Path], then: Callable[[], object], answers: "Answers | None" = None) -> None:
        def add(imported: "Imported") -> None:
            from wqdesk.importing.pipeline import check_total

            data = self.session.data
            try:
                check_total(files := (*data.files, *imported.files))
            except InputError as error:
                self.session.problem.emit(str(error))
                return
            # The sample's invented stations must not end up among real ones.
            stations = {name for file in imported.files for name in file.measurements.stations}
            if stations and data.simulated and stations.isdisjoint(data.measurements.stations):
                self.new_project(lambda: add(imported), "Your data will replace the sample. ")
                return
            if not self.session.has_data:
                self.window.go("Data" if imported.files else "Network", when_ready=True)
            self.session.change("the import", then, files=files, network=imported.network or data.network)

        self.read_with_dialog(paths, add, answers)

    def read_with_dialog(
        self, paths: Sequence[Path], use: "Callable[[Imported], object]", answers: "Answers | None" = None
    ) -> None:
        def show(_: object) -> None:
            from wqdesk.gui.import_dialog.dialog import ImportDialog

            ImportDialog(self.window, paths, use, answers).open()

        self.session.run("Opening the files", lambda progress: None, show)

    def open_sample(self, then: Callable[[], object] | None = None) -> None:
        def work(progress: Progress) -> "Project":
            from wqdesk.data.project_data import ProjectData
            from wqdesk.importing.pipeline import import_files, sample_path
            from wqdesk.project.state import Project

            imported = import_files([sample_path()], progress=progress)
            data = ProjectData(imported.files, network=imported.network)
            _ = data.dataset
            return Project(data)

        self._replace_project("Opening the sample", work, None, then)

    def choose_project(self) -> None:
        if path := dialogs.choose_file(self.window, "Open a project", dialogs.PROJECTS):
            self.open_project(path)

    def open_project(self, path: Path, then: Callable[[], object] | None = None, recovered: bool = False) -> None:
        def work(progress: Progress) -> "Project":
            from wqdesk.project.file import open_project

            return open_project(path)

        self._replace_project(f"Opening {path.name}", work, path, then, recovered)

    def new_project(self, then: Callable[[], object] | None = None, why: str = "") -> None:
        def start() -> None:
            self.window.go("Start")
            self.session.start_over(None)
            if then:
                then()

        self.settle_unsaved(start, why)

    def _replace_project(
        self,
        doing: str,
        work: Callable[[Progress], Any],
        path: Path | None,
        then: Callable[[], object] | None,
        recovered: bool = False,
    ) -> None:
        def arrive(project: "Project") -> None:
            if path and recovered:
                self.window.recovery.take_over(path)
            elif path:
                preferences.add_recent(path)
            self.window.go("Estimate" if project.adoption else "Data", when_ready=True)
            self.session.start_over(project, None if recovered else path, saved=not recovered)
            if then:
                then()

        self.settle_unsaved(lambda: self.session.run(doing, work, arrive))

    def settle_unsaved(self, then: Callable[[], object], why: str = "") -> None:
        """Go on once unsaved work has been saved or given up."""
        answer = "Discard"
        if self.session.unsaved:
            text = f"{why}The project has changes that are not saved."
            answer = dialogs.ask(self.window, text, ["Save", "Discard"]) or ""
        if answer == "Save":
            self.session.runner.stop()
            self.save(then=then)
        elif answer == "Discard":
            self.session.runner.stop()
            then()

    def save(self, rename: bool = False, then: Callable[[], object] | None = None) -> None:
        from wqdesk.project.file import save_project

        project = self.session.project

        def saved(path: Path) -> None:
            preferences.add_recent(path)
            self.session.mark_saved(project, path)
            if then:
                then()

        self.write(
            "Save the project",
            f"{self._stem()}.wqdesk",
            dialogs.PROJECTS,
            lambda path, progress: save_project(project, path, progress),
            saved,
            None if rename else self.session.path,
        )

    def export_report(self) -> None:
        project, (runs, method) = self.session.project, self.window.on_show()

        def work(path: Path, progress: Progress) -> None:
            from wqdesk.report.workbook import write_report
            from wqdesk.views.sections import report_sections

            write_report(report_sections(project, runs, method=method), project.data, path, progress)

        self.write("Export the report", f"{self._stem()} report.xlsx", "Excel workbooks (*.xlsx)", work)

    def write(
        self,
        title: str,
        suggested: str,
        kinds: str,
        work: Callable[[Path, Progress], object],
        done: Callable[[Path], object] | None = None,
        path: Path | None = None,
    ) -> None:
        """Write a file that the analyst names, and offer another try if it cannot be written."""
        chosen = path or dialogs.choose_destination(self.window, title, suggested, kinds)
        if chosen is None:
            return

        def written(_: object) -> None:
            self.window.statusBar().showMessage(f"Saved {chosen}", 15_000)
            if done:
                done(chosen)

        def failed(message: str) -> None:
            if answer := dialogs.ask(self.window, message, ["Try again", "Choose another name"]):
                self.write(title, suggested, kinds, work, done, chosen if answer == "Try again" else None)

        self.session.run(f"Writing {chosen.name}", lambda progress: work(chosen, progress), written, failed)

    def _stem(self) -> str:
        files = self.session.data.files
        return self.session.path.stem if self.session.path else Path(files[0].name).stem if files else "River"
