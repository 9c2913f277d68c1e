"""The open project as the window holds it: changes, undo, and the one long job that may be running."""

import gc
from collections.abc import Callable, Sequence
from dataclasses import replace
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from wqdesk.data.names import show_station_names
from wqdesk.errors import InputError
from wqdesk.feature import Feature
from wqdesk.gui import preferences
from wqdesk.gui.runner import Runner
from wqdesk.language import tr
from wqdesk.runtime.memory import give_back_the_rest
from wqdesk.runtime.progress import Progress, no_progress

if TYPE_CHECKING:  # these load numpy, which the Start page does without
    from wqdesk.data.project_data import ProjectData
    from wqdesk.data.setup import Setup
    from wqdesk.project.adoption import Adoption
    from wqdesk.project.run import Run
    from wqdesk.project.saving import SavedFile
    from wqdesk.project.state import Project

_MOST_UNDO = 100
Change = Callable[["Project"], "Project"]


class UndoStep(NamedTuple):
    """A change and its reverse. Each touches only its own part of the project, so results made between stay."""

    what: str
    undo: Change
    redo: Change


class Session(QObject):
    changed = Signal()
    started_over = Signal()
    problem = Signal(str)
    page_wanted = Signal(str)
    """Asks the window for the page with this key."""
    evidence_wanted = Signal(object)
    """The same, for a presentation.views.Evidence."""
    brief_wanted = Signal()

    def __init__(self, parent: QObject, features: Sequence[Feature]) -> None:
        super().__init__(parent)
        self.features, self.runner, self.doing = features, Runner(self), ""
        self.file: SavedFile | None = None
        self._project: Project | None = None
        self._saved: Project | None = None
        self._libraries_loaded = False
        self._updating = False
        self.undo_stack: list[UndoStep] = []
        self.redo_stack: list[UndoStep] = []
        self._waiting: list[Callable[[], object]] = []
        self.runner.busy_changed.connect(lambda: QTimer.singleShot(0, self, self._do_what_waits))

    @property
    def project(self) -> "Project":
        if self._project is None:
            from wqdesk.project.state import Project

            self._project = self._saved = Project()
        return self._project

    @property
    def data(self) -> "ProjectData":
        return self.project.data

    @property
    def has_data(self) -> bool:
        return self._project is not None and bool(self.data.files)

    @property
    def has_network(self) -> bool:
        return self._project is not None and self.data.network is not None

    @property
    def unsaved(self) -> bool:
        if self._project is None or self._project is self._saved:
            return False
        setup = self._project.setup  # it outlives the removal of the last file
        return self.has_work or bool(setup.stations or setup.parameters or setup.station_limits)

    @property
    def has_work(self) -> bool:
        project = self._project
        return project is not None and bool(self.has_data or self.has_network or project.runs or project.adoptions)

    def load_libraries(self) -> None:
        """Import the pages' modules. A worker calls it, so that the second this takes does not stall the window."""
        if self._libraries_loaded:
            return
        for module in ("gui.import_dialog.dialog", "gui.pages.assembly", "project.opening"):
            import_module(f"wqdesk.{module}")
        for feature in self.features:
            if feature.page:
                feature.page.load()
        gc.freeze()  # a full collection would otherwise walk all these modules, and stall the window
        self._libraries_loaded = True

    def run(
        self,
        doing: str,
        work: Callable[[Progress], Any],
        done: Callable[[Any], object],
        failed: Callable[[str], object] | None = None,
        writes: bool = False,
    ) -> bool:
        """Start the work, and return whether it was started. `writes` says that it writes a file."""

        def loaded_first(progress: Progress) -> Any:
            self.load_libraries()
            give_back_the_rest()
            return work(progress)

        if self.runner.busy:
            self.problem.emit(self._still_busy())
            return False
        self.problem.emit("")
        self.doing, self._updating = doing, False
        self.runner.start(loaded_first, done, failed or self.problem.emit, writes)
        return True

    def _still_busy(self) -> str:
        return tr("Other work is still going on ({doing}). Wait for it, or cancel it, and try again.", doing=self.doing)

    def when_idle(self, act: Callable[[], object]) -> None:
        """Act now, or as soon as the work under way has been delivered."""
        self._waiting.append(act)
        self._do_what_waits()

    def _do_what_waits(self) -> None:
        while self._waiting and not self.runner.busy:
            self._waiting.pop(0)()

    def start_over(self, project: "Project | None", file: "SavedFile | None" = None, saved: bool = True) -> None:
        self.file, self.undo_stack, self.redo_stack = file, [], []
        self._waiting = []
        was_large = self._project is not None and self._project.data.is_large
        self.started_over.emit()
        self._project, self._saved = project, project if saved else None
        if was_large:
            gc.collect()  # so that two projects are not in memory while the pages fill
        self._announce()
        if project and project.unreadable:
            self.problem.emit(project.unreadable_notice())

    def mark_saved(self, project: "Project", file: "SavedFile") -> None:
        self._saved, self.file = project, file
        self.changed.emit()

    def update(self, project: "Project") -> None:
        """Make a change that is not undone: a new run, issued estimates, or a page's remembered choice."""
        self._project = project
        self._announce()

    def _announce(self) -> None:
        show_station_names(self._project.data.station_names if self._project else {})
        self.changed.emit()

    def change_data(self, what: str, data: "ProjectData", then: Callable[[], object] | None = None) -> None:
        held = self.data
        data = data.signed_by(preferences.text("analyst"), held)
        if len(data.files) > len(held.files) and data.setup is not held.setup:  # it was typed in during the import
            data = data.with_setup(held.setup)

        def remember(arrived: "ProjectData") -> None:
            # The steps hold copies without the tables derived from them, which would fill the memory.
            before, after = replace(held), replace(arrived)
            self._remember(
                UndoStep(
                    what,
                    lambda project: replace(project, data=replace(before)),
                    lambda project: replace(project, data=replace(after)),
                )
            )

        self._apply(lambda project: replace(project, data=data), remember, then, held=held)

    def change_setup(self, what: str, setup: "Setup", refused: Callable[[str], object] | None = None) -> None:
        """Change the set-up. One that cannot be read changes nothing, and `refused` is told why."""
        before = self.project.setup
        if setup != before:
            step = UndoStep(what, lambda project: project.with_setup(before), lambda project: project.with_setup(setup))
            self._apply(step.redo, lambda _: self._remember(step), refused=refused or self.problem.emit)

    def adopt(self, adoption: "Adoption") -> None:
        """Put a plan in force. Undo and redo bring each plan back with the estimates that it has issued by then."""
        before, last_day = self.project.adoption, self.data.scope.last

        def undo(project: "Project") -> "Project":
            nonlocal adoption
            adoption = project.adoption or adoption
            return project.with_adoption_undone(before, last_day)

        def redo(project: "Project") -> "Project":
            nonlocal before
            before = project.adoption
            return project.with_new_adoption(adoption)

        self._do(UndoStep(tr("adopting the plan"), undo, redo))

    def delete_run(self, run: "Run") -> None:
        position = self.project.runs.index(run)

        def restore(project: "Project") -> "Project":
            return replace(project, runs=(*project.runs[:position], run, *project.runs[position:]))

        def remove(project: "Project") -> "Project":
            return replace(project, runs=tuple(other for other in project.runs if not other.is_same_as(run)))

        self._do(UndoStep(tr("deleting the run"), restore, remove))

    def undo(self) -> None:
        if self.undo_stack:
            self._apply(self.undo_stack[-1].undo, lambda _: self.redo_stack.append(self.undo_stack.pop()))

    def redo(self) -> None:
        if self.redo_stack:
            self._apply(self.redo_stack[-1].redo, lambda _: self.undo_stack.append(self.redo_stack.pop()))

    def _do(self, step: UndoStep) -> None:
        self._remember(step)
        self.update(step.redo(self.project))

    def _remember(self, step: UndoStep) -> None:
        self.undo_stack, self.redo_stack = [*self.undo_stack[-_MOST_UNDO:], step], []

    def _apply(
        self,
        change: Change,
        record: Callable[["ProjectData"], object],
        then: Callable[[], object] | None = None,
        refused: Callable[[str], object] | None = None,
        held: "ProjectData | None" = None,
    ) -> None:
        """Make the change. New data is joined in a worker before the pages see it.

        With `refused`, its set-up is checked too. With `held`, the set-up follows from that data's names to its own.
        """
        if self._updating and self.runner.busy:  # the data on its way would replace this change
            (refused or self.problem.emit)(self._still_busy())
            return
        changed = change(self.project)
        plans: dict[str, Any] = {} if changed.adoptions is self.project.adoptions else {"adoptions": changed.adoptions}

        def prepare(progress: Progress) -> "ProjectData":
            from wqdesk.data.setup_checks import checked
            from wqdesk.data.setup_following import with_setup_carried_over

            data = with_setup_carried_over(held, changed.data) if held else changed.data
            progress(0.0)
            data = checked(data) if refused else data.with_workable_scope()
            _ = data.station_names
            return data

        def arrive(data: "ProjectData") -> None:
            record(data)
            self.update(replace(self.project, data=data, **plans))
            if then:
                then()

        if changed.data is self.data:
            record(changed.data)
            self.update(changed)
        elif not changed.data.is_worked_out:
            self._updating = self.run(tr("Updating the data"), prepare, arrive, refused)
        else:
            try:
                prepared = prepare(no_progress)
            except InputError as error:
                (refused or self.problem.emit)(str(error))
                return
            arrive(prepared)
