"""Inverting a positive definite matrix. numpy has no triangular solver, and SciPy's brings a second BLAS to pin."""

import numpy as np

_SMALLEST_BLOCK = 32


def inverse_of_positive_definite(matrix: np.ndarray) -> np.ndarray:
    """K⁻¹ = L⁻ᵀL⁻¹, where K = LLᵀ. It takes half the time of a general inverse."""
    root = inverse_cholesky(matrix)
    return root.T @ root


def inverse_cholesky(matrix: np.ndarray) -> np.ndarray:
    """L⁻¹, where L is lower triangular and LLᵀ is the matrix."""
    lower = np.linalg.cholesky(matrix)
    _invert_in_place(lower)
    return lower


def _invert_in_place(lower: np.ndarray) -> None:
    """By blocks: the inverse of [[A, 0], [B, C]] is [[A⁻¹, 0], [−C⁻¹BA⁻¹, C⁻¹]]."""
    if len(lower) <= _SMALLEST_BLOCK:
        lower[:] = np.linalg.inv(lower)
        return
    half = len(lower) // 2
    first, below, second = lower[:half, :half], lower[half:, :half], lower[half:, half:]
    _invert_in_place(first)
    _invert_in_place(second)
    np.negative(second @ below @ first, out=below)
