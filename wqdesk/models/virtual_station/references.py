"""The reference stations of a virtual station: choosing them, and reading their values safely."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wqdesk.data.panel import Panel, Series
from wqdesk.engine.preparation.gaps import correlation_for_filling, fill_gaps, zero_filled
from wqdesk.engine.statistics.correlation import pearson
from wqdesk.models.virtual_station.stand_ins import measured_only

VERSION = 4
"""Raise it whenever the same data would give other references, usable inputs or validation periods."""
REFERENCE_COUNT = 3


def best_correlated(correlations: np.ndarray) -> list[int]:
    """Stations from the highest correlation down, leaving out those with none."""
    return [int(index) for index in np.argsort(-correlations, kind="stable") if not np.isnan(correlations[index])]


def measured_correlations(panel: Panel, measured: np.ndarray, parameter: int) -> tuple[np.ndarray, np.ndarray]:
    """Each station's R with the target's `measured` values, and its count of pairs. No stand-in takes part."""
    at = np.s_[:, :, parameter]
    values = measured_only(panel.values[at], panel.bounds.at(at)) if panel.has_censored_values else panel.values[at]
    r, pairs = pearson(measured[:, None], values)
    return r[0], pairs[0]


def wanted_in_common(periods: int, least: int) -> int:
    """How many of a target's training periods its references should share: a quarter, and `least`."""
    return max(least, periods // 4)


def choose_references(values: np.ndarray, history: np.ndarray, correlations: np.ndarray, least: int) -> list[int]:
    """The three best correlated stations that together share `least` of the target's periods.

    A station whose correlation is NaN is not chosen.
    """
    shared = ~np.isnan(history)
    chosen: list[int] = []
    for station in best_correlated(correlations):
        shared_with_it = shared & ~np.isnan(values[:, station])
        if shared_with_it.sum() >= least and len(chosen) < REFERENCE_COUNT:
            chosen.append(station)
            shared = shared_with_it
    return chosen


@dataclass(frozen=True, eq=False)
class References:
    """What the training years say of each reference."""

    stations: tuple[int, ...]
    parameter: int
    r: np.ndarray
    """The correlation with the target, on the periods in which neither is censored."""
    low: np.ndarray
    high: np.ndarray
    mean: np.ndarray
    deviation: np.ndarray
    correlation: np.ndarray
    """Among the references."""
    slopes: np.ndarray
    """Of the target's least-squares line on them, as is the intercept."""
    intercept: float

    @classmethod
    def learn(
        cls, panel: Panel, history: np.ndarray, stations: Sequence[int], parameter: int, r: np.ndarray
    ) -> "References":
        values = panel.values[:, list(stations), parameter]
        rows = ~np.isnan(history) & ~np.isnan(values).any(axis=1)
        x, y = values[rows], history[rows]
        mean = x.mean(axis=0)
        deviation = np.where(np.ptp(x, axis=0) > 0, x.std(axis=0), 1.0)
        standardised = (x - mean) / deviation
        slopes = np.linalg.lstsq(standardised, y - y.mean(), rcond=1e-10)[0] / deviation
        return cls(
            stations=tuple(stations),
            parameter=parameter,
            r=r,
            low=x.min(axis=0),
            high=x.max(axis=0),
            mean=mean,
            deviation=deviation,
            correlation=correlation_for_filling(standardised),
            slopes=slopes,
            intercept=float(y.mean() - mean @ slopes),
        )

    @property
    def series(self) -> tuple[Series, ...]:
        return tuple((station, self.parameter) for station in self.stations)

    def measured(self, panel: Panel) -> np.ndarray:
        """Periods × references."""
        return panel.values[:, list(self.stations), self.parameter]

    def complete(self, panel: Panel) -> np.ndarray:
        """The periods in which every reference has a value."""
        return ~np.isnan(self.measured(panel)).any(axis=1)

    def outside(self, panel: Panel) -> np.ndarray:
        """The periods in which a reference is outside its training range."""
        return np.any(self._excess(self.measured(panel)) != 0, axis=1)

    def filled(self, panel: Panel) -> np.ndarray:
        """A missing reference is inferred from the others. With all of them missing, the period stays NaN."""
        values = self.measured(panel)
        gaps = np.isnan(values)
        if not gaps.any():
            return values
        inferred = fill_gaps((values - self.mean) / self.deviation, self.correlation)[0] * self.deviation + self.mean
        return np.where(gaps & ~gaps.all(axis=1, keepdims=True), inferred, values)

    def scaled(self, panel: Panel) -> np.ndarray:
        """(x − low) / (high − low), paper A's Eq. 17. It is clipped to 0 to 1, the range of the training."""
        span = np.where(self.high > self.low, self.high - self.low, 1.0)
        return np.clip((self.filled(panel) - self.low) / span, 0, 1)

    def shared_excess(self, panel: Panel) -> np.ndarray:
        """The effect on the target of what `scaled` clips off: median(excess / deviation) · Σ slope·deviation.

        A rise that most references share carries through, and one station's outlier does not. Standard deviations
        keep a large station's excess from being multiplied by a small station's slope.
        """
        excess = self._excess(self.filled(panel)) / self.deviation
        return np.median(excess, axis=1) * (self.slopes @ self.deviation)

    def extrapolation(self, panel: Panel) -> np.ndarray:
        """Σ |slope|·|excess|: how far values beyond the training range could move a least-squares estimate."""
        return np.abs(self._excess(self.measured(panel))) @ np.abs(self.slopes)

    def gap_variance(self, panel: Panel) -> np.ndarray:
        """(Σ |slope|·σ)²: the most that inferring missing references, each ± σ, adds to an estimate's variance."""
        variance = fill_gaps((self.measured(panel) - self.mean) / self.deviation, self.correlation)[1]
        return (np.sqrt(variance) @ np.abs(self.slopes * self.deviation)) ** 2

    def _excess(self, values: np.ndarray) -> np.ndarray:
        """How far each value lies beyond its training range. It is zero within it, and for a gap."""
        return zero_filled(values - np.clip(values, self.low, self.high))
