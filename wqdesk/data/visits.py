"""Results side by side for each visit, as grading and classifying take them."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from wqdesk.data.censoring import stand_ins
from wqdesk.data.measurements import ABOVE, BELOW, DETECTED, Measurements, at_depth
from wqdesk.data.parameters import Parameter
from wqdesk.errors import InputError


@dataclass(frozen=True, eq=False)
class Visits:
    samples: pd.DataFrame
    """station, time, timed and source row, in the order of the files."""
    labels: pd.DataFrame
    parameters: tuple[Parameter, ...]
    values: np.ndarray
    """Visits × parameters as fits use them, replicates averaged."""
    censors: np.ndarray
    """BELOW where every result was a non-detect, ABOVE where any was over its range."""
    limits: np.ndarray
    """The highest detection limit behind a value; NaN where it is unknown or there was none."""


def build_visits(measurements: Measurements, depth: float | None = None) -> Visits:
    samples = measurements.samples
    chosen = at_depth(measurements, samples["time"].to_numpy().astype(np.int64), depth)
    if not chosen.any():
        raise InputError("There are no results at that depth. Choose another depth.")
    results = measurements.results if chosen.all() else measurements.results[chosen]
    # Two routine rows of one sheet are two visits, even with one date; a replicate joins the first.
    alike = samples.groupby(["station", "time", "depth", "replicate", "place"], dropna=False, observed=True)
    turn = alike.cumcount().where(~samples["replicate"], 0)
    visit_of_sample = samples.assign(turn=turn).groupby(["station", "time", "turn"], observed=True, sort=False).ngroup()
    visit, _ = pd.factorize(visit_of_sample.to_numpy()[results["sample"]], sort=True)
    first = results["sample"].groupby(visit).min().to_numpy()

    parameter, censor = results["parameter"].to_numpy(), results["censor"].to_numpy()
    series = measurements.of_results("station")[chosen].astype(np.int64) * len(measurements.parameters) + parameter
    shape, value = (len(first), len(measurements.parameters)), stand_ins(results, series)
    cell, known, below = visit * shape[1] + parameter, ~np.isnan(value), censor == BELOW
    count = np.bincount(cell[known], minlength=math.prod(shape)).reshape(shape)
    values = np.bincount(cell[known], value[known], count.size).reshape(shape) / np.where(count > 0, count, np.nan)
    censors, limits = np.zeros(shape, np.int8), np.full(shape, np.nan)
    for kind in (BELOW, DETECTED, ABOVE):  # each overrules the one before
        censors.flat[cell[censor == kind]] = kind
    np.fmax.at(limits.reshape(-1), cell[below], results["value"].to_numpy()[below])
    return Visits(
        samples.iloc[first][["station", "time", "timed", "row"]].reset_index(drop=True),
        measurements.labels.iloc[first].reset_index(drop=True),
        measurements.parameters,
        values,
        censors,
        limits,
    )
