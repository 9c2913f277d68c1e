"""Taking the effect of flow out of each series that has a flow."""

import numpy as np
import pandas as pd

from wqdesk.data.censoring import Bounds, stand_ins
from wqdesk.data.project_data import ProjectData
from wqdesk.data.series_samples import SeriesSamples
from wqdesk.engine.trends.flow_adjustment import flow_adjusted
from wqdesk.runtime.progress import Progress

_LEAST_SHARE_WITH_FLOW = 0.5
"""With less, the test would be of another record than the one that was asked about."""


def adjusted_for_flow(
    data: ProjectData, samples: SeriesSamples, wanted: np.ndarray, progress: Progress
) -> tuple[Bounds, np.ndarray]:
    """Every result's bounds, and which of the `wanted` series were adjusted. The others stay as they were measured."""
    low, high = samples.bounds.low.copy(), samples.bounds.high.copy()
    adjusted = np.zeros(samples.count, bool)
    for station, code in enumerate(samples.measurements.stations):
        progress(station / len(samples.measurements.stations))
        daily = _daily_flow(data, code)
        for series in np.flatnonzero(wanted & (samples.station == station)).tolist():
            rows = samples.span(series)
            flow = daily.reindex(_days(samples.times[rows])).to_numpy(float)
            if np.isfinite(flow).mean() < _LEAST_SHARE_WITH_FLOW:
                continue
            if moved := flow_adjusted(low[rows], high[rows], flow):
                low[rows], high[rows] = moved
                adjusted[series] = True
    return Bounds(low, high), adjusted


def _daily_flow(data: ProjectData, station: str) -> pd.Series:
    """The mean of each day's readings, whatever the scope."""
    whole = data.dataset.measurements
    is_flow = np.array([one.kind == "flow" for one in whole.parameters])
    parameter = whole.results["parameter"].to_numpy()
    rows = np.flatnonzero(is_flow[parameter] & (whole.of_results("station") == whole.stations.index(station)))
    rows = rows[parameter[rows] == np.bincount(parameter[rows], minlength=1).argmax()]
    values = stand_ins(whole.results.iloc[rows], np.zeros(len(rows)))
    return pd.Series(values).groupby(_days(whole.of_results("time")[rows])).mean()


def _days(times: np.ndarray) -> np.ndarray:
    return times.astype("M8[D]").astype(np.int64)
