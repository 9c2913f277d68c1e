"""The suspect values that would change an answer, so that they can be named beside it."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import Any

import numpy as np
import pandas as pd

from wqdesk.data.measurements import Measurements, has_id_in, is_held
from wqdesk.data.names import station_in_words
from wqdesk.data.panel import Series
from wqdesk.data.project_data import ProjectData
from wqdesk.data.sensors.open_faults import in_open_faults
from wqdesk.data.what_if import Question, differences
from wqdesk.engine.years import years_of
from wqdesk.language import day_text, tr, tr_plural

_MOST_KEPT = 1000
_MATERIAL = 0.1
"""The share by which a series' mean or standard deviation must move."""


@dataclass(frozen=True)
class Suspect:
    result_id: int
    station: str
    parameter: str
    day: date
    value: float
    unit: str
    others: tuple[int, ...] = ()
    """The ids of more in its series, where it takes them all to change the answer."""

    @property
    def result_ids(self) -> list[int]:
        return [self.result_id, *self.others]

    def sentence(self) -> str:
        about = {
            "parameter": self.parameter,
            "value": f"{self.value:.12g} {self.unit}".strip(),
            "station": station_in_words(self.station),
            "day": day_text(self.day),
        }
        if not self.others:
            return tr("This answer depends on a suspect value: {parameter} {value} at {station} on {day}.", **about)
        return tr_plural(
            "This answer depends on {count:,} suspect value of {parameter} at {station}, such as {value} on {day}.",
            "This answer depends on {count:,} suspect values of {parameter} at {station}, such as {value} on {day}.",
            len(self.result_ids),
            **about,
        )


def suspects_in(data: ProjectData, series: Iterable[Series]) -> tuple[Suspect, ...]:
    """The suspect values that would change an answer about the whole of these series, the weightiest first.

    Without such a value, its series' mean or standard deviation moves by a tenth, or a breach goes.
    """
    measurements, count = data.measurements, len(data.measurements.parameters)
    results, keys = measurements.results, measurements.series_keys()
    wanted = np.isin(keys, [station * count + parameter for station, parameter in series]) & ~is_held(results)
    flagged = wanted & is_suspect(data)
    beside = wanted & np.isin(keys, keys[flagged]) & results["value"].notna().to_numpy()
    weighed: list[tuple[float, list[int]]] = []
    for key, own in results[beside].assign(flagged=flagged[beside]).groupby(keys[beside]):
        station, parameter = divmod(int(key), count)
        limit = data.limits.of(measurements.stations[station], measurements.parameters[parameter])
        values = own["value"][own["flagged"]]
        shifts = pd.Series(_shift(own["value"].to_numpy(), 1, values, values**2), values.index)
        weighed += [(shift, [result]) for result, shift in shifts[shifts >= _MATERIAL].items()]
        rest = values.loc[shifts[shifts < _MATERIAL].sort_values(ascending=False).index]
        others = own["value"].drop(shifts.index[shifts >= _MATERIAL]).to_numpy()
        if len(rest) > 1 and (shift := float(_shift(others, len(rest), rest.sum(), (rest**2).sum()))) >= _MATERIAL:
            weighed.append((shift, rest.index.tolist()))
        elif limit and len(breaches := rest[(rest < limit.minimum) | (rest > limit.maximum)]):
            weighed.append((0.0, breaches.index.tolist()))
    weighed.sort(key=lambda pair: -pair[0])
    return tuple(_named(measurements, ids) for _, ids in weighed[:_MOST_KEPT])


def is_suspect(data: ProjectData) -> np.ndarray:
    """Mark the scope's results that are suspect alone, or as part of a sensor's fault."""
    return has_id_in(data.measurements.results, data.suspects.index) | in_open_faults(data)


def _shift(values: np.ndarray, count: int, total: Any, squares: Any) -> np.ndarray:
    """The larger share by which the mean or the standard deviation moves without some of the values.

    `count`, `total` and `squares` are their number, their sum and the sum of their squares.
    """
    left = len(values) - count
    if left < 1:
        return np.ones(np.shape(total))
    mean = (values.sum() - total) / left
    deviation = np.sqrt(np.maximum(((values**2).sum() - squares) / left - mean**2, 0))
    size, spread = np.abs(values).mean(), values.std()
    return np.maximum(np.abs(mean - values.mean()) / (size or 1), np.abs(deviation - spread) / (spread or size or 1))


def suspects_changing(data: ProjectData, question: Question, year: int) -> tuple[Suspect, ...]:
    """The suspect values without which the question has another answer for a station in this year."""
    measurements = data.measurements
    results, stations = measurements.results, measurements.of_results("station")
    flagged = is_suspect(data) & ~is_held(results)
    flagged[flagged] = years_of(measurements.of_results("time")[flagged]) == year
    if not flagged.any():
        return ()
    tried = data.with_only(np.isin(stations, stations[flagged]))
    by_series = [own.index.to_numpy() for _, own in results[flagged].groupby(measurements.series_keys()[flagged])]
    changing = [ids for ids, found in zip(by_series, differences(tried, by_series, question), strict=True) if found]
    return tuple(_named(measurements, ids.tolist()) for ids in changing)


def _named(measurements: Measurements, ids: list[int]) -> Suspect:
    (result,) = measurements.results.loc[ids[:1]].itertuples()
    sample, parameter = measurements.samples.iloc[result.sample], measurements.parameters[result.parameter]
    about = sample["station"], parameter.name, sample["time"].date(), result.value, parameter.unit
    return Suspect(int(result.Index), *about, tuple(ids[1:]))
