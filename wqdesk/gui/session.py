"""The open project as the window holds it: changes, undo, and the one long job that may be running."""

import gc
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal

from wqdesk.gui.runner import Runner
from wqdesk.runtime.progress import Progress

if TYPE_CHECKING:
    from wqdesk.data.project_data import ProjectData
    from wqdesk.project.state import Project, Result

_MOST_UNDO = 100


@cache
def load_libraries() -> None:
    """Called from a worker, so that the second this takes is not spent in the window's thread."""
    for module in ("pages.everything", "import_dialog.dialog"):
        import_module(f"wqdesk.gui.{module}")
    import_module("wqdesk.project.file")
    gc.freeze()  # a full collection would otherwise walk all these modules, and stall the window


class Session(QObject):
    changed = Signal()
    started_over = Signal()
    problem = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.runner = Runner(self)
        self.doing = ""
        self.path: Path | None = None
        self._project: Project | None = None
        self._saved: Project | None = None
        self.undo_stack: list[tuple[str, ProjectData]] = []
        self.redo_stack: list[tuple[str, ProjectData]] = []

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
        return self._project is not self._saved and self.has_work

    @property
    def has_work(self) -> bool:
        project = self._project
        return project is not None and bool(self.has_data or self.has_network or project.runs or project.adoption)

    def run(
        self,
        doing: str,
        work: Callable[[Progress], Any],
        done: Callable[[Any], object],
        failed: Callable[[str], object] | None = None,
    ) -> None:
        def loaded_first(progress: Progress) -> Any:
            load_libraries()
            return work(progress)

        if self.runner.busy:
            self.problem.emit(f"{self.doing} is still going on. Wait for it, or cancel it, and try again.")
            return
        self.problem.emit("")
        self.doing = doing
        self.runner.start(loaded_first, done, failed or self.problem.emit)

    def start_over(self, project: "Project | None", path: Path | None = None, saved: bool = True) -> None:
        self.path, self.undo_stack, self.redo_stack = path, [], []
        self.started_over.emit()
        self._project, self._saved = project, project if saved else None
        gc.collect()  # so that two projects are not in memory while the pages fill
        self.changed.emit()

    def mark_saved(self, project: "Project", path: Path) -> None:
        self._saved, self.path = project, path
        self.changed.emit()

    def update(self, **parts: Any) -> None:
        self._project = replace(self.project, **parts)
        self.changed.emit()

    def add_result(self, result: "Result", data: "ProjectData") -> None:
        self.update(runs=self.project.with_result(result, data).runs)

    def change(self, what: str, then: Callable[[], object] | None = None, **parts: Any) -> None:
        """Change the data, in a way that can be undone."""

        def remember(before: "ProjectData") -> None:
            self.undo_stack, self.redo_stack = [*self.undo_stack[-_MOST_UNDO:], (what, before)], []

        self._move_to(replace(self.data, **parts), remember, then)

    def undo(self) -> None:
        self._step(self.undo_stack, self.redo_stack)

    def redo(self) -> None:
        self._step(self.redo_stack, self.undo_stack)

    def _step(self, source: "list[tuple[str, ProjectData]]", other: "list[tuple[str, ProjectData]]") -> None:
        if source:
            self._move_to(replace(source[-1][1]), lambda before: other.append((source.pop()[0], before)))

    def _move_to(
        self, data: "ProjectData", remember: "Callable[[ProjectData], None]", then: Callable[[], object] | None = None
    ) -> None:
        def arrive(_: object) -> None:
            remember(replace(self.data))  # a copy, without the tables derived from it
            self.update(data=data)
            if then:
                then()

        self.run("Updating the data", lambda progress: data.files and data.dataset, arrive)
