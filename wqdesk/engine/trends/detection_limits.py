"""Keeping a change of detection limit from making a trend, whether or not the file marks its non-detects."""

from typing import NamedTuple

import numpy as np

from wqdesk.engine.regression.censored import Censored

_LEAST_SHARE = 0.25
"""Of a year's results: so many at one floor or under one limit show the laboratory's practice, not one odd sample."""
_FEWEST_PILED = 3
_FEWEST_AT_FLOOR = 6
_PILE_RATIO = 2
"""A floor holds this many times as many results as any other value does in its years. Rounding alone does not."""
_PASSING_PILE_RATIO = 4
"""The same, for a floor that never lasts into the next year. Rounding piles up in some year of a long record."""
_FEWEST_STEPS = 4
"""A floor has moved if the series goes down to half of it, or takes this many distinct values under its limit."""
_LEAST_DETECTED = 0.2
_FAR_UNDER = np.log(2)
"""Half a limit, as values with a true zero are logarithms here."""
_FEWEST_YEARS_SEEN = 4
_FEWEST_IN_YEAR = 4


def unmarked_limits(series: np.ndarray, years: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """For each result that is likely a non-detect written as a plain number, the limit that it lies under. Else NaN.

    Measured values thin out towards their lowest, so a pile on a year's lowest value is a floor: a limit, or half of
    one. It matters only in a series whose floor moves. Results are in order of series and time.
    """
    measured = np.where((low == high) & (low > 0), low, np.inf)
    starts_a_year = np.append(True, (series[1:] != series[:-1]) | (years[1:] != years[:-1]))
    year = np.cumsum(starts_a_year) - 1
    floor = np.minimum.reduceat(measured, np.flatnonzero(starts_a_year))[year]
    on_floor = np.isfinite(floor) & (measured == floor)
    is_piled = (np.bincount(year, on_floor) >= np.maximum(_LEAST_SHARE * np.bincount(year), _FEWEST_PILED))[year]
    # The least that each series has reported, whether measured or as the limit of a non-detect.
    starts = np.flatnonzero(np.diff(series, prepend=-1))
    least = np.repeat(np.minimum.reduceat(np.where(high > 0, high, np.inf), starts), np.diff(starts, append=len(high)))
    limits = np.full(len(low), np.nan)
    for one in np.unique(series[is_piled]):
        own = slice(*np.searchsorted(series, [one, one + 1]))
        values, floors = measured[own], floor[own]
        found = _limits_of_floors(values[is_piled[own]], floors[is_piled[own]], year[own][is_piled[own]])
        has_halved = max(found, default=0) >= 1.999 * least[own.start]
        if has_halved or len(np.unique(values[values < max(found.values(), default=0)])) >= _FEWEST_STEPS:
            for level, limit in found.items():
                limits[own][(values == level) & (floors == level)] = limit
    return limits


def _limits_of_floors(values: np.ndarray, floors: np.ndarray, years: np.ndarray) -> dict[float, float]:
    """By each floor that holds more results than rounding would put there: the limit that they lie under."""
    found = {}
    for level in np.unique(floors).tolist():
        own = values[(floors == level) & np.isfinite(values)]
        distinct, counts = np.unique(own, return_counts=True)
        ratio = _PILE_RATIO if (np.diff(years[floors == level]) == 1).any() else _PASSING_PILE_RATIO
        if counts[0] >= max(ratio * counts[1:].max(initial=0), _FEWEST_AT_FLOOR):
            # Half a limit lies under the next value that was reported, and so does the limit itself.
            found[level] = distinct[1:].min(initial=2 * level)
    return found


class AtCommonLimit(NamedTuple):
    values: Censored
    enough: np.ndarray
    """By series: whether enough is left to test."""
    hidden: np.ndarray
    """By value: whether it is under a limit that was passed over, or in a year that mostly is. It shows no level."""


def at_common_limit(y: Censored) -> AtCommonLimit:
    """Each series with all that lies under its highest limit read as under it.

    The result is then the same whichever of its limits was in force. A limit that would leave under a fifth of the
    values is passed over, and its non-detects count only by their likelihood. Values are series × years × seasons.
    """
    present, below = ~np.isnan(y.value), y.side < 0
    value, side, enough = y.value.copy(), y.side.copy(), np.ones(len(present), bool)
    rows = np.flatnonzero(y.side.any(axis=(1, 2)))
    hidden = np.zeros(present.shape, bool)
    if not len(rows):
        return AtCommonLimit(y, enough, hidden)
    present, below, own = present[rows], below[rows], value[rows]
    counts = present.sum(axis=2)
    limits = np.where(below, own, np.inf).min(axis=2)
    limits[(below.sum(axis=2) < np.minimum(_LEAST_SHARE * counts, 2)) | np.isinf(limits)] = -np.inf
    detects = np.sort(np.where(present & ~below, own, -np.inf).reshape(len(rows), -1), axis=1)
    highest_useful = detects[np.arange(len(rows)), -np.ceil(_LEAST_DETECTED * counts.sum(axis=1)).astype(int)]
    lowest = np.where(np.isinf(limits), np.inf, limits).min(axis=1)
    # The lowest limit is passed over too, if it would leave no test and enough was measured far under it.
    measured_under = (np.isfinite(detects) & (detects < lowest[:, None] - _FAR_UNDER)).sum(axis=1)
    measured_over = (present & ~below & (own > lowest[:, None, None])).sum(axis=2)
    lowest[(measured_under >= _LEAST_DETECTED * counts.sum(axis=1)) & ~_has_good_year(measured_over, counts)] = -np.inf
    common = np.where(limits <= np.maximum(highest_useful, lowest)[:, None], limits, -np.inf).max(axis=1)
    under = own <= common[:, None, None]
    value[rows], side[rows] = np.where(under, common[:, None, None], own), np.where(under, -1, side[rows])

    measured = (present & (side[rows] == 0)).sum(axis=2)
    years_seen = ((counts > 0) & (limits <= common[:, None])).sum(axis=1)
    has_enough = measured.sum(axis=1) >= np.maximum(_LEAST_DETECTED * counts.sum(axis=1), _FEWEST_IN_YEAR)
    enough[rows] = (has_enough | _has_good_year(measured, counts)) & (years_seen >= _FEWEST_YEARS_SEEN)
    passed_over = below & (own > np.maximum(highest_useful, common)[:, None, None])
    is_hidden_year = (2 * passed_over.sum(axis=2) > counts) & (limits > common[:, None])
    hidden[rows] = passed_over | is_hidden_year[..., None]
    return AtCommonLimit(Censored(value, side), enough, hidden)


def _has_good_year(measured: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """By series: whether most of one year's values are measured. The counts are series × years."""
    return np.asarray(((2 * measured > counts) & (measured >= _FEWEST_IN_YEAR)).any(axis=1))
