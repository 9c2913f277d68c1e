"""What a series' values may have been, and the chance that a period holds a single sample beyond a limit."""

from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from wqdesk.engine.filling.constants import CONSTANTS
from wqdesk.engine.filling.error_quantiles import LEVELS, chance_above, quantile_at
from wqdesk.engine.filling.record import MONTHS
from wqdesk.engine.preparation.asinh_scale import AsinhScale

_TYPICAL_ERRORS = 50
_LEAST_DEVIATION = 1e-9
_FURTHEST_CENTRE, _HALVINGS = 3, 20
"""A centre is sought within this many deviations of its mean."""
_LEANING = 1.2
"""An interval leans up if it reaches this many times as far above its estimate as below."""
_KNEE_SHARE = 0.1
_SIMILAR_PERIODS = 24
_MOST_PERIODS_COMPARED = 1000
_YEARS_AS_FAR_AS_A_MONTH = 3
"""The same month three years away is as similar as the next month of the same year."""


class Distribution(NamedTuple):
    """Of one series' mean in each period: on its asinh scale, centre + deviation × an error."""

    scale: AsinhScale
    centre: np.ndarray
    deviation: np.ndarray
    quantiles: np.ndarray
    """The error's, at the LEVELS."""

    @classmethod
    def about(cls, predicted: np.ndarray, lower: np.ndarray, upper: np.ndarray) -> "Distribution":
        """The distribution for a model that gives only these: log-normal if most intervals lean up, or else normal."""
        leans_up = np.sum(upper - predicted > _LEANING * (predicted - lower)) > np.sum(predicted > 0) / 2
        knee = AsinhScale.learn(predicted[:, None], _KNEE_SHARE).knee if leans_up else np.full(1, np.nan)
        scale = AsinhScale(knee, np.zeros(1), np.ones(1))
        return cls(scale, scale.apply(predicted), np.ones(len(predicted)), ndtri(LEVELS)).spanning(lower, upper)

    def spanning(self, lower: np.ndarray, upper: np.ndarray) -> "Distribution":
        """The same shape, moved and stretched to have these 90% intervals.

        A lower end of 0 has been cut off there and shows nothing, so the centre then stays.
        """
        low, high = (quantile_at(self.quantiles[None], level) for level in (CONSTANTS.tail, 1 - CONSTANTS.tail))
        bottom, top = self.scale.apply(lower), self.scale.apply(np.where(np.isfinite(upper), upper, np.nan))
        deviation = np.where(lower == 0, (top - self.centre) / high, (top - bottom) / (high - low))
        deviation = np.maximum(deviation, _LEAST_DEVIATION)
        return self._replace(centre=top - deviation * high, deviation=deviation)

    def with_means(self, rows: np.ndarray, means: np.ndarray, possible: tuple[float, float]) -> "Distribution":
        """The same spread, with these rows moved to have these means. Values lie only in the `possible` range."""
        centre = self.centre.copy()
        moved = self._replace(centre=centre)
        aim, reach = self.scale.apply(means), _FURTHEST_CENTRE * self.deviation[rows]
        low, high = aim - reach, aim + reach
        for _ in range(_HALVINGS):
            centre[rows] = (low + high) / 2
            is_over = np.clip(moved.possible_values(rows), *possible).mean(axis=1) > means
            low, high = np.where(is_over, low, centre[rows]), np.where(is_over, centre[rows], high)
        return moved

    def possible_values(self, rows: np.ndarray) -> np.ndarray:
        """Rows × a few equally likely values."""
        errors = np.interp(ndtri((np.arange(_TYPICAL_ERRORS) + 0.5) / _TYPICAL_ERRORS), ndtri(LEVELS), self.quantiles)
        return self.scale.undo(self.centre[rows, None] + self.deviation[rows, None] * errors)

    def chance_beyond(
        self, limit: float, side: int, means: np.ndarray, extremes: np.ndarray, dates: np.ndarray
    ) -> np.ndarray:
        """By period: the chance that one or more of its usual samples is over (`side` 1) or under (−1) the limit.

        `extremes` holds each measured period's highest or lowest sample. On the scale it is the period's mean plus an
        excess, which is drawn from the measured periods nearest in season and time. With one sample a period it is 0.
        """
        scale, centre, deviation, quantiles = self
        means, furthest = scale.apply(means), scale.apply(extremes)
        rows = np.flatnonzero(np.isfinite(means + centre))
        excess = side * np.maximum(np.nan_to_num(side * (furthest - means)[rows], neginf=0), 0)
        offsets = np.zeros((len(centre), 1))
        if len(rows) > 1 and np.abs(excess).max() > 1e-9:
            # One high sample raises both the mean and the excess, so the extreme varies more than the two would apart.
            errors = (means - centre)[rows]
            slope = max(np.cov(errors, excess)[0, 1] / max(errors.var(ddof=1), 1e-12), 0)
            deviation = np.sqrt(deviation**2 + ((1 + slope) ** 2 - 1) * np.mean(deviation[rows] ** 2))
            offsets = (excess - slope * errors)[_similar_periods(dates, rows)]
        over = chance_above(
            (scale.apply(np.array([limit])) - centre[:, None] - offsets) / deviation[:, None], quantiles
        )
        return over.mean(axis=1) if side > 0 else 1 - over.mean(axis=1)


def _similar_periods(dates: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Periods × a few: the positions among `rows` of the periods nearest to each in season and time."""
    months = dates.astype("M8[M]").astype(np.int64)
    distinct, which = np.unique(months, return_inverse=True)
    # In a random order, so that the periods taken from a month of days or hours are spread over it.
    compared = np.random.default_rng(0).permutation(len(rows))[:_MOST_PERIODS_COMPARED]
    apart = np.abs(distinct[:, None] - months[rows[compared]])
    in_season = np.abs((apart + MONTHS // 2) % MONTHS - MONTHS // 2)
    distances = in_season + apart / (MONTHS * _YEARS_AS_FAR_AS_A_MONTH)
    return compared[np.argsort(distances, axis=1, kind="stable")[:, :_SIMILAR_PERIODS]][which]
