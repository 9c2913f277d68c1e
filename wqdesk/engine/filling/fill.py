"""Completing a record: every period's value and interval, and the annual means."""

from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from wqdesk.engine.filling.constants import CONSTANTS, Constants
from wqdesk.engine.filling.error_quantiles import learn_quantiles, quantile_at
from wqdesk.engine.filling.groups import make_groups
from wqdesk.engine.filling.model import Model, learn_model
from wqdesk.engine.filling.posterior import Posterior, infer, sums_by_year, widened
from wqdesk.engine.filling.record import MONTHS, Record, Status
from wqdesk.engine.filling.single_samples import Distribution
from wqdesk.engine.filling.trials import long_gap_widening
from wqdesk.runtime.progress import Progress, no_progress, part_of
from wqdesk.runtime.workers import WorkerPool

_MOST_DAYS_MISSING = np.timedelta64(7, "D")
"""From a year of days or hours that still counts as whole."""
_COLUMNS_SENT = 4 * (CONSTANTS.group_size + CONSTANTS.group_helpers)
"""At most, to the worker that fits a group."""


class Estimates(NamedTuple):
    """Values and the ends of their 90% intervals, with NaN where there is none."""

    value: np.ndarray
    lower: np.ndarray
    upper: np.ndarray


class FittedGroup(NamedTuple):
    model: Model
    members: int
    """The model's first series are the ones that it estimates. The rest only help."""
    posterior: Posterior
    quantiles: np.ndarray

    def place(self, by_series: np.ndarray, into: np.ndarray) -> None:
        """Writes the members' columns into an array of … × stations × parameters."""
        own = slice(self.members)
        into[..., self.model.stations[own], self.model.parameters[own]] = by_series[..., own]


@dataclass(frozen=True, eq=False)
class Filled:
    record: Record
    statuses: np.ndarray
    """Stations × parameters, of Status."""
    estimates: Estimates
    """Periods × stations × parameters. A measured cell holds the estimate made without that station's visit."""
    completed: Estimates
    """The measurements with their bounds, and the estimates in the gaps."""
    years: np.ndarray
    annual: Estimates
    """Years × stations × parameters: the mean of `completed`. NaN for a part year, or one with a gap left."""
    annual_measured: np.ndarray
    """How many of those periods were measured."""
    groups: tuple[FittedGroup, ...]
    constants: Constants

    @property
    def measured(self) -> np.ndarray:
        return ~np.isnan(self.record.values)

    def distribution(self, series: tuple[int, int]) -> Distribution:
        """The distribution that gives an estimated series its intervals."""
        for model, members, posterior, quantiles in self.groups:
            for at in np.flatnonzero((model.stations == series[0]) & (model.parameters == series[1])):
                if at < members:
                    scale = model.scale.columns(slice(at, at + 1))
                    return Distribution(scale, posterior.centre[:, at], posterior.deviation[:, at], quantiles[at])
        raise KeyError(series)


def fill(
    record: Record,
    progress: Progress = no_progress,
    constants: Constants = CONSTANTS,
    supported: np.ndarray | None = None,
    pool: WorkerPool | None = None,
) -> Filled:
    """Learns from the whole record, and estimates each period of each series that has enough measurements.

    With `supported`, only the cells that it marks are estimated, and the intervals of long gaps among them are checked
    by trials. A fill whose intervals are shown needs it. Several fills can share one `pool` of workers.
    """
    record = record.with_non_detects_bounded()
    statuses = record.statuses(constants)
    stations, parameters = np.nonzero(statuses == Status.ESTIMATED)
    jobs = []
    for group in make_groups(record.values[:, stations, parameters], parameters, constants, lambda: progress(0)):
        series = np.concatenate([group.members, group.helpers])
        own = stations[series], parameters[series]
        wanted = None if supported is None else supported[:, *own]
        jobs.append(partial(_fit_group, record.of(*own), *own, len(group.members), wanted, constants))
    with nullcontext(pool) if pool else WorkerPool.for_data(record.values[:, 0, 0].nbytes * _COLUMNS_SENT) as workers:
        groups = tuple(workers.run(jobs, progress))
    return _completed(record, statuses, groups, supported, constants, progress)


def fill_later(earlier: Filled, record: Record, progress: Progress, pool: WorkerPool) -> Filled:
    """The months of `record` that follow `earlier`, and a few before them, by the models learned from `earlier`.

    It takes a quarter of the time of learning again, but cannot adapt to a change in the later months.
    """
    learned, constants = len(earlier.record.dates), earlier.constants
    first = max(learned - constants.carried_months, 0)
    record = record.with_non_detects_bounded().rows(slice(first, None))
    models = [group.model.carried_on(first, first + len(record.dates) - learned) for group in earlier.groups]
    jobs = [partial(infer, record.of(model.stations, model.parameters), model, constants) for model in models]
    groups = tuple(
        group._replace(model=model, posterior=posterior)
        for group, model, posterior in zip(earlier.groups, models, pool.run(jobs, progress), strict=True)
    )
    statuses = np.where(earlier.statuses == Status.ESTIMATED, Status.ESTIMATED, Status.TOO_FEW)
    return _completed(record, statuses, groups, None, constants, progress)


def _completed(
    record: Record,
    statuses: np.ndarray,
    groups: tuple[FittedGroup, ...],
    supported: np.ndarray | None,
    constants: Constants,
    progress: Progress,
) -> Filled:
    years = np.unique(record.years)
    measured = ~np.isnan(record.values)

    estimates = Estimates(*np.full((3, *measured.shape), np.nan))
    coherence = np.ones((len(years), *statuses.shape))
    for group in groups:
        progress(1)
        for by_series, into in zip(_in_own_units(group, constants), estimates, strict=True):
            group.place(by_series, into)
        group.place(group.posterior.coherence, coherence)
    # The scale is linear near zero, so in a low season it can pass under an amount that has never been zero.
    floor = np.where(record.minimum == 0, np.fmin.reduce(record.values) / 2, np.nan)
    for array in (estimates.value, estimates.upper):
        np.copyto(array, floor, where=array < floor)
    constant = statuses == Status.NEVER_VARIES
    for array, known in zip(estimates, (record.values, record.low, record.high), strict=True):
        array[:, constant] = np.nanmax(known[:, constant], axis=0)
        np.clip(array, record.minimum, record.maximum, out=array)
        if supported is not None:
            array[~supported] = np.nan
        progress(1)

    completed = Estimates(*np.where(measured, (record.values, record.low, record.high), estimates))
    progress(1)
    annual = _annual_means(record, completed, coherence, constants)
    counts = sums_by_year(measured.astype(int), record.years)
    return Filled(record, statuses, estimates, completed, years, annual, counts, groups, constants)


def _fit_group(
    record: Record,
    stations: np.ndarray,
    parameters: np.ndarray,
    members: int,
    wanted: np.ndarray | None,
    constants: Constants,
    progress: Progress,
) -> FittedGroup:
    model = learn_model(record, stations, parameters, constants, part_of(progress, 0, 3))
    posterior = infer(record, model, constants, part_of(progress, 1, 3))
    quantiles = learn_quantiles(posterior.errors, model.parameters, constants)
    if wanted is not None:
        factors = long_gap_widening(record, model, wanted, quantiles, constants, part_of(progress, 2, 3))
        posterior = widened(posterior, factors, record, model)
    return FittedGroup(model, members, posterior, quantiles)


def _in_own_units(group: FittedGroup, constants: Constants) -> Estimates:
    """The value is a mean, so that annual means are not biased low: E[sinh X] = sinh(μ) exp(σ²/2) for a normal X."""
    scale, centre, deviation = group.model.scale, group.posterior.centre, group.posterior.deviation
    low, high = (quantile_at(group.quantiles, level) for level in (constants.tail, 1 - constants.tail))
    lower, upper = scale.undo(centre + deviation * low), scale.undo(centre + deviation * high)
    # A trial shows that less is known, not that the value is higher, so its widening stays out of σ.
    variance = (deviation / group.posterior.widening * scale.deviation) ** 2
    variance = np.minimum(variance, constants.largest_log_variance)
    mean = scale.undo(centre) * np.exp(variance / 2)
    return Estimates(np.clip(mean, lower, upper), lower, upper)


def whole_years(dates: np.ndarray) -> np.ndarray:
    """Marks each of a record's years that its periods span from end to end."""
    years, counts = np.unique(dates.astype("M8[Y]"), return_counts=True)
    step = dates[1] - dates[0] if len(dates) > 1 else np.timedelta64(1, "h")
    if step > _MOST_DAYS_MISSING:
        return counts == MONTHS
    return (years + 1).astype("M8[s]") - years.astype("M8[s]") - counts * step <= _MOST_DAYS_MISSING


def _annual_means(record: Record, completed: Estimates, coherence: np.ndarray, constants: Constants) -> Estimates:
    """Errors partly cancel in a sum: with coherence ρ, the intervals' width shrinks by ρ and their skew by ρ².

    A censored result adds the whole of its bounds, for nothing says that those cancel.
    """
    gaps = np.isnan(record.values)
    periods = np.unique(record.years, return_counts=True)[1]
    periods = np.where(whole_years(record.dates), periods, np.nan)[:, None, None]

    def mean(values: np.ndarray) -> np.ndarray:
        return sums_by_year(values, record.years) / periods

    value, lower, upper = completed
    above = mean(np.where(gaps, upper - value, 0))
    below = mean(np.where(gaps, value - lower, 0))
    half_width = (above + below) / 2 * coherence * (1 + constants.annual_widening * (1 - coherence))
    skew = (above - below) / 2 * coherence**2
    lowest = mean(np.where(gaps, value, lower)) + skew - half_width
    highest = mean(np.where(gaps, value, upper)) + skew + half_width
    return Estimates(mean(value), np.maximum(lowest, mean(lower)), np.minimum(highest, mean(upper)))
