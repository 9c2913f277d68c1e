"""Many weighted regressions of one set of censored normal data (Tobit regressions), fitted together."""

from typing import NamedTuple

import numpy as np
from scipy.special import erfcx

_MOST_STEPS = 40
_TOLERANCE = 1e-5
"""Newton's method converges quadratically, so a step this small leaves an error of about its square."""
_RIDGE = 1e-12
"""Keeps a fit solvable when an input is constant or the data lie exactly on a plane."""


class Censored(NamedTuple):
    value: np.ndarray
    """The measured value, or the limit of a censored one."""
    side: np.ndarray
    """0 for measured, −1 for below the limit and 1 for above it."""

    def at(self, rows: np.ndarray | slice) -> "Censored":
        return Censored(self.value[rows], self.side[rows])


def censored_from_bounds(low: np.ndarray, high: np.ndarray) -> Censored:
    """A range that reaches neither zero nor infinity counts as measured, at its middle."""
    above = np.isposinf(high)
    below = (low <= 0) & (low < high) & ~above
    value = np.where(above, low, high)
    between = ~above & ~below
    value[between] = (low[between] + high[between]) / 2
    return Censored(value, above.astype(int) - below)


def has_information(low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """False for a missing result, and for a censored one with no limit."""
    return ~np.isnan(low) & ~((low <= 0) & np.isposinf(high))


def tricube(ratio: np.ndarray) -> np.ndarray:
    """(1 − u³)³ for a distance u from 0 to 1, in half-widths, and 0 beyond."""
    inner = np.maximum(1 - ratio * ratio * ratio, 0)
    return inner * inner * inner


def inverse_mills_ratio(z: np.ndarray) -> np.ndarray:
    """φ(z) / Φ(z), accurate far into both tails."""
    return np.sqrt(2 / np.pi) / erfcx(-np.minimum(z, 30) / np.sqrt(2))


class CensoredRegression:
    """y = xβ + σε, by weighted maximum likelihood, with no correction for degrees of freedom.

    In Olsen's parameters θ = (β/σ, 1/σ), and with z = (x, −y), the log-likelihood is concave:

        Σ_measured w [ln(1/σ) − (zθ)²/2] + Σ_censored w ln Φ(side · zθ)

    The measured values enter only through Σ w z zᵀ, which one matrix product gives for every set of weights.
    """

    def __init__(self, x: np.ndarray, y: Censored) -> None:
        z = np.column_stack([x, -y.value])
        self._size = z.shape[1]
        self._censored = np.flatnonzero(y.side)
        self._measured = (y.side == 0).astype(float)
        products = (z[:, :, None] * z[:, None, :]).reshape(len(z), -1)
        self._measured_products = products * self._measured[:, None]
        self._censored_products = products[self._censored]
        self._signed = z[self._censored] * y.side[self._censored, None]

    def fit(self, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """β and σ for each row of `weights`, which is fits × samples."""
        total = weights.sum(axis=1, keepdims=True)
        gram = self._square(weights @ self._measured_products / total) + _RIDGE * np.eye(self._size)
        censored_weights = weights[:, self._censored] / total
        measured_weight = weights @ self._measured / total[:, 0]
        theta = _least_squares(gram + self._square(censored_weights @ self._censored_products))
        active = np.flatnonzero(censored_weights.any(axis=1))
        for _ in range(_MOST_STEPS):
            if not len(active):
                break
            step = self._newton_step(theta[active], gram[active], measured_weight[active], censored_weights[active])
            theta[active] += step
            active = active[np.abs(step).max(axis=1) > _TOLERANCE]
        return theta[:, :-1] / theta[:, -1:], 1 / theta[:, -1]

    def _square(self, flat: np.ndarray) -> np.ndarray:
        return flat.reshape(-1, self._size, self._size)

    def _newton_step(
        self, theta: np.ndarray, gram: np.ndarray, measured_weight: np.ndarray, censored_weights: np.ndarray
    ) -> np.ndarray:
        margin = theta @ self._signed.T
        ratio = inverse_mills_ratio(margin)
        pull = censored_weights * ratio
        gradient = pull @ self._signed - np.matvec(gram, theta)
        gradient[:, -1] += measured_weight / theta[:, -1]
        information = gram + self._square((pull * (margin + ratio)) @ self._censored_products)
        information[:, -1, -1] += measured_weight / theta[:, -1] ** 2
        step = np.linalg.solve(information, gradient[..., None])[..., 0]
        # 1/σ must stay positive, so a step may at most halve it.
        return step / np.maximum(1, -2 * step[:, -1:] / theta[:, -1:])


def _least_squares(gram: np.ndarray) -> np.ndarray:
    """θ with each limit taken as a measured value: the answer if nothing is censored, and otherwise the start."""
    beta = np.linalg.solve(gram[:, :-1, :-1], -gram[:, :-1, -1:])[..., 0]
    variance = np.maximum(gram[:, -1, -1] + np.vecdot(gram[:, -1, :-1], beta), _RIDGE)
    return np.column_stack([beta, np.ones(len(beta))]) / np.sqrt(variance)[:, None]
