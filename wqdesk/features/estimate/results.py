"""The results of applying an adopted plan."""

from dataclasses import dataclass
from datetime import datetime

import numpy as np

from wqdesk.data.limits import Limit
from wqdesk.data.panel import Period
from wqdesk.data.parameters import Parameter
from wqdesk.language import Reason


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


@dataclass(frozen=True, eq=False)
class Estimation:
    period: Period
    series: tuple[EstimatedSeries, ...]
    breaches: tuple[Breach, ...] = ()
    """The latest first."""
    inputs_to_check: tuple[Reason, ...] = ()
    notes: tuple[Reason, ...] = ()
