"""Comparing a station with those above it, visit by visit.

A comparison is known only between bounds where a result is a non-detect, or where branches mix in unknown shares.
Arrays of bounds have the least in their first row, and the most in their second.
"""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from wqdesk.engine.statistics.correlation import serial_inflation

MOST_DAYS_APART = 15
_USUAL, _FIRM = 0.9, 0.99
_MOST_PERSISTENCE = 0.8
_FEWEST_EACH_SIDE = 6
_FLOW_CLASSES = (0.5, 0.75, 0.9, 0.97, 0.99, 0.997)
"""The quantiles of daily flow that divide them. They are finest in the floods, which carry most of a load."""


class Median(NamedTuple):
    least: float
    most: float
    """What the bounds leave open. They are equal where enough values are exact."""
    lower: float
    upper: float
    """Its 90% interval."""
    firm: int
    """1 if its 99% interval is above zero, −1 if that is below zero, and otherwise 0."""


def same_visits(days: np.ndarray, others: np.ndarray) -> np.ndarray:
    """For each day, its place among the other days if each is the other's nearest and they are close. Else −1."""

    def nearest(some: np.ndarray, among: np.ndarray) -> np.ndarray:
        return np.searchsorted((among[1:] + among[:-1]) / 2, some)

    found = nearest(days, others)
    is_mutual = nearest(others, days)[found] == np.arange(len(days))
    return np.where(is_mutual & (np.abs(others[found] - days) <= MOST_DAYS_APART), found, -1)


def mixed(branches: np.ndarray, water: np.ndarray) -> np.ndarray:
    """The bounds of the concentration once the branches have mixed. `branches` is 2 × branches × visits.

    Where their `water` is not known, the mixture lies between the lowest branch and the highest.
    """
    total = water.sum(axis=0)
    weighted = (np.where(water > 0, branches, 0) * water).sum(axis=1) / np.where(total > 0, total, np.nan)
    return np.where(total > 0, weighted, [branches[0].min(axis=0), branches[1].max(axis=0)])


def log_ratios(below: np.ndarray, above: np.ndarray) -> np.ndarray:
    """The bounds of ln(below / above). Two non-detects leave it wholly open."""
    with np.errstate(divide="ignore", invalid="ignore"):
        logs = np.log(below) - np.log(above[::-1])
    return np.where(np.isnan(logs), [[-np.inf], [np.inf]], logs)


def by_month(bounds: np.ndarray, months: np.ndarray) -> np.ndarray:
    """The bounds of each month's mean, so that a busy month counts once."""
    month = np.unique(months, return_inverse=True)[1]
    return np.array([np.bincount(month, end) for end in bounds]) / np.bincount(month)


def median_of(bounds: np.ndarray) -> Median:
    """The median of values in order of time. Its intervals are the sign test's, widened where values persist."""
    (low, high), count = np.sort(bounds, axis=1), bounds.shape[1]
    least, most = (float(end[(count - 1) // 2] + end[count // 2]) / 2 for end in (low, high))
    inflation = serial_inflation((bounds[0] > most) * 1.0 - (bounds[1] < least), _MOST_PERSISTENCE)

    def interval(coverage: float) -> tuple[float, float]:
        rank = int((count + 1 - NormalDist().inv_cdf((1 + coverage) / 2) * np.sqrt(count * inflation)) // 2)
        return (float(low[rank - 1]), float(high[-rank])) if rank > 0 else (-np.inf, np.inf)

    firm = interval(_FIRM)
    return Median(least, most, *interval(_USUAL), (firm[0] > 0) - (firm[1] < 0))


def mean_of(bounds: np.ndarray, months: np.ndarray) -> tuple[float, float, float]:
    """A mean in which the year's quarters count alike, and its 90% interval. The bounds must be finite."""
    weights = _by_quarter(months)
    middle, count = bounds.mean(axis=0), len(months)
    departures = middle - weights @ middle
    inflation = serial_inflation(departures, _MOST_PERSISTENCE)
    deviation = np.sqrt(inflation * weights**2 @ departures**2 * count / (count - 1))
    from scipy.special import stdtrit  # reading the command line does without SciPy

    margin = stdtrit(max(count / inflation - 1, 2), (1 + _USUAL) / 2) * deviation
    return float(weights @ middle), float(weights @ bounds[0] - margin), float(weights @ bounds[1] + margin)


def flow_weights(flows: np.ndarray, months: np.ndarray, daily: np.ndarray) -> np.ndarray:
    """By visit: a factor that makes each class of flow count in `mean_of` by its share of the `daily` flows.

    A class without a visit joins the one under it.
    """
    sampled, month, counts = np.unique(months, return_inverse=True, return_counts=True)
    shares = (_by_quarter(sampled) / counts)[month]
    edges = np.quantile(daily, _FLOW_CLASSES)
    edges = edges[np.unique(np.searchsorted(edges, flows))[1:] - 1]
    of_visit = np.searchsorted(edges, flows)
    days = np.bincount(np.searchsorted(edges, daily), minlength=len(edges) + 1) / len(daily)
    return (days / np.bincount(of_visit, shares))[of_visit]


def start_of_rise(bounds: np.ndarray, size: float) -> int | None:
    """The place from which the values have mostly been over half of `size`, if they were clearly under that before."""
    votes = (bounds[0] > size / 2) * 1 - (bounds[1] < size / 2)
    start = int(np.argmax(np.cumsum(votes[::-1])[::-1]))
    if min(start, len(votes) - start) < _FEWEST_EACH_SIDE:
        return None
    return start if median_of(bounds[:, :start]).upper < size / 2 else None


def _by_quarter(months: np.ndarray) -> np.ndarray:
    """The months' shares, such that the year's quarters count alike."""
    quarter = months % 12 // 3
    weights = 1 / np.bincount(quarter)[quarter]
    return weights / weights.sum()
