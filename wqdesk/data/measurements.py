"""Samples and their results: the tables that every file is read into."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from wqdesk.data.layers import is_named
from wqdesk.data.parameters import Parameter

BELOW, DETECTED, ABOVE = -1, 0, 1
CENSOR_SIGNS = np.array(["", ">", "<"], dtype=object)
"""Indexed by a censor."""
HELD = "held_out"
"""A column of the results, there while any lies beyond a step by a unit's factor."""


class Place(NamedTuple):
    file: str
    sheet: str


@dataclass(frozen=True, eq=False)
class Measurements:
    samples: pd.DataFrame
    """A row per visit: station (a category), time, timed (the file gave a time of day), depth (in metres, or one of
    `data/layers.py`), replicate, and the place and row it came from. Blanks are in the receipt, not here."""
    labels: pd.DataFrame
    """Text columns kept beside the samples, such as an agency's class."""
    results: pd.DataFrame
    """sample, parameter, value, censor, and the row and column it came from. A censored result's value is its limit,
    or NaN where the file gives none. The index identifies a result for as long as its project lasts."""
    parameters: tuple[Parameter, ...]
    places: tuple[Place, ...]

    @property
    def stations(self) -> tuple[str, ...]:
        return tuple(self.samples["station"].cat.categories)

    @property
    def has_several_depths(self) -> bool:
        depths = self.samples["depth"]
        return bool(depths.nunique(dropna=not is_named(depths).any()) > 1)

    def of_results(self, column: str) -> np.ndarray:
        """A column of the samples, repeated for each of their results. Stations come as codes."""
        values = self.samples[column].cat.codes if column == "station" else self.samples[column]
        return values.to_numpy()[self.results["sample"].to_numpy()]

    def series_keys(self) -> np.ndarray:
        """For each result, one number for its series: station × the count of parameters + parameter."""
        stations = self.of_results("station").astype(np.int64)
        return stations * len(self.parameters) + self.results["parameter"].to_numpy()


def has_id_in(results: pd.DataFrame, ids: Collection[int]) -> np.ndarray:
    """Mark these results. With `Index.isin`, a range of ids would keep a list of them all for as long as it lasts."""
    positions = results.index.get_indexer(np.asarray(ids, np.int64))
    marked = np.zeros(len(results), bool)
    marked[positions[positions >= 0]] = True
    return marked


def is_held(results: pd.DataFrame) -> np.ndarray:
    """Mark the results that seem to be in another unit than the rest of their series, and await the analyst's word."""
    return results[HELD].to_numpy() if HELD in results else np.zeros(len(results), bool)


def is_context(measurements: Measurements) -> np.ndarray:
    """Mark the results that describe the conditions, as flow and rainfall do, and not the water's quality."""
    context = np.array([parameter.is_context for parameter in measurements.parameters], bool)
    return context[measurements.results["parameter"].to_numpy()]


def is_quality(measurements: Measurements) -> np.ndarray:
    """Mark the results that make a visit: all but context, unless the data holds nothing else."""
    context = is_context(measurements)
    return context if context.all() else ~context


def visited_samples(measurements: Measurements) -> pd.DataFrame:
    """The samples that are visits. One with only context, such as a day's flow, is none."""
    samples = measurements.results["sample"].to_numpy()[is_quality(measurements)]
    return measurements.samples[np.bincount(samples, minlength=len(measurements.samples)) > 0]


def usual_parameter(measurements: Measurements) -> str:
    """One to start with: the first that is about as well measured, above its limit, as any known one."""
    counted = (measurements.results["censor"].to_numpy() == DETECTED) & is_quality(measurements)
    detected = measurements.results["parameter"].to_numpy()[counted]
    counts = np.bincount(detected, minlength=len(measurements.parameters))
    of_known = counts * [bool(one.identity.substance) for one in measurements.parameters]
    counts = of_known if of_known.any() else counts
    return measurements.parameters[int(np.argmax(counts >= 0.95 * counts.max()))].name


def at_depth(measurements: Measurements, visit: np.ndarray, depth: float | None) -> np.ndarray:
    """Mark the results to analyse: the shallowest of each visit and parameter, or those nearest to `depth`.

    `visit` numbers each sample's time.
    """
    if depth is None and measurements.samples["depth"].isna().all():
        return np.ones(len(measurements.results), bool)
    depths, visit = measurements.of_results("depth"), visit[measurements.results["sample"].to_numpy()]
    unknown = np.isnan(depths)
    away = pd.Series(np.abs(depths - (depth or 0.0)))
    keys = [measurements.of_results("station"), visit, measurements.results["parameter"].to_numpy()]
    nearest = (away <= away.groupby(keys).transform("min") + 1e-6).to_numpy()
    if depth is not None:
        return nearest & (away.to_numpy() <= max(0.5, 0.1 * depth))
    if (named := is_named(depths)).any():  # they lie below the surface, which has no depth
        nearest = nearest & ~(named & pd.Series(unknown).groupby(keys).transform("any").to_numpy())
    return nearest | unknown
