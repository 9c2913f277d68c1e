"""Calendars of visits, what they cost, and the rules that they must keep.

A calendar is an integer array of stations × 12 months, each entry a Visit.
"""

from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

from wqdesk.engine.filling.record import MONTHS

QUARTER = 3
"""Months."""
_ROUNDING = 1e-9


class Visit(IntEnum):
    NONE = 0
    FIELD = 1
    """Field readings only."""
    FULL = 2


def visits_needed(analysed: np.ndarray, field: np.ndarray) -> np.ndarray:
    """Stations × parameters: the least Visit that measures each series, and NONE for one that is not in the programme.

    `analysed` marks the series that a full sample measures, and `field` the parameters that are read in the field.
    """
    return np.where(analysed, np.where(field, Visit.FIELD, Visit.FULL), Visit.NONE)


def measured_by(calendar: np.ndarray, needed: np.ndarray, due: np.ndarray | None = None) -> np.ndarray:
    """12 × stations × parameters: what the calendar measures. `due` marks each series' months, by default all."""
    measured = (calendar.T[:, :, None] >= needed) & (needed > Visit.NONE)
    return measured if due is None else measured & due


def first_of_the_year(measured: np.ndarray) -> np.ndarray:
    """What `measured_by` gives, with only each series' first month."""
    return np.asarray(measured & (measured.cumsum(axis=0) == 1))


@dataclass(frozen=True, eq=False)
class Costs:
    prices: np.ndarray
    """Stations × months × Visit, analyses included."""
    day: np.ndarray
    """By round: paid in each month in which any of its stations is visited."""
    rounds: np.ndarray
    """By station: the number of its round, the stations that are visited on one day out."""

    @classmethod
    def of(
        cls,
        visit: np.ndarray,
        analysis: np.ndarray,
        day: np.ndarray | float,
        needed: np.ndarray,
        rounds: np.ndarray | None = None,
    ) -> "Costs":
        """From the cost of a visit by station, and of an analysis by parameter, or by month, station and parameter.

        With no `rounds`, all the stations are one.
        """
        analysis = np.broadcast_to(analysis, (MONTHS, *needed.shape))
        field = visit + np.where(needed == Visit.FIELD, analysis, 0).sum(axis=2)
        full = field + np.where(needed == Visit.FULL, analysis, 0).sum(axis=2)
        rounds = np.zeros(len(visit), int) if rounds is None else rounds
        return cls(np.array([np.zeros(field.shape), field, full]).T, day * np.ones(rounds.max() + 1), rounds)

    def by_station(self, calendar: np.ndarray) -> np.ndarray:
        """A year's cost, apart from days out."""
        return np.take_along_axis(self.prices, calendar[:, :, None], axis=2).sum(axis=(1, 2))

    def total(self, calendar: np.ndarray) -> float:
        return float(self.by_station(calendar).sum() + self.day @ days_out(calendar, self.rounds))


def visits_by_round(calendar: np.ndarray, rounds: np.ndarray) -> np.ndarray:
    """Rounds × months: how many of the round's stations are visited."""
    stations, months = np.nonzero(calendar)
    return np.bincount(rounds[stations] * MONTHS + months, minlength=(rounds.max() + 1) * MONTHS).reshape(-1, MONTHS)


def days_a_month(rounds: np.ndarray, visits_a_month: np.ndarray) -> np.ndarray:
    """By round: how often it goes out in a month, which is as often as its busiest station is visited."""
    days = np.ones(rounds.max() + 1)
    np.maximum.at(days, rounds, visits_a_month)
    return days


def days_out(calendar: np.ndarray, rounds: np.ndarray) -> np.ndarray:
    """By round: the months in which it goes."""
    return np.count_nonzero(visits_by_round(calendar, rounds), axis=1)


def by_quarter(marked: np.ndarray) -> np.ndarray:
    """Stations × 4: how many of each quarter's months are marked."""
    return np.asarray(marked.reshape(len(marked), MONTHS // QUARTER, QUARTER).sum(axis=2))


def affordable(cost: np.ndarray | float, budget: float) -> np.ndarray:
    return np.less_equal(cost, budget * (1 + _ROUNDING))


@dataclass(frozen=True, eq=False)
class Rules:
    least_samples: np.ndarray
    """Full samples a year, by station."""
    lowest: np.ndarray
    highest: np.ndarray
    """Calendars between which each entry must stay. They pin a visit, or bar a station or a frozen month."""
    rounds: np.ndarray
    """As those of the costs."""
    quarterly: np.ndarray
    """Marks the stations that need a full sample in each quarter."""

    @classmethod
    def of(cls, least_visits: np.ndarray, must_stay_open: np.ndarray, rounds: np.ndarray | None = None) -> "Rules":
        """All are by station. Only full samples count, and an open station has at least one a year."""
        shape = (len(least_visits), MONTHS)
        least = np.where(must_stay_open, np.maximum(least_visits, 1), least_visits)
        rounds = np.zeros(len(least), int) if rounds is None else rounds
        return cls(least, np.full(shape, Visit.NONE), np.full(shape, Visit.FULL), rounds, np.zeros(len(least), bool))

    @classmethod
    def none(cls, stations: int) -> "Rules":
        return cls.of(np.zeros(stations, int), np.zeros(stations, bool))

    def broken_by(self, calendar: np.ndarray) -> np.ndarray:
        """By station."""
        outside = ((calendar < self.lowest) | (calendar > self.highest)).any(axis=1)
        too_few = (calendar == Visit.FULL).sum(axis=1) < self.least_samples
        return np.asarray(outside | too_few | self._lacking_quarters(calendar).any(axis=1))

    def without_quarters(self) -> "Rules":
        return replace(self, quarterly=np.zeros_like(self.quarterly))

    def _lacking_quarters(self, calendar: np.ndarray) -> np.ndarray:
        return np.asarray(self.quarterly[:, None] & (by_quarter(calendar == Visit.FULL) == 0))

    def applied_to(self, calendar: np.ndarray) -> np.ndarray:
        """With the samples that the rules add, placed where they can be in months when the round already goes."""
        calendar = np.clip(calendar, self.lowest, self.highest)
        possible = self.highest == Visit.FULL
        demand = visits_by_round(possible & ((self.least_samples > 0) | self.quarterly)[:, None], self.rounds)

        def free_months(station: int) -> np.ndarray:
            """The best first."""
            row, own = calendar[station], self.rounds[station]
            goes = calendar[self.rounds == own].any(axis=0)
            order = np.lexsort((_SPREAD_RANK, -demand[own], ~goes, row == Visit.NONE))
            return np.asarray(order[possible[station, order] & (row[order] < Visit.FULL)])

        for station, quarter in np.argwhere(self._lacking_quarters(calendar)):
            free = free_months(station)
            calendar[station, free[free // QUARTER == quarter][:1]] = Visit.FULL
        lacking = self.least_samples - (calendar == Visit.FULL).sum(axis=1)
        hardest_first = np.argsort(possible.sum(axis=1) - self.least_samples, kind="stable")
        for station in hardest_first[lacking[hardest_first] > 0]:
            calendar[station, free_months(station)[: lacking[station]]] = Visit.FULL
        return calendar


_SPREAD_RANK = np.argsort([0, 6, 3, 9, 1, 7, 4, 10, 2, 8, 5, 11])
"""An order of the months in which the first few are always spread over the year."""


def spread_months(count: int, first: int = 0) -> np.ndarray:
    return np.sort((first + np.arange(count) * MONTHS // max(count, 1)) % MONTHS)


def less_often(stations: int, visits: int, first: int = 0) -> np.ndarray:
    """Every station in the same evenly spread months."""
    calendar = np.full((stations, MONTHS), Visit.NONE)
    calendar[:, spread_months(visits, first)] = Visit.FULL
    return calendar


def rotation(stations: int, share: float, turn: int = 0, months: np.ndarray | None = None) -> np.ndarray:
    """Each station in that share of the months, each a month ahead of the one before."""
    if months is None:
        months = np.arange(MONTHS)
    position = np.arange(stations)[:, None] + np.arange(len(months) + 1) + turn
    visits_so_far = np.floor(position * share + _ROUNDING)
    calendar = np.full((stations, MONTHS), Visit.NONE)
    calendar[:, months] = np.where(np.diff(visits_so_far) > 0, Visit.FULL, Visit.NONE)
    return calendar
