"""90% intervals, sized on the errors that a model made when predicting forward in time."""

from typing import NamedTuple

import numpy as np

COVERAGE = 0.9
_DOUBLING_YEARS = 8.0
"""An estimate's error variance is taken to double this long after the last measurement."""
_POWERS = np.array([0.0, 0.25, 0.5, 0.75, 1.0])


class Calibration(NamedTuple):
    width: float
    level: float
    power: float
    """How the error grows with the estimate: 0 for not at all, 1 for in proportion."""

    def half_width(self, predicted: np.ndarray, years_ahead: np.ndarray) -> np.ndarray:
        size = (0.25 + np.abs(predicted) / self.level) ** self.power
        return self.width * size * np.sqrt(1 + np.maximum(years_ahead, 0) / _DOUBLING_YEARS)


def calibrate(errors: np.ndarray, predicted: np.ndarray, years_ahead: np.ndarray, distinct: int) -> Calibration:
    """`distinct` counts the periods behind the errors, some of which were predicted from several origins."""
    level = float(np.median(np.abs(predicted))) or 1.0
    shapes = np.stack([Calibration(1.0, level, power).half_width(predicted, years_ahead) for power in _POWERS])
    sizes = np.abs(errors) / shapes
    # A conformal quantile, counting two neighbouring periods as one: their errors are correlated.
    quantiles = np.quantile(sizes, min(1.0, COVERAGE * (1 + 2 / distinct)), axis=1)
    # The shape under which the errors are likeliest, for a Laplace distribution.
    best = int((np.log(np.mean(sizes, axis=1) + 1e-300) + np.log(shapes).mean(axis=1)).argmin())
    return Calibration(float(quantiles[best]), level, float(_POWERS[best]))
