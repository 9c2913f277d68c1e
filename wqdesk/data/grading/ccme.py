"""The CCME water quality index."""

import math
from typing import NamedTuple

import numpy as np

from wqdesk.data.grading.grades import StationIndex
from wqdesk.language import tr_noop

BANDS = {
    "excellent": (95, tr_noop("excellent")),
    "good": (80, tr_noop("good")),
    "fair": (65, tr_noop("fair")),
    "marginal": (45, tr_noop("marginal")),
    "poor": (-math.inf, tr_noop("poor")),
}
"""Where each starts, and its title."""
TOO_FEW = tr_noop("needs four parameters with four visits each")
UNDEFINED = tr_noop("undefined: a failed result or its limit is zero")


class Excursions(NamedTuple):
    """Rows × items."""

    sizes: np.ndarray
    is_least: np.ndarray
    """Marks the failed results that are censored, and so may fail by more."""

    def at(self, rows: np.ndarray) -> "Excursions":
        return Excursions(self.sizes[rows], self.is_least[rows])


def band_of(index: float) -> str | None:
    return next((band for band, (start, _) in BANDS.items() if index >= start), None)


def why_no_index(index: StationIndex) -> str:
    """The untranslated reason."""
    return TOO_FEW if index.at_least is None else UNDEFINED


def excursions(values: np.ndarray, minimum: np.ndarray, maximum: np.ndarray) -> np.ndarray:
    """Each value's excursion: value ÷ limit − 1, inverted for a minimum. Infinite where it divides by zero or less."""
    over = values > maximum
    larger, smaller = np.where(over, values, minimum), np.where(over, maximum, values)
    return np.divide(larger, smaller, out=np.full(len(values), np.inf), where=smaller > 0) - 1


def station_index(station: str, classes: np.ndarray, excursion: Excursions, target: int) -> StationIndex:
    """A station's index, 100 − √(F1² + F2² + F3²) / 1.732.

    F1 is the percentage of parameters that ever fail, F2 that of tests that fail, and F3 = 100·nse / (nse + 1), where
    nse is the summed excursions over the count of tests.
    """
    tested, failed = classes >= 0, classes > target
    parameters, tests, failures = int(tested.any(axis=0).sum()), int(tested.sum()), int(failed.sum())
    if (tested.sum(axis=0) >= 4).sum() < 4:
        return StationIndex(station, parameters, tests, failures, (math.nan, math.nan, math.nan), math.nan)
    nse = float(excursion.sizes.sum()) / tests
    f1, f2 = 100 * int(failed.any(axis=0).sum()) / parameters, 100 * failures / tests
    if math.isinf(nse):
        return StationIndex(
            station, parameters, tests, failures, (f1, f2, math.nan), math.nan, None, _index(f1, f2, 100)
        )
    factors = f1, f2, 100 * nse / (nse + 1)
    at_least = _index(f1, f2, 100) if excursion.is_least.any() else None
    return StationIndex(station, parameters, tests, failures, factors, _index(*factors), None, at_least)


def _index(*factors: float) -> float:
    return max(0.0, 100 - math.hypot(*factors) / 1.732)
