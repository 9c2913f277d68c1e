"""How closely stations follow one another."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations_with_replacement
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from wqdesk.data.named_suspects import Suspect, suspects_in
from wqdesk.data.parameters import Parameter, find_parameter
from wqdesk.data.project_data import ProjectData
from wqdesk.engine.statistics.correlation import monthly_means, pearson, periods_per_month
from wqdesk.errors import InputError
from wqdesk.language import tr, tr_noop
from wqdesk.models.virtual_station.stand_ins import measured_only
from wqdesk.runtime.progress import Progress, no_progress
from wqdesk.settings import setting

LEAST_PAIRS = 10
_EXTREME_SHARE = 0.05
_MOST_FROM_EXTREMES = 0.2
"""A correlation that falls by more than this without the extremes is theirs, and not the stations'."""
_FALSE_ALARMS = 0.05
_AMPLE_PAIRS = 30

MAX_STATIONS = 1000
_RANKED_AT_ONCE = 500_000
"""Periods × pairs of stations between two reports of progress."""


@dataclass(frozen=True)
class CorrelateSettings:
    parameter: str
    method: Literal["pearson", "spearman", "deseasonalised"] = setting(
        "pearson",
        tr_noop("Correlation"),
        tr_noop(
            "Temperatures always correlate through the seasons. Remove the seasons to see what else stations share."
        ),
        choices={
            "pearson": tr_noop("Pearson"),
            "spearman": tr_noop("Spearman (ranks)"),
            "deseasonalised": tr_noop("Pearson, seasons removed"),
        },
    )


class Support(NamedTuple):
    """How well each correlation is supported, as stations × stations."""

    winsorised: np.ndarray
    """R with each station's highest and lowest 5%, and at least one value, drawn in to the next."""
    enough: np.ndarray
    """The pair is of two stations, and has a correlation on enough periods."""
    firm: np.ndarray
    """It also does not come from a few extreme values."""
    closeness: np.ndarray
    """1 + R's lower bound on at most 30 pairs, so that a higher R on few periods need not lead.

    It is 0 unless R is firm, and its bound on all its pairs is above zero.
    """


@dataclass(frozen=True, eq=False)
class Correlations:
    settings: CorrelateSettings
    parameter: Parameter
    stations: tuple[str, ...]
    r: np.ndarray
    """NaN where there are under three pairs, or a series is constant."""
    pairs: np.ndarray
    values: np.ndarray
    """Periods × stations, as correlated. A censored value is a gap."""
    km: np.ndarray | None
    distance_kind: str
    non_detects: np.ndarray
    """Each station's share of periods that are left out as censored, by < or by >."""
    suspects: tuple[Suspect, ...]

    @cached_property
    def support(self) -> Support:
        return support_of(self.r, self.pairs, self.values, self.settings.method)


def correlate(data: ProjectData, settings: CorrelateSettings, progress: Progress = no_progress) -> Correlations:
    panel = data.panel
    index = find_parameter(settings.parameter, panel.parameters)
    stations, name = np.flatnonzero(~np.isnan(panel.values[:, :, index]).all(axis=0)), panel.parameters[index].name
    if len(stations) < 2:
        raise InputError(
            tr("{name} is measured at one station only. Correlations need two: import another station.", name=name)
        )
    if len(stations) > MAX_STATIONS:
        raise InputError(
            tr(
                "{name} is measured at {count:,} stations. Correlations take up to {most:,}.",
                name=name,
                count=len(stations),
                most=MAX_STATIONS,
            )
        )
    at = np.s_[:, stations, index]
    values = measured_only(panel.values[at], panel.bounds.at(at))
    censored = 1 - np.isfinite(values).sum(axis=0) / np.isfinite(panel.values[at]).sum(axis=0)
    if settings.method == "deseasonalised":
        values = _without_seasons(values, panel.months)
    progress(0.0)
    r, pairs = pearson(values, values)
    if settings.method == "spearman":
        r = np.where(np.isnan(r), np.nan, _spearman(values, progress))
    series = [(station, index) for station in stations.tolist()]
    return Correlations(
        settings,
        panel.parameters[index],
        tuple(panel.stations[station] for station in stations),
        r,
        pairs,
        values,
        None if panel.km is None else panel.km[np.ix_(stations, stations)],
        data.distance_kind,
        censored,
        suspects_in(data, series),
    )


def _without_seasons(values: np.ndarray, months: np.ndarray) -> np.ndarray:
    """Each value less its calendar month's mean. A month's only value has no departure, and becomes a gap."""
    departures = values - monthly_means(values, months)[months]
    departures[np.abs(departures) < 1e-12 * np.abs(values)] = 0.0
    return np.where(periods_per_month(values, months)[months] > 1, departures, np.nan)


def _spearman(values: np.ndarray, progress: Progress) -> np.ndarray:
    """Spearman's R of every two columns, which are ranked on the periods that they share."""
    count, size = values.shape[1], max(int((_RANKED_AT_ONCE / len(values)) ** 0.5), 1)
    blocks = list(combinations_with_replacement(np.split(np.arange(count), range(size, count, size)), 2))
    r = np.empty((count, count))
    for done, two in enumerate(blocks):
        progress(done / len(blocks))
        columns = np.union1d(*two)
        r[np.ix_(columns, columns)] = pd.DataFrame(values[:, columns]).corr("spearman")
    return r


def support_of(r: np.ndarray, pairs: np.ndarray, values: np.ndarray, method: str) -> Support:
    """How well each R is supported. Its 95% lower bound is Fisher's, tanh(atanh(R) − z / √(n − 3)).

    z has Bonferroni's allowance for the number of pairs of stations.
    """
    from scipy.special import ndtri

    winsorised = r
    if method != "spearman":
        drawn_in = _winsorised(values)
        winsorised = pearson(drawn_in, drawn_in)[0]
    enough = (pairs >= LEAST_PAIRS) & ~np.isnan(r) & ~np.eye(len(r), dtype=bool)
    firm = enough & (np.sign(r) * (r - np.nan_to_num(winsorised)) <= _MOST_FROM_EXTREMES)
    # Each calendar month's mean uses up one pair, but never more than half of them.
    free = pairs - np.minimum(pairs / 2, 12) if method == "deseasonalised" else pairs
    z = -ndtri(_FALSE_ALARMS / max(enough.sum() // 2, 1))
    transformed = np.arctanh(np.clip(r, -0.999999, 0.999999))
    lower, capped = (
        np.tanh(transformed - z / np.sqrt(np.clip(free - 3, 1, most - 3))) for most in (np.inf, _AMPLE_PAIRS)
    )
    return Support(winsorised, enough, firm, np.where(firm & (lower > 0), 1 + capped, 0.0))


def _winsorised(values: np.ndarray) -> np.ndarray:
    ordered, counts = np.sort(values, axis=0), (~np.isnan(values)).sum(axis=0)
    last, columns = np.maximum(counts - 1, 0), np.arange(values.shape[1])
    cut = np.minimum(np.ceil(_EXTREME_SHARE * counts).astype(int), last // 2)
    return np.clip(values, ordered[cut, columns], ordered[last - cut, columns])
