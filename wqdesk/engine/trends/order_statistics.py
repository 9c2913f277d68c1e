"""The mean, deviation and percentiles of results that include non-detects, by regression on order statistics."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from wqdesk.engine.trends import weighted
from wqdesk.runtime.progress import Progress, no_progress, part_of

MOST_NON_DETECTS = 0.8
FEWEST_DETECTS = 3
_RESULTS_AT_ONCE = 200_000


class Summaries(NamedTuple):
    """A row for each group. A statistic that the results cannot support is NaN."""

    results: np.ndarray
    non_detects: np.ndarray
    modelled: np.ndarray
    """Whether non-detects were replaced by the regression's predictions."""
    deviation: np.ndarray
    values: np.ndarray
    """The mean, and then each percentile. The fields below have the same columns."""
    is_minimum: np.ndarray
    """A result above its limit counted as that limit, so the true statistic is higher."""
    lowest: np.ndarray
    highest: np.ndarray
    """With `lowest`, the range that the results allow, where no more than that is known. NaN elsewhere."""

    @property
    def mean(self) -> np.ndarray:
        return self.values[:, 0]

    @property
    def percentiles(self) -> np.ndarray:
        return self.values[:, 1:]

    def at(self, rows: np.ndarray) -> "Summaries":
        return Summaries(*(field[rows] for field in self))

    def without(self, withheld: np.ndarray) -> "Summaries":
        """The marked groups keep only their counts."""
        rows = withheld[:, None]
        values, lowest, highest = (np.where(rows, np.nan, one) for one in (self.values, self.lowest, self.highest))
        deviation, is_minimum = np.where(withheld, np.nan, self.deviation), self.is_minimum & ~rows
        return self._replace(deviation=deviation, values=values, is_minimum=is_minimum, lowest=lowest, highest=highest)


def summarise_groups(
    group: np.ndarray,
    low: np.ndarray,
    high: np.ndarray,
    percents: Sequence[float],
    weights: np.ndarray | None = None,
    progress: Progress = no_progress,
) -> Summaries:
    """Each group's statistics, from its results' bounds. `group` numbers the groups from 0, with no number unused.

    No statistic lies outside the range that it takes as the non-detects move between their bounds.
    """
    weights = np.ones(len(group)) if weights is None else weights
    order, ends = np.argsort(group, kind="stable"), np.cumsum(np.bincount(group))
    cuts = ends[:-1][np.diff(ends // _RESULTS_AT_ONCE) > 0]
    batches = np.split(order, cuts)
    found = []
    for index, rows in enumerate(batches):
        own = group[rows] - group[rows[0]]
        part = part_of(progress, index, len(batches))
        found.append(_summarise(own, low[rows], high[rows], weights[rows], percents, part))
    return Summaries(*map(np.concatenate, zip(*found, strict=True)))


def _summarise(
    group: np.ndarray,
    low: np.ndarray,
    high: np.ndarray,
    weights: np.ndarray,
    percents: Sequence[float],
    progress: Progress,
) -> Summaries:
    """The statistics of a batch of groups, whose results are in order of group."""
    progress(0)
    is_non_detect = (low < high) & (low <= 0)
    counts, non_detects = np.bincount(group), np.bincount(group, is_non_detect).astype(int)
    enough = np.bincount(group, low > 0) >= FEWEST_DETECTS
    modelled = (non_detects > 0) & (non_detects <= MOST_NON_DETECTS * counts) & enough

    def statistics(values: np.ndarray, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        own = group[rows], values[rows], weights[rows]
        with np.errstate(invalid="ignore"):  # bounds may be infinite
            return np.column_stack([weighted.means(*own), weighted.percentiles(*own, percents)])

    filled = low.copy()
    for index, end in zip(np.flatnonzero(modelled), np.cumsum(counts)[modelled], strict=True):
        progress(index / len(counts))
        rows = slice(end - counts[index], end)
        filled[rows] = _with_predictions(low[rows], high[rows], weights[rows])
    used = ~np.isnan(filled)
    values = statistics(filled, used)
    with np.errstate(invalid="ignore"):
        deviation = weighted.deviations(group[used], filled[used], weights[used])
    unknown = np.full(values.shape, np.nan)
    if not (low < high).any():
        return Summaries(
            counts, non_detects, modelled, deviation, values, np.zeros(values.shape, bool), unknown, unknown
        )

    top = np.where(is_non_detect, high, low)  # a result above its limit counts as that limit
    lowest, highest = statistics(low), statistics(top)
    unbounded = statistics(high) if (top < high).any() else highest
    is_modelled = modelled[:, None]
    only_range = _is_under(lowest, highest) & (~is_modelled | _is_under(values, lowest) | (values > highest))
    only_range[:, 1:] |= _is_under(lowest, highest)[:, 1:] & _is_hidden(values[:, 1:], group, low, top, weights)
    values = np.where(only_range & ~is_modelled, np.nan, values.clip(lowest, highest))
    deviation = np.where(modelled, _possible_deviations(deviation, group, low, top, filled, weights), deviation)
    deviation[(non_detects > 0) & ~modelled] = np.nan
    ranges = np.where(only_range, lowest, np.nan), np.where(only_range, unbounded, np.nan)
    return Summaries(counts, non_detects, modelled, deviation, values, _is_under(highest, unbounded), *ranges)


def _is_hidden(
    percentiles: np.ndarray, group: np.ndarray, low: np.ndarray, high: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """Mark each percentile where nearly all the results that may be under it are non-detects with a higher limit."""
    hidden = np.zeros(percentiles.shape, bool)
    for place, value in enumerate(percentiles.T):
        may_be_under = weights * (low <= value[group])
        unknown = np.bincount(group, may_be_under * (high > value[group]))
        hidden[:, place] = unknown > MOST_NON_DETECTS * np.bincount(group, may_be_under)
    return hidden


def _is_under(values: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Whether each value is under the other by more than rounding."""
    return (values < others) & ~np.isclose(values, others, rtol=1e-9, atol=0)


def _possible_deviations(
    deviation: np.ndarray, group: np.ndarray, low: np.ndarray, high: np.ndarray, filled: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """Hold each deviation between those of four sets of values that the results allow. All between them is possible."""
    with np.errstate(invalid="ignore"):
        held = np.where(np.isnan(filled), low, filled).clip(low, high)
        nearest_mean = weighted.means(group, held, weights)[group].clip(low, high)
        possible = [weighted.deviations(group, values, weights) for values in (low, high, held, nearest_mean)]
    return deviation.clip(np.fmin.reduce(possible), np.fmax.reduce(possible))


def _with_predictions(low: np.ndarray, high: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """One group's values, with exp(a + b·Φ⁻¹(plotting position)), fitted to the detects, for each non-detect.

    A non-detect whose limit is above every detect says nothing, and is NaN.
    """
    is_non_detect = (low < high) & (low <= 0)
    values = np.where(is_non_detect, np.nan, low)
    limits = np.nextafter(high, np.inf)  # the upper bound of "<5" is just under 5
    detects = np.flatnonzero(~is_non_detect)
    detects = detects[np.argsort(low[detects], kind="stable")]
    under = np.flatnonzero(is_non_detect & (limits <= low[detects[-1]]))
    under = under[np.argsort(limits[under], kind="stable")]
    if len(under):
        positions, predicted_at = _plotting_positions(low[detects], weights[detects], limits[under], weights[under])
        positive = low[detects] > 0
        fitted = detects[positive]
        slope, intercept = np.polyfit(ndtri(positions[positive]), np.log(low[fitted]), 1, w=np.sqrt(weights[fitted]))
        values[under] = np.exp(intercept + slope * ndtri(predicted_at))
    return values


def _plotting_positions(
    detects: np.ndarray, detect_weights: np.ndarray, limits: np.ndarray, limit_weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Hirsch and Stedinger's positions, for sorted detects and sorted limits.

    The chance of lying under a limit is that of the next limit up times B / (A + B). A is the weight of the detects
    between the two limits, and B that of the results known to lie under the lower one.
    """
    levels = np.concatenate([[-np.inf], np.unique(limits)])
    band, level = np.searchsorted(levels, detects, side="right") - 1, np.searchsorted(levels, limits)
    between = np.bincount(band, detect_weights, len(levels))
    under = np.cumsum(between) - between + np.cumsum(np.bincount(level, limit_weights))
    ratio = np.divide(under, between + under, out=np.zeros(len(levels)), where=under > 0)
    chance_under = np.cumprod(ratio[::-1])[::-1]
    band_width = np.diff(chance_under, append=1.0)
    detect_positions = chance_under[band] + band_width[band] * _spaced(band, detect_weights)
    return detect_positions, chance_under[level] * _spaced(level, limit_weights)


def _spaced(band: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Each value's place from 0 to 1 in its band. With equal weights the r-th of n is at r / (n + 1)."""
    totals = np.bincount(band, weights)
    total, usual = totals[band], totals[band] / np.bincount(band)[band]
    reached = np.cumsum(weights) - (np.cumsum(totals) - totals)[band]
    return (reached + (usual - weights) / 2) / (total + usual)
