"""The mean, deviation and percentiles of results that include non-detects, by regression on order statistics."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from wqdesk.engine.regression.censored import censored_from_bounds, has_information
from wqdesk.runtime.progress import Progress, no_progress

MOST_NON_DETECTS = 0.8
FEWEST_DETECTS = 3


class Summary(NamedTuple):
    """A statistic that the results cannot support is NaN."""

    results: int
    non_detects: int
    """Includes those with no limit, which take no part in the statistics."""
    modelled: bool
    """Whether non-detects were replaced by the regression's predictions."""
    mean: float
    deviation: float
    percentiles: np.ndarray
    mean_is_minimum: bool
    """A result above its limit counted as that limit, so the true mean is higher."""
    percentile_is_minimum: np.ndarray


def summarise(low: np.ndarray, high: np.ndarray, percents: Sequence[float] = (50, 90)) -> Summary:
    """With too few detects for the regression, only the percentiles that lie above every limit are given."""
    count = int((~np.isnan(low)).sum())
    usable = has_information(low, high)
    value, side = censored_from_bounds(low[usable], high[usable])
    detects = value[side >= 0]
    limits = np.nextafter(value[side < 0], np.inf)  # the upper bound of "<5" is just under 5
    non_detects = count - len(detects)
    if not len(detects):
        unknown = np.full(len(percents), np.nan)
        return Summary(count, non_detects, False, np.nan, np.nan, unknown, False, np.zeros(len(percents), bool))

    enough = non_detects <= MOST_NON_DETECTS * count and (detects > 0).sum() >= FEWEST_DETECTS
    modelled = bool(len(limits) and enough)
    if len(limits) and not modelled:
        mean = deviation = np.nan
        percentiles = _percentiles(value, percents)
        lowest = _percentiles(np.where(side < 0, np.minimum(value - 1, 0), value), percents)
        percentiles[lowest < percentiles] = np.nan
    else:
        values = np.concatenate([detects, predict_non_detects(detects, limits)])
        mean = float(values.mean())
        deviation = float(values.std(ddof=1)) if len(values) > 1 else np.nan
        percentiles = _percentiles(values, percents)
    # A percentile is a minimum if it rises when the results above their limits do.
    raised = _percentiles(np.where(side > 0, 2 * np.abs(value).max() + 1, value), percents)
    is_minimum = raised > _percentiles(value, percents)
    return Summary(count, non_detects, modelled, mean, deviation, percentiles, bool((side > 0).any()), is_minimum)


class Summaries(NamedTuple):
    """The fields of a Summary, with a row for each group."""

    results: np.ndarray
    non_detects: np.ndarray
    modelled: np.ndarray
    mean: np.ndarray
    deviation: np.ndarray
    percentiles: np.ndarray
    mean_is_minimum: np.ndarray
    percentile_is_minimum: np.ndarray


def summarise_groups(
    group: np.ndarray, low: np.ndarray, high: np.ndarray, percents: Sequence[float], progress: Progress = no_progress
) -> Summaries:
    """`group` numbers each result's group from 0, with no number unused. Uncensored groups are done all at once."""
    order = np.lexsort((low, group))
    group, low, high = group[order], low[order], high[order]
    counts = np.bincount(group)
    starts = np.cumsum(counts) - counts
    censored = low < high
    values = np.where(censored, np.nan, low)

    mean = np.bincount(group, values) / counts
    squares = np.bincount(group, (values - mean[group]) ** 2)
    deviation = np.sqrt(squares / np.where(counts > 1, counts - 1, np.nan))
    places = np.outer(counts - 1, percents) / 100
    under = values[starts[:, None] + np.floor(places).astype(int)]
    over = values[starts[:, None] + np.ceil(places).astype(int)]
    non_detects = np.bincount(group[censored & (low <= 0)], minlength=len(counts))
    found = Summaries(
        results=counts,
        non_detects=non_detects,
        modelled=np.zeros(len(counts), bool),
        mean=mean,
        deviation=deviation,
        percentiles=under + (over - under) * (places % 1),
        mean_is_minimum=np.zeros(len(counts), bool),
        percentile_is_minimum=np.zeros(places.shape, bool),
    )
    for index in np.flatnonzero(np.isnan(mean) & (non_detects < counts)):
        progress(index / len(counts))
        rows = slice(starts[index], starts[index] + counts[index])
        for field, value in zip(found, summarise(low[rows], high[rows], percents), strict=True):
            field[index] = value
    return found


def _percentiles(values: np.ndarray, percents: Sequence[float]) -> np.ndarray:
    """As np.percentile, which takes ten times as long on a short series."""
    return np.interp(np.multiply(percents, len(values) - 1) / 100, np.arange(len(values)), np.sort(values))


def predict_non_detects(detects: np.ndarray, limits: np.ndarray) -> np.ndarray:
    """Values that stand for the non-detects as a group: exp(a + b·Φ⁻¹(plotting position)), fitted to the detects.

    A non-detect whose limit is above every detect says nothing, and is dropped.
    """
    detects = np.sort(detects)
    limits = np.sort(limits[limits <= detects[-1]])
    if not len(limits):
        return limits
    detect_positions, non_detect_positions = _plotting_positions(detects, limits)
    positive = detects > 0
    slope, intercept = np.polyfit(ndtri(detect_positions[positive]), np.log(detects[positive]), 1)
    return np.exp(intercept + slope * ndtri(non_detect_positions))


def _plotting_positions(detects: np.ndarray, limits: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Hirsch and Stedinger's positions, for sorted detects and sorted limits.

    The chance of lying under a limit is that of the next limit up times B / (A + B). A counts the detects between the
    two limits, and B the results known to lie under the lower one.
    """
    levels = np.concatenate([[-np.inf], np.unique(limits)])
    detects_under = np.searchsorted(detects, levels)
    limits_up_to = np.searchsorted(limits, levels, side="right")
    between = np.diff(detects_under, append=len(detects))
    under = detects_under + limits_up_to
    chance_under = np.cumprod((under / np.maximum(between + under, 1))[::-1])[::-1]
    band_width = np.diff(chance_under, append=1.0)

    band = np.searchsorted(levels, detects, side="right") - 1
    rank = np.arange(1, len(detects) + 1) - detects_under[band]
    detect_positions = chance_under[band] + band_width[band] * rank / (between[band] + 1)

    level = np.searchsorted(levels, limits)
    rank = np.arange(1, len(limits) + 1) - limits_up_to[level - 1]
    alike = limits_up_to[level] - limits_up_to[level - 1]
    return detect_positions, chance_under[level] * rank / (alike + 1)
