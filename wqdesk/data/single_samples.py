"""One series' results, sample by sample. Limits apply to these: a period's mean would hide a breach."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from wqdesk.data.censoring import Bounds, result_bounds
from wqdesk.data.measurements import Measurements
from wqdesk.data.panel import Pairing, Series, analysed_results, period_steps


class Samples(NamedTuple):
    results: pd.DataFrame
    times: np.ndarray
    steps: np.ndarray
    """The period of each."""
    bounds: Bounds

    def at(self, rows: np.ndarray) -> "Samples":
        return Samples(self.results[rows], self.times[rows], self.steps[rows], self.bounds.at(rows))


class SingleSamples:
    """Sorts the results once, so that looking up each of many series stays quick."""

    def __init__(self, measurements: Measurements, pairing: Pairing) -> None:
        self._measurements, self._period = measurements, pairing.period
        rows = np.flatnonzero(analysed_results(measurements, pairing))
        keys = measurements.series_keys()[rows]
        order = np.argsort(keys, kind="stable")
        self._rows, self._keys = rows[order], keys[order]

    def of(self, series: Series) -> Samples:
        key = series[0] * len(self._measurements.parameters) + series[1]
        first, stop = np.searchsorted(self._keys, [key, key + 1])
        results = self._measurements.results.iloc[self._rows[first:stop]]
        times = self._measurements.samples["time"].to_numpy()[results["sample"].to_numpy()]
        order = np.argsort(times, kind="stable")
        results, times = results.iloc[order], times[order]
        return Samples(results, times, period_steps(times, self._period), result_bounds(results))
