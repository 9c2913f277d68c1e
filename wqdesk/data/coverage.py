"""What each series' record covers: its seasons, years, gaps and flows.

An analysis consults this before it says anything of a time that was not sampled, and withholds or widens beyond it.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from wqdesk.engine.years import SECONDS_IN_YEAR, years_of

_REACH = 10.0
"""Samples taken whatever the flow miss the rarest floods, and speak for flows within this factor of their own."""
_RARE_DAYS = 0.05
"""Missing no larger a share of the days is ordinary."""
_BY_CHANCE = 0.01

_SEASON_MONTHS = 3
"""Quarterly visits leave two months out and still see every season. Three months in a row are a season."""
NEAR_YEARS = 2
_STOPPED_AFTER_DAYS = 2 * SECONDS_IN_YEAR / 86400
_STOPPED_AFTER_GAPS = 3


@dataclass(frozen=True, eq=False)
class Coverage:
    """What each series covers, made from a row per result in order of series and time."""

    series: np.ndarray
    times: np.ndarray
    count: int
    """The number of series. One with no results covers nothing."""

    @cached_property
    def first(self) -> np.ndarray:
        return self._by_series(self.times, "first")

    @cached_property
    def last(self) -> np.ndarray:
        return self._by_series(self.times, "last")

    @cached_property
    def months(self) -> np.ndarray:
        """Series × 12: in how many years each calendar month was sampled."""
        series, month = self._sampled_months
        return np.bincount(series * 12 + month % 12, minlength=self.count * 12).reshape(self.count, 12)

    @cached_property
    def seen_months(self) -> np.ndarray:
        """Series × 12: whether the record shows what each calendar month is like.

        It does not if the month lies in three months in a row that were never sampled. In a record of three years or
        more, one stray sample in those months is not enough either.
        """
        needed = np.where(self.months.max(axis=1, initial=0) >= 3, 2, 1)[:, None]
        in_season = sum(np.roll(self.months, -ahead, axis=1) for ahead in range(_SEASON_MONTHS))
        starts_unseen = in_season < needed
        unseen = np.any([np.roll(starts_unseen, back, axis=1) for back in range(_SEASON_MONTHS)], axis=0)
        return ~unseen

    @property
    def all_seasons(self) -> np.ndarray:
        """Whether every month is seen, so that the record can speak for a whole year."""
        return np.asarray(self.seen_months.all(axis=1))

    def near(self, years: np.ndarray | int, year_starts: int = 1) -> "Coverage":
        """What the five years around a year cover, or around each series' own. A programme's seasons can change."""
        centres = np.broadcast_to(years, self.count)[self.series]
        rows = np.abs(years_of(self.times, year_starts) - centres) <= NEAR_YEARS
        return Coverage(self.series[rows], self.times[rows], self.count)

    @cached_property
    def latest(self) -> "Coverage":
        """What each series' last two calendar years cover."""
        rows = years_of(self.times) >= years_of(self.last[self.series]) - 1
        return Coverage(self.series[rows], self.times[rows], self.count)

    def years(self, year_starts: int = 1) -> pd.DataFrame:
        """A row for each series and year with a result: `series`, `year`, its sampled `months` and `quarters`, and
        whether it is `whole`. Only a whole year, with a sample in each quarter, has a mean of its own."""
        series, month = self._sampled_months
        quarter = (month - (year_starts - 1)) % 12 // _SEASON_MONTHS
        table = pd.DataFrame({"series": series, "year": years_of(month.astype("M8[M]"), year_starts), "at": quarter})
        years = table.groupby(["series", "year"])["at"].agg(months="size", quarters="nunique").reset_index()
        return years.assign(whole=years["quarters"] == 12 // _SEASON_MONTHS)

    @cached_property
    def usual_gap(self) -> np.ndarray:
        """The median number of days between one sampling time and the next. NaN for a single time."""
        return self._gaps.median().reindex(range(self.count)).to_numpy()

    @cached_property
    def longest_gap(self) -> np.ndarray:
        """The most days between one sampling time and the next. NaN for a single time."""
        return self._gaps.max().reindex(range(self.count)).to_numpy()

    def has_stopped(self, now: np.ndarray | np.datetime64) -> np.ndarray:
        """Whether it had been silent at `now` for over two years, and for over three of its usual gaps."""
        silence = (now - self.last) / np.timedelta64(1, "D")
        return (silence > _STOPPED_AFTER_DAYS) & ~(silence <= _STOPPED_AFTER_GAPS * self.usual_gap)

    def _by_series(self, values: np.ndarray, statistic: str) -> np.ndarray:
        return pd.Series(values).groupby(self.series).agg(statistic).reindex(range(self.count)).to_numpy()

    @cached_property
    def _sampled_months(self) -> tuple[np.ndarray, np.ndarray]:
        """Each series and month, counted from 1970, that has a result."""
        month = self.times.astype("M8[M]").astype(np.int64)
        new = np.ones(len(month), bool)
        new[1:] = (np.diff(month) != 0) | (np.diff(self.series) != 0)
        return self.series[new].astype(np.int64), month[new]

    @cached_property
    def _gaps(self) -> "pd.api.typing.SeriesGroupBy":
        days = np.diff(self.times) / np.timedelta64(1, "D")
        within = (np.diff(self.series) == 0) & (days > 0)
        return pd.Series(days[within]).groupby(self.series[1:][within])


def coverage_of(measured: np.ndarray, times: np.ndarray) -> Coverage:
    """The coverage of each column of a times × series array that marks what was measured."""
    series, rows = np.nonzero(measured.T)
    return Coverage(series, times[rows], measured.shape[1])


class FlowCoverage(NamedTuple):
    lowest: float
    highest: float
    """The range of flow on the sampled days."""
    avoids_low: bool
    avoids_high: bool
    """Whether the samples miss more days on that side than chance explains, as when nobody samples in the rain."""

    def unseen(self, flow: np.ndarray) -> np.ndarray:
        """Mark the flows that the samples cannot speak for. A dry day or a missing flow is not marked."""
        least = self.lowest if self.avoids_low else self.lowest / _REACH
        most = self.highest if self.avoids_high else self.highest * _REACH
        return (flow > most) | ((flow > 0) & (flow < least))


def flow_coverage(sampled: np.ndarray, daily: np.ndarray) -> FlowCoverage:
    """What the flows of the `sampled` days cover, among the `daily` flows of the same years.

    n days drawn at random all miss a share p of the days with a chance of (1 − p)ⁿ.
    """
    flowing, lowest, highest = daily[daily > 0], float(sampled.min()), float(sampled.max())

    def avoids(missed: np.ndarray) -> bool:
        return bool(missed.mean() > _RARE_DAYS and (1 - missed.mean()) ** len(sampled) < _BY_CHANCE)

    return FlowCoverage(lowest, highest, avoids(flowing < lowest), avoids(flowing > highest))
