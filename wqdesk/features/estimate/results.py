"""The results of applying an adopted plan."""

from dataclasses import dataclass, field
from datetime import datetime

import numpy as np

from wqdesk.data.limits import Limit
from wqdesk.data.panel import Period
from wqdesk.data.parameters import Parameter
from wqdesk.features.estimate.chances import breach_chances
from wqdesk.language import Reason
from wqdesk.project.adoption import FILL


@dataclass(frozen=True)
class Breach:
    """One measured sample that is proved to be beyond its limit."""

    station: str
    parameter: Parameter
    time: datetime
    result: str
    """As the laboratory wrote it."""
    limit: Limit
    is_check: bool
    """It was taken at a closed station."""


@dataclass(frozen=True, eq=False)
class EstimatedSeries:
    station: str
    parameter: Parameter
    model: str
    limit: Limit | None
    steps: np.ndarray
    predicted: np.ndarray
    """NaN where it is withheld."""
    lower: np.ndarray
    upper: np.ndarray
    warnings: tuple[tuple[Reason, ...], ...]
    checks: np.ndarray
    """The mean of the check samples at the closed station. NaN where there is none, or it is censored."""
    check_texts: tuple[str, ...]
    """Each check sample as the laboratory wrote it."""
    review: Reason | None = None
    """Why the plan needs review, if it does."""
    earlier: np.ndarray = field(default_factory=lambda: np.zeros(0))
    """What was measured in the periods that lead up to the first, for its chart."""

    @property
    def sampled(self) -> np.ndarray:
        """The periods in which a sample audits the estimate that was made without it."""
        return np.array(list(map(bool, self.check_texts)), bool)

    @property
    def chances(self) -> np.ndarray:
        """That each period with no sample is beyond the limit."""
        if self.limit is None:
            return np.full(len(self.steps), np.nan)
        return np.where(self.sampled, np.nan, breach_chances(self.limit, self.predicted, self.lower, self.upper))


@dataclass(frozen=True, eq=False)
class Estimation:
    period: Period
    series: tuple[EstimatedSeries, ...]
    breaches: tuple[Breach, ...] = ()
    """The latest first."""
    inputs_to_check: tuple[Reason, ...] = ()
    notes: tuple[Reason, ...] = ()
    visit_gains: dict[str, float] = field(default_factory=dict)
    """In a programme, by the code of each station that the next month's calendar skips: the share of the expected
    error in all the annual means that a full sample there would remove."""

    @property
    def last_step(self) -> int:
        return max(int(series.steps[-1]) for series in self.series)

    @property
    def is_programme(self) -> bool:
        return self.series[0].model == FILL
