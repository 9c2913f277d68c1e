"""A rough model that shows cheaply which closures are worth trying with a real one. Its estimates are never shown."""

import numpy as np

from wqdesk.engine.preparation.asinh_scale import AsinhScale
from wqdesk.engine.preparation.gaps import column_means, zero_filled
from wqdesk.engine.regression.ridge_subsets import RidgeSubsets
from wqdesk.engine.statistics.correlation import pearson
from wqdesk.models.virtual_station.blend import CONSTANTS
from wqdesk.models.virtual_station.references import best_correlated

_MOST_STATIONS = 12
_RIDGE = 5.0
"""About the blend's expected noise variance over that of one station's slope."""
_LARGEST_INPUT = 4.0
"""In standard deviations."""


class ScreeningModel:
    """Ridge regression on the season and on the same parameter at the best correlated stations, on the asinh scale.

    `others` is periods × stations. The first periods train, as many as `history` has, and `rows` are estimated.
    """

    def __init__(self, others: np.ndarray, years: np.ndarray, history: np.ndarray, rows: np.ndarray) -> None:
        known = np.flatnonzero(~np.isnan(history))
        self._scale, t = AsinhScale.learn_and_apply(history[known, None], CONSTANTS.knee_share)
        self._stations = best_correlated(pearson(t, others[known])[0][0])[:_MOST_STATIONS]

        used = np.concatenate([known, rows])
        values = others[used][:, self._stations]
        z = AsinhScale.learn(values[: len(known)], CONSTANTS.knee_share).apply(values)
        z = np.clip(z, -_LARGEST_INPUT, _LARGEST_INPUT)
        z = np.where(np.isnan(z), zero_filled(column_means(z.T))[:, None], z)  # a gap takes the other stations' mean
        turn = 2 * np.pi * years[used]
        x = np.column_stack([z, np.sin(turn), np.cos(turn)])
        self._ridge, self._x = RidgeSubsets(x[: len(known)], t[:, 0], _RIDGE), x[len(known) :]

    def predict(self, closed: np.ndarray) -> np.ndarray:
        """Closures × rows, from closures × stations of flags."""
        left_out = np.zeros((len(closed), self._x.shape[1]), bool)
        left_out[:, : len(self._stations)] = closed[:, self._stations]
        return self._scale.undo(self._ridge.slopes_without(left_out) @ self._x.T)
