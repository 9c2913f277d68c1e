"""How far new values lie from their series' usual level, and what such departures imply at a station nearby.

Values come on a scale on which their errors are even: logarithms, for concentrations.
"""

from typing import NamedTuple

import numpy as np

from wqdesk.engine.preparation.gaps import column_medians, robust_deviations
from wqdesk.engine.years import harmonics

LEAST_VALUES = 8
"""A shorter series has no usual level."""
_RECENT_VALUES = 24
"""The usual level follows this many of the latest values, so that a lasting change stops being an event."""
_SEASON_RIDGE = 2.0
_MOST_SCORE = 3.0
_UNRELATED_PAIRS = 12
"""A correlation is drawn toward 0 as if this many more pairs had shown none."""

_CARRIED = 0.8
"""The share of its neighbours' mean departure that lies in the middle of a station's interval."""
_DOUBT = 0.1
"""The weight of a neighbour that saw nothing, which is added to the real ones."""
_PATCHINESS = 0.3
"""The standard deviation that an event adds, as a share of the root mean square of the neighbours' departures."""
_MOST_DEVIATION = 1.0
"""On the logarithmic scale. A few floods would otherwise decide a log-normal mean."""
_Z_95 = 1.645


class Usual(NamedTuple):
    """What each series, in a column of its own, has been like. NaN for a series that is too short."""

    waves: np.ndarray
    """3 × series: the level, and the coefficients of the year's sine and cosine."""
    deviation: np.ndarray
    scores: np.ndarray
    """Periods × series: the past departures, in standard deviations, with the extreme ones drawn in."""

    def level(self, years: np.ndarray) -> np.ndarray:
        """Periods × series."""
        return _seasonal_terms(years) @ self.waves


def learn_usual(history: np.ndarray, years: np.ndarray, least_deviation: np.ndarray) -> Usual:
    """The seasonal level and the spread of each column, which a few floods or slips do not move."""
    measured = ~np.isnan(history)
    centre, deviation = column_medians(history), robust_deviations(history)
    drawn_in = np.nan_to_num(np.clip(history - centre, -_MOST_SCORE * deviation, _MOST_SCORE * deviation))
    basis = _seasonal_terms(years)
    normal = np.tensordot(measured.T, basis[:, :, None] * basis[:, None], 1) + _SEASON_RIDGE * np.eye(3)
    waves = np.linalg.solve(normal, (drawn_in.T @ basis)[..., None])[..., 0].T
    departures = history - basis @ waves

    is_recent = np.cumsum(measured[::-1], axis=0)[::-1] <= _RECENT_VALUES
    waves[0] += column_medians(np.where(is_recent, departures, np.nan))
    waves[:, measured.sum(axis=0) < LEAST_VALUES] = np.nan
    deviation = np.fmax(robust_deviations(departures), least_deviation)
    scores = np.clip((departures - column_medians(departures)) / deviation, -_MOST_SCORE, _MOST_SCORE)
    return Usual(waves, deviation, scores)


def likeness(scores: np.ndarray) -> np.ndarray:
    """Stations × stations: the correlation of their departures, given as periods × stations × parameters."""
    by_station = scores.transpose(1, 0, 2).reshape(scores.shape[1], -1)
    known, values = (~np.isnan(by_station)).astype(np.float32), np.nan_to_num(by_station).astype(np.float32)
    squares = values**2 @ known.T + _UNRELATED_PAIRS
    return values @ values.T / np.sqrt(squares * squares.T)


def carried_departure(departures: np.ndarray, weights: np.ndarray, deviation: float, logarithmic: bool) -> np.ndarray:
    """A station's expected departure in an event, and the ends of its 90% interval, from those of its neighbours.

    A storm or a spill strikes some stations of a river and spares others, so the station is like one neighbour or
    another. With their weights w, their departures d and its own usual deviation s, its mean on the original scale is
        expected = ln(Σ w·exp(d) / Σ w) + s²/2    for logarithms, and otherwise Σ w·d / Σ w
    With d's weighted mean m, variance v and mean square q,
        interval = 0.8 m ± 1.645 √(s² + v + 0.3² q)
    One that is spared stays in its usual range, so the interval ends there.
    """
    mean, square = np.average(departures, weights=weights), np.average(departures**2, weights=weights)
    reach = _Z_95 * np.sqrt(deviation**2 + square - mean**2 + _PATCHINESS**2 * square)
    lower, upper = _CARRIED * mean - reach, _CARRIED * mean + reach
    departures, weights = np.append(departures, 0), np.append(weights, _DOUBT)
    expected = np.average(departures, weights=weights)
    if logarithmic:
        expected = np.log(np.average(np.exp(departures), weights=weights)) + min(deviation, _MOST_DEVIATION) ** 2 / 2
    if mean > 0:
        return np.array([expected, max(lower, -_Z_95 * deviation), upper])
    return np.array([expected, lower, min(upper, _Z_95 * deviation)])


def _seasonal_terms(years: np.ndarray) -> np.ndarray:
    return np.column_stack([np.ones(len(years)), harmonics(years)])
