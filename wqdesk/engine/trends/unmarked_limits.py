"""Finding non-detects that a file gives as plain numbers: as their limit, or half of it."""

import numpy as np

_LEAST_SHARE = 0.25
_FEWEST = 3
_LEAST_FALL = 2


def at_unmarked_limit(series: np.ndarray, times: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """The results that pile up on their year's lowest value, in a series that elsewhere goes down to half of it.

    Measured values thin out towards their lowest, so such a floor is more likely a limit that has since changed.
    Results are in order of series and time, and every series has some.
    """
    measured = np.where((low == high) & (low > 0), low, np.inf)
    year = times.astype("datetime64[Y]")
    starts_a_year = np.append(True, (series[1:] != series[:-1]) | (year[1:] != year[:-1]))
    group = np.cumsum(starts_a_year) - 1
    floor = np.minimum.reduceat(measured, np.flatnonzero(starts_a_year))[group]
    on_floor = np.isfinite(floor) & (measured == floor)
    piled = np.bincount(group, on_floor) >= np.maximum(_LEAST_SHARE * np.bincount(group), _FEWEST)
    # The least that each series has reported, whether measured or as the limit of a non-detect.
    least = np.minimum.reduceat(np.where(high > 0, high, np.inf), np.flatnonzero(np.diff(series, prepend=-1)))
    return on_floor & piled[group] & (floor >= _LEAST_FALL * least[series])
