"""The test of each series' slope, and of each parameter's slope over the whole river."""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtr, stdtrit

from wqdesk.engine.trends import FEWEST_STATIONS, LEVEL
from wqdesk.engine.trends.lines import TINY, Lines
from wqdesk.engine.trends.power import detectable_slope, false_discovery_rates
from wqdesk.engine.trends.scatter import long_run_scatter, with_earlier_years

_USUALLY_EVENED = 1.4
"""A station's deviation over that of the stations' mean, on a typical river."""


class Slopes(NamedTuple):
    """Changes a year, on the scale that was fitted. What was not tested has NaN throughout."""

    rate: np.ndarray
    lower: np.ndarray
    upper: np.ndarray
    """The 95% limits. They exclude zero exactly where `p` is under 5%."""
    p: np.ndarray
    detectable: np.ndarray
    """The rate that the record would reveal four times in five. A smaller one could have been missed."""
    q: np.ndarray
    """`p` allowing for the number of tests: the false discovery rate."""

    @property
    def confidence(self) -> np.ndarray:
        """The confidence that the direction is right."""
        return 1 - self.p / 2


class Earlier(NamedTuple):
    """The whole record's residuals and weights, in the years before those that are tested."""

    residuals: np.ndarray
    weights: np.ndarray


def series_slopes(lines: Lines, tested: np.ndarray, group: np.ndarray, earlier: Earlier) -> Slopes:
    """The t test of each series that is marked. Those of one group borrow from each other."""
    rows = np.flatnonzero(tested)
    scatter = long_run_scatter(lines.residuals[rows], lines.weights[rows], lines.fitted_terms[rows], group[rows])
    scatter = with_earlier_years(scatter, earlier.residuals[rows], earlier.weights[rows])
    return _t_tests(len(tested), rows, lines.slope[rows], scatter.variance / lines.information[rows], scatter.freedom)


def river_slopes(lines: Lines, counted: np.ndarray, group: np.ndarray, seasons: np.ndarray, earlier: Earlier) -> Slopes:
    """The test of each group's mean slope, where three of its series are counted.

    The stations' residuals are averaged into one series, so a wet year that they share counts once. The error is at
    least that of a mean of unlike slopes, so a change at a few stations is not one of the river.
    """
    groups = np.flatnonzero(np.bincount(group, counted) >= FEWEST_STATIONS)
    rate, information, terms, disagreement, evened = np.zeros((5, len(groups)))
    residuals, weights = np.zeros((2, len(groups), *lines.weights.shape[1:]))
    of_earlier = np.zeros((2, len(groups), *earlier.weights.shape[1:]))
    for at, one in enumerate(groups):
        rows = np.flatnonzero(counted & (group == one))
        spread = _spread(lines.residuals[rows], lines.weights[rows])
        share = 1 / (np.maximum(spread, np.median(spread) / 2) + TINY)  # a very steady station must not decide alone
        # Each station's seasons are moved to those of the usual station.
        places = np.arange(12) * np.sort(seasons[rows])[len(rows) // 2] // seasons[rows, None]
        moves = (places[..., None] == np.arange(12)) * share[:, None, None]
        residuals[at], weights[at] = ((part[rows] @ moves).sum(axis=0) for part in (lines.residuals, lines.weights))
        usual = np.median(weights[at][weights[at] > 0])
        residuals[at] /= usual
        weights[at] /= usual
        of_earlier[:, at] = [(part[rows] @ moves).sum(axis=0) / usual for part in earlier]
        evened[at] = np.average(spread, weights=share) / (_spread(residuals[at], weights[at]) + TINY)
        pull = share * lines.information[rows]
        information[at], terms[at] = pull.sum() / usual, lines.fitted_terms[rows].mean()
        pull /= pull.sum()
        rate[at] = pull @ lines.slope[rows]
        disagreement[at] = ((pull * (lines.slope[rows] - rate[at])) ** 2).sum() * len(rows) / (len(rows) - 1)
    scatter = long_run_scatter(residuals, weights, terms, np.arange(len(groups)), evened / _USUALLY_EVENED)
    scatter = with_earlier_years(scatter, *of_earlier)
    variance = np.maximum(scatter.variance / information, disagreement)
    return _t_tests(group.max(initial=-1) + 1, groups, rate, variance, scatter.freedom)


def _spread(residuals: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return np.sqrt((residuals**2).sum(axis=(-2, -1)) / weights.sum(axis=(-2, -1)))


def confirmed_by(slopes: Slopes, other: Slopes) -> Slopes:
    """The slopes, with the other test's in their place wherever that finds no trend.

    If it finds the opposite trend, neither is clear, and the limits span both.
    """
    is_opposed = (slopes.p < LEVEL) & (other.p < LEVEL) & (slopes.rate * other.rate < 0)
    found = Slopes(*np.where(other.p >= LEVEL, other, slopes))
    p = np.where(is_opposed, 1, found.p)
    lower = np.where(is_opposed, np.minimum(slopes.lower, other.lower), found.lower)
    upper = np.where(is_opposed, np.maximum(slopes.upper, other.upper), found.upper)
    return found._replace(lower=lower, upper=upper, p=p, q=false_discovery_rates(p))


def _t_tests(count: int, rows: np.ndarray, rate: np.ndarray, variance: np.ndarray, freedom: np.ndarray) -> Slopes:
    error = np.sqrt(variance) + TINY
    margin, p = stdtrit(freedom, 1 - LEVEL / 2) * error, 2 * stdtr(freedom, -np.abs(rate) / error)
    found = np.full((len(Slopes._fields), count), np.nan)
    found[:, rows] = rate, rate - margin, rate + margin, p, detectable_slope(error, freedom), false_discovery_rates(p)
    return Slopes(*found)
