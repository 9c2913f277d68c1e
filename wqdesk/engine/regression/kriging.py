"""Ordinary kriging and inverse-distance weighting on a table of distances."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wqdesk.engine.preparation.gaps import distinct_rows

_LEAST_PAIRS = 3
_MOST_POINTS = 2000
_SYSTEMS_AT_ONCE = 500


class Variogram(NamedTuple):
    """Paper A's Eq. 22: γ(h) = c₀ + c·[1 − exp(−h/a)·cos(2πh/b)]. With no wavelength b it is the exponential form."""

    nugget: float
    sill: float
    range_km: float
    wavelength_km: float | None = None

    def __call__(self, km: np.ndarray) -> np.ndarray:
        return self.nugget + self.sill * (1 - _correlation(km, self.range_km, self.wavelength_km or np.inf))

    def valid_on(self, km: np.ndarray) -> bool:
        """Whether these distances give a true covariance matrix. If so, no kriging variance can be negative."""
        return bool(np.linalg.eigvalsh(_correlation(km, self.range_km, self.wavelength_km or np.inf))[0] > -1e-12)


def _correlation(km: np.ndarray, range_km: float | np.ndarray, wavelength_km: float | np.ndarray) -> np.ndarray:
    return np.exp(-km / range_km) * np.cos(2 * np.pi * km / wavelength_km)


def empirical_variogram(values: np.ndarray, km: np.ndarray) -> np.ndarray:
    """Distance, semivariance and count for each pair of stations, with all periods pooled.

    γᵢⱼ = Σ(zᵢ − zⱼ)² / 2n, over the n periods that have both.
    """
    present = (~np.isnan(values)).astype(float)
    centred = np.nan_to_num(values - np.nanmean(values))
    counts, squares = present.T @ present, (centred**2).T @ present
    pairs = np.triu(counts >= _LEAST_PAIRS, 1)
    squared_differences = np.maximum(squares + squares.T - 2 * centred.T @ centred, 0)
    semivariances = squared_differences[pairs] / (2 * counts[pairs])
    return np.column_stack([km[pairs], semivariances, counts[pairs]])


def fit_variogram(points: np.ndarray, km: np.ndarray) -> tuple[Variogram, bool]:
    """The best valid variogram, and whether Eq. 22 had to give way to the exponential form."""
    span = max(points[:, 0].max(), 1e-3)
    ranges = span * np.geomspace(1e-3, 10, 30)
    range_grid, wavelength_grid = np.meshgrid(ranges, span * np.geomspace(0.25, 40, 24))
    best = next(_best_first(points, range_grid.ravel(), wavelength_grid.ravel()))
    if best.valid_on(km):
        return best, False
    for exponential in _best_first(points, ranges, np.full_like(ranges, np.inf)):
        if exponential.valid_on(km):
            return exponential, True
    # On a braided river even the exponential form can be invalid. A pure nugget never is.
    return Variogram(max(float(points[:, 1].mean()), 1e-12), 0.0, span), True


def _best_first(points: np.ndarray, ranges: np.ndarray, wavelengths: np.ndarray) -> Iterator[Variogram]:
    """A variogram for each range a and wavelength b, from the best fit down.

    Given a and b, γ = c₀ + c·rise(h) is a line. It is fitted by least squares weighted by the counts, with c₀, c ≥ 0.
    """
    km, gamma, weight = points[:: len(points) // _MOST_POINTS + 1].T
    weight = weight / weight.sum()
    rise = 1 - _correlation(km, ranges[:, None], wavelengths[:, None])
    mean_rise, mean_gamma = rise @ weight, gamma @ weight
    centred = rise - mean_rise[:, None]
    sill = np.maximum(centred @ (weight * gamma) / (centred**2 @ weight + 1e-12), 0)
    through_zero = rise @ (weight * gamma) / (rise**2 @ weight + 1e-12)
    sill = np.where(sill * mean_rise > mean_gamma, through_zero, sill)
    nugget = np.where(sill == through_zero, 0, mean_gamma - sill * mean_rise)
    # Two stations at one spot need some nugget, or the system is singular.
    nugget = np.maximum(nugget, 1e-8 * mean_gamma + 1e-300)
    misfit = (nugget[:, None] + sill[:, None] * rise - gamma) ** 2 @ weight
    for index in np.argsort(misfit):
        wavelength = None if np.isinf(wavelengths[index]) else float(wavelengths[index])
        yield Variogram(float(nugget[index]), float(sill[index]), float(ranges[index]), wavelength)


def krige(
    values: np.ndarray, km_between: np.ndarray, km_to_target: np.ndarray, variogram: Variogram
) -> tuple[np.ndarray, np.ndarray]:
    """Each period's estimate and variance. Weights are solved once for each pattern of missing stations.

    With Γ the semivariances between the stations and γ₀ those to the target, the weights λ and the multiplier μ solve
        Γλ + μ = γ₀,  Σλ = 1
    The estimate is λᵀz, and its variance λᵀγ₀ + μ.
    """
    patterns, which = distinct_rows(~np.isnan(values))
    count, scale = values.shape[1], variogram.nugget + variogram.sill
    full = np.ones((count + 1, count + 1))
    full[:count, :count] = variogram(km_between) / scale
    np.fill_diagonal(full, 0.0)
    # A missing station's row and column become the identity's, which gives it no weight.
    used = np.column_stack([patterns, patterns.any(axis=1)])
    right_sides = np.append(variogram(km_to_target) / scale, 1.0) * used
    weights = np.empty_like(right_sides)
    for start in range(0, len(used), _SYSTEMS_AT_ONCE):
        batch = slice(start, start + _SYSTEMS_AT_ONCE)
        systems = np.where(used[batch, :, None] & used[batch, None, :], full, np.eye(count + 1))
        weights[batch] = np.linalg.solve(systems, right_sides[batch, :, None])[..., 0]
    weights[~used[:, -1]] = np.nan
    estimates = np.vecdot(weights[which, :count], np.where(patterns[which], values, 0.0))
    return estimates, scale * np.vecdot(weights, right_sides)[which]


def inverse_distance(values: np.ndarray, km_to_target: np.ndarray) -> np.ndarray:
    """Σ(z / d²) / Σ(1 / d²) over the stations that have a value, in each period."""
    weights = np.maximum(km_to_target, 1e-3) ** -2.0
    total = ~np.isnan(values) @ weights
    return np.nan_to_num(values) @ weights / np.where(total > 0, total, np.nan)
