"""Each series' seasonal wave, and how its scatter changes with the season and the years.

Both are learned for a parameter at all its stations, and then for each station as a small departure from that.
"""

import numpy as np
from scipy.ndimage import convolve1d, maximum_filter1d

from wqdesk.engine import years
from wqdesk.engine.filling.constants import Constants
from wqdesk.engine.filling.record import MONTHS
from wqdesk.engine.years import SECONDS_IN_YEAR, months_of

_DAY_SECONDS = 86400
_THIN_SHARE = 0.5
"""A season is thinly sampled if none of its three months has this share of the fullest month's measurements."""


def _thin_months(measured: np.ndarray, months: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """12 × series: the count of measurements, and whether the month is in a season that was sampled, but thinly."""
    counts = (months == np.arange(MONTHS)[:, None]) @ measured.astype(float)
    is_thin = maximum_filter1d(counts, 3, axis=0, mode="wrap") < _THIN_SHARE * counts.max(axis=0)
    return counts, is_thin & ((counts * is_thin).sum(axis=0) > 1)  # one stray result may be a slip


def month_weights(measured: np.ndarray, months: np.ndarray) -> np.ndarray:
    """Periods × series: each measurement's weight, and 0 in the gaps.

    It is 1, unless the series has a thinly sampled season. Its calendar months then count equally, or many summers
    would outvote one winter, and pass for the whole year.
    """
    counts, is_thin = _thin_months(measured, months)
    equal = counts.sum(axis=0) / (counts > 0).sum(axis=0) / np.maximum(counts, 1)
    return np.where(is_thin.any(axis=0), equal, 1.0)[months] * measured


def season_doubt(measured: np.ndarray, months: np.ndarray) -> np.ndarray:
    """Periods × series: the error of a thinly sampled month's usual level, 1/√n of a single value's. Otherwise 0."""
    counts, is_thin = _thin_months(measured, months)
    return (is_thin / np.sqrt(np.maximum(counts, 1)))[months]


def seasonal_waves(
    z: np.ndarray, dates: np.ndarray, parameters: np.ndarray, constants: Constants
) -> tuple[np.ndarray, np.ndarray]:
    """Ridge regression of z (periods × series) on harmonics: the waves in each period, and in each calendar month."""
    seconds = dates.astype("M8[s]").astype(np.int64)
    harmonics = len(constants.harmonic_variances)
    x = _scaled_harmonics(seconds / SECONDS_IN_YEAR, harmonics)
    penalty = np.repeat(constants.season_noise / np.array(constants.harmonic_variances), 2)
    if seconds[1] - seconds[0] < _DAY_SECONDS:
        x = np.hstack([x, _scaled_harmonics(seconds / _DAY_SECONDS, harmonics)])
        penalty = np.tile(penalty, 2)

    weights = month_weights(~np.isnan(z), months_of(dates))
    gram = np.einsum("tn,ti,tj->nij", weights, x, x, optimize=True)
    moments = ((weights * np.nan_to_num(z)).T @ x)[..., None]
    average = averaging_matrix(parameters)
    shared = np.linalg.solve(np.tensordot(average, gram, 1) + np.diag(penalty), np.tensordot(average, moments, 1))
    own = np.linalg.solve(gram + np.diag(penalty / constants.own_season), moments - gram @ shared)
    coefficients = (shared + own)[..., 0].T
    mid_months = _scaled_harmonics((np.arange(MONTHS) + 0.5) / MONTHS, harmonics)
    return x @ coefficients, mid_months @ coefficients[: 2 * harmonics]


def _scaled_harmonics(turns: np.ndarray, count: int) -> np.ndarray:
    """They have a variance of 1."""
    return np.sqrt(2) * years.harmonics(turns, count)


def averaging_matrix(parameters: np.ndarray) -> np.ndarray:
    """The symmetric matrix that gives each series the mean over its parameter's series."""
    same = parameters[:, None] == parameters
    return same / same.sum(axis=0)


def volatilities(
    errors: np.ndarray, months: np.ndarray, parameters: np.ndarray, constants: Constants
) -> tuple[np.ndarray, np.ndarray]:
    """The size of the errors relative to their usual size: by calendar month, and by period. Their product applies."""
    measured = ~np.isnan(errors)
    sizes = np.minimum(np.abs(errors), constants.largest_error) + 1e-9
    excess = np.nan_to_num(sizes / np.nanmean(sizes, axis=0) - 1)
    counts = measured.astype(float)
    average = averaging_matrix(parameters)

    def shrunk(excess: np.ndarray, counts: np.ndarray) -> np.ndarray:
        shared = excess @ average / (counts @ average + constants.shared_volatility_prior)
        own = (excess - counts * shared) / (counts + constants.own_volatility_prior)
        return (1 + shared + own) ** constants.volatility_power

    months_apart = (np.arange(MONTHS)[:, None] - months + MONTHS // 2) % MONTHS - MONTHS // 2
    by_month = np.exp(-0.5 * (months_apart / constants.volatility_months) ** 2)
    reach = int(5 * constants.volatility_memory)
    by_time = np.exp(-np.abs(np.arange(-reach, reach + 1)) / constants.volatility_memory)
    nearby = [convolve1d(array, by_time, axis=0, mode="constant") for array in (excess, counts)]
    return shrunk(by_month @ excess, by_month @ counts), shrunk(*nearby)
