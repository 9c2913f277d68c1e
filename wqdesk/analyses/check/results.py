"""What a check finds."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal, get_args

import numpy as np

from wqdesk.analyses.estimates.results import Breach
from wqdesk.data.limits import Limit
from wqdesk.language import Reason

Kind = Literal[
    "station",
    "parameter",
    "conflict",
    "date",
    "unit",
    "copy",
    "fault",
    "event",
    "suspect",
    "class",
    "breach",
    "unread",
    "position",
    "missing_visit",
    "missing_parameter",
    "detection_limit",
    "usual_breach",
    "lower_class",
    "better_class",
    "new_station",
    "new_parameter",
    "converted",
    "missing_result",
    "decided",
]
RANKED: tuple[Kind, ...] = get_args(Kind)
"""What would spoil the record comes first, then what happened in the river, then the routine."""
_FIRST_NEWS = RANKED.index("usual_breach")


@dataclass(frozen=True, eq=False)
class History:
    """The results of a finding's series, for its chart."""

    unit: str
    limit: Limit | None
    times: np.ndarray
    values: np.ndarray
    is_censored: np.ndarray
    is_new: np.ndarray
    """For a sensor's fault, it marks the faulty readings alone."""


@dataclass(frozen=True, eq=False)
class Finding:
    kind: Kind
    detail: Reason
    stations: tuple[str, ...] = ()
    parameters: tuple[str, ...] = ()
    time: datetime | None = None
    source: str = ""
    """The file and the cell."""
    result_id: int | None = None
    history: History | None = None
    meant: float | None = None
    """What a suspect result would be without a slip of its decimal point."""
    readings: np.ndarray | None = None
    """The ids of all the readings of a sensor's fault, of which `result_id` is the first."""

    @property
    def result_ids(self) -> list[int]:
        if self.readings is not None:
            return list(self.readings.tolist())
        return [] if self.result_id is None else [self.result_id]

    @property
    def needs_action(self) -> bool:
        return RANKED.index(self.kind) < _FIRST_NEWS


@dataclass(frozen=True)
class Question:
    """A new name that may stand for a known station or parameter."""

    kind: Literal["station", "parameter"]
    name: str
    choices: tuple[str, ...]
    """The known names, the likeliest first."""
    why: Reason
    """What it shares with the first."""
    is_likely: bool = True
    """Whether its first choice has more than a weak likeness of name, or has values like its own."""


@dataclass(frozen=True)
class Conflict:
    """Two values for one sample. Each is as the laboratory wrote it, with its file and cell."""

    station: str
    parameter: str
    unit: str
    time: datetime
    new: str
    new_source: str
    held: str
    held_source: str


@dataclass(frozen=True, eq=False)
class Check:
    files: tuple[str, ...]
    """The names of the new ones. Empty where the latest month of the record was checked."""
    results: int
    """How many are new."""
    repeated: int
    """How many the record already held."""
    stations: tuple[str, ...]
    span: tuple[datetime, datetime] | None
    """The first and the last new result's time."""
    findings: tuple[Finding, ...]
    """In the order of RANKED."""
    conflicts: tuple[Conflict, ...] = ()
    breaches: tuple[Breach, ...] = ()
    judged: int = 0
    """How many new results could be judged against a limit."""
    notes: tuple[Reason, ...] = ()
    """What could not be judged."""
    open_questions: int = 0
    """How many the analyst had still to answer."""

    @property
    def to_act_on(self) -> list[Finding]:
        return [one for one in self.findings if one.needs_action]

    @property
    def suspect_ids(self) -> list[int]:
        return [key for one in self.of_kind("suspect") for key in one.result_ids]

    def of_kind(self, *kinds: Kind) -> list[Finding]:
        return [one for one in self.findings if one.kind in kinds]
