"""How closely stations follow one another."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from wqdesk.data.panel import Panel
from wqdesk.data.parameters import Parameter, find_parameter
from wqdesk.engine.statistics.correlation import monthly_means, pearson
from wqdesk.errors import InputError

Method = Literal["pearson", "spearman", "deseasonalised"]
METHODS: dict[Method, str] = {
    "pearson": "Pearson",
    "spearman": "Spearman (ranks)",
    "deseasonalised": "Pearson, seasons removed",
}
MAX_STATIONS = 1000


@dataclass(frozen=True, eq=False)
class Correlations:
    parameter: Parameter
    method: Method
    stations: tuple[str, ...]
    r: np.ndarray
    """NaN where there are under three pairs, or a series is constant."""
    pairs: np.ndarray
    values: np.ndarray
    """Periods × stations, as correlated."""
    km: np.ndarray | None
    non_detects: np.ndarray


def correlate(panel: Panel, parameter: str, method: Method = "pearson") -> Correlations:
    index = find_parameter(parameter, panel.parameters)
    measured = ~np.isnan(panel.values[:, :, index])
    stations = np.flatnonzero(measured.any(axis=0))
    name = panel.parameters[index].name
    if len(stations) < 2:
        raise InputError(f"{name} is measured at one station only. Correlations need two: import another station.")
    if len(stations) > MAX_STATIONS:
        raise InputError(f"{name} is measured at {len(stations):,} stations. Correlations take up to {MAX_STATIONS:,}.")
    values = panel.values[:, stations, index]
    if method == "deseasonalised":
        departures = values - monthly_means(values, panel.months)[panel.months]
        values = np.where(np.abs(departures) < 1e-12 * np.abs(values), 0.0, departures)
    r, pairs = pearson(values, values)
    if method == "spearman":
        r = np.where(np.isnan(r), np.nan, pd.DataFrame(values).corr("spearman"))  # ranked pair by pair
    return Correlations(
        panel.parameters[index],
        method,
        tuple(panel.stations[station] for station in stations),
        r,
        pairs,
        values,
        None if panel.km is None else panel.km[np.ix_(stations, stations)],
        panel.non_detects[:, stations, index].sum(axis=0) / measured[:, stations].sum(axis=0),
    )
