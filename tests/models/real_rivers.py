"""The series of the real rivers and exports, as studies, for tests and benchmarks."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
from scipy.stats import skew

from tests.models.panels import study_of, virtual_station
from tests.rivers import REAL_DATA, read
from wqdesk.importing.rivers.networks import read_network
from wqdesk.models.virtual_station.contract import CannotJudge

RIVERS = ("delta", "lam-tsuen", "southern-bug", "sprague")
EXPORTS = {
    "Hong Kong": ("hong-kong-*.csv", {}),
    "Southern Bug": ("southern-bug.csv", {}),
    "Sprague": ("sprague-2001-2014.csv", {"encoding": "mac_roman"}),
}
_RIVER_NETWORKS = {"delta": "delta.csv", "southern-bug": "southern-bug.csv", "sprague": "sprague/stations.csv"}


def river_data(name):
    data = read(REAL_DATA / "rivers" / f"{name}.csv")
    if name not in _RIVER_NETWORKS:
        return data
    return replace(data, network=read_network(REAL_DATA / "networks" / _RIVER_NETWORKS[name]))


@cache
def river_studies(name):
    """The first 70% of the river's dates train."""
    panel = river_data(name).panel
    return _studies(panel, int(0.7 * len(panel.steps)))


def export_studies(name):
    """The first 70% of each series' own record trains."""
    pattern, answers = EXPORTS[name]
    return _studies(read(*sorted((REAL_DATA / "exports").glob(pattern)), **answers).panel, None)


def _studies(panel, start, most=250):
    """Each series' study, the rows that it is scored on, and what was measured in them."""
    long_enough = np.argwhere((~np.isnan(panel.values)).sum(axis=0) >= 40)
    found = []
    for station, parameter in np.random.default_rng(0).permutation(long_enough).tolist():
        if len(found) == most or panel.non_detect_share((station, parameter)) > 0.5:
            continue
        try:
            study = study_of(panel, station, parameter, start)
            study.origins()
        except CannotJudge:
            continue
        observed = panel.values[:, station, parameter]
        rows = np.flatnonzero(~np.isnan(observed) & study.target.references.complete(study.open_data))
        rows = rows[rows >= study.start]
        if len(rows) >= 10:
            found.append((study, rows, observed[rows]))
    return found


def tails(studies, model="blend"):
    """For each series, the shares of its test values below and above the interval, and of lower bounds at zero."""
    table = []
    for study, rows, observed in studies:
        estimates = virtual_station(study, model).estimate(study.open_data)
        lower, upper = estimates.lower[rows], estimates.upper[rows]
        table.append(
            {
                "parameter": study.open_data.parameters[study.series[1]].name.lower(),
                "skewed": skew(study.history, nan_policy="omit") > 1,
                "below": np.mean(observed < lower),
                "above": np.mean(observed > upper),
                "zero": np.mean(lower == 0),
            }
        )
    return pd.DataFrame(table)
