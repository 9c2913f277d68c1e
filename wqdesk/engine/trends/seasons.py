"""One value for each season of each year, from samples taken at any times."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wqdesk.engine.preparation.gaps import column_medians
from wqdesk.engine.regression.censored import has_information
from wqdesk.engine.years import SECONDS_IN_YEAR
from wqdesk.runtime.progress import Progress, no_progress

_SEASON_MONTHS = np.array([1, 2, 3, 4, 6, 12])
_STEADY_RATIO = 1.25
"""Sampling is steady if no year has this many times more samples in a typical season than another year has."""
_MOVE_DAYS = 20
_MOVE_SCORE = 0.9
"""Visits have moved if their day in a season drifts this far, and χ² is this many deviations over its mean. Visits on
random days do so one time in seven, which costs only shorter seasons."""


class SeasonalValues(NamedTuple):
    low: np.ndarray
    """Series × years × 12, NaN where there is no value. A series with four seasons uses the first four columns."""
    high: np.ndarray
    years: np.ndarray
    """The calendar years in which any series was sampled."""
    seasons: np.ndarray
    """Each series' seasons in a year: 12, 6, 4, 3, 2 or 1."""
    thinned: np.ndarray
    """Whether samples of each series were passed over."""
    times: np.ndarray
    """By value: when it was sampled, as a decimal year."""
    conditions: np.ndarray
    """Conditions × the shape of `low`: each value's. NaN where it is unknown."""
    moved: np.ndarray
    """Whether any condition of each series drifts by more than 1 over its record."""


def seasonal_values(
    series: np.ndarray,
    times: np.ndarray,
    low: np.ndarray,
    high: np.ndarray,
    series_count: int,
    progress: Progress = no_progress,
    conditions: Sequence[np.ndarray] = (),
) -> SeasonalValues:
    """Each series' value in each season. `series` numbers each sample's series from 0. Samples may come in any order.

    `conditions` are such as each sample's hour or depth, scaled so that a difference under 1 does not matter. They are
    NaN where they are unknown.

    A median of several samples is distributed differently from one sample, so medians are taken only where sampling
    is steady and nothing is censored. Otherwise one sample stands for each season. Where the visits have moved within
    their season, it is shortened until they have not, so that March is never compared with August.
    """
    usable = has_information(low, high)
    series, times, low, high = series[usable].astype(np.intp), times[usable], low[usable], high[usable]
    taken_in = np.reshape(conditions, (len(conditions), len(usable)))[:, usable]
    years, year, month = _calendar(times)
    shape = (series_count, len(years), 12)
    january = (series * len(years) + year) * 12
    season_months = _season_months(_counts(january + month, shape) > 0)
    values, thinned = np.full((3 + len(conditions), *shape), np.nan), np.zeros(series_count, bool)
    pending = np.ones(series_count, bool)
    while pending.any():
        progress(0)
        rows = slice(None) if pending.all() else np.flatnonzero(pending[series])
        season, into = np.divmod(month[rows], season_months[series[rows]])
        offset = (times[rows] - (times[rows].astype("datetime64[M]") - into)) / np.timedelta64(1, "s")
        own, own_thinned = _one_a_season(
            january[rows] + season, low[rows], high[rows], np.vstack([offset, taken_in[:, rows]]), shape
        )
        values[:, pending], thinned[pending] = own[:, pending], own_thinned[pending]
        pending &= season_months > 1
        pending[pending] = _has_moved(own[2, pending] / 86400, years)
        season_months[pending] = _SEASON_MONTHS[np.searchsorted(_SEASON_MONTHS, season_months[pending]) - 1]
    moved = np.zeros(series_count, bool)
    for condition in values[3:]:
        moved |= _drift(condition, years) > 1
    sampled = years[:, None] + np.arange(12) * season_months[:, None, None] / 12 + values[2] / SECONDS_IN_YEAR
    return SeasonalValues(values[0], values[1], years, 12 // season_months, thinned, sampled, values[3:], moved)


def _one_a_season(
    cell: np.ndarray, low: np.ndarray, high: np.ndarray, about: np.ndarray, shape: tuple[int, ...]
) -> tuple[np.ndarray, np.ndarray]:
    """Each cell's low, high, and rows of `about`, and whether each series was thinned.

    `about` holds each sample's offset, which is the seconds into its season, and then its conditions.
    """
    counts, series = _counts(cell, shape), cell // max(shape[1] * 12, 1)
    values = np.full((2 + len(about), counts.size), np.nan)
    values[:, cell] = low, high, *about
    crowded = counts.max(axis=(1, 2), initial=0) > 1
    thinned = np.zeros(shape[0], bool)
    if crowded.any():
        censored = np.bincount(series[low < high], minlength=shape[0]) > 0
        thinned = crowded & (censored | ~_steady(counts))
        rows = np.flatnonzero((crowded & ~thinned)[series])
        lower, upper = (rows[middle] for middle in _middle_rows(cell[rows], low[rows]))
        values[:2, cell[lower]] = (low[lower] + low[upper]) / 2
        for place, own in enumerate(about, 2):
            values[place, cell[lower]] = np.bincount(cell, own)[cell[lower]] / counts.ravel()[cell[lower]]

        rows = np.flatnonzero(thinned[series])
        rows = rows[_nearest_usual_time(cell[rows], about[0, rows], counts)]
        values[:, cell[rows]] = low[rows], high[rows], *about[:, rows]
    return values.reshape(len(values), *shape), thinned


def _has_moved(days: np.ndarray, years: np.ndarray) -> np.ndarray:
    """Whether each series' day of sampling drifts with the years. `days` is series × years × seasons.

    χ² = Σ(n − 1)r² over the seasons, where r correlates the day with the year. Opposite moves do not cancel.
    """
    count, (time, day) = (~np.isnan(days)).sum(axis=1, keepdims=True), _centred(years, days)
    product, time_squares, day_squares = (time * day).sum(axis=1), (time**2).sum(axis=1), (day**2).sum(axis=1)
    varies = (time_squares > 0) & (day_squares > count[:, 0])  # by more than a leap day
    scores = (count[:, 0] - 1) * product**2 / np.where(varies, time_squares * day_squares, np.inf)
    span, seasons = time.max(axis=1, initial=0) - time.min(axis=1, initial=0), varies.sum(axis=1)
    is_far = (np.abs(product) * span > _MOVE_DAYS * time_squares).any(axis=1)
    return np.asarray(is_far & (scores.sum(axis=1) > seasons + _MOVE_SCORE * np.sqrt(2 * seasons)))


def _drift(condition: np.ndarray, years: np.ndarray) -> np.ndarray:
    """How far a condition moves over each series' record, along a line fitted within the seasons."""
    time, departure = _centred(years, condition)
    slope = (time * departure).sum(axis=(1, 2)) / np.maximum((time**2).sum(axis=(1, 2)), 1)
    return np.abs(slope) * (time.max(axis=(1, 2), initial=0) - time.min(axis=(1, 2), initial=0))


def _centred(years: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The years and the values, each less its season's mean, as series × years × seasons. 0 where there is no value."""
    present = ~np.isnan(values)
    both = np.where(present, np.broadcast_arrays(years[:, None], values), 0)
    means = both.sum(axis=2, keepdims=True) / np.maximum(present.sum(axis=1, keepdims=True), 1)
    time, value = np.where(present, both - means, 0)
    return time, value


def _calendar(times: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The distinct years, and each time's place among them and its month from 0."""
    year, month = np.divmod(times.astype("datetime64[M]").astype(np.int64), 12)
    first = year.min(initial=0)
    present = np.bincount(year - first) > 0
    return np.flatnonzero(present) + first + 1970, (np.cumsum(present) - 1)[year - first], month


def _counts(cell: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    return np.bincount(cell, minlength=int(np.prod(shape))).reshape(shape)


def _season_months(sampled: np.ndarray) -> np.ndarray:
    """The length of each series' season: the usual wait between samples in the sparsest quarter of its years."""
    series_count, year_count, _ = sampled.shape
    if not year_count:
        return np.ones(series_count, int)
    series, month = np.nonzero(sampled.reshape(series_count, -1))
    follows = np.flatnonzero(series[1:] == series[:-1])
    waits = np.full((series_count, year_count * 12), np.nan)
    waits[series[follows], month[follows]] = month[follows + 1] - month[follows]
    yearly = column_medians(waits.reshape(-1, 12).T).reshape(series_count, year_count)
    place = 3 * (~np.isnan(yearly)).sum(axis=1) // 4
    wait = np.nan_to_num(np.sort(yearly, axis=1)[np.arange(series_count), place], nan=1)
    return _SEASON_MONTHS[np.searchsorted(_SEASON_MONTHS, np.ceil(wait), side="right") - 1]


def _steady(counts: np.ndarray) -> np.ndarray:
    typical = column_medians(np.where(counts > 0, counts, np.nan).reshape(-1, 12).T).reshape(counts.shape[:2])
    return np.fmax.reduce(typical, axis=1) < _STEADY_RATIO * np.fmin.reduce(typical, axis=1)


def _sorted_groups(group: np.ndarray, key: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The rows in order of group and then key, and each group's start and size in that order."""
    order = np.lexsort((key, group))
    starts = np.flatnonzero(np.diff(group[order], prepend=-1))
    return order, starts, np.diff(starts, append=len(order))


def _middle_rows(group: np.ndarray, key: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The two rows whose keys average to each group's median."""
    order, starts, sizes = _sorted_groups(group, key)
    return order[starts + (sizes - 1) // 2], order[starts + sizes // 2]


def _nearest_usual_time(cell: np.ndarray, offset: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """In each cell, the row nearest the time at which that season is sampled in its sparser years.

    The middle of the season would not do: where January's visits become February's, or a morning's visits become a
    logger's midnight readings, the yearly or daily cycle would pass for a trend.
    """
    series_season = cell // counts[0].size * 12 + cell % 12
    fewest = np.where(counts > 0, counts, counts.max()).min(axis=1).ravel()
    sparse = np.flatnonzero(counts.ravel()[cell] < 2 * fewest[series_season])
    middle = sparse[_middle_rows(series_season[sparse], offset[sparse])[0]]
    usual = np.zeros(len(fewest))
    usual[series_season[middle]] = offset[middle]
    # The quarter of a second gives a tie to the earlier sample, whatever the order of the rows.
    order, starts, _ = _sorted_groups(cell, np.abs(offset - usual[series_season] + 0.25))
    return order[starts]


def years_covered(present: np.ndarray) -> np.ndarray:
    """Each series' years with a value, from series × years × seasons. Part years at its ends may make only one."""
    slots = present.reshape(len(present), -1)
    length = slots.shape[1] - slots.argmax(axis=1) - slots[:, ::-1].argmax(axis=1)
    return np.minimum(present.any(axis=2).sum(axis=1), -(-length // present.shape[2]))
