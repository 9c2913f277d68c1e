"""A project: the data, the results worked out from it, and the adopted plan."""

from dataclasses import dataclass, field, replace
from datetime import datetime

from wqdesk.analysis.adopt import Adoption
from wqdesk.analysis.classify import Classification
from wqdesk.analysis.comparison import Comparison
from wqdesk.analysis.estimate import Estimation
from wqdesk.analysis.grade import Grading
from wqdesk.analysis.plan import Plan
from wqdesk.analysis.screen import Screening
from wqdesk.analysis.suggest import Suggestion
from wqdesk.data.project_data import ProjectData

Result = Comparison | Plan | Suggestion | Estimation | Grading | Classification | Screening


@dataclass(frozen=True, eq=False)
class Run:
    result: Result
    made: datetime
    fingerprint: str
    """Of the data as it was then."""


@dataclass(frozen=True, eq=False)
class Project:
    data: ProjectData = field(default_factory=ProjectData)
    runs: tuple[Run, ...] = ()
    adoption: Adoption | None = None

    def with_result(self, result: Result, data: ProjectData | None = None) -> "Project":
        """`data` is what the result was worked out from, if the project has moved on since."""
        run = Run(result, datetime.now().replace(microsecond=0), _fingerprint(data or self.data, result))
        return replace(self, runs=(*self.runs, run))

    def is_stale(self, run: Run) -> bool:
        return run.fingerprint != _fingerprint(self.data, run.result)

    def runs_of(self, *kinds: type) -> list[Run]:
        return [run for run in self.runs if isinstance(run.result, kinds)]


def _fingerprint(data: ProjectData, result: Result) -> str:
    return data.fingerprint(by_period=not isinstance(result, Grading | Classification | Screening))
