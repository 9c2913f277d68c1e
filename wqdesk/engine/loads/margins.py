"""The 90% interval of each year's load, for the default estimate."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.special import stdtrit

from wqdesk.engine.loads.flow import DailyFlow
from wqdesk.engine.loads.process import HeldOut
from wqdesk.engine.loads.samples import LoadSamples
from wqdesk.engine.statistics import COVERAGE

_UNSAMPLED_SLOPE = 0.3
"""The doubt, as a deviation, in the slope of ln C on ln Q at flows that few samples reach."""
_CENSORED_DOUBT = 0.3
"""The doubt, as a deviation, in ln C beyond a limit, where no result can check it."""
_MOST_ABOVE_LIMIT = 0.5
"""With more of its load above a “>” limit, nothing bounds a year's load from above."""
_FEW = 5
"""How many samples it takes to outweigh an assumption."""
_NEIGHBOURS = 12
"""The samples on each side that show which limits were in force."""


def effective_count(weights: np.ndarray) -> float:
    """Kish's effective count: how many equally weighted samples the weighted ones are worth."""
    return weights.sum() ** 2 / (weights**2).sum()


def variance_factor(found: HeldOut, samples: LoadSamples, flow: np.ndarray) -> float:
    """How much larger the held-out errors in load were than the process expected, drawn towards 1 if they are few."""
    squared_errors = np.where(samples.side == 0, (found.concentration - found.observed) ** 2, found.variance)
    expected_in_load = found.variance * flow**2 + 1e-100
    count = effective_count(expected_in_load)
    return (count * (squared_errors @ flow**2) / expected_in_load.sum() + _FEW) / (count + _FEW)


def level_variance(held_out: np.ndarray, samples: LoadSamples, flow: np.ndarray) -> float:
    """s²·(1/m − 1/n): what it adds to every year's relative variance that a few samples hold most of the load.

    s is the deviation of the held-out errors in ln C. n is the samples' effective number by flow, which the process
    already allows for, and m is their effective number by load. Where floods flush a river, m is far the smaller.
    """
    rows = (samples.side == 0) & (held_out > 0)
    if not rows.any():
        return 0.0
    squared_error = np.average(np.log(samples.value[rows] / held_out[rows]) ** 2, weights=flow[rows])
    return squared_error * max(1 / effective_count(samples.stand_ins * flow) - 1 / effective_count(flow), 0)


def margins(
    members: np.ndarray,
    weights: np.ndarray,
    variance: np.ndarray,
    level: float,
    samples: LoadSamples,
    flow: DailyFlow,
    year: np.ndarray,
) -> np.ndarray:
    """2 × years: what each load is divided by, and what it is multiplied by. The second is NaN with no upper end.

    `members` is their concentrations, members × days. `variance` is each year's relative variance from the process,
    and `level` is from `level_variance`.
    """
    daily_flow, sampled_flow = np.nan_to_num(flow.flow), flow.flow[samples.day]
    concentration = weights @ members
    totals = np.array([np.bincount(year, member * daily_flow) for member in members])
    total = weights @ totals
    divisor = np.where(total > 0, total, 1)
    is_estimated = np.ones(len(year), bool)
    is_estimated[samples.day[samples.side == 0]] = False

    def mean_by_load(of_days: np.ndarray | float) -> np.ndarray:
        """Each year's mean, weighted by load, with a measured day counting as 0."""
        return np.bincount(year, concentration * daily_flow * is_estimated * of_days) / divisor

    log_flow = np.log(np.where(daily_flow > 0, daily_flow, sampled_flow.min()))
    within_samples = log_flow.clip(*np.log(np.sort(sampled_flow)[[0, -_FEW]]))
    beyond_sampled_flow = mean_by_load(np.abs(log_flow - within_samples))
    below = mean_by_load(concentration < _limit_in_force(samples, -1, len(year)))
    above = mean_by_load(concentration > _limit_in_force(samples, 1, len(year)))
    relative = (
        np.maximum(variance, 0)
        + weights @ (totals - total) ** 2 / divisor**2
        + (_UNSAMPLED_SLOPE * beyond_sampled_flow) ** 2
        + (_CENSORED_DOUBT * (below + above)) ** 2
    )
    # Floods that the samples missed nearly always add load, so both sides' share of this doubt goes to the upper.
    relative = np.array([relative, relative + 2 * level * mean_by_load(1.0) ** 2])
    quantile = stdtrit(max(effective_count(sampled_flow), 3), (1 + COVERAGE) / 2)
    factors = np.exp(quantile * np.sqrt(np.log1p(relative)))
    factors[1, above > _MOST_ABOVE_LIMIT] = np.nan
    return factors


def _limit_in_force(samples: LoadSamples, side: int, days: int) -> np.ndarray:
    """Each day's concentration past which the nearby samples measure nothing. Infinite if none is censored."""

    def nearby(values: np.ndarray) -> np.ndarray:
        return sliding_window_view(np.pad(values, _NEIGHBOURS, "edge"), 2 * _NEIGHBOURS + 1)

    outward = side * samples.value
    tightest_limit = nearby(np.where(samples.side == side, outward, np.inf)).min(axis=1)
    furthest_measured = nearby(np.where(samples.side == 0, outward, -np.inf)).max(axis=1)
    next_sample = np.searchsorted(samples.day, np.arange(days)).clip(max=len(samples.day) - 1)
    return side * np.maximum(tightest_limit, furthest_measured)[next_sample]
