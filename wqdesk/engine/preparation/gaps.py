"""Working around missing values."""

import numpy as np


def distinct_rows(flags: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct rows, and which one each row is.

    32 flags at a time, as integers: numpy sorts whole rows slowly, and holds the interpreter's lock meanwhile.
    """
    which, first = np.zeros(len(flags), np.int64), np.arange(len(flags))[:1]
    for start in range(0, flags.shape[1], 32):
        columns = flags[:, start : start + 32]
        packed = columns @ (1 << np.arange(columns.shape[1]))
        _, first, which = np.unique((which << 32) | packed, return_index=True, return_inverse=True)
    return flags[first], which


def column_means(values: np.ndarray) -> np.ndarray:
    """NaN for an empty column, without numpy's warning."""
    count = (~np.isnan(values)).sum(axis=0)
    return np.nansum(values, axis=0) / np.where(count > 0, count, np.nan)


def column_medians(values: np.ndarray) -> np.ndarray:
    """As numpy's nanmedian, several times faster."""
    ordered, count = np.sort(values, axis=0), (~np.isnan(values)).sum(axis=0)
    middle_rows = np.stack([(count - 1) // 2, count // 2])
    return np.take_along_axis(ordered, middle_rows, axis=0).mean(axis=0)


def correlation_for_filling(standardised: np.ndarray) -> np.ndarray:
    """Pairwise correlations, made positive definite.

    rᵢⱼ = Σzᵢzⱼ / √(Σzᵢ²·Σzⱼ²) · n / (n + 1), over the n rows that have both. Eigenvalues are then raised to 0.02.
    """
    present, z = (~np.isnan(standardised)).astype(float), np.nan_to_num(standardised)
    squares = (z**2).T @ present
    pairs = present.T @ present
    matrix = z.T @ z / np.sqrt(squares * squares.T + 1e-12) * pairs / (pairs + 1)
    values, vectors = np.linalg.eigh(matrix)
    return (vectors * np.maximum(values, 0.02)) @ vectors.T


def fill_gaps(standardised: np.ndarray, correlation: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Replace each gap by its expectation given the rest of its row, and give the variance that remains.

    For normal values with precision matrix P, the gaps g given the observed o have
        mean = −P_gg⁻¹·P_go·x_o,  covariance = P_gg⁻¹
    """
    filled, variance = np.nan_to_num(standardised), np.zeros(standardised.shape)
    rows = np.flatnonzero(np.isnan(standardised).any(axis=1))
    precision = np.linalg.inv(correlation)
    precision_times_x = filled[rows] @ precision
    gaps = np.isnan(standardised[rows])
    # Rows with equally many gaps are solved together, about a million matrix entries at a time.
    for count in np.unique(gaps.sum(axis=1)):
        same = np.flatnonzero(gaps.sum(axis=1) == count)
        for batch in np.array_split(same, len(same) * count**2 // 1_000_000 + 1):
            columns = np.nonzero(gaps[batch])[1].reshape(-1, count)
            covariance = np.linalg.inv(precision[columns[:, :, None], columns[:, None, :]])
            at = rows[batch][:, None], columns
            filled[at] = -(covariance @ precision_times_x[batch[:, None], columns][..., None])[..., 0]
            variance[at] = covariance.diagonal(axis1=1, axis2=2)
    return filled, variance
