"""A Gaussian process for censored values with outliers, whose covariance is a weighted sum of kernels."""

import numpy as np

from wqdesk.engine.regression.censored import Censored, inverse_mills_ratio
from wqdesk.engine.regression.marginal_likelihood import Derivatives, Solution, most_probable_logs

_NEWTON_STEPS, _LARGEST_STEP, _SITE_UPDATES = 6, 2.0, 3
_SPREADS = 0.8, 1.5
"""The prior on each weight's logarithm: a deviation of its own, and one shared by all but the main kernels."""
_OUTLIER = 4.0
"""A value is given enough extra variance to lie within this many deviations of its held-out prediction."""
JITTER = 1e-5


class Posterior:
    """The process given some samples, by expectation propagation (Rasmussen and Williams 2006).

    Each sample is a normal pseudo-observation (a site). For a censored one, its value and extra variance are set so
    that the posterior has the mean and variance of the held-out prediction truncated at the limit.
    """

    def __init__(
        self, y: Censored, covariance: np.ndarray, site_updates: int = _SITE_UPDATES, outlier: float = _OUTLIER
    ) -> None:
        self._outlier = outlier
        self._y, self._sites, self._extra = y, y.value.copy(), np.zeros(len(y.value))
        self.solve(covariance)
        for _ in range(site_updates):
            self.update_sites()
            self.solve(covariance)

    def solve(self, covariance: np.ndarray) -> None:
        self.solution = Solution(covariance + np.diag(self._extra + JITTER), self._sites)
        residuals, variance = self.solution.leave_one_out()
        self.held_out_mean = self._sites - residuals
        self.held_out_deviation = np.sqrt(np.maximum(variance - self._extra, JITTER))

    @property
    def log_evidence(self) -> float:
        """The log marginal likelihood of the sites, less a constant (equation 5.8)."""
        return float(np.log(self.solution.root.diagonal()).sum() - self._sites @ self.solution.alpha / 2)

    def update_sites(self) -> None:
        y, mean, deviation = self._y, self.held_out_mean, self.held_out_deviation
        # Beyond 4 deviations on the right side a limit says nothing, and its site's variance would overflow.
        margin = np.clip(y.side * (mean - y.value) / deviation, -_OUTLIER, 4)
        ratio = inverse_mills_ratio(margin)
        narrowing = ratio * (ratio + margin)  # the share of the variance that truncation removes
        outlying = np.maximum(((y.value - mean) / self._outlier) ** 2 - deviation**2, 0)
        self._sites = np.where(y.side == 0, y.value, mean + y.side * deviation * ratio / narrowing)
        self._extra = np.where(y.side == 0, outlying, deviation**2 * (1 / narrowing - 1))


def fit_weights(
    prior: np.ndarray, main: np.ndarray, kernels: np.ndarray, y: Censored, outlier: float = _OUTLIER
) -> np.ndarray:
    """The most probable weight of each kernel. The `main` ones carry the signal, and do not shrink with noise."""
    posterior = Posterior(y, np.tensordot(prior, kernels, 1), 0, outlier)

    def derivatives(logs: np.ndarray, step: int) -> Derivatives:
        weights = prior * np.exp(logs)
        if step > 1:  # before that, the noise level is too rough to judge outliers by
            posterior.update_sites()
        if step > 0:
            posterior.solve(np.tensordot(weights, kernels, 1))
        solution = posterior.solution
        traces = weights * np.tensordot(kernels, solution.inverse)
        return solution.derivatives((kernels @ solution.alpha).T * weights, traces)

    return prior * np.exp(most_probable_logs(derivatives, main, _SPREADS, _NEWTON_STEPS, _LARGEST_STEP))
