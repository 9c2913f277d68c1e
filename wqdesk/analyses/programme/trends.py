"""The smallest trend that a calendar's samples would still reveal. Estimates never count in a trend."""

import numpy as np

from wqdesk.analyses.programme.practice import Practice
from wqdesk.analyses.programme.results import TREND_YEARS
from wqdesk.engine.filling.record import MONTHS, Record
from wqdesk.engine.programme.calendars import measured_by
from wqdesk.engine.trends.power import planned_detectable_slope


class TrendPower:
    def __init__(self, record: Record, practice: Practice) -> None:
        """A series' scatter is its deviation about its calendar months' means in the last ten years."""
        self._practice, judged = practice, practice.judged
        recent = slice(-TREND_YEARS * MONTHS, None)
        values, months = np.ma.masked_invalid(record.values[recent]), record.months[recent]
        squares, freedom = np.zeros((2, *judged.shape))
        for month in np.unique(months):
            own = values[months == month]
            squares += own.var(axis=0).filled(0) * own.count(axis=0)
            freedom += np.maximum(own.count(axis=0) - 1, 0)
        self._means = values.mean(axis=0).filled(0)
        known = practice.modelled & (freedom > 0)
        self._scatter = np.full(judged.shape, np.nan)
        self._scatter[known] = np.sqrt(squares[known] / freedom[known])
        self._slopes = np.array([np.nan, *(planned_detectable_slope(n + 1, TREND_YEARS) for n in range(MONTHS))])

    def of(self, calendar: np.ndarray) -> tuple[float, int]:
        """The typical change in a year, over the series that are sampled; and how many of today's are not."""
        samples = self._samples(calendar)
        slopes = self._slopes[samples] * self._scatter
        unsampled = int(((samples == 0) & (self._samples(self._practice.calendar) > 0)).sum())
        return self._practice.typical(slopes, self._means), unsampled

    def _samples(self, calendar: np.ndarray) -> np.ndarray:
        return np.asarray(measured_by(calendar, self._practice.judged, self._practice.due).sum(axis=0))
