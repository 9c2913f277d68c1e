"""Estimating every period that was not measured, from everything that was."""

from typing import TYPE_CHECKING

import numpy as np

from wqdesk.data.censoring import Bounds
from wqdesk.data.limits import Limit, Tolerance
from wqdesk.data.named_suspects import suspects_in
from wqdesk.data.project_data import ProjectData
from wqdesk.engine.programme.record import Status
from wqdesk.features.fill.results import Completion, FilledSeries, FillSettings
from wqdesk.models.programme_record import panel_to_fill, record_of
from wqdesk.runtime.progress import Progress, no_progress
from wqdesk.runtime.workers import pin_blas

if TYPE_CHECKING:
    from wqdesk.engine.programme.fill import Filled


def fill_gaps(data: ProjectData, settings: FillSettings, progress: Progress = no_progress) -> Completion:
    from wqdesk.engine.programme.fill import fill  # it loads scipy

    pin_blas()
    panel = panel_to_fill(data, until=data.scope.last)
    filled = fill(record_of(panel, data.scope.last), progress)
    positions = np.argwhere(filled.statuses != Status.NEVER_MEASURED).tolist()
    limits = {(s, p): data.limits.of(panel.stations[s], panel.parameters[p]) for s, p in positions}
    measured = filled.measured

    series = []
    for (station, parameter), limit in limits.items():
        status = Status(filled.statuses[station, parameter]).name.lower()
        tolerance = data.parameter_setups[parameter].tolerance
        checked, held, accuracy = _checks(filled, station, parameter, tolerance)
        gap = _longest_gap(measured[:, station, parameter])
        names = panel.stations[station], panel.parameters[parameter]
        series.append(FilledSeries(*names, status, limit, tolerance, checked, held, accuracy, gap))

    def by_series(array: np.ndarray) -> np.ndarray:
        return array[:, *np.transpose(positions)]

    values, lower, upper = map(by_series, filled.completed)
    annual_means, annual_lower, annual_upper = map(by_series, filled.annual)
    return Completion(
        period=panel.period,
        steps=panel.steps[0] + np.arange(len(measured)),
        series=tuple(series),
        measured=by_series(measured),
        values=values,
        lower=lower,
        upper=upper,
        chances=by_series(_breach_chances(filled, limits)),
        years=filled.years,
        year_periods=np.unique(filled.record.years, return_counts=True)[1],
        annual_measured=by_series(filled.annual_measured),
        annual_means=annual_means,
        annual_lower=annual_lower,
        annual_upper=annual_upper,
        suspects=suspects_in(data, limits),
    )


def _checks(filled: "Filled", station: int, parameter: int, tolerance: Tolerance) -> tuple[int, int, Tolerance | None]:
    """Each measurement against the estimate made without its visit: how many, how many held, and the accuracy."""
    if filled.statuses[station, parameter] != Status.ESTIMATED:
        return 0, 0, None
    own = slice(None), station, parameter
    proved = Bounds(filled.record.low[own], filled.record.high[own])
    value, lower, upper = (part[own][proved.exact] for part in filled.estimates)
    proved = proved.at(proved.exact)
    return len(value), int(proved.within(lower, upper).sum()), tolerance.reached(value, proved)


def _longest_gap(measured: np.ndarray) -> int:
    return int(np.diff(np.flatnonzero(measured), prepend=-1, append=len(measured)).max()) - 1


def _breach_chances(filled: "Filled", limits: dict[tuple[int, int], Limit | None]) -> np.ndarray:
    """A series that never varies has no known error, and so no chance."""
    minima, maxima = np.full((2, *filled.statuses.shape), np.nan)
    for series, limit in limits.items():
        if limit and filled.statuses[series] == Status.ESTIMATED:
            minima[series], maxima[series] = limit.minimum, limit.maximum
    if np.isnan(minima).all():
        return np.full(filled.measured.shape, np.nan)
    over = filled.chance_above(np.where(np.isinf(maxima), np.nan, maxima))
    under = 1 - filled.chance_above(np.where(np.isinf(minima), np.nan, minima))
    return np.where(filled.measured | np.isnan(minima), np.nan, np.nan_to_num(over) + np.nan_to_num(under))
