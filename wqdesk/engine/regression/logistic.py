"""Logistic regression by Newton's method."""

import numpy as np

from wqdesk.engine.neural.layers import sigmoid_of_minus, with_bias


def fit_logistic(x: np.ndarray, t: np.ndarray, w: np.ndarray, ridge: float = 1.0) -> np.ndarray:
    """The slopes, then the intercept, which is not penalised.

    With z = Xβ and p = g(z), it minimises Σw·(ln(1 + eᶻ) − t·z) + ridge·‖slopes‖²/2 by the steps
        β ← β − (XᵀW·diag(p(1 − p))·X + ridge·I)⁻¹ (XᵀW(p − t) + ridge·β)
    A step is halved until it lowers the cost.
    """
    design = with_bias(x)
    penalty = np.append(np.full(x.shape[1], ridge), 1e-9)
    beta = np.zeros(design.shape[1])

    def cost(at: np.ndarray) -> float:
        z = design @ at
        return float(w @ (np.logaddexp(0, z) - t * z) + penalty @ at**2 / 2)

    for _ in range(100):
        p = sigmoid_of_minus(-design @ beta)
        curvature = (design.T * (w * p * (1 - p))) @ design + np.diag(penalty)
        step = np.linalg.solve(curvature, design.T @ (w * (p - t)) + penalty * beta)
        while cost(beta - step) > cost(beta) and np.abs(step).max() > 1e-9:
            step /= 2
        beta = beta - step
        if np.abs(step).max() < 1e-8:
            break
    return beta
