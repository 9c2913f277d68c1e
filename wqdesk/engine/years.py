"""Years and months of times."""

import numpy as np

SECONDS_IN_YEAR = 365.2425 * 86400


def decimal_years(times: np.ndarray) -> np.ndarray:
    """Each time as a year with the share of it that has passed: the middle of 2020 is 2020.5."""
    year = times.astype("M8[Y]")
    start, end = year.astype("M8[s]"), (year + 1).astype("M8[s]")
    return year.astype(np.int64) + 1970 + (times - start) / (end - start)


def years_of(times: np.ndarray, year_starts: int = 1) -> np.ndarray:
    """The year of each time. One that starts after January, as a water year does, is named for the year of its end."""
    return (times.astype("M8[M]").astype(np.int64) + _months_early(year_starts)) // 12 + 1970


def year_lengths(years: np.ndarray, year_starts: int = 1) -> np.ndarray:
    """The number of days in each of the years that `years_of` names."""
    start = ((years - 1970) * 12 - _months_early(year_starts)).astype("M8[M]")
    return ((start + 12).astype("M8[D]") - start.astype("M8[D]")).astype(int)


def months_of(times: np.ndarray) -> np.ndarray:
    """The calendar month of each time, with 0 for January."""
    return times.astype("M8[M]").astype(np.int64) % 12


def harmonics(turns: np.ndarray, count: int = 1) -> np.ndarray:
    """Times × 2·count: sin 2πkt and cos 2πkt for k = 1 to count, where t counts years or another cycle."""
    angles = [2 * np.pi * harmonic * turns for harmonic in range(1, count + 1)]
    return np.column_stack([wave(angle) for angle in angles for wave in (np.sin, np.cos)])


def _months_early(year_starts: int) -> int:
    """How long before the January of its name a year starts."""
    return (13 - year_starts) % 12
