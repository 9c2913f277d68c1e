"""One closed series estimated from its inputs, and what is wrong with those."""

from typing import NamedTuple

import numpy as np

from wqdesk.data.panel import Panel, Series, period_dates
from wqdesk.data.plausibility import implausible
from wqdesk.features.estimate import reasons
from wqdesk.features.plan.adopt import FittedSeries
from wqdesk.language import Reason
from wqdesk.models.virtual_station.censored_inputs import estimate_within_bounds, loose_inputs
from wqdesk.presentation.numbers import format_value
from wqdesk.project.adoption import AdoptedSeries


class CheckedEstimates(NamedTuple):
    predicted: np.ndarray
    lower: np.ndarray
    upper: np.ndarray
    withheld: np.ndarray
    """The periods in which a main reference is implausible."""
    too_loose: np.ndarray
    """The periods in which censored inputs leave only an interval."""
    implausible: np.ndarray
    """Periods × the model's inputs, as are the rest."""
    loose: np.ndarray
    missing: np.ndarray
    outside: np.ndarray


def checked_estimates(adopted: AdoptedSeries, fitted: FittedSeries, open_data: Panel) -> CheckedEstimates:
    """An implausible input is never used: it would also move the estimates of the periods after it."""
    station = fitted.station
    stations, parameters = np.array(station.fitted.details.inputs, int).reshape(-1, 2).T
    values = open_data.values[:, stations, parameters]
    measured = np.where(open_data.bounds.at((slice(None), stations, parameters)).exact, values, np.nan)
    wrong = np.zeros(values.shape, bool)
    for parameter in np.unique(parameters):
        own = parameters == parameter
        about = open_data.parameters[parameter]
        wrong[:, own] = implausible(measured[:, own], fitted.lowest[own], fitted.highest[own], about)
    wrong[open_data.steps <= adopted.last_step] = False
    if wrong.any():
        hidden = np.zeros(open_data.values.shape, bool)
        hidden[:, stations, parameters] = wrong
        open_data = open_data.hiding(hidden)

    (predicted, lower, upper, _), leeway = estimate_within_bounds(station, open_data)
    same_parameter = parameters == adopted.series[1]
    withheld = np.any(wrong[:, same_parameter & np.isin(stations, station.references.stations)], axis=1)
    # The censoring, not the model, then makes most of the interval.
    too_loose = (leeway > 0) & (leeway >= (upper - lower) / 2) & ~withheld

    # One of dozens of side inputs is often missing, or a little past its record. That would drown the warnings that
    # matter, so another parameter counts when it is far outside its range, or missing at every station.
    margin = np.where(same_parameter, 0.0, (fitted.highest - fitted.lowest) / 4)
    outside = ((measured < fitted.lowest - margin) | (measured > fitted.highest + margin)) & ~wrong
    missing = np.isnan(values)
    for parameter in np.unique(parameters[~same_parameter]):
        own = parameters == parameter
        missing[:, own] &= missing[:, own].all(axis=1, keepdims=True)
    return CheckedEstimates(
        np.where(withheld | too_loose, np.nan, predicted),
        np.where(withheld, np.nan, lower),
        np.where(withheld, np.nan, upper),
        withheld,
        too_loose,
        wrong,
        loose_inputs(station, open_data),
        missing,
        outside,
    )


def input_to_check(panel: Panel, row: int, series: Series) -> Reason:
    parameter = panel.parameters[series[1]]
    return reasons.input_to_check(
        parameter=parameter.name,
        station=panel.stations[series[0]],
        value=panel.values[row, *series],
        unit=parameter.unit,
        period=format_value(period_dates(panel.steps[row : row + 1], panel.period)[0], "date"),
    )
