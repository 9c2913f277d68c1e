"""Finding the stretch of a series that is shifted by a known amount, as a change of unit shifts logarithms."""

from collections.abc import Mapping
from itertools import product
from typing import NamedTuple

import numpy as np

from wqdesk.engine.statistics.correlation import serial_inflation
from wqdesk.engine.years import harmonics

_SCREEN_PERIODS = 6
LEAST_PERIODS = 3
"""On each side of a step."""
_NEAR_PERIODS = 24
"""The step's size is measured within this many periods of it, so that a slow trend is not taken for part of it."""
_LEAST_SCORE = 10.0
"""The step's size, in standard errors."""
_SLACK = 0.05
"""The river's own level may differ by this much across the step, beyond what its noise explains."""
_MOST_SPREAD_RATIO = 2.5
_LEAST_DEVIATION = 0.02
_LEAST_JUMPED_YEARS = 0.25
"""A stretch that begins with a jump must last this long, which no flood does."""
_MOST_JUMPS = 20


class Shift(NamedTuple):
    first: int
    stop: int
    """The shifted periods are first to stop − 1."""
    amount: float

    @classmethod
    def of(cls, shifted: np.ndarray, amount: float) -> "Shift":
        """The shift of a marked run. If that begins the series, it is the rest that is shifted, the other way."""
        if shifted[0]:
            shifted, amount = ~shifted, -amount
        first, last = np.flatnonzero(shifted)[[0, -1]].tolist()
        return cls(first, last + 1, amount)


def largest_jumps(values: np.ndarray, series: np.ndarray, count: int) -> np.ndarray:
    """For each series, the largest difference between the means of the few values before a point and after it.

    The values are in order of series and time. It is a quick screen for `find_shift`.
    """
    at = np.arange(len(values))
    starts = np.searchsorted(series, np.arange(count + 1))
    first = np.maximum(at - _SCREEN_PERIODS, starts[series])
    stop = np.minimum(at + _SCREEN_PERIODS, starts[series + 1])
    usable = (at - first >= LEAST_PERIODS) & (stop - at >= LEAST_PERIODS)
    at, first, stop = at[usable], first[usable], stop[usable]
    sums = np.concatenate([[0], np.cumsum(values)])
    jumps = np.abs((sums[stop] - sums[at]) / (stop - at) - (sums[at] - sums[first]) / (at - first))
    largest = np.zeros(count)
    np.maximum.at(largest, series[at], jumps)
    return largest


def find_shift(values: np.ndarray, years: np.ndarray, amounts: Mapping[float, float]) -> Shift | None:
    """The stretch that lies above or below the rest by one of the amounts, if there clearly is one.

    It must begin abruptly, stand clear of the noise, and vary as the rest does. `amounts` gives for each amount how
    many standard deviations of the values it must be. `years` are decimal.
    """
    seasons = _seasonal_terms(years)
    flat = values - seasons @ np.linalg.lstsq(seasons, values, rcond=None)[0]
    shifted = _best_stretch(flat)
    fit = np.linalg.lstsq(np.column_stack([seasons, shifted]), values, rcond=None)[0]
    level = values - seasons @ fit[:-1]
    shifted = _best_stretch(level)
    first, stop = np.flatnonzero(shifted)[[0, -1]] + [0, 1]
    if min(stop - first, len(values) - (stop - first)) < LEAST_PERIODS:
        return None

    edges = [edge for edge in (first, stop) if 0 < edge < len(values)]
    near = np.min([np.abs(np.arange(len(values)) + 0.5 - edge) for edge in edges], axis=0) < _NEAR_PERIODS
    inside, outside = level[near & shifted], level[near & ~shifted]
    size = float(np.mean(inside) - np.mean(outside))
    nearest = min(amounts, key=lambda amount: abs(amount - abs(size)))
    amount = float(np.copysign(nearest, size))
    residuals = np.concatenate([inside - inside.mean(), outside - outside.mean()])
    freedom = max(len(residuals) - 2 - (seasons.shape[1] - 1) * len(residuals) / len(values), 1)
    deviation = max(np.sqrt(residuals @ residuals / freedom), _LEAST_DEVIATION)
    error = deviation * np.sqrt(1 / len(inside) + 1 / len(outside))

    if abs(amount) < max(_LEAST_SCORE * error, amounts[nearest] * deviation):
        return None
    is_known = abs(size - amount) <= _SLACK + 2.5 * error * np.sqrt(serial_inflation(residuals, 0.6))
    undone = level - amount * shifted
    is_abrupt = all(_jump_at(undone, edge) <= abs(amount) / 2 for edge in edges)
    lasts = abs(np.median(undone[shifted]) - np.median(undone[~shifted])) <= abs(amount) / 3
    if is_known and is_abrupt and lasts and _vary_alike(inside, outside):
        return Shift.of(shifted, amount)
    return None


def find_jump(values: np.ndarray, years: np.ndarray, amounts: np.ndarray) -> Shift | None:
    """The stretch of a continuous record that begins with a jump by a known amount, and stays that far from the rest.

    It lasts to the end, or to a jump back.
    """
    jumps, seasons = np.diff(values, prepend=values[0]), _seasonal_terms(years)
    level = values - seasons @ np.linalg.lstsq(seasons, values, rcond=None)[0]
    sums = np.concatenate([[0], np.cumsum(level)])
    best, best_gain = None, 0.0
    for amount in np.concatenate([amounts, -amounts]).tolist():
        starts, stops = (_jumps_near(jumps, size) for size in (amount, -amount))
        for first, stop in product(starts, [*stops, len(values)]):
            if stop > first and years[stop - 1] - years[first] >= _LEAST_JUMPED_YEARS:
                # The fall in the sum of squares when the stretch is moved back. The nearest jump breaks a tie.
                count = stop - first
                gain = 2 * amount * (sums[stop] - sums[first]) - amount**2 * count * (1 - count / len(values))
                gain /= 1 + abs(jumps[first] - amount)
                if gain > best_gain:
                    best, best_gain = Shift(first, stop, amount), gain
    if best is None:
        return None
    shifted = np.zeros(len(values), bool)
    shifted[best.first : best.stop] = True
    size = np.linalg.lstsq(np.column_stack([seasons, shifted]), values, rcond=None)[0][-1]
    has_rest = np.ptp(years) - np.ptp(years[shifted]) >= _LEAST_JUMPED_YEARS
    return best if has_rest and abs(size - best.amount) <= abs(best.amount) / 3 else None


def _jumps_near(jumps: np.ndarray, amount: float) -> list[int]:
    """The positions of the jumps of about this size. None if there are so many that they are the series' habit."""
    near = np.flatnonzero(np.abs(jumps - amount) <= abs(amount) / 5)
    return near.tolist() if len(near) <= _MOST_JUMPS else []


def shares_shift(values: np.ndarray, shifted: np.ndarray, amount: float) -> bool:
    """Whether a series has a shift that others have shown: its marked values lie that far from the rest, or nearly."""
    if shifted.all() or not shifted.any():
        return False
    return bool(abs(np.median(values[shifted]) - np.median(values[~shifted]) - amount) < abs(amount) / 2)


def _seasonal_terms(years: np.ndarray) -> np.ndarray:
    """A constant, and two harmonics of the year if the record is long enough to tell them from a step."""
    is_long = np.ptp(years) >= 1.9 and len(years) >= 16
    return np.column_stack([np.ones(len(years)), *([harmonics(years, 2)] if is_long else [])])


def _best_stretch(values: np.ndarray) -> np.ndarray:
    """Mark the run of values, not at the very start, whose mean differs most from the others', by least squares."""
    count = len(values)
    sums = np.concatenate([[0], np.cumsum(values - values.mean())])
    # A long run's sum is largest where one of its ends is an extreme of the cumulative sums, or the end of the
    # record. A short run is found by trying again from the ends of the best so far.
    ends, others = np.array([np.argmin(sums), np.argmax(sums), count]), np.arange(count + 1)
    for _ in range(2):
        length = np.abs(ends[:, None] - others)
        gain = (sums[ends, None] - sums) ** 2 / np.maximum(length * (count - length), 1)
        end, other = divmod(int(np.argmax(gain)), count + 1)
        ends = np.sort([ends[end], other])
    first, stop = ends
    within = (others[:-1] >= first) & (others[:-1] < stop)
    return ~within if within[0] or not within.any() else within


def _jump_at(values: np.ndarray, edge: int) -> float:
    return float(abs(values[edge : edge + LEAST_PERIODS].mean() - values[max(edge - LEAST_PERIODS, 0) : edge].mean()))


def _vary_alike(first: np.ndarray, second: np.ndarray) -> bool:
    """Whether neither varies much more than the other. A few values cannot show that."""
    if min(len(first), len(second)) < 12:
        return True
    low, high = sorted(max(float(np.std(values)), _LEAST_DEVIATION) for values in (first, second))
    return high <= _MOST_SPREAD_RATIO * low


def exact_edge(values: np.ndarray, before: float, amount: float) -> int:
    """The position of the first shifted value, among single values around a step by `amount` from the level `before`.

    Both the values' levels and the jump between neighbours count, so that it suits samples and daily readings alike.
    """
    prefers_before = np.abs(values - before - amount) - np.abs(values - before)
    by_level = np.cumsum(prefers_before)[:-1] / max(len(values) / 10, 1)
    jumps = np.diff(values)
    return 1 + int(np.argmax(by_level + (np.abs(jumps) - np.abs(jumps - amount)) / 2))
