"""Results paired by period: the periods × stations × parameters array that virtual stations work on."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date
from typing import Any, Literal

import numpy as np
import pandas as pd

from wqdesk.data.measurements import BELOW, Measurements, at_depth, values_for_fits
from wqdesk.data.parameters import Parameter
from wqdesk.errors import InputError

Period = Literal["month", "week", "day", "hour"]
PERIODS: tuple[Period, ...] = ("month", "week", "day", "hour")
Series = tuple[int, int]
"""A station and a parameter, by position."""

TRAINING_SHARE = 0.7
MAX_CELLS = 60_000_000


@dataclass(frozen=True)
class Pairing:
    """How results are brought together before stations are compared."""

    period: Period = "month"
    depth: float | None = None
    """Metres; None takes the shallowest of each visit."""


@dataclass(frozen=True, eq=False)
class Panel:
    values: np.ndarray
    """Periods × stations × parameters, NaN in the gaps. Periods in which nothing was measured have no row."""
    non_detects: np.ndarray
    """The share of each value's results that were below their limit."""
    steps: np.ndarray
    """Each period's number, counted from 1970."""
    period: Period
    stations: tuple[str, ...]
    parameters: tuple[Parameter, ...]
    km: np.ndarray | None = None
    """Distances between the stations, NaN where there is none."""

    @property
    def dates(self) -> np.ndarray:
        return period_dates(self.steps, self.period)

    @property
    def years(self) -> np.ndarray:
        """Years since 1970. The fractional part is the season."""
        return self.dates.astype(np.int64) / (365.2425 * 86400)

    @property
    def months(self) -> np.ndarray:
        """0 for January."""
        return self.dates.astype("M8[M]").astype(np.int64) % 12

    def rows(self, rows: slice) -> "Panel":
        return replace(self, values=self.values[rows], non_detects=self.non_detects[rows], steps=self.steps[rows])

    def columns(self, series: Any) -> np.ndarray:
        """Periods × the given series."""
        stations, parameters = np.transpose(series)
        return self.values[:, stations, parameters]

    def row_of(self, day: date) -> int:
        """The row of the period that holds `day`, or of the next one."""
        return int(np.searchsorted(self.steps, period_steps(np.array(day, "M8[s]"), self.period)))

    def without(self, closed: Iterable[Series]) -> "Panel":
        """What is left to estimate from. Models are given nothing else, so a closed series cannot leak into them."""
        values = self.values.copy()
        for station, parameter in closed:
            values[:, station, parameter] = np.nan
        return replace(self, values=values, non_detects=np.broadcast_to(np.float32(0), values.shape))

    def whole_station(self, station: int) -> list[Series]:
        return [(station, parameter) for parameter in range(len(self.parameters))]


def period_steps(times: np.ndarray, period: Period) -> np.ndarray:
    if period == "week":  # numpy's weeks start on a Thursday; ours on a Monday
        return (times.astype("M8[D]").astype(np.int64) + 3) // 7
    return times.astype({"month": "M8[M]", "day": "M8[D]", "hour": "M8[h]"}[period]).astype(np.int64)


def period_dates(steps: np.ndarray, period: Period) -> np.ndarray:
    """A month is dated the 15th and a week its Monday."""
    if period == "month":
        return (steps.astype("M8[M]").astype("M8[D]") + 14).astype("M8[s]")
    return (
        (steps * 7 - 3 if period == "week" else steps).astype("M8[h]" if period == "hour" else "M8[D]").astype("M8[s]")
    )


def first_test_row(measured: np.ndarray) -> int:
    """Where the last 30% of a record begins."""
    rows = np.flatnonzero(measured)
    return int(rows[int(TRAINING_SHARE * len(rows))]) if len(rows) else 0


def analysed_results(measurements: Measurements, pairing: Pairing) -> np.ndarray:
    """The results at the chosen depth. A profile's readings count as one visit, though minutes apart."""
    visit = period_steps(measurements.samples["time"].to_numpy(), "hour" if pairing.period == "hour" else "day")
    return at_depth(measurements, visit, pairing.depth)


def build_panel(measurements: Measurements, pairing: Pairing, test_from: date | None = None) -> Panel:
    chosen = analysed_results(measurements, pairing)
    if not chosen.any():
        raise InputError(
            "There are no results to analyse."
            if pairing.depth is None
            else f"No result was taken near a depth of {pairing.depth:g} m. Choose another depth."
        )
    results = measurements.results if chosen.all() else measurements.results[chosen]
    sample = results["sample"].to_numpy()
    step_of_sample = period_steps(measurements.samples["time"].to_numpy(), pairing.period)
    steps = np.unique(step_of_sample[np.bincount(sample, minlength=len(step_of_sample)) > 0])
    row = np.searchsorted(steps, step_of_sample).astype(np.int32)[sample]
    shape = (len(steps), len(measurements.stations), len(measurements.parameters))
    if np.prod(shape, dtype=float) > MAX_CELLS:
        raise InputError(
            f"{shape[0]:,} {pairing.period}s × {shape[1]:,} stations × {shape[2]:,} parameters is past the limit of "
            f"{MAX_CELLS:,} values. Choose a longer period, or import fewer stations or parameters."
        )
    series = measurements.of_results("station")[chosen].astype(np.int32) * shape[2] + results["parameter"].to_numpy()
    below = results["censor"].to_numpy() == BELOW

    # A stand-in for an unknown limit is learned, so it may not come from the test period.
    training = None
    if test_from is not None:
        training = steps[row] < period_steps(np.array(test_from, "M8[s]"), pairing.period)
    elif (below & results["value"].isna().to_numpy()).any():
        rank = pd.Series(row).groupby(series).rank(method="dense")
        training = (rank <= np.ceil(TRAINING_SHARE * rank.groupby(series).transform("max") - 1)).to_numpy()
    value = values_for_fits(results, series, training)

    known = ~np.isnan(value)
    cell, size = (row * (shape[1] * shape[2]) + series)[known], math.prod(shape)
    count = np.bincount(cell, minlength=size).astype(np.float32).reshape(shape)
    values = np.bincount(cell, value[known], size).reshape(shape) / np.where(count > 0, count, np.nan)
    non_detects = np.bincount(cell[below[known]], minlength=size).astype(np.float32).reshape(shape) / np.maximum(
        count, 1
    )
    return Panel(values, non_detects, steps, pairing.period, measurements.stations, measurements.parameters)
