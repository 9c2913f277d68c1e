"""A monthly series as its departures from the season that it had before a date."""

from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from wqdesk.engine.preparation.gaps import robust_deviations
from wqdesk.engine.regression.censored import Censored, CensoredRegression, inverse_mills_ratio
from wqdesk.engine.years import harmonics

_SAYS_LITTLE = 0.7
"""A limit that the season alone would keep to this often says too little of its month to stand in for a value."""
_LEAST_DEVIATION = 0.003


class Anomalies(NamedTuple):
    """value = season + deviation × anomaly."""

    season: np.ndarray
    deviation: float
    anomaly: Censored
    """NaN in the gaps."""

    def expected(self) -> np.ndarray:
        """The anomalies, with each censored one at its expectation beyond the limit."""
        value, side = self.anomaly
        beyond = np.where(ndtr(-side * value) < _SAYS_LITTLE, side * inverse_mills_ratio(-side * value), np.nan)
        return np.where(side == 0, value, beyond)


def anomalies(y: Censored, months: np.ndarray, before: np.ndarray) -> Anomalies:
    """Fit a mean and a yearly wave to the months `before`, by censored likelihood."""
    design, rows = np.column_stack([np.ones(len(months)), harmonics(months / 12)]), before & ~np.isnan(y.value)
    # Two made-up rows draw the wave towards zero, as a ridge does, so that a short season cannot make it wild.
    with_ridge = Censored(np.append(y.value[rows], [0, 0]), np.append(y.side[rows], [0, 0]))
    regression = CensoredRegression(np.vstack([design[rows], np.eye(3)[1:]]), with_ridge)
    (beta,), (deviation,) = regression.fit(np.ones((1, rows.sum() + 2)))
    season = design @ beta
    if not y.side[rows].any():
        deviation = np.clip(1.2 * robust_deviations((y.value - season)[rows, None])[0], 0.3 * deviation, deviation)
    deviation = max(float(deviation), _LEAST_DEVIATION)
    return Anomalies(season, deviation, Censored((y.value - season) / deviation, y.side))
