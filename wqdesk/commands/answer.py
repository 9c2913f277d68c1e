"""What a command returns, and what it is given by the front that runs it."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from wqdesk.presentation.as_json import Json
from wqdesk.presentation.views import Section, View
from wqdesk.project.saving import SavedFile
from wqdesk.project.state import Project
from wqdesk.runtime.progress import Progress, no_progress


@dataclass(frozen=True, eq=False)
class Answer:
    """Its parts are worked out only when a front asks for them."""

    project: Project
    """With the command's runs and decisions, in the command's scope."""
    section: Callable[[], Section]
    json: Callable[[], Json]
    views: Sequence[str] = ()
    """The keys of the views to print: by default, the first."""
    write: Callable[[TextIO], None] | None = None
    """Writes a long answer, in place of its sentences and views."""
    adopt: Callable[[Progress], Project] | None = None
    """Gives the project with the answer's plan in force, which is what is saved."""
    export: Callable[[Path, Progress], None] | None = None
    """Writes the file of --export, after any save."""
    saves_scope: bool = False
    """Otherwise the command's scope is for that command only."""

    @classmethod
    def of_last_run(cls, project: Project, views: Sequence[str] = ()) -> "Answer":
        run, as_json = project.runs[-1], project.runs[-1].feature.json
        assert as_json
        return cls(project, run.section, lambda: as_json(run.result), views)

    def shown_views(self, section: Section) -> list[View]:
        chosen = [view for key in self.views for view in section.views if view.key == key]
        return [view for view in chosen or section.views[:1] if len(view)]


@dataclass(frozen=True, eq=False)
class Held:
    """A project that a command starts from, and the files behind it."""

    project: Project
    file: SavedFile | None = None
    """Where it was opened from or saved to."""
    inputs: tuple[Path, ...] = ()
    """The other files that were read, which no output may replace."""

    @property
    def path(self) -> Path | None:
        return self.file.path if self.file else None


@dataclass(frozen=True)
class Front:
    """What runs a command, and hears what happens."""

    tell: Callable[..., None]
    """Takes lines for the analyst that are not the answer."""
    progress: Callable[[str], AbstractContextManager[Progress]] = lambda doing: nullcontext(no_progress)
    """Takes what is being done."""
    may_start_qt: bool = False
    """Only in wqdesk's own process: Qt lasts as long as that does, and belongs to one thread."""
