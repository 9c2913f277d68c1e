"""One ridge regression that also answers for any subset of its inputs, without being fitted again."""

import numpy as np


class RidgeSubsets:
    """β = PXᵀt, with P = (XᵀX + ridge·I)⁻¹. Leaving out the inputs D gives β − P[:, D]·P[D, D]⁻¹·β[D]."""

    def __init__(self, x: np.ndarray, t: np.ndarray, ridge: float) -> None:
        self._inverse = np.linalg.inv(x.T @ x + ridge * np.eye(x.shape[1]))
        self._beta = self._inverse @ (t @ x)

    def slopes_without(self, left_out: np.ndarray) -> np.ndarray:
        """Subsets × inputs, from as many flags. An input that is left out has a slope of zero."""
        used = np.flatnonzero(left_out.any(axis=0))
        flags = left_out[:, used]
        # An input that a subset keeps has the identity's row and column, which gives it no correction.
        systems = np.where(flags[:, :, None] & flags[:, None, :], self._inverse[np.ix_(used, used)], np.eye(len(used)))
        corrections = np.linalg.solve(systems, (flags * self._beta[used])[..., None])[..., 0]
        return self._beta - corrections @ self._inverse[used]
