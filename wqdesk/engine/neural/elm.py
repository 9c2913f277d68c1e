"""The extreme learning machine's two solves (paper A, Eqs. 6, 8 and 15), over any leading batch axes."""

from typing import Literal

import numpy as np

from wqdesk.engine.neural.layers import hidden_layer

Noise = Literal["gaussian", "masking", "salt-and-pepper"]
_EIGENVALUE_FLOOR = 1e-12
"""Of the largest. Smaller ones are rounding noise, which a huge C would amplify."""


def normal_equations(h: np.ndarray, t: np.ndarray, w: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The Gram matrix HᵀWH and the moment HᵀWT, with W the diagonal matrix of the samples' weights."""
    root = np.sqrt(w)[..., None]
    weighted = h * root
    return weighted.mT @ weighted, weighted.mT @ (t[..., None] * root)


def ridge_path(gram: np.ndarray, moment: np.ndarray, c: np.ndarray) -> np.ndarray:
    """β = (I/C + HᵀWH)⁻¹HᵀWT for every C, as nodes × C, from one eigendecomposition.

    With HᵀWH = VΛVᵀ, β = V·(Λ + I/C)⁻¹·VᵀHᵀWT.
    """
    values, vectors = np.linalg.eigh(gram)
    values = np.maximum(values, _EIGENVALUE_FLOOR * values[..., -1:])
    return vectors @ (vectors.mT @ moment / (values[..., None] + 1 / c))


def corrupted(x: np.ndarray, draws: np.ndarray, noise: Noise, level: float) -> np.ndarray:
    """`draws` come from `noise_draws`, so that every setting of a search meets the same noise."""
    if noise == "gaussian":
        return x + level * draws
    if noise == "masking":
        return np.where(draws < level, 0.0, x)
    salt_or_pepper = np.where(draws < level / 2, 1.0, 0.0)
    return np.where(draws < level, salt_or_pepper, x)


def noise_draws(rng: np.random.Generator, shape: tuple[int, ...], noise: Noise) -> np.ndarray:
    return rng.standard_normal(shape) if noise == "gaussian" else rng.random(shape)


def contraction(h: np.ndarray, a: np.ndarray) -> np.ndarray:
    """Ω = (GᵀG)∘(AᵀA) with G = H∘(1−H), so that tr(βᵀΩβ) is the reconstruction's summed squared Jacobian."""
    slope = 1 - h
    slope *= h
    return (slope.mT @ slope) * (a.mT @ a)


def encoder(clean: np.ndarray, noisy: np.ndarray, weights: np.ndarray, c: float, lambdas: np.ndarray) -> np.ndarray:
    """β = (I/C + HᵀH + λΩ)⁻¹HᵀX, with H from the corrupted input and X the clean one."""
    h = hidden_layer(noisy, weights)
    system = h.mT @ h + np.eye(h.shape[-1]) / c
    if lambdas.any():
        system = system + lambdas * contraction(h, weights[..., :-1, :])
    return np.linalg.solve(system, h.mT @ clean)
