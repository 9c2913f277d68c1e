"""Ordinary kriging and inverse-distance weighting on a table of distances."""

from typing import NamedTuple

import numpy as np

from wqdesk.engine.preparation.gaps import distinct_rows

_LEAST_PAIRS = 3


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
    """Distance, semivariance and count for each pair of stations, with all periods pooled."""
    present = (~np.isnan(values)).astype(float)
    centred = np.nan_to_num(values - np.nanmean(values))
    counts, squares = present.T @ present, (centred**2).T @ present
    pairs = np.triu(counts >= _LEAST_PAIRS, 1)
    halves = np.maximum(squares + squares.T - 2 * centred.T @ centred, 0)[pairs] / (2 * counts[pairs])
    return np.column_stack([km[pairs], halves, counts[pairs]])


def fit_variogram(points: np.ndarray, km: np.ndarray) -> tuple[Variogram, bool]:
    """The best valid variogram, and whether Eq. 22 had to give way to the exponential form."""
    span = max(points[:, 0].max(), 1e-3)
    ranges = span * np.geomspace(1e-3, 10, 30)
    best = _by_fit(points, *(axis.ravel() for axis in np.meshgrid(ranges, span * np.geomspace(0.25, 40, 24))))[0]
    if best.valid_on(km):
        return best, False
    # A braided river can defeat even the exponential form at long ranges; a pure nugget is always valid.
    valid = (fitted for fitted in _by_fit(points, ranges, np.full_like(ranges, np.inf), 30) if fitted.valid_on(km))
    return next(valid, Variogram(max(float(points[:, 1].mean()), 1e-12), 0.0, span)), True


def _by_fit(points: np.ndarray, ranges: np.ndarray, wavelengths: np.ndarray, most: int = 1) -> list[Variogram]:
    """For each shape, c₀ and c are a non-negative weighted least-squares line."""
    km, gamma, weight = points[:: len(points) // 2000 + 1].T
    weight = weight / weight.sum()
    rise = 1 - _correlation(km, ranges[:, None], wavelengths[:, None])
    mean_rise, mean_gamma = rise @ weight, gamma @ weight
    centred = rise - mean_rise[:, None]
    sill = np.maximum(centred @ (weight * gamma) / (centred**2 @ weight + 1e-12), 0)
    through_zero = rise @ (weight * gamma) / (rise**2 @ weight + 1e-12)
    sill = np.where(sill * mean_rise > mean_gamma, through_zero, sill)
    # Two stations at one spot need some nugget, or the system is singular.
    nugget = np.maximum(np.where(sill == through_zero, 0, mean_gamma - sill * mean_rise), 1e-8 * mean_gamma + 1e-300)
    misfit = (nugget[:, None] + sill[:, None] * rise - gamma) ** 2 @ weight
    return [
        Variogram(float(nugget[i]), float(sill[i]), float(ranges[i]), None if np.isinf(b) else float(b))
        for i in np.argsort(misfit)[:most]
        for b in [wavelengths[i]]
    ]


def krige(
    values: np.ndarray, km_between: np.ndarray, km_to_target: np.ndarray, variogram: Variogram
) -> tuple[np.ndarray, np.ndarray]:
    """Each period's estimate and variance. Weights are solved once for each pattern of missing stations."""
    patterns, which = distinct_rows(~np.isnan(values))
    count, scale = values.shape[1], variogram.nugget + variogram.sill
    full = np.ones((count + 1, count + 1))
    full[:count, :count] = variogram(km_between) / scale
    np.fill_diagonal(full, 0.0)
    # A missing station's row and column become the identity's, which gives it no weight.
    used = np.column_stack([patterns, patterns.any(axis=1)])
    wanted = np.append(variogram(km_to_target) / scale, 1.0) * used
    weights = np.empty_like(wanted)
    for start in range(0, len(used), 500):
        some = slice(start, start + 500)
        systems = np.where(used[some, :, None] & used[some, None, :], full, np.eye(count + 1))
        weights[some] = np.linalg.solve(systems, wanted[some, :, None])[..., 0]
    weights[~used[:, -1]] = np.nan
    estimates = np.vecdot(weights[which, :count], np.where(patterns[which], values, 0.0))
    return estimates, scale * np.vecdot(weights, wanted)[which]


def inverse_distance(values: np.ndarray, km_to_target: np.ndarray) -> np.ndarray:
    weights = np.maximum(km_to_target, 1e-3) ** -2.0
    total = ~np.isnan(values) @ weights
    return np.nan_to_num(values) @ weights / np.where(total > 0, total, np.nan)
