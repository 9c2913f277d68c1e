"""A project: the data, the set-up, the results worked out from them, and the adopted plans."""

from dataclasses import dataclass, field, replace
from datetime import date, datetime
from typing import Any

from wqdesk.data.data_notes import data_notes
from wqdesk.data.project_data import ProjectData
from wqdesk.data.setup import Setup
from wqdesk.data.setup_checks import setup_digest
from wqdesk.feature import Feature
from wqdesk.language import listed, tr
from wqdesk.project.adoption import Adoption
from wqdesk.project.run import Run, UnreadablePart


@dataclass(frozen=True, eq=False)
class Project:
    data: ProjectData = field(default_factory=ProjectData)
    runs: tuple[Run, ...] = ()
    adoptions: tuple[Adoption, ...] = ()
    """The last is in force. The others stay for the estimates that they issued."""
    unreadable: tuple[UnreadablePart, ...] = ()
    choices: dict[str, Any] = field(default_factory=dict)
    """What a page remembers with the project, as plain values under its feature's key."""

    @property
    def setup(self) -> Setup:
        return self.data.setup

    def with_setup(self, setup: Setup) -> "Project":
        return replace(self, data=self.data.with_setup(setup))

    @property
    def adoption(self) -> Adoption | None:
        return self.adoptions[-1] if self.adoptions and not self.adoptions[-1].replaced else None

    def with_new_adoption(self, adoption: Adoption) -> "Project":
        """The project with this plan in force. A plan is for the future, so the scope loses its last day."""
        data = self.data.with_scope(replace(self.data.scope, last=None))
        earlier = (old for old in self._superseded() if old.issued is not adoption.issued)  # it may be coming back
        return replace(self, data=data, adoptions=(*earlier, adoption))

    def with_adoption_undone(self, before: Adoption | None, last_day: date | None) -> "Project":
        """The project with the plan and the scope's last day from before its last adoption. Issued estimates stay."""
        project = self.with_new_adoption(before) if before else replace(self, adoptions=self._superseded())
        return replace(project, data=self.data.with_scope(replace(self.data.scope, last=last_day)))

    def _superseded(self) -> tuple[Adoption, ...]:
        return tuple(replace(old, replaced=True, fitted=()) for old in self.adoptions if len(old.issued))

    def with_adoption_updated(self, adoption: Adoption) -> "Project":
        return replace(self, adoptions=(*self.adoptions[:-1], adoption))

    def with_result(self, feature: Feature, result: Any, data: ProjectData | None = None) -> "Project":
        """The project with a new run. `data` is what the result was worked out from, if that has changed since."""
        data = data or self.data
        fingerprint, digest = data.fingerprint(feature.depends_on), setup_digest(data.setup, feature.depends_on)
        run = Run(feature, result, datetime.now(), fingerprint, feature.version, data.scope, digest, data_notes(data))
        return replace(self, runs=(*self.runs, run))

    def runs_of(self, feature: Feature) -> list[Run]:
        return [run for run in self.runs if run.feature is feature]

    def data_changed_since(self, run: Run) -> bool:
        return run.fingerprint != self.data.fingerprint(run.feature.depends_on)

    def why_out_of_date(self, run: Run) -> str:
        """Why a run is out of date. Empty if running it again would give the same result."""
        if self.data_changed_since(run):
            return tr("Out of date: the data has changed since this was calculated. Run it again.")
        if run.scope != self.data.scope:
            return tr("This was calculated for another scope: {scope}. Run it again.", scope=run.scope.words(3))
        if run.setup_digest not in ("", setup_digest(self.setup, run.feature.depends_on)):
            return tr("Out of date: the set-up has changed since this was calculated. Run it again.")
        if run.made_with < run.feature.version:
            return tr("Out of date: this was calculated by an earlier wqdesk, whose method has changed. Run it again.")
        return ""

    def unreadable_notice(self) -> str:
        if not self.unreadable:
            return ""
        return tr(
            "These parts of the project cannot be read: {parts}. They are damaged, or need a newer wqdesk. "
            "Everything else is open, and saving keeps them in the file.",
            parts=listed([part.folder for part in self.unreadable]),
        )
