"""Principal components of a correlation matrix (paper B, section 2.2)."""

from dataclasses import dataclass

import numpy as np

KEPT_SHARE = 0.85


@dataclass(frozen=True, eq=False)
class Components:
    correlation: np.ndarray
    eigenvalues: np.ndarray
    """From the largest down."""
    vectors: np.ndarray
    """Indicators × components."""

    @property
    def loadings(self) -> np.ndarray:
        """Each indicator's correlation with each component: V·√Λ."""
        return self.vectors * np.sqrt(self.eigenvalues)


def components_of(correlation: np.ndarray) -> Components:
    """The eigendecomposition R = VΛVᵀ."""
    values, vectors = np.linalg.eigh(correlation)
    values, vectors = np.maximum(values[::-1], 0), vectors[:, ::-1]
    # An eigenvector's sign is arbitrary; make its largest weight positive, so that results repeat.
    largest = vectors[np.abs(vectors).argmax(axis=0), np.arange(len(values))]
    return Components(correlation, values, vectors * np.sign(largest))


def principal_components(standardised: np.ndarray) -> Components:
    """The components of R = ZᵀZ / n."""
    return components_of(standardised.T @ standardised / len(standardised))


def components_kept(eigenvalues: np.ndarray) -> int:
    """How many components it takes to reach 85% of the variance."""
    return int(np.searchsorted(np.cumsum(eigenvalues), KEPT_SHARE * eigenvalues.sum() * (1 - 1e-12))) + 1
