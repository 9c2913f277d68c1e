"""Adding files to the open project. Once it has a record, they wait on Monthly check until they are accepted."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from wqdesk.gui.project_files import CHECK_PAGE, ProjectFiles
from wqdesk.gui.session import Session
from wqdesk.gui.widgets import dialogs
from wqdesk.language import listed, tr, tr_plural
from wqdesk.runtime.progress import Progress, part_of

if TYPE_CHECKING:
    from wqdesk.analyses.check.joining import Decisions, Joined
    from wqdesk.analyses.check.results import Check, Conflict
    from wqdesk.data.project_data import ProjectData
    from wqdesk.importing.layout.model import Answers
    from wqdesk.importing.pipeline import Imported

Then = Callable[[], object]
_MOST_CONFLICTS_SHOWN = 5


class Waiting(NamedTuple):
    """Files that have been checked, and have not joined the record."""

    parts: "tuple[Imported, ...]"
    """One for each time that files were added."""
    joined: "Joined"
    check: "Check"
    page: str
    """The key of the feature whose page they were added from, if any."""
    then: Then | None


class Importer(QObject):
    waiting_changed = Signal()

    def __init__(self, parent: QWidget, session: Session, files: ProjectFiles, page_in_view: Callable[[], str]) -> None:
        super().__init__(parent)
        self._window, self.session, self.files, self._page_in_view = parent, session, files, page_in_view
        self.waiting: Waiting | None = None
        session.started_over.connect(self.discard)
        files.waiting_notice = self.waiting_notice

    def waiting_notice(self) -> str:
        if self.waiting is None:
            return ""
        names = listed(self.waiting.check.files, 2)
        return tr("Not in the record yet: {files}. Accept or discard it on Monthly check.", files=names)

    def choose_and_import(self, then: Then | None = None) -> None:
        if paths := dialogs.choose_files(self._window, tr("Import spreadsheets")):
            self.import_paths(paths, then)

    def import_paths(self, paths: Sequence[Path], then: Then | None = None, answers: "Answers | None" = None) -> None:
        self.read_with_dialog(paths, lambda imported: self._add(imported, then), answers)

    def read_with_dialog(
        self, paths: Sequence[Path], use: "Callable[[Imported], object]", answers: "Answers | None" = None
    ) -> None:
        def show(_: object) -> None:
            from wqdesk.gui.import_dialog.dialog import ImportDialog
            from wqdesk.importing.layout.model import Answers
            from wqdesk.importing.layout.saved import remembering

            ImportDialog(self._window, paths, use, remembering(answers or Answers(), self.session.data.files)).open()

        self.session.run(tr("Opening the files"), lambda progress: None, show)

    def _add(self, imported: "Imported", then: Then | None) -> None:
        from wqdesk.analyses.check.joining import Decisions

        held = self.session.data
        # The sample's invented stations must not end up among real ones.
        stations = {name for file in imported.files for name in file.measurements.stations}
        if stations and held.simulated and stations.isdisjoint(held.stations):
            self.files.new_project(lambda: self._add(imported, then), tr("Your data will replace the sample."))
        elif held.files and imported.files:
            # A file that is added again has been mended, and takes the place of the one that waits.
            names, waiting = {file.name for file in imported.files}, self.waiting
            parts = [
                replace(part, files=files)
                for part in (waiting.parts if waiting else ())
                if (files := tuple(file for file in part.files if file.name not in names))
            ]
            decisions = Decisions(waiting.joined.decisions.same_as if waiting else {})
            self._check((*parts, imported), decisions, self._page_in_view(), then)
        else:
            self._start_record(imported, then)

    def _check(self, parts: "tuple[Imported, ...]", decisions: "Decisions", page: str, then: Then | None) -> None:
        from wqdesk.analyses.check.analysis import CheckSettings, check
        from wqdesk.analyses.check.joining import join
        from wqdesk.importing.pipeline import together

        held, adoption = self.session.data, self.session.project.adoption
        recipe = adoption.recipe if adoption else None

        def work(progress: Progress) -> Waiting:
            joined = join(held, together(parts), decisions, recipe, part_of(progress, 0, 2))
            found = check(joined.data, CheckSettings(joined, recipe), part_of(progress, 1, 2))
            return Waiting(parts, joined, found, page, then)

        def show(waiting: Waiting) -> None:
            self.waiting = waiting
            self.session.page_wanted.emit(CHECK_PAGE)
            self.waiting_changed.emit()

        self.session.run(tr("Checking the new results"), work, show)

    def decide(self, decisions: "Decisions") -> None:
        """Check the waiting files again, with these answers."""
        if waiting := self.waiting:
            if waiting.joined.held.files != self.session.data.files:  # the new results would have other ids
                decisions = replace(decisions, edits=())
            self._check(waiting.parts, decisions, waiting.page, waiting.then)

    def check_again(self) -> None:
        """Bring the check up to date, if the record or its set-up has changed while the files waited."""
        if self.waiting and not self.session.has_data:
            self.discard()
        elif self.waiting and self.waiting.joined.held is not self.session.data:
            self.decide(self.waiting.joined.decisions)

    def discard(self) -> None:
        if self.waiting:
            self.waiting = None
            self.session.problem.emit("")  # it may say that the files wait
            self.waiting_changed.emit()

    def accept(self, accepted: Then) -> None:
        """Add the waiting files to the record, and then call `accepted`."""
        waiting = self.waiting
        if waiting is None or waiting.check.open_questions or waiting.joined.held is not self.session.data:
            self.check_again()
            return

        def arrived() -> None:
            accepted()
            if waiting.then:
                waiting.then()

        # From here the files no longer wait, or the record's change would have them checked against themselves.
        self.discard()
        self._use(waiting.joined.data.with_queries(waiting.check.suspect_ids), arrived)

    def _start_record(self, imported: "Imported", then: Then | None) -> None:
        """Add the project's first files, or a network. Those from one with a doubtful station on are then checked."""
        from wqdesk.analyses.check.joining import described_conflicts, first_in_doubt, split_at
        from wqdesk.importing.pipeline import check_total

        held = self.session.data

        def work(progress: Progress) -> "tuple[ProjectData, int]":
            check_total(files := (*held.files, *imported.files))
            data = replace(held, files=files, network=imported.network_after(held.network))
            if not imported.files:
                return data, 0
            data = data.with_usual_period()
            return data, first_in_doubt(data, imported.coordinates, progress)

        def joined(outcome: "tuple[ProjectData, int]") -> None:
            data, doubted = outcome
            if doubted:
                first, rest = split_at(imported, doubted)
                self._start_record(first, lambda: self.session.when_idle(lambda: self._add(rest, then)))
            elif imported.files and len(conflicts := data.dataset.conflicts):
                shown = described_conflicts(data, conflicts[:_MOST_CONFLICTS_SHOWN])
                self._ask_about_conflicts(data, len(conflicts), shown, then)
            else:
                self._use(data, then)

        self.session.run(tr("Updating the data"), work, joined)

    def _ask_about_conflicts(
        self, data: "ProjectData", count: int, shown: "Sequence[Conflict]", then: Then | None
    ) -> None:
        """Ask about the conflicts among a project's first files."""
        from wqdesk.analyses.check.words import conflict_text
        from wqdesk.data.editing import with_corrections

        question = tr_plural(
            "{count:,} result differs from an earlier one for the same sample. Which is right?",
            "{count:,} results differ from earlier ones for the same samples. Which are right?",
            count,
        )
        text = "\n\n".join([question, *map(conflict_text, shown)])
        answer = dialogs.ask(
            self._window, text, {"new": tr("Use the new values"), "held": tr("Keep the earlier values")}
        )
        if answer == "held":
            self._use(data, then)
        elif answer == "new":
            self.session.run(
                tr("Updating the data"),
                lambda progress: with_corrections(data, 0),
                lambda corrected: self._use(corrected, then),
            )

    def _use(self, data: "ProjectData", then: Then | None) -> None:
        def arrived() -> None:
            self.files.opened.emit()
            if then:
                then()

        self.session.change_data(tr("the import"), data, arrived)
