"""Testing every series for a trend, and saying which way its water is going."""

from functools import partial

import numpy as np

from wqdesk.analyses.trends import results
from wqdesk.analyses.trends.flows import adjusted_for_flow
from wqdesk.analyses.trends.method_changes import method_changed
from wqdesk.analyses.trends.results import NetworkTrends, Sizes, TrendSettings, directions
from wqdesk.analyses.trends.spans import spans_of
from wqdesk.data.censoring import Bounds, mostly_non_detects
from wqdesk.data.layers import is_named
from wqdesk.data.parameters import has_true_zero
from wqdesk.data.project_data import ProjectData
from wqdesk.data.series_samples import SeriesSamples
from wqdesk.engine.trends import FEWEST_YEARS
from wqdesk.engine.trends.detection_limits import unmarked_limits
from wqdesk.engine.trends.kendall import Kendall, seasonal_kendall
from wqdesk.engine.trends.network import Network, Period, cycle_covariates, find_trends
from wqdesk.engine.trends.power import more_years_to_detect
from wqdesk.engine.trends.seasons import SeasonalValues, seasonal_values, years_covered
from wqdesk.engine.years import years_of
from wqdesk.runtime.progress import Progress, no_progress

_DAILY_CYCLE = ("temperature", "air-temperature", "oxygen", "oxygen-saturation", "ph", "redox", "free-ammonia")
"""The substances that follow the sun, so that a visit at another hour finds another value."""
_SURFACE_METRES = 1.0
"""Samples down to here are of the same water. In a stream their depth follows the level, not a move of the sampler."""


def judge_trends(data: ProjectData, settings: TrendSettings, progress: Progress = no_progress) -> NetworkTrends:
    samples, parameters = data.series_samples, data.series_samples.measurements.parameters
    roles = np.array([parameter.role for parameter in parameters])[samples.parameter]
    is_context, logarithmic = roles == "context", _has_true_zero(samples)
    progress(0)
    values, unmarked = _with_unmarked_limits(samples, logarithmic & (roles == "laboratory"))
    adjusted = np.zeros(samples.count, bool)
    if settings.flow_adjusted:
        values, adjusted = adjusted_for_flow(data, samples, values, ~is_context, progress)
    hours, depths = _hours(samples), _depths(samples)
    seasonal = seasonal_values(samples.series, samples.times, *values, samples.count, progress, [*hours, *depths])
    progress(0)
    present = ~np.isnan(seasonal.low)
    spans, years = spans_of(data, samples, seasonal.years, present.any(axis=2)), years_covered(present)
    covariates = [*seasonal.conditions[len(hours) :], *(cycle_covariates(seasonal.conditions[0] / 24) if hours else [])]
    network = Network(samples.parameter, logarithmic, ~spans.is_past, partial(method_changed, samples))
    fit = find_trends(seasonal, network, covariates, progress)
    whole, is_short = fit.whole, fit.whole.years < FEWEST_YEARS
    kendall = _kendall(samples, seasonal, unmarked & ~adjusted, is_short, progress)
    progress(1)

    worse = np.where(is_context, "neither", np.array([one.worse for one in parameters])[samples.parameter])
    direction = directions(whole.slopes, worse)
    direction[whole.too_few_detects] = results.TOO_FEW_DETECTS
    direction[whole.confounded] = results.SAMPLING_MOVED
    direction[is_short] = results.TOO_SHORT
    sizes = _sizes(whole, kendall, logarithmic)

    more_years = more_years_to_detect(whole.slopes.rate, whole.slopes.detectable, years)
    more_years = np.where((direction == results.NO_CLEAR_TREND) & ~spans.is_past, np.maximum(more_years, 1), np.nan)
    more_years[is_short] = np.maximum(FEWEST_YEARS - years, 1)[is_short]
    return NetworkTrends(
        settings,
        samples,
        values,
        fit,
        kendall,
        sizes,
        direction,
        worse,
        logarithmic,
        years,
        more_years,
        spans,
        seasonal.seasons,
        seasonal.thinned,
        adjusted,
        unmarked,
        seasonal.moved,
        is_context,
        data.named_network,
    )


def _has_true_zero(samples: SeriesSamples) -> np.ndarray:
    """Mark the series whose change is a share, and which are fitted as logarithms. A parameter's are all alike."""
    of_result = samples.parameter[samples.series]
    return np.array(
        [
            has_true_zero(parameter, samples.bounds.high[of_result == at])
            for at, parameter in enumerate(samples.measurements.parameters)
        ]
    )[samples.parameter]


def _hours(samples: SeriesSamples) -> list[np.ndarray]:
    """Each result's hour, if its parameter has a daily cycle. The list is empty if no result has one."""
    has_cycle = np.array([one.identity.substance in _DAILY_CYCLE for one in samples.measurements.parameters])
    matters = samples.measurements.of_results("timed")[samples.rows] & has_cycle[samples.parameter][samples.series]
    if not matters.any():
        return []
    return [np.where(matters, (samples.times - samples.times.astype("M8[D]")) / np.timedelta64(1, "h"), np.nan)]


def _depths(samples: SeriesSamples) -> list[np.ndarray]:
    """Each result's depth, where the files give any. 1 is a metre near the surface, and a tenth of it further down."""
    depths = np.nan_to_num(samples.depths) if is_named(samples.depths).any() else samples.depths  # the surface is at 0
    return [] if np.isnan(depths).all() else [10 * np.arcsinh(np.maximum(depths, _SURFACE_METRES) / 10)]


def _with_unmarked_limits(samples: SeriesSamples, is_laboratory: np.ndarray) -> tuple[Bounds, np.ndarray]:
    """The bounds with a laboratory's zeros and moving floors read as non-detects, and a mark on the series with any."""
    (low, high), wanted = samples.assumed_bounds, is_laboratory[samples.series]
    is_zero = wanted & (low == high) & samples.bounds_without_zeros.censored
    if is_zero.any():
        low, high = np.where(wanted, samples.bounds_without_zeros, samples.assumed_bounds)
    limits = unmarked_limits(samples.series, years_of(samples.times), low, high)
    on_floor = wanted & ~np.isnan(limits)
    if on_floor.any():
        low, high = np.where(on_floor, 0.0, low), np.where(on_floor, np.nextafter(limits, 0), high)
    return Bounds(low, high), np.bincount(samples.series, is_zero | on_floor) > 0


def _kendall(
    samples: SeriesSamples, seasonal: SeasonalValues, reread: np.ndarray, is_short: np.ndarray, progress: Progress
) -> Kendall:
    """The Seasonal Kendall test of the results as they are written, which other programs can repeat."""
    found = np.array(seasonal_kendall(seasonal.low, seasonal.high, seasonal.years, progress))
    if reread.any():
        rows = reread[samples.series]
        own = seasonal_values(samples.series[rows], samples.times[rows], *samples.assumed_bounds.at(rows), len(reread))
        found[:, reread] = seasonal_kendall(own.low[reread], own.high[reread], own.years, progress)
    found[:, is_short] = np.nan
    return Kendall(*found)


def _sizes(whole: Period, kendall: Kendall, logarithmic: np.ndarray) -> Sizes:
    """The rates in each series' units, at the middle of its record. Those that rest on non-detects are withheld."""
    slopes = whole.slopes
    is_censored = mostly_non_detects(whole.censored_share) | (np.isnan(kendall.slope) & (whole.censored_share > 0))
    scale = np.where(is_censored, np.nan, np.exp(whole.level, out=np.ones(len(logarithmic)), where=logarithmic))
    return Sizes(*scale * [slopes.rate, slopes.lower, slopes.upper, slopes.detectable])
