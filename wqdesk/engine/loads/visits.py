"""Annual loads where flow was read only at the visits: each visit's load stands for the days nearest to it."""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from wqdesk.engine.loads.margins import effective_count
from wqdesk.engine.statistics import COVERAGE
from wqdesk.engine.years import year_lengths, years_of

FEWEST_VISITS = 10
_FEWEST_DEGREES = 3
_SAME_EVENT_DAYS = 10
"""Visits closer than about this see the same flood, and the days between them are partly known."""
_MISSED_FLOODS = 3
"""The upper end is raised by this many times the variance. It was set by thinning daily records."""


class VisitYears(NamedTuple):
    year: np.ndarray
    row: np.ndarray
    """By visit: the place of its year."""
    days: np.ndarray
    """By visit: the days of its year that are nearest to it."""

    def total(self, daily: np.ndarray) -> np.ndarray:
        """Each year's sum over its days, from a value at each visit."""
        return np.bincount(self.row, self.days * daily)


def visit_years(dates: np.ndarray, year_starts: int) -> VisitYears:
    """Share each year's days among its visits, whose dates are distinct and in order."""
    year, row = np.unique(years_of(dates, year_starts), return_inverse=True)
    first_month = 12 * (year - 1970 - (year_starts > 1)) + year_starts - 1  # a water year is named for its end
    start = first_month.astype("M8[M]").astype("M8[D]").astype(np.int64)
    noon = dates.astype("M8[D]").astype(np.int64) + 0.5
    between, same_year = (noon[1:] + noon[:-1]) / 2, np.diff(row) == 0
    begins = np.where(np.append(False, same_year), np.append(0, between), start[row])
    ends = np.where(np.append(same_year, False), np.append(between, 0), (start + year_lengths(year, year_starts))[row])
    return VisitYears(year, row, ends - begins)


def visit_margins(years: VisitYears, daily: np.ndarray) -> np.ndarray:
    """2 × years: what each total of the visits' daily loads is divided and multiplied by, for its 90% interval.

    The scatter is that of successive visits, as a share of their year's mean, over the whole record: one year's visits
    may all have missed its floods. For the same reason the upper side is the longer.
    """
    length = np.bincount(years.row, years.days)
    mean = (years.total(daily) / length)[years.row]
    shares = daily / np.where(mean > 0, mean, 1)
    squares = (np.diff(shares) ** 2 / 2)[np.diff(years.row) == 0] + 1e-12
    unknown = 1 - np.exp(-(years.days - 1) / _SAME_EVENT_DAYS)
    variance = np.log1p(squares.mean() * np.bincount(years.row, years.days**2 * unknown) / length**2)
    margin = stdtrit(max(effective_count(squares), _FEWEST_DEGREES), (1 + COVERAGE) / 2) * np.sqrt(variance)
    return np.exp([margin, margin + _MISSED_FLOODS * variance])
