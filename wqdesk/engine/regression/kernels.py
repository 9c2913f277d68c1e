"""The kernels of the Gaussian processes, from Rasmussen and Williams (2006), Gaussian Processes for Machine Learning.

Each fills `out`, and works in its precision.
"""

import numpy as np

_LEAST_EXPONENT = -60
"""Further down lie denormal numbers, which are slow to multiply."""


def matern(a: np.ndarray, b: np.ndarray, out: np.ndarray) -> np.ndarray:
    """Matérn 3/2: (1 + √3·d)·exp(−√3·d), with d the distance from each row of a to each of b."""
    # 3d² = 3(|a|² + |b|² − 2a·b), as one matrix product.
    left = np.column_stack([a, np.vecdot(a, a), np.ones(len(a), a.dtype)])
    right = np.column_stack([-6 * b, np.full(len(b), 3, b.dtype), 3 * np.vecdot(b, b)])
    np.matmul(left, right.T, out=out)
    np.sqrt(np.abs(out, out=out), out=out)  # rounding can leave a zero just negative
    decay = np.exp(-out)
    out += 1
    out *= decay
    return out


def exponential(apart: np.ndarray, length: float, out: np.ndarray | None = None) -> np.ndarray:
    """exp(−apart / length), the kernel of an Ornstein–Uhlenbeck process (section 4.2.1)."""
    exponent = np.multiply(apart, -1 / length, out=out)
    return np.exp(exponent.clip(_LEAST_EXPONENT, 0, out=exponent), out=exponent)
