"""A scale for skewed concentrations that also takes zeros and negative values."""

from dataclasses import dataclass

import numpy as np

from wqdesk.engine.preparation.gaps import column_medians


@dataclass(frozen=True, eq=False)
class AsinhScale:
    """asinh(x / knee), standardised: linear below a column's median size, and logarithmic above it."""

    knee: np.ndarray
    mean: np.ndarray
    deviation: np.ndarray

    @classmethod
    def learn(cls, values: np.ndarray) -> "AsinhScale":
        size = np.abs(values)
        knee = np.nan_to_num(0.9 * column_medians(np.where(size > 0, size, np.nan)), nan=1.0)
        bent = np.arcsinh(values / knee)
        return cls(knee, np.nanmean(bent, axis=0), np.nanstd(bent, axis=0) + 1e-9)

    def apply(self, values: np.ndarray) -> np.ndarray:
        return (np.arcsinh(values / self.knee) - self.mean) / self.deviation

    def undo(self, standardised: np.ndarray) -> np.ndarray:
        return np.sinh(standardised * self.deviation + self.mean) * self.knee
