"""Slipped decimal points among new results.

A tenfold slip often stays inside its series' range. So each result is compared with what the record expects of it,
given the season, the rest of its visit, the other stations, and the results before and after it.
"""

from functools import cached_property

import numpy as np
import pandas as pd

from wqdesk.data.measurements import DETECTED, Measurements, at_depth, is_held
from wqdesk.engine.preparation.gaps import correlation_for_filling
from wqdesk.engine.years import decimal_years
from wqdesk.runtime.progress import Progress, no_progress

_LEAST_HELD, _MOST_HELD = 3, 100
"""The results of a series that are learned from."""
_MOST_WITNESSES = 8
_MOST_SCORE = 5.0
"""A witness counts for no more standard deviations than this, since it may be a slip itself."""
_RIDGE = 4.0
"""In results. A short record's correlations are drawn toward 0."""
_POOLED = 6
"""A series' spread is drawn toward its parameter's, as if that were this many more results."""
_PRIOR_SPREAD = 0.5
"""Of a logarithm, before any result is seen."""
_LEAST_SPREAD = 0.15
_STIRRED = 0.25
"""The share of a predicted departure that is added to the spread: a flood is harder to predict than calm water."""
_LEAST_ERROR = 3
"""A value within this many spreads of the expected one is no slip, on an even scale or inside its series' range."""
_DEGREES = 5
"""Of Student's t, which the errors follow."""
_POWERS = np.array([-3, -2, -1, 1, 2, 3])
_NEEDED_ODDS = (5, 12, 300, 300_000), (5, 12, 12, 12_000)
"""Numbers of new results, and the odds that make one of so many suspect."""
_LIKELY = 12.0
_NOTHING = pd.DataFrame({"expected": [], "factor": [], "odds": []}, pd.Index([], np.int64))


def find_slips(
    measurements: Measurements, is_new: np.ndarray, rivers: np.ndarray, progress: Progress = no_progress
) -> pd.DataFrame:
    """The new results that look like slips, by id and the likeliest first, with the columns of `weigh_results`.

    Among more results, more are strange by chance, so the odds must be higher.
    """
    weighed = weigh_results(measurements, is_new, rivers, progress)
    enough = np.interp(len(weighed), *_NEEDED_ODDS)
    return weighed[weighed["odds"] >= enough].sort_values("odds", ascending=False)


def weigh_results(
    measurements: Measurements, is_new: np.ndarray, rivers: np.ndarray, progress: Progress = no_progress
) -> pd.DataFrame:
    """For each new result that can be weighed: the value `expected`, the likeliest slip's `factor`, and its `odds`.

    `rivers` numbers each station's river. With f the density of the logarithm that the record predicts,
        odds = f(value / factor) / f(value)
    """
    record = _Record(measurements, is_new, rivers)
    if not record.is_new.any():
        return _NOTHING
    found = record.weighed(np.zeros(len(record.value), bool), progress)
    # A slip makes the results around it look wrong too, so they are weighed again without it.
    odds = found["odds"].reindex(range(len(record.value)), fill_value=0.0).to_numpy()
    in_visit = pd.Series(odds).groupby(record.visit).transform("max").to_numpy()
    beside = np.fmax(record.shifted(odds, 1), record.shifted(odds, -1))
    hidden = (odds >= _LIKELY) & (odds >= in_visit) & ~(beside > odds)
    if hidden.any():
        found = record.weighed(hidden, progress)
    return found.set_axis(measurements.results.index[record.rows[found.index]])


class _Record:
    """The new results and the held ones nearest to them. Arrays are by result, in order of series and time."""

    def __init__(self, measurements: Measurements, is_new: np.ndarray, rivers: np.ndarray) -> None:
        self.parameters, results = measurements.parameters, measurements.results
        times = measurements.of_results("time")
        # Deep water is a site of its own.
        is_deep = ~at_depth(measurements, measurements.samples["time"].to_numpy().astype("M8[D]").view("i8"), None)
        sites = measurements.of_results("station").astype(np.int64) * 2 + is_deep
        keys = sites * len(self.parameters) + results["parameter"].to_numpy()
        usable = ~np.isnan(results["value"].to_numpy()) & (is_new | ~is_held(results))
        self.rows = rows = _learnable(keys, times, is_new & usable, ~is_new & usable)
        self.is_new, self.times, self.site = is_new[rows], times[rows], sites[rows]
        self.value, self.parameter = results["value"].to_numpy()[rows], results["parameter"].to_numpy()[rows]
        self.detected = results["censor"].to_numpy()[rows] == DETECTED
        self.series, self.river = pd.factorize(keys[rows])[0], rivers[self.site // 2]
        self.visit = _numbered(self.site, self.times)

        negative = np.bincount(self.parameter, (self.value < 0) & ~self.is_new, len(self.parameters)) > 0
        self.is_even = negative | np.array([one.facts.spread == "even" for one in self.parameters])
        least = pd.Series(np.where((self.value > 0) & ~self.is_new, self.value, np.nan)).groupby(self.series)
        # A zero has no logarithm. It counts as the least value that the series has held.
        positive = np.where(self.value > 0, self.value, least.transform("min").to_numpy())
        scaled = np.where(self.is_even[self.parameter], self.value, np.log(positive))
        held = pd.Series(np.where(self.is_new, np.nan, scaled)).groupby(self.series)
        self.level = held.transform("median").to_numpy()
        self.departure = scaled - self.level
        self.in_range = (scaled >= held.transform("min").to_numpy()) & (scaled <= held.transform("max").to_numpy())

    def shifted(self, values: np.ndarray, step: int) -> np.ndarray:
        """The value of the result `step` earlier in each one's series, or NaN."""
        return np.asarray(pd.Series(values).groupby(self.series).shift(step))

    def weighed(self, hidden: np.ndarray, progress: Progress) -> pd.DataFrame:
        """The new results by position. The `hidden` ones bear nothing out."""
        squares = pd.Series(np.where(self.is_new, np.nan, self.departure**2)).groupby(self.parameter)
        deviation = np.sqrt(squares.transform("mean").to_numpy()) + 1e-9
        scores = np.where(hidden, np.nan, np.clip(self.departure / deviation, -_MOST_SCORE, _MOST_SCORE))
        by_visit = np.full((self.visit.max(initial=0) + 1, len(self.parameters)), np.nan, np.float32)
        by_visit[self.visit, self.parameter] = scores
        around = np.column_stack(
            [
                *(self.shifted(scores, step) for step in (1, 2, -1)),
                *(_mean_of_others(scores, group, own) for group, own in self._rounds),
                *self._seasons,
            ]
        )
        parts = [_NOTHING]
        for at in np.unique(self.parameter[self.is_new]).tolist():
            progress(0.0)
            own = np.flatnonzero((self.parameter == at) & ~np.isnan(self.departure))
            if self.is_new[own].any():
                witnesses = np.hstack([np.delete(by_visit[self.visit[own]], at, axis=1), around[own]])
                predicted, unexplained = _predicted(scores[own], witnesses, ~self.is_new[own])
                parts.append(self._slips(own, predicted * deviation[own], unexplained))
        return pd.concat(parts)

    @cached_property
    def _rounds(self) -> list[tuple[np.ndarray, np.ndarray]]:
        """The results of one parameter on one day, and on one river in one month; and those of one site among them."""
        days, months = self.times.astype("M8[D]"), self.times.astype("M8[M]")
        groups = _numbered(self.parameter, days), _numbered(self.parameter, self.river, months)
        return [(group, _numbered(group, self.site)) for group in groups]

    @cached_property
    def _seasons(self) -> list[np.ndarray]:
        """The year's sine and cosine, with a variance of 1. A record of under a year shows no season."""
        years = decimal_years(self.times)
        if np.ptp(years[~self.is_new]) < 0.9:
            return []
        return [np.sqrt(2) * wave(2 * np.pi * years) for wave in (np.sin, np.cos)]

    def _slips(self, own: np.ndarray, predicted: np.ndarray, unexplained: np.ndarray) -> pd.DataFrame:
        """The odds of the new results among one parameter's, from their predicted departures."""
        at, is_held = self.parameter[own[0]], ~self.is_new[own]
        is_even, series = self.is_even[at], pd.factorize(self.series[own])[0]
        change = self.parameters[at].least_change() or float(np.abs(self.level[own]).mean()) / 10
        prior, least = (2 * change, change / 2) if is_even else (_PRIOR_SPREAD, _LEAST_SPREAD)
        squares = np.where(is_held, (self.departure[own] - predicted) ** 2 / unexplained, 0)
        pooled = (squares.sum() + prior**2) / (is_held.sum() + 1)
        variance = (np.bincount(series, squares) + _POOLED * pooled) / (np.bincount(series, is_held) + _POOLED)
        stirred = 0 if is_even else _STIRRED * predicted  # a winter is as easy to predict as a spring
        spread = np.sqrt(variance[series] * unexplained + stirred**2 + least**2 + 1e-18)

        wanted = ~is_held & self.detected[own] & (self.value[own] > 0)
        centre, spread = (self.level[own] + predicted)[wanted, None], spread[wanted, None]
        meant = self.value[own][wanted, None] / 10.0 ** np.append(0, _POWERS)
        errors = ((meant if is_even else np.log(meant)) - centre) / spread
        # The variance of t is its scale² × ν / (ν − 2). On an even scale, d value = value · d ln value.
        density = (1 + errors**2 / (_DEGREES - 2)) ** (-(_DEGREES + 1) / 2) * (meant if is_even else 1)
        # A tenfold change can be an ordinary one, as from 3 °C to 0.3, or from 3 bacteria to 30.
        is_ordinary = (np.abs(errors[:, 0]) < _LEAST_ERROR) & (is_even | self.in_range[own][wanted])
        density[is_ordinary, 1:] = 0
        columns = {
            "expected": centre[:, 0] if is_even else np.exp(centre[:, 0]),
            "factor": 10.0 ** _POWERS[density[:, 1:].argmax(axis=1)],
            "odds": density[:, 1:].max(axis=1) / np.maximum(density[:, 0], 1e-300),
        }
        return pd.DataFrame(columns, own[wanted])


def _learnable(keys: np.ndarray, times: np.ndarray, is_new: np.ndarray, is_held: np.ndarray) -> np.ndarray:
    """The positions of the new results whose series has enough held ones, and of the nearest of those in time."""
    held = np.flatnonzero(is_held & np.isin(keys, np.unique(keys[is_new])))
    if not len(held):
        return held
    held = held[np.argsort(np.abs(times[held] - times[is_new].min()), kind="stable")]
    held = held[pd.Series(held).groupby(keys[held]).cumcount().to_numpy() < _MOST_HELD]
    known, counts = np.unique(keys[held], return_counts=True)
    rows = np.concatenate([held, np.flatnonzero(is_new)])
    rows = rows[np.isin(keys[rows], known[counts >= _LEAST_HELD])]
    return rows[np.lexsort((times[rows], keys[rows]))]


def _numbered(*columns: np.ndarray) -> np.ndarray:
    """One number for each distinct row of the columns."""
    return np.asarray(pd.Series(columns[0]).groupby(list(columns), sort=False).ngroup())


def _mean_of_others(scores: np.ndarray, group: np.ndarray, own: np.ndarray) -> np.ndarray:
    """The mean score of each one's group, without the part of it that `own` numbers. NaN if nothing is left."""
    total, count = (
        np.bincount(group, weights)[group] - np.bincount(own, weights)[own]
        for weights in (np.nan_to_num(scores), ~np.isnan(scores))
    )
    return np.asarray(total / np.where(count > 0, count, np.nan))


def _predicted(scores: np.ndarray, witnesses: np.ndarray, is_held: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each score's expected value given the witnesses that it has, and the share of its variance that they leave.

    With C the witnesses' correlations and c theirs with the score, weights = C⁻¹c and the share is 1 − c·weights.
    """
    counts = (~np.isnan(witnesses[is_held])).sum(axis=0)
    witnesses = witnesses / np.sqrt(np.nansum(witnesses[is_held] ** 2, axis=0) / np.maximum(counts, 1) + 1e-3)
    own, others = scores[is_held], np.nan_to_num(witnesses[is_held])
    best = np.argsort(-np.abs(own @ others) / np.sqrt(counts + 1))[:_MOST_WITNESSES]
    witnesses, counts = np.clip(witnesses[:, best], -_MOST_SCORE, _MOST_SCORE), counts[best]
    table = correlation_for_filling(np.column_stack([own, witnesses[is_held]]))
    among = table[1:, 1:] + np.diag(0.02 + _RIDGE * len(best) / (counts + 1))

    bits = 2 ** np.arange(len(best))
    patterns, which = np.unique(~np.isnan(witnesses) @ bits, return_inverse=True)
    present = (patterns[:, None] & bits) > 0
    masked = np.where(present[:, :, None] & present[:, None], among, np.eye(len(best)))
    weights = np.linalg.solve(masked, (present * table[0, 1:])[..., None])[..., 0]
    unexplained = np.clip(1 - weights @ table[0, 1:], 0.02, 1)
    return (np.nan_to_num(witnesses) * weights[which]).sum(axis=1), unexplained[which]
