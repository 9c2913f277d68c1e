"""One parameter at every station as monthly means, on the scale on which a change is measured."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from wqdesk.analyses.effect import reasons
from wqdesk.data.censoring import cell_means
from wqdesk.data.parameters import has_true_zero
from wqdesk.data.series_samples import SeriesSamples
from wqdesk.engine.half_limit import half_limit
from wqdesk.engine.regression.censored import Censored, censored_from_bounds, has_information
from wqdesk.language import Reason

_PILED = 0.25
"""Measured values thin out towards their lowest. With this share on it, that is more likely a limit."""
_FEWEST_PILED = 4
_OFTEN_HALVED = 0.1
"""Of the months on one side of the date. A limit that is halved in fewer hardly moves their mean."""


class Monthly(NamedTuple):
    months: np.ndarray
    """Counted from 1970."""
    values: Censored
    """Months × the scope's stations, and NaN in the gaps. A month is censored if all its results are."""
    hours: np.ndarray
    """The mean hour of each month's visits."""
    in_logarithms: bool
    cautions: list[Reason]


def monthly_means(
    samples: SeriesSamples, parameter: int, station: int, months: np.ndarray, first_after: int
) -> Monthly:
    """The means in these months. They are of logarithms, so that sampling more often does not raise them."""
    about = samples.measurements.parameters[parameter]
    month = samples.times.astype("M8[M]").astype(np.int64)
    rows = np.flatnonzero((samples.parameter == parameter)[samples.series])
    rows = rows[np.isin(month[rows], months) & has_information(*samples.assumed_bounds.at(rows))]
    stations, month, times = samples.station[samples.series[rows]], month[rows], samples.times[rows]
    value, side = censored_from_bounds(*samples.assumed_bounds.at(rows))
    in_logarithms = has_true_zero(about, value)
    cautions: list[Reason] = []
    if in_logarithms:
        value, side = censored_from_bounds(*samples.bounds_without_zeros.at(rows))
        # Any other zero is a non-detect too, under the least that its station has reported.
        least = pd.Series(np.where(value > 0, value, np.nan)).groupby(stations).transform("min").to_numpy()
        value, side = np.where(value > 0, value, least), np.where(value > 0, side, -1)
        floor, cautions = _moved_floor(Censored(value, side), stations, month >= first_after, station, about.unit)
        value, side = np.maximum(value, floor), np.where(value <= floor, -1, side)
        limits = _common_limits(Censored(value, side), stations, month, first_after)
        hidden = (value < limits) & (side <= 0)
        if (moved := hidden & (stations == station)).any():
            cautions.append(reasons.common_limit(limit=float(limits[moved][0]), unit=about.unit))
        value, side = np.where(hidden, limits, value), np.where(hidden, -1, side)

    shape = (len(months), len(samples.measurements.stations))
    cells = np.searchsorted(months, month) * shape[1] + stations
    month_side = np.nan_to_num(np.trunc(cell_means(side.astype(float), cells, shape))).astype(int)
    if in_logarithms:
        value = np.log(half_limit(value, (side < 0) & (month_side.ravel()[cells] == 0)))
    hours = (times - times.astype("M8[D]")) / np.timedelta64(1, "h")
    means = Censored(cell_means(value, cells, shape), month_side)
    return Monthly(months, means, cell_means(np.where(hours > 0, hours, np.nan), cells, shape), in_logarithms, cautions)


def _common_limits(results: Censored, stations: np.ndarray, month: np.ndarray, first_after: int) -> np.ndarray:
    """By result: the highest limit that its station often halves on one side of the date, or else zero.

    A non-detect counts as half its limit in a month with a measured value. Halves are too high or too low, so they
    cancel only if all that lies under that limit is read alike on both sides.
    """
    table = pd.DataFrame({"limit": np.where(results.side < 0, results.value, 0), "measured": results.side >= 0})
    months = table.groupby([stations, month >= first_after, month]).max()
    halved = (months["limit"] * months["measured"]).groupby(level=[0, 1])
    often = halved.quantile(1 - _OFTEN_HALVED, interpolation="lower")
    return np.asarray(often.groupby(level=0).max().reindex(stations), float)


def _moved_floor(
    results: Censored, stations: np.ndarray, after: np.ndarray, station: int, unit: str
) -> tuple[float, list[Reason]]:
    """The unmarked limit that held on one side of the date only, or else zero.

    The station's results pile up on it and go under it on the other side. So do those of most other stations that
    pile up on it: at one station alone, that is as likely to be the change itself.
    """
    for side in (~after, after):
        own = results.at((stations == station) & side)
        if not len(own.value):
            continue
        floor = float(own.value.min())
        on_floor = (results.value == floor) & (results.side == 0)

        def share(flags: np.ndarray, among: np.ndarray) -> np.ndarray:
            return np.bincount(stations, flags & among) / np.maximum(np.bincount(stations, among), 1)

        piled = (share(on_floor, side) >= _PILED) & (np.bincount(stations, on_floor & side) >= _FEWEST_PILED)
        # Half a limit lies under the next value that was reported, and so does the limit itself.
        reported = results.value[side & piled[stations] & (results.value > floor)]
        limit = float(reported.min(initial=2 * floor))
        under = (results.value < limit) & (results.value != floor)
        moved = piled & (share(under, side) == 0) & (share(under, ~side) >= _PILED / 2)
        if moved[station] and moved.sum() - 1 >= max((piled.sum() - 1) / 2, 1):
            return float(np.nextafter(limit, 0)), [reasons.moved_floor(floor=floor, unit=unit)]
        if moved[station]:
            return 0.0, [reasons.piled(share=share(on_floor, side)[station], floor=floor, unit=unit)]
    return 0.0, []
