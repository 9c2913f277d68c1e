"""A scale for skewed concentrations that also takes zeros and negative values."""

from dataclasses import dataclass

import numpy as np

from wqdesk.engine.preparation.gaps import column_means, column_medians


def asinh(values: np.ndarray, knee: np.ndarray) -> np.ndarray:
    """asinh(x / knee): linear below the knee, and logarithmic above it. A column whose knee is NaN stays as it is."""
    transformed, unchanged = np.arcsinh(values / knee), np.isnan(knee)
    return np.where(unchanged, values, transformed) if unchanged.any() else transformed


@dataclass(frozen=True, eq=False)
class AsinhScale:
    """z = (asinh(x / knee) − mean) / deviation, for each column."""

    knee: np.ndarray
    mean: np.ndarray
    deviation: np.ndarray

    @classmethod
    def learn(cls, values: np.ndarray, knee_share: float) -> "AsinhScale":
        """The knee is this share of a column's median size, zeros aside."""
        size = np.abs(values)
        knee = knee_share * column_medians(np.where(size > 0, size, np.nan))
        knee[np.isnan(knee)] = 1.0
        transformed = asinh(values, knee)
        mean = column_means(transformed)
        return cls(knee, mean, np.sqrt(column_means((transformed - mean) ** 2)) + 1e-9)

    def columns(self, which: np.ndarray | slice) -> "AsinhScale":
        return AsinhScale(self.knee[which], self.mean[which], self.deviation[which])

    def apply(self, values: np.ndarray) -> np.ndarray:
        return (asinh(values, self.knee) - self.mean) / self.deviation

    def undo(self, standardised: np.ndarray) -> np.ndarray:
        """x = knee·sinh(z·deviation + mean), for columns that have a knee."""
        return np.sinh(standardised * self.deviation + self.mean) * self.knee
