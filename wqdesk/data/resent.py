"""Visits that a later file gives again, under another time, date, station or depth.

Each function gives positions among the results: for each of the later file's, that of the earlier result.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from wqdesk.data.measurements import DETECTED, Measurements, is_quality

_MOSTLY = 0.75
_LEAST_EQUAL_IN_A_DAY = 3
_LEAST_EQUAL = 4
"""Fewer detected values may be equal by chance."""
_LEAST_VISITS = 3
_MOST_VISITS_A_DAY = 4
"""More are a logger's readings, which often repeat."""
_NEAR = pd.Timedelta(days=31)
"""A file's first or last visit to a station may have been this far from its new date."""


def sent_again(whole: Measurements, visits: np.ndarray, files: np.ndarray) -> tuple[pd.Series, pd.Series]:
    """Results with another time of day, and those with another date or place. The arrays number each sample's."""
    samples = whole.samples
    days = samples.groupby(
        ["station", samples["time"].dt.floor("D"), "depth", "replicate"], dropna=False, observed=True
    )
    table = pd.DataFrame({"day": days.ngroup().to_numpy(), "visit": visits, "file": files})
    table = table[table.groupby(["day", "file"])["visit"].transform("size") <= _MOST_VISITS_A_DAY]
    return _at_another_time(whole, table), _on_another_day(whole, table)


def _results_of(whole: Measurements, samples: pd.Index) -> pd.DataFrame:
    wanted = np.zeros(len(whole.samples), bool)
    wanted[samples] = True
    at = np.flatnonzero(wanted[whole.results["sample"].to_numpy()])
    results = whole.results[["sample", "parameter", "value", "censor"]].iloc[at]
    return results.assign(at=at, quality=is_quality(whole)[at], value=results["value"].fillna(-np.inf))


def _earlier_positions(pairs: pd.DataFrame) -> pd.Series:
    return pairs.groupby("at")["at_held"].min()


def _at_another_time(whole: Measurements, table: pd.DataFrame) -> pd.Series:
    """The day's only result in each file, in two visits that mostly agree. Less will do if one has no time."""
    distinct = table.groupby("day")[["visit", "file"]].transform("nunique")
    table = table[distinct.min(axis=1) > 1].join(whole.samples["timed"])
    results = _results_of(whole, table.index).join(table, on="sample")
    results = results.drop_duplicates(["day", "parameter", "file"], keep=False)
    pairs = results.merge(results, on=["day", "parameter"], suffixes=("", "_held"))
    pairs = pairs[(pairs["file"] > pairs["file_held"]) & (pairs["visit"] != pairs["visit_held"])]
    equal = (pairs["value"] == pairs["value_held"]) & (pairs["censor"] == pairs["censor_held"]) & pairs["quality"]
    pairs = pairs.assign(equal=equal, detected=equal & (pairs["censor"] == DETECTED))
    counts = pairs.groupby(["sample", "sample_held"])[["quality", "equal", "detected"]].transform("sum")
    is_enough = (counts["detected"] >= _LEAST_EQUAL_IN_A_DAY) | ~(pairs["timed"] & pairs["timed_held"])
    return _earlier_positions(pairs[is_enough & (counts["equal"] >= _MOSTLY * counts["quality"].clip(lower=1))])


def _on_another_day(whole: Measurements, table: pd.DataFrame) -> pd.Series:
    """Where two files are largely the same visits, a new one with every value of one that the later file lacks."""
    results = _results_of(whole, table.index)
    marks = pd.util.hash_pandas_object(results[["parameter", "value", "censor"]], index=False)
    results = results.assign(mark=marks.to_numpy() >> 16, detected=results["quality"] & (results["censor"] == DETECTED))
    sums = results[results["quality"]].groupby("sample")[["mark", "detected"]].sum()
    table = table.assign(first_file=table.groupby("day")["file"].transform("min"))
    every = table.join(sums, how="inner").rename_axis("sample").reset_index()
    marked = every[every["detected"] >= _LEAST_EQUAL]
    sizes = marked["file"].value_counts()
    marked = marked.drop_duplicates(["mark", "file"], keep=False)
    marked = marked[marked.groupby("mark")["day"].transform("nunique").gt(1).groupby(marked["file"]).transform("any")]
    pairs = marked.merge(marked, on="mark", suffixes=("", "_held"))
    pairs = pairs[pairs["file"] > pairs["file_held"]]
    shared = pairs.groupby(["file", "file_held"])["mark"].transform("size")
    smaller = np.minimum(pairs["file"].map(sizes), pairs["file_held"].map(sizes))
    pairs = _moved(pairs[shared >= np.maximum(smaller / 2, _LEAST_VISITS)], table)
    if len(pairs):
        small = _small_pairs(whole, every[every["detected"] < _LEAST_EQUAL], pairs)
        pairs = pd.concat([pairs, _moved(small, table)])
    pairs = pd.concat([pairs[["sample", "sample_held"]], *_redated_and_corrected(whole, table, results, pairs)])
    own = results.loc[results["sample"].isin(pairs.to_numpy().ravel()), ["sample", "parameter", "at"]]
    held = own.rename(columns={"sample": "sample_held", "at": "at_held"})
    return _earlier_positions(pairs.merge(own, on="sample").merge(held, on=["sample_held", "parameter"]))


def _moved(pairs: pd.DataFrame, table: pd.DataFrame) -> pd.DataFrame:
    """The pairs whose later visit is new, and whose earlier one the later file lacks."""
    is_still_given = pd.MultiIndex.from_frame(pairs[["day_held", "file"]]).isin(
        pd.MultiIndex.from_frame(table[["day", "file"]])
    )
    return pairs[(pairs["first_file"] == pairs["file"]) & ~is_still_given]


def _small_pairs(whole: Measurements, small: pd.DataFrame, moved: pd.DataFrame) -> pd.DataFrame:
    """Equal samples with too few values to tell alone: those of a visit that `moved`, or only at another depth."""
    samples = whole.samples
    trips = samples.groupby(["station", samples["time"].dt.floor("D")], observed=True).ngroup().to_numpy()
    small = small.assign(trip=trips[small["sample"]])
    files = moved[["file", "file_held"]]
    ways = files.assign(trip=trips[moved["sample"]], trip_held=trips[moved["sample_held"]])
    stayed = small[["file", "trip"]].merge(files.drop_duplicates()).assign(trip_held=lambda own: own["trip"])
    held = small.add_suffix("_held").rename(columns={"mark_held": "mark"})
    return small.merge(pd.concat([ways, stayed]).drop_duplicates()).merge(held)


def _redated_and_corrected(
    whole: Measurements, table: pd.DataFrame, results: pd.DataFrame, moved: pd.DataFrame
) -> Iterator[pd.DataFrame]:
    """Of each file that gives a station's period again, the new visits with most values of one that it now lacks."""
    table = table.join(whole.samples[["station", "time"]])
    first = table[table["file"] == table["first_file"]]
    for file in table.loc[table["file"] > table["first_file"], "file"].unique():
        own = table[table["file"] == file]
        again = own[own["first_file"] < file]
        held = first[(first["file"] < file) & ~first["day"].isin(own["day"]) & ~first.index.isin(moved["sample_held"])]
        held = held.join(own.groupby("station", observed=True)["time"].agg(["min", "max"]), on="station")
        held = held[held["time"].between(held["min"] - _NEAR, held["max"] + _NEAR)]
        new = own[(own["first_file"] == file) & ~own.index.isin(moved["sample"])]
        if held.empty or new.empty or len(again) < max(len(own) / 2, _LEAST_VISITS):
            continue
        sides = [results[results["quality"]].join(part["station"], on="sample", how="inner") for part in (new, held)]
        later, earlier = (side.assign(size=side.groupby("sample")["at"].transform("size")) for side in sides)
        equal = later.merge(earlier, on=["station", "parameter", "value", "censor"], suffixes=("", "_held"))
        equal = equal.drop_duplicates(["at", "sample_held"])
        equal["share"] = 1 / equal[["size", "size_held"]].max(axis=1)
        sums = equal.groupby(["sample", "sample_held"], as_index=False)[["detected", "share"]].sum()
        pairs = sums.loc[
            (sums["detected"] >= _LEAST_EQUAL) & (sums["share"].round(6) >= _MOSTLY), ["sample", "sample_held"]
        ]
        yield pairs[~pairs["sample"].duplicated(keep=False) & ~pairs["sample_held"].duplicated(keep=False)]
