"""Preparing a classifier's inputs, from the training samples alone."""

from dataclasses import dataclass

import numpy as np

_SKEWED = 1.0


@dataclass(frozen=True, eq=False)
class Scaling:
    medians: np.ndarray
    """What fills a gap."""
    knees: np.ndarray
    """A skewed input becomes asinh(x / knee), which is a logarithm for large values. NaN leaves it as it is."""
    means: np.ndarray
    deviations: np.ndarray

    @classmethod
    def learn(cls, x: np.ndarray, straighten: bool) -> "Scaling":
        known = [column[~np.isnan(column)] for column in x.T]
        medians = np.array([np.median(column) if len(column) else 0.0 for column in known])
        knees = np.array([_knee(column) if straighten else np.nan for column in known])
        z = cls(medians, knees, np.zeros(len(known)), np.ones(len(known))).apply(x)
        return cls(medians, knees, z.mean(axis=0), np.where(np.ptp(z, axis=0) > 0, z.std(axis=0), np.inf))

    def apply(self, x: np.ndarray) -> np.ndarray:
        x = np.where(np.isnan(x), self.medians, x)
        return (np.where(np.isnan(self.knees), x, np.arcsinh(x / self.knees)) - self.means) / self.deviations


def _knee(values: np.ndarray) -> float:
    if not len(values) or not np.ptp(values) or np.mean(((values - values.mean()) / values.std()) ** 3) < _SKEWED:
        return np.nan
    return float(np.quantile(np.abs(values[values != 0]), 0.1))


def class_weights(positive: np.ndarray) -> np.ndarray:
    """Weights that average 1 and give each class half of the total."""
    share = positive.mean()
    return np.where(positive, 0.5 / max(share, 1e-12), 0.5 / max(1 - share, 1e-12))
