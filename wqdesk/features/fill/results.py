"""A completed record. Its estimates stay in the result, and never join the project's measurements."""

from dataclasses import dataclass

import numpy as np

from wqdesk.data.limits import Limit, Tolerance
from wqdesk.data.named_suspects import Suspect
from wqdesk.data.panel import Period
from wqdesk.data.parameters import Parameter

LIKELY = 0.5
"""The chance from which a breach is called likely."""
POSSIBLE = 0.1


@dataclass(frozen=True)
class FillSettings:
    """The scope says all that there is to choose: a fill runs to its last day."""


@dataclass(frozen=True)
class FilledSeries:
    station: str
    parameter: Parameter
    status: str
    """estimated, too_few, mostly_non_detects or never_varies."""
    limit: Limit | None
    tolerance: Tolerance
    checked: int
    """Measured values that were also estimated, each without its own visit."""
    held: int
    """Those of them that lay in the 90% interval."""
    accuracy: Tolerance | None
    """Nine in ten of those estimates were this close to the measured value."""
    longest_gap: int
    """In periods."""

    @property
    def roughness(self) -> float:
        """The accuracy ÷ the tolerance."""
        return self.accuracy.amount / self.tolerance.amount if self.accuracy else np.nan

    def accuracy_words(self) -> str:
        return self.accuracy.words(self.parameter.unit) if self.accuracy else ""


@dataclass(frozen=True, eq=False)
class Completion:
    period: Period
    steps: np.ndarray
    series: tuple[FilledSeries, ...]
    measured: np.ndarray
    """Periods × series, as are the next four."""
    values: np.ndarray
    """NaN in a gap that cannot be estimated. A censored measurement holds its stand-in."""
    lower: np.ndarray
    upper: np.ndarray
    """An estimate's 90% interval, or what a measurement's results prove."""
    chances: np.ndarray
    """That an estimated period is beyond its limit. NaN where it was measured, or has no limit."""
    years: np.ndarray
    year_periods: np.ndarray
    """How many of each year's periods the record covers."""
    annual_measured: np.ndarray
    """Years × series, as are the next three."""
    annual_means: np.ndarray
    annual_lower: np.ndarray
    annual_upper: np.ndarray
    suspects: tuple[Suspect, ...] = ()

    @property
    def estimated(self) -> np.ndarray:
        return ~self.measured & ~np.isnan(self.values)

    @property
    def censored(self) -> np.ndarray:
        return self.measured & (self.lower < self.upper)
