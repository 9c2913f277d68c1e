"""What a station would have read: a Gaussian process on its controls, fitted to the months before the date alone."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from wqdesk.engine.effect.anomalies import Anomalies
from wqdesk.engine.preparation.gaps import correlation_for_filling, fill_gaps, outliers_drawn_in, soft_limit
from wqdesk.engine.regression.censored import Censored
from wqdesk.engine.regression.censored_process import Posterior, fit_weights
from wqdesk.engine.regression.kernels import exponential, matern
from wqdesk.engine.statistics.correlation import pearson
from wqdesk.engine.years import harmonics

MOST_CONTROLS = 12
_LEAST_CORRELATION = 0.05
_LARGEST_ANOMALY, _LARGEST_DEPARTURE, _DEPARTURE_RIDGE, _DEPARTURE_PASSES = 6.0, 2.0, 0.1, 2
_OUTLIER = 2.0
_SLOW_MONTHS, _FAST_MONTHS, _SHIFT_MONTHS = 36.0, 3.0, 6.0
_TREND, _TREND_ODDS = 0.2, 0.1
"""The prior share of the station's variance that a trend of its own makes, and the prior odds that it has one."""


class Expectation(NamedTuple):
    """On the scale of the values that were given."""

    mean: np.ndarray
    """By month. A measured month before the date is predicted from the other months."""
    covariance: np.ndarray
    """Months × months, of the errors. Of the measured months before the date, only the variances are meant."""
    controls: np.ndarray
    """The columns that were used, the best correlated first."""
    correlations: np.ndarray
    """Theirs with the station before the date, season aside."""
    trend_chance: float
    """The chance that the station had a steady trend of its own before the date."""


class _Kernel(NamedTuple):
    matrix: np.ndarray
    variance: float
    """The prior guess of its weight, where the station's anomalies have variance 1."""
    main: bool = True


class _Prediction(NamedTuple):
    mean: np.ndarray
    covariance: np.ndarray
    log_evidence: float


def expectation(own: Anomalies, controls: np.ndarray, months: np.ndarray, before: np.ndarray) -> Expectation:
    """`controls` is months × stations, of anomalies. It may have gaps, or no column. Other months are after.

    One fit lets a steady trend of the station's own run on, and one has none. They are averaged by their evidence.
    """
    fitted = before & ~np.isnan(own.anomaly.value)
    r = np.nan_to_num(pearson(own.expected()[fitted, None].clip(-3, 3), controls[fitted].clip(-3, 3))[0][0])
    chosen = np.argsort(-r, kind="stable")[:MOST_CONTROLS]
    kernels = _own_kernels(months)
    if len(chosen):
        kernels += _control_kernels(_cleaned(controls[:, chosen], before), r[chosen], months, before)
    years = (months - months[fitted].mean()) / 12
    trend = _Kernel(np.outer(years, years), _TREND / years[fitted].var())
    level, sloping = (_predict(one, own.anomaly, fitted) for one in (kernels, [*kernels, trend]))
    chance = float(expit(sloping.log_evidence - level.log_evidence + np.log(_TREND_ODDS)))
    apart = sloping.mean - level.mean
    errors = (
        (1 - chance) * level.covariance + chance * sloping.covariance + chance * (1 - chance) * np.outer(apart, apart)
    )
    return Expectation(
        own.season + own.deviation * (level.mean + chance * apart),
        own.deviation**2 * errors,
        chosen,
        r[chosen],
        chance,
    )


def _predict(kernels: list[_Kernel], anomaly: Censored, fitted: np.ndarray) -> _Prediction:
    matrices, prior, main = (np.array(part) for part in zip(*kernels, strict=True))
    y, among = anomaly.at(fitted), np.ix_(fitted, fitted)
    covariance = np.tensordot(fit_weights(prior, main, matrices[:, fitted][:, :, fitted], y, _OUTLIER), matrices, 1)
    posterior = Posterior(y, covariance[among], outlier=_OUTLIER)
    whitened = covariance[:, fitted] @ posterior.solution.root.T
    mean, errors = covariance[:, fitted] @ posterior.solution.alpha, covariance - whitened @ whitened.T
    mean[fitted], errors[among] = posterior.held_out_mean, np.diag(posterior.held_out_deviation**2)
    return _Prediction(mean, errors, posterior.log_evidence)


def _own_kernels(months: np.ndarray) -> list[_Kernel]:
    """The station's level, season, drift and noise. Its drift is what a longer record after the date cannot cure."""
    apart, yearly, half_yearly = np.abs(months[:, None] - months), harmonics(months / 12), harmonics(months / 6)
    return [
        _Kernel(np.ones(apart.shape), 10.0),
        _Kernel(yearly @ yearly.T, 0.1),
        _Kernel(half_yearly @ half_yearly.T, 0.03),
        _Kernel(exponential(apart, _SLOW_MONTHS), 0.025, main=False),
        _Kernel(exponential(apart, _FAST_MONTHS), 0.05, main=False),
        _Kernel(np.eye(len(months)), 0.2, main=False),
    ]


def _control_kernels(stations: np.ndarray, r: np.ndarray, months: np.ndarray, before: np.ndarray) -> list[_Kernel]:
    """Lines on each control, on their mean and on their lasting shift, and a curve in their mean and the season.

    Noise in the controls flattens the slope on their mean. A lasting shift has averaged it out, so it has its own.
    """
    closeness = np.maximum(r, _LEAST_CORRELATION)
    weights = closeness**2 / (closeness**2).sum()
    mean, shares = stations @ weights, (weights + 1 / len(weights)) / 2
    shift = _running_mean(stations @ closeness / closeness.sum(), months, before)
    place = np.column_stack([mean, harmonics(months / 12)]) / 2
    return [
        _Kernel(np.outer(mean, mean), 0.3),
        _Kernel(np.outer(shift, shift), 0.05),
        _Kernel(matern(place, place, np.empty((len(months), len(months)))), 0.03),
        *(_Kernel(np.outer(one, one), 0.15 * share) for one, share in zip(stations.T, shares, strict=True)),
    ]


def _cleaned(controls: np.ndarray, before: np.ndarray) -> np.ndarray:
    """The controls with their gaps filled from each other, and their local events drawn in."""
    limited = soft_limit(controls, _LARGEST_ANOMALY)
    correlation = correlation_for_filling(limited[before])
    filled = fill_gaps(limited, correlation)[0]
    return outliers_drawn_in(filled, correlation, _DEPARTURE_RIDGE, _LARGEST_DEPARTURE, _DEPARTURE_PASSES)


def _running_mean(values: np.ndarray, months: np.ndarray, before: np.ndarray) -> np.ndarray:
    """The mean of the nearby months on the same side of the date."""
    weights = exponential(np.abs(months[:, None] - months), _SHIFT_MONTHS) * (before[:, None] == before)
    return weights @ values / weights.sum(axis=1)
