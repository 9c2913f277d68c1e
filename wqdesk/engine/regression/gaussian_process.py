"""A Gaussian process whose kernel is a weighted sum of simple parts, the weights found by marginal likelihood."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wqdesk.engine.statistics.folds import thinned
from wqdesk.runtime.progress import Progress, no_progress

MOST_ANCHORS = 300
"""A longer record is represented by this many of its periods, so that the cost grows linearly."""
_SLOW_YEARS, _FAST_YEARS = 10.0, 0.6
_STEPS = 4
_STUDENT_DF = 2.5
_OWN_SPREAD, _SHARED_SPREAD = 1.15, 1.75
"""The prior on each weight's logarithm: a spread of its own, and one shared by all that explain detail."""
_ROWS_AT_ONCE = 500


class Inputs(NamedTuple):
    linear: np.ndarray
    smooth: tuple[np.ndarray, ...]
    """Periods × coordinates for each part, which is a Matérn kernel on them."""
    years: np.ndarray

    def rows(self, rows: np.ndarray | slice) -> "Inputs":
        return Inputs(self.linear[rows], tuple(part[rows] for part in self.smooth), self.years[rows])


class Priors(NamedTuple):
    linear: np.ndarray
    """Each linear input's prior variance."""
    group: np.ndarray
    """Linear inputs of one group have their variances scaled together."""
    main: np.ndarray
    """Which groups carry the main signal, and so do not shrink with the noise."""
    smooth: np.ndarray
    """One variance for each smooth part, then for slow drift, fast drift, and a drifting first smooth part."""
    noise: float


def smooth_kernels(first: Inputs, second: Inputs) -> np.ndarray:
    """In float32, whose exponential is several times faster and ample for a similarity."""
    pairs = zip(first.smooth, second.smooth, strict=True)
    squared = np.array([np.vecdot(a, a)[:, None] + np.vecdot(b, b) - 2 * a @ b.T for a, b in pairs], np.float32)
    away = np.sqrt(3 * np.maximum(squared, 0))
    apart = np.abs(first.years[:, None] - second.years).astype(np.float32)
    matern, slow = (1 + away) * np.exp(-away), np.exp(apart / -_SLOW_YEARS)
    fast = np.exp(np.maximum(apart / -_FAST_YEARS, -60))  # beyond that lie denormal numbers, which are slow
    return np.concatenate([matern, [slow, fast, slow * matern[0]]], dtype=float)


@dataclass(frozen=True, eq=False)
class Process:
    anchors: Inputs
    linear: np.ndarray
    smooth: np.ndarray
    coefficients: np.ndarray

    def kernel(self, inputs: Inputs) -> np.ndarray:
        linear = (inputs.linear * self.linear) @ self.anchors.linear.T
        return linear + np.tensordot(self.smooth, smooth_kernels(inputs, self.anchors), 1)

    def predict(self, inputs: Inputs) -> np.ndarray:
        return np.concatenate(
            [self.kernel(inputs.rows(rows)) @ self.coefficients for rows in _pieces(len(inputs.years))]
        )


def _pieces(count: int) -> list[slice]:
    return [slice(start, start + _ROWS_AT_ONCE) for start in range(0, max(count, 1), _ROWS_AT_ONCE)]


def _student_scales(squared: np.ndarray) -> np.ndarray:
    """Each sample's noise variance under a Student-t likelihood, relative to the usual: outliers count for less."""
    usual = np.minimum(squared, 9 * squared.mean()).mean() + 1e-300
    return (_STUDENT_DF + squared / usual) / (_STUDENT_DF + 1)


def fit_process(inputs: Inputs, t: np.ndarray, priors: Priors, progress: Progress = no_progress) -> Process:
    rows = thinned(len(t), MOST_ANCHORS)
    process, noise = _fit_exactly(inputs.rows(rows), t[rows], priors)
    return process if len(rows) == len(t) else _refit_on_every_row(process, noise, inputs, t, progress)


def _fit_exactly(inputs: Inputs, t: np.ndarray, priors: Priors) -> tuple[Process, float]:
    """Newton steps on the log weights, with the average information matrix standing in for the Hessian."""
    x, kernels = inputs.linear, smooth_kernels(inputs, inputs)
    flat, members = kernels.reshape(len(kernels), -1), np.eye(len(priors.main))[priors.group]
    detail = np.concatenate([~priors.main, np.ones(len(kernels) + 1)])
    precision = np.linalg.inv(_OWN_SPREAD**2 * np.eye(len(detail)) + _SHARED_SPREAD**2 * np.outer(detail, detail))
    logs, scales = np.zeros(len(detail)), np.ones(len(t))
    for step in range(_STEPS + 1):
        factors = np.exp(logs)
        linear, smooth = priors.linear * factors[priors.group], priors.smooth * factors[len(priors.main) : -1]
        noise = priors.noise * factors[-1] + 1e-5
        covariance = (x * linear) @ x.T + (smooth @ flat).reshape(len(t), -1) + np.diag(noise * scales)
        if step == _STEPS:
            break
        inverse = np.linalg.inv(covariance)
        alpha, diagonal = inverse @ t, inverse.diagonal()
        # With K_i each weighted part: the gradient is (αᵀK_iα − tr(K⁻¹K_i)) / 2, the information (K_iα)ᵀK⁻¹(K_jα) / 2.
        pulls = np.column_stack(
            [(x * (linear * (alpha @ x))) @ members, (kernels @ alpha).T * smooth, noise * scales * alpha]
        )
        traces = [
            (linear * ((inverse @ x) * x).sum(axis=0)) @ members,
            smooth * (flat @ inverse.ravel()),
            [noise * scales @ diagonal],
        ]
        gradient = (alpha @ pulls - np.concatenate(traces)) / 2
        information = pulls.T @ inverse @ pulls / 2 + np.diag(np.maximum(-gradient, 0))
        logs += np.clip(np.linalg.solve(information + precision, gradient - precision @ logs), -2, 2)
        if step:  # α_i / K⁻¹_ii is sample i's leave-one-out residual
            scales = _student_scales((alpha / diagonal) ** 2 / np.maximum(1 / diagonal - noise * (scales - 1), 1e-9))
    return Process(inputs, linear, smooth, np.linalg.solve(covariance, t)), noise


def _refit_on_every_row(process: Process, noise: float, inputs: Inputs, t: np.ndarray, progress: Progress) -> Process:
    """The subset-of-regressors fit: ridge regression on the features K_nm K_mm^(−1/2)."""
    values, vectors = np.linalg.eigh(process.kernel(process.anchors))
    kept = values > 1e-8 * values[-1]
    basis, pieces = vectors[:, kept] / np.sqrt(values[kept]), []
    for rows in _pieces(len(t)):
        progress(rows.start / len(t))
        pieces.append((rows, (process.kernel(inputs.rows(rows)) @ basis).astype(np.float32)))  # half the memory
    roots = np.ones(len(t))
    for _ in range(3):
        progress(1.0)
        gram, moment = noise * np.eye(kept.sum()), np.zeros(kept.sum())
        for rows, features in pieces:
            weighted = features / roots[rows, None]
            gram += weighted.T @ weighted
            moment += (t[rows] / roots[rows]) @ weighted
        beta = np.linalg.solve(gram, moment)
        roots = np.sqrt(_student_scales((np.concatenate([features @ beta for _, features in pieces]) - t) ** 2))
    return Process(process.anchors, process.linear, process.smooth, basis @ beta)
