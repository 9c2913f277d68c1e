"""The single results of every series at once, in order of station, parameter and time."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from wqdesk.data.censoring import Bounds, result_bounds
from wqdesk.data.limits import Limit
from wqdesk.data.measurements import Measurements
from wqdesk.data.panel import analysed_results
from wqdesk.data.parameters import Parameter
from wqdesk.data.project_data import ProjectData
from wqdesk.errors import InputError
from wqdesk.language import tr


@dataclass(frozen=True, eq=False)
class SeriesSamples:
    """Only the series that have results are numbered."""

    measurements: Measurements
    station: np.ndarray
    """By series: its position in the measurements' stations."""
    parameter: np.ndarray
    limits: tuple[Limit | None, ...]
    series: np.ndarray
    """By result, as all that follow are: the number of its series."""
    rows: np.ndarray
    """Its position in the measurements' results."""
    times: np.ndarray
    bounds: Bounds

    @property
    def count(self) -> int:
        return len(self.station)

    @property
    def station_codes(self) -> np.ndarray:
        return np.array(self.measurements.stations, object)[self.station]

    @property
    def parameter_names(self) -> np.ndarray:
        return np.array([one.name for one in self.measurements.parameters], object)[self.parameter]

    @property
    def units(self) -> np.ndarray:
        return np.array([one.unit for one in self.measurements.parameters], object)[self.parameter]

    def parameter_of(self, series: int) -> Parameter:
        return self.measurements.parameters[self.parameter[series]]

    def span(self, series: int) -> slice:
        """Where a series' results lie."""
        first, stop = np.searchsorted(self.series, [series, series + 1])
        return slice(int(first), int(stop))

    def results(self, chosen: np.ndarray | slice) -> pd.DataFrame:
        return self.measurements.results.iloc[self.rows[chosen]]

    def of_parameter(self, name: str) -> np.ndarray:
        """The numbers of its series."""
        return np.flatnonzero(self.parameter_names == name)


def decimal_years(times: np.ndarray) -> np.ndarray:
    return times.astype("M8[s]").astype(np.int64) / (365.2425 * 86400) + 1970


def series_samples(data: ProjectData) -> SeriesSamples:
    measurements = data.measurements
    rows = np.flatnonzero(analysed_results(measurements, data.pairing))
    if not len(rows):
        raise InputError(tr("There are no results at that depth. Choose another depth."))
    keys, times = measurements.series_keys(), measurements.of_results("time")
    rows = rows[np.lexsort((times[rows], keys[rows]))]
    present, series = np.unique(keys[rows], return_inverse=True)
    station, parameter = np.divmod(present, len(measurements.parameters))
    codes = measurements.stations
    limits = tuple(
        data.limits.of(codes[at], measurements.parameters[of]) for at, of in zip(station, parameter, strict=True)
    )
    bounds = result_bounds(measurements.results).at(rows)
    return SeriesSamples(measurements, station, parameter, limits, series, rows, times[rows], bounds)
