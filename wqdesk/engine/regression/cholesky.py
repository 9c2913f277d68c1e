"""The root of a positive definite matrix's inverse. numpy has no triangular solver, and SciPy's is slow to load."""

import math

import numpy as np

_LARGEST_BLOCK = 12


def inverse_cholesky(matrix: np.ndarray) -> np.ndarray:
    """L⁻¹, where L is lower triangular and LLᵀ is the matrix.

    Small blocks on the diagonal are inverted first, then joined in pairs until one is left:
    the inverse of [[A, 0], [B, C]] is [[A⁻¹, 0], [−C⁻¹BA⁻¹, C⁻¹]].
    """
    size = len(matrix)
    count = 2 ** math.ceil(math.log2(math.ceil(size / _LARGEST_BLOCK)))
    width = math.ceil(size / count)
    lower = np.eye(count * width, dtype=matrix.dtype)  # padded, so that the blocks are equal
    lower[:size, :size] = np.linalg.cholesky(matrix)

    blocks = _diagonal_blocks(lower, width)
    blocks[:] = np.linalg.inv(blocks)
    while width < len(lower):
        pairs = _diagonal_blocks(lower, 2 * width)
        first, below, second = pairs[:, :width, :width], pairs[:, width:, :width], pairs[:, width:, width:]
        np.negative(second @ below @ first, out=below)
        width *= 2
    return lower[:size, :size]


def _diagonal_blocks(matrix: np.ndarray, width: int) -> np.ndarray:
    """A view that can be written to."""
    count = len(matrix) // width
    return np.einsum("aiaj->aij", matrix.reshape(count, width, count, width))
