"""The mean difference between what was measured after the date and what was expected, with its interval."""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from wqdesk.engine.regression.censored import Censored, inverse_mills_ratio
from wqdesk.engine.statistics import COVERAGE

_HUBER = 1.2
"""A month further than this many deviations from the mean counts as if it were that far."""
_PASSES = 30
_PRIOR_MONTHS = 12
"""The scatter that was learned before the date counts for this many of the months after it."""
_DEGREES = 10
_QUARTER = 3


class Difference(NamedTuple):
    value: float
    deviation: float

    @property
    def interval(self) -> tuple[float, float]:
        """At 90%. Student's t allows for a drift whose size is learned from a few years."""
        margin = float(stdtrit(_DEGREES, (1 + COVERAGE) / 2)) * self.deviation
        return self.value - margin, self.value + margin


def mean_difference(differences: Censored, covariance: np.ndarray, months: np.ndarray) -> Difference:
    """Huber's mean, in which each quarter of the year counts alike. At least one difference must be measured.

    `covariance` is that of the expected values' errors. A censored difference enters by its likelihood: as the value,
    and with the share of a measurement's weight, that give the same slope and curvature.
    """
    value, side = differences
    quarter = months % 12 // _QUARTER
    balance = 1 / np.bincount(quarter)[quarter]
    balance = np.minimum(balance, 2 * np.median(balance))  # or one stray month would stand for a season
    centred = np.eye(len(value)) - 1 / len(value)
    learned = np.trace(centred @ covariance) / (len(value) - 1) if len(value) > 1 else covariance.item()
    mean, scatter = float(np.median(value)), np.sqrt(learned)
    for _ in range(_PASSES):
        margin = np.clip(side * (mean - value) / scatter, -4, 4)
        ratio = inverse_mills_ratio(margin)
        information = np.where(side == 0, 1, ratio * (ratio + margin))
        stand_ins = np.where(side == 0, value, mean + side * scatter * ratio / information)
        distance = np.abs(value - mean) / scatter
        weights = balance * information * np.where((side == 0) | (margin < 0), _HUBER / np.maximum(distance, _HUBER), 1)
        weights /= weights.sum()
        mean = float(weights @ stand_ins)
        squares = np.minimum(distance[side == 0], 2.5) ** 2 * scatter**2
        scatter = np.sqrt((_PRIOR_MONTHS * learned + squares.sum()) / (_PRIOR_MONTHS + len(squares) - 1))
    extra = scatter**2 * (1 / information - 1) + max(scatter**2 - learned, 0)
    return Difference(mean, float(np.sqrt(weights @ covariance @ weights + weights**2 @ extra)))
