"""Counting breaches on single results, by year, and finding what cannot be judged."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from wqdesk.data.grading.saturation import met_by_saturation
from wqdesk.data.measurements import is_held
from wqdesk.data.project_data import ProjectData
from wqdesk.data.series_samples import AppliedLimits, SeriesSamples
from wqdesk.engine.years import years_of
from wqdesk.language import listed, tr


def has_limit(samples: SeriesSamples) -> np.ndarray:
    """Mark the series whose single results have a limit."""
    return np.array([bool(limit or varying) for limit, varying in zip(samples.limits, samples.varying, strict=True)])


def judge(samples: SeriesSamples) -> tuple[np.ndarray, np.ndarray]:
    """Whether each result is proved to breach its limit, and whether it may lie on either side.

    It may if it is censored, or if its limit depends on something that was not measured with it.
    """
    return _judged(samples, samples.applied())


def _judged(samples: SeriesSamples, limits: AppliedLimits) -> tuple[np.ndarray, np.ndarray]:
    tested, ends = ~met_by_saturation(samples), (limits.minimum, limits.maximum)
    breached = tested & (samples.bounds.side(*ends) != 0)
    return breached, tested & ~breached & (samples.bounds.undecided(*ends) | limits.unpaired)


def breaches_by_year(samples: SeriesSamples, year_starts: int) -> pd.DataFrame:
    """A row for each year of each series that has a limit: `series`, `year`, `results`, `breaches` and `undecided`.

    `unpaired` counts those of the undecided whose limit is not known.
    `held` counts the other results that seem to be in another unit, so cannot clear the limit. `shallowest` and
    `deepest` are the depths of the breaches in metres, or NaN, and `with_depth` counts those that have one. `reach` is
    the deepest that was sampled.
    """
    limits = samples.applied()
    rows = np.flatnonzero(limits.holds)
    breached, undecided = (flags[rows] for flags in _judged(samples, limits))
    table = pd.DataFrame(
        {
            "series": samples.series[rows],
            "year": years_of(samples.times[rows], year_starts),
            "breached": breached,
            "undecided": undecided,
            "unpaired": undecided & limits.unpaired[rows],
            "held": is_held(samples.measurements.results)[samples.rows[rows]] & ~breached & ~undecided,
            "depth": np.where(breached, samples.depths[rows], np.nan),
            "reach": samples.depths[rows],
        }
    )
    return table.groupby(["series", "year"], as_index=False).agg(
        results=("breached", "size"),
        breaches=("breached", "sum"),
        undecided=("undecided", "sum"),
        unpaired=("unpaired", "sum"),
        held=("held", "sum"),
        shallowest=("depth", "min"),
        deepest=("depth", "max"),
        with_depth=("depth", "count"),
        reach=("reach", "max"),
    )


def unjudged(table: pd.DataFrame) -> pd.Series:
    """For each row of `breaches_by_year`, the results that neither breach the limit nor are proved to meet it."""
    return table["undecided"] + table["held"]


class Unlimited(NamedTuple):
    """The names of the parameters that lack a limit at some station, by the reason. Context such as flow needs none."""

    unanswered: tuple[str, ...]
    """The standard has a limit for something like it, and the analyst has not said whether it is the same."""
    no_unit: tuple[str, ...]
    """The standard has a limit for it, which cannot be applied without its unit."""
    yearly: tuple[str, ...]
    """Its limit is on a statistic of the year, so only grading judges it."""
    no_limit: tuple[str, ...]

    def yearly_sentences(self) -> list[str]:
        if not self.yearly:
            return []
        return [tr("Judged by a statistic of the year, on the Standards page: {names}.", names=listed(self.yearly, 3))]


def without_limits(data: ProjectData, samples: SeriesSamples) -> Unlimited:
    is_context = np.array([parameter.is_context for parameter in samples.measurements.parameters])
    found: dict[str, dict[str, None]] = {field: {} for field in Unlimited._fields}
    codes = samples.station_codes
    offered = {code: data.limits.unanswered([code]) for code in samples.measurements.stations}
    for series in np.flatnonzero(~has_limit(samples) & ~is_context[samples.parameter]).tolist():
        parameter, why = samples.parameter_of(series), "no_limit"
        if parameter.name in offered[codes[series]] and not data.limits.is_typed(codes[series], parameter):
            why = "unanswered" if parameter.unit or parameter.identity.substance == "ph" else "no_unit"
        elif data.limits.is_yearly(codes[series], parameter):
            why = "yearly"
        found[why][parameter.name] = None
    return Unlimited(*map(tuple, found.values()))
