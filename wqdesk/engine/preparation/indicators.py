"""Preparing a classifier's inputs, from the training samples alone."""

from dataclasses import dataclass

import numpy as np

from wqdesk.engine.preparation.asinh_scale import AsinhScale, asinh

_LEAST_SKEWNESS = 1.0


@dataclass(frozen=True, eq=False)
class Scaling:
    """Fills each gap with its column's median, then standardises, skewed columns on the asinh scale."""

    medians: np.ndarray
    knees: np.ndarray
    """NaN for a column that is not transformed."""
    means: np.ndarray
    deviations: np.ndarray
    """Infinite for a constant column, which makes it zero."""

    @classmethod
    def learn(cls, x: np.ndarray, straighten: bool) -> "Scaling":
        """`straighten` says whether skewed columns are transformed."""
        known = [column[~np.isnan(column)] for column in x.T]
        medians = np.array([np.median(column) if len(column) else 0.0 for column in known])
        knees = np.array([_knee(column) if straighten else np.nan for column in known])
        transformed = asinh(np.where(np.isnan(x), medians, x), knees)
        deviations = np.where(np.ptp(transformed, axis=0) > 0, transformed.std(axis=0), np.inf)
        return cls(medians, knees, transformed.mean(axis=0), deviations)

    def apply(self, x: np.ndarray) -> np.ndarray:
        return AsinhScale(self.knees, self.means, self.deviations).apply(np.where(np.isnan(x), self.medians, x))


def _knee(values: np.ndarray) -> float:
    """The tenth percentile of the sizes, zeros aside, if the skewness mean(z³) calls for a transform. Otherwise NaN."""
    if not len(values) or not np.ptp(values):
        return np.nan
    z = (values - values.mean()) / values.std()
    skewness = np.mean(z * z * z)  # numpy's power is many times slower
    if skewness < _LEAST_SKEWNESS:
        return np.nan
    return float(np.quantile(np.abs(values[values != 0]), 0.1))


def class_weights(positive: np.ndarray) -> np.ndarray:
    """w = 1 / (2 × its class's share of the samples). They average 1, and give each class half of the total."""
    share = positive.mean()
    return np.where(positive, 0.5 / max(share, 1e-12), 0.5 / max(1 - share, 1e-12))
