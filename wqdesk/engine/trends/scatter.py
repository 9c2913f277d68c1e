"""How much a series' years vary about its line: the variance that a slope or a step is judged against.

A few years cannot show that variance alone. So their own estimate is averaged with the one that the series' seasons
imply, as corrected by the other stations, in the manner of Smyth's moderated t test.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import digamma, fdtrc

from wqdesk.engine.regression.censored import Censored
from wqdesk.engine.trends.lines import TINY

_WET_AND_DRY = 0.15
"""The variance that a whole year shares, as a share of its seasons' own. It is typical of real rivers."""
_LEAST_WET_AND_DRY = 0.05
_PRIOR_FREEDOM = 15
"""The implied variance is worth at most this many years."""
_SURPRISE_FOR_HALF = 6
"""For a mean of stations it is worth half as many if the years vary so much more that an F test's p is e⁻⁶."""
_OWN_CORRELATION_AT = 600
"""With this many values, a series' own correlation between seasons counts as much as its parameter's."""
_RAISED_BY_OTHERS = 0.4
_STATIONS_FOR_HALF = 3
_YEARS_FOR_HALF = 25
_MOST_YEARLY_CORRELATION = 0.7
_EVEN_SEASONS = 40
"""The belief that all seasons vary alike is worth this many values in each."""
_MOST_SPREAD = 1.5
_CORRELATIONS = np.linspace(0, 0.9, 46)


class Scatter(NamedTuple):
    variance: np.ndarray
    """The long-run variance of one value: n times that of the mean of n of them."""
    freedom: np.ndarray
    of_years: np.ndarray
    """What the series' own years give for that variance, with nothing borrowed."""


def long_run_scatter(
    residuals: np.ndarray, weights: np.ndarray, terms: np.ndarray, group: np.ndarray, averaged: np.ndarray | None = None
) -> Scatter:
    """Each series' scatter. Series of one `group`, numbered from 0, borrow from each other.

    `residuals` and `weights` are series × years × seasons. `terms` were fitted to the yearly means. `averaged` is for
    a mean of stations, which evens out their seasons more than their years, and multiplies the years' share.
    """
    year_weights, sums = weights.sum(axis=2), residuals.sum(axis=2)
    years = np.minimum(year_weights, 1).sum(axis=1)
    own_freedom = np.maximum(years - terms, 0.5)
    means = sums / np.maximum(year_weights, TINY)
    own = (sums * means).sum(axis=1) / own_freedom + TINY**2

    within, within_freedom, seasons, correlation = _within_years(residuals - weights * means[..., None], weights, group)
    implied = within * _yearly_ratio(correlation, seasons)
    prior = implied * (1 + _WET_AND_DRY * seasons * (1 if averaged is None else averaged))
    prior_freedom = within_freedom * _PRIOR_FREEDOM / (within_freedom + _PRIOR_FREEDOM)
    # The expected logarithm of a variance with ν degrees of freedom is too low by ln(ν/2) − digamma(ν/2).
    excess = (np.log(own / prior) + np.log(own_freedom / 2) - digamma(own_freedom / 2)).clip(-3, 3)
    counted = prior_freedom > 1
    others = (_sums(excess * counted, group) - excess * counted) / (
        _sums(counted, group) - counted + _STATIONS_FOR_HALF
    )
    # Stations share their wet and dry years, so all can be calm by chance. Only a long record lowers the variance.
    prior *= np.exp(others * np.where(others > 0, _RAISED_BY_OTHERS, np.maximum(years - 5, 0) / years))

    if averaged is not None:
        surprise = -np.log(fdtrc(own_freedom, prior_freedom + TINY, own / prior) + TINY)
        prior_freedom /= 1 + (surprise / _SURPRISE_FOR_HALF) ** 4
    freedom = prior_freedom + own_freedom
    variance = (prior_freedom * prior + own_freedom * own) / freedom
    variance = np.maximum(variance, counted * implied * (1 + _LEAST_WET_AND_DRY * seasons))
    carried = np.maximum(_carried_by_seasons(correlation, seasons), _carried_by_years(sums, year_weights, years, group))
    return Scatter(variance * (1 + carried * np.maximum(years - 3, 0) / years), freedom, own)


def with_earlier_years(scatter: Scatter, residuals: np.ndarray, weights: np.ndarray) -> Scatter:
    """The scatter of a record's last years, raised where the years before them differed more from one to the next.

    A few years that happen to line up look calm. Differences are used, since an earlier change hardly adds to them.
    """
    year_weights = weights.sum(axis=2)
    inverse = 1 / np.maximum(year_weights, TINY)
    paired = (year_weights[:, 1:] > 0) & (year_weights[:, :-1] > 0)
    squares = np.diff(residuals.sum(axis=2) * inverse) ** 2 / (inverse[:, 1:] + inverse[:, :-1])
    pooled = (scatter.freedom * scatter.variance + (squares * paired).sum(axis=1)) / (
        scatter.freedom + paired.sum(axis=1)
    )
    return scatter._replace(variance=np.maximum(scatter.variance, pooled))


def season_spreads(y: Censored, group: np.ndarray, seasons: np.ndarray) -> np.ndarray:
    """Series × 1 × seasons: how much a season's values differ from year to year, relative to the other seasons'.

    It is pooled over a group's stations and with the neighbouring seasons, as a few years say little of one season.
    """
    jumps = np.abs(np.diff(np.where(y.side == 0, y.value, np.nan), axis=1))
    counts, sums = (~np.isnan(jumps)).sum(axis=1), np.nansum(jumps, axis=1)
    usual = sums.sum(axis=1, keepdims=True) / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    _, alike = np.unique(group * 13 + seasons, return_inverse=True)

    def pooled(values: np.ndarray) -> np.ndarray:
        totals = np.zeros((len(values), 12))
        np.add.at(totals, alike, values * (usual > 0))
        beside = (totals[alike[:, None], (np.arange(12) + one) % seasons[:, None]] for one in (-1, 1))
        return totals[alike] + sum(beside) / 2 + _EVEN_SEASONS

    return (pooled(sums / (usual + TINY)) / pooled(counts)).clip(1 / _MOST_SPREAD, _MOST_SPREAD)[:, None]


def _within_years(departures: np.ndarray, weights: np.ndarray, group: np.ndarray) -> tuple[np.ndarray, ...]:
    """The variance within years, its degrees of freedom, the seasons sampled, and φ between neighbouring seasons.

    φ is that of the AR(1) series whose neighbours differ as much, relative to its variance within years.
    """
    count, by_season = weights.sum(axis=(1, 2)), weights.sum(axis=1)
    seasons, levels = (by_season > 0).sum(axis=1), np.minimum(by_season, 1).sum(axis=1)
    freedom = np.maximum(count - np.minimum(weights.sum(axis=2), 1).sum(axis=1) - levels + 1, 0)
    within = (departures**2).sum(axis=(1, 2)) / np.maximum(freedom, 1) + TINY**2
    paired = (weights[..., 1:] > 0) & (weights[..., :-1] > 0)
    pair_weights = ((weights[..., 1:] + weights[..., :-1]) * paired).sum(axis=(1, 2))
    expected = within * pair_weights * np.maximum(1 - levels / count, 0.5)
    ratio = np.where(pair_weights > 1, (np.diff(departures) ** 2 * paired).sum(axis=(1, 2)) / (expected + TINY**3), 1)

    alike, trust = group * 13 + seasons, count / (count + _OWN_CORRELATION_AT)
    ratio = trust * ratio + (1 - trust) * _sums(ratio * count, alike) / _sums(count, alike)
    correlation = np.zeros(len(ratio))
    for m in np.unique(seasons[seasons > 2]):
        ratios = (1 - _CORRELATIONS) * (m - 1) / (m - _sum_variance(_CORRELATIONS, np.array(m)))
        correlation[seasons == m] = np.interp(-ratio[seasons == m], -ratios, _CORRELATIONS)
    return within, freedom, seasons, correlation


def _sum_variance(correlation: np.ndarray, seasons: np.ndarray) -> np.ndarray:
    """Var(sum of m values)/m = 1 + 2 Σ_k (1 − k/m) φᵏ, for an AR(1) series of variance 1."""
    lags = np.arange(1, 12)
    return 1 + 2 * (np.maximum(1 - lags / seasons[..., None], 0) * correlation[:, None] ** lags).sum(axis=1)


def _yearly_ratio(correlation: np.ndarray, seasons: np.ndarray) -> np.ndarray:
    """That variance over the one within a year."""
    seasons = np.maximum(seasons, 2)
    of_sum = _sum_variance(correlation, seasons)
    return of_sum * (seasons - 1) / (seasons - of_sum)


def _carried_by_seasons(correlation: np.ndarray, seasons: np.ndarray) -> np.ndarray:
    """What an AR(1) series adds across years: c/(1 − c), where c = 2φ(1 − φᵐ)/(m(1 − φ²)) is its share of the whole."""
    share = 2 * correlation * (1 - correlation**seasons) / (seasons * (1 - correlation**2))
    return share / (1 - share)


def _carried_by_years(sums: np.ndarray, weights: np.ndarray, years: np.ndarray, group: np.ndarray) -> np.ndarray:
    """2ρ/(1 − ρ), for the correlation ρ of successive years. Fitting a line lowers it by about 2/n."""
    scores = sums / np.sqrt(np.maximum(weights, TINY))
    rho = (scores[:, 1:] * scores[:, :-1]).sum(axis=1) / ((scores**2).sum(axis=1) + TINY**2) + 2 / years
    rho = (rho + _sums(rho, group) / np.bincount(group)[group]) / 2
    beyond = np.maximum(years - 5, 0)
    rho = (rho * beyond / (beyond + _YEARS_FOR_HALF)).clip(0, _MOST_YEARLY_CORRELATION)
    return 2 * rho / (1 - rho)


def _sums(values: np.ndarray, group: np.ndarray) -> np.ndarray:
    """For each series, the sum over its group."""
    return np.bincount(group, values)[group]
