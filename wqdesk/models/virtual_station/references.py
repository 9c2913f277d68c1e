"""The reference stations of a virtual station: choosing them, and reading their values safely."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wqdesk.data.panel import Panel, Series
from wqdesk.engine.preparation.gaps import correlation_for_filling, fill_gaps
from wqdesk.engine.statistics.correlation import pearson

COUNT = 3


def best_correlated(correlations: np.ndarray) -> list[int]:
    """Stations from the highest correlation down, leaving out those with none."""
    return [int(index) for index in np.argsort(-correlations, kind="stable") if not np.isnan(correlations[index])]


def choose_references(values: np.ndarray, history: np.ndarray, usable: np.ndarray, least: int) -> list[int]:
    """The three best correlated stations that, together, share enough periods with the target."""
    shared = ~np.isnan(history)
    least = max(least, shared.sum() // 4)
    chosen: list[int] = []
    for station in best_correlated(np.where(usable, pearson(history[:, None], values)[0][0], np.nan)):
        with_it = shared & ~np.isnan(values[:, station])
        if with_it.sum() >= least and len(chosen) < COUNT:
            chosen.append(station)
            shared = with_it
    return chosen


@dataclass(frozen=True, eq=False)
class References:
    stations: tuple[int, ...]
    parameter: int
    r: np.ndarray
    """Each one's correlation with the target in the training years."""
    low: np.ndarray
    high: np.ndarray
    mean: np.ndarray
    deviation: np.ndarray
    between: np.ndarray
    line: np.ndarray
    """The least-squares slopes, then the intercept."""

    @classmethod
    def learn(cls, panel: Panel, history: np.ndarray, stations: Sequence[int], parameter: int) -> "References":
        values = panel.values[:, list(stations), parameter]
        rows = ~np.isnan(history) & ~np.isnan(values).any(axis=1)
        x, y = values[rows], history[rows]
        mean, deviation = x.mean(axis=0), np.where(np.ptp(x, axis=0) > 0, x.std(axis=0), 1.0)
        slopes = np.linalg.lstsq((x - mean) / deviation, y - y.mean(), rcond=1e-10)[0] / deviation
        return cls(
            tuple(stations),
            parameter,
            pearson(history[:, None], values)[0][0],
            x.min(axis=0),
            x.max(axis=0),
            mean,
            deviation,
            correlation_for_filling((x - mean) / deviation),
            np.append(slopes, y.mean() - mean @ slopes),
        )

    @property
    def series(self) -> tuple[Series, ...]:
        return tuple((station, self.parameter) for station in self.stations)

    def measured(self, panel: Panel) -> np.ndarray:
        return panel.values[:, list(self.stations), self.parameter]

    def complete(self, panel: Panel) -> np.ndarray:
        return ~np.isnan(self.measured(panel)).any(axis=1)

    def filled(self, panel: Panel) -> np.ndarray:
        """A missing reference is inferred from the others. With all of them missing, the period stays NaN."""
        values = self.measured(panel)
        gaps = np.isnan(values)
        if not gaps.any():
            return values
        inferred = fill_gaps((values - self.mean) / self.deviation, self.between)[0] * self.deviation + self.mean
        return np.where(gaps & ~gaps.all(axis=1, keepdims=True), inferred, values)

    def scaled(self, panel: Panel) -> np.ndarray:
        """Eq. 17, clipped to the training range, outside which a network's output means nothing."""
        span = np.where(self.high > self.low, self.high - self.low, 1.0)
        return np.clip((self.filled(panel) - self.low) / span, 0, 1)

    def event(self, panel: Panel) -> np.ndarray:
        """What clipping hides: a rise that most references share carries through; one station's outlier does not."""
        values = self.filled(panel)
        # In standard deviations, or a large station's excess would meet a small station's slope.
        excess = np.nan_to_num(values - np.clip(values, self.low, self.high)) / self.deviation
        return np.median(excess, axis=1) * (self.line[:-1] @ self.deviation)

    def outside(self, panel: Panel) -> np.ndarray:
        values = self.measured(panel)
        return np.any((values < self.low) | (values > self.high), axis=1)

    def extrapolation(self, panel: Panel) -> np.ndarray:
        """Σ |slope| · |excess over the training range|: how far the references could carry a least-squares estimate."""
        values = self.measured(panel)
        excess = np.nan_to_num(values - np.clip(values, self.low, self.high))
        return np.abs(excess) @ np.abs(self.line[:-1])

    def gap_variance(self, panel: Panel) -> np.ndarray:
        """The variance that inferring the missing references adds to a least-squares estimate."""
        variance = fill_gaps((self.measured(panel) - self.mean) / self.deviation, self.between)[1]
        return (np.sqrt(variance) @ np.abs(self.line[:-1] * self.deviation)) ** 2
