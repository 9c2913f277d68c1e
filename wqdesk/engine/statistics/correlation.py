"""Correlations between series with gaps."""

import numpy as np

from wqdesk.engine.preparation.gaps import centred, zero_filled

LEAST_PAIRS = 3


def serial_inflation(departures: np.ndarray, most: float) -> float:
    """(1 + ρ) / (1 − ρ): how much a lag-one correlation ρ, held between 0 and `most`, raises the variance of a mean."""
    persistence = np.clip(departures[1:] @ departures[:-1] / (departures @ departures or 1), 0, most)
    return float((1 + persistence) / (1 - persistence))


def pearson(first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """R and the count of pairs, for each column of `first` against each of `second`. NaN where R is undefined.

    R = (Σxy − Σx·Σy/n) / √((Σx² − (Σx)²/n)·(Σy² − (Σy)²/n)), over the n rows that have both.
    """
    x, y = centred(first)[0], centred(second)[0]
    has_x, has_y = (~np.isnan(first)).astype(x.dtype), (~np.isnan(second)).astype(y.dtype)
    pairs = has_x.T @ has_y
    count = np.maximum(pairs, 1)
    sum_x, sum_y = x.T @ has_y, has_x.T @ y
    squares_x, squares_y = (x**2).T @ has_y, has_x.T @ y**2
    spread_x, spread_y = squares_x - sum_x**2 / count, squares_y - sum_y**2 / count
    defined = (pairs >= LEAST_PAIRS) & (spread_x > 1e-12 * squares_x) & (spread_y > 1e-12 * squares_y)
    r = (x.T @ y - sum_x * sum_y / count) / np.sqrt(np.where(defined, spread_x * spread_y, np.nan))
    return np.clip(r, -1, 1), pairs.astype(int)


def monthly_means(values: np.ndarray, months: np.ndarray) -> np.ndarray:
    """Each calendar month's mean, as 12 × columns. One never measured takes the line between its neighbours."""
    counts = periods_per_month(values, months)
    means = _sums_by_month(zero_filled(values), months) / np.where(counts > 0, counts, np.nan)
    for column in np.flatnonzero(counts.any(axis=0) & ~counts.all(axis=0)):
        known = np.flatnonzero(counts[:, column])
        means[:, column] = np.interp(np.arange(12), known, means[known, column], period=12)
    return means


def periods_per_month(values: np.ndarray, months: np.ndarray) -> np.ndarray:
    """12 × columns: the count of values behind each of `monthly_means`."""
    return _sums_by_month(~np.isnan(values), months)


def _sums_by_month(values: np.ndarray, months: np.ndarray) -> np.ndarray:
    return (months == np.arange(12)[:, None]).astype(float) @ values
